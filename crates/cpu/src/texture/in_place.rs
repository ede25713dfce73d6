//! Reads of a target where it lies: one mip level, in the target's own format, with no border.

use fearless_simd::Level as Instructions;
use shadelab_device::{Compare, Filter, Format, Sampler, Wrap};
use shadelab_ir::{Dimension, Level, TextureAccess, TextureOp};

use super::levels::Levels;
use super::read::{Color, Reader, float, whole};
use super::request::{Operands, Point};
use super::{SampledTexture, cube};
use crate::kernel::TextureStep;
use crate::simd::*;
use crate::target::format::{Channel, is_normalized};
use crate::target::window::{LANE_X, LANE_Y};

impl SampledTexture {
    pub(super) fn read_in_place(
        &self,
        instructions: Instructions,
        format: Format,
        (step, sampler): (&TextureStep, Sampler),
        frame: &mut [Lanes],
        count: usize,
    ) {
        // With one level, it makes no difference how the level is chosen.
        const PLAIN: TextureAccess = TextureAccess::new(TextureOp::Sample(Level::Explicit), Dimension::D2);
        const SHADOW: TextureAccess = TextureAccess { compare: true, ..PLAIN };
        const CLAMP: [Wrap; 3] = [Wrap::Clamp; 3];
        const SOFT: Sampler =
            Sampler { filter: Filter::Bilinear, wrap: CLAMP, anisotropy: 0, compare: Compare::GreaterEqual };
        macro_rules! batch {
            ($simd:expr, $plain:expr, $access:expr, $sampler:expr, $format:expr) => {
                InPlace {
                    reader: self.reader($simd, $access, true, $sampler),
                    format: $format,
                    pitch: self.pitch,
                    size: [self.levels.size[0] as u32, self.levels.size[1] as u32],
                }
                .batch::<$plain>(step, frame, count)
            };
        }
        let mut access = step.access;
        if let TextureOp::Sample(level) = &mut access.op {
            *level = Level::Explicit;
        }
        let done = match (access, format, Sampler { anisotropy: 0, ..sampler }) {
            (SHADOW, Format::Depth, SOFT) => {
                with_best_simd!(instructions, simd => batch!(simd, true, SHADOW, SOFT, Format::Depth))
            }
            (PLAIN, _, Sampler { filter: Filter::Point, wrap: CLAMP, .. }) => {
                with_best_simd!(instructions, simd => batch!(simd, true, PLAIN, Sampler { filter: Filter::Point, ..SOFT }, format))
            }
            (PLAIN, Format::Rgba16Float, Sampler { wrap: CLAMP, .. }) => {
                with_best_simd!(instructions, simd => batch!(simd, true, PLAIN, SOFT, Format::Rgba16Float))
            }
            (PLAIN, ..) => with_best_simd!(instructions, simd => batch!(simd, true, PLAIN, sampler, format)),
            _ => None,
        };
        if done.is_none() {
            with_simd!(instructions, simd => batch!(simd, false, step.access, sampler, format));
        }
    }
}

#[derive(Clone, Copy)]
struct InPlace<'a, S> {
    reader: Reader<'a, S>,
    format: Format,
    size: [u32; 2],
    pitch: usize,
}

/// The texels that a vector blends: upper left, upper right, lower left and lower right.
#[derive(Clone, Copy)]
struct Corners<S: Simd> {
    /// The first word of each.
    at: [U<S>; 4],
    /// Of the right and the lower ones.
    weights: [F<S>; 2],
    /// Whether only the first counts.
    is_single: bool,
    /// Whether each right one that counts follows its left one in memory.
    are_pairs: bool,
    /// If they are pairs, and the upper left ones lie as the lanes of a block do: the first, and the step between rows.
    grid: Option<(usize, isize)>,
    reference: F<S>,
}

impl<S: Simd> InPlace<'_, S> {
    /// `PLAIN` promises a sample of a 2D texture with no offset.
    #[inline(always)]
    fn batch<const PLAIN: bool>(self, step: &TextureStep, frame: &mut [Lanes], count: usize) {
        let (reader, simd) = (self.reader, self.reader.simd);
        let (zero, levels) = (reader.splat(0.0), reader.levels(I::splat(simd, 0)));
        let (mut channels, results) = ([Channel::of(self.format, 0); 4], step.results);
        for (index, channel) in channels.iter_mut().enumerate() {
            *channel = Channel::of(self.format, index);
        }
        // Read once, since the compiler cannot tell that writing the frame leaves the step as it is.
        let (mask, mut plain) = (step.mask, [step.mask; 3]);
        if PLAIN {
            let count = 2 + usize::from(reader.access.compare);
            plain[..count].copy_from_slice(&step.operands[..count]);
        }
        for vector in 0..count {
            if !frame[mask.at(vector)].mask(simd).any_true() {
                continue;
            }
            let mut operands = Operands::new(step, frame, vector);
            let point = if PLAIN {
                let uvw = [frame[plain[0].at(vector)].floats(simd), frame[plain[1].at(vector)].floats(simd), zero];
                let reference = if reader.access.compare { frame[plain[2].at(vector)].floats(simd) } else { zero };
                Point { uvw, layer: zero, offset: [zero; 3], reference, lod: zero }
            } else if let Some(color) = self.unfiltered(&mut operands) {
                reader.store(step, color, frame, vector);
                continue;
            } else {
                reader.point(&mut operands)
            };
            let corners = self.corners(point, levels);
            match reader.access.op {
                TextureOp::Lod if !PLAIN => reader.store(step, reader.report_lod(point.lod), frame, vector),
                TextureOp::Gather(channel) if !PLAIN => {
                    let [upper_left, upper_right, lower_left, lower_right] = self.channel(&corners, channel.into());
                    reader.store(step, [lower_left, lower_right, upper_right, upper_left], frame, vector);
                }
                _ => {
                    // Channels that share a word share its load.
                    let mut fetched = (usize::MAX, [zero.bitcast(); 4]);
                    macro_rules! store {
                        ($index:expr) => {
                            if let Some(result) = results[$index] {
                                let channel = channels[$index];
                                if fetched.0 != channel.word {
                                    fetched = (channel.word, self.fetch(&corners, channel.word));
                                }
                                frame[result.first() + vector] = Lanes::of::<S>(self.filtered(&corners, channel, fetched.1));
                            }
                        };
                    }
                    if PLAIN && !reader.access.compare {
                        store!(0);
                        store!(1);
                        store!(2);
                        store!(3);
                    } else {
                        // A comparison has one result.
                        for index in 0..if reader.access.compare { 1 } else { 4 } {
                            store!(index);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn unfiltered(self, operands: &mut Operands) -> Option<Color<S>> {
        let (reader, zero) = (self.reader, self.reader.splat(0.0));
        match reader.access.op {
            TextureOp::Size => Some(reader.size(operands.one().ints(reader.simd))),
            TextureOp::Load => {
                let ([x, y, layer], _, inside) = reader.load_place(operands);
                let at = [self.index(x, y, layer); 4];
                let corners = Corners {
                    at,
                    weights: [zero; 2],
                    is_single: true,
                    are_pairs: false,
                    grid: grid(at[0]),
                    reference: zero,
                };
                let mut color = [zero; 4];
                for (channel, value) in color.iter_mut().enumerate() {
                    *value = inside.select(self.channel(&corners, channel)[0], zero);
                }
                Some(color)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn index(self, x: U<S>, y: U<S>, layer: U<S>) -> U<S> {
        (layer * self.size[1] + y) * self.pitch as u32 + x
    }

    #[inline(always)]
    fn corners(self, point: Point<S>, levels: Levels<S>) -> Corners<S> {
        let (reader, simd, [width, height]) = (self.reader, self.reader.simd, self.size);
        let access = reader.access;
        let [x, y] = [reader.address(point, levels, 0), reader.address(point, levels, 1)];
        let has_layers = access.dimension.coordinates() > 2 || access.dimension.is_array();
        let layer = if has_layers { whole(point.layer.within(0.0, levels.layers - 1.0)) } else { U::splat(simd, 0) };
        let (right, lower, is_gather) = (x >> 8, y >> 8, matches!(access.op, TextureOp::Gather(_)));
        let (first, pitch) = (self.index(right - 1, lower - 1, layer), self.pitch as u32);
        let mut at = [first, first + 1, first + pitch, first + pitch + 1];
        // Clamping gives no weight to what lies past the last texel.
        let is_clamped = reader.sampler.wrap[0] == Wrap::Clamp && reader.sampler.wrap[1] == Wrap::Clamp;
        let are_pairs = (is_clamped && !is_gather && !access.dimension.is_cube())
            || ((right - 1).simd_lt(width - 1) & (lower - 1).simd_lt(height - 1)).all_true();
        if !are_pairs {
            let places = [Lanes::of::<S>(right), Lanes::of::<S>(lower), Lanes::of::<S>(layer)];
            let [a, b, c, d] = over_edges(places, [width, height], pitch, access.dimension.is_cube());
            at = [a.words(simd), b.words(simd), c.words(simd), d.words(simd)];
        }
        let is_bounded = is_normalized(self.format) || self.format == Format::Depth;
        Corners {
            at,
            weights: [float(x & 255) * (1.0 / 256.0), float(y & 255) * (1.0 / 256.0)],
            is_single: reader.takes_nearest() || (!is_gather && ((x | y) & 255).simd_eq(0).all_true()),
            are_pairs,
            grid: if are_pairs && !access.compare { grid(first) } else { None },
            reference: if is_bounded { point.reference.within(0.0, 1.0) } else { point.reference },
        }
    }

    /// One channel of each corner, or of the first if that is all that counts.
    #[inline(always)]
    fn channel(self, corners: &Corners<S>, index: usize) -> [F<S>; 4] {
        let (channel, mut values) = (Channel::of(self.format, index), [corners.reference; 4]);
        for (value, word) in values.iter_mut().zip(self.fetch(corners, channel.word)) {
            *value = self.value(corners, channel, word);
        }
        values
    }

    #[inline(always)]
    fn value(self, corners: &Corners<S>, channel: Channel, word: U<S>) -> F<S> {
        let value = channel.decode(word);
        if self.reader.access.compare { self.reader.verdict(value, corners.reference) } else { value }
    }

    #[inline(always)]
    fn fetch(self, corners: &Corners<S>, word: usize) -> [U<S>; 4] {
        let (words, line) = (self.reader.words, word as u32 * self.size[0]);
        if let Some(texels) = self.fetch_grid(corners, line as usize) {
            texels
        } else if corners.is_single {
            [gather(words, corners.at[0] + line); 4]
        } else if corners.are_pairs {
            let (mut indices, pitch) = (Lanes::default(), self.pitch);
            indices.set_by_halves((corners.at[0] + line).min(last_index(words, pitch)));
            let [upper, lower] = load_quads(self.reader.simd, words, &indices, [0, pitch]);
            let (upper, lower) = (transpose_quads(upper), transpose_quads(lower));
            [upper[0], upper[1], lower[0], lower[1]]
        } else {
            let mut texels = corners.at;
            for texel in &mut texels {
                *texel = gather(words, *texel + line);
            }
            texels
        }
    }

    /// A picture that is read pixel for pixel, as effects and screen-space lighting do, takes a few loads of whole rows.
    #[inline(always)]
    fn fetch_grid(self, corners: &Corners<S>, line: usize) -> Option<[U<S>; 4]> {
        let ((first, step), Reader { simd, words, .. }) = (corners.grid?, self.reader);
        let (upper, lower) = (first + line, first + line + self.pitch);
        let upper_left = load_block(simd, words, upper, step)?;
        if corners.is_single {
            return Some([upper_left; 4]);
        }
        let upper_right = load_block(simd, words, upper + 1, step)?;
        Some([upper_left, upper_right, load_block(simd, words, lower, step)?, load_block(simd, words, lower + 1, step)?])
    }

    #[inline(always)]
    fn filtered(self, corners: &Corners<S>, channel: Channel, words: [U<S>; 4]) -> F<S> {
        if corners.is_single {
            return self.value(corners, channel, words[0]);
        }
        let mut values = [corners.reference; 4];
        for (value, &word) in values.iter_mut().zip(&words) {
            *value = self.value(corners, channel, word);
        }
        let ([a, b, c, d], [across, down]) = (values, corners.weights);
        match self.reader.access.compare {
            true => lerp(lerp(a, b, across), lerp(c, d, across), down),
            false => weighted(weighted(a, b, across), weighted(c, d, across), down),
        }
    }
}

#[inline(always)]
fn grid<S: Simd>(indices: U<S>) -> Option<(usize, isize)> {
    let (simd, indices): (S, I<S>) = (indices.simd, indices.bitcast());
    let (first, step) = (indices[0], indices[2].wrapping_sub(indices[0]));
    let expected = I::load_array(simd, LANE_Y) * step + I::load_array(simd, LANE_X) + first;
    indices.simd_eq(expected).all_true().then_some((first as u32 as usize, step as isize))
}

/// An infinite texel must not spoil a lane that has no weight on it.
#[inline(always)]
pub fn weighted<S: Simd>(from: F<S>, to: F<S>, weight: F<S>) -> F<S> {
    weight.simd_gt(0.0).select(lerp(from, to, weight), from)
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
