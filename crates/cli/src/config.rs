//! `shadelab.toml`, which holds the flags that a project always uses.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use shadelab::{Disk, FileSystem, folders_above, is_in_sight, normalize};

use crate::Failure;
use crate::check::CheckSettings;

const NAME: &str = "shadelab.toml";
const MAX_BYTES: usize = 64 << 10;

/// Its paths are relative to its own folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[serde(skip)]
    pub folder: PathBuf,
    pub project: Option<PathBuf>,
    pub include: Vec<PathBuf>,
    pub define: Vec<Define>,
    pub package: BTreeMap<String, PathBuf>,
    pub unity_includes: Option<PathBuf>,
    pub check: CheckSettings,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Define(pub (String, String));

impl TryFrom<String> for Define {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        crate::arguments::define(&text).map(Self)
    }
}

impl Config {
    /// The nearest one in or above a path. Without one, all is as by default.
    pub fn above(input: &Path) -> Result<Self, Failure> {
        let Some(folder) = folders_above(&input.join(NAME)).find(|folder| folder.join(NAME).is_file()) else {
            return Ok(Self::default());
        };
        let path = folder.join(NAME);
        let unreadable = |why: String| Failure::Usage(format!("cannot read `{}`: {why}", path.display()));
        let text = Disk.read_text(&path).map_err(|error| unreadable(error.to_string()))?;
        if text.len() > MAX_BYTES {
            return Err(unreadable(format!("it is larger than {} KiB", MAX_BYTES >> 10)));
        }
        Ok(Self { folder, ..toml::from_str(&text).map_err(|error| unreadable(error.to_string()))? })
    }

    /// A pull request can change this file, so it cannot vouch for folders beyond its own.
    pub fn folders_outside(&self) -> Vec<PathBuf> {
        let named = self.include.iter().chain(self.package.values()).chain(&self.project).chain(&self.unity_includes);
        named.map(|folder| self.path(folder)).filter(|folder| !is_in_sight(folder, &self.folder)).collect()
    }

    pub fn path(&self, relative: &Path) -> PathBuf {
        normalize(&self.folder.join(relative))
    }
}
