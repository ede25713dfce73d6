//! From an input file to a scene.

use std::path::Path;

use shadelab_scene::{Assignment, ColorSpace, Material, MeshSource, RenderPath, Scene, ShaderSource, unwritten};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Symbol, extension};
use shadelab_unity::{Assets, Importer, is_scene_file};

use crate::contain::attempt;
use crate::{Session, stage};

/// What is to be different from what an input says.
#[derive(Clone, Default, Debug)]
pub struct Overrides {
    pub size: Option<[u32; 2]>,
    pub time: Option<f32>,
    pub color_space: Option<ColorSpace>,
    pub path: Option<RenderPath>,
    pub msaa: Option<u32>,
    pub stereo: bool,
    /// The name of the camera to look through, in a Unity scene or prefab.
    pub camera: Option<String>,
    /// Whether to keep the picture as floats, for an EXR.
    pub floats: bool,
    /// This and the next two are for every object or material of a scene, and for the subject of the stage.
    pub mesh: Option<MeshSource>,
    pub properties: Vec<Assignment>,
    pub keywords: Vec<Symbol>,
    /// Whether the empty texture slots of a bare shader get generated textures.
    pub demo_textures: bool,
}

impl Session {
    /// Reads a scene (`.toml` or `.unity`), frames a prefab or a model, or builds a stage round a `.shader` or a `.mat`.
    pub fn open(&self, path: &Path, overrides: &Overrides, diagnostics: &mut Diagnostics) -> Option<Scene> {
        self.open_noting(path, overrides, None, diagnostics)
    }

    /// `noted` gets the scene with its materials read, while its pictures and meshes are still paths.
    pub(crate) fn open_noting(
        &self,
        path: &Path,
        overrides: &Overrides,
        noted: Option<&mut Scene>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Scene> {
        let mut scene =
            attempt(&self.pool, Some(path), diagnostics, |found| self.read_scene(path, overrides, noted, found))?;
        scene.size = overrides.size.unwrap_or(scene.size);
        scene.time = overrides.time.unwrap_or(scene.time);
        scene.path = overrides.path.map_or(scene.path, unwritten);
        for texture in &mut scene.render_textures {
            texture.value.path = texture.value.path.filter(|_| overrides.path.is_none());
        }
        scene.msaa = overrides.msaa.map_or(scene.msaa, unwritten);
        scene.stereo.value |= overrides.stereo;
        scene.floats = overrides.floats;
        Some(scene)
    }

    fn read_scene(
        &self,
        path: &Path,
        overrides: &Overrides,
        noted: Option<&mut Scene>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Scene> {
        let written = match extension(path).as_str() {
            "toml" => {
                Some(shadelab_scene::parse(&*diagnostics.report(self.compiler.read(path, Span::NONE))?, diagnostics)?)
            }
            _ => None,
        };
        // Textures are imported for a colour space, so it is settled first.
        let assets = Assets::new(&self.compiler);
        let space = (overrides.color_space.or(written.as_ref().and_then(|scene| scene.color_space)))
            .or_else(|| diagnostics.report(assets.color_space(path)).flatten())
            .unwrap_or(ColorSpace::Linear);
        let mut importer = Importer::new(&assets, space);
        let mut scene =
            self.import(path, written, &mut importer, Overrides { color_space: Some(space), ..overrides.clone() });
        if let Some(scene) = &mut scene {
            scene.color_space = Some(space);
            if let Some(noted) = noted {
                scene.materials_mut().for_each(|material| _ = importer.resolve_material(material));
                noted.clone_from(scene);
            }
            importer.resolve(scene);
        }
        let is_sound = !importer.diagnostics.has_errors();
        diagnostics.extend(importer.diagnostics);
        scene.filter(|_| is_sound)
    }

    fn import(
        &self,
        path: &Path,
        written: Option<Scene>,
        importer: &mut Importer,
        mut overrides: Overrides,
    ) -> Option<Scene> {
        if let Some(MeshSource::File(mesh)) = &overrides.mesh {
            overrides.mesh = Some(importer.mesh_file(mesh, true, Span::NONE)?);
        }
        let mut refuse = |code, why: &str| {
            let message = format!("`{}` {why}", path.display());
            importer.diagnostics.report(Err(Diagnostic::error(code, Span::NONE, message)))
        };
        let mut scene = match (written, extension(path).as_str()) {
            _ if is_scene_file(path) => Scene {
                size: overrides.size(),
                ..importer.scene(path, overrides.camera.as_deref(), Some(overrides.eye_size()))?
            },
            _ if overrides.camera.is_some() => refuse(Code::InvalidValue, "has no cameras with names")?,
            (Some(scene), _) => scene,
            (None, "shader") => {
                let material = Material::new(unwritten(ShaderSource::File(path.to_owned())));
                return stage::show(&self.compiler, material, &overrides, &mut importer.diagnostics);
            }
            (None, "mat") => {
                let mut material = Material::new(unwritten(ShaderSource::Material(path.to_owned())));
                overrides.apply_to(&mut material);
                importer.resolve_material(&mut material)?;
                let overrides = Overrides { properties: Vec::new(), keywords: Vec::new(), ..overrides };
                return stage::show(&self.compiler, material, &overrides, &mut importer.diagnostics);
            }
            _ => refuse(Code::Unsupported, "is not a shader, a material, a scene, a prefab or a model")?,
        };
        overrides.apply_to_scene(&mut scene);
        Some(scene)
    }
}

impl Overrides {
    /// For an input that has none of its own.
    pub(crate) fn size(&self) -> [u32; 2] {
        self.size.unwrap_or_else(|| Scene::default().size)
    }

    /// The part of that which one eye sees, and which things are framed for.
    pub(crate) fn eye_size(&self) -> [u32; 2] {
        let [width, height] = self.size();
        [if self.stereo { width.div_ceil(2) } else { width }, height]
    }

    fn apply_to_scene(&self, scene: &mut Scene) {
        scene.materials_mut().for_each(|material| self.apply_to(material));
        for object in &mut scene.objects {
            if let Some(mesh) = &self.mesh {
                (object.mesh, object.bounds) = (unwritten(mesh.clone()), None);
            }
            // An instance's values lie over its material's.
            for instance in &mut object.instances {
                instance.properties.retain(|own| self.properties.iter().all(|set| set.name != own.name));
            }
        }
    }

    pub(crate) fn apply_to(&self, material: &mut Material) {
        material.properties.extend(self.properties.iter().cloned());
        material.keywords.extend(&self.keywords);
    }
}
