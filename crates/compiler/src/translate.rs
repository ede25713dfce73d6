//! From a program's text to its stages.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHasher;
use shadelab_hlsl::{Focus, Preprocessed, Switches};
use shadelab_ir::{Module, Stage};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Symbol};

use crate::keywords::declare_disabled;
use crate::{Compiler, Program, StageKind, Variant};

/// Compiles stages one after another, and keeps the work of each for the next if that has the same text.
pub struct Translator<'a> {
    compiler: &'a Compiler,
    program: &'a Program,
    latest: Option<Text>,
    focus: Option<Focus<'a>>,
}

/// A program as the preprocessor leaves it.
pub struct Text {
    on: FixedBitSet,
    preprocessed: Preprocessed,
    diagnostics: Diagnostics,
    /// Texts with the same one have the same tokens, from the same places, and the same diagnostics.
    pub fingerprint: u64,
    checked: Option<(Option<Arc<Module>>, Diagnostics)>,
}

impl Text {
    /// The switches that made it what it is.
    pub fn consulted(&self) -> &FixedBitSet {
        &self.preprocessed.consulted
    }
}

impl<'a> Translator<'a> {
    pub fn new(compiler: &'a Compiler, program: &'a Program) -> Self {
        Self { compiler, program, latest: None, focus: None }
    }

    /// It gives the same diagnostics several times sooner. Its modules are sure to have only what some stages use, and
    /// every use of the globals that are watched.
    pub fn focused(
        compiler: &'a Compiler,
        program: &'a Program,
        stages: impl IntoIterator<Item = StageKind>,
        is_watched: &'a (dyn Fn(Symbol) -> bool + Sync),
    ) -> Self {
        let entries = stages.into_iter().filter_map(|kind| Some(program.pragmas.entry(kind)?.value)).collect();
        Self { focus: Some(Focus { entries, is_watched }), ..Self::new(compiler, program) }
    }

    /// `on` is from [`Program::switches`].
    pub fn preprocess(&mut self, on: FixedBitSet) -> &mut Text {
        let text = match self.latest.take() {
            Some(latest) if latest.consulted().ones().all(|switch| latest.on[switch] == on[switch]) => latest,
            latest => {
                let text = self.new_text(on);
                let checked = latest.filter(|latest| latest.fingerprint == text.fingerprint);
                Text { checked: checked.and_then(|latest| latest.checked), ..text }
            }
        };
        self.latest.insert(text)
    }

    fn new_text(&self, on: FixedBitSet) -> Text {
        let (switches, mut diagnostics) = (Switches { names: &self.program.switches, on: &on }, Diagnostics::default());
        let mut preprocessed =
            shadelab_hlsl::preprocess(&self.program.units(), switches, self.compiler, &mut diagnostics);
        if let Some(tokens) = preprocessed.tokens.as_mut().filter(|_| preprocessed.names_a_switch) {
            declare_disabled(self.program.pragmas.keywords(), tokens);
        }
        let mut hasher = FxHasher::default();
        diagnostics.iter().for_each(|diagnostic| diagnostic.hash(&mut hasher));
        for token in preprocessed.tokens.iter().flatten() {
            (token.text, u64::from(token.span.start) << 32 | u64::from(token.span.macro_text)).hash(&mut hasher);
        }
        Text { on, preprocessed, diagnostics, fingerprint: hasher.finish(), checked: None }
    }

    /// There is a stage only if there is no error.
    pub fn compile(&mut self, variant: &Variant, kind: StageKind, diagnostics: &mut Diagnostics) -> Option<Stage> {
        let (compiler, program) = (self.compiler, self.program);
        let Some(entry) = program.pragmas.entry(kind) else {
            let name = kind.name();
            let error =
                Diagnostic::error(Code::InvalidPragma, Span::NONE, format!("this program has no `#pragma {name}`"))
                    .hint(format!("name its {name} function: `#pragma {name} {}`", &name[..4]));
            diagnostics.extend(compiler.blame(error, program, &[]));
            return None;
        };
        self.preprocess(program.switches(variant, kind));
        let text = self.latest.as_mut()?;
        let (module, found) = text.checked.get_or_insert_with(|| {
            let mut found = Diagnostics::default();
            let module = text.preprocessed.tokens.as_ref().and_then(|tokens| match &self.focus {
                Some(focus) => shadelab_hlsl::compile_focused(tokens, focus, &compiler.sound, &mut found),
                None => shadelab_hlsl::compile(tokens, &mut found),
            });
            (module.map(Arc::new), found)
        });
        let mut found = found.clone();
        let stage = module.clone().map(|module| crate::stage::check(module, entry, kind, &mut found));
        let stage = stage.and_then(|stage| found.report(stage));
        if stage.is_none() && self.focus.take().is_some() {
            // An error may point to what was left out, or suggest it.
            text.checked = None;
            return self.compile(variant, kind, diagnostics);
        }
        // The preprocessor has said itself how the files of its diagnostics came in.
        diagnostics.extend(text.diagnostics.iter().filter_map(|found| compiler.blame(found.clone(), program, &[])));
        let includes = &text.preprocessed.includes;
        diagnostics.extend(found.into_iter().filter_map(|found| compiler.blame(found, program, includes)));
        stage
    }
}
