//! Statements, branches and calls.
//!
//! A variable's value is right for the lanes in the mask. In the others it is what it would be had they come along,
//! which keeps derivatives smooth inside a branch, as they are when FXC flattens one. Where ways through the code
//! meet, each variable selects among the values that it has on each.

use shadelab_source::Span;

use super::memory::{Changes, Memory, Slot};
use super::{Flatten, Flattener, Values};
use crate::scalar::{Builder, Primitive, Rate, Value};
use crate::{Case, FunctionId, Statement, VariableId};

/// Each way out of a skipped stretch costs a step after it, so a stretch with more than this is always run.
const MAX_SKIPPED_EXITS: usize = 32;

/// The lanes that came one way, and what they changed.
pub struct Path {
    pub mask: Value,
    pub changes: Changes,
}

pub struct Exit {
    target: usize,
    pub path: Path,
}

/// A call being inlined. The numbers are places in `Flattener::targets`.
#[derive(Clone, Copy)]
pub struct Frame {
    pub function: FunctionId,
    /// A mask of the lanes that are leaving a loop in order to return; the result follows it.
    pub returning: Slot,
    /// The function's end or, since no lane can jump out of a running loop, that of the innermost loop.
    pub on_return: usize,
    pub on_break: usize,
    pub on_continue: usize,
}

impl Flattener<'_> {
    /// Runs a function on `arguments`, which are left holding its parameters' last values.
    pub(super) fn inline(&mut self, id: FunctionId, arguments: &mut [Values], span: Span) -> Flatten<Values> {
        let module = self.module;
        let function = &module.functions[id];
        let body = function.callable_body(span, self.frames.iter().any(|frame| frame.function == id))?;
        let components = module.types.components(function.result);
        let returning = self.memory.allocate(std::iter::repeat_n(Memory::UNSET, components + 1));
        self.memory.set_all(returning, std::iter::repeat_n(Builder::ZERO, components + 1));
        let end = self.targets.len();
        self.frames.push(Frame { function: id, returning, on_return: end, on_break: end, on_continue: end });
        for (&parameter, values) in function.parameters.iter().zip(&*arguments) {
            let slot = self.slot(parameter)?;
            self.memory.set_all(slot, values.iter().copied());
        }
        self.joining(|this| this.statements(body, true))?;
        self.frames.pop();

        let result = (1..=components).map(|offset| self.memory.get(returning + offset)).collect();
        self.memory.set_all(returning, std::iter::repeat_n(Memory::UNSET, components + 1));
        for (parameter, values) in function.parameters.iter().zip(arguments) {
            let first = self.slots[parameter];
            values.iter_mut().zip(first..).for_each(|(value, slot)| *value = self.memory.get(slot));
        }
        function.parameters.iter().chain(&function.locals).for_each(|&variable| self.leave_scope(variable));
        Ok(result)
    }

    fn leave_scope(&mut self, variable: VariableId) {
        if let Some(&slot) = self.slots.get(&variable) {
            let components = self.module.types.components(self.module.variables[variable].declared.ty);
            self.memory.set_all(slot, std::iter::repeat_n(Memory::UNSET, components));
        }
    }

    pub(super) fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("statements stand in functions")
    }

    pub(super) fn block(&mut self, block: &[Statement]) -> Flatten<()> {
        self.statements(block, false)
    }

    fn statements(&mut self, block: &[Statement], is_function_body: bool) -> Flatten<()> {
        let function = self.frame().function;
        self.nested(self.module.functions[function].span, 1, |this| {
            let mask = this.mask;
            for (index, statement) in block.iter().enumerate() {
                if this.mask == Builder::ZERO {
                    break;
                } else if this.mask != mask {
                    // Some lanes have left, and perhaps all have.
                    return this.guarded(this.mask, |this| this.statements(&block[index..], is_function_body));
                }
                match statement {
                    Statement::Return(value) => {
                        let values = value.map(|value| this.expression(value)).transpose()?;
                        let result = this.frame().returning + 1;
                        this.memory.set_all(result, values.unwrap_or_default());
                        if !is_function_body {
                            this.leave_function();
                        }
                        break;
                    }
                    _ => this.statement(statement)?,
                }
            }
            Ok(())
        })
    }

    fn statement(&mut self, statement: &Statement) -> Flatten<()> {
        let frame = *self.frame();
        match statement {
            Statement::Declare(id) => {
                let (variable, slot) = (&self.module.variables[*id], self.slot(*id)?);
                let components = self.module.types.components(variable.declared.ty);
                self.memory.set_all(slot, std::iter::repeat_n(Builder::ZERO, components));
                self.work += components;
                if let Some(init) = variable.init {
                    let values = self.expression(init)?;
                    self.memory.set_all(slot, values);
                }
            }
            Statement::Evaluate(expr) => drop(self.expression(*expr)?),
            Statement::If { condition, then, otherwise } => {
                let condition = self.expression(*condition)?[0];
                self.branch(condition, |this, taken| this.block(if taken { then } else { otherwise }))?;
            }
            Statement::Loop(repeated) => self.repeat(repeated)?,
            Statement::Switch { selector, cases } => {
                let selector = self.expression(*selector)?[0];
                self.frame().on_break = self.targets.len();
                self.joining(|this| this.switch(selector, cases))?;
                *self.frame() = frame;
            }
            Statement::Break => self.exit(frame.on_break),
            Statement::Continue => self.exit(frame.on_continue),
            Statement::Discard => self.memory.set(self.discarded, Builder::TRUE),
            Statement::Return(_) => unreachable!("a return ends its block"),
        }
        Ok(())
    }

    fn switch(&mut self, selector: Value, cases: &[Case]) -> Flatten<()> {
        let matches = |this: &mut Self, labels: &mut dyn Iterator<Item = &u32>| {
            labels.fold(Builder::ZERO, |any, &label| {
                let equal = this.builder.op(Primitive::IEq, selector, label);
                this.builder.op(Primitive::Or, any, equal)
            })
        };
        let end = self.frame().on_break;
        for case in cases {
            let mut chosen = matches(self, &mut case.labels.iter());
            if case.is_default {
                let others = cases.iter().filter(|other| !other.is_default);
                let other_chosen = matches(self, &mut others.flat_map(|other| &other.labels));
                chosen = self.builder.not(other_chosen);
            }
            self.branch(chosen, |this, taken| {
                if taken {
                    this.block(&case.body)?;
                    this.exit(end);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    pub(super) fn leave_function(&mut self) {
        let frame = *self.frame();
        self.memory.set(frame.returning, Builder::TRUE);
        self.exit(frame.on_return);
    }

    /// Sends the running lanes to the end of a construct.
    pub(super) fn exit(&mut self, target: usize) {
        let path = self.end_path(self.targets[target]);
        self.exits.extend(path.map(|path| Exit { target, path }));
    }

    /// Stops the running lanes, if there are any, and says what they have done since `time`.
    fn end_path(&mut self, time: usize) -> Option<Path> {
        let mask = std::mem::replace(&mut self.mask, Builder::ZERO);
        self.work += self.memory.now() - time;
        (mask != Builder::ZERO).then(|| Path { mask, changes: self.memory.changes_since(time) })
    }

    /// Runs `side` with true for the lanes where `condition` holds, and with false for the others.
    pub(super) fn branch(
        &mut self,
        condition: Value,
        mut side: impl FnMut(&mut Self, bool) -> Flatten<()>,
    ) -> Flatten<()> {
        if let Some(bits) = self.builder.constant(condition) {
            return side(self, bits != 0);
        }
        let (time, mask, exits, skips) = (self.memory.now(), self.mask, self.exits.len(), self.skips);
        let is_uniform = self.builder.program().rate(condition) == Rate::Uniform;
        let mut paths = Vec::new();
        for (holds, taken) in [(condition, true), (self.builder.not(condition), false)] {
            self.mask = self.and(mask, holds);
            self.guarded(if is_uniform { holds } else { self.mask }, |this| side(this, taken))?;
            paths.extend(self.end_path(time));
            self.memory.rewind(time);
        }
        let all_arrive = self.exits.len() == exits;
        let mut has_skips = self.skips > skips;
        if all_arrive && paths.len() == 2 && (is_uniform || !has_skips) {
            // The condition alone tells the sides apart, also for lanes outside the mask.
            (paths[0].mask, has_skips) = (condition, false);
        }
        self.join(&paths, has_skips, all_arrive.then_some(mask));
        Ok(())
    }

    /// Runs a construct that lanes can leave early, and joins them at its end.
    pub(super) fn joining<T>(&mut self, body: impl FnOnce(&mut Self) -> Flatten<T>) -> Flatten<T> {
        let (time, mask, exits, skips) = (self.memory.now(), self.mask, self.exits.len(), self.skips);
        let (result, mut paths) = self.collecting_exits(body)?;
        let all_arrive = self.exits.len() == exits;
        if !paths.is_empty() {
            paths.extend(self.end_path(time));
            self.memory.rewind(time);
            self.join(&paths, self.skips > skips, all_arrive.then_some(mask));
        }
        Ok(result)
    }

    pub(super) fn collecting_exits<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Flatten<T>,
    ) -> Flatten<(T, Vec<Path>)> {
        let (target, earlier) = (self.targets.len(), self.exits.len());
        self.targets.push(self.memory.now());
        let result = body(self)?;
        self.targets.pop();
        let own = self.exits.extract_if(earlier.., |exit| exit.target == target);
        Ok((result, own.map(|exit| exit.path).collect()))
    }

    /// Applies each path's changes for its lanes. `mask` is all those lanes, if known.
    fn join(&mut self, paths: &[Path], has_skips: bool, mask: Option<Value>) {
        let mut slots: Vec<_> = paths.iter().flat_map(|path| path.changes.slots()).collect();
        slots.sort_unstable();
        slots.dedup();
        self.work += slots.len() * paths.len();
        // Lanes on no path take the last one's values, unless those may have been skipped: neighbours can see them.
        let selected = if has_skips && paths.len() > 1 { paths.len() } else { paths.len().saturating_sub(1) };
        for slot in slots {
            let old = self.memory.get(slot);
            let value_on = |path: &Path| path.changes.get(slot).unwrap_or(old);
            let mut joined = paths.get(selected).map_or(old, value_on);
            let default = joined;
            for path in paths[..selected].iter().filter(|path| value_on(path) != default) {
                joined = self.choose(path.mask, value_on(path), joined);
            }
            self.memory.set(slot, joined);
        }
        let union = |all, path: &Path| self.builder.op(Primitive::Or, all, path.mask);
        self.mask = mask.unwrap_or_else(|| paths.iter().fold(Builder::ZERO, union));
    }

    /// Runs `body` so that it can be skipped when `guard` has no lane.
    fn guarded(&mut self, guard: Value, body: impl FnOnce(&mut Self) -> Flatten<()>) -> Flatten<()> {
        let (mark, mask, exits) = (self.builder.mark(), self.mask, self.exits.len());
        body(self)?;
        let may_skip = self.options.skip && self.exits.len() - exits <= MAX_SKIPPED_EXITS;
        if may_skip && self.builder.skip_if_worthwhile(mark, guard) {
            self.skips += 1;
            // A mask from a skipped stretch could be anything, and must be empty.
            let escaping = self.exits[exits..].iter_mut().map(|exit| &mut exit.path.mask).chain([&mut self.mask]);
            for escaping in escaping.filter(|escaping| **escaping != mask) {
                *escaping = self.builder.op(Primitive::And, *escaping, guard);
            }
        }
        Ok(())
    }
}
