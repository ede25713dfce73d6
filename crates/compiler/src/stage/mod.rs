//! What an entry point must be like for its stage.

mod attribute;
mod geometry;
mod tessellation;

use std::sync::Arc;

use shadelab_hlsl::{Usage, check_usage};
use shadelab_ir::scalar::{Op, Primitive};
use shadelab_ir::{
    Assembly, FunctionId, Interface, Module, Options, Stage, SystemValue, Type, Variable, Varying, flatten,
};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Spanned, Symbol};

use crate::StageKind;

const MAX_CONTROL_POINTS: u32 = 32;

pub fn check(
    module: Arc<Module>,
    name: Spanned<Symbol>,
    kind: StageKind,
    warnings: &mut Diagnostics,
) -> Result<Stage, Diagnostic> {
    let entry = find_function(&module, name, kind.name())?;
    let usage = check_code(&module, entry, kind, warnings)?;
    let interface = match kind {
        StageKind::Vertex | StageKind::Fragment => {
            check_assemblies(&module, entry, kind.name(), &[])?;
            Interface::of(&module, entry)?
        }
        StageKind::Geometry => geometry::interface(&module, entry, &usage)?,
        StageKind::Hull => tessellation::hull(&module, entry, warnings)?,
        StageKind::Domain => tessellation::domain(&module, entry)?,
    };
    check_outputs(&interface.outputs, kind)?;
    if kind == StageKind::Fragment {
        check_repeated_inputs(&interface.inputs)?;
    }
    Ok(Stage { module, entry, interface })
}

fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidStage, span, message)
}

fn find_function(module: &Module, name: Spanned<Symbol>, what: &str) -> Result<FunctionId, Diagnostic> {
    module.entry_point(name.value).ok_or_else(|| {
        Diagnostic::error(Code::MissingFunction, name.span, format!("there is no {what} function `{}`", name.value))
            .suggest(&name.value, module.functions.iter().map(|(_, function)| function.name.as_str()))
    })
}

fn parameters(module: &Module, entry: FunctionId) -> impl Iterator<Item = &Variable> + Clone {
    module.functions[entry].parameters.iter().map(|&id| &module.variables[id])
}

/// Checks the parameters that are arrays of vertices.
fn check_assemblies(module: &Module, entry: FunctionId, what: &str, allowed: &[Assembly]) -> Result<(), Diagnostic> {
    for (parameter, assembly) in parameters(module, entry).filter_map(|own| Some((&own.declared, own.assembly?))) {
        let (span, word) = (parameter.span, assembly.name());
        let length = if let Type::Array(_, length) = parameter.ty { length } else { 0 };
        if !allowed.contains(&assembly) {
            let error = invalid(span, format!("a {what} function cannot take `{word}`"));
            return Err(match allowed {
                [only] => error.hint(format!("it takes an `{}`", only.name())),
                _ => error,
            });
        }
        if let Some(needed) = assembly.vertices().filter(|&needed| needed != length as usize) {
            return Err(invalid(span, format!("a `{word}` is an array of {needed}"))
                .hint(format!("declare it as `{}[{needed}]`", parameter.name)));
        }
        if length > MAX_CONTROL_POINTS {
            return Err(invalid(span, format!("a patch has at most {MAX_CONTROL_POINTS} control points")));
        }
    }
    Ok(())
}

fn invalid_semantic(varying: &Varying, message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidSemantic, varying.span, message)
}

fn check_outputs(outputs: &[Varying], kind: StageKind) -> Result<(), Diagnostic> {
    for (index, output) in outputs.iter().enumerate() {
        let semantic = output.semantic;
        if let Some(first) = outputs[..index].iter().find(|earlier| earlier.semantic == semantic) {
            return Err(invalid_semantic(output, format!("two outputs have the semantic `{semantic}`"))
                .note(first.span, "the other is here"));
        }
        match (kind, semantic.system_value(kind == StageKind::Fragment)) {
            (StageKind::Fragment, None) => {
                return Err(invalid_semantic(output, format!("a fragment program cannot output `{semantic}`"))
                    .hint("a colour is `SV_Target`"));
            }
            (StageKind::Hull, _) => {}
            (_, Some(SystemValue::Position)) if *semantic.name == *"SV_POSITION" && output.components.len() != 4 => {
                return Err(invalid_semantic(output, "`SV_POSITION` must have four components".into()));
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_repeated_inputs(inputs: &[Varying]) -> Result<(), Diagnostic> {
    let form = |input: &Varying| (input.kind.is_float(), input.components.len());
    for (index, input) in inputs.iter().enumerate().filter(|(_, input)| input.semantic.system_value(false).is_none()) {
        let differs = |earlier: &&Varying| earlier.semantic == input.semantic && form(earlier) != form(input);
        if let Some(first) = inputs[..index].iter().find(differs) {
            let message = format!("two inputs of different types have the semantic `{}`", input.semantic);
            return Err(invalid_semantic(input, message).note(first.span, "the other is here"));
        }
    }
    Ok(())
}

fn check_code(
    module: &Module,
    entry: FunctionId,
    kind: StageKind,
    warnings: &mut Diagnostics,
) -> Result<Usage, Diagnostic> {
    let usage = check_usage(module, entry, warnings)?;
    if kind != StageKind::Fragment {
        refuse_pixel_work(module, entry, kind.name(), &usage)?;
    }
    Ok(usage)
}

/// FXC lets other programs have what needs a pixel only if optimising takes it away again.
fn refuse_pixel_work(module: &Module, entry: FunctionId, stage: &str, usage: &Usage) -> Result<(), Diagnostic> {
    let Some(Ok(program)) = usage.derivative.or(usage.discard).map(|_| flatten(module, entry, Options::default()))
    else {
        return Ok(());
    };
    let program = program.optimize();
    let has_derivatives = program.values.iter().any(|(_, instruction)| match instruction.op {
        Op::Texture(read) => read.access.takes_derivatives(),
        op => matches!(op, Op::Primitive(Primitive::QuadSwizzle(_))),
    });
    let discards = program.outputs.last().is_some_and(|&mask| program.constant(mask) != Some(0));
    match (usage.derivative, usage.discard) {
        (Some(span), _) if has_derivatives => Err(Diagnostic::error(
            Code::WrongStage,
            span,
            format!("a {stage} program has no derivatives, and this needs them"),
        )
        .hint("to read a texture, name its mip level: `tex2Dlod(map, float4(uv, 0, 0))` or `SampleLevel`")),
        (_, Some(span)) if discards => {
            Err(Diagnostic::error(Code::WrongStage, span, format!("a {stage} program cannot discard"))
                .hint("use `clip` and `discard` in the fragment program"))
        }
        _ => Ok(()),
    }
}
