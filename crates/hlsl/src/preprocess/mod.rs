//! The C preprocessor: files, conditionals and pragmas here, macros in `expand`.

mod condition;
mod expand;
mod lenient;
mod survey;
mod unit;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Symbol, sym};

use self::expand::{Definition, Pending};
pub use self::lenient::{Lenient, MacroName, preprocess_leniently};
pub use self::survey::{Survey, conditions, survey};
pub use self::unit::Unit;
use self::unit::{Item, ItemKind, Test, invalid};
use crate::{Fallible, Mark, Token, TokenKind, fail};

const MAX_INCLUDE_DEPTH: usize = 64;
/// How many tokens and directives one program may go through, counting those of every macro expansion.
const MAX_WORK: usize = 10_000_000;
/// How large the files that one program includes may be together, whether or not their text is compiled.
const MAX_INCLUDED_BYTES: usize = 256 << 20;
const MAX_INCLUDED_TOKENS: usize = 16_000_000;

pub struct IncludeRequest<'a> {
    pub name: Symbol,
    /// The `#include`s that are open, outermost first, and last this one's file name.
    pub chain: &'a [Span],
}

/// What the preprocessor needs from outside.
pub trait Includer {
    /// The file, and any warning about how it was named.
    fn include(&self, request: IncludeRequest) -> Result<(&Unit, Option<&Diagnostic>), Diagnostic>;

    /// The line of a place, for `__LINE__`.
    fn line(&self, span: Span) -> usize;
}

#[derive(Clone, Debug)]
pub struct Pragma {
    pub span: Span,
    /// What follows `#pragma`, with no macro expanded.
    pub tokens: Vec<Token>,
}

/// The macros that differ between variants. Each is `1` or not defined.
#[derive(Clone, Copy)]
pub struct Switches<'a> {
    pub names: &'a [Symbol],
    pub on: &'a FixedBitSet,
}

#[derive(Default)]
pub struct Preprocessed {
    /// `None` after an error.
    pub tokens: Option<Vec<Token>>,
    /// For each file that was entered: a place in it, and the `#include` that brought it in.
    pub includes: Vec<(Span, Span)>,
    /// The switches that were looked at. Any variant that agrees on them has the same outcome.
    pub consulted: FixedBitSet,
    /// Whether the name of a switch that is off is left among the tokens.
    pub names_a_switch: bool,
}

/// Runs the preprocessor over units, one after the other.
pub fn preprocess<'a>(
    units: &[&'a Unit],
    switches: Switches,
    includer: &'a dyn Includer,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    let mut preprocessor = Preprocessor::new(units, includer, false);
    preprocessor.add_switches(switches);
    let tokens = preprocessor.run(diagnostics);
    Preprocessed { tokens, ..preprocessor.output }
}

/// The pragmas that decide a program's variants, found as Unity finds them: conditionals are followed, and of the
/// includes only `#include_with_pragmas`.
pub fn scan_pragmas<'a>(
    units: &[&'a Unit],
    includer: &'a dyn Includer,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Pragma>> {
    let mut preprocessor = Preprocessor::new(units, includer, true);
    preprocessor.run(diagnostics).map(|_| preprocessor.pragmas)
}

struct OpenFile<'a> {
    unit: &'a Unit,
    next_item: usize,
    included_at: Option<Span>,
}

/// The files that have been included, and their size together.
#[derive(Default)]
struct Included {
    units: FxHashSet<*const Unit>,
    bytes: usize,
    tokens: usize,
}

impl Included {
    fn add(&mut self, unit: &Unit) {
        if self.units.insert(unit) {
            self.bytes += unit.length;
            self.tokens += unit.tokens.len();
        }
    }

    fn check(&self, span: Span) -> Fallible<()> {
        if self.bytes > MAX_INCLUDED_BYTES || self.tokens > MAX_INCLUDED_TOKENS {
            let most = format!("{} MiB or {MAX_INCLUDED_TOKENS} tokens", MAX_INCLUDED_BYTES >> 20);
            return fail(Code::LimitExceeded, span, format!("this program's includes have more than {most}"));
        }
        Ok(())
    }
}

struct Preprocessor<'a> {
    includer: &'a dyn Includer,
    only_pragmas: bool,
    /// The one being read is last.
    files: Vec<OpenFile<'a>>,
    /// What is left of the current stretch of text.
    text: &'a [Token],
    /// What macros have put in front of it, last first.
    pending: Vec<Pending>,
    macros: FxHashMap<Symbol, Definition<'a>>,
    line_macro: Symbol,
    /// The files that have said `#pragma once`.
    once: Vec<&'a Unit>,
    included: Included,
    output: Preprocessed,
    pragmas: Vec<Pragma>,
    warnings: Vec<Diagnostic>,
    work: usize,
    depth: usize,
}

impl<'a> Preprocessor<'a> {
    fn new(units: &[&'a Unit], includer: &'a dyn Includer, only_pragmas: bool) -> Self {
        Self {
            includer,
            only_pragmas,
            files: units.iter().rev().map(|unit| OpenFile { unit, next_item: 0, included_at: None }).collect(),
            text: &[],
            pending: Vec::new(),
            macros: FxHashMap::with_capacity_and_hasher(1024, Default::default()),
            line_macro: sym!("__LINE__"),
            once: Vec::new(),
            included: Included::default(),
            output: Preprocessed::default(),
            pragmas: Vec::new(),
            warnings: Vec::new(),
            work: 0,
            depth: 0,
        }
    }

    fn add_switches(&mut self, switches: Switches) {
        self.output.consulted.grow(switches.names.len());
        let definitions = switches.names.iter().enumerate();
        self.macros.extend(definitions.map(|(index, &name)| (name, Definition::switch(index, switches.on[index]))));
    }

    fn run(&mut self, diagnostics: &mut Diagnostics) -> Option<Vec<Token>> {
        let mut tokens = Vec::with_capacity(if self.only_pragmas { 0 } else { 1 << 13 });
        let result = self.expand_into(&mut tokens, false);
        diagnostics.extend(self.warnings.drain(..));
        let open_includes = self.files.iter().rev().filter_map(|file| file.included_at);
        let trace = |error: Box<Diagnostic>| {
            open_includes.take(4).fold(*error, |error, at| error.note(at, "included from here"))
        };
        diagnostics.report(result.map_err(trace)).map(|()| tokens)
    }

    fn spend(&mut self, work: usize, span: Span) -> Fallible<()> {
        self.work += work;
        if self.work > MAX_WORK {
            let message = format!("preprocessing makes more than {MAX_WORK} tokens");
            return Err(Diagnostic::error(Code::LimitExceeded, span, message).into());
        }
        Ok(())
    }

    /// Carries out directives until there is text to read, and says whether there is.
    fn refill(&mut self) -> Fallible<bool> {
        while self.text.is_empty() {
            let Some(file) = self.files.last_mut() else { return Ok(false) };
            let unit = file.unit;
            match unit.items.get(file.next_item) {
                Some(item) => {
                    file.next_item += 1;
                    self.spend(1 + item.tokens.len(), item.span)?;
                    self.item(unit, item)?;
                }
                None => drop(self.files.pop()),
            }
        }
        Ok(true)
    }

    fn item(&mut self, unit: &'a Unit, item: &'a Item) -> Fallible<()> {
        let tokens = &unit.tokens[item.tokens.clone()];
        match &item.kind {
            ItemKind::Text | ItemKind::Report(_) | ItemKind::Include { with_pragmas: false } if self.only_pragmas => {}
            ItemKind::Text => self.text = tokens,
            ItemKind::Define(defined) => drop(self.macros.insert(defined.name.text, Definition::new(Some(defined)))),
            ItemKind::Undefine => drop(self.macros.remove(&macro_name(tokens, item.span)?)),
            ItemKind::Include { .. } => self.include(tokens, item.span)?,
            ItemKind::Branch { is_first, .. } => self.conditional(unit, *is_first)?,
            ItemKind::EndIf => {}
            ItemKind::Pragma if says_once(tokens) => self.once.push(unit),
            ItemKind::Pragma if self.only_pragmas => {
                self.pragmas.push(Pragma { span: item.span, tokens: tokens.to_vec() })
            }
            ItemKind::Pragma => {}
            ItemKind::Report(error) if error.is_error() => return Err(error.clone()),
            ItemKind::Report(warning) => self.warnings.push((**warning).clone()),
        }
        Ok(())
    }

    /// From an `#if`, jumps into the first branch that holds. From a later branch, jumps to the `#endif`.
    fn conditional(&mut self, unit: &'a Unit, is_first: bool) -> Fallible<()> {
        let file = self.files.len() - 1;
        let mut at = self.files[file].next_item - 1;
        while let Item { kind: ItemKind::Branch { test, next, .. }, tokens, span } = &unit.items[at] {
            let tokens = &unit.tokens[tokens.clone()];
            // The scan has not seen every macro, and leaves the complaint to the real run.
            let holds = is_first
                && self
                    .holds(*test, tokens, *span)
                    .or_else(|error| if self.only_pragmas { Ok(false) } else { Err(error) })?;
            if holds {
                break;
            }
            at = *next;
        }
        self.files[file].next_item = at + 1;
        Ok(())
    }

    fn holds(&mut self, test: Test, tokens: &[Token], span: Span) -> Fallible<bool> {
        match test {
            Test::Always => Ok(true),
            Test::Defined(wanted) => Ok(self.is_defined(macro_name(tokens, span)?) == wanted),
            Test::Expression => condition::evaluate(&self.expand_alone(tokens, true)?, span),
        }
    }

    fn include(&mut self, tokens: &[Token], span: Span) -> Fallible<()> {
        let file = self.find_include(tokens, span)?;
        if !self.once.iter().any(|seen| std::ptr::eq(*seen, file.unit)) {
            self.output.includes.extend(file.unit.tokens.first().map(|token| token.span).zip(file.included_at));
            self.files.push(file);
        }
        Ok(())
    }

    fn find_include(&mut self, tokens: &[Token], span: Span) -> Fallible<OpenFile<'a>> {
        let is_macro = tokens.first().is_some_and(Token::is_word);
        let expanded = if is_macro { self.expand_alone(tokens, false)? } else { tokens.to_vec() };
        let (name, name_span) = match &expanded[..] {
            [name @ Token { kind: TokenKind::String, .. }, ..] => (name.text, name.span),
            [open, name @ .., close] if open.is(Mark::Less) && close.is(Mark::Greater) => {
                (Symbol::new(&Token::spell(name)), open.span.to(close.span))
            }
            _ => return Err(invalid(span, "`#include` needs a file name in quotes").into()),
        };
        let chain: Vec<_> = self.files.iter().filter_map(|file| file.included_at).chain([name_span]).collect();
        if chain.len() > MAX_INCLUDE_DEPTH {
            let message = format!("includes nest more than {MAX_INCLUDE_DEPTH} deep");
            let hint = "a file that includes itself, even through others, needs an `#ifndef` guard";
            return Err(Diagnostic::error(Code::LimitExceeded, name_span, message).hint(hint).into());
        }
        // Finding a file costs as much as many tokens.
        self.spend(100, span)?;
        // A survey goes on after an error, and must read no more.
        self.included.check(name_span)?;
        let (unit, warning) = self.includer.include(IncludeRequest { name, chain: &chain })?;
        self.included.add(unit);
        self.included.check(name_span)?;
        self.warnings.extend(warning.cloned());
        Ok(OpenFile { unit, next_item: 0, included_at: Some(name_span) })
    }
}

fn says_once(pragma: &[Token]) -> bool {
    pragma.first().is_some_and(|word| word.text == sym!("once"))
}

fn macro_name(tokens: &[Token], span: Span) -> Fallible<Symbol> {
    let name = tokens.first().filter(|token| token.is_word());
    Ok(name.ok_or_else(|| invalid(span, "this directive needs a macro's name"))?.text)
}
