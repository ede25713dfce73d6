//! Going over all of a scene's materials and textures, to change them.

use shadelab_source::Span;

use crate::{Content, Material, Reflection, Scene, Skybox, TextureValue, Value};

impl Scene {
    /// Those that [`Self::materials`] gives.
    pub fn materials_mut(&mut self) -> impl Iterator<Item = &mut Material> {
        let mut all: Vec<_> = self.objects.iter_mut().flat_map(|object| &mut object.materials).collect();
        let mut cameras = vec![&mut self.camera];
        if let Skybox::Material(material) = &mut self.environment.skybox.value {
            all.push(material);
        }
        all.extend(self.projectors.iter_mut().map(|projector| &mut projector.value.material));
        for texture in &mut self.render_textures {
            all.extend(&mut texture.value.initial_material);
            match &mut texture.value.content {
                Content::Material { material, .. } => all.push(material),
                Content::Camera(camera) => cameras.push(camera),
            }
        }
        for camera in cameras {
            all.extend(camera.skybox.iter_mut().map(|sky| &mut sky.value));
            all.extend(camera.effects.iter_mut().map(|effect| &mut effect.value.material));
        }
        all.into_iter()
    }

    /// Visits each texture that is named anywhere, with the place where it is.
    pub fn for_each_texture(&mut self, mut visit: impl FnMut(&mut TextureValue, Span)) {
        let mut assigned = |assignment: &mut crate::Assignment| {
            if let Value::Texture(texture) = &mut assignment.value {
                visit(texture, assignment.span);
            }
        };
        self.materials_mut().flat_map(|material| &mut material.properties).for_each(&mut assigned);
        let instances = self.objects.iter_mut().flat_map(|object| &mut object.instances);
        instances.flat_map(|instance| &mut instance.properties).chain(&mut self.globals).for_each(assigned);
        for lightmap in self.objects.iter_mut().flat_map(|object| &mut object.lightmap) {
            visit(&mut lightmap.value.texture, lightmap.span);
        }
        for cookie in self.lights.iter_mut().flat_map(|light| &mut light.value.cookie) {
            visit(&mut cookie.value, cookie.span);
        }
        for probe in &mut self.reflection_probes {
            probe.value.cube.iter_mut().for_each(|cube| visit(cube, probe.span));
        }
        if let Reflection::Cube(cube) = &mut self.environment.reflection.value {
            visit(cube, self.environment.reflection.span);
        }
    }
}
