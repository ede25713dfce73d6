//! What the name at a place stands for, and the call that a place is in.

use std::ops::Range;
use std::path::Path;

use shadelab_hlsl::{IncludeRequest, Includer, Token, TokenKind, lex};
use shadelab_ir::Shape;
use shadelab_source::Span;

use crate::cursor::Cursor;
use crate::snapshot::Snapshot;
use crate::{Description, Kind, Place, manual};

/// How many calls round a place are tried, for one that is known.
const MAX_CALLS: usize = 4;

#[derive(Clone, Debug)]
pub struct Signatures {
    pub forms: Vec<Description>,
    /// The first that takes enough arguments.
    pub form: usize,
    /// The one that is being typed, from 0.
    pub argument: usize,
}

impl Snapshot<'_> {
    pub fn describe(&self, path: &Path, offset: usize) -> Option<(Description, Range<usize>)> {
        let Some(code) = self.code(path, offset) else {
            return (path == self.file.path).then(|| self.describe_shaderlab(offset))?;
        };
        let cursor = Cursor::new(&code, offset);
        let name = || (!cursor.is_in_text && !cursor.word.is_empty()).then(|| self.resolve(&cursor))?;
        self.included_file(&cursor).or_else(|| Some((name()?, cursor.word.clone())))
    }

    fn included_file(&self, cursor: &Cursor) -> Option<(Description, Range<usize>)> {
        let [_, directive, name] = cursor.directive else { return None };
        let is_inside = name.kind == TokenKind::String && cursor.start < name.span.end;
        (is_inside && directive.text.starts_with("include")).then_some(())?;
        let request = IncludeRequest { name: name.text, chain: &[self.file.span(0..0), name.span] };
        let file = self.compiler.sources.file(self.compiler.include(request).ok()?.0.tokens().first()?.span)?;
        let description = Description::new(&name.text, Kind::File, file.path.to_string_lossy());
        let place = Some(Place { file, range: 0..0 });
        Some((Description { place, ..description }, cursor.code.file.range(name.span)))
    }

    pub fn resolve(&self, cursor: &Cursor) -> Option<Description> {
        let word = cursor.text();
        let page = match cursor.directive_words()[..] {
            [] if !cursor.directive.is_empty() => manual::DIRECTIVES.find(word),
            ["define"] => return Some(self.macro_at(word, cursor.code.file.span(cursor.word.clone()))),
            ["pragma"] => manual::PRAGMAS.find(word),
            ["pragma", "surface", _, ..] => manual::SURFACE_OPTIONS.find(word),
            _ if cursor.wants_semantic() => {
                manual::SEMANTICS.find_like(word.trim_end_matches(|c: char| c.is_ascii_digit()))
            }
            _ if cursor.wants_attribute() => manual::ATTRIBUTES.find_like(word),
            _ => {
                let element = || word.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
                let is_numeric = matches!(lex(word, Span::NONE)[..], [Token { kind: TokenKind::Numeric(..), .. }]);
                manual::LANGUAGE.find(if is_numeric { element() } else { word })
            }
        };
        page.map(manual::Page::description).or_else(|| {
            let whole = self.whole_view(cursor.code, self.reach(cursor.code, cursor.cut(), &[])?.0)?;
            let later = || match cursor.directive_words()[..] {
                _ if cursor.owner().is_some() => None,
                ["pragma", "surface", _] => whole.named(&format!("Lighting{word}")),
                _ => whole.named(word),
            };
            whole.mentioned(cursor).or_else(|| self.view_at(cursor)?.named(word)).or_else(later)
        })
    }

    pub fn signatures(&self, path: &Path, offset: usize) -> Option<Signatures> {
        let code = self.code(path, offset)?;
        Cursor::new(&code, offset).calls().into_iter().take(MAX_CALLS).find_map(|(name, argument)| {
            let mut forms = match name.kind {
                TokenKind::Numeric(kind, Shape::Vector(length)) => {
                    let parts = ["x", "y", "z", "w"].map(|letter| format!("{} {letter}", kind.name()));
                    let declaration = format!("{}({})", name.text, parts[..length.into()].join(", "));
                    vec![Description::new(&name.text, Kind::Type, declaration)]
                }
                TokenKind::Name => self
                    .view_at(&Cursor::new(&code, code.file.range(name.span).start))?
                    .visible(|own| own == &*name.text),
                _ => return None,
            };
            forms.retain(|form| form.parameters().is_some());
            let takes_it = |form: &Description| form.parameters().is_some_and(|all| argument < all.len());
            let form = forms.iter().position(takes_it).unwrap_or(0);
            (!forms.is_empty()).then_some(Signatures { forms, form, argument })
        })
    }
}
