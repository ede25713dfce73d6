//! Where a name is used: in every pass, under every keyword, and in the other shaders that include its file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shadelab_source::FileSystem;

use crate::cursor::{Cursor, word_at};
use crate::hosts::users;
use crate::snapshot::Snapshot;
use crate::view::View;
use crate::{Description, Kind, Place};

/// How many variants are compiled for the uses in one block or include. For the rest, all its branches are read at once.
const MAX_VIEWS: usize = 8;
/// How many shaders are tried for one that reads a file.
const MAX_HOSTS: usize = 4;

/// Those that the whole of a shader knows by one name, however often they are declared.
fn is_known_by_name(kind: Kind) -> bool {
    matches!(kind, Kind::Uniform | Kind::Property | Kind::Intrinsic | Kind::Macro)
}

impl Snapshot<'_> {
    pub fn references(&self, path: &Path, offset: usize, with_declaration: bool) -> Option<Vec<Place>> {
        let (target, word) = self.describe(path, offset)?;
        let file = self.code(path, offset).map_or(self.file.clone(), |code| code.file);
        let name = &file.text[word];
        (is_known_by_name(target.kind) || (target.place.is_some() && !matches!(target.kind, Kind::File | Kind::Group)))
            .then_some(())?;

        let (mut found, mut others) = (Vec::new(), BTreeMap::<PathBuf, Vec<PathBuf>>::new());
        for (file, hosts) in self.files_to_search(path, name, &target) {
            if hosts.contains(&self.file.path) && self.reads(&file) {
                found.extend(self.uses(&file, name, &target, true));
            } else {
                let reads = |host: &PathBuf| Snapshot::new(self.state, host).is_some_and(|other| other.reads(&file));
                let host = hosts.into_iter().take(MAX_HOSTS).find(|host| *host == file || reads(host));
                host.into_iter().for_each(|host| others.entry(host).or_default().push(file.clone()));
            }
        }
        for (other, files) in others.iter().filter_map(|(host, files)| Some((Snapshot::new(self.state, host)?, files)))
        {
            found.extend(files.iter().flat_map(|file| other.uses(file, name, &target, false)));
        }
        found.retain(|place| with_declaration || Some(place) != target.place.as_ref());
        Some(found)
    }

    /// The files that hold a name, each with the shaders in which it may mean the target.
    fn files_to_search(&self, path: &Path, name: &str, target: &Description) -> BTreeMap<PathBuf, Vec<PathBuf>> {
        let mut files = BTreeMap::from([(path.to_owned(), vec![self.file.path.clone()])]);
        if target.kind == Kind::Local {
            return files;
        }
        let (includes, buffers) = (self.state.includes_around(&self.file.path), self.state.buffers());
        let declaring = target.place.as_ref().filter(|place| !place.file.builtin);
        let mut shaders = declaring.map(|place| users(&includes, &place.file.path)).unwrap_or_default();
        shaders.push(self.file.path.clone());
        for file in includes.keys().filter(|file| *file != path) {
            if buffers.read_text(file).is_ok_and(|text| text.contains(name)) {
                files.insert(
                    file.clone(),
                    users(&includes, file).into_iter().filter(|user| shaders.contains(user)).collect(),
                );
            }
        }
        files
    }

    /// `is_own` says that the target was found in this shader.
    fn uses(&self, path: &Path, name: &str, target: &Description, is_own: bool) -> Vec<Place> {
        let is_root = path == self.file.path;
        let Some(file) = is_root.then(|| self.file.clone()).or_else(|| Some(self.code(path, 0)?.file)) else {
            return Vec::new();
        };
        let by_name = is_own && is_known_by_name(target.kind);
        let is_target = |found: Description| {
            found.name == target.name && ((by_name && is_known_by_name(found.kind)) || found.place == target.place)
        };
        let starts = file.text.match_indices(name).map(|(at, _)| at);
        let words = starts.filter(|&at| word_at(&file.text, at).len() == name.len());
        let words: Vec<_> = words.map(|at| (is_root.then(|| self.block_at(at)).flatten(), at)).collect();
        let mut found = Vec::new();
        for group in words.chunk_by(|a, b| a.0 == b.0) {
            let ((block, first), offsets) = (group[0], group.iter().map(|&(_, at)| at));
            if !by_name && block.zip(target.place.as_ref()).is_some_and(|(block, place)| !self.sees(block, place)) {
                continue;
            }
            let Some(code) = self.code(path, first) else {
                found.extend(offsets.filter(|&at| self.describe_shaderlab(at).is_some_and(|(own, _)| is_target(own))));
                continue;
            };
            let mut views = Vec::new();
            found.extend(offsets.filter(|&at| {
                let cursor = Cursor::new(&code, at);
                !cursor.is_in_text
                    && (target.kind == Kind::Macro || self.find_in(&mut views, &cursor).is_some_and(is_target))
            }));
        }
        found.into_iter().map(|at| Place { file: file.clone(), range: at..at + name.len() }).collect()
    }

    /// What a word means in one of `views`, or else in a new one.
    fn find_in<'a>(&'a self, views: &mut Vec<View<'a>>, cursor: &Cursor) -> Option<Description> {
        // The words of a directive, and a macro's unused arguments, are in no variant's tokens.
        if views.len() <= MAX_VIEWS && !views.iter().any(|view| view.compiles(cursor.start)) {
            let (lens, _) = self.reach(cursor.code, cursor.cut(), &[])?;
            if views.iter().all(|view| view.lens != lens) {
                let unit = if views.len() < MAX_VIEWS { cursor.code.copy() } else { cursor.code.every_branch() };
                views.extend(self.view_with(cursor.code, unit, lens));
            }
        }
        let view = views.iter().find(|view| view.compiles(cursor.start));
        let global = || view.or(views.last()).filter(|_| cursor.owner().is_none())?.named(cursor.text());
        let as_type = || global().filter(|found| found.kind == Kind::Type);
        // The checker has not seen what follows an error in its statement.
        let in_scope = || view.and_then(|_| self.view_at(cursor))?.named(cursor.text());
        views.iter().find_map(|view| view.mentioned(cursor)).or_else(as_type).or_else(in_scope).or_else(global)
    }
}
