//! Runs a stage for many invocations, one to a lane.

use std::cell::RefCell;
use std::ops::Range;

use rayon::prelude::*;
use shadelab_ir::Kind;

use super::Primitives;
use crate::Fallible;
use crate::kernel::{Job, Operand};
use crate::link::PrimitiveInput;
use crate::simd::*;

/// How many invocations one thread takes at a time.
const CHUNK: usize = 2048;

thread_local! {
    static FRAME: RefCell<Vec<Lanes>> = const { RefCell::new(Vec::new()) };
}

/// What the invocations of a stage put out, one after another.
#[derive(Default)]
pub struct Vertices {
    pub words: Vec<f32>,
    pub stride: usize,
}

impl Vertices {
    /// `fill` is given an input's number and an invocation's, and sets the input for that invocation and those after it.
    pub fn shade(job: &Job, count: usize, fill: &Fill) -> Fallible<Self> {
        let (stride, batch) = (job.kernel.outputs.len().max(1), job.kernel.width * LANES);
        let mut words = vec![0.0; count * stride];
        words.par_chunks_mut(CHUNK * stride).enumerate().try_for_each(|(chunk, words)| {
            FRAME.with_borrow_mut(|frame| {
                job.prepare(frame);
                let mut batches = words.chunks_mut(batch * stride).zip((chunk * CHUNK..).step_by(batch));
                batches.try_for_each(|(words, first)| shade_batch(job, fill, first, frame, (words, stride)))
            })
        })?;
        Ok(Self { words, stride })
    }

    pub fn get(&self, vertex: usize) -> &[f32] {
        &self.words[vertex * self.stride..][..self.stride]
    }
}

pub type Fill<'a> = dyn Fn(usize, usize, &mut [u32]) + Sync + 'a;

/// A count as an input of this kind holds it.
pub fn as_kind(count: u32, kind: Kind) -> u32 {
    match kind {
        Kind::Bool => u32::from(count != 0).wrapping_neg(),
        Kind::Int | Kind::Uint => count,
        _ => (count as f32).to_bits(),
    }
}

fn shade_batch(
    job: &Job,
    fill: &Fill,
    first: usize,
    frame: &mut [Lanes],
    (words, stride): (&mut [f32], usize),
) -> Fallible<()> {
    let (kernel, count) = (&job.kernel, words.len() / stride);
    let vectors = count.div_ceil(LANES);
    for (input, place) in kernel.inputs.iter().enumerate() {
        let Some(place) = place else { continue };
        let lanes: &mut [u32] = bytemuck::cast_slice_mut(&mut frame[place.at(0)..place.at(vectors)]);
        let (used, spare) = lanes.split_at_mut(count);
        fill(input, first, used);
        // Spare lanes repeat the last invocation, so that their loops end when its do.
        spare.fill(used[count - 1]);
    }
    job.run(frame, vectors * QUADS)?;
    let words = bytemuck::cast_slice_mut(words);
    if stride < 4 || with_best_simd!(job.level, simd => store_by_fours(simd, &kernel.outputs, frame, words)).is_none() {
        for (vector, vertices) in words.chunks_mut(LANES * stride).enumerate() {
            for (word, output) in kernel.outputs.iter().enumerate() {
                let lanes = vertices[word..].iter_mut().step_by(stride).zip(frame[output.at(vector)].0);
                lanes.for_each(|(target, bits)| *target = bits);
            }
        }
    }
    Ok(())
}

/// Stores each invocation's outputs side by side. There are at least four.
#[inline(always)]
fn store_by_fours<S: Simd>(simd: S, outputs: &[Operand], frame: &[Lanes], words: &mut [u32]) {
    let stride = outputs.len();
    for (vector, vertices) in words.chunks_mut(LANES * stride).enumerate() {
        for first in (0..stride).step_by(4) {
            let (first, mut columns) = (first.min(stride - 4), [U::splat(simd, 0); 4]);
            for (column, output) in columns.iter_mut().zip(&outputs[first..first + 4]) {
                *column = frame[output.at(vector)].words(simd);
            }
            let [a, b, c, d] = interleave_four(columns);
            let fours: [[u32; 4]; LANES] = bytemuck::cast([a.to_array(), b.to_array(), c.to_array(), d.to_array()]);
            for (lane, four) in fours.iter().enumerate() {
                if let Some(own) = vertices.get_mut(lane * stride + first..lane * stride + first + 4) {
                    own.copy_from_slice(four);
                }
            }
        }
    }
}

/// A stage that works on whole primitives, ready to run.
pub struct PrimitiveJob<'a> {
    pub job: Job<'a>,
    pub inputs: &'a [PrimitiveInput],
}

/// What such a stage reads. The other two hold what the hull stage made of the primitives from `first` on.
pub struct Operands<'a> {
    pub primitives: &'a Primitives<'a>,
    pub first: usize,
    pub control_points: &'a Vertices,
    /// How many control points each has.
    pub points: usize,
    pub constants: &'a Vertices,
}

pub struct Invocation {
    /// Counted from [`Operands::first`].
    pub primitive: usize,
    /// Among those of its primitive.
    pub number: u32,
    pub location: [f32; 3],
}

impl Invocation {
    /// Some of those of a stage that runs so many times for each primitive.
    pub fn list(range: Range<usize>, runs: usize) -> Vec<Self> {
        range.map(|index| Self { primitive: index / runs, number: (index % runs) as u32, location: [0.0; 3] }).collect()
    }
}

impl PrimitiveJob<'_> {
    pub fn words(&self) -> usize {
        self.job.kernel.outputs.len()
    }

    pub fn shade(&self, operands: &Operands, invocations: &[Invocation]) -> Fallible<Vertices> {
        let Operands { primitives, first, control_points, points, constants } = *operands;
        Vertices::shade(&self.job, invocations.len(), &|input, start, lanes| {
            macro_rules! each {
                (|$own:ident| $bits:expr) => {
                    lanes.iter_mut().zip(&invocations[start..]).for_each(|(lane, $own)| *lane = $bits)
                };
            }
            match self.inputs[input] {
                PrimitiveInput::Vertex(vertex, word) => {
                    each!(|own| primitives.vertex(first + own.primitive, vertex)[word].to_bits())
                }
                PrimitiveInput::ControlPoint(point, word) if point < points => {
                    each!(|own| control_points.get(own.primitive * points + point)[word].to_bits())
                }
                PrimitiveInput::PatchConstant(word) => each!(|own| constants.get(own.primitive)[word].to_bits()),
                PrimitiveInput::PrimitiveId(kind) => each!(|own| as_kind(primitives.id(first + own.primitive), kind)),
                PrimitiveInput::Invocation(kind) => each!(|own| as_kind(own.number, kind)),
                PrimitiveInput::Location(axis) => each!(|own| own.location[axis].to_bits()),
                PrimitiveInput::ControlPoint(..) | PrimitiveInput::Zero => lanes.fill(0),
            }
        })
    }
}
