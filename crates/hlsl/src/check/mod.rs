//! Resolves names, checks types by FXC's rules, and builds the IR as it goes.

mod call;
mod convert;
mod expression;
mod function;
mod index;
mod intrinsic;
mod item;
mod modifiers;
mod object;
mod registers;
mod scope;
mod statement;
mod texture;
mod types;
mod variable;

use rustc_hash::FxHashMap;
use shadelab_ir::{
    Dimension, ExprId, ExprKind, Field, FunctionId, Module, Object, Storage, Trigger, Type, Variable, VariableId,
};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Symbol, sym};
use smallvec::SmallVec;

pub use self::index::{Index, Meaning, index};
pub use self::intrinsic::names as intrinsic_names;
use self::registers::Registers;
use self::scope::Scopes;
use self::types::Extent;
use crate::ast::{Ast, Modifiers};
use crate::{Fallible, fail};

/// How many scalars, fields, overloads and labels checking may go through.
const MAX_WORK: usize = 50_000_000;
/// Checking stops after this many errors, since each looks through every name for a likely one.
const MAX_ERRORS: usize = 100;

/// `noisy` gets the number of each top-level item that has a diagnostic.
pub fn check(ast: &Ast, diagnostics: &mut Diagnostics, noisy: &mut Vec<usize>) -> Module {
    let mut checker = Checker::new(ast, diagnostics);
    for (index, item) in ast.items.iter().enumerate() {
        let earlier = std::mem::take(checker.diagnostics);
        checker.item(item);
        let own = std::mem::replace(checker.diagnostics, earlier);
        noisy.extend((!own.is_empty()).then_some(index));
        checker.diagnostics.extend(own);
    }
    checker.check_free_buffer();
    checker.module
}

struct Checker<'a> {
    ast: &'a Ast,
    module: Module,
    variables: Scopes<VariableId>,
    /// With the modifiers that a `typedef` hands on; a struct has none.
    types: Scopes<(Type, Option<Modifiers>)>,
    /// The overloads of each name. A method's name is `Struct::method`.
    functions: FxHashMap<Symbol, SmallVec<[FunctionId; 2]>>,
    /// Such as `a::b::`.
    namespace: String,
    function: Option<CurrentFunction>,
    /// Of each array, struct and object type.
    extents: FxHashMap<Type, Extent>,
    /// What each derived struct derives from.
    bases: FxHashMap<Type, Type>,
    registers: Registers,
    /// The first `tex2D` or the like on each `sampler` that is declared with no dimension.
    sampler_uses: FxHashMap<VariableId, (Dimension, ExprId)>,
    /// There any name will do.
    in_state_block: bool,
    depth: usize,
    work: usize,
    errors: usize,
    /// Only for an editor.
    index: Option<Box<Index>>,
    diagnostics: &'a mut Diagnostics,
}

#[derive(Clone, Copy)]
struct CurrentFunction {
    id: FunctionId,
    /// The object of a method.
    this: Option<VariableId>,
    can_break: bool,
    can_continue: bool,
    /// With no loop in between.
    is_in_switch: bool,
}

/// Stands for an error that has been reported already, so that one mistake gives one message.
fn already_reported<T>() -> Fallible<T> {
    fail(Code::TypeMismatch, Span::NONE, "")
}

impl<'a> Checker<'a> {
    fn new(ast: &'a Ast, diagnostics: &'a mut Diagnostics) -> Self {
        Self {
            ast,
            module: Module::default(),
            variables: Scopes::default(),
            types: Scopes::default(),
            functions: FxHashMap::default(),
            namespace: String::new(),
            function: None,
            extents: FxHashMap::default(),
            bases: FxHashMap::default(),
            registers: Registers::default(),
            sampler_uses: FxHashMap::default(),
            in_state_block: false,
            depth: 0,
            work: 0,
            errors: 0,
            index: None,
            diagnostics,
        }
    }

    fn report<T>(&mut self, result: Fallible<T>) -> Option<T> {
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        if !error.message.is_empty() {
            self.errors += 1;
            self.diagnostics.push(*error);
        }
        None
    }

    fn has_given_up(&self) -> bool {
        self.work > MAX_WORK || self.errors >= MAX_ERRORS
    }

    /// Counts work, so that no input can make checking slow.
    fn spend(&mut self, work: usize, span: Span) -> Fallible<()> {
        if self.has_given_up() {
            return already_reported();
        }
        self.work += work;
        if self.work > MAX_WORK {
            let message = format!("checking this program takes more than {MAX_WORK} steps");
            self.diagnostics.push(Diagnostic::error(Code::LimitExceeded, span, message));
            return already_reported();
        }
        Ok(())
    }

    fn add(&mut self, kind: ExprKind, operands: &[ExprId], ty: Type, span: Span) -> ExprId {
        self.module.add(kind, operands, ty, span)
    }

    fn ty(&self, expr: ExprId) -> Type {
        self.module.expressions[expr].ty
    }

    fn span(&self, expr: ExprId) -> Span {
        self.module.expressions[expr].span
    }

    fn type_name(&self, expr: ExprId) -> String {
        self.module.types.name(self.ty(expr))
    }

    fn add_variable(&mut self, variable: Variable) -> VariableId {
        let is_local = variable.storage == Storage::Local;
        let id = self.module.variables.add(variable);
        if let Some(function) = self.function.filter(|_| is_local) {
            self.module.functions[function.id].locals.push(id);
        }
        id
    }

    fn read(&mut self, variable: VariableId, span: Span) -> ExprId {
        self.add(ExprKind::Variable(variable), &[], self.module.variables[variable].declared.ty, span)
    }

    fn temporary(&mut self, ty: Type, span: Span) -> VariableId {
        let plain = Variable::new(Field::new(sym!("temporary"), span, ty), Storage::Local);
        self.add_variable(Variable { is_temporary: true, ..plain })
    }

    /// An object that nothing can be read from.
    fn placeholder(&mut self, object: Object, span: Span) -> ExprId {
        let ty = self.module.types.object(object, Type::FLOAT4);
        self.add(ExprKind::Constant(0), &[], ty, span)
    }

    /// Makes it an error for a program to evaluate `expr`.
    fn forbid(&mut self, expr: ExprId, error: Diagnostic) -> ExprId {
        self.module.latent_errors.push((Trigger::AllEvaluated(vec![expr]), error));
        expr
    }

    /// Evaluates `value` once, for `user` to read any number of times.
    fn with_temporary(
        &mut self,
        value: ExprId,
        user: impl FnOnce(&mut Self, ExprId) -> Fallible<Vec<ExprId>>,
    ) -> Fallible<ExprId> {
        let (ty, span) = (self.ty(value), self.span(value));
        let variable = self.temporary(ty, span);
        let held = self.read(variable, span);
        let mut steps = vec![self.add(ExprKind::Assign, &[held, value], ty, span)];
        steps.extend(user(self, held)?);
        Ok(self.add(ExprKind::Sequence, &steps, self.ty(steps[steps.len() - 1]), span))
    }
}
