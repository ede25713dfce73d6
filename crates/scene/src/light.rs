use glam::Vec3;
use shadelab_source::{Span, Spanned};

use crate::reader::{Node, choose, one_line};
use crate::{Layers, ShadowResolution, TextureValue, Transform, euler};

#[derive(Clone, Debug)]
pub struct Light {
    pub kind: LightKind,
    pub transform: Transform,
    pub color: [f32; 4],
    pub intensity: f32,
    pub range: f32,
    /// The whole cone, in degrees.
    pub spot_angle: f32,
    pub shadows: Shadows,
    pub shadow_strength: f32,
    pub shadow_bias: f32,
    pub shadow_normal_bias: f32,
    pub shadow_near_plane: f32,
    /// `None` leaves it to the quality settings.
    pub shadow_resolution: Option<ShadowResolution>,
    /// A cube for a point light. Its alpha is what passes.
    pub cookie: Option<Spanned<TextureValue>>,
    /// How wide a directional light's cookie is in the world.
    pub cookie_size: f32,
    pub render_mode: RenderMode,
    pub layers: Layers,
    /// Whether the skybox follows it. If no light says so, that is the brightest directional one.
    pub is_sun: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LightKind {
    Directional,
    Point,
    Spot,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Shadows {
    None,
    Hard,
    Soft,
}

/// Whether a light is drawn per pixel: if there is room, always, or never.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RenderMode {
    Auto,
    Important,
    NotImportant,
}

impl Default for Light {
    /// The sun of a new Unity scene.
    fn default() -> Self {
        let (position, rotation) = (Vec3::new(0.0, 3.0, 0.0), euler(Vec3::new(50.0, -30.0, 0.0)));
        Self {
            kind: LightKind::Directional,
            transform: Transform { position, rotation, ..Transform::default() },
            color: [1.0, 244.0 / 255.0, 214.0 / 255.0, 1.0],
            intensity: 1.0,
            range: 10.0,
            spot_angle: 30.0,
            shadows: Shadows::Soft,
            shadow_strength: 1.0,
            shadow_bias: 0.05,
            shadow_normal_bias: 0.4,
            shadow_near_plane: 0.2,
            shadow_resolution: None,
            cookie: None,
            cookie_size: 10.0,
            render_mode: RenderMode::Auto,
            layers: Layers::ALL,
            is_sun: false,
        }
    }
}

impl Shadows {
    const WORDS: &[(&str, Self)] = &[("none", Self::None), ("hard", Self::Hard), ("soft", Self::Soft)];

    pub(crate) fn read(node: Node) -> Option<Self> {
        node.word(Self::WORDS)
    }
}

impl std::str::FromStr for Shadows {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        choose(word, Span::NONE, Self::WORDS).map_err(one_line)
    }
}

impl Light {
    pub(crate) fn read(node: Node) -> Option<Self> {
        let kinds = [("directional", LightKind::Directional), ("point", LightKind::Point), ("spot", LightKind::Spot)];
        let modes = [
            ("auto", RenderMode::Auto),
            ("important", RenderMode::Important),
            ("not_important", RenderMode::NotImportant),
        ];
        let default = Self::default();
        node.table(|table| {
            Some(Self {
                kind: table.get("type", |node| node.word(&kinds)).unwrap_or(default.kind),
                transform: default.transform.placed(table),
                color: table.get("color", Node::rgba).unwrap_or(default.color),
                intensity: table.get("intensity", Node::non_negative).unwrap_or(default.intensity),
                range: table.get("range", Node::positive).unwrap_or(default.range),
                spot_angle: table.get("spot_angle", Node::aperture).unwrap_or(default.spot_angle),
                shadows: table.get("shadows", Shadows::read).unwrap_or(default.shadows),
                shadow_strength: table.get("shadow_strength", Node::fraction).unwrap_or(default.shadow_strength),
                shadow_bias: table.get("shadow_bias", Node::non_negative).unwrap_or(default.shadow_bias),
                shadow_normal_bias: table
                    .get("shadow_normal_bias", Node::non_negative)
                    .unwrap_or(default.shadow_normal_bias),
                shadow_near_plane: table.get("shadow_near_plane", Node::positive).unwrap_or(default.shadow_near_plane),
                shadow_resolution: table.get("shadow_resolution", ShadowResolution::read),
                cookie: table.spanned("cookie", TextureValue::read),
                cookie_size: table.get("cookie_size", Node::positive).unwrap_or(default.cookie_size),
                render_mode: table.get("render_mode", |node| node.word(&modes)).unwrap_or(default.render_mode),
                layers: table.get("layers", Layers::read).unwrap_or(default.layers),
                is_sun: table.get("sun", Node::boolean).unwrap_or(default.is_sun),
            })
        })
    }
}
