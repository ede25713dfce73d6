//! A file split into directives and the text between them. This is the work that all variants share.

use std::ops::Range;
use std::sync::LazyLock;

use shadelab_source::{Code, Diagnostic, Span, Symbol};

use crate::{MAX_TOKENS, Mark, Token, TokenKind, lex};

const DIRECTIVES: &[&str] =
    &["define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "include", "pragma", "error", "line"];

const MAX_MACRO_PARAMETERS: usize = 256;

/// A file or a program block, ready to be preprocessed any number of times.
#[derive(Debug)]
pub struct Unit {
    pub(super) tokens: Vec<Token>,
    pub(super) items: Vec<Item>,
    /// Of its text, in bytes.
    pub(super) length: usize,
}

#[derive(Debug)]
pub(super) struct Item {
    pub kind: ItemKind,
    /// The text, or what follows a directive's name.
    pub tokens: Range<usize>,
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum ItemKind {
    Text,
    Define(Macro),
    Undefine,
    Include {
        with_pragmas: bool,
    },
    /// `next` is the item of this conditional's next branch or its end.
    Branch {
        test: Test,
        is_first: bool,
        next: usize,
    },
    EndIf,
    Pragma,
    Report(Box<Diagnostic>),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Test {
    Expression,
    Defined(bool),
    Always,
}

#[derive(Debug)]
pub(super) struct Macro {
    pub name: Token,
    /// `None` if it takes no parentheses.
    pub parameters: Option<usize>,
    pub variadic: bool,
    /// Each token, with the parameter that it names.
    pub body: Vec<(Token, Option<usize>)>,
}

impl Macro {
    /// What a switch that is on stands for.
    pub fn one() -> &'static Self {
        static ONE: LazyLock<Macro> =
            LazyLock::new(|| parse_macro(&lex("ON 1", Span::NONE), Span::NONE).expect("it has a name"));
        &ONE
    }

    pub fn means_the_same(&self, other: &Self) -> bool {
        let spelling = |&(token, parameter): &(Token, Option<usize>)| (token.text, parameter);
        self.parameters == other.parameters && self.body.iter().map(spelling).eq(other.body.iter().map(spelling))
    }
}

impl Unit {
    /// All its tokens, those of directives and of every branch among them.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// What follows each `#pragma`, in any branch.
    pub fn pragmas(&self) -> impl Iterator<Item = &[Token]> {
        let pragmas = self.items.iter().filter(|item| matches!(item.kind, ItemKind::Pragma));
        pragmas.map(|item| &self.tokens[item.tokens.clone()])
    }

    /// What it defines, in any branch.
    pub fn macro_names(&self) -> impl Iterator<Item = Symbol> {
        self.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Define(defined) => Some(defined.name.text),
            _ => None,
        })
    }

    pub fn new(tokens: Vec<Token>) -> Self {
        let mut items = Vec::from_iter(tokens.get(MAX_TOKENS).map(|&Token { span, .. }| {
            let error = Diagnostic::error(Code::LimitExceeded, span, format!("this has more than {MAX_TOKENS} tokens"));
            Item { kind: ItemKind::Report(error.into()), tokens: 0..0, span }
        }));
        // The latest branch of each open conditional.
        let mut open: Vec<usize> = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            let is_directive = |token: &Token| token.starts_line && token.is(Mark::Hash);
            let directive = is_directive(&tokens[at]);
            let ends = |token: &Token| if directive { token.starts_line } else { is_directive(token) };
            let end = tokens[at + 1..].iter().position(ends).map_or(tokens.len(), |length| at + 1 + length);
            let span = tokens[at].span.to(tokens[end - 1].span);
            let kind = match &tokens[at + 1..end] {
                _ if !directive => Some(ItemKind::Text),
                [] => None,
                [name, rest @ ..] => parse_directive(name, rest, span)
                    .and_then(|kind| link_branches(kind, span, &mut items, &mut open))
                    .unwrap_or_else(|diagnostic| Some(ItemKind::Report(diagnostic.into()))),
            };
            items.extend(kind.map(|kind| Item { kind, tokens: if directive { at + 2 } else { at }..end, span }));
            at = end;
        }
        for branch in open.into_iter().rev() {
            let (span, end) = (items[branch].span, items.len());
            link(&mut items[branch], end);
            let error = invalid(span, "this conditional has no `#endif`");
            items.extend([ItemKind::EndIf, ItemKind::Report(error.into())].map(|kind| Item {
                kind,
                tokens: 0..0,
                span,
            }));
        }
        Self { tokens, items, length: 0 }
    }

    /// What it counts for toward the limit on included text.
    pub fn of_length(self, length: usize) -> Self {
        Self { length, ..self }
    }
}

pub(super) fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidDirective, span, message)
}

fn link(branch: &mut Item, to: usize) {
    if let ItemKind::Branch { next, .. } = &mut branch.kind {
        *next = to;
    }
}

/// Ties a branch or `#endif` that is about to be added to the branch before it.
fn link_branches(
    kind: Option<ItemKind>,
    span: Span,
    items: &mut [Item],
    open: &mut Vec<usize>,
) -> Result<Option<ItemKind>, Diagnostic> {
    if matches!(kind, Some(ItemKind::Branch { is_first: false, .. } | ItemKind::EndIf)) {
        let previous = open.pop().ok_or_else(|| invalid(span, "there is no open `#if` here"))?;
        let this = items.len();
        link(&mut items[previous], this);
    }
    if matches!(kind, Some(ItemKind::Branch { .. })) {
        open.push(items.len());
    }
    Ok(kind)
}

fn parse_directive(name: &Token, rest: &[Token], span: Span) -> Result<Option<ItemKind>, Diagnostic> {
    let branch = |test, is_first| ItemKind::Branch { test, is_first, next: 0 };
    Ok(Some(match name.text.as_str() {
        "define" => ItemKind::Define(parse_macro(rest, span)?),
        "undef" => ItemKind::Undefine,
        "if" => branch(Test::Expression, true),
        "ifdef" => branch(Test::Defined(true), true),
        "ifndef" => branch(Test::Defined(false), true),
        "elif" => branch(Test::Expression, false),
        "else" => branch(Test::Always, false),
        "endif" => ItemKind::EndIf,
        "include" => ItemKind::Include { with_pragmas: false },
        "include_with_pragmas" => ItemKind::Include { with_pragmas: true },
        "pragma" => ItemKind::Pragma,
        "error" => return Err(Diagnostic::error(Code::ErrorDirective, span, format!("#error {}", Token::spell(rest)))),
        "warning" => return Err(Diagnostic::warning(Code::ErrorDirective, span, Token::spell(rest))),
        // Positions always name the text as it is on disk.
        "line" => return Ok(None),
        word => {
            return Err(
                invalid(name.span, format!("`#{word}` is not a directive")).suggest(word, DIRECTIVES.iter().copied())
            );
        }
    }))
}

fn parse_macro(tokens: &[Token], span: Span) -> Result<Macro, Diagnostic> {
    let Some((&name, mut body)) = tokens.split_first().filter(|(name, _)| name.is_word()) else {
        return Err(invalid(span, "`#define` needs a name"));
    };
    let (mut names, mut variadic) = (Vec::new(), false);
    let takes_arguments = body.first().is_some_and(|token| token.is(Mark::OpenParen) && !token.follows_space);
    if takes_arguments {
        let malformed = || invalid(span, "a macro's parameters are names, with commas between and `)` after them");
        let close = body.iter().position(|token| token.is(Mark::CloseParen)).ok_or_else(malformed)?;
        for parameter in body[1..close].split(|token| token.is(Mark::Comma)).filter(|_| close > 1) {
            variadic = matches!(parameter, [Token { kind: TokenKind::Mark(Mark::Ellipsis), .. }]);
            names.push(match parameter {
                _ if variadic => "__VA_ARGS__".into(),
                [word] if word.is_word() => word.text,
                _ => return Err(malformed()),
            });
        }
        if names.len() > MAX_MACRO_PARAMETERS {
            let message = format!("this macro has more than {MAX_MACRO_PARAMETERS} parameters");
            return Err(Diagnostic::error(Code::LimitExceeded, name.span, message));
        }
        body = &body[close + 1..];
    }
    let parameter = |token: &Token| names.iter().position(|name| token.is_word() && *name == token.text);
    let body = body.iter().map(|token| (*token, parameter(token))).collect();
    Ok(Macro { name, parameters: takes_arguments.then_some(names.len()), variadic, body })
}
