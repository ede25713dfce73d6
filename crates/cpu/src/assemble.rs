//! What another device needs to leave the stages before the rasteriser to this one.

use shadelab_device::{Draw, ProgramId};
use shadelab_ir::scalar::LoopGuard;
use shadelab_source::Diagnostic;

use crate::CpuDevice;
use crate::link::{FragmentInput, LinkedProgram, POSITION_WORDS};
use crate::primitives::{Primitives, Stream};

/// What linking has found out about a program.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Whether it tessellates, has a geometry stage, picks a layer or has a cull distance.
    pub handles_primitives: bool,
    /// How many of a draw's textures, from the first, the stages before the rasteriser read.
    pub front_textures: usize,
    pub clip_distances: usize,
    /// For each component of the fragment stage's inputs, whether the stages before it give a value that is read.
    pub varies: Vec<bool>,
    /// Whether the fragment stage discards, or sets depth or coverage.
    pub decides_coverage: bool,
    pub sets_depth: bool,
    /// The first word, among a draw's uniforms, of each variable that turns parts of the program on or off.
    pub switches: Vec<usize>,
    /// Those of the vertex and fragment stages that a result depends on, and that are not unrolled.
    pub loops: Vec<LoopGuard>,
}

/// Primitives in clip space.
pub struct Assembled {
    /// How many vertices each has: 1, 2 or 3.
    pub size: usize,
    /// For each layer, the vertices of its primitives in turn: the position, the clip distances, and the inputs that
    /// were asked for.
    pub layers: Vec<Vec<u32>>,
}

impl CpuDevice {
    pub fn outline(&self, program: ProgramId) -> Outline {
        let program = self.program(program);
        let front = &program.front;
        let varies = |input: &_| matches!(input, FragmentInput::Varying { .. } | FragmentInput::PrimitiveId);
        Outline {
            handles_primitives: front.tessellation.is_some()
                || front.geometry.is_some()
                || program.layer.is_some()
                || distances(program, false).next().is_some(),
            front_textures: program.front_textures,
            clip_distances: distances(program, true).count(),
            varies: program.fragment_inputs.iter().map(varies).collect(),
            decides_coverage: program.discard.or(program.depth).or(program.coverage).is_some(),
            sets_depth: program.depth.is_some(),
            switches: front.vertex.switches().chain(program.fragment.switches()).collect(),
            loops: [front.vertex.loops(), program.fragment.loops()].concat(),
        }
    }

    /// Runs the stages before the rasteriser, and hands on what they make a part at a time. `inputs` are components of
    /// the fragment stage's inputs, with `None` for a zero. The draw samples no target.
    pub fn assemble(
        &self,
        draw: &Draw,
        layers: u32,
        inputs: &[Option<usize>],
        mut take: impl FnMut(Assembled) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let program = self.program(draw.program);
        let sources = [self.source(draw)];
        let mut stream = Stream::new(&sources);
        while !stream.is_done() {
            for primitives in stream.next_wave().map_err(|error| *error)? {
                take(spell_out(program, &primitives, layers, inputs))?;
            }
        }
        Ok(())
    }
}

/// The words that are clip distances, or else cull distances.
fn distances(program: &LinkedProgram, clips: bool) -> impl Iterator<Item = usize> {
    program.distances.iter().filter(move |own| own.1 == clips).map(|own| own.0)
}

fn spell_out(program: &LinkedProgram, primitives: &Primitives, layers: u32, inputs: &[Option<usize>]) -> Assembled {
    let (size, corners) = primitives.corners();
    let mut assembled = Assembled { size, layers: vec![Vec::new(); layers as usize] };
    for primitive in 0..primitives.count() {
        let vertices = &corners.map(|corner| primitives.vertex(primitive, corner))[..size];
        if distances(program, false).any(|word| vertices.iter().all(|vertex| vertex[word] < 0.0)) {
            continue;
        }
        let layer = program.layer.map(|word| vertices[0][word].to_bits()).filter(|&layer| layer < layers);
        let words = &mut assembled.layers[layer.unwrap_or(0) as usize];
        for vertex in vertices {
            words.extend((0..POSITION_WORDS).chain(distances(program, true)).map(|word| vertex[word].to_bits()));
            words.extend(inputs.iter().map(|input| match input.map(|input| program.fragment_inputs[input]) {
                Some(FragmentInput::Varying { word, .. }) => vertex[word].to_bits(),
                Some(FragmentInput::PrimitiveId) => primitives.id(primitive),
                _ => 0,
            }));
        }
    }
    assembled
}
