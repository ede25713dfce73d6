//! Reflection cubes, the sky's and the probes', and the sky's ambient light. They are made once, before the first frame.

mod bake;
mod choice;
mod cubes;
mod lobe;

use glam::{Vec3, Vec4};
use shadelab_device::Filter;
use shadelab_scene::{Ambient, ColorSpace, ProbeUsage, Reflection, ReflectionProbe, Scene, Skybox, TextureValue};
use shadelab_source::{Code, Diagnostic, Span, sym};

pub use self::bake::{bake, may_see_render_textures};
use crate::bounds::Bounds;
use crate::color::to_working_space;
use crate::context::Context;
use crate::textures::{RenderTarget, Texture};
use crate::values::Values;
use crate::view::View;

/// Half the length of `_ProbeBoxes`.
const MAX_DEFERRED_PROBES: usize = 64;

pub struct Reflections {
    /// What is reflected where there is no probe. `None` is black.
    default: Option<Cube>,
    probes: Vec<Probe>,
    /// What the sky's light is scaled by, if that is the ambient light.
    sky_light: Option<f32>,
    sky_side: u32,
}

struct Probe {
    span: Span,
    settings: ReflectionProbe,
    cube: Cube,
}

struct Cube {
    /// `None` if it is drawn.
    picture: Option<Texture>,
    /// Its levels are ever rougher. It is black until it is baked.
    target: RenderTarget,
    intensity: f32,
}

/// Unity takes an intensity for a grey, as typed.
fn intensity_in(space: ColorSpace, intensity: f32) -> f32 {
    to_working_space([intensity; 4], space)[0]
}

impl Cube {
    fn new(context: &mut Context, picture: Option<(&TextureValue, Span)>, side: u32, intensity: f32) -> Self {
        Self {
            picture: picture.map(|(value, span)| context.textures.value(value, span, "", false)),
            target: context.create_target(cubes::description(side)),
            intensity: intensity_in(context.space, intensity),
        }
    }

    fn texture(&self) -> Texture {
        Texture { decode: [self.intensity, 1.0, 0.0, 0.0], ..self.target.texture(Filter::Trilinear) }
    }
}

impl Reflections {
    pub fn load(scene: &Scene, context: &mut Context) -> Self {
        let own = &scene.environment;
        let (has_sky, side) = (own.skybox.value != Skybox::None, own.reflection_resolution);
        let picture = match &own.reflection.value {
            Reflection::Skybox => has_sky.then_some(None),
            Reflection::Cube(value) => Some(Some((value, own.reflection.span))),
            Reflection::None => None,
        };
        let default = picture.map(|picture| Cube::new(context, picture, side, own.reflection_intensity));
        let probes = scene.reflection_probes.iter().map(|probe| {
            let (settings, picture) = (&probe.value, probe.value.cube.as_ref().map(|value| (value, probe.span)));
            Probe {
                cube: Cube::new(context, picture, settings.resolution, settings.intensity),
                settings: settings.clone(),
                span: probe.span,
            }
        });
        let is_sky_lit = has_sky && own.ambient.value == Ambient::Skybox;
        let sky_light = is_sky_lit.then(|| intensity_in(ColorSpace::Linear, own.ambient_intensity));
        Self { default, probes: probes.collect(), sky_light, sky_side: side }
    }

    pub fn targets(&self) -> impl Iterator<Item = RenderTarget> {
        self.default.iter().chain(self.probes.iter().map(|probe| &probe.cube)).map(|cube| cube.target)
    }

    pub fn default_texture(&self) -> Option<Texture> {
        self.default.as_ref().map(Cube::texture)
    }

    /// For the deferred path: the values of each draw that adds reflections. A probe counts fully inside its box and
    /// fades out over its blend distance, and gives way to those that are more important, or else smaller.
    pub fn layers(&self, view: &View) -> Result<Vec<Values>, Diagnostic> {
        let frustum = view.frustum();
        let is_seen = |probe: &&Probe| {
            let [low, high] = probe.reach();
            frustum.touches(Bounds::between(low, high))
        };
        let mut seen: Vec<_> = self.probes.iter().filter(is_seen).collect();
        if let Some(extra) = seen.get(MAX_DEFERRED_PROBES) {
            let message = format!("the deferred path takes {MAX_DEFERRED_PROBES} reflection probes in one view");
            return Err(Diagnostic::error(Code::LimitExceeded, extra.span, message));
        }
        seen.sort_by(|Probe { settings: a, .. }, Probe { settings: b, .. }| {
            b.importance.cmp(&a.importance).then(a.size.element_product().total_cmp(&b.size.element_product()))
        });
        let layer = |rank: usize| {
            let mut values = Values::default();
            let boxes = seen
                .iter()
                .take(rank + 1)
                .flat_map(|probe| probe.corners().map(|at| at.extend(probe.settings.blend_distance)));
            values
                .set_vectors(sym!("_ProbeBoxes"), boxes)
                .set_vector(sym!("_ProbeRank"), [rank as f32, seen.len() as f32, 0.0, 0.0]);
            seen.get(rank).into_iter().for_each(|probe| probe.set(&mut values, 0, probe.reach(), 1.0));
            values
        };
        Ok((0..seen.len() + usize::from(self.default.is_some())).map(layer).collect())
    }

    /// Gives an object the probes that it lies in.
    pub fn set(&self, values: &mut Values, bounds: Bounds, usage: ProbeUsage) {
        let chosen = choice::choose(self.probes.iter().map(|probe| &probe.settings), bounds, usage);
        for (slot, (index, weight)) in chosen.probes.into_iter().zip([chosen.weight, 0.0]).enumerate() {
            if let Some(probe) = index.map(|index| &self.probes[index]) {
                // Box projection needs every point of the object to be inside the box.
                let [low, high] = probe.corners();
                let corners = [low.min(bounds.centre - bounds.extent), high.max(bounds.centre + bounds.extent)];
                probe.set(values, slot, corners, weight);
            }
        }
    }
}

impl Probe {
    fn corners(&self) -> [Vec3; 2] {
        choice::corners(&self.settings)
    }

    fn reach(&self) -> [Vec3; 2] {
        let [low, high] = self.corners();
        [low - self.settings.blend_distance, high + self.settings.blend_distance]
    }

    /// As `unity_SpecCube0` or `unity_SpecCube1`.
    fn set(&self, values: &mut Values, slot: usize, [low, high]: [Vec3; 2], weight: f32) {
        let [texture, position, min, max] = [
            [
                sym!("unity_SpecCube0"),
                sym!("unity_SpecCube0_ProbePosition"),
                sym!("unity_SpecCube0_BoxMin"),
                sym!("unity_SpecCube0_BoxMax"),
            ],
            [
                sym!("unity_SpecCube1"),
                sym!("unity_SpecCube1_ProbePosition"),
                sym!("unity_SpecCube1_BoxMin"),
                sym!("unity_SpecCube1_BoxMax"),
            ],
        ][slot];
        let ReflectionProbe { camera, box_projection, blend_distance, .. } = &self.settings;
        values
            .set_texture(texture, self.cube.texture())
            .set_vector(position, Vec4::from((camera.transform.position, f32::from(*box_projection))))
            .set_vector(min, low.extend(weight))
            .set_vector(max, high.extend(*blend_distance));
    }
}
