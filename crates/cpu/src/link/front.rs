//! Joins the stages before the rasteriser, from the last to the first, so that each keeps only what the next reads.

use shadelab_device::{Attribute, Bindings, Stages};
use shadelab_ir::scalar::Program;
use shadelab_ir::{FunctionId, Geometry, Hull, Interface, Kind, Options, Role, Stage, SystemValue, Varying, flatten};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span};

use super::{components, used_inputs};
use crate::stage::StageCode;

#[derive(Clone, Copy)]
pub enum VertexInput {
    Attribute { attribute: Attribute, component: usize, kind: Kind },
    VertexId(Kind),
    InstanceId(Kind),
    Zero,
}

/// An input of a stage that works on a whole primitive.
#[derive(Clone, Copy)]
pub enum PrimitiveInput {
    /// Which vertex, and which of its words.
    Vertex(usize, usize),
    /// The same, of what the hull stage made.
    ControlPoint(usize, usize),
    PatchConstant(usize),
    PrimitiveId(Kind),
    /// Which of the stage's runs for the primitive this is.
    Invocation(Kind),
    Location(usize),
    Zero,
}

pub struct PrimitiveStage {
    pub code: StageCode,
    pub inputs: Vec<PrimitiveInput>,
}

pub struct TessellationStages {
    pub hull: Hull,
    pub control_points: PrimitiveStage,
    /// Its outputs start with the edge factors and the inside ones.
    pub constants: PrimitiveStage,
    pub domain: PrimitiveStage,
}

/// The stages before the rasteriser.
pub struct Front {
    pub vertex: StageCode,
    pub vertex_inputs: Vec<VertexInput>,
    /// How many control points a patch takes from the mesh, if the program takes patches.
    pub patch_size: Option<usize>,
    pub tessellation: Option<TessellationStages>,
    pub geometry: Option<(Geometry, PrimitiveStage)>,
    /// Of the first function that makes more primitives than it gets.
    pub amplifier: Span,
}

/// The outputs of a stage, and those of their components that are read.
struct Outputs<'a> {
    varyings: &'a [Varying],
    kept: Vec<usize>,
}

impl<'a> Outputs<'a> {
    fn of(interface: &'a Interface) -> Self {
        Self { varyings: &interface.outputs, kept: Vec::new() }
    }

    /// The word that feeds a component of an input.
    fn word(&mut self, input: &Varying, component: usize) -> Option<usize> {
        let is_position = |varying: &Varying| varying.semantic.system_value(false) == Some(SystemValue::Position);
        let same = self.varyings.iter().find(|output| output.semantic == input.semantic);
        let output = same.or_else(|| self.varyings.iter().find(|output| is_position(output) && is_position(input)))?;
        let wanted = output.components.clone().nth(component)?;
        Some(self.kept.iter().position(|&own| own == wanted).unwrap_or_else(|| {
            self.kept.push(wanted);
            self.kept.len() - 1
        }))
    }
}

pub struct Linker<'a> {
    pub options: Options,
    pub bindings: &'a mut Bindings,
    pub diagnostics: &'a mut Diagnostics,
}

/// Where a stage's inputs come from: the vertices, and in tessellation the control points and the patch constants.
struct Feeds<'a, 'b> {
    vertices: &'a mut Outputs<'b>,
    control_points: Option<&'a mut Outputs<'b>>,
    constants: Option<&'a mut Outputs<'b>>,
}

impl Linker<'_> {
    /// `last` is the last stage flattened, and `kept` those components of its outputs that the rasteriser takes.
    pub fn link(&mut self, stages: Stages, last: Program, mut kept: Vec<usize>) -> Result<Front, Diagnostic> {
        let (options, mut last) = (self.options, Some(last));
        let mut program = |stage: &Stage, entry: FunctionId, kept: &[usize]| {
            let mut program = last.take().map_or_else(|| flatten(&stage.module, entry, options), Ok)?;
            program.outputs = kept.iter().map(|&output| program.outputs[output]).collect();
            Ok::<_, Diagnostic>(program.optimize())
        };
        let (mut geometry, mut tessellation, mut patch_size) = (None, None, None);
        if let Some(stage @ Stage { interface: own @ Interface { role: Role::Geometry(role), .. }, .. }) =
            stages.geometry
        {
            let size = 1 + components(&own.outputs).count();
            let places = (0..role.max_vertices as usize).map(|place| 1 + place * size);
            let words =
                places.flat_map(|first| [first].into_iter().chain(kept.iter().map(move |word| first + 1 + word)));
            let program = program(stage, stage.entry, &[0].into_iter().chain(words).collect::<Vec<_>>())?;
            let mut vertices = Outputs::of(&stages.tessellation.map_or(stages.vertex, |[_, domain]| domain).interface);
            let feeds = Feeds { vertices: &mut vertices, control_points: None, constants: None };
            geometry = Some((*role, self.stage(stage, own, program, feeds)));
            (kept, patch_size) = (vertices.kept, role.input.vertices().is_none().then_some(own.vertices));
        }
        if let Some([stage @ Stage { interface: own @ Interface { role: Role::Hull(hull), .. }, .. }, domain]) =
            stages.tessellation
        {
            if !matches!(domain.interface.role, Role::Domain(own) if own == hull.domain) {
                let [here, there] = [domain, stage].map(|stage| stage.module.functions[stage.entry].span);
                return Err(Diagnostic::error(Code::InvalidStage, here, "this `domain` is not the hull function's")
                    .note(there, "the hull function is here"));
            }
            let [mut vertices, mut points, mut constants] =
                [&stages.vertex.interface, own, &hull.constants].map(Outputs::of);
            constants.kept = factor_outputs(&hull.constants);
            // A hull function that returns nothing passes its patch on.
            let passed_on = if own.outputs.is_empty() { &mut vertices } else { &mut points };
            let feeds = Feeds { vertices: passed_on, control_points: None, constants: Some(&mut constants) };
            let mut domain = self.stage(domain, &domain.interface, program(domain, domain.entry, &kept)?, feeds);
            for input in domain.inputs.iter_mut().filter(|_| !own.outputs.is_empty()) {
                if let PrimitiveInput::Vertex(point, word) = *input {
                    *input = PrimitiveInput::ControlPoint(point, word);
                }
            }
            let feeds = Feeds { vertices: &mut vertices, control_points: Some(&mut points), constants: None };
            let constants =
                self.stage(stage, &hull.constants, program(stage, hull.constant_function, &constants.kept)?, feeds);
            let feeds = Feeds { vertices: &mut vertices, control_points: None, constants: None };
            let control_points = self.stage(stage, own, program(stage, stage.entry, &points.kept)?, feeds);
            tessellation = Some(TessellationStages { hull: Hull::clone(hull), control_points, constants, domain });
            (kept, patch_size) =
                (vertices.kept, Some(own.vertices.max(hull.constants.vertices)).filter(|&size| size > 0));
        }
        let Stage { module, entry, interface } = stages.vertex;
        let vertex = StageCode::new(program(stages.vertex, *entry, &kept)?, module, self.bindings);
        let vertex_inputs = components(&interface.inputs).map(vertex_input).collect();
        let amplifier = stages.tessellation.map(|[hull, _]| hull).or(stages.geometry);
        let amplifier = amplifier.map_or(Span::NONE, |stage| stage.module.functions[stage.entry].span);
        Ok(Front { vertex, vertex_inputs, patch_size, tessellation, geometry, amplifier })
    }

    fn stage(&mut self, stage: &Stage, interface: &Interface, program: Program, mut feeds: Feeds) -> PrimitiveStage {
        let used = used_inputs(&program);
        let mut inputs = vec![PrimitiveInput::Zero; used.iter().max().map_or(0, |last| last + 1)];
        let points = if let Role::Hull(hull) = &stage.interface.role { hull.control_points as usize } else { 0 };
        let mut wire = |varyings: &[Varying], count: usize, feed: &mut Feed| {
            for (varying, component) in components(varyings) {
                for vertex in 0..count {
                    let input = varying.components.start + component + vertex * varying.stride;
                    if used.contains(&input) {
                        inputs[input] = feed(varying, vertex, component).unwrap_or_else(|| {
                            self.diagnostics
                                .extend(varying.semantic.system_value(false).is_none().then(|| varying.unwritten()));
                            PrimitiveInput::Zero
                        });
                    }
                }
            }
        };
        wire(&interface.control_points, points, &mut |varying, point, component| {
            Some(PrimitiveInput::ControlPoint(point, feeds.control_points.as_mut()?.word(varying, component)?))
        });
        wire(&interface.inputs, interface.vertices, &mut |varying, vertex, component| {
            Some(PrimitiveInput::Vertex(vertex, feeds.vertices.word(varying, component)?))
        });
        wire(&interface.primitive_inputs, 1, &mut |varying, _, component| {
            Some(match varying.semantic.system_value(false) {
                Some(SystemValue::PrimitiveId) => PrimitiveInput::PrimitiveId(varying.kind),
                Some(SystemValue::GeometryInstance | SystemValue::ControlPoint) => {
                    PrimitiveInput::Invocation(varying.kind)
                }
                Some(SystemValue::DomainLocation) if component < 3 => PrimitiveInput::Location(component),
                _ => PrimitiveInput::PatchConstant(feeds.constants.as_mut()?.word(varying, component)?),
            })
        });
        PrimitiveStage { code: StageCode::new(program, &stage.module, self.bindings), inputs }
    }
}

/// What feeds a component of a varying of one of several vertices.
type Feed<'a> = dyn FnMut(&Varying, usize, usize) -> Option<PrimitiveInput> + 'a;

fn factor_outputs(constants: &Interface) -> Vec<usize> {
    let rank = |output: &Varying| match output.semantic.system_value(false)? {
        SystemValue::EdgeFactor(index) => Some((false, index)),
        SystemValue::InsideFactor(index) => Some((true, index)),
        _ => None,
    };
    let mut factors: Vec<_> = constants.outputs.iter().filter(|output| rank(output).is_some()).collect();
    factors.sort_by_key(|output| rank(output));
    factors.iter().flat_map(|output| output.components.clone()).collect()
}

fn vertex_input((input, component): (&Varying, usize)) -> VertexInput {
    match (Attribute::for_semantic(input.semantic), input.semantic.system_value(false)) {
        (Some(attribute), _) => VertexInput::Attribute { attribute, component, kind: input.kind },
        (_, Some(SystemValue::VertexId)) => VertexInput::VertexId(input.kind),
        (_, Some(SystemValue::InstanceId)) => VertexInput::InstanceId(input.kind),
        _ => VertexInput::Zero,
    }
}
