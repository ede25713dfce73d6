//! Between paths and URIs. The built-in library is in no file, so an editor is sent to a copy in the user's cache.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use gen_lsp_types::{Location, Uri};
use shadelab::editor::{LIBRARY_FOLDER, Place};
use shadelab::normalize;
use url::Url;

use crate::lines::Lines;

static COPIES: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    let cache = named.chain(std::env::home_dir().map(|home| home.join(".cache"))).find(|path| path.is_absolute())?;
    Some(plain(&cache.join("shadelab").join(concat!("library-", env!("CARGO_PKG_VERSION")))))
});

/// Editors differ in the case of a drive's letter.
fn plain(path: &Path) -> PathBuf {
    let path = normalize(path);
    match path.to_str().and_then(|text| text.split_at_checked(2)) {
        Some((drive, rest)) if drive.ends_with(':') => format!("{}{rest}", drive.to_uppercase()).into(),
        _ => path,
    }
}

pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = plain(&Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()?);
    let inside = COPIES.as_ref().and_then(|copies| path.strip_prefix(copies).ok());
    Some(inside.map(|name| Path::new(LIBRARY_FOLDER).join(name)).unwrap_or(path))
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    Some(Uri(Url::from_file_path(path).ok()?.into()))
}

/// It is read-only, since editing it would change nothing.
fn write_copy(path: &Path, text: &str) -> io::Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    let file = draft.persist(path)?;
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(true);
    file.set_permissions(permissions)
}

/// Locates the places of one message.
#[derive(Default)]
pub struct Locator(HashMap<*const str, Option<(Uri, Lines)>>);

impl Locator {
    pub fn locate(&mut self, Place { file, range }: &Place) -> Option<Location> {
        let text: &str = &file.text;
        let find = || {
            let Ok(name) = file.path.strip_prefix(LIBRARY_FOLDER) else { return uri_of(&file.path) };
            let copy = COPIES.as_ref()?.join(name);
            let written = if file.builtin { write_copy(&copy, text) } else { Ok(()) };
            written.map_err(|error| eprintln!("cannot write `{}`: {error}", copy.display())).ok().and(uri_of(&copy))
        };
        let (uri, lines) = self.0.entry(text).or_insert_with(|| Some((find()?, Lines::new(text)))).as_ref()?;
        Some(Location { uri: uri.clone(), range: lines.range(text, range) })
    }
}
