//! What passes from one stage to the next.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use shadelab_compiler::StageKind;
use shadelab_ir::scalar::Op;
use shadelab_ir::{Interface, Shape, Stage, Varying};
use shadelab_source::{Code, Diagnostic};

use crate::cost;

/// `compile` gives the reader, which is of the stage `kind`.
pub fn between_stages(
    writer: &Interface,
    reader: &Interface,
    kind: StageKind,
    compile: impl FnOnce() -> Option<Stage>,
) -> Vec<Diagnostic> {
    // An input that is never read does no harm. Finding that out takes time, and is seldom needed.
    let read = LazyCell::new(|| {
        let program = compile().filter(|_| kind == StageKind::Fragment).and_then(|stage| cost::optimised(&stage))?;
        let input = |op| if let Op::Input(component) = op { Some(component as usize) } else { None };
        Some(program.values.iter().filter_map(|(_, instruction)| input(instruction.op)).collect::<FxHashSet<_>>())
    });
    let is_read = |input: &Varying, skipped: usize| {
        read.as_ref().is_none_or(|read| input.components.clone().skip(skipped).any(|each| read.contains(&each)))
    };
    let compare = |input: &Varying| match writer.outputs.iter().find(|output| output.semantic == input.semantic) {
        None => (kind == StageKind::Fragment && is_read(input, 0)).then(|| input.unwritten()),
        Some(output) => {
            let differs = match output.kind.is_float() == input.kind.is_float() {
                true => output.components.len() < input.components.len() && is_read(input, output.components.len()),
                false => is_read(input, 0),
            };
            differs.then(|| {
                let message =
                    format!("`{}` is read as `{}` and written as `{}`", input.semantic, spell(input), spell(output));
                Diagnostic::warning(Code::VaryingMismatch, input.span, message).note(output.span, "it is written here")
            })
        }
    };
    reader.inputs.iter().filter(|input| input.semantic.system_value(false).is_none()).filter_map(compare).collect()
}

fn spell(varying: &Varying) -> String {
    varying.kind.name_in(Shape::of(varying.components.len()))
}

/// The two colours have registers of their own, and are not counted.
pub fn interpolators(writer: &Interface, target: u32, required: &[&str]) -> Option<Diagnostic> {
    let (most, next) = match target {
        _ if required.contains(&"interpolators32") => return None,
        ..30 => (8, "3.0"),
        30..35 => (10, "3.5"),
        35..40 | 45 => (15, "4.0"),
        _ => return None,
    };
    let counted: Vec<_> = cost::interpolators(writer).filter(|each| &*each.semantic.name != "COLOR").collect();
    let message = format!("this pass has more than the {most} interpolators of target {}.{}", target / 10, target % 10);
    let warning = Diagnostic::warning(Code::TooManyInterpolators, counted.get(most)?.span, message);
    Some(warning.hint(format!("it has {}; pack them into fewer, or say `#pragma target {next}`", counted.len())))
}
