//! What a pass reads and writes, in the manifest.

use serde_json::{Value, json};
use shadelab_export::{
    BufferSlot, Conventions, Layout, Location, SamplerSlot, TextureSlot, UniformSlot, Visibility, Written,
};
use shadelab_ir::{Dimension, Shape};
use shadelab_pipeline::{inline_sampler, sampled_textures, unmatched_sampler};
use shadelab_shaderlab::PropertyKind;
use shadelab_source::{Diagnostic, Symbol};

use super::{Job, properties};
use crate::json::{numbers, spell};

impl Job<'_> {
    pub(super) fn bindings(&self, layout: &Layout, stages: &[Written; 2]) -> Result<Value, Diagnostic> {
        let place = |binding| self.options.target.number(layout, binding);
        let uniforms: Vec<_> = layout.uniforms.iter().map(|uniform| self.uniform(uniform)).collect();
        let textures: Vec<_> =
            layout.textures.iter().map(|own| self.texture_slot(own, place(own.binding), stages)).collect();
        let samplers = layout.samplers.iter().map(|own| self.sampler(own, place(own.binding), layout));
        let buffers: Vec<_> = layout.buffers.iter().map(|own| buffer(own, place(own.binding), stages)).collect();
        let all = uniforms.iter().chain(&textures).chain(&buffers);
        let mut engine: Vec<_> = all.filter(|own| own["source"] == "engine").map(|own| &own["name"]).collect();
        engine.sort_unstable_by_key(|name| name.as_str());
        engine.dedup();
        let block = (layout.uniform_bytes > 0).then(|| {
            json!({ "binding": 0, "size": layout.uniform_bytes, "glsl_names": glsl_names(0, stages), "members": uniforms })
        });
        let locations = |all: &[Location]| Vec::from_iter(all.iter().map(location));
        Ok(json!({
            "vertex_inputs": locations(&layout.attributes),
            "outputs": locations(&layout.targets),
            "uniform_buffer": block,
            "textures": textures,
            "samplers": samplers.collect::<Result<Vec<_>, _>>()?,
            "buffers": buffers,
            "engine_values": engine,
        }))
    }

    fn is_texture_property(&self, name: &str) -> bool {
        let mut properties = self.description.shader.properties.iter();
        properties.any(|own| *own.name == *name && matches!(own.kind, PropertyKind::Texture { .. }))
    }

    fn uniform(&self, uniform: &UniformSlot) -> Value {
        let described = |suffix| uniform.name.strip_suffix(suffix).filter(|name| self.is_texture_property(name));
        let (source, value) = match (self.description.numbers(uniform.name), described("_ST")) {
            (Some(given), _) => {
                let is_property = self.description.shader.properties.iter().any(|own| own.name == uniform.name);
                let length = if is_property { uniform.shape.components().min(given.len()) } else { given.len() };
                ("material", numbers(&given[..length]))
            }
            (_, Some(texture)) => {
                let texture = self.texture(texture.into());
                ("material", numbers([texture.tiling, texture.offset].as_flattened()))
            }
            _ if described("_TexelSize").or(described("_HDR")).is_some() => ("texture", Value::Null),
            _ => ("engine", Value::Null),
        };
        json!({
            "name": *uniform.name,
            "type": uniform.kind.name_in(uniform.shape),
            "offset": uniform.offset,
            "arrays": Vec::from_iter(uniform.arrays.iter().map(|own| json!({ "length": own.length, "stride": own.stride }))),
            "source": source,
            "value": value,
        })
    }

    fn texture_slot(&self, texture: &TextureSlot, binding: u32, stages: &[Written; 2]) -> Value {
        let dimension = match texture.dimension {
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
            Dimension::CubeArray => "cube-array",
            other if other.is_array() => "2d-array",
            _ => "2d",
        };
        json!({
            "name": *texture.name,
            "binding": binding,
            "dimension": dimension,
            "multisampled": texture.dimension.is_multisampled(),
            "texel": spell(texture.texel),
            "stages": stage_names(texture.visibility),
            "samplers": texture.samplers,
            "source": if self.is_texture_property(&texture.name) { "material" } else { "engine" },
            "glsl_names": glsl_names(texture.binding, stages),
        })
    }

    fn sampler(&self, sampler: &SamplerSlot, binding: u32, layout: &Layout) -> Result<Value, Diagnostic> {
        let rest = sampler.name.as_str().strip_prefix("sampler");

        let is_texture =
            |name: &&str| layout.textures.iter().any(|own| *own.name == **name) || self.is_texture_property(name);
        let texture = sampled_textures(sampler.name.as_str()).find(is_texture);
        let state = inline_sampler(&sampler.name).filter(|_| texture.is_none());
        // The engine may have a texture that the pass does not read.
        let texture = texture.or(rest.filter(|_| state.is_none()));
        if texture.is_none() && state.is_none() {
            return Err(unmatched_sampler(&sampler.name, sampler.span));
        }
        let own = |name: &str| self.is_texture_property(name).then(|| self.texture(Symbol::new(name)).sampler());
        let nearer = if self.options.conventions == Conventions::OpenGl { "less-equal" } else { "greater-equal" };
        Ok(json!({
            "name": *sampler.name,
            "binding": binding,
            "stages": stage_names(sampler.visibility),
            "texture": texture,
            "state": state.or(texture.and_then(own)).map(properties::sampler),
            "compare": sampler.compares.then_some(nearer),
        }))
    }
}

fn buffer(buffer: &BufferSlot, binding: u32, stages: &[Written; 2]) -> Value {
    json!({
        "name": *buffer.name,
        "binding": binding,
        "stride": buffer.stride,
        "stages": stage_names(buffer.visibility),
        "source": "engine",
        "glsl_names": glsl_names(buffer.binding, stages),
    })
}

fn stage_names(visibility: Visibility) -> Vec<&'static str> {
    [visibility.vertex.then_some("vertex"), visibility.fragment.then_some("fragment")].into_iter().flatten().collect()
}

/// The two stages nearly always agree on a name.
fn glsl_names(binding: u32, stages: &[Written; 2]) -> Vec<&str> {
    let named = stages.iter().flat_map(|stage| &stage.names).filter(|(own, _)| *own == binding);
    let mut names: Vec<_> = named.map(|(_, name)| name.as_str()).collect();
    names.dedup();
    names
}

fn location(own: &Location) -> Value {
    json!({
        "location": own.location,
        "semantic": own.semantic.to_string(),
        "type": own.kind.name_in(Shape::of(own.components)),
    })
}
