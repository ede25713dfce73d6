//! Shaders as they are drawn: one SubShader's passes, and the SubShaders that stand in for it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_compiler::{Compiler, Program, SelectedPass, Selection};
use shadelab_scene::ShaderSource;
use shadelab_shaderlab::{self as shaderlab, CodeBlock, PassKind, SubShader, Tags};
use shadelab_source::{Code, Diagnostic, Diagnostics, Severity, Span, Spanned, Symbol, sym};

use crate::keywords::Keywords;
use crate::support::unsupported;

/// A SubShader that runs.
pub struct Shader {
    /// The shader that was asked for. Its properties count, even if a Fallback's passes are drawn.
    pub syntax: Arc<shaderlab::Shader>,
    /// The one that has the SubShader.
    owner: Arc<shaderlab::Shader>,
    max_lod: Option<i32>,
    pub span: Span,
    pub tags: Tags,
    pub queue: i32,
    pub passes: Vec<Arc<Pass>>,
}

pub struct Pass {
    pub syntax: shaderlab::Pass,
    /// Its `LightMode`, in lower case.
    pub mode: Symbol,
    pub work: Work,
    /// Those of the engine's that choose among its variants.
    pub keywords: Keywords,
}

pub enum Work {
    Draw(Box<Program>),
    /// With the name of its texture, if it has one.
    Grab(Option<Symbol>),
}

impl Shader {
    pub fn has(&self, mode: Symbol) -> bool {
        self.passes.iter().any(|pass| pass.mode == mode)
    }

    /// The passes of a `LightMode` that have a program.
    pub fn passes_of(&self, mode: Symbol) -> impl Iterator<Item = &Arc<Pass>> {
        self.passes.iter().filter(move |pass| pass.mode == mode && matches!(pass.work, Work::Draw(_)))
    }

    /// One that is not is drawn as in the vertex-lit path.
    pub fn is_forward(&self) -> bool {
        self.has(sym!("forwardbase")) || self.has(sym!("forwardadd"))
    }
}

impl Pass {
    fn new(SelectedPass { pass, program }: SelectedPass) -> Self {
        let declared = program.iter().flat_map(|program| {
            let stereo = Symbol::new(program.platform.stereo_keyword());
            program.pragmas.all_keywords().chain([stereo])
        });
        let keywords = Keywords::among(declared);
        let work = match (program, &pass.kind) {
            (Some(program), _) => Work::Draw(Box::new(program)),
            (None, PassKind::Grab(Some(name))) if !name.value.is_empty() => Work::Grab(Some(Symbol::new(&name.value))),
            (None, _) => Work::Grab(None),
        };
        Self { mode: pass.settings.tags.light_mode(), syntax: pass, work, keywords }
    }

    /// Whether a tag that holds a list of words, such as `PassFlags`, has one.
    pub fn lists(&self, tag: &str, word: &str) -> bool {
        let words = self.syntax.settings.tags.get(tag).map_or("", |text| &text.value);
        words.split_whitespace().any(|own| own.eq_ignore_ascii_case(word))
    }
}

/// Every shader that has been loaded. Each is known by the place of its text.
pub struct Shaders<'a> {
    compiler: &'a Compiler,
    soft_vegetation: bool,
    sources: FxHashMap<ShaderSource, Option<Arc<shaderlab::Shader>>>,
    selected: FxHashMap<(Span, Option<i32>), Option<Arc<Shader>>>,
    subshaders: FxHashMap<(Span, Option<i32>), Option<Arc<Shader>>>,
    stand_ins: FxHashMap<(Span, Option<i32>, Symbol), Option<Arc<Shader>>>,
}

impl<'a> Shaders<'a> {
    pub fn new(compiler: &'a Compiler, soft_vegetation: bool) -> Self {
        let (sources, selected, subshaders, stand_ins) = Default::default();
        Self { compiler, soft_vegetation, sources, selected, subshaders, stand_ins }
    }

    /// Goes on with another compiler, and keeps only the built-in shaders.
    pub fn reload(&mut self, compiler: &'a Compiler) {
        self.compiler = compiler;
        self.sources.retain(|_, syntax| syntax.as_ref().is_some_and(|own| compiler.is_library(own.span)));
        self.selected.retain(|(span, _), _| compiler.is_library(*span));
        self.subshaders.retain(|(span, _), _| compiler.is_library(*span));
        self.stand_ins.retain(|(span, ..), _| compiler.is_library(*span));
    }

    /// So that their errors are found again.
    pub fn forget_failures(&mut self) {
        self.sources.retain(|_, syntax| syntax.is_some());
        self.selected.retain(|_, shader| shader.is_some());
        self.subshaders.retain(|_, shader| shader.is_some());
        self.stand_ins.retain(|_, shader| shader.is_some());
    }

    /// Parses and selects on all threads. Each shader comes with the place that asks for it, and its maximum LOD.
    pub fn preload<'s>(
        &mut self,
        wanted: impl Iterator<Item = (&'s ShaderSource, Span, Option<i32>)>,
        diagnostics: &mut Diagnostics,
    ) {
        let mut seen = FxHashSet::default();
        let wanted: Vec<_> =
            wanted.filter(|(source, ..)| !self.sources.contains_key(source) && seen.insert(*source)).collect();
        let load = |(source, span, max_lod)| {
            let (mut own, mut found) = (Self::new(self.compiler, self.soft_vegetation), Diagnostics::default());
            if let Some(syntax) = own.parse(source, span, &mut found) {
                own.select(&syntax, max_lod, &mut found);
            }
            (own, found)
        };
        for (own, found) in wanted.into_par_iter().with_max_len(1).map(load).collect::<Vec<_>>() {
            self.sources.extend(own.sources);
            self.selected.extend(own.selected);
            diagnostics.extend(found);
        }
    }

    pub fn parse(
        &mut self,
        source: &ShaderSource,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<shaderlab::Shader>> {
        let parse = || match source {
            ShaderSource::File(path) => self.compiler.load_shared(path, span, diagnostics),
            ShaderSource::Named(name) => self.compiler.load_named(&Spanned { value: name.clone(), span }, diagnostics),
            ShaderSource::Material(_) => {
                diagnostics.report(Err(unsupported(span, "a `.mat` file that has not been loaded")))
            }
        };
        self.sources.entry(source.clone()).or_insert_with(parse).clone()
    }

    /// The first SubShader that runs, of a shader or its Fallbacks.
    pub fn select(
        &mut self,
        syntax: &Arc<shaderlab::Shader>,
        max_lod: Option<i32>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Shader>> {
        let key = (syntax.span, max_lod);
        if !self.selected.contains_key(&key) {
            let selection = self.compiler.select(syntax, max_lod, diagnostics);
            let shader = selection.and_then(|selection| self.build(syntax, selection, max_lod, diagnostics));
            self.selected.insert(key, shader);
        }
        self.selected[&key].clone()
    }

    /// The first SubShader of `replacement` that runs and gives `tag` the value `wanted`.
    pub fn replace(
        &mut self,
        replacement: &Arc<shaderlab::Shader>,
        tag: &str,
        wanted: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Shader>> {
        let mut candidates = replacement.subshaders.iter().filter(|own| own.settings.tags.says(tag, wanted));
        candidates.find_map(|subshader| self.subshader(replacement, subshader, None, diagnostics))
    }

    /// The first SubShader with a pass of a `LightMode`: this one, a later one, or a Fallback's.
    pub fn with_pass(
        &mut self,
        shader: &Arc<Shader>,
        mode: Symbol,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Shader>> {
        if shader.has(mode) {
            return Some(shader.clone());
        }
        let key = (shader.span, shader.max_lod, mode);
        if !self.stand_ins.contains_key(&key) {
            let found = self.search(shader, mode, diagnostics);
            self.stand_ins.insert(key, found);
        }
        self.stand_ins[&key].clone()
    }

    fn search(&mut self, shader: &Shader, mode: Symbol, diagnostics: &mut Diagnostics) -> Option<Arc<Shader>> {
        let mut skipped = shader.owner.subshaders.iter().position(|own| own.span == shader.span)? + 1;
        for owner in self.compiler.with_fallbacks(&shader.owner) {
            // To Unity, a Fallback that is missing or broken is only worth a warning, and a circle not even that.
            let warn = |errors: Diagnostics| {
                let errors = errors.into_iter().filter(|error| error.code != Code::ShaderCycle);
                diagnostics.extend(errors.map(|error| Diagnostic { severity: Severity::Warning, ..error }));
            };
            let owner = owner.map_err(warn).ok()?;
            for subshader in &owner.subshaders[std::mem::take(&mut skipped)..] {
                if subshader.passes.iter().any(|pass| self.may_give(pass, mode))
                    && let Some(found) = self.subshader(&owner, subshader, shader.max_lod, diagnostics)
                    && found.has(mode)
                {
                    return Some(found);
                }
            }
        }
        None
    }

    /// Spares generating the passes of a surface shader, which is slow, only to find that none is the one sought.
    fn may_give(&self, pass: &shaderlab::Pass, mode: Symbol) -> bool {
        let adds_shadow = |block: &CodeBlock| {
            let file = self.compiler.sources.file(block.span);
            file.is_some_and(|file| file.text[file.range(block.span)].contains("addshadow"))
        };
        match &pass.kind {
            PassKind::Surface(block) if mode == sym!("shadowcaster") => {
                pass.settings.includes.iter().chain([block]).any(adds_shadow)
            }
            PassKind::Surface(_) => mode != sym!("vertex"),
            PassKind::Use(_) => true,
            PassKind::FixedFunction if mode == sym!("vertex") => true,
            _ => pass.settings.tags.light_mode() == mode,
        }
    }

    /// One SubShader, if it runs.
    fn subshader(
        &mut self,
        owner: &Arc<shaderlab::Shader>,
        subshader: &SubShader,
        max_lod: Option<i32>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Shader>> {
        let key = (subshader.span, max_lod);
        if !self.subshaders.contains_key(&key) {
            let alone = Arc::new(shaderlab::Shader { subshaders: vec![subshader.clone()], ..Default::default() });
            let mut found = Diagnostics::default();
            let selection = self.compiler.select(&alone, max_lod, &mut found);
            diagnostics.extend(found.into_iter().filter(|diagnostic| diagnostic.code != Code::NoSubShader));
            let shader = selection.and_then(|selection| self.build(owner, selection, max_lod, diagnostics));
            self.subshaders.insert(key, shader);
        }
        self.subshaders[&key].clone()
    }

    fn build(
        &self,
        syntax: &Arc<shaderlab::Shader>,
        selection: Selection,
        max_lod: Option<i32>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Shader>> {
        let (span, tags) = (selection.subshader().span, selection.subshader().settings.tags.clone());
        let is_own = syntax.subshaders.iter().any(|own| own.span == span);
        let is_allowed = |pass: &Pass| self.soft_vegetation || !pass.lists("RequireOptions", "SoftVegetation");
        Some(Arc::new(Shader {
            syntax: syntax.clone(),
            owner: if is_own { syntax.clone() } else { selection.shader },
            max_lod,
            span,
            queue: diagnostics.report(tags.queue())?,
            tags,
            passes: selection.passes.into_iter().map(Pass::new).filter(is_allowed).map(Arc::new).collect(),
        }))
    }
}
