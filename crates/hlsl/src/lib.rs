//! Cg/HLSL as FXC reads it in its backward-compatible mode, from text to a [`shadelab_ir::Module`].
//!
//! A file is lexed and split into directives once, as a [`Unit`]. Each variant then runs [`preprocess`] over units
//! and [`compile`] over the tokens. Nothing here knows Unity or reads a file.

mod ast;
mod check;
mod dataflow;
pub mod editing;
mod exits;
mod focus;
mod lex;
mod parse;
mod preprocess;
mod token;
mod usage;

pub use focus::{Focus, SoundItems, compile_focused};
pub use lex::lex;
pub use preprocess::{
    IncludeRequest, Includer, Pragma, Preprocessed, Survey, Switches, Unit, conditions, preprocess, scan_pragmas,
    survey,
};
use shadelab_ir::Module;
use shadelab_source::{Code, Diagnostic, Diagnostics, Span};
pub use token::{Mark, Token, TokenKind};
pub use usage::{Usage, check_usage};

/// Boxed, so that the path without an error stays small.
type Fallible<T> = Result<T, Box<Diagnostic>>;

/// How deep statements, expressions and macro arguments may nest. Each link of a chain such as `a + b + c` or
/// `else if` is a level.
const MAX_NESTING: usize = 1000;
/// How many parts a name such as `a::b` may have, and how many characters each.
const MAX_NAME_PARTS: usize = 32;
const MAX_NAME_LENGTH: usize = 1024;
/// In one file.
const MAX_TOKENS: usize = 10_000_000;

fn fail<T>(code: Code, span: Span, message: impl Into<String>) -> Fallible<T> {
    Err(Diagnostic::error(code, span, message).into())
}

fn too_deep(span: Span) -> Box<Diagnostic> {
    Diagnostic::error(Code::LimitExceeded, span, format!("this nests more than {MAX_NESTING} deep")).into()
}

/// Parses and checks a preprocessed program. There is a module only if there is no error.
pub fn compile(tokens: &[Token], diagnostics: &mut Diagnostics) -> Option<Module> {
    let mut own = Diagnostics::default();
    let ast = parse::parse(tokens, &mut own);
    // What a syntax error hides would come back as false errors about names.
    let module =
        (!own.has_errors()).then(|| check::check(&ast, &mut own, &mut Vec::new())).filter(|_| !own.has_errors());
    diagnostics.extend(own);
    module
}
