//! Values: taking them apart, putting them together and converting them.

use naga::{Expression, Statement, SwizzleComponent};
use shadelab_ir::{BinaryOp, ExprKind, Kind, Shape, Type, cast_source};
use smallvec::{SmallVec, smallvec};

use super::types::{is_matrix, scalar, vector_size, width, with_kind};
use super::{Expr, Lowerer};

/// One for each component. That of an object is its number: 0 if it is not set, and [`UNKNOWN`] if it could be several.
pub type Words = SmallVec<[u32; 4]>;

pub const UNKNOWN: u32 = u32::MAX;

#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    /// `None` for a constant.
    pub expr: Option<Expr>,
    /// Of a constant, all components. Otherwise only objects count, and it is empty if there are none.
    pub words: Words,
}

impl Value {
    pub fn new(ty: Type, expr: Expr) -> Self {
        Self { ty, expr: Some(expr), words: Words::new() }
    }

    /// A scalar, vector or matrix whose components all have these bits.
    pub fn filled(ty: Type, bits: u32) -> Self {
        Self { ty, expr: None, words: smallvec![bits; ty.numeric().map_or(0, |(_, shape)| shape.components())] }
    }

    /// A number, in the type of this value.
    pub fn like(&self, number: f32) -> Self {
        Self::filled(self.ty, if self.kind().is_float() { number.to_bits() } else { number as i32 as u32 })
    }

    pub fn constant(&self) -> Option<&[u32]> {
        self.expr.is_none().then_some(&self.words)
    }

    pub fn kind(&self) -> Kind {
        self.ty.kind().expect("the checker lets only numbers into arithmetic")
    }
}

/// The objects that are held after coming either of two ways.
pub fn merge(one: &mut Words, other: &[u32]) {
    for (own, &other) in one.iter_mut().zip(other).filter(|(own, other)| **own != **other && **other != 0) {
        *own = if *own == 0 { other } else { UNKNOWN };
    }
}

impl Lowerer<'_> {
    pub(super) fn zero(&self, ty: Type) -> Value {
        Value { ty, expr: None, words: smallvec![0; self.types.components(ty)] }
    }

    /// The words of a value's objects, with zero for its numbers. Empty if it has no objects.
    pub(super) fn objects_of(&self, value: &Value) -> Words {
        if !self.types.has_objects(value.ty) {
            return Words::new();
        }
        let word =
            |(index, leaf)| value.words.get(index).copied().filter(|_| matches!(leaf, Type::Object(..))).unwrap_or(0);
        self.types.leaves(value.ty).into_iter().enumerate().map(word).collect()
    }

    pub(super) fn add(&mut self, ty: Type, expression: Expression) -> Value {
        Value::new(ty, self.body.add(expression))
    }

    pub(super) fn part(&mut self, whole: &Value, index: usize) -> Value {
        let (ty, first) = self.part_type(whole.ty, index);
        let words = whole.words.get(first..first + self.types.components(ty)).unwrap_or_default().into();
        Value { ty, expr: whole.expr.and_then(|base| self.access(base, whole.ty, index)), words }
    }

    pub(super) fn parts(&mut self, whole: &Value) -> Vec<Value> {
        (0..self.part_count(whole.ty)).map(|index| self.part(whole, index)).collect()
    }

    /// Each scalar and object in turn.
    pub(super) fn leaves(&mut self, whole: &Value) -> Vec<Value> {
        match whole.ty {
            Type::Object(..) => vec![whole.clone()],
            ty if width(ty) == Some(1) => vec![whole.clone()],
            _ => self.parts(whole).iter().flat_map(|part| self.leaves(part)).collect(),
        }
    }

    /// From its parts. Those of a vector may be vectors.
    pub(super) fn compose(&mut self, ty: Type, parts: &[Value]) -> Value {
        if let (Some(_), [only]) = (width(ty), parts) {
            return Value { ty, ..only.clone() };
        }
        let is_constant = parts.iter().all(|part| part.expr.is_none());
        let mut words = Words::new();
        for part in parts.iter().filter(|_| is_constant || self.types.has_objects(ty)) {
            words.extend(part.words.iter().copied().chain(std::iter::repeat(0)).take(self.types.components(part.ty)));
        }
        let expr = (!is_constant).then(|| {
            let components = parts.iter().filter_map(|part| self.data(part)).collect();
            self.composite(ty, components, |this, expression| this.body.add(expression))
        });
        Value { ty, expr, words }
    }

    /// From scalars and objects, each converted to the kind that it becomes.
    pub(super) fn assemble(&mut self, ty: Type, leaves: &mut dyn Iterator<Item = Value>) -> Value {
        if matches!(ty, Type::Object(..)) || width(ty) == Some(1) {
            return match (leaves.next(), ty.kind()) {
                (Some(leaf), Some(kind)) if leaf.ty.kind().is_some() => Value { ty, ..self.convert(&leaf, kind) },
                (Some(leaf @ Value { ty: Type::Object(..), .. }), None) => Value { ty, ..leaf },
                _ => self.zero(ty),
            };
        }
        let parts: Vec<_> =
            (0..self.part_count(ty)).map(|at| self.assemble(self.part_type(ty, at).0, leaves)).collect();
        self.compose(ty, &parts)
    }

    /// Some components of a value, as a value of type `ty`.
    pub(super) fn pick(&mut self, whole: &Value, picked: &[usize], ty: Type) -> Value {
        match (width(whole.ty), width(ty), whole.expr) {
            (Some(have), Some(_), _) if picked.iter().copied().eq(0..have) => Value { ty, ..whole.clone() },
            (Some(_), Some(1), _) => Value { ty, ..self.part(whole, picked[0]) },
            (Some(1), Some(length), Some(value)) => {
                self.add(ty, Expression::Splat { size: vector_size(length), value })
            }
            (Some(_), Some(length), Some(vector)) => {
                let component = |index: usize| SwizzleComponent::XYZW[picked.get(index).copied().unwrap_or(0)];
                let pattern = std::array::from_fn(component);
                self.add(ty, Expression::Swizzle { size: vector_size(length), vector, pattern })
            }
            _ => {
                let leaves = self.leaves(whole);
                self.assemble(ty, &mut picked.iter().map(|&index| leaves[index].clone()))
            }
        }
    }

    /// A run of a vector's components.
    pub(super) fn slice(&mut self, vector: &Value, range: std::ops::Range<usize>) -> Value {
        self.pick(vector, &Vec::from_iter(range.clone()), Type::vector(vector.kind(), range.len()))
    }

    /// A scalar or vector, cut or filled up with zeros.
    pub(super) fn resize(&mut self, vector: &Value, length: usize) -> Value {
        match length.checked_sub(self.types.components(vector.ty)) {
            Some(missing @ 1..) => {
                let zeros = self.zero(Type::vector(vector.kind(), missing));
                self.compose(Type::vector(vector.kind(), length), &[vector.clone(), zeros])
            }
            _ => self.slice(vector, 0..length),
        }
    }

    pub(super) fn convert(&mut self, value: &Value, kind: Kind) -> Value {
        let ty = with_kind(value.ty, kind);
        if scalar(value.kind()) == scalar(kind) {
            return Value { ty, ..value.clone() };
        } else if let Some(folded) = self.fold(ExprKind::Cast, &[value], ty) {
            return folded;
        } else if is_matrix(ty) {
            return self.by_rows(ty, &[value], |this, rows| this.convert(rows[0], kind));
        }
        // GLSL leaves open what a negative number becomes, where the others give zero.
        let is_open = value.kind().is_float() && kind == Kind::Uint && self.options.target.is_glsl();
        let mut value = if is_open { self.extreme(BinaryOp::Greater, value, &value.like(0.0)) } else { value.clone() };
        // Only Direct3D says that a NaN becomes zero.
        if value.kind().is_float() && matches!(kind, Kind::Int | Kind::Uint) && self.options.for_device {
            let is_number = self.binary(BinaryOp::Equal, &value, &value);
            value = self.select(&is_number, &value, &value.like(0.0));
        }
        let expr = self.expr(&value);
        self.add(ty, Expression::As { expr, target: scalar(kind) })
    }

    pub(super) fn bitcast(&mut self, value: &Value, kind: Kind) -> Value {
        let to = with_kind(value.ty, kind);
        match value.expr {
            Some(expr) if scalar(value.kind()) != scalar(kind) => {
                let ty = self.data_type(to);
                self.add(to, Expression::Bitcast { expr, ty })
            }
            _ => Value { ty: to, ..value.clone() },
        }
    }

    pub(super) fn cast(&mut self, value: &Value, to: Type) -> Value {
        let count = self.types.components(to);
        match (value.ty, to) {
            (from, _) if from == to => value.clone(),
            _ if count == 0 => self.zero(to),
            (Type::Numeric(_, from), Type::Numeric(kind, shape)) if from == shape => self.convert(value, kind),
            (Type::Numeric(_, Shape::Matrix(rows, wide)), Type::Numeric(_, Shape::Matrix(kept, narrow)))
                if kept <= rows && narrow <= wide =>
            {
                self.by_rows(to, &[value], |this, row| this.cast(row[0], this.part_type(to, 0).0))
            }
            (Type::Numeric(own, _), Type::Numeric(kind, _)) => {
                let picked = self.pick(value, &self.cast_sources(value.ty, to), with_kind(to, own));
                self.convert(&picked, kind)
            }
            _ if value.constant() == Some(&[0]) => self.zero(to),
            _ => {
                let leaves = self.leaves(value);
                self.assemble(to, &mut self.cast_sources(value.ty, to).into_iter().map(|index| leaves[index].clone()))
            }
        }
    }

    /// The components that a cast takes.
    pub(super) fn cast_sources(&self, from: Type, to: Type) -> Vec<usize> {
        let source = |index| if self.types.components(from) == 1 { 0 } else { cast_source(from, to, index) };
        (0..self.types.components(to)).map(source).collect()
    }

    /// `condition ? yes : no`, of any type.
    pub(super) fn select(&mut self, condition: &Value, yes: &Value, no: &Value) -> Value {
        let ty = yes.ty;
        match condition.constant() {
            Some(masks) if !masks.contains(&0) => return yes.clone(),
            Some(masks) if masks.iter().all(|&mask| mask == 0) => return no.clone(),
            _ => {}
        }
        if let Some(folded) = self.fold(ExprKind::Select, &[condition, yes, no], ty) {
            return folded;
        } else if is_matrix(ty) && self.types.components(condition.ty) > 1 {
            return self.by_rows(ty, &[condition, yes, no], |this, rows| this.select(rows[0], rows[1], rows[2]));
        }
        let condition = if is_matrix(condition.ty) { self.cast(condition, Type::BOOL) } else { condition.clone() };
        if width(ty).is_some() {
            let [condition, accept, reject] = [&condition, yes, no].map(|value| self.expr(value));
            return self.add(ty, Expression::Select { condition, accept, reject });
        }
        let mut words = self.objects_of(yes);
        merge(&mut words, &self.objects_of(no));
        let Some(lowered) = self.lower_type(ty) else { return Value { ty, expr: None, words } };
        let (pointer, [yes, no]) = (self.body.local("chosen", lowered), [yes, no].map(|value| self.expr(value)));
        self.body.push(Statement::Store { pointer, value: no });
        self.when(&condition, |this| this.body.push(Statement::Store { pointer, value: yes }));
        Value { words, ..self.add(ty, Expression::Load { pointer }) }
    }
}
