//! ShaderLab's tokens, read on demand because attributes and programs are free text.

use std::cell::RefCell;

use shadelab_source::{Code, Diagnostic, Diagnostics, SourceFile, Span, Spanned};

use crate::code_block::{INCLUDES, Openers, PROGRAMS, find_closer};
use crate::names::{self, Names};
use crate::{CodeBlock, Text};

pub type Parse<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Token<'a> {
    Word(&'a str),
    Number(f32),
    String(&'a str),
    Mark(char),
    End,
}

pub struct Scanner<'a> {
    file: &'a SourceFile,
    pub token: Token<'a>,
    /// Where `token` starts and ends, and where the one before it ended.
    start: usize,
    end: usize,
    previous_end: usize,
    /// The include blocks that have been passed over.
    pub includes: Vec<CodeBlock>,
    /// How much has been read that counts towards the limit on a shader's size.
    pub entries: usize,
    /// An error has been reported that takes the rest of the file with it.
    pub is_cut_short: bool,
    /// For an editor: the words that were looked for where the last token stands.
    pub tried: Option<RefCell<Vec<&'static str>>>,
    pub diagnostics: &'a mut Diagnostics,
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '#'
}

impl<'a> Scanner<'a> {
    pub fn new(file: &'a SourceFile, diagnostics: &'a mut Diagnostics) -> Self {
        let mut scanner = Self {
            file,
            token: Token::End,
            start: 0,
            end: 0,
            previous_end: 0,
            includes: Vec::new(),
            entries: 0,
            is_cut_short: false,
            tried: None,
            diagnostics,
        };
        scanner.advance();
        scanner
    }

    pub fn span(&self) -> Span {
        self.file.span(self.start..self.end)
    }

    /// From `start` to the last token taken.
    pub fn span_from(&self, start: Span) -> Span {
        start.to(self.file.span(self.previous_end..self.previous_end))
    }

    pub fn starts_line(&self) -> bool {
        self.file.text[self.previous_end..self.start].contains('\n')
    }

    /// Moves to the next token. An include block may stand anywhere, as a comment may.
    pub fn advance(&mut self) {
        self.previous_end = self.end;
        self.scan();
        while let Some(block) = self.code_block(INCLUDES) {
            if self.count_entry(Span::new(block.span.start, block.span.start)).is_ok() {
                self.includes.push(block);
            }
            self.scan();
        }
    }

    /// A program block, if one starts here.
    pub fn program(&mut self) -> Option<CodeBlock> {
        self.code_block(PROGRAMS).inspect(|_| self.advance())
    }

    /// If the current token opens a block, stretches it to the block's end.
    fn code_block(&mut self, openers: Openers) -> Option<CodeBlock> {
        let (language, closer) = self.peek_name(openers)?;
        let Some(length) = find_closer(self.rest(), closer) else {
            self.give_up(Diagnostic::error(
                Code::ShaderLabSyntax,
                self.span(),
                format!("this block has no `{closer}`"),
            ));
            return None;
        };
        let span = self.file.span(self.end..self.end + length);
        self.end += length + closer.len();
        Some(CodeBlock { language, span })
    }

    /// Reports an error after which nothing more can be read, and moves to the end of the file.
    pub fn give_up(&mut self, error: Diagnostic) -> Diagnostic {
        let end = self.file.text.len();
        (self.token, self.start, self.end, self.is_cut_short) = (Token::End, end, end, true);
        self.diagnostics.push(error.clone());
        error
    }

    fn scan(&mut self) {
        self.start = self.skip_trivia(self.end);
        let rest = &self.file.text[self.start..];
        let (token, length) = match rest.chars().next() {
            None => (Token::End, 0),
            Some('"') => match rest[1..].split_once('"') {
                Some((text, _)) => (Token::String(text), text.len() + 2),
                None => return self.unterminated(self.start, "string"),
            },
            Some(first) => {
                let word = &rest[..rest.find(|c| !is_word_char(c)).unwrap_or(rest.len())];
                match scan_number(rest) {
                    // `2D` and `2DArray` are words.
                    Some((number, length)) if length >= word.len() => (Token::Number(number), length),
                    _ if !word.is_empty() => (Token::Word(word), word.len()),
                    _ => (Token::Mark(first), first.len_utf8()),
                }
            }
        };
        self.token = token;
        self.end = self.start + length;
    }

    fn unterminated(&mut self, at: usize, what: &str) {
        let message = format!("this {what} is never closed");
        self.give_up(Diagnostic::error(Code::ShaderLabSyntax, self.file.span(at..at + 1), message));
    }

    fn skip_trivia(&mut self, mut at: usize) -> usize {
        let text = self.file.text.as_str();
        loop {
            let rest = text[at..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            at = text.len() - rest.len();
            let line = || rest.lines().next().unwrap_or_default();
            if rest.starts_with("/*") {
                at += nested_comment_length(rest).unwrap_or_else(|| {
                    self.unterminated(at, "comment");
                    rest.len()
                });
            } else if rest.starts_with("//") || rest.starts_with("#line") {
                at += line().len();
            } else if rest.starts_with("#error") || rest.starts_with("#warning") {
                let make = if rest.starts_with("#error") { Diagnostic::error } else { Diagnostic::warning };
                self.diagnostics.push(make(Code::ErrorDirective, self.file.span(at..at + line().len()), line()));
                at += line().len();
            } else {
                return at;
            }
        }
    }

    /// The text that follows the current token.
    pub fn rest(&self) -> &'a str {
        &self.file.text[self.end..]
    }

    /// Passes over the current token, `length` bytes of free text and `closer` more bytes; gives the text's span.
    pub fn take_text(&mut self, length: usize, closer: usize) -> Span {
        let span = self.file.span(self.end..self.end + length);
        self.end += length + closer;
        self.advance();
        span
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.token {
            Token::End => "the end of the file".to_owned(),
            Token::String(_) => "a string".to_owned(),
            _ => format!("`{}`", &self.file.text[self.start..self.end]),
        };
        // What is missing belongs at the end of the line that lacks it.
        let lacking = self.starts_line() && self.previous_end > 0;
        let span = if lacking { self.file.span(self.previous_end..self.previous_end) } else { self.span() };
        Diagnostic::error(Code::ShaderLabSyntax, span, format!("expected {what}, found {found}"))
    }

    pub fn eat(&mut self, mark: char) -> bool {
        let found = self.token == Token::Mark(mark);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, mark: char) -> Parse<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn note_tried(&self, words: impl IntoIterator<Item = &'static str>) {
        if let Some(tried) = self.tried.as_ref().filter(|_| self.start + 1 == self.file.text.len()) {
            tried.borrow_mut().extend(words);
        }
    }

    /// What the current word stands for, if it is one of `names`.
    pub fn peek_name<T: Copy>(&self, names: Names<T>) -> Option<T> {
        self.note_tried(names::words(names));
        match self.token {
            Token::Word(word) => names::find(names, word),
            _ => None,
        }
    }

    pub fn eat_name<T: Copy>(&mut self, names: Names<T>) -> Option<T> {
        self.peek_name(names).inspect(|_| self.advance())
    }

    pub fn eat_word(&mut self, word: &'static str) -> bool {
        self.note_tried([word]);
        let found = matches!(self.token, Token::Word(found) if found.eq_ignore_ascii_case(word));
        if found {
            self.advance();
        }
        found
    }

    /// One of `names`; `what` is for the error.
    pub fn name<T: Copy>(&mut self, what: &str, names: Names<T>) -> Parse<T> {
        self.eat_name(names).ok_or_else(|| match self.token {
            Token::Word(word) if !self.starts_line() || names::words(names).any(|name| is_like(word, name)) => {
                let all = names::words(names).collect::<Vec<_>>().join(", ");
                Diagnostic::error(Code::UnknownOption, self.span(), format!("`{word}` is not {what}"))
                    .hint(format!("use one of {all}"))
                    .suggest(word, names::words(names))
            }
            _ => self.expected(what),
        })
    }

    pub fn word(&mut self, what: &str) -> Parse<Spanned<&'a str>> {
        let Token::Word(value) = self.token else { return Err(self.expected(what)) };
        let span = self.span();
        self.advance();
        Ok(Spanned { value, span })
    }

    pub fn eat_string(&mut self) -> Option<Text> {
        let Token::String(text) = self.token else { return None };
        let span = self.span();
        self.advance();
        Some(Spanned { value: text.to_owned(), span })
    }

    pub fn string(&mut self, what: &str) -> Parse<Text> {
        self.eat_string().ok_or_else(|| self.expected(&format!("{what} in quotes")))
    }

    pub fn string_or_word(&mut self, what: &str) -> Parse<Text> {
        match self.eat_string() {
            Some(text) => Ok(text),
            None => self.word(what).map(|word| Spanned { value: word.value.to_owned(), span: word.span }),
        }
    }

    pub fn number(&mut self) -> Parse<f32> {
        let Token::Number(number) = self.token else { return Err(self.expected("a number")) };
        self.advance();
        Ok(number)
    }

    /// `{ item item ... }`. An item that fails is reported, and the rest of its line is passed over.
    pub fn block(&mut self, mut item: impl FnMut(&mut Self) -> Parse<()>) -> Parse<()> {
        let open = self.span();
        self.expect('{')?;
        while !self.eat('}') {
            if self.token == Token::End {
                return Err(Diagnostic::error(Code::ShaderLabSyntax, open, "this `{` is never closed"));
            }
            let item_start = self.start;
            match item(self) {
                Err(error) if self.token == Token::End => return Err(error),
                Err(error) => {
                    self.diagnostics.push(error);
                    self.recover(item_start);
                }
                Ok(()) => {}
            }
        }
        Ok(())
    }

    fn recover(&mut self, item_start: usize) {
        let mut depth = 0;
        loop {
            let next_line = self.starts_line() && self.start > item_start;
            match self.token {
                Token::End => return,
                Token::Mark('{') => depth += 1,
                Token::Mark('}') if depth == 0 => return,
                Token::Mark('}') => depth -= 1,
                _ if depth == 0 && next_line => return,
                _ => {}
            }
            if self.program().is_none() {
                self.advance();
            }
        }
    }
}

fn is_like(word: &str, name: &str) -> bool {
    shadelab_source::nearest(word, [name]).is_some()
}

/// A decimal number at the start of `text`, with its length. C's `f` suffix is let through.
fn scan_number(text: &str) -> Option<(f32, usize)> {
    let bytes = text.as_bytes();
    let digits = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let sign = |at: usize| at + usize::from(matches!(bytes.get(at), Some(b'+' | b'-')));
    let mut end = digits(sign(0));
    if bytes.get(end) == Some(&b'.') {
        end = digits(end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) && digits(sign(end + 1)) > sign(end + 1) {
        end = digits(sign(end + 1));
    }
    Some((text[..end].parse().ok()?, end + usize::from(matches!(bytes.get(end), Some(b'f' | b'F')))))
}

/// Unlike C's, ShaderLab's block comments nest.
fn nested_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}
