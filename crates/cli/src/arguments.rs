//! The commands, and the flags that several of them share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};
use shadelab::scene::{Assignment, ColorSpace, MeshSource, RenderPath};
use shadelab::{CompilerOptions, MAX_SIZE, Overrides, SAMPLE_COUNTS, Symbol};

use crate::check::Check;
use crate::config::Config;
use crate::debug::Debug;
use crate::export::Export;
use crate::preview::Preview;
use crate::render::Render;
use crate::test::Test;

/// Unity's shader system without Unity.
#[derive(Parser)]
#[command(name = "shadelab", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub sources: Sources,
}

#[derive(Subcommand)]
pub enum Command {
    /// Draw a shader or a scene to a picture, or a folder of them to a gallery
    Render(Render),
    /// Compile shaders across their variants, and report what Unity would refuse or draw wrongly
    Check(Check),
    /// Show a shader's properties, passes, keyword sets and costs
    Inspect {
        /// A .shader
        input: PathBuf,
        #[arg(long, value_enum, default_value = "human")]
        format: InspectFormat,
    },
    /// Print a shader with its surface and fixed-function passes as vertex and fragment programs
    Expand {
        /// A .shader
        input: PathBuf,
    },
    /// Write a shader's passes in another language, with a manifest of all that an engine needs to draw them
    Export(Export),
    /// Draw scenes and compare them with their expected pixels and reference images
    Test(Test),
    /// Show a shader or a scene live in the browser, with a material inspector and a debugger
    Preview(Preview),
    /// Show every value on the way to a pixel, find a NaN, or paint an expression
    Debug(Debug),
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp {
        /// Some editors pass this. It changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes shadelab's commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Sources")]
pub struct Sources {
    /// The Unity project, for includes that start with Assets/ [default: the nearest above the shader]
    #[arg(long, global = true, value_name = "DIR", value_parser = folder)]
    project: Option<PathBuf>,
    /// Also look for includes here
    #[arg(short = 'I', global = true, value_name = "DIR", value_parser = folder)]
    include: Vec<PathBuf>,
    /// Define a macro in every program
    #[arg(short = 'D', global = true, value_name = "NAME[=VALUE]", value_parser = define)]
    define: Vec<(String, String)>,
    /// Where includes that start with Packages/NAME/ are
    #[arg(long, global = true, value_name = "NAME=DIR", value_parser = package)]
    package: Vec<(String, PathBuf)>,
    /// Use a Unity install's CGIncludes in place of the built-in ones
    #[arg(long, global = true, value_name = "DIR", value_parser = folder)]
    unity_includes: Option<PathBuf>,
}

impl Sources {
    /// Flags come before what `shadelab.toml` says.
    pub fn over(self, config: &Config) -> CompilerOptions {
        let packages = config.package.iter().map(|(name, folder)| (name.clone(), config.path(folder)));
        CompilerOptions {
            project: self.project.or(config.project.as_ref().map(|folder| config.path(folder))),
            trees: Vec::new(),
            untrusted: config.folders_outside(),
            include_dirs: self.include.into_iter().chain(config.include.iter().map(|each| config.path(each))).collect(),
            defines: config.define.iter().map(|define| define.0.clone()).chain(self.define).collect(),
            packages: self.package.into_iter().chain(packages).collect(),
            unity_includes: self.unity_includes.or(config.unity_includes.as_ref().map(|folder| config.path(folder))),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum InspectFormat {
    Human,
    Json,
}

// What `render`, `debug` and `preview` can override in a scene.
#[derive(Args)]
pub struct SceneFlags {
    /// The picture's size [default: 512x512]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Seconds since the scene began
    #[arg(long, value_name = "T", value_parser = finite, allow_negative_numbers = true)]
    time: Option<f32>,
    /// The camera of a Unity scene or prefab to look through [default: the main one]
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// sphere, cube, plane, quad, cylinder, capsule, or an FBX, OBJ, glTF or mesh asset file
    #[arg(long, value_name = "NAME|FILE", value_parser = |text: &str| MeshSource::parse(text, Path::new("")))]
    mesh: Option<MeshSource>,
    /// Set a property of every material: a number, a list such as 1,0,0,1, a #rrggbb colour or a picture
    #[arg(long, value_name = "_Name=VALUE", value_parser = Assignment::parse)]
    set: Vec<Assignment>,
    /// Enable a keyword on every material
    #[arg(long, value_name = "K")]
    keyword: Vec<String>,
    /// Fill the empty texture slots of a bare .shader with generated textures
    #[arg(long)]
    demo_textures: bool,
    /// gamma or linear [default: the project's, else linear]
    #[arg(long, value_name = "SPACE")]
    color_space: Option<ColorSpace>,
    /// forward, deferred or vertex
    #[arg(long)]
    path: Option<RenderPath>,
    /// Samples for each pixel: 1, 2, 4 or 8
    #[arg(long, value_name = "N", value_parser = samples)]
    msaa: Option<u32>,
}

impl SceneFlags {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            size: self.size,
            time: self.time,
            color_space: self.color_space,
            path: self.path,
            msaa: self.msaa,
            camera: self.camera.clone(),
            mesh: self.mesh.clone(),
            properties: self.set.clone(),
            keywords: self.keyword.iter().map(|keyword| Symbol::new(keyword)).collect(),
            demo_textures: self.demo_textures,
            ..Overrides::default()
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Backend {
    Cpu,
    /// Vulkan, Metal or Direct3D 12; `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` choose among them
    Gpu,
}

impl From<Backend> for shadelab::Backend {
    fn from(backend: Backend) -> Self {
        match backend {
            Backend::Cpu => Self::Cpu,
            Backend::Gpu => Self::Gpu(Default::default()),
        }
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

pub fn define(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let is_name =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_name && !value.contains('\n'))
        .then(|| (name.into(), value.into()))
        .ok_or("write a macro's name, with `=` and one line of text if it has any")
}

fn package(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once('=').ok_or("write the package's name, `=` and its folder")?;
    Ok((name.into(), folder(path)?))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIZE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write a size such as 1920x1080, with sides from 1 to {MAX_SIZE}"))
}

fn samples(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|count| SAMPLE_COUNTS.contains(count)).ok_or("write 1, 2, 4 or 8")
}

pub fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("write a number")
}

pub fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= 1024).ok_or("write a number from 1 to 1024")
}
