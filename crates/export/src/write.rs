//! Writes a translated stage with naga, and mends what naga leaves wrong.

use naga::back::{glsl, hlsl, msl, spv, wgsl};
use naga::valid::ValidationFlags;
use naga::{
    AddressSpace, Binding, BuiltIn, Expression, GlobalVariable, ImageQuery, MathFunction, ResourceBinding, TypeInner,
};
use shadelab_source::{Code, Diagnostic};

use crate::{Layout, Shader, Target, Translation, validate};

/// The name of the uniform block in both stages of a GLSL program.
const GLSL_BLOCK: &str = "UniformBlock";

/// One stage in a target's language.
#[derive(Clone, Debug)]
pub struct Written {
    pub bytes: Vec<u8>,
    pub entry_point: String,
    /// In GLSL, the name that a block or a texture has in this stage, by its binding in the [`Layout`].
    pub names: Vec<(u32, String)>,
}

type Writing = Result<Written, Box<dyn std::error::Error>>;

impl Translation {
    /// One of its stages, in the language that it was translated for.
    pub fn write(&self, shader: &Shader) -> Result<Written, Diagnostic> {
        let written = match self.target {
            _ if let Some(what) = lacking(shader, self.target) => Err(format!("it needs {what}").into()),
            Target::Wgsl => write_wgsl(shader),
            Target::Glsl => write_glsl(shader, glsl::Version::Desktop(410)),
            Target::Gles => write_glsl(shader, glsl::Version::Embedded { version: 300, is_webgl: true }),
            Target::Spirv => write_spirv(shader),
            Target::Msl => write_msl(shader, &self.layout),
            Target::Hlsl => write_hlsl(shader, &self.layout),
        };
        written.map_err(|why| {
            let message = format!("this program cannot be written in {}: {why}", self.target.language());
            Diagnostic::error(Code::Unsupported, shader.span, message)
        })
    }
}

fn written(code: impl Into<Vec<u8>>, entry_point: &str) -> Written {
    Written { bytes: code.into(), entry_point: entry_point.to_owned(), names: Vec::new() }
}

fn write_wgsl(shader: &Shader) -> Writing {
    let code = wgsl::write_string(&shader.module, &shader.info, wgsl::WriterFlags::empty())?;
    // naga does not write the module's filter.
    Ok(written(format!("diagnostic(off, derivative_uniformity);\n\n{code}"), &shader.module.entry_points[0].name))
}

fn write_spirv(shader: &Shader) -> Writing {
    let flags = spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS | spv::WriterFlags::CLAMP_FRAG_DEPTH;
    let options = spv::Options { flags, force_loop_bounding: false, emit_int_div_checks: false, ..Default::default() };
    let words = spv::write_vec(&shader.module, &shader.info, &options, None)?;
    Ok(written(Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes)), &shader.module.entry_points[0].name))
}

fn write_glsl(shader: &Shader, version: glsl::Version) -> Writing {
    // With a binding, naga would name a variable after its number.
    let mut module = shader.module.clone();
    module.global_variables.iter_mut().for_each(|(_, variable)| variable.binding = None);
    let info = validate(&module, ValidationFlags::empty(), shader.span).map_err(|error| error.message)?;
    let entry = &module.entry_points[0];
    let options = glsl::Options { version, writer_flags: glsl::WriterFlags::empty(), ..Default::default() };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut code = String::new();
    let reflection = glsl::Writer::new(&mut code, &module, &info, &options, &pipeline, Default::default())?.write()?;
    let textures = reflection.texture_mapping.into_iter().map(|(name, mapping)| (mapping.texture, name));
    let mut names: Vec<_> = textures.collect();
    for (buffer, mut block) in reflection.uniforms {
        if module.global_variables[buffer].space == AddressSpace::Uniform {
            code = code.replacen(&std::mem::replace(&mut block, GLSL_BLOCK.to_owned()), GLSL_BLOCK, 1);
        }
        names.push((buffer, block));
    }
    // These are part of 4.30, and not every compiler that has them knows them as extensions.
    for extension in ["shader_storage_buffer_object", "texture_query_levels"] {
        let line = format!("#extension GL_ARB_{extension} : require\n");
        if code.contains(&line) {
            code = code.replacen(&line, "", 1).replacen("#version 410", "#version 430", 1);
        }
    }
    let bound = |(variable, name): (naga::Handle<_>, _)| {
        Some((shader.module.global_variables[variable].binding?.binding, name))
    };
    Ok(Written { names: names.into_iter().filter_map(bound).collect(), ..written(code, "main") })
}

/// What a stage needs and cannot have in a target, where naga would write wrong code or an obscure error.
fn lacking(shader: &Shader, target: Target) -> Option<&'static str> {
    use MathFunction::*;
    let (module, entry) = (&shader.module, &shader.module.entry_points[0].function);
    let functions = module.functions.iter().map(|(_, function)| function).chain([entry]);
    let mut expressions = functions.flat_map(|function| function.expressions.iter());
    let in_code = expressions.find_map(|(_, expression)| match (target, expression) {
        (Target::Glsl, Expression::Math { fun: Pack2x16float | Unpack2x16float, .. }) => {
            Some("`f16tof32` or `f32tof16`")
        }
        (Target::Gles, Expression::ImageSample { gather: Some(_), .. }) => Some("`Gather`"),
        (Target::Gles, Expression::ImageQuery { query: ImageQuery::NumLevels, .. }) => Some("a count of mip levels"),
        (
            Target::Gles,
            Expression::Math { fun: CountOneBits | ReverseBits | FirstLeadingBit | FirstTrailingBit, .. },
        ) => Some("a function that counts or reverses bits"),
        _ => None,
    });
    let in_binding = |binding: &Option<Binding>| match (target, binding.as_ref()?) {
        (Target::Glsl | Target::Gles | Target::Spirv, Binding::BuiltIn(BuiltIn::SampleMask)) => Some("`SV_Coverage`"),
        (Target::Gles, Binding::BuiltIn(BuiltIn::PrimitiveIndex)) => Some("`SV_PrimitiveID`"),
        (Target::Gles, Binding::BuiltIn(BuiltIn::SampleIndex)) => Some("`SV_SampleIndex`"),
        (Target::Gles, Binding::BuiltIn(BuiltIn::ClipDistances)) => Some("`SV_ClipDistance`"),
        _ => None,
    };
    let in_types = module.types.iter().find_map(|(_, ty)| match (target, &ty.inner) {
        (Target::Gles, TypeInner::Image { class, .. }) if class.is_multisampled() => Some("a multisampled texture"),
        (Target::Gles, TypeInner::Array { size: naga::ArraySize::Dynamic, .. }) => Some("a buffer"),
        (_, TypeInner::Struct { members, .. }) => members.iter().find_map(|member| in_binding(&member.binding)),
        _ => None,
    });
    in_code.or(in_types).or_else(|| entry.arguments.iter().find_map(|argument| in_binding(&argument.binding)))
}

/// Each of a stage's bindings with its variable, and with its number in a language.
fn registers<'a>(
    shader: &'a Shader,
    layout: &'a Layout,
    target: Target,
) -> impl Iterator<Item = (ResourceBinding, &'a GlobalVariable, u32)> {
    let bound = shader.module.global_variables.iter().filter_map(|(_, variable)| Some((variable.binding?, variable)));
    bound.map(move |(binding, variable)| (binding, variable, target.number(layout, binding.binding)))
}

fn write_msl(shader: &Shader, layout: &Layout) -> Writing {
    let slot = |number: u32| u8::try_from(number).map_err(|_| "it has too many resources");
    let mut resources =
        msl::EntryPointResources { sizes_buffer: Some(slot(layout.buffers.len() as u32 + 1)?), ..Default::default() };
    for (binding, variable, register) in registers(shader, layout, Target::Msl) {
        let target = resources.resources.entry(binding).or_default();
        match shader.module.types[variable.ty].inner {
            TypeInner::Image { .. } => target.texture = Some(slot(register)?),
            TypeInner::Sampler { .. } => target.sampler = Some(msl::BindSamplerTarget::Resource(slot(register)?)),
            _ => target.buffer = Some(slot(register)?),
        }
    }
    let options = msl::Options {
        lang_version: (2, 2),
        per_entry_point_map: [(shader.module.entry_points[0].name.clone(), resources)].into(),
        fake_missing_bindings: false,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    };
    let (code, mut info) = msl::write_string(&shader.module, &shader.info, &options, &Default::default())?;
    Ok(written(code, &info.entry_point_names.remove(0)?))
}

fn write_hlsl(shader: &Shader, layout: &Layout) -> Writing {
    let target = |(binding, _, register)| (binding, hlsl::BindTarget { register, ..Default::default() });
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_0,
        binding_map: registers(shader, layout, Target::Hlsl).map(target).collect(),
        restrict_indexing: false,
        force_loop_bounding: false,
        ..Default::default()
    };
    let mut code = String::new();
    let mut info =
        hlsl::Writer::new(&mut code, &options, &Default::default()).write(&shader.module, &shader.info, None)?;
    Ok(written(
        String::from_iter(code.split_inclusive('\n').filter_map(without_sampler_heap)),
        &info.entry_point_names.remove(0)?,
    ))
}

/// naga takes samplers from a Direct3D 12 heap, as in `static const SamplerState s = nagaSamplerHeap[naga...[2]];`.
/// This gives each its register, and drops the lines that declare the heap.
fn without_sampler_heap(line: &str) -> Option<String> {
    if !line.contains("SamplerHeap[") && !line.contains("SamplerIndexArray") {
        return Some(line.to_owned());
    }
    let (declaration, value) = line.strip_prefix("static const ")?.split_once(" = ")?;
    let register = value.rsplit_once('[')?.1.split_once(']')?.0;
    Some(format!("{declaration} : register(s{register});\n"))
}
