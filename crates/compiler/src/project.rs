//! The Unity project that a file is in, and the files of a tree.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use shadelab_source::{FileSystem, folders_above, identity, normalize, place_under, real_path};

use crate::CompilerOptions;
use crate::packages::Package;

/// What Unity generates beside `Assets`.
const GENERATED_FOLDERS: [&str; 4] = ["Library", "Temp", "Logs", "obj"];
/// The endings of most of a project's files. Nobody names a folder so, and asking the disk about each takes long.
const BULK_FILES: [&str; 14] =
    ["png", "jpg", "tga", "tif", "psd", "exr", "mat", "prefab", "asset", "anim", "fbx", "cs", "wav", "ogg"];

/// How far a tree is gone through. What is found in one way is never the answer for the other.
#[derive(Clone, Copy)]
pub(crate) enum Search {
    /// For a shader's own folder, which may be a whole disk.
    Brief,
    Thorough,
}

impl Search {
    /// How many files and folders are looked at, shallowest first.
    fn budget(self) -> usize {
        [10_000, 250_000][self as usize]
    }
}

/// Whether an entry of a folder is hidden or generated, so that no walk goes into it. `is_in_root` tells whether that
/// folder is a project's root.
pub fn is_tooling(name: &str, is_in_root: impl FnOnce() -> bool) -> bool {
    name.starts_with('.') || name == "node_modules" || (GENERATED_FOLDERS.contains(&name) && is_in_root())
}

/// Something found out once for each path. Threads that ask for the same one wait for the first.
pub(crate) struct ByPath<T>(FrozenMap<PathBuf, Box<OnceLock<T>>>);

impl<T> Default for ByPath<T> {
    fn default() -> Self {
        Self(FrozenMap::new())
    }
}

impl<T> ByPath<T> {
    pub fn get(&self, path: &Path, find: impl FnOnce() -> T) -> &T {
        self.0.get(path).unwrap_or_else(|| self.0.insert(path.to_owned(), Box::default())).get_or_init(find)
    }
}

/// Finds the projects, repositories and packages round a file. It reads no shader.
pub struct Projects {
    pub(crate) files: Arc<dyn FileSystem>,
    pub(crate) options: CompilerOptions,
    pub(crate) known: Arc<Known>,
}

#[derive(Default)]
pub(crate) struct Known {
    listings: ByPath<Vec<String>>,
    /// For each [`Search`].
    files: [ByPath<Vec<PathBuf>>; 2],
    pub installed: ByPath<Vec<Package>>,
    pub in_tree: ByPath<Vec<Package>>,
}

impl Projects {
    /// The names in a folder, sorted.
    pub(crate) fn listing(&self, folder: &Path) -> &[String] {
        self.known.listings.get(folder, || {
            let mut names = self.files.list(folder);
            names.sort();
            names
        })
    }

    pub(crate) fn holds(&self, folder: &Path, name: &str) -> bool {
        self.listing(folder).binary_search_by(|own| own.as_str().cmp(name)).is_ok()
    }

    /// The nearest folder above a file that holds `name`.
    pub(crate) fn folder_with(&self, name: &str, file: &Path) -> Option<PathBuf> {
        folders_above(file).find(|folder| self.holds(folder, name))
    }

    /// The Unity project that a file belongs to: the nearest folder above it that holds `Assets`.
    pub fn root(&self, file: &Path) -> Option<PathBuf> {
        self.options.project.clone().or_else(|| self.folder_with("Assets", file))
    }

    /// The folders whose shaders and packages a file may name, nearest first: its project, the trees that it is said
    /// to be in, and its repository.
    pub(crate) fn trees(&self, file: &Path) -> impl Iterator<Item = PathBuf> {
        let whole = identity(file);
        let given = self.options.trees.iter().filter(move |tree| whole.starts_with(identity(tree))).cloned();
        let project = self.root(file);
        let repository = project.is_none().then(|| self.folder_with(".git", file)).flatten();
        project.into_iter().chain(given).chain(repository)
    }

    /// The folders that an input may treat as its own: the one that it is in, its project, its repository or else its
    /// package, and those that the user is working on.
    pub(crate) fn home_folders(&self, input: &Path) -> impl Iterator<Item = PathBuf> {
        let (input, options) = (real_path(input), &self.options);
        let above = |name| self.folder_with(name, &input);
        let around =
            [input.parent().map(Path::to_owned), above("Assets"), above(".git").or_else(|| above("package.json"))];
        let project = options.project.iter().filter(|folder| !options.untrusted.contains(folder));
        around.into_iter().flatten().chain(project.chain(&options.trees).cloned())
    }

    /// Whether an input may have a file written: one in its home folders, and not in `.git`. An input that a link in one
    /// of the [trees](CompilerOptions::trees) has led out of them may not.
    pub fn may_write(&self, input: &Path, output: &Path) -> bool {
        let is_in_a_tree = |resolve: fn(&Path) -> PathBuf| {
            self.options.trees.iter().any(|tree| resolve(input).starts_with(resolve(tree)))
        };
        let is_outside_git = |place: PathBuf| place.iter().all(|name| !name.eq_ignore_ascii_case(".git"));
        (is_in_a_tree(real_path) || !is_in_a_tree(identity))
            && self.home_folders(input).any(|folder| place_under(output, &folder).is_some_and(is_outside_git))
    }

    /// The folders whose assets a file may refer to, nearest first.
    pub fn asset_roots(&self, file: &Path) -> Vec<PathBuf> {
        // Unity does not import a package's `Samples~`, but what is in there belongs together.
        let samples = folders_above(file).find(|folder| folder.as_os_str().as_encoded_bytes().ends_with(b"~"));
        let mut roots: Vec<_> = samples.into_iter().chain(self.trees(file)).collect();
        if roots.is_empty() {
            let is_inside = |folder: &PathBuf| self.files.is_file(&identity(folder).with_added_extension("meta"));
            roots.extend(folders_above(file).find(|folder| !is_inside(folder)));
        }
        roots.extend(self.package_folders(file));
        roots
    }

    /// The files under `root` that Unity would import, shallowest first.
    pub fn files_in(&self, root: &Path) -> &[PathBuf] {
        self.crawl(root, Search::Thorough)
    }

    /// Those that a search comes to. A tree is gone through only once for each.
    pub(crate) fn crawl(&self, root: &Path, search: Search) -> &[PathBuf] {
        let (root, mut budget) = (normalize(root), search.budget());
        self.known.files[search as usize].get(&root, || {
            let (mut found, mut waiting) = (Vec::new(), VecDeque::from([root.clone()]));
            while let Some(path) = waiting.pop_front() {
                let is_bulk = path.extension().is_some_and(|own| BULK_FILES.iter().any(|bulk| own == *bulk));
                let names = if is_bulk || budget == 0 { Vec::new() } else { self.files.list(&path) };
                // Unity does not import what ends in a tilde.
                let is_ignored =
                    |name: &str| is_tooling(name, || path == root) || name.ends_with('~') || name.ends_with(".meta");
                budget = budget.saturating_sub(names.len());
                let kept = names.iter().filter(|name| !is_ignored(name));
                waiting.extend(kept.map(|name| path.join(name)));
                if names.is_empty() {
                    found.push(path);
                }
            }
            found
        })
    }
}
