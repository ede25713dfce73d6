//! Copies of a stage for a debugger: one that tells every value, and one that shows a value in place of its colour.
//!
//! Both only add to a [`Module`]. What they add costs nothing while flattening and stays out of the shapes that decide
//! a result's bits, so the copy computes exactly what the stage does.

mod paint;
mod trace;

use std::sync::Arc;

use shadelab_source::{Diagnostic, Symbol, sym};

pub use self::paint::paint;
pub use self::trace::{Event, Leaf, Site, trace};
use crate::{
    Block, ExprId, ExprKind, Field, Function, FunctionId, Interface, Module, Semantic, Stage, Statement, Storage, Type,
    Variable, VariableId,
};

/// A new entry point that calls the old one, with room for more parameters and for code before and after the call.
struct Wrapper {
    function: Function,
    /// Its first value is the call.
    result: VariableId,
}

impl Wrapper {
    fn new(module: &mut Module, entry: FunctionId) -> Self {
        let mut function = Function { body: None, ..module.functions[entry].clone() };
        for parameter in &mut function.parameters {
            *parameter = module.variables.add(module.variables[*parameter].clone());
        }
        let arguments: Vec<_> = function.parameters.iter().map(|&parameter| module.read(parameter)).collect();
        let call = module.add(ExprKind::Call(entry), &arguments, function.result, function.span);
        let declared = Field::new(sym!("result"), function.span, function.result);
        let result = module.variables.add(Variable { init: Some(call), ..Variable::new(declared, Storage::Local) });
        function.locals = vec![result];
        Self { function, result }
    }

    fn parameter(&mut self, module: &mut Module, storage: Storage, ty: Type, semantic: &str) -> VariableId {
        let declared = Field::new(Symbol::new(semantic), self.function.span, ty);
        let declared = Field { semantic: Some(Semantic::parse(semantic)), ..declared };
        let parameter = module.variables.add(Variable::new(declared, storage));
        self.function.parameters.push(parameter);
        parameter
    }

    fn finish(self, module: &mut Module, before: Option<ExprId>, after: Option<ExprId>) -> FunctionId {
        let mut body = Block::from_iter(before.map(Statement::Evaluate));
        body.push(Statement::Declare(self.result));
        body.extend(after.map(Statement::Evaluate));
        body.push(Statement::Return(Some(module.read(self.result))));
        module.functions.add(Function { body: Some(body), ..self.function })
    }
}

/// A vertex or fragment stage.
fn plain_stage(module: Module, entry: FunctionId) -> Result<Stage, Diagnostic> {
    Ok(Stage { interface: Interface::of(&module, entry)?, module: Arc::new(module), entry })
}

impl Module {
    fn read(&mut self, variable: VariableId) -> ExprId {
        let Field { ty, span, .. } = self.variables[variable].declared;
        self.add(ExprKind::Variable(variable), &[], ty, span)
    }
}
