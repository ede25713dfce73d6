//! From a reference to a texture.

mod cube;
mod drawn;
mod import;
mod serialized;

use std::path::Path;

use shadelab_device::{Filter, MAX_ANISOTROPY, MAX_SIZE, Texture, TextureKind, Wrap};
use shadelab_scene::{TextureSource, TextureValue, decode_picture, picture_size, share};
use shadelab_shaderlab::TextureKind as Shape;
use shadelab_source::{Code, Diagnostic, Span, extension};

pub(crate) use self::drawn::TextureCamera;
pub(crate) use self::import::ImportSettings;
use crate::file::Data;
use crate::guid::Kind;
use crate::node::{Node, Reference};
use crate::{Importer, built_in};

/// Counts those of a scene's pictures. It goes by their headers, since a small file can decode to a gigabyte.
#[derive(Clone, Copy, Default)]
pub(crate) struct Texels(u64);

impl Texels {
    const MAX: u64 = 1 << 31;

    pub fn has_room_for(self, pictures: usize) -> bool {
        self.0 + pictures as u64 * u64::from(MAX_SIZE).pow(2) <= Self::MAX
    }

    /// A picture whose size cannot be read fails later, with its own error.
    pub fn add(&mut self, size: Option<[u32; 2]>, path: &Path, span: Span) -> Result<(), Diagnostic> {
        self.0 += size.map_or(0, |[width, height]| u64::from(width * height));
        if self.0 > Self::MAX {
            let message =
                format!("with `{}`, the scene's pictures have more than {} texels", path.display(), Self::MAX);
            return Err(Diagnostic::error(Code::LimitExceeded, span, message));
        }
        Ok(())
    }
}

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

    /// As in Unity, a slot whose texture has another shape is drawn as if it were empty.
    pub(crate) fn texture_of_shape(&mut self, reference: &Node, wanted: Shape) -> Option<TextureValue> {
        let (texture, span) = (self.texture(reference)?, reference.reference()?.span);
        let shape = match &texture.source {
            // Settings that cannot be read are reported when the picture is imported.
            TextureSource::File(path) => self
                .assets
                .import_settings(path, "TextureImporter")
                .map_or(wanted, |saved| ImportSettings::new(&saved, self.is_linear()).shape()),
            TextureSource::Memory(own) if own.is_array => Shape::Array,
            TextureSource::Memory(own) if own.kind == TextureKind::Cube => Shape::Cube,
            TextureSource::Memory(own) if own.kind == TextureKind::Volume => Shape::Volume,
            _ => Shape::Flat,
        };
        if wanted == Shape::Any || wanted == shape {
            return Some(texture);
        }
        let message = format!("this texture is left out: it is {}, and its slot takes {}", noun(shape), noun(wanted));
        self.diagnostics.report(Err(Diagnostic::warning(Code::LeftOut, span, message)))
    }

    /// Loads a texture that names the file of an asset, and not of a picture. What is written beside the name stays.
    pub(crate) fn resolve_texture_asset(&mut self, texture: &mut TextureValue, span: Span) -> Option<()> {
        let TextureSource::File(path) = &texture.source else { return None };
        matches!(&*extension(path), "asset" | "cubemap" | "rendertexture").then_some(())?;
        let path = path.clone();
        texture.source = TextureSource::Default;
        let file = self.diagnostics.report(self.assets.file(&path, span))?;
        let is_texture = |class: &str| class.contains("Texture") || class.contains("Cubemap");
        let first =
            file.ids.iter().filter(|&(_, &index)| is_texture(&file.objects[index].class)).min_by_key(|own| own.1);
        let lacking = || Diagnostic::error(Code::InvalidAsset, span, format!("`{}` holds no texture", path.display()));
        let (&id, _) = self.diagnostics.report(first.ok_or_else(lacking))?;
        let saved = self.texture(&Node::Reference(Reference { id, guid: None, from: path.into(), span }))?;
        *texture = TextureValue {
            source: saved.source,
            filter: texture.filter.or(saved.filter),
            wrap: texture.wrap.or(saved.wrap),
            anisotropy: texture.anisotropy.or(saved.anisotropy),
            ..*texture
        };
        Some(())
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
            self.texels.add(picture_size(bytes, &path, reference.span).ok(), &path, reference.span)?;
            let texture = decode_picture(bytes, &path, reference.span)?;
            return Ok(with_sampling(in_memory(settings.apply(texture).map_err(left_out)?), &object.fields));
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

fn noun(shape: Shape) -> &'static str {
    match shape {
        Shape::Flat | Shape::Any => "a 2D texture",
        Shape::Array => "an array",
        Shape::Volume => "a 3D texture",
        Shape::Cube => "a cube",
        Shape::CubeArray => "an array of cubes",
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
