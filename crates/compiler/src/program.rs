//! A pass's program, and its variants.

use std::sync::Arc;

use biodivine_lib_bdd::Bdd;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use shadelab_hlsl::{Survey, Unit};
use shadelab_ir::Stage;
use shadelab_shaderlab::{CodeBlock, Settings};
use shadelab_source::{Diagnostics, Span, Symbol, sym};

use crate::defines::{INSTANCING_KEYWORDS, INSTANCING_TARGET, Prelude};
use crate::{Compiler, Platform, Pragmas, StageKind, Translator};

/// A program block with the include blocks that feed it.
#[derive(Clone)]
pub struct Program {
    pub pragmas: Pragmas,
    pub platform: Platform,
    block: CodeBlock,
    /// The prelude, the include blocks and the program's own.
    units: Vec<Arc<Unit>>,
    /// The macros that differ between variants and stages, and the number of each.
    pub switches: Vec<Symbol>,
    switch_numbers: FxHashMap<Symbol, usize>,
}

#[derive(Clone, PartialEq, Eq, Hash, Default, Debug)]
pub struct Variant {
    /// An option of each keyword set.
    pub options: Vec<usize>,
    /// What is on beside them: dynamic keywords, gamma and stereo.
    pub others: Vec<Symbol>,
}

/// What is on in the gamma colour space.
pub fn gamma_keyword() -> Symbol {
    sym!("UNITY_COLORSPACE_GAMMA")
}

impl Program {
    pub fn block(&self) -> CodeBlock {
        self.block
    }

    /// The stages that are named, and the two that must be.
    pub fn stages(&self) -> impl Iterator<Item = StageKind> {
        let is_needed = |stage| matches!(stage, StageKind::Vertex | StageKind::Fragment);
        StageKind::ALL.into_iter().filter(move |&stage| is_needed(stage) || self.pragmas.entry(stage).is_some())
    }

    /// The variant that Unity picks for the keywords of a material and the global ones.
    pub fn variant(&self, material: &[Symbol], global: &[Symbol], gamma: bool) -> Variant {
        let options = self.pragmas.keyword_sets.iter().map(|set| {
            set.select(|keyword| material.contains(&keyword) || (!set.is_local && global.contains(&keyword)))
        });
        let mut others = self.pragmas.dynamic_keywords.clone();
        others.push(self.platform.stereo_keyword().into());
        others.retain(|keyword| material.contains(keyword) || global.contains(keyword));
        others.extend(gamma.then(gamma_keyword));
        Variant { options: options.collect(), others }
    }

    /// The keywords that a stage of a variant sees.
    pub fn keywords<'a>(&'a self, variant: &'a Variant, stage: StageKind) -> impl Iterator<Item = Symbol> {
        let chosen = self.pragmas.keyword_sets.iter().zip(&variant.options);
        let shown = chosen.flat_map(move |(set, &option)| {
            set.options[option].iter().filter(move |&&keyword| set.shows(keyword, stage))
        });
        shown.chain(&variant.others).copied()
    }

    /// The shader model of a variant, times ten.
    pub fn target(&self, variant: &Variant) -> u32 {
        let mut keywords = self.keywords(variant, StageKind::Vertex);
        let is_instanced = keywords.any(|keyword| INSTANCING_KEYWORDS.contains(&keyword.as_str()));
        self.pragmas.target.max(if is_instanced { INSTANCING_TARGET } else { 0 })
    }

    /// Which switches are on for a stage of a variant.
    pub fn switches(&self, variant: &Variant, stage: StageKind) -> FixedBitSet {
        let mut on = FixedBitSet::with_capacity(self.switches.len());
        on.extend(self.keywords(variant, stage).chain([stage.define()]).map(|name| self.switch_numbers[&name]));
        on
    }

    /// How many tokens its own blocks have.
    pub fn token_count(&self) -> usize {
        self.units.iter().map(|unit| unit.tokens().len()).sum()
    }

    pub fn units(&self) -> Vec<&Unit> {
        self.units.iter().map(|unit| &**unit).collect()
    }
}

impl Compiler {
    /// Reads the pragmas of a pass's program block, for Direct3D 11.
    pub fn program(&self, block: CodeBlock, settings: &Settings, diagnostics: &mut Diagnostics) -> Option<Program> {
        self.program_for(Platform::D3d11, block, settings, diagnostics)
    }

    pub fn program_for(
        &self,
        platform: Platform,
        block: CodeBlock,
        settings: &Settings,
        diagnostics: &mut Diagnostics,
    ) -> Option<Program> {
        let mut prelude = Prelude::new(platform, &self.options.defines, settings);
        let mut units = vec![Arc::new(prelude.unit())];
        units.extend(settings.feeding(block).chain([block]).map(|block| self.block_unit(&block)));
        let scanned: Vec<_> = units.iter().map(|unit| &**unit).collect();
        let pragmas = Pragmas::parse(&shadelab_hlsl::scan_pragmas(&scanned, self, diagnostics)?, platform, diagnostics);
        prelude.add_pragmas(&pragmas, block.language);
        units[0] = Arc::new(prelude.unit());

        let (mut switches, mut switch_numbers) = (Vec::new(), FxHashMap::default());
        let always = [gamma_keyword(), platform.stereo_keyword().into()];
        for name in pragmas.all_keywords().chain(always).chain(StageKind::ALL.map(StageKind::define)) {
            switch_numbers.entry(name).or_insert_with(|| {
                switches.push(name);
                switches.len() - 1
            });
        }
        Some(Program { pragmas, platform, block, units, switches, switch_numbers })
    }

    /// The one unit that all programs with this block share.
    pub fn block_unit(&self, block: &CodeBlock) -> Arc<Unit> {
        let blocks = || self.blocks.lock().expect("no thread panics while it holds the blocks");
        let known = blocks().get(&block.span).and_then(std::sync::Weak::upgrade);
        known.unwrap_or_else(|| {
            let unit = Self::unit(&self.sources.file(block.span).expect("a block is in a file"), block.span);
            blocks().insert(block.span, Arc::downgrade(&unit));
            unit
        })
    }

    /// There is a stage only if there is no error. A [`Translator`] shares work between stages.
    pub fn compile(
        &self,
        program: &Program,
        variant: &Variant,
        stage: StageKind,
        diagnostics: &mut Diagnostics,
    ) -> Option<Stage> {
        Translator::new(self, program).compile(variant, stage, diagnostics)
    }

    /// Which variants take each `#if` branch of a program, given those in which each switch is on.
    pub fn survey<'a>(&'a self, program: &'a Program, switches: &[(Symbol, Bdd)], all: &Bdd) -> Option<Survey<'a>> {
        shadelab_hlsl::survey(&program.units(), switches, all, self)
    }

    /// Which variants compile each part of `watched`, as [`shadelab_hlsl::conditions`] gives it.
    pub fn conditions(
        &self,
        program: &Program,
        switches: &[(Symbol, Bdd)],
        all: &Bdd,
        watched: Span,
    ) -> Vec<(u32, Bdd)> {
        shadelab_hlsl::conditions(&program.units(), switches, all, self, watched)
    }
}
