//! The lights of a `Vertex` pass.

use std::sync::Arc;

use glam::Vec4;
use shadelab_scene::LightKind;
use shadelab_source::sym;

use super::ranking::by_brightness;
use super::sight::Sight;
use crate::keywords::Keywords;
use crate::values::Values;
use crate::world::Renderable;

const SLOTS: usize = 8;

/// The brightest that reach an object, in view space. The slots that are left over are black.
pub fn lights(sight: &Sight, renderable: &Renderable) -> (Keywords, Arc<Values>) {
    let (view, ranked) = (sight.shot.view.view(), by_brightness(&sight.lights, renderable));
    let (mut colors, mut places, mut axes) = ([Vec4::ZERO; SLOTS], [Vec4::Z; SLOTS], [Vec4::Z; SLOTS]);
    let (mut falloffs, mut keyword) = ([Vec4::new(-1.0, 1.0, 0.0, 0.0); SLOTS], Keywords::NONE);
    for (slot, portion) in ranked.iter().take(SLOTS).enumerate() {
        let light = sight.lights[portion.light];
        (colors[slot], places[slot]) = (light.color, view * light.place());
        (falloffs[slot].z, falloffs[slot].w) = (light.quadratic_falloff(), light.settings.range.powi(2));
        match light.settings.kind {
            LightKind::Spot => {
                // It is at its brightest in the inner half of its cone.
                let [outer, inner] = [2.0, 4.0].map(|part| libm::cosf(light.settings.spot_angle.to_radians() / part));
                (falloffs[slot].x, falloffs[slot].y) = (outer, 1.0 / (inner - outer).max(f32::EPSILON));
                (axes[slot], keyword) = (view * -light.forward().extend(0.0), Keywords::SPOT);
            }
            LightKind::Point if keyword == Keywords::NONE => keyword = Keywords::POINT,
            _ => {}
        }
    }
    let mut values = Values::default();
    values
        .set_vectors(sym!("unity_LightColor"), colors)
        .set_vectors(sym!("unity_LightPosition"), places)
        .set_vectors(sym!("unity_SpotDirection"), axes)
        .set_vectors(sym!("unity_LightAtten"), falloffs)
        .set_vector(sym!("unity_VertexLightParams"), [ranked.len().min(SLOTS) as f32, 0.0, 1.0, 0.0]);
    (keyword, Arc::new(values))
}
