//! Passes over a finished program. Each copies it through a [`Builder`], which folds and shares again.

use super::builder::Mark;
use super::{Builder, Op, Primitive, Program, Rate, Step, Value};

impl Program {
    /// Drops what the outputs do not need.
    pub fn optimize(&self) -> Self {
        self.copy(&[]).copy(&[])
    }

    /// The program for draws in which some of its [`Self::uniform_conditions`] are known.
    pub fn specialize(&self, known: &[(Value, u32)]) -> Self {
        self.copy(known).optimize()
    }

    /// The masks that are the same for a whole draw and steer what varies: in effect, a material's switches.
    pub fn uniform_conditions(&self) -> Vec<Value> {
        let mut is_mask = vec![false; self.values.len()];
        let mut steers = vec![false; self.values.len()];
        for (value, instruction) in self.values.iter() {
            let of_masks = || instruction.operands.iter().all(|operand| is_mask[operand.index()]);
            is_mask[value.index()] = match instruction.op {
                Op::Constant(bits) => bits == 0 || bits == u32::MAX,
                Op::Primitive(Primitive::And | Primitive::AndNot | Primitive::Or | Primitive::Xor) => of_masks(),
                Op::Primitive(primitive) => primitive.compares(),
                _ => false,
            };
            if self.rate(value) == Rate::Varying {
                instruction.operands.iter().for_each(|operand| steers[operand.index()] = true);
            }
        }
        for step in &self.body {
            if let Step::Skip(mask) = step {
                steers[mask.index()] = true;
            }
        }
        let values = self.values.iter().map(|(value, _)| value);
        values
            .filter(|&value| self.rate(value) == Rate::Uniform && is_mask[value.index()] && steers[value.index()])
            .collect()
    }

    /// Which values the outputs depend on.
    fn needed(&self) -> Vec<bool> {
        // The mask of the innermost skip or loop round each value, and round each of those in turn.
        let mut guard_of = vec![None; self.values.len()];
        let mut guards: Vec<(Value, Option<usize>)> = Vec::new();
        let mut current = None;
        for step in &self.body {
            match step {
                Step::Compute(value) => guard_of[value.index()] = current,
                Step::Skip(mask) => guards.push((*mask, current.replace(guards.len()))),
                Step::Loop(carried, _) => {
                    guards.push((carried[0], current.replace(guards.len())));
                    carried.iter().for_each(|value| guard_of[value.index()] = current);
                }
                Step::EndSkip | Step::EndLoop => current = current.and_then(|guard| guards[guard].1),
            }
        }
        let mut needed = vec![false; self.values.len()];
        let mut guard_needed = vec![false; guards.len()];
        let mut pending = self.outputs.clone();
        pending.extend(self.traces());
        // Nothing comes of a loop that no lane can leave, but leaving it out would make a picture of a hang.
        pending.extend(self.body.iter().filter_map(|step| match step {
            Step::Loop(carried, _) if self.values[carried[0]].operands[1] == carried[0] => Some(carried[0]),
            _ => None,
        }));
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut needed[value.index()], true) {
                pending.extend(&self.values[value].operands);
                let mut guard = guard_of[value.index()];
                while let Some(index) = guard.filter(|&index| !std::mem::replace(&mut guard_needed[index], true)) {
                    pending.push(guards[index].0);
                    guard = guards[index].1;
                }
            }
        }
        needed
    }

    fn copy(&self, known: &[(Value, u32)]) -> Self {
        let mut copy = Copy {
            old: self,
            needed: self.needed(),
            new_of: vec![Builder::ZERO; self.values.len()],
            builder: Builder::new(),
        };
        let mut known = known.iter().peekable();
        for (value, instruction) in self.values.iter() {
            if let Some((_, bits)) = known.next_if(|(condition, _)| *condition == value) {
                copy.new_of[value.index()] = copy.builder.bits(*bits);
            } else if self.rate(value) != Rate::Varying || instruction.operands.is_empty() {
                copy.compute(value);
            }
        }
        copy.body();
        let outputs = self.outputs.iter().map(|output| copy.new_of[output.index()]).collect();
        copy.builder.finish(outputs)
    }
}

struct Copy<'a> {
    old: &'a Program,
    needed: Vec<bool>,
    /// Zero for what is left out, which is as good as anything else for a skipped value.
    new_of: Vec<Value>,
    builder: Builder,
}

impl Copy<'_> {
    fn compute(&mut self, value: Value) {
        if self.needed[value.index()] {
            let instruction = &self.old.values[value];
            let operands = instruction.operands.iter().map(|operand| self.new_of[operand.index()]);
            let operands: smallvec::SmallVec<[Value; 8]> = operands.collect();
            self.new_of[value.index()] = self.builder.emit(instruction.op, &operands);
        }
    }

    fn body(&mut self) {
        let mut skips: Vec<(Mark, Value)> = Vec::new();
        let mut loops: Vec<(Mark, Vec<Value>)> = Vec::new();
        let mut steps = self.old.body.iter();
        while let Some(step) = steps.next() {
            match step {
                Step::Compute(value) => self.compute(*value),
                Step::Skip(mask) => match self.new_of[mask.index()] {
                    mask if mask == Builder::ZERO => pass_over(&mut steps),
                    mask => skips.push((self.builder.mark(), mask)),
                },
                Step::EndSkip => {
                    let (mark, mask) = skips.pop().expect("skips are balanced");
                    self.builder.skip_if_worthwhile(mark, mask);
                }
                Step::Loop(carried, span) => {
                    for value in carried {
                        self.new_of[value.index()] = self.new_of[self.old.values[*value].operands[0].index()];
                    }
                    if !self.needed[carried[0].index()] || self.new_of[carried[0].index()] == Builder::ZERO {
                        pass_over(&mut steps);
                        continue;
                    }
                    let changes = |value: Value| value == carried[0] || self.old.values[value].operands[1] != value;
                    let kept: Vec<_> =
                        carried.iter().copied().filter(|&v| self.needed[v.index()] && changes(v)).collect();
                    let initial: Vec<_> = kept.iter().map(|value| self.new_of[value.index()]).collect();
                    let (mark, new) = self.builder.begin_loop(&initial, *span);
                    kept.iter().zip(new).for_each(|(value, new)| self.new_of[value.index()] = new);
                    loops.push((mark, kept));
                }
                Step::EndLoop => {
                    let (mark, kept) = loops.pop().expect("loops are balanced");
                    for value in kept {
                        let next = self.old.values[value].operands[1];
                        self.builder.carry(self.new_of[value.index()], self.new_of[next.index()]);
                    }
                    self.builder.end_loop(mark);
                }
            }
        }
    }
}

/// Moves past the end of the skip or loop that has just begun.
fn pass_over<'a>(steps: &mut impl Iterator<Item = &'a Step>) {
    let mut depth = 1;
    while depth > 0
        && let Some(step) = steps.next()
    {
        match step {
            Step::Skip(_) | Step::Loop(..) => depth += 1,
            Step::EndSkip | Step::EndLoop => depth -= 1,
            Step::Compute(_) => {}
        }
    }
}
