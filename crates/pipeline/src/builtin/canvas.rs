//! The colour and depth that a camera draws its picture in, and the copies of it that GrabPass takes.

use std::sync::Arc;

use shadelab_device::{ColorAttachment, DepthAttachment, Filter, Format, Target};
use shadelab_scene::{Clear, RenderPath};
use shadelab_source::{Code, Diagnostic, Span, Symbol, sym};

use super::Subject;
use super::sight::Sight;
use crate::color::{screen_format, to_working_space};
use crate::commands::{Batch, Call, Command};
use crate::context::Context;
use crate::shader::Work;
use crate::textures::RenderTarget;
use crate::values::Values;

/// Each is as large as the picture.
const MAX_GRABS: usize = 256;

pub struct Canvas {
    /// `None` if it is the shot's destination itself.
    pub picture: Option<RenderTarget>,
    /// The batch that draws go into. Its attachments clear if nothing has been drawn yet.
    pub batch: Batch,
    commands: Vec<Command>,
    /// The copy for each GrabPass name so far.
    grabs: Vec<(Option<Symbol>, RenderTarget)>,
    subject: Option<Subject>,
    /// The draws of the subject.
    watched: Vec<Call>,
}

impl Canvas {
    pub fn new(context: &mut Context, sight: &Sight) -> Self {
        let (shot, own_format) = (sight.shot, sight.shot.destination.target.format);
        let loses_range = !shot.camera.hdr && matches!(own_format, Format::Rgba16Float | Format::Rgba32Float);
        let format = match own_format {
            _ if loses_range => screen_format(context.space),
            Format::Rgba32Float => own_format,
            _ if shot.camera.hdr => Format::Rgba16Float,
            _ => own_format,
        };
        let is_deferred = sight.path == RenderPath::Deferred;
        let samples = if is_deferred { 1 } else { shot.samples };
        let mut target = |format| context.temporary(Target { samples, ..shot.view.target(format) });

        // A picture that is one batch needs no memory of its own.
        let mut passes = sight.items.iter().flat_map(|item| &item.shader.passes);
        let grabs = passes.any(|pass| matches!(pass.work, Work::Grab(_)));
        let picture = (grabs || loses_range || is_deferred || samples > 1 || !shot.camera.effects.is_empty())
            .then(|| target(format));
        let depth = DepthAttachment::new(target(Format::Depth), Some(0.0));
        let is_kept = matches!(shot.camera.clear, Clear::Depth | Clear::Nothing) && samples == 1;
        if let Some(picture) = picture.filter(|_| is_kept) {
            context.copy(shot.surface(), picture);
        }
        let color = ColorAttachment {
            surface: picture.map_or(shot.surface(), Into::into),
            clear: (!is_kept).then(|| to_working_space(shot.camera.background, context.space)),
            blend_format: picture.is_none().then_some(format),
        };
        let batch =
            Batch { is_flipped: shot.view.is_flipped, ..Batch::new(vec![color], Some(depth), sight.values.clone()) };
        Self { picture, batch, commands: Vec::new(), grabs: Vec::new(), subject: shot.subject, watched: Vec::new() }
    }

    pub fn push(&mut self, call: Call) {
        self.watch(&call);
        self.batch.calls.push(call);
    }

    /// Notes a draw of an object, in whichever batch it is.
    pub fn watch(&mut self, call: &Call) {
        if self.subject.zip(call.object).is_some_and(|(subject, object)| subject.includes(object)) {
            self.watched.push(call.clone());
        }
    }

    /// Gives later draws a layer of values.
    pub fn share(&mut self, values: Values) {
        self.batch.values.insert(0, Arc::new(values));
    }

    /// A batch of the picture that draws to other attachments.
    pub fn insert(&mut self, batch: Batch) {
        self.commands.push(Command::Draw(batch));
    }

    /// Copies the picture so far. A named copy is made only the first time.
    pub fn grab(&mut self, context: &mut Context, name: Option<Symbol>, span: Span) {
        let known = self.grabs.iter().find(|(own, _)| *own == name).map(|&(_, copy)| copy);
        let Some(picture) = self.picture.filter(|_| name.is_none() || known.is_none()) else { return };
        if known.is_none() && self.grabs.len() == MAX_GRABS {
            let message = format!("one camera's GrabPasses fill more than {MAX_GRABS} textures");
            return context.diagnostics.push(Diagnostic::error(Code::LimitExceeded, span, message));
        }
        let calls = std::mem::take(&mut self.batch.calls);
        self.insert(Batch { calls, ..self.batch.clone() });
        self.batch.colors[0].clear = None;
        self.batch.depth = self.batch.depth.map(|depth| DepthAttachment::new(depth.surface, None));

        let copy = known.unwrap_or_else(|| {
            let (copy, mut values) = (context.temporary(Target { samples: 1, ..picture.target }), Values::default());
            values.set_texture(name.unwrap_or(sym!("_GrabTexture")), copy.texture(Filter::Bilinear));
            self.share(values);
            self.grabs.push((name, copy));
            copy
        });
        self.commands.push(Command::Copy { from: picture.into(), to: copy.into() });
    }

    /// Records it all. Gives the picture, unless that is in the destination already, and the subject's draws.
    pub fn finish(mut self, context: &mut Context) -> (Option<RenderTarget>, Batch) {
        let watched = Batch {
            calls: self.watched,
            is_flipped: self.batch.is_flipped,
            ..Batch::new(Vec::new(), None, self.batch.values.clone())
        };
        self.batch.depth = self.batch.depth.map(|depth| DepthAttachment { discard: true, ..depth });
        context.commands.extend(self.commands);
        context.record(self.batch);
        (self.picture, watched)
    }
}
