//! Type names, arrays and structs.

use shadelab_ir::BufferKind::{RwTyped, Typed};
use shadelab_ir::{Dimension, Field, Interpolation, Kind, Object, Semantic, Shape, Type};
use shadelab_source::{Code, Diagnostic, Span, Symbol, sym};

use super::modifiers::is_primitive;
use super::{Checker, already_reported};
use crate::ast::{self, Declaration, Declarator, Item, Modifiers, Name, TypeKind, TypeName};
use crate::token::Modifier;
use crate::{Fallible, fail};

/// How many scalars one value may hold: a whole constant buffer, four times.
const MAX_COMPONENTS: usize = 65536;
/// How deep arrays, structs and buffers may hold one another.
const MAX_TYPE_DEPTH: usize = 32;

/// What it takes to go through a type.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// Its scalars, with one for each empty struct.
    leaves: usize,
    depth: usize,
}

impl Checker<'_> {
    pub(super) fn declare_type(&mut self, name: Name, ty: Type, typedef: Option<Modifiers>) {
        if let Some(first) = self.types.declare(self.qualify(name.value), name.span, (ty, typedef), false) {
            self.redefinition(name, first.span);
        }
    }

    pub(super) fn resolve_type(&mut self, name: &TypeName) -> Fallible<Type> {
        self.spend(1 + self.namespace.len(), name.span)?;
        let invalid = |message: &str| fail(Code::InvalidDeclaration, name.span, message);
        Ok(match &name.value {
            TypeKind::Void => Type::Void,
            TypeKind::Numeric(kind, shape) => Type::Numeric(*kind, *shape),
            TypeKind::Unsigned(signed) => match self.resolve_type(signed)? {
                Type::Numeric(Kind::Int, shape) => Type::Numeric(Kind::Uint, shape),
                _ => return invalid("only an `int` can be `unsigned`"),
            },
            TypeKind::Tagged(word) if matches!(self.types.get(*word), Some((_, Some(_)))) => {
                return invalid("this is the name of a `typedef`, and takes no `struct` before it");
            }
            TypeKind::Named(word) | TypeKind::Tagged(word) => {
                match self.find_type(*word).or_else(|| self.predefined(word)) {
                    Some(Type::Error) => return already_reported(),
                    Some(ty) => ty,
                    None => return Err(self.unknown_type(*word, name.span).into()),
                }
            }
            TypeKind::Generic(element, sizes) => {
                let sizes = sizes.iter().map(|&size| self.constant_integer(size)).collect::<Fallible<Vec<_>>>()?;
                match (self.resolve_type(element)?, &sizes[..]) {
                    (Type::Numeric(kind, Shape::Scalar), &[length @ 1..=4]) => {
                        Type::Numeric(kind, Shape::Vector(length as u8))
                    }
                    (Type::Numeric(kind, Shape::Scalar), &[rows @ 1..=4, columns @ 1..=4]) => {
                        Type::Numeric(kind, Shape::Matrix(rows as u8, columns as u8))
                    }
                    _ => return invalid("a vector or matrix takes a scalar type and sizes from 1 to 4"),
                }
            }
            TypeKind::Object(object, element) => {
                let element = element.as_ref().map_or(Ok(Type::FLOAT4), |element| self.resolve_type(element))?;
                let is_texel = element.numeric().is_some_and(|(_, shape)| shape.components() <= 4);
                if matches!(object, Object::Texture(_)) && !is_texel {
                    return invalid("a texture's elements are scalars or vectors");
                }
                let is_typed = matches!(object, Object::RwTexture(_) | Object::Buffer(Typed | RwTyped));
                if is_typed && (self.module.types.components(element) > 4 || matches!(element, Type::Array(..))) {
                    return invalid("the elements of this resource have at most four components");
                }
                if self.module.types.has_objects(element) {
                    return invalid("a resource cannot hold objects");
                }
                let ty = self.module.types.object(*object, element);
                self.enclose(ty, Extent { leaves: 1, ..self.extent(element) }, name.span)?
            }
            TypeKind::Array(element, size, _) => {
                let (element, length) = (self.resolve_type(element)?, self.constant_integer(*size)?);
                self.array_of(element, length, name.span)?
            }
            TypeKind::Struct(definition) => self.define_struct(definition, name.span)?,
        })
    }

    /// The types that are no keywords, so that a program may give their names other meanings.
    fn predefined(&mut self, word: &str) -> Option<Type> {
        let object = match &*word.to_ascii_lowercase() {
            "dword" => return Some(Type::UINT),
            "float" => return Some(Type::FLOAT),
            "vector" => return Some(Type::FLOAT4),
            "matrix" => return Some(Type::Numeric(Kind::Float, Shape::Matrix(4, 4))),
            "string" => Object::String,
            "texture" => Object::Texture(Dimension::D2),
            "pixelshader" | "vertexshader" | "geometryshader" | "hullshader" | "domainshader" | "computeshader"
            | "blendstate" | "depthstencilstate" | "rasterizerstate" | "depthstencilview" | "rendertargetview" => {
                Object::Effect
            }
            _ => return None,
        };
        Some(self.module.types.object(object, Type::FLOAT4))
    }

    fn unknown_type(&self, word: Symbol, span: Span) -> Diagnostic {
        let error = Diagnostic::error(Code::UnknownType, span, format!("`{word}` is not a type"));
        let (stem, size) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
        match stem {
            "fixed" => error.hint("`fixed` comes from HLSLSupport.cginc, which only CGPROGRAM includes; use `half`"),
            "vec" => error.hint(format!("that is GLSL; HLSL has `float{size}`")),
            "mat" => error.hint(format!("that is GLSL; HLSL has `float{size}x{size}`")),
            _ => {
                let numeric = ["float", "half", "fixed", "int", "uint", "bool"].map(|kind| format!("{kind}{size}"));
                let built_in = numeric.iter().map(String::as_str).chain(Object::NAMED.iter().map(|(name, _)| *name));
                error.suggest(&word, built_in.chain(self.types.names().map(|name| -> &str { name })))
            }
        }
    }

    fn array_of(&mut self, element: Type, length: i32, span: Span) -> Fallible<Type> {
        if length < 1 {
            return fail(Code::InvalidDeclaration, span, format!("an array cannot have {length} elements"));
        }
        let (ty, each) = (self.module.types.array(element, length as u32), self.extent(element));
        self.enclose(ty, Extent { leaves: each.leaves * length as usize, ..each }, span)
    }

    fn extent(&self, ty: Type) -> Extent {
        let plain = || Extent { leaves: self.module.types.components(ty).max(1), depth: 0 };
        self.extents.get(&ty).copied().unwrap_or_else(plain)
    }

    /// Admits a type that holds `contents`, if it is within the limits.
    fn enclose(&mut self, ty: Type, contents: Extent, span: Span) -> Fallible<Type> {
        if contents.leaves > MAX_COMPONENTS {
            return fail(Code::LimitExceeded, span, format!("this holds more than {MAX_COMPONENTS} scalars"));
        }
        if contents.depth >= MAX_TYPE_DEPTH {
            return fail(Code::LimitExceeded, span, format!("this type nests more than {MAX_TYPE_DEPTH} deep"));
        }
        self.extents.insert(ty, Extent { leaves: contents.leaves.max(1), depth: contents.depth + 1 });
        Ok(ty)
    }

    fn define_struct(&mut self, definition: &ast::Struct, span: Span) -> Fallible<Type> {
        let base = definition.base.as_ref().map(|base| self.resolve_type(base)).transpose()?;
        let mut fields = match base {
            Some(Type::Struct(base)) => self.module.types[base].fields.clone(),
            Some(_) => return fail(Code::InvalidDeclaration, span, "only a struct can be derived from"),
            None => Vec::new(),
        };
        let (inherited, mut methods) = (fields.len(), Vec::new());
        for member in &definition.members {
            match member {
                Item::Declaration(declaration) => self.fields(declaration, &mut fields, inherited)?,
                Item::Function(method) => methods.push(method),
                Item::Namespace(name, _) | Item::Buffer(name, ..) => {
                    return fail(Code::InvalidDeclaration, name.span, "a struct cannot hold a namespace or a buffer");
                }
            }
        }
        let contents = fields.iter().map(|field| self.extent(field.ty)).fold(Extent::default(), |all, one| Extent {
            leaves: all.leaves + one.leaves,
            depth: all.depth.max(one.depth),
        });
        self.spend(contents.leaves, span)?;
        let name = definition.name.map_or(sym!("struct"), |name| name.value);
        let ty = Type::Struct(self.module.types.add_struct(self.qualify(name), fields));
        let admitted = self.enclose(ty, contents, span);
        if let Some(name) = definition.name {
            self.declare_type(name, if admitted.is_ok() { ty } else { Type::Error }, None);
        }
        admitted?;
        self.bases.extend(base.map(|base| (ty, base)));
        if !methods.is_empty() {
            let outer = self.function.take();
            self.in_namespace(Name { value: name, span }, |this| {
                let ids: Vec<_> = methods.iter().map(|method| this.signature(method, Some(ty))).collect();
                methods.iter().zip(ids).for_each(|(method, id)| this.function_body(method, id));
            });
            self.function = outer;
        }
        Ok(ty)
    }

    fn fields(&mut self, declaration: &Declaration, fields: &mut Vec<Field>, inherited: usize) -> Fallible<()> {
        let (modifiers, base) = self.head(declaration);
        if is_primitive(modifiers) {
            return fail(Code::InvalidDeclaration, declaration.ty.span, "only a parameter can be a primitive");
        }
        for declarator in &declaration.declarators {
            self.spend(fields.len(), declarator.name.span)?;
            if let Some(first) = fields[inherited..].iter().find(|field| field.name == declarator.name.value) {
                self.redefinition(declarator.name, first.span);
            }
            if declarator.init.is_some() {
                let message = "a struct's field cannot have a first value";
                self.diagnostics.push(Diagnostic::error(Code::InvalidDeclaration, declarator.name.span, message));
            }
            self.refuse_offset(declarator);
            fields.push(self.declared(modifiers, base, declarator, None));
        }
        Ok(())
    }

    pub(super) fn base_type(&mut self, name: &TypeName) -> Type {
        let ty = self.resolve_type(name);
        self.report(ty).unwrap_or(Type::Error)
    }

    /// What a declarator declares. `components` is the size of its first value, for `[]`.
    pub(super) fn declared(
        &mut self,
        modifiers: Modifiers,
        base: Type,
        declarator: &Declarator,
        components: Option<usize>,
    ) -> Field {
        let Name { value: name, span } = declarator.name;
        let mut sizes = declarator.sizes.iter().enumerate().rev();
        let ty = match base {
            Type::Error => already_reported(),
            Type::Void => fail(Code::InvalidDeclaration, span, format!("`{name}` cannot be `void`")),
            _ => sizes.try_fold(base, |element, (position, size)| {
                let length = match (size, components) {
                    (Some(size), _) => self.constant_integer(*size)?,
                    (None, Some(all)) if position == 0 => {
                        all.div_ceil(self.module.types.components(element).max(1)) as i32
                    }
                    _ => return fail(Code::InvalidDeclaration, span, format!("`{name}` needs a size here")),
                };
                self.array_of(element, length, span)
            }),
        };
        let ty = ty.and_then(|ty| self.spend(self.module.types.components(ty), span).map(|()| ty));
        let interpolation = match (modifiers.has(Modifier::NoInterpolation), modifiers.has(Modifier::NoPerspective)) {
            (true, _) => Interpolation::Flat,
            (_, true) => Interpolation::NoPerspective,
            _ => Interpolation::Perspective,
        };
        let semantic = declarator.semantic.map(|text| Semantic::parse(&text));
        let (centroid, row_major) = (modifiers.has(Modifier::Centroid), modifiers.has(Modifier::RowMajor));
        Field { name, span, ty: self.report(ty).unwrap_or(Type::Error), semantic, interpolation, centroid, row_major }
    }
}
