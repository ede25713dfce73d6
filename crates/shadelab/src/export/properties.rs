//! A shader's properties in the manifest, with the material's values.

use serde_json::{Map, Value as Json, json};
use shadelab_device::Sampler;
use shadelab_scene::{TextureSource, TextureValue, Value};
use shadelab_shaderlab::{Attribute, Property, PropertyKind, TextureKind};
use shadelab_source::Symbol;

use super::Job;
use crate::json::{extend, number, numbers, spell};

impl Job<'_> {
    pub(super) fn property(&self, property: &Property) -> Json {
        let attribute = |own: &Attribute| json!({ "name": own.name, "arguments": own.arguments });
        let value = self.description.numbers(property.name).unwrap_or(&[0.0; 4]);
        let mut entry = Map::new();
        extend(&mut entry, json!({ "name": *property.name, "label": property.label }));
        let typed = match &property.kind {
            PropertyKind::Float(default) => {
                json!({ "type": "float", "default": number(*default), "value": number(value[0]) })
            }
            PropertyKind::Integer(default) => {
                json!({ "type": "integer", "default": default, "value": value[0] as i32 })
            }
            PropertyKind::Range { min, max, default } => {
                json!({ "type": "range", "range": numbers(&[*min, *max]), "default": number(*default), "value": number(value[0]) })
            }
            PropertyKind::Color(default) => {
                json!({ "type": "color", "default": numbers(default), "value": numbers(value) })
            }
            PropertyKind::Vector(default) => {
                json!({ "type": "vector", "default": numbers(default), "value": numbers(value) })
            }
            PropertyKind::Texture { kind, default } => {
                let dimension = match kind {
                    TextureKind::Flat => "2d",
                    TextureKind::Array => "2d-array",
                    TextureKind::Volume => "3d",
                    TextureKind::Cube => "cube",
                    TextureKind::CubeArray => "cube-array",
                    TextureKind::Any => "any",
                };
                json!({ "type": "texture", "dimension": dimension, "default": default, "value": texture(&self.texture(property.name)) })
            }
        };
        extend(&mut entry, typed);
        extend(
            &mut entry,
            json!({
                "attributes": Vec::from_iter(property.attributes.iter().map(attribute)),
                "keywords": Vec::from_iter(property.keywords().into_iter().map(Symbol::as_str)),
            }),
        );
        entry.into()
    }

    /// What the material sets a texture to.
    pub(super) fn texture(&self, name: Symbol) -> TextureValue {
        match self.material.properties.iter().rev().find(|set| set.name == name).map(|set| &set.value) {
            Some(Value::Texture(texture)) => TextureValue::clone(texture),
            _ => TextureSource::Default.into(),
        }
    }
}

fn texture(value: &TextureValue) -> Json {
    json!({
        "is_set": value.source != TextureSource::Default,
        "files": Vec::from_iter(value.source.paths().iter().map(|path| path.to_string_lossy())),
        "tiling": numbers(&value.tiling),
        "offset": numbers(&value.offset),
        "sampler": sampler(value.sampler()),
    })
}

pub fn sampler(state: Sampler) -> Json {
    json!({ "filter": spell(state.filter), "wrap": state.wrap.map(spell), "anisotropy": state.anisotropy.max(1) })
}
