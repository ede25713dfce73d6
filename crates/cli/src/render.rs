//! `shadelab render`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelab::{Animation, CompilerOptions, CpuOptions, Diagnostics, Options, Overrides, Picture, Session};

use crate::arguments::{Executor, Render};
use crate::files::{Files, require_file};
use crate::output::{Output, StillFormat};
use crate::{Failure, console, gallery};

pub fn run(arguments: Render, compiler: CompilerOptions) -> Result<(), Failure> {
    let input = &arguments.input;
    let executor = match arguments.executor {
        Executor::Jit => shadelab::Executor::Jit,
        Executor::Interpreter => shadelab::Executor::Interpreter,
    };
    let compiler = CompilerOptions { trees: input.is_dir().then(|| input.clone()).into_iter().collect(), ..compiler };
    let options = Options {
        compiler,
        backend: arguments.backend.into(),
        cpu: CpuOptions { executor, ..CpuOptions::default() },
        threads: arguments.threads,
    };
    let files = Arc::new(Files::default());
    let session = crate::start(files.clone(), options)?;
    if input.is_dir() {
        return gallery::run(&session, &files, &arguments, overrides(&arguments));
    }
    require_file(input)?;
    let beside = || PathBuf::from(input.file_name().unwrap_or_default()).with_extension("png");
    let path = arguments.output.clone().unwrap_or_else(beside);
    let output = (!arguments.no_output).then(|| Output::new(&path, arguments.frames.is_some())).transpose()?;
    let mut diagnostics = Diagnostics::default();
    let outcome = draw(&session, &files, &arguments, output.as_ref(), &mut diagnostics);
    console::report(diagnostics.iter(), session.sources());
    outcome
}

fn draw(
    session: &Session,
    files: &Files,
    arguments: &Render,
    output: Option<&Output>,
    diagnostics: &mut Diagnostics,
) -> Result<(), Failure> {
    let floats = matches!(output, Some(Output::Still(_, StillFormat::Exr) | Output::Numbered(_, StillFormat::Exr)));
    let scene = session
        .open(&arguments.input, &Overrides { floats, ..overrides(arguments) }, diagnostics)
        .ok_or(Failure::Input)?;
    let mut renderer = session.renderer(&scene, diagnostics).ok_or(Failure::Input)?;
    let (frames, alpha) = (arguments.frames.unwrap_or(1), arguments.alpha);
    let time = |frame| scene.time + frame as f32 / arguments.fps;
    let next = |frame| (frame + 1 < frames).then(|| time(frame + 1));
    let write = |path: &Path, picture: Picture, format: StillFormat| files.write(path, &format.encode(picture, alpha));
    if let Some(&Output::Animation(ref path, format)) = output {
        let animation = Animation { format, size: scene.size, frames, fps: arguments.fps, alpha };
        let file = session.install(|| {
            animation.encode(|frame, take| renderer.draw_before(time(frame), next(frame), diagnostics).map(take))
        });
        return files.write(path, &file.ok_or(Failure::Input)?);
    }
    (0..frames).try_for_each(|frame| {
        let picture = renderer.draw_before(time(frame), next(frame), diagnostics).ok_or(Failure::Input)?;
        match output {
            Some(Output::Still(path, format)) => write(path, picture, *format),
            Some(Output::Numbered(pattern, format)) => write(&pattern.path(frame), picture, *format),
            _ => Ok(()),
        }
    })
}

fn overrides(arguments: &Render) -> Overrides {
    Overrides { stereo: arguments.stereo, ..arguments.scene.overrides() }
}
