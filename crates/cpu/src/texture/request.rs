//! From a read's operands to the place and mip level that it samples.

use shadelab_ir::{Level, TextureOp};

use super::cube;
use super::read::Reader;
use crate::kernel::{Operand, TextureStep};
use crate::simd::*;

pub type Vector<S> = [F<S>; 3];

/// The operands of one vector, taken in order.
pub struct Operands<'a> {
    rest: std::slice::Iter<'a, Operand>,
    frame: &'a [Lanes],
    vector: usize,
}

impl<'a> Operands<'a> {
    #[inline(always)]
    pub fn new(step: &'a TextureStep, frame: &'a [Lanes], vector: usize) -> Self {
        Self { rest: step.operands.iter(), frame, vector }
    }

    #[inline(always)]
    pub fn one(&mut self) -> Lanes {
        self.rest.next().map_or(Lanes::default(), |operand| self.frame[operand.at(self.vector)])
    }

    /// `count` floats, and zeros after them.
    #[inline(always)]
    fn floats<S: Simd>(&mut self, simd: S, count: usize) -> [F<S>; 3] {
        let mut floats = [F::splat(simd, 0.0); 3];
        for float in &mut floats[..count] {
            *float = self.one().floats(simd);
        }
        floats
    }
}

/// What a shader asks of a sampler. An operand that the read does not have is zero.
#[derive(Clone, Copy)]
pub struct Request<S: Simd> {
    /// A cube's direction is scaled to end on a cube of side 1.
    pub coordinates: Vector<S>,
    pub layer: F<S>,
    pub reference: F<S>,
    /// The mip level, or the bias.
    pub level: F<S>,
    /// How the coordinates change along x and along y.
    pub gradients: [Vector<S>; 2],
    pub offset: Vector<S>,
}

/// Where to sample, once a cube's face is chosen.
#[derive(Clone, Copy)]
pub struct Point<S: Simd> {
    pub uvw: [F<S>; 3],
    pub layer: F<S>,
    /// In texels.
    pub offset: [F<S>; 3],
    pub reference: F<S>,
    pub lod: F<S>,
}

impl<S: Simd> Reader<'_, S> {
    #[inline(always)]
    pub fn request(self, operands: &mut Operands) -> Request<S> {
        let (simd, access, zero) = (self.simd, self.access, self.splat(0.0));
        let (dimension, axes) = (access.dimension, access.dimension.axes());
        let mut coordinates = operands.floats(simd, axes);
        let has_layer = dimension.is_array() && access.op != TextureOp::Lod;
        let layer = operands.floats(simd, has_layer.into())[0].round_ties_even();
        let mut reference = operands.floats(simd, access.compare.into())[0];
        if access.compare && !self.is_float {
            reference = reference.within(0.0, 1.0);
        }
        let has_level = matches!(access.op, TextureOp::Sample(Level::Explicit | Level::Biased));
        let level = operands.floats(simd, has_level.into())[0];
        let mut gradients = [[zero; 3]; 2];
        let has_gradients = access.op == TextureOp::Sample(Level::Gradient);
        if has_gradients {
            for gradient in &mut gradients {
                *gradient = operands.floats(simd, axes);
                if dimension.is_cube() {
                    *gradient = cube::project_gradient(coordinates, *gradient);
                }
            }
        }
        if dimension.is_cube() {
            coordinates = cube::project(coordinates);
        }
        if !has_gradients && self.needs_gradients() {
            for (axis, &coordinate) in coordinates.iter().enumerate().take(axes) {
                let corner = quad_swizzle(coordinate, 0x00);
                gradients[0][axis] = quad_swizzle(coordinate, 0x55) - corner;
                gradients[1][axis] = quad_swizzle(coordinate, 0xaa) - corner;
            }
        }
        let mut offset = [zero; 3];
        if access.offset {
            for offset in &mut offset[..axes] {
                *offset = operands.one().ints(simd).to_float();
            }
        }
        Request { coordinates, layer, reference, level, gradients, offset }
    }

    #[inline(always)]
    fn needs_gradients(self) -> bool {
        !matches!(self.access.op, TextureOp::Sample(Level::Explicit) | TextureOp::Gather(_))
    }

    #[inline(always)]
    pub fn point(self, operands: &mut Operands) -> Point<S> {
        let request = self.request(operands);
        let lod = match self.access.op {
            TextureOp::Sample(_) if self.texture.levels.count == 1 => self.splat(0.0),
            TextureOp::Sample(Level::Biased) => self.lod(request.gradients) + request.level,
            _ if self.needs_gradients() => self.lod(request.gradients),
            _ => request.level,
        };
        self.locate(request, lod)
    }

    #[inline(always)]
    pub fn locate(self, request: Request<S>, lod: F<S>) -> Point<S> {
        let Request { coordinates: mut uvw, mut layer, offset, reference, .. } = request;
        if self.access.dimension.axes() == 1 {
            uvw[1] = self.splat(0.5);
        } else if self.access.dimension.is_cube() {
            let (face, place) = cube::face_and_place(uvw);
            let last_cube = (self.texture.levels.layers as u32 / 6).saturating_sub(1);
            (uvw, layer) = (place, layer.within(0.0, last_cube as f32).fma(6.0, face));
        }
        Point { uvw, layer, offset, reference, lod }
    }
}
