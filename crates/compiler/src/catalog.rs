//! Finds shaders by the names that they declare. Nothing is listed or read until a name is asked for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use shadelab_shaderlab::{Shader, Text};
use shadelab_source::{Code, Diagnostic, Diagnostics, SourceMap, Span, extension, identity, normalize};

use crate::Compiler;
use crate::project::{ByPath, Search};

static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");
static BUILT_IN: LazyLock<Index> = LazyLock::new(Index::built_in);

/// The folder that the built-in shaders seem to be in.
const BUILT_IN_FOLDER: &str = "<built-in>/shaders";
/// Where Unity 5 moved the shaders that had short names, such as `Diffuse`.
const LEGACY_PREFIX: &str = "Legacy Shaders/";
/// How much of a file is read to find its name, in turn. Nearly all have it in the first lines.
const HEAD_SIZES: [usize; 3] = [1 << 10, 16 << 10, 4 << 20];

#[derive(Default)]
pub(crate) struct Catalog {
    /// For each [`Search`].
    indices: Arc<[ByPath<Index>; 2]>,
    parsed: ByPath<Parsed>,
    built_in: Arc<ByPath<Parsed>>,
}

impl Catalog {
    pub fn afresh(&self) -> Self {
        Self { indices: self.indices.clone(), ..Self::default() }
    }

    pub fn reloaded(&self) -> Self {
        Self { built_in: self.built_in.clone(), ..self.afresh() }
    }
}

/// The files of one tree that declare each name.
#[derive(Default)]
struct Index(BTreeMap<String, Vec<PathBuf>>);

/// As much of a shader as could be parsed, and what is wrong with it.
struct Parsed {
    shader: Arc<Shader>,
    errors: Vec<Diagnostic>,
}

impl Compiler {
    /// The shader that `name` means in the file `from`: one in its project or under its folder, else a built-in one,
    /// else one in its repository or in a package. It may have errors of its own.
    pub fn find_shader(&self, name: &str, from: &Path) -> Option<Arc<Shader>> {
        self.find_parsed(name, from).map(|parsed| parsed.shader.clone())
    }

    /// One of Unity's own, whatever the project has under its name.
    pub fn built_in_shader(&self, name: &str) -> Option<Arc<Shader>> {
        self.catalog_entry(BUILT_IN.nearest(name, BUILT_IN_FOLDER.as_ref())?).shader.clone().into()
    }

    /// Every name that [`Self::find_shader`] knows, for suggestions.
    pub fn shader_names(&self, from: &Path) -> Vec<&str> {
        let indices = self.near_indices(from).chain(self.far_indices(from));
        let names = indices.flat_map(|index| index.0.keys());
        names.flat_map(|name| std::iter::once(name.as_str()).chain(name.strip_prefix(LEGACY_PREFIX))).collect()
    }

    /// The shader that a name written in some file means, if there is one and its ShaderLab has no error.
    pub fn load_named(&self, name: &Text, diagnostics: &mut Diagnostics) -> Option<Arc<Shader>> {
        let from = self.sources.file(name.span).map_or_else(|| BUILT_IN_FOLDER.into(), |file| file.path.clone());
        let parsed = diagnostics.report(self.find_parsed(&name.value, &from).ok_or_else(|| {
            Diagnostic::error(Code::UnknownShader, name.span, format!("no shader is named `{}`", name.value))
                .hint("if it is in another folder, name the folder that holds both with `--project`")
                .suggest(&name.value, self.shader_names(&from))
        }))?;
        diagnostics.extend(parsed.errors.iter().cloned());
        parsed.errors.is_empty().then(|| parsed.shader.clone())
    }

    fn find_parsed(&self, name: &str, from: &Path) -> Option<&Parsed> {
        let near = |name: &str| self.near_indices(from).find_map(|index| index.nearest(name, from));
        let path = near(name)
            .or_else(|| near(&format!("{LEGACY_PREFIX}{name}")))
            .or_else(|| self.far_indices(from).find_map(|index| index.nearest(name, from)))?;
        Some(self.catalog_entry(path))
    }

    fn catalog_entry(&self, path: &Path) -> &Parsed {
        let parsed = if path.starts_with(BUILT_IN_FOLDER) { &self.catalog.built_in } else { &self.catalog.parsed };
        parsed.get(path, || self.parse_found(path))
    }

    /// The built-in shaders always get each other, whatever the project has under their names.
    fn near_indices(&self, from: &Path) -> impl Iterator<Item = &Index> {
        let authored = Some(from).filter(|from| !from.starts_with(BUILT_IN_FOLDER));
        let project = authored.and_then(|from| self.projects.root(from)).map(|root| (root, Search::Thorough));
        let folder = authored.and_then(Path::parent).map(|folder| (folder.to_owned(), Search::Brief));
        let own = project.into_iter().chain(folder).map(|(root, search)| self.index(&root, search));
        own.chain(std::iter::once_with(|| &*BUILT_IN))
    }

    /// A repository can be large, and is looked through only for a name that is nowhere nearer.
    fn far_indices(&self, from: &Path) -> impl Iterator<Item = &Index> {
        let trees = (!from.starts_with(BUILT_IN_FOLDER)).then(|| self.projects.trees(from)).into_iter().flatten();
        trees.chain(self.projects.package_folders(from)).map(|root| self.index(&root, Search::Thorough))
    }

    fn index(&self, root: &Path, search: Search) -> &Index {
        let root = normalize(root);
        self.catalog.indices[search as usize].get(&root, || {
            let mut index = Index::default();
            for path in self.projects.crawl(&root, search).iter().filter(|path| is_shader(path)) {
                index.add(path, |size| self.files.read_start(path, size).ok());
            }
            index
        })
    }

    fn parse_found(&self, path: &Path) -> Parsed {
        let embedded = path.strip_prefix(BUILT_IN_FOLDER).ok().and_then(|name| SHADERS.get_file(name)?.contents_utf8());
        let file = match embedded {
            Some(text) => Ok(self.sources.add(path, text.to_owned(), true)),
            None => self.read(path, Span::NONE),
        };
        let mut diagnostics = Diagnostics::default();
        let shader = diagnostics.report(file).map(|file| shadelab_shaderlab::parse(&file, &mut diagnostics));
        let errors = diagnostics.into_iter().filter(Diagnostic::is_error).collect();
        Parsed { shader: Arc::new(shader.unwrap_or_default()), errors }
    }
}

impl Index {
    fn built_in() -> Self {
        let (mut index, mut folders) = (Self::default(), vec![&SHADERS]);
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files().filter(|file| is_shader(file.path())) {
                let head = |size: usize| Some(file.contents()[..size.min(file.contents().len())].to_vec());
                index.add(&Path::new(BUILT_IN_FOLDER).join(file.path()), head);
            }
        }
        index
    }

    /// `head` gives at most so many of the file's first bytes.
    fn add(&mut self, path: &Path, head: impl Fn(usize) -> Option<Vec<u8>>) {
        let declared_name = |size| {
            let file = SourceMap::default().add(path, shadelab_source::decode(&head(size)?), false);
            shadelab_shaderlab::parse_name(&file).filter(|name| !name.is_empty())
        };
        if let Some(name) = HEAD_SIZES.into_iter().find_map(declared_name) {
            self.0.entry(name).or_default().push(path.to_owned());
        }
    }

    /// Of the files that declare a name, the one that shares the longest path with `from`, and then the shallowest.
    fn nearest(&self, name: &str, from: &Path) -> Option<&Path> {
        let (paths, from) = (self.0.get(name)?, identity(from));
        let unshared = |path: &&PathBuf| {
            from.iter().count() - identity(path).iter().zip(&from).take_while(|(own, other)| own == other).count()
        };
        paths.iter().min_by_key(unshared).map(PathBuf::as_path)
    }
}

pub fn is_shader(path: &Path) -> bool {
    extension(path) == "shader"
}
