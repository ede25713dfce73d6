//! Textures that passes draw to.

use crate::{TextureId, TextureKind};

/// A format with one channel reads as `(r, 0, 0, 1)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Format {
    Rgba8,
    /// Stored encoded; sampled and blended in linear light. Alpha is never encoded.
    Rgba8Srgb,
    Rgb10A2,
    Rgba16Float,
    Rgba32Float,
    R8,
    R16Float,
    R32Float,
    /// A float depth, which is the one channel that is sampled, and eight bits of stencil.
    Depth,
}

/// Any target can be bound in [`crate::Draw::textures`] and read with any sampler. A comparison with a depth clamps its
/// reference to between 0 and 1, as one with Unity's 16-bit shadow maps does.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Target {
    pub size: [u32; 2],
    pub format: Format,
    /// Flat or cube.
    pub kind: TextureKind,
    /// Six for each cube.
    pub layers: u32,
    /// Mip levels. A depth target, or one with several samples, has one.
    pub levels: u32,
    /// 1, 2, 4 or 8, at Direct3D's standard positions. Whatever samples, copies or reads the target sees it resolved:
    /// the mean of its colours in linear light, or its first depth.
    pub samples: u32,
}

impl Target {
    /// One layer, level and sample.
    pub fn new(size: [u32; 2], format: Format) -> Self {
        Self { size, format, kind: TextureKind::Flat, layers: 1, levels: 1, samples: 1 }
    }

    pub fn cube(side: u32, format: Format) -> Self {
        Self { kind: TextureKind::Cube, layers: 6, ..Self::new([side; 2], format) }
    }

    /// With every level down to one texel.
    pub fn with_mips(self) -> Self {
        Self { levels: self.size[0].max(self.size[1]).ilog2() + 1, ..self }
    }

    pub fn level_size(self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }
}

/// One mip level of one layer or face of a target.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Surface {
    pub target: TextureId,
    pub layer: u32,
    pub level: u32,
}

impl Surface {
    /// The same level, so many layers on.
    pub fn further(self, layers: u32) -> Self {
        Self { layer: self.layer + layers, ..self }
    }
}

impl From<TextureId> for Surface {
    /// The first.
    fn from(target: TextureId) -> Self {
        Self { target, layer: 0, level: 0 }
    }
}
