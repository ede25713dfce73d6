//! What a shader is for. Unity has no word for most of these, so they are told by their habits.

use std::cell::LazyCell;

use shadelab_compiler::{Compiler, StageKind};
use shadelab_ir::scalar::Op;
use shadelab_ir::{Object, Shape, Stage, SystemValue, Type};
use shadelab_shaderlab::{Command, Pass, PassKind, PropertyKind, Scalar, Shader, SubShader, TextureKind, names};
use shadelab_source::Diagnostics;

/// How the vertex functions of `UnityCustomRenderTexture.cginc` end.
const TEXTURE_UPDATE: &str = "CustomRenderTextureVertexShader";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// The material of an object.
    Surface,
    /// The same, with no pass that the forward path draws.
    Deferred,
    /// The same for a sprite, a particle or part of a user interface.
    Flat,
    Skybox,
    /// With `triangle`, one for the Post Processing package.
    ImageEffect {
        triangle: bool,
    },
    Projector,
    /// It updates a Custom Render Texture.
    CustomTexture,
}

impl Role {
    pub fn of(compiler: &Compiler, shader: &Shader) -> Self {
        let Some(subshader) = shader.subshaders.first() else { return Self::Surface };
        let has_tag = |name, value| subshader.settings.tags.says(name, value);
        let first = subshader.passes.first();
        let block =
            first.and_then(|pass| if let PassKind::Program(block) = pass.kind { Some((pass, block)) } else { None });
        let file = compiler.sources.file(shader.span);
        let text = file.as_ref().map_or("", |file| &file.text);
        let code = block.zip(file.as_ref()).map_or("", |((_, block), file)| &text[file.range(block.span)]);
        // Reading a large program's pragmas takes time.
        let program = LazyCell::new(|| {
            block.and_then(|(pass, block)| compiler.program(block, &pass.settings, &mut Diagnostics::default()))
        });
        let updates_texture = || {
            let vertex_function = || program.as_ref()?.pragmas.entry(StageKind::Vertex);
            (text.contains(TEXTURE_UPDATE) || text.contains("include_with_pragmas"))
                && vertex_function().is_some_and(|name| name.value.ends_with(TEXTURE_UPDATE))
        };
        match () {
            () if has_tag("PreviewType", "Skybox")
                || has_tag("RenderType", "Background") && has_tag("Queue", "Background") =>
            {
                Self::Skybox
            }
            () if updates_texture() => Self::CustomTexture,
            () if code.contains("unity_Projector") || code.contains("(_Projector") => Self::Projector,
            () if has_tag("PreviewType", "Plane") => Self::Flat,
            () if is_image_effect(shader, subshader) => {
                let vertex = program.as_ref().and_then(|program| {
                    let variant = program.variant(&[], &[], false);
                    compiler.compile(program, &variant, StageKind::Vertex, &mut Diagnostics::default())
                });
                match vertex {
                    Some(stage) if !can_take_a_picture(&stage) => Self::Flat,
                    _ => Self::ImageEffect { triangle: vertex.is_some_and(|stage| takes_clip_space(&stage)) },
                }
            }
            () if is_only_deferred(subshader) => Self::Deferred,
            () => Self::Surface,
        }
    }
}

/// It takes a picture as `_MainTex`, or is for scripts alone; it ignores depth; and it has no queue and no light.
fn is_image_effect(shader: &Shader, subshader: &SubShader) -> bool {
    let untested =
        ["Always", "Off"].map(|name| names::find(names::COMPARE, name).map(|value| Scalar::Number(value.into())));
    let ignores_depth = |pass: &Pass| {
        let test = pass.settings.commands.iter().rev().find_map(|command| match command.value {
            Command::ZTest(test) => Some(test),
            _ => None,
        });
        test.is_some()
            && untested.contains(&test)
            && matches!(pass.kind, PassKind::Program(_) | PassKind::FixedFunction)
    };
    let is_placed = |pass: &Pass| ["Queue", "LightMode"].iter().any(|tag| pass.settings.tags.get(tag).is_some());
    let takes_a_picture = match shader.properties.iter().find(|property| &*property.name == "_MainTex") {
        Some(property) => {
            matches!(property.kind, PropertyKind::Texture { kind: TextureKind::Flat | TextureKind::Any, .. })
        }
        None => shader.name.starts_with("Hidden/"),
    };
    takes_a_picture && subshader.passes.first().is_some_and(ignores_depth) && !subshader.passes.iter().any(is_placed)
}

fn is_only_deferred(subshader: &SubShader) -> bool {
    let has = |wanted: &str| subshader.passes.iter().any(|pass| *pass.settings.tags.light_mode() == *wanted);
    has("deferred") && !["always", "forwardbase", "vertex"].into_iter().any(has)
}

/// A property of the type `Any` may turn out to be a cube or an array.
fn can_take_a_picture(stage: &Stage) -> bool {
    let source = stage.module.variables.iter().find(|(_, variable)| &*variable.declared.name == "_MainTex");
    source.is_none_or(|(_, variable)| match variable.declared.ty {
        Type::Object(Object::Combined(dimension) | Object::Texture(dimension), _) => dimension.coordinates() <= 2,
        _ => true,
    })
}

/// Whether a vertex program's position is its input's, with no matrix in between.
fn takes_clip_space(stage: &Stage) -> bool {
    let is_matrix = |op| match op {
        Op::Uniform(uniform) => {
            matches!(stage.module.variables[uniform.variable].declared.ty, Type::Numeric(_, Shape::Matrix(..)))
        }
        _ => false,
    };
    let across = stage.slice(SystemValue::Position).map(|mut position| {
        position.outputs.truncate(1);
        position.optimize()
    });
    across.is_some_and(|program| !program.values.iter().any(|(_, instruction)| is_matrix(instruction.op)))
}
