//! From the corners of faces, as modelling tools keep them, to shared vertices with normals and tangents.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use bevy_mikktspace::TangentSpace;
use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashMap};
use shadelab_device::Attribute;

use crate::geometry::{BlendShape, Frame, Geometry};

/// A vertex with more faces than this round it is smoothed whole, whatever their angles.
const MAX_COMPARED_FACES: usize = 256;

/// Three corners for each triangle, in Unity's space and clockwise.
#[derive(Default)]
pub struct Corners {
    /// The point that each lies on. Skins and blend shapes are given for points.
    pub points: Vec<u32>,
    /// The first is the position.
    pub attributes: Vec<(Attribute, Vec<[f32; 4]>)>,
    /// How many triangles each submesh has.
    pub submeshes: Vec<usize>,
}

impl Corners {
    pub fn has(&self, wanted: Attribute) -> bool {
        self.column(wanted).is_some()
    }

    fn column(&self, wanted: Attribute) -> Option<&[[f32; 4]]> {
        self.attributes.iter().find(|(attribute, _)| *attribute == wanted).map(|(_, values)| &values[..])
    }

    /// Averages, by area and angle, the faces at a point that are within `degrees` of the corner's own.
    pub fn calculate_normals(&mut self, degrees: f32) {
        let positions = self.attributes[0].1.as_chunks::<3>().0.iter().map(|face| face.map(|at| Vec3::from_slice(&at)));
        let faces = positions.flat_map(|[a, b, c]| {
            let area = (b - a).cross(c - a);
            [(b - a, c - a), (c - b, a - b), (a - c, b - c)].map(|(first, second)| {
                (area.normalize_or_zero(), area * libm::atan2f(area.length(), first.dot(second)))
            })
        });
        let faces: Vec<_> = faces.collect();
        let mut order: Vec<_> = (0..self.points.len()).collect();
        order.sort_by_key(|&corner| self.points[corner]);
        let (mut normals, least) = (vec![[0.0; 4]; order.len()], libm::cosf(degrees.to_radians()) - 1e-4);
        for fan in order.chunk_by(|&first, &second| self.points[first] == self.points[second]) {
            let sum = |wanted: &dyn Fn(Vec3) -> bool| {
                fan.iter()
                    .map(|&other| faces[other])
                    .filter(|(normal, _)| wanted(*normal))
                    .map(|(_, weighted)| weighted)
                    .sum::<Vec3>()
            };
            let whole = (fan.len() > MAX_COMPARED_FACES).then(|| sum(&|_| true));
            for &corner in fan {
                let near = whole.unwrap_or_else(|| sum(&|normal| normal.dot(faces[corner].0) >= least));
                normals[corner] = near.normalize_or(Vec3::Y).extend(1.0).into();
            }
        }
        self.attributes.push((Attribute::Normal, normals));
    }

    /// By MikkTSpace, if there are normals and UVs.
    pub fn calculate_tangents(&mut self) {
        let (Some(normals), Some(uvs)) = (self.column(Attribute::Normal), self.column(Attribute::TexCoord(0))) else {
            return;
        };
        let tangents = vec![[1.0, 0.0, 0.0, 1.0]; normals.len()];
        let mut surface = Mikk { positions: &self.attributes[0].1, normals, uvs, tangents };
        if bevy_mikktspace::generate_tangents(&mut surface).is_ok() {
            let tangents = surface.tangents;
            self.attributes.push((Attribute::Tangent, tangents));
        }
    }

    /// Corners that agree in everything become one vertex. `by_point` has the bones, and the influences and blend shapes
    /// of the points.
    pub fn weld(self, by_point: Geometry) -> Geometry {
        let bits = |corner: usize| self.attributes.iter().map(move |(_, values)| values[corner].map(f32::to_bits));
        let (mut kept, mut seen) = (Vec::new(), FxHashMap::default());
        let mut vertex_of = |corner: usize| {
            let hash = bits(corner).fold(0, |hash, value| FxBuildHasher.hash_one((hash, value)));
            match seen.entry((self.points[corner], hash)) {
                Entry::Occupied(known) if bits(kept[*known.get()]).eq(bits(corner)) => *known.get() as u32,
                entry => {
                    entry.insert_entry(kept.len());
                    kept.push(corner);
                    kept.len() as u32 - 1
                }
            }
        };
        let vertices: Vec<_> = (0..self.points.len()).map(&mut vertex_of).collect();
        let mut triangles = vertices.as_chunks().0.iter().copied();
        let points = || kept.iter().map(|&corner| self.points[corner]);
        let frame = |frame: &Frame| {
            let moved: FxHashMap<_, _> = frame.offsets.iter().copied().collect();
            let offsets = (0..).zip(points()).filter_map(|(vertex, point)| Some((vertex, *moved.get(&point)?)));
            Frame { weight: frame.weight, offsets: offsets.collect() }
        };
        let influence = |point: u32| by_point.influences.get(point as usize).copied().unwrap_or_default();
        let pick = |values: &[[f32; 4]]| kept.iter().map(|&corner| values[corner]).collect();
        Geometry {
            attributes: self.attributes.iter().map(|(attribute, values)| (*attribute, pick(values))).collect(),
            submeshes: self.submeshes.iter().map(|&count| triangles.by_ref().take(count).collect()).collect(),
            influences: points().filter(|_| !by_point.bones.is_empty()).map(influence).collect(),
            shapes: by_point.shapes.iter().map(|shape| BlendShape(shape.0.iter().map(frame).collect())).collect(),
            bones: by_point.bones,
            bounds: None,
        }
    }
}

struct Mikk<'a> {
    positions: &'a [[f32; 4]],
    normals: &'a [[f32; 4]],
    uvs: &'a [[f32; 4]],
    tangents: Vec<[f32; 4]>,
}

/// MikkTSpace takes only finite numbers.
fn first_finite<const N: usize>(value: [f32; 4]) -> [f32; N] {
    std::array::from_fn(|index| if value[index].is_finite() { value[index] } else { 0.0 })
}

impl bevy_mikktspace::Geometry for Mikk<'_> {
    fn num_faces(&self) -> usize {
        self.positions.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        first_finite(self.positions[face * 3 + corner])
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        first_finite(self.normals[face * 3 + corner])
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        first_finite(self.uvs[face * 3 + corner])
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[face * 3 + corner] = space.unwrap_or_default().tangent_encoded();
    }
}
