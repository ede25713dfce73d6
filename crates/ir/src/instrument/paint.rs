//! Stages whose colour is the value of one of their expressions.

use shadelab_source::{Code, Diagnostic, Span, sym};

use super::{Wrapper, plain_stage};
use crate::{
    Expr, ExprKind, Field, Kind, Module, Shape, Stage, Storage, SystemValue, Type, Variable, VariableId,
    reached_expressions,
};

/// Carries a vertex program's value to the fragment program.
const CARRIER: &str = "SHADELAB_SHOWN";

/// A vertex and a fragment stage whose one colour is the last value of the outermost expression that `is_marked`, with
/// an alpha of 1, or all zeros where that did not run. There are none if neither stage can come to it.
pub fn paint(
    vertex: &Stage,
    fragment: &Stage,
    is_marked: impl Fn(Span) -> bool,
) -> Result<Option<[Stage; 2]>, Diagnostic> {
    if let Some((module, shown)) = capture(fragment, &is_marked)? {
        return Ok(Some([vertex.clone(), as_color(module, fragment, Some(shown))?]));
    }
    let Some((mut module, shown)) = capture(vertex, &is_marked)? else { return Ok(None) };
    let wrapper = Wrapper::new(&mut module, vertex.entry);
    let vertex = put_out(module, wrapper, shown, CARRIER)?;
    Ok(Some([vertex, as_color(Module::clone(&fragment.module), fragment, None)?]))
}

/// A module in which the marked expression stores its value in a variable.
fn capture(stage: &Stage, is_marked: impl Fn(Span) -> bool) -> Result<Option<(Module, VariableId)>, Diagnostic> {
    // An expression is added after its operands.
    let marked = stage.module.expressions.iter().rev().filter(|(_, expr)| is_marked(expr.span));
    let marked: Vec<_> = marked.map(|(id, _)| id).collect();
    if marked.is_empty() {
        return Ok(None);
    }
    let reached = reached_expressions(&stage.module, stage.entry)?;
    let Some(id) = marked.into_iter().find(|id| reached[id.index()]) else { return Ok(None) };
    let mut module = Module::clone(&stage.module);
    let Expr { ty, span, .. } = module.expressions[id];
    let Some((_, shape @ (Shape::Scalar | Shape::Vector(_)))) = ty.numeric() else {
        let message = format!("a picture shows a scalar or a vector, and this is `{}`", module.types.name(ty));
        return Err(Diagnostic::error(Code::TypeMismatch, span, message).hint("name a field, a row or an element"));
    };
    let value = module.expressions.add(module.expressions[id].clone());
    let [zero, one] = [0f32, 1.0].map(|own| module.add(ExprKind::Constant(own.to_bits()), &[], Type::FLOAT, span));
    let parts = match shape {
        Shape::Vector(2) => vec![value, zero, one],
        _ => vec![module.add(ExprKind::Cast, &[value], Type::vector(Kind::Float, 3), span), one],
    };
    let color = module.add(ExprKind::Compose, &parts, Type::FLOAT4, span);
    let shown = module.variables.add(Variable::new(Field::new(sym!("shown"), span, Type::FLOAT4), Storage::Static));
    let operands = [module.read(shown), color].into_iter().collect();
    module.expressions[id] = Expr { kind: ExprKind::Assign, operands, ty: Type::FLOAT4, span };
    Ok(Some((module, shown)))
}

/// The fragment stage with a variable, or else what the vertex stage hands on, in place of its colours.
fn as_color(mut module: Module, fragment: &Stage, shown: Option<VariableId>) -> Result<Stage, Diagnostic> {
    let mut wrapper = Wrapper::new(&mut module, fragment.entry);
    let shown = shown.unwrap_or_else(|| wrapper.parameter(&mut module, Storage::In, Type::FLOAT4, CARRIER));
    let mut stage = put_out(module, wrapper, shown, "SV_Target")?;
    let outputs = &mut stage.interface.outputs;
    let painted = outputs.pop();
    outputs.retain(|output| !matches!(output.semantic.system_value(true), Some(SystemValue::Target(_))));
    outputs.extend(painted);
    Ok(stage)
}

/// Makes a variable a stage's last output.
fn put_out(mut module: Module, mut wrapper: Wrapper, shown: VariableId, semantic: &str) -> Result<Stage, Diagnostic> {
    let output = wrapper.parameter(&mut module, Storage::Out, Type::FLOAT4, semantic);
    let operands = [module.read(output), module.read(shown)];
    let store = module.add(ExprKind::Assign, &operands, Type::FLOAT4, Span::NONE);
    let entry = wrapper.finish(&mut module, None, Some(store));
    plain_stage(module, entry)
}
