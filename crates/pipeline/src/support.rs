//! What Unity's pipeline draws and this one does not. Each is named, so that no picture is quietly wrong.

use shadelab_scene::{Clear, RenderPath, RenderTexture, Scene};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Spanned};

/// How many samples the picture may have, and the render textures between them. Each takes up to 16 bytes, a few times.
const MAX_SAMPLES: u64 = 1 << 28;
/// How many texels warming up may draw.
const MAX_WARM_UP_TEXELS: u64 = 1 << 34;
/// Each instance counts as one.
const MAX_OBJECTS: usize = 500_000;
/// Of lights, and of each other kind of thing that every object is held against.
const MAX_LIGHTS: usize = 4096;

pub fn unsupported(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(Code::Unsupported, span, format!("{what} cannot be drawn"))
}

pub fn check_scene(scene: &Scene, diagnostics: &mut Diagnostics) {
    check_counts(scene, diagnostics);
    check_sizes(scene, diagnostics);
    if scene.stereo.value && scene.path.value == RenderPath::Deferred {
        diagnostics.push(unsupported(scene.stereo.span, "stereo in the deferred path").hint("use the forward path"));
    }
    if scene.msaa.value > 1 && matches!(scene.camera.clear, Clear::Depth | Clear::Nothing) {
        diagnostics.push(unsupported(scene.msaa.span, "MSAA with a camera that does not clear its colours"));
    }
}

fn check_counts(scene: &Scene, diagnostics: &mut Diagnostics) {
    fn extra<T>(all: &[Spanned<T>]) -> Option<Span> {
        all.get(MAX_LIGHTS).map(|extra| extra.span)
    }
    let mut objects = scene.objects.iter().flat_map(|own| std::iter::repeat_n(own.span, own.instances.len().max(1)));
    let counts = [
        (objects.nth(MAX_OBJECTS), MAX_OBJECTS, "objects and instances"),
        (extra(&scene.lights), MAX_LIGHTS, "lights"),
        (extra(&scene.projectors), MAX_LIGHTS, "projectors"),
        (extra(&scene.reflection_probes), MAX_LIGHTS, "reflection probes"),
    ];
    diagnostics.extend(counts.into_iter().filter_map(|(extra, most, what)| {
        Some(Diagnostic::error(Code::LimitExceeded, extra?, format!("the scene has more than {most} {what}")))
    }));
}

fn check_sizes(scene: &Scene, diagnostics: &mut Diagnostics) {
    let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
    let mut limit = |count: u64, most: u64, span, what: &str| {
        let error = || Diagnostic::error(Code::LimitExceeded, span, format!("{what} more than {most} samples"));
        diagnostics.extend((count > most).then(error));
    };
    limit(
        area(scene.size) * u64::from(scene.msaa.value),
        MAX_SAMPLES,
        scene.msaa.span,
        "with its MSAA, the picture has",
    );
    let mut texels = 0;
    for texture in &scene.render_textures {
        let RenderTexture { size, double_buffered, warm_up, .. } = texture.value;
        texels += area(size) << u8::from(double_buffered);
        limit(texels, MAX_SAMPLES, texture.span, "the render textures up to this one have");
        limit(area(size) * u64::from(warm_up), MAX_WARM_UP_TEXELS, texture.span, "warming this up draws");
    }
    let mut texels = 0;
    for probe in &scene.reflection_probes {
        texels += 6 * area([probe.value.resolution; 2]);
        limit(texels, MAX_SAMPLES, probe.span, "the reflection probes up to this one have");
    }
}
