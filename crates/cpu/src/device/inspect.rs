//! The device as a debugger sees it.

use std::sync::Arc;

use shadelab_device::{Inspector, Listener, Mesh, MeshId, RenderPass, Statistics, Surface, Target, TextureId};
use shadelab_source::Diagnostic;

use super::{CpuDevice, StoredTexture};

impl Inspector for CpuDevice {
    fn describe(&self, target: TextureId) -> Target {
        self.textures.items[target.0].target.as_ref().expect("this is a target").target
    }

    fn duplicate(&mut self, target: TextureId) -> TextureId {
        let target = Some(self.target(target).clone());
        TextureId(self.textures.add(StoredTexture { target, ..StoredTexture::default() }))
    }

    fn read_stencil(&mut self, surface: Surface) -> Vec<u8> {
        let level = self.options.level();
        let plane = self.target(surface.target).stencil.as_ref().expect("this is a depth target");
        plane.read(level, surface.layer).iter().map(|texel| texel[0].to_bits() as u8).collect()
    }

    fn mesh(&self, mesh: MeshId) -> &Mesh {
        &self.meshes.items[mesh.0]
    }

    fn trace(&mut self, pass: &RenderPass, listener: Option<Arc<dyn Listener>>) -> Result<Vec<Statistics>, Diagnostic> {
        self.listener = listener;
        let statistics = self.run(pass, true);
        self.listener = None;
        statistics
    }
}
