use shadelab_source::{Span, Spanned, Symbol};

use crate::Tags;

pub type Text = Spanned<String>;

#[derive(Clone, Debug, Default)]
pub struct Shader {
    pub name: String,
    /// Where the name stands.
    pub span: Span,
    pub properties: Vec<Property>,
    pub subshaders: Vec<SubShader>,
    /// `None` for `Fallback Off` too.
    pub fallback: Option<Text>,
    pub custom_editor: Option<Text>,
    pub dependencies: Vec<(Text, Text)>,
}

impl Shader {
    /// Those of all its SubShaders.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.subshaders.iter().flat_map(|subshader| &subshader.passes)
    }

    /// The Fallback to look for. An empty name is as good as `Off`.
    pub fn named_fallback(&self) -> Option<&Text> {
        self.fallback.as_ref().filter(|name| !name.value.is_empty())
    }
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: Symbol,
    pub span: Span,
    pub label: String,
    pub attributes: Vec<Attribute>,
    pub kind: PropertyKind,
}

impl Property {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    /// Its value if it is given some numbers, or else its default. A colour's alpha is 1 unless it is given.
    pub fn numbers(&self, given: Option<&[f32]>) -> [f32; 4] {
        let padding = [0.0, 0.0, 0.0, matches!(self.kind, PropertyKind::Color(_)).into()];
        match (given, &self.kind) {
            (Some(given), _) => std::array::from_fn(|index| *given.get(index).unwrap_or(&padding[index])),
            (_, PropertyKind::Float(default) | PropertyKind::Range { default, .. }) => [*default, 0.0, 0.0, 0.0],
            (_, PropertyKind::Integer(default)) => [*default as f32, 0.0, 0.0, 0.0],
            (_, PropertyKind::Color(default) | PropertyKind::Vector(default)) => *default,
            (_, PropertyKind::Texture { .. }) => padding,
        }
    }
}

/// `[Name]` or `[Name(free text, more text)]`.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub arguments: Vec<String>,
    pub span: Span,
}

/// A property's type with its default.
#[derive(Clone, PartialEq, Debug)]
pub enum PropertyKind {
    /// `Float`, and `Int`, which Unity stores as one.
    Float(f32),
    Integer(i32),
    Range {
        min: f32,
        max: f32,
        default: f32,
    },
    Color([f32; 4]),
    Vector([f32; 4]),
    Texture {
        kind: TextureKind,
        default: String,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TextureKind {
    Flat,
    Array,
    Volume,
    Cube,
    CubeArray,
    Any,
}

/// What a block hands down to the passes inside it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub tags: Tags,
    /// In order: a later command overrides an earlier one.
    pub commands: Vec<Spanned<Command>>,
    /// Every `CGINCLUDE` and its kin in the file, in order. Where one stands makes no difference.
    pub includes: Vec<CodeBlock>,
    pub lod: Option<i32>,
    pub packages: Vec<PackageRequirement>,
}

impl Settings {
    /// The include blocks that come before a program: those in its language.
    pub fn feeding(&self, program: CodeBlock) -> impl Iterator<Item = CodeBlock> {
        self.includes.iter().copied().filter(move |include| include.language == program.language)
    }

    pub(crate) fn inherit(&mut self, outer: &Self) {
        self.tags.0.splice(..0, outer.tags.0.iter().cloned());
        self.commands.splice(..0, outer.commands.iter().cloned());
        self.includes.splice(..0, outer.includes.iter().copied());
        self.packages.splice(..0, outer.packages.iter().cloned());
        self.lod = self.lod.or(outer.lod);
    }
}

#[derive(Clone, Debug)]
pub struct PackageRequirement {
    pub name: Text,
    pub versions: Option<Text>,
}

#[derive(Clone, Debug)]
pub struct SubShader {
    pub span: Span,
    /// Its own, after those of the blocks around it.
    pub settings: Settings,
    pub passes: Vec<Pass>,
}

#[derive(Clone, Debug)]
pub struct Pass {
    /// Its first word.
    pub span: Span,
    /// From its first word to its last.
    pub extent: Span,
    pub name: Option<Text>,
    /// Its own, after those of the blocks around it.
    pub settings: Settings,
    pub kind: PassKind,
}

impl Pass {
    /// Its program or surface shader.
    pub fn block(&self) -> Option<CodeBlock> {
        match self.kind {
            PassKind::Program(block) | PassKind::Surface(block) => Some(block),
            _ => None,
        }
    }

    pub fn is_glsl(&self) -> bool {
        self.block().is_some_and(|block| block.language == Language::Glsl)
    }
}

#[derive(Clone, Debug)]
pub enum PassKind {
    Program(CodeBlock),
    FixedFunction,
    /// A program that stands directly in a SubShader, and generates its passes.
    Surface(CodeBlock),
    Use(Text),
    Grab(Option<Text>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct CodeBlock {
    pub language: Language,
    /// The text between the opening and closing words.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Language {
    Cg,
    Hlsl,
    Glsl,
}

impl Language {
    /// What comes before `PROGRAM` and `INCLUDE`, and after `END`.
    pub fn word(self) -> &'static str {
        ["CG", "HLSL", "GLSL"][self as usize]
    }
}

/// A number, or `[_Property]`. Named options are held as Unity's numbers for them (see [`crate::names`]), which is
/// also how a property gives them.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Scalar {
    Number(f32),
    Property(Symbol),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Vector {
    Components([Scalar; 4]),
    Property(Symbol),
}

/// A render state or fixed-function command. A `target` of `None` means every render target.
#[derive(Clone, PartialEq, Debug)]
pub enum Command {
    Cull(Scalar),
    ZTest(Scalar),
    ZWrite(Scalar),
    ZClip(Scalar),
    Offset {
        factor: Scalar,
        units: Scalar,
    },
    AlphaToMask(Scalar),
    Conservative(Scalar),
    ColorMask {
        target: Option<u8>,
        mask: Scalar,
    },
    /// Source and destination factors. `Blend Off` is `One Zero`.
    Blend {
        target: Option<u8>,
        color: [Scalar; 2],
        alpha: [Scalar; 2],
    },
    BlendOp {
        target: Option<u8>,
        color: Scalar,
        alpha: Scalar,
    },
    Stencil(Vec<(StencilKey, Scalar)>),

    Lighting(Scalar),
    SeparateSpecular(Scalar),
    Color(Vector),
    ColorMaterial(ColorMaterial),
    Material(Box<Material>),
    AlphaTest {
        compare: Scalar,
        reference: Scalar,
    },
    Fog(Box<Fog>),
    SetTexture(Box<TextureStage>),
    /// Pairs of a mesh channel and what it feeds.
    BindChannels(Vec<(Text, Text)>),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum StencilKey {
    Ref,
    ReadMask,
    WriteMask,
    Comp(Faces),
    Pass(Faces),
    Fail(Faces),
    ZFail(Faces),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Faces {
    Both,
    Front,
    Back,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ColorMaterial {
    AmbientAndDiffuse,
    Emission,
}

#[derive(Clone, PartialEq, Debug, Default)]
pub struct Material {
    pub diffuse: Option<Vector>,
    pub ambient: Option<Vector>,
    pub specular: Option<Vector>,
    pub emission: Option<Vector>,
    pub shininess: Option<Scalar>,
}

#[derive(Clone, PartialEq, Debug, Default)]
pub struct Fog {
    pub mode: Option<FogMode>,
    pub color: Option<Vector>,
    pub density: Option<Scalar>,
    pub range: Option<[Scalar; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FogMode {
    Off,
    Global,
    Linear,
    Exp,
    Exp2,
}

#[derive(Clone, PartialEq, Debug)]
pub struct TextureStage {
    pub texture: Symbol,
    /// That of the property of this name; `Flat` if there is none.
    pub kind: TextureKind,
    pub constant: Option<Vector>,
    pub matrix: Option<Symbol>,
    pub color: Option<Combiner>,
    /// The formula after the comma.
    pub alpha: Option<Combiner>,
}

/// `combine`'s formula: up to three operands with an operator between each two.
#[derive(Clone, PartialEq, Debug)]
pub struct Combiner {
    pub first: Operand,
    pub rest: Vec<(Operator, Operand)>,
    /// 1, or 2 for `Double` and 4 for `Quad`.
    pub scale: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Operand {
    pub source: CombinerSource,
    pub one_minus: bool,
    pub alpha: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CombinerSource {
    Previous,
    Primary,
    Texture,
    Constant,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Operator {
    Multiply,
    Add,
    Subtract,
    AddSigned,
    Dot3,
    Dot3Rgba,
    Lerp(Operand),
}
