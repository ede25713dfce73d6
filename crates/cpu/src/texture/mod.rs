//! Textures laid out for sampling.
//!
//! Every layer has a border of one texel: the opposite edge, or for a cube the neighbouring face. So the two texels of
//! a row that bilinear filtering blends are always side by side and come in one load, whatever the wrap mode. Bytes
//! are widened to 15 bits of linear light, which takes sRGB decoding out of the sampler. The smaller mip levels lie side
//! by side under the first, so that the next row is equally far in all of them.

mod anisotropic;
mod cube;
mod filter;
mod in_place;
mod levels;
mod read;
mod request;
mod screen;
mod staged;
mod unfiltered;

use std::sync::Arc;

use rayon::prelude::*;
use shadelab_device::{Format, Image, Pixels, TextureKind, srgb_to_linear};

use self::levels::LevelTable;
pub use self::staged::Plan;
use crate::memory::Memory;
use crate::target::plane::Plane;

/// What 1.0 is in a fixed-point texel. Bytes convert exactly.
const FIXED_ONE: f32 = 255.0 * 128.0;

pub struct SampledTexture {
    /// Four floats a texel, and not four 16-bit numbers.
    is_float: bool,
    /// That of a target whose own memory this is.
    format: Option<Format>,
    memory: Arc<Memory>,
    /// Words from one row to the next.
    pitch: usize,
    levels: LevelTable,
    /// Two with the same number have each texel at the same place.
    layout: u64,
    /// The colour of a texture that is one texel, as the defaults of most slots are.
    only_color: Option<[f32; 4]>,
}

impl SampledTexture {
    pub fn new(kind: TextureKind, levels: &[Vec<Image>]) -> Self {
        let is_float = matches!(levels[0][0].pixels, Pixels::Floats(_));
        let texel_words = if is_float { 4 } else { 2 };
        let (row_texels, mut table) = (levels[0][0].size[0] as usize + 2, Vec::new());
        // The first row of the current shelf of levels, the row after it, and its first free column.
        let (mut top, mut bottom, mut left) = (0, 0, 0);
        for layers in levels {
            let [width, height] = layers[0].size.map(|side| side as usize + 2);
            if left + width > row_texels {
                (top, left) = (bottom, 0);
            }
            table.push((layers[0].size, (top * row_texels + left) as u32, layers.len() as u32));
            (bottom, left) = (bottom.max(top + height * layers.len()), left + width);
        }
        // A load of two texels may start at the last.
        let (pitch, mut memory) = (row_texels * texel_words, Memory::new(bottom * row_texels * texel_words + 2));
        for (layers, &(_, first, _)) in levels.iter().zip(&table) {
            fill_level(kind, layers, row_texels, &mut memory[first as usize * texel_words..bottom * pitch]);
        }
        let only_color = (table[..] == [([1, 1], 0, 1)]).then(|| {
            let words = &memory[..texel_words];
            std::array::from_fn(|channel| match is_float {
                true => f32::from_bits(words[channel]),
                false => f32::from(bytemuck::cast_slice::<_, u16>(words)[channel]) * (1.0 / FIXED_ONE),
            })
        });
        Self {
            is_float,
            format: None,
            memory: Arc::new(memory),
            pitch,
            layout: layout(&table, texel_words),
            levels: LevelTable::new(&table),
            only_color,
        }
    }

    pub fn in_place(plane: &Plane, layers: u32) -> Self {
        let pitch = plane.size[0] as usize * plane.layout.lines();
        let table = [(plane.size, 0, layers)];
        let (format, memory) = (Some(plane.layout.format), plane.memory.clone());
        Self {
            is_float: true,
            format,
            memory,
            pitch,
            layout: layout(&table, 8 + plane.layout.lines()),
            levels: LevelTable::new(&table),
            only_color: None,
        }
    }
}

/// `storage` is under 16, and tells the ways of storing a texel apart.
fn layout(levels: &[([u32; 2], u32, u32)], storage: usize) -> u64 {
    let ([width, height], _, layers) = levels[0];
    let fields = [(width, 15), (height, 15), (layers, 12), (levels.len() as u32, 4), (storage as u32, 4)];
    fields.into_iter().fold(0, |all, (field, bits)| all << bits | u64::from(field))
}

fn fill_level(kind: TextureKind, layers: &[Image], row_texels: usize, words: &mut [u32]) {
    match layers[0].pixels {
        Pixels::Floats(_) => {
            let texels =
                layers.iter().map(|layer| if let Pixels::Floats(data) = &layer.pixels { &data[..] } else { &[] });
            fill(
                kind,
                layers[0].size,
                &texels.collect::<Vec<_>>(),
                (bytemuck::cast_slice_mut::<_, [f32; 4]>(words), row_texels),
                |texel| texel,
                |[a, b, c]| std::array::from_fn(|channel| (a[channel] + b[channel] + c[channel]) / 3.0),
            );
        }
        Pixels::Bytes { srgb, .. } => {
            let widen = |byte: usize| {
                if srgb { (srgb_to_linear(byte as f32 / 255.0) * FIXED_ONE).round() as u16 } else { byte as u16 * 128 }
            };
            let color: [u16; 256] = std::array::from_fn(widen);
            let convert = |[r, g, b, a]: [u8; 4]| {
                [color[usize::from(r)], color[usize::from(g)], color[usize::from(b)], u16::from(a) * 128]
            };
            let texels =
                layers.iter().map(|layer| if let Pixels::Bytes { data, .. } = &layer.pixels { &data[..] } else { &[] });
            let mean = |three: [[u16; 4]; 3]| {
                std::array::from_fn(|channel| {
                    (three.iter().map(|texel| u32::from(texel[channel])).sum::<u32>() / 3) as u16
                })
            };
            fill(
                kind,
                layers[0].size,
                &texels.collect::<Vec<_>>(),
                (bytemuck::cast_slice_mut(words), row_texels),
                convert,
                mean,
            );
        }
    }
}

fn fill<T: Copy + Sync, U: Send>(
    kind: TextureKind,
    size: [u32; 2],
    layers: &[&[T]],
    (bordered, row_texels): (&mut [U], usize),
    convert: impl Fn(T) -> U + Sync,
    mean: impl Fn([U; 3]) -> U + Sync,
) {
    let [width, height] = size.map(|side| side as i32);
    let texel = |layer: usize, x: i32, y: i32| {
        let (layer, x, y) = match kind {
            TextureKind::Cube => cube::across_edge(layer, x, y, width),
            _ => (layer, x.rem_euclid(width), y.rem_euclid(height)),
        };
        convert(layers[layer][(y * width + x) as usize])
    };
    let rows = bordered.par_chunks_mut(row_texels).take(layers.len() * (height as usize + 2));
    rows.with_min_len(64).enumerate().for_each(|(index, row)| {
        let row = &mut row[..width as usize + 2];
        let (layer, y) = (index / (height as usize + 2), (index % (height as usize + 2)) as i32 - 1);
        if (0..height).contains(&y) {
            let source = &layers[layer][(y * width) as usize..][..width as usize];
            row[1..].iter_mut().zip(source).for_each(|(target, &own)| *target = convert(own));
            (row[0], row[width as usize + 1]) = (texel(layer, -1, y), texel(layer, width, y));
        } else {
            row.iter_mut().zip(-1..).for_each(|(target, x)| *target = texel(layer, x, y));
            // Only three faces meet at a cube's corner, so the fourth texel is their mean.
            if kind == TextureKind::Cube {
                let inner_y = y.clamp(0, height - 1);
                for (x, inner_x) in [(-1, 0), (width, width - 1)] {
                    let around = [(inner_x, inner_y), (x, inner_y), (inner_x, y)];
                    row[(x + 1) as usize] = mean(around.map(|(x, y)| texel(layer, x, y)));
                }
            }
        }
    });
}
