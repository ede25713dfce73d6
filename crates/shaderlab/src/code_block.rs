//! Program and include blocks. Unity lifts them out of the text before it parses the rest.

use memchr::{memchr2, memchr3};

use crate::Language;
use crate::names::Names;

/// The words that open a block, with its language and the word that closes it.
pub type Openers = Names<(Language, &'static str)>;

pub const PROGRAMS: Openers = &[
    ("CGPROGRAM", (Language::Cg, "ENDCG")),
    ("HLSLPROGRAM", (Language::Hlsl, "ENDHLSL")),
    ("GLSLPROGRAM", (Language::Glsl, "ENDGLSL")),
];

pub const INCLUDES: Openers = &[
    ("CGINCLUDE", (Language::Cg, "ENDCG")),
    ("HLSLINCLUDE", (Language::Hlsl, "ENDHLSL")),
    ("GLSLINCLUDE", (Language::Glsl, "ENDGLSL")),
];

/// Where `closer` first stands as a word outside comments and strings.
pub fn find_closer(code: &str, closer: &str) -> Option<usize> {
    let bytes = code.as_bytes();
    let in_word = |at: usize| bytes.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let mut from = 0;
    loop {
        let at = from + memchr3(b'/', b'"', closer.as_bytes()[0], &bytes[from..])?;
        from = at
            + match &bytes[at..] {
                [b'/', b'/', ..] => code[at..].find('\n')?,
                [b'/', b'*', ..] => code[at + 2..].find("*/")? + 4,
                [b'"', b'\'', ..] if bytes[from..at].ends_with(b"'") => 2,
                [b'"', rest @ ..] => memchr2(b'"', b'\n', rest)? + 2,
                rest if rest.starts_with(closer.as_bytes())
                    && !in_word(at.wrapping_sub(1))
                    && !in_word(at + closer.len()) =>
                {
                    return Some(at);
                }
                _ => 1,
            };
    }
}
