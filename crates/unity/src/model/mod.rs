//! Models, imported as Unity does: a tree of objects with their meshes and materials, in its left-handed space.

mod corners;
mod fbx;
mod gltf;
mod objects;

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashSet;
use shadelab_scene::{Transform, picture_size};
use shadelab_source::{Code, Diagnostic, Span, extension};

pub use self::objects::listed_ids;
use crate::Assets;
use crate::file::AssetFile;
use crate::geometry::Geometry;
use crate::node::Node;
use crate::texture::Texels;

/// Of the buffers and pictures that a glTF holds or names. One file can be named any number of times.
const MAX_PART_BYTES: usize = 1 << 30;

#[derive(Default)]
struct Model {
    /// The first is the root, and a parent comes before its children.
    parts: Vec<Part>,
    meshes: Vec<(String, Geometry)>,
    surfaces: Vec<Surface>,
    has_lights: bool,
}

#[derive(Default)]
struct Part {
    name: String,
    parent: Option<usize>,
    transform: Transform,
    mesh: Option<usize>,
    /// One for each submesh.
    surfaces: Vec<Option<usize>>,
    /// The part that is each of the mesh's bones.
    bones: Vec<Option<usize>>,
    shape_weights: Vec<f32>,
    is_hidden: bool,
}

/// A material of the model's own, for the Standard shader.
struct Surface {
    name: String,
    color: [f32; 4],
    metallic: f32,
    smoothness: f32,
    opacity: Opacity,
    albedo: Option<Picture>,
    normal_map: Option<Picture>,
    /// Of both pictures.
    tiling: Vec2,
    offset: Vec2,
    /// What the file asks for and Standard is not given.
    left_out: Vec<String>,
}

#[derive(Clone, Copy)]
enum Opacity {
    Opaque,
    Cutout(f32),
    Faded,
}

const DEFAULT_SAMPLING: [u8; 3] = [0, 0, 1];

struct Picture {
    /// The file's name, as the model has it.
    name: String,
    /// Empty unless the model holds the file. Surfaces that have the same picture share it.
    content: Arc<[u8]>,
    /// Unity's numbers for how it wraps along U and V, and for its filter.
    sampling: [u8; 3],
}

pub fn is_model(path: &Path) -> bool {
    matches!(extension(path).as_str(), "fbx" | "obj" | "gltf" | "glb" | "vrm")
}

pub fn import(assets: &Assets, path: &Path) -> Result<AssetFile, Diagnostic> {
    let (bytes, settings) = (assets.read(path)?, assets.import_settings(path, "ModelImporter")?);
    let part_bytes = Cell::new(0);
    let model = match extension(path).as_str() {
        "fbx" | "obj" => fbx::read(assets, path, &bytes, &settings),
        _ => gltf::read(assets, path, &bytes, &part_bytes),
    };
    if part_bytes.get() > MAX_PART_BYTES {
        let message = format!("the parts of `{}` have more than {} MiB", path.display(), MAX_PART_BYTES >> 20);
        return Err(Diagnostic::error(Code::LimitExceeded, Span::NONE, message));
    }
    let refuse =
        |why| Diagnostic::error(Code::UnreadableFile, Span::NONE, format!("cannot load `{}`: {why}", path.display()));
    let model = model.map_err(refuse)?;
    count_texels(&model, path)?;
    Ok(objects::file(assets, path, model, &settings))
}

/// Refuses a model with too many before any is decoded.
fn count_texels(model: &Model, path: &Path) -> Result<(), Diagnostic> {
    let (mut seen, mut texels) = (FxHashSet::default(), Texels::default());
    let pictures = model.surfaces.iter().flat_map(|surface| surface.albedo.iter().chain(&surface.normal_map));
    let mut pictures = pictures.map(|picture| &picture.content).filter(|content| seen.insert(content.as_ptr()));
    pictures.try_for_each(|content| texels.add(picture_size(content, path, Span::NONE).ok(), path, Span::NONE))
}

/// Unity mirrors right-handed models in X.
fn mirrored(Transform { position, rotation, scale }: Transform) -> Transform {
    Transform {
        position: position.with_x(-position.x),
        rotation: glam::quat(rotation.x, -rotation.y, -rotation.z, rotation.w),
        scale,
    }
}

/// Unity has moved some of the importer's settings from one group to another.
fn setting<'a>(settings: &'a Node, key: &str) -> &'a Node {
    let groups = ["meshes", "tangentSpace", "materials"].map(|group| &settings[group][key]);
    groups.into_iter().fold(&settings[key], Node::or)
}
