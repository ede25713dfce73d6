//! The scalar, masked form of an entry point, which runs many invocations side by side, one to a lane.
//!
//! Values are untyped 32-bit words in SSA form. Nothing has side effects, and every lane computes every step, so a
//! branch is a [`Primitive::Select`] between the values of its two sides. Each four lanes in a row are a quad: upper
//! left, upper right, lower left, lower right. No result depends on what runs in other quads.

mod builder;
mod guard;
mod math;
mod optimize;
mod primitive;

pub(crate) use builder::Builder;
pub use guard::LoopGuard;
pub use math::{COS, MAX_MULTIPLIED_POWER, PI_REST, SIN};
pub use primitive::Primitive;
use shadelab_source::Span;
use smallvec::SmallVec;

use crate::{Arena, Id, TextureAccess, VariableId};

pub type Value = Id<Instruction>;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Instruction {
    pub op: Op,
    pub operands: SmallVec<[Value; 4]>,
}

/// One component of a uniform variable. An object is a single component.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Uniform {
    pub variable: VariableId,
    pub component: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TextureRead {
    pub access: TextureAccess,
    pub texture: Uniform,
    pub sampler: Uniform,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    Constant(u32),
    Uniform(Uniform),
    /// A texture, sampler or buffer. It is gone once the program is optimised.
    Object(Uniform),
    /// A component of the entry point's inputs.
    Input(u32),
    /// True in the quads that hold an invocation. The other lanes compute anything at all, and nobody looks.
    Live,
    Primitive(Primitive),
    /// The first operand picks among the rest, which do not vary. Out of range it gives zero.
    Lookup,
    /// The first operand is a mask: quads with no lane in it may be left unread. The rest belong to the access.
    Texture(TextureRead),
    /// One of the four results of its `Texture` operand.
    Channel(u8),
    /// Carried round a loop: the first operand on entry, the second after each pass.
    Carried,
    /// Tells a debugger of a site. The first operand is a mask, and the rest are told. It is never dropped, shared or
    /// moved past another, and costs nothing, so it changes no decision about the code round it.
    Trace(u32),
}

/// How often a value must be computed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Rate {
    Constant,
    /// Once a draw.
    Uniform,
    Varying,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Step {
    Compute(Value),
    /// If the mask has no lane, the steps up to the matching `EndSkip` may be left out, and their values be anything.
    Skip(Value),
    EndSkip,
    /// Repeats the steps up to the matching `EndLoop` while the first carried value, a mask, has a lane. Only the
    /// carried values are seen after it.
    Loop(Vec<Value>, Span),
    EndLoop,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Operands come before their users, but for the second of a carried value.
    pub values: Arena<Instruction>,
    rates: Vec<Rate>,
    /// Orders the varying values that are computed. The others stand outside it, which hoists them.
    pub body: Vec<Step>,
    pub outputs: Vec<Value>,
}

impl Program {
    /// Every program has this constant.
    pub const ZERO: Value = Builder::ZERO;

    pub fn rate(&self, value: Value) -> Rate {
        self.rates[value.index()]
    }

    pub fn constant(&self, value: Value) -> Option<u32> {
        match self.values[value].op {
            Op::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn traces(&self) -> impl Iterator<Item = Value> {
        let computed =
            self.body.iter().filter_map(|step| if let Step::Compute(value) = step { Some(*value) } else { None });
        computed.filter(|&value| matches!(self.values[value].op, Op::Trace(_)))
    }

    /// Computes all that does not vary. The result is indexed by value, and holds zero for the rest.
    pub fn evaluate_uniforms(&self, uniform: impl Fn(Uniform) -> u32) -> Vec<u32> {
        self.evaluate(Rate::Uniform, |op| if let Op::Uniform(word) = op { uniform(word) } else { 0 })
    }

    /// Computes the values up to a rate, once and in order. `given` stands in for all that is not arithmetic.
    pub fn evaluate(&self, up_to: Rate, given: impl Fn(Op) -> u32) -> Vec<u32> {
        let mut words = vec![0; self.values.len()];
        for (value, instruction) in self.values.iter().filter(|(value, _)| self.rate(*value) <= up_to) {
            let operand = |index: usize| instruction.operands.get(index).map_or(0, |operand| words[operand.index()]);
            words[value.index()] = match instruction.op {
                Op::Constant(bits) => bits,
                Op::Primitive(primitive) => primitive.evaluate([operand(0), operand(1), operand(2)]),
                Op::Lookup => operand((operand(0) as usize).saturating_add(1)),
                op => given(op),
            };
        }
        words
    }
}
