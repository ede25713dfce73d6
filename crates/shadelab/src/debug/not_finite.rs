//! The first NaN or infinity of a frame, and the operation that made it.

use shadelab_compiler::StageKind;
use shadelab_device::{ColorAttachment, Fate, Format, Target};
use shadelab_pipeline::{Failure, Purpose};
use shadelab_source::{Code, Diagnostic, Diagnostics, SourceMap, Span, Symbol};

use super::history::{NO_PIXEL, Spot};
use super::listen::{Identity, Invocation, Sites, Wanted};
use super::steps::Origin;
use super::{Debugger, DrawInfo, Value, is_authored};
use crate::Renderer;

/// How far a NaN or an infinity gets, from the worst on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Reach {
    /// Into the colours that a pass leaves.
    Color,
    /// Into a position, so that the primitive is dropped.
    Position,
    /// Something on the way, such as `saturate` or a comparison, makes a number of it.
    Nowhere,
}

#[derive(Clone, Debug)]
pub struct NotFinite {
    pub reach: Reach,
    pub draw: DrawInfo,
    pub stage: StageKind,
    /// Where it shows, counted from the top left of the picture, or of the render texture or shadow map.
    pub pixel: Option<[u32; 2]>,
    /// Which of the mesh's vertices has it, in the vertex stage.
    pub vertex: Option<u32>,
    /// The operation that made it, or the variable or texture read that held it.
    pub span: Span,
    pub value: Value,
    /// The calls that lead there, innermost first, each with its function.
    pub calls: Vec<(Span, Symbol)>,
}

impl NotFinite {
    /// The place that the author must look at: if the operation is the library's, their call of it.
    pub fn blamed(&self, sources: &SourceMap) -> Span {
        let places = [self.span].into_iter().chain(self.calls.iter().map(|call| call.0)).chain([self.draw.span]);
        places.into_iter().find(|&span| is_authored(sources, span)).unwrap_or(self.span)
    }

    /// Its pixel, if that is one of the picture's.
    pub fn picture_pixel(&self) -> Option<[u32; 2]> {
        self.pixel.filter(|_| !matches!(self.draw.purpose, Purpose::RenderTexture | Purpose::ShadowMap))
    }

    pub fn to_diagnostic(&self, sources: &SourceMap) -> Diagnostic {
        let (blamed, what) =
            (self.blamed(sources), if self.value.numbers().any(f64::is_nan) { "a NaN" } else { "an infinity" });
        let subject = if self.value.name.is_empty() { "this".into() } else { format!("`{}`", self.value.name) };
        let place = match (self.vertex, self.pixel) {
            (Some(vertex), _) => format!("at vertex {vertex}"),
            (_, Some([x, y])) if self.stage == StageKind::Fragment => format!("at pixel {x},{y}"),
            _ => format!("in the {} program", self.stage.name()),
        };
        let fate = match self.reach {
            Reach::Color => "and it reaches the picture",
            Reach::Position => "and it reaches a position, which drops the primitive",
            Reach::Nowhere => "but does not reach the picture as one",
        };
        let mut diagnostic =
            Diagnostic::warning(Code::NotFinite, blamed, format!("{what} arises here {place}, {fate}"));
        let is_told = blamed != self.span || !self.value.name.is_empty();
        diagnostic.notes.extend(is_told.then(|| (self.span, format!("{subject} is {}", self.value))));
        let calls = self.calls.iter().filter(|&&(span, _)| span != blamed && is_authored(sources, span));
        diagnostic.notes.extend(calls.map(|(span, function)| (*span, format!("`{function}` is called here"))));
        match self.picture_pixel() {
            Some([x, y]) => {
                diagnostic.hint(format!("`--pixel {x},{y}` shows every value on the way, in draw {}", self.draw.number))
            }
            None => diagnostic,
        }
    }
}

impl Renderer<'_> {
    /// Draws the frame at `time`, and finds its first NaN or infinity among those that get furthest. The inner `None`
    /// says that there is none.
    pub fn find_not_finite(&mut self, time: f32, diagnostics: &mut Diagnostics) -> Option<Option<NotFinite>> {
        self.debug(time, diagnostics, |mut debugger| {
            let mut worst: Option<NotFinite> = None;
            for pass in 0..debugger.passes.len() {
                let so_far = worst.as_ref().map(|own| own.reach);
                if so_far != Some(Reach::Color) {
                    worst = debugger.search(pass, so_far)?.or(worst);
                }
            }
            debugger.recording.finish()?;
            Ok(worst)
        })
    }
}

impl Debugger<'_, '_> {
    /// One in a pass that gets further than any so far.
    fn search(&mut self, pass: usize, so_far: Option<Reach>) -> Result<Option<NotFinite>, Failure> {
        self.recording.run_to(pass)?;
        let (pixel, invalid) = self.survey(pass)?;
        if let Some(found) = pixel.map(|at| self.in_color(Spot { pass, at })).transpose()?.flatten() {
            return Ok(Some(found));
        }
        if let Some(draw) = invalid.filter(|_| so_far != Some(Reach::Position))
            && let Some(found) = self.before_pixels(pass, draw, Reach::Position)?
        {
            return Ok(Some(found));
        }
        for draw in (0..self.passes[pass].draws.len()).filter(|_| so_far.is_none()) {
            let mut modules = self.passes[pass].draws[draw].stages.iter().flatten().map(|stage| &stage.module);
            if modules.any(|module| module.functions.iter().any(|(_, own)| is_authored(self.sources, own.span))) {
                let (heard, sites) = self.listen(pass, draw, None, Wanted::NotFinite)?;
                if let Some(found) = heard.first().and_then(|own| self.found(pass, draw, own, &sites, Reach::Nowhere)) {
                    return Ok(Some(found.0));
                }
            }
        }
        Ok(None)
    }

    /// Draws a pass in floats, which keep what is not finite. Gives the first such pixel, and the first draw with such
    /// a position.
    fn survey(&mut self, pass: usize) -> Result<(Option<[u32; 2]>, Option<usize>), Failure> {
        let mut trial = self.passes[pass].pass.clone();
        for color in &mut trial.colors {
            let target = Target { format: Format::Rgba32Float, ..self.inspector().describe(color.surface.target) };
            *color = ColorAttachment::new(self.device().create_target(target), Some([0.0; 4]));
        }
        let floats = trial.colors.clone();
        let outcome = self.try_out(trial, |this, pass| {
            let invalid = this.inspector().trace(pass, None)?.iter().position(|counts| counts.invalid > 0);
            let pixel = pass.colors.iter().find_map(|color| {
                let ([width, _], texels) = this.texels(color.surface);
                texels.chunks(width as usize).enumerate().rev().find_map(|(row, texels)| {
                    Some([texels.iter().position(|texel| !texel.iter().all(|own| own.is_finite()))? as u32, row as u32])
                })
            });
            Ok((pixel, invalid))
        });
        floats.into_iter().for_each(|color| self.device().release_texture(color.surface.target));
        outcome
    }

    fn in_color(&mut self, spot @ Spot { pass, at }: Spot) -> Result<Option<NotFinite>, Failure> {
        let mut earlier = Vec::new();
        for (draw, _) in self.covering(spot)? {
            let (traced, sites) = self.traced(pass, draw)?;
            for (fate, invocation) in self.shade(spot, &earlier, &traced, &sites)?.0 {
                if fate == Fate::Passed
                    && !self.fragment(spot, draw, fate, &invocation).outputs.iter().all(Value::is_finite)
                    && let Some((found, is_input)) = self.found(pass, draw, &invocation, &sites, Reach::Color)
                {
                    let source = if is_input { self.before_pixels(pass, draw, Reach::Color)? } else { None };
                    return Ok(Some(NotFinite { pixel: Some(self.upright(pass, at)), ..source.unwrap_or(found) }));
                }
            }
            earlier.push(self.passes[pass].pass.draws[draw].clone());
        }
        Ok(None)
    }

    fn before_pixels(&mut self, pass: usize, draw: usize, reach: Reach) -> Result<Option<NotFinite>, Failure> {
        let (heard, sites) = self.listen(pass, draw, Some(NO_PIXEL), Wanted::NotFiniteOutput)?;
        Ok(heard.first().and_then(|own| self.found(pass, draw, own, &sites, reach)).map(|found| found.0))
    }

    /// With whether it came in from the stage before.
    fn found(
        &mut self,
        pass: usize,
        draw: usize,
        invocation: &Invocation,
        sites: &Sites,
        reach: Reach,
    ) -> Option<(NotFinite, bool)> {
        let Origin { span, value, is_input, calls } = invocation.origin(sites)?;
        let (pixel, vertex) = match invocation.identity {
            Identity::Pixel { at, .. } => (Some(self.upright(pass, at)), None),
            Identity::Vertex(vertex) => (None, Some(vertex)),
            Identity::Other => (None, None),
        };
        let (draw, stage) = (self.info(pass, draw), invocation.stage);
        Some((NotFinite { reach, draw, stage, pixel, vertex, span, value, calls }, is_input))
    }

    /// From a column and a row of a pass's targets to a pixel counted from the top.
    fn upright(&mut self, pass: usize, [x, row]: [u32; 2]) -> [u32; 2] {
        let surface = self.passes[pass].pass.surfaces().next();
        [x, surface.map_or(row, |surface| self.inspector().describe(surface.target).size[1] - 1 - row)]
    }
}
