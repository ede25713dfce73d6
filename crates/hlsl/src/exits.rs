//! Where running a block can lead.

use shadelab_ir::{ExprId, Module, Statement, evaluate_constant};

/// The ways out of a block, `return` aside.
#[derive(Clone, Copy, PartialEq, Default)]
struct Exits {
    end: bool,
    by_break: bool,
    by_continue: bool,
}

impl Exits {
    fn or(self, other: Self) -> Self {
        Self {
            end: self.end || other.end,
            by_break: self.by_break || other.by_break,
            by_continue: self.by_continue || other.by_continue,
        }
    }
}

pub fn reaches_end(module: &Module, block: &[Statement]) -> bool {
    !matches!(block.last(), Some(Statement::Return(_) | Statement::Break)) && exits(module, block).end
}

pub fn constant_condition(module: &Module, condition: ExprId) -> Option<bool> {
    evaluate_constant(module, condition).map(|bits| bits[0] != 0)
}

fn exits(module: &Module, block: &[Statement]) -> Exits {
    let mut all = Exits { end: true, ..Exits::default() };
    for statement in block {
        all = Exits { end: false, ..all }.or(statement_exits(module, statement));
        if !all.end {
            break;
        }
    }
    all
}

fn statement_exits(module: &Module, statement: &Statement) -> Exits {
    let none = Exits::default();
    match statement {
        Statement::Return(_) => none,
        Statement::Break => Exits { by_break: true, ..none },
        Statement::Continue => Exits { by_continue: true, ..none },
        Statement::If { condition, then, otherwise } => match (exits(module, then), exits(module, otherwise)) {
            (yes, no) if yes == no => yes,
            (yes, no) => {
                constant_condition(module, *condition).map_or(yes.or(no), |holds| if holds { yes } else { no })
            }
        },
        Statement::Loop(repeated) => {
            let body = exits(module, &repeated.body);
            let can_stop = |condition| constant_condition(module, condition) != Some(true);
            // The first test is taken to pass, since FXC may know that it does.
            let stops = (body.end || body.by_continue) && repeated.condition.is_some_and(can_stop);
            Exits { end: body.by_break || stops, ..none }
        }
        Statement::Switch { cases, .. } => {
            let any = cases.iter().map(|case| exits(module, &case.body)).fold(none, Exits::or);
            let end = any.end || any.by_break || !cases.iter().any(|case| case.is_default);
            Exits { end, by_break: false, ..any }
        }
        Statement::Declare(_) | Statement::Evaluate(_) | Statement::Discard => Exits { end: true, ..none },
    }
}
