//! The one warning that lists what a picture lacks.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec2;
use shadelab_source::{Code, Diagnostic, Span};

use super::camera::draws_to_screen;
use super::hierarchy::{Component, Hierarchy};
use super::lighting::light_kind;
use crate::node::Node;
use crate::settings::{RenderPipeline, Settings};

const TILED: i64 = 2;
const PHYSICAL: i64 = 2;
/// The one way to fit a physical camera's sensor that leaves its field of view as it is.
const VERTICAL_FIT: i64 = 1;

/// `targets` has the cameras of each render texture that is used.
pub fn warning(
    hierarchy: &Hierarchy,
    camera: Option<Component>,
    targets: &[&Vec<Component>],
    settings: &Settings,
    path: &Path,
) -> Option<Diagnostic> {
    let mut counts = BTreeMap::new();
    let kinds = hierarchy.components().filter(Component::is_running).filter_map(|component| kind(component, camera));
    let rivals = targets.iter().flat_map(|cameras| &cameras[1..]).map(|_| "other cameras");
    let drawn = camera.iter().chain(targets.iter().map(|cameras| &cameras[0]));
    for kind in kinds.chain(rivals).chain(drawn.flat_map(|camera| unfollowed(camera.fields))) {
        *counts.entry(kind).or_insert(0) += 1;
    }
    let mut parts: Vec<_> = counts.into_iter().map(|(kind, count)| format!("{kind} ({count})")).collect();
    let baked = hierarchy.settings("LightmapSettings").and_then(|baked| {
        baked.fields["m_LightingDataAsset"].or(&baked.fields["m_LightmapSnapshot"]).reference()?.guid
    });
    parts.extend(baked.filter(|guid| !guid.is_built_in()).map(|_| "baked lighting".into()));
    parts.extend(
        (settings.pipeline == Some(RenderPipeline::Scriptable)).then(|| "the project's render pipeline".into()),
    );
    let message = format!("`{}` is drawn without what only Unity can run: {}", path.display(), parts.join(", "));
    (!parts.is_empty()).then(|| Diagnostic::warning(Code::LeftOut, Span::NONE, message))
}

/// Of the settings of a camera that is drawn.
fn unfollowed(camera: &Node) -> impl Iterator<Item = &'static str> + use<> {
    let whole = [("x", 0.0), ("y", 0.0), ("width", 1.0), ("height", 1.0)];
    let is_part = whole
        .iter()
        .any(|(key, usual)| camera["m_NormalizedViewPortRect"][key].number().is_some_and(|own| own != *usual));
    let is_physical = camera["m_projectionMatrixMode"].integer() == Some(PHYSICAL) && !camera["orthographic"].is_on();
    let is_bent = camera["m_LensShift"].vec2(Vec2::ZERO) != Vec2::ZERO
        || camera["m_GateFitMode"].integer().is_some_and(|fit| fit != VERTICAL_FIT);
    is_part
        .then_some("viewport rectangles")
        .into_iter()
        .chain((is_physical && is_bent).then_some("lens shift and gate fit"))
}

fn kind(component: Component, camera: Option<Component>) -> Option<&'static str> {
    let fields = component.fields;
    Some(match component.class() {
        // The scripts of a canvas are its widgets.
        "MonoBehaviour" if component.sibling("RectTransform").is_none() => "scripts",
        "Canvas" | "GUIText" | "GUITexture" => "UI",
        "Animator" if !fields["m_Controller"].is_null() => "animation",
        "Animation" | "PlayableDirector" => "animation",
        "ParticleSystem" | "VisualEffect" => "particles",
        "LineRenderer" | "TrailRenderer" => "lines and trails",
        "TextMesh" => "text",
        "Terrain" => "terrain",
        "TilemapRenderer" | "SpriteShapeRenderer" => "tilemaps and sprite shapes",
        "SpriteMask" => "sprite masks",
        "SpriteRenderer" if fields["m_DrawMode"].integer() == Some(TILED) => "tiling of sprites",
        "ModelLights" => "lights inside models",
        "Cloth" => "cloth",
        "VideoPlayer" => "video",
        "LensFlare" | "Halo" => "flares and halos",
        "Light" if light_kind(fields).is_none() => "area lights",
        "Camera" if draws_to_screen(&component) && camera.is_some_and(|own| own.index != component.index) => {
            "other cameras"
        }
        _ => return None,
    })
}
