//! FBX and OBJ.

use std::path::Path;
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, quat, vec3};
use rustc_hash::FxHashMap;
use shadelab_device::Attribute;
use shadelab_scene::Transform;
use shadelab_source::extension;

use super::corners::Corners;
use super::{DEFAULT_SAMPLING, Model, Opacity, Part, Picture, Surface, mirrored, setting};
use crate::Assets;
use crate::geometry::{BlendShape, Bone, Frame, Geometry, strongest};
use crate::node::Node;

/// The importer's numbers for where normals and tangents come from.
const IMPORT: usize = 0;
const NONE: usize = 2;
const MAX_NODE_DEPTH: u32 = 1024;

pub fn read(assets: &Assets, path: &Path, bytes: &[u8], settings: &Node) -> Result<Model, String> {
    let is_obj = extension(path) == "obj";
    let library = is_obj.then(|| material_library(assets, path, bytes)).flatten().unwrap_or_default();
    let options = ufbx::LoadOpts {
        ignore_animation: true,
        file_format: if is_obj { ufbx::FileFormat::Obj } else { ufbx::FileFormat::Fbx },
        obj_mtl_data: library.as_slice().into(),
        obj_merge_objects: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        pivot_handling: ufbx::PivotHandling::AdjustToRotationPivot,
        inherit_mode_handling: ufbx::InheritModeHandling::CompensateNoFallback,
        node_depth_limit: MAX_NODE_DEPTH,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| error.description.to_string())?;
    // Unity 4 had no such setting, and ignored the file's unit.
    let uses_unit = !is_obj && (settings.is_null() || setting(settings, "useFileScale").is_on());
    let unit = if uses_unit { scene.settings.unit_meters as f32 } else { 1.0 };
    let scale = unit * setting(settings, "globalScale").number().filter(|&scale| scale > 0.0).unwrap_or(1.0);

    // A file's only top object becomes the root.
    let keeps_root = is_obj || scene.root_node.children.len() != 1 || setting(settings, "preserveHierarchy").is_on();
    let mut nodes: Vec<&ufbx::Node> =
        scene.nodes.iter().map(|node| &**node).filter(|node| keeps_root || !node.is_root).collect();
    nodes.sort_by_key(|node| node.node_depth);
    let numbers: FxHashMap<_, _> =
        nodes.iter().enumerate().map(|(number, node)| (node.element.typed_id, number)).collect();
    let number = |node: &Option<ufbx::Ref<ufbx::Node>>| numbers.get(&node.as_ref()?.element.typed_id).copied();
    let mut contents = FxHashMap::default();
    let surfaces = scene.materials.iter().map(|material| surface(material, &mut contents)).collect();
    let mut model = Model { surfaces, ..Model::default() };
    let mut made = FxHashMap::default();
    for node in nodes {
        let ufbx::Transform { translation, rotation, scale: stretch } = node.local_transform;
        let rotation = quat(rotation.x as f32, rotation.y as f32, rotation.z as f32, rotation.w as f32);
        let mut part = Part {
            name: if is_obj && node.element.name.is_empty() { "default".into() } else { node.element.name.to_string() },
            parent: number(&node.parent),
            transform: mirrored(Transform { position: vector(translation) * scale, rotation, scale: vector(stretch) }),
            is_hidden: !node.visible && (settings.is_null() || setting(settings, "importVisibility").is_on()),
            ..Part::default()
        };
        if let Some(mesh) = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0) {
            let to_unity = Mat4::from_scale(vec3(-scale, scale, scale));
            let pivot = matrix(&node.geometry_to_node);
            part.mesh = Some(
                *made.entry((mesh.element.typed_id, pivot.to_cols_array().map(f32::to_bits))).or_insert_with(|| {
                    model.meshes.push((part.name.clone(), geometry(mesh, to_unity, pivot, settings)));
                    model.meshes.len() - 1
                }),
            );
            let surface =
                |part: &ufbx::MeshPart| Some(node.materials.get(part.index as usize)?.element.typed_id as usize);
            part.surfaces = submeshes(mesh).map(surface).collect();
            part.bones = clusters(mesh).map(|cluster| number(&cluster.bone_node)).collect();
            let has_weights = settings.is_null() || setting(settings, "importBlendShapeDeformPercent").is_on();
            part.shape_weights =
                channels(mesh).map(|channel| if has_weights { channel.weight as f32 * 100.0 } else { 0.0 }).collect();
        }
        model.parts.push(part);
    }
    Ok(model)
}

fn material_library(assets: &Assets, path: &Path, obj: &[u8]) -> Option<Vec<u8>> {
    let name = obj.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(b"mtllib "))?;
    let library = path.parent()?.join(String::from_utf8_lossy(name.trim_ascii()).replace('\\', "/"));
    (shadelab_source::extension(&library) == "mtl").then(|| assets.read(&library).ok())?
}

fn vector(value: ufbx::Vec3) -> Vec3 {
    vec3(value.x as f32, value.y as f32, value.z as f32)
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    Mat4::from_cols_array_2d(&columns.map(|column| column.map(|value| value as f32)))
}

/// In the order that faces first use their materials, as in Unity.
fn submeshes(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::MeshPart> {
    mesh.material_part_usage_order
        .iter()
        .map(|&index| &mesh.material_parts[index as usize])
        .filter(|part| part.num_triangles > 0)
}

fn clusters(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::SkinCluster> {
    mesh.skin_deformers.iter().take(1).flat_map(|skin| skin.clusters.iter()).map(|cluster| &**cluster)
}

fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()).map(|channel| &**channel)
}

/// `pivot` is from the mesh's space to its object's, which Unity bakes into the vertices.
fn geometry(mesh: &ufbx::Mesh, to_unity: Mat4, pivot: Mat4, settings: &Node) -> Geometry {
    let baked = to_unity * pivot;
    let for_normals = Mat3::from_mat4(baked).inverse().transpose();
    let (mut corners, mut indices, mut face_indices) = (Corners::default(), Vec::new(), Vec::new());
    for part in submeshes(mesh) {
        let before = indices.len();
        for &face in part.face_indices.iter() {
            let count = ufbx::triangulate_face_vec(&mut face_indices, mesh, mesh.faces[face as usize]);
            let triangles = face_indices.as_chunks().0.iter().take(count as usize);
            indices
                .extend(triangles.flat_map(|&[a, b, c]| if baked.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }));
        }
        corners.submeshes.push((indices.len() - before) / 3);
    }
    corners.points = indices.iter().map(|&index| mesh.vertex_indices[index as usize]).collect();
    let column =
        |value: &dyn Fn(usize) -> [f32; 4]| indices.iter().map(|&index| value(index as usize)).collect::<Vec<_>>();
    let position = |index| baked.transform_point3(vector(mesh.vertex_position[index])).extend(1.0).into();
    corners.attributes.push((Attribute::Position, column(&position)));
    let mut sets: Vec<_> = mesh.uv_sets.iter().map(|set| &set.vertex_uv).filter(|uvs| uvs.exists).take(8).collect();
    if setting(settings, "swapUVChannels").is_on() && sets.len() > 1 {
        sets.swap(0, 1);
    }
    for (set, uvs) in (0..).zip(sets) {
        corners
            .attributes
            .push((Attribute::TexCoord(set), column(&|index| [uvs[index].x as f32, uvs[index].y as f32, 0.0, 1.0])));
    }
    if mesh.vertex_color.exists {
        let color = |ufbx::Vec4 { x, y, z, w }| [x, y, z, w].map(|channel| channel as f32);
        corners.attributes.push((Attribute::Color, column(&|index| color(mesh.vertex_color[index]))));
    }
    match setting(settings, "normalImportMode").count() {
        NONE => {}
        IMPORT if mesh.vertex_normal.exists => {
            let normal =
                |index| (for_normals * vector(mesh.vertex_normal[index])).normalize_or_zero().extend(1.0).into();
            corners.attributes.push((Attribute::Normal, column(&normal)));
        }
        _ => corners.calculate_normals(setting(settings, "normalSmoothAngle").number().unwrap_or(60.0)),
    }
    match setting(settings, "tangentImportMode").integer().map(|mode| mode as usize) {
        Some(NONE) => {}
        Some(IMPORT) if mesh.vertex_tangent.exists && mesh.vertex_bitangent.exists && mesh.vertex_normal.exists => {
            let tangent = |index| {
                let [along, across] = [&mesh.vertex_tangent, &mesh.vertex_bitangent]
                    .map(|axes| baked.transform_vector3(vector(axes[index])));
                let side = (for_normals * vector(mesh.vertex_normal[index])).cross(along).dot(across);
                along.normalize_or_zero().extend(side.signum()).into()
            };
            corners.attributes.push((Attribute::Tangent, column(&tangent)));
        }
        _ => corners.calculate_tangents(),
    }
    corners.weld(deformers(mesh, to_unity, baked, settings))
}

fn deformers(mesh: &ufbx::Mesh, to_unity: Mat4, baked: Mat4, settings: &Node) -> Geometry {
    let bone = |cluster: &ufbx::SkinCluster| Bone {
        name: cluster.bone_node.as_ref().map(|node| node.element.name.to_string()).unwrap_or_default(),
        bind_pose: to_unity * matrix(&cluster.geometry_to_bone) * baked.inverse(),
    };
    let influences = mesh.skin_deformers.iter().take(1).flat_map(|skin| {
        skin.vertices.iter().map(|vertex| {
            let weights = skin.weights.iter().skip(vertex.weight_begin as usize).take(vertex.num_weights as usize);
            strongest(weights.map(|weight| (weight.cluster_index, weight.weight as f32)))
        })
    });
    let frame = |key: &ufbx::BlendKeyframe| {
        let moved = key.shape.offset_vertices.iter().zip(key.shape.position_offsets.iter()).enumerate();
        let offsets = moved.map(|(index, (&point, &offset))| {
            let turn = key.shape.normal_offsets.get(index).map_or(Vec3::ZERO, |&turn| vector(turn));
            (
                point,
                [
                    baked.transform_vector3(vector(offset)),
                    baked.transform_vector3(turn).normalize_or_zero() * turn.length(),
                ],
            )
        });
        Frame { weight: key.target_weight as f32 * 100.0, offsets: offsets.collect() }
    };
    let channels = channels(mesh).filter(|_| !setting(settings, "importBlendShapes").is_off());
    Geometry {
        bones: clusters(mesh).map(bone).collect(),
        influences: influences.collect(),
        shapes: channels.map(|channel| BlendShape(channel.keyframes.iter().map(frame).collect())).collect(),
        ..Geometry::default()
    }
}

/// `contents` are the pictures that have been copied out, by where they lay.
fn surface(material: &ufbx::Material, contents: &mut FxHashMap<*const u8, Arc<[u8]>>) -> Surface {
    let mut picture = |map: &ufbx::MaterialMap| {
        let texture = map.texture.as_ref()?;
        let name = if texture.relative_filename.is_empty() { &texture.filename } else { &texture.relative_filename };
        let content = contents.entry(texture.content.as_ptr()).or_insert_with(|| texture.content[..].into());
        Some(Picture { name: name.to_string(), content: content.clone(), sampling: DEFAULT_SAMPLING })
    };
    let (diffuse, albedo) = (&material.fbx.diffuse_color, picture(&material.fbx.diffuse_color));
    let ufbx::Vec4 { x, y, z, .. } = diffuse.value_vec4;
    Surface {
        name: material.element.name.to_string(),
        color: if diffuse.has_value && albedo.is_none() { [x as f32, y as f32, z as f32, 1.0] } else { [1.0; 4] },
        metallic: 0.0,
        smoothness: 0.5,
        opacity: Opacity::Opaque,
        albedo,
        normal_map: picture(&material.fbx.normal_map).or_else(|| picture(&material.fbx.bump)),
        tiling: Vec2::ONE,
        offset: Vec2::ZERO,
        left_out: Vec::new(),
    }
}
