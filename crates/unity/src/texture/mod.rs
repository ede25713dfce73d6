//! From a reference to a texture.

mod cube;
mod drawn;
mod import;
mod serialized;

use shadelab_device::{Filter, MAX_ANISOTROPY, Texture, Wrap};
use shadelab_scene::{TextureSource, TextureValue, decode_picture, share};
use shadelab_source::{Code, Diagnostic, extension};

pub(crate) use self::import::ImportSettings;
use crate::file::Data;
use crate::guid::Kind;
use crate::node::{Node, Reference};
use crate::{Importer, built_in};

impl Importer<'_> {
    /// A picture file stays a path here, so that all of a scene's can be decoded at once.
    pub(crate) fn texture(&mut self, reference: &Node) -> Option<TextureValue> {
        let reference = reference.reference()?;
        if let Some(known) = self.textures.get(&reference.key()) {
            return known.clone();
        }
        let texture = self.find_texture(reference);
        let texture = self.diagnostics.report(texture);
        self.textures.insert(reference.key(), texture.clone());
        texture
    }

    fn find_texture(&mut self, reference: &Reference) -> Result<TextureValue, Diagnostic> {
        if reference.is_built_in() {
            let texture = built_in::texture(reference.id, self.is_linear());
            return texture
                .map(in_memory)
                .ok_or_else(|| built_in::left_out(reference.span, &format!("texture {}", reference.id)));
        }
        let path = self.assets.locate(reference, Kind::Texture)?;
        let left_out = |why: String| {
            Diagnostic::warning(Code::LeftOut, reference.span, format!("`{}` is left out: {why}", path.display()))
        };
        match extension(&path).as_str() {
            "png" | "jpg" | "jpeg" | "tga" | "tif" | "tiff" | "bmp" | "gif" | "psd" | "exr" | "hdr" => {
                return Ok(TextureSource::File(path).into());
            }
            "dds" | "ktx" | "psb" | "iff" | "pict" => return Err(left_out("its format is not read".into())),
            _ => {}
        }
        let object = self.assets.object(reference, Kind::Texture)?;
        if let Some(Data::Picture(bytes)) = &object.data {
            let settings = ImportSettings::new(&object.fields, self.is_linear());
            let texture = decode_picture(bytes, &path, reference.span)?;
            return Ok(in_memory(settings.apply(texture).map_err(left_out)?));
        }
        let sampling = object.fields["m_TextureSettings"].clone();
        let source = match &*object.class {
            "RenderTexture" | "CustomRenderTexture" => {
                self.name_render_texture(path.clone(), object).map_err(left_out)?
            }
            _ => in_memory(serialized::read(&object, self.is_linear()).map_err(left_out)?).source,
        };
        Ok(with_sampling(source.into(), &sampling))
    }
}

fn in_memory(texture: Texture) -> TextureValue {
    TextureSource::Memory(share(texture)).into()
}

/// Fills in what a texture does not say of its own sampling, from an importer's or a saved texture's settings. In
/// those, -1 is the default.
pub(crate) fn with_sampling(texture: TextureValue, settings: &Node) -> TextureValue {
    let setting = |imported: &str, saved: &str| settings[imported].or(&settings[saved]);
    let wraps = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror, Wrap::MirrorOnce];
    let wrap = [("wrapU", "m_WrapU"), ("wrapV", "m_WrapV"), ("wrapW", "m_WrapW")]
        .map(|(imported, saved)| setting(imported, saved).or(setting("wrapMode", "m_WrapMode")).pick(&wraps));
    let filter = setting("filterMode", "m_FilterMode").pick(&[Filter::Point, Filter::Bilinear, Filter::Trilinear]);
    let anisotropy = setting("aniso", "m_Aniso").integer().filter(|&level| level >= 0).unwrap_or(1);
    TextureValue {
        filter: texture.filter.or(filter),
        wrap: texture.wrap.or(Some(wrap.map(Option::unwrap_or_default))),
        anisotropy: texture.anisotropy.or(Some(anisotropy.min(MAX_ANISOTROPY.into()) as u8)),
        ..texture
    }
}
