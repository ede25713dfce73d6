//! Turns a pass of draws into commands. wgpu draws to one layer at a time, so each layer gets a pass of its own.

use shadelab_cpu::Assembled;
use shadelab_device::{ColorAttachment, DepthAttachment, Draw, Format, Rect, RenderPass, Surface, Target};
use wgpu::{BufferUsages, TextureAspect};

use crate::queue::{Call, Command, Depth, Pass, Queue};
use crate::variant::{Feed, Formats, Variant};
use crate::{Fallible, Gpu, GpuDevice};

/// How many words of the host's vertices may wait before they are drawn and freed.
const MAX_RELAYED_WORDS: usize = 32 << 20;

/// The calls of a pass so far.
struct Recording<'a> {
    gpu: &'a Gpu,
    queue: &'a mut Queue,
    formats: Formats,
    size: [u32; 2],
    layers: Vec<Pass>,
    relayed_words: usize,
}

impl GpuDevice {
    pub(crate) fn record(&mut self, pass: &RenderPass) -> Fallible<()> {
        let Some(first) = pass.surfaces().next() else { return Ok(()) };
        let own = self.textures[first.target].target;
        let size = own.level_size(first.level);
        let like = |format| Target { layers: pass.layers, samples: own.samples, ..Target::new(size, format) };
        let layers = |from: Surface| (0..pass.layers).map(move |layer| from.further(layer));

        // Depth with several samples cannot be copied into a texture that has a stencil, so it has one from the start.
        let uses_stencil = |depth: &DepthAttachment| {
            own.samples > 1
                || depth.clear_stencil > Some(0)
                || pass.draws.iter().any(|draw| draw.state.stencil.is_used())
        };
        if let Some(depth) = pass.depth.filter(uses_stencil) {
            self.give_stencil(depth.surface.target)?;
        }
        let ignores_depth =
            pass.depth.is_none() && pass.draws.iter().any(|draw| self.programs[&draw.program].outline.sets_depth);
        let depth = pass.depth.or_else(|| {
            ignores_depth.then(|| DepthAttachment::new(self.textures.scratch(like(Format::Depth), 0), Some(0.0)))
        });
        // A colour that blends in another format is drawn to a stand-in, and converted at the end.
        let mut colors = pass.colors.clone();
        for (number, color) in colors.iter_mut().enumerate() {
            // With nothing to blend, a pixel is only converted, and that needs no picture in between.
            let blends = || pass.draws.iter().any(|draw| draw.state.targets[number].blend.is_some());
            let own_format = self.textures[color.surface.target].target.format;
            if let Some(format) = color.blend_format.filter(|&format| format != own_format && blends()) {
                let stand_in = self.textures.scratch(like(format), number).into();
                for (from, to) in layers(color.surface).zip(layers(stand_in)).filter(|_| color.clear.is_none()) {
                    self.transfer(from, to)?;
                }
                color.surface = stand_in;
            }
        }

        // Twins and mirrors are brought up to date here, before anything is drawn.
        let attached: Vec<_> = pass.surfaces().map(|surface| surface.target).collect();
        let prepare = |draw: &Draw| {
            let program = self.programs.get_mut(&draw.program).expect("the program is this device's");
            let variant = program.variant(&self.gpu, draw, own.samples, &self.textures, &mut self.variants)?;
            let front_textures = program.outline.front_textures;
            let is_relayed = matches!(self.variants[variant].feed, Feed::Host(_));
            let hosted = is_relayed.then(|| self.hosted(draw, front_textures).map(Box::new)).transpose()?;
            Ok((variant, self.bind(variant, draw, &attached)?, hosted))
        };
        let prepared: Vec<_> = pass.draws.iter().map(prepare).collect::<Fallible<_>>()?;

        let format = |surface: Surface| self.textures[surface.target].format;
        let formats = Formats {
            colors: colors.iter().map(|color| format(color.surface)).collect(),
            depth: depth.map(|depth| format(depth.surface)),
            ignores_depth,
            samples: own.samples,
        };

        let open = (0..pass.layers).map(|layer| self.open(&colors, depth, layer)).collect::<Fallible<_>>()?;
        let mut recording =
            Recording { gpu: &self.gpu, queue: &mut self.queue, formats, size, layers: open, relayed_words: 0 };
        for (draw, (variant, bindings, hosted)) in pass.draws.iter().zip(prepared) {
            let variant = &mut self.variants[variant];
            match (&variant.feed, hosted) {
                (Feed::Host(inputs), Some(hosted)) => {
                    let inputs = inputs.clone();
                    self.host.assemble(&hosted, pass.layers, &inputs, |made| {
                        recording.relay(draw, variant, &bindings, made)
                    })?;
                }
                (Feed::Mesh(inputs), _) => {
                    let mesh = self.meshes.get_mut(&draw.mesh).expect("the mesh is not released");
                    let range = draw.indices.clone().unwrap_or(0..mesh.mesh.indices.len() as u32);
                    if !range.is_empty() {
                        let vertices = (!inputs.is_empty()).then(|| mesh.vertices(&self.gpu, inputs));
                        let call = recording.call(draw, variant, bindings, draw.topology.vertices())?;
                        recording.layers[0].calls.push(Call {
                            vertices,
                            indices: Some(mesh.indices(&self.gpu)),
                            range,
                            ..call
                        });
                    }
                }
                (Feed::Host(_), None) => unreachable!("a relayed draw is hosted"),
            }
        }
        recording.queue.commands.extend(recording.layers.into_iter().map(Command::Pass));

        attached.iter().for_each(|&id| self.mark_changed(id));
        for (drawn, color) in colors.iter().zip(&pass.colors).filter(|(drawn, color)| drawn.surface != color.surface) {
            layers(drawn.surface).zip(layers(color.surface)).try_for_each(|(from, to)| self.transfer(from, to))?;
        }
        Ok(())
    }

    /// A pass with no calls yet, into one layer of some attachments.
    fn open(&mut self, colors: &[ColorAttachment], depth: Option<DepthAttachment>, layer: u32) -> Fallible<Pass> {
        let mut view =
            |from: Surface| self.textures[from.target].surface(&self.gpu, from.further(layer), TextureAspect::All);
        let colors = colors.iter().map(|color| Ok((view(color.surface)?, color.clear))).collect::<Fallible<_>>()?;
        let depth = depth.map(|DepthAttachment { surface, clear_depth, clear_stencil, discard }| {
            view(surface).map(|view| Depth { view, clear_depth, clear_stencil, discard })
        });
        Ok(Pass { colors, depth: depth.transpose()?, calls: Vec::new() })
    }
}

impl Recording<'_> {
    /// A call with a draw's state and uniforms, for primitives of `size` vertices. It has no vertices yet.
    fn call(&mut self, draw: &Draw, variant: &mut Variant, bindings: wgpu::BindGroup, size: usize) -> Fallible<Call> {
        if !self.queue.has_room(variant.uniform_words) || self.relayed_words > MAX_RELAYED_WORDS {
            self.drain()?;
        }
        let (offset, words) = self.queue.allocate(variant.uniform_words);
        variant.moves.iter().for_each(|&[from, to]| words[to as usize] = draw.uniforms[from as usize]);
        let viewport = draw.viewport.unwrap_or(Rect { origin: [0; 2], size: self.size });
        Ok(Call {
            pipeline: variant.pipeline(self.gpu, &draw.state, &self.formats, (size, draw.clockwise_is_front))?,
            bindings,
            offset: (variant.uniform_words > 0).then_some(offset),
            vertices: None,
            indices: None,
            range: 0..0,
            instances: draw.instances,
            viewport,
            scissor: draw.scissor.map_or(viewport, |scissor| within(scissor, viewport)),
            stencil: draw.state.stencil.reference,
        })
    }

    fn relay(
        &mut self,
        draw: &Draw,
        variant: &mut Variant,
        bindings: &wgpu::BindGroup,
        made: Assembled,
    ) -> Fallible<()> {
        for (layer, words) in made.layers.iter().enumerate().filter(|(_, words)| !words.is_empty()) {
            let call = self.call(draw, variant, bindings.clone(), made.size)?;
            let (vertices, range) =
                (Some(self.gpu.upload(words, BufferUsages::VERTEX)), 0..(words.len() / variant.stride) as u32);
            self.layers[layer].calls.push(Call { vertices, range, instances: 1, ..call });
            self.relayed_words += words.len();
        }
        Ok(())
    }

    /// Submits the calls so far, to make room for more.
    fn drain(&mut self) -> Fallible<()> {
        self.queue.commands.extend(self.layers.iter_mut().map(|layer| Command::Pass(layer.split_off())));
        let submission = self.queue.submit(self.gpu)?;
        if std::mem::take(&mut self.relayed_words) > MAX_RELAYED_WORDS {
            self.gpu.wait(submission)?;
        }
        Ok(())
    }
}

/// The part of a rectangle that is inside another.
fn within(rect: Rect, outer: Rect) -> Rect {
    let clamp = |axis: usize, at: u32| at.clamp(outer.origin[axis], outer.origin[axis] + outer.size[axis]);
    let origin = [0, 1].map(|axis| clamp(axis, rect.origin[axis]));
    Rect {
        origin,
        size: [0, 1].map(|axis| clamp(axis, rect.origin[axis].saturating_add(rect.size[axis])) - origin[axis]),
    }
}
