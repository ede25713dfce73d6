//! The functions, methods and indexing of buffers, writable textures and streams. Other textures are in `texture`.

use shadelab_ir::{BufferKind, ExprId, ExprKind, Intrinsic, Kind, Object, Storage, TextureAccess, TextureOp, Type};
use shadelab_source::{Code, Diagnostic, Span};

use super::Checker;
use crate::ast::Name;
use crate::{Fallible, fail};

/// A call being checked, for its errors.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: Name,
    pub arguments: &'a [ExprId],
    pub span: Span,
}

impl Checker<'_> {
    pub(super) fn refuse<T>(&self, call: Call) -> Fallible<T> {
        Err(self.wrong_arguments(call.name, call.arguments, call.span).into())
    }

    pub(super) fn object_of(&self, value: ExprId) -> Option<Object> {
        match self.ty(value) {
            Type::Object(object, _) => Some(object),
            _ => None,
        }
    }

    pub(super) fn is_writable_resource(&self, value: ExprId) -> bool {
        use BufferKind::*;
        matches!(self.object_of(value), Some(Object::RwTexture(_) | Object::Buffer(RwTyped | RwStructured | RwBytes)))
    }

    /// `texture.Length`.
    pub(super) fn length(&mut self, owner: ExprId, object: Object, span: Span) -> Option<ExprId> {
        let components = match object {
            Object::Texture(dimension) if !dimension.is_cube() => {
                let operands = [owner, self.literal(Kind::Int, 0.0, span)];
                let access = TextureAccess::new(TextureOp::Size, dimension);
                let size = self.add(ExprKind::Texture(access), &operands, Type::FLOAT4, span);
                let parts: Vec<_> = (0..dimension.axes())
                    .chain(dimension.is_array().then_some(2))
                    .map(|at| self.components(size, at..at + 1))
                    .collect();
                return Some(self.add(ExprKind::Compose, &parts, Type::vector(Kind::Uint, parts.len()), span));
            }
            Object::RwTexture(dimension) => dimension.coordinates(),
            Object::Buffer(BufferKind::Bytes | BufferKind::RwBytes) => return None,
            Object::Buffer(_) => 1,
            _ => return None,
        };
        Some(self.intrinsic_call(Intrinsic::BufferRead, &[owner], Type::vector(Kind::Uint, components), span))
    }

    /// `InterlockedAdd(place, value)` and its kin, perhaps with a last argument that receives the old value. A byte
    /// buffer's methods take an address for the place.
    fn atomic(&mut self, buffer: Option<ExprId>, call: Call) -> Option<Fallible<ExprId>> {
        let (values, gives_old) = match call.name.value.strip_prefix("Interlocked")? {
            "Add" | "And" | "Max" | "Min" | "Or" | "Xor" => (1, call.arguments.len() > 2),
            "Exchange" => (1, true),
            "CompareStore" => (2, false),
            "CompareExchange" => (2, true),
            _ => return None,
        };
        let is_numeric = call.arguments.iter().all(|&argument| self.ty(argument).numeric().is_some());
        if !is_numeric || call.arguments.len() != 1 + values + usize::from(gives_old) {
            return Some(self.refuse(call));
        }
        let (place, write) = (call.arguments[0], ExprKind::Intrinsic(Intrinsic::ResourceWrite));
        let is_shared =
            self.module.root_variable(place).is_some_and(|id| self.module.variables[id].storage == Storage::Static);
        if buffer.is_none() && !is_shared && self.writing(place, ExprKind::Assign).ok() != Some(write) {
            return Some(fail(
                Code::NotAssignable,
                self.span(place),
                "an atomic works on an element of an `RW` resource",
            ));
        }
        let old = self.add(write, &call.arguments[..=values], Type::UINT, call.span);
        Some(
            if gives_old { self.assign(call.arguments[values + 1], old, call.span) } else { Ok(old) }
                .map(|done| self.reshape(done, Type::Void, call.span)),
        )
    }

    /// Built-in functions whose first argument is a resource. `None` if this is not one.
    pub(super) fn resource_function(
        &mut self,
        name: Name,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Fallible<ExprId>> {
        if name.value.starts_with("Interlocked") {
            return self.atomic(None, Call { name, arguments, span });
        }
        match name.value.strip_suffix("WithGroupSync").unwrap_or(&name.value) {
            // The debug layer's functions do nothing in a player.
            "abort" | "errorf" | "printf" => return Some(self.zero(Type::Void, span)),
            _ if &*name.value == "DeviceMemoryBarrier" => return Some(self.zero(Type::Void, span)),
            "AllMemoryBarrier" | "DeviceMemoryBarrier" | "GroupMemoryBarrier" => {
                let error = Diagnostic::error(Code::WrongStage, span, "only a compute shader has thread groups");
                return Some(self.zero(Type::Void, span).map(|nothing| self.forbid(nothing, error)));
            }
            _ => {}
        }
        self.legacy_function(Call { name, arguments, span })
    }

    /// `None` if the object has no such method.
    pub(super) fn object_method(
        &mut self,
        owner: ExprId,
        object: Object,
        element: Type,
        name: Name,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Fallible<ExprId>> {
        let call = Call { name, arguments, span };
        let mut simple = |intrinsic, parameters: &[Type], result| {
            if arguments.len() != parameters.len() {
                return self.refuse(call);
            }
            let converted = arguments.iter().zip(parameters).map(|(&argument, &ty)| self.convert(argument, ty));
            let operands = std::iter::once(Ok(owner)).chain(converted).collect::<Fallible<Vec<_>>>()?;
            Ok(self.intrinsic_call(intrinsic, &operands, result, span))
        };
        let (read, write) = (Intrinsic::BufferRead, Intrinsic::ResourceWrite);
        let words = |digits: &str| {
            ["", "2", "3", "4"].iter().position(|own| *own == digits).map(|extra| Type::vector(Kind::Uint, extra + 1))
        };
        use BufferKind::*;
        Some(match (object, name.value.as_str()) {
            (Object::Texture(dimension), _) => return self.texture_method(owner, dimension, element, call),
            (Object::Stream(_), "Append") => simple(Intrinsic::StreamAppend, &[element], Type::Void),
            (Object::Stream(_), "RestartStrip") => simple(Intrinsic::StreamRestart, &[], Type::Void),
            (Object::Buffer(Append), "Append") => simple(write, &[element], Type::Void),
            (Object::Buffer(Consume), "Consume") => simple(write, &[], element),
            (Object::Buffer(RwStructured), "IncrementCounter" | "DecrementCounter") => simple(write, &[], Type::UINT),
            (Object::Buffer(Bytes | RwBytes), method) if let Some(digits) = method.strip_prefix("Load") => {
                simple(read, &[Type::UINT], words(digits)?)
            }
            (Object::Buffer(RwBytes), method) if let Some(digits) = method.strip_prefix("Store") => {
                simple(write, &[Type::UINT, words(digits)?], Type::Void)
            }
            (Object::Buffer(RwBytes), method) if method.starts_with("Interlocked") => {
                return self.atomic(Some(owner), call);
            }
            (Object::Buffer(_), "Load") => simple(read, &[Type::INT], element),
            (Object::RwTexture(dimension), "Load") => {
                simple(read, &[Type::vector(Kind::Int, dimension.coordinates())], element)
            }
            (Object::Buffer(_) | Object::RwTexture(_), "GetDimensions") => {
                let count = match object {
                    Object::RwTexture(dimension) => dimension.coordinates(),
                    Object::Buffer(Typed | RwTyped | Bytes | RwBytes) => 1,
                    _ => 2,
                };
                if arguments.len() != count {
                    return Some(self.refuse(call));
                }
                let size = self.intrinsic_call(read, &[owner], Type::vector(Kind::Uint, 4), span);
                self.scatter(size, arguments.iter().copied().zip(0..4), span)
            }
            _ => return None,
        })
    }

    /// Stores components of a vector, each in its target.
    pub(super) fn scatter(
        &mut self,
        vector: ExprId,
        targets: impl Iterator<Item = (ExprId, usize)>,
        span: Span,
    ) -> Fallible<ExprId> {
        self.with_temporary(vector, |this, held| {
            let mut steps = Vec::new();
            for (target, component) in targets {
                let value = this.components(held, component..component + 1);
                steps.push(this.assign(target, value, span)?);
            }
            steps.push(this.zero(Type::Void, span)?);
            Ok(steps)
        })
    }

    pub(super) fn index_object(
        &mut self,
        owner: ExprId,
        object: Object,
        element: Type,
        index: ExprId,
        span: Span,
    ) -> Fallible<ExprId> {
        use BufferKind::*;
        let index = match object {
            Object::Texture(_) => {
                let level = self.literal(Kind::Int, 0.0, span);
                return self.texel(owner, index, level, span);
            }
            Object::RwTexture(dimension) => self.convert(index, Type::vector(Kind::Uint, dimension.coordinates()))?,
            Object::Buffer(Typed | Structured | RwTyped | RwStructured) => self.convert(index, Type::UINT)?,
            _ => return fail(Code::TypeMismatch, span, format!("`{}` cannot be indexed", object.name())),
        };
        Ok(self.intrinsic_call(Intrinsic::BufferRead, &[owner, index], element, span))
    }
}
