//! The executor for AVX2 and AVX-512.
//!
//! Each step becomes [`PARTS`] instructions, one for each register's worth of the batch. They do not depend on each
//! other, which hides the latency of chains. The registers are therefore a few wide ones, used as a cache of the frame that
//! is emptied at every branch and call. Steps that are not single instructions call the interpreter.
//!
//! `rbx` points into the frame and `rbp` into the words that do not vary. `r12` holds the context of calls and `r13` the
//! fuel.

#![allow(unsafe_code, reason = "calling generated code")]

mod compiler;
mod encode;

use dynasmrt::ExecutableBuffer;
use dynasmrt::mmap::MutableBuffer;
use fearless_simd::Level;

pub use self::encode::Instructions;
use super::{Job, Kernel, Step, interpreter};
use crate::simd::Lanes;

const PARTS: usize = 4;

impl Instructions {
    pub fn best(level: Level) -> Option<Self> {
        level.as_avx2().map(|_| if level.as_avx512().is_some() { Self::Avx512 } else { Self::Avx2 })
    }

    /// Vectors in a batch.
    pub fn width(self) -> usize {
        PARTS * self.register_bytes() / size_of::<Lanes>()
    }
}

pub struct Code(ExecutableBuffer);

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
        buffer.make_exec().ok().map(Self)
    }

    /// Gives the step at which the fuel ran out, if it did.
    pub fn run(&self, job: &Job, frame: &mut [Lanes], count: usize) -> Option<usize> {
        assert!(
            frame.len() >= job.kernel.frame_length
                && job.broadcast.len() == job.kernel.broadcast.len()
                && job.kernel.code.as_ref().is_some_and(|own| std::ptr::eq(own, self))
        );
        let context = Context { job, frame, count };
        // SAFETY: the buffer starts with a function of this signature, made only for instructions that were detected. It
        // touches nothing but the operands of this job's kernel, which the assertion puts inside the frame and the words.
        let stopped_at = unsafe {
            let function: extern "sysv64" fn(*mut Lanes, &Context, *const u32) -> i64 =
                std::mem::transmute(self.0.as_ptr());
            function(context.frame.cast(), &context, job.broadcast.as_ptr())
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
