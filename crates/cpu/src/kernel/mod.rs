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

use std::ops::Range;

use fearless_simd::Level;
use shadelab_device::Sampler;
use shadelab_ir::TextureAccess;
use shadelab_ir::scalar::{LoopGuard, Primitive, Program, Uniform, Value};
use shadelab_source::Diagnostic;

use self::trace::{Audience, TraceStep};
use crate::simd::*;
use crate::texture::{Plan, SampledTexture};

/// The most vectors in a batch. So many spread the cost of decoding a step, and of calling a sampler.
pub const MAX_WIDTH: usize = 8;

/// A frame ends with room for the plans of this many texture reads. The first is for reads that share nothing.
const PLANS: usize = 4;
const PLAN_LENGTH: usize = size_of::<Plan>() / size_of::<Lanes>();

/// The mask of each number of quads.
static FIRST_QUADS: [Lanes; QUADS + 1] = {
    let (mut masks, mut at) = ([Lanes([0; LANES]); QUADS + 1], 0);
    while at < masks.len() * LANES {
        masks[at / LANES].0[at % LANES] = if at % LANES / QUAD < at / LANES { u32::MAX } else { 0 };
        at += 1;
    }
    masks
};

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

    /// The place of one of the batch's quads, in words.
    #[inline(always)]
    pub fn word(self, quad: usize) -> usize {
        self.offset as usize * LANES + if self.varies { quad * QUAD } else { 0 }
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
        /// Among [`Kernel::tables`].
        table: Range<usize>,
        target: Operand,
        index: Operand,
        /// Whether the index is sure to be the same in all lanes.
        #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only the JIT asks"))]
        is_alike: bool,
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
        guard: LoopGuard,
    },
}

#[derive(Clone, Debug)]
pub struct TextureStep {
    pub access: TextureAccess,
    texture: usize,
    sampler: usize,
    /// Which of the frame's plans it uses, and whether the last read that did had the same operands.
    plan: usize,
    follows: bool,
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
    /// Where each input goes, unless it is unused. A spare vector follows each.
    pub inputs: Vec<Option<Operand>>,
    /// Where the mask of the quads that hold an invocation goes.
    pub live: Operand,
    pub outputs: Vec<Operand>,
    steps: Vec<Step>,
    /// The values at the start of the frame.
    broadcast: Vec<Value>,
    /// One after another. Each has a zero after its elements.
    tables: Vec<Value>,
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
        if let Some(instructions) = jit::Instructions::best(level).filter(|_| jit) {
            let kernel = layout::lay_out(program, resources, instructions.batch_width(program));
            if let Some(code) = jit::Code::new(&kernel, instructions) {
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
    return jit::Instructions::best(_level).and_then(|best| jit::Code::new(&Kernel::default(), best)).is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// A kernel with everything that one draw gives it.
#[derive(Clone)]
pub struct Job<'a> {
    pub kernel: std::sync::Arc<Kernel>,
    pub level: Level,
    /// Those that are broadcast, and then the tables.
    words: Vec<u32>,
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
        let words = kernel.broadcast.iter().chain(&kernel.tables).map(|value| values[value.index()]).collect();
        Self { words, kernel, level, textures, samplers, audience: None }
    }

    /// Readies a frame for any number of batches.
    pub fn prepare(&self, frame: &mut Vec<Lanes>) {
        // The plans are also padding for the interpreter, which looks at `MAX_WIDTH` vectors from any operand on.
        frame.resize(frame.len().max(self.kernel.frame_length + PLANS * PLAN_LENGTH), Lanes::default());
        with_simd!(self.level, _simd => {
            for (lanes, &word) in frame.iter_mut().zip(&self.words[..self.kernel.broadcast.len()]) {
                *lanes = Lanes::splat(word);
            }
        });
    }

    /// Runs the first quads of a batch.
    #[inline(always)]
    pub fn run(&self, frame: &mut [Lanes], quads: usize) -> Result<(), Box<Diagnostic>> {
        let mut left = quads;
        for live in &mut frame[self.kernel.live.first()..][..self.kernel.width] {
            *live = FIRST_QUADS[left.min(QUADS)];
            left -= left.min(QUADS);
        }
        self.run_vectors(frame, quads.div_ceil(QUADS))
    }

    fn run_vectors(&self, frame: &mut [Lanes], count: usize) -> Result<(), Box<Diagnostic>> {
        self.offer(frame, count);
        let endless = self.execute(frame, count);
        match endless.map(|step| &self.kernel.steps[step]) {
            Some(Step::Repeat { guard, .. }) => Err(guard.error().into()),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn read(&self, step: &TextureStep, frame: &mut [Lanes], count: usize) {
        let sampler = self.samplers.get(step.sampler).copied().unwrap_or_default();
        let (frame, plans) = frame.split_at_mut(self.kernel.frame_length);
        let plan: &mut Plan =
            bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(&mut plans[step.plan * PLAN_LENGTH..][..PLAN_LENGTH]));
        if !step.follows {
            plan.forget();
        }
        self.textures[step.texture].read(self.level, (step, sampler), (frame, plan), count);
    }

    /// Gives the step of the loop that was endless, if one was.
    fn execute(&self, frame: &mut [Lanes], count: usize) -> Option<usize> {
        #[cfg(target_arch = "x86_64")]
        if let Some(code) = &self.kernel.code {
            return code.run(self, frame, count);
        }
        interpreter::run(self, frame, count, 0..self.kernel.steps.len())
    }
}
