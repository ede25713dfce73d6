//! The values that Unity saves. A key that is absent reads as null, since each version of Unity saves other keys.

use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use shadelab_source::Span;

use crate::guid::Guid;

/// The longest that an override may make a list.
const MAX_OVERRIDDEN_LENGTH: usize = 1 << 12;
/// How deep values may nest.
pub const MAX_DEPTH: usize = 64;

#[derive(Clone, Default, Debug)]
pub enum Node {
    /// Also a reference to nothing.
    #[default]
    Null,
    Text(Box<str>),
    List(Vec<Node>),
    /// In old files a key may be repeated.
    Map(Vec<(Box<str>, Node)>),
    Reference(Reference),
    /// A reference to an object of a scene, by its number there.
    Link(usize),
}

/// An object in a file.
#[derive(Clone, Debug)]
pub struct Reference {
    pub id: i64,
    /// Another file's, or `None` for `from` itself.
    pub guid: Option<Guid>,
    pub from: Arc<Path>,
    pub span: Span,
}

impl Reference {
    /// Whether it is to an asset that comes with Unity.
    pub fn is_built_in(&self) -> bool {
        self.guid.is_some_and(Guid::is_built_in)
    }
}

impl Index<&str> for Node {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.entries().iter().find(|(own, _)| **own == *key).map_or(&Self::Null, |(_, value)| value)
    }
}

impl Node {
    pub fn map<const N: usize>(entries: [(&str, Self); N]) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn scalar(value: impl ToString) -> Self {
        Self::Text(value.to_string().into())
    }

    /// A vector or colour, with one letter of `keys` for each number.
    pub fn from_numbers(keys: &str, numbers: &[f32]) -> Self {
        Self::Map(
            keys.chars().zip(numbers).map(|(key, number)| (key.to_string().into(), Self::scalar(number))).collect(),
        )
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// For a key that Unity has renamed.
    pub fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.is_null() { other } else { self }
    }

    pub fn entries(&self) -> &[(Box<str>, Self)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn reference(&self) -> Option<&Reference> {
        if let Self::Reference(reference) = self { Some(reference) } else { None }
    }

    pub fn number(&self) -> Option<f32> {
        self.text().parse().ok().filter(|number: &f32| !number.is_nan()).map(|number| number.clamp(f32::MIN, f32::MAX))
    }

    pub fn integer(&self) -> Option<i64> {
        self.text().parse().ok()
    }

    pub fn count(&self) -> usize {
        self.text().parse().unwrap_or(0)
    }

    /// The meaning of an enum that counts from 0.
    pub fn pick<T: Copy>(&self, meanings: &[T]) -> Option<T> {
        meanings.get(self.text().parse::<usize>().ok()?).copied()
    }

    pub fn flag(&self) -> Option<bool> {
        self.integer().map(|number| number != 0)
    }

    pub fn is_on(&self) -> bool {
        self.flag() == Some(true)
    }

    pub fn is_off(&self) -> bool {
        self.flag() == Some(false)
    }

    fn numbers<const N: usize>(&self, keys: [&str; N], default: [f32; N]) -> [f32; N] {
        std::array::from_fn(|index| self[keys[index]].number().unwrap_or(default[index]))
    }

    pub fn vec2(&self, default: Vec2) -> Vec2 {
        self.numbers(["x", "y"], default.into()).into()
    }

    pub fn vec3(&self, default: Vec3) -> Vec3 {
        self.numbers(["x", "y", "z"], default.into()).into()
    }

    pub fn rotation(&self) -> Quat {
        let parts = glam::Vec4::from(self.numbers(["x", "y", "z", "w"], [0.0, 0.0, 0.0, 1.0]));
        parts.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
    }

    pub fn color(&self, default: [f32; 4]) -> [f32; 4] {
        self.numbers(["r", "g", "b", "a"], default)
    }

    /// Binary data, which is saved in hexadecimal.
    pub fn bytes(&self) -> Vec<u8> {
        let digit = |byte: u8| (byte & 15) + 9 * (byte >> 6 & 1);
        self.text().as_bytes().as_chunks().0.iter().map(|&[high, low]| digit(high) << 4 | digit(low)).collect()
    }

    /// The keys and values of a dictionary, in any of the three ways that Unity has saved one.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &Self)> {
        let long = |pair: &'_ Self| !pair["first"].is_null();
        let listed = self.items().iter().flat_map(|item| item.entries().first().map(|entry| (entry, item)));
        let keyed = self.entries().iter().map(|entry| (entry, &entry.1));
        listed.chain(keyed).map(move |((key, value), pair)| match long(pair) {
            true => (pair["first"]["name"].or(&pair["first"]).text(), &pair["second"]),
            false => (&**key, value),
        })
    }

    /// Sets the value at a path such as `m_Materials.Array.data[1]`. As in Unity, an item that a list lacks is not set.
    pub fn set(&mut self, path: &str, value: Self) {
        let mut node = self;
        let mut steps = path.split('.').take(MAX_DEPTH);
        while let Some(step) = steps.next() {
            node = match (step, node) {
                ("Array", Self::List(items)) => {
                    let step = steps.next().unwrap_or_default();
                    if step == "size" {
                        let last = items.last().cloned().unwrap_or_default();
                        return items.resize(value.count().min(MAX_OVERRIDDEN_LENGTH), last);
                    }
                    let index = step.strip_prefix("data[").and_then(|rest| rest.strip_suffix(']')?.parse().ok());
                    let Some(item) = index.and_then(|index: usize| items.get_mut(index)) else { return };
                    item
                }
                (key, Self::Map(entries)) => {
                    let index = entries.iter().position(|(own, _)| **own == *key).unwrap_or_else(|| {
                        entries.push((key.into(), Self::Map(Vec::new())));
                        entries.len() - 1
                    });
                    &mut entries[index].1
                }
                _ => return,
            };
        }
        *node = value;
    }
}
