//! From a [`Module`] to a [`Program`], by running the entry point on symbolic values.
//!
//! That one walk inlines calls, splits vectors, structs and arrays into scalars, follows textures through parameters
//! and fields to their declarations, folds constants, unrolls short loops and turns branches into masks.

mod control;
mod entry;
mod expression;
mod intrinsic;
mod loops;
mod memory;
mod operator;

use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_source::{Code, Diagnostic, Span};
use smallvec::SmallVec;

use self::control::{Exit, Frame};
pub use self::entry::MAX_GEOMETRY_SCALARS;
use self::entry::Stream;
use self::loops::Effects;
use self::memory::{Memory, Slot};
use crate::scalar::{Builder, Op, Primitive, Program, Uniform, Value};
use crate::{ExprId, FunctionId, Kind, Loop, Module, Storage, Type, VariableId};

/// How many components may be computed or moved while flattening one entry point.
const MAX_WORK: usize = 20_000_000;
/// The same for one constant, of which a program can have many.
const MAX_CONSTANT_WORK: usize = 500_000;
/// How many values the program may have before it is optimised.
const MAX_VALUES: usize = 2_000_000;
/// How deep expressions, blocks and calls may nest once inlined.
const MAX_DEPTH: usize = 4_000;

type Values = SmallVec<[Value; 4]>;
type Flatten<T> = Result<T, Box<Diagnostic>>;

/// What to optimise. These change a result only where Direct3D leaves it to the compiler: a derivative across pixels
/// that have gone different ways, and `pow` by a loop's counter, which is multiplied out once it is a constant.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub unroll: bool,
    /// Let a costly branch be skipped when no lane takes it.
    pub skip: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { unroll: true, skip: true }
    }
}

/// The program of an entry point. Its inputs and outputs are the components of its [`crate::Interface`], and one more
/// output after them: the mask of the discarded pixels. A geometry program's outputs are the number of vertices, then
/// for each of its `maxvertexcount` places a mask that says whether a strip starts there and the vertex, then that mask.
pub fn flatten(module: &Module, entry: FunctionId, options: Options) -> Result<Program, Diagnostic> {
    run(module, entry, options, false).map(|(program, _)| program)
}

/// Whether each expression is left once constants have decided what branches they can. It fails as [`flatten`] does,
/// but lets pass what is valid and cannot be drawn.
pub fn reached_expressions(module: &Module, entry: FunctionId) -> Result<Vec<bool>, Diagnostic> {
    run(module, entry, Options { unroll: false, skip: false }, true).map(|(_, reached)| reached)
}

fn run(
    module: &Module,
    entry: FunctionId,
    options: Options,
    surveys: bool,
) -> Result<(Program, Vec<bool>), Diagnostic> {
    let attempt = |mode| {
        let reached = surveys.then(|| vec![false; module.expressions.len()]);
        let mut flattener = Flattener { reached, ..Flattener::new(module, options, mode) };
        let outputs = flattener.entry_point(entry)?;
        let program = refuse_unknown_textures(flattener.builder.finish(outputs), &flattener.unknown_textures)?;
        Ok((program, flattener.reached.unwrap_or_default()))
    };
    // An array of textures can be indexed only by a constant, which a loop's counter is once the loop is unrolled.
    let retry = |error: Box<Diagnostic>| match error.code {
        Code::NotConstant => attempt(Mode::UnrollAll),
        _ => Err(error),
    };
    attempt(Mode::Normal).or_else(retry).map_err(|error| *error)
}

/// As in FXC, a read of a texture that is not known is an error only if its result is used.
fn refuse_unknown_textures(program: Program, reads: &[Span]) -> Flatten<Program> {
    if reads.is_empty() {
        return Ok(program);
    }
    let program = program.optimize();
    let used = program.values.iter().find_map(|(_, instruction)| match instruction.op {
        Op::Input(input) => reads.get(!input as usize),
        _ => None,
    });
    used.map_or(Ok(program), |&span| Err(expression::unknown_object(span)))
}

/// The bits of each component of an expression, if they are known without running the shader.
pub fn evaluate_constant(module: &Module, expr: ExprId) -> Option<Vec<u32>> {
    let mut flattener = Flattener::new(module, Options::default(), Mode::Constant);
    let values = flattener.expression(expr).ok()?;
    values.iter().map(|&value| flattener.builder.constant(value)).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Normal,
    UnrollAll,
    /// Reads no variable but constants and, as in FXC, calls no function but intrinsics.
    Constant,
}

struct Flattener<'a> {
    module: &'a Module,
    options: Options,
    mode: Mode,
    builder: Builder,
    memory: Memory,
    /// The first slot of each variable that has been met.
    slots: FxHashMap<VariableId, Slot>,
    discarded: Slot,
    /// The lanes that are running the current statement.
    mask: Value,
    /// The calls being inlined, innermost last.
    frames: Vec<Frame>,
    /// For each construct that can be left early, where the memory's history stood on entering it.
    targets: Vec<usize>,
    /// Early ways out that have been taken and not yet joined.
    exits: Vec<Exit>,
    /// How many skippable stretches have been made.
    skips: usize,
    effects: FxHashMap<FunctionId, Effects>,
    too_long_to_unroll: FxHashSet<*const Loop>,
    stream: Stream,
    /// The reads of textures that are not known. The result of each is an input, counted down from the highest number.
    unknown_textures: Vec<Span>,
    /// For each expression, if that is what is wanted.
    reached: Option<Vec<bool>>,
    work: usize,
    depth: usize,
}

impl<'a> Flattener<'a> {
    fn new(module: &'a Module, options: Options, mode: Mode) -> Self {
        let mut memory = Memory::default();
        Self {
            module,
            options,
            mode,
            builder: Builder::new(),
            discarded: memory.allocate([Builder::ZERO]),
            memory,
            slots: FxHashMap::default(),
            mask: Builder::LIVE,
            frames: Vec::new(),
            targets: Vec::new(),
            exits: Vec::new(),
            skips: 0,
            effects: FxHashMap::default(),
            too_long_to_unroll: FxHashSet::default(),
            stream: Stream::default(),
            unknown_textures: Vec::new(),
            reached: None,
            work: 0,
            depth: 0,
        }
    }

    fn reach(&mut self, expr: ExprId) {
        if let Some(reached) = &mut self.reached {
            reached[expr.index()] = true;
        }
    }

    /// Refuses what is valid HLSL, unless no program is wanted.
    fn unsupported(&self, what: &str, span: Span) -> Flatten<()> {
        match self.reached {
            Some(_) => Ok(()),
            None => {
                Err(Diagnostic::error(Code::Unsupported, span, format!("{what} cannot be drawn or exported")).into())
            }
        }
    }

    fn uniform(&mut self, variable: VariableId) -> Values {
        let leaves = self.module.types.leaves(self.module.variables[variable].declared.ty);
        let components = leaves.into_iter().zip(0..).map(|(leaf, component)| {
            let uniform = Uniform { variable, component };
            let op = if matches!(leaf, Type::Object(..)) { Op::Object(uniform) } else { Op::Uniform(uniform) };
            let word = self.builder.emit(op, &[]);
            if leaf == Type::BOOL { self.builder.convert(word, Kind::Uint, Kind::Bool) } else { word }
        });
        components.collect()
    }

    /// Where a variable lives. A global gets its first value when it is first met.
    fn slot(&mut self, id: VariableId) -> Flatten<Slot> {
        if let Some(&slot) = self.slots.get(&id) {
            return Ok(slot);
        }
        let variable = &self.module.variables[id];
        let components = self.module.types.components(variable.declared.ty);
        let is_constant = variable.is_const && matches!(variable.storage, Storage::Static | Storage::Local);
        if self.mode == Mode::Constant && !is_constant {
            return Err(Diagnostic::error(Code::NotConstant, variable.declared.span, "this is no constant").into());
        }
        let slot = self.memory.allocate(std::iter::repeat_n(Memory::UNSET, components));
        self.slots.insert(id, slot);
        let values = match (variable.storage, variable.init) {
            (Storage::Uniform, _) => self.uniform(id),
            (Storage::Static, None) => smallvec::smallvec![Builder::ZERO; components],
            (Storage::Static, Some(init)) => self.expression(init)?,
            (Storage::Local, Some(init)) if self.mode == Mode::Constant => self.expression(init)?,
            _ => return Ok(slot),
        };
        self.memory.initialize(slot, &values);
        Ok(slot)
    }

    /// Counts work and depth round a step of the walk, so that no input can make it endless.
    fn nested<T>(&mut self, span: Span, work: usize, step: impl FnOnce(&mut Self) -> Flatten<T>) -> Flatten<T> {
        self.work += work;
        let most = if self.mode == Mode::Constant { MAX_CONSTANT_WORK } else { MAX_WORK };
        if self.work > most || self.depth >= MAX_DEPTH || self.builder.program().values.len() > MAX_VALUES {
            let message = "the program is too large once its functions are inlined and its loops unrolled";
            return Err(Diagnostic::error(Code::LimitExceeded, span, message).into());
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn and(&mut self, a: Value, b: Value) -> Value {
        self.builder.op(Primitive::And, a, b)
    }

    fn is_object(&self, value: Value) -> bool {
        value != Memory::UNSET && matches!(self.builder.program().values[value].op, Op::Object(_))
    }
}
