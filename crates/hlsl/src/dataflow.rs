//! Warnings that come from following values through each function, once and in the order of its text.
//!
//! A component counts as written if any statement so far may write it, so a warning is about something that is wrong on
//! every path. What FXC finds only on some paths is left alone.

use rustc_hash::FxHashSet;
use shadelab_ir::{
    BinaryOp, ExprId, ExprKind, Field, FunctionId, Intrinsic, Loop, Module, Shape, Statement, Storage, Type, VariableId,
};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span};

/// A bit for each component. Larger variables are not followed.
type Components = u128;
/// How many unwritten fields a message names.
const MAX_NAMED: usize = 6;

/// `functions` has each after those that it calls, and so the entry point last.
pub fn warn(module: &Module, functions: &[FunctionId], warnings: &mut Diagnostics) {
    let mut flow = Flow {
        module,
        unwritten: vec![0; module.variables.len()],
        varies: vec![false; module.variables.len()],
        with_derivatives: FxHashSet::default(),
        derivative: None,
        pending: Vec::new(),
        loops: 0,
        entry: None,
        warnings,
    };
    for &id in functions {
        flow.entry = functions.last().copied().filter(|&last| last == id);
        flow.function(id);
    }
}

struct Flow<'a> {
    module: &'a Module,
    unwritten: Vec<Components>,
    /// Whether each variable is known to differ from pixel to pixel.
    varies: Vec<bool>,
    with_derivatives: FxHashSet<FunctionId>,
    /// The latest in this function or loop.
    derivative: Option<Span>,
    /// Reads of what is unwritten. Inside a loop, a later statement may yet write it for the next pass.
    pending: Vec<(Read, Use)>,
    loops: usize,
    /// This function, if it is the entry point.
    entry: Option<FunctionId>,
    warnings: &'a mut Diagnostics,
}

#[derive(Clone, Copy)]
struct Read {
    variable: VariableId,
    components: Components,
    span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// Wrong if none of it is written.
    Operand,
    /// Wrong if any of it is unwritten.
    Output,
}

fn run(first: usize, count: usize) -> Components {
    Components::MAX.unbounded_shr(Components::BITS.saturating_sub(count as u32)).unbounded_shl(first as u32)
}

impl Flow<'_> {
    fn function(&mut self, id: FunctionId) {
        let (module, function) = (self.module, &self.module.functions[id]);
        for &parameter in &function.parameters {
            match module.variables[parameter].storage {
                Storage::Out => self.clear(parameter),
                storage => self.varies[parameter.index()] = self.entry.is_some() && storage != Storage::Uniform,
            }
        }
        self.block(function.body.as_deref().unwrap_or_default());
        if self.derivative.take().is_some() {
            self.with_derivatives.insert(id);
        }
        for &variable in &function.parameters {
            let span = module.variables[variable].declared.span;
            self.note(Read { variable, components: Components::MAX, span }, Use::Output);
        }
    }

    fn clear(&mut self, variable: VariableId) {
        let (types, ty) = (&self.module.types, self.module.variables[variable].declared.ty);
        if types.components(ty) <= Components::BITS as usize && !types.has_objects(ty) {
            self.unwritten[variable.index()] = run(0, types.components(ty));
        }
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            match statement {
                Statement::Declare(id) => match &self.module.variables[*id] {
                    variable if let Some(init) = variable.init => self.varies[id.index()] = self.expression(init),
                    // It starts as zero.
                    variable if variable.is_temporary => {}
                    _ => self.clear(*id),
                },
                Statement::Return(Some(value)) if self.entry.is_some() => self.output(*value),
                Statement::Evaluate(expr) | Statement::Return(Some(expr)) => _ = self.expression(*expr),
                Statement::If { condition, then, otherwise } => {
                    self.expression(*condition);
                    self.block(then);
                    self.block(otherwise);
                }
                Statement::Loop(repeated) => self.repeat(repeated),
                Statement::Switch { selector, cases } => {
                    self.expression(*selector);
                    cases.iter().for_each(|case| self.block(&case.body));
                }
                Statement::Return(None) | Statement::Break | Statement::Continue | Statement::Discard => {}
            }
            // An `#if` often leaves a `return` in front of code that is meant for other variants.
            if matches!(statement, Statement::Return(_)) {
                break;
            }
        }
    }

    fn repeat(&mut self, repeated: &Loop) {
        let before = self.derivative.take();
        self.loops += 1;
        self.block(&repeated.body);
        repeated.step.into_iter().for_each(|step| _ = self.expression(step));
        let is_unbounded = repeated.condition.is_some_and(|condition| self.is_unbounded(condition));
        self.loops -= 1;
        for (read, how) in std::mem::take(&mut self.pending) {
            self.note(read, how);
        }
        if let Some(span) = self.derivative.filter(|_| is_unbounded) {
            let message = "this needs derivatives, in a loop that each pixel runs its own number of times";
            let warning =
                Diagnostic::warning(Code::GradientInLoop, span, message).note(repeated.span, "the loop is here");
            self.warnings.push(warning.hint(
                "FXC tries to unroll such a loop, and fails if it cannot; bound it with `[unroll(n)]`, \
                 or read with `tex2Dlod` or `tex2Dgrad`",
            ));
        }
        self.derivative = self.derivative.or(before);
    }

    /// Whether every term of a loop's condition differs from pixel to pixel.
    fn is_unbounded(&mut self, condition: ExprId) -> bool {
        let expr = &self.module.expressions[condition];
        match expr.kind {
            ExprKind::Binary(BinaryOp::And) => {
                self.is_unbounded(expr.operands[0]) & self.is_unbounded(expr.operands[1])
            }
            _ => self.expression(condition),
        }
    }

    /// Says whether the value is known to differ from pixel to pixel.
    fn expression(&mut self, id: ExprId) -> bool {
        let (module, expr) = (self.module, &self.module.expressions[id]);
        if expr.kind.takes_derivatives() {
            self.derivative = Some(expr.span);
        }
        match expr.kind {
            ExprKind::Variable(_) | ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_) => {
                let (read, varies) = self.place(id);
                // A struct may be copied before it is filled.
                read.into_iter().filter(|_| expr.ty.numeric().is_some()).for_each(|read| self.note(read, Use::Operand));
                varies
            }
            ExprKind::Assign | ExprKind::Update { .. } => {
                let (varies, (target, varied)) = (self.expression(expr.operands[1]), self.place(expr.operands[0]));
                target
                    .into_iter()
                    .filter(|_| expr.kind != ExprKind::Assign)
                    .for_each(|read| self.note(read, Use::Operand));
                self.write(target, varies || varied);
                varies
            }
            ExprKind::Intrinsic(Intrinsic::StreamAppend) => {
                self.output(expr.operands[1]);
                false
            }
            ExprKind::Call(function) => {
                if self.with_derivatives.contains(&function) {
                    self.derivative = Some(expr.span);
                }
                // The callee may never read what it is given.
                for (&parameter, &argument) in module.functions[function].parameters.iter().zip(&expr.operands) {
                    if module.root_variable(argument).is_some() {
                        let (target, _) = self.place(module.uncast(argument));
                        self.write(target.filter(|_| module.variables[parameter].storage.is_output()), false);
                    } else if module.variables[parameter].init != Some(argument) {
                        self.expression(argument);
                    }
                }
                false
            }
            kind => {
                let any = expr.operands.iter().fold(false, |any, &operand| self.expression(operand) | any);
                // FXC works out the range of a value that has been limited, and may unroll by that.
                any && !matches!(kind, ExprKind::Intrinsic(Intrinsic::Min | Intrinsic::Clamp | Intrinsic::Saturate))
            }
        }
    }

    /// The components that an expression stands for, or with an index that is no literal may stand for.
    fn place(&mut self, id: ExprId) -> (Option<Read>, bool) {
        let (types, expr) = (&self.module.types, &self.module.expressions[id]);
        let (size, span) = (types.components(expr.ty), expr.span);
        let (whole, varies) = match expr.kind {
            ExprKind::Variable(variable) => {
                return (Some(Read { variable, components: run(0, size), span }), self.varies[variable.index()]);
            }
            _ if self.module.is_part(expr) => self.place(expr.operands[0]),
            _ => return (None, self.expression(id)),
        };
        let index = expr.operands.get(1).map(|&index| (self.expression(index), self.module.expressions[index].kind));
        let Some(whole) = whole.filter(|whole| self.unwritten[whole.variable.index()] != 0) else {
            return (whole, varies);
        };
        let (first, owner) = (whole.components.trailing_zeros() as usize, self.module.expressions[expr.operands[0]].ty);
        let is_plain = whole.components == run(first, types.components(owner))
            && !matches!(self.module.expressions[expr.operands[0]].kind, ExprKind::Swizzle(_));
        let components = match (expr.kind, owner, index) {
            _ if !is_plain => whole.components,
            (ExprKind::Field(field), Type::Struct(owner), _) => run(first + types.offset(owner, field), size),
            (ExprKind::Swizzle(picked), ..) => {
                picked.components().iter().fold(0, |all, &at| all | run(first + usize::from(at), 1))
            }
            (.., Some((_, ExprKind::Constant(at)))) if (at as usize) < types.components(owner) => {
                run(first + at as usize * size, size)
            }
            _ => whole.components,
        };
        (Some(Read { components, span, ..whole }), varies)
    }

    fn write(&mut self, target: Option<Read>, varies: bool) {
        if let Some(Read { variable, components, .. }) = target {
            self.unwritten[variable.index()] &= !components;
            // One field says nothing of the others.
            self.varies[variable.index()] |= varies && self.module.variables[variable].declared.ty.numeric().is_some();
        }
    }

    fn output(&mut self, value: ExprId) {
        match self.module.expressions[value].kind {
            ExprKind::Variable(_) => self.place(value).0.into_iter().for_each(|read| self.note(read, Use::Output)),
            _ => _ = self.expression(value),
        }
    }

    fn note(&mut self, read: Read, how: Use) {
        let missing = self.unwritten[read.variable.index()] & read.components;
        if missing == 0 || (how == Use::Operand && missing != read.components) {
            return;
        }
        if self.loops > 0 {
            return self.pending.push((read, how));
        }
        let declared = &self.module.variables[read.variable].declared;
        let mut names = Vec::new();
        self.name_parts(declared, &declared.name, missing, &mut names);
        let more = if names.len() > MAX_NAMED { " and more" } else { "" };
        let names = format!("{}{more}", names[..names.len().min(MAX_NAMED)].join(", "));
        self.warnings.push(match how {
            Use::Operand => Diagnostic::warning(
                Code::UninitializedVariable,
                read.span,
                format!("{names} is read before it is given a value"),
            )
            .hint("it is zero here, and may be anything on a GPU"),
            Use::Output => Diagnostic::warning(
                Code::IncompleteOutput,
                read.span,
                format!("this output is not completely initialised: nothing is written to {names}"),
            )
            .hint(format!(
                "write it, or start with `{} = ({})0`",
                declared.name,
                self.module.types.name(declared.ty)
            )),
        });
        // One warning is enough.
        self.unwritten[read.variable.index()] &= !missing;
    }

    fn name_parts(&self, whole: &Field, path: &str, missing: Components, names: &mut Vec<String>) {
        let types = &self.module.types;
        let size = types.components(whole.ty);
        match whole.ty {
            _ if missing & run(0, size) == 0 => {}
            Type::Struct(id) if missing & run(0, size) != run(0, size) => {
                for (field, index) in types[id].fields.iter().zip(0..) {
                    let rest = missing.unbounded_shr(types.offset(id, index) as u32);
                    self.name_parts(field, &format!("{path}.{}", field.name), rest, names);
                }
            }
            Type::Numeric(_, Shape::Vector(_)) if missing & run(0, size) != run(0, size) => {
                let letters: String = "xyzw"
                    .chars()
                    .take(size)
                    .zip(0..)
                    .filter(|(_, at)| missing >> at & 1 == 1)
                    .map(|(letter, _)| letter)
                    .collect();
                names.push(format!("`{path}.{letters}`"));
            }
            _ => names.push(format!("`{path}`")),
        }
    }
}
