//! The disk, under two promises: an input is never overwritten, and an output is written whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use shadelab::{Disk, FileSystem, extension, real_path};

use crate::Failure;
use crate::signals::uninterrupted;

/// A path on the command line that cannot be read is wrong usage.
pub fn require_file(input: &Path) -> Result<(), Failure> {
    let unreadable = |why: &dyn std::fmt::Display| Failure::Usage(format!("cannot read `{}`: {why}", input.display()));
    if !input.metadata().map_err(|error| unreadable(&error))?.is_file() {
        return Err(unreadable(&"it is not a file"));
    }
    std::fs::File::open(input).map(drop).map_err(|error| unreadable(&error))
}

#[derive(Default)]
pub struct Files {
    inputs: Mutex<Vec<PathBuf>>,
    /// What came on standard input, and the path that it stands in for.
    pub piped: Option<(PathBuf, Vec<u8>)>,
}

impl FileSystem for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.inputs.lock().expect("pushing does not panic").push(path.to_owned());
        self.piped.iter().find(|(own, _)| own == path).map_or_else(|| Disk.read(path), |(_, bytes)| Ok(bytes.clone()))
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        Disk.read_start(path, length)
    }

    fn is_file(&self, path: &Path) -> bool {
        Disk.is_file(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}

impl Files {
    pub fn write(&self, path: &Path, content: &[u8]) -> Result<(), Failure> {
        self.write_all(&[(path.to_owned(), content)])
    }

    /// For names that come from an input. No link that is in the folder already leads one of them out of it.
    pub fn write_inside(&self, folder: &Path, files: &[(&Path, &[u8])]) -> Result<(), Failure> {
        create_folder(folder)?;
        let folder = folder.canonicalize().map_err(|error| unwritable(folder, error))?;
        let place = |&(name, content): &(&Path, _)| {
            let path = folder.join(name);
            let parent = real_path(path.parent().unwrap_or(&folder));
            if !parent.starts_with(&folder) {
                return Err(unwritable(&path, io::Error::other("a link leads it out of the folder")));
            }
            create_folder(&parent).map(|()| (parent.join(name.file_name().unwrap_or_default()), content))
        };
        self.replace(&files.iter().map(place).collect::<Result<Vec<_>, _>>()?)
    }

    /// Through a link, the file that it names is replaced, and not the link.
    pub fn write_all(&self, files: &[(PathBuf, &[u8])]) -> Result<(), Failure> {
        let follow = |path: &Path| match path.canonicalize().or_else(|_| std::path::absolute(path))? {
            real if extension(&real) == extension(path) => Ok(real),
            _ => Err(io::Error::other("it is a link to another kind of file")),
        };
        let place = |(path, content): &(PathBuf, _)| Ok((follow(path).map_err(|why| unwritable(path, why))?, *content));
        self.replace(&files.iter().map(place).collect::<Result<Vec<_>, _>>()?)
    }

    /// No file is replaced until all have been written.
    fn replace(&self, files: &[(PathBuf, &[u8])]) -> Result<(), Failure> {
        uninterrupted(|| {
            let drafts =
                files.iter().map(|(path, content)| self.draft(path, content).map_err(|error| unwritable(path, error)));
            let mut drafts = drafts.collect::<Result<Vec<_>, _>>()?.into_iter().zip(files);
            drafts.try_for_each(|(draft, (path, _))| draft.persist(path).map_err(|error| unwritable(path, error.error)))
        })
    }

    fn draft(&self, path: &Path, content: &[u8]) -> io::Result<tempfile::TempPath> {
        let is_this = |input: &PathBuf| input.canonicalize().is_ok_and(|input| input == path);
        // Whatever its name, a file that is not there yet is no input.
        if path.exists() && self.inputs.lock().expect("pushing does not panic").iter().any(is_this) {
            return Err(io::Error::other("it is an input of this command"));
        } else if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // A name that the system refuses would otherwise fail only after other files have been replaced.
        path.try_exists()?;
        // Opened as any other file is, so that its permissions are the usual ones.
        let folder = path.parent().unwrap_or(path);
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
        draft.write_all(content)?;
        Ok(draft.into_temp_path())
    }
}

pub fn create_folder(path: &Path) -> Result<(), Failure> {
    let plain = |error: io::Error| if path.is_file() { io::ErrorKind::NotADirectory.into() } else { error };
    std::fs::create_dir_all(path).map_err(|error| unwritable(path, plain(error)))
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::Usage(format!("cannot write `{}`: {error}", path.display()))
}
