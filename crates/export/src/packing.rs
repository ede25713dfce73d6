//! How the numbers of a uniform lie in the buffer.

use shadelab_ir::{Kind, Shape, Type, Types};
use shadelab_source::Symbol;

use crate::layout::{Repeat, UniformSlot};

pub const REGISTER_BYTES: u32 = 16;

pub fn stored_kind(kind: Kind) -> Kind {
    match kind {
        Kind::Bool | Kind::Uint => Kind::Uint,
        Kind::Int => Kind::Int,
        _ => Kind::Float,
    }
}

/// The numbers of a uniform, apart from any one module. Inside an array or struct everything takes whole registers,
/// so that the packing rules of all targets agree.
#[derive(Clone, PartialEq, Debug)]
pub enum Stored {
    Numeric(Kind, Shape),
    Array(Box<Stored>, u32),
    Struct(Symbol, Vec<(Symbol, Stored)>),
}

impl Stored {
    /// `None` if it holds no number.
    pub fn of(types: &Types, ty: Type) -> Option<Self> {
        match ty {
            Type::Numeric(kind, shape) => Some(Self::Numeric(if kind.is_float() { Kind::Float } else { kind }, shape)),
            Type::Array(element, length @ 1..) => Some(Self::Array(Self::of(types, types[element])?.into(), length)),
            Type::Struct(id) => {
                let fields = types[id].fields.iter().filter_map(|field| Some((field.name, Self::of(types, field.ty)?)));
                Some(fields.collect::<Vec<_>>())
                    .filter(|own| !own.is_empty())
                    .map(|own| Self::Struct(types[id].name, own))
            }
            _ => None,
        }
    }

    pub fn bytes(&self, is_padded: bool) -> u64 {
        match self {
            Self::Numeric(_, Shape::Matrix(_, columns)) => u64::from(*columns) * u64::from(REGISTER_BYTES),
            Self::Numeric(..) if is_padded => REGISTER_BYTES.into(),
            Self::Numeric(_, shape) => 4 * shape.components() as u64,
            Self::Array(element, length) => element.bytes(true) * u64::from(*length),
            Self::Struct(_, fields) => fields.iter().map(|(_, field)| field.bytes(true)).sum(),
        }
    }

    pub fn alignment(&self) -> u64 {
        self.bytes(false).next_power_of_two().min(REGISTER_BYTES.into())
    }

    pub fn list(&self, mut whole: UniformSlot, slots: &mut Vec<UniformSlot>) {
        match self {
            &Self::Numeric(kind, shape) => slots.push(UniformSlot { kind, shape, ..whole }),
            Self::Array(element, length) => {
                whole.arrays.push(Repeat { length: *length, stride: element.bytes(true) as u32 });
                element.list(whole, slots);
            }
            Self::Struct(_, fields) => {
                for (name, field) in fields {
                    field.list(
                        UniformSlot { name: Symbol::new(&format!("{}.{name}", whole.name)), ..whole.clone() },
                        slots,
                    );
                    whole.offset += field.bytes(true) as u32;
                }
            }
        }
    }
}

/// Appends the offset of each component of a value that starts at `start`.
pub fn place_components(types: &Types, ty: Type, mut start: u32, offsets: &mut Vec<Option<u32>>) {
    let mut place_part = |part| {
        place_components(types, part, start, offsets);
        start += Stored::of(types, part).map_or(0, |stored| stored.bytes(true) as u32);
    };
    match ty {
        Type::Array(element, length) => (0..length).for_each(|_| place_part(types[element])),
        Type::Struct(id) => types[id].fields.iter().for_each(|field| place_part(field.ty)),
        Type::Numeric(_, Shape::Matrix(rows, columns)) => {
            for row in 0..u32::from(rows) {
                offsets.extend((0..u32::from(columns)).map(|column| Some(start + column * REGISTER_BYTES + row * 4)));
            }
        }
        Type::Numeric(_, shape) => offsets.extend((0..shape.components() as u32).map(|at| Some(start + at * 4))),
        _ => offsets.push(None),
    }
}
