//! What each intrinsic means.

use std::f32::consts::{FRAC_PI_2, LN_2, LOG2_E, LOG10_2, PI};

use smallvec::smallvec;

use super::{Flatten, Flattener, Values};
use crate::scalar::Primitive::{self, *};
use crate::scalar::{Builder, Op, Value};
use crate::{BinaryOp, Expr, ExprId, ExprKind, Intrinsic, Kind, Shape};

impl Flattener<'_> {
    fn is_literal(&self, id: ExprId) -> bool {
        let expr = &self.module.expressions[id];
        match expr.kind {
            ExprKind::Cast | ExprKind::Compose => expr.operands.iter().all(|&operand| self.is_literal(operand)),
            kind => matches!(kind, ExprKind::Constant(_)),
        }
    }

    fn trace(&mut self, operands: &[ExprId]) -> Flatten<Values> {
        let told: Vec<_> = operands.iter().map(|&operand| self.expression(operand)).collect::<Flatten<_>>()?;
        let site = self.builder.constant(told[0][0]).expect("a site's number is a constant");
        let words = told[1..].iter().flatten().map(|&word| if self.is_object(word) { Builder::ZERO } else { word });
        let words: Vec<_> = [self.mask].into_iter().chain(words).collect();
        self.builder.emit(Op::Trace(site), &words);
        Ok(told.into_iter().nth(1).unwrap_or_default())
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, expr: &Expr) -> Flatten<Values> {
        match intrinsic {
            Intrinsic::Trace => return self.trace(&expr.operands),
            Intrinsic::ResourceWrite => self.unsupported("writing to a buffer or texture", expr.span)?,
            Intrinsic::TessellationFactors => self.unsupported("this function of tessellation factors", expr.span)?,
            Intrinsic::DoubleBits => self.unsupported("the bits of a `double`", expr.span)?,
            _ => {}
        }
        let arguments: Vec<_> =
            expr.operands.iter().map(|&operand| self.expression(operand)).collect::<Flatten<_>>()?;
        let typed = |index: usize| expr.operands.get(index).and_then(|&operand| self.type_of(operand).numeric());
        let [(kind, shape), (_, second_shape)] =
            [0, 1].map(|index| typed(index).unwrap_or((Kind::Float, Shape::Scalar)));
        // `max(0, x)` is cheaper as `max(x, 0)`. The order decides the sign of a zero, so only the source may decide it.
        let swaps = matches!(intrinsic, Intrinsic::Min | Intrinsic::Max) && self.is_literal(expr.operands[0]);
        let order = if swaps { [1, 0, 2] } else { [0, 1, 2] };
        let [x, y, z] = order.map(|index| arguments.get(index).map_or(&[][..], |values| values));
        let size = self.module.types.components(expr.ty);
        let b = &mut self.builder;
        Ok(match intrinsic {
            Intrinsic::StreamAppend | Intrinsic::StreamRestart => {
                self.write_stream(x[0], (intrinsic == Intrinsic::StreamAppend).then_some(y));
                Values::new()
            }
            Intrinsic::BufferRead
            | Intrinsic::ResourceWrite
            | Intrinsic::DoubleBits
            | Intrinsic::TessellationFactors => smallvec![Builder::ZERO; size],
            Intrinsic::SampleCount => smallvec![b.bits(1)],
            Intrinsic::Clip => {
                let discarded = x.iter().fold(self.memory.get(self.discarded), |any, &component| {
                    let negative = b.less(kind, component, Builder::ZERO);
                    b.op(Or, any, negative)
                });
                self.memory.set(self.discarded, discarded);
                Values::new()
            }
            Intrinsic::All => smallvec![x.iter().fold(Builder::TRUE, |all, &component| b.op(And, all, component))],
            Intrinsic::Any => smallvec![x.iter().fold(Builder::ZERO, |any, &component| b.op(Or, any, component))],
            Intrinsic::Dot => smallvec![b.dot(kind, x, y)],
            Intrinsic::Length => smallvec![b.length(x)],
            Intrinsic::Distance => {
                let difference: Values = x.iter().zip(y).map(|(&x, &y)| b.op(Sub, x, y)).collect();
                smallvec![b.length(&difference)]
            }
            Intrinsic::Normalize => {
                let length = b.length(x);
                let scale = b.op(Div, 1.0, length);
                x.iter().map(|&component| b.op(Mul, component, scale)).collect()
            }
            Intrinsic::Cross => {
                [(1, 2), (2, 0), (0, 1)].into_iter().map(|(i, j)| b.determinant(&[x[i], x[j], y[i], y[j]])).collect()
            }
            Intrinsic::Reflect => {
                let along = b.dot(kind, x, y);
                let twice = b.op(Add, along, along);
                x.iter().zip(y).map(|(&incident, &normal)| b.op3(Fnma, normal, twice, incident)).collect()
            }
            Intrinsic::Refract => b.refract(x, y, z[0]),
            Intrinsic::FaceForward => {
                let along = b.dot(kind, y, z);
                let facing = b.op(Lt, along, 0.0);
                let away = b.not(facing);
                x.iter().map(|&normal| b.flip_sign(normal, away)).collect()
            }
            Intrinsic::MaskedDifferences => (0..4).map(|skip| b.masked_difference(x[0], y, skip, z[skip])).collect(),
            Intrinsic::Lit => b.lit(x[0], y[0], z[0]),
            Intrinsic::Dst => smallvec![b.float(1.0), b.op(Mul, x[1], y[1]), x[2], y[3]],
            Intrinsic::Determinant => smallvec![b.determinant(x)],
            Intrinsic::Transpose => {
                let columns = shape.rows_and_columns().1;
                (0..columns).flat_map(|index| column(x, columns, index)).collect()
            }
            Intrinsic::Mul => {
                let inner = shape.rows_and_columns().1;
                let columns = if let Shape::Matrix(_, columns) = second_shape { columns.into() } else { 1 };
                let cells = x.chunks(inner).flat_map(|row| (0..columns).map(move |index| (row, index)));
                cells.map(|(row, index)| b.dot(kind, row, &column(y, columns, index))).collect()
            }
            _ => {
                let at = |values: &[Value], index: usize| values.get(index).copied().unwrap_or(Builder::ZERO);
                (0..size).map(|i| b.componentwise(intrinsic, kind, at(x, i), at(y, i), at(z, i))).collect()
            }
        })
    }
}

fn column(matrix: &[Value], columns: usize, index: usize) -> Values {
    matrix[index..].iter().step_by(columns).copied().collect()
}

impl Builder {
    fn componentwise(&mut self, intrinsic: Intrinsic, kind: Kind, x: Value, y: Value, z: Value) -> Value {
        match intrinsic {
            Intrinsic::Bitcast => x,
            Intrinsic::Abs if kind.is_float() => self.abs(x),
            Intrinsic::Abs if kind == Kind::Int => self.integer_abs(x),
            Intrinsic::Abs => x,
            Intrinsic::Min => self.bound(kind, [Lesser, IMin, UMin], x, y),
            Intrinsic::Max => self.bound(kind, [Greater, IMax, UMax], x, y),
            Intrinsic::Clamp => {
                let above = self.componentwise(Intrinsic::Max, kind, x, y, z);
                self.componentwise(Intrinsic::Min, kind, above, z, z)
            }
            Intrinsic::Saturate => self.saturate(x),
            Intrinsic::Sign => {
                // Each mask is -1 where it holds.
                let (negative, positive) = (self.less(kind, x, Self::ZERO), self.less(kind, Self::ZERO, x));
                self.op(ISub, negative, positive)
            }
            Intrinsic::Floor => self.apply(Floor, [x]),
            Intrinsic::Ceil => self.apply(Ceil, [x]),
            Intrinsic::Trunc => self.apply(Trunc, [x]),
            Intrinsic::Round => self.apply(Round, [x]),
            Intrinsic::Frac => self.frac(x),
            Intrinsic::SignedFrac => {
                let whole = self.apply(Trunc, [x]);
                self.op(Sub, x, whole)
            }
            Intrinsic::Fmod => self.fmod(x, y),
            Intrinsic::Mad => self.multiply_add(kind, x, y, z),
            Intrinsic::Lerp => {
                let difference = self.op(Sub, y, x);
                self.op3(Fma, difference, z, x)
            }
            Intrinsic::Step => {
                let reached = self.op(Le, x, y);
                self.op(And, reached, 1.0)
            }
            Intrinsic::Smoothstep => {
                let (offset, width) = (self.op(Sub, z, x), self.op(Sub, y, x));
                let t = self.op(Div, offset, width);
                let t = self.saturate(t);
                let (square, slope) = (self.op(Mul, t, t), self.op3(Fnma, t, 2.0, 3.0));
                self.op(Mul, square, slope)
            }
            Intrinsic::Rcp => self.op(Div, 1.0, x),
            Intrinsic::Sqrt => self.apply(Sqrt, [x]),
            Intrinsic::Rsqrt => {
                let root = self.apply(Sqrt, [x]);
                self.op(Div, 1.0, root)
            }
            Intrinsic::Exp2 => self.exp2(x),
            Intrinsic::Exp => self.exp(x),
            Intrinsic::Log2 => self.log2(x),
            Intrinsic::Log | Intrinsic::Log10 => {
                let log = self.log2(x);
                self.op(Mul, log, if intrinsic == Intrinsic::Log { LN_2 } else { LOG10_2 })
            }
            Intrinsic::Pow => self.pow(x, y),
            Intrinsic::Ldexp => {
                let scale = self.exp2(y);
                self.op(Mul, x, scale)
            }
            Intrinsic::FrexpMantissa | Intrinsic::FrexpExponent => self.frexp(x, intrinsic == Intrinsic::FrexpMantissa),
            Intrinsic::Degrees => self.op(Mul, x, 180.0 / PI),
            Intrinsic::Radians => self.op(Mul, x, PI / 180.0),
            Intrinsic::Sin => self.sin(x),
            Intrinsic::Cos => self.cos(x),
            Intrinsic::Tan => {
                let (sin, cos) = (self.sin(x), self.cos(x));
                self.op(Div, sin, cos)
            }
            Intrinsic::Acos => self.acos(x),
            Intrinsic::Asin => {
                let acos = self.acos(x);
                self.op(Sub, FRAC_PI_2, acos)
            }
            Intrinsic::Atan => self.atan2(x, 1.0),
            Intrinsic::Atan2 => self.atan2(x, y),
            Intrinsic::Sinh | Intrinsic::Cosh | Intrinsic::Tanh => {
                let opposite = self.negate(x);
                let (growing, fading) = (self.exp(x), self.exp(opposite));
                let (odd, even) = (self.op(Sub, growing, fading), self.op(Add, growing, fading));
                match intrinsic {
                    Intrinsic::Sinh => self.op(Mul, odd, 0.5),
                    Intrinsic::Cosh => self.op(Mul, even, 0.5),
                    _ => self.op(Div, odd, even),
                }
            }
            Intrinsic::IsNan => self.op(Ne, x, x),
            Intrinsic::IsInf | Intrinsic::IsFinite => {
                let size = self.abs(x);
                self.op(if intrinsic == Intrinsic::IsInf { Eq } else { Lt }, size, f32::INFINITY)
            }
            Intrinsic::DdxCoarse => self.derivative(x, [1, 1, 1, 1], [0, 0, 0, 0]),
            Intrinsic::DdyCoarse => self.derivative(x, [2, 2, 2, 2], [0, 0, 0, 0]),
            Intrinsic::DdxFine => self.derivative(x, [1, 1, 3, 3], [0, 0, 2, 2]),
            Intrinsic::DdyFine => self.derivative(x, [2, 3, 2, 3], [0, 1, 0, 1]),
            Intrinsic::Fwidth => {
                let [across, down] = [Intrinsic::DdxCoarse, Intrinsic::DdyCoarse].map(|derivative| {
                    let slope = self.componentwise(derivative, kind, x, y, z);
                    self.abs(slope)
                });
                self.op(Add, across, down)
            }
            Intrinsic::CountBits => self.count_bits(x),
            Intrinsic::ReverseBits => self.reverse_bits(x),
            Intrinsic::FirstBitHigh if kind == Kind::Int => {
                let negative = self.op(Sar, x, 31u32);
                let unlike_sign = self.op(Xor, x, negative);
                self.highest_bit(unlike_sign)
            }
            Intrinsic::FirstBitHigh => self.highest_bit(x),
            Intrinsic::FirstBitLow => {
                let negated = self.op(ISub, 0u32, x);
                let lowest = self.op(And, x, negated);
                self.highest_bit(lowest)
            }
            Intrinsic::F16ToF32 => self.half_to_float(x),
            Intrinsic::F32ToF16 => self.float_to_half(x),
            _ => unreachable!("{intrinsic:?} works on whole values"),
        }
    }

    fn bound(&mut self, kind: Kind, [float, signed, unsigned]: [Primitive; 3], x: Value, y: Value) -> Value {
        match kind {
            Kind::Int => self.op(signed, x, y),
            Kind::Uint | Kind::Bool => self.op(unsigned, x, y),
            _ => self.extreme(float, x, y),
        }
    }

    fn exp(&mut self, x: Value) -> Value {
        let scaled = self.op(Mul, x, LOG2_E);
        self.exp2(scaled)
    }

    /// The mantissa, in [0.5, 1) and as in FXC without its sign, or the exponent.
    fn frexp(&mut self, x: Value, mantissa: bool) -> Value {
        let size = self.abs(x);
        let part = if mantissa {
            let fraction = self.op(And, size, (1u32 << 23) - 1);
            self.op(Or, fraction, 0.5)
        } else {
            let biased = self.op(Shr, size, 23u32);
            let exponent = self.op(ISub, biased, 126u32);
            self.apply(IntToFloat, [exponent])
        };
        let is_nonzero = self.op(Ne, x, 0.0);
        self.op(And, part, is_nonzero)
    }

    fn derivative(&mut self, x: Value, to: [u8; 4], from: [u8; 4]) -> Value {
        let pattern = |[a, b, c, d]: [u8; 4]| QuadSwizzle(a | b << 2 | c << 4 | d << 6);
        let (to, from) = (self.apply(pattern(to), [x]), self.apply(pattern(from), [x]));
        self.op(Sub, to, from)
    }

    fn multiply_add(&mut self, kind: Kind, x: Value, y: Value, z: Value) -> Value {
        if kind.is_float() {
            return self.op3(Fma, x, y, z);
        }
        let product = self.op(IMul, x, y);
        self.op(IAdd, product, z)
    }

    fn dot(&mut self, kind: Kind, x: &[Value], y: &[Value]) -> Value {
        let first = self.binary(BinaryOp::Multiply, kind, x[0], y[0]);
        x.iter().zip(y).skip(1).fold(first, |sum, (&x, &y)| self.multiply_add(kind, x, y, sum))
    }

    fn length(&mut self, x: &[Value]) -> Value {
        if let [only] = x {
            return self.abs(*only);
        }
        let square = self.dot(Kind::Float, x, x);
        self.apply(Sqrt, [square])
    }

    /// Of a square matrix, by the minors of its first row.
    fn determinant(&mut self, matrix: &[Value]) -> Value {
        let size = matrix.len().isqrt();
        if size == 1 {
            return matrix[0];
        }
        let mut sum = Self::ZERO;
        for (index, &factor) in matrix[..size].iter().enumerate() {
            let cells = matrix[size..].iter().enumerate().filter(|(cell, _)| cell % size != index);
            let minor = self.determinant(&cells.map(|(_, &value)| value).collect::<Vec<_>>());
            sum = match index {
                0 => self.op(Mul, factor, minor),
                _ => self.op3(if index % 2 == 0 { Fma } else { Fnma }, factor, minor, sum),
            };
        }
        sum
    }

    fn refract(&mut self, incident: &[Value], normal: &[Value], ratio: Value) -> Values {
        let cos_in = self.dot(Kind::Float, incident, normal);
        let (sin_in_squared, ratio_squared) = (self.op3(Fnma, cos_in, cos_in, 1.0), self.op(Mul, ratio, ratio));
        let cos_out_squared = self.op3(Fnma, ratio_squared, sin_in_squared, 1.0);
        let (passes, cos_out) = (self.op(Le, 0.0, cos_out_squared), self.apply(Sqrt, [cos_out_squared]));
        let bend = self.op3(Fma, ratio, cos_in, cos_out);
        let component = |(&incident, &normal): (&Value, &Value)| {
            let straight = self.op(Mul, ratio, incident);
            let bent = self.op3(Fnma, bend, normal, straight);
            self.op(And, bent, passes)
        };
        incident.iter().zip(normal).map(component).collect()
    }

    /// Adds up how far each byte of `reference` that is not zero lies from its byte of `source`, `skip` bytes on.
    fn masked_difference(&mut self, reference: Value, source: &[Value], skip: usize, sum: Value) -> Value {
        (0..4).fold(sum, |sum, index| {
            let [own, other] =
                [(reference, index), (source[(index + skip) / 4], (index + skip) % 4)].map(|(word, at)| {
                    let shifted = self.op(Shr, word, 8 * at as u32);
                    self.op(And, shifted, 0xffu32)
                });
            let (difference, is_masked) = (self.op(ISub, own, other), self.op(IEq, own, 0u32));
            let distance = self.integer_abs(difference);
            let counted = self.op(AndNot, is_masked, distance);
            self.op(IAdd, sum, counted)
        })
    }

    fn lit(&mut self, n_dot_l: Value, n_dot_h: Value, power: Value) -> Values {
        let (one, diffuse) = (self.float(1.0), self.extreme(Greater, n_dot_l, 0.0));
        let least = self.op(Lesser, n_dot_l, n_dot_h);
        let (is_lit, highlight) = (self.op(Le, 0.0, least), self.pow(n_dot_h, power));
        smallvec![one, diffuse, self.op(And, highlight, is_lit), one]
    }
}
