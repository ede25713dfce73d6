//! Passes that cover their target, as `Graphics.Blit` draws them.

use std::sync::{Arc, LazyLock};

use glam::{Mat4, vec3};
use shadelab_device::{Attribute, ColorAttachment, Mesh, MeshId};
use shadelab_source::sym;

use crate::commands::{Batch, Call, Purpose};
use crate::context::Context;
use crate::keywords::Keywords;
use crate::material::Material;
use crate::screen::stereo::set_eye_matrices;
use crate::textures::Texture;
use crate::values::Values;
use crate::view::set_matrices;
use crate::world::object_values;

/// Matrices that stretch the quad over the target, half way between the near and far planes.
static COVERING: LazyLock<Arc<Values>> = LazyLock::new(|| {
    let projection = Mat4::from_translation(vec3(-1.0, 1.0, 0.5)) * Mat4::from_scale(vec3(2.0, -2.0, 0.01));
    let mut values = object_values(Mat4::IDENTITY);
    set_matrices(&mut values, Mat4::IDENTITY, projection);
    set_eye_matrices(&mut values, [Mat4::IDENTITY; 2], projection);
    Arc::new(values)
});

pub fn quad() -> Mesh {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|[x, y]| [x, y, 0.0, 1.0]).to_vec();
    let attributes = vec![(Attribute::Position, corners.clone()), (Attribute::TexCoord(0), corners)];
    Mesh { attributes, indices: vec![0, 1, 2, 0, 2, 3] }
}

/// In clip space.
pub fn triangle() -> Mesh {
    let corners = [[-1.0, -1.0], [-1.0, 3.0], [3.0, -1.0]].map(|[x, y]| [x, y, 0.0, 1.0]).to_vec();
    Mesh { attributes: vec![(Attribute::Position, corners)], indices: vec![0, 1, 2] }
}

/// A material that is run over a whole target.
pub struct Blit {
    pub material: Arc<Material>,
    /// `None` runs all in turn.
    pub pass: Option<usize>,
    pub mesh: MeshId,
}

impl Context<'_> {
    /// A draw of one of a material's passes over the whole of a flipped batch's target.
    pub fn cover(&mut self, material: &Arc<Material>, pass: usize, keywords: Keywords) -> Option<Call> {
        let technique = self.technique(material, material.shader.passes.get(pass)?, keywords)?;
        Some(Call::new(technique, self.quad).with([&*COVERING]))
    }

    /// `source` is `_MainTex`, and `values` are such as a camera's.
    pub fn blit(
        &mut self,
        Blit { material, pass, mesh }: &Blit,
        source: Option<Texture>,
        target: ColorAttachment,
        values: Vec<Arc<Values>>,
    ) {
        let mut own = Values::default();
        if let Some(source) = source {
            own.set_texture(sym!("_MainTex"), source);
        }
        let (own, passes) = (Arc::new(own), pass.map_or(0..material.shader.passes.len(), |pass| pass..pass + 1));
        let calls = passes
            .filter_map(|pass| Some(Call { mesh: *mesh, ..self.cover(material, pass, Keywords::NONE)? }.with([&own])))
            .collect();
        self.record(Batch { calls, purpose: Purpose::Effect, ..Batch::new(vec![target], None, values) });
    }
}
