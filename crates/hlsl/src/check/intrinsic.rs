//! The types that built-in functions take and give. What they compute is the IR's matter.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use shadelab_ir::Intrinsic::{self, *};
use shadelab_ir::{ExprId, ExprKind, Kind, Shape, Type};
use shadelab_source::{Code, Diagnostic, Span, Symbol};

use super::Checker;
use super::expression::Arguments;
use crate::ast::Name;
use crate::{Fallible, Mark, fail};

/// The kind that arguments are brought to, given the highest among them.
#[derive(Clone, Copy)]
enum Takes {
    Floats,
    Numbers,
    Integers,
    Only(Kind),
}

#[derive(Clone, Copy)]
enum Gives {
    Same,
    /// The same shape, of this kind.
    Each(Kind),
    Scalar,
    Nothing,
}

#[derive(Clone, Copy)]
enum Signature {
    /// Arguments of any one shape.
    Any(Intrinsic, usize, Takes, Gives),
    /// Arguments that are scalars or vectors of one length.
    Vectors(Intrinsic, usize, Takes, Gives),
    /// Float vectors of a fixed length, and the length of the result.
    Fixed(Intrinsic, usize, [usize; 2]),
    Special(usize, fn(&mut Checker, &[ExprId], Span) -> Fallible<ExprId>),
}

use Signature::{Any as AnyShape, Fixed, Special, Vectors};

const fn floats(intrinsic: Intrinsic, count: usize) -> Signature {
    AnyShape(intrinsic, count, Takes::Floats, Gives::Same)
}

const fn numbers(intrinsic: Intrinsic, count: usize) -> Signature {
    AnyShape(intrinsic, count, Takes::Numbers, Gives::Same)
}

const SIGNATURES: &[(&str, Signature)] = &[
    ("abs", numbers(Abs, 1)),
    ("acos", floats(Acos, 1)),
    ("all", AnyShape(All, 1, Takes::Only(Kind::Bool), Gives::Scalar)),
    ("any", AnyShape(Any, 1, Takes::Only(Kind::Bool), Gives::Scalar)),
    ("asdouble", AnyShape(DoubleBits, 2, Takes::Only(Kind::Uint), Gives::Each(Kind::Double))),
    ("asfloat", Special(1, |c, x, span| c.bitcast(x[0], Kind::Float, span))),
    ("asin", floats(Asin, 1)),
    ("asint", Special(1, |c, x, span| c.bitcast(x[0], Kind::Int, span))),
    ("asuint", Special(1, |c, x, span| c.bitcast(x[0], Kind::Uint, span))),
    ("atan", floats(Atan, 1)),
    ("atan2", floats(Atan2, 2)),
    ("ceil", floats(Ceil, 1)),
    ("clamp", numbers(Clamp, 3)),
    ("clip", AnyShape(Clip, 1, Takes::Floats, Gives::Nothing)),
    ("cos", floats(Cos, 1)),
    ("cosh", floats(Cosh, 1)),
    ("countbits", AnyShape(CountBits, 1, Takes::Only(Kind::Uint), Gives::Same)),
    ("cross", Fixed(Cross, 2, [3, 3])),
    ("D3DCOLORtoUBYTE4", Special(1, |c, x, span| c.color_to_bytes(x[0], span))),
    ("ddx", floats(DdxCoarse, 1)),
    ("ddx_coarse", floats(DdxCoarse, 1)),
    ("ddx_fine", floats(DdxFine, 1)),
    ("ddy", floats(DdyCoarse, 1)),
    ("ddy_coarse", floats(DdyCoarse, 1)),
    ("ddy_fine", floats(DdyFine, 1)),
    ("degrees", floats(Degrees, 1)),
    ("determinant", Special(1, |c, x, span| c.determinant(x[0], span))),
    ("distance", Vectors(Distance, 2, Takes::Floats, Gives::Scalar)),
    ("dot", Vectors(Dot, 2, Takes::Numbers, Gives::Scalar)),
    ("dst", Fixed(Dst, 2, [4, 4])),
    // With one sample to a pixel, every position in it is its centre.
    ("EvaluateAttributeAtSample", Special(2, |_, x, _| Ok(x[0]))),
    ("EvaluateAttributeCentroid", Special(1, |_, x, _| Ok(x[0]))),
    ("EvaluateAttributeSnapped", Special(2, |c, x, span| c.snapped(x[0], x[1], span))),
    ("exp", floats(Exp, 1)),
    ("exp2", floats(Exp2, 1)),
    ("f16tof32", AnyShape(F16ToF32, 1, Takes::Only(Kind::Uint), Gives::Each(Kind::Float))),
    ("f32tof16", AnyShape(F32ToF16, 1, Takes::Floats, Gives::Each(Kind::Uint))),
    ("faceforward", Vectors(FaceForward, 3, Takes::Floats, Gives::Same)),
    ("firstbithigh", AnyShape(FirstBitHigh, 1, Takes::Integers, Gives::Same)),
    ("firstbitlow", AnyShape(FirstBitLow, 1, Takes::Integers, Gives::Same)),
    ("floor", floats(Floor, 1)),
    ("fma", floats(Mad, 3)),
    ("fmod", floats(Fmod, 2)),
    ("frac", floats(Frac, 1)),
    ("frexp", Special(2, |c, x, span| c.with_outputs(x, &[FrexpExponent], Some(FrexpMantissa), span))),
    ("fwidth", floats(Fwidth, 1)),
    (
        "GetRenderTargetSampleCount",
        Special(0, |c, _, span| {
            Ok(c.intrinsic_call(SampleCount, &[], Type::Numeric(Kind::Uint, Shape::Vector(1)), span))
        }),
    ),
    ("GetRenderTargetSamplePosition", Special(1, |c, _, span| c.zero(Type::vector(Kind::Float, 2), span))),
    ("isfinite", AnyShape(IsFinite, 1, Takes::Floats, Gives::Each(Kind::Bool))),
    ("isinf", AnyShape(IsInf, 1, Takes::Floats, Gives::Each(Kind::Bool))),
    ("isnan", AnyShape(IsNan, 1, Takes::Floats, Gives::Each(Kind::Bool))),
    ("ldexp", floats(Ldexp, 2)),
    ("length", Vectors(Length, 1, Takes::Floats, Gives::Scalar)),
    ("lerp", floats(Lerp, 3)),
    ("lit", Fixed(Lit, 3, [1, 4])),
    ("log", floats(Log, 1)),
    ("log10", floats(Log10, 1)),
    ("log2", floats(Log2, 1)),
    ("mad", numbers(Mad, 3)),
    ("max", numbers(Max, 2)),
    ("min", numbers(Min, 2)),
    ("modf", Special(2, |c, x, span| c.with_outputs(x, &[Trunc], Some(SignedFrac), span))),
    ("msad4", Special(3, |c, x, span| c.masked_differences(x, span))),
    ("mul", Special(2, |c, x, span| c.mul(x[0], x[1], span))),
    ("noise", Special(1, |c, x, span| c.noise(x[0], span))),
    ("normalize", Vectors(Normalize, 1, Takes::Floats, Gives::Same)),
    ("pow", floats(Pow, 2)),
    ("radians", floats(Radians, 1)),
    ("rcp", floats(Rcp, 1)),
    ("reflect", Vectors(Reflect, 2, Takes::Floats, Gives::Same)),
    ("refract", Special(3, |c, x, span| c.refract(x, span))),
    ("reversebits", AnyShape(ReverseBits, 1, Takes::Only(Kind::Uint), Gives::Same)),
    ("round", floats(Round, 1)),
    ("rsqrt", floats(Rsqrt, 1)),
    ("saturate", floats(Saturate, 1)),
    ("sign", AnyShape(Sign, 1, Takes::Numbers, Gives::Each(Kind::Int))),
    ("sin", floats(Sin, 1)),
    ("sincos", Special(3, |c, x, span| c.with_outputs(x, &[Sin, Cos], None, span))),
    ("sinh", floats(Sinh, 1)),
    ("smoothstep", floats(Smoothstep, 3)),
    ("sqrt", floats(Sqrt, 1)),
    ("step", floats(Step, 2)),
    ("tan", floats(Tan, 1)),
    ("tanh", floats(Tanh, 1)),
    ("transpose", Special(1, |c, x, span| c.transpose(x[0], span))),
    ("trunc", floats(Trunc, 1)),
];

static BY_NAME: LazyLock<FxHashMap<Symbol, Signature>> = LazyLock::new(|| {
    let factors = |count| Special(count, |c, x, span| c.tessellation_factors(x, span));
    let reductions = ["Tri", "Quad", "2DQuad"]
        .map(|domain| ["Avg", "Max", "Min"].map(|how| format!("Process{domain}TessFactors{how}")));
    let reducing = reductions.as_flattened().iter().map(|name| (name.as_str(), factors(5)));
    let all = SIGNATURES.iter().copied().chain(reducing).chain([("ProcessIsolineTessFactors", factors(4))]);
    all.map(|(name, signature)| (name.into(), signature)).collect()
});

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    SIGNATURES.iter().map(|(name, _)| *name).chain(["tex2D", "tex2Dlod", "tex2Dproj", "tex3D", "texCUBE"])
}

impl Checker<'_> {
    /// `None` if no built-in function has this name.
    pub(super) fn intrinsic(&mut self, name: Name, arguments: &[ExprId], span: Span) -> Option<Fallible<ExprId>> {
        let Some(&signature) = BY_NAME.get(&name.value) else { return self.resource_function(name, arguments, span) };
        let signature = match arguments.len() {
            3 if &*name.value == "asuint" => Special(3, |c, x, span| c.split_double(x, span)),
            _ => signature,
        };
        let (AnyShape(_, count, ..) | Vectors(_, count, ..) | Fixed(_, count, _) | Special(count, _)) = signature;
        let takes_matrices = !matches!(signature, Vectors(..) | Fixed(..));
        let fits = |ty: Type| match (ty.numeric(), signature) {
            (Some((_, Shape::Vector(2..))), Fixed(Lit, ..)) | (Some((_, Shape::Vector(1))), Fixed(Dst, ..)) => false,
            (numeric, _) => numeric.is_some_and(|(_, shape)| takes_matrices || !matches!(shape, Shape::Matrix(..))),
        };
        if arguments.len() != count || !arguments.iter().all(|&argument| fits(self.ty(argument))) {
            let hint = format!("it takes {count} numeric argument{}", if count == 1 { "" } else { "s" });
            return Some(Err(self.wrong_arguments(name, arguments, span).hint(hint).into()));
        }
        Some(self.apply(signature, arguments, span))
    }

    fn apply(&mut self, signature: Signature, arguments: &[ExprId], span: Span) -> Fallible<ExprId> {
        let (intrinsic, operands, result) = match signature {
            Special(_, check) => return check(self, arguments, span),
            Fixed(intrinsic, _, [taken, given]) => {
                let kind = self.working_kind(Takes::Floats, arguments)?;
                (intrinsic, self.convert_all(arguments, Type::vector(kind, taken))?, Type::vector(kind, given))
            }
            AnyShape(intrinsic, _, takes, gives) | Vectors(intrinsic, _, takes, gives) => {
                let (kind, shape) = (self.working_kind(takes, arguments)?, self.working_shape(arguments, span)?);
                let result = match gives {
                    Gives::Same => Type::Numeric(kind, shape),
                    Gives::Each(kind) => Type::Numeric(kind, shape),
                    Gives::Scalar => Type::Numeric(kind, Shape::Scalar),
                    Gives::Nothing => Type::Void,
                };
                (intrinsic, self.convert_all(arguments, Type::Numeric(kind, shape))?, result)
            }
        };
        Ok(self.intrinsic_call(intrinsic, &operands, result, span))
    }

    pub(super) fn intrinsic_call(&mut self, intrinsic: Intrinsic, operands: &[ExprId], ty: Type, span: Span) -> ExprId {
        self.add(ExprKind::Intrinsic(intrinsic), operands, ty, span)
    }

    fn working_kind(&self, takes: Takes, arguments: &[ExprId]) -> Fallible<Kind> {
        Ok(match (takes, self.common_kind(arguments)?) {
            (Takes::Only(kind), _) => kind,
            (Takes::Floats, kind) if !kind.is_float() => Kind::Float,
            (Takes::Integers, kind) if kind != Kind::Int => Kind::Uint,
            (_, kind) => kind.max(Kind::Int),
        })
    }

    /// Unlike an operator, an intrinsic cuts matrices down to what they share even if neither holds the other.
    fn working_shape(&self, arguments: &[ExprId], span: Span) -> Fallible<Shape> {
        let matrices = arguments.iter().filter_map(|&argument| match self.ty(argument) {
            Type::Numeric(_, Shape::Matrix(rows, columns)) if rows * columns > 1 => Some((rows, columns)),
            _ => None,
        });
        let has_vector =
            arguments.iter().any(|&argument| matches!(self.ty(argument), Type::Numeric(_, Shape::Vector(_))));
        match matrices.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))) {
            Some((rows, columns)) if !has_vector => Ok(Shape::Matrix(rows, columns)),
            Some(_) => fail(
                Code::NoMatchingCall,
                span,
                format!("matrices and vectors do not mix: {}", self.type_list(arguments)),
            ),
            None => self.common_shape(arguments, span),
        }
    }

    fn convert_all(&mut self, arguments: &[ExprId], ty: Type) -> Fallible<Arguments> {
        arguments.iter().map(|&argument| self.convert(argument, ty)).collect()
    }

    pub(super) fn zero(&mut self, ty: Type, span: Span) -> Fallible<ExprId> {
        let zero = self.literal(Kind::Int, 0.0, span);
        self.cast(zero, ty, span)
    }

    fn bitcast(&mut self, value: ExprId, to: Kind, span: Span) -> Fallible<ExprId> {
        let (from, shape) = self.numeric(value)?;
        if matches!(from, Kind::Bool | Kind::Double) {
            return fail(
                Code::NoMatchingCall,
                span,
                format!("the bits of a `{}` cannot be read as `{}`", from.name(), to.name()),
            );
        }
        Ok(self.intrinsic_call(Bitcast, &[value], Type::Numeric(to, shape), span))
    }

    /// Functions of the first argument: one stored in each of the others, and perhaps one for the result.
    fn with_outputs(
        &mut self,
        arguments: &[ExprId],
        outputs: &[Intrinsic],
        result: Option<Intrinsic>,
        span: Span,
    ) -> Fallible<ExprId> {
        let value = self.with_kind(arguments[0], Kind::Float)?;
        self.with_temporary(value, |this, held| {
            let mut steps = Vec::new();
            for (&output, &target) in outputs.iter().zip(&arguments[1..]) {
                let part = this.intrinsic_call(output, &[held], this.ty(held), span);
                steps.push(this.assign(target, part, span)?);
            }
            steps.push(match result {
                Some(result) => this.intrinsic_call(result, &[held], this.ty(held), span),
                None => this.zero(Type::Void, span)?,
            });
            Ok(steps)
        })
    }

    /// A vector on the left is a row and one on the right a column. Inner sizes that differ are cut to the smaller.
    fn mul(&mut self, left: ExprId, right: ExprId, span: Span) -> Fallible<ExprId> {
        let kind = self.working_kind(Takes::Numbers, &[left, right])?;
        let shapes = match (self.numeric(left)?.1, self.numeric(right)?.1) {
            (Shape::Scalar, _) | (_, Shape::Scalar) => return self.binary(Mark::Star, left, right, span),
            (Shape::Vector(a), Shape::Vector(b)) => [Shape::Vector(a.min(b)), Shape::Vector(a.min(b)), Shape::Scalar],
            (Shape::Vector(a), Shape::Matrix(b, columns)) => {
                [Shape::Vector(a.min(b)), Shape::Matrix(a.min(b), columns), Shape::Vector(columns)]
            }
            (Shape::Matrix(rows, a), Shape::Vector(b)) => {
                [Shape::Matrix(rows, a.min(b)), Shape::Vector(a.min(b)), Shape::Vector(rows)]
            }
            (Shape::Matrix(rows, a), Shape::Matrix(b, columns)) => {
                [Shape::Matrix(rows, a.min(b)), Shape::Matrix(a.min(b), columns), Shape::Matrix(rows, columns)]
            }
        };
        let [left_type, right_type, result] = shapes.map(|shape| Type::Numeric(kind, shape));
        let operands = [self.convert(left, left_type)?, self.convert(right, right_type)?];
        Ok(self.intrinsic_call(Mul, &operands, result, span))
    }

    fn transpose(&mut self, matrix: ExprId, span: Span) -> Fallible<ExprId> {
        match self.numeric(matrix)? {
            (kind, Shape::Matrix(rows, columns)) => {
                Ok(self.intrinsic_call(Transpose, &[matrix], Type::Numeric(kind, Shape::Matrix(columns, rows)), span))
            }
            (_, Shape::Scalar) => Ok(matrix),
            _ => fail(Code::NoMatchingCall, span, "`transpose` takes a matrix"),
        }
    }

    fn determinant(&mut self, matrix: ExprId, span: Span) -> Fallible<ExprId> {
        let size = match self.numeric(matrix)?.1 {
            Shape::Matrix(rows, columns) => rows.min(columns),
            Shape::Scalar => 1,
            Shape::Vector(_) => return fail(Code::NoMatchingCall, span, "`determinant` takes a matrix"),
        };
        let square = self.convert(matrix, Type::Numeric(Kind::Float, Shape::Matrix(size, size)))?;
        Ok(self.intrinsic_call(Determinant, &[square], Type::FLOAT, span))
    }

    fn refract(&mut self, arguments: &[ExprId], span: Span) -> Fallible<ExprId> {
        if arguments.iter().any(|&argument| matches!(self.ty(argument), Type::Numeric(_, Shape::Matrix(..)))) {
            return fail(Code::NoMatchingCall, span, "`refract` takes no matrices");
        }
        let ty = Type::Numeric(self.working_kind(Takes::Floats, arguments)?, self.common_shape(&arguments[..2], span)?);
        let mut operands = self.convert_all(&arguments[..2], ty)?;
        operands.push(self.convert(arguments[2], Type::FLOAT)?);
        Ok(self.intrinsic_call(Refract, &operands, ty, span))
    }

    /// `ProcessTriTessFactorsAvg` and its kin: two inputs, and then outputs.
    fn tessellation_factors(&mut self, arguments: &[ExprId], span: Span) -> Fallible<ExprId> {
        let factor = self.intrinsic_call(TessellationFactors, &arguments[..2], Type::FLOAT, span);
        let steps =
            arguments[2..].iter().map(|&target| self.assign(target, factor, span)).collect::<Fallible<Arguments>>()?;
        Ok(self.add(ExprKind::Sequence, &steps, Type::Void, span))
    }

    fn noise(&mut self, at: ExprId, span: Span) -> Fallible<ExprId> {
        if let Shape::Matrix(..) = self.numeric(at)?.1 {
            return fail(Code::NoMatchingCall, span, "`noise` takes no matrix");
        }
        let error = Diagnostic::error(Code::NoMatchingCall, span, "Direct3D 11 does not implement `noise`");
        let value = self.zero(Type::FLOAT, span)?;
        Ok(self.forbid(value, error.hint("define a function of that name above this place")))
    }

    fn split_double(&mut self, arguments: &[ExprId], span: Span) -> Fallible<ExprId> {
        let ty = Type::Numeric(Kind::Uint, self.numeric(arguments[0])?.1);
        let word = self.intrinsic_call(DoubleBits, &arguments[..1], ty, span);
        let steps = [self.assign(arguments[1], word, span)?, self.assign(arguments[2], word, span)?];
        Ok(self.add(ExprKind::Sequence, &steps, Type::Void, span))
    }

    fn masked_differences(&mut self, arguments: &[ExprId], span: Span) -> Fallible<ExprId> {
        let types = [1, 2, 4].map(|length| Type::vector(Kind::Uint, length));
        let operands = arguments.iter().zip(types).map(|(&argument, ty)| self.convert(argument, ty));
        let operands = operands.collect::<Fallible<Arguments>>()?;
        Ok(self.intrinsic_call(MaskedDifferences, &operands, types[2], span))
    }

    fn color_to_bytes(&mut self, color: ExprId, span: Span) -> Fallible<ExprId> {
        let color = self.convert(color, Type::FLOAT4)?;
        let bgra = shadelab_ir::Swizzle::new(&[2, 1, 0, 3]).expect("that is four components");
        let (swapped, scale) = (
            self.add(ExprKind::Swizzle(bgra), &[color], Type::FLOAT4, span),
            self.literal(Kind::Float, 255.001953, span),
        );
        let scaled = self.binary(Mark::Star, swapped, scale, span)?;
        self.with_kind(scaled, Kind::Int)
    }

    /// An input at an offset from the pixel's centre, in sixteenths of a pixel.
    fn snapped(&mut self, value: ExprId, offset: ExprId, span: Span) -> Fallible<ExprId> {
        let (offset, sixteen) =
            (self.convert(offset, Type::vector(Kind::Int, 2))?, self.literal(Kind::Float, 16.0, span));
        let offset = self.binary(Mark::Slash, offset, sixteen, span)?;
        self.with_temporary(offset, |this, offset| {
            let moved = [DdxFine, DdyFine].into_iter().enumerate().try_fold(value, |sum, (axis, derivative)| {
                let operands =
                    [this.apply(floats(derivative, 1), &[value], span)?, this.components(offset, axis..axis + 1), sum];
                this.apply(floats(Mad, 3), &operands, span)
            });
            Ok(vec![moved?])
        })
    }
}
