//! Draws the cubes, and takes the ambient light from the sky.

use std::sync::Arc;

use glam::Vec3;
use shadelab_device::{ColorAttachment, Filter, Surface, TextureKind};
use shadelab_scene::{Assignment, Camera, ColorSpace, Scene, Skybox, TextureSource, Value};
use shadelab_source::{Code, Diagnostic, Symbol, sym};

use super::{Cube, Probe, cubes};
use crate::builtin::{Shot, render_camera};
use crate::commands::Batch;
use crate::context::{Context, Failure};
use crate::keywords::Keywords;
use crate::sky::Sky;
use crate::textures::{RenderTarget, Texture};
use crate::view::View;
use crate::world::World;

/// `only_shot` is the one view that the scene has, if it has no other. Then only what its programs read is made.
pub fn bake(context: &mut Context, world: &mut World, only_shot: Option<Shot>) -> Result<(), Failure> {
    let reflections = &world.reflections;
    let (mut is_lit, mut is_reflected) = (reflections.sky_light.is_some(), reflections.default.is_some());
    if let Some(shot) = only_shot.filter(|_| reflections.probes.is_empty() && (is_lit || is_reflected)) {
        // This compiles nothing that the frame would not, and all of it at once.
        render_camera(context, world, &Shot { is_rehearsal: true, ..shot })?;
        let reads = |names: &[Symbol]| names.iter().any(|&name| context.is_read(name));
        is_lit &= reads(&[sym!("unity_SHAr"), sym!("unity_SHAg"), sym!("unity_SHAb"), sym!("unity_SHC")]);
        is_reflected &= reads(&[sym!("unity_SpecCube0"), sym!("unity_SpecCube1")]);
    }

    let default = reflections.default.as_ref().filter(|_| is_reflected);
    let reflects_sky = default.is_some_and(|cube| cube.picture.is_none());
    if let Some(sky) = world.sky.as_ref().filter(|_| is_lit || reflects_sky) {
        if reflects_sky {
            cubes::blur_call(context);
        }
        let drawn = draw_sky(context, sky, reflections.sky_side);
        let source = linear_source(context, drawn)?;
        if let Some(scale) = reflections.sky_light {
            world.environment.harmonics.0 = cubes::project(context, source).0.map(|term| term * scale);
        }
        finish(context, source, default.filter(|_| reflects_sky))?;
    }
    if let Some((cube, picture)) = default.and_then(|cube| Some((cube, cube.picture?))) {
        let source = picture_source(context, picture, cube)?;
        finish(context, source, Some(cube))?;
    }

    // All are drawn before any is finished, so that each sees the others as black, whatever their order.
    let source = |probe: &Probe| match probe.cube.picture {
        Some(picture) => picture_source(context, picture, &probe.cube),
        None => draw_probe(context, world, probe).and_then(|drawn| linear_source(context, drawn)),
    };
    let sources: Vec<_> = reflections.probes.iter().map(source).collect::<Result<_, _>>()?;
    sources
        .into_iter()
        .zip(&reflections.probes)
        .try_for_each(|(source, probe)| finish(context, source, Some(&probe.cube)))
}

pub fn may_see_render_textures(scene: &Scene) -> bool {
    let is_drawn = |set: &Assignment| match &set.value {
        Value::Texture(texture) => matches!(texture.source, TextureSource::RenderTexture(_)),
        Value::Numbers(_) => false,
    };
    let by_sky = match &scene.environment.skybox.value {
        Skybox::Material(sky) => sky.properties.iter().chain(&scene.globals).any(is_drawn),
        _ => false,
    };
    let by_probe = scene.reflection_probes.iter().any(|probe| probe.value.cube.is_none());
    !scene.render_textures.is_empty() && (by_sky || by_probe)
}

fn draw_sky(context: &mut Context, sky: &Sky, side: u32) -> RenderTarget {
    let (cube, Camera { near, far, .. }) = (context.create_target(cubes::description(side)), Camera::default());
    for layer in 0..6 {
        let view = View::cube_face(Vec3::ZERO, layer, [near, far], side);
        let color = ColorAttachment::new(Surface { layer, ..cube.into() }, Some([0.0; 4]));
        let batch = Batch::new(vec![color], None, vec![Arc::new(view.values())]);
        let calls = sky.calls(context, &view, Keywords::NONE, true);
        context.record(Batch { calls, is_flipped: false, ..batch });
    }
    cube
}

fn draw_probe(context: &mut Context, world: &World, probe: &Probe) -> Result<RenderTarget, Failure> {
    let (camera, side) = (&probe.settings.camera, probe.settings.resolution);
    let cube = context.create_target(cubes::description(side));
    for layer in 0..6 {
        let view = View::cube_face(camera.transform.position, layer, [camera.near, camera.far], side);
        render_camera(context, world, &Shot { layer, ..Shot::new(camera, view, cube) })?;
    }
    Ok(cube)
}

/// Turns a cube whose first level is recorded into one of linear light with all its levels.
fn linear_source(context: &mut Context, drawn: RenderTarget) -> Result<RenderTarget, Failure> {
    let side = drawn.target.size[0];
    let is_gamma = context.space == ColorSpace::Gamma;
    let source =
        if is_gamma { cubes::linear_copy(context, drawn.texture(Filter::Bilinear), side, side) } else { drawn };
    context.submit()?;
    if is_gamma {
        context.device.release_texture(drawn.id);
    }
    context.device.generate_mips(source.id);
    Ok(source)
}

fn picture_source(context: &mut Context, picture: Texture, cube: &Cube) -> Result<RenderTarget, Failure> {
    context.submit()?;
    let resident =
        context.textures.resident(picture.image).filter(|own| own.kind == TextureKind::Cube && !own.is_array);
    let resident = resident.ok_or_else(|| {
        Diagnostic::error(Code::InvalidValue, picture.span, "a reflection must be one cube")
            .hint("give six pictures, or one that is imported as a cube")
    })?;
    let source = cubes::linear_copy(context, picture, resident.size[0], cube.target.target.size[0]);
    context.submit()?;
    context.device.generate_mips(source.id);
    Ok(source)
}

/// Blurs a source into its cube, and releases it.
fn finish(context: &mut Context, source: RenderTarget, cube: Option<&Cube>) -> Result<(), Failure> {
    cube.into_iter().for_each(|cube| cubes::blur(context, source, cube.target));
    context.submit()?;
    context.device.release_texture(source.id);
    Ok(())
}
