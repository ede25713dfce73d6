//! Calls, and the choice among overloads.

use shadelab_ir::{ExprId, ExprKind, FunctionId, Kind, Storage, Type};
use shadelab_source::{Code, Diagnostic, Span, Symbol};
use smallvec::SmallVec;

use super::expression::Arguments;
use super::{Checker, already_reported, intrinsic};
use crate::ast::Name;
use crate::{Fallible, fail};

/// How badly arguments fit, as counts of conversions from the worst kind to the mildest: fewer components, another
/// class of number, a narrower kind, another kind, more components.
type Misfit = [u8; 5];

impl Checker<'_> {
    pub(super) fn call(&mut self, name: Name, arguments: &[ExprId], span: Span) -> Fallible<ExprId> {
        let this = self.function.and_then(|function| function.this);
        let methods = this.and_then(|this| self.methods(self.module.variables[this].declared.ty, name.value));
        let Some(overloads) = methods.or_else(|| self.resolve(name.value, |name| self.functions.get(&name).cloned()))
        else {
            return match self.find_type(name.value) {
                Some(ty @ Type::Numeric(..)) => self.compose(arguments, ty, span),
                _ => self.intrinsic(name, arguments, span).unwrap_or_else(|| Err(self.unknown_function(name).into())),
            };
        };
        if let Some(this) = this.filter(|_| self.is_method(overloads[0])) {
            let this = self.read(this, span);
            return self.call_overload(name, &overloads, &[&[this], arguments].concat(), span);
        }
        // FXC takes the author's overload over an intrinsic even if it must repeat a scalar to do so.
        let caller = self.function.map(|function| function.id);
        let keeps_values =
            |&(id, [fewer, other_class, ..]): &(_, Misfit)| (fewer, other_class) == (0, 0) && Some(id) != caller;
        if !self.ranked(&overloads, arguments).first().is_some_and(keeps_values)
            && let Some(Ok(call)) = self.intrinsic(name, arguments, span)
        {
            return Ok(call);
        }
        self.call_overload(name, &overloads, arguments, span)
    }

    /// A struct's own methods of this name, or else those that it inherits.
    fn methods(&self, owner: Type, name: Symbol) -> Option<SmallVec<[FunctionId; 2]>> {
        let full_name = |ty| Symbol::new(&format!("{}::{name}", self.module.types.name(ty)));
        self.lineage(owner).find_map(|ty| self.functions.get(&full_name(ty)).cloned())
    }

    fn is_method(&self, function: FunctionId) -> bool {
        self.module.functions[function].parameters.first().is_some_and(|&first| self.module.variables[first].is_this())
    }

    pub(super) fn method_call(
        &mut self,
        owner: ExprId,
        name: Name,
        arguments: &[ExprId],
        span: Span,
    ) -> Fallible<ExprId> {
        let found = match self.ty(owner) {
            Type::Object(object, element) => {
                self.object_method(owner, object, self.module.types[element], name, arguments, span)
            }
            ty @ Type::Struct(_) => self.methods(ty, name.value).map(|overloads| {
                let this = self.is_method(overloads[0]).then_some(owner);
                self.call_overload(name, &overloads, &[this.as_slice(), arguments].concat(), span)
            }),
            _ => None,
        };
        found.unwrap_or_else(|| {
            fail(Code::UnknownMember, name.span, format!("`{}` has no method `{}`", self.type_name(owner), name.value))
        })
    }

    fn unknown_function(&self, name: Name) -> Diagnostic {
        let error =
            Diagnostic::error(Code::UndeclaredIdentifier, name.span, format!("there is no function `{}`", name.value));
        let translated = |hlsl: &str| error.clone().hint(format!("that is GLSL; HLSL has `{hlsl}`"));
        match name.value.as_str() {
            "mix" => translated("lerp"),
            "fract" => translated("frac"),
            "mod" => translated("fmod"),
            "inversesqrt" => translated("rsqrt"),
            "dFdx" => translated("ddx"),
            "dFdy" => translated("ddy"),
            _ if self.find_type(name.value).is_some() => {
                error.hint("a struct has no constructor; fill one with `= { a, b }`")
            }
            word => error
                .hint("a function must be declared above its first use")
                .suggest(word, self.functions.keys().map(|name| name.as_str()).chain(intrinsic::names())),
        }
    }

    fn misfit(&self, function: FunctionId, arguments: &[ExprId]) -> Option<Misfit> {
        let (module, parameters) = (&self.module, &self.module.functions[function].parameters);
        if parameters.get(arguments.len()..)?.iter().any(|&left_out| module.variables[left_out].init.is_none()) {
            return None;
        }
        let mut misfit = Misfit::default();
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            let parameter = &module.variables[parameter];
            let (given, wanted) = (self.ty(argument), parameter.declared.ty);
            let (from, to) = if parameter.storage == Storage::Out { (wanted, given) } else { (given, wanted) };
            if parameter.is_this() {
                continue;
            }
            if !self.converts(from, to) || (parameter.storage == Storage::InOut && !self.converts(to, from)) {
                return None;
            }
            if parameter.storage.is_output() && module.types.components(wanted) < module.types.components(given) {
                return None;
            }
            let class = |kind: Kind| [0, 1, 1, 2, 2, 2][kind as usize];
            let faults = match from.numeric().zip(to.numeric()) {
                Some(((from, have), (to, need))) => {
                    let (fewer, more) = (need.components() < have.components(), need.components() > have.components());
                    [
                        fewer,
                        class(from) != class(to),
                        to.is_float() && to < from.max(Kind::Float) && to != from,
                        from != to,
                        more,
                    ]
                }
                None => [false, false, false, from != to, false],
            };
            misfit.iter_mut().zip(faults).for_each(|(count, fault)| *count = count.saturating_add(fault.into()));
        }
        Some(misfit)
    }

    /// The overloads that take these arguments, best first.
    fn ranked(&self, overloads: &[FunctionId], arguments: &[ExprId]) -> SmallVec<[(FunctionId, Misfit); 2]> {
        let mut fitting: SmallVec<_> =
            overloads.iter().filter_map(|&id| Some((id, self.misfit(id, arguments)?))).collect();
        fitting.sort_by_key(|(_, misfit)| *misfit);
        fitting
    }

    fn parameter_types(&self, function: FunctionId) -> impl Iterator<Item = Type> {
        self.module.functions[function].parameters.iter().map(|&id| self.module.variables[id].declared.ty)
    }

    fn call_overload(
        &mut self,
        name: Name,
        overloads: &[FunctionId],
        arguments: &[ExprId],
        span: Span,
    ) -> Fallible<ExprId> {
        self.spend(overloads.len() * arguments.len(), span)?;
        let given = |id| self.parameter_types(id).take(arguments.len());
        let id = match self.ranked(overloads, arguments)[..] {
            [] => return self.with_candidates(self.wrong_arguments(name, arguments, span), overloads),
            [(first, best), (second, next), ..] if best == next && given(first).ne(given(second)) => {
                let message = format!("more than one `{}` fits {} equally well", name.value, self.type_list(arguments));
                let error = Diagnostic::error(Code::NoMatchingCall, span, message).hint("cast the arguments to choose");
                return self.with_candidates(error, &[first, second]);
            }
            [(id, _), ..] => id,
        };
        let mut operands = Arguments::new();
        for index in 0..self.module.functions[id].parameters.len() {
            let parameter = &self.module.variables[self.module.functions[id].parameters[index]];
            let argument = arguments.get(index).copied().or(parameter.init).expect("the overload fits");
            operands.push(match parameter.storage.is_output() {
                // A method may be called on a value or a constant.
                true if parameter.is_this() => self.reshape(argument, parameter.declared.ty, span),
                true => {
                    // A cast that only changes the kind is undone on the way out.
                    let inner = self.module.uncast(argument);
                    let shape = |value| self.ty(value).numeric().map(|(_, shape)| shape);
                    let converts = shape(inner).is_some() && shape(inner) == shape(argument);
                    self.writing(if converts { inner } else { argument }, ExprKind::Assign).map(|_| argument)?
                }
                false => self.convert(argument, parameter.declared.ty)?,
            });
        }
        Ok(self.add(ExprKind::Call(id), &operands, self.module.functions[id].result, span))
    }

    fn with_candidates(&self, mut error: Diagnostic, overloads: &[FunctionId]) -> Fallible<ExprId> {
        for &id in overloads.iter().take(5) {
            let types: Vec<_> = self.parameter_types(id).collect();
            if types.contains(&Type::Error) {
                return already_reported();
            }
            let names: Vec<_> = types.into_iter().map(|ty| self.module.types.name(ty)).collect();
            error = error.note(self.module.functions[id].span, format!("this one takes ({})", names.join(", ")));
        }
        Err(error.into())
    }

    pub(super) fn wrong_arguments(&self, name: Name, arguments: &[ExprId], span: Span) -> Diagnostic {
        Diagnostic::error(
            Code::NoMatchingCall,
            span,
            format!("`{}` cannot take {}", name.value, self.type_list(arguments)),
        )
    }
}
