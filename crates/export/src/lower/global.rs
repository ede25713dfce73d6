//! Uniforms and statics. One that is written to is a private variable, which a function of its own gives its first value.

use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ResourceBinding, Scalar, Statement, StorageAccess, StructMember,
    TypeInner, VectorSize,
};
use shadelab_ir::scalar::Uniform;
use shadelab_ir::{Kind, Shape, Storage, Type, VariableId};

use super::place::{Place, Source};
use super::types::{member, vector_size};
use super::value::{Value, Words};
use super::{Expr, Lower, Lowerer, NOWHERE};
use crate::bindings::find_or_add;
use crate::packing::{Stored, stored_kind};

#[derive(Clone)]
pub enum Global {
    Constant(Value),
    /// With its objects.
    Private(Handle<GlobalVariable>, Words),
}

impl Lowerer<'_> {
    pub(super) fn add_global(
        &mut self,
        name: &str,
        ty: Handle<naga::Type>,
        space: AddressSpace,
    ) -> Handle<GlobalVariable> {
        let (name, memory_decorations) = (Some(name.to_owned()), naga::MemoryDecorations::empty());
        let variable = GlobalVariable { name, space, binding: None, ty, init: None, memory_decorations };
        self.module.global_variables.append(variable, NOWHERE)
    }

    pub(super) fn private(&mut self, name: &str, ty: Type) -> Handle<GlobalVariable> {
        let ty = self.data_type(ty);
        self.add_global(name, ty, AddressSpace::Private)
    }

    /// The uniform buffer, at binding 0, the alarm, or a texture or sampler.
    pub(super) fn resource(
        &mut self,
        binding: u32,
        name: &str,
        ty: impl FnOnce(&mut Self) -> Handle<naga::Type>,
    ) -> Expr {
        if !self.resources.contains_key(&binding) {
            let ty = ty(self);
            let space = match binding {
                0 if self.bindings.layout.stores_uniforms() => AddressSpace::Storage { access: StorageAccess::LOAD },
                0 => AddressSpace::Uniform,
                _ if self.bindings.layout.alarm.is_some_and(|(alarm, _)| alarm == binding) => {
                    AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE }
                }
                _ => AddressSpace::Handle,
            };
            let variable = self.add_global(name, ty, space);
            self.module.global_variables[variable].binding = Some(ResourceBinding { group: 0, binding });
            self.resources.insert(binding, variable);
        }
        self.body.add(Expression::GlobalVariable(self.resources[&binding]))
    }

    pub(super) fn global(&mut self, id: VariableId) -> Lower<Place> {
        let variable = &self.source.variables[id];
        if variable.storage == Storage::Uniform && !self.survey.written.contains(&id) {
            return Ok(self.uniform(id));
        }
        let ty = variable.declared.ty;
        if !self.globals.contains_key(&id) {
            // An initialiser that names its own variable finds zero.
            self.globals.insert(id, Global::Constant(self.zero(ty)));
            let global = self.define(id)?;
            self.globals.insert(id, global);
        }
        Ok(match self.globals[&id].clone() {
            Global::Constant(value) => Place::new(ty, Source::Value(value.clone()), self.objects_of(&value)),
            Global::Private(own, objects) => {
                Place::new(ty, Source::Pointer(self.body.add(Expression::GlobalVariable(own))), objects)
            }
        })
    }

    fn define(&mut self, id: VariableId) -> Lower<Global> {
        let (variable, is_written) = (&self.source.variables[id], self.survey.written.contains(&id));
        let (name, ty) = (variable.declared.name, variable.declared.ty);
        let (body, defined) = self.apart(|this| -> Lower<_> {
            let first = match (variable.storage, variable.init) {
                (Storage::Uniform, _) => {
                    let place = this.uniform(id);
                    this.load(&place)
                }
                (_, Some(init)) => this.expression(init)?,
                (_, None) => this.zero(ty),
            };
            if this.lower_type(ty).is_none() || (first.expr.is_none() && !is_written) {
                return Ok((Global::Constant(first), false));
            }
            let (own, init) = (this.private(&name, ty), this.global_expr(&first));
            this.module.global_variables[own].init = init;
            if init.is_none() {
                let (pointer, value) = (this.body.add(Expression::GlobalVariable(own)), this.expr(&first));
                this.body.push(Statement::Store { pointer, value });
            }
            Ok((Global::Private(own, this.objects_of(&first)), init.is_none()))
        });
        let (global, needs_code) = defined?;
        if needs_code {
            let function = body.finish(&format!("initialize_{name}"), None);
            self.initializers.push((id, self.module.functions.append(function, NOWHERE)));
        }
        Ok(global)
    }

    /// A pointer to a constant array, so that indexing it at run time does not copy it.
    pub(super) fn table(&mut self, value: &Value, variable: Option<VariableId>) -> Option<Expr> {
        let (Type::Array(..), None) = (value.ty, value.expr) else { return None };
        let key = (value.ty, value.words.clone());
        if !self.tables.contains_key(&key) {
            let init = self.global_expr(value)?;
            let table =
                self.private(variable.map_or("table", |id| self.source.variables[id].declared.name.as_str()), value.ty);
            self.module.global_variables[table].init = Some(init);
            self.tables.insert(key.clone(), table);
        }
        Some(self.body.add(Expression::GlobalVariable(self.tables[&key])))
    }

    /// What the engine gives for a variable.
    pub(super) fn uniform(&mut self, variable: VariableId) -> Place {
        let (ty, mut objects) = (self.source.variables[variable].declared.ty, Words::new());
        let leaves = if self.types.has_objects(ty) { self.types.leaves(ty) } else { Vec::new() };
        for (leaf, component) in leaves.into_iter().zip(0..) {
            let object = Uniform { variable, component };
            let place =
                matches!(leaf, Type::Object(..)).then(|| find_or_add(&mut self.objects, |own| *own == object, object));
            objects.push(place.map_or(0, |place| place as u32 + 1));
        }
        let is_used = self.survey.uniforms.binary_search_by_key(&variable.index(), |own| own.index()).is_ok();
        let source = match is_used.then(|| self.bindings.member(self.survey, variable)).flatten() {
            Some(index) => {
                let buffer = self.resource(0, "uniforms", Self::buffer_type);
                Source::Buffer { pointer: self.body.at(buffer, index), is_padded: false }
            }
            None => Source::Value(self.zero(ty)),
        };
        Place::new(ty, source, objects)
    }

    fn buffer_type(&mut self) -> Handle<naga::Type> {
        let members = self.bindings.members.iter();
        let members = members
            .map(|own| StructMember { offset: own.offset, ..member(&own.name, self.stored_type(&own.stored, false)) });
        let inner = TypeInner::Struct { members: members.collect(), span: self.bindings.layout.uniform_bytes };
        self.add_type(Some("Uniforms"), inner)
    }

    fn stored_type(&mut self, stored: &Stored, is_padded: bool) -> Handle<naga::Type> {
        match *stored {
            Stored::Numeric(Kind::Float, Shape::Matrix(4, columns @ 2..)) => {
                let columns = vector_size(columns.into());
                self.add_type(None, TypeInner::Matrix { columns, rows: VectorSize::Quad, scalar: Scalar::F32 })
            }
            Stored::Numeric(kind, Shape::Matrix(_, columns)) => {
                let column = self.data_type(Type::vector(stored_kind(kind), 4));
                self.array_type(column, columns.into())
            }
            Stored::Numeric(kind, shape) => {
                self.data_type(Type::vector(stored_kind(kind), if is_padded { 4 } else { shape.components() }))
            }
            Stored::Array(ref element, length) => {
                let element = self.stored_type(element, true);
                self.array_type(element, length)
            }
            Stored::Struct(name, ref fields) => {
                let members = fields.iter().map(|(name, field)| member(name, self.stored_type(field, true))).collect();
                self.struct_type(&format!("{name}_padded"), members)
            }
        }
    }

    pub(super) fn load_uniform(&mut self, pointer: Expr, ty: Type, is_padded: bool) -> Value {
        let Some(stored) = Stored::of(self.types, ty) else { return self.zero(ty) };
        match ty {
            Type::Numeric(kind, Shape::Matrix(rows, columns)) => {
                let (turned, count) = (Type::Numeric(kind, Shape::Matrix(columns, rows)), usize::from(columns));
                let turned = if self.stored_type(&stored, true) == self.data_type(turned) {
                    self.add(turned, Expression::Load { pointer })
                } else {
                    let columns = if self.boxes_arrays
                        && !matches!(stored, Stored::Numeric(Kind::Float, Shape::Matrix(4, 2..)))
                    {
                        self.body.at(pointer, 0)
                    } else {
                        pointer
                    };
                    let column = |index| {
                        let pointer = self.body.at(columns, index);
                        self.load_uniform(pointer, Type::Numeric(kind, Shape::Vector(rows)), true)
                    };
                    let parts: Vec<_> = (0..count).map(column).collect();
                    self.compose(turned, &parts)
                };
                self.transpose(&turned)
            }
            Type::Numeric(kind, shape) => {
                let length = if is_padded { 4 } else { shape.components() };
                let value = self.add(Type::vector(stored_kind(kind), length), Expression::Load { pointer });
                self.cast(&value, ty)
            }
            Type::Array(element, _) if matches!(self.types[element], Type::Numeric(kind, Shape::Vector(4)) if kind != Kind::Bool) => {
                self.add(ty, Expression::Load { pointer })
            }
            _ => self.load_parts(pointer, ty),
        }
    }

    fn load_parts(&mut self, base: Expr, ty: Type) -> Value {
        let count = self.part_count(ty);
        let part = |index| {
            let part = self.part_type(ty, index).0;
            match self.access(base, ty, index) {
                Some(pointer) => self.load_uniform(pointer, part, true),
                None => self.zero(part),
            }
        };
        let parts: Vec<_> = (0..count).map(part).collect();
        self.compose(ty, &parts)
    }
}
