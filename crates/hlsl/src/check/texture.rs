//! Reading textures: `tex2D` and its kin, the methods of texture objects, and indexing.

use shadelab_ir::{
    Dimension, ExprId, ExprKind, Kind, Level, Object, Storage, TextureAccess, TextureOp, Trigger, Type,
    evaluate_constant,
};
use shadelab_source::{Code, Diagnostic, Span};

use super::Checker;
use super::object::Call;
use crate::ast::Name;
use crate::{Fallible, Mark, fail};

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

    /// `None` if this is not `tex2D` or one of its kin.
    pub(super) fn legacy_function(&mut self, call: Call) -> Option<Fallible<ExprId>> {
        let dimensions = [
            ("tex1D", Dimension::D1),
            ("tex2D", Dimension::D2),
            ("tex3D", Dimension::D3),
            ("texCUBE", Dimension::Cube),
        ];
        let (form, dimension) = dimensions
            .iter()
            .find_map(|(prefix, dimension)| Some((call.name.value.as_str().strip_prefix(prefix)?, *dimension)))?;
        let level = match form {
            "" if call.arguments.len() == 4 => Level::Gradient,
            "" | "proj" => Level::Implicit,
            "grad" => Level::Gradient,
            "lod" => Level::Explicit,
            "bias" => Level::Biased,
            _ => return None,
        };
        let access = TextureAccess::new(TextureOp::Sample(level), dimension);
        Some(self.legacy_sample(access, form, call))
    }

    /// The `proj`, `lod` and `bias` forms keep their extra number in the coordinate's `w`.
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

    pub(super) fn texture_method(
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
