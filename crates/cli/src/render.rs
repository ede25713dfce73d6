//! `shadelab render`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};
use shadelab::{Animation, CompilerOptions, CpuOptions, Diagnostics, Options, Overrides, Picture, Session};

use crate::arguments::{Backend, SceneFlags, finite, threads};
use crate::files::{Files, require_file};
use crate::output::{Output, StillFormat};
use crate::{Failure, console, gallery};

/// Flags override what a scene file says.
#[derive(Args)]
pub struct Render {
    /// A .shader, .mat, .unity, .prefab, model or scene .toml, or a folder
    pub input: PathBuf,
    /// A .png, .exr, .gif or .apng; with --frames also numbered files, as in a-%04d.png; for a gallery, a folder or one
    /// .png [default: the input's name, in the current folder; or `gallery`]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub scene: SceneFlags,
    /// Draw both eyes side by side, as single-pass instanced VR does
    #[arg(long)]
    pub stereo: bool,
    /// Keep the alpha channel; otherwise the picture is opaque, as on a screen
    #[arg(long)]
    pub alpha: bool,
    /// Draw and read back every frame, and write nothing: for timing
    #[arg(long, conflicts_with = "output")]
    pub no_output: bool,
    /// How many frames to draw
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub frames: Option<u32>,
    /// Frames for each second of the scene's time
    #[arg(long, value_name = "F", default_value = "30", value_parser = positive)]
    pub fps: f32,
    /// The device that draws
    #[arg(long, value_enum, default_value = "cpu")]
    pub backend: Backend,
    /// How the CPU runs shaders; the picture is the same
    #[arg(long, value_enum, default_value = "jit")]
    pub executor: Executor,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Executor {
    /// Machine code where the processor has AVX2, else the interpreter
    Jit,
    Interpreter,
}

fn positive(text: &str) -> Result<f32, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("write a number above 0")
}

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
    if arguments.output.is_none() && !arguments.no_output && path.with_added_extension("meta").is_file() {
        return Err(Failure::Usage(format!(
            "`{}` is an asset of the project; name the picture with `-o`",
            path.display()
        )));
    }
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
