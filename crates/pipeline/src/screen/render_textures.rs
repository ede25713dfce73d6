//! Textures that a second camera, a blit or a Custom Render Texture draws before each frame.

use std::sync::Arc;

use glam::Vec4;
use shadelab_compiler::StageKind;
use shadelab_device::{Attribute, ColorAttachment, Filter, Format, Mesh, MeshId, Target};
use shadelab_scene::{Camera, Content, Precision, RenderPath, RenderTexture, Scene};
use shadelab_source::{Code, Diagnostic, Span, Spanned, sym};

use super::filters::{Filters, check_passes};
use crate::builtin::{Shot, render_camera};
use crate::color::{screen_format, to_working_space};
use crate::commands::{Batch, Call};
use crate::context::{Context, Failure};
use crate::keywords::Keywords;
use crate::material::Material;
use crate::shader::Work;
use crate::textures::{Image, RenderTarget, Texture};
use crate::values::{Scope, Values};
use crate::view::View;
use crate::world::{DELTA_TIME, World, frame_values};

/// A Custom Render Texture's vertex program places these by their numbers, and a blit's by their positions.
const CORNERS: [[f32; 2]; 6] = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0], [1.0, 1.0]];

/// In the order that they are drawn.
pub struct RenderTextures {
    all: Vec<Drawn>,
    quad: Option<MeshId>,
}

struct Drawn {
    span: Span,
    target: RenderTarget,
    /// Its colour, and then its initial material if it has one.
    start: Vec<Batch>,
    update: Update,
    warm_up: u32,
    double_buffered: bool,
}

enum Update {
    Camera(Box<Camera>, Filters, RenderPath),
    /// Each sees what the one before has drawn.
    Batches(Vec<Batch>),
}

impl RenderTextures {
    /// Records their first contents. What has an error is left out.
    pub fn load(scene: &Scene, context: &mut Context) -> Self {
        let mut quad = None;
        let load = |own| {
            let quad = *quad.get_or_insert_with(|| context.device.create_mesh(Arc::new(numbered_quad())));
            Drawn::load(own, scene.path.value, quad, context)
        };
        let all = scene.render_textures.iter().filter_map(load).collect();
        let textures = Self { all, quad };
        textures.start(context);
        textures
    }

    /// Records their first contents.
    pub fn start(&self, context: &mut Context) {
        for step in 0..2 {
            self.all.iter().filter_map(|drawn| drawn.start.get(step)).for_each(|batch| context.record(batch.clone()));
        }
    }

    pub fn release(&mut self, context: &mut Context) {
        self.all.drain(..).for_each(|drawn| context.release_target(drawn.target));
        self.quad.take().into_iter().for_each(|quad| context.device.release_mesh(quad));
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The updates before a first frame at `time`. They stand for the frames that lead up to it, from the start on.
    pub fn warm_up(&self, context: &mut Context, world: &World, time: f32) -> Result<(), Failure> {
        let longest = self.all.iter().map(|drawn| drawn.warm_up).max().unwrap_or(0);
        for ahead in (1..=longest).rev() {
            context.frame = frame_values((time - ahead as f32 * DELTA_TIME).max(time.min(0.0)));
            let mut due = self.all.iter().filter(|drawn| drawn.warm_up >= ahead);
            due.try_for_each(|drawn| drawn.draw(context, world))?;
        }
        context.frame = frame_values(time);
        Ok(())
    }

    pub fn update(&self, context: &mut Context, world: &World) -> Result<(), Failure> {
        self.all.iter().try_for_each(|drawn| drawn.draw(context, world))
    }
}

impl Drawn {
    fn load(
        Spanned { value: own, span }: &Spanned<RenderTexture>,
        path: RenderPath,
        quad: MeshId,
        context: &mut Context,
    ) -> Option<Self> {
        let format = match own.precision {
            Precision::Byte if own.srgb => screen_format(context.space),
            Precision::Byte => Format::Rgba8,
            Precision::Half => Format::Rgba16Float,
            Precision::Float => Format::Rgba32Float,
        };
        let target = context.create_target(Target::new(own.size, format));
        context.textures.set_drawn(&own.name, target.resident());
        let previous = Texture { sampler: own.sampler, ..target.texture(Filter::Bilinear) };
        let values = vec![Arc::new(update_values(own.size, own.double_buffered.then_some(previous)))];
        let batch = |context: &mut Context, material: &Arc<Material>, passes: &[usize]| {
            let cover = |&pass| Some(Call { mesh: quad, ..context.cover(material, pass, Keywords::NONE)? });
            let mut calls: Vec<_> = passes.iter().filter_map(cover).collect();
            let source = Scope::from_iter([&material.values]).texture(sym!("_MainTex")).map(|texture| texture.image);
            if own.double_buffered && !is_custom(material) && matches!(source, None | Some(Image::Named(_))) {
                let mut source = Values::default();
                source.set_texture(sym!("_MainTex"), previous);
                calls = calls.into_iter().map(|call| call.with_top(source.clone())).collect();
            }
            Batch { calls, ..Batch::new(vec![ColorAttachment::new(target, None)], None, values.clone()) }
        };

        let clear = Some(to_working_space(own.initial_color, context.space));
        let mut start = vec![Batch::new(vec![ColorAttachment::new(target, clear)], None, Vec::new())];
        if let Some(initial) = &own.initial_material {
            let material = context.material(initial, *span)?;
            context.diagnostics.report(check_passes(&material, &[0], *span))?;
            start.push(batch(context, &material, &[0]));
        }
        let update = match &own.content {
            Content::Camera(camera) => {
                Update::Camera(Box::new(camera.clone()), Filters::load(camera, context), own.path.unwrap_or(path))
            }
            Content::Material { material, passes } => {
                let material = context.material(material, *span)?;
                context.diagnostics.report(check_passes(&material, passes, *span))?;
                let groups = match &passes[..] {
                    [] if is_custom(&material) => vec![vec![0]],
                    [] => vec![(0..material.shader.passes.len()).collect()],
                    listed => listed.iter().map(|&pass| vec![pass as usize]).collect(),
                };
                Update::Batches(groups.iter().map(|passes| batch(context, &material, passes)).collect())
            }
        };
        Some(Self { span: *span, target, start, update, warm_up: own.warm_up, double_buffered: own.double_buffered })
    }

    fn draw(&self, context: &mut Context, world: &World) -> Result<(), Failure> {
        match &self.update {
            Update::Camera(camera, filters, path) => {
                let shot = Shot::new(camera, View::new(camera, self.target.target.size), self.target);
                render_camera(context, world, &Shot { path: *path, filters: Some(filters), ..shot })
            }
            Update::Batches(batches) => {
                let first = context.commands.len();
                batches.iter().for_each(|batch| context.record(batch.clone()));
                context.prepare();
                if !self.double_buffered && context.reader(&context.commands[first..], sym!("_SelfTexture2D")).is_some()
                {
                    let message = "this render texture reads `_SelfTexture2D`, which is black without double buffering";
                    let warning = Diagnostic::warning(Code::InvalidValue, self.span, message);
                    context.diagnostics.push(warning.hint("add `double_buffered = true`"));
                }
                context.submit()
            }
        }
    }
}

fn numbered_quad() -> Mesh {
    let corners = CORNERS.map(|[x, y]| [x, y, 0.0, 1.0]).to_vec();
    let attributes = vec![(Attribute::Position, corners.clone()), (Attribute::TexCoord(0), corners)];
    Mesh { attributes, indices: (0..6).collect() }
}

/// Whether it is written for a Custom Render Texture, whose passes are alternatives.
fn is_custom(material: &Material) -> bool {
    material.shader.passes.iter().any(|pass| match &pass.work {
        Work::Draw(program) => program
            .pragmas
            .entry(StageKind::Vertex)
            .is_some_and(|entry| &*entry.value == "CustomRenderTextureVertexShader"),
        Work::Grab(_) => false,
    })
}

/// One update zone covers it all. A draw that samples its own target sees what that held before, so one buffer will do.
fn update_values(size: [u32; 2], previous: Option<Texture>) -> Values {
    let ([width, height], mut values) = (size.map(|side| side as f32), View::new(&Camera::default(), size).values());
    values
        .set_texture(sym!("_SelfTexture2D"), previous.unwrap_or(Texture::named(sym!("black"))))
        .set_vector(sym!("_CustomRenderTextureInfo"), [width, height, 1.0, 0.0])
        .set_vector(sym!("CustomRenderTextureCenters"), Vec4::splat(0.5))
        .set_vector(sym!("CustomRenderTextureSizesAndRotations"), [1.0, 1.0, 1.0, 0.0]);
    values
}
