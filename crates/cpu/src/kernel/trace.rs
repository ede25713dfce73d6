//! Lets a debugger hear the traces of a batch.

use std::sync::Mutex;

use shadelab_device::{Fate, Invocations, Listener, Operands};
use shadelab_ir::scalar::{Program, Value};

use super::{Job, Operand};
use crate::simd::{LANES, Lanes};

#[derive(Clone, Debug)]
pub struct TraceStep {
    pub value: Value,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy)]
pub enum Audience<'a> {
    /// Is offered each batch before it runs.
    Batches(&'a dyn Listener),
    /// Hears the traces of a batch that is rehearsed.
    Traces(&'a (dyn Fn(Value, &dyn Operands) + Sync)),
}

impl<'a> Job<'a> {
    /// Only a program that traces is heard.
    pub fn heard_by(self, listener: Option<&'a dyn Listener>) -> Self {
        Self { audience: listener.filter(|_| self.kernel.traced.is_some()).map(Audience::Batches), ..self }
    }

    #[inline(always)]
    pub(super) fn offer(&self, frame: &[Lanes], count: usize) {
        if let Some(Audience::Batches(listener)) = self.audience {
            listener.batch(&Rehearsal { job: self, frame, count });
        }
    }

    #[cold]
    pub(super) fn tell(&self, step: &TraceStep, frame: &[Lanes], count: usize) {
        if let Some(Audience::Traces(hear)) = self.audience {
            hear(step.value, &Told { operands: &step.operands, frame, count });
        }
    }

    /// Takes a bit for each lane of a vector: covered, not discarded, past the stencil test, and past both tests.
    #[inline(always)]
    pub fn tell_fates(&self, covered: u16, left: [u16; 3]) {
        if let Some(Audience::Batches(listener)) = self.audience {
            for lane in (0..LANES).filter(|lane| covered >> lane & 1 != 0) {
                let hurdles = left.iter().take_while(|&lanes| lanes >> lane & 1 != 0).count();
                listener.fate([Fate::Discarded, Fate::FailedStencil, Fate::FailedDepth, Fate::Passed][hurdles]);
            }
        }
    }
}

struct Rehearsal<'a> {
    job: &'a Job<'a>,
    frame: &'a [Lanes],
    count: usize,
}

impl Invocations for Rehearsal<'_> {
    fn program(&self) -> &Program {
        self.job.kernel.traced.as_ref().expect("only a program that traces is heard")
    }

    fn rehearse(&self, hear: &mut (dyn FnMut(Value, &dyn Operands) + Send)) {
        let hear = Mutex::new(hear);
        let hear = |value, operands: &dyn Operands| hear.lock().expect("one thread runs a batch")(value, operands);
        // A loop that does not end is reported when the batch runs in earnest.
        Job { audience: Some(Audience::Traces(&hear)), ..self.job.clone() }
            .execute(&mut self.frame.to_vec(), self.count);
    }
}

struct Told<'a> {
    operands: &'a [Operand],
    frame: &'a [Lanes],
    count: usize,
}

impl Operands for Told<'_> {
    fn lanes(&self) -> usize {
        self.count * LANES
    }

    fn word(&self, operand: usize, lane: usize) -> u32 {
        self.frame[self.operands[operand].at(lane / LANES)].0[lane % LANES]
    }
}
