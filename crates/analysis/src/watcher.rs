//! Keeps the problems of the open files up to date.
//!
//! An edit is followed by a quick check of a few variants: the default one, one that compiles the edited line, and
//! those in which something was last wrong. A thorough check, which is that of `shadelab check`, can follow in a pause.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use shadelab_check::{CheckOptions, Checker, Finding, Variants, check_with};
use shadelab_compiler::{LIBRARY_FOLDER, Platform};
use shadelab_source::{Code, Diagnostic, Severity, SourceMap, Span, Symbol, extension};

use crate::cursor::Cursor;
use crate::hosts::is_stand_in;
use crate::snapshot::Snapshot;
use crate::workspace::State;
use crate::{Change, Place, Workspace};

/// How many variants with findings a quick check compiles again.
const MAX_REMEMBERED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Depth {
    Quick,
    Thorough,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub place: Place,
    pub severity: Severity,
    pub code: Code,
    /// With the variant and the hint on lines of their own.
    pub message: String,
    pub notes: Vec<(Place, String)>,
}

pub struct Watcher {
    workspace: Workspace,
    interruption: Arc<AtomicBool>,
    /// By shader.
    reviews: BTreeMap<PathBuf, Review>,
    /// Where the last edit ends.
    edit: Option<(PathBuf, usize)>,
    has_changed: bool,
}

#[derive(Default)]
struct Review {
    due: Option<Depth>,
    /// The open files that are seen from its shader, which may be one of them.
    guests: Vec<PathBuf>,
    /// The files whose changes call for another check.
    read: BTreeSet<PathBuf>,
    problems: Vec<Problem>,
    /// Of the variants that had findings.
    keywords: Vec<Vec<Symbol>>,
}

impl Review {
    /// Those that it has problems in.
    fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.problems.iter().map(|problem| problem.place.file.path.clone())
    }
}

/// Where the part of `new` ends that differs from `old`.
fn end_of_edit(old: &str, new: &str) -> usize {
    let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    new.len() - old.bytes().skip(start).rev().zip(new.bytes().skip(start).rev()).take_while(|(a, b)| a == b).count()
}

impl Watcher {
    pub fn new(workspace: Workspace) -> Self {
        Self { workspace, interruption: Arc::default(), reviews: BTreeMap::new(), edit: None, has_changed: false }
    }

    /// Setting this ends a [step](Self::step) early, with its work still due. It stays set until it is cleared.
    pub fn interruption(&self) -> Arc<AtomicBool> {
        self.interruption.clone()
    }

    pub fn apply(&mut self, change: Change) {
        let (Change::Text(path, _) | Change::Closed(path) | Change::Disk(path)) = &change;
        let old = self.workspace.text(path);
        if let Change::Text(_, new) = &change {
            self.edit = Some((path.clone(), old.map_or(0, |old| end_of_edit(old, new))));
        }
        for review in self.reviews.values_mut() {
            match &change {
                Change::Disk(_) if old.is_some() => review.due = review.due.or(Some(Depth::Thorough)),
                Change::Disk(_) => review.due = Some(Depth::Quick),
                _ if review.read.contains(path) => review.due = Some(Depth::Quick),
                _ => {}
            }
        }
        self.has_changed = true;
        self.workspace.apply(change);
    }

    /// What the next step would do, if anything is left.
    pub fn due(&self) -> Option<Depth> {
        self.has_changed.then_some(Depth::Quick).or_else(|| self.reviews.values().filter_map(|review| review.due).min())
    }

    /// Checks one shader at most, and gives all the problems of each file that this bears on.
    pub fn step(&mut self) -> BTreeMap<PathBuf, Vec<Problem>> {
        let touched = if std::mem::take(&mut self.has_changed) { self.find_hosts() } else { self.check_next() };
        touched.into_iter().map(|path| (path.clone(), self.problems(&path))).collect()
    }

    /// Keeps a review for each shader that an open file is seen from. Gives the files that lose problems.
    fn find_hosts(&mut self) -> BTreeSet<PathBuf> {
        let Workspace { pool, state } = &mut self.workspace;
        let hosts = pool.install(move || {
            let checked =
                state.open.keys().filter(|path| !path.starts_with(LIBRARY_FOLDER) && extension(path) != "compute");
            checked.map(|path| (path.clone(), state.host(path))).collect::<Vec<_>>()
        });
        let mut old = std::mem::take(&mut self.reviews);
        old.values_mut().for_each(|review| review.guests.clear());
        for (path, host) in hosts {
            let review = self.reviews.entry(host).or_insert_with_key(|host| old.remove(host).unwrap_or_default());
            if review.read.insert(path.clone()) {
                review.due = Some(Depth::Quick);
            }
            review.guests.push(path);
        }
        old.values().flat_map(Review::files).collect()
    }

    /// The shader that is being edited goes first. Gives the files whose problems may have changed.
    fn check_next(&mut self) -> BTreeSet<PathBuf> {
        let Self { workspace: Workspace { pool, state }, interruption, reviews, edit, .. } = self;
        let edit_in = |review: &Review| edit.as_ref().filter(|(path, _)| review.guests.contains(path));
        let due = reviews.iter_mut().filter(|(_, review)| review.due.is_some());
        let next = due.min_by_key(|(_, review)| (review.due, edit_in(review).is_none()));
        // A check that panics is not tried again before the next change.
        let Some((depth, shader, review)) =
            next.and_then(|(shader, review)| Some((review.due.take()?, shader, review)))
        else {
            return BTreeSet::new();
        };
        let (edit, mut also, flag) = (edit_in(review), review.keywords.clone(), &*interruption);
        let mut checked = pool.install(move || {
            also.extend(edit.and_then(|(path, offset)| keywords_at(state, shader, path, *offset)));
            check(state, shader, depth, &also, flag)
        });
        if interruption.load(Ordering::Relaxed) {
            review.due = Some(depth);
            return BTreeSet::new();
        }
        // An include may be read only by variants that were not checked this time.
        checked.read.extend(review.guests.iter().cloned());
        let touched = review.files().chain(checked.files()).chain(review.guests.iter().cloned()).collect();
        *review = Review { guests: std::mem::take(&mut review.guests), ..checked };
        touched
    }

    /// Each once, from all shaders. Those found in a text that has been edited since would be out of place.
    fn problems(&self, path: &Path) -> Vec<Problem> {
        let (text, mut seen) = (self.workspace.text(path), BTreeSet::new());
        let current = |review: &Review, own: &Problem| {
            review.due != Some(Depth::Quick) || text.is_none_or(|text| **text == *own.place.file.text)
        };
        let all = self.reviews.values().flat_map(|review| review.problems.iter().map(move |own| (review, own)));
        let own = all.filter(|(review, own)| own.place.file.path == path && current(review, own)).map(|(_, own)| own);
        own.filter(|own| seen.insert((own.place.range.start, own.message.lines().next()))).cloned().collect()
    }
}

/// Those of a variant that compiles a place.
fn keywords_at(state: &State, shader: &Path, path: &Path, offset: usize) -> Option<Vec<Symbol>> {
    // Most shaders have no conditional, and are spared the search.
    state.open.get(path).filter(|text| path != shader || text[..text.floor_char_boundary(offset)].contains("#if"))?;
    let snapshot = Snapshot::new(state, shader)?;
    let code = snapshot.code(path, offset)?;
    Some(snapshot.reach(&code, Cursor::new(&code, offset).cut(), &[])?.0.keywords)
}

fn check(state: &State, shader: &Path, depth: Depth, also: &[Vec<Symbol>], interruption: &Arc<AtomicBool>) -> Review {
    let (settings, buffers) = ((state.configure)(shader), state.buffers());
    let unreadable = settings.as_ref().err().map(|why| Diagnostic::error(Code::UnreadableFile, Span::NONE, why));
    let settings = settings.unwrap_or_default();
    let compiler = state.compiler(&settings.compiler, buffers.clone()).interrupted_by(interruption.clone());
    let variants = if depth == Depth::Quick { Variants::Default } else { settings.check.variants };
    let options = Checker::new(&compiler).in_project(shader, &CheckOptions { variants, ..settings.check });
    let mut checked = check_with(&compiler, shader, &options, also);
    settings.policy.apply(&mut checked, &compiler.sources);
    checked.findings.extend(unreadable.map(Finding::from));

    let mut keywords = Vec::new();
    checked.findings.sort_by_key(|finding| !finding.diagnostic.is_error());
    for finding in checked.findings.iter().filter(|finding| !finding.keywords.is_empty()) {
        if keywords.len() < MAX_REMEMBERED && !keywords.contains(&finding.keywords) {
            keywords.push(finding.keywords.clone());
        }
    }
    // What has no place, or one in a shader that only stands in, goes to the top of the file that is open.
    let top = || {
        let path = if is_stand_in(shader) { shader.with_extension("") } else { shader.to_owned() };
        let text = state.open.get(&path).map(|text| text.to_string()).unwrap_or_default();
        Place { file: compiler.sources.add(path, text, false), range: 0..0 }
    };
    let problems =
        checked.findings.into_iter().flat_map(|finding| problems(finding, shader, &compiler.sources, &top)).collect();
    Review {
        due: (depth == Depth::Quick).then_some(Depth::Thorough),
        guests: Vec::new(),
        read: buffers.take_paths(),
        problems,
        keywords,
    }
}

/// A finding at its place, and for an error in an include also at the shader's `#include`.
fn problems(finding: Finding, shader: &Path, sources: &SourceMap, top: &dyn Fn() -> Place) -> Vec<Problem> {
    let Finding {
        diagnostic: Diagnostic { mut severity, code, span, mut message, hint, mut notes },
        keywords,
        platform,
    } = finding;
    let place = |span| Place::of(span, sources).filter(|place| !is_stand_in(&place.file.path));
    if !keywords.is_empty() {
        message +=
            &format!("\nin the variant with {}", keywords.iter().map(|own| own.as_str()).collect::<Vec<_>>().join(" "));
    }
    if platform != Platform::D3d11 {
        message += &format!("\non {}", platform.name());
    }
    message.extend(hint.map(|hint| format!("\nhelp: {hint}")));
    if is_stand_in(shader) {
        match code {
            Code::UndeclaredIdentifier | Code::UnknownType | Code::Redefinition if place(span).is_some() => {
                severity = Severity::Warning;
                message += "\nno shader includes this file, so it is checked alone";
            }
            _ if place(span).is_none() && code != Code::UnreadableFile => return Vec::new(),
            _ => {}
        }
    }
    let spelled = sources.word_at(span.in_macro());
    notes.splice(..0, spelled.map(|span| (span, "it comes from this macro".to_owned())));
    let notes: Vec<_> = notes.into_iter().filter_map(|(span, note)| Some((place(span)?, note))).collect();
    let own = Problem { place: place(span).unwrap_or_else(top), severity, code, message, notes };
    let path = &own.place.file.path;
    let at_include = own.notes.iter().rfind(|(place, _)| place.file.path == shader);
    let echo = at_include.filter(|_| path != shader && severity == Severity::Error).map(|(place, _)| Problem {
        place: place.clone(),
        message: format!("in `{}`: {}", path.file_name().unwrap_or_default().display(), own.message),
        notes: vec![(own.place.clone(), "the error is here".to_owned())],
        ..own
    });
    [own].into_iter().chain(echo).collect()
}
