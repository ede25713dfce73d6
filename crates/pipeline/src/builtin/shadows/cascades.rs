//! A directional light's shadows: a map for each slice of the view, collected into a mask that covers the screen.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};
use shadelab_device::{ColorAttachment, DepthAttachment, Filter, Format, Rect, Target};
use shadelab_scene::{Projection, ShadowProjection, Shadows};
use shadelab_source::sym;

use super::{Casters, distance, fade_centre, map_size, to_map};
use crate::bounds::Bounds;
use crate::builtin::depth::record_depth;
use crate::builtin::sight::Sight;
use crate::commands::{Batch, Purpose};
use crate::context::Context;
use crate::keywords::Keywords;
use crate::light::Light;
use crate::values::Values;
use crate::view::View;

/// How many texels the soft filter reaches, which is what the normal bias is scaled by.
const SOFT_RADIUS: f32 = 3.65;
/// The texels round a stable cascade's sphere, which keep the filter and the snapping within its part of the atlas.
const BORDER: u32 = 5;

/// A slice of the camera's view.
struct Slice {
    near: f32,
    far: f32,
    /// Of the smallest sphere round it.
    centre: Vec3,
    radius: f32,
}

impl Slice {
    fn new(camera: &View, near: f32, far: f32) -> Self {
        let [near_corner, far_corner] = [near, far].map(|depth| camera.half_extent(depth).length_squared());
        let depth = (near.midpoint(far) + (far_corner - near_corner) / (2.0 * (far - near))).min(far);
        let radius = ((far - depth).powi(2) + far_corner).sqrt();
        Self { near, far, centre: camera.position() + camera.forward() * depth, radius }
    }

    /// The light's view of it.
    fn view(&self, sight: &Sight, light: &Light, side: u32) -> View {
        let (camera, quality) = (&sight.shot.view, &sight.world.quality);
        let rotation = light.settings.transform.rotation;
        let seen = match quality.shadow_projection {
            ShadowProjection::Stable => {
                // Moving by whole texels keeps edges from shimmering.
                let (centre, texel) =
                    (rotation.inverse() * self.centre, 2.0 * self.radius / (side - 2 * BORDER) as f32);
                Bounds {
                    centre: ((centre.truncate() / texel).round() * texel).extend(centre.z),
                    extent: Vec2::splat(texel * side as f32 / 2.0).extend(self.radius),
                }
            }
            ShadowProjection::Close => {
                let to_light = Mat4::from_quat(rotation.inverse()) * camera.camera_to_world;
                let [near, far] = [self.near, self.far].map(|depth| {
                    Bounds { centre: Vec3::Z * depth, extent: camera.half_extent(depth).extend(0.0) }
                        .transformed(to_light)
                });
                near.union(far)
            }
        };
        let back = seen.extent.z + quality.shadow_near_plane_offset;
        View {
            camera_to_world: Mat4::from_rotation_translation(rotation, rotation * (seen.centre - Vec3::Z * back)),
            lens: Projection::Orthographic { size: seen.extent.y },
            aspect: seen.extent.x / seen.extent.y,
            near: 0.0,
            far: back + seen.extent.z,
            size: [side; 2],
            is_flipped: true,
            eye_separation: None,
        }
    }
}

/// How much of the view is cut into slices: up to where its corners leave the sphere that shadows end on. The last
/// slice's own sphere holds the rest of that one.
fn covered_depth(sight: &Sight) -> f32 {
    let (camera, end) = (&sight.shot.view, distance(sight));
    let at_corners = fade_centre(sight).map(|centre| {
        let stretch = 1.0 + camera.half_extent(1.0).length_squared();
        (centre + (centre * centre + stretch * end * (end - 2.0 * centre)).sqrt()) / stretch
    });
    at_corners.filter(|&depth| depth > camera.near).unwrap_or(end)
}

/// Whether any pixel can take its shadow from the last of some slices.
fn is_needed(sight: &Sight, slices: &[Slice]) -> bool {
    let (own, earlier) = slices.split_last().expect("there is a slice to ask about");
    let view = sight.shot.view.view();
    let mut boxes = sight.opaque().iter().map(|item| item.renderable.bounds);
    boxes.any(|bounds| match sight.world.quality.shadow_projection {
        ShadowProjection::Stable => {
            bounds.distance(own.centre) < own.radius
                && earlier.iter().all(|slice| bounds.reach(slice.centre) >= slice.radius)
        }
        ShadowProjection::Close => {
            let seen = bounds.transformed(view);
            seen.nearest_depth() < own.far && seen.nearest_depth() + 2.0 * seen.extent.z >= own.near
        }
    })
}

fn bias(light: &Light, view: &View) -> Vec4 {
    let texel = 2.0 * view.half_extent(0.0).max_element() / view.size[0] as f32;
    let reach = if light.settings.shadows == Shadows::Soft { SOFT_RADIUS } else { 1.0 };
    // Unity measures the depth bias in OpenGL's clip space, which is 2 deep.
    Vec4::new(-2.0 * light.settings.shadow_bias / view.far, 1.0, light.settings.shadow_normal_bias * texel * reach, 0.0)
}

/// `None` if nothing casts a shadow that the camera could see.
pub fn record(context: &mut Context, sight: &Sight, casters: &Casters, values: &mut Values) -> Option<()> {
    let (camera, light, quality) = (&sight.shot.view, casters.light, &sight.world.quality);
    let ends = quality.shadow_splits.map(|split| camera.near + split * (covered_depth(sight) - camera.near));
    let ranges = std::iter::once(camera.near).chain(ends).zip(ends).filter(|(near, far)| near < far);
    let slices: Vec<_> = ranges.map(|(near, far)| Slice::new(camera, near, far)).collect();
    let side = map_size(sight, light) / if slices.len() > 1 { 2 } else { 1 };

    // The atlas is a row of only those cascades that can darken a pixel.
    let (mut drawn, mut calls) = (Vec::new(), Vec::new());
    for index in (0..slices.len()).filter(|&index| is_needed(sight, &slices[..=index])) {
        let view = slices[index].view(sight, light, side);
        let viewport = Rect { origin: [drawn.len() as u32 * side, 0], size: view.size };
        let own =
            casters.calls(context, &view, view.frustum().without_near_plane(), bias(light, &view), Some(viewport));
        drawn.extend((!own.is_empty()).then_some((index, view)));
        calls.extend(own);
    }
    if drawn.is_empty() {
        return None;
    }
    // The others put every point on the near plane, where nothing can be before it.
    let mut matrices = [Mat4 { w_axis: Vec4::Z + Vec4::W, ..Mat4::ZERO }; 4];
    for (column, (index, view)) in drawn.iter().enumerate() {
        matrices[*index] = to_map(view, column, drawn.len());
    }
    let each = |read: fn(&Slice) -> f32| [0, 1, 2, 3].map(|index| slices.get(index).map_or(0.0, read));
    values
        .set_matrices(sym!("unity_WorldToShadow"), matrices)
        .set_vectors(
            sym!("unity_ShadowSplitSpheres"),
            slices.iter().map(|slice| slice.centre.extend(slice.radius.powi(2))),
        )
        .set_vector(sym!("unity_ShadowSplitSqRadii"), each(|slice| slice.radius.powi(2)))
        .set_vector(sym!("_LightSplitsNear"), each(|slice| slice.near))
        .set_vector(sym!("_LightSplitsFar"), each(|slice| slice.far));

    record_depth(context, sight);
    let mask = context.temporary(camera.target(Format::Rgba8));
    context.with_temporaries(|context| {
        let atlas = context.temporary(Target::new([side * drawn.len() as u32, side], Format::Depth));
        let depth = DepthAttachment::new(atlas, Some(0.0));
        context.record(Batch {
            calls,
            purpose: Purpose::ShadowMap,
            ..Batch::new(Vec::new(), Some(depth), sight.values.clone())
        });

        let keywords = Keywords::SHADOWS_SOFT.when(light.settings.shadows == Shadows::Soft)
            | Keywords::SHADOWS_SPLIT_SPHERES.when(quality.shadow_projection == ShadowProjection::Stable);
        let (collector, mut own) = (context.built_in("Hidden/Internal-ScreenSpaceShadows")?, values.clone());
        own.set_texture(sym!("_ShadowMapTexture"), atlas.texture(Filter::Bilinear));
        let calls = vec![context.cover(&collector, 0, keywords)?.with([&Arc::new(own)])];
        let (color, depth) = (ColorAttachment::new(mask, Some([1.0; 4])), DepthAttachment::new(sight.depth, None));
        context.record(Batch {
            calls,
            purpose: Purpose::ScreenShadows,
            ..Batch::new(vec![color], Some(depth), sight.texture_values.clone())
        });
        Some(())
    })?;
    values.set_texture(sym!("_ShadowMapTexture"), mask.texture(Filter::Point));
    Some(())
}
