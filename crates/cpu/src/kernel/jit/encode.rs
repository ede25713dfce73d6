//! The bytes of vector instructions. `dynasm` knows no AVX-512, and both sets share their opcodes, so both are here.

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, VecAssembler};
use shadelab_ir::scalar::Primitive;

pub type Assembler = VecAssembler<X64Relocation>;

#[derive(Clone, Copy, PartialEq)]
pub enum Instructions {
    Avx2,
    Avx512,
}

/// The last operand of an instruction.
#[derive(Clone, Copy)]
pub enum Place {
    Register(u8),
    /// So many bytes from `rbx`.
    Frame(i32),
    /// One word so many bytes from `rbx`, for an instruction that reads no more.
    Word(i32),
    /// The same for all lanes, so many bytes from `rbp`: one word with AVX-512, and a whole vector with AVX2.
    Broadcast(i32),
}

#[derive(Clone, Copy)]
pub struct Opcode {
    /// 0 for none, 1 for `66` and 2 for `F3`.
    prefix: u8,
    /// 1 for `0F`, 2 for `0F 38` and 3 for `0F 3A`.
    map: u8,
    byte: u8,
    immediate: Option<u8>,
}

const fn opcode(prefix: u8, map: u8, byte: u8) -> Opcode {
    Opcode { prefix, map, byte, immediate: None }
}

impl Opcode {
    pub const LOAD: Self = opcode(0, 1, 0x28); // vmovaps
    pub const STORE: Self = opcode(0, 1, 0x29);
    pub const BROADCAST: Self = opcode(1, 2, 0x18); // vbroadcastss
    pub const BLEND: Self = opcode(1, 3, 0x4a); // vblendvps
    pub const TEST: Self = opcode(1, 2, 0x0e); // vtestps
    pub const TEST_TO_MASK: Self = opcode(1, 2, 0x27); // vptestmd
    pub const WIDEN_MASK: Self = opcode(2, 2, 0x38); // vpmovm2d
    pub const TERNARY_LOGIC: Self = opcode(1, 3, 0x25); // vpternlogd

    pub fn with(self, immediate: u8) -> Self {
        Self { immediate: Some(immediate), ..self }
    }

    /// A fused operation's is the form that multiplies its first and third operand. The forms that multiply the first
    /// two, and the last two, are [`Self::form`] 1 and 2.
    pub fn of(primitive: Primitive) -> Self {
        use Primitive::*;
        let (float, integer, newer) = (|byte| opcode(0, 1, byte), |byte| opcode(1, 1, byte), |byte| opcode(1, 2, byte));
        let (round, compare) = (opcode(1, 3, 0x08), float(0xc2));
        match primitive {
            Add => float(0x58),
            Sub => float(0x5c),
            Mul => float(0x59),
            Div => float(0x5e),
            Fma => newer(0x98),
            Fms => newer(0x9a),
            Fnma => newer(0x9c),
            Sqrt => float(0x51),
            Lesser => float(0x5d),
            Greater => float(0x5f),
            Round => round.with(8),
            Floor => round.with(9),
            Ceil => round.with(10),
            Trunc => round.with(11),
            Eq => compare.with(0),
            Lt => compare.with(1),
            Le => compare.with(2),
            Ne => compare.with(4),
            FloatToInt => opcode(2, 1, 0x5b),
            IntToFloat => float(0x5b),
            And => float(0x54),
            AndNot => float(0x55),
            Or => float(0x56),
            Xor => float(0x57),
            Select => Self::BLEND,
            IAdd => integer(0xfe),
            ISub => integer(0xfa),
            IMul => newer(0x40),
            IMin => newer(0x39),
            IMax => newer(0x3d),
            UMin => newer(0x3b),
            UMax => newer(0x3f),
            Shl => newer(0x47),
            Shr => newer(0x45),
            Sar => newer(0x46),
            IEq => integer(0x76),
            IGt => integer(0x66),
            QuadSwizzle(pattern) => opcode(1, 3, 0x04).with(pattern),
            UDiv | URem => unreachable!("no instruction divides integers"),
        }
    }

    pub fn form(self, form: u8) -> Self {
        Self { byte: self.byte + 0x10 * form, ..self }
    }
}

impl Instructions {
    pub fn register_bytes(self) -> usize {
        if self == Self::Avx512 { 64 } else { 32 }
    }

    pub fn registers(self) -> usize {
        if self == Self::Avx512 { 32 } else { 16 }
    }

    /// `second` is 0 for an instruction that has two operands.
    pub fn emit(self, asm: &mut Assembler, opcode: Opcode, first: u8, second: u8, last: Place) {
        const RBX: u8 = 3;
        const RBP: u8 = 5;
        // AVX-512 counts a short displacement in operands and not in bytes.
        let (number, memory) = match (last, self) {
            (Place::Register(number), _) => (number, None),
            (Place::Frame(offset) | Place::Word(offset), Self::Avx2) => (RBX, Some((offset, 1))),
            (Place::Word(offset), Self::Avx512) => (RBX, Some((offset, 4))),
            (Place::Frame(offset), Self::Avx512) => (RBX, Some((offset, 64))),
            (Place::Broadcast(offset), Self::Avx2) => (RBP, Some((offset, 1))),
            (Place::Broadcast(offset), Self::Avx512) => (RBP, Some((offset, 4))),
        };
        // The high bits of register numbers are stored inverted.
        let clear = |register: u8, bit: u8, at: u8| (!register >> bit & 1) << at;
        let selector = (!second & 15) << 3 | 0b100 | opcode.prefix;
        let extensions = clear(first, 3, 7) | clear(number, 4, 6) | clear(number, 3, 5) | opcode.map;
        match self {
            Self::Avx2 if opcode.map == 1 && number < 8 => asm.extend([0xc5, clear(first, 3, 7) | selector]),
            Self::Avx2 => asm.extend([0xc4, extensions, selector]),
            Self::Avx512 => {
                let is_own_load = (opcode.map, opcode.byte) == (Opcode::BROADCAST.map, Opcode::BROADCAST.byte);
                let broadcasts = u8::from(matches!(last, Place::Broadcast(_)) && !is_own_load);
                asm.extend([
                    0x62,
                    extensions | clear(first, 4, 4),
                    selector,
                    0x40 | broadcasts << 4 | clear(second, 4, 3),
                ]);
            }
        }
        let registers = (first & 7) << 3 | number & 7;
        match memory.map(|(offset, unit)| (offset, i8::try_from(offset / unit))) {
            None => asm.extend([opcode.byte, 0xc0 | registers]),
            Some((_, Ok(short))) => asm.extend([opcode.byte, 0x40 | registers, short as u8]),
            Some((offset, _)) => {
                asm.extend([opcode.byte, 0x80 | registers]);
                asm.push_i32(offset);
            }
        }
        asm.extend(opcode.immediate);
    }
}
