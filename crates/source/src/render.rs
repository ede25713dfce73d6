//! Diagnostics as text for a terminal.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use crate::{Diagnostic, Severity, SourceMap, Span};

/// A line of more bytes is only named, since laying it out for each diagnostic takes long.
const MAX_QUOTED: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Style {
    Plain,
    Colored,
}

/// Text in which no character can steer a terminal, or start a line.
pub fn printable(text: impl ToString) -> String {
    text.to_string().replace(char::is_control, "\u{fffd}")
}

impl Diagnostic {
    /// The message with its source lines quoted and marked.
    pub fn render(&self, sources: &SourceMap, style: Style) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(&self.message).id(self.code.name());
        let mut groups = vec![Group::with_title(title).elements(quote(sources, self.span, AnnotationKind::Primary))];
        let note = |span, text| {
            let snippet = quote(sources, span, AnnotationKind::Context);
            Group::with_title(Level::NOTE.primary_title(text)).elements(snippet)
        };
        if let Some(span) = sources.word_at(self.span.in_macro()) {
            groups.push(note(span, "it comes from this macro"));
        }
        groups.extend(self.notes.iter().map(|(span, text)| note(*span, text)));
        // A primary title is the one kind of text whose control characters the renderer defuses.
        groups.extend(self.hint.iter().map(|hint| Group::with_title(Level::HELP.primary_title(hint))));
        match style {
            Style::Plain => Renderer::plain(),
            Style::Colored => Renderer::styled(),
        }
        .render(&groups)
        // The renderer lets the controls above ASCII through.
        .replace(|c: char| c.is_control() && !c.is_ascii(), "\u{fffd}")
    }
}

/// The first line of a span, marked. Only that line is handed on, since a file may have megabytes.
fn quote(sources: &SourceMap, span: Span, kind: AnnotationKind) -> Option<Element<'static>> {
    let file = sources.file(span)?;
    let range = file.range(span);
    let (number, start) = file.line_of(range.start);
    let line = file.text[start..].lines().next().unwrap_or_default();
    let path = printable(file.path.display());
    if line.len() > MAX_QUOTED {
        return Some(Origin::path(path).line(number).char_column(sources.locate(span)?.column).into());
    }
    let within = |offset: usize| (offset - start).min(line.len());
    let snippet = Snippet::source(line.to_owned()).line_start(number).path(path);
    Some(snippet.annotation(kind.span(within(range.start)..within(range.end))).into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Code;

    #[test]
    fn the_mark_lines_up_under_wide_characters() {
        let sources = SourceMap::default();
        let file = sources.add("a.shader", "first\n/* 色 */ x = y;\r\n".into(), false);
        let at = file.text.find('y').unwrap();
        let diagnostic = Diagnostic::error(Code::UndeclaredIdentifier, file.span(at..at + 1), "no `y`");
        let text = diagnostic.render(&sources, Style::Plain);
        // The kanji is one character and two cells wide.
        assert!(text.contains("a.shader:2:13"), "{text}");
        assert!(text.contains("2 | /* 色 */ x = y;\n  |              ^"), "{text}");
    }

    #[test]
    fn escape_sequences_in_the_input_do_not_reach_the_terminal() {
        let sources = SourceMap::default();
        let file = sources.add("a.shader", "\x1b[2J".into(), false);
        let diagnostic = Diagnostic::error(Code::Syntax, file.span(0..1), "\x1b[2J").hint("\x1b[2J");
        assert!(!diagnostic.note(Span::NONE, "\x1b[2J").render(&sources, Style::Plain).contains('\x1b'));
    }
}
