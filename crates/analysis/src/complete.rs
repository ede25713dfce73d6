//! What can be typed at a place in Cg/HLSL.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;
use shadelab_compiler::{LIGHTING_MODELS, StageKind, TARGETS, library_names, pragma_names, surface_flags};
use shadelab_ir::{Object, Shape, Type};
use shadelab_source::extension;

use crate::cursor::Cursor;
use crate::snapshot::Snapshot;
use crate::{Description, Kind, manual};

const KEYWORDS: &str = "break case cbuffer const continue default discard do else false for if in inout \
    nointerpolation noperspective out return static struct switch true typedef uniform void while";

#[derive(Clone, Default, Debug)]
pub struct Completions {
    /// Each name once, the likeliest first.
    pub items: Vec<Description>,
    /// What an item takes the place of, where that is more than a word.
    pub replaced: Option<Range<usize>>,
    /// Whether typing on may bring up others.
    pub is_partial: bool,
}

impl From<Vec<Description>> for Completions {
    fn from(mut items: Vec<Description>) -> Self {
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(item.name.clone()));
        Self { items, replaced: None, is_partial: false }
    }
}

impl Completions {
    pub(crate) fn replacing(self, replaced: Range<usize>) -> Self {
        Self { replaced: Some(replaced), ..self }
    }
}

pub fn plain(names: impl IntoIterator<Item = impl AsRef<str>>, kind: Kind) -> Vec<Description> {
    names.into_iter().map(|name| Description::new(name.as_ref(), kind, "")).collect()
}

/// The library's helpers and guards are not for shaders to use.
fn is_offered(name: &str) -> bool {
    !name.get(.."shadelab_".len()).is_some_and(|start| start.eq_ignore_ascii_case("shadelab_"))
        && !name.ends_with("_INCLUDED")
}

fn language_words() -> Vec<Description> {
    let sizes = ["", "2", "3", "4", "2x2", "3x3", "3x4", "4x4"];
    let numeric = ["float", "half", "int", "uint", "bool"].map(|kind| sizes.map(|size| format!("{kind}{size}")));
    let objects = Object::NAMED.iter().filter(|(name, object)| *name == object.name() && *object != Object::Effect);
    let types = numeric.as_flattened().iter().map(String::as_str).chain(objects.map(|(name, _)| *name));
    [plain(types, Kind::Type), plain(KEYWORDS.split(' '), Kind::Keyword)].concat()
}

/// The components and their runs, and what can be made of `typed`.
fn swizzles(kind: shadelab_ir::Kind, shape: Shape, typed: &str) -> Vec<Description> {
    let describe =
        |name: &str, length| Description::new(name, Kind::Value, format!("{} {name}", kind.name_in(Shape::of(length))));
    if let Shape::Matrix(rows, columns) = shape {
        return (0..rows * columns)
            .map(|cell| describe(&format!("_m{}{}", cell / columns, cell % columns), 1))
            .collect();
    }
    let mut names = Vec::new();
    for letters in ["xyzw", "rgba"].map(|letters| &letters[..shape.components()]) {
        let runs =
            (1..=letters.len()).flat_map(|length| (length..=letters.len()).map(move |end| &letters[end - length..end]));
        names.extend(runs.map(str::to_owned));
        if typed.chars().all(|letter| letters.contains(letter)) {
            names
                .extend([typed.to_owned()].into_iter().chain(letters.chars().map(|letter| format!("{typed}{letter}"))));
        }
    }
    names.iter().filter(|name| (1..=4).contains(&name.len())).map(|name| describe(name, name.len())).collect()
}

impl Snapshot<'_> {
    pub fn complete(&self, path: &Path, offset: usize) -> Option<Completions> {
        let Some(code) = self.code(path, offset) else {
            return (path == self.file.path).then(|| self.complete_shaderlab(offset));
        };
        let (cursor, offset) = (Cursor::new(&code, offset), code.file.text.floor_char_boundary(offset));
        let items = match cursor.directive_words()[..] {
            ["include" | "include_with_pragmas", ..] => return self.complete_include(&cursor, offset),
            ["pragma", "target", ..] => {
                let typed = code.file.text[..offset].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
                return Some(Completions::from(plain(TARGETS, Kind::Value)).replacing(typed.len()..offset));
            }
            _ if cursor.is_in_text => return None,
            [] if !cursor.directive.is_empty() => manual::DIRECTIVES.descriptions(),
            ["pragma"] => manual::PRAGMAS.explain(pragma_names()),
            ["pragma", name, ref words @ ..] => self.complete_pragma(&cursor, name, words)?,
            ["if" | "elif" | "ifdef" | "ifndef" | "undef", ..] => {
                let mut all = self.view_at(&cursor)?.visible(|name| !name.starts_with("shadelab_"));
                all.retain(|item| item.kind == Kind::Macro);
                [ranked(all), plain(["defined"], Kind::Keyword)].concat()
            }
            ["define"] | ["error" | "warning" | "else" | "endif" | "line", ..] => return None,
            _ if cursor.wants_semantic() => manual::semantics(),
            _ if cursor.wants_attribute() => manual::ATTRIBUTES.descriptions(),
            _ if cursor.owner().is_some() => {
                let view = self.view_at(&cursor)?;
                if let Type::Numeric(kind, shape) = view.index.owner? {
                    let typed = &code.file.text[cursor.word.start..offset];
                    return Some(Completions { is_partial: true, ..swizzles(kind, shape, typed).into() });
                }
                view.visible(is_offered)
            }
            _ => [ranked(self.view_at(&cursor)?.visible(is_offered)), language_words()].concat(),
        };
        Some(items.into())
    }

    fn complete_pragma(&self, cursor: &Cursor, name: &str, words: &[&str]) -> Option<Vec<Description>> {
        let functions = || {
            let (lens, _) = self.reach(cursor.code, cursor.cut(), &[])?;
            let mut all = self.whole_view(cursor.code, lens)?.visible(is_offered);
            all.retain(|item| item.kind == Kind::Function);
            Some(ranked(all))
        };
        let is_stage = StageKind::ALL.iter().any(|stage| stage.name() == name);
        match (name, words) {
            ("surface", [_]) => {
                let own =
                    functions()?.into_iter().filter_map(|item| Some(item.name.strip_prefix("Lighting")?.to_owned()));
                let built_in = LIGHTING_MODELS.map(str::to_owned);
                Some(plain(built_in.into_iter().chain(own.filter(|name| !name.contains('_'))), Kind::Function))
            }
            ("surface", [.., "alpha", ":"]) => Some(plain(["auto", "blend", "fade", "premul"], Kind::Value)),
            ("surface", [.., "decal", ":"]) => Some(plain(["add", "blend"], Kind::Value)),
            ("surface", [.., "exclude_path", ":"]) => Some(plain(["forward", "deferred"], Kind::Value)),
            ("surface", [.., "alphatest" | "tessphong", ":"]) => Some(self.properties()),
            ("surface", [] | [.., ":"]) => functions(),
            ("surface", _) => Some(manual::SURFACE_OPTIONS.explain(surface_flags())),
            (_, []) if is_stage => functions(),
            _ => None,
        }
    }

    fn complete_include(&self, cursor: &Cursor, offset: usize) -> Option<Completions> {
        let file = &cursor.code.file;
        let line = &file.text[file.line_of(offset).1..offset];
        let typed = line.split_once('"').map(|(_, typed)| typed).filter(|typed| !typed.contains('"'))?;
        let (folder, name) = typed.rsplit_once('/').unwrap_or(("", typed));
        let project = self
            .compiler
            .projects
            .root(&file.path)
            .filter(|_| ["Assets", "Packages"].iter().any(|top| folder.starts_with(top)));
        let folder_path = project.as_deref().or(file.path.parent())?.join(folder);
        let files = &self.compiler.files;
        let describe = |name: String| match &*extension(name.as_ref()) {
            "cginc" | "hlsl" | "cg" => Some(Description::new(&name, Kind::File, "")),
            _ => (!name.starts_with('.') && !files.is_file(&folder_path.join(&name)))
                .then(|| Description::new(&name, Kind::Folder, "")),
        };
        let mut items: Vec<_> = files.list(&folder_path).into_iter().filter_map(describe).collect();
        items.extend(plain(library_names().iter().filter(|_| folder.is_empty()), Kind::File));
        Some(Completions::from(items).replacing(offset - name.len()..offset))
    }
}

/// Locals first, then the author's other names, then the rest. Of two with one name, the one that hides stays first.
fn ranked(items: Vec<Description>) -> Vec<Description> {
    let mut items = Completions::from(items).items;
    items.sort_by_cached_key(|item| {
        let is_authors = item.place.as_ref().is_some_and(|place| !place.file.builtin);
        (item.kind != Kind::Local, !is_authors, item.kind != Kind::Intrinsic, item.name.to_lowercase())
    });
    items
}
