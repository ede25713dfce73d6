//! A triangle's depth and the fragment stage's inputs.
//!
//! Only the quads that have a pixel are shaded. They are packed into a batch's vectors one after another, whichever
//! block and triangle they come from.

use fearless_simd::f32x4;
use shadelab_device::DepthState;
use shadelab_ir::Interpolation;

use super::SUBPIXELS;
use super::bin::Triangle;
use super::coverage::{Coverage, Fragment};
use crate::kernel::{Job, MAX_WIDTH};
use crate::link::{FragmentInput, LinkedProgram};
use crate::simd::*;
use crate::target::window::{BLOCK, BLOCKS, BLOCKS_ACROSS, LANE_X, LANE_Y};

/// Each block's first pixel in its tile.
static BLOCK_ORIGINS: [[f32; 2]; BLOCKS] = {
    let (mut origins, mut block) = ([[0.0; 2]; BLOCKS], 0);
    while block < BLOCKS {
        origins[block] = [(block % BLOCKS_ACROSS * BLOCK) as f32, (block / BLOCKS_ACROSS * BLOCK) as f32];
        block += 1;
    }
    origins
};

/// For each set of quads: where in their block their lanes lie, on each axis, once they are packed.
static PACKED_PLACES: [[Lanes; 2]; 1 << QUADS] = {
    let (mut table, mut quads) = ([[Lanes([0; LANES]); 2]; 1 << QUADS], 0);
    while quads < 1 << QUADS {
        let (mut lane, mut packed) = (0, 0);
        while lane < LANES {
            if quads >> (lane / QUAD) & 1 == 1 {
                table[quads][0].0[packed] = (LANE_X[lane] as f32).to_bits();
                table[quads][1].0[packed] = (LANE_Y[lane] as f32).to_bits();
                packed += 1;
            }
            lane += 1;
        }
        quads += 1;
    }
    table
};

/// A triangle's depth across a tile.
#[derive(Clone, Copy, Default)]
pub struct DepthPlane {
    /// From the first corner to the centre of the tile's first pixel. It is exact.
    first_pixel: [f32; 2],
    /// The change for each pixel in x and y.
    slope: [f32; 2],
    at_corner: f32,
    bias: f32,
}

impl DepthPlane {
    /// From the first corner to the centres of some quads of a block, packed.
    #[inline(always)]
    fn offsets<S: Simd>(&self, simd: S, block: usize, quads: u8) -> [F<S>; 2] {
        let ([x, y], [left, top]) = (&PACKED_PLACES[usize::from(quads) % (1 << QUADS)], BLOCK_ORIGINS[block]);
        [x.floats(simd) + (self.first_pixel[0] + left), y.floats(simd) + (self.first_pixel[1] + top)]
    }

    /// In a block, at so many sixteenths of a pixel from the centres.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, block: usize, position: [i32; 2]) -> F<S> {
        let [x, y] = self.offsets(simd, block, 0b1111);
        self.of(if position == [0; 2] {
            [x, y]
        } else {
            [x + position[0] as f32 / 16.0, y + position[1] as f32 / 16.0]
        })
    }

    #[inline(always)]
    fn of<S: Simd>(&self, [x, y]: [F<S>; 2]) -> F<S> {
        (x.fma(self.slope[0], y.fma(self.slope[1], self.at_corner)) + self.bias).within(0.0, 1.0)
    }
}

/// What is linear across the screen.
#[derive(Clone, Copy)]
pub struct Planes {
    pub depth: DepthPlane,
    /// The first corner, exactly.
    corner: [f32; 2],
    /// How the barycentric coordinates of the second and third corner change for each pixel in x and y.
    weights: [[f32; 2]; 2],
    inverse_w: [f32; 3],
}

impl Planes {
    #[inline(always)]
    pub fn new(triangle: &Triangle, origin: [i32; 2], state: &DepthState) -> Self {
        let [a, b, c] = &triangle.corners;
        let side = |to: [i32; 2]| [f64::from(to[0] - a.at[0]), f64::from(to[1] - a.at[1])];
        let (ab, ac) = (side(b.at), side(c.at));
        let scale = f64::from(SUBPIXELS) / (ab[0] * ac[1] - ac[0] * ab[1]);
        let weights = [[ac[1] * scale, -ac[0] * scale], [-ab[1] * scale, ab[0] * scale]];
        let rise = |axis: usize| {
            (f64::from(b.depth - a.depth) * weights[0][axis] + f64::from(c.depth - a.depth) * weights[1][axis]) as f32
        };
        let slope = [rise(0), rise(1)];
        let mut bias = 0.0;
        if state.constant_bias != 0.0 || state.slope_bias != 0.0 {
            let step = f32::from_bits(a.depth.max(b.depth).max(c.depth).to_bits() & 0x7f80_0000) * f32::EPSILON;
            bias = state.constant_bias * step + state.slope_bias * slope[0].abs().max(slope[1].abs());
        }
        let corner = [a.at[0] as f32 / SUBPIXELS as f32, a.at[1] as f32 / SUBPIXELS as f32];
        let first_pixel = [origin[0] as f32 + 0.5 - corner[0], origin[1] as f32 + 0.5 - corner[1]];
        Self {
            depth: DepthPlane { first_pixel, slope, at_corner: a.depth, bias },
            corner,
            weights: [[weights[0][0] as f32, weights[0][1] as f32], [weights[1][0] as f32, weights[1][1] as f32]],
            inverse_w: [a.inverse_w, b.inverse_w, c.inverse_w],
        }
    }

    /// The barycentric coordinates in perspective and on the screen, and `w`.
    #[inline(always)]
    fn barycentric<S: Simd>(&self, [x, y]: [F<S>; 2]) -> ([[F<S>; 2]; 2], F<S>) {
        let ([to_b, to_c], [a, b, c]) = (self.weights, self.inverse_w);
        let on_screen = [x.fma(to_b[0], y * to_b[1]), x.fma(to_c[0], y * to_c[1])];
        let w = F::splat(x.simd, 1.0) / on_screen[0].fma(b - a, on_screen[1].fma(c - a, a));
        ([[on_screen[0] * b * w, on_screen[1] * c * w], on_screen], w)
    }
}

/// An input that is interpolated: its first word in the frame, and its word in a vertex.
#[derive(Clone, Copy)]
struct Varying {
    place: usize,
    word: usize,
}

/// A triangle, as its inputs need it.
pub struct Face<'a> {
    pub triangle: &'a Triangle,
    pub planes: &'a Planes,
    /// Of its first vertex.
    pub words: &'a [f32],
    pub sample: u32,
}

/// The inputs of a draw, by how they vary.
#[derive(Default)]
pub struct Inputs {
    /// Those in perspective, then those that are linear on the screen.
    varyings: [Vec<Varying>; 2],
    /// Those of them that are `centroid`.
    centroids: [Vec<Varying>; 2],
    others: Vec<(usize, FragmentInput)>,
    /// Whether any depends on which samples are covered.
    pub needs_coverage: bool,
    /// Each word's change from the current triangle's first vertex to its second, and to its third.
    sides: [Vec<f32>; 2],
    /// On each axis, the offsets of the quads that are to be written next.
    offsets: [[Lanes; MAX_WIDTH + 1]; 2],
}

impl Inputs {
    pub fn begin_draw(&mut self, program: &LinkedProgram, job: &Job) {
        self.varyings.iter_mut().chain(&mut self.centroids).for_each(Vec::clear);
        self.sides.iter_mut().for_each(|side| side.resize(program.words.len(), 0.0));
        self.others.clear();
        self.needs_coverage = false;
        for (&input, place) in program.fragment_inputs.iter().zip(&job.kernel.inputs) {
            let Some(place) = place.map(|place| place.word(0)) else { continue };
            match input {
                FragmentInput::Varying { word, interpolation, centroid } if interpolation != Interpolation::Flat => {
                    let kind = usize::from(interpolation == Interpolation::NoPerspective);
                    self.varyings[kind].push(Varying { place, word });
                    self.centroids[kind].extend(centroid.then_some(Varying { place, word }));
                    self.needs_coverage |= centroid;
                }
                _ => {
                    self.others.push((place, input));
                    self.needs_coverage |= matches!(input, FragmentInput::Coverage);
                }
            }
        }
    }

    /// Gives the words of the triangle's first vertex.
    #[inline(always)]
    pub fn begin_triangle<'a, S: Simd>(&mut self, simd: S, triangle: &Triangle, words: &'a [f32]) -> &'a [f32] {
        let count = self.sides[0].len();
        let first = &words[triangle.words[0] as usize..][..count];
        for (side, &other) in self.sides.iter_mut().zip(&triangle.words[1..]) {
            let (side, other) = (&mut side[..count], &words[other as usize..][..count]);
            // Four at a time, from the last, so that what is left over lies in the position.
            for ((side, from), to) in side.rchunks_exact_mut(4).zip(first.rchunks_exact(4)).zip(other.rchunks_exact(4))
            {
                (f32x4::from_slice(simd, to) - f32x4::from_slice(simd, from)).store_slice(side);
            }
        }
        first
    }

    /// Makes some quads of a block the next to be written, from their quad number `at` on.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S, planes: &Planes, block: usize, quads: u8, at: usize) {
        for (list, offsets) in self.offsets.iter_mut().zip(&planes.depth.offsets(simd, block, quads)) {
            offsets.store_slice(&mut bytemuck::cast_slice_mut(list)[at * QUAD..][..LANES]);
        }
    }

    #[inline(always)]
    fn listed<S: Simd>(&self, simd: S, vector: usize) -> [F<S>; 2] {
        [self.offsets[0][vector].floats(simd), self.offsets[1][vector].floats(simd)]
    }

    /// Writes the inputs of the first `count` quads that are listed, and may spoil three more. `frame` starts as many
    /// words into the frame as there are lanes before them.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, face: &Face, count: usize, frame: &mut [f32]) {
        let (vectors, mut done) = (count.div_ceil(QUADS), 0);
        while done + 2 <= vectors {
            self.write_vectors::<S, 2>(simd, face, done, frame);
            done += 2;
        }
        if done < vectors {
            self.write_vectors::<S, 1>(simd, face, done, frame);
        }
    }

    #[inline(always)]
    fn write_vectors<S: Simd, const N: usize>(&self, simd: S, face: &Face, first: usize, frame: &mut [f32]) {
        let (zero, frame) = (F::splat(simd, 0.0), &mut frame[first * LANES..]);
        let (mut in_perspective, mut on_screen) = ([[zero; 2]; N], [[zero; 2]; N]);
        for vector in 0..N {
            [in_perspective[vector], on_screen[vector]] = face.planes.barycentric(self.listed(simd, first + vector)).0;
        }
        self.write_varyings(&self.varyings[0], face, in_perspective, frame);
        self.write_varyings(&self.varyings[1], face, on_screen, frame);
        for &(place, input) in &self.others {
            for (vector, lanes) in frame[place..][..N * LANES].chunks_exact_mut(LANES).enumerate() {
                let offsets = self.listed(simd, first + vector);
                let value = match input {
                    FragmentInput::Position(0) => offsets[0] + face.planes.corner[0],
                    FragmentInput::Position(1) => offsets[1] + face.planes.corner[1],
                    FragmentInput::Position(2) => face.planes.depth.of(offsets),
                    FragmentInput::Position(_) => face.planes.barycentric(offsets).1,
                    _ => U::splat(simd, face.flat(input)).bitcast(),
                };
                value.store_slice(lanes);
            }
        }
    }

    #[inline(always)]
    fn write_varyings<S: Simd, const N: usize>(
        &self,
        varyings: &[Varying],
        face: &Face,
        weights: [[F<S>; 2]; N],
        frame: &mut [f32],
    ) {
        let count = face.words.len();
        let (bases, firsts, seconds) = (face.words, &self.sides[0][..count], &self.sides[1][..count]);
        for &Varying { place, word } in varyings {
            let (base, first, second) = (bases[word], firsts[word], seconds[word]);
            for (lanes, &[b1, b2]) in frame[place..place + N * LANES].chunks_exact_mut(LANES).zip(&weights) {
                b1.fma(first, b2.fma(second, base)).store_slice(lanes);
            }
        }
    }

    /// Writes again those inputs of one fragment that depend on which samples are covered. In a pixel that is partly
    /// covered, the centroid is the first covered sample.
    #[inline(never)]
    pub fn write_covered<S: Simd>(
        &self,
        simd: S,
        face: &Face,
        fragment: Fragment,
        (coverage, positions): (&Coverage, &[[i32; 2]]),
        frame: &mut [f32],
    ) {
        let (mut samples, mut moves) = ([0u32; LANES], [[0.0; LANES]; 2]);
        let lanes = (0..LANES).filter(|lane| fragment.quads() >> (lane / QUAD) & 1 == 1);
        for (packed, lane) in lanes.enumerate() {
            let own = coverage.iter().rev().fold(0, |bits, lanes| bits << 1 | u32::from(lanes >> lane & 1));
            samples[packed] = own;
            if own != 0 && own.count_ones() as usize != positions.len() {
                [moves[0][packed], moves[1][packed]] =
                    positions[own.trailing_zeros() as usize].map(|at| at as f32 / 16.0);
            }
        }
        for (place, _) in self.others.iter().filter(|(_, input)| matches!(input, FragmentInput::Coverage)) {
            frame[*place..][..LANES].copy_from_slice(bytemuck::cast_slice(&samples));
        }
        simd.vectorize(
            #[inline(always)]
            || {
                let [x, y] = face.planes.depth.offsets(simd, fragment.block(), fragment.quads());
                let moved = [x + F::load_array(simd, moves[0]), y + F::load_array(simd, moves[1])];
                for (centroids, weights) in self.centroids.iter().zip(face.planes.barycentric(moved).0) {
                    self.write_varyings(centroids, face, [weights], frame);
                }
            },
        );
    }
}

impl Face<'_> {
    /// The bits of an input that is the same all over it.
    #[inline(always)]
    fn flat(&self, input: FragmentInput) -> u32 {
        match input {
            FragmentInput::Varying { word, .. } => self.words[word].to_bits(),
            FragmentInput::Facing(sides) => sides[usize::from(!self.triangle.is_front)],
            FragmentInput::PrimitiveId => self.triangle.primitive,
            FragmentInput::SampleIndex => self.sample,
            FragmentInput::Constant(bits) => bits,
            FragmentInput::Coverage | FragmentInput::Position(_) => 1,
        }
    }
}
