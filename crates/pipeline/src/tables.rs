//! The textures that Unity's engine computes. Each is made when a draw first reads it.

use shadelab_device::{Filter, Image, Pixels, Texture, TextureKind, Wrap};
use shadelab_scene::ColorSpace;
use shadelab_source::sym;

use crate::textures;
use crate::values::Values;

/// The falloff of point and spot lights, by the square of the distance over the range.
pub const FALLOFF: &str = "unity_Falloff";
/// The cookie of a spot light that has none of its own.
pub const SPOT_COOKIE: &str = "unity_SoftSpot";

const FALLOFF_TEXELS: u32 = 1024;
const COOKIE_SIDE: u32 = 128;
/// The cookie's alpha, for each texel of distance from its middle that is past those of full light.
const COOKIE_EDGE: [u8; 25] =
    [255, 254, 253, 251, 247, 243, 235, 227, 216, 203, 187, 170, 152, 132, 113, 94, 76, 60, 45, 33, 24, 16, 10, 3, 0];
/// The order in which an ordered dither turns its pixels on.
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// Gives every shader the tables that it can read by their own names.
pub fn set_tables(values: &mut Values) {
    for name in [sym!("_DitherMaskLOD"), sym!("_DitherMaskLOD2D"), sym!("unity_DitherMask")] {
        values.set_texture(name, textures::Texture::new(textures::Image::Named(name), Filter::Point, Wrap::Repeat));
    }
    values.set_texture(sym!("unity_NHxRoughness"), textures::Texture::named(sym!("unity_NHxRoughness")));
}

pub fn table(name: &str, space: ColorSpace) -> Option<Texture> {
    let flat = |image| Texture::new(TextureKind::Flat, vec![image], false);
    Some(match name {
        FALLOFF => flat(image([FALLOFF_TEXELS, 1], |x, _| falloff(x))),
        SPOT_COOKIE => flat(image([COOKIE_SIDE; 2], spot_cookie)),
        "unity_DitherMask" => flat(image([4, 4], |x, y| (f32::from(BAYER[y as usize][x as usize]) + 0.5) / 16.0)),
        "_DitherMaskLOD2D" => flat(image([4, 64], |x, y| dither(x, y % 4, y / 4))),
        "_DitherMaskLOD" => {
            let slices = (0..16).map(|step| image([4, 4], |x, y| dither(x, y, step)));
            Texture::new(TextureKind::Volume, slices.collect(), false)
        }
        "unity_NHxRoughness" => flat(image([256, 64], |x, y| highlight(x as f32 / 255.0, y as f32 / 63.0, space))),
        _ => return None,
    })
}

/// With the same value in every channel: old shaders read alpha where new ones read red.
fn image(size @ [width, height]: [u32; 2], texel: impl Fn(u32, u32) -> f32) -> Image {
    let texels = (0..width * height).map(|index| [texel(index % width, index / width); 4]);
    Image { size, pixels: Pixels::Floats(texels.collect()) }
}

/// How vertex lights fall off, by the square of the distance over the range.
pub fn unfaded_falloff(squared: f32) -> f32 {
    1.0 / (1.0 + 25.0 * squared)
}

fn falloff(texel: u32) -> f32 {
    // The last texel stands for all that is out of range.
    let squared = if texel + 1 == FALLOFF_TEXELS { 1.0 } else { texel as f32 / FALLOFF_TEXELS as f32 };
    ((1.0 - squared) / 0.36).min(1.0) * unfaded_falloff(squared)
}

fn spot_cookie(x: u32, y: u32) -> f32 {
    let [x, y] = [x, y].map(|at| at as f32 + 0.5 - COOKIE_SIDE as f32 / 2.0);
    let along = (libm::hypotf(x, y) - 0.5 - (COOKIE_SIDE as usize / 2 - COOKIE_EDGE.len()) as f32).max(0.0);
    let [inner, outer] = [0, 1].map(|step| f32::from(COOKIE_EDGE.get(along as usize + step).copied().unwrap_or(0)));
    (inner + (outer - inner) * along.fract()) / 255.0
}

/// Sixteen steps from empty to full, which leave out the one that is half on.
fn dither(x: u32, y: u32, step: u32) -> f32 {
    f32::from(u32::from(BAYER[y as usize][x as usize]) < step + step / 8)
}

/// Normalised Blinn-Phong over 16, by the fourth power of the cosine between the light and the mirrored view.
fn highlight(cosine_to_fourth: f32, perceptual_roughness: f32, space: ColorSpace) -> f32 {
    let power = (2.0 / perceptual_roughness.powi(2).powi(2).max(1e-4) - 2.0).max(1e-4);
    let linear = (power + 2.0) / 8.0 * libm::powf(cosine_to_fourth, power / 16.0);
    (if space == ColorSpace::Gamma { linear.sqrt() } else { linear } / 16.0).min(1.0)
}
