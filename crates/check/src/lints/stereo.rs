//! In single-pass VR each eye is an instance, and the vertex program must send it to its own slice of the target.

use std::path::Path;

use shadelab_compiler::{Compiler, StageKind};
use shadelab_ir::scalar::Op;
use shadelab_ir::{Stage, SystemValue};
use shadelab_source::{Code, Diagnostic};

use super::{compile, last_geometric_stage};
use crate::shader::ProgramPass;

/// The passes that are never drawn for an eye.
const EYELESS_MODES: [&str; 5] = ["meta", "shadowcaster", "shadowcollector", "sceneselectionpass", "picking"];

pub fn is_in_a_vr_project(compiler: &Compiler, path: &Path) -> bool {
    let is_for_vr = |name: &String| {
        (name.starts_with("com.unity.xr.") || name.starts_with("com.vrchat.")) && !name.ends_with("legacyinputhelpers")
    };
    compiler.projects.package_names(path).iter().any(is_for_vr)
}

pub fn one_eyed(compiler: &Compiler, each: &ProgramPass) -> Option<Diagnostic> {
    let ProgramPass { program, pass, .. } = each;
    if EYELESS_MODES.contains(&pass.settings.tags.light_mode().as_str()) {
        return None;
    }
    let kind = last_geometric_stage(program);
    let stage = compile(compiler, program, &[program.platform.stereo_keyword().into()], kind)?;
    let needs = |hint| {
        Some(
            Diagnostic::warning(
                Code::MissingStereo,
                program.pragmas.entry(kind)?.span,
                "this pass draws in one eye only in single-pass VR",
            )
            .hint(hint),
        )
    };
    let warning = match stage.interface.system_output(SystemValue::Layer) {
        // What is not placed by the camera, such as an update of a texture, has no eyes.
        _ if kind == StageKind::Vertex && !follows_the_eye(&stage)? => None,
        None => needs(
            "put `UNITY_VERTEX_INPUT_INSTANCE_ID` in the input struct and `UNITY_VERTEX_OUTPUT_STEREO` in the output \
             struct, and call `UNITY_SETUP_INSTANCE_ID(v)` and `UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o)`",
        ),
        Some(_) if kind == StageKind::Vertex && !picks_its_slice(&stage)? => needs(
            "call `UNITY_SETUP_INSTANCE_ID(v)` and then `UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o)`, after anything that \
             clears `o`",
        ),
        Some(_) => None,
    };
    warning.filter(|warning| !compiler.is_library(warning.span))
}

fn follows_the_eye(stage: &Stage) -> Option<bool> {
    let position = stage.slice(SystemValue::Position)?;
    let name = |variable| stage.module.variables[variable].declared.name;
    let is_of_an_eye = |op| matches!(op, Op::Uniform(uniform) if name(uniform.variable).starts_with("unity_Stereo"));
    Some(position.values.iter().any(|(_, instruction)| is_of_an_eye(instruction.op)))
}

fn picks_its_slice(stage: &Stage) -> Option<bool> {
    Some(stage.slice(SystemValue::Layer)?.values.iter().any(|(_, instruction)| matches!(instruction.op, Op::Input(_))))
}
