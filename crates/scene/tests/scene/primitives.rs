use std::collections::HashMap;
use std::f32::consts::PI;

use glam::{Vec3, Vec4};
use shadelab_device::{Attribute, Mesh};
use shadelab_scene::Primitive::{self, *};

const ALL: [Primitive; 6] = [Sphere, Cube, Plane, Quad, Cylinder, Capsule];

fn vector(mesh: &Mesh, attribute: Attribute, index: u32) -> Vec3 {
    Vec4::from(mesh.values(attribute)[index as usize]).truncate()
}

#[test]
fn sizes_and_counts_are_unitys() {
    for (primitive, vertices, triangles, extent) in [
        (Cube, 24, 12, [0.5, 0.5, 0.5]),
        (Plane, 121, 200, [5.0, 0.0, 5.0]),
        (Quad, 4, 2, [0.5, 0.5, 0.0]),
        (Cylinder, 88, 80, [0.5, 1.0, 0.5]),
        // 6 * 64 + 2 points, 15 more on the seam and 7 more at each pole. The capsule has a second equator of 33.
        (Sphere, 415, 768, [0.5, 0.5, 0.5]),
        (Capsule, 448, 832, [0.5, 1.0, 0.5]),
    ] {
        let mesh = primitive.mesh();
        assert_eq!((mesh.vertex_count(), mesh.triangles().len()), (vertices, triangles), "{primitive:?}");
        assert_eq!(mesh.bounds(), [extent.map(|side: f32| -side), extent], "{primitive:?}");
        let last_components = mesh.attributes.iter().map(|(attribute, values)| (*attribute, values[0][3]));
        let expected = [
            (Attribute::Position, 1.0),
            (Attribute::Normal, 1.0),
            (Attribute::Tangent, -1.0),
            (Attribute::TexCoord(0), 1.0),
        ];
        assert!(last_components.eq(expected));
    }
}

#[test]
fn triangles_face_along_their_normals_with_tangents_along_u() {
    for primitive in ALL {
        let mesh = primitive.mesh();
        for &[a, b, c] in mesh.triangles() {
            let edges = |attribute| [b, c].map(|end| vector(mesh, attribute, end) - vector(mesh, attribute, a));
            let ([ab, ac], [uv_ab, uv_ac]) = (edges(Attribute::Position), edges(Attribute::TexCoord(0)));
            let uv_area = uv_ab.cross(uv_ac).z;
            assert!(uv_area < 0.0, "{primitive:?} has a mirrored texture");
            let along_u = ((ab * uv_ac.y - ac * uv_ab.y) / uv_area).normalize();
            for corner in [a, b, c] {
                let [normal, tangent] =
                    [Attribute::Normal, Attribute::Tangent].map(|which| vector(mesh, which, corner));
                assert!(normal.is_normalized() && tangent.is_normalized() && normal.dot(tangent).abs() < 1e-5);
                assert!(ab.cross(ac).normalize().dot(normal) > 0.95, "{primitive:?}");
                assert!(along_u.dot(tangent) > 0.7, "{primitive:?}");
            }
        }
    }
}

#[test]
fn solids_have_no_cracks() {
    for primitive in [Sphere, Cube, Cylinder, Capsule] {
        let mesh = primitive.mesh();
        let mut edges = HashMap::new();
        for triangle in mesh.triangles() {
            // Adding zero makes -0 and 0 the same bits.
            let [a, b, c] =
                triangle.map(|at| (vector(mesh, Attribute::Position, at) + 0.0).to_array().map(f32::to_bits));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *edges.entry((from.min(to), from.max(to))).or_insert(0) += 1;
            }
        }
        assert!(edges.values().all(|&uses| uses == 2), "{primitive:?}");
    }
}

#[test]
fn uvs_lie_as_on_unitys_meshes() {
    let diagonal = 0.5 * (PI / 4.0).sin();
    type Uvs = &'static [[f32; 2]];
    let cases: &[(Primitive, [f32; 3], Vec3, Uvs)] = &[
        (Quad, [0.5, -0.5, 0.0], Vec3::NEG_Z, &[[1.0, 0.0]]),
        (Plane, [3.0, 0.0, -4.0], Vec3::Y, &[[0.2, 0.9]]),
        (Cube, [0.5, 0.5, 0.5], Vec3::X, &[[1.0, 1.0]]),
        (Cube, [0.5, 0.5, 0.5], Vec3::Y, &[[0.0, 0.0]]),
        (Cube, [0.5, 0.5, 0.5], Vec3::Z, &[[0.0, 1.0]]),
        (Cube, [-0.5, -0.5, -0.5], Vec3::NEG_X, &[[1.0, 0.0]]),
        (Cube, [-0.5, -0.5, -0.5], Vec3::NEG_Y, &[[1.0, 0.0]]),
        (Cube, [-0.5, -0.5, -0.5], Vec3::NEG_Z, &[[1.0, 1.0]]),
        (Cylinder, [0.0, 1.0, -0.5], Vec3::NEG_Z, &[[0.5, 1.0]]),
        (Cylinder, [-0.5, 1.0, 0.0], Vec3::Y, &[[1.0, 0.5]]),
        (Cylinder, [-0.5, -1.0, 0.0], Vec3::NEG_Y, &[[0.0, 0.5]]),
        (Sphere, [0.0, 0.0, -0.5], Vec3::NEG_Z, &[[0.25, 0.5]]),
        (Sphere, [diagonal, diagonal, 0.0], Vec3::new(1.0, 1.0, 0.0), &[[0.5, 0.75]]),
        (Sphere, [-0.5, 0.0, 0.0], Vec3::NEG_X, &[[0.0, 0.5], [1.0, 0.5]]),
        (Capsule, [0.0, 0.5, 0.5], Vec3::Z, &[[0.25, 0.75]]),
    ];
    for &(primitive, position, normal, expected) in cases {
        let mesh = primitive.mesh();
        let is = |attribute, index, value| vector(mesh, attribute, index).abs_diff_eq(value, 1e-5);
        let here = Vec::from_iter((0..mesh.vertex_count() as u32).filter(|&index| {
            is(Attribute::Position, index, position.into()) && is(Attribute::Normal, index, normal.normalize())
        }));
        assert_eq!(here.len(), expected.len(), "{primitive:?} at {position:?}");
        for &[u, v] in expected {
            let found = here.iter().any(|&index| is(Attribute::TexCoord(0), index, Vec3::new(u, v, 0.0)));
            assert!(found, "{primitive:?} at {position:?}");
        }
    }
}
