//! What a file declares, as a tree.

use std::ops::Range;
use std::path::Path;

use shadelab_hlsl::Mark;
use shadelab_hlsl::editing::{Declared, DeclaredKind, outline};
use shadelab_shaderlab::{Pass, PassKind};
use shadelab_source::Span;

use crate::Kind;
use crate::snapshot::{Code, Snapshot};

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    /// All of it, its name and its children included.
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Entry>,
}

impl Entry {
    fn new(name: &str, kind: Kind, name_range: Range<usize>, extent: Range<usize>, mut children: Vec<Self>) -> Self {
        children.sort_by_key(|child| child.name_range.start);
        let parts = children.iter().map(|child| &child.range).chain([&name_range]);
        let range = parts.fold(extent, |all, part| all.start.min(part.start)..all.end.max(part.end));
        Self { name: name.into(), kind, range, name_range, children }
    }
}

/// In order, with one entry for those that have the same name in the same place.
fn merged(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by(|a, b| (a.name_range.start, &a.name).cmp(&(b.name_range.start, &b.name)));
    entries.dedup_by(|next, kept| {
        let is_same = (&next.name_range, &next.name) == (&kept.name_range, &kept.name);
        if is_same {
            next.children.append(&mut kept.children);
            kept.children = merged(std::mem::take(&mut next.children));
        }
        is_same
    });
    entries
}

/// The semicolon or brace that ends the declaration of a name.
fn end_of(code: &Code, name: Span) -> Span {
    let (tokens, mut depth) = (code.unit.tokens(), 0);
    let mut rest = tokens[tokens.partition_point(|token| token.span.start < name.start)..].iter();
    let end = rest.find(|token| {
        depth += i32::from(token.is(Mark::OpenBrace)) - i32::from(token.is(Mark::CloseBrace));
        depth <= 0 && (token.is(Mark::CloseBrace) || token.is(Mark::Semicolon))
    });
    end.filter(|_| name.macro_text == 0).map_or(name, |token| token.span)
}

fn entries(code: &Code, declared: Vec<Declared>, is_in_struct: bool) -> Vec<Entry> {
    let is_inside = |span: Span| (code.span.start..code.span.end).contains(&span.start);
    let entry = |Declared { name, kind, start, members }| {
        let children = entries(code, members, kind == DeclaredKind::Type);
        if !is_inside(name.span) {
            return children;
        }
        let kind = match kind {
            DeclaredKind::Variable if is_in_struct => Kind::Field,
            DeclaredKind::Variable => Kind::Global,
            DeclaredKind::Function => Kind::Function,
            DeclaredKind::Type => Kind::Type,
            DeclaredKind::Group => Kind::Group,
        };
        let extent = if is_inside(start) { start } else { name.span }.to(end_of(code, name.span));
        vec![Entry::new(&name.value, kind, code.file.range(name.span), code.file.range(extent), children)]
    };
    declared.into_iter().flat_map(entry).collect()
}

impl Snapshot<'_> {
    pub fn outline(&self, path: &Path) -> Option<Vec<Entry>> {
        if path != self.file.path {
            return self.declared_in(&self.code(path, 0)?);
        }
        let group = |name: &str, span, extent, children| {
            Entry::new(name, Kind::Group, self.file.range(span), self.file.range(extent), children)
        };
        let mut loose = self.blocks.clone();
        let mut pass = |pass: &Pass| {
            let (word, name) = match &pass.kind {
                PassKind::Surface(_) => ("Surface", None),
                PassKind::Use(name) => ("UsePass", Some(name)),
                PassKind::Grab(name) => ("GrabPass", name.as_ref()),
                _ => ("Pass", pass.name.as_ref().or(pass.settings.tags.written_light_mode())),
            };
            let own = loose.extract_if(.., |block| (pass.extent.start..pass.extent.end).contains(&block.span.start));
            let children = own.filter_map(|block| self.declared_in(&self.block(block))).flatten().collect();
            let title = name.map_or(word.to_owned(), |name| format!("{word} {}", name.value));
            group(&title, self.compiler.sources.word_at(pass.span).unwrap_or(pass.span), pass.extent, children)
        };
        let subshaders = self.shader.subshaders.iter();
        let mut children: Vec<_> = subshaders
            .map(|own| group("SubShader", own.span, own.span, own.passes.iter().map(&mut pass).collect()))
            .collect();
        children.extend(loose.into_iter().filter_map(|block| self.declared_in(&self.block(block))).flatten());
        children.extend(self.shader.properties.iter().map(|property| {
            let range = self.file.range(property.span);
            Entry::new(&property.name, Kind::Property, range.clone(), range, Vec::new())
        }));
        Some(match self.shader.name.trim() {
            "" => children,
            name => vec![group(name, self.shader.span, self.file.span(0..self.file.text.len()), children)],
        })
    }

    /// What one variant declares, and what all branches do when they are read one after the other.
    fn declared_in(&self, code: &Code) -> Option<Vec<Entry>> {
        let (tokens, (lens, _)) = (code.unit.tokens(), self.reach(code, code.span.start, &[])?);
        let defines = tokens
            .windows(3)
            .filter(|line| line[0].starts_line && line[0].is(Mark::Hash) && &*line[1].text == "define");
        let names = defines.map(|line| line[2]).filter(|name| name.is_word() && !name.starts_line);
        let range = |span| code.file.range(span);
        let mut all: Vec<_> = names
            .map(|name| Entry::new(&name.text, Kind::Macro, range(name.span), range(name.span), Vec::new()))
            .collect();
        for unit in [code.copy(), code.every_branch()] {
            all.extend(entries(code, outline(&self.preprocess(&lens, code, unit, &[])?.tokens), false));
        }
        Some(merged(all))
    }
}
