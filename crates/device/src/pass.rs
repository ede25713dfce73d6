//! Passes of draws.

use std::ops::{AddAssign, Range};
use std::sync::Arc;

use crate::{Format, MeshId, ProgramId, RenderState, Sampler, Surface, TextureId, Topology};

/// Draws, in order, into surfaces of one size and number of samples, each of a target of its own.
///
/// A draw that samples one of the pass's own targets sees what it held before the pass. That costs a copy, except for
/// a depth target whose depth the pass neither clears nor writes.
#[derive(Clone, Debug)]
pub struct RenderPass {
    /// With none, a fragment program runs only if it discards, or sets depth or coverage.
    pub colors: Vec<ColorAttachment>,
    /// With none, every depth and stencil test passes.
    pub depth: Option<DepthAttachment>,
    /// How many layers are attached, from each surface's own on. `SV_RenderTargetArrayIndex` picks among them, and
    /// picks the first if it is out of range or not written.
    pub layers: u32,
    pub draws: Vec<Draw>,
}

impl RenderPass {
    /// To one layer.
    pub fn new(colors: Vec<ColorAttachment>, depth: Option<DepthAttachment>, draws: Vec<Draw>) -> Self {
        Self { colors, depth, layers: 1, draws }
    }

    /// Those of its colours, and then its depth's.
    pub fn surfaces(&self) -> impl Iterator<Item = Surface> {
        self.colors.iter().map(|color| color.surface).chain(self.depth.map(|depth| depth.surface))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ColorAttachment {
    pub surface: Surface,
    /// In linear light. `None` keeps what the surface holds.
    pub clear: Option<[f32; 4]>,
    /// What the pass blends in, if not the target's own format, which the result is converted to at the end. So an HDR
    /// camera that draws in one pass needs no float picture in memory.
    pub blend_format: Option<Format>,
}

impl ColorAttachment {
    pub fn new(surface: impl Into<Surface>, clear: Option<[f32; 4]>) -> Self {
        Self { surface: surface.into(), clear, blend_format: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct DepthAttachment {
    pub surface: Surface,
    /// `None` keeps what the surface holds.
    pub clear_depth: Option<f32>,
    pub clear_stencil: Option<u8>,
    /// Nothing will look at the surface before it is next cleared, so the pass need not store it. That is faster.
    pub discard: bool,
}

impl DepthAttachment {
    /// A clear also sets the stencil to 0.
    pub fn new(surface: impl Into<Surface>, clear: Option<f32>) -> Self {
        Self { surface: surface.into(), clear_depth: clear, clear_stencil: clear.map(|_| 0), discard: false }
    }
}

/// Pixels, counted from a surface's first row and column.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Rect {
    pub origin: [u32; 2],
    pub size: [u32; 2],
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub program: ProgramId,
    pub mesh: MeshId,
    /// A geometry program that takes fewer vertices than a primitive has gets the first ones, and one that takes more
    /// gets the last again. A hull program takes as many indices at a time as its `InputPatch` has control points.
    pub topology: Topology,
    /// Which of the mesh's indices are drawn. `None` is all.
    pub indices: Option<Range<u32>>,
    /// `SV_InstanceID` counts up to this from 0.
    pub instances: u32,
    pub state: Arc<RenderState>,
    /// Whether triangles that run clockwise on the target face the front.
    pub clockwise_is_front: bool,
    /// What clip space is mapped to, within the surface. `None` is all of it.
    pub viewport: Option<Rect>,
    /// Nothing outside it is drawn. It may be empty, or reach past the surface.
    pub scissor: Option<Rect>,
    pub uniforms: Vec<u32>,
    pub textures: Vec<TextureId>,
    pub samplers: Vec<Sampler>,
}

impl Draw {
    /// All of a mesh's triangles, once, with nothing bound.
    pub fn new(program: ProgramId, mesh: MeshId, state: Arc<RenderState>) -> Self {
        Self {
            program,
            mesh,
            topology: Topology::Triangles,
            indices: None,
            instances: 1,
            state,
            clockwise_is_front: true,
            viewport: None,
            scissor: None,
            uniforms: Vec::new(),
            textures: Vec::new(),
            samplers: Vec::new(),
        }
    }
}

/// What became of a draw's primitives and pixels.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Statistics {
    /// Primitives or patches taken from the mesh, over all instances.
    pub submitted: u64,
    /// What tessellation and the geometry program made of them. The next four are among these.
    pub primitives: u64,
    /// With a position that is NaN or infinite.
    pub invalid: u64,
    /// Wholly outside the view, the scissor, or a clip or cull distance.
    pub clipped: u64,
    /// Facing the side that is culled.
    pub culled: u64,
    /// With no area.
    pub degenerate: u64,
    /// Pixels covered, once for each primitive. Each is also one of the next four.
    pub pixels: u64,
    pub failed_stencil: u64,
    pub failed_depth: u64,
    /// By `discard`, `clip`, `SV_Coverage` or alpha to coverage.
    pub discarded: u64,
    pub written: u64,
    /// Written pixels with a NaN in a colour's red, green or blue.
    pub not_a_number: u64,
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.submitted += other.submitted;
        self.primitives += other.primitives;
        self.invalid += other.invalid;
        self.clipped += other.clipped;
        self.culled += other.culled;
        self.degenerate += other.degenerate;
        self.pixels += other.pixels;
        self.failed_stencil += other.failed_stencil;
        self.failed_depth += other.failed_depth;
        self.discarded += other.discarded;
        self.written += other.written;
        self.not_a_number += other.not_a_number;
    }
}
