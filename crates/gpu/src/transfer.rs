//! From one surface to another: copies, resolves, mip levels, and the twins that stand in for a target.

use rustc_hash::FxHashMap;
use shadelab_device::{DepthState, Format, Rect, RenderState, Surface, Target, TextureId};
use shadelab_source::Span;
use wgpu::{TextureAspect, TextureFormat};

use crate::queue::{Call, Command, Depth, Pass};
use crate::textures::{Stored, surfaces};
use crate::{Fallible, Gpu, GpuDevice, convert};

#[derive(Default)]
pub struct Transfers {
    module: Option<wgpu::ShaderModule>,
    /// By the fragment function, the source's samples and the destination's format.
    pipelines: FxHashMap<(&'static str, u32, TextureFormat), wgpu::RenderPipeline>,
}

impl Transfers {
    fn pipeline(
        &mut self,
        gpu: &Gpu,
        entry: &'static str,
        samples: u32,
        format: TextureFormat,
    ) -> wgpu::RenderPipeline {
        let module = &*self
            .module
            .get_or_insert_with(|| (gpu.options.create_shader)(&gpu.device, wgpu::include_wgsl!("transfer.wgsl")));
        let create = || {
            let (plain, is_depth) = (RenderState::default(), format.has_depth_aspect());
            let writing = RenderState { depth: DepthState { write: true, ..plain.depth }, ..plain };
            let colors = [Some(format.into())];
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: is_depth.then(|| convert::depth_stencil(&writing, format, false)),
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants: &[("sample_count", samples.into())],
                        ..Default::default()
                    },
                    targets: if is_depth { &[] } else { &colors },
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        self.pipelines.entry((entry, samples, format)).or_insert_with(create).clone()
    }
}

impl GpuDevice {
    /// Covers `to` with what a function of `transfer.wgsl` makes of `from`. A stencil becomes 0.
    fn shade(&mut self, entry: &'static str, from: Surface, to: Surface) -> Fallible<()> {
        let (gpu, source) = (&self.gpu, &mut self.textures[from.target]);
        let (samples, source) = (source.target.samples, source.surface(gpu, from, source.sampled_aspect())?);
        let stored = &mut self.textures[to.target];
        let (view, pipeline) =
            (stored.surface(gpu, to, TextureAspect::All)?, self.transfers.pipeline(gpu, entry, samples, stored.format));
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&source) }],
        });
        let viewport = Rect { origin: [0; 2], size: stored.target.level_size(to.level) };
        let call = Call {
            pipeline,
            bindings,
            offset: None,
            vertices: None,
            indices: None,
            range: 0..3,
            instances: 1,
            viewport,
            scissor: viewport,
            stencil: 0,
        };
        let mut pass = Pass { calls: vec![call], ..Pass::default() };
        match stored.format.has_depth_aspect() {
            true => pass.depth = Some(Depth { view, clear_depth: Some(0.0), clear_stencil: Some(0), discard: false }),
            false => pass.colors.push((view, Some([0.0; 4]))),
        }
        self.queue.commands.push(Command::Pass(pass));
        self.mark_changed(to.target);
        Ok(())
    }

    /// Copies between any formats. Depth is the red of a colour.
    pub(crate) fn transfer(&mut self, from: Surface, to: Surface) -> Fallible<()> {
        let [source, destination] = [from, to].map(|surface| &self.textures[surface.target]);
        let size = destination.target.level_size(to.level);
        let entry = match (source.target.samples > 1, destination.format.has_depth_aspect()) {
            (false, _) if source.format == destination.format => {
                self.mark_changed(to.target);
                let [from, to] = [from, to].map(|surface| self.textures[surface.target].image(&self.gpu, surface));
                self.queue.commands.push(Command::Copy { from: from?, to: to?, size });
                return Ok(());
            }
            (false, false) => "copy",
            (false, true) => "copy_depth",
            (true, false) if source.format.has_depth_aspect() => "first_sample",
            (true, false) => "resolve",
            (true, true) => "first_depth",
        };
        self.shade(entry, from, to)
    }

    pub(crate) fn transfer_with_stencil(&mut self, from: Surface, to: Surface) -> Fallible<()> {
        let source = &self.textures[from.target];
        if source.format.has_stencil_aspect() {
            if source.target.samples > 1 {
                return Err(self.gpu.refusal(Span::NONE, "it cannot resolve a stencil with several samples"));
            }
            self.give_stencil(to.target)?;
        }
        self.transfer(from, to)
    }

    pub(crate) fn halve_levels(&mut self, id: TextureId) -> Fallible<()> {
        let mut smaller = surfaces(id, self.textures[id].target).filter(|surface| surface.level > 0);
        smaller.try_for_each(|to| self.shade("halve", Surface { level: to.level - 1, ..to }, to))
    }

    /// Most depth targets never need a stencil, and are half the size without one. One with several samples
    /// must get its stencil before it is drawn to.
    pub(crate) fn give_stencil(&mut self, id: TextureId) -> Fallible<()> {
        if self.textures[id].format.has_stencil_aspect() {
            return Ok(());
        }
        let before = self.textures[id].add_stencil();
        self.bind_groups.clear();
        let (target, is_drawn) = (before.target, before.is_allocated());
        let before = self.textures.add(before);
        for to in surfaces(id, target).filter(|_| is_drawn) {
            self.transfer(Surface { target: before, ..to }, to)?;
        }
        self.textures.remove(before);
        Ok(())
    }

    /// An up-to-date copy of a texture, with one sample and in the given format.
    pub(crate) fn twin(&mut self, id: TextureId, format: Format) -> Fallible<TextureId> {
        let own = self.textures[id].target;
        let target = Target { format, samples: 1, levels: if format == Format::Depth { 1 } else { own.levels }, ..own };
        let place = self.textures[id].twins.iter().position(|&(twin, _)| self.textures[twin].target == target);
        let (twin, is_fresh) = match place {
            Some(place) => self.textures[id].twins.swap_remove(place),
            None => (self.textures.add(Stored::target(target)), false),
        };
        self.textures[id].twins.push((twin, true));
        for to in surfaces(twin, target).filter(|_| !is_fresh) {
            self.transfer(Surface { target: id, ..to }, to)?;
        }
        Ok(twin)
    }
}
