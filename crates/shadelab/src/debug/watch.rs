//! An expression that is written into a line of a file as the compiler reads it, so that it has that line's scope and
//! macros. The file itself is left alone.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelab_hlsl::{Token, TokenKind, lex};
use shadelab_source::{FileSystem, SourceMap, Span, identity};

/// The files for a session that is to [paint](crate::Renderer::paint) an expression.
pub struct Watch {
    files: Arc<dyn FileSystem>,
    path: PathBuf,
    text: String,
    /// Where the expression is in the text, with its parentheses.
    expression: Range<usize>,
}

impl Watch {
    /// The expression is evaluated just after the statement on a line, counted from 1; or before it, if that is a
    /// `return` or another jump. On a line that opens a block, it is evaluated first in the block.
    pub fn new(files: Arc<dyn FileSystem>, path: &Path, line: usize, expression: &str) -> Result<Self, String> {
        if expression.contains(['\n', '\r', ';']) || expression.trim().is_empty() {
            return Err("write one expression, on one line".into());
        }
        let text = files.read_text(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
        let mut lines =
            text.split_inclusive('\n').scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())..*end));
        let place = line.checked_sub(1).and_then(|earlier| lines.nth(earlier));
        let place = place.ok_or_else(|| format!("`{}` has no line {line}", path.display()))?;
        let Insertion { at, braces } = insertion(&code(&text), place)
            .ok_or_else(|| format!("line {line} of `{}` has no statement", path.display()))?;
        let (block, [open, close]) = braces.map_or((at..at, [""; 2]), |block| (block, ["{ ", " }"]));
        let before = [&text[..block.start], open, &text[block.start..at], " "].concat();
        let text = format!("{before}({expression}); {}{close}{}", &text[at..block.end], &text[block.end..]);
        Ok(Self { files, path: identity(path), text, expression: before.len()..before.len() + expression.len() + 2 })
    }

    /// Tells whether a place is in the expression.
    pub(super) fn marks(&self, sources: &SourceMap, span: Span) -> bool {
        sources
            .file(span)
            .is_some_and(|file| self.expression.contains(&file.range(span).start) && identity(&file.path) == self.path)
    }
}

impl FileSystem for Watch {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.files.read(path)?;
        Ok(if identity(path) == self.path { self.text.clone().into() } else { bytes })
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        self.files.read_start(path, length)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.files.is_file(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.files.list(folder)
    }
}

struct Insertion {
    at: usize,
    /// What must be put in braces with it: a statement that is the whole body of an `if` or a loop.
    braces: Option<Range<usize>>,
}

/// A token that is not in a directive, and not in parentheses or brackets.
struct Word {
    text: &'static str,
    place: Range<usize>,
}

fn code(text: &str) -> Vec<Word> {
    let (mut in_directive, mut depth) = (false, 0usize);
    // Offset 0 means no place, so the text is given one that starts later.
    let word = |Token { text, span, starts_line, kind, .. }| {
        let text = if kind == TokenKind::String { "\"" } else { text.as_str() };
        in_directive = if starts_line { text == "#" } else { in_directive };
        match text {
            _ if in_directive => return None,
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        (depth == 0).then(|| Word { text, place: span.start as usize - 1..span.end as usize - 1 })
    };
    lex(text, Span::new(1, 1)).into_iter().filter(|token| token.kind != TokenKind::End).filter_map(word).collect()
}

fn insertion(words: &[Word], line: Range<usize>) -> Option<Insertion> {
    let is_initializer =
        |at: usize| words[..at].iter().rev().take_while(|word| word.text != ";").any(|word| word.text == "=");
    let is_end = |&at: &usize| words[at].text == ";" || words[at].text == "{" && !is_initializer(at);
    let [first, past] = [line.start, line.end].map(|offset| words.partition_point(|word| word.place.start < offset));
    let end = match (first..past).rfind(is_end) {
        Some(end) => end,
        None if past == first + 1 && words[first].text == "}" => {
            return Some(Insertion { at: words[first].place.start, braces: None });
        }
        None => (past..words.len()).find(is_end)?,
    };
    if words[end].text == "{" {
        return Some(Insertion { at: words[end].place.end, braces: None });
    }
    let is_edge = |&at: &usize| is_end(&at) || words[at].text == "}" && !is_initializer(at);
    let (after_edge, mut is_body) = ((0..end).rfind(is_edge).map_or(0, |edge| edge + 1), false);
    let mut start = after_edge;
    loop {
        // Of parentheses and brackets, only the closing one is a word.
        match words[start..end].iter().map(|word| word.text).take(3).collect::<Vec<_>>()[..] {
            ["while", ")"] => break,
            ["if" | "for" | "while", ")", ..] => (start, is_body) = (start + 2, true),
            ["else" | "do", ..] => (start, is_body) = (start + 1, true),
            ["]", ..] | [_, "if" | "for" | "while", ..] => start += 1,
            ["default", ":", ..] => start += 2,
            ["case", ..] => start += words[start..end].iter().position(|word| word.text == ":")? + 1,
            _ => break,
        }
    }
    let statement =
        start.checked_sub(1).filter(|_| is_body).map_or(words[start].place.start, |head| words[head].place.end)
            ..words[end].place.end;
    let jumps = matches!(words[start].text, "return" | "break" | "continue" | "discard");
    Some(Insertion { at: if jumps { statement.start } else { statement.end }, braces: is_body.then_some(statement) })
}

#[cfg(test)]
mod tests {
    use shadelab_source::MemoryFiles;

    use super::*;

    #[track_caller]
    fn check(text: &str, line: usize, expected: &str) {
        let watch = Watch::new(Arc::new(MemoryFiles::default().with("a", text)), "a".as_ref(), line, "E").unwrap();
        assert_eq!(&watch.text[watch.expression], "(E)");
        assert_eq!(watch.text.replace(' ', ""), expected.replace(' ', ""));
    }

    #[test]
    fn an_expression_follows_its_statement_and_precedes_a_jump() {
        check("a = 1;\nb = f(2,\n3); // ;\nc = 3;", 2, "a = 1;\nb = f(2,\n3); (E); // ;\nc = 3;");
        check("float a[2] = {\n1, 2 };", 1, "float a[2] = {\n1, 2 }; (E);");
        check("{ a = 1; return a; }", 1, "{ a = 1; (E); return a; }");
        check("case 1: break;", 1, "case 1: (E); break;");
        check("#define A {\nb = 1;", 2, "#define A {\nb = 1; (E);");
    }

    #[test]
    fn the_body_of_a_branch_or_loop_stays_one_statement() {
        check("if (a)\nb = 1;\nelse c = 2;", 2, "if (a) {\nb = 1; (E); }\nelse c = 2;");
        check(
            "[loop] for (i = 0; i < 2; i++) if (a) return;",
            1,
            "[loop] for (i = 0; i < 2; i++) if (a) { (E); return; }",
        );
        check("float f(float a)\n{\nreturn a;\n}", 1, "float f(float a)\n{ (E);\nreturn a;\n}");
        check("do {\n} while (a);", 2, "do {\n} while (a); (E);");
        check("{\na = 1;\n}", 3, "{\na = 1;\n(E); }");
    }
}
