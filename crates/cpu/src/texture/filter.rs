//! Wrapping, and the blending of neighbouring texels.

use bytemuck::{Pod, Zeroable};
use shadelab_device::{Compare, Filter, Wrap};
use shadelab_ir::{Dimension, TextureOp};

use super::FIXED_ONE;
use super::levels::Levels;
use super::read::{Color, Reader, float, whole};
use super::request::Point;
use crate::simd::*;

/// The texels that one vector blends within one layer.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Footprint {
    /// The first word of the upper left one.
    pub index: Lanes,
    /// In 256ths of a texel; or of a target, the weights.
    pub at: [Lanes; 2],
}

impl<S: Simd> Reader<'_, S> {
    /// Whether colours stay in fixed point until the end: red and green in their first vector, the rest in the second.
    #[inline(always)]
    pub fn is_packed(self) -> bool {
        !self.is_float && !self.access.compare && matches!(self.access.op, TextureOp::Sample(_))
    }

    #[inline(always)]
    pub fn mix(self, from: Color<S>, to: Color<S>, weight: F<S>) -> Color<S> {
        let mut mixed = from;
        if self.is_packed() {
            let weights = pair_weights(whole(weight * 256.0));
            for pair in 0..2 {
                mixed[pair] = lerp_pairs(from[pair].bitcast(), to[pair].bitcast(), weights).bitcast();
            }
        } else {
            for (channel, &to) in mixed.iter_mut().zip(&to) {
                *channel = weighted(*channel, to, weight);
            }
        }
        mixed
    }

    #[inline(always)]
    fn between_slices(self, point: Point<S>, levels: Levels<S>) -> Color<S> {
        let depth = point.uvw[2].fma(levels.layers, point.offset[2]);
        let (front, fraction) = match self.sampler.filter {
            Filter::Point => (depth.floor(), self.splat(0.0)),
            _ => ((depth - 0.5).floor(), depth - 0.5 - (depth - 0.5).floor()),
        };
        let mut slices = [[self.splat(0.0); 4]; 2];
        for (slice, centre) in slices.iter_mut().zip([0.5, 1.5]) {
            let layer = wrap((front + centre) / levels.layers, self.sampler.wrap[2]) * levels.layers;
            *slice = self.in_level(Point { layer, ..point }, levels);
        }
        self.mix(slices[0], slices[1], fraction.within(0.0, 0.999))
    }

    /// A coordinate in 256ths of a texel, counted from the centre of the border's texel.
    #[inline(always)]
    pub fn address(self, point: Point<S>, levels: Levels<S>, axis: usize) -> U<S> {
        let (size, mode) = (levels.size[axis], self.sampler.wrap[axis]);
        let moved = if self.access.offset { point.uvw[axis] + point.offset[axis] / size } else { point.uvw[axis] };
        let (is_cube, scale) = (self.access.dimension.is_cube(), size * 256.0);
        let unit = if is_cube { moved.within(0.0, 1.0) } else { wrap(moved, mode) };
        whole(match self.takes_nearest() {
            true => unit.fma(scale, 256.0).within(256.0, scale),
            false if is_cube || mode == Wrap::Repeat => unit.fma(scale, 128.5).greater(0.0),
            false => unit.fma(scale, 128.5).within(256.0, scale),
        })
    }

    #[inline(always)]
    pub fn takes_nearest(self) -> bool {
        self.sampler.filter == Filter::Point && !matches!(self.access.op, TextureOp::Gather(_))
    }

    #[inline(always)]
    pub fn set_footprint(self, footprint: &mut Footprint, point: Point<S>, levels: Levels<S>) {
        let [x, y] = [self.address(point, levels, 0), self.address(point, levels, 1)];
        let mut row = y >> 8;
        if self.has_layers() {
            row += whole(point.layer.within(0.0, levels.layers - 1.0)) * (whole(levels.size[1]) + 2);
        }
        let last = last_index(self.words, self.texture.pitch + if self.is_float { 4 } else { 0 });
        footprint.index.set_by_halves(self.index(levels, x >> 8, row).min(last));
        footprint.at = [Lanes::of::<S>(x), Lanes::of::<S>(y)];
    }

    /// It is not inlined, so that the rarer reads share one copy of it for each set of instructions.
    #[inline(never)]
    fn in_level(self, point: Point<S>, levels: Levels<S>) -> Color<S> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut footprint = Footprint::default();
                self.set_footprint(&mut footprint, point, levels);
                self.blend(&footprint, point.reference)
            },
        )
    }

    #[inline(always)]
    pub fn in_levels(self, point: Point<S>) -> Color<S> {
        let (level, fraction) = self.split_lod(point.lod);
        let mut colors = [[self.splat(0.0); 4]; 2];
        let count = 1 + usize::from(fraction.simd_gt(0.0).any_true());
        for (color, further) in colors[..count].iter_mut().zip(0..) {
            let levels = self.levels(level + further);
            let is_volume = self.access.dimension == Dimension::D3;
            *color = if is_volume { self.between_slices(point, levels) } else { self.in_level(point, levels) };
        }
        if count > 1 { self.mix(colors[0], colors[1], fraction) } else { colors[0] }
    }

    #[inline(always)]
    pub fn blend(self, footprint: &Footprint, reference: F<S>) -> Color<S> {
        let (simd, pitch) = (self.simd, self.texture.pitch);
        let (upper, [x, y]) = (footprint.index.words(simd), [footprint.at[0].words(simd), footprint.at[1].words(simd)]);
        if self.takes_nearest() {
            return self.compared(self.texel(upper), reference);
        }
        // Each pixel's texels are blended where they were loaded, in a quad of their own, which leaves less to transpose.
        macro_rules! each_lane {
            (|$lane:ident| $quads:expr) => {
                transpose_quads([
                    each_lane!(0, $lane, $quads),
                    each_lane!(1, $lane, $quads),
                    each_lane!(2, $lane, $quads),
                    each_lane!(3, $lane, $quads),
                ])
            };
            ($number:literal, $lane:ident, $quads:expr) => {{
                let $lane: usize = $number;
                $quads
            }};
        }
        if self.is_packed() {
            let [upper, lower] = load_quads(simd, self.words, &footprint.index, [0, pitch]);
            let (across, down) = (pair_weights(x), pair_weights(y).bitcast());
            let [left, more_left, right, more_right] = each_lane!(|lane| lerp_pairs(
                upper[lane],
                lower[lane],
                quad_swizzle::<S>(down, lane as u8 * 0x55).bitcast()
            ));
            let pairs = [lerp_pairs(left, right, across), lerp_pairs(more_left, more_right, across)];
            return [pairs[0].bitcast(), pairs[1].bitcast(), reference, reference];
        }
        let (across, down) = (weight(x), weight(y));
        if !self.access.compare && matches!(self.access.op, TextureOp::Sample(_)) {
            let [a, b, c, d] = load_quads(simd, self.words, &footprint.index, [0, 4, pitch, pitch + 4]);
            let [red, green, blue, alpha] = each_lane!(|lane| {
                let (across, down) = (quad_swizzle(across, lane as u8 * 0x55), quad_swizzle(down, lane as u8 * 0x55));
                let upper = weighted(a[lane].bitcast(), b[lane].bitcast(), across);
                weighted(upper, weighted(c[lane].bitcast(), d[lane].bitcast(), across), down).bitcast::<U<S>>()
            });
            return [red.bitcast(), green.bitcast(), blue.bitcast(), alpha.bitcast()];
        }
        let (lower, next) = (upper + pitch as u32, if self.is_float { 4 } else { 2 });
        let mut corners = [[reference; 4]; 4];
        for (corner, at) in corners.iter_mut().zip([upper, upper + next, lower, lower + next]) {
            *corner = self.compared(self.texel(at), reference);
        }
        if let TextureOp::Gather(channel) = self.access.op {
            let channel = usize::from(channel);
            return [corners[2][channel], corners[3][channel], corners[1][channel], corners[0][channel]];
        }
        self.mix(self.mix(corners[0], corners[1], across), self.mix(corners[2], corners[3], across), down)
    }

    #[inline(always)]
    pub fn texel(self, index: U<S>) -> Color<S> {
        let words = load_fours(self.words, index);
        let raw = [words[0].bitcast(), words[1].bitcast(), words[2].bitcast(), words[3].bitcast()];
        if self.is_float || self.is_packed() {
            raw
        } else {
            [unpack(&raw, 0), unpack(&raw, 1), unpack(&raw, 2), unpack(&raw, 3)]
        }
    }

    #[inline(always)]
    pub fn verdicts(self, mut texels: [F<S>; 4], reference: F<S>) -> [F<S>; 4] {
        macro_rules! each {
            ($compare:expr) => {
                for texel in &mut texels {
                    *texel = passes(self.simd, $compare, reference, *texel).select(self.splat(1.0), self.splat(0.0));
                }
            };
        }
        match self.sampler.compare {
            Compare::GreaterEqual => each!(Compare::GreaterEqual),
            other => each!(other),
        }
        texels
    }

    #[inline(always)]
    pub fn compared(self, texels: [F<S>; 4], reference: F<S>) -> [F<S>; 4] {
        if self.access.compare { self.verdicts(texels, reference) } else { texels }
    }
}

/// Folds a coordinate so that only clamping is left to do.
#[inline(always)]
fn wrap<S: Simd>(coordinate: F<S>, mode: Wrap) -> F<S> {
    match mode {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Clamp => coordinate,
        Wrap::Mirror => (coordinate * 0.5).round_ties_even().fma(-2.0, coordinate).abs(),
        Wrap::MirrorOnce => coordinate.abs(),
    }
}

#[inline(always)]
fn pair_weights<S: Simd>(address: U<S>) -> U<S> {
    // The low byte goes into both high bytes.
    let pattern = U::load_array(address.simd, bytemuck::cast([[0u32, 4, 8, 12]; QUADS])) * 0x0101_0101;
    (address.swizzle_dyn_within_blocks(pattern.to_bytes()) >> 1) & 0x7f80_7f80
}

#[inline(always)]
pub fn unpack<S: Simd>(packed: &Color<S>, channel: usize) -> F<S> {
    let pair: U<S> = packed[channel / 2].bitcast();
    float(if channel.is_multiple_of(2) { pair & 0xffff } else { pair >> 16 }) * (1.0 / FIXED_ONE)
}

/// Of the right or the lower texels.
#[inline(always)]
pub fn weight<S: Simd>(address: U<S>) -> F<S> {
    float(address & 255) * (1.0 / 256.0)
}

/// An infinite texel must not spoil a lane that has no weight on it.
#[inline(always)]
pub fn weighted<S: Simd>(from: F<S>, to: F<S>, weight: F<S>) -> F<S> {
    weight.simd_gt(0.0).select(lerp(from, to, weight), from)
}
