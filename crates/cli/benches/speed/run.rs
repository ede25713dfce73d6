//! One measurement, in a process of its own: a driver is chosen by the environment, and memory is counted by process.

use std::ffi::OsString;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use shadelab::scene::Projection;
use shadelab::{Backend, CpuOptions, Diagnostics, Disk, Executor, GpuOptions, Options, Overrides, Session, wgpu};

use crate::median;

/// It holds the [`Run`] that a child is to carry out.
const VARIABLE: &str = "SPEED_RUN";

#[derive(Clone, Serialize, Deserialize)]
pub enum Device {
    Jit,
    JitAvx2,
    Interpreter,
    /// A Vulkan driver's manifest, and the folder of its shader cache if it may have one.
    Peer {
        driver: PathBuf,
        cache: Option<PathBuf>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub input: PathBuf,
    pub size: [u32; 2],
    pub device: Device,
    pub threads: NonZeroUsize,
    /// After the first, it draws at least this many frames, for at least this long.
    pub frames: usize,
    pub seconds: f64,
    /// Whether a frame is timed by the processor time of all threads, and not by the clock.
    pub cpu_time: bool,
    /// Whether a bare shader gets generated textures, and a camera so close that it covers most of the picture.
    pub close_up: bool,
    /// Where the first frame is written.
    pub picture: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Figures {
    /// The median of the frames after the first, in milliseconds.
    pub frame: f64,
    /// From the start of the process to its end, in milliseconds.
    pub whole: f64,
    /// In megabytes. Only Linux tells.
    pub peak_memory: f64,
}

impl Run {
    /// One small picture.
    pub fn cold(input: &Path) -> Self {
        Self {
            input: input.to_owned(),
            size: [512; 2],
            device: Device::Jit,
            threads: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            frames: 0,
            seconds: 0.0,
            cpu_time: false,
            close_up: false,
            picture: None,
        }
    }

    pub fn sized(&self, size: [u32; 2]) -> Self {
        Self { size, ..self.clone() }
    }

    pub fn on(&self, device: Device) -> Self {
        Self { device, ..self.clone() }
    }

    pub fn writing(&self, picture: PathBuf) -> Self {
        Self { picture: Some(picture), ..self.clone() }
    }

    /// `None` if the input cannot be drawn.
    pub fn measure(&self) -> Option<Figures> {
        let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
        command.env(VARIABLE, serde_json::to_string(self).expect("paths are text"));
        if let Device::Peer { driver, cache } = &self.device {
            // Older Vulkan loaders know only the second name.
            command.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, driver)));
            command.env("WGPU_BACKEND", "vulkan").env_remove("WGPU_ADAPTER_NAME");
            command.env("LP_NUM_THREADS", self.threads.to_string());
            command.env("MESA_SHADER_CACHE_DISABLE", cache.is_none().to_string());
            command.envs(cache.iter().map(|folder| ("MESA_SHADER_CACHE_DIR", OsString::from(folder))));
        }
        let start = Instant::now();
        let output = command.output().expect("this program can be started");
        if let (Device::Peer { driver, .. }, true) = (&self.device, output.stdout.is_empty()) {
            let reason = String::from_utf8_lossy(&output.stderr);
            eprintln!("{} did not draw {}: {}", driver.display(), self.input.display(), reason.trim());
        }
        Some(Figures { whole: start.elapsed().as_secs_f64() * 1000.0, ..serde_json::from_slice(&output.stdout).ok()? })
    }

    /// What this process is to measure, if it is a child.
    pub fn requested() -> Option<Self> {
        Some(serde_json::from_str(&std::env::var(VARIABLE).ok()?).expect("the parent wrote a run"))
    }

    pub fn carry_out(&self) {
        let mut diagnostics = Diagnostics::default();
        match self.draw(&mut diagnostics) {
            Some(figures) => println!("{}", serde_json::to_string(&figures).expect("figures are numbers")),
            None => diagnostics.iter().for_each(|diagnostic| eprintln!("{}", diagnostic.message)),
        }
    }

    fn options(&self) -> Options {
        let (backend, executor) = match self.device {
            Device::Jit => (Backend::Cpu, Executor::Jit),
            Device::JitAvx2 => (Backend::Cpu, Executor::JitAvx2),
            Device::Interpreter => (Backend::Cpu, Executor::Interpreter),
            Device::Peer { .. } => (
                Backend::Gpu(GpuOptions { create_shader, stops_endless_loops: false, timestamps: false }),
                Executor::Jit,
            ),
        };
        let cpu = CpuOptions { executor, ..CpuOptions::default() };
        Options { backend, cpu, threads: Some(self.threads), ..Options::default() }
    }

    fn draw(&self, diagnostics: &mut Diagnostics) -> Option<Figures> {
        let session = Session::new(Arc::new(Disk), self.options()).expect("the device opens");
        let overrides = Overrides { size: Some(self.size), demo_textures: self.close_up, ..Overrides::default() };
        let mut scene = session.open(&self.input, &overrides, diagnostics)?;
        if let (true, Some(_), Projection::Perspective { fov }) =
            (self.close_up, scene.subject, &mut scene.camera.projection)
        {
            *fov /= 2.5;
        }
        let mut renderer = session.renderer(&scene, diagnostics)?;
        let first = renderer.draw(1.0, diagnostics)?;
        if let Some(path) = &self.picture {
            fs::write(path, first.to_png(false)).expect("the folder can be written to");
        }
        let (start, mut times) = (Instant::now(), Vec::new());
        let now = || if self.cpu_time { processor_seconds() } else { start.elapsed().as_secs_f64() };
        while times.len() < self.frames || start.elapsed().as_secs_f64() < self.seconds {
            let before = now();
            renderer.draw(1.0 + (times.len() + 1) as f32 / 30.0, diagnostics)?;
            times.push((now() - before) * 1000.0);
        }
        Some(Figures { frame: median(times), whole: 0.0, peak_memory: peak_megabytes().unwrap_or(0.0) })
    }
}

/// wgpu's bounds checks and loop counters would slow the peer for the sake of wgpu's own safety.
#[allow(unsafe_code, reason = "a fair comparison")]
fn create_shader(device: &wgpu::Device, descriptor: wgpu::ShaderModuleDescriptor) -> wgpu::ShaderModule {
    // SAFETY: the driver runs in this child process alone, on shaders that the CPU device has just drawn to their end.
    unsafe { device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) }
}

fn processor_seconds() -> f64 {
    let threads = fs::read_dir("/proc/self/task").expect("processor time needs Linux");
    let nanoseconds =
        |folder: PathBuf| fs::read_to_string(folder.join("schedstat")).ok()?.split(' ').next()?.parse().ok();
    threads.flatten().filter_map(|thread| -> Option<f64> { nanoseconds(thread.path()) }).sum::<f64>() / 1e9
}

fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
