//! Compiles the variants of one program, and does no work twice.
//!
//! A stage is not preprocessed if an earlier one agreed with it on every switch that it looked at, and not parsed if an
//! earlier one came to the same tokens.

use std::sync::{Arc, Mutex, MutexGuard};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use shadelab_compiler::{Compiler, Program, StageKind, Translator, Variant};
use shadelab_ir::Interface;
use shadelab_source::{Diagnostic, Diagnostics, Span};

use crate::lints::{self, Properties};

/// Past this many outcomes of one stage, the memory that they take is worth more than the time that they may save.
const MAX_REMEMBERED: usize = 1 << 16;

pub struct Runner<'a> {
    compiler: &'a Compiler,
    program: &'a Program,
    properties: &'a Properties<'a>,
    stages: [Mutex<Memory>; StageKind::ALL.len()],
    /// What is wrong between two stages.
    links: Mutex<FxHashMap<Link, Vec<Diagnostic>>>,
}

/// The later stage, the fingerprints of both, and the target.
type Link = (StageKind, [u64; 2], u32);

#[derive(Default)]
struct Memory {
    /// By the switches that were looked at, and then by which of those were on.
    by_switches: FxHashMap<FixedBitSet, FxHashMap<FixedBitSet, Arc<Outcome>>>,
    by_fingerprint: FxHashMap<u64, Arc<Outcome>>,
}

struct Outcome {
    fingerprint: u64,
    diagnostics: Diagnostics,
    /// `None` after an error.
    interface: Option<Interface>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics while it holds a memory")
}

impl<'a> Runner<'a> {
    pub fn new(compiler: &'a Compiler, program: &'a Program, properties: &'a Properties) -> Self {
        Self { compiler, program, properties, stages: Default::default(), links: Mutex::default() }
    }

    pub fn run(&self, variant: &Variant) -> Vec<Diagnostic> {
        let is_property = |name| self.properties.has(name);
        let mut translator = Translator::focused(self.compiler, self.program, self.program.stages(), &is_property);
        let (mut found, mut previous) = (Vec::new(), None::<Arc<Outcome>>);
        for kind in self.program.stages() {
            let outcome = self.stage(&mut translator, variant, kind);
            found.extend(outcome.diagnostics.iter().cloned());
            if let Some(previous) = previous.replace(outcome.clone()) {
                found.extend(self.link(&mut translator, variant, kind, [&previous, &outcome]));
            }
        }
        found
    }

    fn stage(&self, translator: &mut Translator, variant: &Variant, kind: StageKind) -> Arc<Outcome> {
        let (memory, on) = (&self.stages[kind as usize], self.program.switches(variant, kind));
        let known = lock(memory).by_switches.iter().find_map(|(seen, outcomes)| outcomes.get(&(seen & &on)).cloned());
        if let Some(outcome) = known {
            return outcome;
        }
        let text = translator.preprocess(on.clone());
        let (fingerprint, consulted) = (text.fingerprint, text.consulted().clone());
        let known = lock(memory).by_fingerprint.get(&fingerprint).cloned();
        let outcome = known.unwrap_or_else(|| {
            let mut diagnostics = Diagnostics::default();
            let stage = translator.compile(variant, kind, &mut diagnostics);
            let warnings = stage.iter().flat_map(|stage| lints::in_stage(stage, self.properties));
            diagnostics.extend(warnings.map(|warning| self.placed(warning)));
            Arc::new(Outcome { fingerprint, diagnostics, interface: stage.map(|stage| stage.interface) })
        });
        let mut memory = lock(memory);
        if memory.by_fingerprint.len() == MAX_REMEMBERED {
            *memory = Memory::default();
        }
        memory.by_fingerprint.insert(fingerprint, outcome.clone());
        let were_on = &consulted & &on;
        memory.by_switches.entry(consulted).or_default().insert(were_on, outcome.clone());
        outcome
    }

    fn link(
        &self,
        translator: &mut Translator,
        variant: &Variant,
        kind: StageKind,
        pair: [&Outcome; 2],
    ) -> Vec<Diagnostic> {
        let [Some(writer), Some(reader)] = pair.map(|outcome| outcome.interface.as_ref()) else { return Vec::new() };
        let target = self.program.target(variant);
        let key = (kind, pair.map(|outcome| outcome.fingerprint), target);
        let known = lock(&self.links).get(&key).cloned();
        known.unwrap_or_else(|| {
            let compile = || translator.compile(variant, kind, &mut Diagnostics::default());
            let mut found = lints::between_stages(writer, reader, kind, compile);
            // Unity packs a generated pass's varyings more tightly than they are laid out here.
            let is_written =
                self.compiler.sources.file(self.program.block().span).is_some_and(|file| file.origin == Span::NONE);
            if kind == StageKind::Fragment && is_written {
                found.extend(lints::interpolators(writer, target, &self.program.pragmas.required));
            }
            let found: Vec<_> = found.into_iter().map(|warning| self.placed(warning)).collect();
            lock(&self.links).insert(key, found.clone());
            found
        })
    }

    /// A lint may be about what the library or generated code declares, and is the author's concern all the same.
    fn placed(&self, warning: Diagnostic) -> Diagnostic {
        match self.compiler.is_library(warning.span) {
            true => Diagnostic { span: self.compiler.place_of(self.program), ..warning },
            false => warning,
        }
    }
}
