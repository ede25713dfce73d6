//! Which pixels of a tile a triangle covers, by exact integer edge functions.

use super::bin::Triangle;
use super::{SUBPIXELS, line};
use crate::simd::*;
use crate::target::samples::MAX_SAMPLES;
use crate::target::window::{BLOCK, BLOCKS, BLOCKS_ACROSS, TILE};

/// Where each lane of a block lies in it.
pub const LANE_X: [i32; LANES] = [0, 1, 0, 1, 0, 1, 0, 1, 2, 3, 2, 3, 2, 3, 2, 3];
pub const LANE_Y: [i32; LANES] = [0, 0, 1, 1, 2, 2, 3, 3, 0, 0, 1, 1, 2, 2, 3, 3];

/// Blocks are visited column by column in bands of this many rows, so that a batch is a compact patch, whose pixels tend
/// to branch alike.
const BAND: i32 = 2;

/// For each sample, a bit for each lane.
pub type Coverage = [u16; MAX_SAMPLES];

/// Direct3D's standard sample positions, in sixteenths of a pixel from its centre.
#[inline(always)]
pub fn positions(samples: usize) -> &'static [[i32; 2]] {
    match samples {
        2 => &[[4, 4], [-4, -4]],
        4 => &[[-2, -6], [6, -2], [-6, 2], [2, 6]],
        8 => &[[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]],
        _ => &[[0, 0]],
    }
}

/// Some of the pixels of a block.
#[derive(Clone, Copy, Default)]
pub struct Fragment {
    pub block: u16,
    /// A bit for each lane.
    pub lanes: u16,
}

impl Fragment {
    #[inline(always)]
    pub fn block(self) -> usize {
        usize::from(self.block) % BLOCKS
    }

    /// A bit for each quad that has a pixel. Only those are shaded.
    #[inline(always)]
    pub fn quads(self) -> u8 {
        let pairs = self.lanes | self.lanes >> 1;
        // The product has bits 0, 4, 8 and 12 at the top.
        (((pairs | pairs >> 2) & 0x1111).wrapping_mul(0x1248) >> 12) as u8
    }
}

/// A triangle in one tile.
pub struct Edges {
    /// For each edge, a function that is negative outside it: its value at the centre of the tile's first pixel, and its
    /// steps along x and y.
    functions: [[i32; 3]; 3],
    /// What each sample's position adds to each function.
    shifts: [[i32; 3]; MAX_SAMPLES],
    /// The most that any does.
    reach: [i32; 3],
    /// On each axis, its first and last pixel, counted from the tile's first.
    bounds: [[i32; 2]; 2],
    is_confined: bool,
}

/// The edge functions at the pixels of a block.
#[derive(Clone, Copy)]
pub struct Values<S: Simd>([I<S>; 3]);

impl<S: Simd> Values<S> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }

    #[inline(always)]
    fn inside(self, shift: [i32; 3]) -> Mask<S> {
        ((self.0[0] + shift[0]) | (self.0[1] + shift[1]) | (self.0[2] + shift[2])).simd_gt(-1)
    }
}

impl Edges {
    /// `None` if the triangle misses the tile. Pixels outside its bounds are left out if it needs that, or `confines`.
    #[inline(always)]
    pub fn new(triangle: &Triangle, origin: [i32; 2], positions: &[[i32; 2]], confines: bool) -> Option<Self> {
        let bound =
            |axis: usize, end: usize| (i32::from(triangle.bounds[axis][end]) - origin[axis]).clamp(0, TILE as i32 - 1);
        let mut edges = Self {
            functions: [[0; 3]; 3],
            shifts: [[0; 3]; MAX_SAMPLES],
            reach: [0; 3],
            bounds: [[bound(0, 0), bound(0, 1)], [bound(1, 0), bound(1, 1)]],
            is_confined: triangle.is_confined || confines,
        };
        let [a, b, c] = &triangle.corners;
        let sides = if triangle.is_line { line::band(triangle) } else { [[a.at, b.at], [b.at, c.at], [c.at, a.at]] };
        for (edge, &[from, to]) in sides.iter().enumerate() {
            let [dx, dy] = [i64::from(to[0] - from[0]), i64::from(to[1] - from[1])];
            let centre = |axis: usize| i64::from(origin[axis] * SUBPIXELS + SUBPIXELS / 2 - from[axis]);
            // Direct3D's fill rule: a centre exactly on an edge is inside only if that is a left or a top edge.
            let is_top_left = (dy < 0) | ((dy == 0) & (dx > 0));
            let exact = dx * centre(1) - dy * centre(0) - i64::from(!is_top_left);
            let value = exact >> SUBPIXELS.ilog2();
            // No sample is a whole pixel from its centre.
            let (span, margin) = (TILE as i64 - 1, if positions.len() > 1 { dx.abs() + dy.abs() } else { 0 });
            if value + span * ((-dy).max(0) + dx.max(0)) + margin < 0 {
                return None;
            }
            // An edge that passes through the tile has values that fit 32 bits there. Any other needs no test.
            if value + span * ((-dy).min(0) + dx.min(0)) - margin < 0 {
                edges.functions[edge] = [value as i32, -dy as i32, dx as i32];
                for (shifts, &[x, y]) in edges.shifts.iter_mut().zip(positions) {
                    let moved = exact + (dx * i64::from(y) - dy * i64::from(x)) * i64::from(SUBPIXELS / 16);
                    shifts[edge] = ((moved >> SUBPIXELS.ilog2()) - value) as i32;
                    edges.reach[edge] = edges.reach[edge].max(shifts[edge]);
                }
            }
        }
        Some(edges)
    }

    /// Visits each block in which a sample may be covered.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, mut visit: impl FnMut(usize, Values<S>)) {
        const SIDE: i32 = BLOCK as i32;
        let [[left, right], [top, bottom]] = self.bounds;
        let ([left, right], [top, bottom]) = ([left >> 2, right >> 2], [top >> 2, bottom >> 2]);
        let (x, y) = (I::load_array(simd, LANE_X) + left * SIDE, I::load_array(simd, LANE_Y) + top * SIDE);
        let [mut at_band, mut across, mut down] = [Values([x; 3]); 3];
        for (edge, &[value, step_x, step_y]) in self.functions.iter().enumerate() {
            at_band.0[edge] = x * step_x + y * step_y + value;
            (across.0[edge], down.0[edge]) = (I::splat(simd, step_x * SIDE), I::splat(simd, step_y * SIDE));
        }
        let mut band = top;
        while band <= bottom {
            let mut at_column = at_band;
            for column in left..right + 1 {
                let mut values = at_column;
                for row in band..(band + BAND).min(bottom + 1) {
                    if values.inside(self.reach).any_true() {
                        visit((row * BLOCKS_ACROSS as i32 + column) as usize % BLOCKS, values);
                    }
                    values = values.plus(down);
                }
                at_column = at_column.plus(across);
            }
            for _ in 0..BAND {
                at_band = at_band.plus(down);
            }
            band += BAND;
        }
    }

    /// The pixels of a block that have this sample covered.
    #[inline(always)]
    pub fn covered<S: Simd>(&self, block: usize, values: Values<S>, sample: usize) -> Mask<S> {
        let mut covered = values.inside(self.shifts[sample]);
        if self.is_confined {
            let (simd, [[left, right], [top, bottom]]) = (values.0[0].simd, self.bounds);
            let x = I::load_array(simd, LANE_X) + (block % BLOCKS_ACROSS * BLOCK) as i32;
            let y = I::load_array(simd, LANE_Y) + (block / BLOCKS_ACROSS * BLOCK) as i32;
            covered &= x.simd_ge(left) & x.simd_le(right) & y.simd_ge(top) & y.simd_le(bottom);
        }
        covered
    }
}
