//! Conversions between floats and the formats of targets.

use std::sync::LazyLock;

use shadelab_device::{Format, srgb_to_linear};

use crate::simd::*;

pub type Color<S> = [F<S>; 4];

static SRGB_TO_LINEAR: LazyLock<[u32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0).to_bits()));

/// A minimax fit of the sRGB curve's power part in `sqrt(x)`, highest power first. It is within 0.02 of an 8-bit step.
const SRGB_CURVE: [f32; 8] =
    [1.8438972, -7.5572634, 12.843128, -11.812163, 6.5280695, -2.425733, 1.6239191, -0.04378276];

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Float,
    Half,
    Srgb,
    /// From 0 to 1 in 3, 255 or 1023 steps.
    Steps(u16),
    /// The format lacks it, and it reads as this.
    Absent(f32),
}

/// How a channel is stored, and where among a pixel's words.
#[derive(Clone, Copy)]
pub struct Channel {
    encoding: Encoding,
    pub word: usize,
    shift: u32,
}

impl Channel {
    #[inline(always)]
    pub fn of(format: Format, index: usize) -> Self {
        let (encoding, bits) = match format {
            Format::Rgba8Srgb if index < 3 => (Encoding::Srgb, 8),
            Format::Rgba8 | Format::Rgba8Srgb => (Encoding::Steps(255), 8),
            Format::Rgb10A2 => (Encoding::Steps(if index < 3 { 1023 } else { 3 }), 10),
            Format::Rgba16Float => (Encoding::Half, 16),
            Format::Rgba32Float => (Encoding::Float, 32),
            _ if index > 0 => (Encoding::Absent(if index == 3 { 1.0 } else { 0.0 }), 0),
            Format::R8 => (Encoding::Steps(255), 0),
            Format::R16Float => (Encoding::Half, 0),
            Format::R32Float | Format::Depth => (Encoding::Float, 0),
        };
        Self { encoding, word: index * bits / 32, shift: (index * bits % 32) as u32 }
    }

    #[inline(always)]
    pub fn decode<S: Simd>(self, word: U<S>) -> F<S> {
        let bits = word >> self.shift;
        match self.encoding {
            Encoding::Float => word.bitcast(),
            Encoding::Half => from_half(bits),
            Encoding::Srgb => from_srgb(bits & 255),
            Encoding::Steps(steps) => from_steps((bits & u32::from(steps)).bitcast::<I<S>>(), steps),
            Encoding::Absent(value) => F::splat(word.simd, value),
        }
    }

    /// With one choice of encoding for all.
    #[inline(always)]
    pub fn decode_four<S: Simd>(self, simd: S, words: &[Lanes; 4]) -> [F<S>; 4] {
        let mut values = [F::splat(simd, 0.0); 4];
        macro_rules! each {
            ($encoding:expr) => {
                for (value, word) in values.iter_mut().zip(words) {
                    *value = Self { encoding: $encoding, ..self }.decode(word.words(simd));
                }
            };
        }
        match self.encoding {
            Encoding::Float => each!(Encoding::Float),
            Encoding::Half => each!(Encoding::Half),
            Encoding::Srgb => each!(Encoding::Srgb),
            Encoding::Steps(steps) => each!(Encoding::Steps(steps)),
            Encoding::Absent(value) => each!(Encoding::Absent(value)),
        }
        values
    }
}

/// How many words a pixel takes.
#[inline(always)]
pub fn words(format: Format) -> usize {
    Channel::of(format, 3).word + 1
}

/// Whether it holds only numbers from 0 to 1.
#[inline(always)]
pub fn is_normalized(format: Format) -> bool {
    matches!(format, Format::Rgba8 | Format::Rgba8Srgb | Format::Rgb10A2 | Format::R8)
}

/// Whether a comparison with it clamps its reference to between 0 and 1.
#[inline(always)]
pub fn is_bounded(format: Format) -> bool {
    is_normalized(format) || format == Format::Depth
}

/// For a value from 0 to 1.
#[inline(always)]
fn to_srgb<S: Simd>(unit: F<S>) -> I<S> {
    let (root, mut curve) = (unit.sqrt(), F::splat(unit.simd, SRGB_CURVE[0]));
    for &coefficient in &SRGB_CURVE[1..] {
        curve = curve.fma(root, coefficient);
    }
    to_steps(unit.simd_le(0.0031308).select(unit * 12.92, curve), 255)
}

#[inline(always)]
fn from_srgb<S: Simd>(bytes: U<S>) -> F<S> {
    gather(&*SRGB_TO_LINEAR, bytes).bitcast()
}

#[inline(always)]
fn to_steps<S: Simd>(unit: F<S>, steps: u16) -> I<S> {
    unit.fma(f32::from(steps), 0.5).to_int()
}

#[inline(always)]
fn from_steps<S: Simd>(count: I<S>, steps: u16) -> F<S> {
    // Spelt out, so that nothing is divided where `steps` is no constant.
    let step = match steps {
        255 => 1.0 / 255.0,
        1023 => 1.0 / 1023.0,
        _ => 1.0 / 3.0,
    };
    count.to_float::<F<S>>() * step
}

/// The one thing that executors may disagree on is which NaN.
#[inline(always)]
fn with_one_nan<S: Simd>(value: F<S>) -> F<S> {
    value.is_nan().select(F::splat(value.simd, f32::NAN), value)
}

/// What a target of this format would give back. A tile holds colours as they were written, and rounds them only when
/// they are read, so an opaque draw pays nothing for its target's format.
#[inline(always)]
pub fn as_stored<S: Simd>(mut color: Color<S>, format: Format) -> Color<S> {
    for (index, channel) in color.iter_mut().enumerate() {
        *channel = match Channel::of(format, index).encoding {
            Encoding::Float => *channel,
            Encoding::Half => round_to_half(*channel),
            Encoding::Srgb => from_srgb(to_srgb(channel.within(0.0, 1.0)).bitcast::<U<S>>()),
            Encoding::Steps(steps) => from_steps(to_steps(channel.within(0.0, 1.0), steps), steps),
            Encoding::Absent(value) => F::splat(channel.simd, value),
        };
    }
    color
}

#[inline(always)]
pub fn load_color<S: Simd>(simd: S, block: &[Lanes; 4]) -> Color<S> {
    [block[0].floats(simd), block[1].floats(simd), block[2].floats(simd), block[3].floats(simd)]
}

/// Makes each word of `N` blocks that were drawn in the format `from`. The blocks are spoilt.
#[inline(always)]
pub fn encode<S: Simd, const N: usize>(
    simd: S,
    blocks: &mut [[Lanes; 4]; N],
    [from, to]: [Format; 2],
    words: &mut [[Lanes; N]; 4],
) {
    // Between 0 and 1, rounding the mantissa is all that a few bits can tell of half precision.
    let dropped = if from == Format::Rgba16Float && is_normalized(to) { (1 << 13) - 1 } else { 0 };
    if from != to && dropped == 0 {
        for block in blocks.iter_mut() {
            for (channel, value) in as_stored(load_color(simd, block), from).into_iter().enumerate() {
                block[channel] = Lanes::of::<S>(value);
            }
        }
    }
    // A channel at a time, which gives the processor many short chains to overlap.
    for index in 0..4 {
        let Channel { encoding, word, shift } = Channel::of(to, index);
        let earlier = if shift == 0 { 0 } else { u32::MAX };
        macro_rules! each {
            (|$value:ident| $bits:expr) => {
                for (packed, block) in words[word].iter_mut().zip(&*blocks) {
                    let $value = block[index].floats(simd);
                    *packed = Lanes::of::<S>((packed.words(simd) & earlier) | $bits.bitcast::<U<S>>() << shift);
                }
            };
        }
        macro_rules! unit {
            ($value:expr) => {
                (($value.within(0.0, 1.0).bitcast::<U<S>>() + dropped / 2) & !dropped).bitcast::<F<S>>()
            };
        }
        match encoding {
            Encoding::Float => each!(|value| with_one_nan(value)),
            Encoding::Half => each!(|value| to_half(with_one_nan(value))),
            Encoding::Srgb => each!(|value| to_srgb(unit!(value))),
            Encoding::Steps(steps) => each!(|value| to_steps(unit!(value), steps)),
            Encoding::Absent(_) => {}
        }
    }
}

#[inline(always)]
pub fn decode<S: Simd, const N: usize>(simd: S, words: &[[Lanes; N]], format: Format, blocks: &mut [[Lanes; 4]; N]) {
    for index in 0..4 {
        let channel = Channel::of(format, index);
        for (block, word) in blocks.iter_mut().zip(&words[channel.word]) {
            block[index] = Lanes::of::<S>(channel.decode(word.words(simd)));
        }
    }
}
