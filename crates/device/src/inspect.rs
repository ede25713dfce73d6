//! What a debugger asks of a device, beyond drawing.

use std::sync::Arc;

use shadelab_ir::scalar::{Program, Value};
use shadelab_source::Diagnostic;

use crate::{Mesh, MeshId, RenderPass, Statistics, Surface, Target, TextureId};

pub trait Inspector {
    fn describe(&self, target: TextureId) -> Target;

    /// A new target that holds what one holds now, every sample of it. It costs nothing until either is drawn to.
    fn duplicate(&mut self, target: TextureId) -> TextureId;

    /// The first sample of each pixel of a depth surface's stencil, first row first.
    fn read_stencil(&mut self, surface: Surface) -> Vec<u8>;

    fn mesh(&self, mesh: MeshId) -> &Mesh;

    /// Renders any pass, and says what became of each draw. Every pixel that is covered is shaded, hidden or not, and
    /// `listener` hears of the programs that trace.
    fn trace(&mut self, pass: &RenderPass, listener: Option<Arc<dyn Listener>>) -> Result<Vec<Statistics>, Diagnostic>;
}

/// What happens at one pixel is heard in the order of drawing. All else comes in any order, from any thread.
pub trait Listener: Send + Sync {
    fn batch(&self, batch: &dyn Invocations);

    /// What has become of the next covered pixel of a batch of the fragment stage.
    fn fate(&self, fate: Fate);
}

/// Invocations of a stage that are about to run side by side, one to a lane.
pub trait Invocations {
    fn program(&self) -> &Program;

    /// Runs them without effect, and tells of each [`shadelab_ir::scalar::Op::Trace`] as it is reached.
    fn rehearse(&self, hear: &mut (dyn FnMut(Value, &dyn Operands) + Send));
}

/// The operands of a trace: a mask, and then the components that it tells.
pub trait Operands {
    fn lanes(&self) -> usize;

    fn word(&self, operand: usize, lane: usize) -> u32;
}

/// What became of a primitive at a pixel. With several samples, that is the best that became of any.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fate {
    /// It faces the side that is culled.
    Culled,
    /// By `discard`, `clip`, `SV_Coverage` or alpha to coverage.
    Discarded,
    FailedStencil,
    FailedDepth,
    Passed,
}
