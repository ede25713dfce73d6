//! Finds what Unity would refuse in a shader, across its variants, and what it would take but draw wrongly.
//!
//! For each program, `plan` picks variants from its `space`, `runner` compiles them, and `shrink` finds the fewest
//! keywords behind each diagnostic.

mod checker;
mod cost;
mod inspect;
mod lints;
mod logic;
mod material;
mod pairs;
mod plan;
mod policy;
mod program;
mod reach;
mod refusal;
mod report;
mod runner;
mod shader;
mod shrink;
mod space;

use std::ops::AddAssign;
use std::path::PathBuf;

pub use checker::Checker;
pub use inspect::{Inspection, inspect};
pub use lints::TAGS;
pub use policy::{Baseline, Policy};
pub use reach::Reach;
pub use report::{Format, Report, path_as_uri};
use serde::Serialize;
use shadelab_compiler::Platform;
use shadelab_source::{Code, Diagnostic, Symbol};
pub use shader::{check, check_with};

/// Which variants of each pass are compiled.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Variants {
    /// The one that is used when no keyword is enabled.
    Default,
    /// All where they are few. Otherwise enough to compile every `#if` branch and every pair of keywords.
    #[default]
    Smart,
    All,
}

#[derive(Clone, Debug)]
pub struct CheckOptions {
    pub variants: Variants,
    pub platforms: Vec<Platform>,
    /// Also compile each pass for single-pass VR.
    pub stereo: bool,
    /// Compile for the gamma colour space. A [`Checker`] sets it from each file's project.
    pub gamma: bool,
    /// Ask for stereo macros even where no XR package shows that they are needed.
    pub needs_stereo: bool,
    /// How many variants the `multi_compile` lines of a pass may make.
    pub variant_budget: u64,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            variants: Variants::default(),
            platforms: vec![Platform::D3d11],
            stereo: false,
            gamma: false,
            needs_stereo: false,
            variant_budget: 1 << 16,
        }
    }
}

/// What was found in one `.shader` or `.mat` file.
#[derive(Clone, Debug)]
pub struct Checked {
    pub path: PathBuf,
    /// Each once, in the order of their places.
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
}

impl Checked {
    pub fn is_material(&self) -> bool {
        checker::is_material(&self.path)
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.diagnostic.is_error())
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    /// The fewest that were found to cause it.
    pub keywords: Vec<Symbol>,
    /// The first that it was found on.
    pub platform: Platform,
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, keywords: Vec::new(), platform: Platform::default() }
    }
}

/// What makes two diagnostics the same one. A macro may be spelled differently in each variant, a package is missing
/// only once, however often it is named, and a wrong semantic is wrong both as an output and as an input.
fn identity(diagnostic: &Diagnostic) -> (Code, u32, &str) {
    match diagnostic.code {
        Code::MissingPackage => (diagnostic.code, 0, &diagnostic.message),
        Code::InvalidSemantic => (diagnostic.code, diagnostic.span.start, ""),
        code => (code, diagnostic.span.start, &diagnostic.message),
    }
}

/// How much was compiled. A pass counts once for each platform.
#[derive(Clone, Copy, Default, Debug, Serialize)]
pub struct Coverage {
    pub passes: usize,
    /// Those in GLSL, for other platforms, or whose `PackageRequirements` are not met.
    pub passes_left_out: usize,
    /// Those whose every variant was compiled.
    pub passes_exhausted: usize,
    /// Those whose budget ran out before their last branch or pair.
    pub passes_over_budget: usize,
    pub variants: usize,
    pub possible_variants: f64,
    /// In the passes that `smart` sampled.
    pub branches: Share,
    pub pairs: Share,
}

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug, Serialize)]
pub struct Share {
    pub covered: usize,
    pub total: usize,
}

impl AddAssign for Coverage {
    fn add_assign(&mut self, other: Self) {
        self.passes += other.passes;
        self.passes_left_out += other.passes_left_out;
        self.passes_exhausted += other.passes_exhausted;
        self.passes_over_budget += other.passes_over_budget;
        self.variants += other.variants;
        self.possible_variants = (self.possible_variants + other.possible_variants).min(f64::MAX);
        for (sum, share) in [(&mut self.branches, other.branches), (&mut self.pairs, other.pairs)] {
            *sum = Share { covered: sum.covered + share.covered, total: sum.total + share.total };
        }
    }
}
