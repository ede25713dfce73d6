//! The CPU device. It gives the same bits whichever executor runs, on any number of threads.
//!
//! It works on the current rayon pool.

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod assemble;
mod device;
mod kernel;
mod link;
mod memory;
mod primitives;
mod raster;
mod simd;
mod stage;
mod target;
mod texture;

use fearless_simd::Level;

pub use crate::assemble::{Assembled, Outline};
pub use crate::device::CpuDevice;

type Fallible<T> = Result<T, Box<shadelab_source::Diagnostic>>;

/// How shaders are run.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Executor {
    /// Machine code where the processor has AVX2 and the system allows it; else the interpreter.
    #[default]
    Jit,
    /// The same, with no AVX-512.
    JitAvx2,
    Interpreter,
    /// The interpreter, with only the instructions that every processor of its family has.
    Baseline,
}

#[derive(Clone, Copy, Debug)]
pub struct CpuOptions {
    pub executor: Executor,
    /// Unroll loops, skip branches that no lane takes, and compile for each setting of a material's switches.
    pub optimize: bool,
}

impl Default for CpuOptions {
    fn default() -> Self {
        Self { executor: Executor::Jit, optimize: true }
    }
}

impl CpuOptions {
    fn level(self) -> Level {
        match self.executor {
            Executor::Baseline => Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            Executor::JitAvx2 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
            _ => Level::new(),
        }
    }

    fn uses_jit(self) -> bool {
        matches!(self.executor, Executor::Jit | Executor::JitAvx2)
    }

    /// Whether shaders will run as machine code here.
    pub fn runs_machine_code(self) -> bool {
        kernel::jit_works(self.level()) && self.uses_jit()
    }
}
