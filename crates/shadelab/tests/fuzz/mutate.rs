//! Changes that know enough of words, lines and brackets to get past a parser much of the time.

use std::ops::Range;

use fastrand::Rng;

/// Each line has words that can stand for each other.
const FAMILIES: &str = include_str!("words.txt");
const NUMBERS: &str = "0 0 1 1 2 3 4 5 7 8 9 14 16 31 32 33 63 64 127 255 256 -1 -2 65535 65536 2147483647 2147483648 \
    -2147483648 4294967295 4294967296 9223372036854775807 -9223372036854775808 99999999999999999999 0.0 0.5 -0.5 179.99 \
    1e-30 1e-45 1e9 1e30 -1e30 3e38 1e39 1e999 nan inf -inf NaN Infinity 0x7fffffff 0xffffffffu";
/// Separated by spaces.
const SCRAPS: &str = "( ) [ ] { } < > \" ' \\ \\\n \n \r \t \0 \x1b[2J /* */ // # ## , ; : :: . ... = - & * ! ? | % \
    é 色 \u{feff} \u{202e} \u{1f600} [] {} () \"\" --- ~ &a *a ../ CGPROGRAM\n ENDCG\n CGINCLUDE\n";
/// What a word in code may become, with `$` for the word itself.
const WRAPPERS: &str = "($) -$ !$ ~$ $++ --$ $[0] $[-1] $[9] $[$] $[int(_Time.y)] $.x $.xyzw $.yx $._m11 $() $($) \
    (int)$ (uint2)$ (bool)$ (half4)$ (float3x3)$ (float[2])$ ($?$:$) ($,$) ($=$) ($/0) ($%0) ($<<$) ($*$) ($&&$) \
    ddx($) abs($) mul($,$) pow($,$) asuint($) float2($,$) any($) {$,$} $##$ #$ defined($)";

/// Which lines are changed.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    All,
    ShaderLab,
    Directives,
    Code,
}

/// One or a few changes. `donor` is a file to take words and lines from.
pub fn mutate(text: &[u8], donor: &[u8], focus: Focus, rng: &mut Rng) -> Vec<u8> {
    let mut text = text.to_vec();
    loop {
        let donor = if rng.bool() { donor } else { &text };
        let (range, replacement) = change(&text, donor, focus, rng);
        text.splice(range, replacement);
        if rng.u8(..4) > 0 {
            return text;
        }
    }
}

fn change(text: &[u8], donor: &[u8], focus: Focus, rng: &mut Rng) -> (Range<usize>, Vec<u8>) {
    let (lines, their_lines) = (lines(text, focus), lines(donor, focus));
    let (line, their_line) = (any(&lines, rng), any(&their_lines, rng));
    let (own, theirs) = (tokens(text, &line), tokens(donor, &their_line));
    let (token, their_token) = (any(&own, rng), any(&theirs, rng));
    let all: Vec<_> = lines.iter().flat_map(|line| tokens(text, line)).collect();
    let mut search = |is_wanted: &dyn Fn(&[u8]) -> bool| {
        (0..100).map(|_| any(&all, rng)).find(|token| is_wanted(&text[token.clone()])).unwrap_or_default()
    };
    let is_name = |word: &[u8]| word.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_');
    let (name, other_name) = (search(&is_name), search(&is_name));
    let number = search(&|word| word.first().is_some_and(u8::is_ascii_digit));
    let known = search(&|word| families(word).next().is_some());
    let byte = rng.usize(..=text.len());
    let bytes = byte..text.len().min(byte + 1);
    match rng.u8(..if text.contains(&0) { 70 } else { 41 }) {
        0..8 => (number, word_of(NUMBERS, rng).into()),
        8..16 => {
            let families: Vec<_> = families(&text[known.clone()]).collect();
            (known, word_of(any(&families, rng), rng).into())
        }
        16..20 if focus == Focus::All => (number, word_of("0 1 2 3 4 8", rng).into()),
        16..20 => {
            let wrapped = word_of(WRAPPERS, rng).replace('$', &String::from_utf8_lossy(&text[name.clone()]));
            (name, wrapped.into())
        }
        20..23 => (name, text[other_name].into()),
        23 => (token, donor[their_token].into()),
        24..26 => (token.start..token.start, word_of(SCRAPS, rng).into()),
        26 => (token, Vec::new()),
        27..29 => (line, Vec::new()),
        29..34 => (line.start..line.start, donor[their_line].into()),
        34 => (token.start..line.end, donor[their_token.start..their_line.end].into()),
        35 => (group(text, token.start), Vec::new()),
        36..38 => (group(text, token.start), donor[group(donor, their_token.start)].into()),
        38 => {
            let piece = token.start..any(&own, rng).end.max(token.end);
            (piece.clone(), text[piece].repeat(any(&[2, 3, 9, 40, 300], rng)))
        }
        39 => (byte..text.len(), Vec::new()),
        40..55 => (bytes, vec![rng.u8(..)]),
        _ => (bytes, vec![any(&[0, 1, 2, 4, 16, 128, 255], rng)]),
    }
}

fn any<T: Clone + Default>(items: &[T], rng: &mut Rng) -> T {
    rng.choice(items).cloned().unwrap_or_default()
}

fn word_of<'a>(words: &'a str, rng: &mut Rng) -> &'a str {
    any(&words.split(' ').collect::<Vec<_>>(), rng)
}

fn families(word: &[u8]) -> impl Iterator<Item = &'static str> {
    FAMILIES.lines().filter(move |family| family.split(' ').any(|own| own.as_bytes() == word))
}

fn lines(text: &[u8], focus: Focus) -> Vec<Range<usize>> {
    let (mut end, mut is_code) = (0, false);
    let line = |line: &[u8]| {
        let (words, was_code) = (line.trim_ascii(), is_code);
        is_code = words.ends_with(b"PROGRAM") || words.ends_with(b"INCLUDE") || is_code && !words.starts_with(b"END");
        end += line.len();
        let is_wanted = match focus {
            Focus::All => true,
            Focus::ShaderLab => !(was_code && is_code),
            Focus::Directives => words.starts_with(b"#"),
            Focus::Code => was_code && is_code,
        };
        (is_wanted && !words.is_empty() && !words.starts_with(b"//")).then_some(end - line.len()..end)
    };
    text.split_inclusive(|&byte| byte == b'\n').filter_map(line).collect()
}

/// Names, numbers, operators and single marks.
fn tokens(text: &[u8], line: &Range<usize>) -> Vec<Range<usize>> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_joined = |&left: &u8, &right: &u8| {
        is_word(left) && is_word(right)
            || matches!((left, right), (b'0'..=b'9', b'.') | (b'.', b'0'..=b'9'))
            || [left, right].iter().all(|mark| b"+-<>=!&|".contains(mark))
    };
    let mut end = line.start;
    let place = |token: &[u8]| {
        end += token.len();
        (!token[0].is_ascii_whitespace()).then_some(end - token.len()..end)
    };
    text[line.clone()].chunk_by(is_joined).filter_map(place).collect()
}

/// From a place to the end of the argument, statement or block that it is in.
fn group(text: &[u8], start: usize) -> Range<usize> {
    let mut depth = 0;
    let is_inside = |byte: &&u8| {
        depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        depth > 0 || depth == 0 && !b",;\n".contains(byte)
    };
    start..start + text[start..].iter().take_while(is_inside).count()
}
