//! Draws primitives in two parallel phases: clip them and sort them into tiles; then draw each tile from start to
//! finish in a buffer that stays in its core's cache.

mod batch;
mod bin;
mod clip;
mod coverage;
mod depth;
mod interpolate;
mod line;
mod merge;
mod scan;
mod tile;

use std::sync::Mutex;

use fearless_simd::Level;
use rayon::prelude::*;
use shadelab_device::{Compare, Draw, Format, RenderPass, RenderState, Statistics};

use self::bin::Bins;
use self::clip::Clipper;
use self::depth::DepthStencil;
use self::scan::Tests;
pub use self::tile::Attachments;
use crate::Fallible;
use crate::kernel::Job;
use crate::link::LinkedProgram;
use crate::primitives::Primitives;
use crate::target::plane::tile_counts;

/// Screen positions are snapped to this many steps a pixel, as in Direct3D 11.
const SUBPIXELS: i32 = 256;

pub struct PreparedDraw<'a> {
    draw: &'a Draw,
    program: &'a LinkedProgram,
    /// The draw's, less what the pass has no buffer for.
    state: RenderState,
    tests: Tests,
    depth_stencil: DepthStencil,
    /// `None` when nothing that the shader computes is used, as in most passes that draw only depth.
    fragment: Option<Job<'a>>,
    statistics: Option<Mutex<Statistics>>,
}

impl<'a> PreparedDraw<'a> {
    pub fn new(
        pass: &RenderPass,
        draw: &'a Draw,
        program: &'a LinkedProgram,
        measures: bool,
        fragment: impl FnOnce() -> Job<'a>,
    ) -> Self {
        let mut state = RenderState::clone(&draw.state);
        if pass.depth.is_none() {
            (state.depth.compare, state.depth.write) = (Compare::Always, false);
            state.stencil = RenderState::default().stencil;
        }
        let tests = if measures { Tests::Late } else { Tests::of(program, &state) };
        let mut targets = state.targets.iter().zip(program.colors).take(pass.colors.len());
        let writes_color = targets.any(|(target, color)| color.is_some() && target.write_mask != [false; 4]);
        let fragment = (writes_color || tests != Tests::Early).then(fragment);
        Self {
            draw,
            program,
            depth_stencil: DepthStencil::new(&state),
            state,
            tests,
            fragment,
            statistics: measures.then(Mutex::default),
        }
    }

    pub fn statistics(&self) -> Option<Statistics> {
        Some(*self.statistics.as_ref()?.lock().expect("adding does not panic"))
    }

    fn count(&self, counts: Statistics) {
        self.statistics.iter().for_each(|total| *total.lock().expect("adding does not panic") += counts);
    }
}

/// What the surfaces of a pass have in common, and the instructions that draw to them.
#[derive(Clone, Copy)]
struct Extent {
    level: Level,
    size: [u32; 2],
    layers: u32,
    samples: usize,
}

impl Extent {
    fn tiles(self) -> usize {
        tile_counts(self.size).iter().product::<usize>() * self.layers as usize
    }
}

/// All that the tiles read.
struct Geometry<'a> {
    extent: Extent,
    /// What each colour attachment is blended in.
    formats: &'a [Format],
    draws: &'a [PreparedDraw<'a>],
    batches: &'a [Primitives<'a>],
    /// In drawing order.
    bins: Vec<Bins>,
}

pub struct Rasterizer<'a> {
    attachments: Attachments<'a>,
    draws: &'a [PreparedDraw<'a>],
}

impl<'a> Rasterizer<'a> {
    pub fn new(attachments: Attachments<'a>, draws: &'a [PreparedDraw<'a>]) -> Self {
        Self { attachments, draws }
    }

    /// Draws the next of a pass's primitives. Only the last call writes to the targets.
    pub fn draw(&mut self, batches: &[Primitives], is_last: bool) -> Fallible<()> {
        let (draws, extent) = (self.draws, self.attachments.extent);
        let project = |batch: &Primitives| Clipper::new(&draws[batch.draw], extent).project(&batch.vertices.words);
        let corners: Vec<_> = batches.par_iter().map(project).collect();
        let (bins, formats) = (bin::bin(draws, batches, &corners, extent), self.attachments.formats());
        self.attachments.draw(&Geometry { extent, formats: &formats, draws, batches, bins }, is_last)
    }
}
