//! The values and keywords of a material: its shader's defaults, under what the scene sets.

use std::sync::Arc;

use shadelab_scene::{Assignment, ColorSpace, TextureSource, Value};
use shadelab_shaderlab::{Property, PropertyKind};
use shadelab_source::{Code, Diagnostic, Diagnostics, Spanned, Symbol, sym};

use crate::color::to_working_space;
use crate::shader::{Pass, Shader};
use crate::textures::Textures;
use crate::values::Values;

pub struct Material {
    pub shader: Arc<Shader>,
    pub queue: i32,
    pub keywords: Vec<Symbol>,
    /// In the working colour space. A property hides a global of its name.
    pub values: Values,
    /// The textures that have no default and are not set, which a global does fill.
    pub unset: Values,
    /// The names that are set and are no property, so that only a variable can take them.
    pub strays: Vec<Spanned<Symbol>>,
    disabled_modes: Vec<Symbol>,
    tags: Vec<(Symbol, Symbol)>,
}

/// Values that no property describes, so that nothing about them is converted.
pub fn plain_values<'a>(assignments: impl IntoIterator<Item = &'a Assignment>, textures: &mut Textures) -> Values {
    let mut values = Values::default();
    for Assignment { name, span, value } in assignments {
        match value {
            Value::Numbers(rows) => values.set_rows(*name, rows),
            Value::Texture(value) => values.set_texture(*name, textures.value(value, *span, "", false)),
        };
    }
    values
}

impl Material {
    pub fn new(
        shader: Arc<Shader>,
        own: &shadelab_scene::Material,
        space: ColorSpace,
        textures: &mut Textures,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let syntax = shader.syntax.clone();
        let strays = own.properties.iter().filter(|set| syntax.properties.iter().all(|known| known.name != set.name));
        // A sprite renderer gives its texture to whatever material it has.
        let is_written = |set: &&Assignment| !own.is_saved || set.name != sym!("_MainTex");
        let mut material = Self {
            queue: own.queue.filter(|&queue| queue >= 0).unwrap_or(shader.queue),
            shader,
            keywords: Vec::new(),
            values: plain_values(strays.clone(), textures),
            unset: Values::default(),
            tags: own.tags.clone(),
            strays: strays.filter(is_written).map(|set| Spanned { value: set.name, span: set.span }).collect(),
            disabled_modes: own.disabled_passes.clone(),
        };
        for property in &syntax.properties {
            let assignment = own.properties.iter().rev().find(|assignment| assignment.name == property.name);
            diagnostics.report(material.set_property(property, assignment, space, textures));
        }
        if own.is_saved {
            material.keywords.clear();
        }
        material.keywords.extend(&own.keywords);
        material.keywords.retain(|keyword| !own.disabled_keywords.contains(keyword));
        material
    }

    /// A pass with no `LightMode` is drawn as an `Always` one, but is disabled under another name.
    pub fn enables(&self, pass: &Pass) -> bool {
        let mode = || pass.syntax.settings.tags.written_light_mode().map_or("SRPDefaultUnlit", |mode| &mode.value);
        !self.disabled_modes.iter().any(|disabled| disabled.eq_ignore_ascii_case(mode()))
    }

    /// Its own value for a tag, or else its SubShader's.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let own = self.tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str());
        own.or_else(|| Some(&self.shader.tags.get(name)?.value))
    }

    /// Whether a tag such as `IgnoreProjector` is `True`.
    pub fn is_tagged(&self, name: &str) -> bool {
        self.tag(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    fn set_property(
        &mut self,
        property: &Property,
        assignment: Option<&Assignment>,
        space: ColorSpace,
        textures: &mut Textures,
    ) -> Result<(), Diagnostic> {
        let (span, given) =
            assignment.map_or((property.span, None), |assignment| (assignment.span, Some(&assignment.value)));
        let mismatch = |wanted: &str| {
            Diagnostic::error(Code::InvalidValue, span, format!("`{}` takes {wanted}", property.name))
                .note(property.span, "it is declared here")
        };
        let (lengths, wanted) = match &property.kind {
            PropertyKind::Texture { default, .. } => {
                let unset = TextureSource::Default.into();
                let (value, layer) = match given {
                    Some(Value::Numbers(_)) => return Err(mismatch("a texture")),
                    Some(Value::Texture(value)) => (value, &mut self.values),
                    None if default.is_empty() => (&unset, &mut self.unset),
                    None => (&unset, &mut self.values),
                };
                let is_normal_slot = property.attribute("Normal").is_some() || default.eq_ignore_ascii_case("bump");
                layer.set_texture(property.name, textures.value(value, span, default, is_normal_slot));
                return Ok(());
            }
            PropertyKind::Color(_) => (3..=4, "a colour of 3 or 4 numbers"),
            PropertyKind::Vector(_) => (2..=4, "a vector of 2 to 4 numbers"),
            _ => (1..=1, "one number"),
        };
        let is_color = matches!(property.kind, PropertyKind::Color(_));
        let mut numbers = match given {
            Some(Value::Numbers(rows)) if rows.len() == 1 && lengths.contains(&rows[0].len()) => {
                property.numbers(Some(&rows[0]))
            }
            Some(_) => return Err(mismatch(wanted)),
            None => property.numbers(None),
        };
        self.keywords.extend(property.keyword(numbers[0]));
        if property.attribute("Gamma").is_some() || (is_color && property.attribute("HDR").is_none()) {
            numbers = to_working_space(numbers, space);
        }
        self.values.set_vector(property.name, numbers);
        Ok(())
    }
}
