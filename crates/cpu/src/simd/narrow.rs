//! Numbers of sixteen bits.

#![allow(unsafe_code, reason = "instructions that `fearless_simd` lacks")]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use bytemuck::cast;
use fearless_simd::i16x32;

use super::*;

/// Interpolates pairs of 15-bit numbers by pairs of weights in 1/32768ths, rounding to nearest.
#[inline(always)]
pub fn lerp_pairs<S: Simd>(from: U<S>, to: U<S>, weights: U<S>) -> U<S> {
    let (simd, from): (S, i16x32<S>) = (from.simd, from.bitcast());
    let (difference, weights) = (Lanes::of::<S>(to.bitcast::<i16x32<S>>() - from), Lanes::of::<S>(weights));
    let step: Lanes = match const { native_lanes::<S>() } {
        // SAFETY: the token proves AVX-512.
        #[cfg(target_arch = "x86_64")]
        16 => unsafe { _mm512_mulhrs_epi16(difference.into(), weights.into()) }.into(),
        #[cfg(target_arch = "x86_64")]
        8 => {
            let ([a, b], [c, d]) = (cast(difference), cast(weights));
            // SAFETY: the token proves AVX2.
            cast(unsafe { [_mm256_mulhrs_epi16(a, c), _mm256_mulhrs_epi16(b, d)] })
        }
        _ => rounded_products(difference, weights),
    };
    (from + step.words(simd).bitcast::<i16x32<S>>()).bitcast()
}

#[inline]
fn rounded_products(first: Lanes, second: Lanes) -> Lanes {
    let [mut first, second]: [[i16; 2 * LANES]; 2] = bytemuck::cast([first, second]);
    first.iter_mut().zip(second).for_each(|(a, b)| *a = ((i32::from(*a) * i32::from(b) + 0x4000) >> 15) as i16);
    bytemuck::cast(first)
}

/// The bits of the nearest half-precision float, ties to even.
#[inline(always)]
pub fn to_half<S: Simd>(value: F<S>) -> U<S> {
    match const { native_lanes::<S>() } {
        #[cfg(target_arch = "x86_64")]
        16 => {
            const NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;
            // SAFETY: the token proves AVX-512.
            let halves = unsafe {
                _mm512_cvtepu16_epi32(_mm512_cvtps_ph::<NEAREST>(_mm512_castsi512_ps(Lanes::of::<S>(value).into())))
            };
            Lanes::from(halves).words(value.simd)
        }
        #[cfg(target_arch = "x86_64")]
        8 => {
            let mut parts: [__m256i; 2] = cast(value.to_array());
            for part in &mut parts {
                // SAFETY: the token proves x86-64-v3, which has AVX2 and F16C.
                *part = unsafe { _mm256_cvtepu16_epi32(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(cast(*part))) };
            }
            U::load_array(value.simd, cast(parts))
        }
        _ => to_half_by_bits(value),
    }
}

fn to_half_by_bits<S: Simd>(value: F<S>) -> U<S> {
    let size: I<S> = value.abs().bitcast();
    let normal = ((size - (112 << 23) + 0xfff + ((size >> 13) & 1)) >> 13).min(0x7c00);
    // The last bit of a half is worth what that of 0.5 is.
    let subnormal = (value.abs() + 0.5).bitcast::<I<S>>() - 0.5f32.to_bits() as i32;
    let half = value.is_nan().select(I::splat(value.simd, 0x7e00), size.simd_lt(113 << 23).select(subnormal, normal));
    half.bitcast::<U<S>>() | ((value.bitcast::<U<S>>() >> 16) & 0x8000)
}

/// The half-precision float in each lane's low bits.
#[inline(always)]
pub fn from_half<S: Simd>(bits: U<S>) -> F<S> {
    match const { native_lanes::<S>() } {
        #[cfg(target_arch = "x86_64")]
        16 => {
            // SAFETY: the token proves AVX-512.
            let floats =
                unsafe { _mm512_castps_si512(_mm512_cvtph_ps(_mm512_cvtepi32_epi16(Lanes::of::<S>(bits).into()))) };
            Lanes::from(floats).floats(bits.simd)
        }
        #[cfg(target_arch = "x86_64")]
        8 => {
            let [a, b, c, d] = cast((bits & 0xffff).to_array());
            // SAFETY: the token proves x86-64-v3, which has AVX2 and F16C.
            let floats = unsafe { [_mm256_cvtph_ps(_mm_packus_epi32(a, b)), _mm256_cvtph_ps(_mm_packus_epi32(c, d))] };
            F::load_array(bits.simd, cast(floats))
        }
        _ => from_half_by_bits(bits),
    }
}

/// The first or the second sixteen of the half-precision floats that fill some lanes.
#[inline(always)]
pub fn widen_halves<S: Simd>(simd: S, lanes: &Lanes, part: usize) -> F<S> {
    let halves: [u16; LANES] = bytemuck::cast_ref::<_, [_; 2]>(lanes)[part];
    match const { native_lanes::<S>() } {
        // SAFETY: the token proves AVX-512.
        #[cfg(target_arch = "x86_64")]
        16 => Lanes::from(unsafe { _mm512_castps_si512(_mm512_cvtph_ps(cast(halves))) }).floats(simd),
        #[cfg(target_arch = "x86_64")]
        8 => {
            let [a, b] = cast(halves);
            // SAFETY: the token proves x86-64-v3, which has F16C.
            F::load_array(simd, cast(unsafe { [_mm256_cvtph_ps(a), _mm256_cvtph_ps(b)] }))
        }
        _ => from_half_by_bits(U::load_array(simd, halves.map(u32::from))),
    }
}

fn from_half_by_bits<S: Simd>(bits: U<S>) -> F<S> {
    let size: I<S> = (bits & 0x7fff).bitcast();
    let normal = size.simd_lt(0x7c00).select((size << 13) + (112 << 23), (size << 13) + (224 << 23));
    let value = size.simd_lt(0x400).select(size.to_float::<F<S>>() * 2f32.powi(-24), normal.bitcast::<F<S>>());
    (value.bitcast::<U<S>>() | (bits & 0x8000) << 16).bitcast()
}

/// To the nearest half-precision float, ties to even.
#[inline(always)]
pub fn round_to_half<S: Simd>(value: F<S>) -> F<S> {
    #[cfg(target_arch = "x86_64")]
    if const { native_lanes::<S>() == 8 } {
        let mut parts: [__m256; 2] = cast(value.to_array());
        for part in &mut parts {
            // SAFETY: the token proves x86-64-v3, which has F16C.
            *part = unsafe { _mm256_cvtph_ps(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(*part)) };
        }
        return F::load_array(value.simd, cast(parts));
    } else if const { native_lanes::<S>() == 16 } {
        return from_half(to_half(value));
    }
    // Adding 1.5 * 2^13 times the value's own power of two pushes out the 13 bits that a half lacks.
    let power = (value.bitcast::<U<S>>() & 0x7f80_0000).bitcast::<F<S>>().within(2f32.powi(-14), 65536.0);
    let rounded = power.fma(-12288.0, power.fma(12288.0, value));
    // What is too large for a half overflows on the way up.
    (rounded * 2f32.powi(112) * 2f32.powi(-112)).copysign(value)
}
