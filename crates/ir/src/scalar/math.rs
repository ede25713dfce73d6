//! Direct3D's scalar arithmetic in terms of primitives.
//!
//! The polynomials are minimax fits, lowest power first. Each is good to about a unit in the last place over its
//! range, which is better than Direct3D asks.

use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, PI};

use super::Primitive::{self, *};
use super::{Builder, Op, Value};
use crate::Kind;

/// FXC multiplies whole powers out up to this one, and shaders rely on it for negative bases.
pub const MAX_MULTIPLIED_POWER: f32 = 512.0;

/// `2^x` on [0, 1].
const EXP2: &[f32] = &[1.0, 6.931513e-1, 2.4016444e-1, 5.5799913e-2, 9.017031e-3, 1.86713e-3];
/// `log2((1 + s) / (1 - s)) / s` in `s^2`, for `|s|` up to `3 - 2 sqrt 2`.
const LOG2: &[f32] = &[2.88539, 9.6179885e-1, 5.7671374e-1, 4.3175015e-1];
/// What pi as a float falls short by.
pub const PI_REST: f32 = (std::f64::consts::PI - PI as f64) as f32;
/// `sin(x) / x` in `x^2`, for `|x|` up to `pi / 2`.
pub const SIN: &[f32] = &[1.0, -1.666666e-1, 8.333087e-3, -1.981105e-4, 2.608782e-6];
/// `cos(x)` in `x^2`, for `|x|` up to `pi / 2`.
pub const COS: &[f32] = &[1.0, -4.999993e-1, 4.1663982e-2, -1.3855859e-3, 2.3192746e-5];
/// `atan(x) / x` in `x^2`, on [0, 1].
const ATAN: &[f32] =
    &[1.0, -3.333166e-1, 1.9962704e-1, -1.3976581e-1, 9.794234e-2, -5.7773575e-2, 2.3040125e-2, -4.3554027e-3];
/// `acos(x) / sqrt(1 - x)` on [0, 1], by Abramowitz and Stegun 4.4.45. FXC uses it too, with its error of up to 7e-5.
const ACOS: &[f32] = &[1.5707288, -0.2121144, 0.074261, -0.0187293];

const SIGN: u32 = 1 << 31;
/// Adding this leaves a small number's nearest integer in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;
const TWO_TO_31: f32 = SIGN as f32;

/// A value, or a literal to make one from.
pub trait Operand: Copy {
    fn value(self, builder: &mut Builder) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Builder) -> Value {
        self
    }
}

impl Operand for f32 {
    fn value(self, builder: &mut Builder) -> Value {
        builder.float(self)
    }
}

impl Operand for u32 {
    fn value(self, builder: &mut Builder) -> Value {
        builder.bits(self)
    }
}

impl Builder {
    pub fn op(&mut self, primitive: Primitive, a: impl Operand, b: impl Operand) -> Value {
        let operands = [a.value(self), b.value(self)];
        self.apply(primitive, operands)
    }

    pub fn op3(&mut self, primitive: Primitive, a: impl Operand, b: impl Operand, c: impl Operand) -> Value {
        let operands = [a.value(self), b.value(self), c.value(self)];
        self.apply(primitive, operands)
    }

    pub fn abs(&mut self, x: Value) -> Value {
        self.op(And, x, !SIGN)
    }

    pub fn negate(&mut self, x: Value) -> Value {
        self.op(Xor, x, SIGN)
    }

    /// `x`, negated where `sign` is negative.
    pub fn flip_sign(&mut self, x: Value, sign: Value) -> Value {
        let bit = self.op(And, sign, SIGN);
        self.op(Xor, x, bit)
    }

    /// `Lesser` or `Greater` as Direct3D has them: a NaN gives way to the other operand.
    pub fn extreme(&mut self, which: Primitive, a: Value, b: impl Operand) -> Value {
        let b = b.value(self);
        if self.is_number(b) {
            return self.op(which, a, b);
        }
        // Only zeros can be equal and differ, so with any other constant the order cannot show.
        if self.float_constant(a).is_some_and(|constant| constant.abs() > 0.0) {
            return self.op(which, b, a);
        }
        let (picked, b_is_nan) = (self.op(which, a, b), self.op(Ne, b, b));
        self.select(b_is_nan, a, picked)
    }

    /// Whether it is plain that a value is not NaN.
    fn is_number(&self, mut value: Value) -> bool {
        for _ in 0..4 {
            let instruction = &self.program().values[value];
            match instruction.op {
                Op::Constant(bits) => return !f32::from_bits(bits).is_nan(),
                Op::Primitive(IntToFloat) => return true,
                Op::Primitive(Lesser | Greater) => value = instruction.operands[1],
                _ => break,
            }
        }
        false
    }

    pub fn saturate(&mut self, x: Value) -> Value {
        let positive = self.op(Greater, x, 0.0);
        self.op(Lesser, positive, 1.0)
    }

    /// Clamps, and lets NaN through.
    fn limit(&mut self, x: Value, low: f32, high: f32) -> Value {
        let above = self.op(Greater, low, x);
        self.op(Lesser, high, above)
    }

    pub fn frac(&mut self, x: Value) -> Value {
        let whole = self.apply(Floor, [x]);
        let fraction = self.op(Sub, x, whole);
        // A tiny negative `x` would round up to 1.
        self.op(Lesser, 1f32.next_down(), fraction)
    }

    /// As FXC expands it: the quotient's fraction, scaled back, with the sign of `x`.
    pub fn fmod(&mut self, x: Value, y: Value) -> Value {
        let (size, period) = (self.abs(x), self.abs(y));
        let quotient = self.op(Div, size, period);
        let fraction = self.frac(quotient);
        let rest = self.op(Mul, fraction, period);
        self.flip_sign(rest, x)
    }

    fn polynomial(&mut self, x: Value, coefficients: &[f32]) -> Value {
        let (highest, rest) = coefficients.split_last().expect("a polynomial has coefficients");
        let highest = self.float(*highest);
        rest.iter().rev().fold(highest, |sum, &coefficient| self.op3(Fma, sum, x, coefficient))
    }

    fn even_polynomial(&mut self, x: Value, coefficients: &[f32]) -> Value {
        let square = self.op(Mul, x, x);
        self.polynomial(square, coefficients)
    }

    pub fn exp2(&mut self, x: Value) -> Value {
        // The ends give the exponent fields of zero and infinity.
        let x = self.limit(x, -127.0, 128.0);
        let whole = self.apply(Floor, [x]);
        let fraction = self.op(Sub, x, whole);
        let biased = self.op(Add, whole, ROUNDER + 127.0);
        let (scale, mantissa) = (self.op(Shl, biased, 23u32), self.polynomial(fraction, EXP2));
        self.op(Mul, mantissa, scale)
    }

    pub fn log2(&mut self, x: Value) -> Value {
        // x = m * 2^e, with m within a factor of sqrt 2 of 1.
        let centred = self.op(ISub, x, FRAC_1_SQRT_2);
        let exponent_field = self.op(And, centred, u32::MAX << 23);
        let m = self.op(ISub, x, exponent_field);
        let (below, above) = (self.op(Sub, m, 1.0), self.op(Add, m, 1.0));
        let s = self.op(Div, below, above);
        let series = self.even_polynomial(s, LOG2);
        let e = self.op(Sar, centred, 23u32);
        let e = self.apply(IntToFloat, [e]);
        let log = self.op3(Fma, s, series, e);
        // Infinity and NaN stay as they are, zero and denormals give -infinity, and the rest below zero NaN.
        let (finite, tiny) = (self.op(Lt, x, f32::INFINITY), self.op(Lt, x, f32::MIN_POSITIVE));
        let log = self.select(finite, log, x);
        let log = self.op3(Select, tiny, f32::NEG_INFINITY, log);
        let negative = self.op(Le, x, -f32::MIN_POSITIVE);
        self.op(Or, log, negative)
    }

    pub fn pow(&mut self, x: Value, y: Value) -> Value {
        match self.float_constant(y) {
            // FXC multiplies these out, and shaders rely on it for negative bases.
            Some(power) if power.fract() == 0.0 && (0.0..=MAX_MULTIPLIED_POWER).contains(&power) => {
                let (mut product, mut square, mut rest) = (self.float(1.0), x, power as u32);
                while rest > 0 {
                    if rest & 1 == 1 {
                        product = self.op(Mul, product, square);
                    }
                    square = self.op(Mul, square, square);
                    rest >>= 1;
                }
                product
            }
            _ => {
                let log = self.log2(x);
                let scaled = self.op(Mul, log, y);
                self.exp2(scaled)
            }
        }
    }

    /// `x` less its nearest multiple of pi, and a sign bit for whether that multiple is odd.
    fn reduce_angle(&mut self, x: Value) -> (Value, Value) {
        let shifted = self.op3(Fma, x, FRAC_1_PI, ROUNDER);
        let turns = self.op(Sub, shifted, ROUNDER);
        let rough = self.op3(Fnma, turns, PI, x);
        let reduced = self.op3(Fnma, turns, PI_REST, rough);
        // Past 2^22 turns the angle means nothing, but the result should still be a sine's.
        (self.limit(reduced, -1.6, 1.6), self.op(Shl, shifted, 31u32))
    }

    pub fn sin(&mut self, x: Value) -> Value {
        let (angle, sign) = self.reduce_angle(x);
        let (series, signed) = (self.even_polynomial(angle, SIN), self.op(Xor, angle, sign));
        self.op(Mul, series, signed)
    }

    pub fn cos(&mut self, x: Value) -> Value {
        let (angle, sign) = self.reduce_angle(x);
        let series = self.even_polynomial(angle, COS);
        self.op(Xor, series, sign)
    }

    pub fn acos(&mut self, x: Value) -> Value {
        let size = self.abs(x);
        let rest = self.op(Sub, 1.0, size);
        let (root, series) = (self.apply(Sqrt, [rest]), self.polynomial(size, ACOS));
        let angle = self.op(Mul, root, series);
        let negative = self.op(Lt, x, 0.0);
        self.mirror_where(negative, PI, angle)
    }

    pub fn atan2(&mut self, y: Value, x: impl Operand) -> Value {
        let x = x.value(self);
        let (run, rise) = (self.abs(x), self.abs(y));
        let (small, large) = (self.op(Lesser, run, rise), self.op(Greater, rise, run));
        let ratio = self.op(Div, small, large);
        let series = self.even_polynomial(ratio, ATAN);
        let angle = self.op(Mul, series, ratio);
        let (steep, behind) = (self.op(Lt, run, rise), self.op(Lt, x, 0.0));
        let angle = self.mirror_where(steep, FRAC_PI_2, angle);
        let angle = self.mirror_where(behind, PI, angle);
        let below = self.op(Lt, y, 0.0);
        self.flip_sign(angle, below)
    }

    fn mirror_where(&mut self, mask: Value, whole: f32, angle: Value) -> Value {
        let mirrored = self.op(Sub, whole, angle);
        self.select(mask, mirrored, angle)
    }

    pub fn integer_abs(&mut self, x: Value) -> Value {
        let negated = self.op(ISub, 0u32, x);
        self.op(IMax, x, negated)
    }

    /// `UDiv` or `URem` for signed operands, rounding towards zero.
    pub fn signed_division(&mut self, primitive: Primitive, a: Value, b: Value) -> Value {
        let (dividend, divisor) = (self.integer_abs(a), self.integer_abs(b));
        let size = self.op(primitive, dividend, divisor);
        let sign = if primitive == UDiv { self.op(Xor, a, b) } else { a };
        let negative = self.op(Sar, sign, 31u32);
        let flipped = self.op(Xor, size, negative);
        self.op(ISub, flipped, negative)
    }

    pub fn less(&mut self, kind: Kind, a: Value, b: Value) -> Value {
        match kind {
            Kind::Int => self.op(IGt, b, a),
            Kind::Uint | Kind::Bool => {
                let (a, b) = (self.op(Xor, a, SIGN), self.op(Xor, b, SIGN));
                self.op(IGt, b, a)
            }
            _ => self.op(Lt, a, b),
        }
    }

    /// Floats saturate on their way to integers, and NaN becomes zero.
    pub fn convert(&mut self, x: Value, from: Kind, to: Kind) -> Value {
        match (from, to) {
            _ if from == to || (from.is_float() && to.is_float()) => x,
            (Kind::Int, Kind::Uint) | (Kind::Uint, Kind::Int) => x,
            (Kind::Bool, Kind::Int | Kind::Uint) => self.op(And, x, 1u32),
            (Kind::Bool, _) => self.op(And, x, 1.0),
            (Kind::Int | Kind::Uint, Kind::Bool) => {
                let zero = self.op(IEq, x, 0u32);
                self.not(zero)
            }
            (_, Kind::Bool) => self.op(Ne, x, 0.0),
            (Kind::Int, _) => self.apply(IntToFloat, [x]),
            (Kind::Uint, _) => {
                let halves = [self.op(Shr, x, 16u32), self.op(And, x, 0xffffu32)];
                let [high, low] = halves.map(|half| self.apply(IntToFloat, [half]));
                self.op3(Fma, high, 65536.0, low)
            }
            (_, Kind::Int) => {
                let is_number = self.op(Eq, x, x);
                let number = self.op(And, x, is_number);
                let in_range = self.limit(number, -TWO_TO_31, TWO_TO_31.next_down());
                let (whole, too_large) = (self.apply(FloatToInt, [in_range]), self.op(Le, TWO_TO_31, x));
                self.op3(Select, too_large, !SIGN, whole)
            }
            _ => {
                let positive = self.op(Greater, x, 0.0);
                let large = self.op(Le, TWO_TO_31, positive);
                let (excess, top_bit) = (self.op(And, large, TWO_TO_31), self.op(And, large, SIGN));
                let rest = self.op(Sub, positive, excess);
                let low_bits = self.convert(rest, from, Kind::Int);
                self.op(Or, low_bits, top_bit)
            }
        }
    }

    pub fn count_bits(&mut self, x: Value) -> Value {
        [(1u32, 0x5555_5555u32), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0xffff)].into_iter().fold(
            x,
            |sums, (width, mask)| {
                let upper = self.op(Shr, sums, width);
                let (upper, lower) = (self.op(And, upper, mask), self.op(And, sums, mask));
                self.op(IAdd, upper, lower)
            },
        )
    }

    pub fn reverse_bits(&mut self, x: Value) -> Value {
        (0..5).fold(x, |bits, step| {
            let width = 1u32 << step;
            let mask = u32::MAX / ((1 << width) + 1);
            let (upper, lower) = (self.op(Shr, bits, width), self.op(And, bits, mask));
            let (lowered, raised) = (self.op(And, upper, mask), self.op(Shl, lower, width));
            self.op(Or, lowered, raised)
        })
    }

    /// The place of the highest set bit, or -1.
    pub fn highest_bit(&mut self, x: Value) -> Value {
        let smeared = (0..5).fold(x, |bits, step| {
            let lower = self.op(Shr, bits, 1u32 << step);
            self.op(Or, bits, lower)
        });
        let count = self.count_bits(smeared);
        self.op(ISub, count, 1u32)
    }

    pub fn half_to_float(&mut self, half: Value) -> Value {
        let magnitude = self.op(And, half, 0x7fffu32);
        let aligned = self.op(Shl, magnitude, 13u32);
        let rebiased = self.op(Mul, aligned, 2f32.powi(112));
        let special = self.op(IGt, magnitude, 0x7bffu32);
        let full_exponent = self.op(And, special, f32::INFINITY);
        let (size, sign) = (self.op(Or, rebiased, full_exponent), self.op(Shl, half, 16u32));
        self.flip_sign(size, sign)
    }

    /// Rounds towards zero, so only infinity becomes infinity.
    pub fn float_to_half(&mut self, x: Value) -> Value {
        let size = self.abs(x);
        let in_range = self.op(Lesser, size, 65504.0);
        let rebiased = self.op(Mul, in_range, 2f32.powi(-112));
        let finite = self.op(Shr, rebiased, 13u32);
        let (is_infinite, is_nan) = (self.op(Eq, size, f32::INFINITY), self.op(Ne, x, x));
        let magnitude = self.op3(Select, is_infinite, 0x7c00u32, finite);
        let sign = self.op(And, x, SIGN);
        let sign = self.op(Shr, sign, 16u32);
        let half = self.op(Or, magnitude, sign);
        self.op3(Select, is_nan, 0x7fffu32, half)
    }
}
