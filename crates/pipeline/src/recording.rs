//! A frame that is recorded and bound but not yet run, for a debugger to go through pass by pass.

use std::sync::Arc;

use shadelab_compiler::StageKind;
use shadelab_device::{Device, Draw, RenderPass};
use shadelab_ir::Stage;
use shadelab_scene::Scene;
use shadelab_source::{Diagnostics, SourceMap, Span, Symbol};

use crate::commands::{Batch, Call, Command, Purpose, Technique};
use crate::context::{Context, Failure};
use crate::shader::Work;
use crate::{Frame, Pipeline, VariantId};

pub struct Recording<'p, 'a> {
    pipeline: &'p mut Pipeline<'a>,
    commands: Vec<Command>,
    /// Where each pass is among the commands.
    places: Vec<usize>,
    /// How many commands have run.
    done: usize,
}

pub struct RecordedPass {
    pub purpose: Purpose,
    pub pass: RenderPass,
    /// One for each of the pass's draws.
    pub draws: Vec<RecordedDraw>,
}

/// What a draw stands for.
pub struct RecordedDraw {
    /// Which of the scene's objects it draws.
    pub object: Option<usize>,
    pub shader: String,
    pub pass_name: Option<String>,
    /// Its `LightMode`, in lower case.
    pub mode: Symbol,
    /// The same as it is written.
    pub light_mode: Option<String>,
    /// Where the pass is written.
    pub span: Span,
    pub keywords: Vec<Symbol>,
    pub variant: VariantId,
    /// In the order of [`StageKind::ALL`].
    pub stages: [Option<Stage>; 5],
}

impl<'a> Pipeline<'a> {
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn sources(&self) -> &'a SourceMap {
        &self.context.compiler.sources
    }

    /// Records the frame that [`Self::draw`] would draw, and gives its passes in order. What is made once, before the
    /// first frame, is not among them.
    pub fn record(
        &mut self,
        time: f32,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Recording<'_, 'a>, Vec<RecordedPass>)> {
        let outcome = self.frame(time, true);
        let commands = self.context.held.take().unwrap_or_default();
        self.context.check_names();
        diagnostics.extend(self.context.diagnostics.iter().cloned());
        let batches = commands.iter().enumerate().filter_map(|(place, command)| match command {
            Command::Draw(batch) => Some((place, batch)),
            Command::Copy { .. } => None,
        });
        let described = |(place, batch)| Ok((place, describe(&mut self.context, batch)?));
        let passes: Result<_, Failure> = outcome.and_then(|()| batches.map(described).collect());
        let (places, passes) = passes.map_err(|error| diagnostics.extend(error)).ok()?;
        Some((Recording { pipeline: self, commands, places, done: 0 }, passes))
    }
}

fn describe(context: &mut Context, batch: &Batch) -> Result<RecordedPass, Failure> {
    let pass = context.bind(batch)?;
    let draw = |call: &Call| {
        let Technique { material, pass, variant, .. } = &*call.technique;
        let (linked, Work::Draw(program)) = (context.programs.get(*variant)?, &pass.work) else { return None };
        Some(RecordedDraw {
            object: call.object,
            shader: material.shader.syntax.name.clone(),
            pass_name: pass.syntax.name.as_ref().map(|name| name.value.clone()).filter(|name| !name.is_empty()),
            mode: pass.mode,
            light_mode: pass.syntax.settings.tags.written_light_mode().map(|mode| mode.value.clone()),
            span: pass.syntax.span,
            keywords: program.keywords(&linked.variant, StageKind::Fragment).collect(),
            variant: *variant,
            stages: linked.stages.clone(),
        })
    };
    let draws = batch.calls.iter().map(draw).collect::<Option<_>>().ok_or(None)?;
    Ok(RecordedPass { purpose: batch.purpose, pass, draws })
}

impl<'p> Recording<'p, '_> {
    pub fn device(&mut self) -> &mut dyn Device {
        &mut *self.pipeline.context.device
    }

    /// Runs all that comes before a pass and has not run yet.
    pub fn run_to(&mut self, pass: usize) -> Result<(), Failure> {
        let end = self.places.get(pass).copied().unwrap_or(self.commands.len()).max(self.done);
        self.pipeline.context.run(&self.commands[std::mem::replace(&mut self.done, end)..end])
    }

    /// Leaves out the pass that would run next, because the caller has drawn it.
    pub fn skip(&mut self) {
        self.done += 1;
    }

    /// Makes a variant of stages that no shader has.
    pub fn link(&mut self, stages: [Option<Stage>; 5]) -> Result<VariantId, Failure> {
        // They may read inputs that the shader does not, and its author needs no warning of that.
        let (context, mut found) = (&mut self.pipeline.context, Diagnostics::default());
        let variant = context.programs.add(stages, &*context.device, &mut found);
        variant.ok_or_else(|| found.into_iter().find(|own| own.is_error()))
    }

    /// One of a pass's draws, with another variant.
    pub fn bind(&mut self, pass: usize, draw: usize, variant: VariantId) -> Result<Draw, Failure> {
        let Command::Draw(batch) = &self.commands[self.places[pass]] else { unreachable!("a pass is a batch") };
        let call = &batch.calls[draw];
        let call =
            Call { technique: Arc::new(Technique { variant, ..Technique::clone(&call.technique) }), ..call.clone() };
        let alone = Batch { calls: vec![call], colors: batch.colors.clone(), values: batch.values.clone(), ..*batch };
        Ok(self.pipeline.context.bind(&alone)?.draws.remove(0))
    }

    /// Runs the rest of the frame.
    pub fn finish(mut self) -> Result<Frame<'p>, Failure> {
        self.run_to(self.places.len())?;
        let Pipeline { readback, context, screen, scene, .. } = self.pipeline;
        Ok(readback.read(&mut *context.device, (*screen).into(), scene, context.space))
    }
}
