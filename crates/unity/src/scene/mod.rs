//! Scenes, prefabs and models, as scenes to draw.

mod camera;
mod graph;
mod hierarchy;
mod left_out;
mod lighting;
mod renderers;
mod sorting;
mod sprite;

use std::path::Path;
use std::sync::Arc;

use shadelab_scene::{MeshSource, Scene, share};
use shadelab_source::{Code, Diagnostic, Span, extension, identity};

use self::graph::Graph;
use self::hierarchy::Hierarchy;
use self::renderers::Renderers;
use crate::geometry::merge;
use crate::{Importer, model};

/// Whether [`Importer::scene`] takes it.
pub fn is_scene_file(path: &Path) -> bool {
    matches!(extension(path).as_str(), "unity" | "prefab") || model::is_model(path)
}

impl Importer<'_> {
    /// A scene through the camera of this name, or else its main one. A prefab or a model is framed by itself, for a
    /// picture of `size`. The result still needs [`Self::resolve`].
    pub fn scene(&mut self, path: &Path, camera: Option<&str>, size: Option<[u32; 2]>) -> Option<Scene> {
        let hierarchy = self.hierarchy(path, Span::NONE)?;
        let settings = self.assets.settings(path);
        let mut scene = settings.empty_scene();
        scene.size = size.unwrap_or(scene.size);
        let is_scene = extension(path) == "unity";
        let camera = match camera {
            Some(name) => Some(self.diagnostics.report(camera::named(&hierarchy, name, path))?),
            None => camera::main(&hierarchy).filter(|_| is_scene),
        };
        self.add_lighting(&hierarchy, &settings, &mut scene);
        if let Some(camera) = camera {
            self.use_camera(camera, &settings, &mut scene);
        }
        let view = camera.map(|_| &scene.camera);
        scene.objects = Renderers::new(self).objects(&hierarchy, &settings, view);
        if camera.is_none() {
            camera::frame(&mut scene, !is_scene);
            if is_scene {
                let message = format!("`{}` has no camera that is on, so all of it is framed", path.display());
                self.diagnostics.push(Diagnostic::warning(Code::LeftOut, Span::NONE, message));
            }
        }
        let targets = camera::by_target(self.assets, &hierarchy);
        // So that warnings come in the order of the file.
        let mut in_order: Vec<_> = targets.iter().collect();
        in_order.sort_by_key(|(_, rivals)| rivals[0].index);
        for (target, rivals) in in_order {
            let drawn = self.texture_camera(rivals[0], &settings);
            self.texture_cameras.insert(target.clone(), drawn);
        }
        self.add_render_textures(&mut scene);
        let in_use: Vec<_> = self.render_textures.iter().filter_map(|(path, _)| targets.get(&identity(path))).collect();
        self.diagnostics.extend(left_out::warning(&hierarchy, camera, &in_use, &settings, path));
        Some(scene)
    }

    /// All that a model or a mesh asset shows, as one mesh. Unless `is_whole`, it keeps its submeshes.
    pub fn mesh_file(&mut self, path: &Path, is_whole: bool, asked_at: Span) -> Option<MeshSource> {
        let file = self.diagnostics.report(self.assets.file(path, asked_at))?;
        let parts = match (file.first("GameObject"), file.first("Mesh")) {
            (None, Some(mesh)) => {
                let read = crate::serialized_mesh::read(mesh);
                self.diagnostics
                    .report(read.map_err(|why| Diagnostic::error(why.code, why.span, why.message)))?
                    .meshes()
            }
            _ => {
                let hierarchy = self.hierarchy(path, asked_at)?;
                Renderers::new(self).in_one_space(&hierarchy)
            }
        };
        if parts.iter().all(|part| part.indices.is_empty()) {
            let message = format!("`{}` has no triangles", path.display());
            return self.diagnostics.report(Err(Diagnostic::error(Code::InvalidAsset, asked_at, message)));
        }
        Some(MeshSource::Memory(share(if is_whole { vec![Arc::new(merge(&parts)).into()] } else { parts })))
    }

    fn hierarchy(&mut self, path: &Path, asked_at: Span) -> Option<Hierarchy> {
        let graph = Graph::load(self.assets, path, asked_at, &mut self.diagnostics)?;
        self.diagnostics.report(Hierarchy::new(graph))
    }
}
