use std::collections::BTreeMap;

use shadelab_device::{Filter, Sampler, Wrap};

use crate::reader::{Node, invalid};
use crate::texture::{read_filter, read_wrap};
use crate::{Camera, Material, RenderPath, Scene, TextureSource, Value};

/// The most updates that may come before the first frame.
const MAX_WARM_UP: i64 = 100_000;

/// A texture that is drawn before the main camera's picture.
#[derive(Clone, Debug)]
pub struct RenderTexture {
    pub name: String,
    pub size: [u32; 2],
    pub precision: Precision,
    /// Whether bytes are stored encoded, in linear colour space.
    pub srgb: bool,
    pub content: Content,
    /// That of its camera. `None` leaves it to the scene.
    pub path: Option<RenderPath>,
    /// What it holds before its first update.
    pub initial_color: [f32; 4],
    /// Draws over that colour, once.
    pub initial_material: Option<Material>,
    /// Whether an update can read the one before.
    pub double_buffered: bool,
    /// How it reads that one.
    pub sampler: Sampler,
    /// How many updates come before the first frame.
    pub warm_up: u32,
}

/// Of each channel.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Precision {
    Byte,
    Half,
    Float,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// A Custom Render Texture or a blit. An update runs `passes` in order; if there are none, the usual ones.
    Material {
        material: Material,
        passes: Vec<u32>,
    },
    Camera(Camera),
}

impl RenderTexture {
    pub fn new(name: &str, content: Content) -> Self {
        Self {
            name: name.into(),
            size: [256, 256],
            precision: Precision::Half,
            srgb: true,
            content,
            path: None,
            initial_color: [0.0; 4],
            initial_material: None,
            double_buffered: false,
            sampler: Sampler { filter: Filter::Bilinear, wrap: [Wrap::Clamp; 3], ..Sampler::default() },
            warm_up: 0,
        }
    }

    pub(crate) fn materials(&self) -> impl Iterator<Item = &Material> {
        let update = match &self.content {
            Content::Material { material, .. } => Some(material),
            Content::Camera(_) => None,
        };
        self.initial_material.iter().chain(update)
    }

    pub(crate) fn read(node: Node) -> Option<Self> {
        let precisions = [("byte", Precision::Byte), ("half", Precision::Half), ("float", Precision::Float)];
        node.table(|table| {
            table.require_one_of(&["name"]);
            table.require_one_of(&["shader", "material", "camera"]);
            for key in Material::KEYS.into_iter().chain(["passes"]) {
                table.allow_one_of(&["camera", key]);
            }
            let material =
                Content::Material { material: Material::read(table), passes: table.list("passes", Node::count) };
            let content = table.get("camera", Camera::read).map_or(material, Content::Camera);
            let name = table.get("name", Node::text);
            let mut texture = Self::new(name.unwrap_or_default(), content);
            table.set("size", &mut texture.size, Node::size);
            table.set("format", &mut texture.precision, |node| node.word(&precisions));
            table.set("srgb", &mut texture.srgb, Node::boolean);
            table.set("initial_color", &mut texture.initial_color, Node::rgba);
            table.set("double_buffered", &mut texture.double_buffered, Node::boolean);
            table.set("filter", &mut texture.sampler.filter, read_filter);
            table.set("wrap", &mut texture.sampler.wrap, read_wrap);
            table.set("warm_up", &mut texture.warm_up, |node| Some(node.integer_in(0..=MAX_WARM_UP)? as u32));
            texture.initial_material = table.get("initial", Material::read_table);
            name.map(|_| texture)
        })
    }
}

/// Reports names that two render textures share, and uses of names that none has.
pub(crate) fn check_names(scene: &Scene, root: Node) {
    let mut defined = BTreeMap::new();
    for texture in &scene.render_textures {
        let name = texture.value.name.as_str();
        if let Some(earlier) = defined.insert(name, texture.span) {
            let error = invalid(texture.span, format!("two render textures are named `{name}`"));
            root.report(error.note(earlier, "the other is here"));
        }
    }
    let instances = scene.objects.iter().flat_map(|object| &object.instances).flat_map(|instance| &instance.properties);
    let assignments =
        scene.materials().flat_map(|material| &material.properties).chain(instances).chain(&scene.globals);
    let assigned = assignments.filter_map(|assignment| match &assignment.value {
        Value::Texture(texture) => Some((texture, assignment.span)),
        Value::Numbers(_) => None,
    });
    let cookies = scene.lights.iter().filter_map(|light| light.value.cookie.as_ref()).map(|map| (&map.value, map.span));
    let lightmaps = scene.objects.iter().flat_map(|object| &object.lightmap).map(|map| (&map.value.texture, map.span));
    for (texture, span) in assigned.chain(cookies).chain(lightmaps) {
        if let TextureSource::RenderTexture(name) = &texture.source
            && !defined.contains_key(name.as_str())
        {
            let error = invalid(span, format!("no render texture is named `{name}`"));
            root.report(error.suggest(name, defined.keys().copied()));
        }
    }
}
