use std::cell::RefCell;

use rustc_hash::FxHashMap;
use shadelab_source::{Span, Symbol};

use crate::token::classify;
use crate::{MAX_NAME_LENGTH, MAX_TOKENS, Mark, Token, TokenKind};

thread_local! {
    static SPELLINGS: RefCell<Spellings> = RefCell::new(Spellings::default());
}

/// The tokens that a thread has met, which spares nearly all of them the shared interner's lock.
struct Spellings {
    /// Those of one character, which are most.
    short: [Option<(TokenKind, Symbol)>; 256],
    long: FxHashMap<&'static str, (TokenKind, Symbol)>,
}

impl Default for Spellings {
    fn default() -> Self {
        Self { short: [None; 256], long: FxHashMap::with_capacity_and_hasher(3000, Default::default()) }
    }
}

impl Spellings {
    fn token(&mut self, kind: TokenKind, spelling: &str) -> (TokenKind, Symbol) {
        let meet = || match kind {
            TokenKind::Name if spelling.len() > MAX_NAME_LENGTH => (TokenKind::Stray, Symbol::new(spelling)),
            TokenKind::Name => (classify(spelling), Symbol::new(spelling)),
            TokenKind::Stray => (Mark::parse(spelling).map_or(kind, TokenKind::Mark), Symbol::new(spelling)),
            _ => (kind, Symbol::new(spelling)),
        };
        match spelling.as_bytes() {
            [only] => *self.short[usize::from(*only)].get_or_insert_with(meet),
            _ if kind == TokenKind::String => (kind, Symbol::new(&spelling[1..spelling.len() - 1])),
            // A symbol is never freed, and a comment that is not closed is another text after each edit.
            [b'/', b'*', ..] => (kind, Symbol::new("/*")),
            _ if let Some(&known) = self.long.get(spelling) => known,
            _ => {
                let met = meet();
                self.long.insert(met.1.as_str(), met);
                met
            }
        }
    }
}

/// Splits text into tokens. `origin` is where the text starts, if anywhere. It cannot fail: what makes no sense
/// becomes a stray token, which does no harm in a branch that is never compiled. It stops at the first token that is
/// too many.
pub fn lex(text: &str, origin: Span) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 6);
    let (mut at, mut starts_line, mut follows_space) = (0, true, false);
    SPELLINGS.with_borrow_mut(|spellings| {
        while at < text.len() && tokens.len() <= MAX_TOKENS {
            let rest = &text[at..];
            if let Some(length) = trivia_length(rest) {
                starts_line |= rest.starts_with('\n');
                follows_space = true;
                at += length;
                continue;
            }
            let (kind, length) = next_token(rest);
            let (kind, text) = spellings.token(kind, &rest[..length]);
            let start = origin.start + at as u32;
            let span = if origin == Span::NONE { origin } else { Span::new(start, start + length as u32) };
            tokens.push(Token { kind, text, span, starts_line, follows_space, painted: false });
            (at, starts_line, follows_space) = (at + length, false, false);
        }
    });
    tokens
}

/// The length of the space, comment or line continuation that `text` starts with.
fn trivia_length(text: &str) -> Option<usize> {
    let blanks =
        |from: usize| from + count(&text.as_bytes()[from..], |byte| matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c));
    match text.as_bytes() {
        [b'\n' | b' ' | b'\t' | b'\r' | 0x0b | 0x0c, ..] => Some(blanks(1)),
        [b'/', b'/', ..] => {
            let mut ends = text.match_indices('\n').map(|(at, _)| at);
            Some(ends.find(|&at| !is_continued(&text[..at])).unwrap_or(text.len()))
        }
        [b'/', b'*', ..] => text[2..].find("*/").map(|at| at + 4),
        [b'\\', ..] => Some(blanks(1) + 1).filter(|&end| text.as_bytes().get(end - 1) == Some(&b'\n')),
        // A byte order mark that an editor or a paste left inside the file, and a no-break space from a web page.
        [0xef, 0xbb, 0xbf, ..] => Some(3),
        [0xc2, 0xa0, ..] => Some(2),
        _ => None,
    }
}

/// Whether a comment goes on in the next line. In Shift-JIS, GBK and Big5, the second byte of a character can be a
/// backslash's.
fn is_continued(comment: &str) -> bool {
    let Some(before) = comment.trim_end_matches('\r').strip_suffix('\\') else { return false };
    let line = before.rsplit('\n').next().unwrap_or(before);
    !(line.ends_with(|last: char| !last.is_ascii()) && line.contains(char::REPLACEMENT_CHARACTER))
}

fn count(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| wanted(byte)).count()
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A mark comes back as a stray token, and a keyword as a name.
fn next_token(text: &str) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let stray = || (TokenKind::Stray, text.chars().next().map_or(1, char::len_utf8));
    match bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(bytes)),
        [first, ..] if in_word(*first) => (TokenKind::Name, count(bytes, in_word)),
        [b'"', ..] => string_length(bytes).map_or_else(stray, |length| (TokenKind::String, length)),
        [b'\'', b'\\', b' '..=b'~', b'\'', ..] => (TokenKind::Number, 4),
        [b'\'', b' '..=b'~', b'\'', ..] => (TokenKind::Number, 3),
        // A comment that is never closed takes the rest with it.
        [b'/', b'*', ..] => (TokenKind::Stray, text.len()),
        // What the longer marks have as their second character.
        [_, b'=' | b':' | b'.' | b'#' | b'+' | b'-' | b'<' | b'>' | b'&' | b'|', ..] => {
            let mark = |length| text.get(..length).and_then(Mark::parse).map(|_| (TokenKind::Stray, length));
            mark(3).or_else(|| mark(2)).unwrap_or_else(stray)
        }
        _ => stray(),
    }
}

/// With its quotes. A backslash hides a quote, unless the string would then never end.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut first_quote) = (1, None);
    loop {
        match bytes[at..] {
            [b'"', ..] => return Some(at + 1),
            [b'\\', escaped @ (b'"' | b'\\'), ..] => {
                at += 2;
                first_quote = first_quote.or((escaped == b'"').then_some(at));
            }
            [] | [b'\n', ..] => return first_quote,
            _ => at += 1,
        }
    }
}

fn number_length(bytes: &[u8]) -> usize {
    let digits = |from: usize| from + count(&bytes[from..], |byte| byte.is_ascii_digit());
    let mut end = digits(0);
    end = match bytes[end..] {
        [b'.', b'#', b'I', b'N', b'F', ..] => end + 5,
        // `1.xxx` is a swizzle.
        [b'.', b'x' | b'r', ..] => return end,
        [b'.', ..] => digits(end + 1),
        _ => end,
    };
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
        end += 2;
    }
    end + count(&bytes[end..], in_word)
}
