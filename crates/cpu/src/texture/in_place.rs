//! Any read of a target where it lies: one mip level, in the target's own format, with no border.

use fearless_simd::Level as Instructions;
use shadelab_device::{Format, Sampler};
use shadelab_ir::TextureOp;

use super::filter::{weight, weighted};
use super::read::{Color, Reader, whole};
use super::request::{Operands, Point};
use super::{SampledTexture, cube};
use crate::kernel::TextureStep;
use crate::simd::*;
use crate::target::format::{Channel, is_bounded};

impl SampledTexture {
    pub(super) fn read_in_place(
        &self,
        instructions: Instructions,
        format: Format,
        (step, sampler): (&TextureStep, Sampler),
        frame: &mut [Lanes],
        count: usize,
    ) {
        let size = self.levels.size.map(|side| side as u32);
        with_simd!(instructions, simd => InPlace { reader: self.reader(simd, step.access, true, sampler), format, size }.batch(step, frame, count));
    }
}

#[derive(Clone, Copy)]
struct InPlace<'a, S> {
    reader: Reader<'a, S>,
    format: Format,
    size: [u32; 2],
}

/// The texels that a vector blends: upper left, upper right, lower left and lower right.
struct Corners<S: Simd> {
    /// The first word of each.
    at: [Lanes; 4],
    /// Of the right and the lower ones.
    weights: [F<S>; 2],
    /// Whether only the first counts.
    is_single: bool,
    reference: F<S>,
    /// The word of each that was last loaded, since several channels share one.
    fetched: (usize, [Lanes; 4]),
}

const UNFETCHED: (usize, [Lanes; 4]) = (usize::MAX, [Lanes([0; LANES]); 4]);

impl<S: Simd> InPlace<'_, S> {
    #[inline(always)]
    fn batch(self, step: &TextureStep, frame: &mut [Lanes], count: usize) {
        let (reader, simd, zero) = (self.reader, self.reader.simd, self.reader.splat(0.0));
        for vector in 0..count {
            if !frame[step.mask.at(vector)].mask(simd).any_true() {
                continue;
            }
            let (mut operands, op) = (Operands::new(step, frame, vector), reader.access.op);
            let (mut corners, inside) = match op {
                TextureOp::Size => {
                    reader.store(step, reader.size(operands.one().ints(simd)), frame, vector);
                    continue;
                }
                TextureOp::Load => {
                    let ([x, y, layer], _, inside) = reader.load_place(&mut operands);
                    let at = [Lanes::of::<S>(self.index(x, y, layer)); 4];
                    (Corners { at, weights: [zero; 2], is_single: true, reference: zero, fetched: UNFETCHED }, inside)
                }
                _ => match reader.point(&mut operands) {
                    point if op == TextureOp::Lod => {
                        reader.store(step, reader.report_lod(point.lod), frame, vector);
                        continue;
                    }
                    point => (self.corners(point), Mask::splat(simd, true)),
                },
            };
            let mut color: Color<S> = [zero; 4];
            for index in 0..4 {
                let wanted = match op {
                    TextureOp::Gather(channel) => index == usize::from(channel),
                    _ => step.results[index].is_some(),
                };
                if wanted {
                    let ([a, b, c, d], [across, down]) = (self.channel(&mut corners, index), corners.weights);
                    match op {
                        TextureOp::Gather(_) => color = [c, d, b, a],
                        _ if corners.is_single => color[index] = inside.select(a, zero),
                        _ => color[index] = weighted(weighted(a, b, across), weighted(c, d, across), down),
                    }
                }
            }
            reader.store(step, color, frame, vector);
        }
    }

    #[inline(always)]
    fn index(self, x: U<S>, y: U<S>, layer: U<S>) -> U<S> {
        (layer * self.size[1] + y) * self.reader.texture.pitch as u32 + x
    }

    #[inline(always)]
    fn corners(self, point: Point<S>) -> Corners<S> {
        let (reader, simd, [width, height]) = (self.reader, self.reader.simd, self.size);
        let (levels, access, pitch) = (reader.levels(I::splat(simd, 0)), reader.access, reader.texture.pitch as u32);
        let [x, y] = [reader.address(point, levels, 0), reader.address(point, levels, 1)];
        let layer =
            if reader.has_layers() { whole(point.layer.within(0.0, levels.layers - 1.0)) } else { U::splat(simd, 0) };
        let (right, lower) = (x >> 8, y >> 8);
        let first = self.index(right - 1, lower - 1, layer);
        let at = match ((right - 1).simd_lt(width - 1) & (lower - 1).simd_lt(height - 1)).all_true() {
            true => [
                Lanes::of::<S>(first),
                Lanes::of::<S>(first + 1),
                Lanes::of::<S>(first + pitch),
                Lanes::of::<S>(first + pitch + 1),
            ],
            false => over_edges(
                [Lanes::of::<S>(right), Lanes::of::<S>(lower), Lanes::of::<S>(layer)],
                self.size,
                pitch,
                access.dimension.is_cube(),
            ),
        };
        let is_gather = matches!(access.op, TextureOp::Gather(_));
        Corners {
            at,
            weights: [weight(x), weight(y)],
            is_single: reader.takes_nearest() || (!is_gather && ((x | y) & 255).simd_eq(0).all_true()),
            reference: if is_bounded(self.format) { point.reference.within(0.0, 1.0) } else { point.reference },
            fetched: UNFETCHED,
        }
    }

    /// One channel of each corner, or of the first if that is all that counts.
    #[inline(always)]
    fn channel(self, corners: &mut Corners<S>, index: usize) -> [F<S>; 4] {
        let (simd, channel) = (self.reader.simd, Channel::of(self.format, index));
        if std::mem::replace(&mut corners.fetched.0, channel.word) != channel.word {
            for (word, at) in corners.fetched.1.iter_mut().zip(&corners.at[..if corners.is_single { 1 } else { 4 }]) {
                *word = Lanes::of::<S>(gather(self.reader.words, at.words(simd) + channel.word as u32 * self.size[0]));
            }
        }
        self.reader.compared(channel.decode_four(simd, &corners.fetched.1), corners.reference)
    }
}

/// The corners of footprints that may reach over an edge, given the lower right ones.
#[inline(never)]
fn over_edges([right, lower, layers]: [Lanes; 3], size: [u32; 2], pitch: u32, is_cube: bool) -> [Lanes; 4] {
    let [width, height] = size.map(|side| side as i32);
    let index = |corner: usize, lane: usize| {
        let (x, y) = (right.0[lane] as i32 - 1 + corner as i32 % 2, lower.0[lane] as i32 - 1 + corner as i32 / 2);
        let (layer, x, y) = match layers.0[lane] as usize {
            layer if (0..width).contains(&x) && (0..height).contains(&y) => (layer, x, y),
            layer if is_cube => cube::across_edge(layer, x, y, width),
            layer => (layer, x.rem_euclid(width), y.rem_euclid(height)),
        };
        (layer as u32 * size[1] + y as u32).wrapping_mul(pitch).wrapping_add(x as u32)
    };
    std::array::from_fn(|corner| Lanes(std::array::from_fn(|lane| index(corner, lane))))
}
