//! The device's terms in wgpu's.

use shadelab_device::*;
use shadelab_ir::{Dimension, Kind};
use wgpu::{TextureFormat, TextureViewDimension, VertexFormat};

/// Depth has no stencil here. A target gets one when a pass first needs it.
pub fn format(format: Format) -> TextureFormat {
    match format {
        Format::Rgba8 => TextureFormat::Rgba8Unorm,
        Format::Rgba8Srgb => TextureFormat::Rgba8UnormSrgb,
        Format::Rgb10A2 => TextureFormat::Rgb10a2Unorm,
        Format::Rgba16Float => TextureFormat::Rgba16Float,
        Format::Rgba32Float => TextureFormat::Rgba32Float,
        Format::R8 => TextureFormat::R8Unorm,
        Format::R16Float => TextureFormat::R16Float,
        Format::R32Float => TextureFormat::R32Float,
        Format::Depth => TextureFormat::Depth32Float,
    }
}

pub fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

pub fn dimension(dimension: Dimension) -> TextureViewDimension {
    match dimension {
        Dimension::Cube => TextureViewDimension::Cube,
        Dimension::CubeArray => TextureViewDimension::CubeArray,
        Dimension::D3 => TextureViewDimension::D3,
        _ if dimension.is_array() => TextureViewDimension::D2Array,
        _ => TextureViewDimension::D2,
    }
}

pub fn vertex_format(kind: Kind, components: usize) -> VertexFormat {
    use VertexFormat::*;
    let formats = match kind {
        Kind::Int => [Sint32, Sint32x2, Sint32x3, Sint32x4],
        Kind::Uint => [Uint32, Uint32x2, Uint32x3, Uint32x4],
        _ => [Float32, Float32x2, Float32x3, Float32x4],
    };
    formats[components - 1]
}

fn compare(compare: Compare) -> wgpu::CompareFunction {
    use wgpu::CompareFunction::*;
    [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always][compare as usize]
}

/// Mirroring once is the shader's job, and here it clamps.
pub fn sampler(sampler: Sampler, compares: bool) -> wgpu::SamplerDescriptor<'static> {
    let [address_mode_u, address_mode_v, address_mode_w] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp | Wrap::MirrorOnce => wgpu::AddressMode::ClampToEdge,
    });
    let is_point = sampler.filter == Filter::Point;
    let taps = if is_point || compares { 1 } else { sampler.anisotropy.clamp(1, MAX_ANISOTROPY) };
    let filter = if is_point { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
    let blends_levels = sampler.filter == Filter::Trilinear || taps > 1;
    wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        address_mode_w,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: if blends_levels { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
        compare: compares.then(|| compare(sampler.compare)),
        anisotropy_clamp: taps.into(),
        ..Default::default()
    }
}

/// For primitives of `size` vertices.
pub fn primitive(state: &RenderState, size: usize, clockwise_is_front: bool) -> wgpu::PrimitiveState {
    use wgpu::PrimitiveTopology::*;
    wgpu::PrimitiveState {
        topology: [PointList, LineList, TriangleList][size - 1],
        front_face: if clockwise_is_front { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
        cull_mode: match state.cull {
            Cull::None => None,
            Cull::Front => Some(wgpu::Face::Front),
            Cull::Back => Some(wgpu::Face::Back),
        },
        unclipped_depth: !state.depth.clip,
        ..Default::default()
    }
}

/// Only triangles can have a bias.
pub fn depth_stencil(state: &RenderState, format: TextureFormat, is_biased: bool) -> wgpu::DepthStencilState {
    use wgpu::StencilOperation::*;
    let op = |op: StencilOp| {
        [Keep, Zero, Replace, IncrementClamp, DecrementClamp, Invert, IncrementWrap, DecrementWrap][op as usize]
    };
    let face = |face: StencilFace| wgpu::StencilFaceState {
        compare: compare(face.compare),
        fail_op: op(face.fail),
        depth_fail_op: op(face.depth_fail),
        pass_op: op(face.pass),
    };
    let (StencilState { front, back, read_mask, write_mask, .. }, depth) = (state.stencil, state.depth);
    let (read_mask, write_mask) = (read_mask.into(), write_mask.into());
    let stencil = wgpu::StencilState { front: face(front), back: face(back), read_mask, write_mask };
    let bias = wgpu::DepthBiasState {
        constant: depth.constant_bias.round() as i32,
        slope_scale: depth.slope_bias,
        clamp: 0.0,
    };
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(depth.write),
        depth_compare: Some(compare(depth.compare)),
        stencil: if state.stencil.is_used() { stencil } else { Default::default() },
        bias: if is_biased { bias } else { Default::default() },
    }
}

/// `is_written` says whether the shader has an output for it.
pub fn color_target(state: TargetState, format: TextureFormat, is_written: bool) -> wgpu::ColorTargetState {
    let channels = state.write_mask.into_iter().zip(wgpu::ColorWrites::ALL.iter());
    wgpu::ColorTargetState {
        format,
        blend: state
            .blend
            .filter(|_| is_written)
            .map(|[color, alpha]| wgpu::BlendState { color: blend(color), alpha: blend(alpha) }),
        write_mask: channels.filter(|&(writes, _)| writes && is_written).map(|(_, channel)| channel).collect(),
    }
}

fn blend(Blend { source, destination, op }: Blend) -> wgpu::BlendComponent {
    use wgpu::BlendOperation::*;
    let factor = |factor| match factor {
        _ if matches!(op, BlendOp::Min | BlendOp::Max) => wgpu::BlendFactor::One,
        BlendFactor::Zero => wgpu::BlendFactor::Zero,
        BlendFactor::One => wgpu::BlendFactor::One,
        BlendFactor::DstColor => wgpu::BlendFactor::Dst,
        BlendFactor::SrcColor => wgpu::BlendFactor::Src,
        BlendFactor::OneMinusDstColor => wgpu::BlendFactor::OneMinusDst,
        BlendFactor::SrcAlpha => wgpu::BlendFactor::SrcAlpha,
        BlendFactor::OneMinusSrcColor => wgpu::BlendFactor::OneMinusSrc,
        BlendFactor::DstAlpha => wgpu::BlendFactor::DstAlpha,
        BlendFactor::OneMinusDstAlpha => wgpu::BlendFactor::OneMinusDstAlpha,
        BlendFactor::SrcAlphaSaturate => wgpu::BlendFactor::SrcAlphaSaturated,
        BlendFactor::OneMinusSrcAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
    };
    let operation = [Add, Subtract, ReverseSubtract, Min, Max][op as usize];
    wgpu::BlendComponent { src_factor: factor(source), dst_factor: factor(destination), operation }
}
