//! Expressions, as lists of scalar values.

use shadelab_source::{Code, Diagnostic, Span};
use smallvec::{SmallVec, smallvec};

use super::memory::{Memory, Slot};
use super::{Flatten, Flattener, Mode, Values};
use crate::scalar::{Builder, Op, Primitive, Rate, TextureRead, Value};
use crate::{Expr, ExprId, ExprKind, FunctionId, Kind, Storage, TextureAccess, Type, cast_source};

/// Some components of a variable or of a temporary.
struct Place {
    base: Base,
    /// The components, counted from the start of the base, when every index is zero.
    offsets: SmallVec<[usize; 4]>,
    /// The indices that are not constants.
    indices: SmallVec<[Index; 1]>,
}

enum Base {
    Variable(Slot),
    Temporary(Values),
}

struct Index {
    value: Value,
    /// Where each element starts, counted from the first.
    starts: Vec<isize>,
    span: Span,
}

impl Flattener<'_> {
    pub(super) fn expression(&mut self, id: ExprId) -> Flatten<Values> {
        let expr = &self.module.expressions[id];
        self.reach(id);
        self.nested(expr.span, 1 + self.module.types.components(expr.ty), |this| this.evaluate(id, expr))
    }

    fn evaluate(&mut self, id: ExprId, expr: &Expr) -> Flatten<Values> {
        let operands = &expr.operands;
        Ok(match expr.kind {
            ExprKind::Constant(bits) => smallvec![self.builder.bits(bits)],
            ExprKind::Variable(_) | ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_) => {
                let place = self.place(id)?;
                self.load(&place)?
            }
            ExprKind::Compose => {
                let types = &self.module.types;
                let from: Vec<_> = operands.iter().flat_map(|&operand| types.leaves(self.type_of(operand))).collect();
                let values = self.concatenate(operands)?;
                let parts = values.into_iter().zip(from).zip(types.leaves(expr.ty));
                parts.map(|((value, from), to)| self.convert_leaf(value, from, to)).collect()
            }
            ExprKind::Cast => {
                let values = self.expression(operands[0])?;
                self.cast(&values, self.type_of(operands[0]), expr.ty)
            }
            ExprKind::Unary(op) => {
                let values = self.expression(operands[0])?;
                values.into_iter().map(|value| self.builder.unary(op, kind_of(expr.ty), value)).collect()
            }
            ExprKind::Binary(op) => self.binary(op, operands[0], operands[1])?,
            ExprKind::Select => {
                let condition = self.expression(operands[0])?;
                let sides = self.expression(operands[1])?.into_iter().zip(self.expression(operands[2])?);
                let choices = sides.zip(condition.iter().cycle());
                choices.map(|((yes, no), &mask)| self.choose(mask, yes, no)).collect()
            }
            ExprKind::Assign => {
                let (values, place) = (self.expression(operands[1])?, self.place(operands[0])?);
                self.store(&place, &values)?;
                values
            }
            ExprKind::Update { op, gives_old } => {
                let (own_type, working_type) = (self.type_of(operands[0]), self.type_of(operands[1]));
                let (right, place) = (self.term(op, operands[1])?, self.place(operands[0])?);
                let old = self.load(&place)?;
                let left = self.cast(&old, own_type, working_type);
                let result = self.combine(op, kind_of(working_type), left.into(), right);
                let new = self.cast(&result, working_type, own_type);
                self.store(&place, &new)?;
                if gives_old { old } else { new }
            }
            ExprKind::Sequence => operands.iter().try_fold(Values::new(), |_, &operand| self.expression(operand))?,
            ExprKind::Call(_) if self.mode == Mode::Constant => {
                return Err(Diagnostic::error(Code::NotConstant, expr.span, "a call is no constant").into());
            }
            ExprKind::Call(function) => self.call(function, expr)?,
            ExprKind::Intrinsic(intrinsic) => self.intrinsic(intrinsic, expr)?,
            ExprKind::Texture(access) => self.texture(access, expr)?,
        })
    }

    pub(super) fn type_of(&self, expr: ExprId) -> Type {
        self.module.expressions[expr].ty
    }

    fn concatenate(&mut self, operands: &[ExprId]) -> Flatten<Values> {
        let mut values = Values::new();
        for &operand in operands {
            values.extend(self.expression(operand)?);
        }
        Ok(values)
    }

    fn convert_leaf(&mut self, value: Value, from: Type, to: Type) -> Value {
        match (from.kind(), to.kind()) {
            (Some(from), Some(to)) => self.builder.convert(value, from, to),
            _ => value,
        }
    }

    fn cast(&mut self, values: &[Value], from: Type, to: Type) -> Values {
        let source = |index| if values.len() == 1 { 0 } else { cast_source(from, to, index) };
        match (from, to) {
            _ if from == to => values.into(),
            (Type::Numeric(from, _), Type::Numeric(to, shape)) => {
                (0..shape.components()).map(|index| self.builder.convert(values[source(index)], from, to)).collect()
            }
            _ => {
                let (from, to) = (self.module.types.leaves(from), self.module.types.leaves(to));
                let leaves = to.into_iter().enumerate();
                leaves.map(|(index, to)| self.convert_leaf(values[source(index)], from[source(index)], to)).collect()
            }
        }
    }

    /// `mask ? yes : no`. A choice among objects gives none.
    pub(super) fn choose(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        if self.builder.constant(mask).is_none() && yes != no && (self.is_object(yes) || self.is_object(no)) {
            // One that has not been set yet cannot be meant.
            let other = |(object, unset)| (unset == Builder::ZERO).then_some(object);
            return [(yes, no), (no, yes)].into_iter().find_map(other).unwrap_or(Builder::TRUE);
        }
        self.builder.select(mask, yes, no)
    }

    fn place(&mut self, id: ExprId) -> Flatten<Place> {
        let (expr, types) = (&self.module.expressions[id], &self.module.types);
        let size = types.components(expr.ty);
        let whole = |base| Place { base, offsets: (0..size).collect(), indices: SmallVec::new() };
        self.reach(id);
        // FXC evaluates an index before what it indexes.
        let index = (expr.kind == ExprKind::Index).then(|| self.expression(expr.operands[1])).transpose()?;
        let mut place = match expr.kind {
            ExprKind::Variable(variable) => return Ok(whole(Base::Variable(self.slot(variable)?))),
            _ if self.module.is_part(expr) => {
                self.nested(expr.span, 1 + size / 8, |this| this.place(expr.operands[0]))?
            }
            _ => return Ok(whole(Base::Temporary(self.expression(id)?))),
        };
        let first = match (expr.kind, self.type_of(expr.operands[0])) {
            (ExprKind::Swizzle(swizzle), _) => {
                place.offsets = swizzle.components().iter().map(|&picked| place.offsets[usize::from(picked)]).collect();
                return Ok(place);
            }
            (ExprKind::Cast, from) => {
                place.offsets = (0..size).map(|index| place.offsets[cast_source(from, expr.ty, index)]).collect();
                return Ok(place);
            }
            (ExprKind::Field(field), Type::Struct(owner)) => types.offset(owner, field),
            _ => {
                let value = index.expect("all other parts have been dealt with")[0];
                match self.builder.constant(value).map(|index| index as usize * size) {
                    Some(first) if first < place.offsets.len() => first,
                    _ => {
                        let starts = place.offsets.iter().step_by(size.max(1));
                        let starts = starts.map(|&start| start as isize - place.offsets[0] as isize).collect();
                        place.indices.push(Index { value, starts, span: expr.span });
                        0
                    }
                }
            }
        };
        place.offsets = place.offsets[first..first + size].into();
        Ok(place)
    }

    fn load(&mut self, place: &Place) -> Flatten<Values> {
        place.offsets.iter().map(|&offset| self.load_component(&place.base, offset, &place.indices)).collect()
    }

    fn load_component(&mut self, base: &Base, offset: usize, indices: &[Index]) -> Flatten<Value> {
        let Some((index, inner)) = indices.split_first() else {
            return Ok(match base {
                Base::Variable(first) if self.memory.get(first + offset) == Memory::UNSET => Builder::ZERO,
                Base::Variable(first) => self.memory.get(first + offset),
                Base::Temporary(values) => values[offset],
            });
        };
        self.work += index.starts.len();
        let mut operands = vec![index.value];
        for &start in &index.starts {
            operands.push(self.load_component(base, offset.wrapping_add_signed(start), inner)?);
        }
        let is_table =
            |element: &Value| self.builder.program().rate(*element) != Rate::Varying && !self.is_object(*element);
        if operands[1..].iter().all(is_table) {
            return Ok(self.builder.emit(Op::Lookup, &operands));
        }
        Ok(operands[1..].iter().zip(0u32..).fold(Builder::ZERO, |others, (&element, number)| {
            let chosen = self.builder.op(Primitive::IEq, index.value, number);
            self.choose(chosen, element, others)
        }))
    }

    fn store(&mut self, place: &Place, values: &[Value]) -> Flatten<()> {
        let Base::Variable(first) = place.base else { return Ok(()) };
        let mut components = place.offsets.iter().zip(values);
        components
            .try_for_each(|(offset, &value)| self.store_component(first + offset, &place.indices, Builder::TRUE, value))
    }

    fn store_component(&mut self, slot: Slot, indices: &[Index], mask: Value, value: Value) -> Flatten<()> {
        let Some((index, inner)) = indices.split_first() else {
            let old = self.load_component(&Base::Variable(slot), 0, &[])?;
            let new = self.builder.select(mask, value, old);
            self.memory.set(slot, new);
            return Ok(());
        };
        if self.is_object(value) {
            return Err(unknown_object(index.span));
        }
        self.work += index.starts.len();
        index.starts.iter().zip(0u32..).try_for_each(|(&start, number)| {
            let chosen = self.builder.op(Primitive::IEq, index.value, number);
            let mask = self.and(mask, chosen);
            self.store_component(slot.wrapping_add_signed(start), inner, mask, value)
        })
    }

    fn call(&mut self, id: FunctionId, call: &Expr) -> Flatten<Values> {
        let module = self.module;
        let parameters = module.functions[id].parameters.iter().map(|&parameter| &module.variables[parameter]);
        let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
        for (parameter, &operand) in parameters.zip(&call.operands) {
            let ty = parameter.declared.ty;
            if !parameter.storage.is_output() {
                arguments.push(self.expression(operand)?);
                continue;
            }
            let (given, is_part) = (self.type_of(operand), module.is_part(&module.expressions[operand]));
            let target = if is_part { operand } else { module.uncast(operand) };
            let (place, own) = (self.place(target)?, self.type_of(target));
            let first_value = match parameter.storage {
                Storage::InOut => {
                    let values = self.load(&place).map(|values| self.cast(&values, own, given))?;
                    self.cast(&values, given, ty)
                }
                _ => smallvec![Builder::ZERO; module.types.components(ty)],
            };
            outputs.push((arguments.len(), place, [ty, given, own]));
            arguments.push(first_value);
        }
        let result = self.inline(id, &mut arguments, call.span)?;
        for (index, place, [ty, given, own]) in outputs {
            let values = self.cast(&arguments[index], ty, given);
            let values = self.cast(&values, given, own);
            self.store(&place, &values)?;
        }
        Ok(result)
    }

    fn texture(&mut self, access: TextureAccess, expr: &Expr) -> Flatten<Values> {
        let mut operands = self.concatenate(&expr.operands)?;
        let has_sampler = matches!(self.type_of(expr.operands[1]), Type::Object(..));
        let object = |value: Value| match self.builder.program().values[value].op {
            Op::Object(uniform) => Ok(uniform),
            _ => Err(unknown_object(expr.span)),
        };
        let (texture, sampler) = (object(operands[0]), object(operands[usize::from(has_sampler)]));
        let (texture, sampler) = match (texture, sampler) {
            (Ok(texture), Ok(sampler)) => (texture, sampler),
            (_, Err(error)) if access.takes_sampler() => return Err(error),
            _ => {
                let result = self.builder.emit(Op::Input(!(self.unknown_textures.len() as u32)), &[]);
                self.unknown_textures.push(expr.span);
                return Ok(smallvec![result; self.module.types.components(expr.ty)]);
            }
        };
        let operands = &mut operands[usize::from(has_sampler)..];
        operands[0] = self.mask;
        let read = self.builder.emit(Op::Texture(TextureRead { access, texture, sampler }), operands);
        let channels = 0..self.module.types.components(expr.ty) as u8;
        Ok(channels.map(|channel| self.builder.emit(Op::Channel(channel), &[read])).collect())
    }
}

pub(super) fn kind_of(ty: Type) -> Kind {
    ty.kind().expect("the checker lets only numbers into arithmetic")
}

pub(super) fn unknown_object(span: Span) -> Box<Diagnostic> {
    Diagnostic::error(Code::NotConstant, span, "which texture or sampler is meant here must be known when compiling")
        .hint("sample each one, and choose between the results")
        .into()
}
