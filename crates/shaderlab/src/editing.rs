//! ShaderLab as an editor needs it: for text that is half typed.

use shadelab_source::{Diagnostics, SourceFile, SourceMap};

use crate::scanner::{Scanner, Token};
use crate::{CodeBlock, Shader};

/// The program and include blocks of a file, wherever they stand, in order.
pub fn code_blocks(file: &SourceFile) -> Vec<CodeBlock> {
    skim(file).0
}

/// Also how many braces are left open, if the text can be read to its end.
fn skim(file: &SourceFile) -> (Vec<CodeBlock>, Option<usize>) {
    let mut unused = Diagnostics::default();
    let (mut scanner, mut blocks, mut depth) = (Scanner::new(file, &mut unused), Vec::new(), 0usize);
    while scanner.token != Token::End {
        if let Some(block) = scanner.program() {
            blocks.push(block);
            continue;
        }
        depth += usize::from(scanner.token == Token::Mark('{'));
        depth = depth.saturating_sub((scanner.token == Token::Mark('}')).into());
        scanner.advance();
    }
    blocks.append(&mut scanner.includes);
    blocks.sort_by_key(|block| block.span);
    (blocks, (!scanner.is_cut_short).then_some(depth))
}

/// The text with an end for each block that is left open.
pub fn mended(text: &str) -> String {
    let mend = |closer| {
        let text = format!("{text}{closer}");
        let depth = skim(&SourceMap::default().add("", text.clone(), false)).1?;
        Some(text + &"\n}".repeat(depth))
    };
    ["", "\nENDCG", "\nENDHLSL"].into_iter().find_map(mend).unwrap_or_else(|| text.to_owned())
}

/// The words that the parser would take after some text.
pub fn words_after(text: &str) -> Vec<&'static str> {
    let (file, mut unused) = (SourceMap::default().add("", format!("{text} _"), false), Diagnostics::default());
    let mut scanner = Scanner::new(&file, &mut unused);
    scanner.tried = Some(Default::default());
    drop(scanner.shader(&mut Shader::default()));
    scanner.tried.unwrap_or_default().into_inner()
}
