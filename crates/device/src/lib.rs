//! What a pipeline asks of a device: resources, render state, and passes of draws. A device knows nothing of cameras,
//! lights or materials.
//!
//! The conventions are Direct3D 11's. Clip-space depth runs from 0 to 1, clip-space +Y is a target's first row, and a
//! texture's first row is at v = 0.

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod color;
mod image;
mod inspect;
mod mesh;
mod pass;
mod state;
mod target;

use std::sync::Arc;

pub use color::{linear_to_srgb, srgb_to_linear};
pub use image::{Image, Pixels, Texture, TextureKind};
pub use inspect::{Fate, Inspector, Invocations, Listener, Operands};
pub use mesh::{Attribute, Mesh, Topology};
pub use pass::{ColorAttachment, DepthAttachment, Draw, Rect, RenderPass, Statistics};
use shadelab_ir::{Dimension, Kind, Shape, Stage};
use shadelab_source::{Diagnostic, Diagnostics, Span, Symbol};
pub use state::*;
pub use target::{Format, Surface, Target};

/// The widest and tallest that a target or texture can be, as in Direct3D 11.
pub const MAX_SIZE: u32 = 16384;
/// The most slices or layers that a texture can have, counting six for a cube.
pub const MAX_LAYERS: usize = 2048;
pub const MAX_ANISOTROPY: u8 = 16;
/// How many samples a pixel can have.
pub const SAMPLE_COUNTS: [u32; 4] = [1, 2, 4, 8];
/// How many colour targets one pass can draw to.
pub const MAX_TARGETS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TextureId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct MeshId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ProgramId(pub usize);

/// A call that breaks a rule stated here is a bug in the pipeline, and may panic. No shader can cause that.
pub trait Device: Send + Sync {
    fn create_texture(&mut self, texture: &Texture) -> TextureId;

    /// A texture that passes can draw to. It starts as zeros, and costs next to nothing until it is drawn to.
    fn create_target(&mut self, target: Target) -> TextureId;

    /// Frees a texture or target. Its id may be given out again. Keeping a target for the next frame is cheaper.
    fn release_texture(&mut self, texture: TextureId);

    fn create_mesh(&mut self, mesh: Arc<Mesh>) -> MeshId;

    fn release_mesh(&mut self, mesh: MeshId);

    /// Links stages, and says what their draws must supply. Many threads may call this at once.
    fn create_program(&self, stages: Stages, diagnostics: &mut Diagnostics) -> Option<(ProgramId, Bindings)>;

    /// A pass with no draws only clears.
    fn render(&mut self, pass: &RenderPass) -> Result<(), Diagnostic>;

    /// Renders as [`Device::render`] does, but slowly, and says what became of each draw. The pass clears all its
    /// surfaces, which have one layer and sample, and only the colours need be stored.
    fn measure(&mut self, pass: &RenderPass) -> Result<Vec<Statistics>, Diagnostic>;

    /// Copies row for row between surfaces of one size in two targets, both of colour or both of depth (with its
    /// stencil). It converts between formats and resolves samples. `to` has one sample to a pixel.
    fn copy(&mut self, from: Surface, to: Surface);

    /// Makes each further mip level of a colour target from the one before, as [`Texture::new`] does.
    fn generate_mips(&mut self, target: TextureId);

    /// Starts on all that has been asked for, if the device works in the background, and gives any error so far. It
    /// may take a copy of each surface, as it is now: each later read of that surface gets the oldest such copy.
    /// Gives whether it did.
    fn flush(&mut self, _to_be_read: &[Surface]) -> Result<bool, Diagnostic> {
        Ok(false)
    }

    /// Waits for the oldest copies that [`Device::flush`] took.
    fn wait(&mut self) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// The pixels of a surface as a shader would load them: always [`Pixels::Floats`], and in linear light.
    fn read(&mut self, surface: Surface) -> Image;

    /// The stored pixels of an `Rgba8` or `Rgba8Srgb` surface, first row first. This is the quick way to a picture.
    fn read_bytes(&mut self, surface: Surface) -> &[[u8; 4]];

    /// `None` for a device that cannot serve a debugger.
    fn inspector(&mut self) -> Option<&mut dyn Inspector> {
        None
    }
}

/// The stages of a program. Buffers cannot be bound, and read as zero.
#[derive(Clone, Copy)]
pub struct Stages<'a> {
    pub vertex: &'a Stage,
    /// The hull and the domain stage.
    pub tessellation: Option<[&'a Stage; 2]>,
    pub geometry: Option<&'a Stage>,
    pub fragment: &'a Stage,
    /// Uniforms that take few values over many draws, and so are worth compiling in.
    pub settings: &'a [Symbol],
}

impl<'a> Stages<'a> {
    pub fn new(vertex: &'a Stage, fragment: &'a Stage) -> Self {
        Self { vertex, tessellation: None, geometry: None, fragment, settings: &[] }
    }
}

/// The uniform variables that a program reads once it is optimised.
#[derive(Clone, Default, Debug)]
pub struct Bindings {
    /// [`Draw::uniforms`] holds all components of each of these in turn, matrices row by row.
    pub uniforms: Vec<UniformBinding>,
    /// [`Draw::textures`] holds one texture for each of these.
    pub textures: Vec<(Binding, Dimension)>,
    /// [`Draw::samplers`] holds one state for each of these. A `sampler2D` is both a texture and a sampler.
    pub samplers: Vec<Binding>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Binding {
    pub name: Symbol,
    /// Where it is declared.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct UniformBinding {
    pub binding: Binding,
    pub kind: Kind,
    pub shape: Shape,
    /// 1 unless it is an array.
    pub elements: usize,
}

impl UniformBinding {
    /// How many of [`Draw::uniforms`] it takes.
    pub fn words(&self) -> usize {
        self.elements * self.shape.components()
    }
}
