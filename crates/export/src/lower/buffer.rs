//! Reading buffers. Each is an array of words, since no other language packs a struct as tightly as HLSL does.

use naga::{AddressSpace, ArraySize, Expression, ResourceBinding, StorageAccess, TypeInner};
use shadelab_ir::{BinaryOp, Kind, Object, Shape, Type};

use super::value::Value;
use super::{Expr, Lowerer};
use crate::bindings::is_raw;
use crate::packing::stored_kind;

impl Lowerer<'_> {
    /// In the order of the layout, which in MSL is then the order of their sizes.
    pub(super) fn declare_buffers(&mut self) {
        for slot in &self.bindings.layout.buffers {
            let inner = TypeInner::Array { base: self.data_type(Type::UINT), size: ArraySize::Dynamic, stride: 4 };
            let ty = self.add_type(None, inner);
            let variable = self.add_global(&slot.name, ty, AddressSpace::Storage { access: StorageAccess::LOAD });
            self.module.global_variables[variable].binding = Some(ResourceBinding { group: 0, binding: slot.binding });
            self.resources.insert(slot.binding, variable);
        }
    }

    /// An element, which is zero past the end; or with no index, the length and the stride.
    pub(super) fn read_buffer(&mut self, slot: usize, buffer: Type, index: Option<&Value>, ty: Type) -> Value {
        let (slot, word) = (&self.bindings.layout.buffers[slot], |bits| Value::filled(Type::UINT, bits));
        let is_raw = matches!(buffer, Type::Object(Object::Buffer(kind), _) if is_raw(kind));
        let base = self.body.add(Expression::GlobalVariable(self.resources[&slot.binding]));
        let words = self.add(Type::UINT, Expression::ArrayLength(base));
        let count = self.binary(BinaryOp::Divide, &words, &word(slot.stride / 4));
        let Some(index) = index else {
            let length = if is_raw { self.binary(BinaryOp::Multiply, &count, &word(4)) } else { count };
            return self.assemble(ty, &mut [length, word(slot.stride)].into_iter());
        };
        let index = self.convert(index, Kind::Uint);
        let index = if is_raw { self.binary(BinaryOp::Divide, &index, &word(4)) } else { index };
        let mut is_inside = Value::filled(Type::BOOL, u32::MAX);
        let index = self.confine(&index, &count, &mut is_inside);
        let index = self.bitcast(&index, Kind::Uint);
        let mut next = self.binary(BinaryOp::Multiply, &index, &word(slot.stride / 4));
        let element = self.read_words(base, &mut next, ty, false);
        self.select(&is_inside, &element, &self.zero(ty))
    }

    fn read_words(&mut self, base: Expr, next: &mut Value, ty: Type, row_major: bool) -> Value {
        match ty {
            Type::Numeric(kind, Shape::Scalar | Shape::Vector(1)) => {
                let index = self.expr(next);
                let pointer = self.body.add(Expression::Access { base, index });
                *next = self.binary(BinaryOp::Add, next, &next.like(1.0));
                let word = self.add(Type::UINT, Expression::Load { pointer });
                let number = self.bitcast(&word, stored_kind(kind));
                self.cast(&number, ty)
            }
            Type::Numeric(kind, Shape::Matrix(rows, columns)) if !row_major => {
                let turned = self.read_words(base, next, Type::Numeric(kind, Shape::Matrix(columns, rows)), true);
                self.transpose(&turned)
            }
            Type::Object(..) => self.zero(ty),
            _ => {
                let count = self.part_count(ty);
                let part = |index: usize| {
                    let row_major =
                        if let Type::Struct(id) = ty { self.types[id].fields[index].row_major } else { row_major };
                    self.read_words(base, next, self.part_type(ty, index).0, row_major)
                };
                let parts: Vec<_> = (0..count).map(part).collect();
                self.compose(ty, &parts)
            }
        }
    }
}
