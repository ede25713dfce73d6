//! Each test is a few files in memory, of which the first is checked.

mod inspect;
mod lints;
mod materials;
mod projects;
mod reports;
mod sharing;
mod variants;

use std::sync::Arc;

use shadelab_check::{CheckOptions, Checked, check};
use shadelab_compiler::{Compiler, CompilerOptions};
use shadelab_source::MemoryFiles;

const VERTEX: &str = "float4 vert(float4 v : POSITION) : SV_POSITION { return UnityObjectToClipPos(v); }";

/// A pass with both stages named. `code` starts on a line of its own.
fn pass(code: &str) -> String {
    format!("Pass {{ CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n{code}\nENDCG }}")
}

/// A shader with one pass, whose fragment function returns 1 after `body`.
fn shader(declarations: &str, body: &str) -> String {
    let code = format!("{declarations}\n{VERTEX}\nfloat4 frag() : SV_Target {{\n{body}\nreturn 1; }}");
    format!("Shader \"Test\" {{ SubShader {{ {} }} }}", pass(&code))
}

fn compiler(files: &[(&str, &str)], options: CompilerOptions) -> Compiler {
    Compiler::new(
        Arc::new(files.iter().fold(MemoryFiles::default(), |all, (path, text)| all.with(path, *text))),
        options,
    )
}

/// A line that must get a diagnostic ends in `//~ CODE`, and then in the keywords behind it. No other may get one.
#[track_caller]
fn expect_in(files: &[(&str, &str)], sources: CompilerOptions, options: &CheckOptions) -> Checked {
    let compiler = compiler(files, sources);
    let checked = check(&compiler, files[0].0.as_ref(), options);
    let mut expected = Vec::new();
    for (path, text) in files {
        let marks = text.lines().zip(1..).filter_map(|(line, number)| Some((line.split_once("//~ ")?.1, number)));
        expected.extend(marks.map(|(mark, number)| format!("{path}:{number} {mark}")));
    }
    let found = checked.findings.iter().map(|finding| {
        let place = compiler.sources.locate(finding.diagnostic.span).expect("every diagnostic has a place");
        let keywords: String = finding.keywords.iter().map(|keyword| format!(" {keyword}")).collect();
        format!("{}:{} {}{keywords}", place.path.display(), place.line, finding.diagnostic.code.name())
    });
    let mut found: Vec<_> = found.collect();
    expected.sort();
    found.sort();
    assert_eq!(found, expected, "{:#?}", checked.findings);
    checked
}

#[track_caller]
fn expect_with(text: &str, options: &CheckOptions) -> Checked {
    expect_in(&[("a.shader", text)], CompilerOptions::default(), options)
}

#[track_caller]
fn expect(text: &str) -> Checked {
    expect_with(text, &CheckOptions::default())
}
