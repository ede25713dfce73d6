//! Mesh, skinned mesh and sprite renderers.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_scene::{
    Camera, CastShadows, Material, MeshSource, Object, ProbeUsage, Projection, Submesh, Transform, Visibility, share,
};
use shadelab_source::Spanned;

use super::hierarchy::{Component, Hierarchy};
use super::sorting::sort;
use crate::file::Data;
use crate::geometry::Geometry;
use crate::guid::Kind;
use crate::importer::Key;
use crate::node::{Node, Reference};
use crate::settings::Settings;
use crate::{Importer, built_in, serialized_mesh};

pub struct Renderers<'a, 'b> {
    importer: &'a mut Importer<'b>,
    geometries: FxHashMap<Key, Option<Arc<Geometry>>>,
    meshes: FxHashMap<Key, Option<MeshSource>>,
}

impl<'a, 'b> Renderers<'a, 'b> {
    pub fn new(importer: &'a mut Importer<'b>) -> Self {
        Self { importer, geometries: FxHashMap::default(), meshes: FxHashMap::default() }
    }

    /// Without a camera, each LOD group shows its finest level.
    pub fn objects(&mut self, hierarchy: &Hierarchy, settings: &Settings, camera: Option<&Camera>) -> Vec<Object> {
        let shown = shown(hierarchy, camera.map(|camera| (camera, settings.lod_bias)));
        let mut objects: Vec<_> = shown.filter_map(|renderer| Some((renderer, self.object(renderer)?))).collect();
        self.importer.diagnostics.report(sort(hierarchy, settings, &mut objects));
        objects.into_iter().map(|(_, object)| object).collect()
    }

    /// The submeshes of all the renderers, moved to where they are in the world.
    pub fn in_one_space(&mut self, hierarchy: &Hierarchy) -> Vec<Submesh> {
        let placed = |(mesh, to_world): (MeshSource, Mat4)| {
            let parts = mesh.submeshes();
            let mut geometry = Geometry {
                attributes: parts.first().map(|first| first.mesh.attributes.clone()).unwrap_or_default(),
                submeshes: parts.iter().map(|part| part.triangles().to_vec()).collect(),
                ..Geometry::default()
            };
            geometry.transform(to_world);
            geometry.meshes()
        };
        shown(hierarchy, None).filter_map(|renderer| self.shape(renderer)).flat_map(placed).collect()
    }

    fn object(&mut self, renderer: Component) -> Option<Object> {
        let fields = renderer.fields;
        let ((mesh, to_world), sprite) = match renderer.class() {
            "SpriteRenderer" => {
                let (mesh, texture) = self.importer.sprite(fields)?;
                ((mesh, renderer.place.to_world), Some(texture))
            }
            _ => (self.shape(renderer)?, None),
        };
        let materials = fields["m_Materials"].items().iter().map(|material| self.importer.material(material));
        let mut materials: Vec<Material> = materials.collect::<Option<_>>().filter(|all: &Vec<_>| !all.is_empty())?;
        materials.iter_mut().for_each(|material| material.properties.extend(sprite.clone()));
        let casts = [CastShadows::Off, CastShadows::On, CastShadows::TwoSided, CastShadows::ShadowsOnly];
        let usages = [ProbeUsage::Off, ProbeUsage::Blend, ProbeUsage::BlendWithSkybox, ProbeUsage::Simple];
        let span = renderer.entry.span;
        Some(Object {
            span,
            mesh: Spanned { value: mesh.clone(), span },
            to_world,
            bounds: self.saved_bounds(renderer, &mesh, to_world),
            materials,
            visibility: Visibility {
                layer: renderer.owner["m_Layer"].count().min(31) as u8,
                cast_shadows: fields["m_CastShadows"].pick(&casts).unwrap_or(CastShadows::On),
                receive_shadows: !fields["m_ReceiveShadows"].is_off(),
            },
            reflection_probes: fields["m_ReflectionProbeUsage"].pick(&usages).unwrap_or(ProbeUsage::Blend),
            ..Object::new(mesh, Material::default())
        })
    }

    /// In the space that `to_world` leads from.
    fn saved_bounds(&self, renderer: Component, mesh: &MeshSource, to_world: Mat4) -> Option<[Vec3; 2]> {
        let fields = renderer.fields;
        if renderer.class() == "MeshRenderer" {
            let reference = renderer.sibling("MeshFilter")?.fields["m_Mesh"].reference()?;
            return self.geometries.get(&reference.key())?.as_ref()?.bounds;
        }
        if fields["m_UpdateWhenOffscreen"].is_on() || fields["m_DirtyAABB"].is_on() || fields["m_AABB"].is_null() {
            return None;
        }
        // A skinned mesh's are in the space of its root bone, with the scale.
        let from_root = to_world.inverse() * renderer.follow(&fields["m_RootBone"]).unwrap_or(renderer).place.to_world;
        let posed = mesh.submeshes().iter().map(Submesh::bounds).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let saved = serialized_mesh::bounds(&fields["m_AABB"], moved(posed, from_root.inverse()));
        Some(moved(saved, from_root)).filter(|corners| corners.iter().all(|corner| corner.is_finite()))
    }

    /// A renderer's mesh, and the way from there to the world.
    fn shape(&mut self, renderer: Component) -> Option<(MeshSource, Mat4)> {
        match renderer.class() {
            "MeshRenderer" => {
                let filter = renderer.sibling("MeshFilter")?;
                Some((self.mesh(filter.fields["m_Mesh"].reference()?)?, renderer.place.to_world))
            }
            "SkinnedMeshRenderer" => self.skinned(renderer),
            _ => None,
        }
    }

    fn skinned(&mut self, renderer: Component) -> Option<(MeshSource, Mat4)> {
        let reference = renderer.fields["m_Mesh"].reference()?;
        if reference.is_built_in() {
            return Some((self.mesh(reference)?, renderer.place.to_world));
        }
        let geometry = self.geometry(reference)?;
        let weights: Vec<_> = renderer.fields["m_BlendShapeWeights"]
            .items()
            .iter()
            .map(|weight| weight.number().unwrap_or(0.0))
            .collect();
        let listed: Vec<_> = renderer.fields["m_Bones"].items().iter().map(|bone| renderer.follow(bone)).collect();
        if listed.iter().all(Option::is_none) || geometry.bones.is_empty() {
            return Some((MeshSource::Memory(share(geometry.posed(&weights, &[]).meshes())), renderer.place.to_world));
        }
        // Unity skins into the space of the root bone, less its scale. A mirror stays, so that fronts stay fronts.
        let root = renderer.follow(&renderer.fields["m_RootBone"]).unwrap_or(renderer).place;
        let to_world = Transform { scale: root.signs, ..root.unscaled() }.matrix();
        let from_world = to_world.inverse();
        let poses = geometry.bones.iter().enumerate().map(|(index, bone)| {
            // Unity's importer may order a model's bones otherwise than the file does.
            let in_order = listed.get(index).copied().flatten();
            let named = in_order.iter().chain(listed.iter().flatten()).find(|own| own.name() == bone.name).copied();
            let unmoved = || renderer.place.to_world * bone.bind_pose.inverse();
            from_world * named.or(in_order).map_or_else(unmoved, |own| own.place.to_world)
        });
        Some((MeshSource::Memory(share(geometry.posed(&weights, &poses.collect::<Vec<_>>()).meshes())), to_world))
    }

    fn mesh(&mut self, reference: &Reference) -> Option<MeshSource> {
        if let Some(known) = self.meshes.get(&reference.key()) {
            return known.clone();
        }
        let mesh = match reference.guid {
            Some(guid) if guid.is_built_in() => {
                let primitive = built_in::mesh(reference.id)
                    .ok_or_else(|| built_in::left_out(reference.span, &format!("mesh {}", reference.id)));
                self.importer.diagnostics.report(primitive).map(MeshSource::Primitive)
            }
            _ => self.geometry(reference).map(|geometry| MeshSource::Memory(share(geometry.meshes()))),
        };
        self.meshes.insert(reference.key(), mesh.clone());
        mesh
    }

    fn geometry(&mut self, reference: &Reference) -> Option<Arc<Geometry>> {
        let load = || {
            let geometry = self.importer.assets.object(reference, Kind::Mesh).and_then(|object| match &object.data {
                Some(Data::Mesh(geometry)) => Ok(geometry.clone()),
                _ => serialized_mesh::read(&object).map(Arc::new),
            });
            self.importer.diagnostics.report(geometry).filter(|geometry| geometry.vertex_count() > 0)
        };
        self.geometries.entry(reference.key()).or_insert_with(load).clone()
    }
}

/// The box round a box that is transformed.
fn moved([low, high]: [Vec3; 2], matrix: Mat4) -> [Vec3; 2] {
    let (centre, extent) =
        (matrix.transform_point3(low.midpoint(high)), matrix.abs().transform_vector3(high - low) / 2.0);
    [centre - extent, centre + extent]
}

/// The renderers that are on, less those of LOD levels that a camera with a LOD bias does not pick.
fn shown<'a>(hierarchy: &'a Hierarchy, view: Option<(&Camera, f32)>) -> impl Iterator<Item = Component<'a>> + use<'a> {
    let mut hidden = FxHashSet::default();
    for group in hierarchy.components().filter(|group| group.class() == "LODGroup" && group.is_running()) {
        let height = view.map_or(f32::INFINITY, |(camera, bias)| height_on_screen(group, camera) * bias);
        let levels = group.fields["m_LODs"].items();
        let picked = levels.iter().find(|level| height >= level["screenRelativeHeight"].number().unwrap_or(0.0));
        let members = |level: &Node| -> Vec<_> {
            level["renderers"]
                .items()
                .iter()
                .filter_map(|member| Some(group.follow(&member["renderer"])?.index))
                .collect()
        };
        let kept = picked.map(members).unwrap_or_default();
        hidden.extend(levels.iter().flat_map(members).filter(|member| !kept.contains(member)));
    }
    let is_renderer = |class| matches!(class, "MeshRenderer" | "SkinnedMeshRenderer" | "SpriteRenderer");
    hierarchy
        .components()
        .filter(move |each| is_renderer(each.class()) && each.is_running() && !hidden.contains(&each.index))
}

/// As a fraction of the picture's height.
fn height_on_screen(group: Component, camera: &Camera) -> f32 {
    let to_world = group.place.to_world;
    let scale =
        [to_world.x_axis, to_world.y_axis, to_world.z_axis].map(|axis| axis.length()).into_iter().fold(0.0, f32::max);
    let distance = to_world
        .transform_point3(group.fields["m_LocalReferencePoint"].vec3(Vec3::ZERO))
        .distance(camera.transform.position);
    let half_view = match camera.projection {
        Projection::Perspective { fov } => distance * libm::tanf((fov / 2.0).to_radians()),
        Projection::Orthographic { size } => size,
    };
    group.fields["m_Size"].number().unwrap_or(1.0) * scale / (2.0 * half_view)
}
