//! The buffer in which a shader says that it has cut an endless loop short.

use std::sync::{Arc, OnceLock};

use shadelab_cpu::Outline;
use shadelab_export::Guarding;
use shadelab_ir::scalar::LoopGuard;
use shadelab_source::Diagnostic;
use wgpu::BufferUsages;

use crate::queue::Command;
use crate::{Fallible, Gpu, GpuDevice};

const BYTES: u64 = 4;
/// Lavapipe silently ends a shader's loops after 65,535 passes in all, counting a pass if any lane makes it.
const SOFTWARE_PASSES: i32 = 1 << 15;

/// The alarm as it is after a submission: zero, or where the loop starts.
#[derive(Clone, Default)]
pub struct Reading(Arc<OnceLock<u32>>);

impl Gpu {
    pub(crate) fn guarding(&self, outline: &Outline) -> Option<Guarding> {
        let least_cost = if self.is_software() { LoopGuard::ALLOWANCE / SOFTWARE_PASSES } else { 0 };
        self.options.stops_endless_loops.then(|| Guarding { loops: outline.loops.clone(), least_cost })
    }
}

impl GpuDevice {
    pub(crate) fn alarm(&mut self) -> wgpu::Buffer {
        self.alarm.get_or_insert_with(|| self.gpu.buffer(BYTES, BufferUsages::STORAGE | BufferUsages::COPY_SRC)).clone()
    }

    /// Submits all that is queued. There is a reading if any shader can have raised the alarm.
    pub(crate) fn submit_and_read_alarm(&mut self) -> Fallible<(wgpu::SubmissionIndex, Option<Reading>)> {
        let Some(from) = self.alarm.clone() else { return Ok((self.queue.submit(&self.gpu)?, None)) };
        let (copy, reading) =
            (self.gpu.buffer(BYTES, BufferUsages::COPY_DST | BufferUsages::MAP_READ), Reading::default());
        self.queue.commands.push(Command::CopyBuffer { from, to: copy.clone() });
        let (submission, Reading(result)) = (self.queue.submit(&self.gpu)?, reading.clone());
        copy.clone().map_async(wgpu::MapMode::Read, .., move |_| {
            // A GPU that is lost shows in the pixels' own copy.
            _ = result.set(copy.get_mapped_range(..).map_or(0, |bytes| bytemuck::pod_read_unaligned(&bytes)));
        });
        Ok((submission, Some(reading)))
    }

    /// The reading's submission has been waited for.
    pub(crate) fn heed(&self, Reading(reading): &Reading) -> Fallible<()> {
        let start = *reading.wait();
        let mut loops = self.programs.values().flat_map(|program| &program.outline.loops);
        match (start != 0).then(|| loops.find(|guard| guard.span.start == start)).flatten() {
            None => Ok(()),
            Some(guard) if self.gpu.is_software() => {
                let message = format!("this loop does not end within {SOFTWARE_PASSES} passes");
                let hint = "a software driver gets no more; `--backend cpu` allows millions";
                Err(Diagnostic { message, ..guard.error() }.hint(hint))
            }
            Some(guard) => Err(guard.error()),
        }
    }
}
