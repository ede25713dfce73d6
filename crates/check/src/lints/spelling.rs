//! Tags and Fallbacks that Unity passes over in silence. Any tag is allowed, so only a near miss counts.

use shadelab_compiler::Compiler;
use shadelab_shaderlab::{Shader, Text};
use shadelab_source::{Code, Diagnostic, Diagnostics, Severity, nearest};

/// Each tag that Unity reads, with the values that it knows for it.
pub const TAGS: &[(&str, &str)] = &[
    (
        "LightMode",
        "Always ForwardBase ForwardAdd Deferred ShadowCaster ShadowCollector MotionVectors Meta Vertex VertexLM \
         VertexLMRGBM PrePassBase PrePassFinal SRPDefaultUnlit UniversalForward UniversalForwardOnly UniversalGBuffer \
         Universal2D DepthOnly DepthNormals DepthNormalsOnly XRMotionVectors Forward ForwardOnly SceneSelectionPass Picking",
    ),
    ("RenderType", "Opaque Transparent TransparentCutout Background Overlay"),
    ("PreviewType", "Sphere Plane Skybox"),
    ("RenderPipeline", "UniversalPipeline UniversalRenderPipeline HDRenderPipeline"),
    ("DisableBatching", "True False LODFading"),
    ("IgnoreProjector", "True False"),
    ("ForceNoShadowCasting", "True False"),
    ("CanUseSpriteAtlas", "True False"),
    ("PassFlags", "OnlyDirectional"),
    ("RequireOptions", "SoftVegetation"),
    ("Queue", ""),
];

pub fn in_shader(compiler: &Compiler, shader: &Shader) -> Vec<Diagnostic> {
    let mut found = Diagnostics::default();
    for subshader in &shader.subshaders {
        let passes = subshader.passes.iter().map(|pass| &pass.settings);
        for (name, value) in passes.chain([&subshader.settings]).flat_map(|settings| &settings.tags.0) {
            found.extend(match TAGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name.value)) {
                Some((tag, values)) => near_miss(value, values.split(' '), &format!("`{tag}`")),
                None => near_miss(name, TAGS.iter().map(|&(known, _)| known), "tag"),
            });
        }
        found.extend(subshader.settings.tags.queue().err());
    }
    if let Some(name) = shader.named_fallback() {
        let mut all = Diagnostics::default();
        compiler.load_named(name, &mut all);
        let is_off = ["off", "none"].contains(&&*name.value.to_lowercase());
        found.extend(all.into_iter().filter(|error| error.span == name.span && !is_off));
    }
    found.into_iter().map(|diagnostic| Diagnostic { severity: Severity::Warning, ..diagnostic }).collect()
}

fn near_miss<'a>(word: &Text, known: impl Iterator<Item = &'a str> + Clone, what: &str) -> Option<Diagnostic> {
    // A name of the author's own is often a known one with something added.
    let lower = word.value.to_lowercase();
    let is_own = known.clone().any(|name| lower.contains(&name.to_lowercase()) && lower.len() != name.len() + 1);
    let meant = nearest(&word.value, known).filter(|meant| !is_own && meant.len().abs_diff(word.value.len()) <= 2)?;
    let warning = Diagnostic::warning(Code::MisspeltName, word.span, format!("Unity knows no {what} `{}`", word.value));
    Some(warning.hint(format!("did you mean `{meant}`?")))
}
