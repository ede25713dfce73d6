//! Pictures that a user hands over, as files in a folder that no disk has.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use shadelab_scene::picture_size;
use shadelab_source::{FileSystem, Span, extension};

const FOLDER: &str = "<dropped>";
/// A picture has a path under this name too, with import settings that make a cube of it.
const AS_CUBE: &str = "cube";
const CUBE_SETTINGS: &str = "TextureImporter:\n  textureShape: 2\n";

/// How large a picture file may be. Of all together, the oldest are forgotten past four times this.
pub const MAX_PICTURE_BYTES: usize = 128 << 20;

struct Picture {
    number: u32,
    name: String,
    bytes: Vec<u8>,
}

pub struct Dropped {
    others: Arc<dyn FileSystem>,
    pictures: Mutex<VecDeque<Picture>>,
}

impl Dropped {
    pub fn over(others: Arc<dyn FileSystem>) -> Self {
        Self { others, pictures: Mutex::default() }
    }

    fn pictures(&self) -> MutexGuard<'_, VecDeque<Picture>> {
        self.pictures.lock().expect("no thread panics while it holds the pictures")
    }

    pub fn add(&self, name: &str, bytes: Vec<u8>) -> Result<u32, String> {
        let name =
            Path::new(name).file_name().filter(|_| extension(name.as_ref()) != "meta").unwrap_or("picture".as_ref());
        if bytes.len() > MAX_PICTURE_BYTES {
            return Err(format!("`{}` is larger than {} MiB", name.display(), MAX_PICTURE_BYTES >> 20));
        }
        picture_size(&bytes, name.as_ref(), Span::NONE).map_err(|error| error.message)?;
        let mut pictures = self.pictures();
        let number = pictures.back().map_or(1, |last| last.number + 1);
        pictures.push_back(Picture { number, name: name.to_string_lossy().into(), bytes });
        while pictures.iter().map(|picture| picture.bytes.len()).sum::<usize>() > 4 * MAX_PICTURE_BYTES {
            pictures.pop_front();
        }
        Ok(number)
    }

    pub fn path(&self, number: u32, as_cube: bool) -> Option<PathBuf> {
        let name = self.pictures().iter().find(|picture| picture.number == number)?.name.clone();
        Some([FOLDER, &number.to_string(), if as_cube { AS_CUBE } else { "flat" }, &name].iter().collect())
    }

    pub fn holds(path: &Path) -> bool {
        path.starts_with(FOLDER)
    }

    pub fn is_cube(path: &Path) -> bool {
        Self::holds(path) && path.parent().is_some_and(|folder| folder.ends_with(AS_CUBE))
    }

    fn content(&self, path: &Path) -> Option<Vec<u8>> {
        if extension(path) == "meta" {
            return Self::is_cube(path).then(|| CUBE_SETTINGS.into());
        }
        let number: u32 = path.iter().nth(1)?.to_str()?.parse().ok()?;
        self.pictures().iter().find(|picture| picture.number == number).map(|picture| picture.bytes.clone())
    }
}

impl FileSystem for Dropped {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if Self::holds(path) {
            self.content(path).ok_or(io::ErrorKind::NotFound.into())
        } else {
            self.others.read(path)
        }
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        match Self::holds(path) {
            true => self.read(path).map(|bytes| bytes[..length.min(bytes.len())].to_vec()),
            false => self.others.read_start(path, length),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        if Self::holds(path) { self.content(path).is_some() } else { self.others.is_file(path) }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.others.list(folder)
    }
}

#[cfg(test)]
mod tests {
    use shadelab_source::MemoryFiles;

    use super::*;

    #[test]
    fn a_picture_may_be_too_large_and_the_oldest_are_forgotten() {
        // Zeros that are never touched take no memory.
        let picture = |length| {
            let mut tga = vec![0; length];
            tga[..18].copy_from_slice(&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8]);
            tga
        };
        let dropped = Dropped::over(Arc::new(MemoryFiles::default()));
        assert!(dropped.add("a.tga", picture(MAX_PICTURE_BYTES + 1)).unwrap_err().contains("larger than 128 MiB"));
        let numbers = [(); 5].map(|()| dropped.add("a.tga", picture(MAX_PICTURE_BYTES)).unwrap());
        assert_eq!(numbers.map(|number| dropped.path(number, false).is_some()), [false, true, true, true, true]);
    }
}
