//! What an editor needs of the compiler.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use shadelab_hlsl::Unit;
use shadelab_shaderlab::{Pass, PassKind};
use shadelab_source::{Code, Diagnostic, Diagnostics, FileSystem, Span};

use crate::{Compiler, Program, Projects};

impl Compiler {
    /// One that has read no source, and shares what this one knows of folders, packages, the names of shaders and
    /// sound code.
    pub fn afresh(&self, files: Arc<dyn FileSystem>) -> Self {
        let new = Self::new(files, self.options.clone());
        let projects = Projects { known: self.projects.known.clone(), ..new.projects };
        Self { projects, catalog: self.catalog.afresh(), sound: self.sound.clone(), ..new }
    }

    /// One that reads the author's sources anew. Its spans go on from this one's, and it shares the built-in files, so
    /// what has been compiled of those stays good.
    pub fn reloaded(&self) -> Self {
        let (sources, includes, catalog) = (self.sources.clone(), self.includes.reloaded(), self.catalog.reloaded());
        Self { sources, includes, catalog, ..self.afresh(self.files.clone()) }
    }

    /// While the flag is set, all work fails quickly, and its results mean nothing.
    pub fn interrupted_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { interruption: Some(flag), ..self }
    }

    pub(crate) fn interruption(&self) -> Result<(), Diagnostic> {
        match &self.interruption {
            Some(flag) if flag.load(Ordering::Relaxed) => {
                Err(Diagnostic::error(Code::LimitExceeded, Span::NONE, "this was interrupted"))
            }
            _ => Ok(()),
        }
    }

    /// The one unit that every `#include` of a file gets.
    pub fn included_unit(&self, path: &Path) -> Option<Arc<Unit>> {
        self.open(path).ok()?
    }

    /// The program in which a pass's own code is compiled. There is one whatever errors that code has.
    pub fn authored_program(&self, pass: &Pass) -> Option<Program> {
        let block = pass.block()?;
        let analysed = matches!(pass.kind, PassKind::Surface(_)).then(|| self.surface_program(pass, block));
        analysed.flatten().or_else(|| self.program(block, &pass.settings, &mut Diagnostics::default()))
    }
}
