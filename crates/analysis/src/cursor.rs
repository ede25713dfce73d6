//! What the tokens before a place in Cg/HLSL say about it.

use std::ops::Range;

use shadelab_hlsl::{Mark, Token, TokenKind, lex};
use shadelab_source::Span;

use crate::snapshot::Code;

/// How many tokens back a call or a chain of members may start.
const LOOK_BACK: usize = 4096;

pub struct Cursor<'a> {
    pub code: &'a Code,
    /// Of the name that is being typed. It may be empty.
    pub word: Range<usize>,
    /// Where that starts, as spans count.
    pub start: u32,
    /// From the `#` up to the word, if it is in a directive.
    pub directive: &'a [Token],
    /// Those of the directive up to the word, or else the last that are in none.
    before: Vec<Token>,
    /// Whether it is inside a comment, a string or a number.
    pub is_in_text: bool,
}

/// The name that an offset is in or at an end of.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    before.trim_end_matches(in_word).len()..text.len() - after.trim_start_matches(in_word).len()
}

fn nesting(token: &Token) -> i32 {
    match token.kind {
        TokenKind::Mark(Mark::OpenParen | Mark::OpenBracket) => 1,
        TokenKind::Mark(Mark::CloseParen | Mark::CloseBracket) => -1,
        _ => 0,
    }
}

fn ends_statement(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Mark(Mark::Semicolon | Mark::OpenBrace | Mark::CloseBrace))
}

impl<'a> Cursor<'a> {
    pub fn new(code: &'a Code, offset: usize) -> Self {
        let (file, tokens) = (&code.file, code.unit.tokens());
        let word = word_at(&file.text, offset);
        let start = file.span(word.clone()).start.max(code.span.start);
        let earlier = &tokens[..tokens.partition_point(|token| token.span.start < start)];
        let gap = earlier.last().map_or(code.span.start, |last| last.span.end);
        // The lexer knows what a name after this gap would be.
        let after_gap =
            (gap <= start).then(|| lex(&format!("; {} _", &file.text[file.range(Span::new(gap, start))]), Span::NONE));
        let here = after_gap.and_then(|tokens| tokens.last().copied()).filter(|token| token.is_word());
        let follows_number = gap == start && earlier.last().is_some_and(|last| last.kind == TokenKind::Number);
        let is_in_text =
            here.is_none() || follows_number || file.text[word.clone()].starts_with(|c: char| c.is_ascii_digit());

        let lines = || earlier.chunk_by(|_, next| !next.starts_line).rev();
        let line = lines().next().filter(|_| here.is_none_or(|token| !token.starts_line));
        let directive = line.filter(|line| line[0].is(Mark::Hash)).unwrap_or_default();
        let text = lines().filter(|line| !line[0].is(Mark::Hash)).flat_map(|line| line.iter().rev());
        let mut before: Vec<_> = match directive {
            [] => text.take(LOOK_BACK).copied().collect(),
            _ => directive.iter().rev().copied().collect(),
        };
        before.reverse();
        Self { code, word, start, directive, before, is_in_text }
    }

    pub fn text(&self) -> &'a str {
        &self.code.file.text[self.word.clone()]
    }

    /// The words of the directive, after its `#`.
    pub fn directive_words(&self) -> Vec<&'static str> {
        self.directive.iter().skip(1).map(|token| token.text.as_str()).collect()
    }

    /// What stands before the dot, if the word follows one.
    pub fn owner(&self) -> Option<&[Token]> {
        let (dot, before) = self.before.split_last()?;
        dot.is(Mark::Dot).then_some(())?;
        let (mut start, mut depth) = (before.len(), 0);
        while let Some(token) = start.checked_sub(1).map(|at| &before[at]).filter(|token| !ends_statement(token)) {
            let next = self.before[start];
            let is_value = matches!(token.kind, TokenKind::Name | TokenKind::Numeric(..) | TokenKind::Number);
            let goes_on = match token.kind {
                _ if depth < 0 => true,
                TokenKind::Mark(Mark::Dot | Mark::Scope) => next.is_word(),
                // Before a parenthesis, another is a cast or the header of an `if`.
                TokenKind::Mark(Mark::CloseParen | Mark::CloseBracket) => {
                    next.is(Mark::Dot) || next.is(Mark::OpenBracket)
                }
                _ => is_value && (next.is(Mark::Dot) || next.is(Mark::Scope) || nesting(&next) > 0),
            };
            if !goes_on {
                break;
            }
            (start, depth) = (start - 1, depth + nesting(token));
        }
        Some(&before[start..])
    }

    /// Where the program is cut off to ask what could stand here.
    pub fn cut(&self) -> u32 {
        let first = self.directive.first().or_else(|| self.owner()?.first());
        first.map_or(self.start, |token| token.span.start)
    }

    /// The tokens of this statement so far.
    fn statement(&self) -> &[Token] {
        self.before.rsplit(ends_statement).next().unwrap_or_default()
    }

    pub fn wants_semantic(&self) -> bool {
        let has_other_colon = |token: &Token| ["?", "case", "default", "struct", "class"].contains(&&*token.text);
        let statement = self.statement();
        self.directive.is_empty()
            && statement.last().is_some_and(|last| last.is(Mark::Colon))
            && !statement.iter().any(has_other_colon)
    }

    pub fn wants_attribute(&self) -> bool {
        self.statement()
            .last()
            .is_some_and(|last| last.is(Mark::OpenBracket) && (last.starts_line || self.statement().len() == 1))
    }

    /// The names of the calls that are open here, innermost first, each with how many of its arguments are finished.
    pub fn calls(&self) -> Vec<(Token, usize)> {
        let (statement, mut calls) = (self.statement(), Vec::new());
        let (mut depth, mut commas) = (0, 0);
        for (at, token) in statement.iter().enumerate().skip(1).rev() {
            depth += nesting(token);
            commas += usize::from(depth == 0 && token.is(Mark::Comma));
            if depth > 0 {
                calls.extend(
                    (token.is(Mark::OpenParen) && statement[at - 1].is_word()).then_some((statement[at - 1], commas)),
                );
                (depth, commas) = (0, 0);
            }
        }
        calls
    }
}
