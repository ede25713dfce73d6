use std::ops::Index;

use rustc_hash::FxHashMap;
use shadelab_source::{Span, Symbol};

use crate::{Arena, Dimension, Id};

/// The type of one component, in order of promotion. All take 32 bits: `half` differs from `float` only in choosing
/// overloads, as on Direct3D 11. True is all ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Kind {
    Bool,
    Int,
    Uint,
    Half,
    Float,
    Double,
}

impl Kind {
    pub fn is_float(self) -> bool {
        self >= Self::Half
    }

    pub fn name(self) -> &'static str {
        ["bool", "int", "uint", "half", "float", "double"][self as usize]
    }

    /// Such as `float`, `int3` or `half2x2`.
    pub fn name_in(self, shape: Shape) -> String {
        match shape {
            Shape::Scalar => self.name().to_owned(),
            Shape::Vector(length) => format!("{}{length}", self.name()),
            Shape::Matrix(rows, columns) => format!("{}{rows}x{columns}", self.name()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Shape {
    Scalar,
    Vector(u8),
    /// Rows, then columns. Components are counted row by row.
    Matrix(u8, u8),
}

impl Shape {
    /// A scalar for one component, else a vector.
    pub fn of(components: usize) -> Self {
        if components == 1 { Self::Scalar } else { Self::Vector(components as u8) }
    }

    pub fn components(self) -> usize {
        let (rows, columns) = self.rows_and_columns();
        rows * columns
    }

    /// A vector is one row.
    pub fn rows_and_columns(self) -> (usize, usize) {
        match self {
            Self::Scalar => (1, 1),
            Self::Vector(length) => (1, length.into()),
            Self::Matrix(rows, columns) => (rows.into(), columns.into()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Type {
    Void,
    Numeric(Kind, Shape),
    Array(Id<Type>, u32),
    Struct(Id<Struct>),
    /// With the type of its elements.
    Object(Object, Id<Type>),
    /// Of something that has been reported as wrong. It fits anywhere, so one mistake gives one error.
    Error,
}

impl Type {
    pub const BOOL: Self = Self::Numeric(Kind::Bool, Shape::Scalar);
    pub const INT: Self = Self::Numeric(Kind::Int, Shape::Scalar);
    pub const UINT: Self = Self::Numeric(Kind::Uint, Shape::Scalar);
    pub const FLOAT: Self = Self::Numeric(Kind::Float, Shape::Scalar);
    pub const FLOAT4: Self = Self::Numeric(Kind::Float, Shape::Vector(4));

    pub fn vector(kind: Kind, components: usize) -> Self {
        Self::Numeric(kind, Shape::of(components))
    }

    pub fn numeric(self) -> Option<(Kind, Shape)> {
        match self {
            Self::Numeric(kind, shape) => Some((kind, shape)),
            _ => None,
        }
    }

    pub fn kind(self) -> Option<Kind> {
        self.numeric().map(|(kind, _)| kind)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Object {
    /// `SamplerState`, and `sampler`, which also serves as a texture.
    Sampler,
    ComparisonSampler,
    /// `sampler2D` and its kin: a texture with its own sampler.
    Combined(Dimension),
    Texture(Dimension),
    RwTexture(Dimension),
    Buffer(BufferKind),
    Stream(Topology),
    String,
    /// A shader or a block of state of the effect framework, which Unity does not use; also `NULL`.
    Effect,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum BufferKind {
    Typed,
    Structured,
    Bytes,
    RwTyped,
    RwStructured,
    RwBytes,
    Append,
    Consume,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
}

impl Object {
    /// Each object type under its HLSL names, the usual one first.
    pub const NAMED: &[(&str, Self)] = &[
        ("SamplerState", Self::Sampler),
        ("sampler", Self::Sampler),
        ("SamplerComparisonState", Self::ComparisonSampler),
        ("sampler1D", Self::Combined(Dimension::D1)),
        ("sampler2D", Self::Combined(Dimension::D2)),
        ("sampler3D", Self::Combined(Dimension::D3)),
        ("samplerCUBE", Self::Combined(Dimension::Cube)),
        ("Texture1D", Self::Texture(Dimension::D1)),
        ("Texture2D", Self::Texture(Dimension::D2)),
        ("Texture3D", Self::Texture(Dimension::D3)),
        ("TextureCube", Self::Texture(Dimension::Cube)),
        ("Texture1DArray", Self::Texture(Dimension::D1Array)),
        ("Texture2DArray", Self::Texture(Dimension::D2Array)),
        ("TextureCubeArray", Self::Texture(Dimension::CubeArray)),
        ("Texture2DMS", Self::Texture(Dimension::D2Multisampled)),
        ("Texture2DMSArray", Self::Texture(Dimension::D2MultisampledArray)),
        ("texture", Self::Texture(Dimension::D2)),
        ("texture2D", Self::Texture(Dimension::D2)),
        ("texture3D", Self::Texture(Dimension::D3)),
        ("textureCUBE", Self::Texture(Dimension::Cube)),
        ("RWTexture1D", Self::RwTexture(Dimension::D1)),
        ("RWTexture2D", Self::RwTexture(Dimension::D2)),
        ("RWTexture3D", Self::RwTexture(Dimension::D3)),
        ("RWTexture1DArray", Self::RwTexture(Dimension::D1Array)),
        ("RWTexture2DArray", Self::RwTexture(Dimension::D2Array)),
        ("Buffer", Self::Buffer(BufferKind::Typed)),
        ("StructuredBuffer", Self::Buffer(BufferKind::Structured)),
        ("ByteAddressBuffer", Self::Buffer(BufferKind::Bytes)),
        ("RWBuffer", Self::Buffer(BufferKind::RwTyped)),
        ("RWStructuredBuffer", Self::Buffer(BufferKind::RwStructured)),
        ("RWByteAddressBuffer", Self::Buffer(BufferKind::RwBytes)),
        ("AppendStructuredBuffer", Self::Buffer(BufferKind::Append)),
        ("ConsumeStructuredBuffer", Self::Buffer(BufferKind::Consume)),
        ("PointStream", Self::Stream(Topology::Points)),
        ("LineStream", Self::Stream(Topology::Lines)),
        ("TriangleStream", Self::Stream(Topology::Triangles)),
        ("RasterizerOrderedTexture1D", Self::RwTexture(Dimension::D1)),
        ("RasterizerOrderedTexture2D", Self::RwTexture(Dimension::D2)),
        ("RasterizerOrderedTexture3D", Self::RwTexture(Dimension::D3)),
        ("RasterizerOrderedTexture1DArray", Self::RwTexture(Dimension::D1Array)),
        ("RasterizerOrderedTexture2DArray", Self::RwTexture(Dimension::D2Array)),
        ("RasterizerOrderedBuffer", Self::Buffer(BufferKind::RwTyped)),
        ("RasterizerOrderedStructuredBuffer", Self::Buffer(BufferKind::RwStructured)),
        ("RasterizerOrderedByteAddressBuffer", Self::Buffer(BufferKind::RwBytes)),
        ("string", Self::String),
        ("String", Self::String),
        ("PixelShader", Self::Effect),
        ("pixelshader", Self::Effect),
        ("VertexShader", Self::Effect),
        ("vertexshader", Self::Effect),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, object)| *object == self).map_or("object", |(name, _)| name)
    }
}

/// `TEXCOORD3` is the name `TEXCOORD`, in upper case, and the index 3.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Semantic {
    pub name: Symbol,
    pub index: u32,
}

impl Semantic {
    pub fn parse(text: &str) -> Self {
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        Self { name: Symbol::new(&name.to_ascii_uppercase()), index: text[name.len()..].parse().unwrap_or(0) }
    }
}

impl std::fmt::Display for Semantic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.name, self.index)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Interpolation {
    #[default]
    Perspective,
    /// Linear across the screen.
    NoPerspective,
    Flat,
}

/// A name with a type: a struct's field, and the declared part of a variable.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: Symbol,
    pub span: Span,
    pub ty: Type,
    pub semantic: Option<Semantic>,
    pub interpolation: Interpolation,
    /// Whether it is interpolated at a covered place in a pixel that is partly covered.
    pub centroid: bool,
    /// Whether a matrix passes between stages by rows, and not by columns.
    pub row_major: bool,
}

impl Field {
    /// With no semantic and no modifier.
    pub fn new(name: Symbol, span: Span, ty: Type) -> Self {
        Self {
            name,
            span,
            ty,
            semantic: None,
            interpolation: Interpolation::default(),
            centroid: false,
            row_major: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Symbol,
    pub fields: Vec<Field>,
    components: usize,
    has_objects: bool,
}

/// What the handles inside a [`Type`] refer to.
#[derive(Clone, Debug, Default)]
pub struct Types {
    elements: Arena<Type>,
    interned: FxHashMap<Type, Id<Type>>,
    structs: Arena<Struct>,
}

impl Types {
    fn intern(&mut self, ty: Type) -> Id<Type> {
        *self.interned.entry(ty).or_insert_with(|| self.elements.add(ty))
    }

    pub fn array(&mut self, element: Type, length: u32) -> Type {
        Type::Array(self.intern(element), length)
    }

    pub fn object(&mut self, object: Object, element: Type) -> Type {
        Type::Object(object, self.intern(element))
    }

    pub fn add_struct(&mut self, name: Symbol, fields: Vec<Field>) -> Id<Struct> {
        let components = fields.iter().map(|field| self.components(field.ty)).sum();
        let has_objects = fields.iter().any(|field| self.has_objects(field.ty));
        self.structs.add(Struct { name, fields, components, has_objects })
    }

    pub fn has_objects(&self, ty: Type) -> bool {
        match ty {
            Type::Array(element, _) => self.has_objects(self[element]),
            Type::Struct(id) => self[id].has_objects,
            _ => matches!(ty, Type::Object(..)),
        }
    }

    /// What a stream takes, if this is one or holds nothing but one.
    pub fn stream(&self, ty: Type) -> Option<(Topology, Type)> {
        match (self.has_objects(ty) && self.components(ty) == 1).then(|| self.leaves(ty)[0])? {
            Type::Object(Object::Stream(topology), vertex) => Some((topology, self[vertex])),
            _ => None,
        }
    }

    /// How many components of a struct come before one of its fields.
    pub fn offset(&self, id: Id<Struct>, field: u32) -> usize {
        self[id].fields[..field as usize].iter().map(|field| self.components(field.ty)).sum()
    }

    /// How many scalars a value has. An object counts as one.
    pub fn components(&self, ty: Type) -> usize {
        match ty {
            Type::Void | Type::Error => 0,
            Type::Numeric(_, shape) => shape.components(),
            Type::Array(element, length) => self.components(self[element]) * length as usize,
            Type::Struct(id) => self[id].components,
            Type::Object(..) => 1,
        }
    }

    /// The type of each component, in order: a scalar or an object.
    pub fn leaves(&self, ty: Type) -> Vec<Type> {
        match ty {
            Type::Void | Type::Error => Vec::new(),
            Type::Numeric(kind, shape) => vec![Type::Numeric(kind, Shape::Scalar); shape.components()],
            Type::Array(element, length) => self.leaves(self[element]).repeat(length as usize),
            Type::Struct(id) => self[id].fields.iter().flat_map(|field| self.leaves(field.ty)).collect(),
            Type::Object(..) => vec![ty],
        }
    }

    /// What `[i]` gives on an array, matrix or vector, and how many of them there are.
    pub fn indexed(&self, ty: Type) -> Option<(Type, usize)> {
        match ty {
            Type::Array(element, length) => Some((self[element], length as usize)),
            Type::Numeric(kind, Shape::Matrix(rows, columns)) => {
                Some((Type::Numeric(kind, Shape::Vector(columns)), rows.into()))
            }
            Type::Numeric(kind, Shape::Vector(length)) => Some((Type::Numeric(kind, Shape::Scalar), length.into())),
            _ => None,
        }
    }

    /// As HLSL writes it.
    pub fn name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".to_owned(),
            Type::Error => "?".to_owned(),
            Type::Numeric(kind, shape) => kind.name_in(shape),
            Type::Array(element, length) => {
                let mut name = self.name(self[element]);
                name.insert_str(name.find('[').unwrap_or(name.len()), &format!("[{length}]"));
                name
            }
            Type::Struct(id) => self[id].name.to_string(),
            Type::Object(object, element) if self[element] == Type::FLOAT4 => object.name().to_owned(),
            Type::Object(object, element) => format!("{}<{}>", object.name(), self.name(self[element])),
        }
    }
}

impl Index<Id<Type>> for Types {
    type Output = Type;

    fn index(&self, id: Id<Type>) -> &Type {
        &self.elements[id]
    }
}

impl Index<Id<Struct>> for Types {
    type Output = Struct;

    fn index(&self, id: Id<Struct>) -> &Struct {
        &self.structs[id]
    }
}

/// Which component a cast that repeats nothing takes for one of its own.
pub fn cast_source(from: Type, to: Type, index: usize) -> usize {
    match (from, to) {
        (Type::Numeric(_, Shape::Matrix(rows, wide)), Type::Numeric(_, Shape::Matrix(kept, narrow)))
            if kept <= rows && narrow <= wide =>
        {
            index / usize::from(narrow) * usize::from(wide) + index % usize::from(narrow)
        }
        _ => index,
    }
}
