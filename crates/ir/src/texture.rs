//! The ways to read a texture, which both levels of the IR share.

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    D1Array,
    D2Array,
    CubeArray,
    D2Multisampled,
    D2MultisampledArray,
}

// Samplers ask these in their inner loops.
impl Dimension {
    /// The coordinates that are filtered along, and so have gradients and offsets.
    #[inline]
    pub fn axes(self) -> usize {
        match self {
            Self::D1 | Self::D1Array => 1,
            Self::D2 | Self::D2Array | Self::D2Multisampled | Self::D2MultisampledArray => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::CubeArray | Self::D2MultisampledArray)
    }

    #[inline]
    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    #[inline]
    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::D2Multisampled | Self::D2MultisampledArray)
    }

    /// The axes and the array layer.
    #[inline]
    pub fn coordinates(self) -> usize {
        self.axes() + usize::from(self.is_array())
    }
}

/// How the mip level is chosen.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Level {
    /// From how the coordinates change across a quad.
    Implicit,
    /// The same, plus an operand.
    Biased,
    Explicit,
    /// From two operands that stand for the change along x and along y.
    Gradient,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TextureOp {
    Sample(Level),
    /// One channel of the four texels that bilinear filtering would blend.
    Gather(u8),
    /// One texel, by integer coordinates and mip level (or sample index).
    Load,
    /// Given a mip level: its width, height and depth or layer count, then the number of levels (or samples).
    Size,
    /// The mip level that `Sample` would take: clamped, then unclamped.
    Lod,
}

/// A read with four results. Its operands are, in order and where it has them: the coordinates, the value to
/// compare with, the level, bias or gradients, and a texel offset.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TextureAccess {
    pub op: TextureOp,
    pub dimension: Dimension,
    pub compare: bool,
    pub offset: bool,
}

impl TextureAccess {
    #[inline]
    pub const fn new(op: TextureOp, dimension: Dimension) -> Self {
        Self { op, dimension, compare: false, offset: false }
    }

    #[inline]
    pub fn takes_sampler(self) -> bool {
        !matches!(self.op, TextureOp::Load | TextureOp::Size)
    }

    /// Whether it compares its coordinates with the next pixel's, to choose a mip level.
    pub fn takes_derivatives(self) -> bool {
        matches!(self.op, TextureOp::Sample(Level::Implicit | Level::Biased) | TextureOp::Lod)
    }
}
