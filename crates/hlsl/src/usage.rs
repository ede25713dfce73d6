//! The errors that FXC raises only in code that an entry point uses.

use shadelab_ir::{
    BinaryOp, Expr, ExprId, ExprKind, FunctionId, Intrinsic, Module, Statement, Storage, Trigger, Type, VariableId,
    reached_expressions,
};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span};

use crate::dataflow;
use crate::exits::{constant_condition, reaches_end};

/// What the code that an entry point reaches asks of its stage. Some of it may turn out to have no effect.
#[derive(Clone, Default, Debug)]
pub struct Usage {
    /// A place that compares a value with the next pixel's, as `tex2D` does to choose a mip level.
    pub derivative: Option<Span>,
    /// A `clip`, or a function with a `discard`.
    pub discard: Option<Span>,
    /// Whether each variable is mentioned.
    pub variables: Vec<bool>,
}

/// Checks every function that `entry` reaches. One quick walk finds what may be wrong; only then is the program
/// flattened, to see whether constants take that away, as they would in FXC.
pub fn check_usage(module: &Module, entry: FunctionId, warnings: &mut Diagnostics) -> Result<Usage, Diagnostic> {
    // Folding takes time, and can only take an error away.
    let walk = Walk::new(module, false).run(entry).or_else(|_| Walk::new(module, true).run(entry))?;
    walk.confirm_suspects(entry)?;
    dataflow::warn(module, &walk.finished, warnings);
    Ok(walk.usage)
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    Open,
    Done,
}

enum Task<'a> {
    /// With the span of the function that it is in.
    Block(&'a [Statement], Span),
    Expression(ExprId),
    Enter(FunctionId, Span),
    Leave(FunctionId),
}

/// Keeps its own stack, since a chain of calls can be any length.
struct Walk<'a> {
    module: &'a Module,
    folds_conditions: bool,
    visits: Vec<Visit>,
    /// Calls share the expressions of default arguments.
    seen: Vec<bool>,
    /// The next is last.
    tasks: Vec<Task<'a>>,
    usage: Usage,
    /// Each function after those that it calls.
    finished: Vec<FunctionId>,
    written: Vec<bool>,
    /// Integer divisions, with their divisors.
    divisions: Vec<(ExprId, ExprId)>,
    /// Expressions that are errors if they are ever evaluated.
    suspects: Vec<(ExprId, Diagnostic)>,
    /// Whether some texture or sampler may not be known when compiling.
    chooses_objects: bool,
}

impl<'a> Walk<'a> {
    fn new(module: &'a Module, folds_conditions: bool) -> Self {
        let variables = vec![false; module.variables.len()];
        Self {
            module,
            folds_conditions,
            visits: vec![Visit::Never; module.functions.len()],
            seen: vec![false; module.expressions.len()],
            tasks: Vec::new(),
            written: variables.clone(),
            usage: Usage { variables, ..Usage::default() },
            finished: Vec::new(),
            divisions: Vec::new(),
            suspects: Vec::new(),
            chooses_objects: false,
        }
    }

    fn confirm_suspects(&self, entry: FunctionId) -> Result<(), Diagnostic> {
        let module = self.module;
        let by_zero =
            self.divisions.iter().filter(|(_, divisor)| self.is_zero(*divisor)).map(|&(division, divisor)| {
                let error = Diagnostic::error(
                    Code::DivisionByZero,
                    module.expressions[divisor].span,
                    "this divides an integer by zero",
                );
                (division, error.hint("for an infinite result, divide a float"))
            });
        let suspects: Vec<_> = self.suspects.iter().cloned().chain(by_zero).collect();
        let first_error = |reached: &[bool]| {
            let counts = |trigger: &Trigger| match trigger {
                Trigger::AllEvaluated(all) => all.iter().all(|expr| reached[expr.index()]),
                Trigger::AllUsed(all) => all.iter().all(|variable| self.usage.variables[variable.index()]),
                Trigger::AnyUsed(any) => any.iter().any(|variable| self.usage.variables[variable.index()]),
            };
            let latent = module.latent_errors.iter().find(|(trigger, _)| counts(trigger)).map(|(_, error)| error);
            latent.or(suspects.iter().find(|(expr, _)| reached[expr.index()]).map(|(_, error)| error)).cloned()
        };
        if !self.chooses_objects && first_error(&self.seen).is_none() {
            return Ok(());
        }
        match reached_expressions(module, entry) {
            Ok(reached) => first_error(&reached).map_or(Ok(()), Err),
            Err(error) if error.code == Code::NotConstant => Err(error),
            // Too large to be sure about.
            Err(_) => Ok(()),
        }
    }

    /// Whether this is a literal zero, or a variable that starts as one and is never written to.
    fn is_zero(&self, value: ExprId) -> bool {
        let kind = |value| self.module.expressions[self.module.uncast(value)].kind;
        let ExprKind::Variable(id) = kind(value) else { return kind(value) == ExprKind::Constant(0) };
        let variable = &self.module.variables[id];
        !self.written[id.index()]
            && matches!(variable.storage, Storage::Local | Storage::Static)
            && variable.init.map_or(variable.storage == Storage::Static, |init| kind(init) == ExprKind::Constant(0))
    }

    fn run(mut self, entry: FunctionId) -> Result<Self, Diagnostic> {
        self.enter(entry, self.module.functions[entry].span)?;
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Block([first, rest @ ..], function) => {
                    self.tasks.push(Task::Block(rest, function));
                    self.statement(first, function);
                }
                Task::Expression(id) if !std::mem::replace(&mut self.seen[id.index()], true) => {
                    self.expression(id, &self.module.expressions[id]);
                }
                Task::Enter(id, call) => self.enter(id, call)?,
                Task::Leave(id) => {
                    self.visits[id.index()] = Visit::Done;
                    self.finished.push(id);
                }
                Task::Block(..) | Task::Expression(_) => {}
            }
        }
        Ok(self)
    }

    fn enter(&mut self, id: FunctionId, call: Span) -> Result<(), Diagnostic> {
        let function = &self.module.functions[id];
        let visit = self.visits[id.index()];
        match function.callable_body(call, matches!(visit, Visit::Open))? {
            _ if matches!(visit, Visit::Done) => Ok(()),
            body if function.result != Type::Void && reaches_end(self.module, body) => {
                let message = format!("`{}` does not return a value on every path", function.name);
                Err(Diagnostic::error(Code::InvalidControlFlow, function.span, message)
                    .hint("end it with a `return`, even after a `discard`"))
            }
            body => {
                self.visits[id.index()] = Visit::Open;
                self.tasks.extend([Task::Leave(id), Task::Block(body, function.span)]);
                Ok(())
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement, function: Span) {
        let block = |block: &'a Vec<Statement>| Task::Block(block, function);
        let first = match statement {
            Statement::Declare(variable) => self.module.variables[*variable].init,
            Statement::Evaluate(expr) => Some(*expr),
            Statement::Return(value) => *value,
            Statement::If { condition, then, otherwise } => {
                let known = self.folds_conditions.then(|| constant_condition(self.module, *condition)).flatten();
                self.tasks.extend((known != Some(true)).then(|| block(otherwise)));
                self.tasks.extend((known != Some(false)).then(|| block(then)));
                Some(*condition)
            }
            Statement::Loop(repeated) => {
                self.tasks.extend(repeated.step.map(Task::Expression));
                self.tasks.push(block(&repeated.body));
                repeated.condition
            }
            Statement::Switch { selector, cases } => {
                self.tasks.extend(cases.iter().rev().map(|case| block(&case.body)));
                Some(*selector)
            }
            Statement::Discard => {
                self.usage.discard.get_or_insert(function);
                None
            }
            Statement::Break | Statement::Continue => None,
        };
        self.tasks.extend(first.map(Task::Expression));
    }

    fn expression(&mut self, id: ExprId, expr: &Expr) {
        let (module, Usage { derivative, discard, .. }) = (self.module, &mut self.usage);
        match expr.kind {
            ExprKind::Variable(variable) => self.mention(variable),
            ExprKind::Call(function) => {
                self.tasks.push(Task::Enter(function, expr.span));
                let arguments = module.functions[function].parameters.iter().zip(&expr.operands);
                let outputs = arguments.filter(|(parameter, _)| module.variables[**parameter].storage.is_output());
                outputs.for_each(|(_, &argument)| self.write(argument));
            }
            ExprKind::Index => self.check_index(id, expr.operands[0], expr.operands[1]),
            ExprKind::Select => self.chooses_objects |= module.types.has_objects(expr.ty),
            ExprKind::Intrinsic(Intrinsic::Clip) => *discard = discard.or(Some(expr.span)),
            kind if kind.takes_derivatives() => *derivative = derivative.or(Some(expr.span)),
            ExprKind::Assign | ExprKind::Update { .. } => self.write(expr.operands[0]),
            _ => {}
        }
        if let ExprKind::Binary(op) | ExprKind::Update { op, .. } = expr.kind
            && matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
            && module.expressions[expr.operands[1]].ty.kind().is_some_and(|kind| !kind.is_float())
        {
            self.divisions.push((id, expr.operands[1]));
        }
        self.tasks.extend(expr.operands.iter().rev().copied().map(Task::Expression));
    }

    fn mention(&mut self, id: VariableId) {
        let variable = &self.module.variables[id];
        self.usage.variables[id.index()] = true;
        self.chooses_objects |= matches!(variable.declared.ty, Type::Object(..))
            && (variable.storage == Storage::Static || (variable.storage == Storage::Local && variable.init.is_none()));
    }

    fn write(&mut self, target: ExprId) {
        if let Some(variable) = self.module.root_variable(target) {
            self.written[variable.index()] = true;
        }
    }

    fn check_index(&mut self, id: ExprId, owner: ExprId, index: ExprId) {
        let (expressions, types) = (&self.module.expressions, &self.module.types);
        let (ty, mut index) = (expressions[owner].ty, &expressions[index]);
        if index.kind == ExprKind::Cast && expressions[index.operands[0]].ty == Type::UINT {
            index = &expressions[index.operands[0]];
        }
        match (index.kind, types.indexed(ty)) {
            (ExprKind::Constant(bits), Some((_, length))) if bits as usize >= length => {
                let message = format!("index {} is outside `{}`", bits as i32, types.name(ty));
                let error = Diagnostic::error(Code::IndexOutOfBounds, index.span, message);
                self.suspects.push((id, error.hint(format!("indices run from 0 to {}", length - 1))));
            }
            (ExprKind::Constant(_), _) => {}
            _ => self.chooses_objects |= types.has_objects(ty),
        }
    }
}
