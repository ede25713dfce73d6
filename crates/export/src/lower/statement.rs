//! Statements.

use naga::{Block, Expression, Statement as Out, SwitchCase, SwitchValue};
use rustc_hash::FxHashMap;
use shadelab_ir::{BinaryOp, Case, Kind, Loop, Statement, Type, UnaryOp, VariableId};

use super::place::Source;
use super::value::{Value, Words, merge};
use super::{Expr, Lower, Lowerer};

/// The most passes of a loop that the survey saw no need for. Either nothing depends on it, and with its inputs left
/// out it might never end, or it was unrolled, and then it has no more than this.
const MAX_IDLE_PASSES: u32 = 1024;

impl Lowerer<'_> {
    /// Says whether the end of the statements can be reached.
    pub(super) fn block(&mut self, block: &[Statement]) -> Lower<bool> {
        for statement in block.iter().take_while(|statement| !self.survey.skips(statement)) {
            if !self.statement(statement)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn statement(&mut self, statement: &Statement) -> Lower<bool> {
        match statement {
            Statement::Declare(id) => self.declaration(*id)?,
            Statement::Evaluate(expr) => drop(self.expression(*expr)?),
            Statement::If { condition, then, otherwise } => {
                let condition = self.expression(*condition)?;
                let condition = self.cast(&condition, Type::BOOL);
                let condition = match condition.expr {
                    None => return self.block(if condition.words[0] != 0 { then } else { otherwise }),
                    Some(_) if self.survey.never_enters(then) => return self.block(otherwise),
                    Some(_) if self.survey.never_enters(otherwise) => return self.block(then),
                    Some(condition) => condition,
                };
                let (blocks, goes_on) = self.alternatives(&[then, otherwise])?;
                let [accept, reject] = blocks.try_into().expect("there are two");
                self.body.push(Out::If { condition, accept, reject });
                return Ok(goes_on);
            }
            Statement::Loop(repeated) => self.repeat(repeated)?,
            Statement::Switch { selector, cases } => {
                let selector = self.expression(*selector)?;
                self.switch(&selector, cases)?;
            }
            Statement::Break => self.body.push(Out::Break),
            Statement::Continue => self.body.push(Out::Continue),
            Statement::Return(value) => {
                let value = value.map(|value| self.expression(value)).transpose()?;
                self.leave(value);
            }
            Statement::Discard => self.discard(),
        }
        Ok(!matches!(statement, Statement::Break | Statement::Continue | Statement::Return(_)))
    }

    fn declaration(&mut self, id: VariableId) -> Lower<()> {
        let variable = &self.source.variables[id];
        let is_declared = self.body.variables.contains_key(&id);
        match variable.init.map(|init| self.expression(init)).transpose()? {
            Some(value) if !is_declared && !self.survey.written.contains(&id) && !self.is_call(&value) => {
                self.name(&value, &variable.declared.name);
                self.bind(id, value);
            }
            None if self.body.loops == 0 => drop(self.variable(id)?),
            first => {
                let (place, first) = (self.variable(id)?, first.unwrap_or_else(|| self.zero(variable.declared.ty)));
                self.store(&place, &first, variable.declared.span)?;
            }
        }
        Ok(())
    }

    /// naga keeps no name for the result of a call, so that takes a variable.
    fn is_call(&self, value: &Value) -> bool {
        value.expr.is_some_and(|expr| matches!(self.body.function.expressions[expr], Expression::CallResult(_)))
    }

    fn name(&mut self, value: &Value, name: &str) {
        let function = &mut self.body.function;
        if let Some(expr) = value.expr.filter(|&expr| !function.expressions[expr].needs_pre_emit()) {
            function.named_expressions.entry(expr).or_insert_with(|| name.to_owned());
        }
    }

    /// Lets a variable that is never written stand for its value.
    pub(super) fn bind(&mut self, id: VariableId, value: Value) {
        let objects = self.objects_of(&value);
        self.body.held.extend((!objects.is_empty()).then_some((id, objects)));
        self.body.variables.insert(id, Source::Value(value));
    }

    /// Writes blocks of which one runs, and says whether the end of any can be reached.
    fn alternatives(&mut self, sides: &[&Vec<Statement>]) -> Lower<(Vec<Block>, bool)> {
        let (before, mut after) = (self.body.held.clone(), FxHashMap::<_, Words>::default());
        let (mut blocks, mut goes_on) = (Vec::new(), false);
        for side in sides {
            let (block, ends) = self.nested(|this| this.block(side));
            blocks.push(block);
            goes_on |= ends?;
            for (id, objects) in std::mem::replace(&mut self.body.held, before.clone()) {
                after.entry(id).and_modify(|own| merge(own, &objects)).or_insert(objects);
            }
        }
        self.body.held = after;
        Ok((blocks, goes_on))
    }

    fn switch(&mut self, selector: &Value, cases: &[Case]) -> Lower<()> {
        let selector = self.cast(selector, Type::vector(selector.kind(), 1));
        let (selector, fallback) =
            (self.convert(&selector, Kind::Int), Case { labels: Vec::new(), is_default: true, body: Vec::new() });
        let cases: Vec<_> =
            cases.iter().chain(cases.iter().all(|case| !case.is_default).then_some(&fallback)).collect();
        // What one case declares is in scope in the next.
        for statement in cases.iter().flat_map(|case| &case.body) {
            if let Statement::Declare(id) = statement {
                self.declare(*id);
            }
        }
        let (selector, mut written) = (self.expr(&selector), Vec::new());
        let (blocks, _) = self.alternatives(&Vec::from_iter(cases.iter().map(|case| &case.body)))?;
        for (case, body) in cases.iter().zip(blocks) {
            let labels = case.labels.iter().map(|&label| SwitchValue::I32(label as i32));
            let mut values: Vec<_> = if case.is_default { vec![SwitchValue::Default] } else { labels.collect() };
            let last = values.pop();
            written.extend(values.into_iter().map(|value| SwitchCase {
                value,
                body: Block::new(),
                fall_through: true,
            }));
            written.extend(last.map(|value| SwitchCase { value, body, fall_through: false }));
        }
        self.body.push(Out::Switch { selector, cases: written });
        Ok(())
    }

    fn stops(&mut self, repeated: &Loop) -> Lower<Value> {
        let Some(condition) = repeated.condition else { return Ok(self.zero(Type::BOOL)) };
        let condition = self.expression(condition)?;
        let condition = self.cast(&condition, Type::BOOL);
        Ok(self.unary(UnaryOp::Not, &condition))
    }

    fn repeat(&mut self, repeated: &Loop) -> Lower<()> {
        let counter = (!self.survey.loops.contains(&repeated.span)).then(|| {
            let ty = self.data_type(Type::UINT);
            let (pointer, value) = (self.body.local("passes", ty), self.expr(&self.zero(Type::UINT)));
            self.body.push(Out::Store { pointer, value });
            pointer
        });
        let (discarded_before, before) = (std::mem::take(&mut self.body.discards), self.body.held.clone());
        self.body.loops += 1;
        let (body, written) = self.nested(|this| {
            this.guard_pass(repeated.span);
            if repeated.test_first {
                let stops = this.stops(repeated)?;
                this.when(&stops, |this| this.body.push(Out::Break));
                if stops.constant().is_some_and(|words| words[0] != 0) {
                    return Ok(false);
                }
            }
            this.block(&repeated.body)
        });
        written?;
        let (continuing, break_if) = self.nested(|this| this.end_pass(repeated, counter));
        self.body.push(Out::Loop { body, continuing, break_if: break_if? });
        self.body.loops -= 1;
        self.body.discards |= discarded_before;
        before.iter().for_each(|(id, objects)| merge(self.body.held.entry(*id).or_default(), objects));
        Ok(())
    }

    /// Gives the condition on which the loop ends after a pass, if there is one.
    fn end_pass(&mut self, repeated: &Loop, counter: Option<Expr>) -> Lower<Option<Expr>> {
        repeated.step.map(|step| self.expression(step)).transpose()?;
        let mut reasons = if repeated.test_first { Vec::new() } else { vec![self.stops(repeated)?] };
        // A loop may count on `discard` to end it.
        reasons.extend(self.body.discards.then(|| self.is_discarded()).flatten());
        if let Some(pointer) = counter {
            let done = self.add(Type::UINT, Expression::Load { pointer });
            let next = self.binary(BinaryOp::Add, &done, &done.like(1.0));
            let value = self.expr(&next);
            self.body.push(Out::Store { pointer, value });
            reasons.push(self.binary(BinaryOp::Greater, &next, &Value::filled(Type::UINT, MAX_IDLE_PASSES)));
        }
        let any = reasons.into_iter().reduce(|any, next| self.binary(BinaryOp::Or, &any, &next));
        Ok(any.map(|any| self.expr(&any)))
    }

    /// Only marks the pixel, which is dropped at the entry point's end: until then its neighbours need its values.
    pub(super) fn discard(&mut self) {
        if !self.survey.is_vertex {
            let flag = self.discarded.unwrap_or_else(|| self.private("discarded", Type::BOOL));
            let pointer = self.body.add(Expression::GlobalVariable(flag));
            let value = self.expr(&Value::filled(Type::BOOL, u32::MAX));
            self.body.push(Out::Store { pointer, value });
            (self.discarded, self.body.discards) = (Some(flag), true);
        }
    }

    pub(super) fn is_discarded(&mut self) -> Option<Value> {
        let pointer = self.body.add(Expression::GlobalVariable(self.discarded?));
        Some(self.add(Type::BOOL, Expression::Load { pointer }))
    }
}
