//! The GPU device, on [wgpu].
//!
//! It keeps a CPU device beside it, the host, for what wgpu lacks. The host links every program, so both devices bind
//! the same things and give the same diagnostics. It runs tessellation and geometry stages, whose primitives are then
//! relayed to the GPU's rasteriser, and it measures passes.

mod adapter;
mod alarm;
mod bind;
mod convert;
mod device;
mod download;
mod host;
mod meshes;
mod pass;
mod program;
mod queue;
mod relay;
mod textures;
mod transfer;
mod variant;

pub use wgpu;

pub use crate::adapter::{Gpu, GpuOptions};
pub use crate::device::GpuDevice;

type Fallible<T> = Result<T, shadelab_source::Diagnostic>;
