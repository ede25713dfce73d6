//! Pixels for textures: decoded from files, or Unity's built-in ones.

use std::mem::discriminant;
use std::path::PathBuf;
use std::sync::Arc;

use image::DynamicImage;
use rayon::prelude::*;
use shadelab_device::{Image, MAX_LAYERS, MAX_SIZE, Pixels, Texture, TextureKind, linear_to_srgb};
use shadelab_source::{Code, Diagnostic, FileSystem, Span};

use crate::{TextureSource, decode_picture, picture_size, read_asset};

/// In all the layers of a texture: as many as the largest picture has.
const MAX_TEXELS: u64 = MAX_SIZE as u64 * MAX_SIZE as u64;

/// How a picture becomes a texture.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Import {
    /// Whether sampling decodes it. A normal map is never decoded.
    pub srgb: bool,
    /// Whether an HDR picture's linear light is made sRGB, as shaders in gamma space expect of a colour.
    pub encodes_floats: bool,
    pub normal_map: bool,
    pub mipmaps: bool,
}

/// Loads a texture that is made of picture files, or is in memory already.
pub fn load_texture(
    files: &dyn FileSystem,
    source: &TextureSource,
    import: Import,
    asked_at: Span,
) -> Result<Arc<Texture>, Diagnostic> {
    let refuse = |code, message: String| Err(Diagnostic::error(code, asked_at, message));
    let kind = match source {
        TextureSource::Memory(texture) => return Ok(Arc::clone(texture)),
        TextureSource::Cube(_) | TextureSource::CubeArray(_) => TextureKind::Cube,
        TextureSource::Volume(_) => TextureKind::Volume,
        _ => TextureKind::Flat,
    };
    let paths = source.paths();
    let Some((first, rest)) = paths.split_first() else {
        return refuse(Code::InvalidValue, "this texture has no picture to load".into());
    };
    // The first picture sets the size, so that no memory is spent on others that would be refused.
    let load = |path: &PathBuf, wanted: Option<[u32; 2]>| {
        let check = |size @ [width, height]: [u32; 2]| {
            let [own_width, own_height] = wanted.unwrap_or(if kind == TextureKind::Cube { [width; 2] } else { size });
            let (count, path) = (paths.len(), path.display());
            if size != [own_width, own_height] {
                let rule = if kind == TextureKind::Cube { "a cube's faces must be squares" } else { "layers must be" };
                let found = format!("`{path}` is {width}x{height} and not {own_width}x{own_height}");
                Err((Code::InvalidValue, format!("{rule} of one size, but {found}")))
            } else if count > MAX_LAYERS || count as u64 * u64::from(width * height) > MAX_TEXELS {
                let limit = format!("a texture may have {MAX_LAYERS} pictures and {MAX_TEXELS} texels");
                Err((Code::LimitExceeded, format!("{limit}, and this has {count} of {width}x{height}")))
            } else {
                Ok(())
            }
        };
        let bytes = read_asset(files, path, asked_at)?;
        check(picture_size(&bytes, path, asked_at)?).map_err(|(code, why)| Diagnostic::error(code, asked_at, why))?;
        Ok::<_, Diagnostic>(import.store(decode_picture(&bytes, path, asked_at)?, kind))
    };
    let first = load(first, None)?;
    // Gathered in order first, so that the same error is reported on every run.
    let rest: Vec<_> = rest.par_iter().map(|path| load(path, Some(first.size))).collect();
    let layers: Vec<_> = std::iter::once(Ok(first)).chain(rest).collect::<Result<_, _>>()?;
    if layers.iter().any(|layer| discriminant(&layer.pixels) != discriminant(&layers[0].pixels)) {
        return refuse(Code::InvalidValue, "some of this texture's pictures are HDR and some are not".into());
    }
    let is_array = matches!(source, TextureSource::Array(_) | TextureSource::CubeArray(_));
    Ok(Arc::new(Texture { is_array, ..Texture::new(kind, layers, import.mipmaps) }))
}

impl Import {
    /// A picture as one layer of a texture. An HDR picture keeps its floats.
    pub fn store(self, mut picture: DynamicImage, kind: TextureKind) -> Image {
        let size = [picture.width(), picture.height()];
        if kind != TextureKind::Cube {
            picture.apply_orientation(image::metadata::Orientation::FlipVertical);
        }
        if !self.normal_map && matches!(picture, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) {
            let mut data = texels(picture.into_rgba32f().into_raw());
            if self.encodes_floats {
                data.iter_mut().flat_map(|texel| &mut texel[..3]).for_each(|value| *value = linear_to_srgb(*value));
            }
            return Image { size, pixels: Pixels::Floats(data) };
        }
        let mut data = texels(picture.into_rgba8().into_raw());
        if self.normal_map {
            // Unity's desktop layout, DXT5nm, which shaders that unpack `.wy` by hand rely on.
            data.iter_mut().for_each(|texel| *texel = [255, texel[1], texel[1], texel[0]]);
        }
        Image { size, pixels: Pixels::Bytes { srgb: self.srgb && !self.normal_map, data } }
    }
}

fn texels<T: bytemuck::Pod>(channels: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::cast_slice_box(channels.into_boxed_slice()).into_vec()
}

/// The texture that a property names as its default, such as `"white"`.
pub fn default_texture(name: &str, linear_space: bool) -> Image {
    match name.to_ascii_lowercase().as_str() {
        "white" => Image::filled([255; 4], false),
        "black" | "blackcube" => Image::filled([0; 4], false),
        "red" => Image::filled([255, 0, 0, 0], false),
        "bump" => Image::filled([128, 128, 255, 255], false),
        "lineargray" | "lineargrey" => Image::filled([128; 4], false),
        "grayscaleramp" => {
            let data = (0..=255).map(|level| [level; 4]).collect();
            Image { size: [256, 1], pixels: Pixels::Bytes { srgb: linear_space, data } }
        }
        _ => Image::filled([128; 4], linear_space),
    }
}
