//! The six faces of a cube, from one picture.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, vec2};
use image::{DynamicImage, Rgba32FImage};
use rayon::prelude::*;
use shadelab_scene::cube_direction;

use super::import::{is_float, nearest_power_of_two};

/// The importer's numbers for two mappings. Any other is told by the picture's shape.
const MIRRORED_BALL: usize = 1;
const LATITUDE_LONGITUDE: usize = 2;

/// The columns and rows of each layout of whole faces, and the cells of +X, -X, +Y, -Y, +Z and -Z.
const LAYOUTS: [([u32; 2], [[u32; 2]; 6]); 4] = [
    ([4, 3], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]]),
    ([3, 4], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]]),
    ([6, 1], [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]]),
    ([1, 6], [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5]]),
];

pub fn faces(picture: &DynamicImage, mapping: usize, max_size: u32) -> Vec<DynamicImage> {
    let (width, height) = (picture.width(), picture.height());
    let layout = LAYOUTS.iter().find(|([columns, rows], _)| width * rows == height * columns && width >= *columns);
    if let Some(([columns, _], cells)) = layout.filter(|_| !matches!(mapping, MIRRORED_BALL | LATITUDE_LONGITUDE)) {
        let side = width / columns;
        let face = |&[column, row]: &[u32; 2]| {
            let face = picture.crop_imm(column * side, row * side, side, side);
            // At the foot of an upright cross, -Z is reached over the bottom, so it is upside down.
            if *columns == 3 && row == 3 { face.rotate180() } else { face }
        };
        return cells.iter().map(face).collect();
    }
    let is_ball = mapping == MIRRORED_BALL || (mapping != LATITUDE_LONGITUDE && width < height * 3 / 2);
    let side = nearest_power_of_two(if is_ball { height } else { height / 2 }).min(max_size).min(4096);
    let source = picture.to_rgba32f();
    let face = |face| {
        let floats = DynamicImage::from(Rgba32FImage::from_fn(side, side, |x, y| {
            let towards = cube_direction(face, (vec2(x as f32, y as f32) + 0.5) / side as f32);
            sample(&source, if is_ball { on_ball(towards) } else { on_panorama(towards) }).to_array().into()
        }));
        if is_float(picture) { floats } else { floats.into_rgba8().into() }
    };
    (0..6).into_par_iter().map(face).collect()
}

/// The middle of a panorama lies along +Z, and +X is to the right of it.
fn on_panorama(towards: Vec3) -> Vec2 {
    vec2(0.5 + libm::atan2f(towards.x, towards.z) / TAU, libm::acosf(towards.y.clamp(-1.0, 1.0)) / PI)
}

/// The middle of a ball mirrors +Z.
fn on_ball(towards: Vec3) -> Vec2 {
    let normal = (towards + Vec3::Z).normalize_or(Vec3::X);
    vec2(0.5 + normal.x / 2.0, 0.5 - normal.y / 2.0)
}

/// Bilinear, repeating across and clamped down.
fn sample(picture: &Rgba32FImage, at: Vec2) -> Vec4 {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let at = at * vec2(width as f32, height as f32) - 0.5;
    let (corner, weight) = (at.floor().as_ivec2(), at - at.floor());
    let texel = |x: i32, y: i32| Vec4::from(picture[(x.rem_euclid(width) as u32, y.clamp(0, height - 1) as u32)].0);
    let row = |y| texel(corner.x, y).lerp(texel(corner.x + 1, y), weight.x);
    row(corner.y).lerp(row(corner.y + 1), weight.y)
}
