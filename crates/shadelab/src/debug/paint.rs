//! An expression over the whole picture.

use std::collections::HashMap;

use glam::Vec3;
use shadelab_compiler::StageKind;
use shadelab_device::{
    Blend, BlendFactor, BlendOp, ColorAttachment, Draw, Format, RenderPass, Target, TargetState, TextureId,
    linear_to_srgb,
};
use shadelab_ir::instrument::paint;
use shadelab_pipeline::{Failure, Frame, Purpose, RecordedPass, VariantId};
use shadelab_scene::ColorSpace;
use shadelab_source::{Code, Diagnostic, Diagnostics, Span};

use super::{Debugger, Watch, with_draws, with_state};
use crate::{Picture, Renderer};

const NOT_FINITE: [u8; 4] = [255, 0, 255, 255];
/// How much of the picture shows, in grey, where the expression has no value.
const DIMMED: f32 = 0.25;
const ERASE: Blend = Blend { source: BlendFactor::Zero, destination: BlendFactor::Zero, op: BlendOp::Add };

pub struct Painting {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
    values: Vec<[f32; 4]>,
}

/// What a painting holds in the pixels that the expression wholly covers.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Extent {
    pub pixels: usize,
    pub not_finite: usize,
    /// The least and the greatest of each component, among the pixels that are finite.
    pub range: Option<[[f32; 3]; 2]>,
}

impl Painting {
    /// Its bytes are what returning the expression would give, over the picture in dim grey, with magenta for what is
    /// not finite. Its floats are the values themselves. Its alpha says where there are any.
    pub fn picture(&self) -> Picture<'_> {
        Picture(Frame { size: self.size, pixels: &self.pixels, floats: Some(&self.values) })
    }

    pub fn extent(&self) -> Extent {
        let whole = self.values.iter().filter(|value| value[3] == 1.0).map(|value| Vec3::from_slice(value));
        let (finite, not_finite): (Vec<_>, Vec<_>) = whole.partition(|value| value.is_finite());
        let range =
            finite.iter().map(|&value| [value; 2]).reduce(|[low, high], [value, _]| [low.min(value), high.max(value)]);
        Extent {
            pixels: finite.len() + not_finite.len(),
            not_finite: not_finite.len(),
            range: range.map(|ends| ends.map(Into::into)),
        }
    }
}

impl Renderer<'_> {
    /// Draws the frame at `time`, with the expression of the [`Watch`] that is the session's files. Blending, further
    /// lights and image effects do not change its value.
    pub fn paint(&mut self, time: f32, watch: &Watch, diagnostics: &mut Diagnostics) -> Option<Painting> {
        let is_linear = self.pipeline.scene().color_space != Some(ColorSpace::Gamma);
        self.debug(time, diagnostics, |debugger| {
            let mut painter = Painter { debugger, watch, variants: HashMap::new(), canvas: None };
            (0..painter.debugger.passes.len()).try_for_each(|pass| painter.pass(pass))?;
            let Painter { mut debugger, variants, canvas, .. } = painter;
            if variants.values().all(Option::is_none) {
                let error =
                    Diagnostic::error(Code::InvalidValue, Span::NONE, "no draw of the picture comes to that line");
                return Err(Some(error.hint("it may be in a function, a pass or an `#if` that is not used")));
            }
            let values = canvas.map(|canvas| debugger.texels(canvas.into()).1);
            canvas.into_iter().for_each(|canvas| debugger.device().release_texture(canvas));
            let Frame { size, pixels, .. } = debugger.recording.finish()?;
            Ok(match values {
                Some(values) => {
                    let pixels = values.iter().zip(pixels).map(|(&value, &under)| compose(value, under, is_linear));
                    Painting { size, pixels: pixels.collect(), values }
                }
                None => {
                    let values = pixels.iter().map(|pixel| pixel.map(|byte| f32::from(byte) / 255.0)).collect();
                    Painting { size, pixels: pixels.to_vec(), values }
                }
            })
        })
    }
}

/// Where samples are resolved, `value` comes multiplied by the share of them that have one, which is its alpha.
fn compose(value @ [red, green, blue, share]: [f32; 4], under: [u8; 4], is_linear: bool) -> [u8; 4] {
    if !value.iter().all(|own| own.is_finite()) {
        return NOT_FINITE;
    }
    let grey = DIMMED * under[..3].iter().map(|&byte| f32::from(byte)).sum::<f32>() / (3.0 * 255.0);
    let [red, green, blue] = [red, green, blue].map(|channel| {
        let own = if share > 0.0 { (channel / share).clamp(0.0, 1.0) } else { 0.0 };
        share * if is_linear { linear_to_srgb(own) } else { own } + (1.0 - share) * grey
    });
    [red, green, blue, share].map(|channel| (channel * 255.0).round() as u8)
}

struct Painter<'w, 'p, 'a> {
    debugger: Debugger<'p, 'a>,
    watch: &'w Watch,
    /// For each of the frame's variants, the one that paints, if it comes to the expression.
    variants: HashMap<VariantId, Option<VariantId>>,
    /// Floats, with as many samples as the passes that paint.
    canvas: Option<TextureId>,
}

impl Painter<'_, '_, '_> {
    fn pass(&mut self, index: usize) -> Result<(), Failure> {
        let passes = self.debugger.passes.clone();
        let RecordedPass { purpose, pass, draws: described } = &passes[index];
        let is_seen = matches!(purpose, Purpose::RenderTexture | Purpose::GBuffer | Purpose::Picture | Purpose::Effect);
        let Some(color) = pass.colors.first().filter(|_| is_seen) else { return Ok(()) };
        let (mut painted, mut objects) = (Vec::new(), Vec::new());
        for (draw, own) in described.iter().enumerate() {
            let adds_light = own.mode.as_str() == "forwardadd";
            painted.push(if adds_light && objects.contains(&own.object) { None } else { self.draw(index, draw)? });
            objects.extend(painted[draw].as_ref().map(|_| own.object));
        }
        self.debugger.recording.run_to(index)?;
        let draws = painted.into_iter().zip(pass.draws.iter().cloned());
        if *purpose == Purpose::RenderTexture {
            // A render texture is not the picture's shape, so the value goes into it, and shows where it is used.
            self.debugger.recording.skip();
            let draws = draws.map(|(painted, own)| painted.unwrap_or(own)).collect();
            return Ok(self.debugger.device().render(&with_draws(pass, draws))?);
        }
        let target = Target { format: Format::Rgba32Float, ..self.debugger.inspector().describe(color.surface.target) };
        let canvas = match self.canvas {
            Some(canvas) if self.debugger.inspector().describe(canvas) == target => canvas,
            _ if objects.is_empty() => return Ok(()),
            earlier => {
                earlier.into_iter().for_each(|canvas| self.debugger.device().release_texture(canvas));
                *self.canvas.insert(self.debugger.device().create_target(target))
            }
        };
        let draws = draws.map(|(painted, own)| painted.unwrap_or_else(|| hiding(own))).collect();
        self.debugger.try_out(RenderPass::new(Vec::new(), pass.depth, draws), |debugger, pass| {
            Ok(debugger
                .device()
                .render(&RenderPass { colors: vec![ColorAttachment::new(canvas, None)], ..pass.clone() })?)
        })
    }

    fn draw(&mut self, pass: usize, draw: usize) -> Result<Option<Draw>, Failure> {
        let Debugger { recording, passes, sources, .. } = &mut self.debugger;
        let original = &passes[pass].draws[draw];
        if !self.variants.contains_key(&original.variant) {
            let [Some(vertex), hull, domain, geometry, Some(fragment)] = original.stages.clone() else {
                unreachable!("a program has a vertex and a fragment stage");
            };
            let painted = paint(&vertex, &fragment, |span| self.watch.marks(sources, span))?;
            let link = |[painted, fragment]: [shadelab_ir::Stage; 2]| {
                if painted.entry != vertex.entry && (hull.is_some() || geometry.is_some()) {
                    let stage = if hull.is_some() { StageKind::Hull } else { StageKind::Geometry };
                    let message = format!("a vertex program's value cannot be carried past a {} program", stage.name());
                    return Err(Some(Diagnostic::error(Code::Unsupported, original.span, message)));
                }
                recording.link([Some(painted), hull, domain, geometry, Some(fragment)])
            };
            self.variants.insert(original.variant, painted.map(link).transpose()?);
        }
        let Some(variant) = self.variants[&original.variant] else { return Ok(None) };
        let replacing = TargetState { blend: None, write_mask: [true; 4] };
        Ok(Some(with_state(recording.bind(pass, draw, variant)?, |state| state.targets[0] = replacing)))
    }
}

/// A draw that does not paint wipes out what it hides, if it is solid.
fn hiding(draw: Draw) -> Draw {
    with_state(draw, |state| {
        let is_solid = state.depth.write && state.targets[0].write_mask != [false; 4];
        state.targets[0] = TargetState { blend: Some([ERASE; 2]), write_mask: [is_solid; 4] };
    })
}
