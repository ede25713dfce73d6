//! Texture reads, sixteen lanes at a time, by Direct3D 11's rules: one mip level for a quad, and filter weights in
//! 256ths of a texel.

use fearless_simd::Level as Instructions;
use shadelab_device::{Filter, Sampler};
use shadelab_ir::{TextureAccess, TextureOp};

use super::filter::unpack;
use super::request::Operands;
use super::{Plan, SampledTexture, anisotropic};
use crate::kernel::TextureStep;
use crate::simd::*;
use crate::target::window::fill;

pub type Color<S> = [F<S>; 4];

impl SampledTexture {
    /// Carries out a step for the first `count` vectors of a frame.
    pub fn read(
        &self,
        instructions: Instructions,
        (step, sampler): (&TextureStep, Sampler),
        (frame, plan): (&mut [Lanes], &mut Plan),
        count: usize,
    ) {
        if let Some(format) = self.format {
            if self.read_screen(instructions, format, (step, sampler), (frame, plan), count).is_none() {
                self.read_in_place(instructions, format, (step, sampler), frame, count);
            }
        } else if let (Some(color), TextureOp::Sample(_), false) =
            (self.only_color, step.access.op, step.access.compare)
        {
            for (result, channel) in step.results.iter().zip(color) {
                if let Some(result) = result {
                    fill(instructions, &mut frame[result.first()..][..count], Lanes::splat(channel.to_bits()));
                }
            }
        } else if anisotropic::applies(sampler, step.access) {
            let trilinear = Sampler { filter: Filter::Trilinear, ..sampler };
            with_simd!(instructions, simd => self.reader(simd, step.access, self.is_float, trilinear).anisotropic_batch(step, frame, count));
        } else if self.read_staged(instructions, (step, sampler), (frame, plan), count).is_none() {
            with_simd!(instructions, simd => self.reader(simd, step.access, self.is_float, sampler).batch(step, frame, count));
        }
    }

    /// What is a constant here is one in the reader's loops.
    #[inline(always)]
    pub(super) fn reader<S>(&self, simd: S, access: TextureAccess, is_float: bool, sampler: Sampler) -> Reader<'_, S> {
        Reader { simd, texture: self, words: &self.memory, access, is_float, sampler }
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a, S> {
    pub simd: S,
    pub texture: &'a SampledTexture,
    pub words: &'a [u32],
    pub access: TextureAccess,
    pub is_float: bool,
    pub sampler: Sampler,
}

impl<S: Simd> Reader<'_, S> {
    #[inline(always)]
    fn batch(self, step: &TextureStep, frame: &mut [Lanes], count: usize) {
        for vector in 0..count {
            if frame[step.mask.at(vector)].mask(self.simd).any_true() {
                let mut operands = Operands::new(step, frame, vector);
                let color = match self.access.op {
                    TextureOp::Size => self.size(operands.one().ints(self.simd)),
                    TextureOp::Load => self.load(&mut operands),
                    op => match self.point(&mut operands) {
                        point if op == TextureOp::Lod => self.report_lod(point.lod),
                        point => self.in_levels(point),
                    },
                };
                self.store(step, color, frame, vector);
            }
        }
    }

    #[inline(always)]
    pub fn store(self, step: &TextureStep, color: Color<S>, frame: &mut [Lanes], vector: usize) {
        for channel in 0..4 {
            if let Some(result) = step.results[channel] {
                frame[result.first() + vector] =
                    Lanes::of::<S>(if self.is_packed() { unpack(&color, channel) } else { color[channel] });
            }
        }
    }

    #[inline(always)]
    pub fn splat(self, value: f32) -> F<S> {
        F::splat(self.simd, value)
    }
}

/// Both conversions are for numbers from 0 to 2^31, where the signed instructions serve.
#[inline(always)]
pub fn whole<S: Simd>(value: F<S>) -> U<S> {
    value.to_int::<I<S>>().bitcast()
}

#[inline(always)]
pub fn float<S: Simd>(value: U<S>) -> F<S> {
    value.bitcast::<I<S>>().to_float()
}
