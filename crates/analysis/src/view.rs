//! One variant's names, over a whole program or at one place in it.

use shadelab_hlsl::Unit;
use shadelab_hlsl::editing::{self, Index, MacroName, Meaning};
use shadelab_source::{Span, Symbol};

use crate::cursor::Cursor;
use crate::snapshot::{Code, Lens, Snapshot};
use crate::{Description, manual};

pub struct View<'a> {
    snapshot: &'a Snapshot<'a>,
    pub lens: Lens,
    pub index: Index,
    macros: Vec<MacroName>,
    /// Where the tokens start that came from the code in question, sorted.
    compiled: Vec<u32>,
}

impl Snapshot<'_> {
    /// What can be named at a cursor.
    pub fn view_at(&self, cursor: &Cursor) -> Option<View<'_>> {
        let owner = cursor.owner();
        let (lens, text) = self.reach(cursor.code, cursor.cut(), owner.unwrap_or_default())?;
        let methods: Vec<_> = manual::METHODS.pages().map(|page| Symbol::new(page.name)).collect();
        let index = editing::probe(&text.tokens, &text.tail?, &methods);
        if owner.is_some() && index.owner.is_none() {
            return None;
        }
        let macros = if owner.is_some() { Vec::new() } else { text.macros };
        Some(View { snapshot: self, lens, index, macros, compiled: Vec::new() })
    }

    pub fn whole_view(&self, code: &Code, lens: Lens) -> Option<View<'_>> {
        self.view_with(code, code.copy(), lens)
    }

    /// Of the whole program, with `unit` in the place of some of its code.
    pub fn view_with(&self, code: &Code, unit: Unit, lens: Lens) -> Option<View<'_>> {
        let text = self.preprocess(&lens, code, unit, &[])?;
        let starts = text.tokens.iter().map(|token| token.span.start);
        let mut compiled: Vec<_> = starts.filter(|start| (code.span.start..code.span.end).contains(start)).collect();
        compiled.sort_unstable();
        Some(View { snapshot: self, lens, index: editing::index(&text.tokens), macros: text.macros, compiled })
    }
}

impl View<'_> {
    pub fn compiles(&self, offset: u32) -> bool {
        self.compiled.binary_search(&offset).is_ok()
    }

    /// What the checker took the word at a cursor for, there or where its macro is used.
    pub fn mentioned(&self, cursor: &Cursor) -> Option<Description> {
        let is_here = |name: Symbol, span: Span| match span.macro_text {
            0 => (span.start..span.end).contains(&cursor.start),
            spelled => spelled == cursor.start && &*name == cursor.text(),
        };
        let &(name, meaning) = self.index.mentions.iter().find(|(name, _)| is_here(name.value, name.span))?;
        let mut description = self.snapshot.meaning(&self.index.module, name.value, meaning);
        if let (Meaning::BuiltIn(ty), Some(_)) = (meaning, description.parameters()) {
            description.about += &format!("\n\nHere it gives `{}`.", self.index.module.types.name(ty));
        }
        Some(description)
    }

    /// What is in scope under the wanted names, in the order in which one hides another. Intrinsics come last.
    pub fn visible(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Description> {
        let describe = |own: &MacroName| match own.is_switch {
            true => self.snapshot.keyword(own.name, self.lens.pass),
            false => self.snapshot.macro_at(&own.name, own.span),
        };
        let macros = self.macros.iter().filter(|own| is_wanted(&own.name)).map(describe);
        let declared = self.index.visible.iter().filter(|(name, _)| is_wanted(name));
        let declared = declared.map(|&(name, meaning)| Description {
            name: name.to_string(),
            ..self.snapshot.meaning(&self.index.module, name, meaning)
        });
        let intrinsics = manual::INTRINSICS.pages().filter(|page| self.index.owner.is_none() && is_wanted(page.name));
        macros.chain(declared).chain(intrinsics.map(manual::Page::description)).collect()
    }

    pub fn named(&self, name: &str) -> Option<Description> {
        self.visible(|own| own == name).into_iter().next()
    }
}
