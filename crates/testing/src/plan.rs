//! From a scene's expectations to the pictures that must be drawn.

use std::path::{Path, PathBuf};

use shadelab::scene::{Expectation, Expected, Scene, Variants};
use shadelab::{Code, Diagnostic, Diagnostics, KeywordChoice, Session, Span, Spanned, Symbol};

/// How many cases the sweeps of one expectation may make.
const MAX_CASES: usize = 1024;
const MAX_SCENE_CASES: usize = 16_384;

/// How a picture differs from the scene's own.
pub struct Shot {
    pub time: f32,
    enabled: Vec<Symbol>,
    disabled: Vec<Symbol>,
}

pub struct Planned<'a> {
    pub name: String,
    pub expectation: &'a Spanned<Expectation>,
    /// With the time and the variant in its path.
    pub expected: Expected,
    pub shot: Shot,
}

impl Shot {
    /// What tells it from others.
    pub fn key(&self) -> (u32, &[Symbol], &[Symbol]) {
        (self.time.to_bits(), &self.enabled, &self.disabled)
    }

    pub fn applied_to(&self, scene: &Scene) -> Scene {
        let mut scene = Scene { time: self.time, ..scene.clone() };
        scene.keywords.retain(|keyword| !self.disabled.contains(keyword));
        for material in scene.materials_mut() {
            material.keywords.extend(&self.enabled);
            material.disabled_keywords.extend(&self.disabled);
        }
        scene
    }
}

/// There is a plan only if there is no error.
pub fn plan<'a>(session: &Session, scene: &'a Scene, diagnostics: &mut Diagnostics) -> Option<Vec<Planned<'a>>> {
    let sweeps = scene.expectations.iter().any(|own| own.value.variants != Variants::Own);
    let choices = if sweeps { session.keyword_choices(scene, diagnostics)? } else { Vec::new() };
    let (mut planned, mut is_sound) = (Vec::new(), true);
    for expectation in &scene.expectations {
        let own = cases(scene, expectation, &choices).and_then(|own| {
            let message = format!("with this expectation, the scene has more than {MAX_SCENE_CASES} cases");
            let error = Diagnostic::error(Code::LimitExceeded, expectation.span, message);
            if planned.len() + own.len() > MAX_SCENE_CASES { Err(error) } else { Ok(own) }
        });
        let is_refused = own.as_ref().is_err_and(|error| error.code == Code::LimitExceeded);
        is_sound &= diagnostics.report(own).map(|own| planned.extend(own)).is_some();
        if is_refused {
            break;
        }
    }
    is_sound.then_some(planned)
}

fn cases<'a>(
    scene: &Scene,
    expectation: &'a Spanned<Expectation>,
    choices: &[KeywordChoice],
) -> Result<Vec<Planned<'a>>, Diagnostic> {
    let Spanned { value: Expectation { expected, times, variants, .. }, span } = expectation;
    let lists = keyword_lists(variants, choices, *span)?;
    let moments = if times.is_empty() { &[scene.time] } else { &times[..] };
    if lists.len() * moments.len() > MAX_CASES {
        return Err(too_many(*span));
    }
    let mut planned = Vec::new();
    for enabled in &lists {
        // What the sweep turns on elsewhere is off here, and so are the rivals of what is on.
        let rivals = choices.iter().filter(|choice| choice.options.iter().flatten().any(|own| enabled.contains(own)));
        let swept = lists.iter().chain(rivals.flat_map(|choice| &choice.options)).flatten();
        let mut disabled: Vec<_> = swept.copied().filter(|keyword| !enabled.contains(keyword)).collect();
        disabled.sort_by_key(|keyword| keyword.as_str());
        disabled.dedup();
        let words: Vec<_> = enabled.iter().map(|keyword| keyword.as_str()).collect();
        for &time in moments {
            let (expected, mut name) = match expected {
                Expected::Pixel { at: [x, y], .. } => (expected.clone(), format!("pixel {x},{y}")),
                Expected::Image(path) => {
                    let path = filled(path, &words, time);
                    (Expected::Image(path.clone()), path.file_name().unwrap_or_default().display().to_string())
                }
            };
            match variants {
                Variants::Own => {}
                _ if words.is_empty() => name += " with no keyword",
                _ => name += &format!(" with {}", words.join(" ")),
            }
            name.extend((!times.is_empty()).then(|| format!(" at {time} s")));
            let shot = Shot { time, enabled: enabled.clone(), disabled: disabled.clone() };
            planned.push(Planned { name, expectation, expected, shot });
        }
    }
    Ok(planned)
}

fn too_many(span: Span) -> Diagnostic {
    let message = format!("the sweeps of this expectation make more than {MAX_CASES} cases");
    Diagnostic::error(Code::LimitExceeded, span, message).hint("list the variants that matter")
}

fn keyword_lists(variants: &Variants, choices: &[KeywordChoice], span: Span) -> Result<Vec<Vec<Symbol>>, Diagnostic> {
    let invalid = |message: String| Diagnostic::error(Code::InvalidScene, span, message);
    match variants {
        Variants::Own => Ok(vec![Vec::new()]),
        Variants::Listed(lists) => {
            let known = || choices.iter().flat_map(|choice| choice.options.iter().flatten());
            match lists.iter().flatten().find(|&keyword| known().all(|own| own != keyword)) {
                Some(stray) => Err(invalid(format!("no shader of the scene has the keyword `{stray}`"))
                    .suggest(stray, known().map(|own| own.as_str()))),
                None => Ok(lists.clone()),
            }
        }
        Variants::All if choices.iter().all(|choice| !choice.is_authors) => {
            Err(invalid("the scene's shaders have no keywords of their own to sweep".into()))
        }
        Variants::All => {
            choices.iter().filter(|choice| choice.is_authors).try_fold(vec![Vec::new()], |lists, choice| {
                let mut longer = Vec::new();
                for (list, option) in
                    lists.iter().flat_map(|list: &Vec<Symbol>| choice.options.iter().map(move |own| (list, own)))
                {
                    let mut joined = [&list[..], option].concat();
                    // Two passes may offer one keyword in different company.
                    joined.sort_by_key(|keyword| keyword.as_str());
                    joined.dedup();
                    longer.extend((!longer.contains(&joined)).then_some(joined));
                    if longer.len() > MAX_CASES {
                        return Err(too_many(span));
                    }
                }
                Ok(longer)
            })
        }
    }
}

/// A path with `{variant}` and `{time}` filled in.
fn filled(path: &Path, keywords: &[&str], time: f32) -> PathBuf {
    let variant =
        if keywords.is_empty() { "none".into() } else { keywords.join("+").replace(['/', '\\', '.', ':'], "_") };
    let fill = |text: &str| text.replace("{variant}", &variant).replace("{time}", &time.to_string()).into();
    path.to_str().map_or_else(|| path.to_owned(), fill)
}
