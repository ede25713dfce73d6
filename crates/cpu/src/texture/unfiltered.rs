//! The reads that take no sampler: `Load` and `GetDimensions`.

use super::levels::Levels;
use super::read::{Color, Reader, whole};
use super::request::Operands;
use crate::simd::*;

impl<S: Simd> Reader<'_, S> {
    #[inline(always)]
    pub fn size(self, level: I<S>) -> Color<S> {
        let (levels, exists, zero) = (self.levels(level), self.has_level(level), self.splat(0.0));
        let layers = if self.access.dimension.is_cube() { levels.layers / 6.0 } else { levels.layers };
        let count = if self.access.dimension.is_multisampled() { 1 } else { self.texture.levels.count };
        [
            exists.select(levels.size[0], zero),
            exists.select(levels.size[1], zero),
            exists.select(layers, zero),
            self.splat(count as f32),
        ]
    }

    /// The column, row and layer of a load, its level, and whether they exist.
    #[inline(always)]
    pub fn load_place(self, operands: &mut Operands) -> ([U<S>; 3], Levels<S>, Mask<S>) {
        let (simd, dimension) = (self.simd, self.access.dimension);
        let mut at = [I::splat(simd, 0); 3];
        for coordinate in &mut at[..dimension.axes()] {
            *coordinate = operands.one().ints(simd);
        }
        if dimension.is_array() {
            at[2] = operands.one().ints(simd);
        }
        let level = operands.one().ints(simd) & if dimension.is_multisampled() { 0 } else { -1 };
        let (levels, mut inside) = (self.levels(level), self.has_level(level));
        for (coordinate, size) in at.iter_mut().zip([levels.size[0], levels.size[1], levels.layers]) {
            *coordinate += operands.one().ints(simd);
            inside &= coordinate.bitcast::<U<S>>().simd_lt(whole(size));
        }
        ([at[0].bitcast(), at[1].bitcast(), at[2].bitcast()], levels, inside)
    }

    /// Outside the texture it gives zero.
    #[inline(always)]
    pub fn load(self, operands: &mut Operands) -> Color<S> {
        let ([x, y, layer], levels, inside) = self.load_place(operands);
        let row = layer * (whole(levels.size[1]) + 2) + y + 1;
        let mut color = self.texel(self.index(levels, x + 1, row));
        for channel in &mut color {
            *channel = inside.select(*channel, self.splat(0.0));
        }
        color
    }
}
