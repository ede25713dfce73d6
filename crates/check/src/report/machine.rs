//! JSON, SARIF 2.1.0 and GitHub's workflow commands.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use shadelab_source::printable;

use super::{Distinct, Report, circumstances};
use crate::Finding;

/// What is encoded in the path of a URI.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

impl Report<'_> {
    pub(super) fn json(&self) -> Value {
        let diagnostics = self.findings().map(|(checked, finding)| {
            let (diagnostic, place) = (&finding.diagnostic, self.locate(checked, finding));
            let notes = diagnostic.notes.iter().filter_map(|(span, message)| {
                let place = self.sources.locate(*span)?;
                Some(json!({"message": message, "file": slashed(&place.path), "line": place.line, "column": place.column}))
            });
            json!({
                "severity": severity(finding),
                "code": diagnostic.code.name(),
                "message": diagnostic.message,
                "hint": diagnostic.hint,
                "shader": slashed(&checked.path),
                "file": slashed(&place.path),
                "line": place.line,
                "column": place.column,
                "keywords": finding.keywords.iter().map(|keyword| keyword.as_str()).collect::<Vec<_>>(),
                "platform": finding.platform.name(),
                "notes": notes.collect::<Vec<_>>(),
            })
        });
        let (coverage, [files, failed], [materials, materials_failed]) =
            (self.coverage(), self.shaders(), self.materials());
        json!({
            "files": files,
            "failed": failed,
            "materials": materials,
            "materials_failed": materials_failed,
            "variants": coverage.variants,
            "coverage": coverage,
            "diagnostics": diagnostics.collect::<Vec<_>>(),
        })
    }

    pub(super) fn sarif(&self) -> Value {
        let codes: BTreeSet<_> = self.findings().map(|(_, finding)| finding.diagnostic.code).collect();
        let rules = codes.iter().map(|code| json!({"id": code.name(), "shortDescription": {"text": code.meaning()}}));
        let results = self.distinct().into_iter().map(|Distinct { finding, shaders }| {
            let place = self.locate(shaders[0], finding);
            // Brackets would make a link of the author's text.
            let text = whole_message(finding).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
            json!({
                "ruleId": finding.diagnostic.code.name(),
                "level": severity(finding),
                "message": {"text": text},
                "locations": [{"physicalLocation": {
                    "artifactLocation": {"uri": path_as_uri(&place.path)},
                    "region": {"startLine": place.line, "startColumn": place.column},
                }}],
            })
        });
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "shadelab", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>()}},
                "columnKind": "unicodeCodePoints",
                "results": results.collect::<Vec<_>>(),
            }],
        })
    }

    pub(super) fn github(&self) -> String {
        let escape = |text: &str| printable(text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
        let commands = self.distinct().into_iter().map(|Distinct { finding, shaders }| {
            let place = self.locate(shaders[0], finding);
            format!(
                "::{} file={},line={},col={},title={}::{}\n",
                severity(finding),
                escape(&slashed(&place.path)).replace(':', "%3A").replace(',', "%2C"),
                place.line,
                place.column,
                finding.diagnostic.code.name(),
                escape(&whole_message(finding)),
            )
        });
        // The summary names files, and GitHub reads a command anywhere in a line if it is written the old way.
        commands.chain([self.summary().replace("##[", "## [")]).collect()
    }
}

fn severity(finding: &Finding) -> &'static str {
    if finding.diagnostic.is_error() { "error" } else { "warning" }
}

fn whole_message(finding: &Finding) -> String {
    let circumstances = circumstances(finding).map(|text| format!(" ({text})")).unwrap_or_default();
    let hint = finding.diagnostic.hint.as_ref().map(|hint| format!("\nhelp: {hint}")).unwrap_or_default();
    format!("{}{circumstances}{hint}", finding.diagnostic.message)
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn path_as_uri(path: &Path) -> String {
    let encoded = utf8_percent_encode(&slashed(path), RESERVED).to_string();
    if path.is_absolute() { format!("file:///{}", encoded.trim_start_matches('/')) } else { encoded }
}
