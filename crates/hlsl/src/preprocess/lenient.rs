//! Preprocessing for an editor: it goes on after an error, and can stop at a place to show the macros there.

use shadelab_source::{Code, Diagnostic, Span, Symbol};

use super::expand::Definition;
use super::unit::{Item, ItemKind};
use super::{Includer, Preprocessor, Switches, Unit};
use crate::Token;

/// Preprocessing goes on after this many errors at most.
const MAX_ERRORS: usize = 100;

pub struct Lenient {
    pub tokens: Vec<Token>,
    /// What is defined at the end.
    pub macros: Vec<MacroName>,
    /// A place in each file that was entered.
    pub entered: Vec<Span>,
    /// If it came to the end of a unit that was [cut](Unit::cut): the `tail`, with its macros expanded.
    pub tail: Option<Vec<Token>>,
}

#[derive(Clone, Copy)]
pub struct MacroName {
    pub name: Symbol,
    /// [`Span::NONE`] if nobody wrote it.
    pub span: Span,
    /// Whether it differs between variants. It may then be off.
    pub is_switch: bool,
}

fn stop() -> Diagnostic {
    Diagnostic::error(Code::ErrorDirective, Span::NONE, "")
}

pub fn preprocess_leniently<'a>(
    units: &[&'a Unit],
    switches: Switches,
    includer: &'a dyn Includer,
    tail: &[Token],
) -> Lenient {
    let mut preprocessor = Preprocessor::new(units, includer, false);
    preprocessor.add_switches(switches);
    let (mut tokens, mut expanded_tail) = (Vec::new(), None);
    for _ in 0..MAX_ERRORS {
        match preprocessor.expand_into(&mut tokens, false) {
            Err(error) if *error == stop() => expanded_tail = preprocessor.expand_alone(tail, false).ok(),
            Err(error) if error.code != Code::LimitExceeded => continue,
            _ => {}
        }
        break;
    }
    let named = |(&name, definition): (&Symbol, &Definition)| MacroName {
        name,
        span: definition.defined.map_or(Span::NONE, |defined| defined.name.span),
        is_switch: definition.switch.is_some(),
    };
    let entered = preprocessor.output.includes.iter().map(|&(inside, _)| inside).collect();
    Lenient { tokens, macros: preprocessor.macros.iter().map(named).collect(), entered, tail: expanded_tail }
}

impl Unit {
    /// Its tokens that start before an offset, and then the end of all preprocessing.
    pub fn cut(&self, offset: u32) -> Self {
        let mut unit = Self::new(self.tokens[..self.tokens.partition_point(|token| token.span.start < offset)].into());
        // The conditionals that are still open have been closed by items with no tokens.
        let end = unit.items.partition_point(|item| item.tokens != (0..0));
        for item in &mut unit.items {
            if let ItemKind::Branch { next, .. } = &mut item.kind {
                *next += usize::from(*next >= end);
            }
        }
        unit.items.insert(end, Item { kind: ItemKind::Report(stop().into()), tokens: 0..0, span: Span::NONE });
        unit
    }

    /// Makes every variant take the branches that hold an offset.
    pub fn take_branches_at(&mut self, offset: u32) {
        for first in 0..self.items.len() {
            let ItemKind::Branch { is_first: true, .. } = self.items[first].kind else { continue };
            let (mut taken, mut at) = (None, first);
            while let Item { kind: ItemKind::Branch { next, .. }, span, .. } = self.items[at]
                && span.start < offset
            {
                (taken, at) = (Some(at), next);
            }
            let Some(taken) = taken else { break };
            if self.items[at].tokens == (0..0) || self.items[at].span.start >= offset {
                self.items[first..=taken].iter_mut().for_each(|item| item.kind = ItemKind::EndIf);
            }
        }
    }

    /// Makes every variant take all branches, one after the other.
    pub fn take_all_branches(&mut self) {
        let branches = self.items.iter_mut().filter(|item| matches!(item.kind, ItemKind::Branch { .. }));
        branches.for_each(|item| item.kind = ItemKind::EndIf);
    }
}
