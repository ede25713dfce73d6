//! The portable executor: each step runs over the whole batch before the next is decoded.

use std::cell::Cell;
use std::ops::Range;

use shadelab_ir::scalar::Primitive;

use super::{Job, MAX_WIDTH, Operand, Step};
use crate::simd::*;

/// Runs some steps. Gives that of the loop that was endless, if one was.
pub fn run(job: &Job, frame: &mut [Lanes], count: usize, steps: Range<usize>) -> Option<usize> {
    with_simd!(job.level, simd => run_steps(simd, job, frame, count, steps))
}

/// An operand's vectors, in a form that needs no bounds check.
#[derive(Clone, Copy)]
struct View<'a> {
    vectors: &'a [Cell<Lanes>; MAX_WIDTH],
    varies: usize,
}

impl<'a> View<'a> {
    #[inline(always)]
    fn new(frame: &'a [Cell<Lanes>], operand: Operand) -> Self {
        let vectors = frame[operand.offset as usize..].first_chunk().expect("a frame is padded");
        Self { vectors, varies: if operand.varies { usize::MAX } else { 0 } }
    }

    #[inline(always)]
    fn at(self, vector: usize) -> &'a Cell<Lanes> {
        &self.vectors[(vector & self.varies) % MAX_WIDTH]
    }

    #[inline(always)]
    fn any<S: Simd>(self, simd: S, count: usize) -> bool {
        let mut any = Mask::splat(simd, false);
        for vector in 0..count {
            any |= self.at(vector).get().mask(simd);
        }
        any.any_true()
    }
}

#[inline(always)]
fn run_steps<S: Simd>(simd: S, job: &Job, frame: &mut [Lanes], count: usize, steps: Range<usize>) -> Option<usize> {
    let (mut at, mut spent) = (steps.start, 0);
    while at < steps.end {
        let cells = Cell::from_mut(frame).as_slice_of_cells();
        match job.kernel.steps[at] {
            Step::Primitive { op, target, operands: [a, b, c] } => {
                let operands = [View::new(cells, a), View::new(cells, b), View::new(cells, c)];
                primitive(simd, op, &View::new(cells, target).vectors[..count], operands);
            }
            Step::Copy { target, source } => {
                let (target, source) = (View::new(cells, target), View::new(cells, source));
                for vector in 0..count {
                    target.at(vector).set(source.at(vector).get());
                }
            }
            Step::Lookup { ref table, target, index, .. } => {
                let table = &job.words[job.kernel.broadcast.len()..][table.clone()];
                for vector in 0..count {
                    let index = frame[index.at(vector)].words(simd).min(table.len() as u32 - 1);
                    // A loop's counter is the same in every lane.
                    frame[target.at(vector)] = match index.simd_eq(index[0]).all_true() {
                        true => Lanes::splat(table[index[0] as usize]),
                        false => Lanes::of::<S>(gather(table, index)),
                    };
                }
            }
            Step::Texture(ref step) => job.read(step, frame, count),
            Step::Trace(ref step) => job.tell(step, frame, count),
            Step::Skip { mask, end } if !View::new(cells, mask).any(simd, count) => at = end,
            Step::Repeat { mask, start, guard } if View::new(cells, mask).any(simd, count) => {
                spent += guard.cost;
                if spent > guard.allowance {
                    return Some(at);
                }
                at = start;
            }
            Step::Skip { .. } | Step::Repeat { .. } | Step::End => {}
        }
        at += 1;
    }
    None
}

#[inline(always)]
fn primitive<S: Simd>(simd: S, op: Primitive, target: &[Cell<Lanes>], operands: [View; 3]) {
    // Each arm has a loop of its own, so that the choice of operation is made once for the batch.
    macro_rules! each {
        ($load:ident |$($name:ident),+| $result:expr) => {
            for (vector, target) in target.iter().enumerate() {
                let [$($name),+, ..] = operands;
                $(let $name = $name.at(vector).get().$load(simd);)+
                target.set(Lanes::of::<S>($result));
            }
        };
    }
    match op {
        Primitive::Add => each!(floats | a, b | a + b),
        Primitive::Sub => each!(floats | a, b | a - b),
        Primitive::Mul => each!(floats | a, b | a * b),
        Primitive::Div => each!(floats | a, b | a / b),
        Primitive::Fma => each!(floats | a, b, c | a.fma(b, c)),
        Primitive::Fms => each!(floats | a, b, c | a.fma(b, -c)),
        Primitive::Fnma => each!(floats | a, b, c | (-a).fma(b, c)),
        Primitive::Sqrt => each!(floats | a | a.sqrt()),
        Primitive::Lesser => each!(floats | a, b | a.lesser(b)),
        Primitive::Greater => each!(floats | a, b | a.greater(b)),
        Primitive::Floor => each!(floats | a | a.floor()),
        Primitive::Ceil => each!(floats | a | a.ceil()),
        Primitive::Trunc => each!(floats | a | a.trunc()),
        Primitive::Round => each!(floats | a | a.round_ties_even()),
        Primitive::Eq => each!(floats | a, b | a.simd_eq(b).to_vector()),
        Primitive::Ne => each!(floats | a, b | (!a.simd_eq(b)).to_vector()),
        Primitive::Lt => each!(floats | a, b | a.simd_lt(b).to_vector()),
        Primitive::Le => each!(floats | a, b | a.simd_le(b).to_vector()),
        Primitive::FloatToInt => each!(floats | a | a.to_int::<I<S>>()),
        Primitive::IntToFloat => each!(ints | a | a.to_float::<F<S>>()),
        Primitive::And => each!(words | a, b | a & b),
        Primitive::Or => each!(words | a, b | a | b),
        Primitive::Xor => each!(words | a, b | a ^ b),
        Primitive::AndNot => each!(words | a, b | !a & b),
        Primitive::Select => each!(ints | a, b, c | Mask::from_vector(a).select(b, c)),
        Primitive::IAdd => each!(words | a, b | a + b),
        Primitive::ISub => each!(words | a, b | a - b),
        Primitive::IMul => each!(words | a, b | a * b),
        Primitive::UDiv | Primitive::URem => {
            each!(words | a, b | U::from_fn(simd, |lane| op.evaluate([a[lane], b[lane], 0])))
        }
        Primitive::IMin => each!(ints | a, b | a.min(b)),
        Primitive::IMax => each!(ints | a, b | a.max(b)),
        Primitive::UMin => each!(words | a, b | a.min(b)),
        Primitive::UMax => each!(words | a, b | a.max(b)),
        Primitive::Shl => each!(words | a, b | a << b),
        Primitive::Shr => each!(words | a, b | a >> b),
        Primitive::Sar => each!(ints | a, b | a >> b),
        Primitive::IEq => each!(ints | a, b | a.simd_eq(b).to_vector()),
        Primitive::IGt => each!(ints | a, b | a.simd_gt(b).to_vector()),
        Primitive::QuadSwizzle(pattern) => each!(floats | a | quad_swizzle(a, pattern)),
    }
}
