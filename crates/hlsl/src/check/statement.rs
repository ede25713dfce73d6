use shadelab_ir::{Block, Case, ExprId, Kind, Loop, Statement, Type};
use shadelab_source::{Code, Diagnostic, Span};

use super::variable::Site;
use super::{Checker, CurrentFunction};
use crate::exits::reaches_end;
use crate::{Fallible, Mark, ast, fail};

impl Checker<'_> {
    pub(super) fn scoped(&mut self, fill: impl FnOnce(&mut Self, &mut Block)) -> Block {
        let mut block = Block::new();
        self.variables.open();
        self.types.open();
        fill(self, &mut block);
        self.types.close();
        self.variables.close();
        block
    }

    fn body(&mut self, statement: &ast::Statement) -> Block {
        self.scoped(|this, block| this.statement(statement, block))
    }

    fn current(&mut self) -> &mut CurrentFunction {
        self.function.as_mut().expect("statements stand in functions")
    }

    /// Adds a statement to `block`, or reports what is wrong with it.
    pub(super) fn statement(&mut self, statement: &ast::Statement, block: &mut Block) {
        if self.has_given_up() {
            return;
        }
        let misplaced = |span: &Span, message| fail(Code::InvalidControlFlow, *span, message);
        let checked = match statement {
            ast::Statement::Block(inner) => {
                return block.extend(
                    self.scoped(|this, block| inner.iter().for_each(|statement| this.statement(statement, block))),
                );
            }
            ast::Statement::Declaration(declaration) => return self.declaration(declaration, Site::Local, block),
            ast::Statement::Expression(expr) => self.expression(*expr).map(Statement::Evaluate),
            ast::Statement::If { condition, then, otherwise } => {
                let (condition, then) = (self.condition(*condition), self.body(then));
                let otherwise = otherwise.as_ref().map(|otherwise| self.body(otherwise)).unwrap_or_default();
                return block.extend(condition.map(|condition| Statement::If { condition, then, otherwise }));
            }
            ast::Statement::Loop(repeated) => self.repeat(repeated, block),
            ast::Statement::Switch(selector, inner) => self.switch(*selector, inner),
            ast::Statement::Case(span, _) => misplaced(span, "this label is not directly inside a `switch`"),
            ast::Statement::Break(_) if self.current().can_break => Ok(Statement::Break),
            ast::Statement::Break(span) => misplaced(span, "`break` must be inside a loop or a `switch`"),
            ast::Statement::Continue(span) if self.current().can_continue => self.continue_statement(*span, block),
            ast::Statement::Continue(span) => misplaced(span, "`continue` must be inside a loop"),
            ast::Statement::Return(span, value) => self.return_statement(*span, *value),
            ast::Statement::Discard => Ok(Statement::Discard),
        };
        block.extend(self.report(checked));
    }

    fn condition(&mut self, expr: ast::ExprId) -> Option<ExprId> {
        let condition = self.expression(expr).and_then(|value| {
            if self.numeric(value)?.1.components() > 1 {
                let message = format!("a condition must be a scalar, and this is `{}`", self.type_name(value));
                let error = Diagnostic::error(Code::TypeMismatch, self.span(value), message);
                return Err(error.hint("wrap it in `all()` or `any()`").into());
            }
            self.convert(value, Type::BOOL)
        });
        self.report(condition)
    }

    fn continue_statement(&mut self, span: Span, block: &mut Block) -> Fallible<Statement> {
        if self.current().is_in_switch {
            let error = Diagnostic::error(Code::InvalidControlFlow, span, "`continue` cannot be used in a `switch`")
                .hint("set a flag, `break`, and test the flag after the `switch`");
            let nothing = self.zero(Type::Void, span)?;
            block.push(Statement::Evaluate(self.forbid(nothing, error)));
        }
        Ok(Statement::Continue)
    }

    fn return_statement(&mut self, span: Span, value: Option<ast::ExprId>) -> Fallible<Statement> {
        let id = self.current().id;
        let (name, result) = (self.module.functions[id].name, self.module.functions[id].result);
        match (value.map(|value| self.expression(value)).transpose()?, result) {
            (None, Type::Void) => Ok(Statement::Return(None)),
            (None, _) => fail(Code::InvalidControlFlow, span, format!("`{name}` must return a value")),
            (Some(_), Type::Void) => {
                fail(Code::InvalidControlFlow, span, format!("`{name}` is `void` and cannot return a value"))
            }
            (Some(value), _) => Ok(Statement::Return(Some(self.convert(value, result)?))),
        }
    }

    fn repeat(&mut self, repeated: &ast::Loop, block: &mut Block) -> Fallible<Statement> {
        match &repeated.init {
            Some(ast::Statement::Declaration(counter)) => self.declaration(counter, Site::LoopHeader, block),
            Some(statement) => self.statement(statement, block),
            None => {}
        }
        let mut condition = repeated.condition.and_then(|condition| self.condition(condition));
        let step = repeated.step.map(|step| self.expression(step)).and_then(|step| self.report(step));
        let outer = *self.current();
        *self.current() = CurrentFunction { can_break: true, can_continue: true, is_in_switch: false, ..outer };
        let body = self.body(&repeated.body);
        *self.current() = outer;
        let [unroll, keep] = ["unroll", "loop"]
            .map(|word| repeated.attributes.iter().find(|attribute| attribute.name.value.eq_ignore_ascii_case(word)));
        if let Some(&most) = unroll.and_then(|unroll| unroll.arguments.first()) {
            condition = Some(self.capped(condition, most, repeated, block)?);
        }
        let (span, test_first, unroll) = (repeated.span, repeated.test_first, unroll.or(keep).map(|_| keep.is_none()));
        Ok(Statement::Loop(Box::new(Loop { span, condition, test_first, body, step, unroll })))
    }

    /// The condition of a loop marked `[unroll(most)]`. FXC makes that many copies, so it never runs more often.
    fn capped(
        &mut self,
        condition: Option<ExprId>,
        most: ast::ExprId,
        repeated: &ast::Loop,
        block: &mut Block,
    ) -> Fallible<ExprId> {
        let span = repeated.span;
        let (most, tests) = (self.constant_integer(most)?, self.temporary(Type::INT, span));
        block.push(Statement::Declare(tests));
        let [one, most] = [1, most.max(0)].map(|number| self.literal(Kind::Int, number.into(), span));
        let tests = self.read(tests, span);
        let passes = self.update(Mark::Plus, tests, one, repeated.test_first, span)?;
        let within = self.binary(Mark::Less, passes, most, span)?;
        condition.map_or(Ok(within), |condition| self.binary(Mark::And, condition, within, span))
    }

    fn switch(&mut self, selector: ast::ExprId, statements: &[ast::Statement]) -> Fallible<Statement> {
        let selector = self.expression(selector)?;
        let kind = if self.numeric(selector)?.0 == Kind::Uint { Type::UINT } else { Type::INT };
        let selector = self.convert(selector, kind)?;
        let outer = *self.current();
        *self.current() = CurrentFunction { can_break: true, is_in_switch: true, ..outer };
        let mut cases: Vec<Case> = Vec::new();
        // The last label of each case.
        let mut places = Vec::new();
        // What stands before the first label can never run, and lands in this block.
        self.scoped(|this, unreachable| {
            for statement in statements {
                if let ast::Statement::Case(span, label) = statement {
                    let labelled = this.label(*span, *label, &mut cases);
                    this.report(labelled);
                    places.truncate(cases.len().saturating_sub(1));
                    places.push(*span);
                } else {
                    this.statement(statement, cases.last_mut().map_or(&mut *unreachable, |case| &mut case.body));
                }
            }
        });
        *self.current() = outer;
        // A statement with an error is missing from its case, and may have been the `return`.
        let runs_on = |(case, _): &(&Case, Span)| self.errors == 0 && reaches_end(&self.module, &case.body);
        match cases.iter().zip(places).find(runs_on) {
            Some((_, span)) => fail(Code::InvalidControlFlow, span, "this case must end with `break` or `return`"),
            None => Ok(Statement::Switch { selector, cases }),
        }
    }

    fn label(&mut self, span: Span, label: Option<ast::ExprId>, cases: &mut Vec<Case>) -> Fallible<()> {
        self.spend(cases.iter().map(|case| case.labels.len()).sum(), span)?;
        let label = label.map(|label| self.constant_integer(label)).transpose()?.map(|label| label as u32);
        if cases.iter().any(|case| label.map_or(case.is_default, |label| case.labels.contains(&label))) {
            return fail(Code::InvalidControlFlow, span, "this `switch` has this label already");
        }
        let mut case = cases.pop_if(|case| case.body.is_empty()).unwrap_or(Case {
            labels: Vec::new(),
            is_default: false,
            body: Block::new(),
        });
        case.labels.extend(label);
        case.is_default |= label.is_none();
        cases.push(case);
        Ok(())
    }
}
