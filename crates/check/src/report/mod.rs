//! The outcome of a run, as text for people and for other programs.

mod human;
mod machine;

use shadelab_compiler::Platform;
use shadelab_source::{Location, SourceMap, Style};

pub use self::machine::path_as_uri;
use crate::{Checked, Coverage, Finding, identity};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    Human(Style),
    Json,
    Sarif,
    /// Commands that GitHub Actions turns into annotations.
    Github,
}

pub struct Report<'a> {
    /// Shaders and materials.
    pub files: Vec<Checked>,
    pub sources: &'a SourceMap,
}

/// A finding in a shared include is one mistake, however many shaders have it.
struct Distinct<'a> {
    finding: &'a Finding,
    shaders: Vec<&'a Checked>,
}

impl Report<'_> {
    pub fn has_errors(&self) -> bool {
        self.files.iter().any(Checked::has_errors)
    }

    /// How many shaders were checked, and how many of them have an error.
    pub fn shaders(&self) -> [usize; 2] {
        self.tally(false)
    }

    /// The same for materials.
    pub fn materials(&self) -> [usize; 2] {
        self.tally(true)
    }

    fn tally(&self, of_materials: bool) -> [usize; 2] {
        let files = self.files.iter().filter(|checked| checked.is_material() == of_materials);
        [files.clone().count(), files.filter(|checked| checked.has_errors()).count()]
    }

    pub fn coverage(&self) -> Coverage {
        let mut sum = Coverage::default();
        self.files.iter().for_each(|checked| sum += checked.coverage);
        sum
    }

    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Human(style) => self.human(style),
            Format::Json => format!("{:#}\n", self.json()),
            Format::Sarif => format!("{:#}\n", self.sarif()),
            Format::Github => self.github(),
        }
    }

    fn findings(&self) -> impl Iterator<Item = (&Checked, &Finding)> {
        self.files.iter().flat_map(|checked| checked.findings.iter().map(move |finding| (checked, finding)))
    }

    fn distinct(&self) -> Vec<Distinct<'_>> {
        let (mut distinct, mut numbers) = (Vec::new(), rustc_hash::FxHashMap::default());
        for (checked, finding) in self.findings() {
            let number = *numbers.entry(identity(&finding.diagnostic)).or_insert_with(|| {
                distinct.push(Distinct { finding, shaders: Vec::new() });
                distinct.len() - 1
            });
            distinct[number].shaders.push(checked);
        }
        distinct
    }

    /// A finding with no place is about its shader as a whole.
    fn locate(&self, checked: &Checked, finding: &Finding) -> Location {
        let whole = || Location { path: checked.path.clone(), line: 1, column: 1 };
        self.sources.locate(finding.diagnostic.span).unwrap_or_else(whole)
    }
}

/// Such as "with `FOG_EXP` and `_RIM` on android", if a finding is not in every variant.
fn circumstances(finding: &Finding) -> Option<String> {
    let keywords: Vec<_> = finding.keywords.iter().map(|keyword| format!("`{keyword}`")).collect();
    let keywords = keywords.split_last().map(|(last, rest)| match rest {
        [] => format!("with {last}"),
        _ => format!("with {} and {last}", rest.join(", ")),
    });
    let platform = (finding.platform != Platform::default()).then(|| format!("on {}", finding.platform.name()));
    Some(keywords.into_iter().chain(platform).collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

/// A count, which may be vast.
pub fn amount(count: f64) -> String {
    if count < 1e9 { format!("{count}") } else { format!("{count:.1e}") }
}

pub fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with(['s', 'h']) { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}
