//! The skybox: a material on a mesh that is centred on the camera, behind all else.

mod dome;

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use shadelab_device::MeshId;
use shadelab_scene::{Projection, Scene, Skybox};
use shadelab_source::sym;

use crate::commands::Call;
use crate::context::Context;
use crate::keywords::Keywords;
use crate::light::Light;
use crate::material::Material;
use crate::screen::stereo::set_eye_matrices;
use crate::shader::Shader;
use crate::view::{View, set_matrices};
use crate::world::object_values;

pub const PROCEDURAL: &str = "Skybox/Procedural";
/// The mesh's radius over the distance of the far plane.
const REACH: f32 = 10.0;
/// Parallel rays would all see one point of the sky, so an orthographic camera sees it through this lens.
const STAND_IN_LENS: Projection = Projection::Perspective { fov: 60.0 };

pub struct Sky {
    material: Arc<Material>,
    /// One for each pass.
    meshes: Vec<MeshId>,
    /// The direction towards the sun, and its colour.
    sun: [Vec4; 2],
}

impl Sky {
    pub fn load(scene: &Scene, lights: &[Light], context: &mut Context) -> Option<Self> {
        let skybox = &scene.environment.skybox;
        let material = match &skybox.value {
            Skybox::None => return None,
            Skybox::Default => context.built_in(PROCEDURAL)?,
            Skybox::Material(own) => context.material(own, skybox.span)?,
        };
        Some(Self::new(material, lights, context))
    }

    pub fn new(material: Arc<Material>, lights: &[Light], context: &mut Context) -> Self {
        let mut upload = |mesh| context.device.create_mesh(Arc::new(mesh));
        let meshes = match material.shader.passes.len() {
            6 => (0..6).map(dome::side).map(upload).collect(),
            passes => vec![upload(dome::dome()); passes],
        };
        let rank = |light: &Light| (light.settings.is_sun, light.color.truncate().element_sum());
        let suns = lights.iter().filter(|light| light.is_directional()).rev();
        let sun = suns.max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        Self { material, meshes, sun: sun.map_or([Vec4::Z, Vec4::ZERO], |sun| [sun.place(), sun.color]) }
    }

    pub fn shader(&self) -> &Shader {
        &self.material.shader
    }

    pub fn sun(&self) -> [Vec4; 2] {
        self.sun
    }

    pub fn meshes(&self) -> &[MeshId] {
        &self.meshes
    }

    /// Its draws for a view. Reflections leave out the procedural sun's disc, since the light gives its own highlight.
    pub fn calls(&self, context: &mut Context, view: &View, keywords: Keywords, is_reflected: bool) -> Vec<Call> {
        let radius = REACH * view.far.abs().max(1.0);
        let mut values = object_values(Mat4::from_translation(view.position()) * Mat4::from_scale(Vec3::splat(radius)));
        let hides_disc = is_reflected && &*self.material.shader.syntax.name == PROCEDURAL;
        values
            .set_vector(sym!("_WorldSpaceLightPos0"), self.sun[0])
            .set_vector(sym!("_LightColor0"), if hides_disc { Vec4::ZERO } else { self.sun[1] });
        if view.is_orthographic() {
            let far = radius / REACH;
            let wide = View { lens: STAND_IN_LENS, near: far / 100.0, far, ..view.clone() };
            set_matrices(&mut values, wide.view(), wide.projection());
            set_eye_matrices(&mut values, [wide.view(); 2], wide.projection());
        }
        let values = Arc::new(values);
        let call = |(pass, mesh): (_, &MeshId)| {
            let call = Call::new(context.technique(&self.material, pass, keywords)?, *mesh).with([&values]);
            // It lies past the far plane, and so gets that plane's depth.
            Some(call.with_state(|state| state.depth.clip = false))
        };
        self.material.shader.passes.iter().zip(&self.meshes).filter_map(call).collect()
    }
}
