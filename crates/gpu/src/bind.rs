//! Gives a variant its textures and samplers.

use shadelab_device::{Draw, Filter, Format, Image, Sampler, Texture, TextureId, TextureKind};
use shadelab_ir::Dimension;
use wgpu::{BindingResource, TextureSampleType};

use crate::textures::Stored;
use crate::{Fallible, GpuDevice, convert};

/// All that tells bind groups apart.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bound {
    variant: usize,
    textures: Vec<TextureId>,
    samplers: Vec<Sampler>,
}

impl GpuDevice {
    /// A texture of zeros.
    pub(crate) fn blank(&mut self, kind: TextureKind) -> TextureId {
        *self.blanks.entry(kind).or_insert_with(|| {
            self.textures.add(Stored::texture(Texture::repeating(kind, Image::filled([0; 4], false))))
        })
    }

    /// The texture itself, or else a twin: wgpu filters no depth, compares with nothing else, and reads no attachment.
    fn readable(&mut self, id: TextureId, wanted: TextureSampleType, is_attached: bool) -> Fallible<TextureId> {
        let target = self.textures[id].target;
        let format = match (wanted, target.format) {
            (TextureSampleType::Depth, _) => Format::Depth,
            (TextureSampleType::Float { filterable }, Format::Depth) if filterable || is_attached => Format::R32Float,
            (_, own) => own,
        };
        if format == target.format && target.samples == 1 && !is_attached { Ok(id) } else { self.twin(id, format) }
    }

    /// For a draw into the `attached` targets.
    pub(crate) fn bind(&mut self, variant: usize, draw: &Draw, attached: &[TextureId]) -> Fallible<wgpu::BindGroup> {
        let mut bound = std::mem::take(&mut self.last_bound);
        bound.variant = variant;
        bound.textures.clear();
        for slot in 0..self.variants[variant].textures.len() {
            let slot = self.variants[variant].textures[slot];
            let id = match (slot.place, slot.dimension) {
                (Some(place), _) => draw.textures[place],
                (_, Dimension::D3) => self.blank(TextureKind::Volume),
                (_, own) => self.blank(if own.is_cube() { TextureKind::Cube } else { TextureKind::Flat }),
            };
            bound.textures.push(self.readable(id, slot.sample_type, attached.contains(&id))?);
        }
        let (unused, slots) =
            (Sampler { filter: Filter::Point, ..Sampler::default() }, &self.variants[variant].samplers);
        bound.samplers.clear();
        bound.samplers.extend(slots.iter().map(|slot| slot.place.map_or(unused, |place| draw.samplers[place])));
        let group = match self.bind_groups.get(&bound) {
            Some(group) => group.clone(),
            None => {
                let group = self.create_bind_group(&bound)?;
                self.bind_groups.insert(bound.clone(), group.clone());
                group
            }
        };
        self.last_bound = bound;
        Ok(group)
    }

    fn create_bind_group(&mut self, bound: &Bound) -> Fallible<wgpu::BindGroup> {
        let alarm = self.variants[bound.variant].is_guarded.then(|| self.alarm());
        let (gpu, variant) = (&self.gpu, &self.variants[bound.variant]);
        let views = bound.textures.iter().zip(&variant.textures);
        let views = views.map(|(&id, slot)| self.textures[id].whole(gpu, convert::dimension(slot.dimension)));
        let views: Vec<_> = views.collect::<Fallible<_>>()?;
        let samplers = bound.samplers.iter().zip(&variant.samplers).map(|(&state, slot)| {
            let create = || gpu.device.create_sampler(&convert::sampler(state, slot.compares));
            self.samplers.entry((state, slot.compares)).or_insert_with(create).clone()
        });
        let samplers: Vec<_> = samplers.collect();
        let uniforms = wgpu::BufferSize::new(4 * variant.uniform_words as u64).map(|size| {
            let buffer = wgpu::BufferBinding { buffer: &self.queue.uniform_buffer, offset: 0, size: Some(size) };
            (0, BindingResource::Buffer(buffer))
        });
        let objects =
            views.iter().map(BindingResource::TextureView).chain(samplers.iter().map(BindingResource::Sampler));
        let entries =
            uniforms.into_iter().chain((1..).zip(objects.chain(alarm.iter().map(|own| own.as_entire_binding()))));
        let entries: Vec<_> = entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &variant.bind_layout, entries: &entries };
        Ok(gpu.device.create_bind_group(&descriptor))
    }
}
