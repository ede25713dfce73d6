//! A program as the GPU has it: its shaders, where a draw's values go, and its pipelines.

use std::sync::Arc;

use shadelab_device::{Attribute, Filter, RenderState, Sampler};
use shadelab_export::{Layout, Options, Texel, Visibility, translate};
use shadelab_ir::Dimension;
use shadelab_source::{Diagnostics, Span, Symbol};
use wgpu::{
    BindingType, BufferBindingType, SamplerBindingType, ShaderSource, ShaderStages, TextureFormat, TextureSampleType,
};

use crate::meshes::Input;
use crate::program::Program;
use crate::relay::Relay;
use crate::{Fallible, Gpu, convert};

#[derive(Clone, Copy)]
pub struct TextureSlot {
    /// Among a draw's textures. `None` for one that only dead code reads.
    pub place: Option<usize>,
    pub dimension: Dimension,
    pub sample_type: TextureSampleType,
}

pub struct SamplerSlot {
    /// Among a draw's samplers. `None` for one that only dead code uses.
    pub place: Option<usize>,
    pub compares: bool,
}

/// Where vertices come from.
pub enum Feed {
    Mesh(Vec<Input>),
    /// With the components of the fragment stage's inputs that the host must give.
    Host(Vec<Option<usize>>),
}

/// The targets of a pass, as far as a pipeline depends on them.
#[derive(Clone, PartialEq)]
pub struct Formats {
    pub colors: Vec<TextureFormat>,
    pub depth: Option<TextureFormat>,
    /// Whether the depth is there only because wgpu wants one for a shader that sets it.
    pub ignores_depth: bool,
    pub samples: u32,
}

struct Pipeline {
    state: Arc<RenderState>,
    formats: Formats,
    /// How many vertices a primitive has, and whether clockwise is the front.
    primitives: (usize, bool),
    pipeline: wgpu::RenderPipeline,
}

pub struct Variant {
    pub feed: Feed,
    /// In words.
    pub stride: usize,
    /// The size of its uniform buffer.
    pub uniform_words: usize,
    /// For each word that is set, its place among a draw's words and in the buffer.
    pub moves: Vec<[u32; 2]>,
    /// In the order of their bindings, which count from 1.
    pub textures: Vec<TextureSlot>,
    pub samplers: Vec<SamplerSlot>,
    /// Whether the alarm is bound after those.
    pub is_guarded: bool,
    pub bind_layout: wgpu::BindGroupLayout,
    span: Span,
    vertex: wgpu::ShaderModule,
    fragment: wgpu::ShaderModule,
    attributes: Vec<wgpu::VertexAttribute>,
    /// The colour targets that it has an output for.
    written: Vec<usize>,
    decides_coverage: bool,
    pipelines: Vec<Pipeline>,
}

/// The place among some bindings of the variable that an object, such as `a.b[1]`, is part of.
fn place_of(object: Symbol, mut variables: impl Iterator<Item = Symbol>) -> Option<usize> {
    let root = object.split(['.', '[']).next()?;
    variables.position(|name| *name == *root)
}

impl Variant {
    /// `states` are those of a draw's samplers.
    pub fn new(
        gpu: &Gpu,
        program: &Program,
        states: &[Sampler],
        options: &Options,
        is_relayed: bool,
    ) -> Fallible<Self> {
        let vertex = Some(&program.vertex).filter(|_| !is_relayed);
        // The host has given the warnings.
        let translation = translate(vertex, &program.fragment, options, &mut Diagnostics::default())?;
        let (layout, bindings) = (translation.layout, &program.bindings);
        let (source, feed, kinds) = match translation.vertex {
            Some(shader) => {
                let inputs = layout
                    .attributes
                    .iter()
                    .map(|own| (Attribute::for_semantic(own.semantic), own.kind, own.components));
                let kinds = layout.attributes.iter().map(|own| (own.kind, own.components)).collect();
                (ShaderSource::Naga(std::borrow::Cow::Owned(shader.module)), Feed::Mesh(inputs.collect()), kinds)
            }
            None => {
                let relay = Relay::new(&program.fragment.interface, &layout.varyings, &program.outline);
                (ShaderSource::Wgsl(relay.wgsl.into()), Feed::Host(relay.inputs), relay.attributes)
            }
        };
        let mut stride = 0;
        let attributes = kinds.into_iter().zip(0..).map(|((kind, components), shader_location)| {
            let offset = 4 * stride as u64;
            stride += components;
            wgpu::VertexAttribute { format: convert::vertex_format(kind, components), offset, shader_location }
        });
        let attributes = attributes.collect();

        let samplers = layout.samplers.iter().map(|slot| SamplerSlot {
            place: place_of(slot.name, bindings.samplers.iter().map(|own| own.name)),
            compares: slot.compares,
        });
        let samplers: Vec<_> = samplers.collect();
        let filters: Vec<_> =
            samplers.iter().map(|slot| slot.place.is_some_and(|place| states[place].filter != Filter::Point)).collect();
        let textures = layout.textures.iter().map(|slot| TextureSlot {
            place: place_of(slot.name, bindings.textures.iter().map(|own| own.0.name)),
            dimension: slot.dimension,
            sample_type: match slot.texel {
                Texel::Depth => TextureSampleType::Depth,
                _ => TextureSampleType::Float { filterable: slot.samplers.iter().any(|&sampler| filters[sampler]) },
            },
        });
        let textures: Vec<_> = textures.collect();
        let compile =
            |source| (gpu.options.create_shader)(&gpu.device, wgpu::ShaderModuleDescriptor { label: None, source });
        Ok(Self {
            feed,
            stride,
            uniform_words: layout.uniform_bytes as usize / 4,
            moves: moves(program, &layout),
            is_guarded: layout.alarm.is_some(),
            bind_layout: bind_layout(gpu, &layout, &textures, &filters),
            textures,
            samplers,
            span: program.span(),
            vertex: compile(source),
            fragment: compile(ShaderSource::Naga(std::borrow::Cow::Owned(translation.fragment.module))),
            attributes,
            written: layout.targets.iter().map(|target| target.location as usize).collect(),
            decides_coverage: program.outline.decides_coverage,
            pipelines: Vec::new(),
        })
    }

    /// `primitives` says how many vertices each has, and whether clockwise is the front.
    pub fn pipeline(
        &mut self,
        gpu: &Gpu,
        state: &Arc<RenderState>,
        formats: &Formats,
        primitives: (usize, bool),
    ) -> Fallible<wgpu::RenderPipeline> {
        let fits = |own: &&Pipeline| {
            own.primitives == primitives
                && own.formats == *formats
                && (Arc::ptr_eq(&own.state, state) || own.state == *state)
        };
        if let Some(known) = self.pipelines.iter().find(fits) {
            return Ok(known.pipeline.clone());
        }
        let pipeline = gpu.checked(self.span, || Ok(self.create_pipeline(gpu, state, formats, primitives)))?;
        self.pipelines.push(Pipeline {
            state: state.clone(),
            formats: formats.clone(),
            primitives,
            pipeline: pipeline.clone(),
        });
        Ok(pipeline)
    }

    fn create_pipeline(
        &self,
        gpu: &Gpu,
        state: &RenderState,
        formats: &Formats,
        (size, clockwise_is_front): (usize, bool),
    ) -> wgpu::RenderPipeline {
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.bind_layout)],
            ..Default::default()
        });
        let vertices = wgpu::VertexBufferLayout {
            array_stride: 4 * self.stride as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &self.attributes,
        };
        let target = |(place, &format): (usize, _)| {
            Some(convert::color_target(state.targets[place], format, self.written.contains(&place)))
        };
        let targets: Vec<_> = formats.colors.iter().enumerate().map(target).collect();
        let shades = !targets.is_empty() || self.decides_coverage || state.alpha_to_coverage;
        let tests = if formats.ignores_depth { &RenderState::default() } else { state };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.vertex,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(vertices)][..self.stride.min(1)],
            },
            primitive: convert::primitive(state, size, clockwise_is_front),
            depth_stencil: formats.depth.map(|format| convert::depth_stencil(tests, format, size == 3)),
            multisample: wgpu::MultisampleState {
                count: formats.samples,
                alpha_to_coverage_enabled: state.alpha_to_coverage
                    && formats.samples > 1
                    && self.written.contains(&0)
                    && !targets.is_empty(),
                ..Default::default()
            },
            fragment: shades.then(|| wgpu::FragmentState {
                module: &self.fragment,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn moves(program: &Program, layout: &Layout) -> Vec<[u32; 2]> {
    let moves = layout.placed.iter().filter_map(|placed| {
        let (_, words) =
            program.words.iter().find(|(name, words)| *name == placed.name && words.len() == placed.offsets.len())?;
        Some(words.clone().zip(&placed.offsets).filter_map(|(from, to)| Some([from as u32, (*to)? / 4])))
    });
    moves.flatten().collect()
}

/// `filters` says of each sampler whether it blends texels.
fn bind_layout(gpu: &Gpu, layout: &Layout, textures: &[TextureSlot], filters: &[bool]) -> wgpu::BindGroupLayout {
    let entry = |binding, Visibility { vertex, fragment }, ty| {
        let mut visibility = ShaderStages::NONE;
        visibility.set(ShaderStages::VERTEX, vertex);
        visibility.set(ShaderStages::FRAGMENT, fragment);
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let uniforms = wgpu::BufferSize::new(layout.uniform_bytes.into()).map(|size| {
        let ty = BindingType::Buffer {
            ty: if layout.stores_uniforms() {
                BufferBindingType::Storage { read_only: true }
            } else {
                BufferBindingType::Uniform
            },
            has_dynamic_offset: true,
            min_binding_size: Some(size),
        };
        entry(0, Visibility { vertex: true, fragment: true }, ty)
    });
    let textures = layout.textures.iter().zip(textures).map(|(slot, &TextureSlot { dimension, sample_type, .. })| {
        let view_dimension = convert::dimension(dimension);
        entry(slot.binding, slot.visibility, BindingType::Texture { sample_type, view_dimension, multisampled: false })
    });
    let samplers = layout.samplers.iter().zip(filters).map(|(slot, filters)| {
        let ty = match (slot.compares, filters) {
            (true, _) => SamplerBindingType::Comparison,
            (_, true) => SamplerBindingType::Filtering,
            (_, false) => SamplerBindingType::NonFiltering,
        };
        entry(slot.binding, slot.visibility, BindingType::Sampler(ty))
    });
    let alarm = layout.alarm.map(|(binding, visibility)| {
        let ty = BufferBindingType::Storage { read_only: false };
        entry(binding, visibility, BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None })
    });
    let entries: Vec<_> = uniforms.into_iter().chain(textures).chain(samplers).chain(alarm).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
