//! What an entry point takes from the stage before it and gives to the one after.

use std::sync::Arc;

use shadelab_source::{Code, Diagnostic, Span, Symbol};

use crate::scalar::Program;
use crate::{
    Assembly, Field, FunctionId, Interpolation, Kind, Module, Options, Role, Semantic, Shape, Storage, Type, Types,
    flatten,
};

/// How many inputs or outputs a stage may have: Direct3D 11 packs them into 32 registers of four components.
const MAX_VARYINGS: usize = 128;

/// One programmable stage of a pass.
#[derive(Clone, Debug)]
pub struct Stage {
    pub module: Arc<Module>,
    pub entry: FunctionId,
    pub interface: Interface,
}

impl Stage {
    /// The position in clip space, which the last stage before the rasteriser must give.
    pub fn position(&self) -> Result<&Varying, Diagnostic> {
        let is_position = |output: &&Varying| {
            output.semantic.system_value(false) == Some(SystemValue::Position)
                && output.components.len() == 4
                && output.kind.is_float()
        };
        self.interface.outputs.iter().find(is_position).ok_or_else(|| {
            let function = &self.module.functions[self.entry];
            Diagnostic::error(Code::InvalidSemantic, function.span, format!("`{}` outputs no position", function.name))
                .hint("give a `float4` output the semantic `SV_POSITION`")
        })
    }

    /// Just what an output needs, optimised. There is none if the stage lacks it, or is past the limits of flattening.
    pub fn slice(&self, output: SystemValue) -> Option<Program> {
        let components = self.interface.system_output(output)?.components.clone();
        let mut program = flatten(&self.module, self.entry, Options::default()).ok()?;
        program.outputs = program.outputs.get(components)?.to_vec();
        Some(program.optimize())
    }
}

/// What a varying means to the rasteriser, under its Direct3D 9 or 10 name.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SystemValue {
    Position,
    /// `SV_IsFrontFace` as a `bool`; `VFACE` as 1 or -1.
    FrontFace {
        signed: bool,
    },
    VertexId,
    InstanceId,
    PrimitiveId,
    Target(u32),
    Depth,
    Coverage,
    SampleIndex,
    ClipDistance,
    CullDistance,
    /// The slice or viewport drawn to.
    Layer,
    /// `SV_GSInstanceID`.
    GeometryInstance,
    /// `SV_OutputControlPointID`.
    ControlPoint,
    DomainLocation,
    EdgeFactor(u32),
    InsideFactor(u32),
}

impl Semantic {
    /// `POSITION` is an attribute on a vertex program's input, and `COLOR` and `DEPTH` are ordinary varyings anywhere
    /// but on a fragment program's output.
    pub fn system_value(self, is_fragment_output: bool) -> Option<SystemValue> {
        Some(match (self.name.as_str(), self.index, is_fragment_output) {
            ("SV_TARGET" | "COLOR", index @ 0..8, true) => SystemValue::Target(index),
            ("SV_DEPTH" | "DEPTH" | "SV_DEPTHLESSEQUAL" | "SV_DEPTHGREATEREQUAL", 0, true) => SystemValue::Depth,
            ("SV_COVERAGE", 0, _) => SystemValue::Coverage,
            (_, _, true) => return None,
            ("SV_POSITION" | "POSITION" | "VPOS", 0, _) => SystemValue::Position,
            ("SV_ISFRONTFACE", ..) => SystemValue::FrontFace { signed: false },
            ("VFACE", ..) => SystemValue::FrontFace { signed: true },
            ("SV_VERTEXID", ..) => SystemValue::VertexId,
            ("SV_INSTANCEID", ..) => SystemValue::InstanceId,
            ("SV_PRIMITIVEID", ..) => SystemValue::PrimitiveId,
            ("SV_SAMPLEINDEX", ..) => SystemValue::SampleIndex,
            ("SV_CLIPDISTANCE", ..) => SystemValue::ClipDistance,
            ("SV_CULLDISTANCE", ..) => SystemValue::CullDistance,
            ("SV_RENDERTARGETARRAYINDEX" | "SV_VIEWPORTARRAYINDEX", ..) => SystemValue::Layer,
            ("SV_GSINSTANCEID", ..) => SystemValue::GeometryInstance,
            ("SV_OUTPUTCONTROLPOINTID", ..) => SystemValue::ControlPoint,
            ("SV_DOMAINLOCATION", ..) => SystemValue::DomainLocation,
            ("SV_TESSFACTOR", index, _) => SystemValue::EdgeFactor(index),
            ("SV_INSIDETESSFACTOR", index, _) => SystemValue::InsideFactor(index),
            _ => return None,
        })
    }
}

/// One input or output register: up to four components under a semantic.
#[derive(Clone, Debug)]
pub struct Varying {
    pub name: Symbol,
    pub span: Span,
    pub semantic: Semantic,
    pub kind: Kind,
    pub interpolation: Interpolation,
    pub centroid: bool,
    /// Its components, among all inputs or all outputs.
    pub components: std::ops::Range<usize>,
    /// For an input that each of several vertices has: how much further on the next vertex's components are.
    pub stride: usize,
}

impl Varying {
    /// The warning for an input that is read, and that the stage before does not give.
    pub fn unwritten(&self) -> Diagnostic {
        let (name, semantic) = (self.name, self.semantic);
        let message = format!("the vertex program does not output all of `{name}` (`{semantic}`), so it reads as zero");
        Diagnostic::warning(Code::UnwrittenVarying, self.span, message)
    }
}

/// Components are counted in the order of the parameters. Among the outputs the result comes first.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// What the stage before gives for one vertex, control point or pixel.
    pub inputs: Vec<Varying>,
    /// Of a geometry program: one vertex of its first stream.
    pub outputs: Vec<Varying>,
    /// How many vertices or control points `inputs` is repeated for; 0 in a vertex or fragment program.
    pub vertices: usize,
    /// What a geometry, hull or domain program gets once: system values and patch constants.
    pub primitive_inputs: Vec<Varying>,
    /// What a patch constant function gets for each control point that the hull program has made.
    pub control_points: Vec<Varying>,
    pub role: Role,
}

impl Interface {
    /// Of a stage before the fragment program.
    pub fn system_output(&self, value: SystemValue) -> Option<&Varying> {
        self.outputs.iter().find(|output| output.semantic.system_value(false) == Some(value))
    }

    /// Of a vertex or fragment program.
    pub fn of(module: &Module, entry: FunctionId) -> Result<Self, Diagnostic> {
        let interface = Self::of_primitive(module, entry)?;
        Ok(Self { inputs: interface.primitive_inputs, outputs: interface.outputs, ..Self::default() })
    }

    /// Of a function that takes several vertices at once. An `OutputPatch` gives `control_points`.
    pub fn of_primitive(module: &Module, entry: FunctionId) -> Result<Self, Diagnostic> {
        let (function, types) = (&module.functions[entry], &module.types);
        let (mut interface, mut next_input, mut next_output) = (Self::default(), 0, 0);
        split(types, function.result_field(), &mut interface.outputs, &mut next_output)?;
        let mut has_stream = false;
        for parameter in function.parameters.iter().map(|&id| &module.variables[id]) {
            let whole = parameter.declared.clone();
            if let Some((_, ty)) = types.stream(whole.ty) {
                if !std::mem::replace(&mut has_stream, true) {
                    split(types, Field { ty, ..whole }, &mut interface.outputs, &mut next_output)?;
                }
                continue;
            }
            if parameter.storage.is_output() {
                if types.has_objects(whole.ty) {
                    let message = format!("`{}` holds an object, which cannot pass between stages", whole.name);
                    return Err(Diagnostic::error(Code::InvalidSemantic, whole.span, message));
                }
                split(types, whole.clone(), &mut interface.outputs, &mut next_output)?;
            }
            match (parameter.assembly, whole.ty) {
                _ if !matches!(parameter.storage, Storage::In | Storage::InOut) => {}
                (Some(assembly), Type::Array(vertex, count)) => {
                    let registers = if assembly == Assembly::OutputPatch {
                        &mut interface.control_points
                    } else {
                        interface.vertices = count as usize;
                        &mut interface.inputs
                    };
                    let (first, start) = (registers.len(), next_input);
                    split(types, Field { ty: types[vertex], ..whole }, registers, &mut next_input)?;
                    let stride = next_input - start;
                    registers[first..].iter_mut().for_each(|register| register.stride = stride);
                    next_input = start + stride * count as usize;
                }
                _ => split(types, whole, &mut interface.primitive_inputs, &mut next_input)?,
            }
        }
        Ok(interface)
    }
}

/// The components of a value in the order in which they pass between stages: a matrix by columns unless it is
/// `row_major`, and no objects, which are uniforms wherever they stand.
pub(crate) fn passing_order(types: &Types, field: &Field) -> Vec<usize> {
    let shifted = |part: &Field, by: usize| passing_order(types, part).into_iter().map(move |at| at + by);
    match field.ty {
        Type::Struct(id) => {
            types[id].fields.iter().zip(0..).flat_map(|(part, index)| shifted(part, types.offset(id, index))).collect()
        }
        Type::Array(element, length) => {
            let element = Field { ty: types[element], ..field.clone() };
            (0..length as usize).flat_map(|index| shifted(&element, index * types.components(element.ty))).collect()
        }
        Type::Numeric(_, shape @ Shape::Matrix(..)) if !field.row_major => {
            let (rows, columns) = shape.rows_and_columns();
            (0..rows * columns).map(|at| at % rows * columns + at / rows).collect()
        }
        Type::Numeric(_, shape) => (0..shape.components()).collect(),
        _ => Vec::new(),
    }
}

/// Appends the registers of a value. One that takes several counts its semantic's index up.
fn split(types: &Types, whole: Field, registers: &mut Vec<Varying>, next: &mut usize) -> Result<(), Diagnostic> {
    let first = registers.len();
    let mut add_part = |part: &Field| {
        let taken = (registers.len() - first) as u32;
        let counted = whole.semantic.map(|base| Semantic { index: base.index.saturating_add(taken), ..base });
        let own = part.interpolation != Interpolation::default();
        let interpolation = if own { part.interpolation } else { whole.interpolation };
        let centroid = part.centroid || whole.centroid;
        split(
            types,
            Field { semantic: counted.or(part.semantic), interpolation, centroid, ..part.clone() },
            registers,
            next,
        )
    };
    let mut add_parts = |ty, count: u32| (0..count).try_for_each(|_| add_part(&Field { ty, ..whole.clone() }));
    let invalid = |message: String| Diagnostic::error(Code::InvalidSemantic, whole.span, message);
    match whole.ty {
        Type::Void | Type::Error | Type::Object(..) => Ok(()),
        Type::Struct(id) => types[id].fields.iter().try_for_each(add_part),
        Type::Array(element, length) => add_parts(types[element], length),
        Type::Numeric(kind, Shape::Matrix(rows, columns)) => {
            let (count, length) = if whole.row_major { (rows, columns) } else { (columns, rows) };
            add_parts(Type::vector(kind, length.into()), count.into())
        }
        Type::Numeric(Kind::Double, _) => {
            Err(invalid(format!("`{}` is a `double` and cannot pass between stages", whole.name)).hint("use `float`"))
        }
        Type::Numeric(..) if first == MAX_VARYINGS => {
            let message = format!("more than {MAX_VARYINGS} values pass between stages");
            Err(Diagnostic::error(Code::LimitExceeded, whole.span, message))
        }
        Type::Numeric(kind, shape) => {
            let semantic = whole.semantic.ok_or_else(|| {
                invalid(format!("`{}` passes between stages and has no semantic", whole.name))
                    .hint("add one after it, such as `: TEXCOORD1`, `: SV_POSITION` or `: SV_Target`")
            })?;
            let interpolation = if kind.is_float() { whole.interpolation } else { Interpolation::Flat };
            let (name, span, components) = (whole.name, whole.span, *next..*next + shape.components());
            *next = components.end;
            registers.push(Varying {
                name,
                span,
                semantic,
                kind,
                interpolation,
                centroid: whole.centroid,
                components,
                stride: 0,
            });
            Ok(())
        }
    }
}
