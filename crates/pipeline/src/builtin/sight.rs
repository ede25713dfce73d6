//! What one camera sees, and the values that all its passes share.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use shadelab_device::{Filter, Format};
use shadelab_scene::{CastShadows, RenderPath};
use shadelab_source::sym;

use super::Shot;
use super::ranking::main_light;
use crate::context::Context;
use crate::keywords::Keywords;
use crate::light::Light;
use crate::screen::Filters;
use crate::shader::{Pass, Shader};
use crate::textures::RenderTarget;
use crate::values::Values;
use crate::view::View;
use crate::world::{Renderable, World};

pub struct Sight<'a> {
    pub world: &'a World,
    pub shot: &'a Shot<'a>,
    /// The one that is used, which is not always the one asked for.
    pub path: RenderPath,
    /// In the order that they are drawn.
    pub items: Vec<Item<'a>>,
    pub lights: Vec<&'a Light>,
    /// For each of those lights, what its receivers get, once its shadows are recorded.
    pub shadows: Vec<OnceCell<Option<Arc<Values>>>>,
    /// For every draw of the picture.
    pub keywords: Keywords,
    /// The layers of the picture's batches.
    pub values: Vec<Arc<Values>>,
    /// The layers for drawing the camera's own textures, which are flipped even if the picture is not.
    pub texture_values: Vec<Arc<Values>>,
    /// These two hold nothing until they are recorded, and cost nothing until then.
    pub depth: RenderTarget,
    pub depth_normals: RenderTarget,
    pub has_depth: Cell<bool>,
    /// The G-buffer's normals, in the deferred path.
    pub normals: OnceCell<RenderTarget>,
}

/// A renderable that is in view.
pub struct Item<'a> {
    pub renderable: &'a Renderable,
    /// Whose passes draw it, with the values of its own material.
    pub shader: Arc<Shader>,
    /// The pass that fills the G-buffer, if it is drawn that way.
    pub deferred: Option<Arc<Pass>>,
    distance: f32,
}

impl<'a> Sight<'a> {
    pub fn new(context: &mut Context, world: &'a World, shot: &'a Shot<'a>) -> Self {
        let (view, frustum) = (&shot.view, shot.view.frustum());
        let is_replaced = shot.filters.is_some_and(Filters::replaces);
        let path = match shot.path {
            RenderPath::Deferred if view.is_orthographic() || !view.is_flipped || is_replaced => RenderPath::Forward,
            path => path,
        };
        let is_seen = |renderable: &&Renderable| {
            shot.camera.layers.contains(renderable.visibility.layer)
                && renderable.visibility.cast_shadows != CastShadows::ShadowsOnly
                && !(renderable.is_projected && is_replaced)
                && frustum.touches(renderable.bounds)
        };
        let mut items: Vec<_> =
            world.renderables.iter().filter(is_seen).filter_map(|each| Item::new(context, each, shot, path)).collect();
        items.sort_by(|a, b| {
            let nearer_first = a.distance.total_cmp(&b.distance);
            let by_distance = if a.renderable.is_opaque() { nearer_first } else { nearer_first.reverse() };
            let rank = |each: &Renderable| (!each.is_opaque(), each.sorting_order, each.queue);
            let in_group = |each: &Renderable| each.sorting_group.map(|group| group.rank);
            rank(a.renderable)
                .cmp(&rank(b.renderable))
                .then(by_distance)
                .then(in_group(a.renderable).cmp(&in_group(b.renderable)))
        });
        let shines =
            |light: &&Light| light.settings.intensity > 0.0 && light.bounds().is_none_or(|own| frustum.touches(own));
        let lights: Vec<_> = world.lights.iter().filter(shines).collect();

        let [depth, depth_normals] =
            [Format::Depth, Format::Rgba8].map(|format| context.temporary(view.target(format)));
        let layers = |view: &View| {
            let mut values = view.values();
            world.environment.set(&mut values);
            values
                .set_texture(sym!("_CameraDepthTexture"), depth.texture(Filter::Point))
                .set_texture(sym!("_LastCameraDepthTexture"), depth.texture(Filter::Point))
                .set_texture(sym!("_CameraDepthNormalsTexture"), depth_normals.texture(Filter::Point));
            // In Unity, a pass that is given no light has what an earlier draw left, which is mostly the main one.
            let main = main_light(&lights, |_| true).map(|index| lights[index].values.clone());
            std::iter::once(Arc::new(values)).chain(main).collect::<Vec<_>>()
        };
        let values = layers(view);
        Self {
            world,
            shot,
            path,
            items,
            shadows: vec![OnceCell::new(); lights.len()],
            keywords: world.environment.keywords()
                | Keywords::UNITY_HDR_ON.when(shot.camera.hdr)
                | Keywords::SOFTPARTICLES_ON.when(world.quality.soft_particles && path == RenderPath::Deferred),
            texture_values: if view.is_flipped {
                values.clone()
            } else {
                layers(&View { is_flipped: true, ..view.clone() })
            },
            values,
            lights,
            depth,
            depth_normals,
            has_depth: Cell::new(false),
            normals: OnceCell::new(),
        }
    }

    pub fn opaque(&self) -> &[Item<'a>] {
        &self.items[..self.items.partition_point(|item| item.renderable.is_opaque())]
    }

    pub fn transparent(&self) -> &[Item<'a>] {
        &self.items[self.opaque().len()..]
    }
}

impl<'a> Item<'a> {
    fn new(context: &mut Context, renderable: &'a Renderable, shot: &Shot, path: RenderPath) -> Option<Self> {
        let mut shader = match shot.filters {
            Some(filters) => filters.shader(context, &renderable.material)?,
            None => renderable.material.shader.clone(),
        };
        if path == RenderPath::Vertex && (shader.is_forward() || !shader.has(sym!("always"))) {
            shader = context.shaders.with_pass(&shader, sym!("vertex"), &mut context.diagnostics).unwrap_or(shader);
        }
        let can_defer = path == RenderPath::Deferred && renderable.is_opaque();
        let deferred =
            shader.passes_of(sym!("deferred")).find(|pass| can_defer && renderable.material.enables(pass)).cloned();
        let middle = renderable.sorting_group.map_or(renderable.bounds.centre, |group| group.position);
        Some(Self { renderable, shader, deferred, distance: shot.view.distance(middle) })
    }
}
