//! The assets that come with Unity, by their ids.

use shadelab_device::{Image, Pixels, Texture, TextureKind};
use shadelab_scene::Primitive;
use shadelab_source::{Code, Diagnostic, Span};

use crate::guid::Guid;

pub const DEFAULT_MATERIAL: i64 = 10303;
pub const DEFAULT_SKYBOX: i64 = 10304;
pub const STANDARD_SHADER: i64 = 46;
pub const ERROR_SHADER: i64 = 17;

/// Shaders with consecutive ids: the first id, the start of their names, and the rest of each name.
const SHADERS: &[(i64, &str, &[&str])] = &[
    (1, "Legacy Shaders/", &["Diffuse Fast", "Bumped Diffuse", "Specular", "Bumped Specular", "Diffuse Detail"]),
    (6, "Legacy Shaders/", &["VertexLit", "Diffuse", "Parallax Diffuse", "Parallax Specular"]),
    (10, "Legacy Shaders/Self-Illumin/", LEGACY_FAMILY),
    (ERROR_SHADER, "Hidden/InternalErrorShader", &[""]),
    (20, "Legacy Shaders/Reflective/", &["Diffuse", "Bumped Diffuse", "Specular", "Bumped Specular", "VertexLit"]),
    (25, "Legacy Shaders/Reflective/", &["Bumped Unlit", "Bumped VertexLit", "Parallax Diffuse", "Parallax Specular"]),
    (30, "Legacy Shaders/Transparent/", LEGACY_FAMILY),
    (40, "Legacy Shaders/Lightmapped/", SHORT_LEGACY_FAMILY),
    (45, "", &["Standard (Specular setup)", "Standard", "Autodesk Interactive"]),
    (50, "Legacy Shaders/Transparent/Cutout/", SHORT_LEGACY_FAMILY),
    (100, "", &["Legacy Shaders/Decal", "FX/Flare"]),
    (103, "Skybox/", &["Cubemap", "6 Sided"]),
    (106, "Skybox/Procedural", &[""]),
    (108, "Skybox/Panoramic", &[""]),
    (
        200,
        "Legacy Shaders/Particles/",
        &["Additive", "~Additive-Multiply", "Additive (Soft)", "Alpha Blended", "Blend"],
    ),
    (205, "Legacy Shaders/Particles/", &["Multiply", "Multiply (Double)", "Alpha Blended Premultiply"]),
    (208, "Legacy Shaders/Particles/", &["VertexLit Blended", "Anim Alpha Blended"]),
    (210, "Particles/Standard ", &["Surface", "Unlit"]),
    (10101, "GUI/Text Shader", &[""]),
    (10505, "Nature/Terrain/Diffuse", &[""]),
    (10509, "Nature/Tree Soft Occlusion Bark", &[""]),
    (10511, "", &["Nature/Tree Soft Occlusion Leaves", "Legacy Shaders/Transparent/Cutout/Soft Edge Unlit"]),
    (10600, "Nature/Tree Creator ", &["Bark", "Leaves"]),
    (10604, "Hidden/Nature/Tree Creator ", &["Bark Optimized", "Leaves Optimized"]),
    (10606, "Nature/Tree Creator Leaves Fast", &[""]),
    (10620, "Nature/Terrain/Specular", &[""]),
    (10623, "Nature/Terrain/Standard", &[""]),
    (10700, "Mobile/", &["Skybox", "VertexLit"]),
    (10703, "Mobile/", &["Diffuse", "Bumped Diffuse", "Bumped Specular"]),
    (10706, "Mobile/Bumped Specular (1 Directional Realtime Light)", &[""]),
    (10707, "Mobile/", &["VertexLit (Only Directional Lights)", "Unlit (Supports Lightmap)"]),
    (10720, "Mobile/Particles/", &["Additive", "Alpha Blended", "VertexLit Blended", "Multiply"]),
    (10750, "", &["Unlit/Transparent", "Unlit/Transparent Cutout", "Unlit/Texture", "Sprites/Default"]),
    (10755, "Unlit/Color", &[""]),
    (10757, "Sprites/Mask", &[""]),
    (10760, "UI/Unlit/", &["Transparent", "Detail", "Text", "Text Detail"]),
    (10764, "UI/Lit/", &["Transparent", "Bumped", "Detail", "Refraction", "Refraction Detail"]),
    (10770, "UI/Default", &[""]),
    (10782, "UI/Default", &[" Font", "ETC1"]),
    (10800, "Sprites/Diffuse", &[""]),
];
const LEGACY_FAMILY: &[&str] =
    &["Diffuse", "Bumped Diffuse", "Specular", "Bumped Specular", "VertexLit", "Parallax Diffuse", "Parallax Specular"];
const SHORT_LEGACY_FAMILY: &[&str] = &["VertexLit", "Diffuse", "Bumped Diffuse", "Specular", "Bumped Specular"];

pub fn shader_name(id: i64) -> Option<String> {
    SHADERS.iter().find_map(|(first, start, ends)| {
        Some(format!("{start}{}", ends.get(usize::try_from(id.checked_sub(*first)?).ok()?)?))
    })
}

pub fn shader_id(name: &str) -> Option<i64> {
    SHADERS.iter().find_map(|(first, start, ends)| {
        Some(first + ends.iter().position(|end| name.strip_prefix(start) == Some(end))? as i64)
    })
}

/// The shaders that new materials have in URP and HDRP, which come in packages.
pub fn pipeline_shader(guid: Guid) -> Option<&'static str> {
    Some(match guid.to_string().as_str() {
        "933532a4fcc9baf4fa0491de14d08ed7" => "Universal Render Pipeline/Lit",
        "8d2bb70cbf9db8d4da26e15b26e74248" => "Universal Render Pipeline/Simple Lit",
        "650dd9526735d5b46b79224bc6e94025" => "Universal Render Pipeline/Unlit",
        "6e4ae4064600d784cac1e41a9e6f2e59" => "HDRP/Lit",
        _ => return None,
    })
}

/// The id of a material's shader, whose defaults it keeps, and of its main texture.
pub fn material(id: i64) -> Option<(i64, Option<i64>)> {
    Some(match id {
        10100 => (10101, None),
        10301 => (207, Some(10300)),
        10302 => (7, None),
        DEFAULT_MATERIAL => (STANDARD_SHADER, None),
        DEFAULT_SKYBOX => (106, None),
        10306 => (203, None),
        10308 => (211, Some(10307)),
        10754 => (10753, None),
        _ => return None,
    })
}

pub fn mesh(id: i64) -> Option<Primitive> {
    Some(match id {
        10202 => Primitive::Cube,
        10206 => Primitive::Cylinder,
        10207 => Primitive::Sphere,
        10208 => Primitive::Capsule,
        10209 => Primitive::Plane,
        10210 => Primitive::Quad,
        _ => return None,
    })
}

/// Unity's own files are not public. The checker's greys are measured in a picture that Unity drew, and the rest only
/// look alike.
pub fn texture(id: i64, srgb: bool) -> Option<Texture> {
    const SIDE: u32 = 64;
    let checker = |[x, y]: [u32; 2], cell: u32, levels: [u8; 2]| {
        let level = levels[((x / cell + y / cell) % 2) as usize];
        [level, level, level, 255]
    };
    let glow = |at: [u32; 2]| {
        let [x, y] = at.map(|place| (place as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0);
        ((1.0 - libm::hypotf(x, y)).max(0.0).powi(2) * 255.0).round() as u8
    };
    let texel = |at| match id {
        10300 => Some([glow(at); 4]),
        10307 => Some([255, 255, 255, glow(at)]),
        10305 => Some(checker(at, 32, [246, 255])),
        10309 => Some(checker(at, 32, [127, 105])),
        _ => None,
    };
    let data = (0..SIDE * SIDE).map(|index| texel([index % SIDE, index / SIDE])).collect::<Option<_>>()?;
    Some(Texture::new(TextureKind::Flat, vec![Image { size: [SIDE; 2], pixels: Pixels::Bytes { srgb, data } }], true))
}

/// The cookie that a spot light has if it is given none.
pub const SOFT_COOKIE: i64 = 10001;

/// The warning for one that is not among these.
pub fn left_out(span: Span, what: &str) -> Diagnostic {
    Diagnostic::warning(Code::LeftOut, span, format!("shadelab does not have Unity's built-in {what}"))
}
