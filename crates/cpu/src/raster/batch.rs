//! What becomes of a batch's fragments once they are shaded: the late tests, and the writes to a tile's colours.

use shadelab_device::Statistics;

use super::coverage::{Coverage, Fragment, positions};
use super::interpolate::DepthPlane;
use super::merge::merge;
use super::scan::Tests;
use super::tile::{Pixels, Run};
use crate::kernel::{Job, MAX_WIDTH, Operand};
use crate::simd::*;
use crate::target::samples::ColorTile;
use crate::target::window::BLOCKS;

/// Each has at least a quad.
const MAX_FRAGMENTS: usize = MAX_WIDTH * QUADS;

/// Where a fragment is in a batch.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    /// The number of its first quad.
    pub first: u8,
    /// A bit for each of its block's quads that it has.
    pub quads: u8,
}

impl Slot {
    /// A value of the fragment, with each lane at its place in the block.
    #[inline(always)]
    pub fn read<S: Simd>(self, simd: S, frame: &[Lanes], operand: Operand) -> U<S> {
        let words = &bytemuck::cast_slice(frame)[operand.word(self.first.into())..];
        spread(simd, words.first_chunk().expect("a frame is padded"), self.quads)
    }
}

/// Some pixels that take a fragment's colour.
#[derive(Clone, Copy, Default)]
pub struct Write {
    /// Among the blocks of all samples.
    pub block: u16,
    pub lanes: u16,
    pub slot: Slot,
}

pub struct Batch {
    /// How many fragments wait in it, and how many quads they have.
    pub count: usize,
    pub quads: usize,
    pub writes: [Write; MAX_FRAGMENTS],
    /// Of each, unless the draw is plain.
    pub coverage: [Coverage; MAX_FRAGMENTS],
    /// Of each that is tested after shading: its depth, and whether it faces the front.
    pub faces: [(DepthPlane, bool); MAX_FRAGMENTS],
    sample_writes: Vec<Write>,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            count: 0,
            quads: 0,
            writes: [Write::default(); MAX_FRAGMENTS],
            coverage: [Coverage::default(); MAX_FRAGMENTS],
            faces: [Default::default(); MAX_FRAGMENTS],
            sample_writes: Vec::new(),
        }
    }
}

impl Batch {
    pub fn clear(&mut self) {
        (self.count, self.quads) = (0, 0);
    }

    #[inline(always)]
    pub fn put(&mut self, place: usize, Fragment { block, lanes }: Fragment, slot: Slot) {
        self.writes[place] = Write { block, lanes, slot };
    }

    /// Merges the fragments in the order that they came, and empties the batch.
    #[inline(always)]
    pub(super) fn finish<S: Simd, const PLAIN: bool>(
        &mut self,
        simd: S,
        (run, job): (&Run, &Job),
        frame: &[Lanes],
        pixels: &mut Pixels,
        counts: &mut Statistics,
    ) {
        let (prepared, samples) = (run.prepared, if PLAIN { 1 } else { run.geometry.extent.samples });
        if prepared.tests != Tests::Early {
            for index in 0..self.count {
                let (covered, left) =
                    (self.writes[index].lanes, self.test_late::<S, PLAIN>(simd, index, (run, job), frame, pixels));
                if !PLAIN && prepared.statistics.is_some() {
                    count(simd, counts, (run, job), frame, self.writes[index].slot, covered, left);
                }
            }
        }
        for (target, (&format, tile)) in run.geometry.formats.iter().zip(&mut pixels.colors).enumerate() {
            let Some([red, green, blue, alpha]) = prepared.program.colors[target] else { continue };
            let outputs = &job.kernel.outputs;
            let outputs = [outputs[red], outputs[green], outputs[blue], outputs[alpha]];
            let writes = if samples > 1 { self.writes_to_samples(tile, samples) } else { &self.writes[..self.count] };
            merge(simd, &prepared.state.targets[target], format, (frame, &outputs), writes, &mut tile.blocks);
        }
        self.clear();
    }

    /// Gives the pixels that were not discarded, that passed the stencil test, and that passed both tests.
    #[inline(always)]
    fn test_late<S: Simd, const PLAIN: bool>(
        &mut self,
        simd: S,
        index: usize,
        (run, job): (&Run, &Job),
        frame: &[Lanes],
        pixels: &mut Pixels,
    ) -> [u16; 3] {
        let (prepared, positions) = (run.prepared, positions(if PLAIN { 1 } else { run.geometry.extent.samples }));
        let (Write { block, lanes, slot }, (plane, is_front)) = (self.writes[index], self.faces[index]);
        let (program, block, mut left) = (prepared.program, usize::from(block) % BLOCKS, [0; 3]);
        macro_rules! output {
            ($output:expr) => {
                slot.read(simd, frame, job.kernel.outputs[$output])
            };
        }
        for (sample, &position) in positions.iter().enumerate() {
            let mut kept = Mask::from_bitmask(simd, if PLAIN { lanes } else { self.coverage[index][sample] }.into());
            if let Some(discard) = program.discard {
                kept &= output!(discard).simd_eq(0);
            }
            if let Some(coverage) = program.coverage {
                kept &= (output!(coverage) & (1 << sample)).simd_ne(0);
            }
            if let (Some([.., alpha]), true) = (program.colors[0], prepared.state.alpha_to_coverage) {
                kept &= output!(alpha).bitcast::<F<S>>().simd_ge((sample as f32 + 0.5) / positions.len() as f32);
            }
            let depth = match program.depth {
                Some(depth) => output!(depth).bitcast::<F<S>>().within(0.0, 1.0),
                None => plane.at(simd, block, position),
            };
            let at = sample * BLOCKS + block;
            let [admitted, passed] =
                prepared.depth_stencil.run(kept, depth, is_front, &mut pixels.depth[at], &mut pixels.stencil[at]);
            self.coverage[index][sample] = passed.to_bitmask() as u16;
            for (lanes, mask) in left.iter_mut().zip(&[kept, admitted, passed]) {
                *lanes |= mask.to_bitmask() as u16;
            }
        }
        self.writes[index].lanes = left[2];
        left
    }

    /// Splits the blocks in which a fragment covers a part of a pixel. Those take a write for each sample.
    #[inline(always)]
    fn writes_to_samples(&mut self, tile: &mut ColorTile, samples: usize) -> &[Write] {
        let fragments = self.writes[..self.count].iter().zip(&self.coverage);
        for (write, coverage) in fragments.clone() {
            if coverage[..samples].iter().fold(!0, |all, lanes| all & lanes) != write.lanes {
                tile.split(write.block.into(), samples);
            }
        }
        self.sample_writes.clear();
        for (&write, coverage) in fragments {
            if tile.is_split[usize::from(write.block)] {
                for (sample, &lanes) in coverage[..samples].iter().enumerate() {
                    self.sample_writes.push(Write { block: write.block + (sample * BLOCKS) as u16, lanes, ..write });
                }
            } else {
                self.sample_writes.push(write);
            }
        }
        &self.sample_writes
    }
}

#[inline(always)]
fn count<S: Simd>(
    simd: S,
    counts: &mut Statistics,
    (run, job): (&Run, &Job),
    frame: &[Lanes],
    slot: Slot,
    covered: u16,
    left: [u16; 3],
) {
    job.tell_fates(covered, left);
    let mut has_nan = 0;
    for &output in
        run.prepared.program.colors[..run.geometry.formats.len()].iter().flatten().flat_map(|color| &color[..3])
    {
        has_nan |= slot.read(simd, frame, job.kernel.outputs[output]).bitcast::<F<S>>().is_nan().to_bitmask() as u16;
    }
    counts.not_a_number += u64::from((has_nan & left[2]).count_ones());
    let [covered, kept, admitted, passed] =
        [covered, left[0], left[1], left[2]].map(|lanes| u64::from(lanes.count_ones()));
    counts.pixels += covered;
    counts.discarded += covered - kept;
    counts.failed_stencil += kept - admitted;
    counts.failed_depth += admitted - passed;
    counts.written += passed;
}
