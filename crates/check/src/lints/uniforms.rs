//! Uniforms that do not fit their properties, and more samplers than Direct3D 11 has.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use shadelab_ir::{Dimension, ExprKind, Module, Object, Shape, Stage, Storage, Type, Variable};
use shadelab_shaderlab::{Property, PropertyKind, Shader, TextureKind};
use shadelab_source::{Code, Diagnostic, Symbol};

use crate::cost::{Cost, optimised};

const MAX_SAMPLERS: usize = 16;

pub struct Properties<'a>(FxHashMap<Symbol, &'a Property>);

impl<'a> Properties<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        Self(shader.properties.iter().map(|property| (property.name, property)).collect())
    }

    pub fn has(&self, name: Symbol) -> bool {
        self.0.contains_key(&name)
    }
}

pub fn in_stage(stage: &Stage, properties: &Properties) -> Vec<Diagnostic> {
    let module = &*stage.module;
    let mut is_named = FixedBitSet::with_capacity(module.variables.len());
    for (_, expr) in module.expressions.iter() {
        if let ExprKind::Variable(variable) = expr.kind {
            is_named.insert(variable.index());
        }
    }
    let uniforms =
        module.variables.iter().filter(|(id, each)| each.storage == Storage::Uniform && is_named[id.index()]);
    let (mut found, mut samplers) = (Vec::new(), 0);
    for (_, uniform) in uniforms {
        samplers += sampler_count(module, uniform.declared.ty);
        found.extend(properties.0.get(&uniform.declared.name).and_then(|property| mismatch(module, property, uniform)));
    }
    // Flattening takes time, and can only take samplers away.
    let used = (samplers > MAX_SAMPLERS).then(|| optimised(stage)).flatten().map(|program| Cost::of(&program).samplers);
    found.extend(used.filter(|&used| used > MAX_SAMPLERS).map(|used| {
        let entry = &module.functions[stage.entry];
        let message = format!("`{}` uses more than {MAX_SAMPLERS} samplers, which Direct3D 11 refuses", entry.name);
        Diagnostic::warning(Code::TooManySamplers, entry.span, message).hint(format!(
            "it uses {used}; share them, with `UNITY_DECLARE_TEX2D_NOSAMPLER` and `UNITY_SAMPLE_TEX2D_SAMPLER`"
        ))
    }));
    found
}

fn sampler_count(module: &Module, ty: Type) -> usize {
    match ty {
        Type::Object(Object::Sampler | Object::ComparisonSampler | Object::Combined(_), _) => 1,
        Type::Array(element, length) => sampler_count(module, module.types[element]) * length as usize,
        _ => 0,
    }
}

fn mismatch(module: &Module, property: &Property, uniform: &Variable) -> Option<Diagnostic> {
    let ty = uniform.declared.ty;
    let (fits, wanted) = match &property.kind {
        PropertyKind::Float(_) | PropertyKind::Integer(_) | PropertyKind::Range { .. } => {
            (matches!(ty, Type::Numeric(_, shape) if shape.components() == 1), "float")
        }
        PropertyKind::Color(_) | PropertyKind::Vector(_) => {
            (matches!(ty, Type::Numeric(_, Shape::Vector(2..))), "float4")
        }
        PropertyKind::Texture { kind, .. } => {
            let dimension = match ty {
                Type::Object(Object::Combined(own) | Object::Texture(own) | Object::RwTexture(own), _) => Some(own),
                _ => None,
            };
            let (wanted, name): (&[_], _) = match kind {
                TextureKind::Any => return None,
                // In VR, a screen texture is an array under a 2D property.
                TextureKind::Flat => (
                    &[
                        Dimension::D2,
                        Dimension::D1,
                        Dimension::D2Array,
                        Dimension::D2Multisampled,
                        Dimension::D2MultisampledArray,
                    ],
                    "sampler2D",
                ),
                TextureKind::Array => (&[Dimension::D2Array], "Texture2DArray"),
                TextureKind::Volume => (&[Dimension::D3], "sampler3D"),
                TextureKind::Cube => (&[Dimension::Cube], "samplerCUBE"),
                TextureKind::CubeArray => (&[Dimension::CubeArray], "TextureCubeArray"),
            };
            (dimension.map_or(matches!(ty, Type::Object(Object::Sampler, _)), |own| wanted.contains(&own)), name)
        }
    };
    // A script sets an array, whatever the property says.
    (!fits && !matches!(ty, Type::Array(..))).then(|| {
        let message =
            format!("`{}` is a `{}`, and its property is for a `{wanted}`", property.name, module.types.name(ty));
        Diagnostic::warning(Code::PropertyType, uniform.declared.span, message)
            .note(property.span, "the property is here")
    })
}
