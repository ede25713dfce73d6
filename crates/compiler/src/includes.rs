//! Where `#include` looks.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use elsa::sync::FrozenMap;
use include_dir::{Dir, include_dir};
use shadelab_hlsl::{IncludeRequest, Includer, Unit};
use shadelab_source::{Code, Diagnostic, Span, Symbol, folders_above, is_in_sight, is_shader_source, normalize};

use crate::Compiler;
use crate::project::ByPath;

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/includes");
static LIBRARY_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut names: Vec<_> = LIBRARY.files().map(|file| file.path().display().to_string()).collect();
    names.sort();
    names
});

/// The folder that the library's files seem to be in.
pub const LIBRARY_FOLDER: &str = "<built-in>";

/// The library's files that have Unity's names.
pub fn library_names() -> &'static [String] {
    &LIBRARY_NAMES
}

type Units = ByPath<Result<Option<Arc<Unit>>, Diagnostic>>;
type Found = Result<(Arc<Unit>, Option<Diagnostic>), Diagnostic>;

#[derive(Default)]
pub(crate) struct Includes {
    /// By name and chain, since every variant asks the same questions.
    answers: FrozenMap<(Symbol, Vec<Span>), Box<Found>>,
    units: Units,
    library: Arc<Units>,
    spellings: ByPath<Option<PathBuf>>,
}

impl Includes {
    pub fn reloaded(&self) -> Self {
        Self { library: self.library.clone(), ..Self::default() }
    }
}

impl Includer for Compiler {
    fn include(&self, request: IncludeRequest) -> Result<(&Unit, Option<&Diagnostic>), Diagnostic> {
        self.interruption()?;
        let (answers, key) = (&self.includes.answers, (request.name, request.chain.to_vec()));
        let found = answers.get(&key).unwrap_or_else(|| answers.insert(key, Box::new(self.find(request))));
        found.as_ref().map(|(unit, warning)| (&**unit, warning.as_ref())).map_err(Diagnostic::clone)
    }

    fn line(&self, span: Span) -> usize {
        self.sources.locate(span).map_or(0, |location| location.line)
    }
}

impl Compiler {
    /// Unity's users are on file systems that ignore case, so a name in another case is found too, with a warning.
    fn find(&self, request: IncludeRequest) -> Found {
        let (name, asked_at) = (request.name.replace('\\', "/"), request.chain[request.chain.len() - 1]);
        // The library always gets its own files, whatever the project has under their names.
        let from_library = self.sources.file(asked_at).is_none_or(|file| file.builtin);
        let askers = request.chain.iter().rev().filter_map(|&span| self.sources.file(span));
        let askers: Vec<_> =
            askers.filter(|file| !from_library && !file.builtin).map(|file| file.path.clone()).collect();
        let candidates = self.candidates(&name, &askers);
        let spellings: Vec<_> =
            candidates.iter().map(|path| self.includes.spellings.get(path, || self.respell(path))).collect();
        let exact = candidates.iter().zip(&spellings).filter(|(path, spelled)| Some(*path) == spelled.as_ref());
        for (asked, path) in exact.chain(candidates.iter().zip(&spellings)) {
            let path = path.as_ref().unwrap_or(asked);
            if !is_shader_source(path) && self.files.is_file(path) && !self.may_include(path, &askers) {
                let message = format!("`{}` is no shader source, and is hidden or outside the project", path.display());
                let hint = "give it an ending such as `.hlsl`, or add its folder with `-I`";
                return Err(Diagnostic::error(Code::UnreadableFile, asked_at, message).hint(hint));
            }
            if let Some(unit) = self.open(path).map_err(|error| Diagnostic { span: asked_at, ..error })? {
                let wrong = asked.iter().zip(path).find(|(asked, real)| asked != real);
                let warning = wrong.map(|(asked, real)| {
                    let message = format!("`{}` is spelled `{}` on disk", asked.display(), real.display());
                    Diagnostic::warning(Code::IncludeCase, asked_at, message).hint("Unity on Linux will not find it")
                });
                return Ok((unit, warning));
            }
        }
        if let Some((package, _)) = in_package(&name)
            && askers.last().is_some_and(|shader| self.projects.package(package, shader).is_none())
        {
            let hint = format!(
                "name its folder with `--package {package}=DIR`, or open the project in Unity once to fill \
                 `Library/PackageCache`"
            );
            let message = format!("cannot find the package `{package}`");
            return Err(Diagnostic::error(Code::MissingPackage, asked_at, message).hint(hint));
        }
        let near = candidates.iter().flat_map(|path| self.list(path.parent().unwrap_or(path)));
        let near = near.map(String::as_str).filter(|name| is_shader_source(name.as_ref()));
        Err(Diagnostic::error(Code::IncludeNotFound, asked_at, format!("cannot find `{}`", request.name))
            .hint("add its folder with `-I`, or name the project with `--project`")
            .suggest(name.rsplit('/').next().unwrap_or(&name), near))
    }

    /// Whether a file is in one of the folders where an include may have any ending. The shader may be a link to
    /// another project, and the file that asks a stranger's, so it must be at home to both.
    fn may_include(&self, file: &Path, askers: &[PathBuf]) -> bool {
        let options = &self.options;
        let packages = options.packages.iter().map(|(_, folder)| folder);
        let given = options.include_dirs.iter().chain(packages).chain(&options.unity_includes);
        let is_at_home = |asker: Option<&PathBuf>| {
            asker.is_some_and(|asker| self.projects.home_folders(asker).any(|folder| is_in_sight(file, &folder)))
        };
        given.filter(|folder| !options.untrusted.contains(folder)).any(|folder| is_in_sight(file, folder))
            || (is_at_home(askers.first()) && is_at_home(askers.last()))
    }

    /// Beside each open file from the innermost out, in the project and its packages, in the `-I` folders and in the
    /// library.
    fn candidates(&self, name: &str, askers: &[PathBuf]) -> Vec<PathBuf> {
        let mut candidates: Vec<_> = askers.iter().filter_map(|file| Some(file.parent()?.join(name))).collect();
        if let Some(shader) = askers.last() {
            if let Some((package, rest)) = in_package(name) {
                let found = askers.iter().rev().find_map(|from| self.projects.package(package, from));
                candidates.extend(found.map(|package| package.folder.join(rest)));
            }
            let in_project = name.trim_start_matches(['/', '.']);
            match (self.projects.root(shader), in_project.split_once('/')) {
                (Some(root), Some(("Assets" | "Packages", _))) => candidates.push(root.join(in_project)),
                // A repository often holds just a folder from inside `Assets`, or what is in that folder.
                (None, Some(("Assets", inside))) => {
                    let endings = [Some(inside), inside.split_once('/').map(|(_, rest)| rest)].into_iter().flatten();
                    candidates.extend(endings.flat_map(|rest| folders_above(shader).map(move |root| root.join(rest))));
                }
                _ => {}
            }
            candidates.extend(self.options.include_dirs.iter().map(|folder| folder.join(name)));
        }
        candidates.push(self.options.unity_includes.as_deref().unwrap_or(Path::new(LIBRARY_FOLDER)).join(name));
        // The built-in shaders have includes of their own, which no Unity install has.
        candidates.extend(name.starts_with("shadelab/").then(|| Path::new(LIBRARY_FOLDER).join(name)));
        candidates.iter().map(|path| normalize(path)).collect()
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Option<Arc<Unit>>, Diagnostic> {
        let lex = || {
            let file = match path.strip_prefix(LIBRARY_FOLDER) {
                Ok(name) => LIBRARY
                    .get_file(name)
                    .and_then(|file| file.contents_utf8())
                    .map(|text| self.sources.add(path, text.to_owned(), true)),
                Err(_) => self.files.is_file(path).then(|| self.read(path, Span::NONE)).transpose()?,
            };
            Ok(file.map(|file| Self::unit(&file, file.span(0..file.text.len()))))
        };
        let units = if path.starts_with(LIBRARY_FOLDER) { &self.includes.library } else { &self.includes.units };
        units.get(path, lex).clone()
    }

    fn list(&self, folder: &Path) -> &[String] {
        match folder.strip_prefix(LIBRARY_FOLDER) {
            Ok(inside) if inside.as_os_str().is_empty() => &LIBRARY_NAMES,
            Ok(_) => &[],
            Err(_) => self.projects.listing(folder),
        }
    }

    /// The path with each name in the case that it has on disk.
    fn respell(&self, path: &Path) -> Option<PathBuf> {
        path.components().try_fold(PathBuf::new(), |folder, component| match component {
            Component::Normal(name) if name != LIBRARY_FOLDER => {
                let names = self.list(&folder);
                let exact = names.binary_search_by(|own| OsStr::new(own).cmp(name)).ok();
                let index = exact.or_else(|| names.iter().position(|own| name.eq_ignore_ascii_case(own)))?;
                Some(folder.join(&names[index]))
            }
            _ => Some(folder.join(component)),
        })
    }
}

/// The package that a path starts with, and the path inside it.
fn in_package(name: &str) -> Option<(&str, &str)> {
    name.trim_start_matches(['/', '.']).strip_prefix("Packages/")?.split_once('/')
}
