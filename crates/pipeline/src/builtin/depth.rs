//! `_CameraDepthTexture` and `_CameraDepthNormalsTexture`.

use std::sync::Arc;

use shadelab_device::{ColorAttachment, DepthAttachment, Filter, Format};
use shadelab_source::{Code, Diagnostic, sym};

use super::shadows::caster_pass;
use super::sight::{Item, Sight};
use crate::commands::{Batch, Command, Purpose};
use crate::context::Context;
use crate::keywords::Keywords;
use crate::values::Values;

/// A normal that faces the camera, at the far plane.
const NO_SURFACE: [f32; 4] = [0.5, 0.5, 1.0, 1.0];

/// Records the textures that some prepared commands read.
pub fn provide(context: &mut Context, sight: &Sight, commands: &[Command]) {
    let reads = |context: &Context, name| context.reader(commands, name).is_some();
    if reads(context, sym!("_CameraDepthTexture")) || reads(context, sym!("_LastCameraDepthTexture")) {
        record_depth(context, sight);
    }
    if reads(context, sym!("_CameraDepthNormalsTexture")) {
        record_depth_normals(context, sight);
    }
    for name in super::deferred::buffer_names().into_iter().filter(|_| sight.normals.get().is_none()) {
        if let Some(call) = context.reader(commands, name) {
            let message = format!("this pass reads `{name}`, which only the deferred path fills");
            let warning = Diagnostic::warning(Code::InvalidValue, call.technique.pass.syntax.span, message);
            context.diagnostics.push(warning.hint("use `--path deferred`, with a camera that is not orthographic"));
        }
    }
}

fn forward_opaque<'a>(sight: &'a Sight) -> impl Iterator<Item = &'a Item<'a>> {
    sight.opaque().iter().filter(|item| item.deferred.is_none() && !item.renderable.is_projected)
}

/// Draws the ShadowCaster passes of opaque objects, the first time that it is asked. In the deferred path, they go
/// over a copy of the G-buffer's depth.
pub fn record_depth(context: &mut Context, sight: &Sight) {
    if sight.has_depth.replace(true) {
        return;
    }
    let call = |item: &Item| {
        let pass = caster_pass(context, &item.shader)?;
        item.renderable.call(context, &pass, Keywords::SHADOWS_DEPTH)
    };
    let calls = forward_opaque(sight).filter_map(call).collect();
    let depth = DepthAttachment::new(sight.depth, sight.normals.get().is_none().then_some(0.0));
    context.record(Batch {
        calls,
        purpose: Purpose::DepthTexture,
        ..Batch::new(Vec::new(), Some(depth), sight.texture_values.clone())
    });
}

/// Takes what it can from the G-buffer, and draws the rest with a replacement shader.
fn record_depth_normals(context: &mut Context, sight: &Sight) -> Option<()> {
    let mut calls = Vec::new();
    if let Some(normals) = sight.normals.get() {
        let (material, mut values) = (context.built_in("Hidden/Internal-CombineDepthNormals")?, Values::default());
        values.set_texture(sym!("_CameraNormalsTexture"), normals.texture(Filter::Point));
        calls.push(context.cover(&material, 0, Keywords::NONE)?.with([&Arc::new(values)]));
    }
    let replacement = context.built_in("Hidden/Internal-DepthNormalsTexture")?.shader.syntax.clone();
    for Item { renderable, .. } in forward_opaque(sight) {
        let Some(kind) = renderable.material.tag("RenderType") else { continue };
        let shader = context.shaders.replace(&replacement, "RenderType", kind, &mut context.diagnostics);
        calls.extend(shader.and_then(|shader| renderable.call(context, shader.passes.first()?, Keywords::NONE)));
    }
    let depth = context.temporary(sight.shot.view.target(Format::Depth));
    let depth = DepthAttachment { discard: true, ..DepthAttachment::new(depth, Some(0.0)) };
    let color = ColorAttachment::new(sight.depth_normals, Some(NO_SURFACE));
    context.record(Batch {
        calls,
        purpose: Purpose::DepthNormals,
        ..Batch::new(vec![color], Some(depth), sight.texture_values.clone())
    });
    Some(())
}
