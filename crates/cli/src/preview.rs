//! `shadelab preview`.

use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use shadelab::{CompilerOptions, Options};

use crate::arguments::{SceneFlags, threads};
use crate::files::require_file;
use crate::{Failure, console};

const USUAL_PORT: u16 = 7423;

#[derive(Args)]
pub struct Preview {
    /// A .shader, .mat, .unity, .prefab, model or scene .toml
    pub input: PathBuf,
    /// The port of 127.0.0.1 to listen on, or 0 for any [default: 7423, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    threads: Option<NonZeroUsize>,
    #[command(flatten, next_help_heading = "Scene")]
    scene: SceneFlags,
}

pub fn run(Preview { input, port, threads, scene }: Preview, compiler: CompilerOptions) -> Result<(), Failure> {
    require_file(&input)?;
    let preview = shadelab_preview::Preview::bind(port.unwrap_or(USUAL_PORT)).or_else(|error| match error.kind() {
        ErrorKind::AddrInUse if port.is_none() => shadelab_preview::Preview::bind(0),
        _ => Err(error),
    });
    let preview = preview
        .map_err(|error| Failure::Usage(format!("cannot listen on port {}: {error}", port.unwrap_or(USUAL_PORT))))?;
    console::print(std::io::stdout(), &format!("The preview is at {}\n", preview.url()))?;
    let served = preview.serve(&input, scene.overrides(), Options { compiler, threads, ..Options::default() });
    served.map_err(|error| Failure::Usage(format!("the preview has stopped: {error}")))
}
