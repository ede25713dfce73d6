//! Draws the planned pictures and judges them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbImage};
use rayon::prelude::*;
use shadelab::scene::{Expected, Scene, decode_picture, read_asset};
use shadelab::{Code, Diagnostic, Diagnostics, FileSystem, Overrides, Picture, Session, Span, extension, identity};

use crate::plan::{Planned, Shot, plan};
use crate::{Case, Encoded, Outcome, Reference, Strictness, Suite, Verdict, compare};

const MAX_NAME_BYTES: usize = 255;
const UPDATE_HINT: &str = "if the new picture is right, run again with `--update`";

/// Runs scene files on all of a session's threads. `references` holds their images, and `done` hears of each scene.
pub fn run(session: &Session, references: &dyn FileSystem, paths: &[PathBuf], done: impl Fn(&Suite) + Sync) -> Outcome {
    let suites =
        paths.par_iter().with_max_len(1).map(|path| suite(session, references, path)).inspect(|suite| done(suite));
    Outcome { suites: session.install(|| suites.collect()) }
}

fn broken(name: &str, span: Span, diagnostics: &Diagnostics) -> Case {
    let verdict = Verdict::Broken(diagnostics.iter().filter(|found| found.is_error()).cloned().collect());
    Case { name: name.into(), span, verdict, picture: None, reference: None, duration: Duration::ZERO }
}

fn suite(session: &Session, references: &dyn FileSystem, path: &Path) -> Suite {
    let mut diagnostics = Diagnostics::default();
    let scene = session.open(path, &Overrides::default(), &mut diagnostics);
    if scene.as_ref().is_some_and(|scene| scene.expectations.is_empty()) {
        let message = format!("`{}` has no `[[expect]]`, so it tests nothing", path.display());
        diagnostics.push(Diagnostic::error(Code::InvalidScene, Span::NONE, message));
    }
    let planned = scene.as_ref().and_then(|scene| Some((scene, plan(session, scene, &mut diagnostics)?)));
    let mut cases = match planned.filter(|(_, planned)| !planned.is_empty()) {
        Some((scene, planned)) => cases(session, references, scene, &planned, &mut diagnostics),
        None => vec![broken("the scene", Span::NONE, &diagnostics)],
    };
    for reference in cases.iter_mut().filter_map(|case| case.reference.as_mut()) {
        reference.protection = protection(session, path, &reference.path);
    }
    let mut warnings = Diagnostics::default();
    warnings.extend(diagnostics.into_iter().filter(|found| !found.is_error()));
    Suite { path: path.to_owned(), cases, warnings }
}

fn protection(session: &Session, scene: &Path, reference: &Path) -> Option<&'static str> {
    if extension(reference) != "png" {
        Some("only a reference that ends in `.png` can be updated")
    } else if reference.iter().any(|name| name.len() > MAX_NAME_BYTES) {
        Some("a file's name may have 255 bytes")
    } else if !session.may_write(scene, reference) {
        Some(
            "a reference outside the scene's folder, project and repository is updated only if a folder that holds it is tested",
        )
    } else {
        None
    }
}

/// In the plan's order. Cases that need the same picture share it.
fn cases(
    session: &Session,
    references: &dyn FileSystem,
    scene: &Scene,
    planned: &[Planned],
    all: &mut Diagnostics,
) -> Vec<Case> {
    let mut shots: Vec<(&Shot, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    for (index, case) in planned.iter().enumerate() {
        let place = *places.entry(case.shot.key()).or_insert_with(|| {
            shots.push((&case.shot, Vec::new()));
            shots.len() - 1
        });
        shots[place].1.push(index);
    }
    // A renderer of its own makes each picture what `render` gives, whatever was drawn before.
    let draw = |(shot, users): &(&Shot, Vec<usize>)| {
        let (start, mut diagnostics) = (Instant::now(), Diagnostics::default());
        let mut renderer = session.renderer(&shot.applied_to(scene), &mut diagnostics);
        let picture = renderer.as_mut().and_then(|renderer| renderer.draw(shot.time, &mut diagnostics));
        let (duration, drawn) =
            (start.elapsed() / users.len() as u32, picture.map(|own| (own, own.to_png(false).into())));
        let case = |&index: &usize| {
            let own = &planned[index];
            let judged = drawn.as_ref().map(|(picture, png)| judge(own, *picture, png, references));
            (
                index,
                Case { duration, ..judged.unwrap_or_else(|| broken(&own.name, own.expectation.span, &diagnostics)) },
            )
        };
        (users.iter().map(case).collect::<Vec<_>>(), diagnostics)
    };
    let (cases, diagnostics): (Vec<_>, Vec<_>) = shots.par_iter().with_max_len(1).map(draw).unzip();
    all.extend(diagnostics.into_iter().flatten());
    cases.into_iter().flatten().collect::<BTreeMap<_, _>>().into_values().collect()
}

fn judge(planned: &Planned, picture: Picture, png: &Encoded, references: &dyn FileSystem) -> Case {
    let (span, own) = (planned.expectation.span, &planned.expectation.value);
    let (name, verdict) = (planned.name.clone(), Verdict::Passed);
    let mut case = Case { name, span, verdict, picture: Some(png.clone()), reference: None, duration: Duration::ZERO };
    match &planned.expected {
        &Expected::Pixel { at: [x, y], .. } if x >= picture.size()[0] || y >= picture.size()[1] => {
            let [width, height] = picture.size();
            case.verdict = case.failure(&format!("it is outside the picture, which is {width}x{height}"), None);
        }
        &Expected::Pixel { at: [x, y], color, alpha } => {
            let wanted: Vec<_> = color.into_iter().chain(alpha).collect();
            let found = &picture.pixel(x, y).map(|byte| f32::from(byte) / 255.0)[..wanted.len()];
            let off = wanted.iter().zip(found).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            // No byte is nearer to a number than half a step.
            if off > own.tolerance.max(0.5 / 255.0) + f32::EPSILON {
                let why = format!(
                    "it is {found:.3?} and not {wanted:?}: off by {off:.3}, where {} is allowed",
                    own.tolerance
                );
                case.verdict = case.failure(&why, None);
            }
        }
        Expected::Image(path) => {
            let strictness = Strictness { tolerance: own.tolerance, outliers: own.outliers };
            case.reference =
                Some(Reference { path: path.clone(), strictness, protection: None, before: None, difference: None });
            match read_asset(references, path, span).and_then(|bytes| decode_picture(&bytes, path, span)) {
                Ok(old) => case.hold_against(
                    &old.into_rgb8(),
                    &DynamicImage::from(picture.to_image(false)).into_rgb8(),
                    UPDATE_HINT,
                ),
                Err(_) if !references.is_file(path) => {
                    case.verdict = case.failure(&format!("there is no `{}` yet", path.display()), Some(UPDATE_HINT));
                }
                Err(error) => case.verdict = case.failure(&error.message, error.hint.as_deref().or(Some(UPDATE_HINT))),
            }
        }
    }
    case
}

fn encoded(picture: &RgbImage, compression: CompressionType) -> Encoded {
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, compression, FilterType::Adaptive);
    picture.write_with_encoder(encoder).expect("memory can be written to");
    png.into()
}

impl Case {
    fn failure(&self, why: &str, hint: Option<&str>) -> Verdict {
        let error = Diagnostic::error(Code::TestFailed, self.span, format!("{}: {why}", self.name));
        Verdict::Failed(Diagnostic { hint: hint.map(str::to_owned), ..error })
    }

    fn hold_against(&mut self, old: &RgbImage, new: &RgbImage, hint: &str) {
        let Some(reference) = &mut self.reference else { return };
        let why = if old.dimensions() != new.dimensions() {
            format!(
                "the picture is {}x{}, and the reference {}x{}",
                new.width(),
                new.height(),
                old.width(),
                old.height()
            )
        } else if let Some(found) = compare(old, new, reference.strictness) {
            let [x, y] = found.worst;
            reference.difference = Some(encoded(&found.map, CompressionType::Fast));
            let (percent, was, is) = ((found.share * 1e4).ceil() / 100.0, old[(x, y)].0, new[(x, y)].0);
            format!("{percent}% of the pixels differ visibly, most at {x},{y}: it was {was:?} and is {is:?}")
        } else {
            return;
        };
        reference.before = Some(encoded(old, CompressionType::Fast));
        self.verdict = self.failure(&why, Some(hint));
    }

    fn decoded(&self) -> Option<RgbImage> {
        Some(image::load_from_memory(self.picture.as_ref()?).ok()?.into_rgb8())
    }
}

impl Outcome {
    /// Accepts the pictures whose references are missing or different, and gives the files to write. Where cases share
    /// a reference, the first sets it and the others must agree.
    pub fn update(&mut self) -> Vec<(PathBuf, Encoded)> {
        let mut sharing = BTreeMap::<_, Vec<_>>::new();
        for case in self.suites.iter_mut().flat_map(|suite| &mut suite.cases) {
            if let Some(reference) = &case.reference {
                sharing.entry(identity(&reference.path)).or_default().push(case);
            }
        }
        let mut files = Vec::new();
        for (path, mut cases) in sharing {
            let Some((first, others)) = cases.split_first_mut() else { continue };
            let hint = format!(
                "`{}` sets this reference; put `{{variant}}` or `{{time}}` in its name to give each case its own",
                first.name
            );
            let protection = first.reference.as_ref().and_then(|reference| reference.protection);
            let new = first.decoded().filter(|_| first.verdict.is_failure() && protection.is_none());
            if let Verdict::Failed(error) = &mut first.verdict {
                error.hint = protection.map(str::to_owned);
            }
            if let Some(new) = &new {
                first.verdict = Verdict::Updated;
                // A reference is kept for years, so its size is worth the time.
                files.push((path, encoded(new, CompressionType::Best)));
            }
            for case in others {
                if let Some((reference, own)) = new.as_ref().zip(case.decoded()) {
                    case.verdict = Verdict::Passed;
                    case.reference.iter_mut().for_each(|old| (old.before, old.difference) = (None, None));
                    case.hold_against(reference, &own, &hint);
                } else if let Verdict::Failed(error) = &mut case.verdict {
                    error.hint = Some(hint.clone());
                }
            }
        }
        files
    }
}
