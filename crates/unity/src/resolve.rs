//! Replaces the files that a scene names with what Unity would make of them.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_scene::{
    Material, MeshSource, Scene, ShaderSource, TextureSource, TextureValue, Value, decode_picture, picture_size, share,
};
use shadelab_source::{Code, Diagnostic, Span};

use crate::node::Node;
use crate::texture::{ImportSettings, with_sampling};
use crate::{Importer, serialized_mesh};

/// Enough of most pictures to tell their size.
const HEADER_SIZE: usize = 4096;

/// A picture, and what the scene says of `srgb` and `mipmaps`.
type Request = (PathBuf, Option<bool>, Option<bool>);

impl Importer<'_> {
    /// Loads every `.mat` file, mesh file, texture asset, and picture that has import settings. Other pictures stay
    /// paths, since how they are imported depends on the slots that they are in.
    pub fn resolve(&mut self, scene: &mut Scene) {
        for material in scene.materials_mut() {
            self.resolve_material(material);
        }
        scene.for_each_texture(|texture, span| _ = self.resolve_texture_asset(texture, span));
        self.add_render_textures(scene);
        let mut meshes = FxHashMap::default();
        for object in &mut scene.objects {
            if let MeshSource::File(path) = &object.mesh.value {
                let is_whole = object.materials.len() == 1;
                let file =
                    self.assets.file(path, object.mesh.span).ok().filter(|file| file.first("GameObject").is_none());
                object.bounds = object.bounds.or_else(|| serialized_mesh::own_bounds(&file?.first("Mesh")?.fields));
                let load = || self.mesh_file(path, is_whole, object.mesh.span);
                if let Some(mesh) = meshes.entry((path.clone(), is_whole)).or_insert_with(load) {
                    object.mesh.value = mesh.clone();
                }
            }
        }
        let within_limit = self.count_texels(scene);
        if self.diagnostics.report(within_limit).is_some() {
            self.resolve_textures(scene);
        }
    }

    fn count_texels(&self, scene: &mut Scene) -> Result<(), Diagnostic> {
        let (mut seen, mut pictures) = (FxHashSet::default(), Vec::new());
        scene.for_each_texture(|texture, span| {
            if seen.insert((texture.source.clone(), texture.srgb, texture.mipmaps)) {
                pictures.extend(texture.source.paths().iter().map(|path| (path.clone(), span)));
            }
        });
        if self.texels.has_room_for(pictures.len()) {
            return Ok(());
        }
        let mut texels = self.texels;
        for (path, span) in pictures {
            let start = self.assets.compiler.files.read_start(&path, HEADER_SIZE).unwrap_or_default();
            let size =
                picture_size(&start, &path, span).or_else(|_| picture_size(&self.assets.read(&path)?, &path, span));
            texels.add(size.ok(), &path, span)?;
        }
        Ok(())
    }

    /// What is written beside a `.mat` file's name is laid over what it holds.
    pub fn resolve_material(&mut self, material: &mut Material) -> Option<()> {
        let ShaderSource::Material(path) = &material.shader.value else { return Some(()) };
        let saved = self.material_file(path, material.shader.span)?;
        let written = std::mem::replace(material, saved.material);
        material.queue = written.queue.or(material.queue);
        material.max_lod = written.max_lod;
        material.keywords.extend(written.keywords);
        material.disabled_passes.extend(written.disabled_passes);
        material.tags.retain(|(name, _)| written.tags.iter().all(|(other, _)| other != name));
        material.tags.extend(written.tags);
        for mut assignment in written.properties {
            let property = saved.shader.properties.iter().find(|property| property.name == assignment.name);
            let earlier = material.properties.iter().rfind(|earlier| earlier.name == assignment.name);
            match (&mut assignment.value, earlier.map(|earlier| &earlier.value)) {
                (Value::Numbers(rows), _) => {
                    // As in the inspector, a toggle takes its keyword with it.
                    let own = property.map(|property| property.keywords()).unwrap_or_default();
                    material.keywords.retain(|keyword| !own.contains(keyword));
                    material.keywords.extend(property.and_then(|property| property.keyword(rows[0][0])));
                }
                (Value::Texture(texture), Some(Value::Texture(saved))) if texture.source == TextureSource::Default => {
                    *texture = TextureValue { tiling: texture.tiling, offset: texture.offset, ..saved.clone() };
                }
                (Value::Texture(_), _) => {}
            }
            material.properties.push(assignment);
        }
        Some(())
    }

    fn resolve_textures(&mut self, scene: &mut Scene) {
        let request = |texture: &TextureValue| match &texture.source {
            TextureSource::File(path) => Some((path.clone(), texture.srgb, texture.mipmaps)),
            _ => None,
        };
        let mut requests = Vec::new();
        let mut numbers = FxHashMap::default();
        scene.for_each_texture(|texture, span| {
            if let Some(request) = request(texture) {
                numbers.entry(request.clone()).or_insert_with(|| {
                    requests.push((request, span));
                    requests.len() - 1
                });
            }
        });
        let loaded: Vec<_> = requests.par_iter().map(|(request, span)| self.import(request, *span)).collect();
        let loaded: Vec<_> = loaded.into_iter().map(|result| self.diagnostics.report(result).flatten()).collect();
        scene.for_each_texture(|texture, _| {
            if let Some((source, saved)) = request(texture).and_then(|request| loaded[numbers[&request]].as_ref()) {
                *texture = with_sampling(
                    TextureValue { source: source.clone(), ..texture.clone() },
                    &saved["textureSettings"],
                );
            } else if let Some(saved) = first_layer(&texture.source).and_then(|path| self.texture_settings(path)) {
                let settings = ImportSettings::new(&saved, self.is_linear());
                let (srgb, mipmaps) =
                    (texture.srgb.or(Some(settings.srgb)), texture.mipmaps.or(Some(settings.mipmaps)));
                *texture = with_sampling(TextureValue { srgb, mipmaps, ..texture.clone() }, &saved["textureSettings"]);
            }
        });
    }

    fn texture_settings(&mut self, picture: &Path) -> Option<Node> {
        self.diagnostics
            .report(self.assets.import_settings(picture, "TextureImporter"))
            .filter(|saved| !saved.is_null())
    }

    /// `None` for a picture that has no import settings.
    fn import(&self, (path, srgb, mipmaps): &Request, span: Span) -> Result<Option<(TextureSource, Node)>, Diagnostic> {
        let saved = self.assets.import_settings(path, "TextureImporter")?;
        if saved.is_null() {
            return Ok(None);
        }
        let mut settings = ImportSettings::new(&saved, self.is_linear());
        settings.srgb = srgb.unwrap_or(settings.srgb);
        settings.mipmaps = mipmaps.unwrap_or(settings.mipmaps);
        let bytes = self.assets.read(path).map_err(|error| Diagnostic { span, ..error })?;
        let texture = settings.apply(decode_picture(&bytes, path, span)?).map_err(|why| {
            Diagnostic::error(Code::InvalidAsset, span, format!("cannot import `{}`: {why}", path.display()))
        })?;
        Ok(Some((TextureSource::Memory(share(texture)), saved)))
    }
}

/// Of a texture that is made of several pictures.
fn first_layer(source: &TextureSource) -> Option<&PathBuf> {
    source.paths().first().filter(|_| !matches!(source, TextureSource::File(_)))
}
