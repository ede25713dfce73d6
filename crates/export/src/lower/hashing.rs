//! The functions that shaders hash with, rounded step by step as flattening does. `frac(sin(dot(p, k)) * 43758.5)` makes
//! another picture of a last bit, and a GPU's own `sin` is good to only a few.

use std::f32::consts::{FRAC_1_PI, PI};

use naga::MathFunction;
use shadelab_ir::scalar::{COS, PI_REST, SIN};
use shadelab_ir::{BinaryOp, Intrinsic};

use super::Lowerer;
use super::value::Value;

impl Lowerer<'_> {
    fn fma(&mut self, a: &Value, b: &Value, c: &Value) -> Value {
        self.math(MathFunction::Fma, &[a, b, c], a.ty)
    }

    pub(super) fn fused_dot(&mut self, x: &Value, y: &Value) -> Value {
        let (x, y) = (self.parts(x), self.parts(y));
        let first = self.binary(BinaryOp::Multiply, &x[0], &y[0]);
        x.iter().zip(&y).skip(1).fold(first, |sum, (x, y)| self.fma(x, y, &sum))
    }

    /// The half turns are counted with `round`, since a driver may fold away adding and subtracting a large number.
    pub(super) fn sinusoid(&mut self, intrinsic: Intrinsic, x: &Value) -> Value {
        let (name, coefficients) = if intrinsic == Intrinsic::Sin { ("exact_sin", SIN) } else { ("exact_cos", COS) };
        self.helper(name, [x], |this, [x]| {
            let turns = this.binary(BinaryOp::Multiply, x, &x.like(FRAC_1_PI));
            let turns = this.intrinsic(Intrinsic::Round, &[&turns], x.ty);
            let angle = [PI, PI_REST].into_iter().fold(x.clone(), |rest, part| this.fma(&turns, &x.like(-part), &rest));
            let angle = this.math(MathFunction::Clamp, &[&angle, &x.like(-1.6), &x.like(1.6)], x.ty);
            let square = this.binary(BinaryOp::Multiply, &angle, &angle);
            let terms = coefficients.iter().rev().map(|&coefficient| x.like(coefficient));
            let mut series = terms.reduce(|sum, term| this.fma(&sum, &square, &term)).expect("there are coefficients");
            if intrinsic == Intrinsic::Sin {
                series = this.binary(BinaryOp::Multiply, &series, &angle);
            }
            // The sign is 1 after an even number of half turns, and -1 after an odd one. A NaN comes through it.
            let whole_turns = this.binary(BinaryOp::Multiply, &turns, &x.like(0.5));
            let odd = this.intrinsic(Intrinsic::Frac, &[&whole_turns], x.ty);
            let sign = this.fma(&odd, &x.like(-4.0), &x.like(1.0));
            this.binary(BinaryOp::Multiply, &series, &sign)
        })
    }
}
