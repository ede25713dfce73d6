//! What an editor asks about shaders. The answers come from the compiler's own preprocessor, parser and checker.
//!
//! A [`Workspace`] answers questions about a place, and a [`Watcher`] keeps the problems of the open files up to date.
//! Each answer is worked out by a new compiler, which is then dropped, so nothing piles up as a file is edited. Paths
//! are absolute, and offsets count bytes.

mod buffers;
mod complete;
mod cursor;
mod describe;
mod hosts;
mod manual;
mod navigate;
mod outline;
mod references;
mod shaderlab;
mod snapshot;
mod view;
mod watcher;
mod workspace;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub use complete::Completions;
pub use describe::{Description, Kind};
pub use navigate::Signatures;
pub use outline::Entry;
use shadelab_check::{CheckOptions, Policy};
use shadelab_compiler::CompilerOptions;
pub use shadelab_compiler::LIBRARY_FOLDER;
pub use shadelab_source::SourceFile;
use shadelab_source::{SourceMap, Span};
pub use watcher::{Depth, Problem, Watcher};
pub use workspace::{Configure, Workspace};

/// How one shader is compiled and checked.
#[derive(Clone, Default, Debug)]
pub struct Settings {
    pub compiler: CompilerOptions,
    pub check: CheckOptions,
    pub policy: Policy,
}

#[derive(Clone, Debug)]
pub enum Change {
    /// A file is opened or edited, and has this text.
    Text(PathBuf, Arc<str>),
    Closed(PathBuf),
    /// A file is written, made or removed.
    Disk(PathBuf),
}

/// Some of a file. One of shadelab's own has a path in [`LIBRARY_FOLDER`].
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub range: Range<usize>,
}

impl Place {
    /// Generated text stands for what it was generated from.
    fn of(span: Span, sources: &SourceMap) -> Option<Self> {
        let file = sources.file(span)?;
        match file.origin {
            Span::NONE => Some(Self { range: file.range(span), file }),
            origin => Self::of(origin, sources),
        }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range && self.file.path == other.file.path
    }
}
