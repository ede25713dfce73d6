//! The typed, structured form of a program.
//!
//! Expressions are trees, evaluated left to right, and every operand always is: as in FXC, `&&`, `||` and `?:` do not
//! short-circuit. Operands already have the types that their operation needs; only [`ExprKind::Cast`], compound
//! assignments and `out` arguments convert.

use shadelab_source::{Code, Diagnostic, Span, Symbol, sym};
use smallvec::SmallVec;

use crate::{Arena, Assembly, Field, Id, Semantic, TextureAccess, Type, Types};

pub type ExprId = Id<Expr>;
pub type VariableId = Id<Variable>;
pub type FunctionId = Id<Function>;

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub types: Types,
    /// Globals, parameters and locals alike. HLSL has no recursion, so each has one instance at a time.
    pub variables: Arena<Variable>,
    pub functions: Arena<Function>,
    pub expressions: Arena<Expr>,
    /// Errors that count only in a program that uses what they are about.
    pub latent_errors: Vec<(Trigger, Diagnostic)>,
}

/// What makes a latent error count.
#[derive(Clone, Debug)]
pub enum Trigger {
    AllEvaluated(Vec<ExprId>),
    AllUsed(Vec<VariableId>),
    AnyUsed(Vec<VariableId>),
}

impl Module {
    pub fn add(&mut self, kind: ExprKind, operands: &[ExprId], ty: Type, span: Span) -> ExprId {
        self.expressions.add(Expr { kind, operands: operands.into(), ty, span })
    }

    /// The function that a `#pragma` would mean by this name: the last one defined.
    pub fn entry_point(&self, name: Symbol) -> Option<FunctionId> {
        let mut functions = self.functions.iter().rev();
        functions.find(|(_, function)| function.name == name && function.body.is_some()).map(|(id, _)| id)
    }

    /// Whether an expression stands for some components of its first operand, and can be written to if that can.
    pub fn is_part(&self, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_) => true,
            ExprKind::Cast => match (self.expressions[expr.operands[0]].ty, expr.ty) {
                (Type::Numeric(from, have), Type::Numeric(to, kept)) => {
                    from == to && kept.components() <= have.components()
                }
                (from, to) => to != Type::Void && self.types.leaves(from).starts_with(&self.types.leaves(to)),
            },
            _ => false,
        }
    }

    /// The expression under any casts.
    pub fn uncast(&self, mut id: ExprId) -> ExprId {
        while self.expressions[id].kind == ExprKind::Cast {
            id = self.expressions[id].operands[0];
        }
        id
    }

    /// The variable that a chain of fields, indices, swizzles and casts starts from.
    pub fn root_variable(&self, mut id: ExprId) -> Option<VariableId> {
        loop {
            let expr = &self.expressions[id];
            match expr.kind {
                ExprKind::Variable(variable) => return Some(variable),
                ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_) | ExprKind::Cast => id = expr.operands[0],
                _ => return None,
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub declared: Field,
    pub storage: Storage,
    pub is_const: bool,
    /// The first value; a parameter's default. Without one a variable starts as zero. A uniform's is ignored.
    pub init: Option<ExprId>,
    /// Of a parameter that is an array of vertices or control points.
    pub assembly: Option<Assembly>,
    /// The front end made it up, and its name and place are borrowed.
    pub is_temporary: bool,
}

impl Variable {
    pub fn new(declared: Field, storage: Storage) -> Self {
        Self { declared, storage, is_const: false, init: None, assembly: None, is_temporary: false }
    }

    /// The first parameter of a method, which is its object.
    pub fn this(owner: Type, span: Span) -> Self {
        Self::new(Field::new(sym!("this"), span, owner), Storage::InOut)
    }

    pub fn is_this(&self) -> bool {
        self.declared.name == sym!("this")
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Storage {
    /// Set by the engine. The shader may write to its own copy.
    Uniform,
    /// Lives as long as one run of the entry point.
    Static,
    Local,
    In,
    Out,
    InOut,
}

impl Storage {
    pub fn is_output(self) -> bool {
        matches!(self, Self::Out | Self::InOut)
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Symbol,
    pub span: Span,
    pub parameters: Vec<VariableId>,
    pub result: Type,
    pub semantic: Option<Semantic>,
    /// Of the result.
    pub row_major: bool,
    pub attributes: Vec<Attribute>,
    pub locals: Vec<VariableId>,
    /// `None` while only a prototype has been seen.
    pub body: Option<Block>,
}

impl Function {
    /// `name` is in lower case.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| &*attribute.name == name)
    }

    /// What a call runs. `is_open` says whether the call is made, directly or not, by this function.
    pub fn callable_body(&self, call: Span, is_open: bool) -> Result<&Block, Diagnostic> {
        let error = |code, fault: &str| Diagnostic::error(code, call, format!("`{}` {fault}", self.name));
        match &self.body {
            None => Err(error(Code::MissingFunction, "is declared but never defined").note(self.span, "declared here")),
            Some(_) if is_open => Err(error(Code::Recursion, "calls itself, and HLSL has no recursion")),
            Some(body) => Ok(body),
        }
    }

    /// What it returns, as an output of a stage.
    pub fn result_field(&self) -> Field {
        Field { semantic: self.semantic, row_major: self.row_major, ..Field::new(self.name, self.span, self.result) }
    }
}

/// Such as `[maxvertexcount(3)]` or `[domain("tri")]`.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// In lower case.
    pub name: Symbol,
    pub span: Span,
    pub arguments: Vec<AttributeArgument>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum AttributeArgument {
    Number(f32),
    Text(Symbol),
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    /// Gives a local its first value.
    Declare(VariableId),
    Evaluate(ExprId),
    If {
        condition: ExprId,
        then: Block,
        otherwise: Block,
    },
    Loop(Box<Loop>),
    /// No case falls through to the next.
    Switch {
        selector: ExprId,
        cases: Vec<Case>,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
    /// Drops the pixel. It goes on running, for its neighbours' derivatives.
    Discard,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub span: Span,
    pub condition: Option<ExprId>,
    /// False for `do ... while`.
    pub test_first: bool,
    pub body: Block,
    pub step: Option<ExprId>,
    /// `[unroll]` is true and `[loop]` is false.
    pub unroll: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub labels: Vec<u32>,
    pub is_default: bool,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub operands: SmallVec<[ExprId; 4]>,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum ExprKind {
    /// A scalar's bits.
    Constant(u32),
    Variable(VariableId),
    Field(u32),
    /// Of an array, matrix or vector. Out of range, it reads zero and writes nothing.
    Index,
    Swizzle(Swizzle),
    /// All components of the operands in order, each converted to the kind that it becomes.
    Compose,
    /// Converts kinds, repeats a scalar, or drops components: a matrix keeps its upper left, anything else its start.
    Cast,
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// Component by component for a vector condition.
    Select,
    /// Stores the second operand in the first, and gives the stored value.
    Assign,
    /// `a += b` and its kin, computed in the type of `b`. `a++` gives the old value.
    Update {
        op: BinaryOp,
        gives_old: bool,
    },
    /// Evaluates all operands and gives the last.
    Sequence,
    Call(FunctionId),
    Intrinsic(Intrinsic),
    /// The texture, the sampler unless the texture is its own, and the operands of the access.
    Texture(TextureAccess),
}

impl ExprKind {
    /// Whether it compares a value with the next pixel's.
    pub fn takes_derivatives(self) -> bool {
        use self::Intrinsic::{DdxCoarse, DdxFine, DdyCoarse, DdyFine, Fwidth};
        match self {
            Self::Texture(access) => access.takes_derivatives(),
            _ => matches!(self, Self::Intrinsic(DdxCoarse | DdxFine | DdyCoarse | DdyFine | Fwidth)),
        }
    }
}

/// Up to four components of a vector or matrix.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct Swizzle {
    components: [u8; 4],
    length: u8,
}

impl Swizzle {
    pub fn new(picked: &[u8]) -> Option<Self> {
        let mut components = [0; 4];
        components.get_mut(..picked.len())?.copy_from_slice(picked);
        Some(Self { components, length: picked.len() as u8 })
    }

    pub fn components(&self) -> &[u8] {
        &self.components[..self.length.into()]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum UnaryOp {
    Negate,
    /// Logical on `bool`, bitwise on integers.
    Not,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// These three are logical on `bool` and bitwise on integers.
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// HLSL's built-in functions, less those that the front end can say in terms of these.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Intrinsic {
    Abs,
    Acos,
    All,
    Any,
    Asin,
    Atan,
    Atan2,
    /// `asfloat`, `asint` and `asuint`.
    Bitcast,
    Ceil,
    Clamp,
    Clip,
    Cos,
    Cosh,
    CountBits,
    Cross,
    DdxCoarse,
    DdxFine,
    DdyCoarse,
    DdyFine,
    Degrees,
    Determinant,
    Distance,
    Dot,
    Dst,
    Exp,
    Exp2,
    F16ToF32,
    F32ToF16,
    FaceForward,
    FirstBitHigh,
    FirstBitLow,
    Floor,
    Fmod,
    Frac,
    FrexpExponent,
    FrexpMantissa,
    Fwidth,
    IsFinite,
    IsInf,
    IsNan,
    Ldexp,
    Length,
    Lerp,
    Lit,
    Log,
    Log10,
    Log2,
    Mad,
    /// `msad4`.
    MaskedDifferences,
    Max,
    Min,
    /// Of two matrices, or a matrix and a vector, whose inner sizes agree.
    Mul,
    Normalize,
    Pow,
    Radians,
    Rcp,
    Reflect,
    Refract,
    ReverseBits,
    Round,
    Rsqrt,
    Saturate,
    Sign,
    /// The fraction that `modf` gives.
    SignedFrac,
    Sin,
    Sinh,
    Smoothstep,
    Sqrt,
    Step,
    Tan,
    Tanh,
    Transpose,
    Trunc,
    /// An element of a buffer, or its size. No buffer can be bound, so this is zero.
    BufferRead,
    /// A write to, or an atomic or counter operation on, a buffer or writable texture.
    ResourceWrite,
    /// Adds a vertex to a geometry program's output.
    StreamAppend,
    StreamRestart,
    /// `asdouble`, and the `asuint` that splits a `double`.
    DoubleBits,
    /// `ProcessTriTessFactorsAvg` and its kin.
    TessellationFactors,
    /// `GetRenderTargetSampleCount`.
    SampleCount,
    /// Tells a debugger the number of a [`crate::instrument::Site`] and some values, and gives the first of those.
    Trace,
}
