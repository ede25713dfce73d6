//! Sixteen-lane vectors on top of `fearless_simd`, and the few operations that it lacks.
//!
//! Everything generic over [`Simd`] must be `#[inline(always)]` all the way up to a [`with_simd!`], or it is compiled
//! without the wider instructions. That is why such code uses plain loops where closures would read better.

mod gather;
mod narrow;

use bytemuck::{Pod, Zeroable};
pub use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};
use shadelab_device::Compare;

pub use self::gather::*;
pub use self::narrow::*;

pub type F<S> = f32x16<S>;
pub type I<S> = i32x16<S>;
pub type U<S> = u32x16<S>;
pub type Mask<S> = mask32x16<S>;

pub const LANES: usize = 16;
/// A quad is 2x2 pixels in four lanes, and a vector holds four quads.
pub const QUAD: usize = 4;
pub const QUADS: usize = LANES / QUAD;

/// A vector in memory: in a tile, a block of 4x4 pixels.
#[derive(Clone, Copy, Default, PartialEq, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [u32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn splat(word: u32) -> Self {
        Self([word; LANES])
    }

    #[inline(always)]
    pub fn of<S: Simd>(vector: impl Bytes<Bytes = <U<S> as Bytes>::Bytes>) -> Self {
        Self(vector.bitcast::<U<S>>().to_array())
    }

    #[inline(always)]
    pub fn words<S: Simd>(self, simd: S) -> U<S> {
        U::load_array(simd, self.0)
    }

    #[inline(always)]
    pub fn ints<S: Simd>(self, simd: S) -> I<S> {
        self.words(simd).bitcast()
    }

    #[inline(always)]
    pub fn floats<S: Simd>(self, simd: S) -> F<S> {
        self.words(simd).bitcast()
    }

    #[inline(always)]
    pub fn mask<S: Simd>(self, simd: S) -> Mask<S> {
        Mask::from_vector(self.ints(simd))
    }
}

/// Runs code that is generic over [`Simd`] with the best instructions that `level` allows. On x86-64 there are three
/// builds of it: AVX-512, AVX2 and SSE2.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match ($level.as_avx512(), $level.as_avx2(), $level.as_sse2().expect("every x86-64 has SSE2")) {
            (Some($simd), ..) => $simd.vectorize(#[inline(always)] || $body),
            (_, Some($simd), _) => $simd.vectorize(#[inline(always)] || $body),
            (.., $simd) => $simd.vectorize(#[inline(always)] || $body),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($level, $simd => $body)
    }};
}
pub(crate) use with_simd;

/// For a fast path that is not worth its size on an x86-64 without AVX2, where this gives `None`.
macro_rules! with_best_simd {
    ($level:expr, $simd:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match ($level.as_avx512(), $level.as_avx2()) {
            (Some($simd), _) => Some($simd.vectorize(#[inline(always)] || $body)),
            (_, Some($simd)) => Some($simd.vectorize(#[inline(always)] || $body)),
            _ => None,
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = Some(fearless_simd::dispatch!($level, $simd => $body));
        result
    }};
}
pub(crate) use with_best_simd;

/// Float operations whose bits are the same on every machine.
pub trait Exact<S: Simd>: Sized {
    /// `self < other ? self : other`, so `other` if either is NaN.
    fn lesser(self, other: impl SimdInto<Self, S>) -> Self;
    /// `self > other ? self : other`, so `other` if either is NaN.
    fn greater(self, other: impl SimdInto<Self, S>) -> Self;
    fn fma(self, factor: impl SimdInto<Self, S>, addend: impl SimdInto<Self, S>) -> Self;

    /// NaN becomes `low`.
    #[inline(always)]
    fn within(self, low: impl SimdInto<Self, S>, high: impl SimdInto<Self, S>) -> Self {
        self.greater(low).lesser(high)
    }
}

impl<S: Simd> Exact<S> for F<S> {
    #[inline(always)]
    fn lesser(self, other: impl SimdInto<Self, S>) -> Self {
        let other = other.simd_into(self.simd);
        if cfg!(target_arch = "x86_64") { self.min(other) } else { self.simd_lt(other).select(self, other) }
    }

    #[inline(always)]
    fn greater(self, other: impl SimdInto<Self, S>) -> Self {
        let other = other.simd_into(self.simd);
        if cfg!(target_arch = "x86_64") { self.max(other) } else { self.simd_gt(other).select(self, other) }
    }

    #[inline(always)]
    fn fma(self, factor: impl SimdInto<Self, S>, addend: impl SimdInto<Self, S>) -> Self {
        let (factor, addend) = (factor.simd_into(self.simd), addend.simd_into(self.simd));
        if const { is_baseline::<S>() } {
            emulate_fma(self, factor, addend)
        } else {
            self.mul_add_precise(factor, addend)
        }
    }
}

/// Whether this is the build for an x86-64 without AVX2.
#[inline(always)]
pub const fn is_baseline<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && native_lanes::<S>() == 4
}

/// How many lanes a register has. On x86-64, 16 proves AVX-512 and 8 proves AVX2.
#[inline(always)]
const fn native_lanes<S: Simd>() -> usize {
    size_of::<S::f32s>() / size_of::<f32>()
}

/// It is long, and a copy at every use would take most of the time that this crate needs to compile.
#[inline(never)]
fn emulate_fma<S: Simd>(value: F<S>, factor: F<S>, addend: F<S>) -> F<S> {
    value.mul_add_precise(factor, addend)
}

/// Where a new value passes against a stored one.
#[inline(always)]
pub fn passes<S: Simd, V: SimdBase<S, Mask = Mask<S>>>(simd: S, compare: Compare, new: V, stored: V) -> Mask<S> {
    match compare {
        Compare::Less => new.simd_lt(stored),
        Compare::Equal => new.simd_eq(stored),
        Compare::LessEqual => new.simd_le(stored),
        Compare::Greater => new.simd_gt(stored),
        Compare::NotEqual => !new.simd_eq(stored),
        Compare::GreaterEqual => new.simd_ge(stored),
        Compare::Never | Compare::Always => Mask::splat(simd, compare == Compare::Always),
    }
}

#[inline(always)]
pub fn lerp<S: Simd>(from: F<S>, to: F<S>, t: F<S>) -> F<S> {
    (to - from).fma(t, from)
}

/// Lane `i` of each quad takes the lane that bits `2i` and `2i + 1` of `pattern` name.
#[inline(always)]
pub fn quad_swizzle<S: Simd>(vector: F<S>, pattern: u8) -> F<S> {
    let shifts = U::load_array(vector.simd, bytemuck::cast([[0u32, 2, 4, 6]; QUADS]));
    let lanes = (U::splat(vector.simd, pattern.into()) >> shifts) & 3;
    vector.swizzle_dyn_within_blocks((lanes * 0x0404_0404 + 0x0302_0100).to_bytes())
}
