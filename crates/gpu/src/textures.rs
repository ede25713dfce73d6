//! Textures and targets. Each takes memory on the GPU from when it is first used.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use shadelab_device::{Format, Image, Pixels, Surface, Target, Texture, TextureId, TextureKind, srgb_to_linear};
use shadelab_source::Span;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{TextureAspect, TextureFormat, TextureUsages, TextureViewDimension};

use crate::{Fallible, Gpu, convert, queue};

pub struct Stored {
    pub target: Target,
    /// The pixels of one that is no target.
    pub source: Option<Texture>,
    /// That of one with a single texel.
    pub color: Option<[f32; 4]>,
    pub format: TextureFormat,
    /// Copies that are sampled in its place, each with whether it is up to date.
    pub twins: Vec<(TextureId, bool)>,
    /// An up-to-date copy on the host.
    pub mirror: Option<TextureId>,
    /// One; or with several samples, one for each layer, since few drivers have arrays of those.
    images: Vec<wgpu::Texture>,
    /// By layer, level and aspect.
    surfaces: FxHashMap<(u32, u32, TextureAspect), wgpu::TextureView>,
}

/// An id is never given out twice, so nothing that is kept under one goes stale.
#[derive(Default)]
pub struct Textures {
    stored: FxHashMap<TextureId, Stored>,
    created: usize,
    scratch: FxHashMap<(Target, usize), TextureId>,
}

impl Textures {
    pub fn add(&mut self, stored: Stored) -> TextureId {
        self.created += 1;
        self.stored.insert(TextureId(self.created), stored);
        TextureId(self.created)
    }

    pub fn remove(&mut self, id: TextureId) {
        let twins = self.stored.remove(&id).into_iter().flat_map(|stored| stored.twins);
        twins.for_each(|(twin, _)| self.remove(twin));
    }

    /// A target of the device's own that holds anything. `number` tells apart those that are needed at once.
    pub fn scratch(&mut self, target: Target, number: usize) -> TextureId {
        let known = self.scratch.get(&(target, number)).copied();
        let id = known.unwrap_or_else(|| self.add(Stored::target(target)));
        self.scratch.insert((target, number), id);
        id
    }
}

impl Index<TextureId> for Textures {
    type Output = Stored;

    fn index(&self, id: TextureId) -> &Stored {
        &self.stored[&id]
    }
}

impl IndexMut<TextureId> for Textures {
    fn index_mut(&mut self, id: TextureId) -> &mut Stored {
        self.stored.get_mut(&id).expect("the texture is not released")
    }
}

impl Stored {
    pub fn target(target: Target) -> Self {
        let (format, (twins, images, surfaces)) = (convert::format(target.format), Default::default());
        Self { target, source: None, color: None, format, twins, mirror: None, images, surfaces }
    }

    pub fn texture(texture: Texture) -> Self {
        let layers = &texture.levels[0];
        let &Image { size, ref pixels } = &layers[0];
        let (format, first) = match *pixels {
            Pixels::Bytes { srgb, ref data } => {
                let mut color = data[0].map(|byte| f32::from(byte) / 255.0);
                color[..3].iter_mut().filter(|_| srgb).for_each(|channel| *channel = srgb_to_linear(*channel));
                (if srgb { Format::Rgba8Srgb } else { Format::Rgba8 }, color)
            }
            Pixels::Floats(ref data) => (Format::Rgba32Float, data[0]),
        };
        let color = (size == [1, 1] && layers.iter().all(|layer| layer.pixels == *pixels)).then_some(first);
        let (kind, layers, levels) = (texture.kind, layers.len() as u32, texture.levels.len() as u32);
        Self {
            source: Some(texture),
            color,
            ..Self::target(Target { kind, layers, levels, ..Target::new(size, format) })
        }
    }

    pub fn is_allocated(&self) -> bool {
        !self.images.is_empty()
    }

    /// Starts afresh with a stencil, and gives what it was.
    pub fn add_stencil(&mut self) -> Self {
        let format = TextureFormat::Depth32FloatStencil8;
        let new = Self {
            format,
            twins: std::mem::take(&mut self.twins),
            mirror: self.mirror.take(),
            ..Self::target(self.target)
        };
        std::mem::replace(self, new)
    }

    fn allocate(&mut self, gpu: &Gpu) -> Fallible<()> {
        if self.is_allocated() {
            return Ok(());
        }
        let Target { size, kind, layers, levels, samples, .. } = self.target;
        let offered = gpu.adapter.get_texture_format_features(self.format).flags;
        if !offered.sample_count_supported(samples) {
            let reason =
                format!("it takes {:?} samples to a pixel, and not {samples}", offered.supported_sample_counts());
            return Err(gpu.refusal(Span::NONE, reason));
        }
        let (count, layers) = if samples > 1 { (layers, 1) } else { (1, layers) };
        let mut usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        usage.set(TextureUsages::RENDER_ATTACHMENT, self.source.is_none());
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { depth_or_array_layers: layers, ..convert::extent(size) },
            mip_level_count: levels,
            sample_count: samples,
            dimension: if kind == TextureKind::Volume {
                wgpu::TextureDimension::D3
            } else {
                wgpu::TextureDimension::D2
            },
            format: self.format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let create = |_| match &self.source {
            Some(texture) => {
                let bytes: Vec<_> = texture.levels.iter().flatten().map(bytes).collect();
                gpu.device.create_texture_with_data(
                    &gpu.queue,
                    &descriptor,
                    TextureDataOrder::MipMajor,
                    &bytes.concat(),
                )
            }
            None => gpu.device.create_texture(&descriptor),
        };
        self.images = gpu.checked(Span::NONE, || Ok((0..count).map(create).collect()))?;
        Ok(())
    }

    pub fn image(&mut self, gpu: &Gpu, Surface { layer, level, .. }: Surface) -> Fallible<queue::Image> {
        self.allocate(gpu)?;
        let (image, z) = if self.target.samples > 1 { (layer, 0) } else { (0, layer) };
        let (texture, origin) = (self.images[image as usize].clone(), wgpu::Origin3d { x: 0, y: 0, z });
        Ok(queue::Image { texture, mip_level: level, origin, aspect: TextureAspect::All })
    }

    /// What a shader sees of it.
    pub fn sampled_aspect(&self) -> TextureAspect {
        if self.format.has_depth_aspect() { TextureAspect::DepthOnly } else { TextureAspect::All }
    }

    pub fn surface(&mut self, gpu: &Gpu, surface: Surface, aspect: TextureAspect) -> Fallible<wgpu::TextureView> {
        let image = self.image(gpu, surface)?;
        let create = || {
            image.texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                aspect,
                base_mip_level: surface.level,
                mip_level_count: Some(1),
                base_array_layer: image.origin.z,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        Ok(self.surfaces.entry((surface.layer, surface.level, aspect)).or_insert_with(create).clone())
    }

    /// All of one with a single sample, for a shader.
    pub fn whole(&mut self, gpu: &Gpu, dimension: TextureViewDimension) -> Fallible<wgpu::TextureView> {
        self.allocate(gpu)?;
        let (dimension, aspect) = (Some(dimension), self.sampled_aspect());
        Ok(self.images[0].create_view(&wgpu::TextureViewDescriptor { dimension, aspect, ..Default::default() }))
    }
}

fn bytes(image: &Image) -> &[u8] {
    match &image.pixels {
        Pixels::Bytes { data, .. } => data.as_flattened(),
        Pixels::Floats(data) => bytemuck::cast_slice(data),
    }
}

/// Each layer of each level of a target.
pub fn surfaces(id: TextureId, target: Target) -> impl Iterator<Item = Surface> {
    (0..target.levels).flat_map(move |level| (0..target.layers).map(move |layer| Surface { target: id, layer, level }))
}
