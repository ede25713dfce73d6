//! Builds a program, folding constants and sharing equal values as it goes. Every rewrite here is exact.

use rustc_hash::FxHashMap;
use shadelab_source::Span;
use smallvec::smallvec;

use super::Primitive::{self, *};
use super::{Instruction, Op, Program, Rate, Step, Value};

/// About how many primitives take as long as one texture read.
const TEXTURE_COST: usize = 40;
/// A loop counts as this much more than its body, since it will run several times.
const LOOP_COST: usize = 100;
/// Less than this is computed in any case.
const SKIP_COST: usize = 24;

/// A place in the body, to close a skip or loop at or to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    step: usize,
    cost: usize,
}

pub struct Builder {
    program: Program,
    /// Values that the next step can use again.
    available: FxHashMap<Instruction, Value>,
    cost: usize,
}

impl Builder {
    /// Zero as a float, an integer and a mask.
    pub const ZERO: Value = Value::new(0);
    pub const TRUE: Value = Value::new(1);
    pub const LIVE: Value = Value::new(2);

    pub fn new() -> Self {
        let mut builder = Self { program: Program::default(), available: FxHashMap::default(), cost: 0 };
        for op in [Op::Constant(0), Op::Constant(u32::MAX), Op::Live] {
            builder.emit(op, &[]);
        }
        builder
    }

    pub fn finish(self, outputs: Vec<Value>) -> Program {
        Program { outputs, ..self.program }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn constant(&self, value: Value) -> Option<u32> {
        self.program.constant(value)
    }

    pub fn float_constant(&self, value: Value) -> Option<f32> {
        self.constant(value).map(f32::from_bits)
    }

    pub fn bits(&mut self, bits: u32) -> Value {
        self.emit(Op::Constant(bits), &[])
    }

    pub fn float(&mut self, number: f32) -> Value {
        self.bits(number.to_bits())
    }

    pub fn emit(&mut self, op: Op, operands: &[Value]) -> Value {
        let mut instruction = Instruction { op, operands: operands.into() };
        if let Op::Primitive(primitive) = op {
            // One order for commuting operands, with the one that varies least last, finds more to share and fold.
            let order = |value: Value| (std::cmp::Reverse(self.program.rate(value)), value.index());
            if primitive.commutes() && order(operands[0]) > order(operands[1]) {
                instruction.operands.swap(0, 1);
            }
            if let Some(simpler) = self.simplify(primitive, &instruction.operands) {
                return simpler;
            }
        } else if op == Op::Lookup
            && let Some(index) = self.constant(operands[0])
        {
            return operands[1..].get(index as usize).copied().unwrap_or(Self::ZERO);
        } else if let Op::Trace(_) = op {
            let value = self.add(instruction, Rate::Varying);
            self.program.body.push(Step::Compute(value));
            return value;
        }
        if let Some(&value) = self.available.get(&instruction) {
            return value;
        }
        let rate = match op {
            Op::Constant(_) => Rate::Constant,
            Op::Uniform(_) | Op::Object(_) | Op::Primitive(_) | Op::Lookup => {
                operands.iter().map(|&operand| self.program.rate(operand)).fold(Rate::Uniform, Rate::max)
            }
            _ => Rate::Varying,
        };
        let value = self.add(instruction.clone(), rate);
        if rate == Rate::Varying && !operands.is_empty() {
            self.program.body.push(Step::Compute(value));
            self.cost += if matches!(op, Op::Texture(_)) { TEXTURE_COST } else { 1 };
        }
        self.available.insert(instruction, value);
        value
    }

    fn add(&mut self, instruction: Instruction, rate: Rate) -> Value {
        self.program.rates.push(rate);
        self.program.values.add(instruction)
    }

    pub fn apply<const N: usize>(&mut self, primitive: Primitive, operands: [Value; N]) -> Value {
        self.emit(Op::Primitive(primitive), &operands)
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.apply(Xor, [value, Self::TRUE])
    }

    pub fn select(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        self.apply(Select, [mask, yes, no])
    }

    /// `x`, if the value is `!x`.
    fn negated(&self, value: Value) -> Option<Value> {
        let Instruction { op, operands } = &self.program.values[value];
        (*op == Op::Primitive(Xor) && operands[1] == Self::TRUE).then(|| operands[0])
    }

    /// No rule may drop the mask from `mask & x`, even where `x` implies it: `x` may come from a skipped stretch.
    fn simplify(&mut self, primitive: Primitive, operands: &[Value]) -> Option<Value> {
        const ONE: u32 = 1f32.to_bits();
        const MINUS_ZERO: u32 = (-0f32).to_bits();
        let [a, b, c] = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(Self::ZERO));
        let constants = [a, b, c].map(|operand| self.constant(operand));
        if let [Some(a), Some(b), Some(c)] = constants {
            return Some(self.bits(primitive.evaluate([a, b, c])));
        }
        Some(match (primitive, constants[1]) {
            (Mul | Div, Some(ONE)) | (Add, Some(MINUS_ZERO)) | (IMul | UDiv, Some(1)) | (And, Some(u32::MAX)) => a,
            (Sub | IAdd | ISub | Or | Xor | Shl | Shr | Sar, Some(0)) => a,
            (And | IMul | AndNot, Some(0)) | (Or, Some(u32::MAX)) => b,
            (And | Or | Lesser | Greater | IMin | IMax | UMin | UMax, _) if a == b => a,
            (Xor | ISub | AndNot, _) if a == b => Self::ZERO,
            (AndNot, _) if constants[0].is_some() => {
                let inverse = self.not(a);
                self.apply(And, [inverse, b])
            }
            (Xor, Some(u32::MAX)) => self.negated(a)?,
            (And, _) => match (self.negated(a), self.negated(b)) {
                (Some(inverse), _) => self.apply(AndNot, [inverse, b]),
                (_, inverse) => self.apply(AndNot, [inverse?, a]),
            },
            (Fma, Some(ONE)) => self.apply(Add, [a, c]),
            (Fms, Some(ONE)) => self.apply(Sub, [a, c]),
            (Fnma, Some(ONE)) => self.apply(Sub, [c, a]),
            (Div, Some(bits)) if bits << 9 == 0 && f32::from_bits(bits).recip().is_normal() => {
                let reciprocal = self.float(f32::from_bits(bits).recip());
                self.apply(Mul, [a, reciprocal])
            }
            (IMul | UDiv | URem, Some(bits)) if bits.is_power_of_two() => {
                let (cheaper, operand) = match primitive {
                    IMul => (Shl, bits.ilog2()),
                    UDiv => (Shr, bits.ilog2()),
                    _ => (And, bits - 1),
                };
                let operand = self.bits(operand);
                self.apply(cheaper, [a, operand])
            }
            (QuadSwizzle(_), _) if self.program.rate(a) != Rate::Varying => a,
            (Select, _) if a == Self::TRUE || a == Self::LIVE || b == c => b,
            (Select, _) if a == Self::ZERO => c,
            (Select, _) if c == Self::ZERO => self.apply(And, [a, b]),
            (Select, Some(0)) => self.apply(AndNot, [a, c]),
            (Select, Some(u32::MAX)) => self.apply(Or, [a, c]),
            (Select, _) => self.select(self.negated(a)?, c, b),
            _ => return None,
        })
    }

    pub fn mark(&self) -> Mark {
        Mark { step: self.program.body.len(), cost: self.cost }
    }

    /// About how many primitives' time the steps since `mark` take.
    fn cost_since(&self, mark: Mark) -> usize {
        self.cost - mark.cost
    }

    /// About how much code they are.
    pub fn steps_since(&self, mark: Mark) -> usize {
        self.program.body.len() - mark.step
    }

    fn forget_since(&mut self, mark: Mark) {
        for step in &self.program.body[mark.step..] {
            if let Step::Compute(value) = step {
                self.available.remove(&self.program.values[*value]);
            }
        }
    }

    /// Takes back the steps since `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        self.forget_since(mark);
        self.program.body.truncate(mark.step);
        self.cost = mark.cost;
    }

    /// Lets the steps since `mark` be skipped when `mask` is empty, if that saves more than the test costs.
    pub fn skip_if_worthwhile(&mut self, mark: Mark, mask: Value) -> bool {
        let worthwhile = self.cost_since(mark) >= SKIP_COST && mask != Self::TRUE && mask != Self::LIVE;
        if worthwhile {
            self.forget_since(mark);
            self.program.body.insert(mark.step, Step::Skip(mask));
            self.program.body.push(Step::EndSkip);
        }
        worthwhile
    }

    /// Opens a loop, and gives a carried value for each initial one.
    pub fn begin_loop(&mut self, initial: &[Value], span: Span) -> (Mark, Vec<Value>) {
        let mark = self.mark();
        let carry =
            |&value| self.add(Instruction { op: Op::Carried, operands: smallvec![value, value] }, Rate::Varying);
        let carried: Vec<_> = initial.iter().map(carry).collect();
        self.program.body.push(Step::Loop(carried.clone(), span));
        (mark, carried)
    }

    pub fn carry(&mut self, carried: Value, next: Value) {
        self.program.values[carried].operands[1] = next;
    }

    pub fn end_loop(&mut self, mark: Mark) {
        self.forget_since(mark);
        self.program.body.push(Step::EndLoop);
        self.cost += LOOP_COST;
    }
}
