//! A shadow caster that comes from a built-in shader knows nothing of what the vertex program does.

use shadelab_compiler::{Compiler, StageKind};
use shadelab_ir::scalar::{Op, Rate, Uniform};
use shadelab_ir::{Shape, Stage, SystemValue};
use shadelab_shaderlab::{Pass, PassKind, Shader};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, sym};

use super::compile;
use crate::shader::ProgramPass;

/// Where the trial vertex is, and what every other input and uniform holds.
const VERTEX: [f32; 4] = [0.31, -0.47, 0.23, 1.0];
const ANYTHING: f32 = 0.37;

pub fn left_behind(compiler: &Compiler, shader: &Shader, passes: &[&ProgramPass]) -> Option<Diagnostic> {
    let subshader = shader.subshaders.first()?;
    if subshader.settings.tags.says("ForceNoShadowCasting", "True") || passes.iter().any(|each| casts(&each.pass)) {
        return None;
    }
    let used = subshader
        .passes
        .iter()
        .find(|pass| matches!(&pass.kind, PassKind::Use(name) if name.value.to_uppercase().ends_with("/SHADOWCASTER")));
    if used.is_none() && shader.fallback.is_none() {
        return None;
    }

    // An outline moves its vertices too, beside a pass that leaves them be.
    let mut drawn = passes.iter().filter(|each| {
        each.subshader == 0 && ["always", "forwardbase"].contains(&each.pass.settings.tags.light_mode().as_str())
    });
    let has_other_passes = subshader
        .passes
        .iter()
        .any(|pass| matches!(pass.kind, PassKind::Use(_)) && used.is_none_or(|used| used.span != pass.span));
    let first = drawn.clone().next().filter(|_| !has_other_passes)?;
    let moves = |each: &&ProgramPass| {
        let is_plain = each.program.stages().count() == 2;
        is_plain
            && compile(compiler, &each.program, &[], StageKind::Vertex).and_then(|stage| moves_vertex(&stage))
                == Some(true)
    };
    if !drawn.all(moves) {
        return None;
    }
    let caster = match used {
        Some(pass) => built_in_use(compiler, pass),
        None => built_in_fallback(compiler, shader),
    }?;
    let entry = first.program.pragmas.entry(StageKind::Vertex)?.span;
    let (place, hint) = match compiler.is_library(first.program.block().span) {
        true => (compiler.place_of(&first.program), "add `addshadow` to `#pragma surface`"),
        false => (entry, "add a `ShadowCaster` pass that moves them in the same way"),
    };
    let warning =
        Diagnostic::warning(Code::StaticShadow, place, "this shader moves its vertices, and its shadow stays put");
    Some(warning.note(caster, "the shadow comes from here").hint(hint))
}

fn casts(pass: &Pass) -> bool {
    pass.settings.tags.light_mode() == sym!("shadowcaster")
}

fn built_in_use(compiler: &Compiler, pass: &Pass) -> Option<Span> {
    let used = compiler.used_passes(pass, &mut Diagnostics::default())?;
    used.iter().any(|each| compiler.is_library(each.pass.span)).then_some(pass.span)
}

fn built_in_fallback(compiler: &Compiler, shader: &Shader) -> Option<Span> {
    let name = shader.fallback.as_ref()?;
    let mut built_in = compiler.fallbacks(shader).flatten().take_while(|shader| compiler.is_library(shader.span));
    built_in.any(|shader| shader.passes().any(casts)).then_some(name.span)
}

/// Runs the vertex program with identity matrices, and looks whether the vertex comes out where it went in. Depth is
/// often biased, so it is not looked at, and the projection adds z to x instead.
fn moves_vertex(stage: &Stage) -> Option<bool> {
    let is_position =
        |varying: &&shadelab_ir::Varying| varying.semantic.system_value(false) == Some(SystemValue::Position);
    let input = stage.interface.inputs.iter().find(is_position)?.components.clone();
    let program = stage.slice(SystemValue::Position)?;
    let uniform = |Uniform { variable, component }| {
        let declared = &stage.module.variables[variable].declared;
        match declared.ty.numeric() {
            _ if component == 2 && ["unity_MatrixVP", "glstate_matrix_projection"].contains(&&*declared.name) => 1.0,
            Some((_, Shape::Matrix(_, columns))) => f32::from(component % (u32::from(columns) + 1) == 0),
            _ => ANYTHING,
        }
    };
    let words = program.evaluate(Rate::Varying, |op| match op {
        Op::Uniform(word) => uniform(word).to_bits(),
        Op::Input(at) if input.contains(&(at as usize)) => VERTEX[at as usize - input.start].to_bits(),
        Op::Live => u32::MAX,
        _ => ANYTHING.to_bits(),
    });
    let misses = |axis: usize, expected: f32| {
        Some((f32::from_bits(words[program.outputs.get(axis)?.index()]) - expected).abs() > 1e-5)
    };
    Some(misses(0, VERTEX[0] + VERTEX[2])? || misses(1, VERTEX[1])?)
}
