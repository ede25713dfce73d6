//! What Unity's texture importer does to a picture, short of compressing it.

use std::collections::VecDeque;
use std::ops::Sub;

use glam::Vec3;
use image::imageops::FilterType;
use image::{DynamicImage, GenericImageView};
use shadelab_device::{MAX_SIZE, Texture, TextureKind};
use shadelab_scene::Import;
use shadelab_shaderlab::TextureKind as Shape;

use super::cube;
use crate::node::Node;

const NORMAL_MAP: i64 = 1;
const COOKIE: i64 = 4;
const SINGLE_CHANNEL: i64 = 10;
/// Red, green, blue and alpha, each from itself.
const NO_SWIZZLE: i64 = 0x0302_0100;

trait Channel: Copy + Default + PartialOrd + Sub<Output = Self> {}
impl Channel for u8 {}
impl Channel for f32 {}

pub struct ImportSettings<'a> {
    /// Those of a `TextureImporter`.
    saved: &'a Node,
    pub is_linear_space: bool,
    /// Whether it holds colours, and not data.
    pub srgb: bool,
    pub mipmaps: bool,
}

impl<'a> ImportSettings<'a> {
    pub fn new(saved: &'a Node, is_linear_space: bool) -> Self {
        let mipmaps = &saved["mipmaps"];
        let is_data = matches!(saved["textureType"].integer(), Some(SINGLE_CHANNEL | COOKIE));
        let srgb = !is_data && mipmaps["sRGBTexture"].flag().unwrap_or(!mipmaps["linearTexture"].is_on());
        Self { saved, is_linear_space, srgb, mipmaps: !mipmaps["enableMipMap"].is_off() }
    }

    /// Before Unity 5.5 the type was a preset, and the other settings said what was done.
    fn is_old(&self) -> bool {
        self.saved["textureShape"].is_null()
    }

    fn is_normal_map(&self) -> bool {
        let bump = &self.saved["bumpmap"];
        let by_old_settings =
            self.is_old() && (bump["externalNormalMap"].is_on() || bump["convertToNormalMap"].is_on());
        self.saved["textureType"].integer() == Some(NORMAL_MAP) || by_old_settings
    }

    /// The desktop's setting, if it overrides the default.
    fn max_size(&self) -> u32 {
        let platforms = self.saved["platformSettings"].or(&self.saved["buildTargetSettings"]).items();
        let named = |name: &str| platforms.iter().find(|platform| platform["buildTarget"].text() == name);
        let desktop = named("Standalone").filter(|platform| !platform["overridden"].is_off());
        let size =
            desktop.or_else(|| named("DefaultTexturePlatform")).unwrap_or(self.saved)["maxTextureSize"].integer();
        size.map_or(MAX_SIZE, |size| size.clamp(1, MAX_SIZE.into()) as u32)
    }

    pub fn shape(&self) -> Shape {
        match self.saved["textureShape"].integer().unwrap_or(1 + i64::from(self.saved["generateCubemap"].is_on())) {
            2 => Shape::Cube,
            4 => Shape::Array,
            8 => Shape::Volume,
            _ => Shape::Flat,
        }
    }

    pub fn apply(&self, picture: DynamicImage) -> Result<Texture, String> {
        let (kind, layers) = match self.shape() {
            Shape::Cube => {
                (TextureKind::Cube, cube::faces(&picture, self.saved["generateCubemap"].count(), self.max_size()))
            }
            Shape::Array => (TextureKind::Flat, self.cells(&picture)?),
            Shape::Volume => (TextureKind::Volume, self.cells(&picture)?),
            _ => (TextureKind::Flat, vec![picture]),
        };
        let import = Import {
            srgb: self.srgb && self.is_linear_space,
            encodes_floats: self.srgb && !self.is_linear_space,
            normal_map: self.is_normal_map(),
            mipmaps: false,
        };
        let layer = |picture| import.store(self.channels(self.resized(picture)), kind);
        Ok(Texture {
            is_array: self.shape() == Shape::Array,
            ..Texture::new(kind, layers.into_iter().map(layer).collect(), self.mipmaps)
        })
    }

    /// The layers of an array or a volume, which lie in rows from the top left.
    fn cells(&self, picture: &DynamicImage) -> Result<Vec<DynamicImage>, String> {
        let [columns, rows] =
            ["flipbookColumns", "flipbookRows"].map(|key| self.saved[key].count().clamp(1, 1 << 15) as u32);
        let (width, height) = (picture.width() / columns, picture.height() / rows);
        if width == 0 || height == 0 || (columns * rows) as usize > shadelab_device::MAX_LAYERS {
            return Err(format!("it cannot be cut into {columns} columns and {rows} rows"));
        }
        let cell = |index| picture.crop_imm(index % columns * width, index / columns * height, width, height);
        Ok((0..columns * rows).map(cell).collect())
    }

    fn resized(&self, picture: DynamicImage) -> DynamicImage {
        let rounded = [picture.width(), picture.height()].map(|side| match self.saved["nPOTScale"].count() {
            1 => nearest_power_of_two(side),
            2 => side.next_power_of_two(),
            3 => 1 << side.ilog2(),
            _ => side,
        });
        let scale = (self.max_size() as f32 / rounded[0].max(rounded[1]) as f32).min(1.0);
        let [width, height] = rounded.map(|side| ((side as f32 * scale).round() as u32).max(1));
        if (width, height) == picture.dimensions() {
            picture
        } else if is_float(&picture) {
            // The library's filters clamp floats to 1, so the picture is dimmed for them.
            let mut floats = picture.into_rgba32f();
            let peak = floats.iter().copied().filter(|value| value.is_finite()).fold(1.0, f32::max);
            floats.iter_mut().for_each(|value| *value /= peak);
            let mut floats = image::imageops::resize(&floats, width, height, FilterType::Triangle);
            floats.iter_mut().for_each(|value| *value *= peak);
            floats.into()
        } else {
            picture.resize_exact(width, height, FilterType::CatmullRom)
        }
    }

    /// Alpha from its source, normals from heights, and channels where the settings put them.
    fn channels(&self, picture: DynamicImage) -> DynamicImage {
        let (saved, width) = (self.saved, picture.width() as usize);
        if is_float(&picture) && !self.is_normal_map() {
            let mut floats = picture.into_rgba32f();
            self.rearrange(floats.as_chunks_mut().0, width, 1.0, |[red, green, blue, _]| (red + green + blue) / 3.0);
            return floats.into();
        }
        let mut bytes = picture.into_rgba8();
        if self.is_normal_map() && saved["bumpmap"]["convertToNormalMap"].is_on() {
            let bump = &saved["bumpmap"];
            bytes = normals_of(&bytes, bump["heightScale"].number().unwrap_or(0.25), bump["normalMapFilter"].is_on());
        }
        self.rearrange(bytes.as_chunks_mut().0, width, 255, |texel| (grey(texel) * 255.0).round() as u8);
        bytes.into()
    }

    fn rearrange<T: Channel>(&self, texels: &mut [[T; 4]], width: usize, one: T, grey: fn([T; 4]) -> T) {
        let (saved, zero) = (self.saved, T::default());
        let alpha_source = saved["alphaUsage"].integer().unwrap_or(1 + i64::from(saved["grayScaleToAlpha"].is_on()));
        let is_single = saved["textureType"].integer() == Some(SINGLE_CHANNEL);
        let mut change =
            |change: &dyn Fn([T; 4]) -> [T; 4]| texels.iter_mut().for_each(|texel| *texel = change(*texel));
        match alpha_source {
            0 => change(&|[red, green, blue, _]| [red, green, blue, one]),
            2 => change(&|texel @ [red, green, blue, _]| [red, green, blue, grey(texel)]),
            _ => {}
        }
        if self.is_normal_map() && saved["bumpmap"]["flipGreenChannel"].is_on() {
            change(&|[red, green, blue, alpha]| [red, one - green, blue, alpha]);
        }
        if let Some(swizzle) = saved["swizzle"].integer().filter(|&swizzle| swizzle != NO_SWIZZLE) {
            change(&|texel| (swizzle as u32).to_le_bytes().map(|source| swizzled(texel, source, one)));
        }
        match saved["singleChannelComponent"].is_on() {
            true if is_single => change(&|texel| [texel[0], zero, zero, one]),
            false if is_single => change(&|texel| [zero, zero, zero, texel[3]]),
            _ => {}
        }
        if saved["alphaIsTransparency"].is_on() && !is_single {
            spread_colors(texels, width);
        }
    }
}

/// Gives each clear texel the colour of the nearest one that shows, so that filtering draws no fringe.
fn spread_colors<T: Channel>(texels: &mut [[T; 4]], width: usize) {
    let mut is_colored: Vec<_> = texels.iter().map(|texel| texel[3] > T::default()).collect();
    if !is_colored.contains(&false) {
        return;
    }
    let mut waiting: VecDeque<_> = (0..texels.len() as u32).filter(|&at| is_colored[at as usize]).collect();
    while let Some(at) = waiting.pop_front().map(|at| at as usize) {
        let (column, [red, green, blue, _]) = (at % width, texels[at]);
        let beside = [(column > 0).then(|| at - 1), (column + 1 < width).then_some(at + 1)];
        for next in beside.into_iter().chain([at.checked_sub(width), Some(at + width)]).flatten() {
            if is_colored.get(next) == Some(&false) {
                (is_colored[next], texels[next]) = (true, [red, green, blue, T::default()]);
                waiting.push_back(next as u32);
            }
        }
    }
}

pub fn is_float(picture: &DynamicImage) -> bool {
    matches!(picture, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_))
}

pub fn nearest_power_of_two(side: u32) -> u32 {
    let below = 1 << side.max(1).ilog2();
    if side.saturating_sub(below) * 2 < below { below } else { below * 2 }
}

fn grey([red, green, blue, _]: [u8; 4]) -> f32 {
    (f32::from(red) + f32::from(green) + f32::from(blue)) / (3.0 * 255.0)
}

/// A source is a channel, one minus a channel, 0 or 1.
fn swizzled<T: Channel>(texel: [T; 4], source: u8, one: T) -> T {
    match source {
        0..4 => texel[usize::from(source)],
        4..8 => one - texel[usize::from(source - 4)],
        8 => T::default(),
        _ => one,
    }
}

/// Takes brightness as height, in a picture that repeats.
fn normals_of(picture: &image::RgbaImage, bumpiness: f32, is_smooth: bool) -> image::RgbaImage {
    let (width, height) = picture.dimensions();
    let steepness = bumpiness * (width + height) as f32 / 16.0;
    image::RgbaImage::from_fn(width, height, |x, y| {
        let at = |right: i32, up: i32| {
            let column = (x as i32 + right).rem_euclid(width as i32);
            grey(picture[(column as u32, (y as i32 - up).rem_euclid(height as i32) as u32)].0)
        };
        // Sobel's filter, or the middle row of it.
        let weights = if is_smooth { [0.25, 0.5, 0.25] } else { [0.0, 1.0, 0.0] };
        let slope =
            |rise: &dyn Fn(i32) -> f32| (-1..=1).zip(weights).map(|(side, weight)| rise(side) * weight).sum::<f32>();
        let slopes = [slope(&|side| at(1, side) - at(-1, side)), slope(&|side| at(side, 1) - at(side, -1))];
        let normal = Vec3::new(-slopes[0] * steepness / 2.0, -slopes[1] * steepness / 2.0, 1.0).normalize();
        (normal * 127.5 + 127.5).extend(255.0).to_array().map(|value| value.round() as u8).into()
    })
}
