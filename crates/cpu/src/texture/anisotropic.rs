//! Anisotropic filtering: several trilinear taps along a pixel's longer side, from the level that suits its shorter.
//!
//! The level and the ratio are those of the Direct3D 11.3 specification, section 7.18.11.

use shadelab_device::{Filter, Sampler};
use shadelab_ir::{Dimension, Level, TextureAccess, TextureOp};

use super::cube;
use super::filter::unpack;
use super::levels::log2_of_root;
use super::read::{Color, Reader};
use super::request::{Operands, Request, Vector};
use crate::kernel::TextureStep;
use crate::simd::*;

/// A ratio may be this far above a whole number without costing another tap.
const SLACK: f32 = 1.0 / 64.0;

#[inline(always)]
pub fn applies(sampler: Sampler, access: TextureAccess) -> bool {
    sampler.anisotropy > 1
        && sampler.filter != Filter::Point
        && matches!(access.op, TextureOp::Sample(Level::Implicit | Level::Biased | Level::Gradient) | TextureOp::Lod)
        && matches!(access.dimension, Dimension::D2 | Dimension::D2Array | Dimension::Cube | Dimension::CubeArray)
}

/// The patch of a texture that a pixel covers.
struct Patch<S: Simd> {
    longer_side: Vector<S>,
    /// How many times longer than wide it is taken to be.
    ratio: F<S>,
    lod: F<S>,
}

impl<S: Simd> Reader<'_, S> {
    #[inline(always)]
    pub fn anisotropic_batch(self, step: &TextureStep, frame: &mut [Lanes], count: usize) {
        for vector in 0..count {
            let wanted = frame[step.mask.at(vector)].mask(self.simd);
            if !wanted.any_true() {
                continue;
            }
            let request = self.request(&mut Operands::new(step, frame, vector));
            let patch = self.patch(request);
            let color = match self.access.op {
                TextureOp::Lod => self.report_lod(patch.lod),
                _ => self.average(request, patch, wanted),
            };
            for (result, channel) in step.results.iter().zip(color) {
                if let Some(result) = result {
                    frame[result.first() + vector] = Lanes::of::<S>(channel);
                }
            }
        }
    }

    #[inline(always)]
    fn patch(self, request: Request<S>) -> Patch<S> {
        let [along_x, along_y] = request.gradients;
        let (x, y) = (self.in_texels(along_x), self.in_texels(along_y));
        let (x_square, y_square) = (self.square(x), self.square(y));
        let (mut longer_side, mut area_square) = (along_y, self.splat(0.0));
        for axis in 0..3 {
            longer_side[axis] = x_square.simd_gt(y_square).select(along_x[axis], along_y[axis]);
            let cross = x[axis] * y[(axis + 1) % 3] - x[(axis + 1) % 3] * y[axis];
            area_square = cross.fma(cross, area_square);
        }
        let length_square = x_square.greater(y_square);
        let ratio = (length_square / area_square.sqrt()).within(1.0, f32::from(self.sampler.anisotropy));
        let lod = log2_of_root(length_square / (ratio * ratio)) + request.level;
        // Taps less than a texel apart would add nothing.
        Patch { longer_side, ratio: length_square.sqrt().within(1.0, ratio), lod }
    }

    #[inline(always)]
    fn average(self, request: Request<S>, patch: Patch<S>, wanted: Mask<S>) -> Color<S> {
        let taps = (patch.ratio - SLACK).ceil();
        // The taps spread out from the centre as the ratio grows, so that the picture does not jump when one is added.
        let spacing = (self.splat(1.0) - self.splat(1.0) / patch.ratio) / (taps - 1.0).greater(1.0);
        let mut sum = [self.splat(0.0); 4];
        for tap in 0..self.sampler.anisotropy {
            let takes_tap = wanted & taps.simd_gt(f32::from(tap));
            if !takes_tap.any_true() {
                break;
            }
            let (mut moved, distance) = (request, (taps - 1.0).fma(-0.5, f32::from(tap)) * spacing);
            for (coordinate, side) in moved.coordinates.iter_mut().zip(patch.longer_side) {
                *coordinate = side.fma(distance, *coordinate);
            }
            if self.access.dimension.is_cube() {
                moved.coordinates = cube::project(moved.coordinates);
            }
            let color = self.in_levels(self.locate(moved, patch.lod));
            for (channel, sum) in sum.iter_mut().enumerate() {
                let value = if self.is_packed() { unpack(&color, channel) } else { color[channel] };
                *sum = takes_tap.select(*sum + value, *sum);
            }
        }
        [sum[0] / taps, sum[1] / taps, sum[2] / taps, sum[3] / taps]
    }
}
