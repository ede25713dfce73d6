//! What the name after `-o` asks for.

use std::path::{Path, PathBuf};

use shadelab::{AnimationFormat, Picture, extension};

use crate::Failure;

pub enum Output {
    Still(PathBuf, StillFormat),
    Numbered(Pattern, StillFormat),
    Animation(PathBuf, AnimationFormat),
}

#[derive(Clone, Copy)]
pub enum StillFormat {
    Png,
    Exr,
}

impl StillFormat {
    pub fn of(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "png" => Some(Self::Png),
            "exr" => Some(Self::Exr),
            _ => None,
        }
    }

    pub fn encode(self, picture: Picture, alpha: bool) -> Vec<u8> {
        match self {
            Self::Png => picture.to_png(alpha),
            Self::Exr => picture.to_exr(alpha),
        }
    }
}

impl Output {
    pub fn new(path: &Path, is_animated: bool) -> Result<Self, Failure> {
        let wrong = |why| Err(Failure::Usage(format!("`{}` {why}", path.display())));
        let format = match extension(path).as_str() {
            "gif" => return Ok(Self::Animation(path.into(), AnimationFormat::Gif)),
            "apng" => return Ok(Self::Animation(path.into(), AnimationFormat::Apng)),
            _ if let Some(format) = StillFormat::of(path) => format,
            _ => return wrong("must end in `.png`, `.exr`, `.gif` or `.apng`"),
        };
        match (is_animated, Pattern::new(path), format) {
            (false, ..) => Ok(Self::Still(path.into(), format)),
            (true, Some(pattern), _) => Ok(Self::Numbered(pattern, format)),
            (true, None, StillFormat::Png) => Ok(Self::Animation(path.into(), AnimationFormat::Apng)),
            (true, None, StillFormat::Exr) => wrong("holds one frame; number the files, as in `frame-%04d.exr`"),
        }
    }
}

/// A file name with `%d`, `%04d` or `####` where the frame's number goes.
pub struct Pattern {
    path: PathBuf,
    around: [String; 2],
    digits: usize,
}

impl Pattern {
    fn new(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let printf = || {
            let (before, rest) = name.split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            Some((before, if width.is_empty() { 1 } else { usize::from(width.parse::<u8>().ok()?) }, after))
        };
        let hashes = || {
            let (before, rest) = name.split_at(name.find("##")?);
            let after = rest.trim_start_matches('#');
            Some((before, rest.len() - after.len(), after))
        };
        let (before, digits, after) = printf().or_else(hashes)?;
        Some(Self { path: path.into(), around: [before.into(), after.into()], digits })
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        let (digits, [before, after]) = (self.digits, &self.around);
        self.path.with_file_name(format!("{before}{frame:0digits$}{after}"))
    }
}
