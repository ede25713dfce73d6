//! Deferred shading: opaque objects fill a G-buffer, and then reflections and each light are a pass over the screen.

use std::sync::Arc;

use glam::{Mat4, Vec4, vec3};
use shadelab_device::{
    BlendFactor, ColorAttachment, Compare, DepthAttachment, Filter, Format, RenderState, StencilOp, StencilState,
    Target,
};
use shadelab_scene::LightKind;
use shadelab_source::{Symbol, sym};

use super::canvas::Canvas;
use super::depth::record_depth;
use super::shadows;
use super::sight::Sight;
use crate::color::screen_format;
use crate::commands::{Batch, Call, Purpose};
use crate::context::Context;
use crate::keywords::Keywords;
use crate::light::Light;
use crate::support::unsupported;
use crate::values::Values;

/// The stencil's bits. The lowest four each stand for a layer that some light leaves out.
const NOT_BACKGROUND: u8 = 128;
const NOT_LIGHTMAPPED: u8 = 64;
const LAYER_BITS: u8 = 15;

pub fn draw(context: &mut Context, sight: &Sight, canvas: &mut Canvas) -> Option<()> {
    let (is_hdr, layers) = (sight.shot.camera.hdr, excluded_layers(context, sight)?);
    let formats = [screen_format(context.space), screen_format(context.space), Format::Rgb10A2];
    let buffers = formats.map(|format| context.temporary(Target::new(sight.shot.view.size, format)));
    // Without HDR, light is held as 2^-x, so that it adds up by multiplying and starts from white.
    let encoded = (!is_hdr).then(|| context.temporary(Target::new(sight.shot.view.size, Format::Rgb10A2)));
    let light = encoded.map_or(canvas.batch.colors[0], |encoded| ColorAttachment::new(encoded, Some([1.0; 4])));
    let depth = canvas.batch.depth?;

    let mut calls = Vec::new();
    for item in sight.opaque() {
        let Some(pass) = &item.deferred else { continue };
        let layer = layer_bits(&layers, |layer| layer == item.renderable.visibility.layer);
        let baked = if item.renderable.is_lightmapped() { 0 } else { NOT_LIGHTMAPPED };
        let call = item.renderable.call(context, pass, sight.keywords | Keywords::LIGHTPROBE_SH)?;
        let call = call.with_state(|state| state.stencil = marking(NOT_BACKGROUND | baked | layer));
        canvas.watch(&call);
        calls.push(call);
    }
    let colors =
        buffers.map(|buffer| ColorAttachment::new(buffer, Some([0.0; 4]))).into_iter().chain([light]).collect();
    context.record(Batch { calls, purpose: Purpose::GBuffer, ..Batch::new(colors, Some(depth), sight.values.clone()) });
    context.copy(depth.surface, sight.depth);
    sight.normals.set(buffers[2]).ok()?;
    record_depth(context, sight);

    let mut values = Values::default();
    for (name, buffer) in buffer_names().into_iter().zip(buffers.into_iter().chain([encoded.or(canvas.picture)?])) {
        values.set_texture(name, buffer.texture(Filter::Point));
    }
    canvas.share(values);
    canvas.batch.depth = Some(DepthAttachment::new(depth.surface, None));

    let calls = lighting(context, sight, &layers)?;
    match encoded {
        None => {
            canvas.batch.colors[0].clear = None;
            canvas.batch.calls.extend(calls);
        }
        Some(encoded) => {
            canvas.insert(Batch { calls, colors: vec![ColorAttachment::new(encoded, None)], ..canvas.batch.clone() });
            let (material, mut values) = (context.built_in("Hidden/Internal-DeferredShading")?, Values::default());
            values.set_texture(sym!("_LightBuffer"), encoded.texture(Filter::Point));
            let decode = context.cover(&material, 1, Keywords::NONE)?.with_top(values);
            canvas.push(decode.with_state(|state| state.stencil = testing(0)));
        }
    }
    Some(())
}

/// The layers of deferred objects that some light leaves out. `None` if the stencil has no room for them.
fn excluded_layers(context: &mut Context, sight: &Sight) -> Option<Vec<u8>> {
    let mut layers = Vec::new();
    for renderable in sight.opaque().iter().filter(|item| item.deferred.is_some()).map(|item| item.renderable) {
        let layer = renderable.visibility.layer;
        if !layers.contains(&layer) && sight.lights.iter().any(|light| !light.settings.layers.contains(layer)) {
            layers.push(layer);
        }
        if layers.len() > LAYER_BITS.count_ones() as usize {
            let error = unsupported(renderable.span, "a fifth layer that lights leave out");
            context
                .diagnostics
                .push(error.hint("the deferred path has room for four, as in Unity; the forward path has no limit"));
            return None;
        }
    }
    Some(layers)
}

fn layer_bits(layers: &[u8], is_set: impl Fn(u8) -> bool) -> u8 {
    layers.iter().enumerate().map(|(bit, &layer)| u8::from(is_set(layer)) << bit).sum()
}

fn marking(reference: u8) -> StencilState {
    let write_mask = NOT_BACKGROUND | NOT_LIGHTMAPPED | LAYER_BITS;
    let mut stencil = StencilState { reference, write_mask, ..RenderState::default().stencil };
    (stencil.front.pass, stencil.back.pass) = (StencilOp::Replace, StencilOp::Replace);
    stencil
}

/// Passes where there is a surface that has none of some bits.
fn testing(excluded: u8) -> StencilState {
    let read_mask = NOT_BACKGROUND | excluded;
    let mut stencil = StencilState { reference: NOT_BACKGROUND, read_mask, ..RenderState::default().stencil };
    (stencil.front.compare, stencil.back.compare) = (Compare::Equal, Compare::Equal);
    stencil
}

/// The draws that add reflections and lights.
fn lighting(context: &mut Context, sight: &Sight, layers: &[u8]) -> Option<Vec<Call>> {
    let mut calls = Vec::new();
    if sight.opaque().iter().all(|item| item.deferred.is_none()) {
        return Some(calls);
    }
    let layers_seen = sight.world.reflections.layers(&sight.shot.view);
    for values in context.diagnostics.report(layers_seen)? {
        calls.push(
            screen_call(context, sight, "Hidden/Internal-DeferredReflections", Keywords::NONE, 0)?.with_top(values),
        );
    }
    for (index, light) in sight.lights.iter().enumerate() {
        let shadow = shadows::of_light(context, sight, index);
        let keywords = light.keyword | shadows::keywords(light).when(shadow.is_some());
        let excluded = layer_bits(layers, |layer| !light.settings.layers.contains(layer));
        let call = screen_call(context, sight, "Hidden/Internal-DeferredShading", keywords, excluded)?;
        let scissor = light.bounds().map(|bounds| sight.shot.view.cover(bounds));
        calls.push(Call { scissor, ..call.with_top(light_values(light)).with(shadow).with([&light.values]) });
    }
    Some(calls)
}

/// Draws a rectangle that fills the view. It stands in the world, so that a pixel's ray follows from its place.
fn screen_call(
    context: &mut Context,
    sight: &Sight,
    shader: &'static str,
    keywords: Keywords,
    excluded: u8,
) -> Option<Call> {
    let (view, material, mut values) = (&sight.shot.view, context.built_in(shader)?, Values::default());
    let depth = (view.near * view.far).sqrt();
    let half = view.half_extent(depth) * 1.5;
    let placed = Mat4::from_translation((-half).extend(depth)) * Mat4::from_scale((2.0 * half).extend(1.0));
    values.set_matrix(sym!("unity_ObjectToWorld"), view.camera_to_world * placed);
    let technique = context.technique(&material, material.shader.passes.first()?, sight.keywords | keywords)?;
    Some(Call::new(technique, context.quad).with([&Arc::new(values)]).with_state(|state| {
        state.stencil = testing(excluded);
        if !sight.shot.camera.hdr {
            for blend in state.targets[0].blend.iter_mut().flatten() {
                (blend.source, blend.destination) = (BlendFactor::DstColor, BlendFactor::Zero);
            }
        }
    }))
}

fn light_values(light: &Light) -> Values {
    let mut values = Values::default();
    values
        .set_vector(sym!("_LightColor"), light.color)
        .set_vector(sym!("_LightDir"), light.forward().extend(0.0))
        .set_vector(sym!("_LightPos"), light.position().extend(light.settings.range.powi(2).recip()));
    if light.settings.kind == LightKind::Spot {
        // Here the cookie's place comes ready centred, and w is negative before the light.
        let mut centring = Mat4::from_diagonal(vec3(-1.0, -1.0, 1.0).extend(-1.0));
        centring.w_axis += Vec4::new(-0.5, -0.5, 0.0, 0.0);
        values.set_matrix(sym!("unity_WorldToLight"), centring * light.to_light());
    }
    values
}

pub fn buffer_names() -> [Symbol; 4] {
    [
        sym!("_CameraGBufferTexture0"),
        sym!("_CameraGBufferTexture1"),
        sym!("_CameraGBufferTexture2"),
        sym!("_CameraGBufferTexture3"),
    ]
}
