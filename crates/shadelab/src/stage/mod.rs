//! The scene that shows off a bare shader or material, under Unity's default sun and sky.

mod role;
mod textures;

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, vec3};
use shadelab_compiler::Compiler;
use shadelab_scene::{
    Assignment, CastShadows, ColorSpace, Content, Effect, Layers, Light, Material, MeshSource, Object, Primitive,
    Projection, Projector, RenderPath, RenderTexture, Scene, ShaderSource, Shadows, Skybox, TextureSource,
    TextureValue, Transform, Value, euler, unwritten,
};
use shadelab_shaderlab::Shader;
use shadelab_source::{Diagnostics, Span, Spanned};

use self::role::Role;
use crate::Overrides;

const SPHERE: MeshSource = MeshSource::Primitive(Primitive::Sphere);
const FIELD_OF_VIEW: f32 = 34.0;
/// A larger picture has edges that are fine enough, and no memory to spare for MSAA.
const LARGEST_SMOOTHED: u32 = 4096;
/// How far the floor reaches, and how wide two of its tiles are, in radii of the subject.
const FLOOR_REACH: f32 = 600.0;
const FLOOR_PATTERN: f32 = 2.0;

pub fn show(
    compiler: &Compiler,
    mut material: Material,
    overrides: &Overrides,
    diagnostics: &mut Diagnostics,
) -> Option<Scene> {
    let shader = shader_of(compiler, &material, diagnostics)?;
    let stage = Stage {
        size: overrides.size(),
        eye_size: overrides.eye_size(),
        space: overrides.color_space.unwrap_or(ColorSpace::Linear),
    };
    let role = Role::of(compiler, &shader);
    overrides.apply_to(&mut material);
    if overrides.demo_textures && !material.is_saved {
        textures::fill(&mut material, &shader, matches!(role, Role::ImageEffect { .. }), stage.space);
    }
    let mesh = |usual| overrides.mesh.clone().unwrap_or(MeshSource::Primitive(usual));
    Some(match role {
        Role::Deferred if !overrides.stereo => Scene {
            path: unwritten(RenderPath::Deferred),
            ..stage.around(vec![subject(mesh(Primitive::Sphere), material)])
        },
        Role::Surface | Role::Deferred => stage.around(vec![subject(mesh(Primitive::Sphere), material)]),
        Role::Flat => stage.around(vec![subject(mesh(Primitive::Quad), material)]),
        Role::Skybox => stage.under_sky(material, mesh(Primitive::Sphere)),
        Role::ImageEffect { triangle } => {
            let mut scene = stage.still_life();
            scene.camera.effects.push(unwritten(Effect { material, pass: None, triangle }));
            scene
        }
        Role::Projector => stage.in_beam(material),
        Role::CustomTexture => {
            let texture = RenderTexture::new("preview", Content::Material { material, passes: Vec::new() });
            let screen = with(
                Material::named("Unlit/Texture"),
                "_MainTex",
                Value::Texture(TextureSource::RenderTexture(texture.name.clone()).into()),
            );
            let texture = RenderTexture { double_buffered: true, ..texture };
            Scene {
                render_textures: vec![unwritten(texture)],
                ..stage.around(vec![subject(mesh(Primitive::Quad), screen)])
            }
        }
    })
}

pub fn shader_of(compiler: &Compiler, material: &Material, diagnostics: &mut Diagnostics) -> Option<Arc<Shader>> {
    let span = material.shader.span;
    match &material.shader.value {
        ShaderSource::Named(name) => compiler.load_named(&Spanned { value: name.clone(), span }, diagnostics),
        ShaderSource::File(path) | ShaderSource::Material(path) => compiler.load_shared(path, span, diagnostics),
    }
}

/// Models face +Z, and the camera looks that way too, so one is turned round.
fn subject(mesh: MeshSource, material: Material) -> Object {
    let turn = if matches!(mesh, MeshSource::Memory(_)) { 180.0 } else { 0.0 };
    Object { to_world: Mat4::from_quat(euler(Vec3::Y * turn)), ..Object::new(mesh, material) }
}

fn with(mut material: Material, name: &str, value: Value) -> Material {
    material.properties.push(Assignment { name: name.into(), span: Span::NONE, value });
    material
}

fn standard(color: [f32; 3], metallic: f32, smoothness: f32) -> Material {
    let values =
        [("_Color", [&color[..], &[1.0]].concat()), ("_Metallic", vec![metallic]), ("_Glossiness", vec![smoothness])];
    values
        .into_iter()
        .fold(Material::named("Standard"), |material, (name, row)| with(material, name, Value::Numbers(vec![row])))
}

struct Stage {
    size: [u32; 2],
    eye_size: [u32; 2],
    space: ColorSpace,
}

impl Stage {
    /// The objects stay where they are, since many shaders colour by position. The floor and the camera come to them.
    fn around(&self, mut objects: Vec<Object>) -> Scene {
        let corners = objects.iter().flat_map(Object::corners);
        let (low, high) =
            corners.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
        let (centre, extent) = ((low + high) / 2.0, (high - low) / 2.0);
        // Where to look from, the radius that must be in view, and the gap that lets vertices move above the floor.
        let (angles, radius, gap) = match &objects[..] {
            [Object { mesh: Spanned { value: SPHERE, .. }, .. }] => (vec3(9.0, 6.0, 0.0), extent.x * 1.34, 0.0),
            _ if extent.z < extent.x / 100.0 => (vec3(4.0, 0.0, 0.0), extent.length() * 0.88, 0.1),
            _ if extent.y < extent.x / 100.0 => (vec3(35.0, 0.0, 0.0), extent.length() * 0.95, 0.3),
            [Object { mesh: Spanned { value: MeshSource::Primitive(Primitive::Cube), .. }, .. }] => {
                (vec3(22.0, 32.0, 0.0), extent.length(), 0.0)
            }
            _ => (vec3(10.0, 12.0, 0.0), extent.length() * 0.9, 0.0),
        };
        let radius = if radius.is_normal() { radius } else { 1.0 };

        let samples = if self.size.iter().all(|&side| side <= LARGEST_SMOOTHED) { 4 } else { 1 };
        let mut scene = Scene { size: self.size, msaa: unwritten(samples), subject: Some(0), ..Scene::default() };
        let aspect = self.eye_size[0] as f32 / self.eye_size[1] as f32;
        let half_angle = libm::atanf(libm::tanf((FIELD_OF_VIEW / 2.0).to_radians()) * aspect.min(1.0));
        let (rotation, distance) = (euler(angles), 1.12 * radius / libm::sinf(half_angle));
        scene.camera.transform =
            Transform { position: centre - rotation * Vec3::Z * distance, rotation, ..Transform::default() };
        scene.camera.projection = Projection::Perspective { fov: FIELD_OF_VIEW };
        (scene.camera.near, scene.camera.far) =
            (scene.camera.near * radius.min(0.5) * 2.0, scene.camera.far * radius.max(1.0));
        // One tight cascade gives the subject a crisp shadow, and costs least.
        (scene.quality.shadow_distance, scene.quality.shadow_splits) = (distance + 6.0 * radius, [1.0; 4]);
        let sun = Light::default();
        scene.lights.push(unwritten(Light { shadow_bias: sun.shadow_bias * radius.min(0.5), ..sun }));
        objects.push(self.floor(vec3(centre.x, low.y - gap * radius, centre.z), radius));
        Scene { objects, ..scene }
    }

    fn floor(&self, position: Vec3, radius: f32) -> Object {
        let tiles = TextureValue { tiling: [2.0 * FLOOR_REACH / FLOOR_PATTERN; 2], ..textures::floor(self.space) };
        let material = with(Material::named("Mobile/Diffuse"), "_MainTex", Value::Texture(tiles));
        let mut floor = Object::new(MeshSource::Primitive(Primitive::Plane), material);
        // The plane reaches five units from its middle.
        floor.to_world =
            Mat4::from_scale_rotation_translation(Vec3::splat(radius * FLOOR_REACH / 5.0), Quat::IDENTITY, position);
        floor.visibility.cast_shadows = CastShadows::Off;
        floor
    }

    /// Colours, edges and depths, for what works on other things.
    fn still_life(&self) -> Scene {
        let prop = |mesh, material, scale: f32, turn: f32, position| Object {
            to_world: Mat4::from_scale_rotation_translation(Vec3::splat(scale), euler(Vec3::Y * turn), position),
            ..Object::new(MeshSource::Primitive(mesh), material)
        };
        let scene = self.around(vec![
            prop(Primitive::Sphere, standard([0.85, 0.2, 0.16], 0.0, 0.75), 1.0, 0.0, vec3(0.0, 0.0, -0.3)),
            prop(Primitive::Cube, standard([0.16, 0.45, 0.85], 0.0, 0.4), 0.7, 30.0, vec3(-0.7, -0.15, 0.5)),
            prop(Primitive::Capsule, standard([1.0, 0.78, 0.35], 1.0, 0.7), 0.65, 0.0, vec3(0.8, 0.15, 0.5)),
        ]);
        Scene { subject: None, ..scene }
    }

    /// A mirror ball shows the half of the sky that is behind the camera.
    fn under_sky(&self, sky: Material, mesh: MeshSource) -> Scene {
        let mut scene = self.around(vec![subject(mesh, standard([1.0; 3], 1.0, 1.0))]);
        scene.objects.pop();
        scene.lights[0].value.shadows = Shadows::None;
        let distance = scene.camera.transform.position.length();
        scene.camera.transform = Transform { position: Vec3::NEG_Z * distance, ..Transform::default() };
        scene.camera.projection = Projection::Perspective { fov: 80.0 };
        scene.environment.skybox = unwritten(Skybox::Material(sky));
        scene
    }

    fn in_beam(&self, material: Material) -> Scene {
        let transform =
            Transform { position: vec3(0.0, 3.0, -1.5), rotation: euler(vec3(65.0, 0.0, 0.0)), ..Transform::default() };
        Scene {
            projectors: vec![unwritten(Projector {
                transform,
                projection: Projection::Perspective { fov: 45.0 },
                aspect: 1.0,
                near: 0.1,
                far: 8.0,
                ignored_layers: Layers::NONE,
                material,
            })],
            ..self.still_life()
        }
    }
}
