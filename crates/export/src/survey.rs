//! What of a stage matters to its outputs.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_ir::scalar::{LoopGuard, Op, TextureRead};
use shadelab_ir::{
    Block, Dimension, Expr, ExprId, ExprKind, Intrinsic, Module, Object, Stage, Statement, TextureAccess, TextureOp,
    Type, VariableId, Varying, flatten, reached_expressions,
};
use shadelab_source::{Diagnostic, Span};

use crate::{Options, unsupported};

pub struct Survey<'a> {
    pub stage: &'a Stage,
    /// The stage's, with what is known folded in.
    pub module: Arc<Module>,
    pub is_vertex: bool,
    /// In order of declaration.
    pub uniforms: Vec<VariableId>,
    /// In order of first use, each with the channels that are used, as bits.
    pub reads: Vec<(TextureRead, u8)>,
    /// The loops that a result depends on, less those that are known to be short.
    pub loops: FxHashSet<Span>,
    /// Whether it has any, and they are to be stopped if they do not end.
    pub is_guarded: bool,
    /// The variables that are stored to after their declaration.
    pub written: FxHashSet<VariableId>,
    /// The variables for which it makes a difference to know that they are constants.
    pub decisive: FxHashSet<VariableId>,
    inputs: FxHashSet<usize>,
    reached: Vec<bool>,
}

impl<'a> Survey<'a> {
    /// `outputs` are the components that are wanted of a vertex stage. Of a fragment stage, all are.
    pub fn new(stage: &'a Stage, outputs: Option<&[usize]>, options: &Options) -> Result<Self, Diagnostic> {
        let mut module = options.known.apply(&stage.module);
        if !options.for_device {
            expose_buffers(&mut module);
        }
        let reached = reached_expressions(&module, stage.entry)?;
        for (_, expr) in module.expressions.iter().filter(|(id, _)| reached[id.index()]) {
            let what = match expr.kind {
                ExprKind::Intrinsic(Intrinsic::BufferRead) if !options.for_device => {
                    "reading a writable texture, or an element of over 255 numbers,"
                }
                _ => continue,
            };
            return Err(unsupported(expr.span, what));
        }
        let mut program = flatten(&module, stage.entry, shadelab_ir::Options { unroll: false, skip: false })?;
        if let Some(kept) = outputs {
            program.outputs = kept.iter().map(|&output| program.outputs[output]).collect();
        }
        let program = program.optimize();

        let (mut uniforms, mut reads, mut inputs) = (Vec::new(), Vec::<(TextureRead, u8)>::new(), FxHashSet::default());
        for (_, instruction) in program.values.iter() {
            match instruction.op {
                Op::Uniform(uniform) => uniforms.push(uniform.variable),
                Op::Input(input) => drop(inputs.insert(input as usize)),
                Op::Channel(channel) if let Op::Texture(read) = program.values[instruction.operands[0]].op => {
                    match reads.iter_mut().find(|(own, _)| *own == read) {
                        Some((_, channels)) => *channels |= 1 << channel.min(7),
                        None => reads.push((read, 1 << channel.min(7))),
                    }
                }
                _ => {}
            }
        }
        uniforms.sort_unstable_by_key(|variable| variable.index());
        uniforms.dedup();
        let spans = |guards: &[LoopGuard]| FxHashSet::from_iter(guards.iter().map(|guard| guard.span));
        let mut loops = spans(&program.loop_guards());
        if let Some(guarding) = &options.guarding {
            loops = &loops & &spans(&guarding.loops);
        }
        Ok(Self {
            stage,
            is_vertex: outputs.is_some(),
            uniforms,
            reads,
            is_guarded: options.guarding.is_some() && !loops.is_empty(),
            loops,
            written: written(&module),
            decisive: decisive(&module, &reached),
            inputs,
            reached,
            module,
        })
    }

    pub fn span(&self) -> Span {
        self.module.functions[self.stage.entry].span
    }

    pub fn uses(&self, input: &Varying) -> bool {
        input.components.clone().any(|component| self.inputs.contains(&component))
    }

    pub fn used_inputs(&self) -> impl Iterator<Item = &'a Varying> {
        self.stage.interface.inputs.iter().filter(|input| self.uses(input))
    }

    pub fn reaches(&self, expr: ExprId) -> bool {
        self.reached[expr.index()]
    }

    /// Whether constants keep every run away from a statement. One with no expression cannot tell.
    pub fn skips(&self, statement: &Statement) -> bool {
        let first = match statement {
            Statement::Declare(variable) => self.module.variables[*variable].init,
            Statement::Evaluate(expr) | Statement::If { condition: expr, .. } => Some(*expr),
            Statement::Switch { selector, .. } => Some(*selector),
            Statement::Loop(repeated) => repeated.condition.filter(|_| repeated.test_first),
            Statement::Return(value) => *value,
            Statement::Break | Statement::Continue | Statement::Discard => None,
        };
        first.is_some_and(|expr| !self.reaches(expr))
    }

    pub fn never_enters(&self, block: &Block) -> bool {
        let is_bare =
            |own: &&Statement| matches!(own, Statement::Declare(id) if self.module.variables[*id].init.is_none());
        block.iter().find(|statement| !is_bare(statement)).is_some_and(|first| self.skips(first))
    }
}

/// Flattening takes a buffer to be empty. As a texture, it is followed to its declaration and its reads stay unknown.
fn expose_buffers(module: &mut Arc<Module>) {
    let is_read = |(_, expr): &(ExprId, &Expr)| {
        expr.kind == ExprKind::Intrinsic(Intrinsic::BufferRead)
            && matches!(module.expressions[expr.operands[0]].ty, Type::Object(Object::Buffer(_), _))
            && module.types.components(expr.ty) <= u8::MAX.into()
    };
    for id in Vec::from_iter(module.expressions.iter().filter(is_read).map(|(id, _)| id)) {
        let read = &mut Arc::make_mut(module).expressions[id];
        let op = if read.operands.len() == 1 { TextureOp::Size } else { TextureOp::Load };
        read.operands.resize(2, read.operands[0]);
        read.kind = ExprKind::Texture(TextureAccess::new(op, Dimension::D1));
    }
}

/// Each parameter with each argument that it is given.
fn arguments(module: &Module) -> impl Iterator<Item = (VariableId, ExprId)> {
    module.expressions.iter().flat_map(|(_, expr)| {
        let parameters = if let ExprKind::Call(id) = expr.kind { &module.functions[id].parameters[..] } else { &[] };
        parameters.iter().copied().zip(expr.operands.iter().copied())
    })
}

fn written(module: &Module) -> FxHashSet<VariableId> {
    let stores = module.expressions.iter().map(|(_, expr)| expr);
    let stores = stores.filter(|expr| matches!(expr.kind, ExprKind::Assign | ExprKind::Update { .. }));
    let outputs = arguments(module).filter(|(parameter, _)| module.variables[*parameter].storage.is_output());
    let targets = stores.map(|store| store.operands[0]).chain(outputs.map(|(_, argument)| argument));
    targets.filter_map(|target| module.root_variable(target)).collect()
}

/// A constant power is multiplied out, a texel offset must be a constant, and so must a choice among textures.
fn decisive(module: &Module, reached: &[bool]) -> FxHashSet<VariableId> {
    let mut given: FxHashMap<_, Vec<_>> = FxHashMap::default();
    arguments(module).for_each(|(parameter, argument)| given.entry(parameter).or_default().push(argument));
    let seeds =
        module.expressions.iter().filter(|(id, _)| reached[id.index()]).filter_map(|(_, expr)| match expr.kind {
            ExprKind::Intrinsic(Intrinsic::Pow) => expr.operands.last(),
            ExprKind::Texture(access) if access.offset => expr.operands.last(),
            ExprKind::Index if module.types.has_objects(expr.ty) => expr.operands.last(),
            ExprKind::Select if module.types.has_objects(expr.ty) => expr.operands.first(),
            _ => None,
        });
    let (mut pending, mut found): (Vec<_>, _) = (seeds.copied().collect(), FxHashSet::default());
    while let Some(id) = pending.pop() {
        pending.extend(&module.expressions[id].operands);
        if let ExprKind::Variable(variable) = module.expressions[id].kind
            && found.insert(variable)
        {
            pending.extend(given.remove(&variable).into_iter().flatten().chain(module.variables[variable].init));
        }
    }
    found
}
