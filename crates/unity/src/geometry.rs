//! A mesh as Unity holds it, and posing it with bones and blend shapes.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec3, Vec4};
use shadelab_device::{Attribute, Mesh};
use shadelab_scene::Submesh;

#[derive(Clone, Default)]
pub struct Geometry {
    /// Each has a value for every vertex.
    pub attributes: Vec<(Attribute, Vec<[f32; 4]>)>,
    pub submeshes: Vec<Vec<[u32; 3]>>,
    pub bones: Vec<Bone>,
    /// One for each vertex, or none.
    pub influences: Vec<Influences>,
    pub shapes: Vec<BlendShape>,
    /// Those that are saved with it.
    pub bounds: Option<[Vec3; 2]>,
}

#[derive(Clone)]
pub struct Bone {
    /// Empty if it is not known.
    pub name: String,
    /// From the mesh's space to the bone's.
    pub bind_pose: Mat4,
}

/// Bones and their weights.
pub type Influences = [(u32, f32); 4];

/// Its frames, by rising weight.
#[derive(Clone, Default)]
pub struct BlendShape(pub Vec<Frame>);

#[derive(Clone)]
pub struct Frame {
    /// Out of 100.
    pub weight: f32,
    /// A vertex, and what is added to its position and its normal.
    pub offsets: Vec<(u32, [Vec3; 2])>,
}

/// The four strongest, scaled to add up to 1, as Unity keeps them.
pub fn strongest(all: impl Iterator<Item = (u32, f32)>) -> Influences {
    let mut kept = [(0, 0.0); 4];
    for influence in all.filter(|(_, weight)| weight.is_finite()) {
        if influence.1 > kept[3].1 {
            kept[3] = influence;
            kept.sort_by(|(_, first), (_, second)| f32::total_cmp(second, first));
        }
    }
    let sum: f32 = kept.iter().map(|(_, weight)| weight).sum();
    kept.map(|(bone, weight)| (bone, if sum > 0.0 { weight / sum } else { 0.0 }))
}

impl BlendShape {
    /// How much of which frames a weight takes.
    fn mix(&self, weight: f32) -> impl Iterator<Item = (&Frame, f32)> {
        let next = self.0.partition_point(|frame| frame.weight < weight).min(self.0.len().saturating_sub(1));
        let (before, after) = (next.checked_sub(1).map(|index| &self.0[index]), self.0.get(next));
        let start = before.map_or(0.0, |frame| frame.weight);
        let part =
            after.map(|frame| (weight - start) / (frame.weight - start)).filter(|part| part.is_finite()).unwrap_or(0.0);
        before.map(|frame| (frame, 1.0 - part)).into_iter().chain(after.map(|frame| (frame, part)))
    }
}

impl Geometry {
    pub fn vertex_count(&self) -> usize {
        self.attributes.first().map_or(0, |(_, values)| values.len())
    }

    /// `bones` gives, for each bone, the way from its space to that of the result.
    pub fn posed(&self, shape_weights: &[f32], bones: &[Mat4]) -> Self {
        let mut posed =
            Self { attributes: self.attributes.clone(), submeshes: self.submeshes.clone(), ..Self::default() };
        let frames = self.shapes.iter().zip(shape_weights).filter(|(_, weight)| **weight != 0.0);
        for (frame, part) in frames.flat_map(|(shape, &weight)| shape.mix(weight)) {
            for (attribute, values) in &mut posed.attributes {
                let Some(which) = [Attribute::Position, Attribute::Normal].iter().position(|own| own == attribute)
                else {
                    continue;
                };
                for (vertex, offsets) in &frame.offsets {
                    if let Some(value) = values.get_mut(*vertex as usize) {
                        *value = (Vec4::from(*value) + (offsets[which] * part).extend(0.0)).into();
                    }
                }
            }
        }
        if !bones.is_empty() && !self.influences.is_empty() {
            let skins: Vec<_> = bones.iter().zip(&self.bones).map(|(pose, bone)| *pose * bone.bind_pose).collect();
            let blend = |influences: &Influences| {
                let weighted =
                    influences.iter().filter_map(|&(bone, weight)| Some(*skins.get(bone as usize)? * weight));
                // A vertex that no bone holds goes with the first.
                Some(weighted.sum::<Mat4>())
                    .filter(|sum| sum.w_axis.w > 0.0)
                    .or(skins.first().copied())
                    .unwrap_or_default()
            };
            let matrices: Vec<_> = self.influences.iter().map(blend).collect();
            posed.move_vertices(|vertex| matrices[vertex], |vertex| Mat3::from_mat4(matrices[vertex]));
        }
        posed
    }

    /// Moves it rigidly or not; a mirror keeps the triangles facing outwards.
    pub fn transform(&mut self, matrix: Mat4) {
        let for_normals = Mat3::from_mat4(matrix).inverse().transpose();
        self.move_vertices(|_| matrix, |_| for_normals);
        if matrix.determinant() < 0.0 {
            self.submeshes.iter_mut().flatten().for_each(|triangle| triangle.swap(1, 2));
            let tangents = self.attributes.iter_mut().filter(|(attribute, _)| *attribute == Attribute::Tangent);
            tangents.flat_map(|(_, values)| values).for_each(|tangent| tangent[3] = -tangent[3]);
        }
    }

    fn move_vertices(&mut self, matrix: impl Fn(usize) -> Mat4, for_normals: impl Fn(usize) -> Mat3) {
        for (attribute, values) in &mut self.attributes {
            for (vertex, value) in values.iter_mut().enumerate() {
                let old = Vec3::from_slice(value);
                let new = match attribute {
                    Attribute::Position => matrix(vertex).transform_point3(old),
                    Attribute::Normal => (for_normals(vertex) * old).normalize_or_zero(),
                    Attribute::Tangent => matrix(vertex).transform_vector3(old).normalize_or_zero(),
                    _ => break,
                };
                new.write_to_slice(value);
            }
        }
    }

    pub fn meshes(&self) -> Vec<Submesh> {
        let indices = self.submeshes.iter().flatten().flatten().copied().collect();
        let (mesh, mut end) = (Arc::new(Mesh { attributes: self.attributes.clone(), indices }), 0);
        let submesh = |triangles: &Vec<[u32; 3]>| {
            let start = end;
            end += 3 * triangles.len() as u32;
            Submesh { mesh: mesh.clone(), indices: start..end }
        };
        self.submeshes.iter().map(submesh).collect()
    }
}

/// One mesh of several, each taken once. An attribute that only some have takes Unity's default in the rest.
pub fn merge(submeshes: &[Submesh]) -> Mesh {
    let mut parts: Vec<_> = submeshes.iter().map(|submesh| &submesh.mesh).collect();
    parts.dedup_by(|first, second| Arc::ptr_eq(first, second));
    let mut kinds: Vec<_> = parts.iter().flat_map(|part| &part.attributes).map(|(attribute, _)| *attribute).collect();
    kinds.sort();
    kinds.dedup();
    let column = |attribute| {
        parts.iter().flat_map(move |part| part.values(attribute).iter().copied().cycle().take(part.vertex_count()))
    };
    let mut whole = Mesh {
        attributes: kinds.into_iter().map(|kind| (kind, column(kind).collect())).collect(),
        indices: Vec::new(),
    };
    let mut first = 0;
    for part in parts {
        whole.indices.extend(part.indices.iter().map(|vertex| first + vertex));
        first += part.vertex_count() as u32;
    }
    whole
}
