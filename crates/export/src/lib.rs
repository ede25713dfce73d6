//! From the stages of a pass to [naga] modules with one binding layout, and from those to other languages.
//!
//! [`translate`] keeps the author's functions, vectors and names, and Direct3D's arithmetic. What is bound and what is
//! left out is decided by the same flattening that the CPU device runs, so a texture that only dead code reads costs no
//! binding. [`Translation::write`] then gives text or SPIR-V.

mod bindings;
mod known;
mod layout;
mod link;
mod lower;
mod packing;
mod survey;
mod target;
mod write;

pub use known::Known;
pub use layout::{
    BufferSlot, Layout, Location, Placed, Repeat, SamplerSlot, Texel, TextureSlot, UniformSlot, Visibility,
};
pub use naga;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use shadelab_ir::Stage;
use shadelab_ir::scalar::LoopGuard;
use shadelab_source::{Code, Diagnostic, Diagnostics, Span};
pub use target::{Conventions, Target};
pub use write::Written;

use crate::bindings::Bindings;
use crate::survey::Survey;

#[derive(Clone, Default, Debug)]
pub struct Options {
    /// The language that the modules are meant for. The default, WGSL, is also right for wgpu.
    pub target: Target,
    /// Those that the stages were compiled for.
    pub conventions: Conventions,
    pub known: Known,
    /// Whether resources are a shadelab device's: a buffer reads as zero and gets no binding, and every texture and
    /// target holds floats, with one sample to a pixel where it is read.
    pub for_device: bool,
    /// Whether to discard a pixel whose alpha is under a half, which is alpha to coverage with one sample.
    pub cuts_alpha: bool,
    /// Whether `sin`, `cos` and `dot` are spelt out with the CPU device's roundings, so that noise which is hashed with
    /// them is the same. The GPU must round a multiply-add only once.
    pub matches_hashes: bool,
    /// Without it, a loop that never ends is left to the driver.
    pub guarding: Option<Guarding>,
}

/// How endless loops are stopped, and reported in [`Layout::alarm`].
#[derive(Clone, Debug)]
pub struct Guarding {
    /// Any other loop is known to be short, or to make no difference.
    pub loops: Vec<LoopGuard>,
    /// What a pass of any loop costs at least.
    pub least_cost: i32,
}

/// A valid module with one entry point, `vertex_main` or `fragment_main`.
#[derive(Debug)]
pub struct Shader {
    pub module: naga::Module,
    pub info: ModuleInfo,
    /// Of the author's entry function.
    span: Span,
}

#[derive(Debug)]
pub struct Translation {
    pub vertex: Option<Shader>,
    pub fragment: Shader,
    pub layout: Layout,
    target: Target,
}

/// Translates a fragment stage and the vertex stage that feeds it. With no vertex stage, the caller must supply
/// [`Layout::varyings`].
pub fn translate(
    vertex: Option<&Stage>,
    fragment: &Stage,
    options: &Options,
    warnings: &mut Diagnostics,
) -> Result<Translation, Diagnostic> {
    let fragment = Survey::new(fragment, None, options)?;
    let varyings = link::varyings(vertex, &fragment, warnings);
    let vertex =
        vertex.map(|stage| Survey::new(stage, Some(&link::kept_outputs(stage, &varyings)?), options)).transpose()?;
    let mut bindings = Bindings::new(vertex.as_ref(), &fragment, options)?;
    bindings.layout.attributes = vertex.as_ref().map(link::attributes).unwrap_or_default();
    (bindings.layout.varyings, bindings.layout.targets) = (varyings, link::targets(&fragment, options));
    let shader = |survey: &Survey| {
        let mut module = lower::lower(survey, &bindings, options).map_err(|error| *error)?;
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        let span = survey.span();
        validate(&module, ValidationFlags::all(), span).map(|info| Shader { module, info, span })
    };
    Ok(Translation {
        vertex: vertex.as_ref().map(shader).transpose()?,
        fragment: shader(&fragment)?,
        layout: bindings.layout,
        target: options.target,
    })
}

fn validate(module: &naga::Module, flags: ValidationFlags, span: Span) -> Result<ModuleInfo, Diagnostic> {
    Validator::new(flags, Capabilities::all()).validate(module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| error.source());
        let causes: Vec<_> = causes.map(ToString::to_string).collect();
        unsupported(span, "this program").hint(format!("its translation is not valid: {}", causes.join(": ")))
    })
}

fn unsupported(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(Code::Unsupported, span, format!("{what} cannot be translated for a GPU"))
}
