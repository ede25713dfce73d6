//! One camera of the Built-in Render Pipeline.

mod canvas;
mod deferred;
mod depth;
mod empty;
mod forward;
mod ranking;
mod shadows;
mod sight;
mod vertex_lit;

use shadelab_device::{Surface, TextureKind};
use shadelab_scene::{Camera, Clear, RenderPath};

use self::canvas::Canvas;
pub use self::empty::Subject;
use self::sight::Sight;
use crate::context::{Context, Failure};
use crate::screen::Filters;
use crate::textures::RenderTarget;
use crate::view::View;
use crate::world::World;

/// A camera and where its picture goes.
#[derive(Clone)]
pub struct Shot<'a> {
    pub camera: &'a Camera,
    /// It stands in for the camera's own place and lens.
    pub view: View,
    pub destination: RenderTarget,
    /// The layer or face of the destination.
    pub layer: u32,
    pub path: RenderPath,
    pub samples: u32,
    /// What there is a warning about if it does not show.
    pub subject: Option<Subject>,
    /// The camera's replacement shader and effects. A reflection probe has none.
    pub filters: Option<&'a Filters>,
    /// Whether its programs are only compiled, to learn what they read.
    pub is_rehearsal: bool,
}

impl<'a> Shot<'a> {
    /// In the forward path, with one sample to a pixel.
    pub fn new(camera: &'a Camera, view: View, destination: RenderTarget) -> Self {
        Self {
            camera,
            view,
            destination,
            layer: 0,
            path: RenderPath::Forward,
            samples: 1,
            subject: None,
            filters: None,
            is_rehearsal: false,
        }
    }

    fn surface(&self) -> Surface {
        Surface { layer: self.layer, ..self.destination.into() }
    }
}

/// Draws a shot, after whatever has been recorded before it.
pub fn render_camera(context: &mut Context, world: &World, shot: &Shot) -> Result<(), Failure> {
    context.is_stereo = shot.view.eye_separation.is_some();
    let outcome = context.with_temporaries(|context| {
        let sight = Sight::new(context, world, shot);
        let mut canvas = Canvas::new(context, &sight);
        if sight.path == RenderPath::Deferred {
            deferred::draw(context, &sight, &mut canvas);
        }
        for item in sight.opaque().iter().filter(|item| item.deferred.is_none()) {
            forward::draw(context, &sight, item, &mut canvas);
        }
        if let Some(sky) = world.sky_of(shot.camera).filter(|_| shot.camera.clear == Clear::Skybox) {
            let is_reflected = shot.destination.target.kind == TextureKind::Cube;
            sky.calls(context, &shot.view, sight.keywords, is_reflected).into_iter().for_each(|call| canvas.push(call));
        }
        for item in sight.transparent() {
            forward::draw(context, &sight, item, &mut canvas);
        }

        // Shadow maps have gone straight to the context. The picture's own commands are recorded now, and then held
        // back, because only their compiled programs tell which of the camera's textures must be drawn before them.
        let first = context.commands.len();
        let (picture, watched) = canvas.finish(context);
        if let Some(picture) = picture {
            shot.filters.unwrap_or(&Filters::default()).deliver(context, picture, shot.surface(), &watched.values);
        }
        let commands = context.commands.split_off(first);
        context.prepare();
        if shot.is_rehearsal {
            context.take_commands();
            return Ok(());
        }
        depth::provide(context, &sight, &commands);
        context.commands.extend(commands);
        context.submit()?;
        shot.subject.map_or(Ok(()), |subject| empty::explain(context, &sight, subject, watched))
    });
    context.is_stereo = false;
    outcome
}
