//! A model as the prefab that Unity makes of it, with the ids by which scenes refer to its objects.
//!
//! Before 2019 the ids are listed by name in the `.meta` file. Since then they are hashes: first of a class and a name,
//! and then of a class and a path. An object gets all three.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadelab_source::{Code, Diagnostic, Span, normalize};

use super::{Model, Opacity, Part, Picture, Surface, setting};
use crate::file::{AssetFile, Data, Object};
use crate::guid::Guid;
use crate::node::{Node, Reference};
use crate::{Assets, built_in};

const ROOT_NAME: &str = "//RootNode";
/// The old ids of a class start at its number times this.
const IDS_PER_CLASS: i64 = 100_000;

type Class = (&'static str, i64);
const GAME_OBJECT: Class = ("GameObject", 1);
const TRANSFORM: Class = ("Transform", 4);
const MATERIAL: Class = ("Material", 21);
const MESH_RENDERER: Class = ("MeshRenderer", 23);
const TEXTURE: Class = ("Texture2D", 28);
const MESH_FILTER: Class = ("MeshFilter", 33);
/// It stands for all the lights that a model has, which are not drawn.
const LIGHTS: Class = ("ModelLights", 108);
const MESH: Class = ("Mesh", 43);
const SKINNED_RENDERER: Class = ("SkinnedMeshRenderer", 137);

struct Writer<'a> {
    assets: &'a Assets<'a>,
    path: Arc<Path>,
    settings: &'a Node,
    /// The ids that the `.meta` lists, by class and name.
    listed: FxHashMap<(i64, &'a str), Vec<i64>>,
    /// How many objects have had each class and name.
    counts: FxHashMap<(i64, String), usize>,
    /// The pictures that the model holds, by their content, their sampling and whether they are normal maps.
    textures: FxHashMap<(*const u8, [u8; 3], bool), Node>,
    file: AssetFile,
}

pub fn file(assets: &Assets, path: &Path, model: Model, settings: &Node) -> AssetFile {
    let mut listed: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (class, id, name) in listed_ids(settings) {
        listed.entry((class, name)).or_default().push(id);
    }
    let mut writer = Writer {
        assets,
        path: path.into(),
        settings,
        listed,
        counts: FxHashMap::default(),
        textures: FxHashMap::default(),
        file: AssetFile::default(),
    };
    let materials: Vec<_> = model.surfaces.iter().map(|surface| writer.material(surface)).collect();
    let is_skinned: Vec<_> =
        model.meshes.iter().map(|(_, mesh)| !mesh.bones.is_empty() || !mesh.shapes.is_empty()).collect();
    let meshes = model.meshes.into_iter().enumerate().map(|(index, (name, geometry))| {
        let mesh = writer.add(MESH, &name, &name, Node::Null, Some(Data::Mesh(Arc::new(geometry))));
        // Old versions cut a large mesh into parts, and a `.meta` that lists nothing numbers meshes in order.
        let first_part =
            writer.listed.get(&(MESH.1, &format!("{name}_MeshPart0"))).and_then(|ids| ids.first().copied());
        let in_order = writer.listed.is_empty().then_some(MESH.1 * IDS_PER_CLASS + 2 * index as i64);
        let number = writer.file.objects.len() - 1;
        writer.file.ids.extend(first_part.into_iter().chain(in_order).map(|id| (id, number)));
        mesh
    });
    let meshes: Vec<_> = meshes.collect();

    let paths = paths(&model.parts);
    let transform = |part: Option<usize>| {
        part.map_or(Node::Null, |part| reference(path, hashed(TRANSFORM, &format!("{}/Transform", paths[part]), 0)))
    };
    for (part, own_path) in model.parts.iter().zip(&paths) {
        let name = if part.parent.is_none() { ROOT_NAME } else { &part.name };
        let fields = Node::map([("m_Name", Node::scalar(&part.name))]);
        let owner = ("m_GameObject", writer.add(GAME_OBJECT, name, own_path, fields, None));
        let mut component =
            |class: Class, fields| writer.add(class, name, &format!("{own_path}/{}", class.0), fields, None);
        let placement = Node::map([
            owner.clone(),
            ("m_Father", transform(part.parent)),
            ("m_LocalPosition", Node::from_numbers("xyz", &part.transform.position.to_array())),
            ("m_LocalRotation", Node::from_numbers("xyzw", &part.transform.rotation.to_array())),
            ("m_LocalScale", Node::from_numbers("xyz", &part.transform.scale.to_array())),
        ]);
        component(TRANSFORM, placement);
        if model.has_lights && part.parent.is_none() {
            component(LIGHTS, Node::map([owner.clone()]));
        }
        let Some(mesh) = part.mesh else { continue };
        let material = |surface: &Option<usize>| {
            surface.map_or(built_in(built_in::DEFAULT_MATERIAL, path), |index| materials[index].clone())
        };
        let renderer = Node::map([
            owner.clone(),
            ("m_Enabled", Node::scalar(u8::from(!part.is_hidden))),
            ("m_Mesh", meshes[mesh].clone()),
            ("m_Materials", Node::List(part.surfaces.iter().map(material).collect())),
            ("m_Bones", Node::List(part.bones.iter().map(|&bone| transform(bone)).collect())),
            ("m_RootBone", transform(part.bones.iter().flatten().min().copied())),
            ("m_BlendShapeWeights", Node::List(part.shape_weights.iter().map(Node::scalar).collect())),
        ]);
        if is_skinned[mesh] {
            component(SKINNED_RENDERER, renderer);
        } else {
            component(MESH_RENDERER, renderer);
            component(MESH_FILTER, Node::map([owner, ("m_Mesh", meshes[mesh].clone())]));
        }
    }
    writer.file
}

/// The class, id and name of each object that import settings list.
pub fn listed_ids(settings: &Node) -> impl Iterator<Item = (i64, i64, &str)> {
    let old = settings["fileIDToRecycleName"].entries().iter();
    let old = old.filter_map(|(id, name)| id.parse().ok().map(|id: i64| (id / IDS_PER_CLASS, id, name.text())));
    old.chain(settings["internalIDToNameTable"].items().iter().filter_map(|entry| {
        let (class, id) = entry["first"].entries().first()?;
        Some((class.parse().ok()?, id.integer()?, entry["second"].text()))
    }))
}

/// Where each part is in the tree. As in Unity, siblings of one name are numbered.
fn paths(parts: &[Part]) -> Vec<String> {
    let (mut paths, mut counts) = (Vec::<String>::new(), FxHashMap::default());
    for part in parts {
        let path = part.parent.map_or(format!("{ROOT_NAME}/root"), |parent| format!("{}/{}", paths[parent], part.name));
        let count = counts.entry(path.clone()).and_modify(|count| *count += 1).or_insert(0);
        paths.push(if *count == 0 { path } else { format!("{path} {count}") });
    }
    paths
}

fn hashed(class: Class, name: &str, count: usize) -> i64 {
    xxhash_rust::xxh64::xxh64(format!("Type:{}->{name}{count}", class.0).as_bytes(), 0) as i64
}

fn reference(path: &Path, id: i64) -> Node {
    Node::Reference(Reference { id, guid: None, from: path.into(), span: Span::NONE })
}

fn built_in(id: i64, from: &Path) -> Node {
    Node::Reference(Reference { id, guid: Some(Guid::BUILT_IN), from: from.into(), span: Span::NONE })
}

impl Writer<'_> {
    /// Gives a reference to the new object.
    fn add(&mut self, class: Class, name: &str, path: &str, fields: Node, data: Option<Data>) -> Node {
        let count = *self.counts.entry((class.1, name.into())).and_modify(|count| *count += 1).or_insert(0);
        let listed = |name: &str, count: usize| self.listed.get(&(class.1, name))?.get(count).copied();
        let listed = listed(name, count).or_else(|| listed(&format!("{name} {count}"), 0));
        let id = hashed(class, path, if path == name { count } else { 0 });
        let object = Object { class: class.0.into(), span: Span::NONE, fields: Arc::new(fields), data };
        self.file.add([id, hashed(class, name, count)].into_iter().chain(listed), object);
        reference(&self.path, id)
    }

    /// The project's material that takes the place of a surface, or else one that is made of it.
    fn material(&mut self, surface: &Surface) -> Node {
        let is_own = |entry: &&Node| {
            entry["first"]["name"].text() == surface.name && entry["first"]["type"].text().ends_with(":Material")
        };
        let remapped = self.settings["externalObjects"].items().iter().find(is_own).map(|entry| &entry["second"]);
        if setting(self.settings, "materialImportMode").or(setting(self.settings, "importMaterials")).is_off() {
            return built_in(built_in::DEFAULT_MATERIAL, &self.path);
        }
        if let Some(remapped) = remapped.filter(|remapped| !remapped.is_null()) {
            return remapped.clone();
        }
        let is_external = !self.settings.is_null() && !setting(self.settings, "materialLocation").is_on();
        if let Some(path) = is_external.then(|| self.external_material(surface)).flatten() {
            return reference(&path, MATERIAL.1 * IDS_PER_CLASS);
        }
        let (keyword, queue, cutoff, is_blended) = match surface.opacity {
            Opacity::Opaque => ("", -1, 0.5, false),
            Opacity::Cutout(cutoff) => ("_ALPHATEST_ON", 2450, cutoff, false),
            Opacity::Faded => ("_ALPHABLEND_ON", 3000, 0.5, true),
        };
        let [source, destination, writes_depth] = if is_blended { [5.0, 10.0, 0.0] } else { [1.0, 0.0, 1.0] };
        let floats = [
            ("_Metallic", surface.metallic),
            ("_Glossiness", surface.smoothness),
            ("_Cutoff", cutoff),
            ("_SrcBlend", source),
            ("_DstBlend", destination),
            ("_ZWrite", writes_depth),
        ];
        let (path, mut warnings) = (self.path.clone(), Vec::new());
        let mut texture = |picture: &Option<Picture>, is_normal_map| {
            let Some(picture) = picture else { return Node::Null };
            let texture = self.texture(picture, is_normal_map);
            let message = format!("`{}` has a picture `{}` that cannot be found or read", path.display(), picture.name);
            warnings.extend(texture.is_null().then(|| Diagnostic::warning(Code::MissingAsset, Span::NONE, message)));
            texture
        };
        let (albedo, normal_map) = (texture(&surface.albedo, false), texture(&surface.normal_map, true));
        warnings.extend(surface.left_out.iter().map(|key| {
            let message = format!("a material of `{}` is drawn without its `{key}`", path.display());
            Diagnostic::warning(Code::LeftOut, Span::NONE, message)
        }));
        let [tiling, offset] = [surface.tiling, surface.offset].map(|own| Node::from_numbers("xy", &own.to_array()));
        let keywords = format!("{keyword} {}", if normal_map.is_null() { "" } else { "_NORMALMAP" });
        let slots = [("_MainTex", albedo), ("_BumpMap", normal_map)].map(|(name, texture)| {
            (name, Node::map([("m_Texture", texture), ("m_Scale", tiling.clone()), ("m_Offset", offset.clone())]))
        });
        let properties = Node::map([
            ("m_TexEnvs", Node::map(slots)),
            ("m_Floats", Node::map(floats.map(|(name, value)| (name, Node::scalar(value))))),
            ("m_Colors", Node::map([("_Color", Node::from_numbers("rgba", &surface.color))])),
        ]);
        let fields = Node::map([
            ("m_Shader", built_in(built_in::STANDARD_SHADER, &self.path)),
            ("m_ShaderKeywords", Node::scalar(keywords)),
            ("m_CustomRenderQueue", Node::scalar(queue)),
            ("m_SavedProperties", properties),
        ]);
        self.add(MATERIAL, &surface.name, &surface.name, fields, Some(Data::Warnings(warnings)))
    }

    /// The importer names a material after its texture, after itself, or after the model and itself.
    fn external_material(&self, surface: &Surface) -> Option<PathBuf> {
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = match (setting(self.settings, "materialName").count(), &surface.albedo) {
            (0, Some(picture)) => stem(picture.name.replace('\\', "/").as_ref()),
            (0 | 1, _) => surface.name.clone(),
            _ => format!("{}-{}", stem(&self.path), surface.name),
        };
        self.nearest_file(&format!("{}.mat", name.replace([':', '/', '\\', '|'], "_")))
    }

    fn texture(&mut self, picture: &Picture, is_normal_map: bool) -> Node {
        if !picture.content.is_empty() {
            let key = (picture.content.as_ptr(), picture.sampling, is_normal_map);
            if !self.textures.contains_key(&key) {
                let [across, up, filter] = picture.sampling;
                let settings =
                    [("textureType", is_normal_map.into()), ("wrapU", across), ("wrapV", up), ("filterMode", filter)];
                let settings = Node::map(settings.map(|(key, number)| (key, Node::scalar(number))));
                let data = Some(Data::Picture(picture.content.clone()));
                let texture = self.add(TEXTURE, &picture.name, &picture.name, settings, data);
                self.textures.insert(key, texture);
            }
            return self.textures[&key].clone();
        }
        let name = picture.name.replace('\\', "/");
        let beside = Some(normalize(&self.path.with_file_name("").join(&name)))
            .filter(|path| self.assets.compiler.files.is_file(path));
        let path = beside.or_else(|| self.nearest_file(name.rsplit('/').next()?));
        path.map_or(Node::Null, |path| reference(&path, TEXTURE.1 * IDS_PER_CLASS))
    }

    /// The file of this name in the project whose path has the most in common with the model's.
    fn nearest_file(&self, name: &str) -> Option<PathBuf> {
        let compiler = self.assets.compiler;
        let files = compiler.projects.files_in(compiler.projects.asset_roots(&self.path).first()?).iter();
        let shared =
            |path: &&PathBuf| path.iter().zip(self.path.iter()).take_while(|(own, other)| own == other).count();
        files
            .filter(|path| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
            .rev()
            .max_by_key(shared)
            .cloned()
    }
}
