//! Variables and their first values.

use shadelab_ir::{ExprId, ExprKind, Field, Object, Statement, Storage, Type, Variable, VariableId};
use shadelab_source::{Code, Diagnostic};

use super::Checker;
use super::modifiers::is_primitive;
use crate::ast::{self, Declaration, Declarator, Modifiers, Name};
use crate::token::Modifier;
use crate::{Fallible, MAX_NESTING};

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Global,
    Local,
    LoopHeader,
}

impl Checker<'_> {
    pub(super) fn declare_variable(&mut self, id: VariableId, is_loop_counter: bool) {
        let Field { name, span, .. } = self.module.variables[id].declared;
        if let Some(first) = self.variables.declare(name, span, id, is_loop_counter) {
            self.redefinition(Name { value: name, span }, first.span);
        }
    }

    /// The values of an initialiser, with nested lists flattened.
    fn list_values(&mut self, init: ast::ExprId, values: &mut Vec<ExprId>) -> Fallible<()> {
        match &self.ast.expressions[init].value {
            ast::ExprKind::List(items) => items.iter().try_for_each(|&item| self.list_values(item, values)),
            _ => self.expression(init).map(|value| values.push(value)),
        }
    }

    pub(super) fn variable(
        &mut self,
        modifiers: Modifiers,
        mut base: Type,
        declarator: &Declarator,
        storage: Storage,
    ) -> Variable {
        let mut values = Vec::new();
        let listed =
            declarator.init.map(|init| self.list_values(init, &mut values).map(|()| &self.ast.expressions[init]));
        let written = listed.and_then(|listed| self.report(listed));
        if written.is_none() && declarator.init.is_some() && declarator.sizes.contains(&None) {
            base = Type::Error;
        }
        let components = values.iter().map(|&value| self.module.types.components(self.ty(value))).sum();
        let declared = self.declared(modifiers, base, declarator, written.map(|_| components));
        self.states(&declarator.states);
        // FXC drops a uniform's list if that holds something of the effect framework.
        let is_effect = |&value: &ExprId| {
            self.object_of(value).is_some()
                && self.module.expressions[value].operands.is_empty()
                && self.module.root_variable(value).is_none()
        };
        let is_effect_type = matches!(declared.ty, Type::Object(Object::Effect, _));
        let is_dropped = storage == Storage::Uniform
            && (is_effect_type || values.iter().any(is_effect))
            && components == self.module.types.components(declared.ty);
        let written = written.filter(|written| !(is_dropped && matches!(written.value, ast::ExprKind::List(_))));
        let init = written.and_then(|written| {
            let init = match written.value {
                ast::ExprKind::List(_) => self.compose(&values, declared.ty, written.span),
                _ => self.convert(values[0], declared.ty),
            };
            self.report(init)
        });
        let (is_const, assembly) = (modifiers.has(Modifier::Const), modifiers.assembly);
        Variable { is_const, init, assembly, ..Variable::new(declared, storage) }
    }

    /// Checks the values in a state block, which are then forgotten.
    pub(super) fn states(&mut self, values: &[ast::ExprId]) {
        let outer = std::mem::replace(&mut self.in_state_block, true);
        let checked = values.iter().try_for_each(|&value| self.list_values(value, &mut Vec::new()));
        self.in_state_block = outer;
        self.report(checked);
    }

    /// Why a variable cannot be declared so, if it cannot.
    fn fault(
        &self,
        variable: &Variable,
        modifiers: Modifiers,
        site: Site,
        declarator: &Declarator,
    ) -> Option<&'static str> {
        let (has, types, ty) = (|modifier| modifiers.has(modifier), &self.module.types, variable.declared.ty);
        let holds = |wanted: fn(&Type) -> bool| types.has_objects(ty) && types.leaves(ty).iter().any(wanted);
        if has(Modifier::In) || has(Modifier::Out) || has(Modifier::InOut) {
            Some("is no parameter, and cannot be `in` or `out`")
        } else if is_primitive(modifiers) {
            Some("is no parameter, and cannot be a primitive")
        } else if has(Modifier::Uniform) && (site != Site::Global || has(Modifier::Static)) {
            Some("is local or `static`, and cannot be `uniform`")
        } else if variable.is_const && site != Site::Global && !has(Modifier::Static) && declarator.init.is_none() {
            Some("is `const`, and needs a value")
        } else if site == Site::Global && holds(|leaf| matches!(leaf, Type::Object(Object::Stream(_), _))) {
            Some("holds a stream, which only a geometry function's parameter can")
        } else if declarator.state_blocks.is_some_and(|count| count != types.components(ty)) {
            Some("needs one state block for each of its components")
        } else if has(Modifier::Static) && holds(|leaf| leaf.numeric().is_some()) {
            Some("is `static`, and cannot hold both numbers and objects")
        } else if matches!(ty, Type::Struct(_)) && holds(|leaf| matches!(leaf, Type::Object(Object::String, _))) {
            Some("is a struct, and cannot hold a string")
        } else if variable.storage == Storage::Uniform
            && !variable.is_const
            && variable.init.is_some_and(|init| self.reads_uniform(init))
        {
            Some("is a uniform, so its value cannot come from another; make it `static`")
        } else {
            None
        }
    }

    fn reads_uniform(&self, value: ExprId) -> bool {
        let mut pending = vec![value];
        for _ in 0..MAX_NESTING {
            let Some(expr) = pending.pop().map(|id| &self.module.expressions[id]) else { break };
            if let ExprKind::Variable(id) = expr.kind
                && let Variable { storage: Storage::Uniform, is_const: false, .. } = self.module.variables[id]
            {
                return true;
            }
            pending.extend(&expr.operands);
        }
        false
    }

    /// A first value that names its own variable, as in `float a = a = 1`, where the name can mean nothing else.
    fn self_reference(&self, declarator: &Declarator) -> Option<ast::ExprId> {
        let (name, init) = (declarator.name.value, declarator.init?);
        let (whole, earlier) = self.ast.expressions.up_to(init).split_last()?;
        let mut parts = earlier
            .iter()
            .rev()
            .take_while(|part| part.span.start >= whole.span.start && part.span.end <= whole.span.end);
        let is_plain = !matches!(whole.value, ast::ExprKind::List(_)) && !declarator.sizes.contains(&None);
        let names_itself = is_plain && parts.any(|part| matches!(part.value, ast::ExprKind::Name(own) if own == name));
        let is_free = || {
            self.function.is_some_and(|own| own.this.is_none())
                && self.resolve(name, |name| self.variables.get(name)).is_none()
        };
        (names_itself && is_free()).then_some(init)
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration, site: Site, block: &mut Vec<Statement>) {
        let (modifiers, base) = self.head(declaration);
        let storage = match site {
            _ if modifiers.has(Modifier::Static) || modifiers.has(Modifier::GroupShared) => Storage::Static,
            Site::Global => Storage::Uniform,
            _ => Storage::Local,
        };
        for declarator in &declaration.declarators {
            let is_variable = storage == Storage::Local && !modifiers.has(Modifier::Const) && !declaration.is_typedef;
            let assigned = is_variable.then(|| self.self_reference(declarator)).flatten();
            let bare = assigned.map(|_| Declarator { init: None, ..declarator.clone() });
            let mut variable = self.variable(modifiers, base, bare.as_ref().unwrap_or(declarator), storage);
            if declaration.is_typedef {
                self.declare_type(declarator.name, variable.declared.ty, Some(modifiers));
                continue;
            }
            variable.is_const |= modifiers.assembly.is_some();
            if let Some(fault) = self.fault(&variable, modifiers, site, declarator) {
                let Name { value: name, span } = declarator.name;
                self.diagnostics.push(Diagnostic::error(Code::InvalidDeclaration, span, format!("`{name}` {fault}")));
            }
            variable.declared.name = self.qualify(declarator.name.value);
            // A `static const` in a function is the same each time that it is reached.
            if site != Site::Global && variable.is_const {
                variable.storage = Storage::Local;
            }
            let is_local = variable.storage == Storage::Local;
            let id = self.add_variable(variable);
            match storage {
                Storage::Uniform => self.place_uniform(id, declarator),
                _ => self.refuse_offset(declarator),
            }
            self.declare_variable(id, site == Site::LoopHeader);
            block.extend(is_local.then_some(Statement::Declare(id)));
            if let Some(value) = assigned {
                let (span, value) = (declarator.name.span, self.expression(value));
                let target = self.read(id, span);
                let assignment = value.and_then(|value| self.assign(target, value, span));
                block.extend(self.report(assignment).map(Statement::Evaluate));
            }
        }
    }
}
