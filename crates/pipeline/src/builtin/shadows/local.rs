//! The shadow maps of spot and point lights, which receivers read themselves.

use glam::Vec4;
use shadelab_device::{DepthAttachment, Filter, Format, Surface, Target};
use shadelab_source::sym;

use super::{Casters, map_size, to_map};
use crate::builtin::sight::Sight;
use crate::commands::{Batch, Purpose};
use crate::context::Context;
use crate::light::Light;
use crate::values::Values;
use crate::view::View;

/// Beside its bias, a point light takes receivers to be this much of their distance away.
const POINT_DISTANCE_SCALE: f32 = 0.97;

fn near_plane(light: &Light) -> f32 {
    light.settings.shadow_near_plane.min(light.settings.range / 2.0)
}

fn record_view(context: &mut Context, sight: &Sight, casters: &Casters, view: &View, surface: Surface) {
    let bias = Vec4::NEG_X * casters.light.settings.shadow_bias;
    let calls = casters.calls(context, view, view.frustum(), bias, None);
    let batch = Batch::new(Vec::new(), Some(DepthAttachment::new(surface, Some(0.0))), sight.values.clone());
    context.record(Batch { calls, purpose: Purpose::ShadowMap, is_flipped: view.is_flipped, ..batch });
}

pub fn record_spot(context: &mut Context, sight: &Sight, casters: &Casters, values: &mut Values) {
    let view = casters.light.spot_view(near_plane(casters.light), map_size(sight, casters.light));
    let map = context.temporary(Target::new(view.size, Format::Depth));
    record_view(context, sight, casters, &view, map.into());
    let half_texel = 0.5 / view.size[0] as f32;
    let offsets =
        [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|[x, y]| Vec4::new(x, y, 0.0, 0.0) * half_texel);
    values
        .set_texture(sym!("_ShadowMapTexture"), map.texture(Filter::Bilinear))
        .set_matrix(sym!("unity_WorldToShadow"), to_map(&view, 0, 1))
        .set_vectors(sym!("_ShadowOffsets"), offsets);
}

pub fn record_point(context: &mut Context, sight: &Sight, casters: &Casters, values: &mut Values) {
    let (light, side) = (casters.light, map_size(sight, casters.light));
    let (near, far) = (near_plane(light), light.settings.range);
    let map = context.temporary(Target::cube(side, Format::Depth));
    for layer in 0..6 {
        let view = View::cube_face(light.position(), layer, [near, far], side);
        record_view(context, sight, casters, &view, Surface { layer, ..map.into() });
    }
    let projection = [far / (near - far), near * far / (near - far), light.settings.shadow_bias, POINT_DISTANCE_SCALE];
    values
        .set_texture(sym!("_ShadowMapTexture"), map.texture(Filter::Bilinear))
        .set_vector(sym!("_LightProjectionParams"), projection);
}
