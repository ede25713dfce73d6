//! Operators, names, members and indexing.

use shadelab_ir::{
    BinaryOp, ExprId, ExprKind, Intrinsic, Kind, Object, Shape, Storage, Swizzle, Type, UnaryOp, evaluate_constant,
};
use shadelab_source::{Code, Diagnostic, Span, Symbol};
use smallvec::SmallVec;

use super::{Checker, already_reported};
use crate::ast::{self, Name};
use crate::{Fallible, MAX_NESTING, Mark, fail, too_deep};

pub type Arguments = SmallVec<[ExprId; 4]>;

impl Checker<'_> {
    pub(super) fn expression(&mut self, id: ast::ExprId) -> Fallible<ExprId> {
        let expr = &self.ast.expressions[id];
        if self.depth >= MAX_NESTING {
            return Err(too_deep(expr.span));
        }
        self.spend(1 + self.namespace.len(), expr.span)?;
        self.depth += 1;
        let checked = self.lower(&expr.value, expr.span);
        self.depth -= 1;
        if self.index.is_some() {
            self.note(expr, checked.as_ref().ok().copied());
        }
        let value = checked?;
        self.spend(self.module.types.components(self.ty(value)), expr.span)?;
        if self.ty(value) == Type::Error { already_reported() } else { Ok(value) }
    }

    pub(super) fn constant_integer(&mut self, expr: ast::ExprId) -> Fallible<i32> {
        let value = self.expression(expr)?;
        let value = self.convert(value, Type::INT)?;
        if let ExprKind::Constant(bits) = self.module.expressions[value].kind {
            return Ok(bits as i32);
        }
        let unknown = || {
            Diagnostic::error(Code::NotConstant, self.span(value), "this must be known when compiling")
                .hint("use a literal, a macro or a `static const`")
        };
        Ok(evaluate_constant(&self.module, value).ok_or_else(unknown)?[0] as i32)
    }

    fn arguments(&mut self, arguments: &[ast::ExprId]) -> Fallible<Arguments> {
        arguments.iter().map(|&argument| self.expression(argument)).collect()
    }

    fn operands<const N: usize>(&mut self, operands: [ast::ExprId; N]) -> Fallible<[ExprId; N]> {
        let checked = self.arguments(&operands)?;
        Ok(std::array::from_fn(|index| checked[index]))
    }

    fn lower(&mut self, kind: &ast::ExprKind, span: Span) -> Fallible<ExprId> {
        use ast::ExprKind::*;
        match *kind {
            Number(kind, value) => Ok(self.literal(kind, value, span)),
            Name(name) => self.named(name, span),
            Member(owner, name) => self.expression(owner).and_then(|owner| self.member(owner, name, span)),
            // `texture.mips[level][index]` and `texture.sample[number][index]` are each one operation.
            Index(outer, index)
                if let Index(member, level) = self.ast.expressions[outer].value
                    && let Member(owner, name) = self.ast.expressions[member].value
                    && matches!(name.value.as_str(), "mips" | "sample") =>
            {
                let [owner, level, index] = self.operands([owner, level, index])?;
                if self.object_of(owner).is_some() {
                    return self.texel(owner, index, level, span);
                }
                let field = self.member(owner, name, span)?;
                [level, index].into_iter().try_fold(field, |array, index| self.index(array, index, span))
            }
            Index(owner, index) => {
                self.operands([owner, index]).and_then(|[owner, index]| self.index(owner, index, span))
            }
            Call(name, ref arguments) => {
                self.arguments(arguments).and_then(|arguments| self.call(name, &arguments, span))
            }
            MethodCall(owner, name, ref arguments) => {
                let (owner, arguments) = (self.expression(owner)?, self.arguments(arguments)?);
                self.method_call(owner, name, &arguments, span)
            }
            Construct(ref ty, ref arguments) => {
                let (ty, arguments) = (self.resolve_type(ty)?, self.arguments(arguments)?);
                self.compose(&arguments, ty, span)
            }
            Cast(ref ty, value) => {
                let (ty, value) = (self.resolve_type(ty)?, self.expression(value)?);
                self.cast(value, ty, span)
            }
            Prefix(mark @ (Mark::Increment | Mark::Decrement), target) | Postfix(mark, target) => {
                let (target, one) = (self.expression(target)?, self.literal(Kind::Int, 1.0, span));
                let operator = if mark == Mark::Increment { Mark::Plus } else { Mark::Minus };
                self.update(operator, target, one, matches!(kind, Postfix(..)), span)
            }
            Prefix(mark, value) => self.expression(value).and_then(|value| self.unary(mark, value, span)),
            Binary(mark, left, right) => {
                self.operands([left, right]).and_then(|[left, right]| self.binary(mark, left, right, span))
            }
            Assign(operator, target, value) => match (operator, self.operands([target, value])?) {
                (Some(operator), [target, value]) => self.update(operator, target, value, false, span),
                (None, [target, value]) => self.assign(target, value, span),
            },
            Conditional(condition, yes, no) => {
                self.operands([condition, yes, no]).and_then(|all| self.conditional(all, span))
            }
            Comma(first, last) => {
                self.operands([first, last]).map(|both| self.add(ExprKind::Sequence, &both, self.ty(both[1]), span))
            }
            String(_) => Ok(self.placeholder(Object::String, span)),
            Effect(..) if self.function.is_some() => {
                fail(Code::InvalidDeclaration, span, "`sampler_state` and `compile` cannot stand inside a function")
            }
            Effect(object, ref states) => {
                self.states(states);
                Ok(self.placeholder(object, span))
            }
            List(_) => unreachable!("the parser lets a list stand only as a first value"),
        }
    }

    pub(super) fn literal(&mut self, kind: Kind, value: f64, span: Span) -> ExprId {
        let bits = match kind {
            Kind::Bool => (value as u32).wrapping_neg(),
            Kind::Int | Kind::Uint => value as u32,
            _ => (value as f32).to_bits(),
        };
        self.add(ExprKind::Constant(bits), &[], Type::Numeric(kind, Shape::Scalar), span)
    }

    fn named(&mut self, name: Symbol, span: Span) -> Fallible<ExprId> {
        if let Some(local) = self.variables.get_local(name) {
            return Ok(self.read(local, span));
        }
        if let Some(this) = self.function.and_then(|function| function.this) {
            let this = self.read(this, span);
            if let Ok(field) = self.member(this, Name { value: name, span }, span) {
                return Ok(field);
            }
        }
        match self.resolve(name, |name| self.variables.get(name)) {
            Some(global) => Ok(self.read(global, span)),
            None if self.in_state_block => Ok(self.literal(Kind::Int, 0.0, span)),
            None if &*name == "NULL" => Ok(self.placeholder(Object::Effect, span)),
            None => Err(Diagnostic::error(Code::UndeclaredIdentifier, span, format!("`{name}` is not declared"))
                .suggest(&name, self.variables.names().map(|name| -> &str { name }))
                .into()),
        }
    }

    fn member(&mut self, owner: ExprId, name: Name, span: Span) -> Fallible<ExprId> {
        let error = |this: &Self, code, what| {
            Diagnostic::error(code, name.span, format!("`{}` has no {what} `{}`", this.type_name(owner), name.value))
        };
        match self.ty(owner) {
            Type::Struct(id) => {
                let fields = &self.module.types[id].fields;
                let Some(index) = fields.iter().rposition(|field| field.name == name.value) else {
                    let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
                    let error =
                        error(self, Code::UnknownMember, "field").hint(format!("its fields are: {}", names.join(", ")));
                    return Err(error.suggest(&name.value, names).into());
                };
                Ok(self.add(ExprKind::Field(index as u32), &[owner], fields[index].ty, span))
            }
            Type::Numeric(_, shape) => match parse_swizzle(&name.value, shape) {
                Some(picked) => Ok(self.swizzle(owner, picked, span)),
                None => Err(error(self, Code::InvalidSwizzle, "component").hint(swizzle_hint(shape)).into()),
            },
            Type::Array(_, length) if &*name.value == "Length" => Ok(self.literal(Kind::Uint, length.into(), span)),
            Type::Object(object, _)
                if &*name.value == "Length"
                    && let Some(size) = self.length(owner, object, span) =>
            {
                Ok(size)
            }
            _ => Err(error(self, Code::UnknownMember, "field").into()),
        }
    }

    fn swizzle(&mut self, owner: ExprId, picked: Swizzle, span: Span) -> ExprId {
        let kind = self.ty(owner).kind().expect("only numbers are swizzled");
        self.add(ExprKind::Swizzle(picked), &[owner], Type::vector(kind, picked.components().len()), span)
    }

    /// A run of a vector's components.
    pub(super) fn components(&mut self, vector: ExprId, range: std::ops::Range<usize>) -> ExprId {
        let picked = Swizzle::new(&[0, 1, 2, 3][range]).expect("a vector has at most four components");
        self.swizzle(vector, picked, self.span(vector))
    }

    fn index(&mut self, owner: ExprId, index: ExprId, span: Span) -> Fallible<ExprId> {
        if let Type::Object(object, element) = self.ty(owner) {
            return self.index_object(owner, object, self.module.types[element], index, span);
        }
        let Some((element, _)) = self.module.types.indexed(self.ty(owner)) else {
            return fail(Code::TypeMismatch, span, format!("`{}` cannot be indexed", self.type_name(owner)));
        };
        let (shape, is_vector) = (self.numeric(index)?.1, matches!(self.ty(owner), Type::Numeric(_, Shape::Vector(_))));
        if shape.components() != 1 || (is_vector && shape != Shape::Scalar) {
            return fail(
                Code::TypeMismatch,
                self.span(index),
                format!("an index must be a scalar, not `{}`", self.type_name(index)),
            );
        }
        let index = self.convert(index, Type::INT)?;
        Ok(self.add(ExprKind::Index, &[owner, index], element, span))
    }

    fn unary(&mut self, mark: Mark, value: ExprId, span: Span) -> Fallible<ExprId> {
        let kind = match (mark, self.numeric(value)?.0) {
            (Mark::Not, _) => Kind::Bool,
            (Mark::Tilde, kind) => integer_kind(mark, kind, span)?,
            (_, kind) => kind.max(Kind::Int),
        };
        let value = self.with_kind(value, kind)?;
        let (kind, operands): (_, &[_]) = match (mark, self.module.expressions[value].kind) {
            (Mark::Plus, _) => return Ok(value),
            // A negative literal is still a literal.
            (Mark::Minus, ExprKind::Constant(bits)) if kind.is_float() => (ExprKind::Constant(bits ^ 1 << 31), &[]),
            (Mark::Minus, ExprKind::Constant(bits)) => (ExprKind::Constant(bits.wrapping_neg()), &[]),
            (Mark::Minus, _) => (ExprKind::Unary(UnaryOp::Negate), &[value]),
            _ => (ExprKind::Unary(UnaryOp::Not), &[value]),
        };
        Ok(self.add(kind, operands, self.ty(value), span))
    }

    /// An operator, the type that it works in, and the kind of its result.
    fn operation(&self, mark: Mark, left: ExprId, right: ExprId, span: Span) -> Fallible<(BinaryOp, Type, Kind)> {
        let (common, shape) =
            (self.common_kind(&[left, right])?.max(Kind::Int), self.common_shape(&[left, right], span)?);
        let arithmetic = |op| (op, common, common);
        let comparison = |op| (op, common, Kind::Bool);
        let bitwise = |op, kind| integer_kind(mark, common, span).map(|_| (op, kind, kind));
        let (op, working, result) = match mark {
            Mark::Plus => arithmetic(BinaryOp::Add),
            Mark::Minus => arithmetic(BinaryOp::Subtract),
            Mark::Star => arithmetic(BinaryOp::Multiply),
            Mark::Slash => arithmetic(BinaryOp::Divide),
            Mark::Percent => arithmetic(BinaryOp::Remainder),
            Mark::Equal => comparison(BinaryOp::Equal),
            Mark::NotEqual => comparison(BinaryOp::NotEqual),
            Mark::Less => comparison(BinaryOp::Less),
            Mark::LessEqual => comparison(BinaryOp::LessEqual),
            Mark::Greater => comparison(BinaryOp::Greater),
            Mark::GreaterEqual => comparison(BinaryOp::GreaterEqual),
            Mark::And => (BinaryOp::And, Kind::Bool, Kind::Bool),
            Mark::Or => (BinaryOp::Or, Kind::Bool, Kind::Bool),
            Mark::Ampersand => bitwise(BinaryOp::And, common)?,
            Mark::Bar => bitwise(BinaryOp::Or, common)?,
            Mark::Caret => bitwise(BinaryOp::Xor, common)?,
            Mark::ShiftLeft => bitwise(BinaryOp::ShiftLeft, self.numeric(left)?.0.max(Kind::Int))?,
            _ => bitwise(BinaryOp::ShiftRight, self.numeric(left)?.0.max(Kind::Int))?,
        };
        Ok((op, Type::Numeric(working, shape), result))
    }

    pub(super) fn binary(&mut self, mark: Mark, left: ExprId, right: ExprId, span: Span) -> Fallible<ExprId> {
        let (op, working, result) = self.operation(mark, left, right, span)?;
        let operands = [self.convert(left, working)?, self.convert(right, working)?];
        let (_, shape) = self.numeric(operands[0])?;
        Ok(self.add(ExprKind::Binary(op), &operands, Type::Numeric(result, shape), span))
    }

    pub(super) fn update(
        &mut self,
        mark: Mark,
        target: ExprId,
        value: ExprId,
        gives_old: bool,
        span: Span,
    ) -> Fallible<ExprId> {
        let (op, working, _) = self.operation(mark, target, value, span)?;
        let (ty, value) = (self.ty(target), self.convert(value, working)?);
        self.check_conversion(working, ty, span)?;
        let kind = self.writing(target, ExprKind::Update { op, gives_old })?;
        Ok(self.add(kind, &[target, value], ty, span))
    }

    pub(super) fn assign(&mut self, target: ExprId, value: ExprId, span: Span) -> Fallible<ExprId> {
        let (kind, ty) = (self.writing(target, ExprKind::Assign)?, self.ty(target));
        let value = self.convert(value, ty)?;
        Ok(self.add(kind, &[target, value], ty, span))
    }

    /// Checks that `target` can be written to. Gives `kind`, or what takes its place for a resource's element.
    pub(super) fn writing(&mut self, target: ExprId, kind: ExprKind) -> Fallible<ExprKind> {
        let module = &self.module;
        if let (ExprKind::Index, &[owner, index]) =
            (module.expressions[target].kind, &module.expressions[target].operands[..])
            && matches!(self.ty(owner), Type::Numeric(_, Shape::Vector(2..)))
            && let ExprKind::Variable(index) = module.expressions[module.uncast(index)].kind
            && module.variables[index].storage == Storage::Uniform
            && self.variables.get_local(module.variables[index].declared.name).is_none()
        {
            let error = Diagnostic::error(
                Code::NotConstant,
                self.span(target),
                "a vector can be written to only at a constant index",
            );
            self.forbid(target, error.hint("use an array"));
        }
        let refuse = |message: String| Diagnostic::error(Code::NotAssignable, self.span(target), message);
        let mut expr = &self.module.expressions[target];
        loop {
            match expr.kind {
                ExprKind::Variable(id) if self.module.variables[id].is_const => {
                    let declared = &self.module.variables[id].declared;
                    return Err(refuse(format!("`{}` is `const`", declared.name))
                        .note(declared.span, "declared here")
                        .into());
                }
                ExprKind::Variable(_) => return Ok(kind),
                ExprKind::Swizzle(picked) if has_repeats(picked.components()) => {
                    return Err(refuse("a swizzle that is written to cannot name a component twice".into()).into());
                }
                _ if self.module.is_part(expr) => expr = &self.module.expressions[expr.operands[0]],
                ExprKind::Intrinsic(Intrinsic::BufferRead) if self.is_writable_resource(expr.operands[0]) => {
                    return Ok(ExprKind::Intrinsic(Intrinsic::ResourceWrite));
                }
                _ => return Err(refuse("this is a value, not a variable, and cannot be written to".into()).into()),
            }
        }
    }

    fn conditional(&mut self, [condition, yes, no]: [ExprId; 3], span: Span) -> Fallible<ExprId> {
        let (_, condition_shape) = self.numeric(condition)?;
        let (ty, shape) = if self.ty(yes).numeric().is_some() || condition_shape.components() > 1 {
            let shapes = [condition_shape, self.common_shape(&[yes, no], span)?];
            if !shapes.map(Shape::components).contains(&1)
                && shapes[0].rows_and_columns() != shapes[1].rows_and_columns()
            {
                let message =
                    format!("a `{}` cannot choose between {}", self.type_name(condition), self.type_list(&[yes, no]));
                return fail(Code::TypeMismatch, self.span(condition), message);
            }
            let shape = self.common_shape(&[yes, no, condition], span)?;
            (Type::Numeric(self.common_kind(&[yes, no])?, shape), shape)
        } else {
            (self.ty(yes), Shape::Scalar)
        };
        let mask_shape = if condition_shape.components() == 1 { Shape::Scalar } else { shape };
        let operands = [
            self.convert(condition, Type::Numeric(Kind::Bool, mask_shape))?,
            self.convert(yes, ty)?,
            self.convert(no, ty)?,
        ];
        Ok(self.add(ExprKind::Select, &operands, ty, span))
    }
}

fn integer_kind(mark: Mark, kind: Kind, span: Span) -> Fallible<Kind> {
    if kind.is_float() {
        return fail(
            Code::TypeMismatch,
            span,
            format!("`{}` needs `int` or `uint`, not `{}`", mark.text(), kind.name()),
        );
    }
    Ok(kind.max(Kind::Int))
}

fn has_repeats(components: &[u8]) -> bool {
    (1..components.len()).any(|index| components[..index].contains(&components[index]))
}

/// `xyzw` or `rgba` on a vector; `_m00_m01` or `_11_12` on a matrix.
fn parse_swizzle(text: &str, shape: Shape) -> Option<Swizzle> {
    let picked: Option<SmallVec<[u8; 4]>> = if let Shape::Matrix(rows, columns) = shape {
        let (prefix, first) = if text.starts_with("_m") { ("_m", b'0') } else { ("_", b'1') };
        let cell = |cell: &str| match cell.as_bytes() {
            [row, column] => {
                let (row, column) = (row.checked_sub(first)?, column.checked_sub(first)?);
                (row < rows && column < columns).then(|| row * columns + column)
            }
            _ => None,
        };
        text.strip_prefix(prefix)?.split(prefix).map(cell).collect()
    } else {
        let letters = if text.starts_with(['r', 'g', 'b', 'a']) { b"rgba" } else { b"xyzw" };
        let present = &letters[..shape.components()];
        text.bytes().map(|letter| present.iter().position(|&own| own == letter).map(|at| at as u8)).collect()
    };
    Swizzle::new(&picked?)
}

fn swizzle_hint(shape: Shape) -> String {
    match (shape, shape.components()) {
        (Shape::Matrix(rows, columns), _) => format!("its components are `_m00` to `_m{}{}`", rows - 1, columns - 1),
        (_, length) => format!("pick up to four from `{}` or from `{}`", &"xyzw"[..length], &"rgba"[..length]),
    }
}
