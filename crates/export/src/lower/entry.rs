//! The entry point: it unpacks the inputs, runs the author's function, and hands on its outputs.

use naga::{Binding, BuiltIn, Expression, Handle, Sampling, ShaderStage, Statement, StructMember};
use rustc_hash::FxHashMap;
use shadelab_ir::{BinaryOp, Field, Interpolation, Kind, Shape, Storage, SystemValue, Type, UnaryOp, Varying};

use super::call::Argument;
use super::types::member;
use super::value::Value;
use super::{Expr, Lower, Lowerer};
use crate::layout::Location;
use crate::packing::stored_kind;
use crate::unsupported;

/// Passes that share a formula must share their depths to the bit.
const POSITION: Binding = Binding::BuiltIn(BuiltIn::Position { invariant: true });

type Output = (StructMember, Expr);

fn plain(location: &Location) -> Binding {
    let location = location.location;
    Binding::Location { location, interpolation: None, sampling: None, blend_src: None, per_primitive: false }
}

fn interpolated(location: &Location) -> Binding {
    let sampling = Some(if location.centroid { Sampling::Centroid } else { Sampling::Center });
    let (interpolation, sampling) = match location.interpolation {
        Interpolation::Perspective => (naga::Interpolation::Perspective, sampling),
        Interpolation::NoPerspective => (naga::Interpolation::Linear, sampling),
        Interpolation::Flat => (naga::Interpolation::Flat, None),
    };
    let (location, interpolation) = (location.location, Some(interpolation));
    Binding::Location { location, interpolation, sampling, blend_src: None, per_primitive: false }
}

impl Lowerer<'_> {
    pub(super) fn entry_point(&mut self) -> Lower<()> {
        let (stage, source) = (self.survey.stage, self.source);
        let (function, mut received) = (&source.functions[stage.entry], FxHashMap::default());
        let inputs: Vec<_> = stage.interface.inputs.iter().map(|input| self.input(input, &mut received)).collect();
        self.start_guarding();
        // Which statics need a first value is known only once the function is written.
        let (work, outputs) = self.nested(|this| -> Lower<_> {
            let (mut inputs, mut arguments) = (inputs.into_iter(), Vec::new());
            for &id in &function.parameters {
                let (parameter, uniform) = (&source.variables[id], this.uniform(id));
                let mut value = this.load(&uniform);
                if matches!(parameter.storage, Storage::In | Storage::InOut) {
                    value = this.gather(&parameter.declared, &value, &mut inputs);
                }
                arguments.push(match parameter.storage {
                    Storage::Out | Storage::InOut => this.output_argument(id, Some(value)),
                    _ => Argument { value, pointer: None },
                });
            }
            let (result, mut outputs) = (this.invoke(stage.entry, &mut arguments, function.span)?, Vec::new());
            this.scatter(&function.result_field(), &result, &mut outputs);
            for (&id, argument) in function.parameters.iter().zip(&arguments).filter(|(_, own)| own.pointer.is_some()) {
                let value = this.last_value(argument);
                this.scatter(&source.variables[id].declared, &value, &mut outputs);
            }
            let outputs: Vec<_> = stage.interface.outputs.iter().zip(outputs).collect();
            let outputs =
                if this.survey.is_vertex { this.vertex_outputs(&outputs)? } else { this.fragment_outputs(&outputs) };
            Ok(this.hand_on(outputs))
        });
        let result = outputs?;
        self.initializers.sort_by_key(|(id, _)| (source.variables[*id].storage != Storage::Uniform, id.index()));
        for (_, initializer) in std::mem::take(&mut self.initializers) {
            self.body.call(initializer, Vec::new(), false);
        }
        work.span_into_iter().for_each(|(statement, _)| self.body.push(statement));

        let (name, stage) = if self.survey.is_vertex {
            ("vertex_main", ShaderStage::Vertex)
        } else {
            ("fragment_main", ShaderStage::Fragment)
        };
        self.module.entry_points.push(naga::EntryPoint {
            name: name.to_owned(),
            stage,
            early_depth_test: None,
            workgroup_size: [0; 3],
            workgroup_size_overrides: None,
            function: std::mem::take(&mut self.body).finish(name, result),
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        });
        Ok(())
    }

    fn input(&mut self, input: &Varying, received: &mut FxHashMap<Binding, Expr>) -> Value {
        let (ty, is_vertex) = (Type::vector(input.kind, input.components.len()), self.survey.is_vertex);
        let locations = if is_vertex { &self.bindings.layout.attributes } else { &self.bindings.layout.varyings };
        let (location, meaning) = (locations.iter().find(|own| own.serves(input)), input.semantic.system_value(false));
        let (binding, given) = match (location, meaning, is_vertex) {
            _ if !self.survey.uses(input) => return self.zero(ty),
            (Some(own), ..) => {
                (if is_vertex { plain(own) } else { interpolated(own) }, Type::vector(own.kind, own.components))
            }
            (_, Some(SystemValue::VertexId), true) => (Binding::BuiltIn(BuiltIn::VertexIndex), Type::UINT),
            (_, Some(SystemValue::InstanceId), true) => (Binding::BuiltIn(BuiltIn::InstanceIndex), Type::UINT),
            (_, Some(SystemValue::Position), false) => {
                (Binding::BuiltIn(BuiltIn::Position { invariant: false }), Type::FLOAT4)
            }
            (_, Some(SystemValue::FrontFace { .. }), false) => (Binding::BuiltIn(BuiltIn::FrontFacing), Type::BOOL),
            (_, Some(SystemValue::PrimitiveId), false) => (Binding::BuiltIn(BuiltIn::PrimitiveIndex), Type::UINT),
            (_, Some(SystemValue::Coverage), false) => (Binding::BuiltIn(BuiltIn::SampleMask), Type::UINT),
            (_, Some(SystemValue::SampleIndex), false) => (Binding::BuiltIn(BuiltIn::SampleIndex), Type::UINT),
            _ => return self.zero(ty),
        };

        let lowered = self.data_type(given);

        let argument =
            received.entry(binding.clone()).or_insert_with(|| self.body.argument(&input.name, lowered, Some(binding)));

        let (mut value, own) = (Value::new(given, *argument), self.zero(Type::vector(input.kind, 1)));
        match meaning.filter(|_| !is_vertex) {
            // Direct3D gives w, where the others give its reciprocal.
            Some(SystemValue::Position) => {
                let (place, w) = (self.slice(&value, 0..3), self.part(&value, 3));
                let w = self.binary(BinaryOp::Divide, &w.like(1.0), &w);
                value = self.compose(given, &[place, w]);
            }
            Some(SystemValue::FrontFace { signed }) if input.kind != Kind::Bool => {
                // Read as an integer, Direct3D's true is all ones.
                let front = if signed || input.kind.is_float() { 1.0 } else { -1.0 };
                value = self.select(&value, &own.like(front), &own.like(if signed { -1.0 } else { 0.0 }));
            }
            _ => {}
        }
        let value = self.convert(&value, input.kind);
        self.resize(&value, input.components.len())
    }

    /// A parameter from its registers. Its objects are those of `uniform`.
    fn gather(&mut self, field: &Field, uniform: &Value, registers: &mut dyn Iterator<Item = Value>) -> Value {
        match field.ty {
            Type::Numeric(kind, Shape::Matrix(rows, columns)) => {
                let (count, length) = if field.row_major { (rows, columns) } else { (columns, rows) };
                let lines: Vec<_> = registers.take(count.into()).collect();
                let matrix = self.compose(Type::Numeric(kind, Shape::Matrix(count, length)), &lines);
                if field.row_major { matrix } else { self.transpose(&matrix) }
            }
            Type::Numeric(..) => Value { ty: field.ty, ..registers.next().expect("the interface has each register") },
            Type::Struct(_) | Type::Array(..) => {
                let parts = self.parts(uniform).into_iter().enumerate();
                let parts: Vec<_> =
                    parts.map(|(at, part)| self.gather(&self.part_field(field, at), &part, registers)).collect();
                self.compose(field.ty, &parts)
            }
            _ => uniform.clone(),
        }
    }

    /// The registers of an output.
    fn scatter(&mut self, field: &Field, value: &Value, registers: &mut Vec<Value>) {
        match field.ty {
            Type::Numeric(_, Shape::Matrix(..)) => {
                let matrix = if field.row_major { value.clone() } else { self.transpose(value) };
                registers.extend(self.parts(&matrix));
            }
            Type::Numeric(..) => registers.push(value.clone()),
            _ => self
                .parts(value)
                .iter()
                .enumerate()
                .for_each(|(at, part)| self.scatter(&self.part_field(field, at), part, registers)),
        }
    }

    fn part_field(&self, whole: &Field, index: usize) -> Field {
        match whole.ty {
            Type::Struct(id) => self.types[id].fields[index].clone(),
            ty => Field { ty: self.part_type(ty, index).0, ..whole.clone() },
        }
    }

    fn output(&mut self, name: &str, value: &Value, binding: Binding) -> Output {
        (StructMember { binding: Some(binding), ..member(name, self.data_type(value.ty)) }, self.expr(value))
    }

    /// A register holds bits, whatever kind each side takes them for.
    fn register(&mut self, value: &Value, location: &Location) -> Value {
        let value = self.convert(value, stored_kind(value.kind()));
        let value = self.resize(&value, location.components);
        self.bitcast(&value, location.kind)
    }

    fn vertex_outputs(&mut self, values: &[(&Varying, Value)]) -> Lower<Vec<Output>> {
        let position = self.survey.stage.position()?;
        let (_, value) =
            values.iter().find(|(output, _)| std::ptr::eq(*output, position)).expect("each output has a value");
        let value = self.in_clip_space(value);
        let (mut outputs, mut distances) = (vec![self.output(&position.name, &value, POSITION)], Vec::new());
        for location in &self.bindings.layout.varyings {
            let written = values.iter().find(|(output, _)| output.semantic == location.semantic);
            let value = self.register(&written.expect("only what is written gets a location").1, location);
            outputs.push(self.output(&location.name, &value, interpolated(location)));
        }
        for (output, value) in values {
            match output.semantic.system_value(false) {
                Some(SystemValue::ClipDistance) => {
                    let value = self.convert(value, Kind::Float);
                    distances.extend(self.leaves(&value).iter().map(|distance| self.expr(distance)));
                }
                Some(SystemValue::CullDistance | SystemValue::Layer) => {
                    return Err(unsupported(output.span, &format!("the output `{}`", output.semantic.name)).into());
                }
                _ => {}
            }
        }
        if !distances.is_empty() {
            let float = self.data_type(Type::FLOAT);
            let (ty, binding) =
                (self.array_type(float, distances.len() as u32), Binding::BuiltIn(BuiltIn::ClipDistances));
            let array = self.body.add(Expression::Compose { ty, components: distances });
            outputs.push((StructMember { binding: Some(binding), ..member("clip_distances", ty) }, array));
        }
        Ok(outputs)
    }

    /// From the conventions that the stage was compiled for to the target's.
    fn in_clip_space(&mut self, position: &Value) -> Value {
        let (from, to) = (self.options.conventions.clip_space(), self.options.target.clip_space());
        if from == to {
            return position.clone();
        }
        let mut parts = self.parts(position);
        if from.y_runs_with_rows != to.y_runs_with_rows {
            parts[1] = self.unary(UnaryOp::Negate, &parts[1]);
        }
        if from.has_negative_depth != to.has_negative_depth {
            let factors = if to.has_negative_depth { [2.0, -1.0] } else { [0.5, 0.5] };
            let [z, w] = [0, 1].map(|at| self.binary(BinaryOp::Multiply, &parts[2 + at], &parts[2].like(factors[at])));
            parts[2] = self.binary(BinaryOp::Add, &z, &w);
        }
        self.compose(position.ty, &parts)
    }

    fn fragment_outputs(&mut self, values: &[(&Varying, Value)]) -> Vec<Output> {
        let output = |(output, value): &(&Varying, Value)| {
            let (value, binding) = match self.bindings.layout.targets.iter().find(|own| own.semantic == output.semantic)
            {
                Some(target) => {
                    let color = self.register(value, target);
                    if self.options.cuts_alpha && target.location == 0 {
                        let alpha = self.part(&color, 3);
                        let is_faint = self.binary(BinaryOp::Less, &alpha, &alpha.like(0.5));
                        self.when(&is_faint, Self::discard);
                    }
                    (color, plain(target))
                }
                None if output.semantic.system_value(true) == Some(SystemValue::Depth) => {
                    (self.cast(value, Type::FLOAT), Binding::BuiltIn(BuiltIn::FragDepth))
                }
                None => (self.cast(value, Type::UINT), Binding::BuiltIn(BuiltIn::SampleMask)),
            };
            let is_result = output.name == self.source.functions[self.survey.stage.entry].name;
            self.output(if is_result { "result" } else { &output.name }, &value, binding)
        };
        values.iter().map(output).collect()
    }

    /// Ends the entry point, and gives the type of its result.
    fn hand_on(&mut self, outputs: Vec<Output>) -> Option<Handle<naga::Type>> {
        if let Some(is_discarded) = self.is_discarded() {
            self.when(&is_discarded, |this| this.body.push(Statement::Kill));
        }
        let (members, components): (Vec<_>, _) = outputs.into_iter().unzip();
        let name = if self.survey.is_vertex { "VertexOutput" } else { "FragmentOutput" };
        let ty = (!members.is_empty()).then(|| self.struct_type(name, members));
        let value = ty.map(|ty| self.body.add(Expression::Compose { ty, components }));
        self.body.push(Statement::Return { value });
        ty
    }
}
