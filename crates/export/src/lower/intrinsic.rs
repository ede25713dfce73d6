//! Built-in functions. One that a target has is used, unless its result at the edges is not Direct3D's.

use std::f32::consts::LOG10_2;

use naga::{DerivativeAxis, DerivativeControl, Expression, MathFunction, RelationalFunction};
use shadelab_ir::BinaryOp::*;
use shadelab_ir::Intrinsic::{self, *};
use shadelab_ir::scalar::MAX_MULTIPLIED_POWER;
use shadelab_ir::{ExprKind, Kind, Type, UnaryOp};

use super::Lowerer;
use super::types::{is_matrix, is_native_matrix, width, with_kind};
use super::value::Value;

fn native(intrinsic: Intrinsic) -> Option<MathFunction> {
    macro_rules! table {
        ($($same:ident)*; $($ours:ident $theirs:ident,)*) => {
            match intrinsic {
                $($same => Some(MathFunction::$same),)*
                $($ours => Some(MathFunction::$theirs),)*
                _ => None,
            }
        };
    }
    table! {
        Abs Acos Asin Atan Atan2 Ceil Cos Cosh Cross Degrees Determinant Distance Dot Exp Exp2 Floor Length Log Log2
        Normalize Radians Reflect Refract ReverseBits Round Sin Sinh Sqrt Tan Tanh Trunc;
        CountBits CountOneBits, FirstBitHigh FirstLeadingBit, FirstBitLow FirstTrailingBit, Frac Fract, Lerp Mix,
        Rsqrt InverseSqrt,
    }
}

impl Lowerer<'_> {
    /// One that only computes a value from its operands.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, operands: &[&Value], ty: Type) -> Value {
        if let Some(folded) = self.fold(ExprKind::Intrinsic(intrinsic), operands, ty) {
            return folded;
        }
        let [x, y, z] = [0, 1, 2].map(|index| operands[index.min(operands.len() - 1)]);
        let is_scalar = width(x.ty) == Some(1);
        let result = match intrinsic {
            Mul => self.product(x, y, ty),
            Transpose => self.transpose(x),
            All | Any => self.reduce(intrinsic, x),
            Determinant if !is_native_matrix(x.ty) => self.cast(x, ty),
            _ if is_matrix(ty) => {
                let row = self.part_type(ty, 0).0;
                self.by_rows(ty, operands, |this, rows| this.intrinsic(intrinsic, rows, row))
            }
            Abs if x.kind() == Kind::Uint => x.clone(),
            Dot if is_scalar => self.binary(Multiply, x, y),
            Dot if x.kind().is_float() && self.options.matches_hashes => self.fused_dot(x, y),
            Sin | Cos if self.options.matches_hashes => self.sinusoid(intrinsic, x),
            Length if is_scalar => self.intrinsic(Abs, &[x], ty),
            Distance if is_scalar => {
                let difference = self.binary(Subtract, x, y);
                self.intrinsic(Abs, &[&difference], ty)
            }
            // As vectors that lie along one axis.
            Normalize | Reflect | Refract if is_scalar => {
                let (x, y) = (self.resize(x, 2), self.resize(y, 2));
                let whole = self.intrinsic(intrinsic, &[&x, &y, z][..operands.len()], x.ty);
                self.part(&whole, 0)
            }
            _ => match native(intrinsic) {
                Some(function) => self.math(function, operands, ty),
                None => self.formula(intrinsic, [x, y, z], ty),
            },
        };
        Value { ty, ..result }
    }

    fn formula(&mut self, intrinsic: Intrinsic, [x, y, z]: [&Value; 3], ty: Type) -> Value {
        let mut derivative = |axis, ctrl| match x.expr.filter(|_| !self.survey.is_vertex) {
            Some(expr) => self.add(ty, Expression::Derivative { axis, ctrl, expr }),
            None => self.zero(ty),
        };
        match intrinsic {
            DdxCoarse => derivative(DerivativeAxis::X, DerivativeControl::Coarse),
            DdxFine => derivative(DerivativeAxis::X, DerivativeControl::Fine),
            DdyCoarse => derivative(DerivativeAxis::Y, DerivativeControl::Coarse),
            DdyFine => derivative(DerivativeAxis::Y, DerivativeControl::Fine),
            Fwidth => derivative(DerivativeAxis::Width, DerivativeControl::Coarse),
            Bitcast => self.bitcast(x, ty.kind().unwrap_or(Kind::Float)),
            Fmod => self.fmod(x, y),
            Min => self.extreme(Less, x, y),
            Max => self.extreme(Greater, x, y),
            Clamp => {
                let above = self.intrinsic(Max, &[x, y], ty);
                self.intrinsic(Min, &[&above, z], ty)
            }
            Saturate => self.helper("d3d_saturate", [x], |this, [x]| {
                let is_positive = this.binary(Greater, x, &x.like(0.0));
                let limited = this.math(MathFunction::Min, &[x, &x.like(1.0)], ty);
                this.select(&is_positive, &limited, &x.like(0.0))
            }),
            Step => {
                let is_reached = self.binary(LessEqual, x, y);
                self.convert(&is_reached, Kind::Float)
            }
            // The edges may be equal or in either order.
            Smoothstep => self.helper("d3d_smoothstep", [x, y, z], |this, [low, high, x]| {
                let (offset, width) = (this.binary(Subtract, x, low), this.binary(Subtract, high, low));
                let t = this.binary(Divide, &offset, &width);
                let t = this.intrinsic(Saturate, &[&t], ty);
                let (square, slope) =
                    (this.binary(Multiply, &t, &t), this.formula(Mad, [&t, &t.like(-2.0), &t.like(3.0)], ty));
                this.binary(Multiply, &square, &slope)
            }),
            Sign => {
                let [above, below] = [Greater, Less].map(|side| {
                    let holds = self.binary(side, x, &x.like(0.0));
                    self.convert(&holds, Kind::Int)
                });
                self.binary(Subtract, &above, &below)
            }
            Mad => {
                let product = self.binary(Multiply, x, y);
                self.binary(Add, &product, z)
            }
            Rcp => self.binary(Divide, &x.like(1.0), x),
            Log10 => {
                let log = self.intrinsic(Log2, &[x], ty);
                self.binary(Multiply, &log, &x.like(LOG10_2))
            }
            Ldexp => {
                let scale = self.intrinsic(Exp2, &[y], ty);
                self.binary(Multiply, x, &scale)
            }
            SignedFrac => {
                let whole = self.intrinsic(Trunc, &[x], ty);
                self.binary(Subtract, x, &whole)
            }
            Pow => self.power(x, y),
            FaceForward => {
                let along = self.intrinsic(Dot, &[y, z], Type::FLOAT);
                let (faces, turned) = (self.binary(Less, &along, &along.like(0.0)), self.unary(UnaryOp::Negate, x));
                self.select(&faces, x, &turned)
            }
            Dst => {
                let [x, y] = [x, y].map(|vector| self.parts(vector));
                let product = self.binary(Multiply, &x[1], &y[1]);
                self.compose(ty, &[product.like(1.0), product, x[2].clone(), y[3].clone()])
            }
            Lit => {
                let (zero, least) = (x.like(0.0), self.intrinsic(Min, &[x, y], x.ty));
                let (is_lit, highlight) =
                    (self.binary(GreaterEqual, &least, &zero), self.intrinsic(Pow, &[y, z], x.ty));
                let terms = [self.intrinsic(Max, &[x, &zero], x.ty), self.select(&is_lit, &highlight, &zero)];
                self.compose(ty, &[&[x.like(1.0)], &terms[..], &[x.like(1.0)]].concat())
            }
            F16ToF32 => self.by_rows(ty, &[x], |this, word| {
                let pair = this.math(MathFunction::Unpack2x16float, word, Type::vector(Kind::Float, 2));
                this.part(&pair, 0)
            }),
            F32ToF16 => self.by_rows(ty, &[x], |this, number| {
                let pair = this.resize(number[0], 2);
                this.math(MathFunction::Pack2x16float, &[&pair], Type::UINT)
            }),
            _ => self.classify(intrinsic, x),
        }
    }

    /// What looks at the bits of a float, which no optimiser may assume away.
    fn classify(&mut self, intrinsic: Intrinsic, x: &Value) -> Value {
        let word = |bits| Value::filled(with_kind(x.ty, Kind::Uint), bits);
        let (bits, infinity) = (self.bitcast(x, Kind::Uint), word(f32::INFINITY.to_bits()));
        let size = self.binary(And, &bits, &word(u32::MAX >> 1));
        let part = match intrinsic {
            IsNan => return self.binary(Greater, &size, &infinity),
            IsInf => return self.binary(Equal, &size, &infinity),
            IsFinite => return self.binary(Less, &size, &infinity),
            FrexpMantissa => {
                let fraction = self.binary(And, &size, &word((1 << 23) - 1));
                let mantissa = self.binary(Or, &fraction, &word(0.5f32.to_bits()));
                self.bitcast(&mantissa, Kind::Float)
            }
            FrexpExponent => {
                let biased = self.binary(ShiftRight, &size, &word(23));
                let biased = self.convert(&biased, Kind::Float);
                self.binary(Subtract, &biased, &biased.like(126.0))
            }
            _ => unreachable!("{intrinsic:?} does more than compute a value"),
        };
        let is_zero = self.binary(Equal, &size, &word(0));
        self.select(&is_zero, &part.like(0.0), &part)
    }

    fn reduce(&mut self, intrinsic: Intrinsic, x: &Value) -> Value {
        let (fun, op) = if intrinsic == All { (RelationalFunction::All, And) } else { (RelationalFunction::Any, Or) };
        match (width(x.ty), x.expr) {
            (Some(2..), Some(argument)) => self.add(Type::BOOL, Expression::Relational { fun, argument }),
            _ => {
                self.leaves(x).into_iter().reduce(|all, next| self.binary(op, &all, &next)).expect("it has a component")
            }
        }
    }

    fn power(&mut self, x: &Value, y: &Value) -> Value {
        let whole = |&bits: &u32| {
            let power = f32::from_bits(bits);
            (power.fract() == 0.0 && (0.0..=MAX_MULTIPLIED_POWER).contains(&power)).then_some(power as u32)
        };
        let powers: Vec<_> = y.constant().unwrap_or_default().iter().map(whole).collect();
        if powers.iter().all(Option::is_none) {
            // Shaders count on `saturate` and `max` to turn the NaN of a negative base into zero.
            return self.helper("d3d_pow", [x, y], |this, [x, y]| {
                let (is_negative, power) =
                    (this.binary(Less, x, &x.like(0.0)), this.math(MathFunction::Pow, &[x, y], x.ty));
                this.select(&is_negative, &x.like(f32::NAN), &power)
            });
        }
        let Some(mut rest) = powers[0].filter(|_| powers.iter().all(|power| *power == powers[0])) else {
            return self.by_rows(x.ty, &[x, y], |this, pair| this.intrinsic(Pow, pair, pair[0].ty));
        };
        let (mut product, mut square) = (None, x.clone());
        while rest > 0 {
            if rest & 1 == 1 {
                product = Some(product.map_or(square.clone(), |product| self.binary(Multiply, &product, &square)));
            }
            (square, rest) = (self.binary(Multiply, &square, &square), rest >> 1);
        }
        product.unwrap_or(x.like(1.0))
    }
}
