//! `shadelab test`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use shadelab::{CompilerOptions, Diagnostics, Disk, Options, extension};

use crate::arguments::Backend;
use crate::console::{self, Progress};
use crate::files::{Files, create_folder};
use crate::{Failure, walk};

#[derive(Args)]
pub struct Test {
    /// Scene files with [[expect]] entries, or folders of them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Write the reference images that are missing or different
    #[arg(long)]
    update: bool,
    /// Write a page with each picture before and after, and the difference
    #[arg(long, value_name = "FILE.html", value_parser = |text: &str| ending_in(text, "html"))]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml", value_parser = |text: &str| ending_in(text, "xml"))]
    junit: Option<PathBuf>,
    /// The device that draws
    #[arg(long, value_enum, default_value = "cpu")]
    backend: Backend,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::arguments::threads)]
    threads: Option<NonZeroUsize>,
}

/// A scene that a shell's pattern puts in a report's place must not be overwritten.
fn ending_in(text: &str, ending: &str) -> Result<PathBuf, String> {
    Some(PathBuf::from(text))
        .filter(|path| extension(path) == ending)
        .ok_or_else(|| format!("it must end in `.{ending}`"))
}

pub fn run(arguments: Test, mut compiler: CompilerOptions) -> Result<(), Failure> {
    let Test { paths, update, report, junit, backend, threads } = arguments;
    let scenes = walk::find(&paths, &walk::Excluded::default(), |path| walk::is_scene_with(path, "expect"))?;
    if scenes.is_empty() {
        return Err(Failure::Usage("there is no scene file with an `[[expect]]` there".into()));
    }
    compiler.trees = paths.into_iter().filter(|path| path.is_dir()).collect();
    let files = Arc::new(Files::default());
    let session =
        crate::start(files.clone(), Options { compiler, backend: backend.into(), threads, ..Options::default() })?;
    let progress = Progress::new(scenes.len());
    let mut outcome = shadelab_testing::run(&session, &Disk, &scenes, |_| progress.step());
    drop(progress);

    let references = if update { outcome.update() } else { Vec::new() };
    let report = report.map(|path| (path, outcome.to_html(session.sources()).into_bytes().into()));
    let junit = junit.map(|path| (path, outcome.to_junit(session.sources()).into()));
    let outputs: Vec<_> =
        references.iter().chain(&report).chain(&junit).map(|(path, bytes)| (path.clone(), &**bytes)).collect();
    outputs.iter().filter_map(|(path, _)| path.parent()).try_for_each(create_folder)?;
    files.write_all(&outputs)?;

    let mut lines = String::new();
    for suite in &outcome.suites {
        // The cases of a shader that does not compile all have its errors.
        let mut found = Diagnostics::default();
        found.extend(suite.warnings.iter().chain(suite.cases.iter().flat_map(|case| case.verdict.errors())).cloned());
        console::report(found.iter(), session.sources());
        for case in suite.cases.iter().filter(|case| case.verdict.word() != "passed") {
            let line = format!("{} {}: {}", case.verdict.word(), suite.path.display(), case.name);
            lines += &(shadelab::printable(line) + "\n");
        }
    }
    console::print(std::io::stdout(), &format!("{}{}\n", console::without_commands(&lines), outcome.summary()))?;
    if outcome.has_failures() { Err(Failure::Input) } else { Ok(()) }
}
