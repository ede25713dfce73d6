//! Choosing a camera, or making one that frames what there is.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3, vec3};
use rustc_hash::FxHashMap;
use shadelab_scene::{
    Camera, Clear, Layers, Light, LightKind, Object, Projection, RenderPath, Scene, Transform, euler, unwritten,
};
use shadelab_source::{Code, Diagnostic, Span, Spanned, identity};

use super::hierarchy::{Component, Hierarchy};
use crate::guid::Kind;
use crate::node::Node;
use crate::settings::{Settings, render_path};
use crate::texture::TextureCamera;
use crate::{Assets, Importer};

const FRAMING_FOV: f32 = 30.0;
/// From the front, which for a character is +Z, and a little from above and from the side.
const FRAMING_ANGLES: Vec3 = vec3(12.0, 200.0, 0.0);
const FRAMING_SUN: Vec3 = vec3(40.0, 165.0, 0.0);
/// How much of the picture's width or height a framed thing takes.
const FRAMING_FILL: f32 = 0.88;

pub fn cameras(hierarchy: &Hierarchy) -> impl Iterator<Item = Component<'_>> {
    hierarchy.components().filter(|component| component.class() == "Camera")
}

pub fn draws_to_screen(camera: &Component) -> bool {
    camera.is_running() && camera.fields["m_TargetTexture"].is_null()
}

/// The one that is tagged as such; else the last to be drawn that starts a picture afresh.
pub fn main(hierarchy: &Hierarchy) -> Option<Component<'_>> {
    let rank = |camera: &Component| (camera.owner["m_TagString"].text() == "MainCamera", prominence(camera));
    cameras(hierarchy)
        .filter(draws_to_screen)
        .reduce(|best, other| if rank(&other) > rank(&best) { other } else { best })
}

/// Of the cameras with one target, the last that starts afresh hides those before it.
fn prominence(camera: &Component) -> (bool, f32) {
    (starts_afresh(camera.fields), depth(camera))
}

fn depth(camera: &Component) -> f32 {
    camera.fields["m_Depth"].number().unwrap_or(0.0)
}

/// It may be switched off.
pub fn named<'a>(hierarchy: &'a Hierarchy, name: &str, path: &Path) -> Result<Component<'a>, Diagnostic> {
    cameras(hierarchy).filter(|camera| camera.name() == name).min_by_key(|camera| !camera.is_running()).ok_or_else(
        || {
            let names: Vec<_> = cameras(hierarchy).map(|camera| format!("`{}`", camera.name())).collect();
            let hint =
                if names.is_empty() { "it has none".into() } else { format!("its cameras are {}", names.join(", ")) };
            Diagnostic::error(
                Code::InvalidValue,
                Span::NONE,
                format!("`{}` has no camera named `{name}`", path.display()),
            )
            .hint(hint)
        },
    )
}

/// Those that draw into each render texture, by its file's identity. The first is the one that is drawn.
pub fn by_target<'a>(assets: &Assets, hierarchy: &'a Hierarchy) -> FxHashMap<PathBuf, Vec<Component<'a>>> {
    let mut targets: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for camera in cameras(hierarchy).filter(Component::is_running) {
        let target =
            camera.fields["m_TargetTexture"].reference().and_then(|own| assets.locate(own, Kind::Texture).ok());
        let Some(rivals) = target.map(|path| targets.entry(identity(&path)).or_default()) else { continue };
        rivals.push(camera);
        if prominence(&camera) > prominence(&rivals[0]) {
            let last = rivals.len() - 1;
            rivals.swap(0, last);
        }
    }
    targets
}

pub fn clear(fields: &Node) -> Clear {
    let clears = [Clear::Skybox, Clear::Skybox, Clear::Color, Clear::Depth, Clear::Nothing];
    fields["m_ClearFlags"].pick(&clears).unwrap_or(Clear::Skybox)
}

fn path(camera: &Component, settings: &Settings) -> RenderPath {
    render_path(&camera.fields["m_RenderingPath"]).unwrap_or(settings.path)
}

fn starts_afresh(fields: &Node) -> bool {
    matches!(clear(fields), Clear::Skybox | Clear::Color)
}

pub fn layers(mask: &Node) -> Option<Layers> {
    mask["m_Bits"].integer().map(|bits| Layers(bits as u32))
}

/// A projection with its near and far planes, kept to what can be drawn.
pub fn lens(is_orthographic: &Node, [size, fov, near, far]: [&Node; 4]) -> (Projection, f32, f32) {
    let near = near.number().unwrap_or(0.3);
    let (projection, near) = match is_orthographic.is_on() {
        true => (Projection::Orthographic { size: size.number().filter(|&size| size != 0.0).unwrap_or(5.0) }, near),
        false => (Projection::Perspective { fov: fov.number().unwrap_or(60.0).clamp(1e-5, 179.0) }, near.max(1e-5)),
    };
    (projection, near, far.number().unwrap_or(1000.0).max(near + near.abs().max(1.0) * 1e-3))
}

impl Importer<'_> {
    pub(super) fn texture_camera(&mut self, camera: Component, settings: &Settings) -> TextureCamera {
        TextureCamera { camera: self.camera(camera, settings), depth: depth(&camera), path: path(&camera, settings) }
    }

    pub(super) fn use_camera(&mut self, camera: Component, settings: &Settings, scene: &mut Scene) {
        let span = camera.entry.span;
        scene.camera = self.camera(camera, settings);
        scene.path = Spanned { value: path(&camera, settings), span };
        if scene.path.value != RenderPath::Deferred
            && starts_afresh(camera.fields)
            && !camera.fields["m_AllowMSAA"].is_off()
        {
            scene.msaa = Spanned { value: settings.msaa, span };
        }
    }

    fn camera(&mut self, camera: Component, settings: &Settings) -> Camera {
        let (fields, default) = (camera.fields, Camera::default());
        let keys = ["orthographic size", "field of view", "near clip plane", "far clip plane"];
        let (projection, near, far) = lens(&fields["orthographic"], keys.map(|key| &fields[key]));
        let sky = camera.sibling("Skybox").filter(|sky| sky.is_running() && !sky.fields["m_CustomSkybox"].is_null());
        Camera {
            transform: camera.place.unscaled(),
            projection,
            near,
            far,
            hdr: settings.hdr && !fields["m_HDR"].is_off(),
            clear: clear(fields),
            background: fields["m_BackGroundColor"].color(default.background),
            skybox: sky.and_then(|sky| {
                Some(Spanned { value: self.material(&sky.fields["m_CustomSkybox"])?, span: sky.entry.span })
            }),
            layers: layers(&fields["m_CullingMask"]).unwrap_or(Layers::ALL),
            ..default
        }
    }
}

/// Points the camera at all the objects. With `adds_sun`, they get a sun if they have none.
pub fn frame(scene: &mut Scene, adds_sun: bool) {
    let rotation = euler(FRAMING_ANGLES);
    let to_view = rotation.inverse();
    let points: Vec<_> =
        scene.objects.iter().flat_map(Object::corners).map(|at| to_view * at).filter(|at| at.is_finite()).collect();
    let [low, high] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
    let (centre, radius) =
        (low.midpoint(high), Some(low.distance(high) / 2.0).filter(|&radius| radius > 0.0).unwrap_or(1.0));
    let aspect = scene.size[0] as f32 / scene.size[1] as f32;
    let slopes = Vec2::new(aspect, 1.0) * libm::tanf((FRAMING_FOV / 2.0).to_radians()) * FRAMING_FILL;
    let needed = |at: Vec3| (at.truncate().abs() / slopes).max_element() - at.z;
    let distance = points.iter().map(|&at| needed(at - centre)).fold(radius * 1.1, f32::max);
    let position = rotation * (centre - Vec3::Z * distance);
    scene.camera.transform = Transform { position, rotation, scale: Vec3::ONE };
    scene.camera.projection = Projection::Perspective { fov: FRAMING_FOV };
    (scene.camera.near, scene.camera.far) = (distance / 100.0, distance * 100.0);
    scene.quality.shadow_distance = (distance + radius) * 1.5;
    if adds_sun && scene.lights.iter().all(|light| light.value.kind != LightKind::Directional) {
        let transform = Transform { rotation: euler(FRAMING_SUN), ..Transform::default() };
        scene.lights.push(unwritten(Light { transform, shadow_bias: 0.02 * radius, ..Light::default() }));
    }
}
