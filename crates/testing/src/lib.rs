//! Tests of shaders: draws scene files, holds the pictures against their `[[expect]]` entries, and reports.
//!
//! Nothing here writes a file. [`Outcome::update`] gives the new reference images, and the reports are text.

mod compare;
mod html;
mod junit;
mod plan;
mod run;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use compare::{Comparison, Strictness, compare};
pub use run::run;
use shadelab::{Diagnostic, Diagnostics, SourceMap, Span, Style};

/// The bytes of an image file.
pub type Encoded = Arc<[u8]>;

pub struct Outcome {
    pub suites: Vec<Suite>,
}

/// What became of one scene file.
pub struct Suite {
    pub path: PathBuf,
    /// There is at least one. A scene that cannot be read has one that says why.
    pub cases: Vec<Case>,
    pub warnings: Diagnostics,
}

/// One expectation, at one time and in one variant.
#[derive(Clone)]
pub struct Case {
    /// Such as `toon.png with _RIM_ON at 0.5 s`.
    pub name: String,
    /// Its `[[expect]]`.
    pub span: Span,
    pub verdict: Verdict,
    /// What was drawn, as a PNG.
    pub picture: Option<Encoded>,
    pub reference: Option<Reference>,
    /// How long the picture took, shared out between the cases that look at it.
    pub duration: Duration,
}

#[derive(Clone)]
pub struct Reference {
    pub path: PathBuf,
    strictness: Strictness,
    /// Why `--update` must not write it, if it must not.
    protection: Option<&'static str>,
    /// As PNGs. They are kept unless the case passes.
    pub before: Option<Encoded>,
    pub difference: Option<Encoded>,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Passed,
    /// Its reference image was missing or different, and is to be replaced.
    Updated,
    /// The picture is not as expected.
    Failed(Diagnostic),
    /// There is no picture to judge.
    Broken(Vec<Diagnostic>),
}

impl Verdict {
    pub fn errors(&self) -> &[Diagnostic] {
        match self {
            Self::Passed | Self::Updated => &[],
            Self::Failed(error) => std::slice::from_ref(error),
            Self::Broken(errors) => errors,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::Broken(_))
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Updated => "updated",
            Self::Failed(_) | Self::Broken(_) => "failed",
        }
    }

    fn explained(&self, sources: &SourceMap) -> String {
        self.errors().iter().map(|error| error.render(sources, Style::Plain)).collect::<Vec<_>>().join("\n\n")
    }
}

impl Outcome {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.suites.iter().flat_map(|suite| &suite.cases)
    }

    pub fn has_failures(&self) -> bool {
        self.cases().any(|case| case.verdict.is_failure())
    }

    /// Such as `7 passed, 1 failed`.
    pub fn summary(&self) -> String {
        let count = |word| (self.cases().filter(|case| case.verdict.word() == word).count(), word);
        let counts = ["passed", "updated", "failed"].map(count).into_iter().filter(|&(count, _)| count > 0);
        counts.map(|(count, word)| format!("{count} {word}")).collect::<Vec<_>>().join(", ")
    }
}
