//! Commands that wait to be submitted, with their uniforms. They are encoded together, on all threads.

use std::ops::Range;
use std::sync::atomic::Ordering;

use rayon::prelude::*;
use shadelab_device::Rect;
use shadelab_source::Span;
use wgpu::{BufferUsages, LoadOp, Operations, StoreOp, TexelCopyTextureInfoBase};

use crate::{Fallible, Gpu, convert};

/// The uniforms of all the draws of one submission lie in one buffer of this size.
const UNIFORM_BYTES: usize = 8 << 20;
/// About how many draws are worth an encoder and a thread.
const DRAWS_PER_ENCODER: usize = 256;

pub type Image = TexelCopyTextureInfoBase<wgpu::Texture>;

pub enum Command {
    Pass(Pass),
    Copy { from: Image, to: Image, size: [u32; 2] },
    CopyBuffer { from: wgpu::Buffer, to: wgpu::Buffer },
    Download { from: Image, to: wgpu::Buffer, size: [u32; 2], row_bytes: u32 },
}

#[derive(Default)]
pub struct Pass {
    /// Each with what it is cleared to.
    pub colors: Vec<(wgpu::TextureView, Option<[f32; 4]>)>,
    pub depth: Option<Depth>,
    pub calls: Vec<Call>,
}

pub struct Depth {
    pub view: wgpu::TextureView,
    pub clear_depth: Option<f32>,
    pub clear_stencil: Option<u8>,
    pub discard: bool,
}

#[derive(Clone)]
pub struct Call {
    pub pipeline: wgpu::RenderPipeline,
    pub bindings: wgpu::BindGroup,
    /// Where its uniforms are, if it has any.
    pub offset: Option<u32>,
    pub vertices: Option<wgpu::Buffer>,
    pub indices: Option<wgpu::Buffer>,
    /// Of the indices, or else of the vertices.
    pub range: Range<u32>,
    pub instances: u32,
    pub viewport: Rect,
    pub scissor: Rect,
    pub stencil: u8,
}

pub struct Queue {
    pub commands: Vec<Command>,
    pub uniform_buffer: wgpu::Buffer,
    uniforms: Vec<u32>,
    /// In words.
    alignment: usize,
}

impl Queue {
    pub fn new(gpu: &Gpu) -> Self {
        let limits = gpu.device.limits();
        Self {
            commands: Vec::new(),
            uniform_buffer: gpu
                .buffer(UNIFORM_BYTES as u64, BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_DST),
            uniforms: Vec::new(),
            alignment: limits.min_uniform_buffer_offset_alignment.max(limits.min_storage_buffer_offset_alignment)
                as usize
                / 4,
        }
    }

    pub fn has_room(&self, words: usize) -> bool {
        4 * (self.uniforms.len() + self.alignment + words) <= UNIFORM_BYTES
    }

    /// Room for a draw's uniforms, and its offset in the buffer.
    pub fn allocate(&mut self, words: usize) -> (u32, &mut [u32]) {
        let start = self.uniforms.len().next_multiple_of(self.alignment);
        self.uniforms.resize(start + words, 0);
        (4 * start as u32, &mut self.uniforms[start..])
    }

    pub fn submit(&mut self, gpu: &Gpu) -> Fallible<wgpu::SubmissionIndex> {
        if !self.uniforms.is_empty() {
            gpu.queue.write_buffer(&self.uniform_buffer, 0, bytemuck::cast_slice(&self.uniforms));
            self.uniforms.clear();
        }
        let (mut groups, mut draws) = (Vec::new(), DRAWS_PER_ENCODER);
        for command in self.commands.drain(..) {
            if draws >= DRAWS_PER_ENCODER {
                groups.push(Vec::new());
                draws = 0;
            }
            draws += if let Command::Pass(pass) = &command { pass.calls.len() } else { 0 };
            groups.last_mut().expect("the first command starts a group").push(command);
        }
        let encode = |commands: Vec<Command>| {
            gpu.checked(Span::NONE, || {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                commands.iter().for_each(|command| command.encode(&mut encoder));
                Ok(encoder.finish())
            })
        };
        let encoded: Vec<_> = groups.into_par_iter().with_max_len(1).map(encode).collect::<Fallible<_>>()?;
        let (before, after) = gpu.options.timestamps.then(|| stopwatch(gpu)).unzip();
        let submission = gpu.queue.submit(before.into_iter().chain(encoded).chain(after));
        submission.ok_or_else(|| gpu.refusal(Span::NONE, "it takes no more work"))
    }
}

/// What goes before and after some work to add its time to the GPU's total.
fn stopwatch(gpu: &Gpu) -> (wgpu::CommandBuffer, wgpu::CommandBuffer) {
    let queries = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
        label: None,
        ty: wgpu::QueryType::Timestamp,
        count: 2,
    });
    let [mut before, mut after] = [(); 2].map(|()| gpu.device.create_command_encoder(&Default::default()));
    let usages =
        [BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC, BufferUsages::COPY_DST | BufferUsages::MAP_READ];
    let [resolved, mapped] = usages.map(|usage| gpu.buffer(16, usage));
    before.write_timestamp(&queries, 0);
    after.write_timestamp(&queries, 1);
    after.resolve_query_set(&queries, 0..2, &resolved, 0);
    after.copy_buffer_to_buffer(&resolved, 0, &mapped, 0, None);
    let total = gpu.busy_ticks.clone();
    after.map_buffer_on_submit(&mapped.clone(), wgpu::MapMode::Read, .., move |_| {
        if let Ok(bytes) = mapped.get_mapped_range(..) {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&bytes);
            total.fetch_add(end.saturating_sub(start), Ordering::Relaxed);
        }
    });
    (before.finish(), after.finish())
}

fn borrowed(image: &Image) -> wgpu::TexelCopyTextureInfo<'_> {
    let &Image { ref texture, mip_level, origin, aspect } = image;
    wgpu::TexelCopyTextureInfo { texture, mip_level, origin, aspect }
}

impl Command {
    fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        match self {
            Self::Pass(pass) => pass.encode(encoder),
            Self::Copy { from, to, size } => {
                encoder.copy_texture_to_texture(borrowed(from), borrowed(to), convert::extent(*size))
            }
            Self::CopyBuffer { from, to } => encoder.copy_buffer_to_buffer(from, 0, to, 0, None),
            Self::Download { from, to, size, row_bytes } => {
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(*row_bytes), ..Default::default() };
                let to = wgpu::TexelCopyBufferInfo { buffer: to, layout };
                encoder.copy_texture_to_buffer(borrowed(from), to, convert::extent(*size));
            }
        }
    }
}

fn operations<T>(clear: Option<T>, discard: bool) -> Operations<T> {
    Operations {
        load: clear.map_or(LoadOp::Load, LoadOp::Clear),
        store: if discard { StoreOp::Discard } else { StoreOp::Store },
    }
}

impl Pass {
    /// Takes out what there is so far, and leaves a pass that goes on from it.
    pub fn split_off(&mut self) -> Self {
        Self {
            colors: self.colors.iter_mut().map(|(view, clear)| (view.clone(), clear.take())).collect(),
            depth: self.depth.as_mut().map(|depth| Depth {
                view: depth.view.clone(),
                clear_depth: depth.clear_depth.take(),
                clear_stencil: depth.clear_stencil.take(),
                discard: false,
            }),
            calls: std::mem::take(&mut self.calls),
        }
    }

    fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        let colors = self.colors.iter().map(|(view, clear)| {
            let clear = clear.map(|color| color.map(f64::from)).map(|[r, g, b, a]| wgpu::Color { r, g, b, a });
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: operations(clear, false),
            })
        });
        let depth = self.depth.as_ref().map(|&Depth { ref view, clear_depth, clear_stencil, discard }| {
            let has_stencil = view.texture().format().has_stencil_aspect();
            let stencil_ops = has_stencil.then(|| operations(clear_stencil.map(u32::from), discard));
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(operations(clear_depth, discard)),
                stencil_ops,
            }
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            ..Default::default()
        });
        let mut last: Option<&Call> = None;
        for call in &self.calls {
            macro_rules! changes {
                ($field:ident) => {
                    last.is_none_or(|last| last.$field != call.$field)
                };
            }
            if changes!(pipeline) {
                pass.set_pipeline(&call.pipeline);
            }
            pass.set_bind_group(0, &call.bindings, call.offset.as_slice());
            if changes!(viewport) {
                let [[x, y], [width, height]] =
                    [call.viewport.origin, call.viewport.size].map(|pair| pair.map(|at| at as f32));
                pass.set_viewport(x, y, width, height, 0.0, 1.0);
            }
            if changes!(scissor) {
                let Rect { origin: [x, y], size: [width, height] } = call.scissor;
                pass.set_scissor_rect(x, y, width, height);
            }
            if changes!(stencil) {
                pass.set_stencil_reference(call.stencil.into());
            }
            if let Some(vertices) = call.vertices.as_ref().filter(|_| changes!(vertices)) {
                pass.set_vertex_buffer(0, vertices.slice(..));
            }
            if let Some(indices) = call.indices.as_ref().filter(|_| changes!(indices)) {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            match call.indices {
                Some(_) => pass.draw_indexed(call.range.clone(), 0, 0..call.instances),
                None => pass.draw(call.range.clone(), 0..call.instances),
            }
            last = Some(call);
        }
    }
}
