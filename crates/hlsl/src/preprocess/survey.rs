//! Preprocesses all variants at once, to learn under which of them each branch is compiled.
//!
//! A condition is a binary decision diagram over whatever variables the caller numbers its variants by. A macro that
//! differs between variants has several meanings, each with its condition. An `#if` is settled by running the ordinary
//! expander once for each combination of the meanings that it looks at.

use biodivine_lib_bdd::Bdd;
use rustc_hash::FxHashSet;
use shadelab_source::{Span, Symbol};

use super::expand::{Definition, is_outermost};
use super::unit::{Item, ItemKind, Macro, Test, Unit};
use super::{Includer, OpenFile, Preprocessor, macro_name, says_once};
use crate::{Mark, Token};

/// An `#if` that needs more runs than this is split at its operators.
const RUNS_BEFORE_SPLITTING: usize = 16;
const MAX_RUNS: usize = 4096;
const MAX_SPLITS: usize = 32;
/// The most nodes in one diagram, and in all that are made.
const MAX_NODES: usize = 1000;
const MAX_WORK: usize = 20_000_000;
/// How many macros are followed from their uses, and through how many others.
const MAX_USES: usize = 20_000;
const MAX_USE_DEPTH: usize = 8;

#[derive(Default)]
pub struct Survey<'a> {
    /// Each branch that only some variants take. An `#endif` stands for taking none of its branches.
    pub branches: Vec<(Span, Bdd)>,
    /// For each meaning of a macro that has several, the variants in which some text uses it with that meaning.
    pub uses: Vec<Bdd>,
    /// For each `#error` or missing file, the variants that end there.
    pub stops: Vec<Bdd>,
    /// How much text the variants reach between them.
    pub tokens: usize,
    /// Every unit that some variant reads.
    pub units: Vec<&'a Unit>,
}

/// `switches` gives the variants in which each is on, and `all` is true. There is no survey of conditions that are too
/// tangled.
pub fn survey<'a>(
    units: &[&'a Unit],
    switches: &[(Symbol, Bdd)],
    all: &Bdd,
    includer: &'a dyn Includer,
) -> Option<Survey<'a>> {
    watch(units, switches, all, includer, Span::NONE).map(|(found, _)| found)
}

/// For each directive and stretch of text inside `watched`: where it starts, and the variants that go on from there.
pub fn conditions<'a>(
    units: &[&'a Unit],
    switches: &[(Symbol, Bdd)],
    all: &Bdd,
    includer: &'a dyn Includer,
    watched: Span,
) -> Vec<(u32, Bdd)> {
    watch(units, switches, all, includer, watched).map(|(_, conditions)| conditions).unwrap_or_default()
}

fn watch<'a>(
    units: &[&'a Unit],
    switches: &[(Symbol, Bdd)],
    all: &Bdd,
    includer: &'a dyn Includer,
    watched: Span,
) -> Option<(Survey<'a>, Vec<(u32, Bdd)>)> {
    let mut surveyor = Surveyor {
        preprocessor: Preprocessor::new(&[], includer, false),
        all,
        varying: Vec::new(),
        once: Vec::new(),
        followed: FxHashSet::default(),
        work: 0,
        found: Survey::default(),
        watched,
        conditions: Vec::new(),
    };
    for (name, on) in switches {
        surveyor.define(*name, Some(Macro::one()), on)?;
    }
    for &unit in units {
        surveyor.file(OpenFile { unit, next_item: 0, included_at: None }, all.clone())?;
    }
    Some((surveyor.found, surveyor.conditions))
}

/// A macro whose meanings have conditions that exclude each other and leave no variant out.
struct Varying<'a> {
    name: Symbol,
    meanings: Vec<(Bdd, Option<&'a Macro>)>,
    /// One meaning is being tried.
    is_fixed: bool,
}

struct Surveyor<'a, 'b> {
    preprocessor: Preprocessor<'a>,
    all: &'b Bdd,
    /// By the number that each has as a switch.
    varying: Vec<Varying<'a>>,
    /// The files that have said `#pragma once`, and in which variants.
    once: Vec<(&'a Unit, Bdd)>,
    followed: FxHashSet<(Symbol, Bdd)>,
    work: usize,
    found: Survey<'a>,
    watched: Span,
    conditions: Vec<(u32, Bdd)>,
}

struct Conditional {
    outside: Bdd,
    /// The variants that have taken no branch yet.
    waiting: Bdd,
}

impl<'a> Surveyor<'a, '_> {
    fn bounded(&mut self, condition: Bdd) -> Option<Bdd> {
        self.work += condition.size();
        (condition.size() <= MAX_NODES && self.work <= MAX_WORK).then_some(condition)
    }

    fn file(&mut self, file: OpenFile<'a>, mut when: Bdd) -> Option<()> {
        let unit = file.unit;
        for (_, seen) in self.once.iter().filter(|(seen, _)| std::ptr::eq(*seen, unit)) {
            when = when.and_not(seen);
        }
        if when.is_false() {
            return Some(());
        }
        if !self.found.units.iter().any(|seen| std::ptr::eq(*seen, unit)) {
            self.found.units.push(unit);
        }
        self.preprocessor.files.push(file);
        let (mut at, mut open) = (0, Vec::new());
        while let Some(item) = unit.items.get(at) {
            let tokens = &unit.tokens[item.tokens.clone()];
            self.preprocessor.spend(1, item.span).ok()?;
            at += 1;
            match item.kind {
                ItemKind::Branch { test, is_first, next } => {
                    open.extend(is_first.then(|| Conditional { outside: when.clone(), waiting: when.clone() }));
                    let Conditional { outside, waiting } = open.last_mut()?;
                    when = self.test(test, tokens, waiting, 0)?;
                    *waiting = self.bounded(waiting.and_not(&when))?;
                    self.note_branch(item.span, &when, outside);
                    if when.is_false() {
                        at = next;
                    }
                }
                ItemKind::EndIf => {
                    let Conditional { outside, waiting } = open.pop()?;
                    self.note_branch(item.span, &waiting, &outside);
                    when = outside;
                }
                _ => self.directive(unit, item, tokens, &when)?,
            }
            if (self.watched.start..self.watched.end).contains(&item.span.start) && item.tokens != (0..0) {
                self.conditions.push((item.span.start, when.clone()));
            }
        }
        self.preprocessor.files.pop();
        Some(())
    }

    fn note_branch(&mut self, span: Span, taken: &Bdd, outside: &Bdd) {
        if !taken.is_false() && taken != outside {
            self.found.branches.push((span, taken.clone()));
        }
    }

    fn directive(&mut self, unit: &'a Unit, item: &'a Item, tokens: &[Token], when: &Bdd) -> Option<()> {
        match &item.kind {
            ItemKind::Text => {
                self.found.tokens += tokens.len();
                tokens.iter().for_each(|token| self.follow(token, when, 0));
            }
            ItemKind::Define(defined) => self.define(defined.name.text, Some(defined), when)?,
            ItemKind::Undefine if let Ok(name) = macro_name(tokens, item.span) => self.define(name, None, when)?,
            ItemKind::Include { .. } => match self.preprocessor.find_include(tokens, item.span) {
                Ok(file) => self.file(file, when.clone())?,
                Err(_) => self.found.stops.push(when.clone()),
            },
            ItemKind::Pragma if says_once(tokens) => self.once.push((unit, when.clone())),
            ItemKind::Report(report) if report.is_error() => self.found.stops.push(when.clone()),
            _ => {}
        }
        Some(())
    }

    /// Notes the meanings that a token has where it is used, if it is a macro, and those of the macros inside it.
    fn follow(&mut self, token: &Token, when: &Bdd, depth: usize) {
        let Some(&definition) = self.preprocessor.macros.get(&token.text).filter(|_| token.is_word()) else { return };
        let is_spent = depth == MAX_USE_DEPTH || self.followed.len() == MAX_USES || when.size() > MAX_NODES;
        if is_spent || !self.followed.insert((token.text, when.clone())) {
            return;
        }
        let meanings: Vec<_> = match definition.switch {
            Some(index) => {
                self.varying[index as usize].meanings.iter().map(|(own, defined)| (own.and(when), *defined)).collect()
            }
            None => vec![(when.clone(), definition.defined)],
        };
        for (narrower, defined) in meanings.into_iter().filter(|(narrower, _)| !narrower.is_false()) {
            let body = defined.iter().flat_map(|defined| &defined.body).filter(|(_, parameter)| parameter.is_none());
            body.for_each(|(token, _)| self.follow(token, &narrower, depth + 1));
            self.found.uses.extend((narrower != *when).then_some(narrower));
        }
    }

    fn define(&mut self, name: Symbol, new: Option<&'a Macro>, when: &Bdd) -> Option<()> {
        if when.is_true() {
            self.preprocessor.macros.insert(name, Definition::new(new));
            return Some(());
        }
        let definition = self.preprocessor.macros.entry(name).or_insert(Definition::new(None));
        let index = *definition.switch.get_or_insert(self.varying.len() as u32) as usize;
        if index == self.varying.len() {
            let meanings = vec![(self.all.clone(), definition.defined)];
            self.varying.push(Varying { name, meanings, is_fixed: false });
            self.preprocessor.output.consulted.grow(self.varying.len());
        }
        definition.defined = new;
        let (mut meanings, mut new_condition) = (Vec::new(), when.clone());
        for (condition, old) in std::mem::take(&mut self.varying[index].meanings) {
            if old.zip(new).map_or(old.is_none() && new.is_none(), |(old, new)| old.means_the_same(new)) {
                new_condition = self.bounded(new_condition.or(&condition))?;
            } else {
                meanings.push((self.bounded(condition.and_not(when))?, old));
            }
        }
        meanings.push((new_condition, new));
        meanings.retain(|(condition, _)| !condition.is_false());
        self.varying[index].meanings = meanings;
        Some(())
    }

    /// Those of the variants `within` for which a test holds.
    fn test(&mut self, test: Test, tokens: &[Token], within: &Bdd, splits: usize) -> Option<Bdd> {
        if within.is_false() {
            return Some(within.clone());
        }
        let parts = if test == Test::Expression && splits < MAX_SPLITS { split(tokens) } else { None };
        let mut runs = if parts.is_some() { RUNS_BEFORE_SPLITTING } else { MAX_RUNS };
        if let Some(holds) = self.try_meanings(test, tokens, within, &mut runs) {
            return Some(holds);
        }
        let (operator, parts) = parts?;
        // What `||` and `!` have not yet ruled in, or `&&` out.
        let mut undecided = within.clone();
        for part in parts {
            let holds = self.test(test, part, &undecided, splits + 1)?;
            undecided = if operator == Mark::And { holds } else { self.bounded(undecided.and_not(&holds))? };
        }
        self.bounded(if operator == Mark::Or { within.and_not(&undecided) } else { undecided })
    }

    fn try_meanings(&mut self, test: Test, tokens: &[Token], within: &Bdd, runs: &mut usize) -> Option<Bdd> {
        *runs = runs.checked_sub(1)?;
        self.preprocessor.output.consulted.clear();
        let holds = self.preprocessor.holds(test, tokens, Span::NONE).unwrap_or(false);
        let Some(index) = self.preprocessor.output.consulted.ones().find(|&index| !self.varying[index].is_fixed) else {
            return Some(if holds { within.clone() } else { self.all.not() });
        };
        self.varying[index].is_fixed = true;
        let union = (0..self.varying[index].meanings.len()).try_fold(self.all.not(), |union, meaning| {
            let (condition, defined) = &self.varying[index].meanings[meaning];
            self.preprocessor.macros.get_mut(&self.varying[index].name)?.defined = *defined;
            let narrower = self.bounded(within.and(condition))?;
            if narrower.is_false() {
                return Some(union);
            }
            let holds = self.try_meanings(test, tokens, &narrower, runs)?;
            self.bounded(union.or(&holds))
        });
        self.varying[index].is_fixed = false;
        union
    }
}

/// The outermost `||`, `&&` or `!` of a condition, with its operands. Parentheses count as an `&&` of one operand.
fn split(tokens: &[Token]) -> Option<(Mark, Vec<&[Token]>)> {
    let outside =
        |mark| Some((mark, tokens.split(is_outermost(mark)).collect::<Vec<_>>())).filter(|(_, parts)| parts.len() > 1);
    let is_one_group = |tokens: &[Token]| {
        tokens.first().is_some_and(|token| token.is(Mark::OpenParen))
            && tokens.iter().position(is_outermost(Mark::CloseParen)) == Some(tokens.len() - 1)
    };
    match tokens {
        _ if outside(Mark::Question).is_some() => None,
        [_, inside @ .., _] if is_one_group(tokens) => Some((Mark::And, vec![inside])),
        [not, group @ ..] if not.is(Mark::Not) && is_one_group(group) => Some((Mark::Not, vec![group])),
        _ => outside(Mark::Or).or_else(|| outside(Mark::And)),
    }
}
