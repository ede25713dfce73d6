//! What there is to draw: scene files, Unity's primitive meshes, and textures. Nothing here knows of shaders' insides.
//!
//! Values are kept as the author typed them. Whether a colour is converted to linear light is the pipeline's business.

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod camera;
mod environment;
mod expectation;
mod import;
mod light;
mod material;
mod object;
mod parts;
mod picture;
mod primitive;
mod probe;
mod projector;
mod psd;
mod quality;
mod reader;
mod render_texture;
mod scene;
mod texture;
mod transform;
mod value;
mod visibility;

pub use camera::{Camera, Clear, Effect, Projection, Replacement};
pub use environment::{Ambient, Environment, Fog, FogMode, Reflection, Skybox};
pub use expectation::{Expectation, Expected, Variants};
pub use import::{Import, default_texture, load_texture};
pub use light::{Light, LightKind, RenderMode, Shadows};
pub use material::{Material, ShaderSource};
pub use object::{Instance, Lightmap, MeshSource, Object, SortingGroup, Submesh};
pub use picture::{decode_picture, picture_size, read_asset};
pub use primitive::Primitive;
pub use probe::{ProbeUsage, ReflectionProbe};
pub use projector::Projector;
pub use quality::{Anisotropy, Quality, ShadowProjection, ShadowResolution};
pub use reader::unwritten;
pub use render_texture::{Content, Precision, RenderTexture};
pub use scene::{ColorSpace, RenderPath, Scene, parse};
pub use texture::{TextureSource, TextureValue};
pub use transform::{Transform, cube_direction, euler, look_rotation};
pub use value::{Assignment, Value};
pub use visibility::{CastShadows, Layers, Visibility};

/// Something large that is held in memory. Two are equal only if they are the same one.
pub type Shared<T> = by_address::ByAddress<std::sync::Arc<T>>;

pub fn share<T>(value: T) -> Shared<T> {
    std::sync::Arc::new(value).into()
}
