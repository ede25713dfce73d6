//! Reads Unity's own files (materials, scenes, prefabs, textures, models and settings) into plain scenes.
//!
//! [`Assets`] finds and parses files, each once. An [`Importer`] turns what they hold into the parts of one scene.

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod assets;
mod built_in;
mod file;
mod geometry;
mod guid;
mod importer;
mod material;
mod model;
mod node;
mod resolve;
mod save;
mod scene;
mod serialized_mesh;
mod settings;
mod texture;
mod yaml;

pub use assets::{Assets, Cache};
pub use importer::Importer;
pub use material::SavedMaterial;
pub use save::save_material;
pub use scene::is_scene_file;
pub use settings::{RenderPipeline, Settings};
