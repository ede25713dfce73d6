//! The front end as an editor needs it: for text that is half typed, and with what each name stands for.

use shadelab_source::{Diagnostics, Span, Spanned, Symbol, sym};

use crate::ast::{Declaration, Item, TypeKind};
pub use crate::check::{Index, Meaning};
pub use crate::preprocess::{Lenient, MacroName, preprocess_leniently};
use crate::token::Keyword;
use crate::{Mark, Token, TokenKind, check, lex, parse};

/// What the names in a preprocessed program stand for.
pub fn index(tokens: &[Token]) -> Index {
    check::index(&parse::parse(&closed(tokens.into()), &mut Diagnostics::default()), &[])
}

/// What can be named where `tokens` break off, or after `owner` and a dot there. `methods` are the built-in ones.
pub fn probe(tokens: &[Token], owner: &[Token], methods: &[Symbol]) -> Index {
    let mut tokens = whole_statements(tokens);
    // The size of an array is an expression that may stand in a function, in a struct and at the top level alike.
    let mut probe = lex(if owner.is_empty() { "float _ [ _ ] ;" } else { "float _ [ . _ ] ;" }, Span::NONE);
    probe.iter_mut().filter(|token| token.text == sym!("_")).for_each(|token| token.text = Index::probe());
    probe.splice(3..3, owner.iter().copied());
    tokens.extend(probe);
    check::index(&parse::parse(&closed(tokens), &mut Diagnostics::default()), methods)
}

/// Drops the statement that is not finished. The counters that it has declared are kept.
fn whole_statements(tokens: &[Token]) -> Vec<Token> {
    let (mut start, mut parentheses, mut header_semicolons, mut lists) = (0, 0, 0, 0);
    // Where the last line that may only lack its semicolon ends.
    let mut line_end = 0;
    for (at, token) in tokens.iter().enumerate() {
        let previous = &tokens[at.saturating_sub(1)];
        match token.kind {
            TokenKind::Keyword(Keyword::For) => header_semicolons = 2,
            TokenKind::Mark(Mark::OpenBrace) if lists > 0 || previous.is(Mark::Assign) => lists += 1,
            TokenKind::Mark(Mark::CloseBrace) if lists > 0 => lists -= 1,
            TokenKind::Mark(Mark::Semicolon) if header_semicolons > 0 => header_semicolons -= 1,
            TokenKind::Mark(Mark::Semicolon | Mark::OpenBrace | Mark::CloseBrace) => {
                (start, parentheses, header_semicolons, lists) = (at + 1, 0, 0, 0);
            }
            _ => {}
        }
        parentheses += token.nesting();
        let ends_value = matches!(token.kind, TokenKind::Name | TokenKind::Number | TokenKind::Mark(Mark::CloseParen));
        if ends_value && (parentheses, lists) == (0, 0) && tokens.get(at + 1).is_none_or(|next| next.starts_line) {
            line_end = at + 1;
        }
    }
    let (whole, rest) = tokens.split_at(start.max(line_end));
    let mut whole = whole.to_vec();
    whole.extend(lex(if line_end > start { ";" } else { "" }, Span::NONE));
    for header in rest.split(|token| token.kind == TokenKind::Keyword(Keyword::For)).skip(1) {
        let end = header.iter().position(|token| token.is(Mark::Semicolon));
        whole.extend(end.and_then(|end| header.get(1..=end)).into_iter().flatten());
    }
    whole
}

/// Closes the blocks that are left open, since the parser drops those.
fn closed(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut closers = Vec::new();
    for pair in tokens.windows(2) {
        match (pair[0].kind, pair[1].kind) {
            (TokenKind::Keyword(Keyword::Do), TokenKind::Mark(Mark::OpenBrace)) => closers.push("; } while (0);"),
            (_, TokenKind::Mark(Mark::OpenBrace)) => closers.push("; };"),
            (_, TokenKind::Mark(Mark::CloseBrace)) => drop(closers.pop()),
            _ => {}
        }
    }
    tokens.extend(lex(&closers.into_iter().rev().collect::<String>(), Span::NONE));
    tokens
}

/// Something that is declared outside any function.
pub struct Declared {
    pub name: Spanned<Symbol>,
    pub kind: DeclaredKind,
    /// Where its type stands, or else its name.
    pub start: Span,
    pub members: Vec<Declared>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum DeclaredKind {
    Variable,
    Function,
    Type,
    /// A namespace or a constant buffer.
    Group,
}

/// What a preprocessed program declares, whether or not its types are right.
pub fn outline(tokens: &[Token]) -> Vec<Declared> {
    declared(&parse::parse(&closed(tokens.into()), &mut Diagnostics::default()).items)
}

fn declared(items: &[Item]) -> Vec<Declared> {
    let mut found = Vec::new();
    let mut add =
        |name, kind, start, members: &[Item]| found.push(Declared { name, kind, start, members: declared(members) });
    for item in items {
        match item {
            Item::Function(function) => add(function.name, DeclaredKind::Function, function.result.span, &[]),
            Item::Namespace(name, inner) | Item::Buffer(name, _, inner) => {
                add(*name, DeclaredKind::Group, name.span, inner)
            }
            Item::Declaration(Declaration { is_typedef, ty, declarators, .. }) => {
                if let TypeKind::Struct(own) = &ty.value
                    && let Some(name) = own.name
                {
                    add(name, DeclaredKind::Type, ty.span, &own.members);
                }
                let kind = if *is_typedef { DeclaredKind::Type } else { DeclaredKind::Variable };
                declarators.iter().for_each(|declarator| add(declarator.name, kind, ty.span, &[]));
            }
        }
    }
    found
}

/// The names of the built-in functions that do not take a resource, and the commonest of those that do.
pub fn intrinsic_names() -> impl Iterator<Item = &'static str> {
    check::intrinsic_names()
}
