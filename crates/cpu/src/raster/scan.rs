//! Takes a tile's triangles through coverage and the early tests, and fills batches from what is left of them.
//!
//! The shader runs once for a pixel, and coverage, tests and merging once for each sample.

use std::ops::Range;

use shadelab_device::{Compare, RenderState, Statistics, StencilOp};

use super::batch::Slot;
use super::bin::Triangle;
use super::coverage::{Coverage, Edges, Fragment, Shifts, positions};
use super::interpolate::{Face, Inputs, Planes};
use super::tile::{Buffers, Run};
use crate::Fallible;
use crate::kernel::Job;
use crate::link::LinkedProgram;
use crate::simd::*;
use crate::target::window::BLOCKS;

/// When depth and stencil are tested and written.
#[derive(Clone, Copy, PartialEq)]
pub enum Tests {
    /// Before shading, since the shader can change neither the depth nor the coverage.
    Early,
    /// After it; but what is hidden already will stay hidden, and is not shaded.
    LateWithPreview,
    Late,
}

impl Tests {
    pub fn of(program: &LinkedProgram, state: &RenderState) -> Self {
        let failing_writes = [state.stencil.front, state.stencil.back]
            .iter()
            .any(|face| [face.fail, face.depth_fail] != [StencilOp::Keep; 2]);
        if program.depth.is_some() {
            Self::Late
        } else if program.discard.or(program.coverage).is_none() && !state.alpha_to_coverage {
            Self::Early
        } else if failing_writes || state.depth.compare == Compare::NotEqual {
            Self::Late
        } else {
            Self::LateWithPreview
        }
    }
}

pub struct ScanBuffers {
    /// What may be seen of the current triangle.
    fragments: [Fragment; BLOCKS],
    coverage: [Coverage; BLOCKS],
    shifts: Shifts,
    inputs: Inputs,
}

impl Default for ScanBuffers {
    fn default() -> Self {
        Self {
            fragments: [Fragment::default(); BLOCKS],
            coverage: [Coverage::default(); BLOCKS],
            shifts: Shifts::default(),
            inputs: Inputs::default(),
        }
    }
}

/// Draws one draw's triangles into one tile. `PLAIN` promises one sample to a pixel, and that nothing is counted.
pub(super) struct Scanner<'a, S: Simd, const PLAIN: bool> {
    simd: S,
    run: &'a Run<'a>,
    buffers: &'a mut Buffers,
    counts: Statistics,
}

impl<S: Simd, const PLAIN: bool> Scanner<'_, S, PLAIN> {
    #[inline(always)]
    pub fn draw(simd: S, run: &Run, buffers: &mut Buffers) -> Fallible<()> {
        let (prepared, job) = (run.prepared, run.prepared.fragment.as_ref());
        if let Some(job) = job {
            job.prepare(&mut buffers.frame);
            buffers.scan.inputs.begin_draw(prepared.program, job);
            buffers.batch.clear();
        }
        let mut scanner = Scanner::<S, PLAIN> { simd, run, buffers, counts: Statistics::default() };
        // A shader that asks which sample it is for runs once for each.
        let samples = scanner.positions().len();
        let (rounds, each) = if prepared.program.runs_per_sample { (samples, 1) } else { (1, samples) };
        for (index, &number) in run.numbers.iter().enumerate() {
            if job.is_some() {
                run.prefetch(index + 2);
            }
            let (triangle, words) = run.triangle(number);
            let confines = !PLAIN && prepared.statistics.is_some();
            let shifts = (scanner.positions(), &mut scanner.buffers.scan.shifts);
            let Some(edges) = Edges::new(triangle, run.origin, shifts, confines) else { continue };
            let planes = Planes::new(triangle, run.origin, &prepared.state.depth);
            for round in 0..rounds {
                let visible = scanner.test_early(triangle, &edges, &planes, round..round + each);
                if let Some(job) = job.filter(|_| visible > 0) {
                    let words = scanner.buffers.scan.inputs.begin_triangle(simd, triangle, words);
                    scanner.add(job, &Face { triangle, planes: &planes, words, sample: round as u32 }, visible)?;
                }
            }
        }
        if let Some(job) = job.filter(|_| scanner.buffers.batch.quads > 0) {
            scanner.flush(job)?;
        }
        prepared.count(scanner.counts);
        Ok(())
    }

    #[inline(always)]
    fn positions(&self) -> &'static [[i32; 2]] {
        positions(if PLAIN { 1 } else { self.run.geometry.extent.samples })
    }

    /// Lists the fragments that may be seen, and says how many they are.
    #[inline(always)]
    fn test_early(&mut self, triangle: &Triangle, edges: &Edges, planes: &Planes, samples: Range<usize>) -> usize {
        let (simd, positions, prepared) = (self.simd, self.positions(), self.run.prepared);
        let (tests, test, plane) = (prepared.tests, &prepared.depth_stencil, planes.depth);
        let (Buffers { pixels, scan, .. }, mut count) = (&mut *self.buffers, 0);
        let (depths, stencils) = (&mut pixels.depth[..], &mut pixels.stencil[..]);
        macro_rules! walk {
            ($positions:expr, $samples:expr, |$at:ident, $covered:ident, $depth:ident| $passed:expr) => {
                edges.walk(
                    simd,
                    #[inline(always)]
                    |block, values| {
                        let (positions, mut lanes, mut coverage) = ($positions, 0, Coverage::default());
                        for sample in $samples {
                            let shift = if positions.len() > 1 { scan.shifts[sample] } else { [0; 3] };
                            let ($at, $covered) = (sample * BLOCKS + block, edges.covered(block, values, shift));
                            let $depth = plane.at(simd, block, positions[sample]);
                            coverage[sample] = $passed.to_bitmask() as u16;
                            lanes |= coverage[sample];
                        }
                        // Always written and not always counted, which spares a branch that cannot be predicted.
                        scan.fragments[count % BLOCKS] = Fragment { block: block as u16, lanes };
                        if !PLAIN {
                            scan.coverage[count % BLOCKS] = coverage;
                        }
                        count += usize::from(lanes != 0);
                    },
                )
            };
        }
        // The usual tests get loops without the others' branches.
        let is_plain = tests == Tests::Early && test.is_plain();
        if PLAIN && is_plain {
            walk!(positions, 0..1, |at, covered, depth| test.run_plain(covered, depth, &mut depths[at]));
        } else if const { !PLAIN && !is_baseline::<S>() } && is_plain && samples == (0..4) {
            walk!(super::coverage::positions(4), 0..4, |at, covered, depth| test.run_plain(
                covered,
                depth,
                &mut depths[at]
            ));
        } else if PLAIN && let Some([mask, value]) = test.only_equal_stencil().filter(|_| tests == Tests::Early) {
            walk!(positions, 0..1, |at, covered, _depth| covered & (stencils[at].words(simd) & mask).simd_eq(value));
        } else {
            walk!(positions, if PLAIN { 0..1 } else { samples.clone() }, |at, covered, depth| match tests {
                Tests::Early => test.run(covered, depth, triangle.is_front, &mut depths[at], &mut stencils[at])[1],
                Tests::LateWithPreview => covered & passes(simd, test.compare, depth, depths[at].floats(simd)),
                Tests::Late => covered,
            });
        }
        count
    }

    /// Adds the listed fragments to the batch, and shades it whenever it is full.
    #[inline(always)]
    fn add(&mut self, job: &Job, face: &Face, count: usize) -> Fallible<()> {
        let (simd, positions, room, mut next) = (self.simd, self.positions(), job.kernel.width * QUADS, 0);
        let is_late = self.run.prepared.tests != Tests::Early;
        while next < count {
            let Buffers { scan, batch, frame, .. } = &mut *self.buffers;
            let (first, first_quad, first_fragment) = (next, batch.quads, batch.count);
            let (mut quads, mut place) = (first_quad, first_fragment);
            for &fragment in &scan.fragments[next..count] {
                let slot = Slot { first: quads as u8, quads: fragment.quads() };
                if quads + slot.quads.count_ones() as usize > room {
                    break;
                }
                scan.inputs.list(simd, face.planes, fragment.block(), slot.quads, quads - first_quad);
                batch.put(place, fragment, slot);
                if !PLAIN {
                    batch.coverage[place] = scan.coverage[next];
                }
                if is_late {
                    batch.faces[place] = (face.planes.depth, face.triangle.is_front);
                }
                (quads, place, next) = (quads + slot.quads.count_ones() as usize, place + 1, next + 1);
            }
            (batch.quads, batch.count) = (quads, place);
            let frame: &mut [f32] = bytemuck::cast_slice_mut(frame);
            scan.inputs.write(simd, face, quads - first_quad, &mut frame[first_quad * QUAD..]);
            if !PLAIN && scan.inputs.needs_coverage {
                for (index, write) in (first..next).zip(&batch.writes[first_fragment..]) {
                    let (samples, frame) =
                        ((&scan.coverage[index], positions), &mut frame[usize::from(write.slot.first) * QUAD..]);
                    scan.inputs.write_covered(simd, face, scan.fragments[index], samples, frame);
                }
            }
            if next < count || quads == room {
                self.flush(job)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn flush(&mut self, job: &Job) -> Fallible<()> {
        let Buffers { pixels, frame, batch, .. } = &mut *self.buffers;
        job.run(frame, batch.quads)?;
        batch.finish::<S, PLAIN>(self.simd, (self.run, job), frame, pixels, &mut self.counts);
        Ok(())
    }
}
