//! When a loop counts as endless. Every device goes by this.

use shadelab_source::{Code, Diagnostic, Span};

use super::{Op, Program, Step};

/// About how many primitives take as long as a texture read or a lookup.
const CALL_COST: i32 = 40;

/// Each pass of a loop adds its cost to what the invocation has spent. Past its allowance, the loop is endless.
#[derive(Clone, Copy, Debug)]
pub struct LoopGuard {
    pub span: Span,
    pub cost: i32,
    pub allowance: i32,
}

impl LoopGuard {
    /// The allowance of a loop that is inside no other, in primitives.
    pub const ALLOWANCE: i32 = 1 << 27;

    /// An inner loop is allowed a little more, so that one which does end is not blamed for the loop round it.
    fn new(span: Span, cost: i32, depth: usize) -> Self {
        let grace = Self::ALLOWANCE / 8;
        Self { span, cost, allowance: Self::ALLOWANCE + grace - (grace >> depth.min(24)) }
    }

    pub fn error(&self) -> Diagnostic {
        Diagnostic::error(Code::EndlessLoop, self.span, "this loop does not end")
            .hint("a GPU would hang here; check that its condition turns false for every pixel and vertex")
    }
}

impl Program {
    /// One for each loop, in the order in which they end.
    pub fn loop_guards(&self) -> Vec<LoopGuard> {
        let (mut guards, mut open, mut total) = (Vec::new(), Vec::new(), 0);
        for step in &self.body {
            match step {
                Step::Compute(value) if matches!(self.values[*value].op, Op::Texture(_) | Op::Lookup) => {
                    total += CALL_COST
                }
                Step::Compute(_) | Step::Skip(_) | Step::EndSkip => total += 1,
                Step::Loop(carried, span) => {
                    open.push((total, *span));
                    total += 1 + carried.len() as i32;
                }
                Step::EndLoop => {
                    let (before, span) = open.pop().expect("loops are balanced");
                    guards.push(LoopGuard::new(span, total - before, open.len()));
                }
            }
        }
        guards
    }
}
