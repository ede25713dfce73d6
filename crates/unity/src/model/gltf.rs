//! glTF, mirrored in X as Unity's glTFast package does it.

use std::cell::{Cell, OnceCell};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::texture::{MagFilter, MinFilter, WrappingMode};
use rustc_hash::FxHashMap;
use shadelab_device::{Attribute, linear_to_srgb};
use shadelab_scene::Transform;

use super::corners::Corners;
use super::{MAX_PART_BYTES, Model, Opacity, Part, Picture, Surface, mirrored};
use crate::Assets;
use crate::geometry::{BlendShape, Bone, Frame, Geometry, strongest};

const LIGHTS: &str = "KHR_lights_punctual";
const MIRROR: Vec3 = vec3(-1.0, 1.0, 1.0);
/// The most values that an accessor may have without the bytes to back them.
const MAX_UNBACKED: usize = 1 << 22;

/// The endings of the files that a glTF may name.
const PARTS: [&str; 6] = ["bin", "glbin", "glbuf", "png", "jpg", "jpeg"];

struct Buffers(Vec<Vec<u8>>);

/// `part_bytes` counts what is read or copied, and past the limit no more is.
pub fn read(assets: &Assets, path: &Path, bytes: &[u8], part_bytes: &Cell<usize>) -> Result<Model, String> {
    let (gltf::Gltf { document, mut blob }, unread) = parse(bytes)?;
    let fetch = |uri: &str| match uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        Some((_, text)) => base64::prelude::BASE64_STANDARD.decode(text).map_err(|error| error.to_string()),
        None => {
            let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            let file = path.with_file_name("").join(&*name);
            // Any file at all would make vertices, and so be drawn.
            if !is_part(&file) {
                return Err(format!("`{name}` is neither a `.bin` nor a picture"));
            }
            assets.read(&file).map_err(|error| error.message)
        }
    };
    let counted = |read: &dyn Fn() -> Result<Vec<u8>, String>| match part_bytes.get() {
        so_far @ ..=MAX_PART_BYTES => read().inspect(|part| part_bytes.set(so_far + part.len())),
        _ => Ok(Vec::new()),
    };
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        gltf::buffer::Source::Bin => Ok(blob.take().unwrap_or_default()),
        gltf::buffer::Source::Uri(uri) => counted(&|| fetch(uri)),
    };
    let buffers = Buffers(document.buffers().map(buffer).collect::<Result<_, _>>()?);
    let content = |image: &gltf::json::Image| -> Option<Arc<[u8]>> {
        let view = image.buffer_view.and_then(|view| buffers.view(&document.views().nth(view.value())?));
        let read = || view.map_or_else(|| fetch(image.uri.as_deref().unwrap_or_default()), |bytes| Ok(bytes.to_vec()));
        counted(&read).ok().map(Arc::from)
    };
    let contents = vec![OnceCell::new(); document.images().len()];
    let picture = |texture: gltf::Texture| {
        let index = texture.source().index();
        let image = &document.as_json().images[index];
        let content = contents[index].get_or_init(|| content(image)).clone().unwrap_or_default();
        // One that cannot be read is looked for in the project by its name.
        let file = image.uri.as_deref().filter(|uri| content.is_empty() && is_part(uri.as_ref()));
        let name = file.map_or(format!("image {index}"), |uri| {
            percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()
        });
        Picture { name, content, sampling: sampling(&texture.sampler()) }
    };
    let surfaces = document.materials().map(|material| surface(&material, &picture, &unread)).collect();
    let has_lights = document.extensions_used().any(|name| name == LIGHTS);
    let mut model = Model { parts: vec![Part::default()], surfaces, has_lights, ..Model::default() };

    let top = document.default_scene().or_else(|| document.scenes().next()).into_iter().flat_map(|scene| scene.nodes());
    let mut waiting: VecDeque<_> = top.map(|node| (node, 0)).collect();
    let (mut numbers, mut nodes) = (FxHashMap::default(), Vec::new());
    while let Some((node, parent)) = waiting.pop_front() {
        if numbers.insert(node.index(), nodes.len() + 1).is_some() {
            return Err("a node has two parents, or is its own ancestor".into());
        }
        waiting.extend(node.children().map(|child| (child, nodes.len() + 1)));
        nodes.push((node, parent));
    }
    let mut made = FxHashMap::default();
    for (node, parent) in nodes {
        let (position, rotation, scale) = node.transform().decomposed();
        let transform =
            Transform { position: position.into(), rotation: Quat::from_array(rotation), scale: scale.into() };
        let name = node.name().unwrap_or_default().to_owned();
        let mut part = Part { name, parent: Some(parent), transform: mirrored(transform), ..Part::default() };
        if let Some(mesh) = node.mesh() {
            let key = (mesh.index(), node.skin().map(|skin| skin.index()));
            if let std::collections::hash_map::Entry::Vacant(entry) = made.entry(key) {
                entry.insert(model.meshes.len());
                let geometry =
                    buffers.geometry(&mesh, node.skin()).ok_or("a mesh's data is damaged, or is lines or points")?;
                model.meshes.push((mesh.name().unwrap_or_default().into(), geometry));
            }
            part.mesh = Some(made[&key]);
            part.surfaces = mesh.primitives().map(|primitive| primitive.material().index()).collect();
            part.bones = node
                .skin()
                .iter()
                .flat_map(gltf::Skin::joints)
                .map(|joint| numbers.get(&joint.index()).copied())
                .collect();
            part.shape_weights =
                node.weights().or(mesh.weights()).unwrap_or_default().iter().map(|weight| weight * 100.0).collect();
        }
        model.parts.push(part);
    }
    Ok(model)
}

/// The library's validation indexes by a mesh's accessors before it has checked them, and by a binary file's length.
/// Also gives the extensions of materials that the file requires, and that are not read.
fn parse(bytes: &[u8]) -> Result<(gltf::Gltf, Vec<String>), String> {
    if bytes.starts_with(b"glTF") && bytes.get(8..12).is_none_or(|length| length[1..] == [0; 3] && length[0] < 12) {
        return Err("its header is damaged".into());
    }
    let gltf::Gltf { document, blob } =
        gltf::Gltf::from_slice_without_validation(bytes).map_err(|error| error.to_string())?;
    let mut json = document.into_json();
    json.extensions_required
        .retain(|name| ![LIGHTS, "KHR_mesh_quantization", "KHR_materials_unlit"].contains(&&**name));
    let unread = json.extensions_required.extract_if(.., |name| name.starts_with("KHR_materials_")).collect();
    let mut attributes =
        json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| primitive.attributes.values());
    if attributes.any(|accessor| accessor.value() >= json.accessors.len()) {
        return Err("a mesh names an accessor that is not there".into());
    }
    Ok((gltf::Gltf { document: gltf::Document::from_json(json).map_err(|error| error.to_string())?, blob }, unread))
}

fn is_part(file: &Path) -> bool {
    PARTS.contains(&&*shadelab_source::extension(file))
}

fn sampling(sampler: &gltf::texture::Sampler) -> [u8; 3] {
    let wrap = |mode| match mode {
        WrappingMode::Repeat => 0,
        WrappingMode::ClampToEdge => 1,
        WrappingMode::MirroredRepeat => 2,
    };
    let filter = match (sampler.mag_filter(), sampler.min_filter()) {
        (Some(MagFilter::Nearest), _) => 0,
        (_, Some(MinFilter::LinearMipmapLinear)) => 2,
        _ => 1,
    };
    [wrap(sampler.wrap_s()), wrap(sampler.wrap_t()), filter]
}

fn surface(material: &gltf::Material, picture: &dyn Fn(gltf::Texture) -> Picture, unread: &[String]) -> Surface {
    let metal = material.pbr_metallic_roughness();
    let [red, green, blue, alpha] = metal.base_color_factor();
    // The factors scale a map that is not read, and mean little without it.
    let is_mapped = metal.metallic_roughness_texture().is_some();
    let albedo = metal.base_color_texture();
    let transform = albedo.as_ref().and_then(|map| map.texture_transform());
    let (tiling, offset) =
        transform.as_ref().map_or((Vec2::ONE, Vec2::ZERO), |own| (own.scale().into(), own.offset().into()));
    let set = transform.as_ref().and_then(|own| own.tex_coord()).or(albedo.as_ref().map(|map| map.tex_coord()));
    let lacks = [
        (material.double_sided(), "doubleSided"),
        (material.unlit(), "KHR_materials_unlit"),
        (transform.is_some_and(|own| own.rotation() != 0.0), "rotation"),
        (set.unwrap_or(0) != 0 || material.normal_texture().is_some_and(|map| map.tex_coord() != 0), "texCoord"),
    ];
    let lacks = lacks.into_iter().filter(|(is_asked, _)| *is_asked).map(|(_, key)| key.into());
    Surface {
        name: material.name().unwrap_or_default().into(),
        color: [linear_to_srgb(red), linear_to_srgb(green), linear_to_srgb(blue), alpha],
        metallic: if is_mapped { 0.0 } else { metal.metallic_factor() },
        smoothness: if is_mapped { 0.5 } else { 1.0 - metal.roughness_factor() },
        opacity: match material.alpha_mode() {
            AlphaMode::Opaque => Opacity::Opaque,
            AlphaMode::Mask => Opacity::Cutout(material.alpha_cutoff().unwrap_or(0.5)),
            AlphaMode::Blend => Opacity::Faded,
        },
        albedo: albedo.map(|map| picture(map.texture())),
        normal_map: material.normal_texture().map(|map| picture(map.texture())),
        tiling,
        // V runs down in the file.
        offset: vec2(offset.x, 1.0 - offset.y - tiling.y),
        left_out: lacks.chain(unread.iter().cloned()).collect(),
    }
}

impl Buffers {
    fn view(&self, view: &gltf::buffer::View) -> Option<&[u8]> {
        self.0[view.buffer().index()].get(view.offset()..)?.get(..view.length())
    }

    /// The library's own readers panic on data of an unexpected type or length. Missing components are 0, 0, 0, 1.
    fn values<const N: usize>(&self, accessor: &gltf::Accessor) -> Option<Vec<[f64; N]>> {
        let (kind, width) = (accessor.data_type(), accessor.dimensions().multiplicity());
        let read = |view: &gltf::buffer::View, offset: usize, count: usize, kind: DataType, width: usize| {
            let (bytes, size) = (self.view(view)?.get(offset..)?, kind.size() * width);
            let element = |index: usize| {
                let bytes = bytes.get(index.checked_mul(view.stride().unwrap_or(size).max(1))?..)?.get(..size)?;
                let component =
                    |at: usize| number(&bytes[at * kind.size()..], kind, accessor.normalized() && width > 1);
                Some(std::array::from_fn(|at| if at < width { component(at) } else { f64::from(at == 3) }))
            };
            (0..count).map(element).collect::<Option<Vec<[f64; N]>>>()
        };
        let mut values = match accessor.view() {
            Some(view) => read(&view, accessor.offset(), accessor.count(), kind, width)?,
            None => (accessor.count() <= MAX_UNBACKED).then(|| vec![[0.0; N]; accessor.count()])?,
        };
        if let Some(sparse) = accessor.sparse() {
            let kinds = [DataType::U8, DataType::U16, DataType::U32];
            let index_kind = kinds.into_iter().find(|kind| kind.size() == sparse.indices().index_type().size())?;
            let places = read(&sparse.indices().view(), sparse.indices().offset(), sparse.count(), index_kind, 1)?;
            let changed = read(&sparse.values().view(), sparse.values().offset(), sparse.count(), kind, width)?;
            for (place, value) in places.into_iter().zip(changed) {
                *values.get_mut(place[0] as usize)? = value;
            }
        }
        Some(values)
    }

    fn vectors(&self, accessor: &gltf::Accessor) -> Option<Vec<[f32; 4]>> {
        Some(self.values::<4>(accessor)?.into_iter().map(|value| value.map(|part| part as f32)).collect())
    }

    fn triangles(&self, primitive: &gltf::Primitive, vertex_count: usize) -> Option<Vec<usize>> {
        let indices: Vec<_> = match primitive.indices() {
            Some(accessor) => self.values::<1>(&accessor)?.into_iter().map(|[index]| index as usize).collect(),
            None => (0..vertex_count).collect(),
        };
        let triangle = |places: [usize; 3]| [places[0], places[2], places[1]].map(|place| indices[place]);
        let steps = 0..indices.len().saturating_sub(2);
        let corners: Vec<_> = match primitive.mode() {
            Mode::Triangles => steps.step_by(3).flat_map(|at| triangle([at, at + 1, at + 2])).collect(),
            Mode::TriangleStrip => steps.flat_map(|at| triangle([at, at + 1 + at % 2, at + 2 - at % 2])).collect(),
            Mode::TriangleFan => steps.flat_map(|at| triangle([0, at + 1, at + 2])).collect(),
            _ => return None,
        };
        corners.iter().all(|&index| index < vertex_count).then_some(corners)
    }

    fn geometry(&self, mesh: &gltf::Mesh, skin: Option<gltf::Skin>) -> Option<Geometry> {
        use gltf::Semantic;
        let sets = (0..8).map(|set| (Semantic::TexCoords(set.into()), Attribute::TexCoord(set)));
        let basics = [
            (Semantic::Positions, Attribute::Position),
            (Semantic::Normals, Attribute::Normal),
            (Semantic::Colors(0), Attribute::Color),
        ];
        // Tangents that only some parts have, or that have no normals to go with, are made afresh.
        let has_tangents =
            mesh.primitives().all(|own| own.get(&Semantic::Tangents).and(own.get(&Semantic::Normals)).is_some());
        let tangents = has_tangents.then_some((Semantic::Tangents, Attribute::Tangent));
        let is_used =
            |(semantic, _): &(Semantic, _)| mesh.primitives().any(|primitive| primitive.get(semantic).is_some());
        let semantics: Vec<_> = basics.into_iter().chain(tangents).chain(sets).filter(is_used).collect();
        let attributes = semantics.iter().map(|(_, attribute)| (*attribute, Vec::new())).collect();
        let (mut corners, mut by_point) = (Corners { attributes, ..Corners::default() }, Geometry::default());
        let mut first = 0;
        for primitive in mesh.primitives() {
            let count = self.vectors(&primitive.get(&Semantic::Positions)?)?.len();
            let column = |semantic: &Semantic, default| match primitive.get(semantic) {
                Some(accessor) => self.vectors(&accessor).filter(|values| values.len() == count),
                None => Some(vec![default; count]),
            };
            let indices = self.triangles(&primitive, count)?;
            for ((semantic, _), (attribute, all)) in semantics.iter().zip(&mut corners.attributes) {
                let values = column(semantic, [1.0; 4])?;
                all.extend(indices.iter().map(|&index| values[index]).map(|[x, y, z, w]| match attribute {
                    Attribute::TexCoord(_) => [x, 1.0 - y, z, w],
                    Attribute::Color => [x, y, z, w],
                    Attribute::Tangent => [-x, y, z, -w],
                    _ => [-x, y, z, w],
                }));
            }
            corners.points.extend(indices.iter().map(|&index| first + index as u32));
            corners.submeshes.push(indices.len() / 3);
            let held =
                column(&Semantic::Joints(0), [0.0; 4])?.into_iter().zip(column(&Semantic::Weights(0), [0.0; 4])?);
            by_point
                .influences
                .extend(held.map(|(bones, weights)| strongest(bones.map(|bone| bone as u32).into_iter().zip(weights))));
            for (index, target) in primitive.morph_targets().enumerate() {
                if index == by_point.shapes.len() {
                    by_point.shapes.push(BlendShape(vec![Frame { weight: 100.0, offsets: Vec::new() }]));
                }
                let offsets = |accessor: Option<gltf::Accessor>| {
                    accessor.map_or(Some(vec![[0.0; 4]; count]), |own| self.vectors(&own))
                };
                let pairs = offsets(target.positions())?.into_iter().zip(offsets(target.normals())?).take(count);
                let pairs = pairs.map(|pair| <[_; 2]>::from(pair).map(|offset| Vec3::from_slice(&offset) * MIRROR));
                by_point.shapes[index].0[0]
                    .offsets
                    .extend((first..).zip(pairs).filter(|(_, pair)| *pair != [Vec3::ZERO; 2]));
            }
            first += count as u32;
        }
        by_point.bones = skin.map_or(Some(Vec::new()), |skin| self.bones(&skin))?;
        corners.has(Attribute::Position).then_some(())?;
        if !corners.has(Attribute::Normal) {
            corners.calculate_normals(0.0);
        }
        if !has_tangents {
            corners.calculate_tangents();
        }
        Some(corners.weld(by_point))
    }

    fn bones(&self, skin: &gltf::Skin) -> Option<Vec<Bone>> {
        let accessor = skin.inverse_bind_matrices().filter(|accessor| accessor.dimensions() == Dimensions::Mat4);
        let poses = accessor.map_or(Some(Vec::new()), |accessor| self.values::<16>(&accessor))?;
        let mirror = Mat4::from_scale(MIRROR);
        let pose = |index: usize| {
            poses.get(index).map_or(Mat4::IDENTITY, |pose| Mat4::from_cols_array(&pose.map(|part| part as f32)))
        };
        Some(
            (0..skin.joints().count())
                .map(|index| Bone { name: String::new(), bind_pose: mirror * pose(index) * mirror })
                .collect(),
        )
    }
}

fn number(bytes: &[u8], kind: DataType, is_normalized: bool) -> f64 {
    let word: [u8; 4] = std::array::from_fn(|at| if at < kind.size() { bytes[at] } else { 0 });
    let (value, full) = match kind {
        DataType::I8 => (f64::from(word[0] as i8), 127.0),
        DataType::I16 => (f64::from(u32::from_le_bytes(word) as i16), 32767.0),
        DataType::U8 => (f64::from(word[0]), 255.0),
        DataType::U16 | DataType::U32 => (f64::from(u32::from_le_bytes(word)), 65535.0),
        DataType::F32 => (f64::from(f32::from_le_bytes(word)), 1.0),
    };
    if is_normalized { value / full } else { value }
}
