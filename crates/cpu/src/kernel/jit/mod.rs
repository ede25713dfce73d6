//! The executor for AVX2 and AVX-512.
//!
//! Each step becomes [`PARTS`] instructions, one for each register's worth of the batch. They do not depend on each
//! other, which hides the latency of chains. The registers are therefore a few wide ones, used as a cache of the frame that
//! is emptied at every branch and call. Steps that are not single instructions call the interpreter.
//!
//! A batch may be wider than that, which spreads the cost of calls. The code between two calls then runs in rounds.
//!
//! `rbx` points into the frame, `rbp` at the values that do not vary and `r15` at the job's words. `r12` holds the context
//! of calls, `r13` what loops have spent and `r14` the number of rounds.

#![allow(unsafe_code, reason = "calling generated code")]

mod compiler;
mod encode;

use dynasmrt::ExecutableBuffer;
use dynasmrt::mmap::MutableBuffer;
use fearless_simd::Level;
use shadelab_ir::scalar::{self, Op, Program};

pub use self::encode::Instructions;
use super::{Job, Kernel, MAX_WIDTH, Step, interpreter};
use crate::simd::Lanes;

const PARTS: usize = 4;

impl Instructions {
    pub fn best(level: Level) -> Option<Self> {
        level.as_avx2().map(|_| if level.as_avx512().is_some() { Self::Avx512 } else { Self::Avx2 })
    }

    /// Vectors in a batch of a program. The lanes of a loop all wait for the last, which pays only if there are calls.
    pub fn batch_width(self, program: &Program) -> usize {
        let loops = program.body.iter().any(|step| matches!(step, scalar::Step::Loop(..)));
        let reads = program.values.iter().any(|(_, instruction)| matches!(instruction.op, Op::Texture(_)));
        if loops && !reads { self.width() } else { MAX_WIDTH }
    }

    /// Vectors in a round.
    pub fn width(self) -> usize {
        PARTS * self.register_bytes() / size_of::<Lanes>()
    }
}

pub struct Code {
    buffer: ExecutableBuffer,
    instructions: Instructions,
}

struct Context<'a> {
    job: &'a Job<'a>,
    frame: *mut [Lanes],
    count: usize,
}

impl Code {
    /// `None` where the system denies executable memory. No page is ever writable and executable at once.
    pub fn new(kernel: &Kernel, instructions: Instructions) -> Option<Self> {
        let bytes = compiler::compile(kernel, instructions)?;
        let mut buffer = MutableBuffer::new(bytes.len()).ok()?;
        buffer.set_len(bytes.len());
        buffer.copy_from_slice(&bytes);
        buffer.make_exec().ok().map(|buffer| Self { buffer, instructions })
    }

    /// Gives the step of the loop that was endless, if one was.
    pub fn run(&self, job: &Job, frame: &mut [Lanes], count: usize) -> Option<usize> {
        assert!(
            frame.len() >= job.kernel.frame_length
                && job.words.len() == job.kernel.broadcast.len() + job.kernel.tables.len()
                && job.kernel.code.as_ref().is_some_and(|own| std::ptr::eq(own, self))
        );
        let rounds = count.clamp(1, job.kernel.width).div_ceil(self.instructions.width());
        let context = Context { job, frame, count };
        // SAFETY: the buffer starts with a function of this signature, made only for instructions that were detected. It
        // touches nothing but the operands of this job's kernel, which the assertion puts inside the frame and the words.
        let stopped_at = unsafe {
            let function: extern "sysv64" fn(*mut Lanes, &Context, *const u32, usize) -> i64 =
                std::mem::transmute(self.buffer.as_ptr());
            function(context.frame.cast(), &context, job.words.as_ptr(), rounds)
        };
        stopped_at.try_into().ok()
    }
}

extern "sysv64" fn interpret_step(context: &Context, step: usize) {
    // SAFETY: the pointer is the frame that `Code::run` borrows, and the generated code waits until this returns.
    let frame = unsafe { &mut *context.frame };
    match &context.job.kernel.steps[step] {
        Step::Texture(read) => context.job.read(read, frame, context.count),
        _ => drop(interpreter::run(context.job, frame, context.count, step..step + 1)),
    }
}
