//! Which types become which, and what type an operation works in.

use shadelab_ir::{ExprId, ExprKind, Kind, Object, Shape, Type};
use shadelab_source::{Code, Diagnostic, Span};

use super::{Checker, already_reported};
use crate::{Fallible, MAX_NESTING, fail};

/// Whether all its components lie in one row or column.
fn is_line(shape: Shape) -> bool {
    let (rows, columns) = shape.rows_and_columns();
    rows == 1 || columns == 1
}

fn shape_converts(from: Shape, to: Shape) -> bool {
    match (from, to) {
        _ if from.components() == 1 || to.components() == 1 => true,
        (Shape::Matrix(rows, columns), Shape::Matrix(kept_rows, kept_columns)) => {
            rows >= kept_rows && columns >= kept_columns
        }
        (Shape::Vector(have), Shape::Matrix(rows, 1)) => have == rows,
        _ if is_line(from) && is_line(to) => from.components() >= to.components(),
        _ => from.components() == to.components(),
    }
}

/// A scalar takes the other's shape; else the larger is cut down to the smaller.
fn common_shape(a: Shape, b: Shape) -> Option<Shape> {
    match (a.components(), b.components()) {
        (1, 1) if a != Shape::Scalar => Some(a),
        (1, _) => Some(b),
        (_, 1) => Some(a),
        _ if shape_converts(b, a) => Some(a),
        _ => shape_converts(a, b).then_some(b),
    }
}

impl Checker<'_> {
    pub(super) fn converts(&self, from: Type, to: Type) -> bool {
        let types = &self.module.types;
        match (from, to) {
            _ if from == to => true,
            (Type::Struct(_), Type::Struct(_)) if self.lineage(from).any(|base| base == to) => true,
            (Type::Numeric(_, from), Type::Numeric(_, to)) => shape_converts(from, to),
            (Type::Struct(_) | Type::Array(..), Type::Struct(_) | Type::Array(..)) => {
                let alike = |(a, b): (Type, Type)| {
                    a == b || a.kind().zip(b.kind()).is_some_and(|(a, b)| a.is_float() && b.is_float())
                };
                types.components(from) == types.components(to)
                    && types.leaves(from).into_iter().zip(types.leaves(to)).all(alike)
            }
            (Type::Object(Object::Effect, _), Type::Object(..))
            | (Type::Object(Object::Sampler, _), Type::Object(Object::Combined(_), _))
            | (Type::Object(Object::Combined(_), _), Type::Object(Object::Sampler, _)) => true,
            // `Texture2D<half4>` and `Texture2D<float4>` are one type on Direct3D 11.
            (Type::Object(a @ Object::Texture(_), from), Type::Object(b, to)) if a == b => {
                let class = |ty: Type| ty.numeric().map(|(kind, shape)| (kind.min(Kind::Half), shape.components()));
                class(types[from]) == class(types[to])
            }
            _ => false,
        }
    }

    /// A type, and then those that it derives from.
    pub(super) fn lineage(&self, ty: Type) -> impl Iterator<Item = Type> {
        std::iter::successors(Some(ty), |ty| self.bases.get(ty).copied()).take(MAX_NESTING)
    }

    /// Converts without being asked to, as for an assignment or an argument.
    pub(super) fn convert(&mut self, value: ExprId, to: Type) -> Fallible<ExprId> {
        let (from, span) = (self.ty(value), self.span(value));
        if from == to {
            return Ok(value);
        }
        self.check_conversion(from, to, span)?;
        Ok(self.reshape(value, to, span))
    }

    pub(super) fn check_conversion(&mut self, from: Type, to: Type, span: Span) -> Fallible<()> {
        let types = &self.module.types;
        if to == Type::Error {
            return already_reported();
        }
        if !self.converts(from, to) {
            let (from_name, to_name) = (types.name(from), types.name(to));
            let error =
                Diagnostic::error(Code::TypeMismatch, span, format!("cannot convert `{from_name}` to `{to_name}`"));
            return Err(Box::new(match (from, to) {
                (Type::Numeric(_, Shape::Vector(have)), Type::Numeric(_, Shape::Vector(need))) => error
                    .hint(format!("supply what is missing: `{to_name}(value{})`", ", 0".repeat((need - have).into()))),
                (Type::Numeric(_, Shape::Scalar), Type::Struct(_)) => error.hint(format!("cast it: `({to_name})0`")),
                _ => error,
            }));
        }
        if types.components(to) < types.components(from) && to.numeric().is_some() {
            let message = format!("`{}` is cut down to `{}`", types.name(from), types.name(to));
            let warning = Diagnostic::warning(Code::ImplicitTruncation, span, message);
            self.diagnostics.push(warning.hint("if that is meant, say so with a swizzle or a cast"));
        }
        Ok(())
    }

    pub(super) fn cast(&mut self, value: ExprId, to: Type, span: Span) -> Fallible<ExprId> {
        let (from, types) = (self.ty(value), &self.module.types);
        let alike = |(a, b): (Type, Type)| a == b || a.kind().and(b.kind()).is_some();
        let allowed = match (from, to) {
            _ if self.converts(from, to) || to == Type::Void => true,
            (Type::Numeric(..), Type::Numeric(..)) => false,
            // `(Struct)0` may leave objects unset.
            (Type::Numeric(_, shape), _) if shape.components() == 1 => !matches!(to, Type::Object(..)),
            (Type::Numeric(_, Shape::Matrix(2.., 2..)), _) | (_, Type::Numeric(_, Shape::Matrix(2.., _)))
                if types.components(from) != types.components(to) =>
            {
                false
            }
            _ => {
                from != Type::Void
                    && types.components(from) >= types.components(to)
                    && types.leaves(from).into_iter().zip(types.leaves(to)).all(alike)
            }
        };
        if !allowed {
            return fail(
                Code::TypeMismatch,
                span,
                format!("cannot cast `{}` to `{}`", types.name(from), types.name(to)),
            );
        }
        // A cast that only picks components can be written to.
        Ok(match (from, to) {
            (Type::Numeric(kind, Shape::Vector(have)), Type::Numeric(_, kept))
                if kept.components() < have.into() && to == Type::vector(kind, kept.components()) =>
            {
                let picked = self.components(value, 0..kept.components());
                self.module.expressions[picked].span = span;
                picked
            }
            _ => self.reshape(value, to, span),
        })
    }

    /// A value made of all the components of `parts`.
    pub(super) fn compose(&mut self, parts: &[ExprId], ty: Type, span: Span) -> Fallible<ExprId> {
        let types = &self.module.types;
        let (needed, given) =
            (types.components(ty), parts.iter().map(|&part| types.components(self.ty(part))).sum::<usize>());
        if ty == Type::Error {
            return already_reported();
        }
        if given != needed {
            let error = Diagnostic::error(
                Code::TypeMismatch,
                span,
                format!("`{}` has {needed} components, and this gives {given}", types.name(ty)),
            );
            return Err(Box::new(if given == 1 {
                error.hint(format!("to repeat one value, cast it: `({})value`", types.name(ty)))
            } else {
                error
            }));
        }
        let is_numeric = ty.numeric().is_some() && parts.iter().all(|&part| self.ty(part).numeric().is_some());
        let given_leaves = parts.iter().flat_map(|&part| types.leaves(self.ty(part)));
        if !is_numeric
            && let Some((from, to)) = given_leaves.zip(types.leaves(ty)).find(|&(from, to)| !self.converts(from, to))
        {
            self.check_conversion(from, to, span)?;
        }
        Ok(self.add(ExprKind::Compose, parts, ty, span))
    }

    /// A conversion that is known to be allowed.
    pub(super) fn reshape(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        if self.ty(value) == to { value } else { self.add(ExprKind::Cast, &[value], to, span) }
    }

    pub(super) fn numeric(&self, value: ExprId) -> Fallible<(Kind, Shape)> {
        self.ty(value).numeric().map_or_else(
            || {
                fail(
                    Code::TypeMismatch,
                    self.span(value),
                    format!("expected a scalar, vector or matrix, found `{}`", self.type_name(value)),
                )
            },
            Ok,
        )
    }

    /// The same shape in another kind.
    pub(super) fn with_kind(&mut self, value: ExprId, kind: Kind) -> Fallible<ExprId> {
        let (_, shape) = self.numeric(value)?;
        Ok(self.reshape(value, Type::Numeric(kind, shape), self.span(value)))
    }

    /// The highest of the operands' kinds. A literal does not make `half` into `float`.
    pub(super) fn common_kind(&self, operands: &[ExprId]) -> Fallible<Kind> {
        let (mut highest, mut highest_literal) = (Kind::Bool, Kind::Bool);
        for &operand in operands {
            let kind = self.numeric(operand)?.0;
            let is_literal =
                kind != Kind::Half && matches!(self.module.expressions[operand].kind, ExprKind::Constant(_));
            let slot = if is_literal { &mut highest_literal } else { &mut highest };
            *slot = kind.max(*slot);
        }
        Ok(if highest.is_float() { highest } else { highest.max(highest_literal) })
    }

    pub(super) fn common_shape(&self, operands: &[ExprId], span: Span) -> Fallible<Shape> {
        operands.iter().try_fold(Shape::Scalar, |shape, &operand| {
            common_shape(shape, self.numeric(operand)?.1).map_or_else(
                || fail(Code::TypeMismatch, span, format!("these do not fit together: {}", self.type_list(operands))),
                Ok,
            )
        })
    }

    pub(super) fn type_list(&self, values: &[ExprId]) -> String {
        format!("({})", values.iter().map(|&value| self.type_name(value)).collect::<Vec<_>>().join(", "))
    }
}
