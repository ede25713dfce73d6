//! Projection to the screen, and clipping for the few triangles that need it.
//!
//! The sides of the view are not clipped against. Only a guard band far outside them is, which keeps the rasteriser's
//! integers in range.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;
use rayon::prelude::*;
use shadelab_device::Rect;
use shadelab_ir::Interpolation;

use super::{Extent, PreparedDraw, SUBPIXELS};
use crate::link::LinkedProgram;
use crate::simd::*;

/// How far from the centre of the viewport a vertex may lie, in pixels.
const GUARD_BAND: f32 = 16000.0;
/// The least `w` that is divided by.
const MIN_W: f32 = 1e-12;

/// How many vertices one thread projects at a time.
const PROJECTED: usize = 4096;

/// The planes are numbered: near, far, `w`, the guard band's four, then the program's own distances.
const FIXED_PLANES: usize = 7;
/// The position is not finite, and the triangle is dropped.
const INVALID: u32 = 1 << 31;

/// A vertex on the screen.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// In subpixels.
    pub at: [i32; 2],
    pub depth: f32,
    pub inverse_w: f32,
}

/// A corner for each of some vertices.
pub struct Projected {
    pub corners: Vec<Corner>,
    /// A bit for each plane that it is outside of.
    pub outside: Vec<u32>,
}

pub enum Visibility {
    Invalid,
    Hidden,
    Whole,
    /// It crosses these planes.
    Partial(u32),
}

pub struct Clipper<'a> {
    level: Level,
    program: &'a LinkedProgram,
    /// Of the viewport, in pixels.
    centre: [f32; 2],
    half_size: [f32; 2],
    /// The guard band in clip space.
    band: [f32; 2],
    /// The planes that hide a triangle that is wholly outside them, and those that also cut one.
    hiding: u32,
    cutting: u32,
}

impl<'a> Clipper<'a> {
    pub(super) fn new(draw: &PreparedDraw<'a>, extent: Extent) -> Self {
        let viewport = draw.draw.viewport.unwrap_or(Rect { origin: [0; 2], size: extent.size });
        let half_size = viewport.size.map(|side| side as f32 / 2.0);
        let centre = [0, 1].map(|axis| viewport.origin[axis] as f32 + half_size[axis]);
        let hiding = if draw.state.depth.clip { u32::MAX } else { !0b11 };
        let culling = draw.program.distances.iter().zip(FIXED_PLANES..).filter(|((_, clips), _)| !clips);
        let cutting = culling.fold(hiding, |planes, (_, plane)| planes & !(1 << plane));
        Self {
            level: extent.level,
            program: draw.program,
            centre,
            half_size,
            band: half_size.map(|half| GUARD_BAND / half),
            hiding,
            cutting,
        }
    }

    /// How far inside each of the fixed planes a position is. It serves for one vertex, and for a vector of them.
    #[inline(always)]
    fn fixed_distances<T>(&self, [x, y, z, w]: [T; 4]) -> [T; FIXED_PLANES]
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Sub<f32, Output = T> + Mul<f32, Output = T>,
    {
        let (reach_x, reach_y) = (w * self.band[0], w * self.band[1]);
        [w - z, z, w - MIN_W, reach_x + x, reach_x - x, reach_y + y, reach_y - y]
    }

    fn distance(&self, vertex: &[f32], plane: usize) -> f32 {
        match plane.checked_sub(FIXED_PLANES) {
            Some(own) => vertex[self.program.distances[own].0],
            None => self.fixed_distances([vertex[0], vertex[1], vertex[2], vertex[3]])[plane],
        }
    }

    pub fn project(&self, vertices: &[f32]) -> Projected {
        let count = vertices.len() / self.program.words.len();
        let (mut corners, mut outside) = (vec![Corner::default(); count], vec![0; count]);
        let parts = corners.par_chunks_mut(PROJECTED).zip(outside.par_chunks_mut(PROJECTED));
        let parts = parts.zip(vertices.par_chunks(PROJECTED * self.program.words.len()));
        parts.for_each(|((corners, outside), vertices)| self.project_part(vertices, corners, outside));
        Projected { corners, outside }
    }

    fn project_part(&self, vertices: &[f32], corners: &mut [Corner], outside: &mut [u32]) {
        let stride = self.program.words.len();
        with_simd!(self.level, simd => {
            let vectors = corners.chunks_mut(LANES).zip(outside.chunks_mut(LANES));
            for ((corners, outside), vertices) in vectors.zip(vertices.chunks(LANES * stride)) {
                let places = U::load_array(simd, std::array::from_fn(|lane| lane as u32)) * stride as u32;
                let (fields, planes) = self.project_lanes(bytemuck::cast_slice(vertices), places);
                let [a, b, c, d] = interleave_four(fields);
                let own: [Corner; LANES] = bytemuck::cast([a.to_array(), b.to_array(), c.to_array(), d.to_array()]);
                corners.copy_from_slice(&own[..corners.len()]);
                outside.copy_from_slice(&planes.to_array()[..outside.len()]);
            }
        })
    }

    /// Each field of the corners of the vertices that start at `places`, and what they are outside of.
    #[inline(always)]
    fn project_lanes<S: Simd>(&self, words: &[u32], places: U<S>) -> ([U<S>; 4], U<S>) {
        let (simd, [x, y, z, w]) = (places.simd, load_fours(words, places));
        let position @ [x, y, z, w]: [F<S>; 4] = [x.bitcast(), y.bitcast(), z.bitcast(), w.bitcast()];
        let mut outside = U::splat(simd, 0);
        for (plane, distance) in self.fixed_distances(position).iter().enumerate() {
            outside = distance.simd_lt(0.0).select(outside | 1 << plane, outside);
        }
        for (&(word, _), plane) in self.program.distances.iter().zip(FIXED_PLANES..) {
            let distance: F<S> = gather(words, places + word as u32).bitcast();
            outside = distance.simd_lt(0.0).select(outside | 1 << plane, outside);
        }
        let is_finite = x.is_finite() & y.is_finite() & z.is_finite() & w.is_finite();
        let (inverse_w, mut at) = (F::splat(simd, 1.0) / w, [places; 2]);
        for (axis, &clip) in [x, -y].iter().enumerate() {
            let pixels = (clip * inverse_w * self.half_size[axis]).within(-GUARD_BAND, GUARD_BAND);
            let steps = (pixels * SUBPIXELS as f32 + 0.5).floor() + self.centre[axis] * SUBPIXELS as f32;
            at[axis] = steps.to_int::<I<S>>().bitcast();
        }
        let outside = is_finite.select(outside, U::splat(simd, INVALID));
        ([at[0], at[1], (z * inverse_w).bitcast(), inverse_w.bitcast()], outside)
    }

    /// Of a triangle whose corners are outside these planes.
    #[inline(always)]
    pub fn visibility(&self, [a, b, c]: [u32; 3]) -> Visibility {
        let (all, any) = (a & b & c, a | b | c);
        match any & self.cutting {
            _ if any & INVALID != 0 => Visibility::Invalid,
            _ if all & self.hiding != 0 => Visibility::Hidden,
            0 => Visibility::Whole,
            planes => Visibility::Partial(planes),
        }
    }

    /// The vertices of what is left of a line or triangle, one after another.
    pub fn cut(&self, whole: &[&[f32]], planes: u32) -> Vec<f32> {
        let (words, stride) = (&self.program.words, self.program.words.len());
        let mut polygon = whole.concat();
        for plane in (0..FIXED_PLANES + self.program.distances.len()).filter(|plane| planes >> plane & 1 == 1) {
            let vertices = polygon.chunks(stride).map(|vertex| (vertex, self.distance(vertex, plane)));
            let mut kept = Vec::with_capacity(polygon.len() + stride);
            for (index, (from, to)) in vertices.clone().zip(vertices.cycle().skip(1)).enumerate() {
                if from.1 >= 0.0 {
                    kept.extend(from.0);
                }
                // A line does not close.
                if (from.1 >= 0.0) != (to.1 >= 0.0) && (whole.len() > 2 || index == 0) {
                    // Always from the inside out, so that the triangle across this edge gets the very same vertex.
                    let (inside, outside) = if from.1 >= 0.0 { (from, to) } else { (to, from) };
                    let t = f64::from(inside.1) / (f64::from(inside.1) - f64::from(outside.1));
                    let between =
                        |word: usize, t: f64| f64::from(inside.0[word]) * (1.0 - t) + f64::from(outside.0[word]) * t;
                    let on_screen = t * f64::from(outside.0[3]) / between(3, t);
                    let weights =
                        words.iter().map(|&word| if word == Interpolation::NoPerspective { on_screen } else { t });
                    kept.extend(weights.enumerate().map(|(word, t)| between(word, t) as f32));
                }
            }
            polygon = kept;
        }
        for word in (0..stride).filter(|&word| words[word] == Interpolation::Flat) {
            polygon.iter_mut().skip(word).step_by(stride).for_each(|value| *value = whole[0][word]);
        }
        polygon
    }
}
