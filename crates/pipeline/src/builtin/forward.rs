//! An object's passes in the forward and vertex-lit paths.

use std::cell::LazyCell;
use std::sync::Arc;

use glam::Vec4;
use shadelab_scene::RenderPath;
use shadelab_source::sym;

use super::canvas::Canvas;
use super::ranking::{Portion, Ranking, VERTEX_LIGHTS};
use super::sight::{Item, Sight};
use super::{shadows, vertex_lit};
use crate::commands::Call;
use crate::context::Context;
use crate::keywords::Keywords;
use crate::shader::{Pass, Work};
use crate::values::Values;

/// Passes run in the order that they are written.
pub fn draw(context: &mut Context, sight: &Sight, item: &Item, canvas: &mut Canvas) {
    let (renderable, shader) = (item.renderable, &item.shader);
    let is_forward = sight.path != RenderPath::Vertex && shader.is_forward();
    let adds = shader.passes_of(sym!("forwardadd")).any(|pass| renderable.material.enables(pass));
    let ranking =
        LazyCell::new(|| Ranking::new(&sight.lights, renderable, adds.then_some(sight.world.pixel_light_count)));
    let baked = [sym!("vertexlm"), sym!("vertexlmrgbm")]
        .into_iter()
        .find(|&mode| renderable.is_lightmapped() && shader.has(mode));
    for pass in shader.passes.iter().filter(|pass| renderable.material.enables(pass)) {
        let is_wanted = match pass.mode.as_str() {
            "always" => true,
            "forwardbase" | "forwardadd" => is_forward,
            "vertex" => !is_forward && baked.is_none(),
            "vertexlm" | "vertexlmrgbm" => !is_forward && baked == Some(pass.mode),
            // Shaders give their GrabPass a mode of its own, so that a material can turn it off.
            _ => matches!(pass.work, Work::Grab(_)),
        };
        let mut push = |call: Option<Call>| call.into_iter().for_each(|call| canvas.push(call));
        match (&pass.work, pass.mode.as_str()) {
            _ if !is_wanted => {}
            (Work::Grab(name), _) => canvas.grab(context, *name, pass.syntax.span),
            (_, "forwardbase") => push(base(context, sight, item, pass, &ranking)),
            (_, "forwardadd") => {
                ranking.added.iter().for_each(|portion| push(added(context, sight, item, pass, portion)))
            }
            (_, "vertex") => {
                let (keywords, values) = vertex_lit::lights(sight, renderable);
                push(renderable.call(context, pass, sight.keywords | keywords).map(|call| call.with([&values])));
            }
            _ => push(renderable.call(context, pass, sight.keywords)),
        }
    }
}

fn base(context: &mut Context, sight: &Sight, item: &Item, pass: &Arc<Pass>, ranking: &Ranking) -> Option<Call> {
    let has_lesser =
        !(ranking.vertex.is_empty() && ranking.harmonic.is_empty() || pass.lists("PassFlags", "OnlyDirectional"));
    let keywords = Keywords::LIGHTPROBE_SH | Keywords::VERTEXLIGHT_ON.when(has_lesser && !ranking.vertex.is_empty());
    let call = match ranking.main {
        Some(main) => lit(context, sight, item, pass, main, keywords)?,
        None => {
            // The camera's main light does not reach this object.
            let mut dark = Values::default();
            dark.set_vector(sym!("_LightColor0"), Vec4::ZERO).set_vector(sym!("_WorldSpaceLightPos0"), Vec4::Z);
            item.renderable
                .call(context, pass, sight.keywords | keywords | Keywords::DIRECTIONAL)?
                .with([&Arc::new(dark)])
        }
    };
    Some(if has_lesser { call.with_top(lesser_lights(context, sight, item, ranking)) } else { call })
}

fn added(context: &mut Context, sight: &Sight, item: &Item, pass: &Arc<Pass>, portion: &Portion) -> Option<Call> {
    let (light, mut call) =
        (sight.lights[portion.light], lit(context, sight, item, pass, portion.light, Keywords::NONE)?);
    call.scissor = light.bounds().map(|bounds| sight.shot.view.cover(bounds));
    if portion.share < 1.0 {
        let mut faded = Values::default();
        faded.set_vector(sym!("_LightColor0"), light.color * portion.share);
        call = call.with_top(faded);
    }
    Some(call)
}

/// A draw with one of the camera's lights, and its shadows if the pass can show them.
fn lit(
    context: &mut Context,
    sight: &Sight,
    item: &Item,
    pass: &Arc<Pass>,
    index: usize,
    keywords: Keywords,
) -> Option<Call> {
    let (light, renderable, view) = (sight.lights[index], item.renderable, &sight.shot.view);
    let receives = pass.keywords.intersects(shadows::keyword(light))
        && renderable.visibility.receive_shadows
        && renderable.is_opaque()
        && renderable.bounds.transformed(view.view()).nearest_depth() < shadows::distance(sight)
        && !renderable.material.is_tagged("ForceNoShadowCasting");
    let shadow = receives.then(|| shadows::of_light(context, sight, index)).flatten();
    let keywords = sight.keywords | keywords | light.keyword | shadows::keywords(light).when(shadow.is_some());
    Some(renderable.call(context, pass, keywords)?.with(shadow).with([&light.values]))
}

/// The base pass's vertex lights and harmonics.
fn lesser_lights(context: &Context, sight: &Sight, item: &Item, ranking: &Ranking) -> Values {
    let (mut values, centre) = (Values::default(), item.renderable.bounds.centre);
    // Each light's position with its falloff, and its colour.
    let (mut places, mut colors) = ([Vec4::W; VERTEX_LIGHTS], [Vec4::ZERO; VERTEX_LIGHTS]);
    for (slot, portion) in ranking.vertex.iter().enumerate() {
        let light = sight.lights[portion.light];
        (places[slot], colors[slot]) =
            (light.position().extend(light.quadratic_falloff()), light.color * portion.share);
    }
    let names =
        [sym!("unity_4LightPosX0"), sym!("unity_4LightPosY0"), sym!("unity_4LightPosZ0"), sym!("unity_4LightAtten0")];
    for (component, name) in names.into_iter().enumerate() {
        values.set_vector(name, places.map(|place| place[component]));
    }
    values.set_vectors(sym!("unity_LightColor"), colors);

    if !ranking.harmonic.is_empty() {
        let mut harmonics = sight.world.environment.harmonics;
        for portion in &ranking.harmonic {
            let (light, place) = (sight.lights[portion.light], sight.lights[portion.light].place());
            let direction = (place.truncate() - centre * place.w).normalize_or_zero();
            harmonics.add_light(direction, light.linear_color(centre, context.space) * portion.share);
        }
        harmonics.set(&mut values);
    }
    values
}
