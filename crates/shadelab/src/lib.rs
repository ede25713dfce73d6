//! Unity's shader system without Unity.
//!
//! ```
//! use shadelab::{Diagnostics, MemoryFiles, Options, Session};
//!
//! let shader = r#"Shader "Orange" { SubShader { Pass { CGPROGRAM
//!     #pragma vertex vert
//!     #pragma fragment frag
//!     float4 vert(float4 v : POSITION) : SV_POSITION { return UnityObjectToClipPos(v); }
//!     float4 frag() : SV_Target { return float4(1, 0.2, 0, 1); }
//! ENDCG } } }"#;
//! let files = MemoryFiles::default().with("orange.shader", shader);
//! let session = Session::new(std::sync::Arc::new(files), Options::default())?;
//!
//! let mut diagnostics = Diagnostics::default();
//! let scene = session.open("orange.shader".as_ref(), &Default::default(), &mut diagnostics).expect("it is a shader");
//! let mut renderer = session.renderer(&scene, &mut diagnostics).expect("its ShaderLab is sound");
//! let picture = renderer.draw(0.0, &mut diagnostics).expect("it compiles");
//! assert_eq!(picture.pixel(256, 256), [255, 124, 0, 255]);
//! # Ok::<(), std::io::Error>(())
//! ```

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod animation;
mod contain;
pub mod debug;
pub mod editor;
mod export;
pub mod gallery;
mod json;
mod keywords;
mod open;
mod picture;
mod stage;
pub mod workbench;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use animation::{Animation, AnimationFormat};
pub use export::{Export, ExportOptions};
pub use keywords::KeywordChoice;
pub use open::Overrides;
pub use picture::Picture;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
pub use shadelab_check::{
    Baseline, CheckOptions, Checked, Coverage, Finding, Format, Inspection, Policy, Report, Variants,
};
use shadelab_compiler::Compiler;
pub use shadelab_compiler::{CompilerOptions, Platform, is_tooling};
use shadelab_cpu::CpuDevice;
pub use shadelab_cpu::{CpuOptions, Executor};
use shadelab_device::Device;
pub use shadelab_device::{MAX_SIZE, SAMPLE_COUNTS};
pub use shadelab_export::{Conventions, Target};
use shadelab_gpu::GpuDevice;
pub use shadelab_gpu::{Gpu, GpuOptions, wgpu};
use shadelab_pipeline::Pipeline;
pub use shadelab_scene as scene;
use shadelab_scene::Scene;
pub use shadelab_source::{
    Code, Diagnostic, Diagnostics, Disk, FileSystem, Location, MemoryFiles, Severity, SourceMap, Span, Spanned, Style,
    Symbol, extension, folders_above, identity, is_in_sight, nearest, normalize, printable, real_path,
};

use crate::contain::{attempt, contain};

/// The compiler recurses as deep as its nesting limits allow. Pages that are not touched cost nothing.
const STACK_SIZE: usize = 64 << 20;

/// The device that draws.
#[derive(Clone, Copy, Default, Debug)]
pub enum Backend {
    #[default]
    Cpu,
    Gpu(GpuOptions),
}

#[derive(Clone, Default, Debug)]
pub struct Options {
    pub compiler: CompilerOptions,
    pub backend: Backend,
    pub cpu: CpuOptions,
    /// One for each core if `None`.
    pub threads: Option<std::num::NonZeroUsize>,
}

/// The files that have been read, and the threads that do the work.
pub struct Session {
    compiler: Compiler,
    cpu: CpuOptions,
    gpu: Option<Gpu>,
    pool: Arc<ThreadPool>,
}

impl Session {
    /// Fails if threads cannot be started, or if a GPU is asked for and there is none.
    pub fn new(files: Arc<dyn FileSystem>, options: Options) -> std::io::Result<Self> {
        let pool =
            ThreadPoolBuilder::new().num_threads(options.threads.map_or(0, Into::into)).stack_size(STACK_SIZE).build();
        Ok(Self {
            compiler: Compiler::new(files, options.compiler),
            cpu: options.cpu,
            gpu: match options.backend {
                Backend::Cpu => None,
                Backend::Gpu(options) => Some(Gpu::open(options)?),
            },
            pool: pool.map_err(|error| std::io::Error::other(format!("cannot start threads: {error}")))?.into(),
        })
    }

    /// The adapter that draws, unless the CPU does.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    /// Runs work of the caller's own, such as drawing many scenes with `rayon`, on the session's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// What diagnostics point into.
    pub fn sources(&self) -> &SourceMap {
        &self.compiler.sources
    }

    /// Whether an input may have a file written: one in its own folder, project or repository, or in one of the
    /// [trees](CompilerOptions::trees). Links are followed.
    pub fn may_write(&self, input: &Path, output: &Path) -> bool {
        self.compiler.projects.may_write(input, output)
    }

    /// Checks `.shader` and `.mat` files on all threads. `done` hears of each as it ends.
    pub fn check(
        &self,
        paths: &[PathBuf],
        options: &CheckOptions,
        policy: &Policy,
        done: impl Fn(&Checked) + Sync,
    ) -> Report<'_> {
        let checker = shadelab_check::Checker::new(&self.compiler);
        let check = |path: &PathBuf| {
            let failed = |error: Diagnostic| Checked {
                path: path.clone(),
                findings: vec![error.into()],
                coverage: Coverage::default(),
            };
            let mut checked = contain(Some(path), || checker.check(path, options)).unwrap_or_else(failed);
            policy.apply(&mut checked, self.sources());
            done(&checked);
            checked
        };
        Report {
            files: self.pool.install(|| paths.par_iter().with_max_len(1).map(check).collect()),
            sources: self.sources(),
        }
    }

    /// The properties, passes and keyword sets of a `.shader` file, and what each pass costs.
    pub fn inspect(&self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Inspection> {
        self.pool.install(|| shadelab_check::inspect(&self.compiler, path, diagnostics))
    }

    /// The text of a `.shader` file, with its surface and fixed-function passes as vertex and fragment programs.
    pub fn expand(&self, path: &Path, diagnostics: &mut Diagnostics) -> Option<String> {
        self.pool.install(|| self.compiler.expand(&self.compiler.load(path, Span::NONE, diagnostics)?, diagnostics))
    }

    /// Loads a scene's shaders and meshes. There is a renderer only if there is no error.
    pub fn renderer(&self, scene: &Scene, diagnostics: &mut Diagnostics) -> Option<Renderer<'_>> {
        let device: Box<dyn Device> = match &self.gpu {
            Some(gpu) => Box::new(GpuDevice::new(gpu, self.cpu)),
            None => Box::new(CpuDevice::new(self.cpu)),
        };
        let pipeline =
            attempt(&self.pool, None, diagnostics, |found| Pipeline::new(scene, &self.compiler, device, found))?;
        Some(Renderer { pipeline, pool: &self.pool })
    }
}

/// A scene that is ready to be drawn, any number of times.
pub struct Renderer<'a> {
    pipeline: Pipeline<'a>,
    pool: &'a ThreadPool,
}

impl Renderer<'_> {
    /// Draws the scene as it is `time` seconds after its start. A variant is compiled when a frame first
    /// needs it, and there is a picture only if there is no error.
    pub fn draw(&mut self, time: f32, diagnostics: &mut Diagnostics) -> Option<Picture<'_>> {
        self.draw_before(time, None, diagnostics)
    }

    /// Draws a frame of an animation. A GPU works on the frame at `next` while the caller has this one.
    pub fn draw_before(&mut self, time: f32, next: Option<f32>, diagnostics: &mut Diagnostics) -> Option<Picture<'_>> {
        let pipeline = &mut self.pipeline;
        attempt(self.pool, None, diagnostics, move |found| pipeline.draw(time, next, found)).map(Picture)
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
