//! An input once it is read, and the materials in it that can be edited.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use glam::Vec3;
use shadelab_compiler::Compiler;
use shadelab_scene::{
    Assignment, ColorSpace, Content, Material, MeshSource, Scene, ShaderSource, Skybox, TextureSource, TextureValue,
    Value, unwritten,
};
use shadelab_shaderlab::{Property, PropertyKind, Shader, TextureKind};
use shadelab_source::{Diagnostics, Span, Symbol};
use shadelab_unity::{Assets, Importer};

use super::adjustments::main_light;
use super::dropped::Dropped;
use super::{Adjustments, Input, MaterialEdit, Setting, TextureEdit};
use crate::{Overrides, Session};

/// Where a scene has a material.
#[derive(Clone, PartialEq, Debug)]
pub enum Slot {
    /// An object, and which of its materials.
    Object(usize, usize),
    Sky,
    Projector(usize),
    Effect(usize),
    RenderTexture(String),
}

pub fn slots(scene: &mut Scene) -> Vec<(Slot, &mut Material)> {
    let objects = scene.objects.iter_mut().enumerate().flat_map(|(object, own)| {
        own.materials.iter_mut().enumerate().map(move |(index, material)| (Slot::Object(object, index), material))
    });
    let sky = match (&mut scene.camera.skybox, &mut scene.environment.skybox.value) {
        (Some(own), _) => Some((Slot::Sky, &mut own.value)),
        (None, Skybox::Material(material)) => Some((Slot::Sky, material)),
        _ => None,
    };
    let projectors =
        scene.projectors.iter_mut().enumerate().map(|(index, own)| (Slot::Projector(index), &mut own.value.material));
    let effects =
        scene.camera.effects.iter_mut().enumerate().map(|(index, own)| (Slot::Effect(index), &mut own.value.material));
    let textures = scene.render_textures.iter_mut().filter_map(|own| match &mut own.value.content {
        Content::Material { material, .. } => Some((Slot::RenderTexture(own.value.name.clone()), material)),
        Content::Camera(_) => None,
    });
    objects.chain(sky).chain(projectors).chain(effects).chain(textures).collect()
}

/// A material, and all the places that have it.
pub struct Editable {
    /// Its shader's file or name, with a number if another material has that too.
    pub name: String,
    /// Its pictures are still paths.
    pub material: Material,
    pub slots: Vec<Slot>,
    /// Those that its shader had when it was opened, each with its [`length`].
    properties: Vec<(Symbol, usize)>,
}

pub struct Opened {
    scene: Scene,
    /// The same before its pictures and meshes were loaded.
    pub written: Scene,
    pub materials: Vec<Editable>,
    /// From the camera to what it turns round.
    pub distance: f32,
    /// The cubes that have been made of dropped pictures, and are still in use.
    cubes: Mutex<HashMap<PathBuf, TextureSource>>,
}

impl Opened {
    pub fn new(session: &Session, input: &Input, setting: &Setting, diagnostics: &mut Diagnostics) -> Option<Self> {
        let (mut written, given) = (Scene::default(), &input.overrides);
        let overrides = Overrides {
            size: setting.size.or(given.size),
            mesh: setting.mesh.map(MeshSource::Primitive).or(given.mesh.clone()),
            color_space: setting.color_space.or(given.color_space),
            demo_textures: setting.demo_textures.unwrap_or(given.demo_textures),
            ..given.clone()
        };
        let scene = session.open_noting(&input.path, &overrides, Some(&mut written), diagnostics)?;
        let mut all = slots(&mut written);
        if input.is_staged() {
            // The subject is the stage's first object, unless it is no object's material at all.
            let subject = all.iter().position(|(slot, _)| !matches!(slot, Slot::Object(..))).unwrap_or(0);
            all = all.drain(subject..).take(1).collect();
        }
        let (mut materials, mut namesakes) = (Vec::<Editable>::new(), HashMap::new());
        for (slot, material) in all {
            if let Some(same) = materials.iter_mut().find(|known| known.material == *material) {
                same.slots.push(slot);
                continue;
            }
            let name = match &material.shader.value {
                ShaderSource::Named(name) => name.clone(),
                ShaderSource::File(path) | ShaderSource::Material(path) => {
                    path.file_name().unwrap_or_default().to_string_lossy().into()
                }
            };
            let count = *namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            materials.push(Editable {
                name: if count == 1 { name } else { format!("{name} ({count})") },
                properties: session.install(|| declared_properties(&session.compiler, material)),
                material: material.clone(),
                slots: vec![slot],
            });
        }
        Some(Self { distance: distance(&scene), scene, written, materials, cubes: Mutex::default() })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn space(&self) -> ColorSpace {
        self.scene.color_space.unwrap_or(ColorSpace::Linear)
    }

    /// The one of a name, or else the first.
    pub fn material(&self, name: &str) -> Option<&Editable> {
        self.materials.iter().find(|editable| editable.name == name).or(self.materials.first())
    }

    /// A saved material is read for the properties that its shader has.
    pub fn has_same_properties(&self, compiler: &Compiler) -> bool {
        self.materials
            .iter()
            .all(|own| !own.material.is_saved || declared_properties(compiler, &own.material) == own.properties)
    }

    /// A material as it is adjusted. Its pictures are still paths.
    pub fn edited(&self, session: &Session, input: &Input, editable: &Editable, adjustments: &Adjustments) -> Material {
        let mut material = editable.material.clone();
        if let Some((edit, shader)) =
            adjustments.materials.get(&editable.name).zip(shader(&session.compiler, &material))
        {
            edit.apply(&mut material, &shader, &input.files);
        }
        material
    }

    /// The scene as it is adjusted, but for the orbit.
    pub fn adjusted(
        &self,
        session: &Session,
        input: &Input,
        adjustments: &Adjustments,
        diagnostics: &mut Diagnostics,
    ) -> Scene {
        let mut scene = self.scene.clone();
        scene.size = adjustments.setting.size.unwrap_or(scene.size);
        scene.path = adjustments.path.map_or(scene.path, unwritten);
        scene.msaa = adjustments.msaa.map_or(scene.msaa, unwritten);
        main_light(&scene).into_iter().for_each(|light| adjustments.light.apply(&mut scene.lights[light].value));
        for editable in &self.materials {
            let Some(edit) = adjustments.materials.get(&editable.name) else { continue };
            let Some(shader) = shader(&session.compiler, &editable.material) else { continue };
            let own = slots(&mut scene).into_iter().filter(|(slot, _)| editable.slots.contains(slot));
            own.for_each(|(_, material)| edit.apply(material, &shader, &input.files));
        }
        let mut cubes = self.cubes.lock().expect("importing does not panic");
        let mut earlier = std::mem::take(&mut *cubes);
        scene.for_each_texture(|texture, _| {
            let TextureSource::File(path) = &texture.source else { return };
            if Dropped::is_cube(path) {
                let import =
                    || earlier.remove(path).unwrap_or_else(|| self.import(session, texture.clone(), diagnostics));
                texture.source = cubes.entry(path.clone()).or_insert_with(import).clone();
            }
        });
        scene
    }

    fn import(&self, session: &Session, texture: TextureValue, diagnostics: &mut Diagnostics) -> TextureSource {
        let (assets, value) = (Assets::new(&session.compiler), Value::Texture(texture));
        let mut scene =
            Scene { globals: vec![Assignment { name: "".into(), span: Span::NONE, value }], ..Scene::default() };
        let (mut importer, mut imported) = (Importer::new(&assets, self.space()), TextureSource::Default);
        importer.resolve(&mut scene);
        diagnostics.extend(importer.diagnostics);
        scene.for_each_texture(|texture, _| imported = texture.source.clone());
        imported
    }
}

/// `None` if it has errors, which drawing reports.
fn shader(compiler: &Compiler, material: &Material) -> Option<Arc<Shader>> {
    crate::stage::shader_of(compiler, material, &mut Diagnostics::default())
}

fn declared_properties(compiler: &Compiler, material: &Material) -> Vec<(Symbol, usize)> {
    shader(compiler, material)
        .iter()
        .flat_map(|shader| &shader.properties)
        .map(|own| (own.name, length(&own.kind)))
        .collect()
}

/// How far ahead of the camera the subject is, or else the middle one of the objects in front of it.
fn distance(scene: &Scene) -> f32 {
    let camera = &scene.camera.transform;
    let objects = scene.objects.iter().enumerate().filter(|(index, _)| scene.subject.is_none_or(|own| own == *index));
    let centres = objects.filter_map(|(_, object)| {
        let (sum, count) = object.corners().fold((Vec3::ZERO, 0.0), |(sum, count), corner| (sum + corner, count + 1.0));
        Some((sum / count - camera.position).dot(camera.rotation * Vec3::Z))
            .filter(|&depth| depth > scene.camera.near.max(0.0))
    });
    let mut depths: Vec<_> = centres.collect();
    depths.sort_by(f32::total_cmp);
    depths.get(depths.len() / 2).copied().unwrap_or(10.0)
}

impl MaterialEdit {
    fn apply(&self, material: &mut Material, shader: &Shader, dropped: &Dropped) {
        for property in &shader.properties {
            let (name, earlier) = (property.name, material.properties.iter().rfind(|set| set.name == property.name));
            let value = match (&property.kind, self.numbers.get(&*name), self.textures.get(&*name)) {
                (&PropertyKind::Texture { kind, .. }, _, Some(edit)) => {
                    Value::Texture(edit.applied(earlier.map(|set| &set.value), kind, dropped))
                }
                (kind, Some(numbers), _) if numbers.len() == length(kind) => {
                    set_keyword(material, property, numbers[0]);
                    Value::Numbers(vec![numbers.clone()])
                }
                _ => continue,
            };
            material.properties.retain(|set| set.name != name);
            material.properties.push(Assignment { name, span: Span::NONE, value });
        }
        material.keywords.retain(|keyword| !self.keywords.contains_key(keyword.as_str()));
        material.keywords.extend(self.keywords.iter().filter(|(_, is_on)| **is_on).map(|(name, _)| Symbol::new(name)));
        material.queue = self.queue.or(material.queue);
    }
}

/// How many numbers a property has. A texture has none, which no edit matches.
pub fn length(kind: &PropertyKind) -> usize {
    match kind {
        PropertyKind::Texture { .. } => usize::MAX,
        PropertyKind::Color(_) | PropertyKind::Vector(_) => 4,
        _ => 1,
    }
}

/// A saved material's keywords do not follow from its values, so they are changed along with them.
fn set_keyword(material: &mut Material, property: &Property, value: f32) {
    let own = property.keywords();
    material.keywords.retain(|keyword| !own.contains(keyword));
    material.keywords.extend(property.keyword(value).filter(|_| material.is_saved));
}

impl TextureEdit {
    fn applied(self, earlier: Option<&Value>, kind: TextureKind, dropped: &Dropped) -> TextureValue {
        let earlier =
            if let Some(Value::Texture(texture)) = earlier { texture.clone() } else { TextureSource::Default.into() };
        let source = |number| match (dropped.path(number, kind == TextureKind::Cube), kind) {
            (None, _) => TextureSource::Default,
            (Some(path), TextureKind::Array) => TextureSource::Array(vec![path]),
            (Some(path), TextureKind::Volume) => TextureSource::Volume(vec![path]),
            (Some(path), TextureKind::CubeArray) => {
                TextureSource::CubeArray(vec![std::array::from_fn(|_| path.clone())])
            }
            (Some(path), _) => TextureSource::File(path),
        };
        let (tiling, offset) = (self.tiling.unwrap_or(earlier.tiling), self.offset.unwrap_or(earlier.offset));
        TextureValue { tiling, offset, ..self.picture.map_or(earlier, |number| source(number).into()) }
    }
}
