//! The languages that a translation can be written in.

use crate::Layout;

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Target {
    #[default]
    Wgsl,
    Glsl,
    Gles,
    Spirv,
    Msl,
    Hlsl,
}

/// What a shader takes depth and Y to mean.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Conventions {
    /// Depth runs from 1 at the near plane to 0 at the far one, and clip-space +Y is a target's first row.
    #[default]
    Direct3d,
    /// Clip-space depth runs from -1 at the near plane to 1, and +Y is a target's last row.
    OpenGl,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ClipSpace {
    pub y_runs_with_rows: bool,
    pub has_negative_depth: bool,
}

impl Conventions {
    pub const ALL: [Self; 2] = [Self::Direct3d, Self::OpenGl];

    pub fn name(self) -> &'static str {
        ["direct3d", "opengl"][self as usize]
    }

    pub(crate) fn clip_space(self) -> ClipSpace {
        ClipSpace { y_runs_with_rows: self == Self::OpenGl, has_negative_depth: self == Self::OpenGl }
    }
}

impl Target {
    pub const ALL: [Self; 6] = [Self::Wgsl, Self::Glsl, Self::Gles, Self::Spirv, Self::Msl, Self::Hlsl];

    pub fn name(self) -> &'static str {
        ["wgsl", "glsl", "gles", "spirv", "msl", "hlsl"][self as usize]
    }

    pub fn language(self) -> &'static str {
        ["WGSL", "GLSL 4.10", "GLSL ES 3.00", "SPIR-V 1.0", "MSL 2.2", "HLSL 5.0"][self as usize]
    }

    pub fn extension(self) -> &'static str {
        ["wgsl", "glsl", "glsl", "spv", "metal", "hlsl"][self as usize]
    }

    /// There a texture and its sampler are one thing, and are bound by name.
    pub fn is_glsl(self) -> bool {
        matches!(self, Self::Glsl | Self::Gles)
    }

    /// The number that a binding of a layout has in this language. WGSL and SPIR-V keep it; the others count each kind
    /// of resource apart, and HLSL counts buffers that are read among the textures.
    pub fn number(self, layout: &Layout, binding: u32) -> u32 {
        let (textures, samplers) = (layout.textures.len() as u32, layout.samplers.len() as u32);
        match self {
            _ if binding == 0 => 0,
            Self::Wgsl | Self::Spirv => binding,
            _ if binding <= textures => binding - 1,
            _ if binding <= textures + samplers => binding - 1 - textures,
            Self::Hlsl => binding - 1 - samplers,
            _ => binding - textures - samplers,
        }
    }

    /// Whether the target's API calls a front face clockwise, under a projection that is not flipped.
    pub fn is_front_clockwise(self, conventions: Conventions) -> bool {
        self.is_glsl() == (conventions == Conventions::OpenGl)
    }

    pub(crate) fn clip_space(self) -> ClipSpace {
        ClipSpace { y_runs_with_rows: self.is_glsl() || self == Self::Spirv, has_negative_depth: self.is_glsl() }
    }
}
