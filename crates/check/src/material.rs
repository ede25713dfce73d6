//! Checks one `.mat` file: what would make it pink, what it lacks, and the variants that its keywords pick.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use shadelab_compiler::{Program, Variant};
use shadelab_scene::{ColorSpace, ShaderSource};
use shadelab_shaderlab::{PassKind, Shader, SubShader};
use shadelab_source::{Code, Diagnostic, Diagnostics, Severity, Span, Symbol};
use shadelab_unity::{Cache, Importer, RenderPipeline, SavedMaterial};

use crate::lints::Properties;
use crate::runner::Runner;
use crate::shader::{program_passes, tidy};
use crate::{CheckOptions, Checked, Checker, Coverage, Finding};

/// The passes that URP and HDRP draw pink. One with no `LightMode` is not among them.
const BUILT_IN_MODES: [&str; 6] = ["Always", "ForwardBase", "PrepassBase", "Vertex", "VertexLMRGBM", "VertexLM"];

/// Shaders are told apart by their places.
#[derive(Default)]
pub struct Compiled {
    programs: Cache<Span, Arc<(Vec<Program>, Diagnostics)>>,
    /// The errors of a variant of one of a shader's programs.
    errors: Cache<(Span, usize, Variant), Vec<Diagnostic>>,
}

impl Checker<'_> {
    pub(crate) fn material(&self, path: &Path, options: &CheckOptions) -> Checked {
        let pipeline = self.assets.settings(path).pipeline;
        let mut importer = Importer::new(&self.assets, ColorSpace::Linear);
        let saved = importer.material_file(path, Span::NONE);
        let mut findings: Vec<Finding> =
            importer.diagnostics.into_iter().filter_map(|found| judge(found, pipeline)).map(Into::into).collect();
        if let Some(saved) = saved {
            findings.extend(wrong_pipeline(&saved, pipeline).map(Finding::from));
            if matches!(saved.material.shader.value, ShaderSource::File(_)) {
                findings.extend(self.own_variants(&saved, options));
            }
        }
        tidy(self.compiler, &mut findings);
        Checked { path: path.to_owned(), findings, coverage: Coverage::default() }
    }

    /// Only errors count. Warnings are the shader's affair.
    fn own_variants(
        &self,
        SavedMaterial { material, shader, .. }: &SavedMaterial,
        options: &CheckOptions,
    ) -> Vec<Finding> {
        let programs = self.compiled.programs.get(shader.span, || {
            let mut diagnostics = Diagnostics::default();
            let (passes, _) = program_passes(self.compiler, shader, &options.platforms, &mut diagnostics);
            Arc::new((passes.into_iter().map(|pass| pass.program).collect(), diagnostics))
        });
        let properties = Properties::new(shader);
        let findings = programs.0.par_iter().enumerate().flat_map_iter(|(index, program)| {
            let variant = program.variant(&material.keywords, &[], options.gamma);
            let errors = self.compiled.errors.get((shader.span, index, variant.clone()), || {
                let found = Runner::new(self.compiler, program, &properties).run(&variant);
                found.into_iter().filter(Diagnostic::is_error).collect()
            });
            let is_declared = |keyword: &Symbol| program.pragmas.keywords().any(|declared| declared == *keyword);
            let keywords: Vec<_> = material.keywords.iter().copied().filter(is_declared).collect();
            errors.into_iter().map(move |diagnostic| Finding {
                diagnostic,
                keywords: keywords.clone(),
                platform: program.platform,
            })
        });
        let unreadable = programs.1.iter().filter(|found| found.is_error()).cloned().map(Finding::from);
        unreadable.chain(findings.collect::<Vec<_>>()).collect()
    }
}

/// What keeps shadelab from drawing a material may be no fault of the material.
fn judge(found: Diagnostic, pipeline: Option<RenderPipeline>) -> Option<Diagnostic> {
    let not_checked = |why: &str| {
        let message = format!("this material is not checked: {why}");
        Some(Diagnostic { severity: Severity::Warning, code: Code::NotChecked, message, ..found.clone() })
    };
    let is_unfetched = "its shader is in a package that is not here";
    match (found.code, pipeline) {
        (Code::LeftOut, _) if found.is_error() => not_checked(&found.message),
        (Code::LeftOut, _) => None,
        (Code::WrongPipeline, None | Some(RenderPipeline::Scriptable)) => not_checked(is_unfetched),
        (Code::MissingShader, Some(RenderPipeline::Scriptable)) => not_checked(&found.message),
        _ => Some(found),
    }
}

fn wrong_pipeline(saved: &SavedMaterial, pipeline: Option<RenderPipeline>) -> Option<Diagnostic> {
    let Shader { name, subshaders, fallback, .. } = &*saved.shader;
    let tag = |subshader: &'_ SubShader| {
        Some(subshader.settings.tags.render_pipeline().to_owned()).filter(|tag| !tag.is_empty())
    };
    let message = match pipeline? {
        RenderPipeline::BuiltIn => {
            let tags: Vec<_> = subshaders.iter().map(tag).collect::<Option<_>>()?;
            // The usual Fallbacks of such shaders are the pink ones.
            fallback.as_ref().is_none_or(|fallback| fallback.value.contains("Error")).then_some(())?;
            format!("`{name}` is for `{}`, and the project uses the built-in pipeline", tags.first()?)
        }
        RenderPipeline::Scriptable => {
            let is_lit = subshaders.first()?.passes.iter().any(|pass| {
                let mode = pass.settings.tags.written_light_mode().map_or("", |mode| &mode.value);
                matches!(pass.kind, PassKind::Surface(_))
                    || BUILT_IN_MODES.iter().any(|own| own.eq_ignore_ascii_case(mode))
            });
            (is_lit && subshaders.iter().all(|subshader| tag(subshader).is_none())).then_some(())?;
            format!("`{name}` is for the built-in pipeline, and the project uses a scriptable one")
        }
    };
    Some(Diagnostic::error(Code::WrongPipeline, saved.shader_span, message))
}
