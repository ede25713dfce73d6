//! Which files an input may lead to. Diagnostics quote what is read, so a stranger's input must not reach a secret.

use std::path::{Path, PathBuf};

use crate::{extension, identity};

const SHADER_SOURCES: [&str; 11] =
    ["cginc", "hlsl", "hlsli", "hlslinc", "cg", "glsl", "glslinc", "fx", "fxh", "compute", "shader"];

pub fn is_shader_source(path: &Path) -> bool {
    SHADER_SOURCES.contains(&&*extension(path))
}

/// With symbolic links resolved, as far as the path is on the disk.
pub fn real_path(path: &Path) -> PathBuf {
    let path = identity(path);
    let resolved = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolved).map_or_else(|| path.clone(), |real| real.components().collect())
}

/// Where a file really is under a folder, if it is.
pub fn place_under(file: &Path, folder: &Path) -> Option<PathBuf> {
    // Under the current folder, the folder itself may be a stranger's link.
    let folder = match identity(folder).strip_prefix(identity(".".as_ref())) {
        Ok(inside) => real_path(".".as_ref()).join(inside),
        Err(_) => real_path(folder),
    };
    real_path(file).strip_prefix(folder).ok().map(Path::to_owned)
}

/// Whether a file really is under a folder, and not in a hidden place there, such as `.git` or `.env`.
pub fn is_in_sight(file: &Path, folder: &Path) -> bool {
    place_under(file, folder).is_some_and(|place| place.iter().all(|name| !name.as_encoded_bytes().starts_with(b".")))
}

/// A link may stand for a file of its own kind, or for any that is in sight from its folder.
pub(crate) fn may_follow(link: &Path) -> bool {
    // Not `real_path`: the system resolves a `..` after the links before it.
    let (Ok(target), Ok(folder)) = (link.canonicalize(), Path::new(".").join(link).with_file_name("").canonicalize())
    else {
        return false;
    };
    let is_alike = match extension(link).as_str() {
        "" => false,
        // Other programs keep their passwords in such files.
        "toml" | "json" => link.file_name() == target.file_name(),
        own => own == extension(&target) || (is_shader_source(link) && is_shader_source(&target)),
    };
    is_alike || is_in_sight(&target, &folder)
}
