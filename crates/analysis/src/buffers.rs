//! The files as the editor has them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use shadelab_source::FileSystem;

use crate::hosts::stand_in_text;

pub type Texts = BTreeMap<PathBuf, Arc<str>>;

/// The open files over those on disk. It keeps the paths of the sources that are read or looked for.
pub struct Buffers {
    open: Texts,
    disk: Arc<dyn FileSystem>,
    read: Mutex<BTreeSet<PathBuf>>,
}

impl Buffers {
    pub fn new(open: &Texts, disk: &Arc<dyn FileSystem>) -> Arc<Self> {
        Arc::new(Self { open: open.clone(), disk: disk.clone(), read: Mutex::default() })
    }

    fn note(&self, path: &Path) {
        self.read.lock().expect("inserting does not panic").insert(path.to_owned());
    }

    pub fn take_paths(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.read.lock().expect("inserting does not panic"))
    }
}

impl FileSystem for Buffers {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_start(path, usize::MAX)
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        match self.open.get(path) {
            Some(text) => Ok(text.as_bytes()[..length.min(text.len())].into()),
            None => self.disk.read_start(path, length),
        }
    }

    /// An open file keeps any byte order mark, since the editor counts it.
    fn read_text(&self, path: &Path) -> io::Result<String> {
        self.note(path);
        let held = self.open.get(path).map(|text| text.to_string()).or_else(|| stand_in_text(path));
        held.map_or_else(|| self.disk.read_text(path), Ok)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.note(path);
        self.open.contains_key(path) || self.disk.is_file(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.disk.list(folder)
    }
}
