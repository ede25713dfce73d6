//! Render textures, and Custom Render Textures.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use shadelab_device::MAX_SIZE;
use shadelab_scene::{
    Assignment, Camera, Clear, Content, Layers, Material, Precision, RenderPath, RenderTexture, Scene, TextureSource,
    TextureValue, Value,
};
use shadelab_shaderlab::TextureKind;
use shadelab_source::{Code, Diagnostic, Span, Spanned, identity};

use super::with_sampling;
use crate::Importer;
use crate::file::Object;

/// Unity's `TextureDimension` for a flat texture.
const FLAT: i64 = 2;

pub(crate) struct TextureCamera {
    pub camera: Camera,
    /// A lower one draws first.
    pub depth: f32,
    pub path: RenderPath,
}

impl Importer<'_> {
    pub(super) fn name_render_texture(&mut self, path: PathBuf, object: Object) -> Result<TextureSource, String> {
        if object.fields["m_Dimension"].integer().is_some_and(|dimension| dimension != FLAT) {
            return Err("only flat render textures are drawn".into());
        }
        if object.fields["m_MipMap"].is_on() {
            let message = format!("`{}` is drawn without its mipmaps", path.display());
            self.diagnostics.push(Diagnostic::warning(Code::LeftOut, object.span, message));
        }
        // A scene file and a GUID may lead to one file by different paths.
        let known =
            self.render_textures.iter().map(|(known, _)| known).find(|known| identity(known) == identity(&path));
        let source = TextureSource::RenderTexture(known.unwrap_or(&path).display().to_string());
        if known.is_none() {
            self.render_textures.push((path, object));
        }
        Ok(source)
    }

    /// Adds those that materials have named so far.
    pub(crate) fn add_render_textures(&mut self, scene: &mut Scene) {
        let (mut added, mut next) = (Vec::new(), 0);
        // The material of one may name more.
        while let Some((path, Object { fields, span, .. })) = self.render_textures.get(next).cloned() {
            next += 1;
            let name = path.display().to_string();
            if scene.render_textures.iter().any(|known| known.value.name == name) {
                continue;
            }
            let initial_color = fields["m_InitColor"].color([0.0; 4]);
            let from_material = fields["m_InitSource"].is_on();
            let initial_texture =
                (!from_material).then(|| self.texture_of_shape(&fields["m_InitTexture"], TextureKind::Flat)).flatten();
            let mut material = |key: &str| fields[key].reference().and_then(|_| self.material(&fields[key]));
            let initial_material = match from_material {
                true => material("m_InitMaterial"),
                false => initial_texture.map(|texture| tinted(texture, initial_color, span)),
            };
            let zones = fields["m_UpdateZones"]
                .items()
                .iter()
                .map(|zone| zone["passIndex"].integer().filter(|&pass| pass >= 0));
            let pass = fields["m_ShaderPass"].count() as u32;
            let mut passes: Vec<_> = zones.map(|own| own.map_or(pass, |own| own as u32)).collect();
            passes.dedup();
            let blank = Camera { clear: Clear::Nothing, layers: Layers::NONE, ..Camera::default() };
            let update = material("m_Material");
            let mut camera = self.texture_cameras.get(&identity(&path));
            // Since 2019 the format is a `GraphicsFormat`, and before that a `RenderTextureFormat`.
            let is_new = !fields["m_EnableCompatibleFormat"].is_null();
            let format = fields["m_ColorFormat"].count();
            let is_depth = matches!((is_new, format), (true, 0 | 90..=95 | 142 | 143) | (false, 1 | 3));
            if is_depth && camera.take().is_some() {
                let message = format!("`{name}` holds only depth, so its camera is left out and it stays empty");
                self.diagnostics.push(Diagnostic::warning(Code::LeftOut, span, message));
            }
            let precision = match (is_new, format) {
                (true, 49..=52) | (false, 11 | 12 | 14) => Precision::Float,
                (true, 21..=24 | 45..=48 | 74) | (false, 2 | 9 | 10 | 13 | 15 | 22) => Precision::Half,
                _ => Precision::Byte,
            };
            let content = match update {
                Some(material) => {
                    Content::Material { material, passes: if passes.is_empty() { vec![pass] } else { passes } }
                }
                None => {
                    // Unity draws straight into a camera's target, so floats stay floats.
                    let own = camera.map_or(blank, |own| own.camera.clone());
                    Content::Camera(Camera { hdr: own.hdr || precision != Precision::Byte, ..own })
                }
            };
            let value = RenderTexture {
                name,
                size: ["m_Width", "m_Height"].map(|key| fields[key].count().clamp(1, MAX_SIZE as usize) as u32),
                precision,
                srgb: if is_new { format <= 4 } else { fields["m_SRGB"].is_on() },
                content,
                path: camera.map(|own| own.path),
                initial_color,
                initial_material,
                double_buffered: fields["m_DoubleBuffered"].is_on(),
                sampler: with_sampling(TextureSource::Default.into(), &fields["m_TextureSettings"]).sampler(),
                warm_up: 0,
            };
            added.push((camera.map_or(f32::NEG_INFINITY, |own| own.depth), Spanned { value, span }));
        }
        // Of those that read each other, the one that was named last goes first.
        added.reverse();
        added.sort_by(|(first, _), (second, _)| first.total_cmp(second));
        scene.render_textures.splice(..0, in_order(added.into_iter().map(|(_, texture)| texture).collect()));
    }
}

fn tinted(texture: TextureValue, color: [f32; 4], span: Span) -> Material {
    let values = [("_InitialTexture", Value::Texture(texture)), ("_InitialColor", Value::Numbers(vec![color.into()]))];
    let properties = values.map(|(name, value)| Assignment { name: name.into(), span, value }).into();
    Material { properties, ..Material::named("Hidden/shadelab/InitialTexture") }
}

/// Cameras keep their order. A material goes as soon as the textures that it reads are drawn, or last if it never can.
fn in_order(mut waiting: Vec<Spanned<RenderTexture>>) -> Vec<Spanned<RenderTexture>> {
    let mut names: FxHashSet<_> = waiting.iter().map(|own| own.value.name.clone()).collect();
    let next = || {
        let is_ready = |own: &Spanned<RenderTexture>| {
            let Content::Material { material, .. } = &own.value.content else { return false };
            material.properties.iter().all(|set| match &set.value {
                Value::Texture(TextureValue { source: TextureSource::RenderTexture(read), .. }) => {
                    *read == own.value.name || !names.contains(read)
                }
                _ => true,
            })
        };
        let first_camera = || waiting.iter().position(|own| matches!(own.value.content, Content::Camera(_)));
        let index = waiting.iter().position(is_ready).or_else(first_camera).unwrap_or(0);
        names.remove(&waiting.get(index)?.value.name);
        Some(waiting.remove(index))
    };
    std::iter::from_fn(next).collect()
}
