use std::sync::LazyLock;

use crate::srgb_to_linear;

#[derive(Clone, PartialEq, Debug)]
pub enum Pixels {
    Bytes { srgb: bool, data: Vec<[u8; 4]> },
    Floats(Vec<[f32; 4]>),
}

/// Rows of RGBA pixels, from v = 0 upwards: in Unity's convention, the bottom of a picture comes first.
#[derive(Clone, PartialEq, Debug)]
pub struct Image {
    pub size: [u32; 2],
    pub pixels: Pixels,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TextureKind {
    /// One 2D layer, or an array of them.
    Flat,
    /// Layers in sixes: +X, -X, +Y, -Y, +Z, -Z. Unlike other images, a face has its top row first.
    Cube,
    Volume,
}

impl TextureKind {
    /// Whether only an array has so many layers.
    pub fn is_array(self, layers: u32) -> bool {
        match self {
            Self::Flat => layers > 1,
            Self::Cube => layers > 6,
            Self::Volume => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub kind: TextureKind,
    /// Whether shaders take it as an array, which may have just one element.
    pub is_array: bool,
    /// The layers of each mip level, all of one pixel type.
    pub levels: Vec<Vec<Image>>,
}

impl Texture {
    /// With `mipmaps`, each level is a box-filtered half of the one before, averaged in linear light.
    pub fn new(kind: TextureKind, layers: Vec<Image>, mipmaps: bool) -> Self {
        let is_array = kind.is_array(layers.len() as u32);
        let halve = |layers: &Vec<Image>| {
            let depth = if kind == TextureKind::Volume { layers.len().min(2) } else { 1 };
            let halves = layers.chunks_exact(depth).map(|slab| Image::halved(&slab[0], &slab[depth - 1]));
            (mipmaps && (layers[0].size != [1, 1] || depth > 1)).then(|| halves.collect())
        };
        Self { kind, is_array, levels: std::iter::successors(Some(layers), halve).collect() }
    }

    /// The smallest of its kind, with one image on every face.
    pub fn repeating(kind: TextureKind, image: Image) -> Self {
        Self::new(kind, vec![image; if kind == TextureKind::Cube { 6 } else { 1 }], false)
    }
}

/// Each sRGB byte in linear light, as sixteen bits.
static DECODED: LazyLock<[u16; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| (srgb_to_linear(byte as f32 / 255.0) * 65535.0).round() as u16));

/// The nearest sRGB byte to each linear value, by its top thirteen bits.
static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut table = Vec::with_capacity(8192);
    for byte in 0..=255u8 {
        table.resize(((srgb_to_linear((f32::from(byte) + 0.5) / 255.0) * 8192.0).round() as usize).min(8192), byte);
    }
    table
});

impl Image {
    pub fn filled(color: [u8; 4], srgb: bool) -> Self {
        Self { size: [1, 1], pixels: Pixels::Bytes { srgb, data: vec![color] } }
    }

    /// The next mip level of two slices of a volume, or of one image given twice.
    fn halved(front: &Self, back: &Self) -> Self {
        let pixels = match (&front.pixels, &back.pixels) {
            (Pixels::Bytes { srgb, data: front_data }, Pixels::Bytes { data: back_data, .. }) => {
                let (decoded, encoded) = (&*DECODED, &*ENCODED);
                let data = reduce(front.size, [front_data, back_data], |texels, channel| {
                    let (values, count) = (texels.iter().map(|texel| texel[channel]), texels.len() as u32);
                    match *srgb && channel < 3 {
                        true => {
                            encoded[(values.map(|byte| u32::from(decoded[usize::from(byte)])).sum::<u32>() / count / 8)
                                as usize]
                        }
                        false => ((values.map(u32::from).sum::<u32>() + count / 2) / count) as u8,
                    }
                });
                Pixels::Bytes { srgb: *srgb, data }
            }
            (Pixels::Floats(front_data), Pixels::Floats(back_data)) => {
                Pixels::Floats(reduce(front.size, [front_data, back_data], |texels, channel| {
                    texels.iter().map(|texel| texel[channel]).sum::<f32>() / texels.len() as f32
                }))
            }
            _ => panic!("the layers of a texture have one pixel type"),
        };
        Self { size: front.size.map(|side| (side / 2).max(1)), pixels }
    }
}

/// Makes each channel of each 2x2 block (of both slices, if they differ) one value.
fn reduce<T: Copy>(size: [u32; 2], slices: [&[[T; 4]]; 2], average: impl Fn(&[[T; 4]], usize) -> T) -> Vec<[T; 4]> {
    let [width, height] = size.map(|side| side as usize);
    let mut halved = Vec::with_capacity(width * height / 4);
    for y in 0..(height / 2).max(1) {
        let rows = slices.map(|slice| [2 * y, (2 * y + 1).min(height - 1)].map(|row| &slice[row * width..][..width]));
        halved.extend((0..(width / 2).max(1)).map(|x| {
            let (left, right) = (2 * x, (2 * x + 1).min(width - 1));
            let block = |[lower, upper]: [&[[T; 4]]; 2]| [lower[left], lower[right], upper[left], upper[right]];
            let texel =
                |texels: &[[T; 4]]| [average(texels, 0), average(texels, 1), average(texels, 2), average(texels, 3)];
            if std::ptr::eq(slices[0], slices[1]) {
                texel(&block(rows[0]))
            } else {
                texel(rows.map(block).as_flattened())
            }
        }));
    }
    halved
}

#[cfg(test)]
mod tests {
    use super::*;

    fn smallest_level(srgb: bool, data: Vec<[u8; 4]>) -> Pixels {
        let image = Image { size: [data.len() as u32, 1], pixels: Pixels::Bytes { srgb, data } };
        Texture::new(TextureKind::Flat, vec![image], true).levels.pop().unwrap().remove(0).pixels
    }

    #[test]
    fn mipmaps_average_light_and_not_its_encoding() {
        // Half of full light is 0.7354 in sRGB.
        let expected = |srgb, grey| Pixels::Bytes { srgb, data: vec![[grey, grey, grey, 128]] };
        assert_eq!(smallest_level(true, vec![[0; 4], [255; 4]]), expected(true, 188));
        assert_eq!(smallest_level(false, vec![[0; 4], [255; 4]]), expected(false, 128));
    }

    #[test]
    fn a_flat_colour_is_the_same_at_every_level() {
        for byte in 0..=255 {
            assert_eq!(smallest_level(true, vec![[byte; 4]; 5]), Pixels::Bytes { srgb: true, data: vec![[byte; 4]] });
        }
    }
}
