use std::path::PathBuf;

use shadelab_source::{Spanned, Symbol};

use crate::Assignment;
use crate::reader::{Node, Table, unwritten};

#[derive(Clone, PartialEq, Debug)]
pub struct Material {
    pub shader: Spanned<ShaderSource>,
    pub keywords: Vec<Symbol>,
    /// Those that are off even if a property or `keywords` would enable them.
    pub disabled_keywords: Vec<Symbol>,
    /// Overrides the shader's `Queue` tag.
    pub queue: Option<i32>,
    pub properties: Vec<Assignment>,
    /// The `LightMode`s of passes that are not drawn.
    pub disabled_passes: Vec<Symbol>,
    /// Names and values that override the SubShader's tags.
    pub tags: Vec<(Symbol, Symbol)>,
    /// `Shader.maximumLOD`, which overrides the scene's.
    pub max_lod: Option<i32>,
    /// Whether Unity saved it. Then `keywords` is complete.
    pub is_saved: bool,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum ShaderSource {
    File(PathBuf),
    /// What follows `Shader` in its source.
    Named(String),
    /// The shader of a `.mat` file, with that file's values.
    Material(PathBuf),
}

impl Default for Material {
    fn default() -> Self {
        Self::named("Standard")
    }
}

impl From<Spanned<ShaderSource>> for Material {
    fn from(shader: Spanned<ShaderSource>) -> Self {
        Self::new(shader)
    }
}

impl Material {
    pub(crate) const KEYS: [&str; 8] =
        ["shader", "material", "keywords", "queue", "properties", "disabled_passes", "tags", "max_lod"];

    /// With the shader's own defaults.
    pub fn new(shader: Spanned<ShaderSource>) -> Self {
        Self {
            shader,
            keywords: Vec::new(),
            disabled_keywords: Vec::new(),
            queue: None,
            properties: Vec::new(),
            disabled_passes: Vec::new(),
            tags: Vec::new(),
            max_lod: None,
            is_saved: false,
        }
    }

    pub fn named(shader: &str) -> Self {
        Self::new(unwritten(ShaderSource::Named(shader.into())))
    }

    /// A material's keys stand among those of the table that uses it.
    pub(crate) fn read(table: &mut Table) -> Self {
        table.allow_one_of(&["shader", "material"]);
        let shader = table.spanned("shader", ShaderSource::read);
        let file = table.spanned("material", |node| node.path().map(ShaderSource::Material));
        Self {
            keywords: table.list("keywords", Node::symbol),
            queue: table.get("queue", Node::integer),
            properties: table.get("properties", Assignment::read_all).unwrap_or_default(),
            disabled_passes: table.list("disabled_passes", Node::symbol),
            tags: table.get("tags", read_tags).unwrap_or_default(),
            max_lod: table.get("max_lod", Node::integer),
            ..shader.or(file).map_or_else(Self::default, Self::new)
        }
    }

    /// A table that is a material and nothing else.
    pub(crate) fn read_table(node: Node) -> Option<Self> {
        node.table(|table| Some(Self::read(table)))
    }
}

fn read_tags(node: Node) -> Option<Vec<(Symbol, Symbol)>> {
    Some(node.entries()?.into_iter().filter_map(|(name, node)| Some((name.value.into(), node.symbol()?))).collect())
}

impl ShaderSource {
    pub(crate) fn read(node: Node) -> Option<Self> {
        let text = node.text()?;
        if text.to_ascii_lowercase().ends_with(".shader") {
            node.path().map(Self::File)
        } else {
            Some(Self::Named(text.into()))
        }
    }
}
