//! A shader's own text, with its generated passes written out.

use std::ops::Range;

use shadelab_shaderlab::{CodeBlock, Pass, PassKind, Shader};
use shadelab_source::{Diagnostics, SourceFile, Span};

use super::is_fixed_function;
use crate::Compiler;

const INDENT: &str = "    ";

/// Bytes of the shader's file, and what replaces them.
type Edit = (Range<usize>, String);

impl Compiler {
    /// The shader with only vertex and fragment passes. All else is left as its author wrote it, except that include
    /// blocks move into the programs: where they stood they would come before the includes that a surface shader's
    /// code counts on, and would feed fixed-function passes.
    pub fn expand(&self, shader: &Shader, diagnostics: &mut Diagnostics) -> Option<String> {
        let file = self.sources.file(shader.span)?;
        let passes: Vec<_> = shader.passes().collect();
        if !passes.iter().any(|pass| matches!(pass.kind, PassKind::Surface(_) | PassKind::FixedFunction)) {
            return Some(file.text.clone());
        }
        let generated: Vec<_> = passes.iter().map(|pass| self.generate(pass, diagnostics)).collect();
        let mut edits = Vec::new();
        for (pass, generated) in passes.iter().zip(generated) {
            edits.extend(self.pass_edits(&file, pass, &generated?));
        }
        for block in &passes[0].settings.includes {
            let (inside, word) = (file.range(block.span), block.language.word().len());
            edits.push(removal(&file.text, inside.start - word - "INCLUDE".len()..inside.end + "END".len() + word));
        }
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (String::new(), 0);
        for (range, replacement) in edits {
            // Passes that inherit a command each ask for its removal.
            text.extend([file.text.get(copied..range.start).unwrap_or_default(), &replacement]);
            copied = copied.max(range.end);
        }
        Some(text + &file.text[copied..])
    }

    fn pass_edits(&self, file: &SourceFile, pass: &Pass, generated: &[Pass]) -> Vec<Edit> {
        let extent = file.range(pass.extent);
        let outer = indentation(&file.text, extent.start);
        let inner = format!("{outer}{INDENT}");
        match pass.kind {
            PassKind::Surface(_) => {
                let whole = |pass| format!("Pass\n{outer}{{\n{}{outer}}}", indent(&self.pass_body(pass), &inner));
                vec![(extent, generated.iter().map(whole).collect::<Vec<_>>().join(&format!("\n\n{outer}")))]
            }
            PassKind::FixedFunction => {
                let spent = pass.settings.commands.iter().filter(|command| is_fixed_function(&command.value));
                let mut edits: Vec<_> = spent.map(|command| removal(&file.text, file.range(command.span))).collect();
                let body: String = generated.iter().map(|pass| indent(&self.pass_body(pass), &inner)).collect();
                let brace = extent.end - 1;
                edits.push((file.text[..brace].trim_end().len()..brace, format!("\n{body}{outer}")));
                edits
            }
            PassKind::Program(block) => {
                let feeding = pass.settings.feeding(block);
                let code: String = feeding.map(|include| self.authored(include, Span::NONE) + "\n").collect();
                let start = file.range(block.span).start;
                let code = indent(code.trim_end(), indentation(&file.text, start));
                Vec::from_iter((!code.is_empty()).then(|| (start..start, format!("\n{code}"))))
            }
            PassKind::Use(_) | PassKind::Grab(_) => Vec::new(),
        }
    }

    /// The generated text of a pass, with the author's blocks between its head and its tail.
    fn pass_body(&self, pass: &Pass) -> String {
        let PassKind::Program(tail) = pass.kind else { return String::new() };
        let file = self.sources.file(tail.span).expect("a block is in a file");
        let (head, tail) = file.text.split_at(file.range(tail.span).start);
        let blocks = pass.settings.includes.iter().skip(1).map(|&block| self.authored(block, file.origin));
        let authored: String = blocks.map(|code| format!("\n{code}\n")).collect();
        format!("{head}{authored}{}{tail}", if authored.is_empty() { "" } else { "\n" })
    }

    /// A block without its common indentation, and with the pragma at `spent` turned into a comment.
    fn authored(&self, block: CodeBlock, spent: Span) -> String {
        let file = self.sources.file(block.span).expect("a block is in a file");
        let mut code = file.text[file.range(block.span)].to_owned();
        if (block.span.start..block.span.end).contains(&spent.start) {
            let range = (spent.start - block.span.start) as usize..(spent.end - block.span.start) as usize;
            let words: Vec<_> = code[range.clone()].split_whitespace().filter(|word| *word != "\\").collect();
            code.replace_range(range, &format!("/* {} */", words.join(" ").replace("*/", "* /")));
        }
        let lines = || code.trim_end().lines().skip_while(|line| line.trim().is_empty());
        let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let common = lines().filter(|line| !line.trim().is_empty()).map(margin).min().unwrap_or(0);
        lines().map(|line| &line[common.min(margin(line))..]).collect::<Vec<_>>().join("\n")
    }
}

/// The white space that starts the line of a byte.
fn indentation(text: &str, at: usize) -> &str {
    let line = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// A line that continues the one before may continue a word, and stays as it is.
fn indent(text: &str, margin: &str) -> String {
    let mut indented = String::new();
    for line in text.lines() {
        let before = indented.trim_end_matches('\n').strip_suffix('\\');
        let splits_word = before.is_some_and(|before| !before.ends_with([' ', '\t']));
        indented.extend([if line.is_empty() || splits_word { "" } else { margin }, line, "\n"]);
    }
    indented
}

/// Takes out some text, and its line if nothing else is on it.
fn removal(text: &str, range: Range<usize>) -> Edit {
    let before = text[..range.start].trim_end_matches([' ', '\t']);
    let is_alone =
        before.ends_with('\n') && text[range.end..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
    let start = if is_alone { before[..before.len() - 1].trim_end_matches('\r').len() } else { range.start };
    (start..range.end, String::new())
}
