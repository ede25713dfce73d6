//! The shapes of Unity's built-in meshes.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_4, PI, TAU};
use std::sync::{Arc, OnceLock};

use glam::{IVec3, Vec2, Vec3};
use shadelab_device::{Attribute, Mesh};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Primitive {
    Sphere,
    Cube,
    Plane,
    Quad,
    Cylinder,
    Capsule,
}

/// The directions of u and v on each face of Unity's cube. The face's normal is v × u.
const CUBE_FACES: [[IVec3; 2]; 6] = [
    [IVec3::Z, IVec3::Y],
    [IVec3::NEG_Z, IVec3::Y],
    [IVec3::NEG_X, IVec3::NEG_Z],
    [IVec3::NEG_X, IVec3::Z],
    [IVec3::NEG_X, IVec3::Y],
    [IVec3::NEG_X, IVec3::NEG_Y],
];
const CYLINDER_SIDES: u32 = 20;
/// How many cells lie between the centre and the edge of each face of the cube that a sphere is made from.
const SPHERE_REACH: i32 = 4;
const RADIUS: f32 = 0.5;

impl Primitive {
    pub(crate) const WORDS: &[(&str, Self)] = &[
        ("sphere", Self::Sphere),
        ("cube", Self::Cube),
        ("plane", Self::Plane),
        ("quad", Self::Quad),
        ("cylinder", Self::Cylinder),
        ("capsule", Self::Capsule),
    ];

    /// Each is built only once.
    pub fn mesh(self) -> &'static Arc<Mesh> {
        static MESHES: [OnceLock<Arc<Mesh>>; Primitive::WORDS.len()] = [const { OnceLock::new() }; _];
        MESHES[self as usize].get_or_init(|| Arc::new(self.build()))
    }

    fn build(self) -> Mesh {
        let mut builder = Builder::default();
        match self {
            Self::Quad => builder.square([Vec3::X, Vec3::Y], 0.0, 1.0, 1),
            Self::Plane => builder.square([Vec3::NEG_X, Vec3::NEG_Z], 0.0, 10.0, 10),
            Self::Cube => {
                for axes in CUBE_FACES {
                    builder.square(axes.map(|axis| axis.as_vec3()), 0.5, 1.0, 1);
                }
            }
            Self::Cylinder => builder.cylinder(),
            Self::Sphere => builder.rounded(sphere_triangles(), 0.5, |at| 0.5 + libm::asinf(at.y / RADIUS) / PI),
            Self::Capsule => builder.rounded(capsule_triangles(), 0.0, |at| (at.y + 1.0) / 2.0),
        }
        builder.finish()
    }
}

struct Vertex {
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    uv: Vec2,
}

#[derive(Default)]
struct Builder {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl Builder {
    fn push(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    /// A sheet of cells over the whole of UV space.
    fn grid(&mut self, [columns, rows]: [u32; 2], vertex_at: impl Fn(Vec2) -> Vertex) {
        for row in 0..=rows {
            for column in 0..=columns {
                let here = self.push(vertex_at(Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32)));
                if row > 0 && column > 0 {
                    let below = here - columns - 1;
                    self.triangles.extend([[below - 1, here - 1, here], [below - 1, here, below]]);
                }
            }
        }
    }

    /// A flat square whose centre lies `distance` along its normal.
    fn square(&mut self, [u, v]: [Vec3; 2], distance: f32, side: f32, cells: u32) {
        let normal = v.cross(u);
        self.grid([cells; 2], |uv| {
            let position = normal * distance + (u * (uv.x - 0.5) + v * (uv.y - 0.5)) * side;
            Vertex { position, normal, tangent: u, uv }
        });
    }

    fn cylinder(&mut self) {
        let rim = |side: f32| outward(side / CYLINDER_SIDES as f32);
        // The texture goes round twice.
        let half = CYLINDER_SIDES / 2;
        for lap in [0.0, 1.0] {
            self.grid([half, 1], |uv| {
                let normal = rim(((lap + uv.x) * half as f32).round());
                let position = (normal * RADIUS).with_y(2.0 * uv.y - 1.0);
                Vertex { position, normal, tangent: normal.cross(Vec3::Y), uv }
            });
        }
        for y in [1.0, -1.0] {
            let (normal, tangent) = (Vec3::Y * y, Vec3::NEG_X * y);
            let vertex = |offset: Vec3| Vertex {
                position: normal + offset,
                normal,
                tangent,
                uv: Vec2::new(offset.dot(tangent), -offset.z) + 0.5,
            };
            let centre = self.push(vertex(Vec3::ZERO));
            for side in 0..=CYLINDER_SIDES {
                self.push(vertex(rim(side as f32) * RADIUS));
            }
            for first in centre + 1..=centre + CYLINDER_SIDES {
                self.triangles.push(if y > 0.0 { [centre, first + 1, first] } else { [centre, first, first + 1] });
            }
        }
    }

    /// A sphere or capsule, whose u goes once round Y. A corner gets one vertex for each u that its triangles need.
    fn rounded(&mut self, triangles: Vec<[Corner; 3]>, u_at_x: f32, v_at: fn(Vec3) -> f32) {
        let u_towards = |direction: Vec3| (libm::atan2f(direction.z, direction.x) / TAU + u_at_x).rem_euclid(1.0);
        let mut indices = HashMap::with_capacity(triangles.len());
        for corners in triangles {
            let middle_u = u_towards(corners.iter().map(|corner| corner.on_cube.as_vec3()).sum());
            let triangle = corners.map(|corner| {
                let normal = corner
                    .on_cube
                    .as_vec3()
                    .map(|cells| libm::tanf(cells / SPHERE_REACH as f32 * FRAC_PI_4))
                    .normalize();
                let is_pole = corner.on_cube.with_y(0) == IVec3::ZERO;
                let u = if is_pole { middle_u } else { u_towards(normal) };
                // On the seam, u is 0 for the triangles of one side and 1 for the other's.
                let u = u + (middle_u - u).round();
                *indices.entry((corner, u.to_bits())).or_insert_with(|| {
                    let position = (normal + Vec3::Y * corner.lift as f32) * RADIUS;
                    let tangent = outward(u - u_at_x).cross(Vec3::Y);
                    self.push(Vertex { position, normal, tangent, uv: Vec2::new(u, v_at(position)) })
                })
            });
            self.triangles.push(triangle);
        }
    }

    fn finish(self) -> Mesh {
        let column = |value: fn(&Vertex) -> [f32; 4]| self.vertices.iter().map(value).collect();
        let attributes = vec![
            (Attribute::Position, column(|vertex| vertex.position.extend(1.0).into())),
            (Attribute::Normal, column(|vertex| vertex.normal.extend(1.0).into())),
            (Attribute::Tangent, column(|vertex| vertex.tangent.extend(-1.0).into())),
            (Attribute::TexCoord(0), column(|vertex| [vertex.uv.x, vertex.uv.y, 0.0, 1.0])),
        ];
        Mesh { attributes, indices: self.triangles.into_flattened() }
    }
}

/// The level direction that is `turns` round from +X towards +Z. Whole turns drop out, so seams close exactly.
fn outward(turns: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(turns.rem_euclid(1.0) * TAU);
    Vec3::new(cos, 0.0, sin)
}

/// A point of a sphere or capsule, in whole numbers so that neighbouring triangles agree on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Corner {
    /// In cells from the centre of the cube. On the sphere, each cell spans the same angle.
    on_cube: IVec3,
    /// How many radii it is moved up.
    lift: i32,
}

fn sphere_triangles() -> Vec<[Corner; 3]> {
    let mut triangles = Vec::new();
    for [u, v] in CUBE_FACES {
        let centre = v.cross(u) * SPHERE_REACH;
        // Face by quarters, so that diagonals fan out from the centre and the mesh is symmetric.
        for [u, v] in [[u, v], [v, -u], [-u, -v], [-v, u]] {
            for cell in 0..SPHERE_REACH * SPHERE_REACH {
                let inner = centre + u * (cell % SPHERE_REACH) + v * (cell / SPHERE_REACH);
                let halves = [[inner, inner + v, inner + u + v], [inner, inner + u + v, inner + u]];
                triangles.extend(halves.map(|half| half.map(|on_cube| Corner { on_cube, lift: 0 })));
            }
        }
    }
    triangles
}

/// A sphere pulled apart at the equator, with a band between the halves.
fn capsule_triangles() -> Vec<[Corner; 3]> {
    let mut triangles = Vec::new();
    for corners in sphere_triangles() {
        let lift = corners.iter().map(|corner| corner.on_cube.y).sum::<i32>().signum();
        let [a, b, c] = corners.map(|corner| Corner { lift, ..corner });
        triangles.push([a, b, c]);
        for [from, to] in [[a, b], [b, c], [c, a]] {
            // Each half adds one triangle of each of the band's quads.
            if from.on_cube.y == 0 && to.on_cube.y == 0 {
                triangles.push([to, from, Corner { lift: -lift, ..from }]);
            }
        }
    }
    triangles
}
