//! `shadelab export`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shadelab::scene::{Assignment, ColorSpace};
use shadelab::{CompilerOptions, Conventions, Diagnostics, Disk, ExportOptions, FileSystem, Options, Symbol, Target};

use crate::Failure;
use crate::files::{Files, require_file};

#[derive(Args)]
pub struct Export {
    /// A .shader, or a .mat
    pub input: PathBuf,
    /// The language to write
    #[arg(long, value_parser = one_of(&Target::ALL, Target::name))]
    target: Target,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Export only this pass: its number, name or LightMode [default: all]
    #[arg(long)]
    pass: Vec<String>,
    /// Set a property: a number, a list such as 1,0,0,1, a #rrggbb colour or a picture
    #[arg(long, value_name = "_Name=VALUE", value_parser = Assignment::parse)]
    set: Vec<Assignment>,
    /// Enable a keyword of the material's or of the engine's, such as SHADOWS_SCREEN
    #[arg(long, value_name = "K")]
    keyword: Vec<String>,
    /// What depth and Y mean: reversed Z with +Y as the first row, or OpenGL's
    #[arg(long, default_value = "direct3d", value_parser = one_of(&Conventions::ALL, Conventions::name))]
    conventions: Conventions,
    /// gamma or linear [default: the project's, else linear]
    #[arg(long, value_name = "SPACE")]
    color_space: Option<ColorSpace>,
}

fn one_of<T: Copy + Send + Sync>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> {
    let find = move |text: String| all.iter().copied().find(|&own| name(own) == text).ok_or("there is no such choice");
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(find)
}

pub fn run(arguments: Export, compiler: CompilerOptions) -> Result<(), Failure> {
    let Export { input, target, output, pass, set, keyword, conventions, color_space } = arguments;
    require_file(&input)?;
    // A link of this name is replaced, and the file that it leads to is left alone.
    let manifest = output.join("manifest.json");
    if !manifest.is_symlink() && Disk.read_text(&manifest).is_ok_and(|text| !text.contains("\"format_version\"")) {
        return Err(Failure::Usage(format!("`{}` is there already, and is no export's", manifest.display())));
    }
    let keywords = keyword.iter().map(|keyword| Symbol::new(keyword)).collect();
    let options = ExportOptions { target, conventions, passes: pass, properties: set, keywords, color_space };
    let (files, mut diagnostics) = (Arc::new(Files::default()), Diagnostics::default());
    let session = crate::start(files.clone(), Options { compiler, ..Options::default() })?;
    let export = session.export(&input, &options, &mut diagnostics);
    crate::console::report(diagnostics.iter(), session.sources());
    let export = export.ok_or(Failure::Input)?;
    files.write_inside(
        &output,
        &Vec::from_iter(export.files.iter().map(|(name, content)| (name.as_ref(), &content[..]))),
    )
}
