//! What can be done with textures, buffers and streams.

use shadelab_ir::{
    BufferKind, Dimension, ExprId, ExprKind, Intrinsic, Kind, Level, Object, Storage, TextureAccess, TextureOp,
    Trigger, Type, evaluate_constant,
};
use shadelab_source::{Code, Diagnostic, Span};

use super::Checker;
use crate::ast::Name;
use crate::{Fallible, Mark, fail};

/// A call being checked, for its errors.
#[derive(Clone, Copy)]
struct Call<'a> {
    name: Name,
    arguments: &'a [ExprId],
    span: Span,
}

/// The types of an access's operands, its offset aside.
fn operand_types(access: TextureAccess) -> Vec<Type> {
    let dimension = access.dimension;
    let mut types = match access.op {
        TextureOp::Load if dimension.is_multisampled() => {
            vec![Type::vector(Kind::Int, dimension.coordinates()), Type::INT]
        }
        TextureOp::Load => vec![Type::vector(Kind::Int, dimension.coordinates() + 1)],
        TextureOp::Lod => vec![Type::vector(Kind::Float, dimension.axes())],
        _ => vec![Type::vector(Kind::Float, dimension.coordinates())],
    };
    types.extend(access.compare.then_some(Type::FLOAT));
    match access.op {
        TextureOp::Sample(Level::Biased | Level::Explicit) => types.push(Type::FLOAT),
        TextureOp::Sample(Level::Gradient) => types.extend([Type::vector(Kind::Float, dimension.axes()); 2]),
        _ => {}
    }
    types
}

impl Checker<'_> {
    fn refuse<T>(&self, call: Call) -> Fallible<T> {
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

    /// A read of `objects` (a texture, and its sampler unless it is its own), giving texels of type `texel`.
    fn access(
        &mut self,
        mut access: TextureAccess,
        objects: &[ExprId],
        arguments: &[ExprId],
        texel: Type,
        call: Call,
    ) -> Fallible<ExprId> {
        let mut types = operand_types(access);
        access.offset = arguments.len() > types.len() && !access.dimension.is_cube() && access.op != TextureOp::Lod;
        types.extend(access.offset.then(|| Type::vector(Kind::Int, access.dimension.axes())));
        if arguments.len() != types.len() {
            return self.refuse(call);
        }
        let mut operands = objects.to_vec();
        for (&argument, ty) in arguments.iter().zip(types) {
            operands.push(self.convert(argument, ty)?);
        }
        let floats = Type::vector(Kind::Float, self.module.types.components(texel));
        let read = self.add(ExprKind::Texture(access), &operands, floats, call.span);
        if access.offset && !matches!(access.op, TextureOp::Gather(_)) {
            let offset = operands[operands.len() - 1];
            let steps = evaluate_constant(&self.module, offset).unwrap_or_default();
            if steps.iter().any(|&step| !(-8..=7).contains(&(step as i32))) {
                let error =
                    Diagnostic::error(Code::InvalidValue, self.span(offset), "a texel offset runs from -8 to 7");
                self.forbid(read, error.hint("add it to the coordinates"));
            }
        }
        if let ([sampler], TextureOp::Sample(_)) = (objects, access.op) {
            self.fix_dimension(*sampler, access.dimension, read);
        }
        Ok(self.reshape(read, texel, call.span))
    }

    /// A `sampler` takes its dimension from its first use.
    fn fix_dimension(&mut self, sampler: ExprId, dimension: Dimension, read: ExprId) {
        let is_uniform = |&id: &_| {
            self.module.variables[id].storage == Storage::Uniform
                && !matches!(self.module.variables[id].declared.ty, Type::Struct(_))
        };
        // Direct3D reads a `tex1D` as a `tex2D`.
        let dimension = if dimension == Dimension::D1 { Dimension::D2 } else { dimension };
        let is_open = self.object_of(sampler) == Some(Object::Sampler);
        let Some(variable) = self.module.root_variable(sampler).filter(|id| is_open && is_uniform(id)) else { return };
        let (first_dimension, first) = *self.sampler_uses.entry(variable).or_insert((dimension, read));
        if first_dimension != dimension {
            let error =
                Diagnostic::error(Code::TypeMismatch, self.span(read), "this sampler is read in two dimensions")
                    .note(self.span(first), "the other read is here");
            self.module.latent_errors.push((Trigger::AllEvaluated(vec![first, read]), error));
        }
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
        let dimensions = [
            ("tex1D", Dimension::D1),
            ("tex2D", Dimension::D2),
            ("tex3D", Dimension::D3),
            ("texCUBE", Dimension::Cube),
        ];
        let (form, dimension) = dimensions
            .iter()
            .find_map(|(prefix, dimension)| Some((name.value.as_str().strip_prefix(prefix)?, *dimension)))?;
        let level = match form {
            "" if arguments.len() == 4 => Level::Gradient,
            "" | "proj" => Level::Implicit,
            "grad" => Level::Gradient,
            "lod" => Level::Explicit,
            "bias" => Level::Biased,
            _ => return None,
        };
        let access = TextureAccess::new(TextureOp::Sample(level), dimension);
        Some(self.legacy_sample(access, form, Call { name, arguments, span }))
    }

    /// `tex2D` and its kin. The `proj`, `lod` and `bias` forms keep their extra number in the coordinate's `w`.
    fn legacy_sample(&mut self, access: TextureAccess, form: &str, call: Call) -> Fallible<ExprId> {
        let fits = |sampler: &ExprId| {
            self.object_of(*sampler)
                .is_some_and(|object| [Object::Sampler, Object::Combined(access.dimension)].contains(&object))
        };
        let Some((&sampler, rest)) = call.arguments.split_first().filter(|(sampler, _)| fits(sampler)) else {
            return self.refuse(call);
        };
        match (form, rest) {
            ("" | "grad", [_] | [_, _, _]) => self.access(access, &[sampler], rest, Type::FLOAT4, call),
            ("proj" | "lod" | "bias", &[packed]) => {
                let packed = self.convert(packed, Type::FLOAT4)?;
                self.with_temporary(packed, |this, held| {
                    let (coordinates, w) =
                        (this.components(held, 0..access.dimension.axes()), this.components(held, 3..4));
                    let operands = match form {
                        "proj" => vec![this.binary(Mark::Slash, coordinates, w, call.span)?],
                        _ => vec![coordinates, w],
                    };
                    Ok(vec![this.access(access, &[sampler], &operands, Type::FLOAT4, call)?])
                })
            }
            _ => self.refuse(call),
        }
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

    fn texture_method(
        &mut self,
        texture: ExprId,
        dimension: Dimension,
        element: Type,
        call: Call,
    ) -> Option<Fallible<ExprId>> {
        let method = call.name.value.as_str();
        let op = match method {
            "GetDimensions" => return Some(self.dimensions(texture, dimension, call)),
            "Load" if !dimension.is_cube() => {
                return Some(self.access(
                    TextureAccess::new(TextureOp::Load, dimension),
                    &[texture],
                    call.arguments,
                    element,
                    call,
                ));
            }
            "GetSamplePosition" if dimension.is_multisampled() => {
                return Some(self.zero(Type::vector(Kind::Float, 2), call.span));
            }
            _ if dimension.is_multisampled() => return None,
            "Sample" | "SampleCmp" => TextureOp::Sample(Level::Implicit),
            "SampleBias" => TextureOp::Sample(Level::Biased),
            "SampleLevel" | "SampleCmpLevelZero" => TextureOp::Sample(Level::Explicit),
            "SampleGrad" => TextureOp::Sample(Level::Gradient),
            "CalculateLevelOfDetail" | "CalculateLevelOfDetailUnclamped" => TextureOp::Lod,
            _ => {
                let channel = method.strip_prefix("GatherCmp").or(method.strip_prefix("Gather"))?;
                TextureOp::Gather(
                    ["", "Red", "Green", "Blue", "Alpha"].iter().position(|name| *name == channel)?.saturating_sub(1)
                        as u8,
                )
            }
        };
        let access = TextureAccess { compare: method.contains("Cmp"), ..TextureAccess::new(op, dimension) };
        Some(self.sample(texture, access, element, call))
    }

    fn sample(&mut self, texture: ExprId, access: TextureAccess, element: Type, call: Call) -> Fallible<ExprId> {
        let fits = |sampler: &ExprId| match self.object_of(*sampler) {
            Some(Object::ComparisonSampler) => access.compare,
            Some(Object::Sampler | Object::Combined(_)) => !access.compare,
            _ => false,
        };
        let Some((&sampler, rest)) = call.arguments.split_first().filter(|(sampler, _)| fits(sampler)) else {
            return self.refuse(call);
        };
        let (objects, mut rest) = ([texture, sampler], rest.to_vec());
        if &*call.name.value == "SampleCmpLevelZero" {
            rest.insert(rest.len().min(2), self.literal(Kind::Float, 0.0, call.span));
        }
        let kind = element.kind().filter(|_| !access.compare).unwrap_or(Kind::Float);
        match access.op {
            TextureOp::Lod => {
                let both = self.access(access, &objects, &rest, Type::vector(Kind::Float, 2), call)?;
                let which = usize::from(call.name.value.ends_with("Unclamped"));
                Ok(self.components(both, which..which + 1))
            }
            // With four offsets, each result comes from a footprint of its own.
            TextureOp::Gather(_) if rest.len() == operand_types(access).len() + 4 => {
                let (common, offsets) = rest.split_at(rest.len() - 4);
                let mut texels = Vec::new();
                for (corner, &offset) in offsets.iter().enumerate() {
                    let footprint =
                        self.access(access, &objects, &[common, &[offset]].concat(), Type::vector(kind, 4), call)?;
                    texels.push(self.components(footprint, corner..corner + 1));
                }
                self.compose(&texels, Type::vector(kind, 4), call.span)
            }
            TextureOp::Gather(_) => self.access(access, &objects, &rest, Type::vector(kind, 4), call),
            _ => self.access(access, &objects, &rest, if access.compare { Type::FLOAT } else { element }, call),
        }
    }

    /// `GetDimensions(sizes...)`, `GetDimensions(level, sizes..., levels)` or `GetDimensions(sizes..., samples)`.
    fn dimensions(&mut self, texture: ExprId, dimension: Dimension, call: Call) -> Fallible<ExprId> {
        let sizes = if dimension.is_cube() { 2 } else { dimension.axes() };
        let mut results: Vec<_> = (0..sizes).chain(dimension.is_array().then_some(2)).collect();
        let mut level = self.literal(Kind::Int, 0.0, call.span);
        let mut targets = call.arguments;
        if !dimension.is_multisampled() && targets.len() == results.len() + 2 {
            (level, targets) = (self.convert(targets[0], Type::INT)?, &targets[1..]);
            results.push(3);
        }
        results.extend(dimension.is_multisampled().then_some(3));
        if targets.len() != results.len() {
            return self.refuse(call);
        }
        let size = self.add(
            ExprKind::Texture(TextureAccess::new(TextureOp::Size, dimension)),
            &[texture, level],
            Type::FLOAT4,
            call.span,
        );
        self.scatter(size, targets.iter().copied().zip(results), call.span)
    }

    /// Stores components of a vector, each in its target.
    fn scatter(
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

    pub(super) fn texel(&mut self, texture: ExprId, index: ExprId, level: ExprId, span: Span) -> Fallible<ExprId> {
        let (dimension, element) = match self.ty(texture) {
            Type::Object(Object::Texture(dimension), element) if !dimension.is_cube() => {
                (dimension, self.module.types[element])
            }
            _ => return fail(Code::TypeMismatch, span, format!("`{}` cannot be indexed", self.type_name(texture))),
        };
        if self.module.types.components(self.ty(index)) > dimension.coordinates() {
            let message = format!("a `{}` cannot index a `{}`", self.type_name(index), self.type_name(texture));
            return fail(Code::TypeMismatch, self.span(index), message);
        }
        let mut operands = vec![
            self.convert(index, Type::vector(Kind::Int, dimension.coordinates()))?,
            self.convert(level, Type::INT)?,
        ];
        if !dimension.is_multisampled() {
            operands = vec![self.compose(&operands, Type::vector(Kind::Int, dimension.coordinates() + 1), span)?];
        }
        let call = Call { name: Name { value: "Load".into(), span }, arguments: &operands, span };
        self.access(TextureAccess::new(TextureOp::Load, dimension), &[texture], &operands, element, call)
    }
}
