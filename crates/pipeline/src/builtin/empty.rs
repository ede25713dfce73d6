//! Says why a picture shows nothing of its subject.
//!
//! The subject's draws are measured apart from the rest: first one of them and very small, which nearly always
//! settles it, and only then all of them at their real size.

use shadelab_device::{ColorAttachment, DepthAttachment, Format, Pixels, Statistics, Target};
use shadelab_scene::{CastShadows, Clear, RenderPath};
use shadelab_source::{Code, Diagnostic, Span};

use super::sight::{Item, Sight};
use crate::commands::{Batch, Call};
use crate::context::{Context, Failure};

const SMALL: [u32; 2] = [16, 16];
/// What the subject is drawn over. Adding to it, multiplying it and inverting it all show.
const GROUND: [f32; 4] = [0.21875, 0.40625, 0.65625, 0.34375];
const PAINTED_OVER: (&str, &str) = (
    "it writes no depth and is drawn before the sky, which then covers it",
    "with `ZWrite Off`, it needs `Tags { \"Queue\" = \"Transparent\" }`",
);

/// What a picture is meant to show.
#[derive(Clone, Copy)]
pub enum Subject {
    /// Any of the scene's objects.
    All,
    Object(usize),
}

impl Subject {
    pub fn includes(self, object: usize) -> bool {
        !matches!(self, Self::Object(own) if own != object)
    }
}

/// `watched` has the subject's draws.
pub fn explain(context: &mut Context, sight: &Sight, subject: Subject, watched: Batch) -> Result<(), Failure> {
    let found = match watched.calls.first() {
        None => why_not_drawn(sight, subject),
        Some(first) => {
            let attempts = [(1, SMALL), (watched.calls.len(), SMALL), (watched.calls.len(), sight.shot.view.size)];
            let mut reason = None;
            for (count, size) in attempts {
                reason = measure(context, &watched, count, size)?;
                if reason.is_none() {
                    break;
                }
            }
            let reason = reason.or(is_painted_over(sight, subject, &watched).then_some(PAINTED_OVER));
            reason.map(|(reason, hint)| (first.technique.pass.syntax.span, reason.to_owned(), hint))
        }
    };
    let what = if matches!(subject, Subject::All) { "no object shows" } else { "the shader shows nothing" };
    let warning =
        |(span, reason, hint)| Diagnostic::warning(Code::EmptyPicture, span, format!("{what}: {reason}")).hint(hint);
    context.diagnostics.extend(found.map(warning));
    Ok(())
}

/// Whether the subject is drawn first, and leaves nothing to keep the sky from covering it.
fn is_painted_over(sight: &Sight, subject: Subject, watched: &Batch) -> bool {
    let is_own = |item: &&Item| subject.includes(item.renderable.object);
    let leading = sight.opaque().iter().take_while(is_own).count();
    sight.world.sky_of(sight.shot.camera).is_some()
        && sight.shot.camera.clear == Clear::Skybox
        && sight.items.iter().filter(is_own).count() == leading
        && watched.calls.iter().all(|call| !call.state.depth.write)
}

fn why_not_drawn(sight: &Sight, subject: Subject) -> Option<(Span, String, &'static str)> {
    if let Some(item) = sight.items.iter().find(|item| subject.includes(item.renderable.object)) {
        let path = match sight.path {
            RenderPath::Forward => "forward",
            RenderPath::Deferred => "deferred",
            RenderPath::Vertex => "vertex-lit",
        };
        let reason = format!("this SubShader has no pass that the {path} path draws here");
        return Some((
            item.shader.span,
            reason,
            "a pass's `LightMode` tag says when it runs; `--path` picks another path",
        ));
    }
    let renderable = sight.world.renderables.iter().find(|renderable| subject.includes(renderable.object))?;
    let (reason, hint) = if !sight.shot.camera.layers.contains(renderable.visibility.layer) {
        ("the camera leaves this object's layer out", "see `layers` under `[camera]`")
    } else if renderable.visibility.cast_shadows == CastShadows::ShadowsOnly {
        ("this object only casts shadows", "see its `cast_shadows`")
    } else if sight.shot.view.frustum().touches(renderable.bounds) {
        ("the replacement shader has no SubShader for this object's tag", "see `replacement` under `[camera]`")
    } else {
        ("this object is outside the camera's view", "aim the camera with `look_at`, and see its `near` and `far`")
    };
    Some((renderable.span, reason.to_owned(), hint))
}

/// Why the first `count` draws leave no mark, with a hint; `None` if they do leave one.
fn measure(
    context: &mut Context,
    watched: &Batch,
    count: usize,
    size: [u32; 2],
) -> Result<Option<(&'static str, &'static str)>, Failure> {
    let [color, depth] =
        [Format::Rgba16Float, Format::Depth].map(|format| context.temporary(Target::new(size, format)));
    let calls =
        watched.calls[..count].iter().map(|call| Call { scissor: None, viewport: None, ..call.clone() }).collect();
    let (colors, depth) =
        (vec![ColorAttachment::new(color, Some(GROUND))], Some(DepthAttachment::new(depth, Some(0.0))));
    let batch = Batch { calls, is_flipped: watched.is_flipped, ..Batch::new(colors, depth, watched.values.clone()) };
    let (pass, mut all) = (context.bind(&batch)?, Statistics::default());
    context.device.measure(&pass)?.into_iter().for_each(|each| all += each);

    let is_untouched =
        |pixels: &Pixels| matches!(pixels, Pixels::Floats(all) if all.iter().all(|pixel| pixel[..3] == GROUND[..3]));
    let most = |reasons: &[(u64, &'static str, &'static str)]| {
        reasons.iter().rev().max_by_key(|(count, ..)| *count).map(|&(_, reason, hint)| (reason, hint))
    };
    Ok(if all.primitives == 0 {
        Some((
            "tessellation or the geometry program leaves no primitive",
            "a factor of 0 drops a patch, and a strip needs enough vertices",
        ))
    } else if all.pixels == 0 {
        let missed = all.primitives.saturating_sub(all.invalid + all.clipped + all.culled + all.degenerate);
        most(&[
            (
                all.invalid,
                "its vertices' positions are NaN or infinite",
                "look for a division by a value that is not set",
            ),
            (all.clipped, "its triangles are outside the view", "a vertex program returns a position in clip space"),
            (
                all.degenerate,
                "its triangles have no area",
                "look for a scale or matrix that is not set, and so is zero",
            ),
            (2 * missed, "its triangles are too small to cover a pixel", "look for a scale that is not set"),
            (all.culled, "its triangles are culled", "they face the side that `Cull` drops"),
        ])
    } else if all.written == 0 {
        most(&[
            (
                all.discarded,
                "its pixels are discarded",
                "`clip`, `discard` or `AlphaTest` may depend on a texture that is not set",
            ),
            (
                all.failed_stencil,
                "its pixels fail the stencil test",
                "it needs another object to write the stencil first",
            ),
            (all.failed_depth, "its pixels fail the depth test", "with this `ZTest`, it needs another object's depth"),
        ])
    } else if batch.calls.iter().any(|call| &*call.technique.pass.mode == "deferred") {
        // Only the first of its four colours is measured.
        None
    } else if all.not_a_number == all.written {
        Some(("its colour is NaN", "look for 0 / 0, `normalize` of zero, or `pow` or `sqrt` of a negative number"))
    } else if batch.calls.iter().all(|call| call.state.targets[0].write_mask[..3] == [false; 3]) {
        Some(("its `ColorMask` writes no colour", "such a shader only masks others"))
    } else if is_untouched(&context.device.read(color.into()).pixels) {
        Some(("blending leaves the picture as it was", "its alpha, or the colour that it adds, is zero"))
    } else {
        None
    })
}
