//! Stops a loop that never ends, and says which it was in a buffer, the alarm. Once that is raised, every further
//! invocation leaves its loops at once.

use naga::{Expression, Statement};
use shadelab_ir::{BinaryOp, Type};
use shadelab_source::Span;

use super::value::Value;
use super::{Expr, Lowerer};

/// More than any loop is allowed.
const EXHAUSTED: u32 = 1 << 30;

impl Lowerer<'_> {
    /// It is no atomic, since a helper pixel gets anything at all from one, and its loops count for derivatives.
    fn alarm(&mut self, binding: u32) -> Expr {
        self.resource(binding, "alarm", |this| this.data_type(Type::UINT))
    }

    fn is_quiet(&mut self, binding: u32) -> Value {
        let pointer = self.alarm(binding);
        let raised = self.add(Type::UINT, Expression::Load { pointer });
        self.binary(BinaryOp::Equal, &raised, &raised.like(0.0))
    }

    /// What an invocation does first.
    pub(super) fn start_guarding(&mut self) {
        let Some((binding, _)) = self.bindings.layout.alarm.filter(|_| self.survey.is_guarded) else { return };
        let spent = self.private("spent", Type::UINT);
        let is_quiet = self.is_quiet(binding);
        let first = self.select(&is_quiet, &self.zero(Type::UINT), &Value::filled(Type::UINT, EXHAUSTED));
        let (pointer, value) = (self.body.add(Expression::GlobalVariable(spent)), self.expr(&first));
        self.body.push(Statement::Store { pointer, value });
        self.spent = Some(spent);
    }

    /// What each pass of a loop does first.
    pub(super) fn guard_pass(&mut self, span: Span) {
        let (Some(spent), Some((binding, _)), Some(guarding)) =
            (self.spent, self.bindings.layout.alarm, &self.options.guarding)
        else {
            return;
        };
        let guard = guarding.loops.iter().filter(|guard| guard.span == span).max_by_key(|guard| guard.allowance);
        let cost = guard.map_or(0, |guard| guard.cost).max(guarding.least_cost);
        let pointer = self.body.add(Expression::GlobalVariable(spent));
        let before = self.add(Type::UINT, Expression::Load { pointer });
        let after = self.binary(BinaryOp::Add, &before, &Value::filled(Type::UINT, cost as u32));
        let value = self.expr(&after);
        self.body.push(Statement::Store { pointer, value });

        let Some(guard) = guard else { return };
        let is_endless = self.binary(BinaryOp::Greater, &after, &Value::filled(Type::UINT, guard.allowance as u32));
        self.when(&is_endless, |this| {
            let is_first = this.is_quiet(binding);
            this.when(&is_first, |this| {
                let (pointer, value) = (this.alarm(binding), this.expr(&Value::filled(Type::UINT, span.start)));
                this.body.push(Statement::Store { pointer, value });
            });
            this.body.push(Statement::Break);
        });
    }
}
