//! Fixed-function state, in Direct3D's terms: comparisons are taken as they stand, with no reversed Z.

use crate::MAX_TARGETS;

/// Declares an enum with `ALL`, its variants in order. That is the order of the numbers that materials give them.
macro_rules! listed {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$own:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        pub enum $name { $($(#[$own])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

#[derive(Clone, PartialEq, Debug)]
pub struct RenderState {
    pub cull: Cull,
    pub depth: DepthState,
    pub stencil: StencilState,
    pub targets: [TargetState; MAX_TARGETS],
    /// Keeps the share of a pixel's samples that is nearest to its alpha: with one sample, all or nothing.
    pub alpha_to_coverage: bool,
}

impl Default for RenderState {
    /// Draws everything, with no test and no blending.
    fn default() -> Self {
        let face = StencilFace {
            compare: Compare::Always,
            pass: StencilOp::Keep,
            fail: StencilOp::Keep,
            depth_fail: StencilOp::Keep,
        };
        Self {
            cull: Cull::None,
            depth: DepthState {
                compare: Compare::Always,
                write: false,
                clip: true,
                slope_bias: 0.0,
                constant_bias: 0.0,
            },
            stencil: StencilState { reference: 0, read_mask: 255, write_mask: 255, front: face, back: face },
            targets: [TargetState { blend: None, write_mask: [true; 4] }; MAX_TARGETS],
            alpha_to_coverage: false,
        }
    }
}

listed! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub enum Cull {
        None,
        Front,
        Back,
    }
}

/// Whether the new value passes against the stored one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    /// With reversed Z, this passes what is no further away.
    #[default]
    GreaterEqual,
    Always,
}

impl Compare {
    /// The same test for depth that runs the other way.
    pub fn reversed(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::Greater => Self::Less,
            Self::LessEqual => Self::GreaterEqual,
            Self::GreaterEqual => Self::LessEqual,
            even => even,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct DepthState {
    pub compare: Compare,
    pub write: bool,
    /// If false, what lies past the near and far planes is drawn with its depth clamped.
    pub clip: bool,
    /// Added to depth, times the triangle's steepest change of depth over a pixel.
    pub slope_bias: f32,
    /// Added to depth, times the smallest step that the triangle's greatest depth can take.
    pub constant_bias: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct StencilState {
    pub reference: u8,
    pub read_mask: u8,
    pub write_mask: u8,
    pub front: StencilFace,
    pub back: StencilFace,
}

impl StencilState {
    /// Whether it looks at the stencil or changes it.
    pub fn is_used(&self) -> bool {
        let acts =
            |face: StencilFace| face.compare != Compare::Always || [face.pass, face.depth_fail] != [StencilOp::Keep; 2];
        acts(self.front) || acts(self.back)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct StencilFace {
    pub compare: Compare,
    pub pass: StencilOp,
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
}

listed! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub enum StencilOp {
        Keep,
        Zero,
        Replace,
        IncrementClamp,
        DecrementClamp,
        Invert,
        IncrementWrap,
        DecrementWrap,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TargetState {
    /// For colour, then for alpha.
    pub blend: Option<[Blend; 2]>,
    pub write_mask: [bool; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Blend {
    pub source: BlendFactor,
    pub destination: BlendFactor,
    pub op: BlendOp,
}

listed! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub enum BlendFactor {
        Zero,
        One,
        DstColor,
        SrcColor,
        OneMinusDstColor,
        SrcAlpha,
        OneMinusSrcColor,
        DstAlpha,
        OneMinusDstAlpha,
        SrcAlphaSaturate,
        OneMinusSrcAlpha,
    }
}

listed! {
    /// `Min` and `Max` ignore the factors.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub enum BlendOp {
        Add,
        Subtract,
        ReverseSubtract,
        Min,
        Max,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Sampler {
    pub filter: Filter,
    /// For u, v and w.
    pub wrap: [Wrap; 3],
    /// The most taps along a slanted surface. Above 1, it also makes a bilinear filter trilinear, as in Direct3D 11.
    pub anisotropy: u8,
    /// How `SampleCmp` and its kin hold their reference against a texel. Other reads ignore it.
    pub compare: Compare,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Filter {
    /// The nearest texel of the nearest mip level.
    Point,
    /// Blends four texels of the nearest mip level.
    #[default]
    Bilinear,
    /// Also blends two levels.
    Trilinear,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
    MirrorOnce,
}
