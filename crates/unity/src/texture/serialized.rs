//! Textures whose texels are saved in an asset: `Texture2D`, `Cubemap`, `Texture2DArray` and `Texture3D`.

use half::f16;
use shadelab_device::{Image, MAX_LAYERS, MAX_SIZE, Pixels, Texture, TextureKind};

use crate::file::Object;

/// How many bytes a channel has (a byte, a half or a float), and which stored channel gives red, green, blue and alpha.
type Format = (usize, [Option<usize>; 4]);

const R: [Option<usize>; 4] = [Some(0), None, None, None];
const RG: [Option<usize>; 4] = [Some(0), Some(1), None, None];
const RGB: [Option<usize>; 4] = [Some(0), Some(1), Some(2), None];
const RGBA: [Option<usize>; 4] = [Some(0), Some(1), Some(2), Some(3)];

/// By Unity's `TextureFormat`.
fn texture_format(number: i64) -> Option<Format> {
    Some(match number {
        1 => (1, [None, None, None, Some(0)]),
        3 => (1, RGB),
        4 => (1, RGBA),
        5 => (1, [Some(1), Some(2), Some(3), Some(0)]),
        14 => (1, [Some(2), Some(1), Some(0), Some(3)]),
        15..=20 => (if number < 18 { 2 } else { 4 }, [R, RG, RGBA][number as usize % 3]),
        62 => (1, RG),
        63 => (1, R),
        _ => return None,
    })
}

/// By Unity's `GraphicsFormat`, whose first four are sRGB.
fn graphics_format(number: i64) -> Option<Format> {
    let size = match number {
        1..=8 => 1,
        45..=48 => 2,
        49..=52 => 4,
        54 => return Some((1, [None, None, None, Some(0)])),
        _ => return None,
    };
    Some((size, [R, RG, RGB, RGBA][(number as usize - 1) % 4]))
}

/// The error says why it cannot be read.
pub fn read(object: &Object, is_linear_space: bool) -> Result<Texture, String> {
    let fields = &*object.fields;
    let (kind, layers) = match &*object.class {
        "Texture2D" => (TextureKind::Flat, 1),
        "Cubemap" => (TextureKind::Cube, 6),
        "Texture2DArray" => (TextureKind::Flat, fields["m_Depth"].count()),
        "Texture3D" => (TextureKind::Volume, fields["m_Depth"].count()),
        class => return Err(format!("a {class} is not read as a texture")),
    };
    let number = fields["m_TextureFormat"].or(&fields["m_Format"]).integer().unwrap_or(0);
    // Since 2019, arrays and volumes have a `GraphicsFormat`, after their colour space.
    let position = |key: &str| fields.entries().iter().position(|(own, _)| **own == *key);
    let is_graphics_format =
        position("m_ColorSpace").zip(position("m_Format")).is_some_and(|(space, format)| space < format);
    let format = if is_graphics_format { graphics_format(number) } else { texture_format(number) };
    let (channel_size, channels) = format.ok_or(format!("its texels are compressed or packed (format {number})"))?;
    let srgb = is_linear_space && if is_graphics_format { number <= 4 } else { fields["m_ColorSpace"].is_on() };

    let [width, height] = [fields["m_Width"].count(), fields["m_Height"].count()];
    let (bytes, texel_size) = (fields["_typelessdata"].bytes(), channel_size * channels.iter().flatten().count());
    let is_sane = [width, height].iter().all(|side| (1..=MAX_SIZE as usize).contains(side))
        && (1..=MAX_LAYERS).contains(&layers)
        && (kind != TextureKind::Cube || width == height);
    if !is_sane || bytes.len() / layers < width * height * texel_size {
        return Err("it does not hold the texels that its size needs".into());
    }
    // A volume has all its slices before their mipmaps, and other layers each have theirs after them.
    let layer_size = width * height * texel_size;
    let stride = if kind == TextureKind::Volume { layer_size } else { bytes.len() / layers };
    let layer = |index: usize| {
        let texels = bytes[index * stride..][..layer_size].chunks_exact(texel_size);
        let pixels = if channel_size == 1 {
            let data = texels.map(|texel| gather(channels, 255, |channel| texel[channel])).collect();
            Pixels::Bytes { srgb, data }
        } else {
            let float = |texel: &[u8], channel: usize| match texel[channel * channel_size..][..channel_size] {
                [first, second, third, fourth] => f32::from_le_bytes([first, second, third, fourth]),
                ref half => f16::from_le_bytes([half[0], half[1]]).to_f32(),
            };
            Pixels::Floats(texels.map(|texel| gather(channels, 1.0, |channel| float(texel, channel))).collect())
        };
        Image { size: [width as u32, height as u32], pixels }
    };
    let mipmaps = fields["m_MipCount"].count() > 1 || fields["m_MipMap"].is_on();
    Ok(Texture {
        is_array: &*object.class == "Texture2DArray",
        ..Texture::new(kind, (0..layers).map(layer).collect(), mipmaps)
    })
}

fn gather<T: Copy + Default>(channels: [Option<usize>; 4], opaque: T, read: impl Fn(usize) -> T) -> [T; 4] {
    std::array::from_fn(|index| channels[index].map_or(if index == 3 { opaque } else { T::default() }, &read))
}
