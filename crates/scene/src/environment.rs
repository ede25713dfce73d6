use shadelab_source::Spanned;
use toml::de::DeValue;

use crate::probe::read_resolution;
use crate::reader::{Node, is_file_name, unwritten};
use crate::{Material, ShaderSource, TextureValue};

#[derive(Clone, Debug)]
pub struct Environment {
    pub skybox: Spanned<Skybox>,
    pub ambient: Spanned<Ambient>,
    /// Scales the light of the skybox, and no other kind of ambient light.
    pub ambient_intensity: f32,
    pub reflection: Spanned<Reflection>,
    pub reflection_intensity: f32,
    /// The side of the cube that is made of the skybox.
    pub reflection_resolution: u32,
    pub fog: Option<Spanned<Fog>>,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Skybox {
    Default,
    None,
    Material(Material),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Ambient {
    Skybox,
    Flat([f32; 3]),
    Gradient { sky: [f32; 3], equator: [f32; 3], ground: [f32; 3] },
}

#[derive(Clone, PartialEq, Debug)]
pub enum Reflection {
    Skybox,
    None,
    Cube(TextureValue),
}

/// Shaders see all of these numbers, whichever the mode.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Fog {
    pub mode: FogMode,
    pub color: [f32; 4],
    pub start: f32,
    pub end: f32,
    pub density: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FogMode {
    Linear,
    Exp,
    Exp2,
}

impl Default for Fog {
    fn default() -> Self {
        Self { mode: FogMode::Exp2, color: [0.5, 0.5, 0.5, 1.0], start: 0.0, end: 300.0, density: 0.01 }
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            skybox: unwritten(Skybox::Default),
            ambient: unwritten(Ambient::Skybox),
            reflection: unwritten(Reflection::Skybox),
            ambient_intensity: 1.0,
            reflection_intensity: 1.0,
            reflection_resolution: 128,
            fog: None,
        }
    }
}

impl Environment {
    pub(crate) fn read(node: Node) -> Option<Self> {
        let default = Self::default();
        node.table(|table| {
            Some(Self {
                skybox: table.spanned("skybox", Skybox::read).unwrap_or(default.skybox),
                ambient: table.spanned("ambient", Ambient::read).unwrap_or(default.ambient),
                ambient_intensity: table
                    .get("ambient_intensity", Node::non_negative)
                    .unwrap_or(default.ambient_intensity),
                reflection: table.spanned("reflection", Reflection::read).unwrap_or(default.reflection),
                reflection_intensity: table
                    .get("reflection_intensity", Node::non_negative)
                    .unwrap_or(default.reflection_intensity),
                reflection_resolution: table
                    .get("reflection_resolution", read_resolution)
                    .unwrap_or(default.reflection_resolution),
                fog: table.spanned("fog", Fog::read),
            })
        })
    }
}

impl Skybox {
    fn read(node: Node) -> Option<Self> {
        if node.value.is_table() {
            return node.table(|table| {
                table.require_one_of(&["shader", "material"]);
                Some(Self::Material(Material::read(table)))
            });
        }
        let source = match node.text()? {
            text if text.to_ascii_lowercase().ends_with(".mat") => ShaderSource::Material(node.path()?),
            text if is_file_name(text) || text.contains('/') => ShaderSource::read(node)?,
            _ => return node.word(&[("default", Self::Default), ("none", Self::None)]),
        };
        Some(Self::Material(Material::new(Spanned { value: source, span: node.span })))
    }
}

impl Ambient {
    /// A new scene's colours for the sky, the equator and the ground.
    pub const DEFAULT_GRADIENT: [[f32; 3]; 3] = [[0.212, 0.227, 0.259], [0.114, 0.125, 0.133], [0.047, 0.043, 0.035]];

    fn read(node: Node) -> Option<Self> {
        match node.value {
            DeValue::String(_) => node.word(&[("skybox", Self::Skybox)]),
            DeValue::Array(_) => node.rgb().map(Self::Flat),
            DeValue::Table(_) => node.table(|table| {
                let [sky, equator, ground] = Self::DEFAULT_GRADIENT;
                Some(Self::Gradient {
                    sky: table.get("sky", Node::rgb).unwrap_or(sky),
                    equator: table.get("equator", Node::rgb).unwrap_or(equator),
                    ground: table.get("ground", Node::rgb).unwrap_or(ground),
                })
            }),
            _ => node.mismatch("a colour, \"skybox\" or a table of `sky`, `equator` and `ground`"),
        }
    }
}

impl Reflection {
    fn read(node: Node) -> Option<Self> {
        match node.value.as_str() {
            Some(word) if !is_file_name(word) => node.word(&[("skybox", Self::Skybox), ("none", Self::None)]),
            _ => TextureValue::read_cube(node).map(Self::Cube),
        }
    }
}

impl Fog {
    fn read(node: Node) -> Option<Self> {
        let modes = [("linear", FogMode::Linear), ("exp", FogMode::Exp), ("exp2", FogMode::Exp2)];
        let mut fog = Self::default();
        node.table(|table| {
            table.set("mode", &mut fog.mode, |node| node.word(&modes));
            table.set("color", &mut fog.color, Node::rgba);
            table.set("start", &mut fog.start, Node::number);
            table.set("end", &mut fog.end, Node::number);
            table.set("density", &mut fog.density, Node::non_negative);
            Some(fog)
        })
    }
}
