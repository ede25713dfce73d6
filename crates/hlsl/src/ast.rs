//! The syntax tree: what was written, before names and types are resolved.

use shadelab_ir::{Arena, Assembly, Id, Kind, Object, Shape};
use shadelab_source::{Span, Spanned, Symbol};
use smallvec::SmallVec;

use crate::Mark;
use crate::token::Modifier;

pub type ExprId = Id<Expr>;
/// A qualified name such as `a::b` is one symbol.
pub type Name = Spanned<Symbol>;

#[derive(Default)]
pub struct Ast {
    pub items: Vec<Item>,
    pub expressions: Arena<Expr>,
    /// The places between top-level items, with the start and the end.
    pub bounds: Vec<Bound>,
    /// Whether a variable is named after a scalar type.
    pub hides_types: bool,
}

/// How many tokens and items come before a place.
pub struct Bound {
    pub token: usize,
    pub item: usize,
}

/// What stands at the top level or in a struct.
pub enum Item {
    Declaration(Declaration),
    Function(Box<Function>),
    Namespace(Name, Vec<Item>),
    /// A `cbuffer` or `tbuffer`. It opens no scope.
    Buffer(Name, Vec<Placement>, Vec<Item>),
}

#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    bits: u32,
    pub assembly: Option<Assembly>,
}

impl Modifiers {
    pub fn has(self, modifier: Modifier) -> bool {
        self.bits & 1 << modifier as u32 != 0
    }

    pub fn add(&mut self, modifier: Modifier) {
        self.bits |= 1 << modifier as u32;
    }

    pub fn with(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, assembly: other.assembly.or(self.assembly) }
    }
}

pub struct Declaration {
    pub is_typedef: bool,
    pub modifiers: Modifiers,
    pub ty: TypeName,
    pub declarators: SmallVec<[Declarator; 1]>,
}

#[derive(Clone)]
pub struct Declarator {
    pub name: Name,
    /// Array sizes, outermost first; `None` for `[]`.
    pub sizes: Vec<Option<ExprId>>,
    pub semantic: Option<Symbol>,
    pub init: Option<ExprId>,
    pub placements: Vec<Placement>,
    /// The values in its state block.
    pub states: Vec<ExprId>,
    /// How many state blocks there are, if it has a list of them.
    pub state_blocks: Option<usize>,
}

/// `register(ps, t3)` or `packoffset(c1.y)`.
#[derive(Clone, Copy)]
pub struct Placement {
    pub span: Span,
    pub profile: Option<Symbol>,
    /// The register's letter, in lower case.
    pub class: u8,
    /// `None` if what follows the letter is no plain number.
    pub number: Option<u32>,
    /// Whether a word follows the letter.
    pub is_malformed: bool,
    /// Only of a `packoffset`.
    pub component: Option<u32>,
}

pub type TypeName = Spanned<TypeKind>;

pub enum TypeKind {
    Void,
    Numeric(Kind, Shape),
    Named(Symbol),
    /// `vector<T, n>` or `matrix<T, r, c>`.
    Generic(Box<TypeName>, Vec<ExprId>),
    Object(Object, Option<Box<TypeName>>),
    /// The `T[n]` of a cast, or with an assembly `InputPatch<T, n>` and `OutputPatch<T, n>`.
    Array(Box<TypeName>, ExprId, Option<Assembly>),
    /// After `struct`, which no `typedef` may follow.
    Tagged(Symbol),
    Unsigned(Box<TypeName>),
    Struct(Box<Struct>),
}

pub struct Struct {
    pub name: Option<Name>,
    pub base: Option<Box<TypeName>>,
    pub members: Vec<Item>,
}

pub struct Function {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub result: TypeName,
    pub name: Name,
    /// Each has one declarator.
    pub parameters: Vec<Declaration>,
    pub semantic: Option<Symbol>,
    pub body: Option<Vec<Statement>>,
}

pub struct Attribute {
    pub name: Name,
    pub arguments: Arguments,
}

pub enum Statement {
    Block(Vec<Statement>),
    Declaration(Box<Declaration>),
    Expression(ExprId),
    If {
        condition: ExprId,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
    Loop(Box<Loop>),
    Switch(ExprId, Vec<Statement>),
    /// `None` is `default`.
    Case(Span, Option<ExprId>),
    Break(Span),
    Continue(Span),
    Return(Span, Option<ExprId>),
    Discard,
}

pub struct Loop {
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub init: Option<Statement>,
    pub condition: Option<ExprId>,
    pub test_first: bool,
    pub step: Option<ExprId>,
    pub body: Statement,
}

pub type Expr = Spanned<ExprKind>;
pub type Arguments = SmallVec<[ExprId; 4]>;

pub enum ExprKind {
    Number(Kind, f64),
    String(Symbol),
    /// `sampler_state { ... }` or `compile ps_2_0 main()`: an object that is never made.
    Effect(Object, Vec<ExprId>),
    Name(Symbol),
    Member(ExprId, Name),
    Index(ExprId, ExprId),
    Call(Name, Arguments),
    MethodCall(ExprId, Name, Arguments),
    Construct(Box<TypeName>, Arguments),
    Cast(Box<TypeName>, ExprId),
    Prefix(Mark, ExprId),
    Postfix(Mark, ExprId),
    Binary(Mark, ExprId, ExprId),
    /// With the binary operator of a compound assignment.
    Assign(Option<Mark>, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    /// `{ a, b }`, only as a first value.
    List(Arguments),
}
