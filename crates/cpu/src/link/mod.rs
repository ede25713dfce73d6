//! Joins the stages of a program by their semantics, and drops what none needs.

mod front;

use shadelab_device::{Bindings, MAX_TARGETS, Stages};
use shadelab_ir::scalar::{Op, Program};
use shadelab_ir::{Interpolation, Kind, Options, SystemValue, Varying, flatten};
use shadelab_source::{Code, Diagnostic, Diagnostics};

use self::front::Linker;
pub use self::front::{Front, PrimitiveInput, PrimitiveStage, VertexInput};
use crate::stage::StageCode;

/// The clip-space position comes first in a shaded vertex.
pub const POSITION_WORDS: usize = 4;
/// Direct3D's limit on clip and cull distances together.
const MAX_DISTANCES: usize = 8;

#[derive(Clone, Copy)]
pub enum FragmentInput {
    /// A word of the shaded vertices.
    Varying {
        word: usize,
        interpolation: Interpolation,
        centroid: bool,
    },
    Position(usize),
    /// Its bits on a front face, and on a back face.
    Facing([u32; 2]),
    PrimitiveId,
    Coverage,
    SampleIndex,
    Constant(u32),
}

pub struct LinkedProgram {
    pub front: Front,
    /// How many of the textures, from the first, it reads.
    pub front_textures: usize,
    pub fragment: StageCode,
    /// One for each component of the stage's inputs.
    pub fragment_inputs: Vec<FragmentInput>,
    pub runs_per_sample: bool,
    /// One for each word of a shaded vertex.
    pub words: Vec<Interpolation>,
    /// The words that are clip distances (true) or cull distances (false).
    pub distances: Vec<(usize, bool)>,
    /// The word that is `SV_RenderTargetArrayIndex`.
    pub layer: Option<usize>,
    /// These are places among the fragment stage's outputs.
    pub colors: [Option<[usize; 4]>; MAX_TARGETS],
    pub depth: Option<usize>,
    pub coverage: Option<usize>,
    pub discard: Option<usize>,
}

/// Each component of some varyings, in order.
fn components(varyings: &[Varying]) -> impl Iterator<Item = (&Varying, usize)> {
    varyings.iter().flat_map(|varying| (0..varying.components.len()).map(move |component| (varying, component)))
}

fn used_inputs(program: &Program) -> Vec<usize> {
    program
        .values
        .iter()
        .filter_map(|(_, instruction)| if let Op::Input(input) = instruction.op { Some(input as usize) } else { None })
        .collect()
}

fn bits(number: i32, kind: Kind) -> u32 {
    match kind {
        Kind::Bool => {
            if number > 0 {
                u32::MAX
            } else {
                0
            }
        }
        Kind::Int | Kind::Uint => number as u32,
        _ => (number as f32).to_bits(),
    }
}

impl LinkedProgram {
    pub fn new(stages: Stages, optimize: bool, diagnostics: &mut Diagnostics) -> Result<(Self, Bindings), Diagnostic> {
        let options = Options { unroll: optimize, skip: optimize };
        let (last, fragment) = (stages.geometry.or(stages.tessellation.map(|[_, domain]| domain)), stages.fragment);
        let last = last.unwrap_or(stages.vertex);
        let (last_program, fragment_program) = rayon::join(
            || flatten(&last.module, last.entry, options),
            || flatten(&fragment.module, fragment.entry, options),
        );
        let (last_program, mut fragment_program) = (last_program?, fragment_program?.optimize());

        let outputs = &last.interface.outputs;
        let with_value =
            |wanted| outputs.iter().filter(move |output| output.semantic.system_value(false) == Some(wanted));
        let position = last.position()?;
        // For each word of a shaded vertex, the output that it is.
        let mut kept: Vec<_> = position.components.clone().map(|output| (output, Interpolation::Perspective)).collect();
        let mut distances = Vec::new();
        for (value, clips) in [(SystemValue::ClipDistance, true), (SystemValue::CullDistance, false)] {
            for output in with_value(value).flat_map(|varying| varying.components.clone()) {
                distances.push((kept.len(), clips));
                kept.push((output, Interpolation::Perspective));
            }
        }
        if distances.len() > MAX_DISTANCES {
            return Err(Diagnostic::error(
                Code::InvalidSemantic,
                position.span,
                format!("there are more than {MAX_DISTANCES} clip and cull distances"),
            ));
        }

        let layer =
            with_value(SystemValue::Layer).find(|output| output.semantic.name.contains("TARGET")).map(|output| {
                kept.push((output.components.start, Interpolation::Flat));
                kept.len() - 1
            });

        let used = used_inputs(&fragment_program);
        let mut fragment_inputs = Vec::new();
        for (index, (input, component)) in components(&fragment.interface.inputs).enumerate() {
            let written = outputs
                .iter()
                .find(|output| output.semantic == input.semantic)
                .and_then(|output| output.components.clone().nth(component));
            fragment_inputs.push(match (input.semantic.system_value(false), written) {
                _ if !used.contains(&index) => FragmentInput::Constant(0),
                (Some(SystemValue::Position), _) => FragmentInput::Position(component),
                (Some(SystemValue::FrontFace { signed: true }), _) => {
                    FragmentInput::Facing([1, -1].map(|side| bits(side, input.kind)))
                }
                // Read as an integer, Direct3D's true is all ones.
                (Some(SystemValue::FrontFace { .. }), _) if !input.kind.is_float() => {
                    FragmentInput::Facing([u32::MAX, 0])
                }
                (Some(SystemValue::FrontFace { .. }), _) => FragmentInput::Facing([bits(1, input.kind), 0]),
                (_, Some(output)) => {
                    kept.push((output, input.interpolation));
                    FragmentInput::Varying {
                        word: kept.len() - 1,
                        interpolation: input.interpolation,
                        centroid: input.centroid,
                    }
                }
                (Some(SystemValue::PrimitiveId), _) => FragmentInput::PrimitiveId,
                (Some(SystemValue::Coverage), _) => FragmentInput::Coverage,
                (Some(SystemValue::SampleIndex), _) => FragmentInput::SampleIndex,
                (Some(_), _) => FragmentInput::Constant(0),
                (None, None) => {
                    diagnostics.push(input.unwritten());
                    FragmentInput::Constant(0)
                }
            });
        }
        let mut bindings = Bindings::default();
        let mut linker = Linker { options, bindings: &mut bindings, diagnostics };
        let front = linker.link(stages, last_program, kept.iter().map(|&(output, _)| output).collect())?;

        let output = |wanted, component| {
            let found =
                fragment.interface.outputs.iter().find(|output| output.semantic.system_value(true) == Some(wanted));
            found.and_then(|output| output.components.clone().nth(component))
        };
        let (discard, zero) = (fragment_program.outputs.len() - 1, fragment_program.outputs.len());
        fragment_program.outputs.push(Program::ZERO);
        let color =
            |target| output(target, 0).map(|_| [0, 1, 2, 3].map(|channel| output(target, channel).unwrap_or(zero)));
        let linked = Self {
            runs_per_sample: fragment_inputs.iter().any(|input| matches!(input, FragmentInput::SampleIndex)),
            fragment_inputs,
            words: kept.iter().map(|&(_, interpolation)| interpolation).collect(),
            distances,
            layer,
            colors: std::array::from_fn(|target| color(SystemValue::Target(target as u32))),
            depth: output(SystemValue::Depth, 0),
            coverage: output(SystemValue::Coverage, 0),
            discard: (fragment_program.constant(fragment_program.outputs[discard]) != Some(0)).then_some(discard),
            front,
            front_textures: bindings.textures.len(),
            fragment: StageCode::new(fragment_program, &fragment.module, &mut bindings),
        };
        Ok((linked, bindings))
    }
}
