//! An open GPU: finding one, making its buffers, and hearing of its errors.

use std::error::Error;
use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use pollster::block_on;
use shadelab_source::{Code, Diagnostic, Span};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, ErrorFilter, Features};

use crate::Fallible;

/// Each is used where the adapter has it. A scene that needs one that it lacks gets an error.
const FEATURES: Features = Features::CLIP_DISTANCES
    .union(Features::DEPTH32FLOAT_STENCIL8)
    .union(Features::DEPTH_CLIP_CONTROL)
    .union(Features::FLOAT32_BLENDABLE)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::PRIMITIVE_INDEX)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::VERTEX_WRITABLE_STORAGE);

#[derive(Clone, Copy, Debug)]
pub struct GpuOptions {
    /// Whether to add up [`Gpu::busy_time`].
    pub timestamps: bool,
    /// Whether shaders count the passes of their loops. A benchmark can leave that out.
    pub stops_endless_loops: bool,
    /// Hands a shader to wgpu. A benchmark can leave out the checks that wgpu adds to it.
    pub create_shader: fn(&wgpu::Device, wgpu::ShaderModuleDescriptor) -> wgpu::ShaderModule,
}

impl Default for GpuOptions {
    fn default() -> Self {
        Self { timestamps: false, stops_endless_loops: true, create_shader: wgpu::Device::create_shader_module }
    }
}

/// An open adapter, which any number of devices can share. It shows as its name and driver.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    kind: wgpu::DeviceType,
    pub(crate) options: GpuOptions,
    pub(crate) busy_ticks: Arc<AtomicU64>,
    waiting_nanoseconds: Arc<AtomicU64>,
}

impl Gpu {
    /// Opens the fastest adapter, or the one that `WGPU_BACKEND`, `WGPU_ADAPTER_NAME` and `WGPU_POWER_PREF` choose.
    pub fn open(options: GpuOptions) -> io::Result<Self> {
        let plain = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..plain }.with_env());
        let adapter = choose(&instance).map_err(io::Error::other)?;
        let timestamps = Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        let mut required_features = FEATURES & adapter.features();
        required_features.set(timestamps, options.timestamps);
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features,
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(|error| io::Error::other(format!("cannot open {}: {error}", adapter.get_info().name)))?;
        Ok(Self {
            kind: adapter.get_info().device_type,
            adapter,
            device,
            queue,
            options,
            busy_ticks: Arc::default(),
            waiting_nanoseconds: Arc::default(),
        })
    }

    /// How long it has worked on the frames that have been read, by its own timestamps.
    pub fn busy_time(&self) -> Duration {
        let ticks = self.busy_ticks.load(Ordering::Relaxed) as f64;
        Duration::from_nanos((ticks * f64::from(self.queue.get_timestamp_period())) as u64)
    }

    /// How long its devices have waited for it.
    pub fn waiting_time(&self) -> Duration {
        Duration::from_nanos(self.waiting_nanoseconds.load(Ordering::Relaxed))
    }

    pub(crate) fn is_software(&self) -> bool {
        self.kind == wgpu::DeviceType::Cpu
    }

    pub(crate) fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub(crate) fn upload(&self, words: &[u32], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(words),
            usage,
        })
    }

    /// Makes an error at `span` of anything that wgpu refuses during `work`, on this thread.
    pub(crate) fn checked<T>(&self, span: Span, work: impl FnOnce() -> Fallible<T>) -> Fallible<T> {
        let filters = [ErrorFilter::OutOfMemory, ErrorFilter::Internal, ErrorFilter::Validation];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).collect();
        // Running out of memory comes first, since it makes later calls invalid.
        errors.last().map_or(result, |error| {
            let causes = std::iter::successors(Some(error as &dyn Error), |&error| error.source());
            Err(self.refusal(span, causes.last().unwrap_or(error)))
        })
    }

    pub(crate) fn wait(&self, submission: wgpu::SubmissionIndex) -> Fallible<()> {
        let until = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        let (start, status) = (Instant::now(), self.device.poll(until));
        self.waiting_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        status.map(drop).map_err(|error| self.refusal(Span::NONE, error))
    }

    pub(crate) fn refusal(&self, span: Span, reason: impl Display) -> Diagnostic {
        let message = format!("{} cannot draw this: {reason}", self.adapter.get_info().name);
        Diagnostic::error(Code::Unsupported, span, message).hint("`--backend cpu` has no such limit")
    }
}

impl Display for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let wgpu::AdapterInfo { name, backend, driver_info, .. } = self.adapter.get_info();
        write!(formatter, "{name}, through {}", format!("{backend:?} {driver_info}").trim_end())
    }
}

fn choose(instance: &wgpu::Instance) -> Result<wgpu::Adapter, String> {
    // wgpu's own function for this variable panics if nothing matches.
    if let Ok(wanted) = std::env::var("WGPU_ADAPTER_NAME") {
        let adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let place = names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
        let unknown = || format!("no GPU is named like WGPU_ADAPTER_NAME, {wanted:?}; there are {names:?}");
        return place.map(|place| adapters[place].clone()).ok_or_else(unknown);
    }
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    block_on(instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() }))
        .map_err(|_| "no GPU with a Vulkan, Metal or Direct3D 12 driver was found; `--backend cpu` needs none".into())
}
