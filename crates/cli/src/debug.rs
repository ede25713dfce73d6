//! `shadelab debug`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{ArgGroup, Args};
use shadelab::debug::{Detail, Watch};
use shadelab::{CompilerOptions, Diagnostics, FileSystem, Options, Session, Style, extension};

use crate::arguments::{InspectFormat, SceneFlags};
use crate::files::{Files, require_file};
use crate::output::StillFormat;
use crate::{Failure, console};

#[derive(Args)]
#[command(group = ArgGroup::new("question").required(true).args(["pixel", "nan", "show"]))]
pub struct Debug {
    /// A .shader, .mat, .unity, .prefab, model or scene .toml
    pub input: PathBuf,
    /// Tell of each draw that touched this pixel, counted from the top left, and of every value on the way
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pixel: Option<[u32; 2]>,
    /// With --pixel: also the vertex program, at each corner of the triangle
    #[arg(long, conflicts_with_all = ["nan", "show"])]
    vertices: bool,
    /// With --pixel: also the insides of the include library, built-in shaders and generated passes
    #[arg(long, conflicts_with_all = ["nan", "show"])]
    library: bool,
    /// Find the first NaN or infinity, and the operation that made it
    #[arg(long)]
    nan: bool,
    /// Paint an expression over the picture, with the value that it has at --line
    #[arg(long, value_name = "EXPR", requires = "line", allow_hyphen_values = true)]
    show: Option<String>,
    /// A line of the input if that is a .shader, or of any shader or include
    #[arg(long, value_name = "[FILE:]N", conflicts_with_all = ["pixel", "nan"], value_parser = line)]
    line: Option<(Option<PathBuf>, usize)>,
    /// With --show: a .png, or an .exr for the exact values [default: the input's name with -show.png]
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["pixel", "nan"])]
    output: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "human")]
    format: InspectFormat,
    #[command(flatten, next_help_heading = "Scene")]
    scene: SceneFlags,
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let pair = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pair.ok_or("write a column and a row, such as 256,128")
}

fn line(text: &str) -> Result<(Option<PathBuf>, usize), &'static str> {
    let (file, number) = text.rsplit_once(':').map_or((None, text), |(file, number)| (Some(file.into()), number));
    Ok((file, number.parse().map_err(|_| "write a line's number, or a file, `:` and the number")?))
}

pub fn run(arguments: Debug, compiler: CompilerOptions) -> Result<(), Failure> {
    require_file(&arguments.input)?;
    let files = Arc::new(Files::default());
    let watch = arguments.watch(files.clone())?.map(Arc::new);
    let inputs = watch.clone().map_or(files.clone() as Arc<dyn FileSystem>, |watch| watch);
    let (session, mut diagnostics) =
        (crate::start(inputs, Options { compiler, ..Options::default() })?, Diagnostics::default());
    let answer = arguments.answer(&session, &files, watch.as_deref(), &mut diagnostics);
    console::report(diagnostics.iter(), session.sources());
    console::answer(&answer?, matches!(arguments.format, InspectFormat::Json))
}

impl Debug {
    fn watch(&self, files: Arc<Files>) -> Result<Option<Watch>, Failure> {
        let Some((expression, (file, line))) = self.show.as_ref().zip(self.line.as_ref()) else { return Ok(None) };
        let file = file.as_ref().or((extension(&self.input) == "shader").then_some(&self.input));
        let file =
            file.ok_or_else(|| Failure::Usage(format!("say which file the line is in: `--line FILE:{line}`")))?;
        Watch::new(files, file, *line, expression).map(Some).map_err(Failure::Usage)
    }

    fn answer(
        &self,
        session: &Session,
        files: &Files,
        watch: Option<&Watch>,
        diagnostics: &mut Diagnostics,
    ) -> Result<String, Failure> {
        let scene = session.open(&self.input, &self.scene.overrides(), diagnostics).ok_or(Failure::Input)?;
        let mut renderer = session.renderer(&scene, diagnostics).ok_or(Failure::Input)?;
        let (sources, is_json) = (session.sources(), matches!(self.format, InspectFormat::Json));
        if let Some(pixel @ [x, y]) = self.pixel {
            let [width, height] = scene.size;
            if x >= width || y >= height {
                return Err(Failure::Usage(format!("the picture is {width}x{height}, and has no pixel {x},{y}")));
            }
            let detail = Detail { vertices: self.vertices, library: self.library };
            let history = renderer.pixel_history(scene.time, pixel, detail, diagnostics).ok_or(Failure::Input)?;
            return Ok(if is_json { format!("{:#}\n", history.to_json(sources)) } else { history.to_text(sources) });
        }
        let Some(watch) = watch else {
            return Ok(match (renderer.find_not_finite(scene.time, diagnostics).ok_or(Failure::Input)?, is_json) {
                (Some(found), true) => format!("{:#}\n", found.to_json(sources)),
                (Some(found), false) => found.to_diagnostic(sources).render(sources, Style::Colored) + "\n",
                (None, true) => "null\n".into(),
                (None, false) => "no NaN or infinity arises\n".into(),
            });
        };
        let beside = || format!("{}-show.png", self.input.file_stem().unwrap_or_default().display()).into();
        let path = self.output.clone().unwrap_or_else(beside);
        let misnamed = || Failure::Usage(format!("`{}` must end in `.png` or `.exr`", path.display()));
        let format = StillFormat::of(&path).ok_or_else(misnamed)?;
        let painting = renderer.paint(scene.time, watch, diagnostics).ok_or(Failure::Input)?;
        // An EXR's alpha says where there are values.
        files.write(&path, &format.encode(painting.picture(), matches!(format, StillFormat::Exr)))?;
        Ok(if is_json { format!("{:#}\n", painting.to_json()) } else { painting.to_text() })
    }
}
