//! The device's resources, and its side of the [`Device`] interface.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use shadelab_cpu::{CpuDevice, CpuOptions};
use shadelab_device::{
    Bindings, Device, Image, Mesh, MeshId, ProgramId, RenderPass, Sampler, Stages, Statistics, Surface, Target,
    Texture, TextureId, TextureKind,
};
use shadelab_source::{Diagnostic, Diagnostics, Span};

use crate::bind::Bound;
use crate::download::Downloads;
use crate::meshes::StoredMesh;
use crate::program::Program;
use crate::queue::Queue;
use crate::textures::{Stored, Textures};
use crate::transfer::Transfers;
use crate::variant::Variant;
use crate::{Fallible, Gpu};

/// Its meshes and programs have the ids that the host gives them.
pub struct GpuDevice {
    pub(crate) gpu: Gpu,
    pub(crate) host: CpuDevice,
    pub(crate) queue: Queue,
    pub(crate) textures: Textures,
    pub(crate) blanks: FxHashMap<TextureKind, TextureId>,
    pub(crate) meshes: FxHashMap<MeshId, StoredMesh>,
    pub(crate) programs: FxHashMap<ProgramId, Program>,
    /// Those that have been linked since the last pass.
    linked: Mutex<Vec<(ProgramId, Program)>>,
    pub(crate) variants: Vec<Variant>,
    /// By their state, and whether they compare.
    pub(crate) samplers: FxHashMap<(Sampler, bool), wgpu::Sampler>,
    pub(crate) bind_groups: FxHashMap<Bound, wgpu::BindGroup>,
    /// Kept for its memory, so that looking up a bind group allocates nothing.
    pub(crate) last_bound: Bound,
    pub(crate) transfers: Transfers,
    pub(crate) downloads: Downloads,
    /// It is made for the first shader that has a loop to guard.
    pub(crate) alarm: Option<wgpu::Buffer>,
    /// The first error. After it, the device does nothing.
    failure: Option<Diagnostic>,
}

impl GpuDevice {
    /// `host` is for the stages that run on the CPU.
    pub fn new(gpu: &Gpu, host: CpuOptions) -> Self {
        Self {
            gpu: gpu.clone(),
            host: CpuDevice::new(host),
            queue: Queue::new(gpu),
            textures: Textures::default(),
            blanks: FxHashMap::default(),
            meshes: FxHashMap::default(),
            programs: FxHashMap::default(),
            linked: Mutex::default(),
            variants: Vec::new(),
            samplers: FxHashMap::default(),
            bind_groups: FxHashMap::default(),
            last_bound: Bound::default(),
            transfers: Transfers::default(),
            downloads: Downloads::default(),
            alarm: None,
            failure: None,
        }
    }

    /// Does work on the GPU. An error is also kept, so that a call which can return none loses none.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let gpu = self.gpu.clone();
        gpu.checked(Span::NONE, || work(self)).inspect_err(|error| self.failure = Some(error.clone()))
    }

    pub(crate) fn mark_changed(&mut self, id: TextureId) {
        let stored = &mut self.textures[id];
        stored.twins.iter_mut().for_each(|(_, is_fresh)| *is_fresh = false);
        stored.mirror.take().into_iter().for_each(|mirror| self.host.release_texture(mirror));
    }

    fn download_or_blank(&mut self, surface: Surface, is_float: bool) {
        if self.attempt(|device| device.download(surface, is_float)).is_err() {
            let [width, height] = self.textures[surface.target].target.level_size(surface.level);
            self.downloads.blank(width as usize * height as usize * if is_float { 16 } else { 4 });
        }
    }
}

impl Device for GpuDevice {
    fn create_texture(&mut self, texture: &Texture) -> TextureId {
        self.textures.add(Stored::texture(texture.clone()))
    }

    fn create_target(&mut self, target: Target) -> TextureId {
        self.textures.add(Stored::target(target))
    }

    fn release_texture(&mut self, texture: TextureId) {
        self.mark_changed(texture);
        self.textures.remove(texture);
        self.bind_groups.clear();
    }

    fn create_mesh(&mut self, mesh: Arc<Mesh>) -> MeshId {
        let id = self.host.create_mesh(mesh.clone());
        self.meshes.insert(id, StoredMesh::new(mesh));
        id
    }

    fn release_mesh(&mut self, mesh: MeshId) {
        self.host.release_mesh(mesh);
        self.meshes.remove(&mesh);
    }

    fn create_program(&self, stages: Stages, diagnostics: &mut Diagnostics) -> Option<(ProgramId, Bindings)> {
        let (id, bindings) = self.host.create_program(stages, diagnostics)?;
        let program = Program::new(stages, bindings.clone(), self.host.outline(id));
        self.linked.lock().expect("pushing does not panic").push((id, program));
        Some((id, bindings))
    }

    fn render(&mut self, pass: &RenderPass) -> Fallible<()> {
        self.programs.extend(self.linked.get_mut().expect("pushing does not panic").drain(..));
        self.attempt(|device| device.record(pass))
    }

    fn measure(&mut self, pass: &RenderPass) -> Fallible<Vec<Statistics>> {
        self.attempt(|device| device.measure_on_host(pass))
    }

    fn copy(&mut self, from: Surface, to: Surface) {
        let _ = self.attempt(|device| device.transfer_with_stencil(from, to));
    }

    fn generate_mips(&mut self, target: TextureId) {
        let _ = self.attempt(|device| device.halve_levels(target));
    }

    fn flush(&mut self, to_be_read: &[Surface]) -> Fallible<bool> {
        let wanted: Vec<_> = to_be_read.iter().map(|&surface| (surface, self.stores_floats(surface))).collect();
        self.attempt(|device| device.start_downloads(&wanted)).map(|()| true)
    }

    fn wait(&mut self) -> Fallible<()> {
        self.attempt(|device| device.await_download(0))
    }

    fn read(&mut self, surface: Surface) -> Image {
        self.download_or_blank(surface, true);
        self.downloaded_image(surface)
    }

    fn read_bytes(&mut self, surface: Surface) -> &[[u8; 4]] {
        self.download_or_blank(surface, false);
        self.downloads.bytes().as_chunks().0
    }
}
