//! The general way to draw a tile's triangles: with several samples to a pixel, or counting what becomes of each pixel.
//! The shader runs once for a pixel, and coverage, tests and merging once for each sample.

use std::ops::Range;

use shadelab_device::Statistics;

use super::bin::Triangle;
use super::coverage::{Fragment, confine, cover};
use super::interpolate::Planes;
use super::merge::{Comparison, depth_stencil, uses_stencil, write_color};
use super::scan::Tests;
use super::tile::{Buffers, Run};
use crate::Fallible;
use crate::kernel::{Job, MAX_WIDTH};
use crate::simd::*;
use crate::target::format::load_color;
use crate::target::window::BLOCKS;

const MAX_SAMPLES: usize = 8;

/// Direct3D's standard sample positions, in sixteenths of a pixel from its centre.
fn positions(samples: usize) -> &'static [[i32; 2]] {
    match samples {
        2 => &[[4, 4], [-4, -4]],
        4 => &[[-2, -6], [6, -2], [-6, 2], [2, 6]],
        8 => &[[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]],
        _ => &[[0, 0]],
    }
}

/// For each sample, a bit for each lane.
type Coverage = [u8; MAX_SAMPLES];

fn pixels(coverage: Coverage) -> u8 {
    coverage.iter().fold(0, |lanes, sample| lanes | sample)
}

pub struct SampleBuffers {
    /// Of each block by the current triangle. It is left empty.
    coverage: [Coverage; BLOCKS],
    blocks: Vec<u16>,
    batch: [Coverage; MAX_WIDTH],
    depths: [[Lanes; MAX_SAMPLES]; MAX_WIDTH],
}

impl Default for SampleBuffers {
    fn default() -> Self {
        let coverage = [Coverage::default(); BLOCKS];
        Self { coverage, blocks: Vec::new(), batch: Default::default(), depths: Default::default() }
    }
}

pub(super) struct SampleScanner<'a, S: Simd> {
    simd: S,
    run: &'a Run<'a>,
    buffers: &'a mut Buffers,
    positions: &'static [[i32; 2]],
    depth_test: Comparison<S>,
    uses_stencil: bool,
    counts: Statistics,
    /// How many fragments wait in the batch.
    count: usize,
}

impl<S: Simd> SampleScanner<'_, S> {
    #[inline(always)]
    pub fn draw(simd: S, run: &Run, buffers: &mut Buffers) -> Fallible<()> {
        let state = &run.prepared.state;
        let mut scanner = SampleScanner {
            simd,
            run,
            buffers,
            positions: positions(run.geometry.extent.samples),
            depth_test: Comparison::new(simd, state.depth.compare),
            uses_stencil: uses_stencil(&state.stencil),
            counts: Statistics::default(),
            count: 0,
        };
        // A shader that asks which sample it is for runs once for each.
        let samples = scanner.positions.len();
        let (rounds, each) = if run.prepared.program.runs_per_sample { (samples, 1) } else { (1, samples) };
        for (number, round) in run.numbers.iter().flat_map(|&number| (0..rounds).map(move |round| (number, round))) {
            let (triangle, words) = run.triangle(number);
            scanner.cover(triangle, round..round + each);
            let (planes, mut is_gathered) = (Planes::new(simd, triangle, run.origin, &state.depth), false);
            for index in 0..scanner.buffers.scan.samples.blocks.len() {
                let (fragment, coverage) = scanner.test_early(triangle, &planes, index);
                let Some(job) = run.prepared.fragment.as_ref().filter(|_| fragment.lanes != 0) else { continue };
                let Buffers { scan, frame, .. } = scanner.buffers;
                if !std::mem::replace(&mut is_gathered, true) {
                    scan.inputs.gather(run.prepared.program, job, triangle, words, round as u32);
                }
                let (frame, samples) = (&mut frame[scanner.count..], &coverage[..scanner.positions.len()]);
                scan.inputs.write_samples(simd, &planes, fragment, (samples, scanner.positions), frame);
                (scan.batch[scanner.count], scan.samples.batch[scanner.count]) = (fragment, coverage);
                scanner.count += 1;
                if scanner.count == job.kernel.width {
                    scanner.flush(job)?;
                }
            }
        }
        if let Some(job) = run.prepared.fragment.as_ref().filter(|_| scanner.count > 0) {
            scanner.flush(job)?;
        }
        run.prepared.count(scanner.counts);
        Ok(())
    }

    #[inline(always)]
    fn cover(&mut self, triangle: &Triangle, samples: Range<usize>) {
        let scan = &mut self.buffers.scan;
        scan.samples.blocks.clear();
        for sample in samples {
            let offset = self.positions[sample].map(|sixteenths| sixteenths * super::SUBPIXELS / 16);
            let mut count = cover(self.simd, triangle, self.run.origin, offset, &mut scan.fragments);
            // Pixels past the edge of the target do no harm, but must not be counted.
            if self.run.prepared.statistics.is_some() {
                count = confine(triangle, self.run.origin, &mut scan.fragments[..count]);
            }
            for fragment in &scan.fragments[..count] {
                let coverage = &mut scan.samples.coverage[fragment.block()];
                if *coverage == Coverage::default() {
                    scan.samples.blocks.push(fragment.block);
                }
                coverage[sample] = fragment.lanes;
            }
        }
    }

    /// What may still be seen of one of the covered blocks. Its depths go to the batch's next place.
    #[inline(always)]
    fn test_early(&mut self, triangle: &Triangle, planes: &Planes<S>, index: usize) -> (Fragment, Coverage) {
        let samples = &mut self.buffers.scan.samples;
        let fragment = Fragment { block: samples.blocks[index], lanes: 0, is_front: triangle.is_front };
        let mut coverage = std::mem::take(&mut samples.coverage[fragment.block()]);
        for (sample, (lanes, &position)) in coverage.iter_mut().zip(self.positions).enumerate() {
            let (depth, mask) =
                (planes.depth_at(fragment.block(), position), Mask::from_bitmask(self.simd, (*lanes).into()));
            self.buffers.scan.samples.depths[self.count][sample] = Lanes::of::<S>(depth);
            let stored = self.buffers.pixels.depth[sample * BLOCKS + fragment.block()].floats(self.simd);
            let passed = match self.run.prepared.tests {
                Tests::Early => self.test(fragment, sample, mask, depth)[1],
                Tests::LateWithPreview => mask & self.depth_test.passes(depth, stored),
                Tests::Late => mask,
            };
            *lanes = passed.to_bitmask() as u8;
        }
        (Fragment { lanes: pixels(coverage), ..fragment }, coverage)
    }

    #[inline(always)]
    fn test(&mut self, fragment: Fragment, sample: usize, mask: Mask<S>, depth: F<S>) -> [Mask<S>; 2] {
        let (pixels, at) = (&mut self.buffers.pixels, sample * BLOCKS + fragment.block());
        let stencil = if self.uses_stencil { Some((&mut pixels.stencil[at], fragment.is_front)) } else { None };
        depth_stencil(&self.run.prepared.state, self.depth_test, mask, depth, &mut pixels.depth[at], stencil)
    }

    /// It is not inlined, so that there is one copy of it for each set of instructions.
    #[inline(never)]
    fn flush(&mut self, job: &Job) -> Fallible<()> {
        let (simd, count) = (self.simd, std::mem::take(&mut self.count));
        job.run(&mut self.buffers.frame, count)?;
        simd.vectorize(
            #[inline(always)]
            || {
                for vector in 0..count {
                    if self.run.prepared.tests != Tests::Early {
                        self.test_late(job, vector);
                    }
                    self.merge(job, vector);
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn test_late(&mut self, job: &Job, vector: usize) {
        let (simd, prepared, fragment) = (self.simd, self.run.prepared, self.buffers.scan.batch[vector]);
        let outputs = prepared.late_outputs(job, &self.buffers.frame, vector);
        // The pixels that were not discarded, that passed the stencil test, and that passed both tests.
        let (samples, mut left) = (self.positions.len(), [0u8; 3]);
        for sample in 0..samples {
            let covered = Mask::from_bitmask(simd, self.buffers.scan.samples.batch[vector][sample].into());
            let kept = covered & outputs.keep(simd, sample, samples);
            let depth = outputs.depth.unwrap_or(self.buffers.scan.samples.depths[vector][sample]).floats(simd);
            let [admitted, passed] = self.test(fragment, sample, kept, depth.within(0.0, 1.0));
            self.buffers.scan.samples.batch[vector][sample] = passed.to_bitmask() as u8;
            for (lanes, mask) in left.iter_mut().zip([kept, admitted, passed]) {
                *lanes |= mask.to_bitmask() as u8;
            }
        }
        job.tell_fates(fragment.lanes, left);
        let [covered, kept, admitted, passed] =
            [fragment.lanes, left[0], left[1], left[2]].map(|lanes| u64::from(lanes.count_ones()));
        self.counts.pixels += covered;
        self.counts.discarded += covered - kept;
        self.counts.failed_stencil += kept - admitted;
        self.counts.failed_depth += admitted - passed;
        self.counts.written += passed;
    }

    #[inline(always)]
    fn merge(&mut self, job: &Job, vector: usize) {
        let (simd, prepared, samples) = (self.simd, self.run.prepared, self.positions.len());
        let Buffers { pixels: tile, frame, scan } = self.buffers;
        let (coverage, block, mut has_nan) = (scan.samples.batch[vector], scan.batch[vector].block(), 0);
        for (target, &format) in self.run.geometry.formats.iter().enumerate() {
            let (Some(outputs), state) = (prepared.program.colors[target], &prepared.state.targets[target]) else {
                continue;
            };
            let color = outputs.map(|output| frame[job.kernel.outputs[output].at(vector)]);
            let source @ [red, green, blue, alpha] = load_color(simd, &color);
            has_nan |= (red.is_nan() | green.is_nan() | blue.is_nan() | alpha.is_nan()).to_bitmask() as u8;
            for (sample, &lanes) in coverage[..samples].iter().enumerate() {
                let stored = &mut tile.colors[(target * samples + sample) * BLOCKS + block];
                match lanes {
                    0 => {}
                    u8::MAX if state.blend.is_none() && state.write_mask == [true; 4] => *stored = color,
                    _ => write_color(state, format, Mask::from_bitmask(simd, lanes.into()), source, stored),
                }
            }
        }
        self.counts.not_a_number += u64::from((has_nan & pixels(coverage)).count_ones());
    }
}
