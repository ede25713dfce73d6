//! Mip levels: where they lie, and which of them a pixel reads.

use shadelab_device::Filter;

use super::read::{Color, Reader};
use super::request::Vector;
use crate::simd::*;

/// A mip level for each lane.
#[derive(Clone, Copy)]
pub struct Levels<S: Simd> {
    pub size: [F<S>; 2],
    pub first: U<S>,
    pub layers: F<S>,
}

/// The same, with a lane for each level. Those past the last repeat it.
pub struct LevelTable {
    pub count: usize,
    /// Of the first level.
    pub size: [f32; 2],
    pub layers: f32,
    sizes: [Lanes; 2],
    firsts: Lanes,
    layer_counts: Lanes,
}

impl LevelTable {
    /// From each level's size, first texel and number of layers.
    pub fn new(levels: &[([u32; 2], u32, u32)]) -> Self {
        let column = |word: &dyn Fn(([u32; 2], u32, u32)) -> u32| {
            Lanes(std::array::from_fn(|level| word(levels[level.min(levels.len() - 1)])))
        };
        Self {
            count: levels.len(),
            size: levels[0].0.map(|side| side as f32),
            layers: levels[0].2 as f32,
            sizes: [0, 1].map(|axis| column(&|(size, ..)| (size[axis] as f32).to_bits())),
            firsts: column(&|(_, first, _)| first),
            layer_counts: column(&|(.., layers)| (layers as f32).to_bits()),
        }
    }
}

impl<S: Simd> Reader<'_, S> {
    #[inline(always)]
    pub fn levels(self, level: I<S>) -> Levels<S> {
        let LevelTable { sizes: [widths, heights], firsts, layer_counts, .. } = &self.texture.levels;
        let [width, height, first, layers] = pick([widths, heights, firsts, layer_counts], level.bitcast::<U<S>>());
        Levels { size: [width.bitcast(), height.bitcast()], first, layers: layers.bitcast() }
    }

    /// The first word of a texel, which is counted from the corner of its level's border.
    #[inline(always)]
    pub fn index(self, levels: Levels<S>, x: U<S>, row: U<S>) -> U<S> {
        ((levels.first + x) << if self.is_float { 2 } else { 1 }) + row * self.texture.pitch as u32
    }

    /// Whether the texture has slices, faces or an array's elements.
    #[inline(always)]
    pub fn has_layers(self) -> bool {
        self.access.dimension.coordinates() > 2 || self.access.dimension.is_array()
    }

    #[inline(always)]
    pub fn has_level(self, level: I<S>) -> Mask<S> {
        level.bitcast::<U<S>>().simd_lt(self.texture.levels.count as u32)
    }

    /// The finer of the levels to read, and the weight of the next.
    #[inline(always)]
    pub fn split_lod(self, lod: F<S>) -> (I<S>, F<S>) {
        let clamped = lod.within(0.0, (self.texture.levels.count as i32 - 1) as f32);
        match self.sampler.filter {
            Filter::Trilinear => (clamped.to_int(), clamped - clamped.floor()),
            _ => ((clamped + 0.5).to_int(), self.splat(0.0)),
        }
    }

    #[inline(always)]
    pub fn report_lod(self, lod: F<S>) -> Color<S> {
        let (level, fraction) = self.split_lod(lod);
        [level.to_float::<F<S>>() + fraction, lod, lod, lod]
    }

    /// The log of the longer of a pixel's two sides, in texels.
    #[inline(always)]
    pub fn lod(self, [along_x, along_y]: [Vector<S>; 2]) -> F<S> {
        log2_of_root(self.square(self.in_texels(along_x)).greater(self.square(self.in_texels(along_y))))
    }

    #[inline(always)]
    pub fn in_texels(self, [u, v, w]: Vector<S>) -> Vector<S> {
        let LevelTable { size: [width, height], layers, .. } = self.texture.levels;
        [u * width, v * height, w * if self.access.dimension.is_cube() { width } else { layers }]
    }

    /// Of a vector's length.
    #[inline(always)]
    pub fn square(self, vector: Vector<S>) -> F<S> {
        let mut square = self.splat(0.0);
        for &part in &vector[..self.access.dimension.axes()] {
            square = part.fma(part, square);
        }
        square
    }
}

/// A float's bits are nearly its log. A parabola through the powers of two takes the error below 0.005 levels.
#[inline(always)]
pub fn log2_of_root<S: Simd>(square: F<S>) -> F<S> {
    let bits: I<S> = square.greater(0.0).bitcast();
    let rough = (bits - (127 << 23)).to_float::<F<S>>() * (0.5 / (1 << 23) as f32);
    let mantissa: F<S> = ((bits & 0x7f_ffff) | (127 << 23)).bitcast();
    (mantissa - 1.0).fma(mantissa.fma(-0.1733, 0.3466), rough)
}
