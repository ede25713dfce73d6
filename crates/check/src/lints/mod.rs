//! Warnings about what Unity compiles, and then draws wrongly or only on some machines.

mod keywords;
mod shadow;
mod spelling;
mod stereo;
mod uniforms;
mod varyings;

use std::path::Path;

use shadelab_compiler::{Compiler, Platform, Program, StageKind, Translator};
use shadelab_ir::Stage;
use shadelab_shaderlab::Shader;
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Symbol};

pub use self::spelling::TAGS;
pub use self::uniforms::{Properties, in_stage};
pub use self::varyings::{between_stages, interpolators};
use crate::CheckOptions;
use crate::shader::ProgramPass;

/// The lints that are not about one variant. `is_whole` says that every pass is among `passes`, and compiles.
pub fn in_shader(
    compiler: &Compiler,
    path: &Path,
    shader: &Shader,
    passes: &[ProgramPass],
    is_whole: bool,
    options: &CheckOptions,
) -> Vec<Diagnostic> {
    let mut found = spelling::in_shader(compiler, shader);
    found.extend(passes.iter().filter_map(|each| keywords::over_budget(each, options.variant_budget)));
    if is_whole {
        found.extend(keywords::undeclared(compiler, shader, passes));
    }
    let on_desktop: Vec<_> = passes.iter().filter(|each| each.program.platform == Platform::D3d11).collect();
    found.extend(shadow::left_behind(compiler, shader, &on_desktop));
    if options.stereo || options.needs_stereo || stereo::is_in_a_vr_project(compiler, path) {
        found.extend(on_desktop.iter().filter_map(|each| stereo::one_eyed(compiler, each)));
    }
    found
}

/// Silent if a later SubShader can take over.
pub fn geometry_on_metal(shader: &Shader, subshader: usize, entry: Span) -> Option<Diagnostic> {
    (subshader + 1 == shader.subshaders.len()).then(|| {
        Diagnostic::warning(
            Code::GeometryOnMetal,
            entry,
            "Metal has no geometry stage, so this SubShader is left out there",
        )
        .hint("add a SubShader without one after it, or say `#pragma exclude_renderers metal`")
    })
}

/// A stage of the variant that some global keywords select. What is wrong with it is reported elsewhere, or not asked.
fn compile(compiler: &Compiler, program: &Program, keywords: &[Symbol], stage: StageKind) -> Option<Stage> {
    let variant = program.variant(&[], keywords, false);
    Translator::focused(compiler, program, [stage], &|_| false).compile(&variant, stage, &mut Diagnostics::default())
}

/// The stage whose outputs are rasterised.
fn last_geometric_stage(program: &Program) -> StageKind {
    program.stages().filter(|&stage| stage != StageKind::Fragment).last().unwrap_or(StageKind::Vertex)
}
