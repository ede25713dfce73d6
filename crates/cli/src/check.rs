//! `shadelab check`.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use serde::Deserialize;
use shadelab::{
    Baseline, CheckOptions, Code, CompilerOptions, Disk, FileSystem, Format, Options, Platform, Policy, Style,
    Variants, extension, nearest,
};

use crate::config::Config;
use crate::console::{Progress, answer, complain, print};
use crate::files::Files;
use crate::{Failure, walk};

/// One byte more than a source file may have, so that more is refused and not cut short.
const MAX_PIPED: u64 = (64 << 20) + 1;

#[derive(Args)]
pub struct Check {
    /// Shaders, materials, folders or projects; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: CheckSettings,
    /// Check only the Ith of N parts, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    #[arg(long, value_enum, default_value = "human")]
    format: FormatName,
    /// The file that standard input stands for, for its includes and in messages
    #[arg(long, value_name = "FILE", default_value = "<stdin>")]
    stdin_path: PathBuf,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::arguments::threads)]
    threads: Option<NonZeroUsize>,
}

impl Check {
    /// Where `shadelab.toml` is looked for.
    pub fn first_path(&self) -> &Path {
        if self.paths[0] == Path::new("-") { &self.stdin_path } else { &self.paths[0] }
    }
}

/// The flags that `shadelab.toml` can hold too.
#[derive(Args, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckSettings {
    /// Which variants of each pass to compile [default: smart]
    #[arg(long, value_enum)]
    variants: Option<VariantsName>,
    /// Whose branches to compile, all by FXC's rules [default: d3d11]
    #[arg(long, value_enum)]
    platform: Option<PlatformName>,
    /// Also compile for single-pass VR, and ask for the stereo macros
    #[arg(long)]
    stereo: bool,
    /// Make errors of the warnings with this code, or of all
    #[arg(long, value_name = "CODE|warnings", value_delimiter = ',')]
    deny: Vec<Selector>,
    /// Leave out the diagnostics with this code
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<Selector>,
    /// Leave out the diagnostics in this file, which `--format json` wrote
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Leave out the files and folders that match, such as Assets/Plugins or **/Samples~
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Warn where the multi_compile lines of a pass make more variants [default: 65536]
    #[arg(long, value_name = "N")]
    variant_budget: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum VariantsName {
    /// The one for no keywords
    Default,
    /// All where they are few; else every #if branch and every pair of keywords
    Smart,
    All,
}

#[derive(Clone, Copy, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum PlatformName {
    D3d11,
    Android,
    Metal,
    All,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Human,
    Json,
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
enum Selector {
    Code(Code),
    Warnings,
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let code = Code::named(text).map(Self::Code);
        code.or((text == "warnings").then_some(Self::Warnings)).ok_or_else(|| {
            let near = nearest(text, Code::ALL.iter().map(|code| code.name()).chain(["warnings"]));
            format!(
                "no diagnostic has this code{}",
                near.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
            )
        })
    }
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("write a part and how many there are, such as 1/4")
}

pub fn run(arguments: Check, config: Config, mut compiler: CompilerOptions) -> Result<(), Failure> {
    let Check { paths, settings: flags, shard, format, stdin_path, threads } = arguments;
    let (piped, paths): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path == Path::new("-"));
    let excluded = [(Path::new("."), &flags.exclude), (&config.folder, &config.check.exclude)];
    let is_input = |path: &Path| ["shader", "mat"].contains(&&*extension(path));
    let mut inputs = walk::find(&paths, &walk::Excluded::new(&excluded)?, is_input)?;
    compiler.trees = paths.into_iter().filter(|path| path.is_dir()).collect();
    let mut files = Files::default();
    if !piped.is_empty() {
        let mut bytes = Vec::new();
        let read = std::io::stdin().take(MAX_PIPED).read_to_end(&mut bytes);
        read.map_err(|error| Failure::Usage(format!("cannot read standard input: {error}")))?;
        inputs.push(stdin_path.clone());
        files.piped = Some((stdin_path, bytes));
    }
    if inputs.is_empty() {
        complain("warning: there is no shader or material to check\n");
    }
    let (index, count) = shard.unwrap_or((1, 1));
    let inputs: Vec<_> = inputs.into_iter().skip(index - 1).step_by(count).collect();

    let policy = policy(&flags, &config)?;
    let options = options(&flags, &config.check, &policy);
    let session = crate::start(Arc::new(files), Options { compiler, threads, ..Options::default() })?;
    let progress = Progress::new(inputs.len());
    let report = session.check(&inputs, &options, &policy, |_| progress.step());
    drop(progress);
    match format {
        FormatName::Human => answer(&report.render(Format::Human(Style::Colored)), false),
        FormatName::Json => answer(&report.render(Format::Json), true),
        FormatName::Sarif => answer(&report.render(Format::Sarif), true),
        FormatName::Github => print(std::io::stdout(), &report.render(Format::Github)),
    }?;
    if report.has_errors() { Err(Failure::Input) } else { Ok(()) }
}

pub fn options(flags: &CheckSettings, file: &CheckSettings, policy: &Policy) -> CheckOptions {
    let defaults = CheckOptions::default();
    CheckOptions {
        variants: match flags.variants.or(file.variants) {
            Some(VariantsName::Default) => Variants::Default,
            Some(VariantsName::Smart) | None => Variants::Smart,
            Some(VariantsName::All) => Variants::All,
        },
        platforms: match flags.platform.or(file.platform) {
            Some(PlatformName::D3d11) | None => vec![Platform::D3d11],
            Some(PlatformName::Android) => vec![Platform::Android],
            Some(PlatformName::Metal) => vec![Platform::Metal],
            Some(PlatformName::All) => Platform::ALL.into(),
        },
        stereo: flags.stereo || file.stereo,
        gamma: false,
        needs_stereo: policy.deny.contains(&Code::MissingStereo),
        variant_budget: flags.variant_budget.or(file.variant_budget).unwrap_or(defaults.variant_budget),
    }
}

pub fn policy(flags: &CheckSettings, config: &Config) -> Result<Policy, Failure> {
    // What a flag denies, the file cannot allow.
    let allowed_by_file = config.check.allow.iter().filter(|selector| !flags.deny.contains(selector));
    let allow: Vec<_> = flags.allow.iter().chain(allowed_by_file).copied().collect();
    let deny = [&flags.deny[..], &config.check.deny].concat();
    let codes = |selectors: &[Selector]| {
        Code::ALL.iter().copied().filter(|&code| selectors.contains(&Selector::Code(code))).collect()
    };
    let read = |path: PathBuf| {
        let baseline = Disk.read_text(&path).map_err(|error| error.to_string()).and_then(|json| Baseline::parse(&json));
        baseline.map_err(|why| {
            Failure::Usage(format!(
                "cannot read the baseline `{}`: {why}\nhelp: `--format json` writes one",
                path.display()
            ))
        })
    };
    let baseline = flags.baseline.clone().or(config.check.baseline.as_ref().map(|path| config.path(path)));
    Ok(Policy {
        allow: codes(&allow),
        allow_warnings: allow.contains(&Selector::Warnings),
        deny: codes(&deny),
        deny_warnings: deny.contains(&Selector::Warnings),
        baseline: baseline.map(read).transpose()?.unwrap_or_default(),
    })
}
