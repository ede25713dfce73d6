//! What the names in a program stand for, as the checker found it.

use shadelab_ir::{ExprId, ExprKind, FunctionId, Id, Module, Struct, Type, VariableId};
use shadelab_source::{Diagnostics, Span, Spanned, Symbol, sym};

use super::Checker;
use crate::ast::{self, Ast, Name};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Meaning {
    Variable(VariableId),
    Function(FunctionId),
    Field(Id<Struct>, usize),
    /// With the name in its declaration.
    Type(Name, Type),
    /// A swizzle, or a built-in function or method, with the type that it gives.
    BuiltIn(Type),
}

/// There is one even for a program with errors. What has a syntax error is missing from it.
#[derive(Default)]
pub struct Index {
    pub module: Module,
    /// Names where they are declared and used. Uses of types are not among them.
    pub mentions: Vec<(Name, Meaning)>,
    /// What can be named at the [probe](Self::probe), or else at the end: after a dot, the fields and methods.
    pub visible: Vec<(Symbol, Meaning)>,
    /// The type before the probe's dot.
    pub owner: Option<Type>,
    was_probed: bool,
    latest: Option<Type>,
    /// The names of built-in methods to try.
    methods: Vec<Symbol>,
}

impl Index {
    /// The name that asks what could stand in its place. No text can spell it.
    pub(crate) fn probe() -> Symbol {
        sym!("<probe>")
    }
}

pub fn index(ast: &Ast, methods: &[Symbol]) -> Index {
    let mut unused = Diagnostics::default();
    let mut checker = Checker::new(ast, &mut unused);
    checker.index = Some(Box::new(Index { methods: methods.into(), ..Index::default() }));
    ast.items.iter().for_each(|item| checker.item(item));
    let mut index = *checker.index.take().expect("it was put there");
    if !index.was_probed {
        index.visible = checker.visible();
    }
    let module = &checker.module;
    let written = module.variables.iter().filter(|(_, own)| !own.is_temporary && !own.is_this());
    let variables = written.map(|(id, own)| (own.declared.name, own.declared.span, Meaning::Variable(id)));
    let functions = module.functions.iter().map(|(id, own)| (own.name, own.span, Meaning::Function(id)));
    let types = checker.types().chain(checker.extents.keys().flat_map(|&ty| checker.fields_of(ty)));
    let types = types.filter_map(|(name, meaning)| match meaning {
        Meaning::Type(declared, _) => Some((name, declared.span, meaning)),
        Meaning::Field(id, field) => Some((name, module.types[id].fields[field].span, meaning)),
        _ => None,
    });
    let declared = functions.chain(types).chain(variables);
    index.mentions.extend(declared.map(|(value, span, meaning)| (Spanned { value, span }, meaning)));
    Index { module: checker.module, ..index }
}

impl Checker<'_> {
    /// `value` is what an expression came to, unless it has an error.
    #[cold]
    pub(super) fn note(&mut self, written: &ast::Expr, value: Option<ExprId>) {
        let Some(mut index) = self.index.take() else { return };
        let owner = std::mem::replace(&mut index.latest, value.map(|value| self.ty(value)));
        let name = match written.value {
            ast::ExprKind::Name(value) => Some(Name { value, span: written.span }),
            ast::ExprKind::Member(_, name) | ast::ExprKind::Call(name, _) | ast::ExprKind::MethodCall(_, name, _) => {
                Some(name)
            }
            _ => None,
        };
        if name.is_some_and(|name| name.value == Index::probe()) {
            index.was_probed = true;
            (index.visible, index.owner) = match written.value {
                ast::ExprKind::Name(_) => (self.visible(), None),
                _ => (owner.map(|owner| self.members(owner, &index.methods)).unwrap_or_default(), owner),
            };
        }
        index.mentions.extend(name.zip(value).map(|(name, value)| (name, self.meaning(written, name, value))));
        self.index = Some(index);
    }

    fn meaning(&self, written: &ast::Expr, name: Name, value: ExprId) -> Meaning {
        let expr = &self.module.expressions[value];
        let is_call = matches!(written.value, ast::ExprKind::Call(..) | ast::ExprKind::MethodCall(..));
        match expr.kind {
            ExprKind::Call(id) if self.module.functions[id].name.ends_with(&*name.value) => Meaning::Function(id),
            ExprKind::Variable(id) if !is_call => Meaning::Variable(id),
            ExprKind::Field(field) if !is_call && let Type::Struct(id) = self.ty(expr.operands[0]) => {
                Meaning::Field(id, field as usize)
            }
            _ => Meaning::BuiltIn(expr.ty),
        }
    }

    fn types(&self) -> impl Iterator<Item = (Symbol, Meaning)> {
        self.types.iter().map(|(value, own)| (value, Meaning::Type(Name { value, span: own.span }, own.value.0)))
    }

    fn fields_of(&self, ty: Type) -> Vec<(Symbol, Meaning)> {
        let Type::Struct(id) = ty else { return Vec::new() };
        self.module.types[id]
            .fields
            .iter()
            .enumerate()
            .map(|(at, field)| (field.name, Meaning::Field(id, at)))
            .collect()
    }

    /// The functions whose names start so, under the rest of their names.
    fn functions_in(&self, prefix: &str) -> Vec<(Symbol, Meaning)> {
        let inside =
            self.functions.iter().filter_map(|(name, all)| Some((Symbol::new(name.strip_prefix(prefix)?), all)));
        inside.flat_map(|(name, all)| all.iter().map(move |&id| (name, Meaning::Function(id)))).collect()
    }

    fn visible(&self) -> Vec<(Symbol, Meaning)> {
        let mut visible: Vec<_> =
            self.variables.iter().map(|(name, own)| (name, Meaning::Variable(own.value))).collect();
        if let Some(this) = self.function.and_then(|function| function.this) {
            visible.extend(self.fields_of(self.module.variables[this].declared.ty));
        }
        if !self.namespace.is_empty() {
            visible.extend(self.functions_in(&self.namespace));
        }
        visible.extend(self.functions_in("").into_iter().chain(self.types()));
        visible
    }

    fn members(&mut self, owner: Type, methods: &[Symbol]) -> Vec<(Symbol, Meaning)> {
        let Type::Object(object, element) = owner else {
            let prefixes = self.lineage(owner).map(|ty| format!("{}::", self.module.types.name(ty)));
            return self.fields_of(owner).into_iter().chain(prefixes.flat_map(|own| self.functions_in(&own))).collect();
        };
        let (value, element) = (self.add(ExprKind::Constant(0), &[], owner, Span::NONE), self.module.types[element]);
        // A method that the object has complains of the missing arguments, and any other is unknown.
        let has = |&method: &Symbol| {
            self.object_method(value, object, element, Name { value: method, span: Span::NONE }, &[], Span::NONE)
                .is_some()
        };
        methods.iter().copied().filter(has).map(|method| (method, Meaning::BuiltIn(element))).collect()
    }
}
