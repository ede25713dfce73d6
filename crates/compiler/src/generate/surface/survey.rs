//! Finds which keywords a fact depends on, and how, without analysing every variant.
//!
//! Two variants that disagree on a fact differ in a set that matters to it, and a walk from one to the other finds
//! that set. The fact's table over the sets that matter then becomes an `#if` condition.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use shadelab_source::{Code, Diagnostic, Span, Symbol};

use super::analysis::{Fact, Findings};

/// With no more variants than this, all are analysed.
const FEW: usize = 32;
/// How many variants of one shader may be analysed.
const MAX_ANALYSES: usize = 1024;

/// A keyword set's options.
pub type Set = Vec<Vec<Symbol>>;
/// An option of each set.
type Choice = Vec<usize>;
/// `None` for a variant that does not compile.
pub type Analysis = Result<Option<Findings>, Diagnostic>;
type Analyze<'a> = dyn Fn(&[Symbol]) -> Analysis + Sync + 'a;

pub struct Survey<'a> {
    sets: Vec<Set>,
    analyze: &'a Analyze<'a>,
    found: BTreeMap<Choice, Option<Arc<Findings>>>,
    span: Span,
    pub is_complete: bool,
}

impl<'a> Survey<'a> {
    /// `first` is what the first option of every set gives. Where variants are many, the survey starts from those that
    /// are one set away from that one, or from the one with every last option.
    pub fn new(sets: Vec<Set>, first: Arc<Findings>, analyze: &'a Analyze<'a>, span: Span) -> Result<Self, Diagnostic> {
        let is_complete = sets.iter().fold(1, |count: usize, set| count.saturating_mul(set.len())) <= FEW;
        let corners = [vec![0; sets.len()], sets.iter().map(|set| set.len() - 1).collect()];
        let mut survey = Self { sets, analyze, found: [(corners[0].clone(), Some(first))].into(), span, is_complete };
        let all: Vec<_> = (0..survey.sets.len()).collect();
        let seeds = match is_complete {
            true => survey.spread(&corners[0], &all),
            false => corners.iter().flat_map(|from| all.iter().flat_map(|&set| survey.spread(from, &[set]))).collect(),
        };
        survey.visit_all(seeds)?;
        Ok(survey)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Findings> {
        self.found.values().flatten().map(|findings| &**findings)
    }

    /// `from` with every combination of options in some sets.
    fn spread(&self, from: &Choice, sets: &[usize]) -> Vec<Choice> {
        sets.iter().fold(vec![from.clone()], |choices, &set| {
            let with = |choice: &Choice, option| [&choice[..set], &[option], &choice[set + 1..]].concat();
            let options = |choice| (0..self.sets[set].len()).map(move |option| with(choice, option));
            choices.iter().flat_map(options).take(MAX_ANALYSES + 1).collect()
        })
    }

    fn visit(&mut self, choice: &Choice) -> Result<Option<Arc<Findings>>, Diagnostic> {
        self.visit_all(vec![choice.clone()])?;
        Ok(self.found[choice].clone())
    }

    /// Analyses those that are new, side by side.
    fn visit_all(&mut self, mut choices: Vec<Choice>) -> Result<(), Diagnostic> {
        let mut seen = BTreeSet::new();
        choices.retain(|choice| !self.found.contains_key(choice) && seen.insert(choice.clone()));
        if self.found.len() + choices.len() > MAX_ANALYSES {
            let message = format!("finding what this surface shader needs takes more than {MAX_ANALYSES} variants");
            return Err(Diagnostic::error(Code::LimitExceeded, self.span, message));
        }
        let analyze = |choice: &Choice| {
            let keywords = self.sets.iter().zip(choice).flat_map(|(set, &option)| &set[option]);
            (self.analyze)(&keywords.copied().collect::<Vec<_>>())
        };
        let analyses: Vec<_> = choices.par_iter().map(analyze).collect();
        for (choice, analysis) in choices.into_iter().zip(analyses) {
            self.found.insert(choice, analysis?.map(Arc::new));
        }
        Ok(())
    }

    /// The `#if` condition of a fact that holds somewhere; `None` if it holds everywhere.
    pub fn condition(&mut self, fact: &Fact) -> Result<Option<String>, Diagnostic> {
        let mut support = Vec::new();
        loop {
            match self.table(fact, &support) {
                Ok(table) => return Ok(self.spell(&table, &support)),
                Err([from, to]) => support.push(self.walk(fact, from, &to)?),
            }
            support.sort_unstable();
            self.visit_all(self.spread(&vec![0; self.sets.len()], &support))?;
        }
    }

    /// Whether the fact holds, by the options of some sets; or two variants that those sets cannot tell apart.
    fn table(&self, fact: &Fact, support: &[usize]) -> Result<BTreeMap<Choice, bool>, [Choice; 2]> {
        let mut rows = BTreeMap::new();
        for (choice, findings) in &self.found {
            let Some(holds) = findings.as_ref().map(|findings| findings.facts.contains(fact)) else { continue };
            let row: Choice = support.iter().map(|&set| choice[set]).collect();
            let &mut (earlier, other) = rows.entry(row).or_insert((holds, choice));
            if earlier != holds {
                return Err([other.clone(), choice.clone()]);
            }
        }
        Ok(rows.into_iter().map(|(row, (holds, _))| (row, holds)).collect())
    }

    /// The set at which the fact changes, as one variant is turned into another.
    fn walk(&mut self, fact: &Fact, mut at: Choice, to: &Choice) -> Result<usize, Diagnostic> {
        let mut holds = |choice: &Choice| Ok(self.visit(choice)?.map(|findings| findings.facts.contains(fact)));
        let before: Result<_, Diagnostic> = holds(&at);
        for set in 0..at.len() {
            at[set] = to[set];
            if holds(&at) != before {
                return holds(&at).map(|_| set);
            }
        }
        unreachable!("the two ends of a walk disagree")
    }

    fn spell(&self, table: &BTreeMap<Choice, bool>, support: &[usize]) -> Option<String> {
        if support.is_empty() {
            return None;
        }
        let mut terms = Vec::new();
        for (row, _) in table.iter().filter(|(_, holds)| **holds) {
            // A set is left out of a term if no row that fails then matches it.
            let mut kept: Vec<_> = (0..support.len()).collect();
            for column in 0..support.len() {
                let matches = |other: &Choice| kept.iter().all(|&each| each == column || other[each] == row[each]);
                if table.iter().all(|(other, &holds)| holds || !matches(other)) {
                    kept.retain(|&each| each != column);
                }
            }
            let tests = kept.iter().flat_map(|&column| option_tests(&self.sets[support[column]], row[column]));
            terms.push(tests.collect::<Vec<_>>().join(" && "));
        }
        terms.sort();
        terms.dedup();
        Some(terms.join(" || "))
    }
}

/// Its keywords are on, and those that would make it another option are off.
fn option_tests(set: &Set, option: usize) -> Vec<String> {
    let own = &set[option];
    let larger = set.iter().filter(|other| own.iter().all(|keyword| other.contains(keyword)));
    let mut off: Vec<_> = larger.flatten().filter(|keyword| !own.contains(keyword)).map(|each| each.as_str()).collect();
    off.sort_unstable();
    off.dedup();
    let on = own.iter().map(|keyword| format!("defined({keyword})"));
    on.chain(off.iter().map(|keyword| format!("!defined({keyword})"))).collect()
}
