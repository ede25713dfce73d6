//! Which findings are shown, and which of them fail a run.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use shadelab_source::{Code, Diagnostic, Severity, SourceMap, Span, normalize};

use crate::Checked;

#[derive(Clone, Default, Debug)]
pub struct Policy {
    /// Never shown.
    pub allow: Vec<Code>,
    /// Warnings are not shown, unless their code is denied.
    pub allow_warnings: bool,
    /// Shown as errors.
    pub deny: Vec<Code>,
    pub deny_warnings: bool,
    pub baseline: Baseline,
}

/// Findings that are known, and not shown again. It is read from what `--format json` wrote.
#[derive(Clone, Default, Debug, Deserialize)]
#[serde(from = "Written")]
pub struct Baseline {
    /// By the name of the shader's file.
    known: FxHashMap<String, Vec<Known>>,
}

#[derive(Deserialize)]
struct Written {
    diagnostics: Vec<Known>,
}

impl From<Written> for Baseline {
    fn from(written: Written) -> Self {
        let mut baseline = Self::default();
        for known in written.diagnostics {
            baseline.known.entry(file_name(&known.shader).to_owned()).or_default().push(known);
        }
        baseline
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// It has no line, so that it outlives edits elsewhere in its file.
#[derive(Clone, Debug, Deserialize)]
struct Known {
    code: String,
    message: String,
    shader: String,
    file: String,
}

impl Baseline {
    pub fn parse(json: &str) -> Result<Self, String> {
        // A shell empties the file that a report is to replace.
        if json.is_empty() {
            return Ok(Self::default());
        }
        // serde's own message quotes values, and a stranger's settings may name any file.
        serde_json::from_str(json)
            .map_err(|error| format!("it is no report, from line {}, column {} on", error.line(), error.column()))
    }
}

impl Policy {
    pub fn apply(&self, checked: &mut Checked, sources: &SourceMap) {
        let known = self.baseline.known.get(file_name(&checked.path.to_string_lossy())).into_iter().flatten();
        let mut known: Vec<_> = known.filter(|known| is_same_file(&known.shader, &checked.path)).collect();
        let mut by_file = FxHashMap::default();
        checked.findings.retain_mut(|finding| {
            let diagnostic = &mut finding.diagnostic;
            if self.allow.contains(&diagnostic.code) || is_allowed_in_place(diagnostic, sources, &mut by_file) {
                return false;
            }
            if self.deny.contains(&diagnostic.code) || (self.deny_warnings && !self.allow_warnings) {
                diagnostic.severity = Severity::Error;
            } else if self.allow_warnings && !diagnostic.is_error() {
                return false;
            }
            let file = sources.file(diagnostic.span).map_or(checked.path.clone(), |file| file.path.clone());
            // An entry excuses one finding, so a second of the same kind shows.
            let entry = known.iter().position(|known| {
                known.code == diagnostic.code.name()
                    && known.message == diagnostic.message
                    && is_same_file(&known.file, &file)
            });
            entry.map(|index| known.swap_remove(index)).is_none()
        });
    }
}

/// The baseline may have been written from another folder, or on another system.
fn is_same_file(known: &str, path: &Path) -> bool {
    let tail = |path: &Path| normalize(path).iter().skip_while(|name| *name == "..").collect::<PathBuf>();
    let (known, path) = (tail(known.replace('\\', "/").as_ref()), tail(path));
    known.ends_with(&path) || path.ends_with(&known)
}

/// `shadelab: allow(CODE, ...)` on a warning's line or the one before, or `shadelab: allow-file(...)` in its file.
/// `by_file` keeps what the files allow, since a large one may have hundreds of warnings.
fn is_allowed_in_place(diagnostic: &Diagnostic, sources: &SourceMap, by_file: &mut FxHashMap<Span, Vec<Code>>) -> bool {
    let Some(file) = sources.file(diagnostic.span).filter(|_| !diagnostic.is_error()) else { return false };
    let (before, after) = file.text.split_at(file.line_of(file.range(diagnostic.span).start).1);
    let above = before.lines().next_back().filter(|line| line.trim_start().starts_with("//"));
    let mut in_lines = above.into_iter().chain(after.lines().next()).flat_map(|line| listed(line, "shadelab: allow("));
    let in_file =
        by_file.entry(file.span(0..0)).or_insert_with(|| listed(&file.text, "shadelab: allow-file(").collect());
    in_file.contains(&diagnostic.code) || in_lines.any(|code| code == diagnostic.code)
}

fn listed<'a>(text: &'a str, opening: &'a str) -> impl Iterator<Item = Code> {
    // `contains` is many times faster than `split`.
    let rests = text.contains(opening).then(|| text.split(opening).skip(1)).into_iter().flatten();
    let names = rests.filter_map(|rest| Some(rest.split_once(')')?.0)).flat_map(|list| list.split(','));
    names.filter_map(|name| Code::named(name.trim()))
}
