//! The device's resources, and how a pass gets at them.

mod inspect;

use std::sync::Arc;

use elsa::sync::FrozenVec;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use shadelab_device::{
    Bindings, Device, Draw, Image, Inspector, Listener, Mesh, MeshId, ProgramId, RenderPass, Stages, Statistics,
    Surface, Target, Texture, TextureId,
};
use shadelab_source::{Diagnostic, Diagnostics};

use crate::kernel::Job;
use crate::link::LinkedProgram;
use crate::primitives::{Source, Stream};
use crate::raster::{Attachments, PreparedDraw, Rasterizer};
use crate::stage::StageCode;
use crate::target::StoredTarget;
use crate::texture::SampledTexture;
use crate::{CpuOptions, Fallible};

/// With neither part, its place is free.
#[derive(Default)]
struct StoredTexture {
    target: Option<StoredTarget>,
    /// Of a target, made when it is next sampled.
    sampled: Option<SampledTexture>,
}

#[derive(Default)]
pub struct CpuDevice {
    options: CpuOptions,
    textures: Slots<StoredTexture>,
    meshes: Slots<Arc<Mesh>>,
    programs: FrozenVec<Box<LinkedProgram>>,
    /// While a pass is traced.
    listener: Option<Arc<dyn Listener>>,
}

/// A list whose places are used again.
#[derive(Default)]
struct Slots<T> {
    items: Vec<T>,
    free: Vec<usize>,
}

impl<T: Default> Slots<T> {
    fn add(&mut self, item: T) -> usize {
        let place = self.free.pop().unwrap_or(self.items.len());
        self.items.resize_with(self.items.len().max(place + 1), T::default);
        self.items[place] = item;
        place
    }

    fn release(&mut self, place: usize) {
        self.items[place] = T::default();
        self.free.push(place);
    }
}

impl CpuDevice {
    pub fn new(options: CpuOptions) -> Self {
        Self { options, ..Self::default() }
    }

    fn target(&mut self, id: TextureId) -> &mut StoredTarget {
        self.textures.items[id.0].target.as_mut().expect("this is a target")
    }

    /// Takes a target out to be changed. [`Self::put_back`] must follow.
    fn take(&mut self, id: TextureId) -> StoredTarget {
        self.textures.items[id.0].target.take().expect("each surface is of a target of its own")
    }

    fn put_back(&mut self, id: TextureId, mut target: StoredTarget, is_changed: bool) {
        if is_changed {
            target.mark_changed();
            self.textures.items[id.0].sampled = None;
        }
        self.textures.items[id.0].target = Some(target);
    }

    fn change(&mut self, id: TextureId, change: impl FnOnce(&mut Self, &mut StoredTarget)) {
        self.textures.items[id.0].sampled = None;
        let mut target = self.take(id);
        change(self, &mut target);
        self.put_back(id, target, true);
    }

    pub(crate) fn program(&self, id: ProgramId) -> &LinkedProgram {
        self.programs.get(id.0).expect("the program is this device's")
    }

    fn job<'a>(&'a self, draw: &'a Draw, stage: &StageCode) -> Job<'a> {
        let sampled = |id: &TextureId| self.textures.items[id.0].sampled.as_ref().expect("the texture is not released");
        stage.job(draw, draw.textures.iter().map(sampled).collect(), self.options).heard_by(self.listener.as_deref())
    }

    pub(crate) fn source<'a>(&'a self, draw: &'a Draw) -> Source<'a> {
        let (mesh, program) = (&self.meshes.items[draw.mesh.0], self.program(draw.program));
        Source::new(draw, mesh, &program.front, |stage| self.job(draw, stage))
    }

    fn prepare<'a>(&'a self, pass: &RenderPass, draw: &'a Draw, measures: bool) -> (Source<'a>, PreparedDraw<'a>) {
        let program = self.program(draw.program);
        (self.source(draw), PreparedDraw::new(pass, draw, program, measures, || self.job(draw, &program.fragment)))
    }

    fn run(&mut self, pass: &RenderPass, measures: bool) -> Result<Vec<Statistics>, Diagnostic> {
        let level = self.options.level();
        let bound: FxHashSet<_> = pass.draws.iter().flat_map(|draw| &draw.textures).collect();
        for id in &bound {
            if let StoredTexture { target: Some(target), sampled: sampled @ None } = &mut self.textures.items[id.0] {
                *sampled = Some(target.sampled(level));
            }
        }
        let changes_depth = |clears: bool| clears || pass.draws.iter().any(|draw| draw.state.depth.write);
        let depth = pass.depth.map(|depth| (depth.surface.target, changes_depth(depth.clear_depth.is_some())));
        let attached: Vec<_> = pass.colors.iter().map(|color| (color.surface.target, true)).chain(depth).collect();
        // While a sampler shares a target's memory, a write would have to copy it.
        for (id, _) in attached.iter().filter(|(id, is_changed)| *is_changed && !bound.contains(id)) {
            self.textures.items[id.0].sampled = None;
        }
        let mut targets: Vec<_> = attached.iter().map(|&(id, _)| self.take(id)).collect();
        let result = self.draw(pass, &mut targets, measures);
        attached.into_iter().zip(targets).for_each(|((id, is_changed), target)| self.put_back(id, target, is_changed));
        result.map_err(|error| *error)
    }

    fn draw(&self, pass: &RenderPass, targets: &mut [StoredTarget], measures: bool) -> Fallible<Vec<Statistics>> {
        let prepared = pass.draws.par_iter().with_min_len(1 + pass.draws.len() / 64);
        let (sources, draws): (Vec<_>, Vec<_>) = prepared.map(|draw| self.prepare(pass, draw, measures)).unzip();
        let level = self.options.level();
        let Some(attachments) = Attachments::open(level, pass, &draws, targets) else {
            return Ok(vec![Statistics::default(); draws.len()]);
        };
        let (mut rasterizer, mut stream) = (Rasterizer::new(attachments, &draws), Stream::new(&sources));
        loop {
            let wave = stream.next_wave()?;
            rasterizer.draw(&wave, stream.is_done())?;
            if stream.is_done() {
                let counts = draws.iter().zip(&sources).filter_map(|(draw, source)| {
                    Some(Statistics { submitted: source.submitted(), ..draw.statistics()? })
                });
                return Ok(counts.collect());
            }
        }
    }
}

impl Device for CpuDevice {
    fn create_texture(&mut self, texture: &Texture) -> TextureId {
        let sampled = Some(SampledTexture::new(texture.kind, &texture.levels));
        TextureId(self.textures.add(StoredTexture { target: None, sampled }))
    }

    fn create_target(&mut self, target: Target) -> TextureId {
        TextureId(self.textures.add(StoredTexture { target: Some(StoredTarget::new(target)), sampled: None }))
    }

    fn release_texture(&mut self, texture: TextureId) {
        self.textures.release(texture.0);
    }

    fn create_mesh(&mut self, mesh: Arc<Mesh>) -> MeshId {
        MeshId(self.meshes.add(mesh))
    }

    fn release_mesh(&mut self, mesh: MeshId) {
        self.meshes.release(mesh.0);
    }

    fn create_program(&self, stages: Stages, diagnostics: &mut Diagnostics) -> Option<(ProgramId, Bindings)> {
        let linked = LinkedProgram::new(stages, self.options.optimize, diagnostics);
        let (program, bindings) = diagnostics.report(linked)?;
        Some((ProgramId(self.programs.push_get_index(Box::new(program))), bindings))
    }

    fn render(&mut self, pass: &RenderPass) -> Result<(), Diagnostic> {
        self.run(pass, false).map(drop)
    }

    fn measure(&mut self, pass: &RenderPass) -> Result<Vec<Statistics>, Diagnostic> {
        self.run(pass, true)
    }

    fn copy(&mut self, from: Surface, to: Surface) {
        self.change(to.target, |device, target| {
            target.copy(device.options.level(), to, device.target(from.target), from)
        });
    }

    fn generate_mips(&mut self, target: TextureId) {
        self.change(target, |device, target| target.generate_mips(device.options.level()));
    }

    fn read(&mut self, surface: Surface) -> Image {
        let simd = self.options.level();
        self.target(surface.target).read(simd, surface.level, surface.layer)
    }

    fn read_bytes(&mut self, surface: Surface) -> &[[u8; 4]] {
        let simd = self.options.level();
        self.target(surface.target).read_bytes(simd, surface.level, surface.layer)
    }

    fn inspector(&mut self) -> Option<&mut dyn Inspector> {
        Some(self)
    }
}
