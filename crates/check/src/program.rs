//! Checks one program on one platform.

use std::collections::BTreeMap;

use rayon::prelude::*;
use shadelab_compiler::{Compiler, Program, SetKind};
use shadelab_source::{Code, Diagnostic, Severity, Symbol};

use crate::lints::Properties;
use crate::plan::plan;
use crate::refusal::{FirstRefused, is_refusal};
use crate::runner::Runner;
use crate::shrink::Shrinker;
use crate::space::{Choice, Space};
use crate::{CheckOptions, Coverage, Finding, Variants, identity};

/// `smart` compiles all the variants of a pass that has no more than this.
const FEW: f64 = 64.0;
/// `all` refuses a pass that has more than this.
const MOST: f64 = 1e6;
/// How many more variants may be compiled to find the keywords behind diagnostics, unless the plan says less.
const SHRINKING_BUDGET: usize = 256;
/// The same where each may run to a limit.
const REFUSED_BUDGET: usize = 4;

/// Each diagnostic, with the variant that has the fewest keywords among those that showed it.
type Sightings = BTreeMap<(Code, u32, String), ((usize, Choice), Diagnostic)>;

pub fn check(
    compiler: &Compiler,
    program: &Program,
    properties: &Properties,
    options: &CheckOptions,
    also: &[Vec<Symbol>],
) -> (Vec<Finding>, Coverage) {
    let space = Space::new(program, options.stereo).in_gamma(options.gamma);
    let count = space.count();
    let mut coverage = Coverage { passes: 1, possible_variants: count, ..Coverage::default() };
    let mut budget = SHRINKING_BUDGET;
    let planned = match options.variants {
        Variants::Default => Some(default_choices(&space, program, also)),
        Variants::Smart if count > FEW => {
            let plan = plan(compiler, program, &space);
            (coverage.branches, coverage.pairs) = (plan.branches, plan.pairs);
            coverage.passes_over_budget = usize::from(!plan.is_complete);
            budget = budget.min(plan.budget);
            Some(plan.choices)
        }
        Variants::All if count > MOST => {
            let message = format!("this pass has {count:.1e} variants, and `--variants all` takes at most {MOST}");
            let error = Diagnostic::error(Code::LimitExceeded, compiler.place_of(program), message);
            return (vec![error.hint("use `--variants smart`").into()], coverage);
        }
        Variants::Smart | Variants::All => None,
    };
    coverage.variants = planned.as_ref().map_or(count as usize, Vec::len);

    let runner = Runner::new(compiler, program, properties);
    let refused = FirstRefused::new();
    let sight = |index: usize| {
        if refused.spares(index) {
            return Sightings::new();
        }
        let choice = planned.as_ref().map_or_else(|| space.nth(index), |choices| choices[index].clone());
        let sighting = |diagnostic: Diagnostic| {
            let (code, place, message) = identity(&diagnostic);
            ((code, place, message.to_owned()), ((space.keyword_count(&choice), choice.clone()), diagnostic))
        };
        let found = runner.run(&space.variant(&choice));
        if found.iter().any(is_refusal) {
            refused.note(index);
        }
        found.into_iter().rev().map(sighting).collect()
    };
    let sight_all = |count: usize| (0..count).into_par_iter().map(sight).reduce(Sightings::new, merge);
    let mut sightings = sight_all(coverage.variants);
    if let Some(first) = refused.get() {
        // Threads may have got to later variants. The runner remembers the earlier ones.
        (sightings, coverage.variants, budget) = (sight_all(first + 1), first + 1, budget.min(REFUSED_BUDGET));
    }
    coverage.passes_exhausted = usize::from(coverage.variants as f64 == count);
    let mut sightings: Vec<_> = sightings.into_values().collect();

    sightings.sort_by_key(|&((keywords, _), ref diagnostic)| (!diagnostic.is_error(), keywords, diagnostic.span));
    // Whoever asks for the default variant wants no others compiled.
    let mut shrinker = (options.variants != Variants::Default).then(|| Shrinker::new(&space, &runner, budget));
    let default = program.variant(&[], &[], false).options;
    let finding = |((_, choice), diagnostic): ((_, Choice), _)| {
        let keywords = match &mut shrinker {
            Some(shrinker) => shrinker.keywords(&diagnostic, choice),
            None => {
                let changed =
                    choice.into_iter().enumerate().filter(|&(axis, option)| option != *default.get(axis).unwrap_or(&0));
                changed.flat_map(|(axis, option)| space.axes[axis][option].clone()).collect()
            }
        };
        Finding {
            diagnostic: spare_optional_package(diagnostic, &keywords, program),
            keywords,
            platform: program.platform,
        }
    };
    (sightings.into_iter().map(finding).collect(), coverage)
}

/// Unity compiles a `shader_feature` only for a material that enables it, so a package that just such a variant needs
/// is an optional integration.
fn spare_optional_package(diagnostic: Diagnostic, keywords: &[Symbol], program: &Program) -> Diagnostic {
    let features = program.pragmas.keyword_sets.iter().filter(|set| set.kind == SetKind::ShaderFeature);
    let mut optional = features.flat_map(|set| set.options[1..].iter().flatten());
    if diagnostic.code != Code::MissingPackage || !optional.any(|keyword| keywords.contains(keyword)) {
        return diagnostic;
    }
    let message = format!("some variants are not checked: {}", diagnostic.message);
    Diagnostic { severity: Severity::Warning, code: Code::NotChecked, message, ..diagnostic }
}

/// The variant for no keywords and those for `also`, and the same in stereo.
fn default_choices(space: &Space, program: &Program, also: &[Vec<Symbol>]) -> Vec<Choice> {
    let mut choices = Vec::new();
    for keywords in std::iter::once(&Vec::new()).chain(also) {
        let options = program.variant(keywords, &[], false).options;
        match space.axes.len() > options.len() {
            true => choices.extend([0, 1].map(|stereo| [&options[..], &[stereo]].concat())),
            false => choices.push(options),
        }
    }
    choices.sort();
    choices.dedup();
    choices
}

fn merge(mut all: Sightings, more: Sightings) -> Sightings {
    for (key, sighting) in more {
        if all.get(&key).is_none_or(|known| sighting.0 < known.0) {
            all.insert(key, sighting);
        }
    }
    all
}
