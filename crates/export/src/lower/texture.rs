//! Reading textures.

use naga::{Expression, ImageClass, ImageDimension, ImageQuery, SampleLevel, SwizzleComponent, TypeInner};
use shadelab_ir::BinaryOp::{self, *};
use shadelab_ir::scalar::TextureRead;
use shadelab_ir::{Dimension, Intrinsic, Kind, Level, TextureAccess, TextureOp, Type};

use super::types::{scalar, with_kind};
use super::value::Value;
use super::{Expr, Lower, Lowerer};
use crate::bindings::Bound;
use crate::layout::{Texel, TextureSlot};
use crate::unsupported;

/// The texel offsets that an instruction can hold.
const OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

#[derive(Clone, Copy)]
struct Image {
    expr: Expr,
    access: TextureAccess,
    /// As it is bound: never 1D.
    dimension: Dimension,
    /// Of its texels.
    kind: Kind,
}

impl Lowerer<'_> {
    /// The result has the shape of the expression, and the kind of the texture's texels.
    pub(super) fn texture(&mut self, access: TextureAccess, expr: &shadelab_ir::Expr) -> Lower<Value> {
        let values = self.expressions(&expr.operands)?;
        let (objects, operands) = values.split_at(values.iter().take_while(|own| own.ty.numeric().is_none()).count());
        let [texture, sampler] = [&objects[0], &objects[objects.len() - 1]].map(|object| {
            object.words.first().and_then(|word| self.objects.get(word.checked_sub(1)? as usize).copied())
        });
        let Some((texture, sampler)) = texture.zip(sampler) else {
            if self.survey.reads.iter().all(|(read, _)| read.access != access) {
                return Ok(self.zero(expr.ty));
            }
            let error = unsupported(expr.span, "a texture or sampler that is chosen by a loop or a branch");
            return Err(error.hint("sample each one, and choose between the results").into());
        };
        let texel = match self.bindings.read(self.survey, TextureRead { access, texture, sampler }) {
            None => return Ok(self.zero(expr.ty)),
            Some(Bound::Buffer(buffer)) => {
                return Ok(self.read_buffer(buffer, objects[0].ty, operands.first(), expr.ty));
            }
            Some(Bound::Color(color)) => {
                let color =
                    if let TextureOp::Gather(channel) = access.op { [color[usize::from(channel)]; 4] } else { color };
                Value { ty: Type::FLOAT4, expr: None, words: color.map(f32::to_bits).into() }
            }
            Some(Bound::Slots { texture, sampler, channels }) => {
                let image = self.image(&self.bindings.layout.textures[texture], access);
                match (access.op, sampler) {
                    (TextureOp::Lod, _) if access.dimension.is_cube() => {
                        return Err(unsupported(expr.span, "`CalculateLevelOfDetail` of a cube").into());
                    }
                    (TextureOp::Lod, _) => self.level_of_detail(image, &operands[0], channels),
                    (TextureOp::Size, _) => self.dimensions(image, &operands[0], channels),
                    (_, Some(sampler)) => self.sample(image, sampler, operands),
                    (_, None) => self.texel(image, operands),
                }
            }
        };
        Ok(self.cast(&texel, with_kind(expr.ty, texel.kind())))
    }

    fn image(&mut self, slot: &TextureSlot, access: TextureAccess) -> Image {
        let (dimension, multi) = (slot.dimension, slot.dimension.is_multisampled());
        let kind = match slot.texel {
            Texel::Int => Kind::Int,
            Texel::Uint => Kind::Uint,
            Texel::Float | Texel::Depth => Kind::Float,
        };
        let dim = match dimension {
            Dimension::D3 => ImageDimension::D3,
            _ if dimension.is_cube() => ImageDimension::Cube,
            _ => ImageDimension::D2,
        };
        let class = match slot.texel {
            Texel::Depth => ImageClass::Depth { multi },
            _ => ImageClass::Sampled { kind: scalar(kind).kind, multi },
        };
        let inner = TypeInner::Image { dim, arrayed: dimension.is_array(), class };
        Image {
            expr: self.resource(slot.binding, &slot.name, |this| this.add_type(None, inner)),
            access,
            dimension,
            kind,
        }
    }

    /// The part of some coordinates that runs along the image's axes. A 1D texture is one row high.
    fn along(&mut self, image: Image, coordinates: &Value) -> Value {
        let own = self.slice(coordinates, 0..image.access.dimension.axes());
        self.resize(&own, image.dimension.axes())
    }

    fn query(&mut self, image: Image, query: ImageQuery) -> Value {
        let length = match query {
            ImageQuery::Size { .. } => 2 + usize::from(image.dimension == Dimension::D3),
            _ => 1,
        };
        self.add(Type::vector(Kind::Uint, length), Expression::ImageQuery { image: image.expr, query })
    }

    fn size(&mut self, image: Image, level: Option<&Value>, kind: Kind) -> Value {
        let level = level.filter(|_| !image.dimension.is_multisampled()).map(|level| self.expr(level));
        let size = self.query(image, ImageQuery::Size { level });
        self.convert(&size, kind)
    }

    fn sample(&mut self, image: Image, sampler: usize, operands: &[Value]) -> Value {
        let (slot, access) = (&self.bindings.layout.samplers[sampler], image.access);
        let name = if slot.name.to_lowercase().contains("sampler") {
            slot.name.to_string()
        } else {
            format!("sampler{}", slot.name)
        };
        let inner = TypeInner::Sampler { comparison: slot.compares };
        let sampler = self.resource(slot.binding, &name, |this| this.add_type(None, inner));

        let mut coordinate = self.along(image, &operands[0]);
        if image.dimension != access.dimension {
            let middle = Value { words: [0.0, 0.5].map(f32::to_bits)[..].into(), ..coordinate.like(0.0) };
            coordinate = self.binary(Add, &coordinate, &middle);
        }
        let array_index = image.dimension.is_array().then(|| {
            let layer = self.part(&operands[0], access.dimension.axes());
            let layer = self.intrinsic(Intrinsic::Round, &[&layer], layer.ty);
            let layer = self.convert(&layer, Kind::Int);
            self.expr(&layer)
        });
        let mut offset = operands.last().filter(|_| access.offset).map(|offset| self.along(image, offset));
        let fits = |offset: &Value| {
            offset.constant().is_some_and(|own| own.iter().all(|&step| OFFSETS.contains(&(step as i32))))
        };
        if let Some(steps) = offset.take_if(|offset| !fits(offset)) {
            let (steps, size) = (self.convert(&steps, Kind::Float), self.size(image, None, Kind::Float));
            let shift = self.binary(Divide, &steps, &size);
            coordinate = self.binary(Add, &coordinate, &shift);
        }
        if let Some(axes) = self.options.known.mirrors.get(&slot.name).filter(|_| !image.dimension.is_cube()) {
            let mut parts = self.parts(&coordinate);
            for (part, _) in parts.iter_mut().zip(axes).filter(|(_, mirrors)| **mirrors) {
                *part = self.intrinsic(Intrinsic::Abs, &[part], part.ty);
            }
            coordinate = self.compose(coordinate.ty, &parts);
        }
        // Unity's shadow maps hold fixed-point depths, for which a GPU clamps the reference.
        let reference = access.compare.then(|| self.intrinsic(Intrinsic::Saturate, &[&operands[1]], operands[1].ty));
        let level = match access.op {
            TextureOp::Sample(Level::Implicit) if !self.survey.is_vertex => SampleLevel::Auto,
            _ if access.compare => SampleLevel::Zero,
            TextureOp::Sample(Level::Biased) if !self.survey.is_vertex => SampleLevel::Bias(self.expr(&operands[1])),
            TextureOp::Sample(Level::Explicit) => SampleLevel::Exact(self.expr(&operands[1])),
            TextureOp::Sample(Level::Gradient) => {
                let [x, y] = [1, 2].map(|index| self.along(image, &operands[index]));
                SampleLevel::Gradient { x: self.expr(&x), y: self.expr(&y) }
            }
            _ => SampleLevel::Zero,
        };
        let gather = match access.op {
            TextureOp::Gather(channel) => Some(SwizzleComponent::XYZW[if access.compare { 0 } else { channel.into() }]),
            _ => None,
        };
        let read = Expression::ImageSample {
            image: image.expr,
            sampler,
            gather,
            coordinate: self.expr(&coordinate),
            array_index,
            offset: offset.map(|offset| self.offset(&offset)),
            level,
            depth_ref: reference.map(|reference| self.expr(&reference)),
            clamp_to_edge: false,
        };
        self.add(Type::vector(image.kind, if access.compare && gather.is_none() { 1 } else { 4 }), read)
    }

    /// Component by component, since naga cannot write a repeated one in GLSL.
    fn offset(&mut self, steps: &Value) -> Expr {
        let components = self.parts(steps).iter().map(|step| self.expr(step)).collect();
        self.composite(steps.ty, components, |this, expression| this.body.add(expression))
    }

    /// Clamps indices to below some counts, and takes note in `is_inside` of whether they were.
    pub(super) fn confine(&mut self, index: &Value, count: &Value, is_inside: &mut Value) -> Value {
        let (unsigned, last) = (self.bitcast(index, Kind::Uint), self.binary(Subtract, count, &count.like(1.0)));
        let fits = self.binary(LessEqual, &unsigned, &last);
        let fits = self.intrinsic(Intrinsic::All, &[&fits], Type::BOOL);
        *is_inside = if is_inside.expr.is_some() { self.binary(And, is_inside, &fits) } else { fits };
        let confined = self.extreme(BinaryOp::Less, &unsigned, &last);
        self.bitcast(&confined, Kind::Int)
    }

    /// GLSL cannot count a texture's levels before 4.30.
    fn confine_level(&mut self, image: Image, level: &Value, is_inside: &mut Value) -> Value {
        if level.constant() == Some(&[0]) || image.dimension.is_multisampled() || self.options.target.is_glsl() {
            return level.clone();
        }
        let count = self.query(image, ImageQuery::NumLevels);
        self.confine(level, &count, is_inside)
    }

    /// Outside the texture it gives zero.
    fn texel(&mut self, image: Image, operands: &[Value]) -> Value {
        let (own, mut is_inside) = (image.access.dimension, Value::filled(Type::BOOL, u32::MAX));
        let mut at = self.along(image, &operands[0]);
        if let Some(offset) = operands.last().filter(|_| image.access.offset) {
            let offset = self.along(image, offset);
            at = self.binary(Add, &at, &offset);
        }
        let level = (!image.dimension.is_multisampled()).then(|| {
            let level =
                if own.is_multisampled() { self.zero(Type::INT) } else { self.part(&operands[0], own.coordinates()) };
            self.confine_level(image, &level, &mut is_inside)
        });
        let size = self.size(image, level.as_ref(), Kind::Uint);
        let at = self.confine(&at, &size, &mut is_inside);
        let layer = own.is_array().then(|| {
            let (layer, count) = (self.part(&operands[0], own.axes()), self.query(image, ImageQuery::NumLayers));
            self.confine(&layer, &count, &mut is_inside)
        });
        let sample = image.dimension.is_multisampled().then(|| operands[1].clone());
        let [array_index, sample, level] = [layer, sample, level].map(|index| index.map(|index| self.expr(&index)));
        let load = Expression::ImageLoad { image: image.expr, coordinate: self.expr(&at), array_index, sample, level };
        let texel = self.add(Type::vector(image.kind, 4), load);
        self.select(&is_inside, &texel, &texel.like(0.0))
    }

    /// Asks only for the `channels` that are used, since GLSL cannot tell them all.
    fn dimensions(&mut self, image: Image, level: &Value, channels: u8) -> Value {
        let mut is_inside = Value::filled(Type::BOOL, u32::MAX);
        let level = self.confine_level(image, level, &mut is_inside);
        let mut size = self.size(image, Some(&level), Kind::Uint);
        if image.dimension != Dimension::D3 {
            let layers = image.dimension.is_array().then(|| self.query(image, ImageQuery::NumLayers));
            size = self.compose(Type::vector(Kind::Uint, 3), &[size, layers.unwrap_or(Value::filled(Type::UINT, 1))]);
        }
        let counted = if image.dimension.is_multisampled() { ImageQuery::NumSamples } else { ImageQuery::NumLevels };
        let count = if channels & 1 << 3 != 0 { self.query(image, counted) } else { self.zero(Type::UINT) };
        let size = self.select(&is_inside, &size, &size.like(0.0));
        self.compose(Type::vector(Kind::Uint, 4), &[size, count])
    }

    /// The level that an isotropic filter takes: clamped, then unclamped.
    fn level_of_detail(&mut self, image: Image, coordinates: &Value, channels: u8) -> Value {
        let (at, size) = (self.along(image, coordinates), self.size(image, None, Kind::Float));
        let texels = self.binary(Multiply, &at, &size);
        let [across, down] = [Intrinsic::DdxCoarse, Intrinsic::DdyCoarse].map(|derivative| {
            let slope = self.intrinsic(derivative, &[&texels], texels.ty);
            self.intrinsic(Intrinsic::Length, &[&slope], Type::FLOAT)
        });
        let longest = self.intrinsic(Intrinsic::Max, &[&across, &down], Type::FLOAT);
        let level = self.intrinsic(Intrinsic::Log2, &[&longest], Type::FLOAT);
        let count = if channels & 1 != 0 { self.query(image, ImageQuery::NumLevels) } else { self.zero(Type::UINT) };
        let count = self.convert(&count, Kind::Float);
        let last = self.binary(Subtract, &count, &count.like(1.0));
        let clamped = self.intrinsic(Intrinsic::Clamp, &[&level, &level.like(0.0), &last], Type::FLOAT);
        self.compose(Type::vector(Kind::Float, 2), &[clamped, level])
    }
}
