//! Loops: unrolled where that is cheap, else run until their last lane has left.

use std::collections::hash_map::Entry;

use super::memory::{Memory, Slot};
use super::{Flatten, Flattener, Mode};
use crate::scalar::{Builder, Value};
use crate::{ExprId, ExprKind, Intrinsic, Loop, Statement, Storage, VariableId};

/// How many steps a loop may have once unrolled. Much more would overflow the instruction cache.
const UNROLL_BUDGET: usize = 400;
/// The same for a loop marked `[unroll]`.
const MARKED_UNROLL_BUDGET: usize = 1600;
/// FXC's limit too.
const MAX_UNROLLED_PASSES: usize = 1024;

/// What running some code may do.
#[derive(Clone, Default)]
pub struct Effects {
    writes: Vec<VariableId>,
    returns: bool,
    discards: bool,
    streams: bool,
}

impl Flattener<'_> {
    pub(super) fn repeat(&mut self, repeated: &Loop) -> Flatten<()> {
        let frame = *self.frame();
        self.frame().on_break = self.targets.len();
        self.frame().on_continue = self.targets.len() + 1;
        let mut returns = false;
        if !self.try_unroll(repeated)? {
            self.frame().on_return = self.targets.len();
            returns = self.keep_rolled(repeated)?;
        }
        *self.frame() = frame;
        if returns {
            self.leave_where(self.memory.get(frame.returning), Self::leave_function)?;
        }
        Ok(())
    }

    fn leave_where(&mut self, condition: Value, leave: impl Fn(&mut Self)) -> Flatten<()> {
        self.branch(condition, |this, taken| {
            if taken {
                leave(this);
            }
            Ok(())
        })
    }

    fn condition(&mut self, repeated: &Loop) -> Flatten<Value> {
        repeated.condition.map_or(Ok(Builder::TRUE), |condition| Ok(self.expression(condition)?[0]))
    }

    fn pass(&mut self, repeated: &Loop) -> Flatten<()> {
        self.joining(|this| this.block(&repeated.body))?;
        match repeated.step {
            Some(step) if self.mask != Builder::ZERO => self.expression(step).map(drop),
            _ => Ok(()),
        }
    }

    /// Unrolls the loop if its count is known and small, and otherwise leaves no trace.
    fn try_unroll(&mut self, repeated: &Loop) -> Flatten<bool> {
        let budget = match repeated.unroll {
            _ if self.mode == Mode::UnrollAll => usize::MAX,
            _ if !self.options.unroll || self.too_long_to_unroll.contains(&std::ptr::from_ref(repeated)) => {
                return Ok(false);
            }
            Some(false) => return Ok(false),
            Some(true) => MARKED_UNROLL_BUDGET,
            None => UNROLL_BUDGET,
        };
        let (mark, time, mask, exits) = (self.builder.mark(), self.memory.now(), self.mask, self.exits.len());
        let unrolled = self.joining(|this| {
            for passes in 0..=MAX_UNROLLED_PASSES {
                let goes_on = match passes {
                    _ if this.mask == Builder::ZERO => Builder::ZERO,
                    0 if !repeated.test_first => Builder::TRUE,
                    _ => this.condition(repeated)?,
                };
                if goes_on != Builder::TRUE {
                    return Ok(goes_on == Builder::ZERO);
                }
                if this.builder.steps_since(mark) > budget {
                    break;
                }
                this.pass(repeated)?;
            }
            this.too_long_to_unroll.insert(repeated);
            Ok(false)
        })?;
        if !unrolled {
            self.builder.rewind(mark);
            self.memory.rewind(time);
            self.exits.truncate(exits);
            self.mask = mask;
        }
        Ok(unrolled)
    }

    /// Emits a real loop, and says whether lanes may have left it in order to return.
    ///
    /// Each component that changes is carried twice. One copy goes on changing in all lanes, so it needs no mask. The
    /// other takes that one's value as each lane leaves, and is dropped if nothing after the loop reads it.
    fn keep_rolled(&mut self, repeated: &Loop) -> Flatten<bool> {
        let first_test = if repeated.test_first { self.condition(repeated)? } else { Builder::TRUE };
        let (outer_mask, entering) = (self.mask, self.and(self.mask, first_test));
        if entering == Builder::ZERO {
            return Ok(false);
        }
        let mut effects = Effects::default();
        self.loop_effects(repeated, &mut effects)?;
        let slots = self.changing_slots(&mut effects)?;
        let before: Vec<_> = slots.iter().map(|&slot| self.memory.get(slot)).collect();
        let (mark, carried) = self.builder.begin_loop(&[&[entering], &before[..], &before[..]].concat(), repeated.span);
        let (running, (current, last)) = (carried[0], carried[1..].split_at(slots.len()));

        let time = self.memory.now();
        slots.iter().zip(current).for_each(|(&slot, &value)| self.memory.set(slot, value));
        self.mask = running;
        let end = self.targets.len();
        let ((), leaving) = self.collecting_exits(|this| {
            this.pass(repeated)?;
            if effects.discards {
                this.leave_where(this.memory.get(this.discarded), |this| this.exit(end))?;
            }
            let goes_on = if this.mask == Builder::ZERO { Builder::TRUE } else { this.condition(repeated)? };
            let stops = this.builder.not(goes_on);
            this.leave_where(stops, |this| this.exit(end))
        })?;

        self.builder.carry(running, self.mask);
        let mut after = before;
        for (index, &slot) in slots.iter().enumerate() {
            let next = if self.mask == Builder::ZERO { current[index] } else { self.memory.get(slot) };
            self.builder.carry(current[index], next);
            if next != current[index] || leaving.iter().any(|path| path.changes.get(slot).is_some()) {
                let mut kept = last[index];
                for path in &leaving {
                    kept = self.choose(path.mask, path.changes.get(slot).unwrap_or(current[index]), kept);
                }
                self.builder.carry(last[index], kept);
                after[index] = last[index];
            }
        }
        self.builder.end_loop(mark);
        self.memory.rewind(time);
        slots.iter().zip(after).for_each(|(&slot, value)| self.memory.set(slot, value));
        self.mask = outer_mask;
        Ok(effects.returns)
    }

    /// The slots now in scope that code with these effects may write.
    fn changing_slots(&mut self, effects: &mut Effects) -> Flatten<Vec<Slot>> {
        let (module, frame) = (self.module, *self.frame());
        let mut slots = Vec::from_iter(effects.discards.then_some(self.discarded));
        slots.extend(self.stream.slots.clone().filter(|_| effects.streams));
        if effects.returns {
            let result = module.functions[frame.function].result;
            slots.extend(frame.returning..=frame.returning + module.types.components(result));
        }
        effects.tidy();
        // A stream's own value only says which it is.
        effects.writes.retain(|&variable| module.types.stream(module.variables[variable].declared.ty).is_none());
        for &variable in &effects.writes {
            let first = self.slot(variable)?;
            slots.extend(first..first + module.types.components(module.variables[variable].declared.ty));
        }
        slots.retain(|&slot| self.memory.get(slot) != Memory::UNSET && !self.is_object(self.memory.get(slot)));
        self.work += slots.len();
        Ok(slots)
    }

    fn loop_effects(&mut self, repeated: &Loop, effects: &mut Effects) -> Flatten<()> {
        repeated.condition.iter().chain(&repeated.step).try_for_each(|&expr| self.expression_effects(expr, effects))?;
        self.block_effects(&repeated.body, effects)
    }

    fn block_effects(&mut self, block: &[Statement], effects: &mut Effects) -> Flatten<()> {
        let function = self.frame().function;
        self.nested(self.module.functions[function].span, block.len(), |this| {
            block.iter().try_for_each(|statement| this.statement_effects(statement, effects))
        })
    }

    fn statement_effects(&mut self, statement: &Statement, effects: &mut Effects) -> Flatten<()> {
        let expr = match statement {
            Statement::Declare(variable) => self.module.variables[*variable].init,
            Statement::Evaluate(expr) => Some(*expr),
            Statement::If { condition, then, otherwise } => {
                self.block_effects(then, effects)?;
                self.block_effects(otherwise, effects)?;
                Some(*condition)
            }
            Statement::Loop(inner) => return self.loop_effects(inner, effects),
            Statement::Switch { selector, cases } => {
                cases.iter().try_for_each(|case| self.block_effects(&case.body, effects))?;
                Some(*selector)
            }
            Statement::Return(value) => {
                effects.returns = true;
                *value
            }
            Statement::Discard => {
                effects.discards = true;
                None
            }
            Statement::Break | Statement::Continue => None,
        };
        expr.map_or(Ok(()), |expr| self.expression_effects(expr, effects))
    }

    fn expression_effects(&mut self, id: ExprId, effects: &mut Effects) -> Flatten<()> {
        let module = self.module;
        let expr = &module.expressions[id];
        self.nested(expr.span, 1, |this| {
            expr.operands.iter().try_for_each(|&operand| this.expression_effects(operand, effects))
        })?;
        match expr.kind {
            ExprKind::Assign | ExprKind::Update { .. } => effects.writes.extend(module.root_variable(expr.operands[0])),
            ExprKind::Intrinsic(Intrinsic::Clip) => effects.discards = true,
            ExprKind::Intrinsic(Intrinsic::StreamAppend | Intrinsic::StreamRestart) => effects.streams = true,
            ExprKind::Call(id) => {
                let function = &module.functions[id];
                let arguments = function.parameters.iter().zip(&expr.operands);
                let written = arguments.filter(|(parameter, _)| module.variables[**parameter].storage.is_output());
                effects.writes.extend(written.filter_map(|(_, &argument)| module.root_variable(argument)));
                if let Entry::Vacant(entry) = self.effects.entry(id) {
                    // Entered first, so that recursion ends here. Inlining reports it.
                    entry.insert(Effects::default());
                    let mut own = Effects::default();
                    self.block_effects(function.body.as_deref().unwrap_or_default(), &mut own)?;
                    own.writes.retain(|&id| matches!(module.variables[id].storage, Storage::Static | Storage::Uniform));
                    own.tidy();
                    self.effects.insert(id, own);
                }
                self.work += self.effects[&id].writes.len();
                effects.writes.extend(&self.effects[&id].writes);
                effects.discards |= self.effects[&id].discards;
                effects.streams |= self.effects[&id].streams;
            }
            _ => {}
        }
        Ok(())
    }
}

impl Effects {
    fn tidy(&mut self) {
        self.writes.sort_unstable_by_key(|variable| variable.index());
        self.writes.dedup();
    }
}
