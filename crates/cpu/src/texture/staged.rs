//! The usual reads: a sample of a 2D texture or a cube.
//!
//! A read is one long chain of dependent instructions. So each stage is a short loop over the whole batch, and the
//! processor overlaps the vectors' chains and their cache misses. Textures that are laid out alike and read at the same
//! place, as a material's maps are, share all but the last stage.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level as Instructions;
use shadelab_device::{Sampler, Wrap};
use shadelab_ir::{Dimension, Level, TextureAccess, TextureOp};

use super::SampledTexture;
use super::filter::Footprint;
use super::read::Reader;
use super::request::{Operands, Point};
use crate::kernel::{MAX_WIDTH, TextureStep};
use crate::simd::*;

/// The texels that a batch blends.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Plan {
    /// All that it depends on but for the read's operands. Zero if it is of no use.
    pub(super) key: u64,
    /// For a read of a target, 1 if any texel but the upper left ones has weight.
    pub(super) blends: u32,
    padding: [u32; 5],
    /// How many mip levels each vector has to fetch.
    pub(super) fetches: [u32; MAX_WIDTH],
    pub(super) vectors: [VectorPlan; MAX_WIDTH],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct VectorPlan {
    /// u, v, the layer, and the mip level, which gives way to the weight of the second footprint. A read of a target keeps
    /// its four corners here.
    pub spare: [Lanes; 4],
    pub footprints: [Footprint; 2],
}

impl Plan {
    pub fn forget(&mut self) {
        self.key = 0;
    }
}

impl SampledTexture {
    /// For [`Plan::key`].
    #[inline(always)]
    pub(super) fn key(&self, sampler: Sampler) -> u64 {
        self.layout << 8 | (sampler.filter as u64) << 4 | (sampler.wrap[0] as u64) << 2 | sampler.wrap[1] as u64
    }

    /// `None` if it is not a read of this kind.
    #[inline(always)]
    pub(super) fn read_staged(
        &self,
        instructions: Instructions,
        (step, sampler): (&TextureStep, Sampler),
        (frame, plan): (&mut [Lanes], &mut Plan),
        count: usize,
    ) -> Option<()> {
        const fn access(level: Level, dimension: Dimension) -> TextureAccess {
            TextureAccess::new(TextureOp::Sample(level), dimension)
        }
        const REPEAT: [Wrap; 3] = [Wrap::Repeat; 3];
        let TextureAccess { op: TextureOp::Sample(level), dimension, compare: false, offset: false } = step.access
        else {
            return None;
        };
        let key = self.key(sampler);
        // With constants for arguments, each gets loops without the other cases' branches.
        macro_rules! stage {
            ($access:expr, $is_float:expr, $sampler:expr, $stage:ident) => {
                with_best_simd!(instructions, simd => self.reader(simd, $access, $is_float, $sampler).$stage(step, frame, plan, count))
            };
        }
        if plan.key != key {
            match (dimension, level, sampler.wrap) {
                (Dimension::D2, Level::Implicit, REPEAT) => {
                    stage!(
                        access(Level::Implicit, Dimension::D2),
                        self.is_float,
                        Sampler { wrap: REPEAT, ..sampler },
                        plan
                    )
                }
                (Dimension::D2, ..) => stage!(access(level, Dimension::D2), self.is_float, sampler, plan),
                (Dimension::Cube, ..) => stage!(access(level, Dimension::Cube), self.is_float, sampler, plan),
                _ => None,
            }?;
            plan.key = key;
        }
        match self.is_float {
            true => stage!(access(Level::Implicit, Dimension::D2), true, sampler, fetch),
            false => stage!(access(Level::Implicit, Dimension::D2), false, sampler, fetch),
        }
    }
}

impl<S: Simd> Reader<'_, S> {
    #[inline(always)]
    fn plan(self, step: &TextureStep, frame: &[Lanes], plan: &mut Plan, count: usize) {
        let (simd, zero, is_cube) = (self.simd, self.splat(0.0), self.access.dimension.is_cube());
        for (vector, (own, fetches)) in plan.vectors[..count].iter_mut().zip(&mut plan.fetches).enumerate() {
            *fetches = frame[step.mask.at(vector)].mask(simd).any_true().into();
            if *fetches > 0 {
                let point = self.point(&mut Operands::new(step, frame, vector));
                let [u, v, layer, lod] = &mut own.spare;
                (*u, *v, *lod) =
                    (Lanes::of::<S>(point.uvw[0]), Lanes::of::<S>(point.uvw[1]), Lanes::of::<S>(point.lod));
                if is_cube {
                    *layer = Lanes::of::<S>(point.layer);
                }
            }
        }
        for (own, fetches) in plan.vectors[..count].iter_mut().zip(&mut plan.fetches) {
            if *fetches > 0 {
                let [u, v, layer, lod] = &mut own.spare;
                let (uvw, layer) = ([u.floats(simd), v.floats(simd), zero], layer.floats(simd));
                let point = Point { uvw, layer, offset: [zero; 3], reference: zero, lod: zero };
                let (level, fraction) = self.split_lod(lod.floats(simd));
                self.set_footprint(&mut own.footprints[0], point, self.levels(level));
                if fraction.simd_gt(0.0).any_true() {
                    self.set_footprint(&mut own.footprints[1], point, self.levels(level + 1));
                    (*lod, *fetches) = (Lanes::of::<S>(fraction), 2);
                }
            }
        }
    }

    #[inline(always)]
    fn fetch(self, step: &TextureStep, frame: &mut [Lanes], plan: &Plan, count: usize) {
        let zero = self.splat(0.0);
        for (vector, (own, &fetches)) in plan.vectors[..count].iter().zip(&plan.fetches).enumerate() {
            if fetches > 0 {
                let mut color = self.blend(&own.footprints[0], zero);
                if fetches > 1 {
                    color = self.mix(color, self.blend(&own.footprints[1], zero), own.spare[3].floats(self.simd));
                }
                self.store(step, color, frame, vector);
            }
        }
    }
}
