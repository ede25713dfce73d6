//! Reading pixels back. A copy is queued behind the draws, and waited for only when it is wanted.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use shadelab_device::{Format, Image, Pixels, Surface, Target};
use shadelab_source::Span;
use wgpu::BufferUsages;

use crate::alarm::Reading;
use crate::queue::Command;
use crate::{Fallible, GpuDevice};

/// How many buffers are kept for the next reads: two frames of two eyes.
const SPARE_BUFFERS: usize = 4;

struct Download {
    surface: Surface,
    /// Whether it holds floats, and not the stored bytes.
    is_float: bool,
    size: [u32; 2],
    buffer: wgpu::Buffer,
    /// Until it is waited for.
    underway: Option<Underway>,
}

struct Underway {
    submission: wgpu::SubmissionIndex,
    has_arrived: Arc<OnceLock<bool>>,
    alarm: Option<Reading>,
}

impl Download {
    /// The bytes of a row's pixels, and how far apart rows are.
    fn row_bytes(width: u32, is_float: bool) -> [u32; 2] {
        let bytes = width * if is_float { 16 } else { 4 };
        [bytes, bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)]
    }
}

#[derive(Default)]
pub struct Downloads {
    /// Oldest first.
    queued: VecDeque<Download>,
    spare: VecDeque<wgpu::Buffer>,
    /// What was last read, while it is mapped.
    lent: Option<(wgpu::BufferView, wgpu::Buffer)>,
    /// The same without the gaps between rows, if it has any.
    packed: Vec<u8>,
}

impl Downloads {
    pub fn bytes(&self) -> &[u8] {
        self.lent.as_ref().filter(|_| self.packed.is_empty()).map_or(&self.packed, |(view, _)| view)
    }

    /// Puts zeros in place of what could not be read.
    pub fn blank(&mut self, bytes: usize) {
        self.packed = vec![0; bytes];
    }

    fn take_back(&mut self) {
        self.packed.clear();
        if let Some((view, buffer)) = self.lent.take() {
            drop(view);
            buffer.unmap();
            self.spare.push_front(buffer);
            self.spare.truncate(SPARE_BUFFERS);
        }
    }
}

impl GpuDevice {
    pub(crate) fn stores_floats(&self, surface: Surface) -> bool {
        !matches!(self.textures[surface.target].target.format, Format::Rgba8 | Format::Rgba8Srgb)
    }

    /// Submits all that is queued, and copies of some surfaces, each as floats or as bytes.
    pub(crate) fn start_downloads(&mut self, wanted: &[(Surface, bool)]) -> Fallible<()> {
        self.downloads.take_back();
        let mut started = Vec::new();
        for &(surface, is_float) in wanted {
            let target = self.textures[surface.target].target;
            let (size, format) =
                (target.level_size(surface.level), if is_float { Format::Rgba32Float } else { target.format });
            let mut from = surface;
            if target.format != format || target.samples > 1 {
                from = self.textures.scratch(Target::new(size, format), 0).into();
                self.transfer(surface, from)?;
            }
            let [_, row_bytes] = Download::row_bytes(size[0], is_float);
            let (bytes, spare) = (u64::from(row_bytes) * u64::from(size[1]), &mut self.downloads.spare);
            let buffer = spare.iter().position(|buffer| buffer.size() == bytes).and_then(|place| spare.remove(place));
            let buffer =
                buffer.unwrap_or_else(|| self.gpu.buffer(bytes, BufferUsages::COPY_DST | BufferUsages::MAP_READ));
            let from = self.textures[from.target].image(&self.gpu, from)?;
            self.queue.commands.push(Command::Download { from, to: buffer.clone(), size, row_bytes });
            started.push(Download { surface, is_float, size, buffer, underway: None });
        }
        let (submission, alarm) = self.submit_and_read_alarm()?;
        for download in started {
            let arrival = Arc::new(OnceLock::new());
            let underway =
                Some(Underway { submission: submission.clone(), has_arrived: arrival.clone(), alarm: alarm.clone() });
            download.buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = arrival.set(outcome.is_ok()));
            self.downloads.queued.push_back(Download { underway, ..download });
        }
        Ok(())
    }

    /// Waits for the copy at a place in the queue, if there is one.
    pub(crate) fn await_download(&mut self, place: usize) -> Fallible<()> {
        let underway = self.downloads.queued.get_mut(place).and_then(|download| download.underway.take());
        let Some(Underway { submission, has_arrived, alarm }) = underway else { return Ok(()) };
        self.gpu.wait(submission)?;
        // Another thread's poll may be the one that maps it.
        if !has_arrived.wait() {
            return Err(self.gpu.refusal(Span::NONE, "it stopped before the frame was done"));
        }
        alarm.map_or(Ok(()), |reading| self.heed(&reading))
    }

    /// Makes a surface's pixels the [`Downloads::bytes`].
    pub(crate) fn download(&mut self, surface: Surface, is_float: bool) -> Fallible<()> {
        self.downloads.take_back();
        let queued = &self.downloads.queued;
        let place =
            queued.iter().position(|own| (own.surface, own.is_float) == (surface, is_float)).unwrap_or(queued.len());
        if place == queued.len() {
            self.start_downloads(&[(surface, is_float)])?;
        }
        let arrival = self.await_download(place);
        let Download { size, buffer, .. } = self.downloads.queued.remove(place).expect("it is queued");
        arrival?;
        let view = buffer.get_mapped_range(..).map_err(|error| self.gpu.refusal(Span::NONE, error))?;
        let [used, stride] = Download::row_bytes(size[0], is_float).map(|bytes| bytes as usize);
        view.chunks(stride).filter(|_| used < stride).for_each(|row| self.downloads.packed.extend(&row[..used]));
        self.downloads.lent = Some((view, buffer));
        Ok(())
    }

    /// The floats that were last downloaded.
    pub(crate) fn downloaded_image(&self, surface: Surface) -> Image {
        let size = self.textures[surface.target].target.level_size(surface.level);
        Image { size, pixels: Pixels::Floats(bytemuck::pod_collect_to_vec(self.downloads.bytes())) }
    }
}
