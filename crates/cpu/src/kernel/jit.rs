//! The AVX2 executor.
//!
//! Each step becomes [`WIDTH`] instructions, one for each vector of the batch. They do not depend on each other, which
//! hides the latency of chains. The sixteen registers are therefore a few wide ones, used as a cache of the frame that
//! is emptied at every branch and call. Steps that are not single instructions call the interpreter.
//!
//! `rbx` holds the frame, `r12` the context of calls and `r13` the fuel.

#![allow(unsafe_code, reason = "calling generated code")]
#![allow(clippy::useless_conversion, reason = "`dynasm!` converts every register number")]

use dynasmrt::mmap::MutableBuffer;
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, ExecutableBuffer, VecAssembler, dynasm};
use shadelab_ir::scalar::Primitive;

use super::{FUEL, Job, Operand, Step, interpreter};
use crate::simd::Lanes;

/// Vectors in a batch.
pub const WIDTH: usize = 4;
const REGISTERS: usize = 16 / WIDTH;
/// How many steps ahead to look for the value that is needed last.
const LOOKAHEAD: usize = 32;

pub struct Code(ExecutableBuffer);

struct Context<'a> {
    job: &'a Job<'a>,
    frame: *mut [Lanes],
    count: usize,
}

impl Code {
    /// Gives the step at which the fuel ran out, if it did.
    pub fn run(&self, job: &Job, frame: &mut [Lanes], count: usize) -> Option<usize> {
        assert!(
            frame.len() >= job.kernel.frame_length
                && job.kernel.code.as_ref().is_some_and(|own| std::ptr::eq(own, self))
        );
        let context = Context { job, frame, count };
        // SAFETY: the buffer starts with a function of this signature, made only after AVX2 and FMA were detected. It
        // touches nothing but the operands of this job's kernel, which the assertion puts inside the frame.
        let stopped_at = unsafe {
            let function: extern "sysv64" fn(*mut Lanes, &Context) -> i64 = std::mem::transmute(self.0.as_ptr());
            function(context.frame.cast(), &context)
        };
        stopped_at.try_into().ok()
    }
}

extern "sysv64" fn interpret_step(context: &Context, step: usize) {
    // SAFETY: the pointer is the frame that `Code::run` borrows, and the generated code waits until this returns.
    let frame = unsafe { &mut *context.frame };
    interpreter::run(context.job, frame, context.count, step..step + 1);
}

/// `None` where the system denies executable memory. No page is ever writable and executable at once.
pub(super) fn compile(steps: &[Step]) -> Option<Code> {
    let mut compiler = Compiler { asm: VecAssembler::new(0), steps, at: 0, cached: [None; REGISTERS] };
    compiler.function();
    let bytes = compiler.asm.finalize().ok()?;
    let mut buffer = MutableBuffer::new(bytes.len()).ok()?;
    buffer.set_len(bytes.len());
    buffer.copy_from_slice(&bytes);
    buffer.make_exec().ok().map(Code)
}

#[derive(Clone, Copy)]
struct Cached {
    operand: Operand,
    /// The frame does not have it yet.
    dirty: bool,
}

/// Where a whole operand is.
#[derive(Clone, Copy)]
enum Source {
    /// What does not vary is only in the first vector of its register.
    Register {
        wide: usize,
        varies: bool,
    },
    Frame(Operand),
}

/// Where one vector of it is.
#[derive(Clone, Copy)]
enum Place {
    Ymm(u8),
    Memory(i32),
}

fn ymm(wide: usize, vector: usize) -> u8 {
    (wide * WIDTH + vector) as u8
}

fn address(operand: Operand, vector: usize) -> i32 {
    (operand.at(vector) * size_of::<Lanes>()) as i32
}

impl Source {
    fn place(self, vector: usize) -> Place {
        match self {
            Self::Register { wide, varies } => Place::Ymm(ymm(wide, if varies { vector } else { 0 })),
            Self::Frame(operand) => Place::Memory(address(operand, vector)),
        }
    }

    fn ymm(self, vector: usize) -> u8 {
        match self.place(vector) {
            Place::Ymm(register) => register,
            Place::Memory(_) => unreachable!("this operand has been loaded"),
        }
    }

    fn register(self) -> Option<usize> {
        match self {
            Self::Register { wide, .. } => Some(wide),
            Self::Frame(_) => None,
        }
    }
}

/// One instruction, whose operand in square brackets may be a register or memory.
macro_rules! emit {
    ($asm:expr; $name:ident $($register:ident),+; [$place:expr] $($rest:tt)*) => {
        match $place {
            Place::Ymm(other) => dynasm!($asm; .arch x64; $name $(Ry($register),)+ Ry(other) $($rest)*),
            Place::Memory(offset) => dynasm!($asm; .arch x64; $name $(Ry($register),)+ YWORD [rbx + offset] $($rest)*),
        }
    };
}

struct Compiler<'a> {
    asm: VecAssembler<X64Relocation>,
    steps: &'a [Step],
    at: usize,
    cached: [Option<Cached>; REGISTERS],
}

impl Compiler<'_> {
    fn function(&mut self) {
        let exit = self.asm.new_dynamic_label();
        // The place just after each step that is jumped to.
        let after: Vec<_> = self.steps.iter().map(|_| self.asm.new_dynamic_label()).collect();
        dynasm!(self.asm; .arch x64; push rbx; push r12; push r13; mov rbx, rdi; mov r12, rsi; mov r13, QWORD FUEL);
        for (at, step) in self.steps.iter().enumerate() {
            self.at = at;
            match *step {
                Step::Primitive { op: Primitive::UDiv | Primitive::URem, .. }
                | Step::Lookup { .. }
                | Step::Trace(_)
                | Step::Texture(_) => {
                    self.empty_registers();
                    let callee = interpret_step as *const () as i64;
                    dynasm!(self.asm; .arch x64; mov rdi, r12; mov esi, at as i32; mov rax, QWORD callee; call rax);
                }
                Step::Primitive { op: op @ (Primitive::Fma | Primitive::Fms | Primitive::Fnma), target, operands } => {
                    self.fused(op, target, operands);
                }
                Step::Primitive { op, target, operands } => self.primitive(op, target, operands),
                Step::Copy { target, source } => {
                    let wide = self.overwritable(source, &[]);
                    self.release(&[source]);
                    self.define(wide, target);
                }
                Step::Skip { mask, end } => {
                    self.test(mask);
                    dynasm!(self.asm; .arch x64; jz =>after[end]; =>after[at]);
                }
                Step::End => {
                    self.empty_registers();
                    dynasm!(self.asm; .arch x64; =>after[at]);
                }
                Step::Repeat { mask, start, cost, .. } => {
                    self.test(mask);
                    dynasm!(self.asm; .arch x64; jz =>after[at]; sub r13, cost; jns =>after[start]);
                    dynasm!(self.asm; .arch x64; mov eax, at as i32; jmp =>exit; =>after[at]);
                }
            }
        }
        self.empty_registers();
        dynasm!(self.asm; .arch x64; mov rax, -1; =>exit; vzeroupper; pop r13; pop r12; pop rbx; ret);
    }

    fn source(&self, operand: Operand) -> Source {
        let holds = |cached: &Option<Cached>| cached.is_some_and(|cached| cached.operand.offset == operand.offset);
        self.cached
            .iter()
            .position(holds)
            .map_or(Source::Frame(operand), |wide| Source::Register { wide, varies: operand.varies })
    }

    fn evict(&mut self, wide: usize) {
        if let Some(Cached { operand, dirty: true }) = self.cached[wide].take() {
            for vector in 0..WIDTH {
                dynasm!(self.asm; .arch x64; vmovaps [rbx + address(operand, vector)], Ry(ymm(wide, vector)));
            }
        }
    }

    fn empty_registers(&mut self) {
        (0..REGISTERS).for_each(|wide| self.evict(wide));
    }

    /// How many steps away the next read of a value is, as far as registers last.
    fn next_use(&self, operand: Operand) -> usize {
        let ahead = self.steps[self.at + 1..].iter().take(LOOKAHEAD).map_while(|step| match step {
            Step::Primitive { operands, .. } => Some(&operands[..]),
            Step::Copy { source, .. } => Some(std::slice::from_ref(source)),
            _ => None,
        });
        ahead.into_iter().position(|reads| reads.iter().any(|read| read.offset == operand.offset)).unwrap_or(LOOKAHEAD)
    }

    /// Frees the register that is missed least, other than those of `kept`. What it held stays readable until it is
    /// written.
    fn vacate(&mut self, kept: &[Source]) -> usize {
        let cost = |wide: &usize| match self.cached[*wide] {
            None => 0,
            // A value that does not vary is as good in the frame, and a clean one costs no store.
            Some(Cached { operand, .. }) if !operand.varies => 1,
            Some(Cached { operand, dirty }) => {
                2 + (LOOKAHEAD - self.next_use(operand)) + if dirty { LOOKAHEAD / 2 } else { 0 }
            }
        };
        let candidates = (0..REGISTERS).filter(|&wide| kept.iter().all(|source| source.register() != Some(wide)));
        let wide = candidates.min_by_key(cost).expect("no instruction needs every register");
        self.evict(wide);
        wide
    }

    fn copy_to(&mut self, wide: usize, source: Source, vectors: usize) {
        for vector in (0..vectors).rev() {
            let target = ymm(wide, vector);
            emit!(self.asm; vmovaps target; [source.place(vector)]);
        }
    }

    fn load(&mut self, operand: Operand, kept: &[Source]) -> Source {
        if let source @ Source::Frame(_) = self.source(operand) {
            let wide = self.vacate(kept);
            self.copy_to(wide, source, if operand.varies { WIDTH } else { 1 });
            self.cached[wide] = Some(Cached { operand, dirty: false });
        }
        self.source(operand)
    }

    /// A register with all of an operand in it, that may be written over.
    fn overwritable(&mut self, operand: Operand, kept: &[Source]) -> usize {
        match self.source(operand) {
            Source::Register { wide, .. } if operand.is_last_use => wide,
            source => {
                let wide = self.vacate(kept);
                if source.register() != Some(wide) || !operand.varies {
                    self.copy_to(wide, source, WIDTH);
                }
                wide
            }
        }
    }

    /// Forgets the operands that are read for the last time, without storing them.
    fn release(&mut self, operands: &[Operand]) {
        for &operand in operands.iter().filter(|operand| operand.is_last_use) {
            self.source(operand).register().into_iter().for_each(|wide| self.cached[wide] = None);
        }
    }

    fn define(&mut self, wide: usize, target: Operand) {
        self.release(&[Operand { is_last_use: true, ..target }]);
        self.cached[wide] = Some(Cached { operand: target, dirty: true });
    }

    /// Empties the registers, and sets the zero flag if the mask has no lane.
    fn test(&mut self, mask: Operand) {
        let source = self.load(mask, &[]);
        self.release(&[mask]);
        self.empty_registers();
        let any = source.ymm(0);
        for vector in 1..WIDTH {
            emit!(self.asm; vorps any, any; [source.place(vector)]);
        }
        dynasm!(self.asm; .arch x64; vtestps Ry(any), Ry(any));
    }

    fn primitive(&mut self, op: Primitive, target: Operand, operands: [Operand; 3]) {
        use Primitive::*;
        let [mut a, mut b, c] = operands;
        if op.commutes() && self.source(a).register().is_none() && (self.source(b).register().is_some() || !b.varies) {
            (a, b) = (b, a);
        }
        // Only `last` may stay in the frame.
        let (first, last, mask) = match op {
            Sqrt | Floor | Ceil | Trunc | Round | FloatToInt | IntToFloat | QuadSwizzle(_) => {
                (None, self.source(a), None)
            }
            Select => {
                let mask = self.load(a, &[self.source(b), self.source(c)]);
                (Some(self.load(c, &[mask, self.source(b)])), self.source(b), Some(mask))
            }
            _ => (Some(self.load(a, &[self.source(b)])), self.source(b), None),
        };
        self.release(&operands);
        let wide = self.vacate(&[]);
        // Backwards, so that an operand that is only in the first vector of the target is read before it is lost.
        for vector in (0..WIDTH).rev() {
            let (d, x) = (ymm(wide, vector), last.place(vector));
            let [s, m] = [first, mask].map(|source| source.map_or(0, |source| source.ymm(vector)));
            let asm = &mut self.asm;
            match op {
                Add => emit!(asm; vaddps d, s; [x]),
                Sub => emit!(asm; vsubps d, s; [x]),
                Mul => emit!(asm; vmulps d, s; [x]),
                Div => emit!(asm; vdivps d, s; [x]),
                Sqrt => emit!(asm; vsqrtps d; [x]),
                Lesser => emit!(asm; vminps d, s; [x]),
                Greater => emit!(asm; vmaxps d, s; [x]),
                Round => emit!(asm; vroundps d; [x], 8),
                Floor => emit!(asm; vroundps d; [x], 9),
                Ceil => emit!(asm; vroundps d; [x], 10),
                Trunc => emit!(asm; vroundps d; [x], 11),
                // By their own names, since dynasm 5.1 encodes `vcmpps` wrongly.
                Eq => emit!(asm; vcmpeqps d, s; [x]),
                Lt => emit!(asm; vcmpltps d, s; [x]),
                Le => emit!(asm; vcmpleps d, s; [x]),
                Ne => emit!(asm; vcmpneqps d, s; [x]),
                FloatToInt => emit!(asm; vcvttps2dq d; [x]),
                IntToFloat => emit!(asm; vcvtdq2ps d; [x]),
                And => emit!(asm; vandps d, s; [x]),
                Or => emit!(asm; vorps d, s; [x]),
                Xor => emit!(asm; vxorps d, s; [x]),
                AndNot => emit!(asm; vandnps d, s; [x]),
                Select => emit!(asm; vblendvps d, s; [x], Ry(m)),
                IAdd => emit!(asm; vpaddd d, s; [x]),
                ISub => emit!(asm; vpsubd d, s; [x]),
                IMul => emit!(asm; vpmulld d, s; [x]),
                IMin => emit!(asm; vpminsd d, s; [x]),
                IMax => emit!(asm; vpmaxsd d, s; [x]),
                UMin => emit!(asm; vpminud d, s; [x]),
                UMax => emit!(asm; vpmaxud d, s; [x]),
                Shl => emit!(asm; vpsllvd d, s; [x]),
                Shr => emit!(asm; vpsrlvd d, s; [x]),
                Sar => emit!(asm; vpsravd d, s; [x]),
                IEq => emit!(asm; vpcmpeqd d, s; [x]),
                IGt => emit!(asm; vpcmpgtd d, s; [x]),
                QuadSwizzle(pattern) => emit!(asm; vpermilps d; [x], pattern as i8),
                Fma | Fms | Fnma | UDiv | URem => unreachable!("{op:?} is compiled elsewhere"),
            }
        }
        self.define(wide, target);
    }

    /// These instructions overwrite one of their operands, which may be any; of the other two, one must be a register.
    fn fused(&mut self, op: Primitive, target: Operand, operands: [Operand; 3]) {
        let in_register = |this: &Self, index: usize| this.source(operands[index]).register().is_some();
        let suitability = |&index: &usize| {
            (in_register(self, index) && operands[index].is_last_use, !in_register(self, index), operands[index].varies)
        };
        let overwritten = (0..3).max_by_key(suitability).expect("there are three operands");
        let [mut middle, mut last] = [[1, 2], [0, 2], [0, 1]][overwritten];
        if !in_register(self, middle) && (in_register(self, last) || !operands[last].varies) {
            (middle, last) = (last, middle);
        }
        let loaded = self.load(operands[middle], &[self.source(operands[overwritten]), self.source(operands[last])]);
        let other = self.source(operands[last]);
        let wide = self.overwritable(operands[overwritten], &[loaded, other]);
        for vector in 0..WIDTH {
            let (d, s, x, asm) = (ymm(wide, vector), loaded.ymm(vector), other.place(vector), &mut self.asm);
            // The digits say which operands are multiplied and, last, which is added.
            match (op, overwritten, middle) {
                (Primitive::Fma, 2, _) => emit!(asm; vfmadd231ps d, s; [x]),
                (Primitive::Fma, _, 2) => emit!(asm; vfmadd132ps d, s; [x]),
                (Primitive::Fma, ..) => emit!(asm; vfmadd213ps d, s; [x]),
                (Primitive::Fms, 2, _) => emit!(asm; vfmsub231ps d, s; [x]),
                (Primitive::Fms, _, 2) => emit!(asm; vfmsub132ps d, s; [x]),
                (Primitive::Fms, ..) => emit!(asm; vfmsub213ps d, s; [x]),
                (_, 2, _) => emit!(asm; vfnmadd231ps d, s; [x]),
                (_, _, 2) => emit!(asm; vfnmadd132ps d, s; [x]),
                _ => emit!(asm; vfnmadd213ps d, s; [x]),
            }
        }
        self.release(&operands);
        self.define(wide, target);
    }
}
