use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::privacy::may_follow;
use crate::{Code, normalize};

const MAX_TEXT_SIZE: u64 = 64 << 20;
const MAX_FILE_SIZE: u64 = 1 << 30;

/// The one way that inputs are read, so that an editor's unsaved buffer or a test's text can stand in for a file.
pub trait FileSystem: Send + Sync {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    fn is_file(&self, path: &Path) -> bool;

    /// The names in a folder, sorted; none if it cannot be listed.
    fn list(&self, folder: &Path) -> Vec<String>;

    /// At most the first `length` bytes.
    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = self.read(path)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    fn read_text(&self, path: &Path) -> io::Result<String> {
        let bytes = self.read(path)?;
        within(bytes.len() as u64, MAX_TEXT_SIZE)?;
        Ok(decode(&bytes))
    }
}

fn within(size: u64, most: u64) -> io::Result<()> {
    let error = || io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {} MiB", most >> 20));
    if size > most { Err(error()) } else { Ok(()) }
}

pub fn read_error_code(error: &io::Error) -> Code {
    if error.kind() == io::ErrorKind::FileTooLarge { Code::LimitExceeded } else { Code::UnreadableFile }
}

/// Text as people save it: a byte order mark picks the encoding, and bytes that are not UTF-8 (comments in GBK or
/// Shift-JIS) become replacement characters. A carriage return inside a line becomes a line feed.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
    if text.match_indices('\r').any(|(at, _)| !text[at + 1..].starts_with('\n')) {
        let mend = |line: &str| {
            let body = line.trim_end_matches(['\r', '\n']);
            body.replace('\r', "\n") + &line[body.len()..]
        };
        text = text.split_inclusive('\n').map(mend).collect();
    }
    text
}

/// The machine's own files.
pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_start(path, usize::MAX)
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        let own = path.symlink_metadata()?;
        let metadata = if own.is_symlink() { path.metadata()? } else { own.clone() };
        if metadata.is_dir() {
            return Err(path.read_dir().err().unwrap_or(io::ErrorKind::IsADirectory.into()));
        } else if !metadata.is_file() {
            // A pipe or device could block for ever.
            return Err(io::Error::other("not a regular file"));
        } else if own.is_symlink() && !may_follow(path) {
            return Err(io::Error::other("it is a link to another kind of file, elsewhere"));
        }
        within(metadata.len().min(length as u64), MAX_FILE_SIZE)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length.min(metadata.len() as usize))?;
        std::fs::File::open(path)?.take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }
}

/// Files held in memory.
#[derive(Default, Clone)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    pub fn with(mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> Self {
        self.0.insert(normalize(path.as_ref()), content.into());
        self
    }
}

impl FileSystem for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(&normalize(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(&normalize(path))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let folder = normalize(folder);
        let inside = self.0.keys().filter_map(|path| path.strip_prefix(&folder).ok()?.iter().next()?.to_str());
        let mut names: Vec<_> = inside.map(str::to_owned).collect();
        names.dedup();
        names
    }
}
