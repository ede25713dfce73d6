//! A page that shows each case, and needs no other file.

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;
use shadelab::SourceMap;
use shadelab::gallery::PAGE_START;

use crate::{Case, Encoded, Outcome, Suite, Verdict};

const HEAD: &str = r#"<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { margin: 2rem; background: #16181d; color: #d9dce3; font: 15px/1.4 system-ui, sans-serif }
h1 { margin: 0 0 1rem; font-size: 1.5rem } h2 { margin: 0; font-size: 1rem; overflow-wrap: anywhere }
article { margin: 1rem 0; padding: 1rem; border-radius: 8px; background: #22252d; max-width: 80rem }
.failed b { color: #f0797f } .updated b { color: #e5c07b } small, figcaption { color: #9aa3b5 }
section { display: grid; gap: 1rem; grid-template-columns: repeat(3, 1fr); margin-top: .7rem }
details section { grid-template-columns: repeat(auto-fill, minmax(180px, 1fr)) }
figure { margin: 0; overflow-wrap: anywhere } img { display: block; width: 100%; image-rendering: pixelated }
figure:hover .over { display: block } .over { display: none; position: absolute; top: 0 } figure { position: relative }
pre { white-space: pre-wrap; font-size: 12px; margin-bottom: 0 } summary { cursor: pointer }
</style>
"#;

fn image(png: &Encoded, class: &str) -> String {
    format!("<img class=\"{class}\" alt=\"\" src=\"data:image/png;base64,{}\">", BASE64_STANDARD.encode(png))
}

fn figure(images: String, caption: &str) -> String {
    format!("<figure>{images}<figcaption>{}</figcaption></figure>", encode_text(caption))
}

fn article(suite: &Suite, case: &Case, sources: &SourceMap) -> String {
    let (before, difference) = case.reference.as_ref().map_or((&None, &None), |own| (&own.before, &own.difference));
    let after = case.picture.as_ref().map(|png| match before {
        Some(before) => figure(image(png, "") + &image(before, "over"), "after; point at it to see before"),
        None => figure(image(png, ""), "after"),
    });
    let figures = [
        before.as_ref().map(|png| figure(image(png, ""), "before")),
        after,
        difference.as_ref().map(|png| figure(image(png, ""), "difference: red is visible, blue is not")),
    ];
    format!(
        "<article class=\"{word}\"><h2><b>{word}</b> {} <small>{}</small></h2>\n<section>{}</section>\n<pre>{}</pre></article>\n",
        encode_text(&case.name),
        encode_text(&suite.path.to_string_lossy()),
        figures.into_iter().flatten().collect::<String>(),
        encode_text(&case.verdict.explained(sources)),
        word = case.verdict.word(),
    )
}

/// Each picture once, with the names of the cases that it passed.
fn passed(suite: &Suite) -> Option<String> {
    let cases: Vec<_> = suite.cases.iter().filter(|case| matches!(case.verdict, Verdict::Passed)).collect();
    let figure = |group: &[&Case]| {
        let names: Vec<_> = group.iter().map(|case| case.name.as_str()).collect();
        Some(figure(image(group[0].picture.as_ref()?, ""), &names.join("; ")))
    };
    let figures: String = cases.chunk_by(|a, b| a.picture == b.picture).filter_map(figure).collect();
    let title = format!("{}: {} passed", suite.path.display(), cases.len());
    (!cases.is_empty())
        .then(|| format!("<details><summary>{}</summary><section>{figures}</section></details>\n", encode_text(&title)))
}

impl Outcome {
    /// What failed or was updated comes first, with its pictures before and after, and their difference.
    pub fn to_html(&self, sources: &SourceMap) -> String {
        let mut page = format!("{PAGE_START}{HEAD}<title>Shader tests</title>\n<h1>{}</h1>\n", self.summary());
        for word in ["failed", "updated"] {
            let cases = self.suites.iter().flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)));
            page.extend(
                cases
                    .filter(|(_, case)| case.verdict.word() == word)
                    .map(|(suite, case)| article(suite, case, sources)),
            );
        }
        page.extend(self.suites.iter().filter_map(passed));
        page
    }
}
