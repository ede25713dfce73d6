//! Standard output and standard error.

use std::io::{ErrorKind, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use shadelab::{Diagnostic, SourceMap, Style};

use crate::Failure;

/// A run that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub fn report<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>, sources: &SourceMap) {
    for diagnostic in diagnostics {
        complain(&format!("{}\n\n", diagnostic.render(sources, Style::Colored)));
    }
}

/// If standard error cannot be written, there is nowhere to say so.
pub fn complain(text: &str) {
    print(anstream::stderr(), &without_commands(text)).ok();
}

/// Lines in which no character can steer a terminal.
pub fn defused(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// GitHub Actions takes `##[` anywhere in a step's output for a command, and `::` at the start of a line.
pub fn without_commands(text: &str) -> String {
    if std::env::var_os("GITHUB_ACTIONS").is_none() {
        return text.into();
    }
    let is_command = |line: &str| line.trim_start().starts_with("::");
    let plain = |line: &str| if is_command(line) { line.replacen("::", ": :", 1) } else { line.into() };
    text.replace("##[", "## [").split_inclusive('\n').map(plain).collect()
}

/// Prints a command's answer. JSON spells a workflow command so that it reads back the same.
pub fn answer(text: &str, is_json: bool) -> Result<(), Failure> {
    match is_json {
        true => print(std::io::stdout(), &text.replace("##[", "#\\u0023[")),
        false => print(anstream::stdout(), &without_commands(text)),
    }
}

/// A reader that has seen enough, as `head` does, is no failure.
pub fn print(mut output: impl Write, text: &str) -> Result<(), Failure> {
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::Usage(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

/// A bar on standard error, if that is a terminal. It is gone once it is dropped.
pub struct Progress {
    bar: ProgressBar,
    start: Instant,
}

impl Progress {
    pub fn new(length: usize) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}").expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(length as u64), ProgressDrawTarget::hidden()).with_style(style);
        Self { bar, start: Instant::now() }
    }

    pub fn step(&self) {
        if self.bar.is_hidden() && self.start.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(1);
    }
}
