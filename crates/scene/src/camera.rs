use glam::Vec3;
use shadelab_source::{Spanned, Symbol};

use crate::reader::{Node, Table, invalid};
use crate::{Layers, Material, ShaderSource, Transform};

#[derive(Clone, Debug)]
pub struct Camera {
    pub transform: Transform,
    pub projection: Projection,
    pub near: f32,
    pub far: f32,
    pub hdr: bool,
    pub clear: Clear,
    /// Also what shows where there is no skybox.
    pub background: [f32; 4],
    /// What it sees in place of the environment's skybox, which still gives the light and the reflections.
    pub skybox: Option<Spanned<Material>>,
    pub layers: Layers,
    /// A reflection probe has its own. `None` leaves it to the quality settings.
    pub shadow_distance: Option<f32>,
    /// How far apart the eyes are, in stereo.
    pub eye_separation: f32,
    pub replacement: Option<Spanned<Replacement>>,
    pub effects: Vec<Spanned<Effect>>,
}

/// What a frame starts from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Clear {
    Skybox,
    Color,
    /// The colours of the frame before stay.
    Depth,
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Projection {
    /// `fov` is vertical, in degrees.
    Perspective { fov: f32 },
    /// `size` is half the height.
    Orthographic { size: f32 },
}

/// `Camera.SetReplacementShader`.
#[derive(Clone, Debug)]
pub struct Replacement {
    pub shader: Spanned<ShaderSource>,
    pub tag: Option<Symbol>,
}

/// A `Graphics.Blit` of the camera's picture.
#[derive(Clone, Debug)]
pub struct Effect {
    pub material: Material,
    /// `None` runs every pass.
    pub pass: Option<u32>,
    /// Whether it draws one triangle in clip space, as the Post Processing package does, and not a quad.
    pub triangle: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            transform: Transform { position: Vec3::new(0.0, 1.0, -10.0), ..Transform::default() },
            projection: Projection::Perspective { fov: 60.0 },
            near: 0.3,
            far: 1000.0,
            hdr: true,
            clear: Clear::Skybox,
            background: [49.0 / 255.0, 77.0 / 255.0, 121.0 / 255.0, 0.0],
            skybox: None,
            layers: Layers::ALL,
            shadow_distance: None,
            eye_separation: 0.064,
            replacement: None,
            effects: Vec::new(),
        }
    }
}

impl Camera {
    pub(crate) fn read(node: Node) -> Option<Self> {
        let mut camera = Self::default();
        node.table(|table| {
            camera.transform = camera.transform.placed(table);
            camera.projection = Projection::read(table);
            camera.read_range(table);
            table.set("eye_separation", &mut camera.eye_separation, Node::non_negative);
            camera.replacement = table.spanned("replacement", Replacement::read);
            camera.effects = table.spanned_list("effects", Effect::read);
            Some(camera)
        })
    }

    /// The keys that a reflection probe has too.
    pub(crate) fn read_range(&mut self, table: &mut Table) {
        let clears =
            [("skybox", Clear::Skybox), ("color", Clear::Color), ("depth", Clear::Depth), ("nothing", Clear::Nothing)];
        [self.near, self.far] = read_clip_planes(table, self.projection, [self.near, self.far]);
        table.set("hdr", &mut self.hdr, Node::boolean);
        if let Some(color) = table.get("background", Node::rgba) {
            (self.clear, self.background) = (Clear::Color, color);
        }
        table.set("clear", &mut self.clear, |node| node.word(&clears));
        table.set("layers", &mut self.layers, Layers::read);
    }
}

impl Projection {
    pub(crate) fn read(table: &mut Table) -> Self {
        table.allow_one_of(&["fov", "orthographic_size"]);
        let fov = table.get("fov", Node::aperture).unwrap_or(60.0);
        let size = table.get("orthographic_size", Node::positive);
        size.map_or(Self::Perspective { fov }, |size| Self::Orthographic { size })
    }
}

pub(crate) fn read_clip_planes(table: &mut Table, projection: Projection, [mut near, mut far]: [f32; 2]) -> [f32; 2] {
    let is_orthographic = matches!(projection, Projection::Orthographic { .. });
    table.set("near", &mut near, if is_orthographic { Node::number } else { Node::positive });
    table.set("far", &mut far, Node::number);
    if near >= far {
        let message = format!("`near` ({near}) must be less than `far` ({far})");
        table.node.report(invalid(table.span_of("near").max(table.span_of("far")), message));
    }
    [near, far]
}

impl Replacement {
    fn read(node: Node) -> Option<Self> {
        node.table(|table| {
            table.require_one_of(&["shader"]);
            let tag = table.get("tag", Node::symbol).filter(|tag| !tag.is_empty());
            Some(Self { tag, shader: table.spanned("shader", ShaderSource::read)? })
        })
    }
}

impl Effect {
    fn read(node: Node) -> Option<Self> {
        node.table(|table| {
            table.require_one_of(&["shader", "material"]);
            Some(Self {
                material: Material::read(table),
                pass: table.get("pass", Node::count),
                triangle: table.get("triangle", Node::boolean).unwrap_or(false),
            })
        })
    }
}
