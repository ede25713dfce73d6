//! The depth and stencil tests, for one block of pixels.

use shadelab_device::{Compare, RenderState, StencilOp, StencilState};

use crate::simd::*;

/// A draw's tests.
#[derive(Clone, Copy)]
pub struct DepthStencil {
    pub compare: Compare,
    writes: bool,
    /// `None` if the stencil buffer is neither tested nor changed.
    pub stencil: Option<StencilState>,
    writes_stencil: bool,
}

impl DepthStencil {
    pub fn new(RenderState { depth, stencil, .. }: &RenderState) -> Self {
        let faces = [stencil.front, stencil.back];
        Self {
            compare: depth.compare,
            writes: depth.write,
            stencil: stencil.is_used().then_some(*stencil),
            writes_stencil: faces.iter().any(|face| [face.pass, face.fail, face.depth_fail] != [StencilOp::Keep; 3]),
        }
    }

    /// Whether it keeps what is nearest, and leaves the stencil buffer alone.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.compare == Compare::GreaterEqual && self.stencil.is_none()
    }

    /// If all that it asks is that some bits of the stencil have a value, as a pass over the screen does: those two.
    #[inline(always)]
    pub fn only_equal_stencil(&self) -> Option<[u32; 2]> {
        match &self.stencil {
            _ if self.compare != Compare::Always || self.writes => None,
            None => Some([0; 2]),
            Some(StencilState { reference, read_mask, front, back, .. }) => {
                let is_equal =
                    !self.writes_stencil && (front.compare, back.compare) == (Compare::Equal, Compare::Equal);
                is_equal.then_some([(*read_mask).into(), (reference & read_mask).into()])
            }
        }
    }

    /// [`Self::run`] for a test that is plain.
    #[inline(always)]
    pub fn run_plain<S: Simd>(&self, covered: Mask<S>, depth: F<S>, stored: &mut Lanes) -> Mask<S> {
        let old = stored.floats(depth.simd);
        let passed = covered & depth.simd_ge(old);
        if self.writes {
            *stored = Lanes::of::<S>(passed.select(depth, old));
        }
        passed
    }

    /// Runs both and updates both buffers. Gives the pixels that passed the stencil test, and those that passed both.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        covered: Mask<S>,
        depth: F<S>,
        is_front: bool,
        stored_depth: &mut Lanes,
        stored_stencil: &mut Lanes,
    ) -> [Mask<S>; 2] {
        let (simd, old_depth) = (depth.simd, stored_depth.floats(depth.simd));
        let (mut admitted, mut passed) = (covered, covered & passes(simd, self.compare, depth, old_depth));
        if let Some(StencilState { reference, read_mask, write_mask, front, back }) = &self.stencil {
            let (face, old) = (if is_front { front } else { back }, stored_stencil.ints(simd));
            let (reference, read_mask, write_mask) =
                (I::splat(simd, (*reference).into()), i32::from(*read_mask), i32::from(*write_mask));
            admitted &= passes(simd, face.compare, reference & read_mask, old & read_mask);
            if self.writes_stencil {
                let mut new = covered.select(stencil_op(face.fail, old, reference), old);
                new = admitted.select(stencil_op(face.depth_fail, old, reference), new);
                new = (admitted & passed).select(stencil_op(face.pass, old, reference), new);
                *stored_stencil = Lanes::of::<S>((new & write_mask) | (old & !write_mask));
            }
            passed &= admitted;
        }
        if self.writes {
            *stored_depth = Lanes::of::<S>(passed.select(depth, old_depth));
        }
        [admitted, passed]
    }
}

/// Bits above the eighth are dropped by the write mask.
#[inline(always)]
fn stencil_op<S: Simd>(op: StencilOp, old: I<S>, reference: I<S>) -> I<S> {
    match op {
        StencilOp::Keep => old,
        StencilOp::Zero => I::splat(old.simd, 0),
        StencilOp::Replace => reference,
        StencilOp::IncrementClamp => (old + 1).min(255),
        StencilOp::DecrementClamp => (old - 1).max(0),
        StencilOp::Invert => !old,
        StencilOp::IncrementWrap => old + 1,
        StencilOp::DecrementWrap => old - 1,
    }
}
