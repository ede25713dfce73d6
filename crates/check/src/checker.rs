//! Checks files of either kind, with the settings of their projects.

use std::path::Path;

use shadelab_compiler::Compiler;
use shadelab_scene::ColorSpace;
use shadelab_source::extension;
use shadelab_unity::Assets;

use crate::material::Compiled;
use crate::{CheckOptions, Checked};

/// Threads share one, and with it all that has been read and compiled for materials.
pub struct Checker<'a> {
    pub(crate) compiler: &'a Compiler,
    pub(crate) assets: Assets<'a>,
    pub(crate) compiled: Compiled,
}

impl<'a> Checker<'a> {
    pub fn new(compiler: &'a Compiler) -> Self {
        Self { compiler, assets: Assets::new(compiler), compiled: Compiled::default() }
    }

    /// A `.mat` file is checked as a material, and any other as a shader.
    pub fn check(&self, path: &Path, options: &CheckOptions) -> Checked {
        let options = self.in_project(path, options);
        if is_material(path) { self.material(path, &options) } else { crate::check(self.compiler, path, &options) }
    }

    /// The options, with the colour space of a file's project.
    pub fn in_project(&self, path: &Path, options: &CheckOptions) -> CheckOptions {
        let space = self.assets.color_space(path).unwrap_or_default();
        CheckOptions { gamma: space.map_or(options.gamma, |space| space == ColorSpace::Gamma), ..options.clone() }
    }
}

pub fn is_material(path: &Path) -> bool {
    extension(path) == "mat"
}
