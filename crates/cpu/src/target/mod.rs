//! Targets. A clear only marks tiles, and their memory is filled if something comes to look at it.

pub mod format;
pub mod plane;
pub mod samples;
pub mod window;

use fearless_simd::Level;
use shadelab_device::{Format, Image, Pixels, SAMPLE_COUNTS, Surface, Target, Texture, TextureKind};

use self::plane::Plane;
use self::window::Layout;
use crate::texture::SampledTexture;

#[derive(Clone)]
pub struct StoredTarget {
    pub target: Target,
    pub levels: Vec<Plane>,
    /// It takes a word for each sample, as depth does.
    pub stencil: Option<Plane>,
    /// What a depth with several samples is resolved to, and whether that is up to date.
    resolved: Option<(Plane, bool)>,
}

impl StoredTarget {
    pub fn new(target: Target) -> Self {
        let Target { format, layers, levels, samples, .. } = target;
        assert!(SAMPLE_COUNTS.contains(&samples), "a pixel has 1, 2, 4 or 8 samples");
        assert!(levels == 1 || (samples == 1 && format != Format::Depth), "only a plain colour target has mip levels");
        let plane =
            |level, samples| Plane::new(Layout { format, samples: samples as usize }, target.level_size(level), layers);
        Self {
            target,
            levels: (0..levels).map(|level| plane(level, samples)).collect(),
            stencil: (format == Format::Depth).then(|| plane(0, samples)),
            resolved: (samples > 1 && format == Format::Depth).then(|| (plane(0, 1), true)),
        }
    }

    pub fn mark_changed(&mut self) {
        self.resolved.iter_mut().for_each(|(_, is_current)| *is_current = false);
    }

    /// A level with one sample to a pixel.
    fn resolve(&mut self, simd: Level, level: u32) -> &mut Plane {
        let Some((resolved, is_current)) = &mut self.resolved else { return &mut self.levels[level as usize] };
        if !std::mem::replace(is_current, true) {
            resolved.copy(simd, 0..self.target.layers, &self.levels[0], 0);
        }
        resolved
    }

    pub fn copy(&mut self, simd: Level, to: Surface, source: &Self, from: Surface) {
        let planes = [(&mut self.levels[to.level as usize], &source.levels[from.level as usize])];
        for (own, other) in planes.into_iter().chain(self.stencil.as_mut().zip(source.stencil.as_ref())) {
            own.copy(simd, to.layer..to.layer + 1, other, from.layer);
        }
    }

    pub fn read(&mut self, simd: Level, level: u32, layer: u32) -> Image {
        let plane = self.resolve(simd, level);
        Image { size: plane.size, pixels: Pixels::Floats(plane.read(simd, layer)) }
    }

    pub fn read_bytes(&mut self, simd: Level, level: u32, layer: u32) -> &[[u8; 4]] {
        assert!(matches!(self.target.format, Format::Rgba8 | Format::Rgba8Srgb), "the target holds bytes");
        let plane = self.resolve(simd, level);
        plane.settle();
        let count = plane.size[0] as usize * plane.size[1] as usize;
        bytemuck::cast_slice(&plane.memory[layer as usize * count..][..count])
    }

    pub fn generate_mips(&mut self, simd: Level) {
        if self.levels.len() == 1 {
            return;
        }
        for layer in 0..self.target.layers {
            let chain = Texture::new(TextureKind::Flat, vec![self.read(simd, 0, layer)], true);
            for (plane, images) in self.levels.iter_mut().zip(&chain.levels).skip(1) {
                let Pixels::Floats(pixels) = &images[0].pixels else { unreachable!("a target is read as floats") };
                plane.write(simd, layer, pixels);
            }
        }
    }

    /// Most targets are sampled where they lie. Mip levels, and the seams of a small cube, need the faster layout of a
    /// texture.
    pub fn sampled(&mut self, simd: Level) -> SampledTexture {
        let Target { format, kind, layers, levels, .. } = self.target;
        if levels == 1 && (kind == TextureKind::Flat || format == Format::Depth) {
            let plane = self.resolve(simd, 0);
            plane.settle();
            return SampledTexture::in_place(plane, layers);
        }
        let mut image = |level, layer| match format {
            Format::Rgba8 | Format::Rgba8Srgb => {
                let data = self.read_bytes(simd, level, layer).to_vec();
                let pixels = Pixels::Bytes { srgb: format == Format::Rgba8Srgb, data };
                Image { size: self.target.level_size(level), pixels }
            }
            _ => self.read(simd, level, layer),
        };
        let images: Vec<Vec<_>> =
            (0..levels).map(|level| (0..layers).map(|layer| image(level, layer)).collect()).collect();
        SampledTexture::new(kind, &images)
    }
}
