//! Gives a program's uniforms, textures and samplers their values. All that looks at the spelling of a name is done
//! once, when the program is linked.

use glam::Mat4;
use shadelab_device::{Binding, Bindings, Sampler, TextureId, TextureKind, UniformBinding};
use shadelab_ir::{Dimension, Kind, Module, Shape, Storage, Type};
use shadelab_source::{Code, Diagnostic, Symbol, sym};

use crate::sampler::{inline_sampler, sampled_textures, unmatched_sampler};
use crate::textures::{Image, Named, PLAIN_DECODE, Textures};
use crate::values::{Numbers, Scope};

/// What a linked program reads.
pub struct Layout {
    words: usize,
    /// Each with the texture that it describes, if it is named like one that does.
    uniforms: Vec<(UniformBinding, Option<(Symbol, Aspect)>)>,
    /// The words that are no floats, in structs. A struct is bound as a row of floats.
    whole_words: Vec<(usize, Kind)>,
    textures: Vec<(Binding, Dimension)>,
    samplers: Vec<SamplerSource>,
}

#[derive(Clone, Copy)]
enum Aspect {
    Tiling,
    TexelSize,
    Decode,
}

/// Where a sampler gets its state.
struct SamplerSource {
    binding: Binding,
    textures: Vec<Symbol>,
    /// Its state if none of those textures is set.
    otherwise: Option<Sampler>,
}

impl Layout {
    pub fn new(Bindings { uniforms, textures, samplers }: Bindings, modules: &[&Module]) -> Self {
        let sampler = |binding: Binding| {
            let names: Vec<_> = sampled_textures(&binding.name).map(Symbol::new).collect();
            match names.iter().find(|&&name| textures.iter().any(|(texture, _)| texture.name == name)) {
                Some(&bound) => SamplerSource { binding, textures: vec![bound], otherwise: Some(Sampler::default()) },
                None => SamplerSource { binding, textures: names, otherwise: inline_sampler(&binding.name) },
            }
        };
        let structs: Vec<_> = modules.iter().flat_map(|module| structs(module)).collect();
        let (mut words, mut whole_words) = (0, Vec::new());
        for uniform in &uniforms {
            let leaves = structs.iter().find(|(own, _)| *own == uniform.binding).map_or(&[][..], |(_, leaves)| leaves);
            let kinds = leaves.iter().take(uniform.words()).map(|leaf| leaf.kind());
            whole_words
                .extend((words..).zip(kinds).filter_map(|(at, kind)| Some((at, kind.filter(|own| !own.is_float())?))));
            words += uniform.words();
        }
        Self {
            words,
            whole_words,
            uniforms: uniforms.into_iter().map(|uniform| (uniform, aspect(&uniform.binding.name))).collect(),
            samplers: samplers.into_iter().map(sampler).collect(),
            textures,
        }
    }

    pub fn reads(&self, name: Symbol) -> bool {
        self.reads_texture(name) || self.uniforms.iter().any(|(uniform, _)| uniform.binding.name == name)
    }

    pub fn reads_texture(&self, name: Symbol) -> bool {
        self.textures.iter().any(|(binding, _)| binding.name == name)
    }

    /// What is not set is zero.
    pub fn uniforms(&self, scope: &Scope, textures: &Textures) -> Vec<u32> {
        let mut words = vec![0; self.words];
        let mut rest = &mut words[..];
        for (uniform, described) in &self.uniforms {
            let own = rest.split_off_mut(..uniform.words()).expect("the words are counted");
            if let Some(numbers) = scope.numbers(uniform.binding.name) {
                write(uniform, numbers, own);
            } else if let Some(vector) = described.and_then(|(name, aspect)| describe(name, aspect, scope, textures)) {
                write(uniform, Numbers { all: &vector, row_length: 4 }, own);
            } else if uniform.binding.name == sym!("glstate_matrix_transpose_modelview0") {
                // It belongs to neither the object nor the camera alone. Rows that are read as columns transpose it.
                let transposed = |name| {
                    scope.numbers(name).and_then(|own| own.all.first_chunk()).map_or(Mat4::ZERO, Mat4::from_cols_array)
                };
                let product = transposed(sym!("unity_ObjectToWorld")) * transposed(sym!("unity_MatrixV"));
                write(uniform, Numbers { all: &product.transpose().to_cols_array(), row_length: 4 }, own);
            }
        }
        self.whole_words.iter().for_each(|&(at, kind)| words[at] = bits(f32::from_bits(words[at]), kind));
        words
    }

    /// What is not set is grey. `named` gives one of Unity's own textures.
    pub fn textures(
        &self,
        scope: &Scope,
        textures: &Textures,
        mut named: impl FnMut(Named) -> TextureId,
    ) -> Result<Vec<TextureId>, Diagnostic> {
        let bind = |&(binding, dimension): &(Binding, Dimension)| {
            let ((kind, wanted), is_array) = (kind_of(dimension), dimension.is_array());
            let texture = scope.texture(binding.name);
            match texture.map(|texture| (texture, textures.resident(texture.image))) {
                Some((_, Some(own))) if own.kind == kind && own.is_array == is_array => Ok(own.id),
                // In stereo, a shader that takes a screen texture for a 2D one gets grey, as in Unity.
                Some((texture, Some(own))) if !textures.eye_targets.contains(&own.id) => Err(Diagnostic::error(
                    Code::InvalidValue,
                    texture.span,
                    format!("`{}` takes {wanted}", binding.name),
                )
                .note(binding.span, "it is declared here")),
                _ => {
                    let name = match texture.map(|texture| texture.image) {
                        Some(Image::Named(name)) => name,
                        _ => sym!("gray"),
                    };
                    Ok(named((name, kind, is_array)))
                }
            }
        };
        self.textures.iter().map(bind).collect()
    }

    pub fn samplers(&self, scope: &Scope) -> Result<Vec<Sampler>, Diagnostic> {
        let bind = |SamplerSource { binding, textures, otherwise }: &SamplerSource| {
            let texture = textures.iter().find_map(|&name| scope.texture(name));
            texture
                .map(|texture| texture.sampler)
                .or(*otherwise)
                .ok_or_else(|| unmatched_sampler(&binding.name, binding.span))
        };
        self.samplers.iter().map(bind).collect()
    }
}

/// The uniforms that are structs or arrays of them, each with the types of its scalars.
fn structs(module: &Module) -> impl Iterator<Item = (Binding, Vec<Type>)> {
    let element = |ty: &Type| if let Type::Array(element, _) = ty { Some(module.types[*element]) } else { None };
    let uniforms =
        module.variables.iter().filter(|(_, own)| own.storage == Storage::Uniform).map(|(_, own)| &own.declared);
    uniforms
        .filter(move |own| matches!(std::iter::successors(Some(own.ty), element).last(), Some(Type::Struct(_))))
        .map(|own| (Binding { name: own.name, span: own.span }, module.types.leaves(own.ty)))
}

fn bits(number: f32, kind: Kind) -> u32 {
    match kind {
        Kind::Bool => u32::from(number != 0.0),
        // As floats, the largest integers are rounded up to one past them.
        Kind::Int if number == -(i32::MIN as f32) => i32::MAX as u32,
        Kind::Int | Kind::Uint => (number as i64).min(u32::MAX.into()) as u32,
        _ => number.to_bits(),
    }
}

fn aspect(name: &str) -> Option<(Symbol, Aspect)> {
    let suffixes = [("_ST", Aspect::Tiling), ("_TexelSize", Aspect::TexelSize), ("_HDR", Aspect::Decode)];
    suffixes.into_iter().find_map(|(suffix, aspect)| Some((name.strip_suffix(suffix)?.into(), aspect)))
}

fn describe(name: Symbol, aspect: Aspect, scope: &Scope, textures: &Textures) -> Option<[f32; 4]> {
    let texture = scope.texture(name);
    Some(match aspect {
        Aspect::Tiling => texture?.tiling,
        Aspect::Decode => texture.map_or(PLAIN_DECODE, |texture| texture.decode),
        Aspect::TexelSize => {
            let [width, height] =
                textures.resident(texture?.image).map_or([1; 2], |own| own.size).map(|side| side as f32);
            [1.0 / width, 1.0 / height, width, height]
        }
    })
}

/// The kind of texture that a variable takes, and how a scene file gives one.
fn kind_of(dimension: Dimension) -> (TextureKind, &'static str) {
    match dimension {
        Dimension::Cube => (TextureKind::Cube, "a cube texture: `{ cube = [...] }` with six pictures"),
        Dimension::CubeArray => (TextureKind::Cube, "an array of cubes: `{ cube_array = [[...], ...] }`"),
        Dimension::D3 => (TextureKind::Volume, "a 3D texture: `{ volume = [...] }` with a picture for each slice"),
        _ if dimension.is_array() => (TextureKind::Flat, "an array: `{ array = [...] }` with a picture for each layer"),
        _ => (TextureKind::Flat, "a 2D texture"),
    }
}

/// Fits numbers to a variable. What is left out stays zero.
fn write(binding: &UniformBinding, Numbers { all, row_length }: Numbers, words: &mut [u32]) {
    let (height, width) = binding.shape.rows_and_columns();
    // Most are a single vector, or a matrix with whole rows.
    if binding.kind.is_float() && binding.elements == 1 && (height == 1 || width == 4) && row_length == 4 {
        return words.iter_mut().zip(all).for_each(|(word, number)| *word = number.to_bits());
    }
    // How far apart rows and elements are, and how much of a row there is to take.
    let (row_stride, element_stride, length) = match binding.shape {
        // Unity's matrices are 4x4, and a smaller variable takes the upper left.
        Shape::Matrix(..) if all.len().is_multiple_of(16) => (4, 16, width),
        Shape::Matrix(..) => (width, width * height, width),
        _ if all.len() == row_length => (0, width, width),
        _ => (0, row_length, width.min(row_length)),
    };
    for (element, words) in words.chunks_exact_mut(width * height).enumerate() {
        for (row, words) in words.chunks_exact_mut(width).enumerate() {
            let Some(numbers) = all.get(element * element_stride + row * row_stride..) else { return };
            for (word, &number) in words[..length].iter_mut().zip(numbers) {
                *word = bits(number, binding.kind);
            }
        }
    }
}
