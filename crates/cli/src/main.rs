//! The `shadelab` command. It parses flags, writes files and prints; all else is the library's.

mod arguments;
mod check;
mod config;
mod console;
mod debug;
mod export;
mod files;
mod gallery;
mod lsp;
mod output;
mod preview;
mod render;
mod signals;
mod test;
mod walk;

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use shadelab::{CompilerOptions, Diagnostics, Disk, FileSystem, Options, Session};

use crate::arguments::{Arguments, Command, InspectFormat};
use crate::config::Config;

/// Why a command did not succeed.
enum Failure {
    /// The input has errors, which have been printed.
    Input,
    /// Wrong usage, or a path that cannot be read or written.
    Usage(String),
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Input) => ExitCode::from(1),
        Err(Failure::Usage(message)) => {
            console::complain(&format!("error: {}\n", console::defused(&message)));
            ExitCode::from(2)
        }
    }
}

fn run(Arguments { command, sources }: Arguments) -> Result<(), Failure> {
    let config = Config::above(match &command {
        Command::Render(render) => &render.input,
        Command::Check(check) => check.first_path(),
        Command::Export(export) => &export.input,
        Command::Preview(preview) => &preview.input,
        Command::Debug(debug) => &debug.input,
        Command::Inspect { input, .. } | Command::Expand { input } => input,
        Command::Test(test) => &test.paths[0],
        Command::Lsp { .. } => return lsp::run(sources),
        Command::Completions { shell } => return print_completions(*shell),
    })?;
    let compiler = sources.over(&config);
    match command {
        Command::Render(render) => render::run(render, compiler),
        Command::Check(check) => check::run(check, config, compiler),
        Command::Export(export) => export::run(export, compiler),
        Command::Test(test) => test::run(test, compiler),
        Command::Preview(preview) => preview::run(preview, compiler),
        Command::Debug(debug) => debug::run(debug, compiler),
        Command::Lsp { .. } | Command::Completions { .. } => unreachable!("these take no input, and have run"),
        Command::Expand { input } => {
            let (text, output) = (describe(&input, compiler, Session::expand)?, std::io::stdout());
            // In a file, a shader's text must stay as it is.
            console::print(&output, &if output.is_terminal() { console::defused(&text) } else { text })
        }
        Command::Inspect { input, format } => match (describe(&input, compiler, Session::inspect)?, format) {
            (inspection, InspectFormat::Human) => console::answer(&console::defused(&inspection.to_string()), false),
            (inspection, InspectFormat::Json) => console::answer(&inspection.to_json(), true),
        },
    }
}

fn start(files: Arc<dyn FileSystem>, options: Options) -> Result<Session, Failure> {
    let session = Session::new(files, options).map_err(|error| Failure::Usage(error.to_string()))?;
    if let Some(gpu) = session.gpu() {
        console::complain(&format!("drawing on {gpu}\n"));
    }
    Ok(session)
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "shadelab", &mut script);
    console::print(std::io::stdout(), &String::from_utf8_lossy(&script))
}

/// Asks something about one shader.
fn describe<T>(
    input: &Path,
    compiler: CompilerOptions,
    ask: impl FnOnce(&Session, &Path, &mut Diagnostics) -> Option<T>,
) -> Result<T, Failure> {
    files::require_file(input)?;
    let (session, mut diagnostics) =
        (start(Arc::new(Disk), Options { compiler, ..Options::default() })?, Diagnostics::default());
    let answer = ask(&session, input, &mut diagnostics);
    console::report(diagnostics.iter(), session.sources());
    answer.ok_or(Failure::Input)
}
