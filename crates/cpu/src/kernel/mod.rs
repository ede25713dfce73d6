//! A scalar program with its values given places in a frame, and the two executors that run one.
//!
//! A frame is a row of vectors. What does not vary takes one vector, broadcast; every other value takes as many as
//! the batch is wide.

mod interpreter;
#[cfg(target_arch = "x86_64")]
mod jit;
mod layout;
mod schedule;
mod trace;

use fearless_simd::Level;
use shadelab_device::Sampler;
use shadelab_ir::TextureAccess;
use shadelab_ir::scalar::{Primitive, Program, Uniform, Value};
use shadelab_source::{Code, Diagnostic, Span};

use self::trace::{Audience, TraceStep};
use crate::simd::Lanes;
use crate::texture::SampledTexture;

/// The most vectors in a batch. The interpreter takes this many, to spread the cost of decoding a step.
pub const MAX_WIDTH: usize = 16;

/// How many primitives' time the loops of one batch may take before they count as endless.
const FUEL: i64 = 1 << 27;

/// A place in the frame.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub struct Operand {
    offset: u32,
    varies: bool,
    /// Nothing reads this value after the step that it is an operand of.
    is_last_use: bool,
}

impl Operand {
    #[inline(always)]
    pub fn first(self) -> usize {
        self.offset as usize
    }

    /// The place of one of the batch's vectors.
    #[inline(always)]
    pub fn at(self, vector: usize) -> usize {
        self.offset as usize + if self.varies { vector } else { 0 }
    }
}

#[derive(Clone, Debug)]
enum Step {
    Primitive {
        op: Primitive,
        target: Operand,
        operands: [Operand; 3],
    },
    Copy {
        target: Operand,
        source: Operand,
    },
    Lookup {
        table: usize,
        target: Operand,
        index: Operand,
    },
    Texture(Box<TextureStep>),
    Trace(Box<TraceStep>),
    /// Goes on after step `end`, an `End` or a `Repeat`, if the mask has no lane.
    Skip {
        mask: Operand,
        end: usize,
    },
    End,
    /// Goes on after step `start`, a `Skip`, if the mask has a lane.
    Repeat {
        mask: Operand,
        start: usize,
        cost: i32,
        span: Span,
    },
}

#[derive(Clone, Debug)]
pub struct TextureStep {
    pub access: TextureAccess,
    texture: usize,
    sampler: usize,
    pub mask: Operand,
    pub operands: Vec<Operand>,
    pub results: [Option<Operand>; 4],
}

/// Where a draw's bindings are, for one stage.
pub trait Resources {
    fn texture(&self, uniform: Uniform) -> usize;
    fn sampler(&self, uniform: Uniform) -> usize;
}

#[derive(Default)]
pub struct Kernel {
    /// Vectors in a batch.
    pub width: usize,
    /// Where each input goes, unless it is unused.
    pub inputs: Vec<Option<Operand>>,
    /// Where the mask of the quads that hold an invocation goes.
    pub live: Operand,
    pub outputs: Vec<Operand>,
    steps: Vec<Step>,
    /// The values at the start of the frame.
    broadcast: Vec<Value>,
    tables: Vec<Vec<Value>>,
    frame_length: usize,
    /// Its program, if that traces.
    traced: Option<Program>,
    #[cfg(target_arch = "x86_64")]
    code: Option<jit::Code>,
}

impl Kernel {
    /// Compiles to machine code if `jit` is set and the machine allows it.
    pub fn new(program: &Program, resources: &dyn Resources, level: Level, jit: bool) -> Self {
        #[cfg(target_arch = "x86_64")]
        if jit && level.as_avx2().is_some() {
            let kernel = layout::lay_out(program, resources, jit::WIDTH);
            if let Some(code) = jit::compile(&kernel.steps) {
                return Self { code: Some(code), ..kernel };
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = (level, jit);
        layout::lay_out(program, resources, MAX_WIDTH)
    }
}

/// Whether the processor and the system let the JIT run.
pub fn jit_works(_level: Level) -> bool {
    #[cfg(target_arch = "x86_64")]
    return _level.as_avx2().is_some() && jit::compile(&[]).is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// A kernel with everything that one draw gives it.
#[derive(Clone)]
pub struct Job<'a> {
    pub kernel: std::sync::Arc<Kernel>,
    level: Level,
    broadcast: Vec<u32>,
    /// Each has a zero after its elements.
    tables: Vec<Vec<u32>>,
    textures: Vec<&'a SampledTexture>,
    samplers: &'a [Sampler],
    audience: Option<Audience<'a>>,
}

impl<'a> Job<'a> {
    /// `values` are those of [`Program::evaluate_uniforms`].
    pub fn new(
        kernel: std::sync::Arc<Kernel>,
        level: Level,
        values: &[u32],
        textures: Vec<&'a SampledTexture>,
        samplers: &'a [Sampler],
    ) -> Self {
        let word = |value: &Value| values[value.index()];
        let tables = kernel.tables.iter().map(|table| table.iter().map(word).chain([0]).collect()).collect();
        Self {
            broadcast: kernel.broadcast.iter().map(word).collect(),
            tables,
            kernel,
            level,
            textures,
            samplers,
            audience: None,
        }
    }

    /// Readies a frame for any number of batches.
    pub fn prepare(&self, frame: &mut Vec<Lanes>) {
        // The interpreter looks at `MAX_WIDTH` vectors from any operand on.
        frame.resize(frame.len().max(self.kernel.frame_length + MAX_WIDTH), Lanes::default());
        frame.iter_mut().zip(&self.broadcast).for_each(|(lanes, &word)| *lanes = Lanes::splat(word));
    }

    /// Runs the first `count` vectors of a batch.
    pub fn run(&self, frame: &mut [Lanes], count: usize) -> Result<(), Box<Diagnostic>> {
        (count..self.kernel.width).for_each(|unused| frame[self.kernel.live.at(unused)] = Lanes::default());
        self.offer(frame, count);
        let endless = self.execute(frame, count);
        match endless.map(|step| &self.kernel.steps[step]) {
            Some(Step::Repeat { span, .. }) => {
                Err(Diagnostic::error(Code::EndlessLoop, *span, "this loop does not end")
                    .hint("a GPU would hang here; check that its condition turns false for every pixel and vertex")
                    .into())
            }
            _ => Ok(()),
        }
    }

    /// Gives the step at which the fuel ran out, if it did.
    fn execute(&self, frame: &mut [Lanes], count: usize) -> Option<usize> {
        #[cfg(target_arch = "x86_64")]
        if let Some(code) = &self.kernel.code {
            return code.run(self, frame, count);
        }
        interpreter::run(self, frame, count, 0..self.kernel.steps.len())
    }
}
