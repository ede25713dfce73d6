//! Compiles Unity shaders: finds includes, reads pragmas, picks variants and runs the HLSL front end with Unity's
//! defines. It also holds the include library.

mod blame;
mod catalog;
mod defines;
mod editing;
mod generate;
mod includes;
mod keywords;
mod packages;
mod platform;
mod pragmas;
mod program;
mod project;
mod select;
mod stage;
mod translate;
mod upgrade;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, Weak};

pub use catalog::is_shader;
pub use generate::{LIGHTING_MODELS, surface_flags};
pub use includes::{LIBRARY_FOLDER, library_names};
pub use keywords::{KeywordSet, SetKind};
pub use platform::Platform;
pub use pragmas::{Pragmas, StageKind, TARGETS, pragma_names};
pub use program::{Program, Variant, gamma_keyword};
pub use project::{Projects, is_tooling};
use rustc_hash::FxHashMap;
pub use select::{SelectedPass, Selection};
use shadelab_hlsl::{SoundItems, Unit};
use shadelab_shaderlab::Shader;
use shadelab_source::{Diagnostic, Diagnostics, FileSystem, SourceFile, SourceMap, Span, read_error_code};
pub use translate::Translator;

#[derive(Clone, Default, PartialEq, Debug)]
pub struct CompilerOptions {
    /// The folder that holds `Assets`. By default it is looked for above each shader.
    pub project: Option<PathBuf>,
    /// Folders that may hold packages and shaders for files that are in no project, such as those being checked.
    pub trees: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    /// Names with their text.
    pub defines: Vec<(String, String)>,
    /// Package names with their folders, for `Packages/NAME/...` includes.
    pub packages: Vec<(String, PathBuf)>,
    /// A Unity install's `CGIncludes`, to use in place of the built-in library.
    pub unity_includes: Option<PathBuf>,
    /// Those of the folders above that a stranger may have named. An include reads only shader sources from them.
    pub untrusted: Vec<PathBuf>,
}

/// Holds every file that it has read, lexed once for all shaders, variants and threads.
pub struct Compiler {
    pub sources: Arc<SourceMap>,
    pub files: Arc<dyn FileSystem>,
    pub projects: Projects,
    options: CompilerOptions,
    includes: includes::Includes,
    /// The passes of a shader share its include blocks, and their tokens go with the last of its programs.
    blocks: Mutex<FxHashMap<Span, Weak<Unit>>>,
    /// What [`Translator::focused`] need not check again.
    sound: Arc<SoundItems>,
    /// The latest reading of each path by [`Self::load_shared`].
    loaded: Mutex<FxHashMap<PathBuf, Loaded>>,
    catalog: catalog::Catalog,
    interruption: Option<Arc<AtomicBool>>,
}

#[derive(Clone)]
struct Loaded {
    file: Arc<SourceFile>,
    shader: Arc<Shader>,
    warnings: Diagnostics,
}

impl Compiler {
    pub fn new(files: Arc<dyn FileSystem>, options: CompilerOptions) -> Self {
        Self {
            sources: Arc::default(),
            projects: Projects { files: files.clone(), options: options.clone(), known: Arc::default() },
            files,
            options,
            includes: includes::Includes::default(),
            blocks: Mutex::default(),
            sound: Arc::default(),
            loaded: Mutex::default(),
            catalog: catalog::Catalog::default(),
            interruption: None,
        }
    }

    /// Reads a text file into the source map. `asked_at` is where an error belongs.
    pub fn read(&self, path: &Path, asked_at: Span) -> Result<Arc<SourceFile>, Diagnostic> {
        let is_library = self
            .options
            .unity_includes
            .as_ref()
            .is_some_and(|folder| path.starts_with(shadelab_source::normalize(folder)));
        self.files.read_text(path).and_then(|text| self.sources.add_input(path, text, is_library)).map_err(|error| {
            Diagnostic::error(read_error_code(&error), asked_at, format!("cannot read `{}`: {error}", path.display()))
        })
    }

    /// Parses a `.shader` file. There is a shader only if its ShaderLab has no error.
    pub fn load(&self, path: &Path, asked_at: Span, diagnostics: &mut Diagnostics) -> Option<Shader> {
        let (file, mut own) = (diagnostics.report(self.read(path, asked_at))?, Diagnostics::default());
        let shader = Some(shadelab_shaderlab::parse(&file, &mut own)).filter(|_| !own.has_errors());
        diagnostics.extend(own);
        shader
    }

    /// As [`Self::load`], but a file that has not changed is parsed only once.
    pub fn load_shared(&self, path: &Path, asked_at: Span, diagnostics: &mut Diagnostics) -> Option<Arc<Shader>> {
        let loaded = || self.loaded.lock().expect("no thread panics while it holds the loaded shaders");
        let known = loaded().get(path).cloned();
        let is_current = |known: &Loaded| self.files.read_text(path).is_ok_and(|text| text == known.file.text);
        if let Some(Loaded { shader, warnings, .. }) = known.filter(is_current) {
            diagnostics.extend(warnings);
            return Some(shader);
        }
        let mut found = Diagnostics::default();
        let shader = self.load(path, asked_at, &mut found).map(Arc::new);
        diagnostics.extend(found.clone());
        let file = self.sources.file(shader.as_ref()?.span)?;
        loaded().insert(path.to_owned(), Loaded { file, shader: shader.clone()?, warnings: found });
        shader
    }

    /// The tokens of some of a file, with old names brought up to date.
    fn unit(file: &SourceFile, span: Span) -> Arc<Unit> {
        let tokens = shadelab_hlsl::lex(&file.text[file.range(span)], span);
        let tokens = if file.builtin { tokens } else { upgrade::upgrade(tokens, file) };
        Arc::new(Unit::new(tokens).of_length(file.range(span).len()))
    }
}
