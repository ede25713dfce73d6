//! `shadelab render DIR`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use shadelab::gallery::{self, Exhibit};
use shadelab::{Diagnostics, Disk, FileSystem, Overrides, Session, Style, extension, normalize};

use crate::console::{self, Progress};
use crate::files::Files;
use crate::output::Output;
use crate::render::Render;
use crate::{Failure, walk};

const INDEX: &str = "index.html";
const SIZE: [u32; 2] = [256, 256];
/// A sheet is held in memory whole.
const MAX_SHEET_PIXELS: u64 = 1 << 28;

pub fn run(session: &Session, files: &Files, arguments: &Render, overrides: Overrides) -> Result<(), Failure> {
    if arguments.frames.is_some() {
        return Err(Failure::Usage("a gallery has still pictures, so it takes no `--frames`".into()));
    }
    let (root, output) = (normalize(&arguments.input), arguments.output.clone().unwrap_or("gallery".into()));
    let inputs = walk::find(std::slice::from_ref(&arguments.input), &walk::Excluded::default(), is_exhibit)?;
    if inputs.is_empty() {
        return Err(Failure::Usage(format!("there is nothing to draw in `{}`", arguments.input.display())));
    }
    let size = overrides.size.unwrap_or(SIZE);
    let (is_sheet, index) = (extension(&output) == "png", output.join(INDEX));
    if !is_sheet && !output.is_dir() && Output::new(&output, false).is_ok() {
        return Err(Failure::Usage("a gallery is written to a folder, or to one `.png`".into()));
    }
    if is_sheet && inputs.len() as u64 * u64::from(size[0]) * u64::from(size[1]) > MAX_SHEET_PIXELS {
        return Err(Failure::Usage(format!("{} pictures of this size are too many for one sheet", inputs.len())));
    }
    if Disk.read_text(&index).is_ok_and(|page| !page.starts_with(gallery::PAGE_START)) {
        return Err(Failure::Usage(format!("`{}` is there already, and is no gallery", index.display())));
    }

    let (overrides, progress) = (Overrides { size: Some(size), ..overrides }, Progress::new(inputs.len()));
    let unwritten = OnceLock::new();
    let draw = |path: &PathBuf| {
        let mut diagnostics = Diagnostics::default();
        let scene = session.open(path, &overrides, &mut diagnostics);
        let picture = scene.and_then(|scene| {
            let mut renderer = session.renderer(&scene, &mut diagnostics)?;
            let picture = renderer.draw(scene.time, &mut diagnostics)?;
            Some(if is_sheet {
                (Vec::new(), Some(picture.to_image(arguments.alpha)))
            } else {
                (picture.to_png(arguments.alpha), None)
            })
        });
        let input = path.strip_prefix(&root).unwrap_or(path).to_owned();
        let mut exhibit = Exhibit {
            picture: picture.as_ref().map(|_| input.with_added_extension("png")),
            messages: diagnostics.iter().map(|found| found.render(session.sources(), Style::Plain)).collect(),
            input,
        };
        let (png, image) = picture.unwrap_or_default();
        if let Some(name) = exhibit.picture.as_ref().filter(|_| !is_sheet && !arguments.no_output)
            && let Err(failure) = files.write_inside(&output, &[(name, &png)])
        {
            exhibit.picture = None;
            unwritten.get_or_init(|| failure);
        }
        progress.step();
        (exhibit, (image, diagnostics))
    };
    let drawn: Vec<_> = session.install(|| inputs.par_iter().with_max_len(1).map(draw).collect());
    drop(progress);

    let (exhibits, (images, diagnostics)): (Vec<_>, (Vec<_>, Vec<_>)) = drawn.into_iter().unzip();
    // A page holds the warnings, and so many would bury the errors here.
    console::report(diagnostics.iter().flat_map(Diagnostics::iter).filter(|found| found.is_error()), session.sources());
    match (arguments.no_output, is_sheet) {
        (true, _) => {}
        (_, true) => files.write(&output, &gallery::sheet(&images.into_iter().flatten().collect::<Vec<_>>()))?,
        _ => files.write_inside(
            &output,
            &[(INDEX.as_ref(), gallery::page(&title(&arguments.input), &exhibits).as_bytes())],
        )?,
    }
    let drawn = exhibits.iter().filter(|exhibit| exhibit.picture.is_some()).count();
    console::print(std::io::stdout(), &format!("drew {drawn} of {}\n", exhibits.len()))?;
    unwritten.into_inner().map_or(Ok(()), Err)?;
    if drawn == exhibits.len() { Ok(()) } else { Err(Failure::Input) }
}

fn is_exhibit(path: &Path) -> bool {
    ["shader", "mat", "unity"].contains(&&*extension(path)) || walk::is_scene_with(path, "object")
}

fn title(folder: &Path) -> String {
    folder.canonicalize().unwrap_or_default().file_name().unwrap_or_default().to_string_lossy().into_owned()
}
