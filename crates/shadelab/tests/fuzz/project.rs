//! What the walks start from.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use image::{ImageFormat, RgbaImage};
use shadelab::extension;

/// Two texels in RGBA, packed, with no layers.
const PSD: &[u8] = b"8BPS\0\x01\0\0\0\0\0\0\0\x04\0\0\0\x01\0\0\0\x02\0\x08\0\x03\0\0\0\0\0\0\0\0\0\0\0\0\0\x01\
    \0\x02\0\x02\0\x02\0\x03\xff\x10\xff\x20\xff\x30\x01\x40\x50";

pub struct Project {
    files: Vec<(&'static str, Vec<u8>)>,
    /// Those that may be `subject.shader`, besides the project's own.
    shaders: Vec<PathBuf>,
}

impl Project {
    pub fn new(more_shaders: Option<&Path>) -> Self {
        let picture = |format| {
            let (mut bytes, texel) = (Cursor::new(Vec::new()), |x, y| [x as u8 * 40, y as u8 * 60, 9, x as u8].into());
            RgbaImage::from_fn(4, 4, texel).write_to(&mut bytes, format).unwrap();
            bytes.into_inner()
        };
        let mut files = vec![("Assets/a.psd", PSD.to_vec()), ("Assets/a.tif", picture(ImageFormat::Tiff))];
        files.extend(["Assets/a.png", "Assets/cube.png"].map(|name| (name, picture(ImageFormat::Png))));
        let texts = [include_str!("shaders.txt"), include_str!("scenes.txt"), include_str!("unity.txt")];
        let texts = texts.iter().flat_map(|text| text.split("=== ").filter_map(|file| file.split_once('\n')));
        files.extend(texts.map(|(name, text)| (name.trim(), text.into())));

        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
        let entries = [&*examples].into_iter().chain(more_shaders).flat_map(Path::read_dir).flatten();
        let mut shaders: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        shaders.retain(|path| extension(path) == "shader");
        shaders.sort();
        Self { files, shaders }
    }

    /// Gives one of the files whose name has one of the endings.
    pub fn copy_to(&self, folder: &Path, endings: &[&str], rng: &mut Rng) -> PathBuf {
        let subject = ("Assets/subject.shader", self.another("subject.shader".as_ref(), rng));
        let mut candidates = Vec::new();
        for (name, content) in self.files.iter().chain([&subject]) {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, content).unwrap();
            if endings.iter().any(|ending| name.ends_with(ending)) {
                // A longer file has more in it to go wrong.
                candidates.extend(vec![path; 1 + content.len() / 1000]);
            }
        }
        rng.choice(candidates).unwrap()
    }

    /// The content of some file of the same kind.
    pub fn another(&self, like: &Path, rng: &mut Rng) -> Vec<u8> {
        let kind = extension(like);
        if kind == "shader" && !self.shaders.is_empty() && rng.u8(..4) > 0 {
            return std::fs::read(rng.choice(&self.shaders).unwrap()).unwrap();
        }
        let own: Vec<_> = self.files.iter().filter(|(name, _)| extension(name.as_ref()) == kind).collect();
        rng.choice(own).unwrap().1.clone()
    }
}
