//! Blending.

use shadelab_device::{Blend, BlendFactor, BlendOp, Format, TargetState};

use super::batch::Write;
use crate::kernel::Operand;
use crate::simd::*;
use crate::target::format::{Color, as_stored, is_normalized, load_color};
use crate::target::window::Block;

const fn adding(source: BlendFactor, destination: BlendFactor) -> Option<[Blend; 2]> {
    Some([Blend { source, destination, op: BlendOp::Add }; 2])
}

/// Writes four outputs of a batch to a tile's blocks.
#[inline(never)]
pub fn merge<S: Simd>(
    simd: S,
    state: &TargetState,
    format: Format,
    (frame, outputs): (&[Lanes], &[Operand; 4]),
    writes: &[Write],
    blocks: &mut [Block],
) {
    // With these as constants, the usual states get loops without the others' branches.
    const ADDITIVE: Option<[Blend; 2]> = adding(BlendFactor::One, BlendFactor::One);
    const OVER: Option<[Blend; 2]> = adding(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
    let (TargetState { blend, write_mask }, [red, green, blue, alpha]) = (*state, *outputs);
    macro_rules! each {
        ($blend:expr, $write_mask:expr, $format:expr) => {
            simd.vectorize(
                #[inline(always)]
                move || {
                    for &Write { block, lanes, slot } in writes {
                        let color: Color<S> = [
                            slot.read(simd, frame, red).bitcast(),
                            slot.read(simd, frame, green).bitcast(),
                            slot.read(simd, frame, blue).bitcast(),
                            slot.read(simd, frame, alpha).bitcast(),
                        ];
                        let (state, mask) = (
                            TargetState { blend: $blend, write_mask: $write_mask },
                            Mask::from_bitmask(simd, lanes.into()),
                        );
                        write_color(&state, $format, mask, color, &mut blocks[usize::from(block)]);
                    }
                },
            )
        };
    }
    if const { is_baseline::<S>() } {
        return each!(blend, write_mask, format);
    }
    match (blend, format) {
        (None, _) if write_mask == [true; 4] => each!(None, [true; 4], format),
        (ADDITIVE, Format::Rgba16Float) => each!(ADDITIVE, write_mask, Format::Rgba16Float),
        (OVER, Format::Rgba16Float) => each!(OVER, write_mask, Format::Rgba16Float),
        _ => each!(blend, write_mask, format),
    }
}

#[inline(always)]
fn write_color<S: Simd>(
    state: &TargetState,
    format: Format,
    mask: Mask<S>,
    mut source: Color<S>,
    block: &mut [Lanes; 4],
) {
    let old = load_color(source[0].simd, block);
    if let Some([color, alpha]) = state.blend {
        if is_normalized(format) {
            for channel in &mut source {
                *channel = channel.within(0.0, 1.0);
            }
        }
        let destination = as_stored(old, format);
        let [red, green, blue] = blend(color, source, destination, [0, 1, 2]);
        source = [red, green, blue, blend(alpha, source, destination, [3])[0]];
    }
    for channel in 0..4 {
        if state.write_mask[channel] {
            block[channel] = Lanes::of::<S>(mask.select(source[channel], old[channel]));
        }
    }
}

#[inline(always)]
fn blend<S: Simd, const N: usize>(
    blend: Blend,
    source: Color<S>,
    destination: Color<S>,
    channels: [usize; N],
) -> [F<S>; N] {
    let mut new = weighted(blend.source, source, source, destination, channels);
    let old = weighted(blend.destination, destination, source, destination, channels);
    for (index, &channel) in channels.iter().enumerate() {
        let (raw_new, raw_old) = (source[channel], destination[channel]);
        new[index] = match blend.op {
            BlendOp::Add => new[index] + old[index],
            BlendOp::Subtract => new[index] - old[index],
            BlendOp::ReverseSubtract => old[index] - new[index],
            BlendOp::Min => raw_old.is_nan().select(raw_new, raw_new.lesser(raw_old)),
            BlendOp::Max => raw_old.is_nan().select(raw_new, raw_new.greater(raw_old)),
        };
    }
    new
}

/// Some channels of `color`, times a factor.
#[inline(always)]
fn weighted<S: Simd, const N: usize>(
    factor: BlendFactor,
    color: Color<S>,
    source: Color<S>,
    destination: Color<S>,
    channels: [usize; N],
) -> [F<S>; N] {
    let (zero, one) = (F::splat(color[0].simd, 0.0), F::splat(color[0].simd, 1.0));
    let mut products = [zero; N];
    macro_rules! times {
        (|$channel:ident| $weight:expr) => {
            for (product, &$channel) in products.iter_mut().zip(&channels) {
                *product = color[$channel] * $weight;
            }
        };
    }
    match factor {
        // Zero even for a NaN or an infinity, as Direct3D allows and GPUs do.
        BlendFactor::Zero => {}
        BlendFactor::One => times!(|channel| one),
        BlendFactor::SrcColor => times!(|channel| source[channel]),
        BlendFactor::DstColor => times!(|channel| destination[channel]),
        BlendFactor::SrcAlpha => times!(|channel| source[3]),
        BlendFactor::DstAlpha => times!(|channel| destination[3]),
        BlendFactor::OneMinusSrcColor => times!(|channel| one - source[channel]),
        BlendFactor::OneMinusDstColor => times!(|channel| one - destination[channel]),
        BlendFactor::OneMinusSrcAlpha => times!(|channel| one - source[3]),
        BlendFactor::OneMinusDstAlpha => times!(|channel| one - destination[3]),
        BlendFactor::SrcAlphaSaturate => {
            times!(|channel| if channel == 3 { one } else { source[3].lesser(one - destination[3]) })
        }
    }
    products
}
