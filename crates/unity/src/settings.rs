//! What a project's `ProjectSettings` folder says about pictures.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use shadelab_scene::{Anisotropy, ColorSpace, Quality, RenderPath, Scene, ShadowProjection, ShadowResolution, Shadows};
use shadelab_source::{Diagnostic, Severity, Span};

use crate::Assets;
use crate::node::Node;

/// The numbers of the desktop among build targets, and of its best graphics tier.
const DESKTOP_TIER: [Option<i64>; 2] = [Some(1), Some(2)];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RenderPipeline {
    BuiltIn,
    /// URP, HDRP or the project's own.
    Scriptable,
}

/// Outside a project, they are those of a new scene.
#[derive(Clone, Debug)]
pub struct Settings {
    pub color_space: Option<ColorSpace>,
    pub pipeline: Option<RenderPipeline>,
    pub(crate) path: RenderPath,
    pub(crate) hdr: bool,
    pub(crate) msaa: u32,
    pub(crate) pixel_light_count: u32,
    pub(crate) quality: Quality,
    pub(crate) lod_bias: f32,
    pub(crate) uses_color_temperature: bool,
    /// The ids of the sorting layers, from back to front.
    pub(crate) sorting_layers: Vec<i64>,
}

impl Assets<'_> {
    /// The colour space of the project that a file is in, if it is in one. Settings that cannot be read are a warning.
    pub fn color_space(&self, file: &Path) -> Result<Option<ColorSpace>, Diagnostic> {
        let player = self.settings_file(file, "ProjectSettings").map_err(|error| Diagnostic {
            severity: Severity::Warning,
            message: format!("the project's colour space is not known: {}", error.message),
            ..error
        })?;
        let is_linear = player["m_ActiveColorSpace"].flag();
        Ok(is_linear.map(|is_linear| if is_linear { ColorSpace::Linear } else { ColorSpace::Gamma }))
    }

    /// Those of the project that a file is in. Any that cannot be read keep their defaults.
    pub fn settings(&self, file: &Path) -> Settings {
        let [graphics, qualities, tags] = ["GraphicsSettings", "QualitySettings", "TagManager"]
            .map(|name| self.settings_file(file, name).unwrap_or_default());
        let level = qualities["m_QualitySettings"].items().get(qualities["m_CurrentQuality"].count());
        let level = level.unwrap_or(&Node::Null);
        let is_desktop = |tier: &&Node| [tier["m_BuildTarget"].integer(), tier["m_Tier"].integer()] == DESKTOP_TIER;
        let tier =
            graphics["m_TierSettings"].items().iter().find(is_desktop).filter(|tier| !tier["m_Automatic"].is_on());
        let tier = tier.map_or(&Node::Null, |tier| &tier["m_Settings"]);
        let is_scriptable = !level["customRenderPipeline"].or(&graphics["m_CustomRenderPipeline"]).is_null();
        let pipeline = if is_scriptable { RenderPipeline::Scriptable } else { RenderPipeline::BuiltIn };
        Settings {
            color_space: self.color_space(file).unwrap_or_default(),
            pipeline: (!graphics.is_null()).then_some(pipeline),
            path: render_path(tier["renderingPath"].or(&graphics["m_DefaultRenderingPath"]))
                .unwrap_or(RenderPath::Forward),
            hdr: !tier["useHDR"].is_off(),
            msaa: Some(level["antiAliasing"].count() as u32)
                .filter(|samples| matches!(samples, 2 | 4 | 8))
                .unwrap_or(1),
            pixel_light_count: level["pixelLightCount"].integer().map_or(4, |count| count.clamp(0, 1 << 16) as u32),
            quality: Quality { linear_intensity: graphics["m_LightsUseLinearIntensity"].is_on(), ..quality(level) },
            lod_bias: level["lodBias"].number().unwrap_or(2.0),
            uses_color_temperature: graphics["m_LightsUseColorTemperature"].is_on(),
            sorting_layers: tags["m_SortingLayers"]
                .items()
                .iter()
                .filter_map(|layer| layer["uniqueID"].integer())
                .collect(),
        }
    }

    fn settings_file(&self, file: &Path, name: &str) -> Result<Arc<Node>, Diagnostic> {
        let path = self.compiler.projects.root(file).map(|root| root.join(format!("ProjectSettings/{name}.asset")));
        let Some(path) = path.filter(|path| self.compiler.files.is_file(path)) else { return Ok(Arc::default()) };
        Ok(self.file(&path, Span::NONE)?.objects.first().map(|object| object.fields.clone()).unwrap_or_default())
    }
}

impl Settings {
    pub(crate) fn empty_scene(&self) -> Scene {
        let (color_space, pixel_light_count, quality) = (self.color_space, self.pixel_light_count, self.quality);
        Scene { color_space, pixel_light_count, quality, ..Scene::default() }
    }
}

/// `None` leaves it to the project. The deferred path of Unity 4 counts as today's.
pub(crate) fn render_path(number: &Node) -> Option<RenderPath> {
    match number.integer()? {
        0 => Some(RenderPath::Vertex),
        1 => Some(RenderPath::Forward),
        2 | 3 => Some(RenderPath::Deferred),
        _ => None,
    }
}

pub(crate) fn shadows(number: &Node) -> Option<Shadows> {
    number.pick(&[Shadows::None, Shadows::Hard, Shadows::Soft])
}

pub(crate) fn shadow_resolution(number: &Node) -> Option<ShadowResolution> {
    number.pick(&[ShadowResolution::Low, ShadowResolution::Medium, ShadowResolution::High, ShadowResolution::VeryHigh])
}

fn quality(level: &Node) -> Quality {
    let default = Quality::default();
    let four = level["shadowCascade4Split"].vec3(Vec3::from_slice(&default.shadow_splits)).extend(1.0).to_array();
    let splits = match level["shadowCascades"].integer() {
        Some(1) => [1.0; 4],
        Some(2) => [level["shadowCascade2Split"].number().unwrap_or(1.0 / 3.0), 1.0, 1.0, 1.0],
        _ => four,
    };
    let anisotropies = [Anisotropy::Disabled, Anisotropy::PerTexture, Anisotropy::Forced];
    let projections = [ShadowProjection::Close, ShadowProjection::Stable];
    Quality {
        shadows: shadows(&level["shadows"]).unwrap_or(default.shadows),
        shadow_distance: level["shadowDistance"].number().unwrap_or(default.shadow_distance).max(0.0),
        shadow_resolution: shadow_resolution(&level["shadowResolution"]).unwrap_or(default.shadow_resolution),
        shadow_splits: if splits[0] > 0.0 && splits.is_sorted() { splits } else { default.shadow_splits },
        shadow_projection: level["shadowProjection"].pick(&projections).unwrap_or(default.shadow_projection),
        shadow_near_plane_offset: level["shadowNearPlaneOffset"].number().unwrap_or(default.shadow_near_plane_offset),
        anisotropy: level["anisotropicTextures"].pick(&anisotropies).unwrap_or(default.anisotropy),
        soft_particles: level["softParticles"].flag().unwrap_or(default.soft_particles),
        soft_vegetation: level["softVegetation"].flag().unwrap_or(default.soft_vegetation),
        ..default
    }
}
