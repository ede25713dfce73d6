//! A recursive-descent parser. After an error it moves on to the next statement or declaration.

mod declaration;
mod effect;
mod expression;
mod placement;
mod statement;

use rustc_hash::FxHashSet;
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Spanned, Symbol};

use crate::ast::{Ast, Bound, Name};
use crate::token::Keyword;
use crate::{Fallible, MAX_NAME_LENGTH, MAX_NAME_PARTS, MAX_NESTING, Mark, Token, TokenKind, too_deep};

/// How many tokens may be read again, after a parenthesis turns out to be no cast or after an error.
const MAX_REREAD: usize = 10_000_000;

pub fn parse(tokens: &[Token], diagnostics: &mut Diagnostics) -> Ast {
    let Some(&last) = tokens.last() else { return Ast::default() };
    let end = Token { kind: TokenKind::End, span: last.span.after(), ..last };
    let mut parser = Parser {
        tokens,
        end,
        at: 0,
        depth: 0,
        reread: 0,
        type_names: FxHashSet::default(),
        hidden_types: FxHashSet::default(),
        ast: Ast::default(),
        diagnostics,
    };
    let (mut items, mut bounds) = (Vec::new(), vec![Bound { token: 0, item: 0 }]);
    while parser.kind() != TokenKind::End {
        parser.recovering(|parser| parser.item(&mut items));
        bounds.push(Bound { token: parser.at, item: items.len() });
    }
    Ast { items, bounds, hides_types: !parser.hidden_types.is_empty(), ..parser.ast }
}

struct Parser<'a> {
    tokens: &'a [Token],
    end: Token,
    at: usize,
    depth: usize,
    reread: usize,
    /// The structs and typedefs so far, which tell a cast from a parenthesis.
    type_names: FxHashSet<Symbol>,
    /// Scalar types, such as `half`, that a variable has been named after.
    hidden_types: FxHashSet<Symbol>,
    ast: Ast,
    diagnostics: &'a mut Diagnostics,
}

impl Parser<'_> {
    fn ahead(&self, count: usize) -> &Token {
        self.tokens.get(self.at + count).unwrap_or(&self.end)
    }

    fn kind(&self) -> TokenKind {
        self.ahead(0).kind
    }

    fn span(&self) -> Span {
        self.ahead(0).span
    }

    fn previous(&self) -> &Token {
        self.tokens.get(self.at.saturating_sub(1)).unwrap_or(&self.end)
    }

    /// `value`, as what stands from `start` to the last token taken.
    fn spanned<T>(&self, start: Span, value: T) -> Spanned<T> {
        Spanned { value, span: start.to(self.previous().span) }
    }

    fn take(&mut self) -> Token {
        let token = *self.ahead(0);
        self.at += 1;
        token
    }

    fn sees(&self, mark: Mark) -> bool {
        self.ahead(0).is(mark)
    }

    fn eat_kind(&mut self, kind: TokenKind) -> bool {
        let found = self.kind() == kind;
        self.at += usize::from(found);
        found
    }

    fn eat(&mut self, mark: Mark) -> bool {
        self.eat_kind(TokenKind::Mark(mark))
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.eat_kind(TokenKind::Keyword(keyword))
    }

    fn expect(&mut self, mark: Mark) -> Fallible<()> {
        if self.eat(mark) {
            return Ok(());
        }
        let mut error = self.expected(&format!("`{}`", mark.text()));
        // What is missing belongs at the end of the line that lacks it.
        if self.ahead(0).starts_line && self.kind() != TokenKind::Stray {
            error.span = self.previous().span.after();
        }
        Err(error)
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let token = self.ahead(0);
        let found = match token.kind {
            TokenKind::End => "the end of the program".to_owned(),
            TokenKind::Stray if token.text.starts_with("/*") => "a comment that is never closed".to_owned(),
            TokenKind::Stray if token.text.len() > MAX_NAME_LENGTH => {
                format!("a name of more than {MAX_NAME_LENGTH} characters")
            }
            _ => format!("`{}`", Token::spell(&[*token])),
        };
        let error = Diagnostic::error(Code::Syntax, token.span, format!("expected {what}, found {found}"));
        Box::new(match token.kind {
            TokenKind::Stray if !token.text.is_ascii() => {
                error.hint("outside comments only ASCII is allowed; look for a full-width space or mark")
            }
            TokenKind::Keyword(Keyword::Reserved | Keyword::Compile | Keyword::Pass | Keyword::Technique)
            | TokenKind::Object(_)
            | TokenKind::Modifier(_) => error.hint(format!("`{}` is a reserved word in HLSL", token.text)),
            _ => error,
        })
    }

    /// How many tokens the name that starts so far ahead has.
    fn name_length(&self, ahead: usize) -> usize {
        let is_part = |at: &usize| self.ahead(*at).is(Mark::Scope) && self.ahead(at + 1).kind == TokenKind::Name;
        1 + 2 * (ahead + 1..).step_by(2).take(MAX_NAME_PARTS - 1).take_while(is_part).count()
    }

    fn name(&mut self, what: &str) -> Fallible<Name> {
        if self.kind() != TokenKind::Name {
            return Err(self.expected(what));
        }
        let (first, length) = (*self.ahead(0), self.name_length(0));
        let parts = || self.tokens[self.at..][..length].iter().map(|token| token.text.as_str());
        let name = if length == 1 { first.text } else { Symbol::new(&parts().collect::<String>()) };
        self.at += length;
        Ok(self.spanned(first.span, name))
    }

    /// Whether a variable that is named after a type is next.
    fn sees_hidden_type(&self) -> bool {
        matches!(self.ahead(1).kind, TokenKind::Mark(mark) if mark != Mark::OpenParen)
            && self.hidden_types.contains(&self.ahead(0).text)
    }

    fn give_up(&mut self, error: Box<Diagnostic>) -> Box<Diagnostic> {
        self.at = self.tokens.len();
        error
    }

    fn go_back(&mut self, to: usize) -> Fallible<()> {
        self.reread += self.at - to;
        if self.reread > MAX_REREAD {
            let message = format!("parsing this reads more than {MAX_REREAD} tokens twice");
            return Err(self.give_up(Diagnostic::error(Code::LimitExceeded, self.span(), message).into()));
        }
        self.at = to;
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.depth >= MAX_NESTING {
            return Err(self.give_up(too_deep(self.span())));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// `{ entry entry ... }`.
    fn braced(&mut self, mut entry: impl FnMut(&mut Self) -> Fallible<()>) -> Fallible<()> {
        let open = self.span();
        self.expect(Mark::OpenBrace)?;
        self.nested(|parser| {
            while !parser.eat(Mark::CloseBrace) {
                if parser.kind() == TokenKind::End {
                    return Err(Diagnostic::error(Code::Syntax, open, "this `{` is never closed").into());
                }
                parser.recovering(&mut entry);
            }
            Ok(())
        })
    }

    /// Parses a statement or declaration; on an error reports it and skips to the end of it.
    fn recovering(&mut self, entry: impl FnOnce(&mut Self) -> Fallible<()>) {
        let start = self.at;
        let Err(error) = entry(self) else { return };
        // Every block that an earlier error left open would be reported here.
        if self.kind() != TokenKind::End || !self.diagnostics.has_errors() || error.code == Code::LimitExceeded {
            self.diagnostics.push(*error);
        }
        let failed_at = self.at;
        if self.kind() == TokenKind::End || self.go_back(start).is_err() {
            return;
        }
        let (mut braces, mut header_semicolons) = (0, 0);
        while self.kind() != TokenKind::End && !(self.sees(Mark::CloseBrace) && braces == 0 && self.at > start) {
            let kind = self.take().kind;
            match kind {
                TokenKind::Mark(Mark::OpenBrace) => (braces, header_semicolons) = (braces + 1, 0),
                TokenKind::Mark(Mark::CloseBrace) => braces -= 1,
                TokenKind::Keyword(Keyword::For) => header_semicolons = 2,
                TokenKind::Mark(Mark::Semicolon) if header_semicolons > 0 => {
                    header_semicolons -= 1;
                    continue;
                }
                _ => {}
            }
            let ends = matches!(kind, TokenKind::Mark(Mark::Semicolon | Mark::CloseBrace));
            if ends && braces <= 0 && self.at > failed_at && !self.eat_keyword(Keyword::Else) {
                break;
            }
        }
    }
}
