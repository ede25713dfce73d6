//! A stage that tells what it does, by an [`Intrinsic::Trace`] at each [`Site`].

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shadelab_source::{Diagnostic, Span, Symbol};

use super::{Wrapper, plain_stage};
use crate::{
    BinaryOp, Block, Expr, ExprId, ExprKind, FunctionId, Intrinsic, Kind, Loop, Module, Role, Shape, Stage, Statement,
    Storage, Type, VariableId,
};

/// A variable with more components than this, which is a table, is told only where its elements are used.
const MAX_TOLD: usize = 256;

/// A place in the source that tells some values each time that it runs.
#[derive(Clone, Debug)]
pub struct Site {
    pub event: Event,
    pub span: Span,
    pub leaves: Vec<Leaf>,
    /// Whether it is in a side of `?:`, which is computed even if it is not taken.
    pub is_tentative: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Event {
    /// An invocation starts, with the system values that were asked for.
    Begin,
    /// A function starts, with its arguments.
    Enter(Symbol),
    /// A call has ended, with its result and its `out` arguments.
    Leave,
    /// A function reads this uniform somewhere.
    Uniform,
    Store,
    /// The result of an operation on floats.
    Compute,
    Return,
    If,
    Switch,
    LoopStart,
    /// A loop's body starts, with the counter if there is one.
    Pass,
    LoopEnd,
    Clip,
    /// It has no place of its own, so its span is that of the code before it.
    Discard,
}

/// A scalar, vector or matrix among the values of a site.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// Such as `i.uv`. A value that is in no variable has an empty name, or just the path inside it.
    pub name: String,
    pub kind: Kind,
    pub shape: Shape,
    /// Where its components start among the site's.
    pub first: usize,
}

/// A copy of a stage that traces. Its sites are added to `sites`, and numbered by their places there.
///
/// A vertex or fragment stage gets the further inputs that `system_values` has the semantics and types of.
pub fn trace(stage: &Stage, system_values: &[(&str, Type)], sites: &mut Vec<Site>) -> Result<Stage, Diagnostic> {
    let mut tracer = Tracer {
        module: Module::clone(&stage.module),
        sites,
        called: FxHashSet::default(),
        waiting: Vec::new(),
        uniforms: Vec::new(),
        latest: Span::NONE,
    };
    let (entry, mut interface) = (tracer.entry(stage.entry, system_values), stage.interface.clone());
    if let Role::Hull(hull) = &mut interface.role {
        hull.constant_function = tracer.entry(hull.constant_function, &[]);
    }
    for (id, variable) in stage.module.variables.iter().filter(|(_, own)| own.storage == Storage::Static) {
        tracer.module.variables[id].init = variable.init.map(|init| tracer.expression(init));
    }
    while let Some(function) = tracer.waiting.pop() {
        tracer.function(function);
    }
    match interface.role {
        Role::Plain => plain_stage(tracer.module, entry),
        _ => Ok(Stage { module: Arc::new(tracer.module), entry, interface }),
    }
}

struct Tracer<'a> {
    module: Module,
    sites: &'a mut Vec<Site>,
    called: FxHashSet<FunctionId>,
    /// Those of the called functions that have not been rewritten yet.
    waiting: Vec<FunctionId>,
    /// Those that the current function reads.
    uniforms: Vec<VariableId>,
    latest: Span,
}

impl Tracer<'_> {
    fn entry(&mut self, entry: FunctionId, system_values: &[(&str, Type)]) -> FunctionId {
        let mut wrapper = Wrapper::new(&mut self.module, entry);
        let add = |&(semantic, ty)| wrapper.parameter(&mut self.module, Storage::In, ty, semantic);
        let added: Vec<_> = system_values.iter().map(add).collect();
        let begin = self.tell_variables(Event::Begin, wrapper.function.span, &added);
        let call = self.module.variables[wrapper.result].init;
        self.module.variables[wrapper.result].init = call.map(|call| self.expression(call));
        wrapper.finish(&mut self.module, Some(begin), None)
    }

    fn function(&mut self, id: FunctionId) {
        let function = &mut self.module.functions[id];
        let (name, span, mut parameters) = (function.name, function.span, function.parameters.clone());
        let Some(body) = function.body.take() else { return };
        self.uniforms.clear();
        self.latest = span;
        let body = self.block(body);
        parameters.retain(|&parameter| self.module.variables[parameter].storage != Storage::Out);
        let mut start = vec![self.tell_variables(Event::Enter(name), span, &parameters)];
        for uniform in std::mem::take(&mut self.uniforms) {
            start.push(self.tell_variables(Event::Uniform, self.module.variables[uniform].declared.span, &[uniform]));
        }
        self.module.functions[id].body = Some(start.into_iter().map(Statement::Evaluate).chain(body).collect());
    }

    fn block(&mut self, block: Block) -> Block {
        let mut traced = Block::with_capacity(block.len());
        for mut statement in block {
            match &mut statement {
                Statement::Declare(id) => self.declaration(*id),
                Statement::Evaluate(expr) => *expr = self.effect(*expr),
                Statement::If { condition, then, otherwise } => {
                    *condition = self.tell_value(Event::If, *condition);
                    (*then, *otherwise) = (self.block(std::mem::take(then)), self.block(std::mem::take(otherwise)));
                }
                Statement::Switch { selector, cases } => {
                    *selector = self.tell_value(Event::Switch, *selector);
                    cases.iter_mut().for_each(|case| case.body = self.block(std::mem::take(&mut case.body)));
                }
                Statement::Loop(repeated) => {
                    let [start, end] = self.repeat(repeated).map(Statement::Evaluate);
                    traced.extend([start, statement, end]);
                    continue;
                }
                Statement::Return(value) => *value = value.map(|value| self.tell_value(Event::Return, value)),
                Statement::Discard => traced.push(Statement::Evaluate(self.tell(Event::Discard, self.latest, &[]))),
                Statement::Break | Statement::Continue => {}
            }
            traced.push(statement);
        }
        traced
    }

    fn declaration(&mut self, id: VariableId) {
        let variable = &self.module.variables[id];
        let (name, span, Some(init)) = (variable.declared.name, variable.declared.span, variable.init) else { return };
        let value = self.expression(init);
        let is_told = self.is_told(id);
        self.module.variables[id].init =
            Some(if is_told { self.tell(Event::Store, span, &[(name.to_string(), value)]) } else { value });
    }

    /// Gives what tells of the loop's start and of its end. A counter is told with each pass, and not as it steps.
    fn repeat(&mut self, repeated: &mut Loop) -> [ExprId; 2] {
        let expressions = &self.module.expressions;
        let counter = repeated.step.and_then(|step| match expressions[step] {
            Expr { kind: ExprKind::Update { .. }, ref operands, .. } => match expressions[operands[0]].kind {
                ExprKind::Variable(counter) => Some(counter),
                _ => None,
            },
            _ => None,
        });
        self.latest = repeated.span;
        repeated.condition = repeated.condition.map(|condition| self.expression(condition));
        repeated.step =
            repeated.step.map(|step| if counter.is_some() { self.operands(step) } else { self.effect(step) });
        let pass = self.tell_variables(Event::Pass, repeated.span, counter.as_slice());
        repeated.body = self.block(std::mem::take(&mut repeated.body));
        repeated.body.insert(0, Statement::Evaluate(pass));
        [Event::LoopStart, Event::LoopEnd].map(|event| self.tell(event, repeated.span, &[]))
    }

    /// An expression whose value is not used, so that `i++` can tell the new one.
    fn effect(&mut self, id: ExprId) -> ExprId {
        let mut expr = self.module.expressions[id].clone();
        match &mut expr.kind {
            ExprKind::Update { gives_old, .. } => *gives_old = false,
            ExprKind::Sequence => {
                expr.operands.iter_mut().for_each(|operand| *operand = self.effect(*operand));
                return self.module.expressions.add(expr);
            }
            _ => {}
        }
        let id = self.module.expressions.add(expr);
        self.expression(id)
    }

    fn expression(&mut self, original: ExprId) -> ExprId {
        let (id, Expr { kind, operands, ty, span }) =
            (self.operands(original), self.module.expressions[original].clone());
        self.latest = span;
        match kind {
            ExprKind::Variable(variable) => {
                let is_uniform = self.module.variables[variable].storage == Storage::Uniform && ty.numeric().is_some();
                self.uniforms.extend((is_uniform && !self.uniforms.contains(&variable)).then_some(variable));
                id
            }
            ExprKind::Assign | ExprKind::Update { .. } => {
                let Some(name) = self.place_name(operands[0]) else { return id };
                let suffix = match kind {
                    ExprKind::Update { gives_old: true, op: BinaryOp::Add } => "++",
                    ExprKind::Update { gives_old: true, .. } => "--",
                    _ => "",
                };
                self.tell(Event::Store, span, &[(name + suffix, id)])
            }
            ExprKind::Call(function) => {
                self.waiting.extend(self.called.insert(function).then_some(function));
                let arguments = self.module.functions[function].parameters.iter().zip(operands);
                let written = arguments.filter(|(parameter, _)| self.module.variables[**parameter].storage.is_output());
                let places =
                    written.map(|(_, argument)| self.module.uncast(argument)).filter(|&own| self.is_fixed(own));
                let named = places.filter_map(|place| Some((self.place_name(place)?, place)));
                let values: Vec<_> = [(String::new(), id)].into_iter().chain(named).collect();
                self.tell(Event::Leave, span, &values)
            }
            ExprKind::Intrinsic(Intrinsic::Clip) => {
                let tested = self.module.expressions[id].operands[0];
                self.module.expressions[id].operands[0] = self.tell(Event::Clip, span, &[(String::new(), tested)]);
                id
            }
            ExprKind::Binary(_) | ExprKind::Select | ExprKind::Intrinsic(_) | ExprKind::Texture(_)
                if ty.kind().is_some_and(Kind::is_float) =>
            {
                self.tell(Event::Compute, span, &[(String::new(), id)])
            }
            _ => id,
        }
    }

    /// A copy of an expression whose operands trace. A product stays right inside its sum, where it is fused.
    fn operands(&mut self, id: ExprId) -> ExprId {
        let mut expr = self.module.expressions[id].clone();
        let is_sum = matches!(expr.kind, ExprKind::Binary(op) | ExprKind::Update { op, .. }
            if matches!(op, BinaryOp::Add | BinaryOp::Subtract));
        let mut sides = self.sites.len();
        for (index, operand) in expr.operands.iter_mut().enumerate() {
            let is_fused = is_sum && self.module.expressions[*operand].kind == ExprKind::Binary(BinaryOp::Multiply);
            *operand = if is_fused { self.operands(*operand) } else { self.expression(*operand) };
            sides = if index == 0 { self.sites.len() } else { sides };
        }
        self.sites[sides..].iter_mut().for_each(|site| site.is_tentative |= expr.kind == ExprKind::Select);
        self.module.expressions.add(expr)
    }

    /// Whether a place can be read again with no work and no effect.
    fn is_fixed(&self, id: ExprId) -> bool {
        let Expr { kind, operands, .. } = &self.module.expressions[id];
        let is_constant =
            |&index| matches!(self.module.expressions[self.module.uncast(index)].kind, ExprKind::Constant(_));
        matches!(kind, ExprKind::Variable(_))
            || operands
                .split_first()
                .is_some_and(|(&whole, index)| self.is_fixed(whole) && index.iter().all(is_constant))
    }

    fn is_told(&self, id: VariableId) -> bool {
        let variable = &self.module.variables[id];
        !variable.is_temporary && self.module.types.components(variable.declared.ty) <= MAX_TOLD
    }

    /// As it would be written, whatever macros it came from.
    fn place_name(&self, id: ExprId) -> Option<String> {
        let expressions = &self.module.expressions;
        let expr = &expressions[id];
        if let ExprKind::Variable(variable) = expr.kind {
            return self.is_told(variable).then(|| self.module.variables[variable].declared.name.to_string());
        }
        let &first = expr.operands.first()?;
        let whole = match expressions[first].kind {
            ExprKind::Variable(table) if expr.kind == ExprKind::Index => {
                self.module.variables[table].declared.name.to_string()
            }
            _ => self.place_name(first)?,
        };
        Some(match (expr.kind, expressions[first].ty) {
            (ExprKind::Field(field), Type::Struct(owner)) => {
                format!("{whole}.{}", self.module.types[owner].fields[field as usize].name)
            }
            (ExprKind::Swizzle(swizzle), Type::Numeric(_, shape)) => {
                let spell = |&component: &u8| match shape {
                    Shape::Matrix(_, columns) => format!("_m{}{}", component / columns, component % columns),
                    _ => ["x", "y", "z", "w"][usize::from(component)].to_owned(),
                };
                format!("{whole}.{}", String::from_iter(swizzle.components().iter().map(spell)))
            }
            (ExprKind::Index, _) => match expressions[self.module.uncast(expr.operands[1])].kind {
                ExprKind::Constant(index) => format!("{whole}[{index}]"),
                ExprKind::Variable(index) => format!("{whole}[{}]", self.module.variables[index].declared.name),
                _ => format!("{whole}[...]"),
            },
            (ExprKind::Cast, _) => whole,
            _ => return None,
        })
    }

    fn tell_value(&mut self, event: Event, id: ExprId) -> ExprId {
        let (span, value) = (self.module.expressions[id].span, self.expression(id));
        self.tell(event, span, &[(String::new(), value)])
    }

    fn tell_variables(&mut self, event: Event, span: Span, variables: &[VariableId]) -> ExprId {
        let told: Vec<_> = variables.iter().copied().filter(|&variable| self.is_told(variable)).collect();
        let named = |id| (self.module.variables[id].declared.name.to_string(), self.module.read(id));
        let values: Vec<_> = told.into_iter().map(named).collect();
        self.tell(event, span, &values)
    }

    /// An expression that tells some named values, and gives the first.
    fn tell(&mut self, event: Event, span: Span, values: &[(String, ExprId)]) -> ExprId {
        let (mut leaves, mut first) = (Vec::new(), 0);
        for (name, value) in values {
            self.split(name.clone(), self.module.expressions[*value].ty, &mut first, &mut leaves);
        }
        let number = self.module.add(ExprKind::Constant(self.sites.len() as u32), &[], Type::UINT, span);
        self.sites.push(Site { event, span, leaves, is_tentative: false });
        let operands: Vec<_> = [number].into_iter().chain(values.iter().map(|(_, value)| *value)).collect();
        let ty = operands.get(1).map_or(Type::Void, |&value| self.module.expressions[value].ty);
        self.module.add(ExprKind::Intrinsic(Intrinsic::Trace), &operands, ty, span)
    }

    fn split(&self, name: String, ty: Type, first: &mut usize, leaves: &mut Vec<Leaf>) {
        let types = &self.module.types;
        match ty {
            Type::Struct(id) => types[id]
                .fields
                .iter()
                .for_each(|field| self.split(format!("{name}.{}", field.name), field.ty, first, leaves)),
            Type::Array(element, length) => {
                (0..length).for_each(|index| self.split(format!("{name}[{index}]"), types[element], first, leaves))
            }
            _ => {
                leaves.extend(ty.numeric().map(|(kind, shape)| Leaf { name, kind, shape, first: *first }));
                *first += types.components(ty);
            }
        }
    }
}
