//! The files that the paths on a command line stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use shadelab::{Disk, FileSystem, extension, identity, normalize, real_path};
use walkdir::{DirEntry, WalkDir};

use crate::Failure;
use crate::files::require_file;

/// Sets of patterns, each with the folder that it is relative to.
#[derive(Default)]
pub struct Excluded(Vec<(PathBuf, GlobSet)>);

impl Excluded {
    pub fn new(groups: &[(&Path, &Vec<String>)]) -> Result<Self, Failure> {
        let mut sets = BTreeMap::new();
        for &(folder, patterns) in groups {
            for pattern in patterns.iter().map(|pattern| pattern.trim_start_matches("./").trim_end_matches('/')) {
                let rest = pattern.trim_start_matches("../");
                let above = &pattern[..pattern.len() - rest.len()];
                let folder = if Path::new(rest).is_absolute() { PathBuf::new() } else { identity(&folder.join(above)) };
                let glob = GlobBuilder::new(rest).literal_separator(true).build().map_err(unusable)?;
                sets.entry(folder).or_insert_with(GlobSet::builder).add(glob);
            }
        }
        let sets = sets.into_iter().map(|(folder, set)| Ok((folder, set.build().map_err(unusable)?)));
        sets.collect::<Result<_, _>>().map(Self)
    }

    fn has(&self, path: &Path) -> bool {
        self.0.iter().any(|(folder, set)| {
            let path = identity(path);
            set.is_match(path.strip_prefix(folder).unwrap_or(&path))
        })
    }
}

fn unusable(error: globset::Error) -> Failure {
    Failure::Usage(format!("cannot use the patterns to exclude: {error}"))
}

/// Each once, sorted. A file that is named is taken whatever its ending, and even if it is excluded.
pub fn find(paths: &[PathBuf], excluded: &Excluded, is_input: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Failure> {
    let mut found = BTreeMap::new();
    let mut add = |path: &Path| {
        found.entry(path.canonicalize().unwrap_or_else(|_| identity(path))).or_insert_with(|| normalize(path));
    };
    for path in paths {
        if !path.is_dir() {
            require_file(path)?;
            add(path);
            continue;
        }
        // Links that lead to one folder by many ways would multiply the work.
        let mut linked = BTreeSet::new();
        let mut is_repeat = |entry: &DirEntry| {
            entry.path_is_symlink() && entry.file_type().is_dir() && !linked.insert(real_path(entry.path()))
        };
        let is_wanted = |entry: &DirEntry| {
            entry.depth() == 0 || !(is_tooling(entry) || excluded.has(entry.path()) || is_repeat(entry))
        };
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_input(entry.path()) => add(entry.path()),
                Err(error) if error.depth() == 0 => return Err(Failure::Usage(error.to_string())),
                // A folder that cannot be read gets its error as a file would. A link that leads nowhere, or back up,
                // hides no shader.
                Err(error) if error.loop_ancestor().is_none() => {
                    error.path().filter(|path| path.exists()).into_iter().for_each(&mut add);
                }
                _ => {}
            }
        }
    }
    let mut files: Vec<_> = found.into_values().collect();
    files.sort();
    Ok(files)
}

fn is_tooling(entry: &DirEntry) -> bool {
    shadelab::is_tooling(&entry.file_name().to_string_lossy(), || entry.path().with_file_name("Assets").is_dir())
}

/// Whether a file seems to be a scene with a list of tables, such as `object`. Other programs have `.toml` files too,
/// and a broken, misspelt or unreadable scene must count, so that its errors are seen.
pub fn is_scene_with(path: &Path, list: &str) -> bool {
    let openings = [format!("[[{list}]]"), format!("[[{list}s]]"), format!("[{list}]"), format!("{list}=[")];
    let opens_it = |line: &str| {
        let line = line.replace([' ', '\t', '"', '\''], "");
        openings.iter().any(|opening| line.starts_with(opening))
    };
    extension(path) == "toml" && Disk.read_text(path).ok().is_none_or(|text| text.lines().any(opens_it))
}
