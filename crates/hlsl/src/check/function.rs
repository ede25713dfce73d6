//! Functions: their parameters, prototypes and bodies.

use shadelab_ir::{
    Attribute, AttributeArgument, Function, FunctionId, Kind, Object, Semantic, Storage, Type, Variable, VariableId,
    evaluate_constant,
};
use shadelab_source::{Code, Diagnostic, Symbol};

use super::{Checker, CurrentFunction};
use crate::ast::{self, Declaration, Name};
use crate::token::Modifier;

impl Checker<'_> {
    fn parameter(&mut self, declaration: &Declaration) -> VariableId {
        let (modifiers, base) = self.head(declaration);
        let has = |modifier| modifiers.has(modifier);
        self.refuse_offset(&declaration.declarators[0]);
        let storage = match (has(Modifier::In) || has(Modifier::InOut), has(Modifier::Out) || has(Modifier::InOut)) {
            (true, true) => Storage::InOut,
            (false, true) => Storage::Out,
            _ if has(Modifier::Uniform) => Storage::Uniform,
            _ => Storage::In,
        };
        let variable = self.variable(modifiers, base, &declaration.declarators[0], storage);
        let is_read_only = has(Modifier::Uniform) || (has(Modifier::Const) && storage == Storage::Out);
        if storage.is_output() && (is_read_only || variable.init.is_some()) {
            let message = "an `out` parameter cannot be `const` or `uniform`, or have a default";
            self.diagnostics.push(Diagnostic::error(Code::InvalidDeclaration, variable.declared.span, message));
        }
        if let Type::Object(Object::String, _) = base {
            self.diagnostics.push(Diagnostic::error(
                Code::InvalidDeclaration,
                variable.declared.span,
                "a parameter cannot be a string",
            ));
        }
        self.module.variables.add(variable)
    }

    /// Declares a function, or finds its prototype. A method gets its object as a first parameter.
    pub(super) fn signature(&mut self, function: &ast::Function, owner: Option<Type>) -> FunctionId {
        let Name { value: name, span } = function.name;
        let this = owner
            .filter(|_| !function.modifiers.has(Modifier::Static))
            .map(|ty| self.module.variables.add(Variable::this(ty, span)));
        let has_default = |parameter: &&Declaration| parameter.declarators[0].init.is_some();
        let after_default =
            function.parameters.iter().skip_while(|own| !has_default(own)).find(|own| !has_default(own));
        if let Some(name) = after_default.map(|parameter| parameter.declarators[0].name) {
            let message = format!("`{}` follows a parameter with a default, and needs one too", name.value);
            self.diagnostics.push(Diagnostic::error(Code::InvalidDeclaration, name.span, message));
        }
        if function.modifiers.has(Modifier::Uniform) {
            self.diagnostics.push(Diagnostic::error(Code::InvalidDeclaration, span, "a function cannot be `uniform`"));
        }
        let declared = Function {
            name: self.qualify(name),
            span,
            result: self.base_type(&function.result),
            parameters: this
                .into_iter()
                .chain(function.parameters.iter().map(|parameter| self.parameter(parameter)))
                .collect(),
            semantic: function.semantic.map(|text| Semantic::parse(&text)),
            attributes: function.attributes.iter().map(|attribute| self.attribute(attribute)).collect(),
            row_major: function.modifiers.has(Modifier::RowMajor),
            locals: Vec::new(),
            body: None,
        };
        let rivals = self.functions.get(&declared.name).map_or(0, |overloads| overloads.len());
        if self.spend(rivals * declared.parameters.len(), span).is_err() {
            return self.module.functions.add(declared);
        }
        let (variables, functions) = (&mut self.module.variables, &mut self.module.functions);
        let overloads = self.functions.entry(declared.name).or_default();
        let shape = |id: &VariableId| (variables[*id].declared.ty, variables[*id].storage.is_output());
        let same =
            |id: &FunctionId| functions[*id].parameters.iter().map(shape).eq(declared.parameters.iter().map(shape));
        let Some(id) = overloads.iter().copied().find(same) else {
            overloads.push(functions.add(declared));
            return overloads[overloads.len() - 1];
        };
        let first = &mut functions[id];
        if first.result != declared.result || (first.body.is_some() && function.body.is_some()) {
            let (first, second) = (first.span, functions.add(declared));
            self.redefinition(function.name, first);
            return second;
        }
        if function.body.is_some() {
            // Defaults stand in the prototype.
            for (&old, &new) in first.parameters.iter().zip(&declared.parameters) {
                variables[new].init = variables[new].init.or(variables[old].init);
            }
            *first = declared;
        }
        id
    }

    fn attribute(&mut self, attribute: &ast::Attribute) -> Attribute {
        let mut argument = |&id: &ast::ExprId| match self.ast.expressions[id].value {
            ast::ExprKind::String(text) => Some(AttributeArgument::Text(text)),
            _ => {
                let value = self.expression(id).and_then(|value| self.with_kind(value, Kind::Float));
                let bits = self.report(value).and_then(|value| evaluate_constant(&self.module, value))?;
                Some(AttributeArgument::Number(f32::from_bits(bits[0])))
            }
        };
        let arguments = attribute.arguments.iter().filter_map(&mut argument).collect();
        Attribute { name: Symbol::new(&attribute.name.value.to_lowercase()), span: attribute.name.span, arguments }
    }

    pub(super) fn function_body(&mut self, function: &ast::Function, id: FunctionId) {
        let Some(statements) = &function.body else { return };
        let parameters = self.module.functions[id].parameters.clone();
        let this = parameters.first().copied().filter(|_| parameters.len() > function.parameters.len());
        // An out-of-line method sees its struct's other methods.
        let own_namespace = self.module.functions[id].name.rsplit_once("::").map(|(path, _)| format!("{path}::"));
        let namespace = std::mem::replace(&mut self.namespace, own_namespace.unwrap_or_default());
        self.function = Some(CurrentFunction { id, this, can_break: false, can_continue: false, is_in_switch: false });
        let body = self.scoped(|this, block| {
            parameters.iter().for_each(|&parameter| this.declare_variable(parameter, false));
            statements.iter().for_each(|statement| this.statement(statement, block));
        });
        (self.function, self.namespace) = (None, namespace);
        let checked = &mut self.module.functions[id];
        if !matches!(checked.result, Type::Void | Type::Error) && !statements.iter().any(has_return) {
            let message = format!("`{}` must return a `{}`", checked.name, self.module.types.name(checked.result));
            self.diagnostics.push(Diagnostic::error(Code::InvalidControlFlow, checked.span, message));
        }
        checked.body = Some(body);
    }
}

fn has_return(statement: &ast::Statement) -> bool {
    match statement {
        ast::Statement::Return(..) => true,
        ast::Statement::Block(inner) | ast::Statement::Switch(_, inner) => inner.iter().any(has_return),
        ast::Statement::If { then, otherwise, .. } => has_return(then) || otherwise.as_deref().is_some_and(has_return),
        ast::Statement::Loop(repeated) => has_return(&repeated.body),
        _ => false,
    }
}
