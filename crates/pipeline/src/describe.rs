//! A material as it would be drawn, for those who draw it themselves.

use std::sync::Arc;

use shadelab_compiler::{Compiler, Program, SetKind};
use shadelab_device::RenderState;
use shadelab_scene::{Anisotropy, ColorSpace};
use shadelab_shaderlab::{Pass, Shader, Tags};
use shadelab_source::{Diagnostics, Symbol};

use crate::keywords::is_engine_keyword;
use crate::material::Material;
use crate::shader::{Shaders, Work};
use crate::state::render_state;
use crate::textures::Textures;
use crate::values::Values;

pub struct Description {
    pub shader: Arc<Shader>,
    /// Those of the SubShader that runs.
    pub tags: Tags,
    pub queue: i32,
    pub keywords: Vec<Symbol>,
    pub passes: Vec<DescribedPass>,
    values: Values,
}

pub struct DescribedPass {
    pub syntax: Pass,
    /// Its `LightMode`, in lower case.
    pub mode: Symbol,
    /// `None` for a `GrabPass`.
    pub program: Option<Program>,
    pub state: RenderState,
    pub is_enabled: bool,
}

impl Description {
    /// The keywords that its passes declare and that the engine does not set, in the order of their pragmas.
    pub fn switches(&self) -> Vec<Symbol> {
        let mut switches = Vec::new();
        for pragmas in self.passes.iter().filter_map(|pass| Some(&pass.program.as_ref()?.pragmas)) {
            let sets = pragmas
                .keyword_sets
                .iter()
                .filter(|set| matches!(set.kind, SetKind::MultiCompile | SetKind::ShaderFeature));
            for &keyword in sets.flat_map(|set| set.options.iter().flatten()).chain(&pragmas.dynamic_keywords) {
                let is_new = !switches.contains(&keyword) && !is_engine_keyword(keyword);
                switches.extend(is_new.then_some(keyword));
            }
        }
        switches
    }

    /// What the material sets a name to, in the working colour space.
    pub fn numbers(&self, name: Symbol) -> Option<&[f32]> {
        crate::values::Scope::from_iter([&self.values]).numbers(name).map(|numbers| numbers.all)
    }
}

/// Reads no texture. There is a description only if there is no error.
pub fn describe(
    compiler: &Compiler,
    own: &shadelab_scene::Material,
    space: ColorSpace,
    diagnostics: &mut Diagnostics,
) -> Option<Description> {
    let mut shaders = Shaders::new(compiler, true);
    let syntax = shaders.parse(&own.shader.value, own.shader.span, diagnostics)?;
    let shader = shaders.select(&syntax, own.max_lod, diagnostics)?;
    let material =
        Material::new(shader.clone(), own, space, &mut Textures::new(space, Anisotropy::PerTexture), diagnostics);
    let passes = shader.passes.iter().map(|pass| {
        let state = render_state(&pass.syntax.settings.commands, &[&material.values].into_iter().collect());
        Some(DescribedPass {
            syntax: pass.syntax.clone(),
            mode: pass.mode,
            program: if let Work::Draw(program) = &pass.work { Some((**program).clone()) } else { None },
            state: diagnostics.report(state)?,
            is_enabled: material.enables(pass),
        })
    });
    let passes = passes.collect::<Option<_>>().filter(|_| !diagnostics.has_errors())?;
    let Material { queue, keywords, values, .. } = material;
    Some(Description { shader: syntax, tags: shader.tags.clone(), queue, keywords, passes, values })
}
