//! Which pixels of a tile a triangle covers, by exact integer edge functions.

use super::bin::Triangle;
use super::{SUBPIXELS, line};
use crate::simd::*;
use crate::target::samples::MAX_SAMPLES;
use crate::target::window::{BLOCK, BLOCKS, BLOCKS_ACROSS, LANE_X, LANE_Y, TILE};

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

/// What each sample's position adds to each edge function.
pub type Shifts = [[i32; 3]; MAX_SAMPLES];

/// A triangle in one tile.
#[derive(Clone, Copy)]
pub struct Edges {
    functions: [Function; 3],
    /// On each axis, its first and last pixel, counted from the tile's first.
    bounds: [[i32; 2]; 2],
    is_confined: bool,
}

/// It is negative outside an edge.
#[derive(Clone, Copy, Default)]
struct Function {
    /// At the centre of the tile's first pixel.
    value: i32,
    /// For each pixel in x and y.
    steps: [i32; 2],
    /// The most that a sample's position adds.
    reach: i32,
}

impl Function {
    /// `None` if the tile is wholly outside. Each sample's shift goes to `shifts[sample][edge]`.
    #[inline(always)]
    fn new(
        [from, to]: [[i32; 2]; 2],
        origin: [i32; 2],
        is_small: bool,
        positions: &[[i32; 2]],
        (shifts, edge): (&mut Shifts, usize),
    ) -> Option<Self> {
        let [dx, dy] = [i64::from(to[0] - from[0]), i64::from(to[1] - from[1])];
        let centre = |axis: usize| i64::from(origin[axis] * SUBPIXELS + SUBPIXELS / 2 - from[axis]);
        // Direct3D's fill rule: a centre exactly on an edge is inside only if that is a left or a top edge.
        let is_top_left = dy < i64::from(dx > 0);
        let mut exact = dx * centre(1) - dy * centre(0) - i64::from(!is_top_left);
        let (mut steps, mut reach) = ([-dy, dx], 0);
        if !is_small {
            // No sample is a whole pixel from its centre.
            let (span, margin) = (TILE as i64 - 1, if positions.len() > 1 { dx.abs() + dy.abs() } else { 0 });
            let value = exact >> SUBPIXELS.ilog2();
            if value + span * ((-dy).max(0) + dx.max(0)) + margin < 0 {
                return None;
            }
            // An edge that passes through the tile has values that fit 32 bits there. Any other needs no test.
            if value + span * ((-dy).min(0) + dx.min(0)) - margin >= 0 {
                (exact, steps) = (0, [0; 2]);
            }
        }
        let value = exact >> SUBPIXELS.ilog2();
        for (shifts, &[x, y]) in shifts.iter_mut().zip(positions).filter(|_| positions.len() > 1) {
            let moved = exact + (steps[0] * i64::from(x) + steps[1] * i64::from(y)) * i64::from(SUBPIXELS / 16);
            shifts[edge] = ((moved >> SUBPIXELS.ilog2()) - value) as i32;
            reach = reach.max(shifts[edge]);
        }
        Some(Self { value: value as i32, steps: [steps[0] as i32, steps[1] as i32], reach })
    }

    #[inline(always)]
    fn at<S: Simd>(self, x: I<S>, y: I<S>) -> I<S> {
        x * self.steps[0] + y * self.steps[1] + self.value
    }
}

/// The edge functions at the pixels of a block.
#[derive(Clone, Copy)]
pub struct Values<S: Simd>([I<S>; 3]);

impl<S: Simd> Values<S> {
    #[inline(always)]
    fn plus(self, [a, b, c]: [i32; 3]) -> Self {
        Self([self.0[0] + a, self.0[1] + b, self.0[2] + c])
    }

    #[inline(always)]
    fn inside(self, shift: [i32; 3]) -> Mask<S> {
        let Self([a, b, c]) = self.plus(shift);
        (a | b | c).simd_gt(-1)
    }
}

impl Edges {
    /// `None` if the triangle misses the tile. Pixels outside its bounds are left out if it needs that, or `confines`.
    #[inline(always)]
    pub fn new(
        triangle: &Triangle,
        origin: [i32; 2],
        (positions, shifts): (&[[i32; 2]], &mut Shifts),
        confines: bool,
    ) -> Option<Self> {
        let bound =
            |axis: usize, end: usize| (i32::from(triangle.bounds[axis][end]) - origin[axis]).clamp(0, TILE as i32 - 1);
        let ([a, b, c], is_small) = (&triangle.corners, triangle.is_small);
        let [first, second, third] =
            if triangle.is_line { line::band(triangle) } else { [[a.at, b.at], [b.at, c.at], [c.at, a.at]] };
        Some(Self {
            functions: [
                Function::new(first, origin, is_small, positions, (shifts, 0))?,
                Function::new(second, origin, is_small, positions, (shifts, 1))?,
                Function::new(third, origin, is_small, positions, (shifts, 2))?,
            ],
            bounds: [[bound(0, 0), bound(0, 1)], [bound(1, 0), bound(1, 1)]],
            is_confined: triangle.is_confined || confines,
        })
    }

    /// Visits each block in which a sample may be covered.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, mut visit: impl FnMut(usize, Values<S>)) {
        const SIDE: i32 = BLOCK as i32;
        let [[left, right], [top, bottom]] = self.bounds;
        let ([left, right], [top, bottom]) = ([left >> 2, right >> 2], [top >> 2, bottom >> 2]);
        let (x, y) = (I::load_array(simd, LANE_X) + left * SIDE, I::load_array(simd, LANE_Y) + top * SIDE);
        let [a, b, c] = self.functions;
        let mut at_band = Values([a.at(x, y), b.at(x, y), c.at(x, y)]);
        let across = [a.steps[0] * SIDE, b.steps[0] * SIDE, c.steps[0] * SIDE];
        let down = [a.steps[1] * SIDE, b.steps[1] * SIDE, c.steps[1] * SIDE];
        let mut band = top;
        while band <= bottom {
            let mut at_column = at_band;
            for column in left..right + 1 {
                let mut values = at_column;
                for row in band..(band + BAND).min(bottom + 1) {
                    if values.inside([a.reach, b.reach, c.reach]).any_true() {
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

    /// The pixels of a block that have the sample with this shift covered.
    #[inline(always)]
    pub fn covered<S: Simd>(&self, block: usize, values: Values<S>, shift: [i32; 3]) -> Mask<S> {
        let mut covered = values.inside(shift);
        if self.is_confined {
            let (simd, [[left, right], [top, bottom]]) = (values.0[0].simd, self.bounds);
            let x = I::load_array(simd, LANE_X) + (block % BLOCKS_ACROSS * BLOCK) as i32;
            let y = I::load_array(simd, LANE_Y) + (block / BLOCKS_ACROSS * BLOCK) as i32;
            covered &= x.simd_ge(left) & x.simd_le(right) & y.simd_ge(top) & y.simd_le(bottom);
        }
        covered
    }
}
