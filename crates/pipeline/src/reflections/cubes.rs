//! What is made of a cube of surroundings: its blurred levels, and its diffuse light.

use std::sync::Arc;

use glam::{Vec3, Vec4, vec3};
use shadelab_device::{ColorAttachment, Filter, Format, Pixels, Surface, Target};
use shadelab_scene::ColorSpace;
use shadelab_source::{Span, sym};

use super::lobe;
use crate::commands::{Batch, Call};
use crate::context::Context;
use crate::harmonics::Harmonics;
use crate::keywords::Keywords;
use crate::textures::{RenderTarget, Texture};
use crate::values::Values;
use crate::view::View;

const BLUR: &str = "Hidden/shadelab/BlurCube";
/// Harmonics are so smooth that a level of this side gives them to a few parts in ten thousand.
const PROJECTED_SIDE: u32 = 16;

/// What the blur does to its result, which is `_Conversion`.
#[derive(Clone, Copy)]
enum Conversion {
    None,
    ToLinear,
    ToGamma,
}

pub fn description(side: u32) -> Target {
    Target::cube(side, Format::Rgba16Float).with_mips()
}

/// A copy of a cube of the working space, in linear light and with mip levels. The caller releases it.
pub fn linear_copy(context: &mut Context, source: Texture, source_side: u32, side: u32) -> RenderTarget {
    let copy = context.create_target(description(side));
    let conversion = if context.space == ColorSpace::Gamma { Conversion::ToLinear } else { Conversion::None };
    record_level(context, source, source_side, copy, 0, conversion);
    copy
}

/// Records every level of `target` from a cube of its size, in linear light and with mip levels.
pub fn blur(context: &mut Context, source: RenderTarget, target: RenderTarget) {
    let conversion = if context.space == ColorSpace::Gamma { Conversion::ToGamma } else { Conversion::None };
    let is_copied = matches!(conversion, Conversion::None);
    for layer in (0..6).filter(|_| is_copied) {
        context.copy(Surface { layer, ..source.into() }, Surface { layer, ..target.into() });
    }
    for level in u32::from(is_copied)..target.target.levels {
        record_level(context, source.texture(Filter::Trilinear), source.target.size[0], target, level, conversion);
    }
}

pub fn blur_call(context: &mut Context) -> Option<Call> {
    let material = context.built_in(BLUR)?;
    Some(Call { instances: 6, ..context.cover(&material, 0, Keywords::NONE)? })
}

fn record_level(
    context: &mut Context,
    source: Texture,
    source_side: u32,
    target: RenderTarget,
    level: u32,
    conversion: Conversion,
) {
    let (taps, mut values) = (lobe::taps(level, target.target.level_size(level)[0], source_side), Values::default());
    let axes = (0..6).map(View::face_axes).flat_map(|axes| [axes.x_axis, axes.y_axis, axes.z_axis]);
    values
        .set_texture(sym!("_Source"), Texture { span: Span::NONE, ..source })
        .set_vectors(sym!("_Axes"), axes.map(|axis| axis.extend(0.0)))
        .set_vector(sym!("_Conversion"), Vec4::splat(conversion as u8 as f32))
        .set_vector(sym!("_TapCount"), Vec4::splat(taps.len() as f32))
        .set_vectors(sym!("_Taps"), taps.into_iter().map(Vec4::from));
    let calls = blur_call(context).map(|call| call.with([&Arc::new(values)])).into_iter().collect();
    let color = ColorAttachment::new(Surface { level, ..target.into() }, Some([0.0; 4]));
    context.record(Batch { calls, layers: 6, is_flipped: false, ..Batch::new(vec![color], None, Vec::new()) });
}

/// The light that a drawn cube of linear light gives a matt surface (Ramamoorthi and Hanrahan, "An Efficient
/// Representation for Irradiance Environment Maps").
pub fn project(context: &mut Context, cube: RenderTarget) -> Harmonics {
    let (level, side) = ((cube.target.size[0] / PROJECTED_SIDE).ilog2(), PROJECTED_SIDE as usize);
    let (mut sums, mut total) = ([Vec3::ZERO; 9], 0.0);
    for layer in 0..6 {
        let Pixels::Floats(texels) = context.device.read(Surface { layer, level, target: cube.id }).pixels else {
            unreachable!("a surface is read as floats");
        };
        let axes = View::face_axes(layer);
        for (index, texel) in texels.iter().enumerate() {
            let [across, down] = [index % side, index / side].map(|at| (2 * at + 1) as f32 / side as f32 - 1.0);
            let (Vec3 { x, y, z }, distance) = (axes * vec3(across, -down, 1.0)).normalize_and_length();
            let solid_angle = (distance * distance * distance).recip();
            let light = Some(Vec3::from_slice(texel)).filter(|light| light.is_finite()).unwrap_or_default();
            let basis = [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y];
            sums.iter_mut().zip(basis).for_each(|(sum, term)| *sum += light * term * solid_angle);
            total += solid_angle;
        }
    }
    // Each is what a cosine keeps of its band (1, 2/3, 1/4) over the term's mean square.
    let scales = [1.0, 2.0, 2.0, 2.0, 15.0 / 4.0, 15.0 / 4.0, 5.0 / 16.0, 15.0 / 4.0, 15.0 / 16.0];
    Harmonics(std::array::from_fn(|term| sums[term] * scales[term] / total))
}
