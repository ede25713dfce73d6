//! Where a translated program finds its uniforms, textures, samplers and vertex attributes.

use shadelab_ir::{Dimension, Interpolation, Kind, Semantic, Shape};
use shadelab_source::{Span, Symbol};

/// The largest uniform buffer of Direct3D 11 and of WebGPU.
pub const MAX_UNIFORM_BYTES: u32 = 1 << 16;

/// All bindings are in group 0: the uniform buffer at 0, then the textures, the samplers and the other buffers.
#[derive(Clone, Default, Debug)]
pub struct Layout {
    /// A multiple of 16. With 0 there is no buffer.
    pub uniform_bytes: u32,
    pub uniforms: Vec<UniformSlot>,
    /// The same, variable by variable.
    pub placed: Vec<Placed>,
    pub textures: Vec<TextureSlot>,
    pub samplers: Vec<SamplerSlot>,
    pub buffers: Vec<BufferSlot>,
    /// The last binding, if a loop is guarded: a buffer of one word, which gets the start of an endless loop's span.
    pub alarm: Option<(u32, Visibility)>,
    pub attributes: Vec<Location>,
    pub varyings: Vec<Location>,
    /// The colour outputs. Each has four components.
    pub targets: Vec<Location>,
}

impl Layout {
    /// Whether the uniforms are too many for a uniform buffer, and so are in a storage buffer.
    pub fn stores_uniforms(&self) -> bool {
        self.uniform_bytes > MAX_UNIFORM_BYTES
    }
}

/// A scalar, vector or matrix in the buffer, or arrays of one. A matrix is stored by columns, 16 bytes apart.
#[derive(Clone, Debug)]
pub struct UniformSlot {
    /// `a.b` for a field of a struct.
    pub name: Symbol,
    pub span: Span,
    pub offset: u32,
    /// A `bool` is stored as a `uint`, and `half` as `float`.
    pub kind: Kind,
    pub shape: Shape,
    /// The arrays that it is in, outermost first.
    pub arrays: Vec<Repeat>,
}

/// Where in the buffer each component of a variable is, with matrices row by row. An object has no place.
#[derive(Clone, Debug)]
pub struct Placed {
    pub name: Symbol,
    pub offsets: Vec<Option<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Repeat {
    pub length: u32,
    /// In bytes.
    pub stride: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Visibility {
    pub vertex: bool,
    pub fragment: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Texel {
    Float,
    Int,
    Uint,
    /// It is compared with.
    Depth,
}

/// A texture that is read in several ways has a slot for each.
#[derive(Clone, Debug)]
pub struct TextureSlot {
    pub name: Symbol,
    pub span: Span,
    pub binding: u32,
    /// A 1D texture is bound as a 2D one.
    pub dimension: Dimension,
    pub texel: Texel,
    /// The places in [`Layout::samplers`] of those that it is read with. In GLSL there is at most one.
    pub samplers: Vec<usize>,
    pub visibility: Visibility,
}

#[derive(Clone, Debug)]
pub struct SamplerSlot {
    /// That of a `sampler2D` is also its texture's.
    pub name: Symbol,
    pub span: Span,
    pub binding: u32,
    pub compares: bool,
    pub visibility: Visibility,
}

/// A buffer that is only read. An element's components are packed with no gaps, 4 bytes each.
#[derive(Clone, Debug)]
pub struct BufferSlot {
    pub name: Symbol,
    pub span: Span,
    pub binding: u32,
    /// The bytes of an element.
    pub stride: u32,
    pub visibility: Visibility,
}

#[derive(Clone, Debug)]
pub struct Location {
    pub name: Symbol,
    pub semantic: Semantic,
    pub location: u32,
    /// `Float`, `Int` or `Uint`.
    pub kind: Kind,
    pub components: usize,
    pub interpolation: Interpolation,
    pub centroid: bool,
}
