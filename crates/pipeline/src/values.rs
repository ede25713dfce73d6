//! Named numbers and textures, in layers. A name is interned, so finding one hashes a pointer.

use std::hash::BuildHasher;
use std::ops::Range;

use glam::{Mat4, Vec4};
use rustc_hash::{FxBuildHasher, FxHashMap};
use shadelab_source::Symbol;
use smallvec::SmallVec;

use crate::textures::Texture;

/// One layer: what a frame, a camera, a light, an object or a material sets.
#[derive(Clone, Default, Debug)]
pub struct Values {
    /// Where each name's numbers are in the store, and the length of their rows.
    numbers: FxHashMap<Symbol, (Range<usize>, usize)>,
    store: Vec<f32>,
    textures: FxHashMap<Symbol, Texture>,
    /// The [`bit`] of each name. A draw looks through many layers for a name, and this rules most of them out.
    names: u128,
}

fn bit(name: Symbol) -> u128 {
    1 << (FxBuildHasher.hash_one(name) % 128)
}

/// Rows of one length. Each is an element of an array or a row of a matrix, but one long row may also hold them all.
#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    pub all: &'a [f32],
    pub row_length: usize,
}

impl Values {
    fn set_numbers(&mut self, name: Symbol, row_length: usize, numbers: impl IntoIterator<Item = f32>) -> &mut Self {
        let start = self.store.len();
        self.store.extend(numbers);
        self.numbers.insert(name, (start..self.store.len(), row_length));
        self.names |= bit(name);
        self
    }

    pub fn set_vector(&mut self, name: Symbol, vector: impl Into<Vec4>) -> &mut Self {
        self.set_vectors(name, [vector.into()])
    }

    pub fn set_vectors(&mut self, name: Symbol, vectors: impl IntoIterator<Item = Vec4>) -> &mut Self {
        self.set_numbers(name, 4, vectors.into_iter().flat_map(|vector| vector.to_array()))
    }

    pub fn set_matrix(&mut self, name: Symbol, matrix: Mat4) -> &mut Self {
        self.set_matrices(name, [matrix])
    }

    pub fn set_matrices(&mut self, name: Symbol, matrices: impl IntoIterator<Item = Mat4>) -> &mut Self {
        self.set_numbers(name, 4, matrices.into_iter().flat_map(|matrix| matrix.transpose().to_cols_array()))
    }

    /// Short rows are filled up with zeros.
    pub fn set_rows(&mut self, name: Symbol, rows: &[Vec<f32>]) -> &mut Self {
        let length = rows.iter().map(Vec::len).max().unwrap_or(0);
        let padded = rows.iter().flat_map(|row| row.iter().copied().chain(std::iter::repeat(0.0)).take(length));
        self.set_numbers(name, length, padded)
    }

    /// This also gives `NAME_ST`, `NAME_TexelSize` and `NAME_HDR`.
    pub fn set_texture(&mut self, name: Symbol, texture: Texture) -> &mut Self {
        self.textures.insert(name, texture);
        self.names |= bit(name);
        self
    }
}

/// Layers, of which the first that has a name gives its value.
#[derive(Clone)]
pub struct Scope<'a>(SmallVec<[&'a Values; 12]>);

impl<'a> FromIterator<&'a Values> for Scope<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Values>>(layers: I) -> Self {
        Self(layers.into_iter().collect())
    }
}

impl<'a> Scope<'a> {
    fn candidates(&self, name: Symbol) -> impl Iterator<Item = &'a Values> {
        let bit = bit(name);
        self.0.iter().copied().filter(move |layer| layer.names & bit != 0)
    }

    pub fn numbers(&self, name: Symbol) -> Option<Numbers<'a>> {
        self.candidates(name).find_map(|layer| {
            let (range, row_length) = layer.numbers.get(&name)?;
            Some(Numbers { all: &layer.store[range.clone()], row_length: *row_length })
        })
    }

    pub fn number(&self, name: Symbol) -> Option<f32> {
        self.numbers(name)?.all.first().copied()
    }

    pub fn texture(&self, name: Symbol) -> Option<&'a Texture> {
        self.candidates(name).find_map(|layer| layer.textures.get(&name))
    }
}
