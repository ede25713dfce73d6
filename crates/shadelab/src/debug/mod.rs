//! The debugger: what happened at a pixel, where a NaN comes from, an expression as a picture, and a frame's buffers.
//!
//! Each records a frame and goes through its passes. A pass is tried out on duplicates of its targets, as often as
//! need be and with programs that trace or paint, before it runs for real. It needs the CPU device.
//!
//! ```
//! use shadelab::debug::Detail;
//! use shadelab::{Diagnostics, MemoryFiles, Options, Session};
//!
//! let shader = r#"Shader "Half" { SubShader { Pass { CGPROGRAM
//!     #pragma vertex vert
//!     #pragma fragment frag
//!     float4 vert(float4 v : POSITION) : SV_POSITION { return UnityObjectToClipPos(v); }
//!     float4 frag() : SV_Target { float level = 1.0 / 2; return level; }
//! ENDCG } } }"#;
//! let session = Session::new(std::sync::Arc::new(MemoryFiles::default().with("a.shader", shader)), Options::default())?;
//! let mut diagnostics = Diagnostics::default();
//! let scene = session.open("a.shader".as_ref(), &Default::default(), &mut diagnostics).expect("it is a shader");
//! let mut renderer = session.renderer(&scene, &mut diagnostics).expect("its ShaderLab is sound");
//! let history = renderer.pixel_history(0.0, [256, 256], Detail::default(), &mut diagnostics).expect("it compiles");
//! assert!(history.to_text(session.sources()).contains("level = 0.5"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod buffers;
mod history;
mod json;
mod listen;
mod not_finite;
mod paint;
mod steps;
mod text;
mod watch;

use std::collections::HashMap;
use std::sync::Arc;

pub use shadelab_compiler::StageKind;
pub use shadelab_device::Fate;
use shadelab_device::{Device, Draw, Inspector, RenderPass, RenderState, TextureId};
use shadelab_ir::instrument::trace;
pub use shadelab_pipeline::Purpose;
use shadelab_pipeline::{Failure, RecordedDraw, RecordedPass, Recording, VariantId};
use shadelab_source::{Code, Diagnostic, Diagnostics, SourceMap, Span, Symbol};

pub use self::buffers::{Buffer, BufferView, FrameView};
pub use self::history::{Fragment, PixelHistory, PixelState, Touch};
use self::listen::Sites;
pub use self::not_finite::{NotFinite, Reach};
pub use self::paint::{Extent, Painting};
pub use self::steps::{Action, Detail, Run, Step, Value};
pub use self::watch::Watch;
use crate::Renderer;
use crate::contain::attempt;

/// One draw of a frame.
#[derive(Clone, Debug)]
pub struct DrawInfo {
    /// Counted through the frame, from 0.
    pub number: usize,
    pub purpose: Purpose,
    /// Which of the scene's objects it draws.
    pub object: Option<usize>,
    pub shader: String,
    /// Its pass's `LightMode`, or with none or `Always`, that pass's name.
    pub pass: Option<String>,
    /// Where the pass is written.
    pub span: Span,
    pub keywords: Vec<Symbol>,
    pub state: Arc<RenderState>,
}

struct Debugger<'p, 'a> {
    recording: Recording<'p, 'a>,
    passes: Arc<[RecordedPass]>,
    sources: &'a SourceMap,
    /// For each of the frame's variants, the one that traces.
    traced: HashMap<VariantId, (VariantId, Arc<Sites>)>,
}

impl<'a> Renderer<'a> {
    fn debug<T: Send>(
        &mut self,
        time: f32,
        diagnostics: &mut Diagnostics,
        work: impl FnOnce(Debugger<'_, 'a>) -> Result<T, Failure> + Send,
    ) -> Option<T> {
        attempt(self.pool, None, diagnostics, |diagnostics| {
            let (sources, stereo) = (self.pipeline.sources(), self.pipeline.scene().stereo);
            let (mut recording, passes) = self.pipeline.record(time, diagnostics)?;
            let refuse =
                |span, what| Some(Diagnostic::error(Code::Unsupported, span, format!("{what} cannot be debugged")));
            let outcome = match recording.device().inspector() {
                None => Err(refuse(Span::NONE, "what a GPU draws")),
                Some(_) if stereo.value => Err(refuse(stereo.span, "a stereo picture")),
                Some(_) => work(Debugger { recording, passes: passes.into(), sources, traced: HashMap::new() }),
            };
            outcome.map_err(|error| diagnostics.extend(error)).ok()
        })
    }
}

impl Debugger<'_, '_> {
    fn device(&mut self) -> &mut dyn Device {
        self.recording.device()
    }

    fn inspector(&mut self) -> &mut dyn Inspector {
        self.device().inspector().expect("a debugger is made only for a device that serves one")
    }

    fn info(&self, pass: usize, draw: usize) -> DrawInfo {
        let RecordedPass { purpose, pass: bound, draws } = &self.passes[pass];
        let RecordedDraw { object, shader, pass_name, mode, light_mode, span, keywords, .. } = &draws[draw];
        DrawInfo {
            number: self.passes[..pass].iter().map(|earlier| earlier.draws.len()).sum::<usize>() + draw,
            purpose: *purpose,
            object: *object,
            shader: shader.clone(),
            pass: light_mode.clone().filter(|_| mode.as_str() != "always").or(pass_name.clone()),
            span: *span,
            keywords: keywords.clone(),
            state: bound.draws[draw].state.clone(),
        }
    }

    /// A draw with programs that trace.
    fn traced(&mut self, pass: usize, draw: usize) -> Result<(Draw, Arc<Sites>), Failure> {
        let original = &self.passes[pass].draws[draw];
        if !self.traced.contains_key(&original.variant) {
            let (mut sites, mut stages) = (Sites::default(), original.stages.clone());
            for (kind, stage) in StageKind::ALL.into_iter().zip(&mut stages) {
                let Some(stage) = stage else { continue };
                *stage = trace(stage, listen::system_values(kind), &mut sites.all)?;
                sites.stages.resize(sites.all.len(), kind);
            }
            sites.are_suspect =
                sites.all.iter().map(|site| !site.is_tentative && is_authored(self.sources, site.span)).collect();
            self.traced.insert(original.variant, (self.recording.link(stages)?, Arc::new(sites)));
        }
        let (variant, sites) = self.traced[&original.variant].clone();
        Ok((self.recording.bind(pass, draw, variant)?, sites))
    }

    /// Lets `work` draw a pass and look at what it left, while its real targets stay as they are.
    fn try_out<T>(
        &mut self,
        mut pass: RenderPass,
        work: impl FnOnce(&mut Self, &RenderPass) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        pass.depth.iter_mut().for_each(|depth| depth.discard = false);
        let colors = pass.colors.iter_mut().map(|color| &mut color.surface.target);
        let duplicate = |target: &mut TextureId| {
            *target = self.inspector().duplicate(*target);
            *target
        };
        let duplicates: Vec<_> =
            colors.chain(pass.depth.iter_mut().map(|depth| &mut depth.surface.target)).map(duplicate).collect();
        let outcome = work(self, &pass);
        duplicates.into_iter().for_each(|target| self.device().release_texture(target));
        outcome
    }
}

/// A pass's targets with other draws.
fn with_draws(pass: &RenderPass, draws: Vec<Draw>) -> RenderPass {
    RenderPass { layers: pass.layers, ..RenderPass::new(pass.colors.clone(), pass.depth, draws) }
}

fn with_state(mut draw: Draw, change: impl FnOnce(&mut RenderState)) -> Draw {
    change(Arc::make_mut(&mut draw.state));
    draw
}

fn is_authored(sources: &SourceMap, span: Span) -> bool {
    sources.file(span).is_some_and(|file| !file.builtin)
}
