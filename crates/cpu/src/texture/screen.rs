//! The usual reads of a target: a sample or a comparison in 2D, in stages as in [`super::staged`].

use fearless_simd::Level as Instructions;
use shadelab_device::{Format, Sampler, Wrap};
use shadelab_ir::{Dimension, Level, TextureAccess, TextureOp};

use super::filter::{weight, weighted};
use super::read::Reader;
use super::request::Point;
use super::{Plan, SampledTexture};
use crate::kernel::TextureStep;
use crate::simd::*;
use crate::target::format::{Channel, is_bounded};
use crate::target::window::{LANE_X, LANE_Y};

/// How a vector's texels lie, in [`Plan::fetches`]. A picture that is read pixel for pixel, as effects and screen-space
/// lighting do, has them as the lanes of a block, the right way up or upside down. That takes a few loads of whole rows.
const UNREAD: u32 = 0;
const SCATTERED: u32 = 1;
const UPRIGHT: u32 = 2;
const FLIPPED: u32 = 3;

impl SampledTexture {
    /// `None` if it is not a read of this kind, or blends texels across an edge.
    #[inline(always)]
    pub(super) fn read_screen(
        &self,
        instructions: Instructions,
        format: Format,
        (step, sampler): (&TextureStep, Sampler),
        (frame, plan): (&mut [Lanes], &mut Plan),
        count: usize,
    ) -> Option<()> {
        // With one level, it makes no difference how the level is chosen.
        const PLAIN: TextureAccess = TextureAccess::new(TextureOp::Sample(Level::Explicit), Dimension::D2);
        let TextureAccess { op: TextureOp::Sample(_), dimension: Dimension::D2, offset: false, .. } = step.access
        else {
            return None;
        };
        let (key, width) = (self.key(sampler), self.levels.size[0] as u32);
        with_best_simd!(instructions, simd => {
            let reader = self.reader(simd, PLAIN, true, sampler);
            if plan.key != key {
                plan.forget();
                (plan.blends, plan.key) = (reader.locate_texels(step, frame, plan, count)?.into(), key);
            }
            let mut fetched = usize::MAX;
            // A comparison has one result.
            for (index, result) in step.results[..if step.access.compare { 1 } else { 4 }].iter().enumerate() {
                let (Some(result), channel) = (result, Channel::of(format, index)) else { continue };
                // Channels that share a word share its load.
                if std::mem::replace(&mut fetched, channel.word) != channel.word {
                    reader.fetch_word(plan, channel.word * width as usize, count);
                }
                let pair = (step.results[index & !1], step.results[index | 1]);
                if let ((Some(low), Some(high)), Format::Rgba16Float, 1, false) = (pair, format, plan.blends, step.access.compare) {
                    if index % 2 == 0 {
                        reader.filter_halves(plan, frame, [low.first(), high.first()], count);
                    }
                } else if step.access.compare {
                    reader.compare(step, (channel, is_bounded(format)), plan, (frame, result.first()), count);
                } else {
                    reader.filter(channel, plan, &mut frame[result.first()..][..count]);
                }
            }
            Some(())
        })?
    }
}

impl<S: Simd> Reader<'_, S> {
    /// Says whether any texels are blended.
    #[inline(always)]
    fn locate_texels(self, step: &TextureStep, frame: &[Lanes], plan: &mut Plan, count: usize) -> Option<bool> {
        let (simd, zero, pitch) = (self.simd, self.splat(0.0), self.texture.pitch as u32);
        let (levels, (mask, u, v)) = (self.levels(I::splat(simd, 0)), (step.mask, step.operands[0], step.operands[1]));
        let (across, down): (U<S>, U<S>) =
            (I::load_array(simd, LANE_X).bitcast(), I::load_array(simd, LANE_Y).bitcast());
        let (upright, flipped) = (across + down * pitch, across - down * pitch);
        // The greatest index from which the last word of a texel can be loaded.
        let last = last_index(self.words, 2 * pitch as usize - self.texture.levels.size[0] as usize);
        // Clamping gives no weight to what lies past the last texel.
        let is_inside =
            self.takes_nearest() || (self.sampler.wrap[0], self.sampler.wrap[1]) == (Wrap::Clamp, Wrap::Clamp);
        let mut fractions = U::splat(simd, 0);
        for (vector, (own, fetches)) in plan.vectors[..count].iter_mut().zip(&mut plan.fetches).enumerate() {
            *fetches = UNREAD;
            if frame[mask.at(vector)].mask(simd).any_true() {
                let uvw = [frame[u.at(vector)].floats(simd), frame[v.at(vector)].floats(simd), zero];
                let point = Point { uvw, layer: zero, offset: [zero; 3], reference: zero, lod: zero };
                let [x, y] = [self.address(point, levels, 0), self.address(point, levels, 1)];
                let (left, upper) = ((x >> 8) - 1, (y >> 8) - 1);
                let [width, height] = self.texture.levels.size;
                if !is_inside && !(left.simd_lt(width as u32 - 1) & upper.simd_lt(height as u32 - 1)).all_true() {
                    return None;
                }
                let indices = (upper * pitch + left).min(last);
                let steps = indices - indices[0];
                *fetches = SCATTERED
                    + u32::from(steps.simd_eq(upright).all_true()) * (UPRIGHT - SCATTERED)
                    + u32::from(steps.simd_eq(flipped).all_true()) * (FLIPPED - SCATTERED);
                own.footprints[0].index.set_by_halves(indices);
                own.footprints[0].at = [Lanes::of::<S>(weight(x)), Lanes::of::<S>(weight(y))];
                fractions |= x | y;
            }
        }
        Some(!self.takes_nearest() && (fractions & 255).simd_ne(0).any_true())
    }

    /// Puts one word of each corner in the plan. It lies `line` words after a texel's first.
    #[inline(always)]
    fn fetch_word(self, plan: &mut Plan, line: usize, count: usize) {
        let (simd, words, pitch, blends) = (self.simd, &self.words[line..], self.texture.pitch, plan.blends != 0);
        for (own, &fetches) in plan.vectors[..count].iter_mut().zip(&plan.fetches) {
            let (indices, corners) = (&own.footprints[0].index, &mut own.spare);
            match fetches {
                UNREAD => {}
                SCATTERED if blends => {
                    let [upper, lower] = load_quads(simd, words, indices, [0, pitch]);
                    let ([a, b, ..], [c, d, ..]) = (transpose_quads(upper), transpose_quads(lower));
                    *corners = [Lanes::of::<S>(a), Lanes::of::<S>(b), Lanes::of::<S>(c), Lanes::of::<S>(d)];
                }
                SCATTERED => corners[0] = Lanes::of::<S>(transpose_quads(load_quads(simd, words, indices, [0])[0])[0]),
                _ => {
                    // Lane 6 is in the last row.
                    let (is_flipped, top) =
                        (fetches == FLIPPED, indices.0[if fetches == FLIPPED { 6 } else { 0 }] as usize);
                    corners[0] = load_block(simd, &words[top..], pitch, is_flipped);
                    if blends {
                        corners[1] = load_block(simd, &words[top + 1..], pitch, is_flipped);
                        corners[2] = load_block(simd, &words[top + pitch..], pitch, is_flipped);
                        corners[3] = load_block(simd, &words[top + pitch + 1..], pitch, is_flipped);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn filter(self, channel: Channel, plan: &Plan, results: &mut [Lanes]) {
        let (simd, vectors) = (self.simd, results.iter_mut().zip(&plan.vectors).zip(&plan.fetches));
        if plan.blends == 0 {
            for ((result, own), _) in vectors.filter(|&(_, &fetches)| fetches != UNREAD) {
                *result = Lanes::of::<S>(channel.decode(own.spare[0].words(simd)));
            }
            return;
        }
        for ((result, own), _) in vectors.filter(|&(_, &fetches)| fetches != UNREAD) {
            let ([a, b, c, d], [across, down]) = (channel.decode_four(simd, &own.spare), &own.footprints[0].at);
            let (across, down) = (across.floats(simd), down.floats(simd));
            *result = Lanes::of::<S>(weighted(weighted(a, b, across), weighted(c, d, across), down));
        }
    }

    /// Filters both halves of a word. They are converted and blended side by side as they lie, and parted last.
    #[inline(always)]
    fn filter_halves(self, plan: &Plan, frame: &mut [Lanes], [low, high]: [usize; 2], count: usize) {
        let simd = self.simd;
        for (vector, own) in
            plan.vectors[..count].iter().enumerate().filter(|&(vector, _)| plan.fetches[vector] != UNREAD)
        {
            let ([across, down], [a, b, c, d]) = (&own.footprints[0].at, &own.spare);
            let (across, down) = (across.floats(simd), down.floats(simd));
            let (across, down) = (across.interleave(across), down.interleave(down));
            macro_rules! blended {
                ($part:tt) => {{
                    let upper = weighted(widen_halves(simd, a, $part), widen_halves(simd, b, $part), across.$part);
                    let lower = weighted(widen_halves(simd, c, $part), widen_halves(simd, d, $part), across.$part);
                    weighted(upper, lower, down.$part)
                }};
            }
            let (lows, highs) = blended!(0).deinterleave(blended!(1));
            (frame[low + vector], frame[high + vector]) = (Lanes::of::<S>(lows), Lanes::of::<S>(highs));
        }
    }

    #[inline(always)]
    fn compare(
        self,
        step: &TextureStep,
        (channel, is_bounded): (Channel, bool),
        plan: &Plan,
        (frame, result): (&mut [Lanes], usize),
        count: usize,
    ) {
        let (simd, references) = (self.simd, step.operands[2]);
        for (vector, own) in
            plan.vectors[..count].iter().enumerate().filter(|&(vector, _)| plan.fetches[vector] != UNREAD)
        {
            let reference = frame[references.at(vector)].floats(simd);
            let reference = if is_bounded { reference.within(0.0, 1.0) } else { reference };
            let [a, b, c, d] = self.verdicts(channel.decode_four(simd, &own.spare), reference);
            let [across, down] = &own.footprints[0].at;
            let (across, down) = (across.floats(simd), down.floats(simd));
            let blended = lerp(lerp(a, b, across), lerp(c, d, across), down);
            frame[result + vector] = Lanes::of::<S>(if plan.blends == 0 { a } else { blended });
        }
    }
}
