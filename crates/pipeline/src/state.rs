//! From a pass's commands, with a material's values, to a device's render state.

use shadelab_device::{Blend, BlendFactor, BlendOp, Compare, Cull, MAX_TARGETS, RenderState, StencilFace, StencilOp};
use shadelab_shaderlab::{Command, Faces, Scalar, StencilKey};
use shadelab_source::{Code, Diagnostic, Span, Spanned};

use crate::support::unsupported;
use crate::values::Scope;

/// By Unity's numbers, of which 0 turns the test off.
const COMPARES: [Compare; 9] = {
    use Compare::*;
    [Always, Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always]
};

const REPLACE: Blend = Blend { source: BlendFactor::One, destination: BlendFactor::Zero, op: BlendOp::Add };

/// One command's view of the material and the globals.
#[derive(Clone, Copy)]
struct Values<'a, 's> {
    scope: &'a Scope<'s>,
    span: Span,
}

impl Values<'_, '_> {
    fn number(self, scalar: Scalar) -> f32 {
        match scalar {
            Scalar::Number(number) => number,
            Scalar::Property(name) => self.scope.number(name).unwrap_or(match name.as_str() {
                // Outside an overlay canvas, UI shaders test depth with `LEqual`.
                "unity_GUIZTestMode" => 4.0,
                _ => 0.0,
            }),
        }
    }

    fn is_on(self, scalar: Scalar) -> bool {
        self.number(scalar) != 0.0
    }

    fn byte(self, scalar: Scalar) -> u8 {
        self.number(scalar) as u8
    }

    fn option<T: Copy>(self, scalar: Scalar, options: &[T]) -> Result<T, Diagnostic> {
        let number = self.number(scalar);
        options.get(number as usize).copied().filter(|_| number >= 0.0).ok_or_else(|| match scalar {
            Scalar::Property(name) => Diagnostic::error(
                Code::InvalidValue,
                self.span,
                format!("`{name}` is {number}, and this takes 0 to {}", options.len() - 1),
            ),
            Scalar::Number(_) => {
                unsupported(self.span, "logical and advanced blend operations").hint("Direct3D 11 has none for colour")
            }
        })
    }
}

pub fn render_state(commands: &[Spanned<Command>], scope: &Scope) -> Result<RenderState, Diagnostic> {
    let mut state = RenderState { cull: Cull::Back, ..RenderState::default() };
    (state.depth.compare, state.depth.write) = (Compare::GreaterEqual, true);
    let mut blends = [[REPLACE; 2]; MAX_TARGETS];
    let mut tests_depth = true;
    let range = |target: Option<u8>| target.map_or(0..MAX_TARGETS, |index| index.into()..usize::from(index) + 1);
    for command in commands {
        let values = Values { scope, span: command.span };
        match command.value {
            Command::Cull(mode) => state.cull = values.option(mode, Cull::ALL)?,
            Command::ZTest(test) => {
                (state.depth.compare, tests_depth) = (values.option(test, &COMPARES)?.reversed(), values.is_on(test))
            }
            Command::ZWrite(on) => state.depth.write = values.is_on(on),
            Command::ZClip(on) => state.depth.clip = values.is_on(on),
            // Reversed with Z, and in whole units as Direct3D takes them.
            Command::Offset { factor, units } => {
                (state.depth.slope_bias, state.depth.constant_bias) =
                    (-values.number(factor), -values.number(units).trunc())
            }
            Command::AlphaToMask(on) => state.alpha_to_coverage = values.is_on(on),
            Command::Conservative(on) if values.is_on(on) => {
                return Err(unsupported(command.span, "conservative rasterisation"));
            }
            Command::ColorMask { target, mask } => {
                let channels = [8, 4, 2, 1].map(|bit| values.byte(mask) & bit != 0);
                state.targets[range(target)].iter_mut().for_each(|target| target.write_mask = channels);
            }
            Command::Blend { target, color, alpha } => {
                for (blend, [source, destination]) in
                    blends[range(target)].iter_mut().flat_map(|both| both.iter_mut().zip([color, alpha]))
                {
                    (blend.source, blend.destination) =
                        (values.option(source, BlendFactor::ALL)?, values.option(destination, BlendFactor::ALL)?);
                }
            }
            Command::BlendOp { target, color, alpha } => {
                for (blend, op) in blends[range(target)].iter_mut().flat_map(|both| both.iter_mut().zip([color, alpha]))
                {
                    blend.op = values.option(op, BlendOp::ALL)?;
                }
            }
            Command::Stencil(ref entries) => {
                state.stencil = RenderState::default().stencil;
                entries.iter().try_for_each(|&(key, value)| set_stencil(&mut state, key, value, values))?;
            }
            // The rest is fixed function, which a program replaces.
            _ => {}
        }
    }
    // Direct3D writes no depth while the test is disabled, as against set to `Always`.
    state.depth.write &= tests_depth;
    for (target, both) in state.targets.iter_mut().zip(blends) {
        // Without factors, an operation does nothing.
        target.blend = both.iter().any(|blend| Blend { op: REPLACE.op, ..*blend } != REPLACE).then_some(both);
    }
    Ok(state)
}

fn set_stencil(state: &mut RenderState, key: StencilKey, value: Scalar, values: Values) -> Result<(), Diagnostic> {
    let stencil = &mut state.stencil;
    let mut on = |faces: Faces, set: &dyn Fn(&mut StencilFace)| {
        let sides = [(Faces::Back, &mut stencil.front), (Faces::Front, &mut stencil.back)];
        sides.into_iter().filter(|(other, _)| faces != *other).for_each(|(_, face)| set(face));
    };
    match key {
        StencilKey::Comp(faces) => {
            values.option(value, &COMPARES).map(|compare| on(faces, &|face| face.compare = compare))?
        }
        StencilKey::Pass(faces) => values.option(value, StencilOp::ALL).map(|op| on(faces, &|face| face.pass = op))?,
        StencilKey::Fail(faces) => values.option(value, StencilOp::ALL).map(|op| on(faces, &|face| face.fail = op))?,
        StencilKey::ZFail(faces) => {
            values.option(value, StencilOp::ALL).map(|op| on(faces, &|face| face.depth_fail = op))?
        }
        StencilKey::Ref => stencil.reference = values.byte(value),
        StencilKey::ReadMask => stencil.read_mask = values.byte(value),
        StencilKey::WriteMask => stencil.write_mask = values.byte(value),
    }
    Ok(())
}
