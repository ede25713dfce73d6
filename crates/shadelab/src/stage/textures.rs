//! Generated textures: the floor's, and those that stand in for a shader's own.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use shadelab_device::{Filter, Image, Pixels, Texture, TextureKind as Layout, Wrap};
use shadelab_scene::{Assignment, ColorSpace, Material, TextureSource, TextureValue, Value, cube_direction, share};
use shadelab_shaderlab::{Property, PropertyKind, Shader, TextureKind};
use shadelab_source::Span;

const SIDE: u32 = 256;
/// How many tiles fit along u and along v. On a sphere that makes them about square.
const TILES: Vec2 = vec2(8.0, 4.0);
const GLAZES: [Vec3; 5] = [
    vec3(0.93, 0.42, 0.3),
    vec3(0.98, 0.78, 0.36),
    vec3(0.2, 0.66, 0.62),
    vec3(0.95, 0.92, 0.85),
    vec3(0.27, 0.47, 0.76),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Demo {
    Color,
    Normal,
    Height,
    Noise,
    Ramp,
    Cube,
    CubeArray,
    Volume,
    Array,
}

impl Demo {
    /// By its type, and then by what its name hints at. A slot that no inspector shows is not the user's to fill.
    fn for_slot(property: &Property) -> Option<Self> {
        let PropertyKind::Texture { kind, default } = &property.kind else { return None };
        let name = property.name.to_lowercase();
        let hints = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_hidden = ["HideInInspector", "PerRendererData"].iter().any(|name| property.attribute(name).is_some());
        Some(match kind {
            _ if (is_hidden && name != "_maintex") || name.starts_with("unity_") => return None,
            TextureKind::Any => return None,
            TextureKind::Cube => Self::Cube,
            TextureKind::CubeArray => Self::CubeArray,
            TextureKind::Volume => Self::Volume,
            TextureKind::Array => Self::Array,
            _ if default == "bump" || property.attribute("Normal").is_some() || hints(&["bump", "normal"]) => {
                Self::Normal
            }
            _ if hints(&["ramp", "gradient"]) => Self::Ramp,
            _ if hints(&["noise", "dissolve", "detail", "burn", "distort", "flow"]) => Self::Noise,
            _ if hints(&["height", "parallax", "disp", "mask", "occlusion", "gloss", "spec", "metal", "rough"]) => {
                Self::Height
            }
            _ => Self::Color,
        })
    }

    fn texture(self, space: ColorSpace) -> TextureValue {
        let srgb = space == ColorSpace::Linear;
        let grey = |level: f32| Vec4::splat(level);
        let (layout, layers) = match self {
            Self::Color => (Layout::Flat, vec![paint(SIDE, srgb, |at| glazed_tiles(at, 0))]),
            Self::Array => {
                (Layout::Flat, (0..4).map(|layer| paint(SIDE / 2, srgb, |at| glazed_tiles(at, layer))).collect())
            }
            Self::Normal => (Layout::Flat, vec![paint(SIDE, false, tile_normal)]),
            Self::Height => (Layout::Flat, vec![paint(SIDE, false, |at| grey(0.25 + 0.75 * tile_height(at)))]),
            Self::Noise => (Layout::Flat, vec![paint(SIDE / 2, false, |at| grey(noise(at.extend(0.0))))]),
            Self::Ramp => (Layout::Flat, vec![paint(SIDE / 4, srgb, ramp)]),
            Self::Cube | Self::CubeArray => (
                Layout::Cube,
                (0..6).map(|face| paint(SIDE / 4, srgb, |at| sunset(cube_direction(face, at)))).collect(),
            ),
            Self::Volume => {
                let slice = |depth: u8| paint(16, false, |at| grey(noise(at.extend(f32::from(depth) / 16.0))));
                (Layout::Volume, (0..16).map(slice).collect())
            }
        };
        let wrap = (self == Self::Ramp).then_some([Wrap::Clamp; 3]);
        let is_array = matches!(self, Self::Array | Self::CubeArray);
        TextureValue { wrap, ..smooth(Texture { is_array, ..Texture::new(layout, layers, true) }) }
    }
}

/// Gives each empty slot a texture. An image effect's `_MainTex` is the picture.
pub fn fill(material: &mut Material, shader: &Shader, is_effect: bool, space: ColorSpace) {
    let mut made = HashMap::new();
    for property in shader.properties.iter().filter(|property| !(is_effect && &*property.name == "_MainTex")) {
        let is_set = material.properties.iter().any(|assignment| assignment.name == property.name);
        if let Some(demo) = Demo::for_slot(property).filter(|_| !is_set) {
            let texture = made.entry(demo).or_insert_with(|| demo.texture(space)).clone();
            material.properties.push(Assignment {
                name: property.name,
                span: Span::NONE,
                value: Value::Texture(texture),
            });
        }
    }
}

/// Two greys, in four squares.
pub fn floor(space: ColorSpace) -> TextureValue {
    let squares = paint(128, space == ColorSpace::Linear, |at| {
        let level = if (at.x < 0.5) == (at.y < 0.5) { 0.56 } else { 0.62 };
        (vec3(0.97, 1.0, 1.06) * level).extend(1.0)
    });
    smooth(Texture::new(Layout::Flat, vec![squares], true))
}

fn smooth(texture: Texture) -> TextureValue {
    TextureValue { filter: Some(Filter::Trilinear), ..TextureSource::Memory(share(texture)).into() }
}

/// `color` is given each texel's centre, from 0 to 1.
fn paint(side: u32, srgb: bool, color: impl Fn(Vec2) -> Vec4) -> Image {
    let centres =
        (0..side * side).map(|index| (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32);
    let data = centres.map(|at| (color(at) * 255.0 + 0.5).to_array().map(|channel| channel as u8)).collect();
    Image { size: [side; 2], pixels: Pixels::Bytes { srgb, data } }
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// 0 in the joints and 1 on the tiles, which have rounded corners and bevelled edges.
fn tile_height(at: Vec2) -> f32 {
    let past_the_flat = ((at * TILES).fract_gl() - 0.5).abs() - 0.3;
    1.0 - smoothstep(0.02, 0.19, past_the_flat.max(Vec2::ZERO).length())
}

/// The joints are nearly clear, so that blending and cutouts show.
fn glazed_tiles(at: Vec2, shift: usize) -> Vec4 {
    let tile = (at * TILES).as_uvec2();
    let glaze = GLAZES[((tile.x + 3 * tile.y) as usize + shift) % GLAZES.len()];
    vec3(0.2, 0.2, 0.24).extend(0.2).lerp(glaze.extend(1.0), smoothstep(0.05, 0.3, tile_height(at)))
}

fn tile_normal(at: Vec2) -> Vec4 {
    let slope = |axis: Vec2| (tile_height(at - axis * 0.02 / TILES) - tile_height(at + axis * 0.02 / TILES)) * 2.0;
    (vec3(slope(Vec2::X), slope(Vec2::Y), 1.0).normalize() / 2.0 + 0.5).extend(1.0)
}

/// Three bands, from a cool shade to a warm light.
fn ramp(at: Vec2) -> Vec4 {
    let lit = vec3(0.2, 0.2, 0.38).lerp(vec3(0.7, 0.58, 0.6), smoothstep(0.44, 0.48, at.x));
    lit.lerp(vec3(1.0, 0.98, 0.92), smoothstep(0.72, 0.76, at.x)).extend(1.0)
}

/// Whole waves along every axis, so that it tiles.
fn noise(at: Vec3) -> f32 {
    let waves = [
        vec3(2.0, 1.0, 1.0),
        vec3(-1.0, 3.0, 2.0),
        vec3(5.0, -2.0, 1.0),
        vec3(4.0, 7.0, -3.0),
        vec3(-11.0, 5.0, 2.0),
        vec3(9.0, -14.0, 4.0),
    ];
    let sum = waves
        .iter()
        .fold(0.0, |sum: f32, wave| sum + libm::sinf(TAU * wave.dot(at) + 2.0 * sum + wave.x) / wave.length().sqrt());
    0.5 + sum / 4.2
}

/// A sky that warms towards a line of hills.
fn sunset(direction: Vec3) -> Vec4 {
    let bearing = libm::atan2f(direction.z, direction.x);
    let hills = 0.07 + 0.05 * libm::sinf(3.0 * bearing) + 0.03 * libm::sinf(7.0 * bearing + 1.0);
    let sky = vec3(1.0, 0.72, 0.42).lerp(vec3(0.78, 0.86, 0.96), smoothstep(0.05, 0.35, direction.y));
    let sky = sky.lerp(vec3(0.2, 0.42, 0.85), smoothstep(0.25, 0.9, direction.y));
    let land = vec3(0.2, 0.3, 0.3).lerp(vec3(0.5, 0.4, 0.27), smoothstep(0.0, -0.8, direction.y));
    land.lerp(sky, smoothstep(-0.02, 0.02, direction.y - hills)).extend(1.0)
}
