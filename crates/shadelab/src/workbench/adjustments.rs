//! What a user changes without touching a file. Whatever is left out stays as the input has it.

use std::collections::BTreeMap;

use glam::{EulerRot, Quat, Vec2, Vec3};
use serde::{Deserialize, Deserializer, de};
use shadelab_scene::{
    Camera, ColorSpace, Light, LightKind, MeshSource, Primitive, Projection, RenderPath, Scene, Shadows, euler,
};

/// The longest side of a picture that is drawn over and over.
const MAX_SIDE: u32 = 4096;
/// How far the camera may look up or down, in degrees.
const STEEPEST: f32 = 89.0;

#[derive(Clone, PartialEq, Default, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustments {
    pub setting: Setting,
    #[serde(deserialize_with = "word")]
    pub path: Option<RenderPath>,
    pub msaa: Option<u32>,
    pub time: Option<f32>,
    pub orbit: Orbit,
    pub light: LightEdit,
    /// By the names that [`super::Workbench::describe`] gives them.
    pub materials: BTreeMap<String, MaterialEdit>,
}

/// What an input is opened with.
#[derive(Clone, PartialEq, Default, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setting {
    pub size: Option<[u32; 2]>,
    #[serde(deserialize_with = "primitive")]
    pub mesh: Option<Primitive>,
    #[serde(deserialize_with = "word")]
    pub color_space: Option<ColorSpace>,
    pub demo_textures: Option<bool>,
}

/// How the camera has moved round what it looks at.
#[derive(Clone, Copy, PartialEq, Default, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Orbit {
    /// In degrees.
    pub yaw: f32,
    pub pitch: f32,
    /// How often its distance has halved.
    pub zoom: f32,
    /// To the right and up, in heights of its view before any zoom.
    pub pan: [f32; 2],
}

/// For the first directional light, or else the first light.
#[derive(Clone, Copy, PartialEq, Default, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LightEdit {
    /// About X and Y, in degrees.
    pub rotation: Option<[f32; 2]>,
    pub color: Option<[f32; 3]>,
    pub intensity: Option<f32>,
    #[serde(deserialize_with = "word")]
    pub shadows: Option<Shadows>,
}

/// What does not fit the shader is passed over, since the shader may have been edited since.
#[derive(Clone, PartialEq, Default, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaterialEdit {
    pub numbers: BTreeMap<String, Vec<f32>>,
    pub textures: BTreeMap<String, TextureEdit>,
    pub keywords: BTreeMap<String, bool>,
    pub queue: Option<i32>,
}

#[derive(Clone, Copy, PartialEq, Default, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextureEdit {
    /// A number from [`super::Input::add_picture`], or 0 for no picture.
    pub picture: Option<u32>,
    pub tiling: Option<[f32; 2]>,
    pub offset: Option<[f32; 2]>,
}

fn word<'de, D: Deserializer<'de>, T: std::str::FromStr<Err = String>>(source: D) -> Result<Option<T>, D::Error> {
    Option::<String>::deserialize(source)?.map(|word| word.parse().map_err(de::Error::custom)).transpose()
}

/// No adjustment names a file.
fn primitive<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Primitive>, D::Error> {
    let parse = |name: String| match MeshSource::parse(&name, "".as_ref()).map_err(de::Error::custom)? {
        MeshSource::Primitive(primitive) => Ok(primitive),
        _ => Err(de::Error::custom("the mesh must be one of Unity's primitives")),
    };
    Option::deserialize(source)?.map(parse).transpose()
}

impl Adjustments {
    pub fn from_json(text: &[u8]) -> Result<Self, String> {
        let own: Self = serde_json::from_slice(text).map_err(|error| error.to_string())?;
        let (Orbit { yaw, pitch, zoom, pan }, LightEdit { rotation, color, intensity, .. }) = (own.orbit, own.light);
        let textures = own.materials.values().flat_map(|edit| edit.textures.values());
        let mut numbers = [yaw, pitch, zoom]
            .into_iter()
            .chain(pan)
            .chain(own.time)
            .chain(intensity)
            .chain(color.into_iter().flatten())
            .chain(textures.flat_map(|edit| [edit.tiling, edit.offset]).chain([rotation]).flatten().flatten())
            .chain(own.materials.values().flat_map(|edit| edit.numbers.values()).flatten().copied());
        if !numbers.all(f32::is_finite) {
            Err("a number is too large".into())
        } else if own.setting.size.into_iter().flatten().any(|side| !(1..=MAX_SIDE).contains(&side)) {
            Err(format!("a side of the picture is 1 to {MAX_SIDE} pixels"))
        } else if own.msaa.is_some_and(|samples| !crate::SAMPLE_COUNTS.contains(&samples)) {
            Err("a pixel has 1, 2, 4 or 8 samples".into())
        } else {
            Ok(own)
        }
    }
}

impl Orbit {
    /// A scene's camera, moved round the point that is `distance` ahead of it.
    pub(super) fn camera(self, scene: &Scene, distance: f32) -> Camera {
        let mut camera = scene.camera.clone();
        if self == Self::default() {
            return camera;
        }
        let (transform, scale) = (&mut camera.transform, libm::exp2f(-self.zoom.clamp(-8.0, 8.0)));
        let pivot = transform.position + transform.rotation * Vec3::Z * distance;
        let (yaw, pitch, roll) = transform.rotation.to_euler(EulerRot::YXZ);
        let pitch = (pitch.to_degrees() + self.pitch).clamp(-STEEPEST, STEEPEST).to_radians();
        transform.rotation = Quat::from_euler(EulerRot::YXZ, yaw + self.yaw.to_radians(), pitch, roll);
        let (half_height, new_distance) = match &mut camera.projection {
            Projection::Perspective { fov } => (distance * libm::tanf((*fov / 2.0).to_radians()), distance * scale),
            Projection::Orthographic { size } => (std::mem::replace(size, *size * scale), distance),
        };
        let pan = Vec2::from(self.pan).clamp_length_max(1000.0) * 2.0 * half_height;
        transform.position = pivot + transform.rotation * pan.extend(-new_distance);
        // Shadows reach as far past the subject as they did.
        camera.shadow_distance = Some(scene.quality.shadow_distance + (new_distance - distance).max(0.0));
        camera
    }
}

/// The place among a scene's lights of the one that a [`LightEdit`] is for.
pub fn main_light(scene: &Scene) -> Option<usize> {
    let directional = scene.lights.iter().position(|light| light.value.kind == LightKind::Directional);
    directional.or((!scene.lights.is_empty()).then_some(0))
}

impl LightEdit {
    pub(super) fn apply(self, light: &mut Light) {
        light.transform.rotation = self.rotation.map_or(light.transform.rotation, |[x, y]| euler(Vec3::new(x, y, 0.0)));
        light.color = self.color.map_or(light.color, |[red, green, blue]| [red, green, blue, light.color[3]]);
        light.intensity = self.intensity.unwrap_or(light.intensity).max(0.0);
        light.shadows = self.shadows.unwrap_or(light.shadows);
    }
}

/// About X, Y and Z, as [`euler`] takes them.
pub fn degrees(rotation: Quat) -> [f32; 3] {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    [x, y, z].map(|angle| (angle.to_degrees() * 1e4).round() / 1e4)
}
