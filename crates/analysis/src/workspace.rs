//! The open files, and the little that is remembered between questions.

use std::cell::RefCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::ThreadPool;
use rustc_hash::FxHashMap;
use shadelab_compiler::{Compiler, CompilerOptions};
use shadelab_source::FileSystem;

use crate::buffers::{Buffers, Texts};
use crate::hosts::Hosts;
use crate::snapshot::{Lens, Snapshot};
use crate::{Change, Completions, Description, Entry, Place, Settings, Signatures};

/// Gives the settings for a file, or says why it cannot.
pub type Configure = Arc<dyn Fn(&Path) -> Result<Settings, String> + Send + Sync>;

/// Answers questions about files as they stand in an editor, however unfinished.
pub struct Workspace {
    pub(crate) pool: ThreadPool,
    pub(crate) state: State,
}

pub(crate) struct State {
    pub open: Texts,
    disk: Arc<dyn FileSystem>,
    pub configure: Configure,
    /// These have read no source, and know only folders.
    compilers: RefCell<Vec<(CompilerOptions, Compiler)>>,
    pub hosts: RefCell<Hosts>,
    /// For each file, the variant that was last searched for. The next question is likely to be about the same lines.
    pub lenses: RefCell<FxHashMap<PathBuf, Lens>>,
}

impl Workspace {
    /// The threads of `pool` need the deep stacks that the compiler does.
    pub fn new(disk: Arc<dyn FileSystem>, configure: Configure, pool: ThreadPool) -> Self {
        let (open, compilers, hosts, lenses) = Default::default();
        Self { pool, state: State { open, disk, configure, compilers, hosts, lenses } }
    }

    pub fn apply(&mut self, change: Change) {
        self.state.apply(change);
    }

    /// That of an open file.
    pub fn text(&self, path: &Path) -> Option<&Arc<str>> {
        self.state.open.get(path)
    }

    fn ask<T: Send>(&mut self, path: &Path, question: impl FnOnce(&Snapshot) -> Option<T> + Send) -> Option<T> {
        let state = &mut self.state;
        self.pool.install(move || question(&Snapshot::new(state, &state.host(path))?))
    }

    pub fn complete(&mut self, path: &Path, offset: usize) -> Completions {
        self.ask(path, |snapshot| snapshot.complete(path, offset)).unwrap_or_default()
    }

    /// What the name at an offset stands for, and the text of that name.
    pub fn describe(&mut self, path: &Path, offset: usize) -> Option<(Description, Range<usize>)> {
        self.ask(path, |snapshot| snapshot.describe(path, offset))
    }

    /// The forms of the call that an offset is in.
    pub fn signatures(&mut self, path: &Path, offset: usize) -> Option<Signatures> {
        self.ask(path, |snapshot| snapshot.signatures(path, offset))
    }

    /// Where the name at an offset is used, and if asked for, where it is declared.
    pub fn references(&mut self, path: &Path, offset: usize, with_declaration: bool) -> Vec<Place> {
        self.ask(path, |snapshot| snapshot.references(path, offset, with_declaration)).unwrap_or_default()
    }

    pub fn outline(&mut self, path: &Path) -> Vec<Entry> {
        self.ask(path, |snapshot| snapshot.outline(path)).unwrap_or_default()
    }
}

impl State {
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Text(path, text) => match self.open.insert(path.clone(), text.clone()) {
                Some(old) => self.hosts.get_mut().edit(&path, &old, &text),
                // Not every editor tells of changes on disk, so opening a file is a time to look again.
                None => self.forget(),
            },
            Change::Closed(path) => {
                self.open.remove(&path);
                self.lenses.get_mut().remove(&path);
                self.forget();
            }
            Change::Disk(path) if self.open.contains_key(&path) => self.compilers.get_mut().clear(),
            Change::Disk(_) => self.forget(),
        }
    }

    fn forget(&mut self) {
        self.compilers.get_mut().clear();
        self.hosts.take();
    }

    pub fn buffers(&self) -> Arc<Buffers> {
        Buffers::new(&self.open, &self.disk)
    }

    /// One that has read no source yet.
    pub fn compiler(&self, options: &CompilerOptions, buffers: Arc<Buffers>) -> Compiler {
        let mut compilers = self.compilers.borrow_mut();
        let known = compilers.iter().position(|(own, _)| own == options).unwrap_or_else(|| {
            compilers.push((options.clone(), Compiler::new(self.disk.clone(), options.clone())));
            compilers.len() - 1
        });
        compilers[known].1.afresh(buffers)
    }

    /// For questions. Settings that cannot be read are among the file's problems.
    pub fn compiler_for(&self, path: &Path) -> Compiler {
        self.compiler(&(self.configure)(path).unwrap_or_default().compiler, self.buffers())
    }
}
