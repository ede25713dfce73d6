//! Short explanations of the languages' words and of Unity's names.
//!
//! Each line of a file in `manual/` is one or more declarations with `;` between them, then ` :: `, then Markdown.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::{Description, Kind};

pub struct Page {
    pub name: &'static str,
    kind: Kind,
    declaration: &'static str,
    pub about: &'static str,
}

pub struct Chapter {
    kind: Kind,
    pages: Vec<Page>,
    /// The first page of each name.
    by_name: FxHashMap<&'static str, usize>,
}

macro_rules! chapters {
    ($($name:ident $file:literal $kind:ident,)*) => {
        $(pub static $name: LazyLock<Chapter> =
            LazyLock::new(|| Chapter::new(include_str!(concat!("../manual/", $file, ".txt")), Kind::$kind));)*
    };
}

chapters! {
    INTRINSICS "intrinsics" Intrinsic,
    METHODS "methods" Intrinsic,
    LANGUAGE "language" Keyword,
    ENGINE "engine" Uniform,
    SEMANTICS "semantics" Value,
    ATTRIBUTES "attributes" Keyword,
    DIRECTIVES "directives" Keyword,
    PRAGMAS "pragmas" Keyword,
    SURFACE_OPTIONS "surface-options" Value,
    SHADERLAB "shaderlab" Keyword,
    DRAWERS "drawers" Keyword,
    TAGS "tags" Value,
}

impl Page {
    pub fn description(&self) -> Description {
        Description { about: self.about.into(), ..Description::new(self.name, self.kind, self.declaration) }
    }
}

impl Chapter {
    fn new(text: &'static str, kind: Kind) -> Self {
        let mut pages = Vec::new();
        for (declarations, about) in text.lines().filter_map(|line| line.split_once(" :: ")) {
            for declaration in declarations.split("; ") {
                // A function's name stands before its parenthesis, and any other comes first.
                let called = declaration.split_once('(').and_then(|(head, _)| head.rsplit(' ').next());
                let name = called.or(declaration.split(' ').next()).unwrap_or(declaration);
                pages.push(Page { name, kind, declaration, about });
            }
        }
        let by_name = pages.iter().enumerate().rev().map(|(index, page)| (page.name, index)).collect();
        Self { kind, pages, by_name }
    }

    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.pages.iter()
    }

    pub fn find(&self, name: &str) -> Option<&Page> {
        self.by_name.get(name).map(|&index| &self.pages[index])
    }

    /// In any letter case.
    pub fn find_like(&self, name: &str) -> Option<&Page> {
        self.pages.iter().find(|page| page.name.eq_ignore_ascii_case(name))
    }

    pub fn descriptions(&self) -> Vec<Description> {
        self.pages().map(Page::description).collect()
    }

    /// Each name, with its page if it has one.
    pub fn explain(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Description> {
        let explain =
            |name: &str| self.find(name).map_or_else(|| Description::new(name, self.kind, ""), Page::description);
        names.into_iter().map(|name| explain(name.as_ref())).collect()
    }
}

/// With numbers where it is usual to have them.
pub fn semantics() -> Vec<Description> {
    let numbered = |page: &'static Page| {
        let numbers = match page.name {
            "TEXCOORD" => 8,
            "SV_Target" => 4,
            _ => 0,
        };
        let names = (0..numbers).map(|number| format!("{}{number}", page.name));
        let plain = (page.name != "TEXCOORD").then(|| page.name.to_owned());
        plain.into_iter().chain(names).map(|name| Description { name, ..page.description() })
    };
    SEMANTICS.pages().flat_map(numbered).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_compiler_knows_is_explained() {
        let missing = |chapter: &Chapter, names: Vec<&str>| {
            names.into_iter().filter(|name| chapter.find(name).is_none()).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(missing(&INTRINSICS, shadelab_hlsl::editing::intrinsic_names().collect()), "");
        assert_eq!(missing(&PRAGMAS, shadelab_compiler::pragma_names().iter().map(String::as_str).collect()), "");
        assert_eq!(missing(&SURFACE_OPTIONS, shadelab_compiler::surface_flags().collect()), "");
        assert_eq!(missing(&TAGS, shadelab_check::TAGS.iter().map(|(name, _)| *name).collect()), "");
        let mut commands = shadelab_shaderlab::editing::words_after("Shader \"\" { SubShader {");
        commands.retain(|word| !word.starts_with("GLSL"));
        assert_eq!(missing(&SHADERLAB, commands), "");
    }

    #[test]
    fn the_checker_knows_each_intrinsic_that_is_explained() {
        for page in INTRINSICS.pages() {
            let tokens = shadelab_hlsl::lex(&format!("void f() {{ {}(); }}", page.name), shadelab_source::Span::NONE);
            let mut found = shadelab_source::Diagnostics::default();
            shadelab_hlsl::compile(&tokens, &mut found);
            assert!(
                found.iter().all(|error| error.code != shadelab_source::Code::UndeclaredIdentifier),
                "{}",
                page.name
            );
        }
    }
}
