use std::str::FromStr;

use shadelab_device::SAMPLE_COUNTS;
use shadelab_source::{Code, Diagnostic, Diagnostics, SourceFile, Span, Spanned, Symbol};
use toml::de::{DeTable, DeValue};

use crate::reader::{Node, choose, one_line, read_document, unwritten};
use crate::{
    Assignment, Camera, Content, Environment, Expectation, Light, Material, Object, Projector, Quality,
    ReflectionProbe, RenderTexture, Skybox, render_texture,
};

/// Parsing takes a hundred times as much memory.
const MAX_FILE_SIZE: usize = 16 << 20;

/// Reads a scene file. Paths come out joined to the file's folder.
pub fn parse(file: &SourceFile, diagnostics: &mut Diagnostics) -> Option<Scene> {
    if file.text.len() > MAX_FILE_SIZE {
        let message = format!("`{}` is larger than {} MiB", file.path.display(), MAX_FILE_SIZE >> 20);
        return diagnostics.report(Err(Diagnostic::error(Code::LimitExceeded, Span::NONE, message)));
    }
    let parsed =
        DeTable::parse(&file.text).map(|root| toml::Spanned::new(root.span(), DeValue::Table(root.into_inner())));
    read_document(file, parsed, Scene::read).map_err(|errors| diagnostics.extend(errors)).ok()
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub size: [u32; 2],
    pub time: f32,
    /// `None` leaves it to the project.
    pub color_space: Option<ColorSpace>,
    pub path: Spanned<RenderPath>,
    pub msaa: Spanned<u32>,
    /// Whether the picture is two eyes' views, side by side.
    pub stereo: Spanned<bool>,
    /// Whether the picture is kept as floats too, and not only as a screen's bytes.
    pub floats: bool,
    pub pixel_light_count: u32,
    pub quality: Quality,
    /// `Shader.globalMaximumLOD`.
    pub max_lod: Option<i32>,
    pub keywords: Vec<Symbol>,
    pub globals: Vec<Assignment>,
    pub camera: Camera,
    pub environment: Environment,
    pub lights: Vec<Spanned<Light>>,
    pub objects: Vec<Object>,
    /// The one object that the picture is for, if the others only set it off.
    pub subject: Option<usize>,
    pub reflection_probes: Vec<Spanned<ReflectionProbe>>,
    pub projectors: Vec<Spanned<Projector>>,
    pub render_textures: Vec<Spanned<RenderTexture>>,
    pub expectations: Vec<Spanned<Expectation>>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            size: [512, 512],
            time: 0.0,
            color_space: None,
            path: unwritten(RenderPath::Forward),
            msaa: unwritten(1),
            stereo: unwritten(false),
            pixel_light_count: 4,
            quality: Quality::default(),
            max_lod: None,
            keywords: Vec::new(),
            globals: Vec::new(),
            camera: Camera::default(),
            environment: Environment::default(),
            lights: Vec::new(),
            objects: Vec::new(),
            subject: None,
            floats: false,
            reflection_probes: Vec::new(),
            projectors: Vec::new(),
            render_textures: Vec::new(),
            expectations: Vec::new(),
        }
    }
}

impl Scene {
    /// The main camera, and those that draw render textures.
    pub fn cameras(&self) -> impl Iterator<Item = &Camera> {
        let others = self.render_textures.iter().filter_map(|texture| match &texture.value.content {
            Content::Camera(camera) => Some(camera),
            Content::Material { .. } => None,
        });
        std::iter::once(&self.camera).chain(others)
    }

    /// Every material, whatever it draws.
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        let sky = match &self.environment.skybox.value {
            Skybox::Material(material) => Some(material),
            _ => None,
        };
        (self.objects.iter().flat_map(|object| &object.materials))
            .chain(sky)
            .chain(self.cameras().flat_map(|camera| &camera.skybox).map(|sky| &sky.value))
            .chain(self.projectors.iter().map(|projector| &projector.value.material))
            .chain(self.cameras().flat_map(|camera| &camera.effects).map(|effect| &effect.value.material))
            .chain(self.render_textures.iter().flat_map(|texture| texture.value.materials()))
    }

    fn read(node: Node) -> Option<Self> {
        let default = Self::default();
        let scene = node.table(|table| {
            Some(Self {
                size: table.get("size", Node::size).unwrap_or(default.size),
                time: table.get("time", Node::number).unwrap_or(default.time),
                color_space: table.get("color_space", |node| node.word(ColorSpace::WORDS)),
                path: table.spanned("path", |node| node.word(RenderPath::WORDS)).unwrap_or(default.path),
                msaa: table.spanned("msaa", read_sample_count).unwrap_or(default.msaa),
                pixel_light_count: table.get("pixel_light_count", Node::count).unwrap_or(default.pixel_light_count),
                stereo: table.spanned("stereo", Node::boolean).unwrap_or(default.stereo),
                quality: table.get("quality", Quality::read).unwrap_or_default(),
                max_lod: table.get("max_lod", Node::integer),
                keywords: table.list("keywords", Node::symbol),
                globals: table.get("globals", Assignment::read_all).unwrap_or_default(),
                camera: table.get("camera", Camera::read).unwrap_or_default(),
                environment: table.get("environment", Environment::read).unwrap_or_default(),
                lights: table.spanned_list("light", Light::read),
                objects: table.list("object", Object::read),
                subject: None,
                floats: false,
                reflection_probes: table.spanned_list("reflection_probe", ReflectionProbe::read),
                projectors: table.spanned_list("projector", Projector::read),
                render_textures: table.spanned_list("render_texture", RenderTexture::read),
                expectations: table.spanned_list("expect", Expectation::read),
            })
        })?;
        // A table that failed to read would make every use of its name look wrong too.
        if !node.has_errors() {
            render_texture::check_names(&scene, node);
        }
        Some(scene)
    }
}

fn read_sample_count(node: Node) -> Option<u32> {
    match node.integer()?.try_into() {
        Ok(samples) if SAMPLE_COUNTS.contains(&samples) => Some(samples),
        _ => node.reject("`msaa` is 1, 2, 4 or 8"),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ColorSpace {
    Gamma,
    Linear,
}

impl ColorSpace {
    const WORDS: &[(&str, Self)] = &[("gamma", Self::Gamma), ("linear", Self::Linear)];
}

impl FromStr for ColorSpace {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        choose(word, Span::NONE, Self::WORDS).map_err(one_line)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum RenderPath {
    Forward,
    Deferred,
    Vertex,
}

impl RenderPath {
    const WORDS: &[(&str, Self)] =
        &[("forward", Self::Forward), ("deferred", Self::Deferred), ("vertex", Self::Vertex)];
}

impl FromStr for RenderPath {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        choose(word, Span::NONE, Self::WORDS).map_err(one_line)
    }
}
