//! Completion and explanations in the ShaderLab round the programs.

use std::ops::Range;

use shadelab_check::TAGS;
use shadelab_shaderlab::editing::words_after;
use shadelab_shaderlab::{Property, names};

use crate::complete::plain;
use crate::cursor::word_at;
use crate::describe::shortened;
use crate::snapshot::Snapshot;
use crate::{Completions, Description, Kind, manual};

const DEFAULT_TEXTURES: [&str; 6] = ["white", "black", "gray", "bump", "red", "linearGray"];

fn last_word(text: &str) -> &str {
    let text = text.trim_end();
    &text[word_at(text, text.len())]
}

/// Whether some text ends in the block that a word opens.
fn is_in_block(text: &str, word: &str) -> bool {
    let mut depth = 0;
    let open = text.rfind(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth > 0
    });
    open.is_some_and(|open| last_word(&text[..open]).eq_ignore_ascii_case(word))
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

/// Where its text starts, if some text ends inside a string.
fn open_string(text: &str) -> Option<usize> {
    text.rfind('"').filter(|_| last_line(text).matches('"').count() % 2 == 1).map(|quote| quote + 1)
}

pub fn ends_in_comment(text: &str) -> bool {
    let is_outside_strings = |at: usize| open_string(&text[..at]).is_none();
    let line_start = text.len() - last_line(text).len();
    text[line_start..].match_indices("//").any(|(at, _)| is_outside_strings(line_start + at))
        || text.rfind("/*").is_some_and(|at| !text[at..].contains("*/") && is_outside_strings(at))
}

impl Snapshot<'_> {
    fn property(&self, property: &Property) -> Description {
        let line = &self.file.text[self.file.line_of(self.file.range(property.span).start).1..];
        let declaration = shortened(line.lines().next().unwrap_or_default().trim());
        Description {
            place: self.place(property.span),
            ..Description::new(&property.name, Kind::Property, declaration)
        }
    }

    pub fn properties(&self) -> Vec<Description> {
        self.shader.properties.iter().map(|property| self.property(property)).collect()
    }

    pub fn complete_shaderlab(&self, offset: usize) -> Completions {
        let typed = &self.file.text[..self.file.text.floor_char_boundary(offset)];
        let before = &typed[..word_at(typed, offset).start];
        if ends_in_comment(typed) {
            return Completions::default();
        } else if let Some(start) = open_string(typed) {
            return Completions::from(self.strings_after(typed[..start - 1].trim_end())).replacing(start..typed.len());
        } else if before.trim_end_matches(' ').ends_with('[') {
            return if is_in_block(before, "Properties") { manual::DRAWERS.descriptions() } else { self.properties() }
                .into();
        }
        let mut words = words_after(before);
        // The scanner looks out for blocks of code everywhere, since it must pass over them.
        let [takes_includes, takes_programs] =
            [["Tags", "SubShader"], ["Tags"; 2]].map(|signs| signs.iter().any(|sign| words.contains(sign)));
        words.retain(|word| {
            !word.starts_with("GLSL")
                && (takes_includes || !word.ends_with("INCLUDE"))
                && (takes_programs || !word.ends_with("PROGRAM"))
        });
        manual::SHADERLAB.explain(words).into()
    }

    fn strings_after(&self, before: &str) -> Vec<Description> {
        let assigned = before.strip_suffix('=').map(|name| last_word(name.trim_end().trim_end_matches('"')));
        match assigned {
            None if last_word(before).eq_ignore_ascii_case("Fallback")
                || last_word(before).eq_ignore_ascii_case("UsePass") =>
            {
                plain(self.compiler.shader_names(&self.file.path), Kind::Group)
            }
            None if is_in_block(before, "Tags") => manual::TAGS.explain(TAGS.iter().map(|(name, _)| name)),
            Some(_) if is_in_block(before, "Properties") => plain(DEFAULT_TEXTURES, Kind::Value),
            Some(tag) if tag.eq_ignore_ascii_case("Queue") => manual::TAGS.explain(names::words(names::QUEUE)),
            Some(tag) => manual::TAGS.explain(names::find(TAGS, tag).unwrap_or_default().split_whitespace()),
            None => Vec::new(),
        }
    }

    pub fn describe_shaderlab(&self, offset: usize) -> Option<(Description, Range<usize>)> {
        let text = &self.file.text;
        let word = word_at(text, offset);
        let (before, name) = (&text[..word.start], &text[word.clone()]);
        let page = match open_string(before) {
            _ if ends_in_comment(before) => None,
            Some(_) if is_in_block(before, "Tags") => manual::TAGS.find_like(name),
            Some(start) => return self.named_shader(start..start + text[start..].find('"')?),
            None => match self.shader.properties.iter().find(|property| &*property.name == name) {
                Some(property) => return Some((self.property(property), word)),
                None if before.ends_with('[') => manual::DRAWERS.find_like(name),
                None => manual::SHADERLAB.find_like(name),
            },
        };
        Some((page?.description(), word))
    }

    /// The shader or pass that a string names, if it follows `Fallback` or `UsePass`.
    fn named_shader(&self, string: Range<usize>) -> Option<(Description, Range<usize>)> {
        let text = &self.file.text[string.clone()];
        let (name, pass) = match &*last_word(&self.file.text[..string.start - 1]).to_lowercase() {
            "fallback" => (text, ""),
            "usepass" => text.rsplit_once('/')?,
            _ => return None,
        };
        let shader = self.compiler.find_shader(name, &self.file.path)?;
        let mut passes = shader.passes().filter_map(|own| own.name.as_ref());
        let place =
            self.place(passes.find(|own| own.value.eq_ignore_ascii_case(pass)).map_or(shader.span, |own| own.span));
        Some((
            Description { place, ..Description::new(text, Kind::Group, format!("Shader \"{}\"", shader.name)) },
            string,
        ))
    }
}
