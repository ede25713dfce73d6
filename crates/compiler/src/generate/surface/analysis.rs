//! What one variant of a surface shader reads and writes, found by data flow.

use std::ops::Range;

use shadelab_ir::scalar::{Op, Program};
use shadelab_ir::{Field, FunctionId, Module, Stage, Storage, SystemValue, Type, flatten};
use shadelab_source::{Diagnostic, Symbol};

use super::options::Options;
use super::signature::{Functions, Signature, invalid};

/// A uniform that the analysis adds to `WorldNormalVector` and `WorldReflectionVector`, to see if they are used.
pub const FRAME_MARKER: &str = "surfaceUsesTangentFrame";
/// The members of `INTERNAL_DATA` have this name, with 0, 1 or 2 after it.
pub const FRAME_ROW: &str = "internalSurfaceTtoW";

/// The members of a vertex that hold texture coordinates.
pub const UV_CHANNELS: [&str; 4] = ["texcoord", "texcoord1", "texcoord2", "texcoord3"];

/// Where a member of `Input` gets its value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Source {
    Uv {
        channel: usize,
        texture: Symbol,
    },
    Color,
    Facing,
    IsFrontFace,
    ViewDir,
    LightDir,
    WorldPos,
    ScreenPos,
    WorldRefl,
    WorldNormal,
    /// The vertex function sets it.
    Custom,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Member {
    pub name: Symbol,
    pub source: Source,
    /// As HLSL spells it.
    pub ty: String,
    pub components: usize,
    /// It is a scalar or vector of floats, and can share a register with others.
    pub is_packable: bool,
}

/// Something that may hold in some variants only.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Fact {
    Has(Member),
    HasInternalData,
    WritesNormal,
    FillsInput,
    HasTangent,
}

pub struct Findings {
    pub signature: Signature,
    pub facts: Vec<Fact>,
    /// The members of `Input` that something depends on.
    pub read: Vec<Symbol>,
    /// The members of a vertex, each with its type and name as declared, and its semantic.
    pub vertex: Vec<(String, Field)>,
}

pub fn analyze(stage: &Stage, options: &Options) -> Result<Findings, Diagnostic> {
    let module = &*stage.module;
    let functions = Functions::find(module, stage.entry, options)?;
    let flow = Flow::of(&functions)?;
    let mut facts = Vec::new();
    let mut read = Vec::new();
    let mut needs_frame = flow.uses_frame;
    for (field, components) in layout(module, functions.input) {
        let is_read = flow.inputs[components].contains(&true);
        match member(field, &functions, options) {
            Ok(Some(member)) => {
                needs_frame |= is_read && matches!(member.source, Source::WorldNormal | Source::WorldRefl);
                read.extend(is_read.then_some(member.name));
                facts.push(Fact::Has(member));
            }
            // Unity sets up only what is read, so the rest may be anything.
            Err(error) if is_read => return Err(error),
            _ => {}
        }
    }
    let has_internal_data = functions.input.iter().any(|field| field.name.starts_with(FRAME_ROW));
    if flow.writes_normal && needs_frame && !has_internal_data {
        let (input, surface) = (functions.signature.input, &module.functions[functions.surface]);
        let message = format!(
            "`{}` writes `Normal` and uses a world normal or reflection, so `{input}` needs `INTERNAL_DATA`",
            surface.name
        );
        return Err(invalid(functions.input.last().map_or(surface.span, |last| last.span), message)
            .hint("add a line `INTERNAL_DATA` to the struct, and use `WorldNormalVector(IN, o.Normal)` or `WorldReflectionVector(IN, o.Normal)`"));
    }
    check_options(&functions, options, flow.writes_normal)?;
    facts.extend(has_internal_data.then_some(Fact::HasInternalData));
    facts.extend(flow.writes_normal.then_some(Fact::WritesNormal));
    facts.extend(functions.fills_input.then_some(Fact::FillsInput));
    facts.extend(functions.vertex.iter().any(|field| *field.name == *"tangent").then_some(Fact::HasTangent));
    let vertex = functions.vertex.iter().map(|field| (module.types.name(field.ty), field.clone())).collect();
    Ok(Findings { signature: functions.signature, facts, read, vertex })
}

fn check_options(functions: &Functions, options: &Options, writes_normal: bool) -> Result<(), Diagnostic> {
    for (is_needed, member, purpose) in [
        (true, "vertex", "its position"),
        (true, "normal", "lighting"),
        (writes_normal, "tangent", "writing `Normal`"),
        (options.has_lightmaps(), "texcoord1", "lightmaps, unless the pragma says `nolightmap`"),
        (options.has_dynamic_lightmaps(), "texcoord2", "lightmaps, unless the pragma says `nodynlightmap`"),
    ] {
        if is_needed {
            functions.require_in_vertex(member, purpose, options)?;
        }
    }
    if let Some(cutoff) = options.alpha_test
        && let Some(own) = global(functions.module, &cutoff.value)
    {
        return Err(declared_twice(own, "`alphatest:`").note(cutoff.span, "it is named here"));
    }
    Ok(())
}

fn global<'a>(module: &'a Module, name: &str) -> Option<&'a Field> {
    let globals =
        module.variables.iter().filter(|(_, each)| matches!(each.storage, Storage::Uniform | Storage::Static));
    globals.map(|(_, variable)| &variable.declared).find(|declared| *declared.name == *name)
}

fn declared_twice(own: &Field, cause: &str) -> Diagnostic {
    let message = format!("`{}` is declared here, and again by the surface shader for {cause}", own.name);
    Diagnostic::error(shadelab_source::Code::Redefinition, own.span, message).hint("remove this declaration")
}

/// Each member with its components in the struct.
fn layout<'a>(module: &'a Module, fields: &'a [Field]) -> impl Iterator<Item = (&'a Field, Range<usize>)> {
    fields.iter().scan(0, |end, field| {
        let start = *end;
        // A texture or sampler in a struct is a uniform, and passes through no input or output.
        *end += module.types.leaves(field.ty).iter().filter(|leaf| leaf.numeric().is_some()).count();
        Some((field, start..*end))
    })
}

/// `None` for a member that nothing sets.
fn member(field: &Field, functions: &Functions, options: &Options) -> Result<Option<Member>, Diagnostic> {
    let (name, types) = (field.name, &functions.module.types);
    let (ty, components) = (types.name(field.ty), types.components(field.ty));
    let system_value = field.semantic.and_then(|semantic| semantic.system_value(false));
    let (source, size) = match (name.as_str(), system_value) {
        (name, _) if name.starts_with(FRAME_ROW) => return Ok(None),
        (_, Some(SystemValue::FrontFace { signed })) => (if signed { Source::Facing } else { Source::IsFrontFace }, 4),
        _ if field.semantic.is_some_and(|own| *own.name == *"COLOR" && own.index == 0) => (Source::Color, 4),
        ("viewDir", _) => (Source::ViewDir, 3),
        ("lightDir", _) if !functions.fills_input => (Source::LightDir, 3),
        ("worldPos", _) => (Source::WorldPos, 3),
        ("screenPos", _) => (Source::ScreenPos, 4),
        ("worldRefl", _) => (Source::WorldRefl, 3),
        ("worldNormal", _) => (Source::WorldNormal, 3),
        (name, _) if let Some(uv) = uv_source(name, components) => (uv, functions.uv_size),
        _ if functions.fills_input => (Source::Custom, components),
        _ => return Ok(None),
    };
    let is_vector = field.ty.numeric().is_some_and(|(_, shape)| !matches!(shape, shadelab_ir::Shape::Matrix(..)));
    if source != Source::Custom && (!is_vector || components > size) {
        return Err(invalid(field.span, format!("`{name}` is given a `float{size}`, which does not fill a `{ty}`"))
            .hint(format!("declare it `float{size}`, or rename it and set it in a vertex function")));
    }
    match source {
        Source::Color => functions.require_in_vertex("color", &format!("`{name}`"), options)?,
        Source::Uv { channel, texture } => {
            functions.require_in_vertex(UV_CHANNELS[channel], &format!("`{name}`"), options)?;
            if let Some(own) = global(functions.module, &format!("{texture}_ST")) {
                return Err(declared_twice(own, &format!("`{name}`")).note(field.span, "this member needs it"));
            }
        }
        _ => {}
    }
    let is_packable = is_vector && field.ty.kind().is_some_and(|kind| kind.is_float());
    Ok(Some(Member { name, source, ty, components, is_packable }))
}

/// `uv`, `uv2`, `uv3` or `uv4`, and then a texture's name.
fn uv_source(name: &str, components: usize) -> Option<Source> {
    let (channel, texture) = match name.strip_prefix("uv")? {
        rest if rest.starts_with(['2', '3', '4']) => (usize::from(rest.as_bytes()[0] - b'1'), &rest[1..]),
        rest => (0, rest),
    };
    let is_texture = texture.starts_with('_') || (components == 2 && texture.starts_with(char::is_alphabetic));
    is_texture.then(|| Source::Uv { channel, texture: Symbol::new(texture) })
}

struct Flow {
    /// For each component of `Input`, whether a result depends on it.
    inputs: Vec<bool>,
    uses_frame: bool,
    writes_normal: bool,
}

impl Flow {
    fn of(functions: &Functions) -> Result<Self, Diagnostic> {
        let module = functions.module;
        let size = layout(module, functions.input).last().map_or(0, |(_, components)| components.end);
        let mut flow = Self { inputs: vec![false; size], uses_frame: false, writes_normal: false };
        for &function in &functions.finals {
            flow.follow(module, function)?;
        }
        let program = flow.follow(module, functions.surface)?;
        // The outputs end with the surface's components and the mask of discarded pixels.
        let outputs = layout(module, functions.output).last().map_or(0, |(_, components)| components.end);
        let first = program.outputs.len() - 1 - outputs;
        let normal = layout(module, functions.output).filter(|(field, _)| *field.name == *"Normal");
        flow.writes_normal = normal.flat_map(|(_, components)| components).any(|component| {
            program.values[program.outputs[first + component]].op != Op::Input((size + component) as u32)
        });
        Ok(flow)
    }

    /// Notes what a function whose first parameter is the `Input` depends on.
    fn follow(&mut self, module: &Module, function: FunctionId) -> Result<Program, Diagnostic> {
        let options = shadelab_ir::Options { unroll: false, skip: false };
        let mut program = flatten(module, function, options)?;
        // An `inout Input` would otherwise be read whole, only to be handed back.
        let function = &module.functions[function];
        if module.variables[function.parameters[0]].storage.is_output() {
            let start = if function.result == Type::Void { 0 } else { module.types.components(function.result) };
            program.outputs[start..start + self.inputs.len()].fill(Program::ZERO);
        }
        let program = program.optimize();
        for (_, instruction) in program.values.iter() {
            match instruction.op {
                Op::Input(index) if let Some(is_read) = self.inputs.get_mut(index as usize) => *is_read = true,
                Op::Uniform(word) => self.uses_frame |= *module.variables[word.variable].declared.name == *FRAME_MARKER,
                _ => {}
            }
        }
        Ok(program)
    }
}
