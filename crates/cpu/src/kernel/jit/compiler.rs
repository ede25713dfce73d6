//! From steps to instructions, in one pass that gives values registers as it goes.

use std::ops::Range;

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, dynasm};
use shadelab_ir::scalar::Primitive;

use super::encode::{Assembler, Instructions, Opcode, Place};
use super::{PARTS, interpret_step};
use crate::kernel::{Kernel, Operand, Step};
use crate::simd::Lanes;

/// How many steps ahead to look for the value that is needed last.
const LOOKAHEAD: usize = 32;
/// `rbx` and `rbp` point this many operands into their rows, so that the most are within a short displacement.
const BIAS: usize = 128;

pub fn compile(kernel: &Kernel, instructions: Instructions) -> Option<Vec<u8>> {
    let mut compiler = Compiler {
        asm: Assembler::new(0),
        instructions,
        steps: &kernel.steps,
        at: 0,
        has_rounds: kernel.width > instructions.width(),
        round: None,
        tables: kernel.broadcast.len(),
        base: ((kernel.broadcast.len() + BIAS) * size_of::<Lanes>()) as i32,
        cached: vec![None; instructions.registers() / PARTS],
    };
    compiler.function();
    compiler.asm.finalize().ok()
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
    /// What does not vary is only in the first part of its register.
    Register {
        wide: usize,
        varies: bool,
    },
    Memory(Operand),
}

fn register(wide: usize, part: usize) -> u8 {
    (wide * PARTS + part) as u8
}

impl Source {
    fn part(self, part: usize) -> u8 {
        match self {
            Self::Register { wide, varies } => register(wide, if varies { part } else { 0 }),
            Self::Memory(_) => unreachable!("this operand has been loaded"),
        }
    }

    fn register(self) -> Option<usize> {
        match self {
            Self::Register { wide, .. } => Some(wide),
            Self::Memory(_) => None,
        }
    }
}

struct Compiler<'a> {
    asm: Assembler,
    instructions: Instructions,
    steps: &'a [Step],
    at: usize,
    /// How many bytes into the frame `rbx` points.
    base: i32,
    /// Whether the batch is wider than the registers, so that the code between two branches or calls runs several times.
    has_rounds: bool,
    /// The start of such code, while it is open.
    round: Option<DynamicLabel>,
    /// The first word of the tables.
    tables: usize,
    cached: Vec<Option<Cached>>,
}

impl Compiler<'_> {
    fn function(&mut self) {
        let exit = self.asm.new_dynamic_label();
        // The place just after each step that is jumped to.
        let after: Vec<_> = self.steps.iter().map(|_| self.asm.new_dynamic_label()).collect();
        let (base, words) = (self.base, (BIAS * size_of::<u32>()) as i32);
        // The seventh push aligns the stack.
        dynasm!(self.asm; .arch x64; push rbx; push rbp; push r12; push r13; push r14; push r15; push rax);
        dynasm!(self.asm; .arch x64; lea rbx, [rdi + base]; mov r12, rsi; xor r13d, r13d; mov r14, rcx; mov r15, rdx);
        match self.instructions {
            Instructions::Avx2 => dynasm!(self.asm; .arch x64; mov rbp, rdi),
            Instructions::Avx512 => dynasm!(self.asm; .arch x64; lea rbp, [rdx + words]),
        }
        for (at, step) in self.steps.iter().enumerate() {
            self.at = at;
            match *step {
                Step::Lookup { ref table, target, index, is_alike: true } => self.look_up(table, target, index),
                Step::Primitive { op: Primitive::UDiv | Primitive::URem, .. }
                | Step::Lookup { .. }
                | Step::Trace(_)
                | Step::Texture(_) => {
                    self.end_round();
                    let callee = interpret_step as *const () as i64;
                    dynasm!(self.asm; .arch x64; vzeroupper; mov rdi, r12; mov esi, at as i32);
                    dynasm!(self.asm; .arch x64; mov rax, QWORD callee; call rax);
                }
                Step::Primitive { op, target, operands } => match op {
                    Primitive::Fma | Primitive::Fms | Primitive::Fnma => self.ternary(op, target, operands),
                    Primitive::Select if self.is_avx512() => self.ternary(op, target, operands),
                    _ => self.primitive(op, target, operands),
                },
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
                    self.end_round();
                    dynasm!(self.asm; .arch x64; =>after[at]);
                }
                Step::Repeat { mask, start, guard } => {
                    self.test(mask);
                    dynasm!(self.asm; .arch x64; jz =>after[at]; add r13d, guard.cost);
                    dynasm!(self.asm; .arch x64; cmp r13d, guard.allowance; jle =>after[start]);
                    dynasm!(self.asm; .arch x64; mov eax, at as i32; jmp =>exit; =>after[at]);
                }
            }
        }
        self.end_round();
        dynasm!(self.asm; .arch x64; mov rax, -1; =>exit; vzeroupper);
        dynasm!(self.asm; .arch x64; pop rcx; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret);
    }

    /// Within a round, `r8` counts those that are left, `r9` keeps `rbx`, and `r10` gathers the test of a mask.
    fn begin_round(&mut self) {
        if self.has_rounds && self.round.is_none() {
            let start = *self.round.insert(self.asm.new_dynamic_label());
            dynasm!(self.asm; .arch x64; mov r8, r14; mov r9, rbx; xor r10d, r10d; =>start);
        }
    }

    fn end_round(&mut self) {
        self.empty_registers();
        if let Some(start) = self.round.take() {
            let bytes = (PARTS * self.instructions.register_bytes()) as i32;
            dynasm!(self.asm; .arch x64; add rbx, bytes; dec r8; jnz =>start; mov rbx, r9);
        }
    }

    fn is_avx512(&self) -> bool {
        self.instructions == Instructions::Avx512
    }

    fn place(&self, source: Source, part: usize) -> Place {
        match source {
            Source::Register { .. } => Place::Register(source.part(part)),
            Source::Memory(operand) if !operand.varies && self.is_avx512() => {
                Place::Broadcast((operand.offset as i32 - BIAS as i32) * size_of::<u32>() as i32)
            }
            Source::Memory(operand) if !operand.varies => {
                Place::Broadcast((operand.first() * size_of::<Lanes>()) as i32)
            }
            Source::Memory(operand) => {
                let within = part * self.instructions.register_bytes();
                Place::Frame((operand.first() * size_of::<Lanes>() + within) as i32 - self.base)
            }
        }
    }

    fn emit(&mut self, opcode: Opcode, first: u8, second: u8, last: Place) {
        self.begin_round();
        self.instructions.emit(&mut self.asm, opcode, first, second, last);
    }

    fn source(&self, operand: Operand) -> Source {
        let holds = |cached: &Option<Cached>| cached.is_some_and(|cached| cached.operand.offset == operand.offset);
        self.cached
            .iter()
            .position(holds)
            .map_or(Source::Memory(operand), |wide| Source::Register { wide, varies: operand.varies })
    }

    fn evict(&mut self, wide: usize) {
        if let Some(Cached { operand, dirty: true }) = self.cached[wide].take() {
            for part in 0..PARTS {
                self.emit(Opcode::STORE, register(wide, part), 0, self.place(Source::Memory(operand), part));
            }
        }
    }

    fn empty_registers(&mut self) {
        (0..self.cached.len()).for_each(|wide| self.evict(wide));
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
        let candidates =
            (0..self.cached.len()).filter(|&wide| kept.iter().all(|source| source.register() != Some(wide)));
        // A value that does not vary is as good in memory, and a clean one costs no store.
        let spare = candidates.clone().find(|&wide| self.cached[wide].is_none_or(|cached| !cached.operand.varies));
        let cost = |wide: &usize| {
            self.cached[*wide]
                .map(|own| LOOKAHEAD - self.next_use(own.operand) + usize::from(own.dirty) * LOOKAHEAD / 2)
        };
        let wide = spare.or_else(|| candidates.min_by_key(cost)).expect("no instruction needs every register");
        self.evict(wide);
        wide
    }

    fn copy_to(&mut self, wide: usize, source: Source, parts: usize) {
        for part in (0..parts).rev() {
            let place = self.place(source, part);
            let opcode =
                if matches!(place, Place::Broadcast(_)) && self.is_avx512() { Opcode::BROADCAST } else { Opcode::LOAD };
            self.emit(opcode, register(wide, part), 0, place);
        }
    }

    fn load(&mut self, operand: Operand, kept: &[Source]) -> Source {
        if let source @ Source::Memory(_) = self.source(operand) {
            let wide = self.vacate(kept);
            self.copy_to(wide, source, if operand.varies { PARTS } else { 1 });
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
                    self.copy_to(wide, source, PARTS);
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
        const KORTESTW_K1_K1: [u8; 4] = [0xc5, 0xf8, 0x98, 0xc9];
        let source = self.load(mask, &[]);
        self.release(&[mask]);
        self.empty_registers();
        let any = source.part(0);
        (1..PARTS).for_each(|part| self.emit(Opcode::of(Primitive::Or), any, any, self.place(source, part)));
        if self.is_avx512() {
            self.emit(Opcode::TEST_TO_MASK, 1, any, Place::Register(any));
            self.asm.extend(KORTESTW_K1_K1);
        } else {
            self.emit(Opcode::TEST, any, 0, Place::Register(any));
        }
        if self.has_rounds {
            dynasm!(self.asm; .arch x64; setnz al; or r10b, al);
            self.end_round();
            dynasm!(self.asm; .arch x64; test r10b, r10b);
        }
    }

    /// For an index that is the same in all lanes.
    fn look_up(&mut self, table: &Range<usize>, target: Operand, index: Operand) {
        let source = self.load(index, &[]);
        self.release(&[index]);
        let wide = self.vacate(&[]);
        // `dynasm` can name only the first sixteen registers, so the index goes by the place of the target.
        let Place::Frame(spare) = self.place(Source::Memory(target), 0) else { unreachable!("a target varies") };
        self.emit(Opcode::STORE, source.part(0), 0, Place::Frame(spare));
        let (last, first) = (table.len() as i32 - 1, (self.tables + table.start) as i32 * 4);
        dynasm!(self.asm; .arch x64; mov eax, [rbx + spare]; mov ecx, last; cmp eax, ecx; cmova eax, ecx);
        dynasm!(self.asm; .arch x64; mov eax, [r15 + rax * 4 + first]; mov [rbx + spare], eax);
        (0..PARTS).for_each(|part| self.emit(Opcode::BROADCAST, register(wide, part), 0, Place::Word(spare)));
        self.define(wide, target);
    }

    fn primitive(&mut self, op: Primitive, target: Operand, operands: [Operand; 3]) {
        use Primitive::*;
        let [mut a, mut b, c] = operands;
        if op.commutes() && self.source(a).register().is_none() && (self.source(b).register().is_some() || !b.varies) {
            (a, b) = (b, a);
        }
        // Only `last` may stay in memory.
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
        // Backwards, so that an operand that is only in the first part of the target is read before it is lost.
        for part in (0..PARTS).rev() {
            let (result, first, last) =
                (register(wide, part), first.map_or(0, |own| own.part(part)), self.place(last, part));
            let opcode = mask.map_or(Opcode::of(op), |mask| Opcode::of(op).with(mask.part(part) << 4));
            if op.compares() && self.is_avx512() {
                self.emit(opcode, 1, first, last);
                self.emit(Opcode::WIDEN_MASK, result, 0, Place::Register(1));
            } else {
                self.emit(opcode, result, first, last);
            }
        }
        self.define(wide, target);
    }

    /// These instructions overwrite one of their operands, which may be any; of the other two, one must be a register.
    fn ternary(&mut self, op: Primitive, target: Operand, operands: [Operand; 3]) {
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
        let opcode = if op == Primitive::Select {
            // The truth table of each of the instruction's operands.
            let mut tables = [0; 3];
            (tables[overwritten], tables[middle], tables[last]) = (0xf0, 0xcc, 0xaa);
            Opcode::TERNARY_LOGIC.with(op.evaluate(tables) as u8)
        } else {
            Opcode::of(op).form(if overwritten == 2 { 2 } else { u8::from(last == 2) })
        };
        (0..PARTS).for_each(|part| self.emit(opcode, register(wide, part), loaded.part(part), self.place(other, part)));
        self.release(&operands);
        self.define(wide, target);
    }
}
