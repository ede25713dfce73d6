//! Sprites, as rectangles of their textures.

use std::sync::Arc;

use glam::{Vec2, vec2};
use shadelab_device::{Attribute, Mesh, srgb_to_linear};
use shadelab_scene::{Assignment, MeshSource, TextureSource, Value, picture_size, share};
use shadelab_source::{Code, Diagnostic};

use crate::Importer;
use crate::model::listed_ids;
use crate::node::Node;

const MULTIPLE: i64 = 2;
/// By Unity's `SpriteAlignment`. The one after these is a pivot of the author's.
const PIVOTS: [[f32; 2]; 9] =
    [[0.5, 0.5], [0.0, 1.0], [0.5, 1.0], [1.0, 1.0], [0.0, 0.5], [1.0, 0.5], [0.0, 0.0], [0.5, 0.0], [1.0, 0.0]];

impl Importer<'_> {
    /// A sprite renderer's mesh, and the texture that it gives its material.
    pub(super) fn sprite(&mut self, renderer: &Node) -> Option<(MeshSource, Assignment)> {
        let (reference, texture) = (renderer["m_Sprite"].reference()?, self.texture(&renderer["m_Sprite"])?);
        let left_out =
            |why: &str| Diagnostic::warning(Code::LeftOut, reference.span, format!("this sprite is left out: {why}"));
        let TextureSource::File(path) = &texture.source else {
            return self.diagnostics.report(Err(left_out("it is not part of a picture file")));
        };
        let settings = self.diagnostics.report(self.assets.import_settings(path, "TextureImporter"))?;
        let size = self.assets.read(path).and_then(|bytes| picture_size(&bytes, path, reference.span));
        let whole = Vec2::from(self.diagnostics.report(size)?.map(|side| side as f32));

        let name = listed_ids(&settings).find(|(_, id, _)| *id == reference.id).map(|(.., name)| name);
        let is_wanted = |sprite: &&Node| {
            sprite["internalID"].integer() == Some(reference.id) || Some(sprite["name"].text()) == name
        };
        let (corner, size, alignment, pivot, border) = if settings["spriteMode"].integer() == Some(MULTIPLE) {
            let sprite = settings["spriteSheet"]["sprites"].items().iter().find(is_wanted);
            let sprite = self.diagnostics.report(sprite.ok_or_else(|| left_out("its sheet does not list it")))?;
            let size = ["width", "height"].map(|key| sprite["rect"][key].number().unwrap_or(1.0));
            (sprite["rect"].vec2(Vec2::ZERO), size.into(), &sprite["alignment"], &sprite["pivot"], &sprite["border"])
        } else {
            (Vec2::ZERO, whole, &settings["alignment"], &settings["spritePivot"], &settings["spriteBorder"])
        };
        let pivot = alignment.pick(&PIVOTS).map_or(pivot.vec2(Vec2::splat(0.5)), Vec2::from);
        let density = settings["spritePixelsToUnits"].number().filter(|&density| density > 0.0).unwrap_or(100.0);

        // Three columns and rows, of which the middle ones stretch if the sprite is sliced.
        let is_sliced = renderer["m_DrawMode"].is_on();
        let extent = if is_sliced { renderer["m_Size"].vec2(size / density) } else { size / density };
        let [left, bottom, right, top] =
            ["x", "y", "z", "w"].map(|key| border[key].number().filter(|_| is_sliced).unwrap_or(0.0));
        let (before, after) = (vec2(left, bottom), vec2(right, top));
        let squeeze = (extent / ((before + after) / density)).min(Vec2::ONE) / density;
        let flip = Vec2::from(["m_FlipX", "m_FlipY"].map(|key| if renderer[key].is_on() { -1.0 } else { 1.0 }));
        let places =
            [Vec2::ZERO, before * squeeze, extent - after * squeeze, extent].map(|at| (at - pivot * extent) * flip);
        let uvs = [Vec2::ZERO, before, size - after, size].map(|at| (corner + at) / whole);
        let grid = |lines: [Vec2; 4]| (0..16).map(|index| [lines[index % 4].x, lines[index / 4].y, 0.0, 1.0]).collect();

        let mut color = renderer["m_Color"].color([1.0; 4]);
        if self.is_linear() {
            color[..3].iter_mut().for_each(|channel| *channel = srgb_to_linear(*channel));
        }
        let cells = [0, 1, 2, 4, 5, 6, 8, 9, 10].into_iter().filter(|&cell| is_sliced || cell == 5);
        let mesh = Mesh {
            attributes: vec![
                (Attribute::Position, grid(places)),
                (Attribute::Normal, vec![[0.0, 0.0, -1.0, 1.0]; 16]),
                (Attribute::Tangent, vec![[1.0, 0.0, 0.0, -1.0]; 16]),
                (Attribute::Color, vec![color; 16]),
                (Attribute::TexCoord(0), grid(uvs)),
            ],
            indices: cells.flat_map(|cell| [0, 4, 5, 0, 5, 1].map(|step| cell + step)).collect(),
        };
        let main_texture =
            Assignment { name: "_MainTex".into(), span: reference.span, value: Value::Texture(texture.clone()) };
        Some((MeshSource::Memory(share(vec![Arc::new(mesh).into()])), main_texture))
    }
}
