//! The keywords that a scene's materials can be given.

use shadelab_compiler::SetKind;
use shadelab_pipeline::{describe, is_engine_keyword};
use shadelab_scene::{ColorSpace, Material, Scene};
use shadelab_source::{Diagnostics, Symbol};

use crate::Session;

/// Keywords of which a variant has one, or none.
#[derive(Clone, PartialEq, Debug)]
pub struct KeywordChoice {
    /// An empty one is the option with no keyword.
    pub options: Vec<Vec<Symbol>>,
    /// Whether it is the author's to make: it is in none of the built-in shaders, and the pipeline does not make it.
    pub is_authors: bool,
}

impl Session {
    /// Those of every shader in a scene, each once. There are some only if the shaders' ShaderLab has no error.
    pub fn keyword_choices(&self, scene: &Scene, diagnostics: &mut Diagnostics) -> Option<Vec<KeywordChoice>> {
        let replacements = scene.cameras().filter_map(|camera| camera.replacement.as_ref());
        let materials =
            scene.materials().cloned().chain(replacements.map(|own| Material::new(own.value.shader.clone())));
        let (mut choices, mut seen) = (Vec::new(), Vec::new());
        for material in materials {
            let material = Material { max_lod: material.max_lod.or(scene.max_lod), ..Material::new(material.shader) };
            if seen.contains(&(material.shader.value.clone(), material.max_lod)) {
                continue;
            }
            let passes = self.install(|| describe(&self.compiler, &material, ColorSpace::Linear, diagnostics))?.passes;
            seen.push((material.shader.value, material.max_lod));
            for program in passes.iter().filter_map(|pass| pass.program.as_ref()) {
                let sets = program.pragmas.keyword_sets.iter().map(|set| {
                    let is_plain = matches!(set.kind, SetKind::MultiCompile | SetKind::ShaderFeature);
                    (set.options.clone(), is_plain && !self.compiler.is_library(set.span))
                });
                let is_own = !self.compiler.is_library(self.compiler.place_of(program));
                let dynamic = program.pragmas.dynamic_keywords.iter().map(|&own| (vec![Vec::new(), vec![own]], is_own));
                for (options, is_own) in sets.chain(dynamic) {
                    let is_authors = is_own && !options.iter().flatten().copied().any(is_engine_keyword);
                    let choice = KeywordChoice { options, is_authors };
                    choices.extend((!choices.contains(&choice)).then_some(choice));
                }
            }
        }
        Some(choices)
    }
}
