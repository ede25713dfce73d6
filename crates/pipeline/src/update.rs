//! Changes to a pipeline that has drawn. What they leave alone is not compiled, decoded or baked again.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use shadelab_compiler::Compiler;
use shadelab_scene::{Camera, Environment, Reflection, Scene, Skybox, TextureSource};
use shadelab_source::{Code, Diagnostics, identity, sym};

use crate::reflections::may_see_render_textures;
use crate::screen::{Filters, RenderTextures};
use crate::sky::Sky;
use crate::world::World;
use crate::{Pipeline, main_view, readback, support};

impl<'a> Pipeline<'a> {
    /// Takes a camera's place, lens and shadow distance. Nothing else changes, and render textures carry on.
    pub fn move_camera(&mut self, &Camera { transform, projection, shadow_distance, .. }: &Camera) {
        let camera = &mut self.scene.camera;
        (camera.transform, camera.projection, camera.shadow_distance) = (transform, projection, shadow_distance);
        self.view = main_view(&self.scene);
    }

    /// Forgets the author's shaders and some pictures, which the next [`Self::update`] reads again. The compiler is one
    /// that follows the last, by [`Compiler::reloaded`].
    pub fn reload(&mut self, compiler: &'a Compiler, changed: &[PathBuf]) {
        let context = &mut self.context;
        (context.compiler, context.diagnostics) = (compiler, Diagnostics::default());
        context.shaders.reload(compiler);
        let is_unchanged =
            |source: &TextureSource| source.paths().iter().all(|path| !changed.contains(&identity(path)));
        context.textures.retain(is_unchanged, &mut *context.device);
        let Environment { skybox, reflection, .. } = &self.scene.environment;
        let has_pictured_sky =
            matches!(skybox.value, Skybox::Material(_)) || matches!(reflection.value, Reflection::Cube(_));
        self.is_baked &= self.world.sky.as_ref().is_none_or(|sky| compiler.is_library(sky.shader().span));
        self.scene.for_each_texture(|texture, _| self.is_baked &= is_unchanged(&texture.source) || !has_pictured_sky);
    }

    /// Whether a scene has the settings that textures and shaders were loaded for.
    pub fn can_update(&self, scene: &Scene) -> bool {
        let settings = |own: &Scene| (own.color_space, own.quality.anisotropy, own.quality.soft_vegetation);
        settings(scene) == settings(&self.scene)
    }

    /// Becomes the pipeline of another scene, which it [can](Self::can_update). After an error it must not draw until
    /// an update has succeeded.
    pub fn update(&mut self, scene: &Scene, diagnostics: &mut Diagnostics) -> Option<()> {
        let mut refusals = Diagnostics::default();
        support::check_scene(scene, &mut refusals);
        if refusals.has_errors() {
            diagnostics.extend(refusals);
            return None;
        }
        let old = std::mem::replace(&mut self.scene, scene.clone());
        let (context, mut in_use) = (&mut self.context, FxHashSet::default());
        self.scene.for_each_texture(|texture, _| _ = in_use.insert(texture.source.clone()));
        context.textures.retain(|source| in_use.contains(source), &mut *context.device);
        // What failed is tried again, and what is said of materials' values is found again.
        let is_lasting = |code| !matches!(code, Code::EmptyPicture | Code::UnknownProperty | Code::InvalidValue);
        let earlier = std::mem::take(&mut context.diagnostics).into_iter();
        context.diagnostics.extend(earlier.filter(|own| !own.is_error() && is_lasting(own.code)));
        context.renew(scene);

        let mut replaced = std::mem::replace(&mut self.world, World::load(scene, context));
        self.is_baked &= self.is_live
            && scene.reflection_probes.is_empty()
            && !may_see_render_textures(scene)
            && has_same_surroundings(&old, scene)
            && replaced.sky.as_ref().map(Sky::sun) == self.world.sky.as_ref().map(Sky::sun);
        if self.is_baked {
            std::mem::swap(&mut self.world.reflections, &mut replaced.reflections);
            self.world.environment.keep_baked(&replaced.environment);
        }
        let skies = replaced.sky.iter().chain(replaced.camera_skies.iter().map(|(_, sky)| sky));
        let meshes = replaced.renderables.iter().map(|own| &own.mesh).chain(skies.flat_map(Sky::meshes));
        FxHashSet::from_iter(meshes).into_iter().for_each(|&mesh| context.device.release_mesh(mesh));
        replaced.reflections.targets().for_each(|own| context.release_target(own));
        self.render_textures.release(context);
        (self.render_textures, self.filters) =
            (RenderTextures::load(scene, context), Filters::load(&scene.camera, context));

        self.view = main_view(scene);
        let screen = self.view.target(readback::format(scene, context.space));
        if screen != self.screen.target || old.msaa.value != scene.msaa.value {
            context.release_target(self.screen);
            context.release_spares();
            self.screen = context.create_target(screen);
        }
        (self.is_first_frame, self.is_live) = (true, true);
        diagnostics.extend(context.diagnostics.iter().cloned());
        (!context.diagnostics.has_errors()).then_some(())
    }

    /// How many variants it has compiled. Their memory is freed only with the pipeline.
    pub fn variants(&self) -> usize {
        self.context.programs.count()
    }

    /// Whether its frames so far may change with the time.
    pub fn is_animated(&self) -> bool {
        [sym!("_Time"), sym!("_SinTime"), sym!("_CosTime")].into_iter().any(|name| self.context.is_read(name))
    }
}

/// Whether two scenes have one sky, ambient light and reflection, given one sun.
fn has_same_surroundings(old: &Scene, new: &Scene) -> bool {
    let settings = |Scene { environment: own, .. }: &Scene| {
        let sources = (own.skybox.value.clone(), own.ambient.value, own.reflection.value.clone());
        (sources, own.ambient_intensity, own.reflection_intensity, own.reflection_resolution)
    };
    let has_same_globals = old.globals == new.globals && old.keywords == new.keywords;
    let reads_globals = matches!(new.environment.skybox.value, Skybox::Material(_));
    old.reflection_probes.is_empty() && settings(old) == settings(new) && (has_same_globals || !reads_globals)
}
