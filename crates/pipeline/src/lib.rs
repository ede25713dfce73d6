//! Unity's Built-in Render Pipeline: turns a scene into passes of draws, for any device.
//!
//! It draws as Unity does on Direct3D 11 into a render texture: with reversed Z, and with the projection flipped so
//! that the bottom of the picture is the target's first row.
//!
//! The modules at the top serve any pipeline. `world` is the loaded scene, and `context` holds the device and the
//! caches; a pipeline records `commands` there, with layers of `values`, and submits them. `builtin` is the one
//! pipeline that there is, and another would stand beside it.
//!
//! What a frame needs before its main camera, such as the sky's light, probes and render textures, is drawn in
//! `Pipeline::frame`. What belongs to one camera has its place in `builtin::render_camera`.

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod bind;
mod blit;
mod bounds;
mod builtin;
mod color;
mod commands;
mod context;
mod describe;
mod environment;
mod harmonics;
mod instancing;
mod keywords;
mod light;
mod material;
mod programs;
mod readback;
mod recording;
mod reflections;
mod sampler;
mod screen;
mod shader;
mod sky;
mod state;
mod support;
mod tables;
mod textures;
mod update;
mod values;
mod view;
mod world;

use shadelab_compiler::Compiler;
use shadelab_device::{Device, Surface};
use shadelab_scene::Scene;
use shadelab_source::Diagnostics;

use crate::builtin::{Shot, Subject};
use crate::commands::Command;
pub use crate::commands::Purpose;
use crate::context::Context;
pub use crate::context::Failure;
pub use crate::describe::{DescribedPass, Description, describe};
pub use crate::keywords::is_engine_keyword;
pub use crate::programs::VariantId;
pub use crate::readback::Frame;
use crate::readback::Readback;
pub use crate::recording::{RecordedDraw, RecordedPass, Recording};
pub use crate::sampler::{inline_sampler, sampled_textures, unmatched_sampler};
use crate::screen::{Filters, RenderTextures, stereo};
use crate::textures::RenderTarget;
use crate::view::View;
use crate::world::{World, frame_values};

/// A scene with its resources on a device. A variant is compiled when a frame first needs it.
pub struct Pipeline<'a> {
    scene: Scene,
    context: Context<'a>,
    world: World,
    render_textures: RenderTextures,
    filters: Filters,
    view: View,
    screen: RenderTarget,
    readback: Readback,
    is_first_frame: bool,
    /// Whether the sky's light and the reflection cubes have been made.
    is_baked: bool,
    /// Whether it is updated from time to time, so that its shaders may come to read what none reads now.
    is_live: bool,
    /// The time of a frame that has been started and not yet read.
    ahead: Option<f32>,
}

impl<'a> Pipeline<'a> {
    /// There is a pipeline only if there is no error.
    pub fn new(
        scene: &Scene,
        compiler: &'a Compiler,
        device: Box<dyn Device>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut context = Context::new(scene, compiler, device);
        support::check_scene(scene, &mut context.diagnostics);
        if context.diagnostics.has_errors() {
            diagnostics.extend(context.diagnostics);
            return None;
        }
        let world = World::load(scene, &mut context);
        let render_textures = RenderTextures::load(scene, &mut context);
        let filters = Filters::load(&scene.camera, &mut context);
        let view = main_view(scene);
        let screen = context.create_target(view.target(readback::format(scene, context.space)));
        diagnostics.extend(context.diagnostics.iter().cloned());
        let is_sound = !context.diagnostics.has_errors();
        is_sound.then(|| Self {
            scene: scene.clone(),
            context,
            world,
            render_textures,
            filters,
            view,
            screen,
            readback: Readback::default(),
            is_first_frame: true,
            is_baked: false,
            is_live: false,
            ahead: None,
        })
    }

    /// Draws the scene as it is `time` seconds after its start. There is a frame only if there is no error.
    /// A device that works in the background starts on the frame at `next` before this one is waited for.
    pub fn draw(&mut self, time: f32, next: Option<f32>, diagnostics: &mut Diagnostics) -> Option<Frame<'_>> {
        let outcome = self.advance(time, next);
        self.context.check_names();
        diagnostics.extend(self.context.diagnostics.iter().cloned());
        outcome.map_err(|error| diagnostics.extend(error)).ok()?;
        Some(self.readback.read(&mut *self.context.device, self.screen.into(), &self.scene, self.context.space))
    }

    fn advance(&mut self, time: f32, next: Option<f32>) -> Result<(), Failure> {
        let ahead = self.ahead.take();
        if ahead.is_some_and(|ahead| ahead != time) {
            self.readback.read(&mut *self.context.device, self.screen.into(), &self.scene, self.context.space);
        }
        let is_copied = ahead == Some(time) || self.start(time)?;
        if let Some(next) = next.filter(|_| is_copied) {
            // If the next one fails, this one's copy is left unread.
            self.ahead = Some(time);
            self.start(next)?;
            self.ahead = Some(next);
        }
        Ok(self.context.device.wait()?)
    }

    /// Gives whether the device has taken a copy of the screen, and so is free to draw over it.
    fn start(&mut self, time: f32) -> Result<bool, Failure> {
        self.frame(time, false)?;
        let eyes = (0..self.screen.target.layers).map(|layer| Surface { layer, ..self.screen.into() });
        Ok(self.context.device.flush(&eyes.collect::<Vec<_>>())?)
    }

    /// With `holds`, the frame's own commands are left in the context and not run.
    fn frame(&mut self, time: f32, holds: bool) -> Result<(), Failure> {
        let (scene, is_first) = (&self.scene, std::mem::take(&mut self.is_first_frame));
        self.context.frame = frame_values(time);
        let shot = Shot {
            path: scene.path.value,
            samples: scene.msaa.value,
            subject: (is_first && !holds).then(|| scene.subject.map_or(Subject::All, Subject::Object)),
            filters: Some(&self.filters),
            ..Shot::new(&scene.camera, self.view.clone(), self.screen)
        };
        if !self.is_baked {
            let sees_textures = reflections::may_see_render_textures(scene);
            if sees_textures {
                // They are drawn once for the bake and then started again, so that they do not gain an update.
                self.render_textures.warm_up(&mut self.context, &self.world, time)?;
                self.render_textures.update(&mut self.context, &self.world)?;
            }
            let only_shot = (self.render_textures.is_empty() && !self.is_live).then(|| shot.clone());
            reflections::bake(&mut self.context, &mut self.world, only_shot)?;
            if sees_textures {
                self.render_textures.start(&mut self.context);
            }
            self.is_baked = true;
        }
        if is_first {
            self.render_textures.warm_up(&mut self.context, &self.world, time)?;
        }
        self.context.held = holds.then(Vec::new);
        self.render_textures.update(&mut self.context, &self.world)?;
        for command in self.context.held.iter_mut().flatten() {
            if let Command::Draw(batch) = command {
                batch.purpose = Purpose::RenderTexture;
            }
        }
        builtin::render_camera(&mut self.context, &self.world, &shot)
    }
}

fn main_view(scene: &Scene) -> View {
    if scene.stereo.value { stereo::view(&scene.camera, scene.size) } else { View::new(&scene.camera, scene.size) }
}
