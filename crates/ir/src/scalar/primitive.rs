/// What an executor must know. Each is a single instruction on AVX2, but for the integer divisions, and gives the
/// same bits on every machine, but for the payload of a NaN. A mask is all ones or all zeros.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Primitive {
    Add,
    Sub,
    Mul,
    Div,
    /// `a * b + c`, rounded once.
    Fma,
    /// `a * b - c`, rounded once.
    Fms,
    /// `c - a * b`, rounded once.
    Fnma,
    Sqrt,
    /// `a < b ? a : b`, so `b` if either is NaN.
    Lesser,
    /// `a > b ? a : b`, so `b` if either is NaN.
    Greater,
    Floor,
    Ceil,
    Trunc,
    /// To nearest, ties to even.
    Round,
    Eq,
    Ne,
    Lt,
    Le,
    /// Towards zero. The operand must be in range.
    FloatToInt,
    IntToFloat,

    And,
    Or,
    Xor,
    /// `!a & b`.
    AndNot,
    /// `a ? b : c`, where `a` is a mask.
    Select,

    IAdd,
    ISub,
    IMul,
    /// All ones when dividing by zero.
    UDiv,
    /// All ones when dividing by zero.
    URem,
    IMin,
    IMax,
    UMin,
    UMax,
    /// The count of each shift must be under 32.
    Shl,
    Shr,
    Sar,
    IEq,
    IGt,

    /// Lane `i` of each quad takes the lane that bits `2i` and `2i + 1` name.
    QuadSwizzle(u8),
}

impl Primitive {
    /// The definition of each primitive, for operands that are the same in all lanes.
    pub fn evaluate(self, [a, b, c]: [u32; 3]) -> u32 {
        let [x, y, z] = [a, b, c].map(f32::from_bits);
        let (i, j) = (a as i32, b as i32);
        let mask = |truth: bool| if truth { u32::MAX } else { 0 };
        let pick = |first: bool| if first { a } else { b };
        match self {
            Self::Add => (x + y).to_bits(),
            Self::Sub => (x - y).to_bits(),
            Self::Mul => (x * y).to_bits(),
            Self::Div => (x / y).to_bits(),
            Self::Fma => libm::fmaf(x, y, z).to_bits(),
            Self::Fms => libm::fmaf(x, y, -z).to_bits(),
            Self::Fnma => libm::fmaf(-x, y, z).to_bits(),
            Self::Sqrt => x.sqrt().to_bits(),
            Self::Lesser => pick(x < y),
            Self::Greater => pick(x > y),
            Self::Floor => x.floor().to_bits(),
            Self::Ceil => x.ceil().to_bits(),
            Self::Trunc => x.trunc().to_bits(),
            Self::Round => x.round_ties_even().to_bits(),
            Self::Eq => mask(x == y),
            Self::Ne => mask(x != y),
            Self::Lt => mask(x < y),
            Self::Le => mask(x <= y),
            Self::FloatToInt => x as i32 as u32,
            Self::IntToFloat => (i as f32).to_bits(),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::AndNot => !a & b,
            Self::Select => (a & b) | (!a & c),
            Self::IAdd => a.wrapping_add(b),
            Self::ISub => a.wrapping_sub(b),
            Self::IMul => a.wrapping_mul(b),
            Self::UDiv => a.checked_div(b).unwrap_or(u32::MAX),
            Self::URem => a.checked_rem(b).unwrap_or(u32::MAX),
            Self::IMin => pick(i < j),
            Self::IMax => pick(i > j),
            Self::UMin => pick(a < b),
            Self::UMax => pick(a > b),
            Self::Shl => a.wrapping_shl(b),
            Self::Shr => a.wrapping_shr(b),
            Self::Sar => i.wrapping_shr(b) as u32,
            Self::IEq => mask(a == b),
            Self::IGt => mask(i > j),
            Self::QuadSwizzle(_) => a,
        }
    }

    /// Whether the first two operands can change places.
    pub fn commutes(self) -> bool {
        use Primitive::*;
        matches!(self, Add | Mul | Fma | Fms | Fnma | Eq | Ne | And | Or | Xor)
            || matches!(self, IAdd | IMul | IMin | IMax | UMin | UMax | IEq)
    }

    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::IEq | Self::IGt)
    }
}
