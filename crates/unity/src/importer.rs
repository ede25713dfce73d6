use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadelab_scene::{ColorSpace, Material, TextureValue};
use shadelab_source::Diagnostics;

use crate::Assets;
use crate::file::Object;
use crate::guid::Guid;
use crate::node::Reference;
use crate::texture::{Texels, TextureCamera};

/// Tells objects apart.
pub(crate) type Key = (Result<Guid, Arc<Path>>, i64);

impl Reference {
    pub(crate) fn key(&self) -> Key {
        (self.guid.ok_or_else(|| self.from.clone()), self.id)
    }
}

/// Turns assets into the parts of one scene.
pub struct Importer<'a> {
    pub(crate) assets: &'a Assets<'a>,
    pub(crate) space: ColorSpace,
    pub diagnostics: Diagnostics,
    pub(crate) materials: FxHashMap<Key, Option<Material>>,
    pub(crate) textures: FxHashMap<Key, Option<TextureValue>>,
    /// Of the pictures inside models that have been decoded.
    pub(crate) texels: Texels,
    /// Those that materials have named, in the order that they did.
    pub(crate) render_textures: Vec<(PathBuf, Object)>,
    /// Those that draw into render textures, by the identities of the textures' files.
    pub(crate) texture_cameras: FxHashMap<PathBuf, TextureCamera>,
}

impl<'a> Importer<'a> {
    pub fn new(assets: &'a Assets<'a>, space: ColorSpace) -> Self {
        let (diagnostics, materials, textures, texels, render_textures, texture_cameras) = Default::default();
        Self { assets, space, diagnostics, materials, textures, texels, render_textures, texture_cameras }
    }

    pub(crate) fn is_linear(&self) -> bool {
        self.space == ColorSpace::Linear
    }
}
