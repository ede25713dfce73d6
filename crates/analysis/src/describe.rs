//! What is told about a name.

use std::ops::Range;

use shadelab_compiler::LIBRARY_FOLDER;
use shadelab_hlsl::editing::Meaning;
use shadelab_ir::{Field, Module, Semantic, Storage, Type, Variable};
use shadelab_source::{Span, Symbol};

use crate::snapshot::Snapshot;
use crate::{Place, manual};

/// How many lines of a macro, a struct or a comment are shown.
const MAX_LINES: usize = 24;
const MAX_LINE_LENGTH: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// A local variable or a parameter.
    Local,
    /// A `static` variable.
    Global,
    Uniform,
    Field,
    Function,
    Intrinsic,
    Type,
    /// A macro or a shader keyword.
    Macro,
    Property,
    /// A word of the language.
    Keyword,
    /// An option, a semantic or a swizzle.
    Value,
    File,
    Folder,
    /// A shader, a pass, a namespace or another block.
    Group,
}

#[derive(Clone, Debug)]
pub struct Description {
    pub name: String,
    pub kind: Kind,
    /// As code.
    pub declaration: String,
    /// In Markdown.
    pub about: String,
    /// Where it is declared.
    pub place: Option<Place>,
}

impl Description {
    pub(crate) fn new(name: &str, kind: Kind, declaration: impl Into<String>) -> Self {
        Self { name: name.into(), kind, declaration: declaration.into(), about: String::new(), place: None }
    }

    /// Where each stands in the declaration, if it can be called.
    pub fn parameters(&self) -> Option<Vec<Range<usize>>> {
        let text = &self.declaration;
        let open = text.find('(').filter(|&open| text[..open].ends_with(&self.name))?;
        let (mut parameters, mut start, mut depth) = (Vec::new(), open + 1, 0);
        for (at, byte) in text.bytes().enumerate().skip(open + 1) {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            if (byte == b',' && depth == 0) || byte == b')' {
                let range = at - text[start..at].trim_start().len()..at;
                parameters.extend((!range.is_empty()).then_some(range));
                start = at + 1;
            }
            if byte == b')' {
                break;
            }
        }
        Some(parameters)
    }
}

/// Markdown that shows some text as it is.
pub fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\\`*_[]<>#|~&!".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

pub fn shortened(line: &str) -> &str {
    &line[..line.floor_char_boundary(MAX_LINE_LENGTH)]
}

/// The comment at the end of a place's line, or else those on the lines above it.
fn comment(Place { file, range }: &Place) -> String {
    let (above, rest) = file.text.split_at(file.line_of(range.start).1);
    let beside = rest.lines().next().and_then(|line| line.split_once("//")).map(|(_, comment)| comment);
    let above = above.lines().rev().map_while(|line| line.trim_start().strip_prefix("//"));
    let mut lines: Vec<_> = beside.map_or_else(|| above.take(MAX_LINES).collect(), |comment| vec![comment]);
    lines.retain(|line| line.contains(char::is_alphanumeric));
    let text =
        lines.iter().rev().map(|line| shortened(line.trim_start_matches('/').trim())).collect::<Vec<_>>().join(" ");
    if file.path.starts_with(LIBRARY_FOLDER) { text } else { escaped(&text) }
}

fn semantic(semantic: Option<Semantic>) -> String {
    match semantic {
        Some(Semantic { name, index: 0 }) if &*name != "TEXCOORD" => format!(" : {name}"),
        Some(semantic) => format!(" : {semantic}"),
        None => String::new(),
    }
}

fn field(module: &Module, field: &Field) -> String {
    let ty = module.types.name(field.ty);
    let (ty, sizes) = ty.split_at(ty.find('[').unwrap_or(ty.len()));
    format!("{ty} {}{sizes}{}", field.name, semantic(field.semantic))
}

fn variable(module: &Module, variable: &Variable) -> String {
    let storage = match variable.storage {
        Storage::Static => "static ",
        Storage::Out => "out ",
        Storage::InOut => "inout ",
        Storage::Uniform | Storage::Local | Storage::In => "",
    };
    format!("{storage}{}{}", if variable.is_const { "const " } else { "" }, field(module, &variable.declared))
}

impl Snapshot<'_> {
    /// Unity's names are explained by the manual, and any other by its comment.
    fn declared_at(&self, span: Span, description: Description) -> Description {
        let (place, is_unitys) = (self.place(span), span == Span::NONE || self.compiler.is_library(span));
        // The comment on the line of a parameter is its function's.
        let is_own = |Place { file, range }: &&Place| {
            description.kind != Kind::Local || !file.text[file.line_of(range.start).1..range.start].contains('(')
        };
        let applies = (is_unitys && description.kind != Kind::Local) || description.kind == Kind::Uniform;
        let about = match manual::ENGINE.find(&description.name).filter(|_| applies) {
            Some(page) => page.about.to_owned(),
            None => place.as_ref().filter(is_own).map(comment).unwrap_or_default(),
        };
        Description { about, place, ..description }
    }

    pub fn meaning(&self, module: &Module, name: Symbol, meaning: Meaning) -> Description {
        let (kind, span, declaration) = match meaning {
            Meaning::Variable(id) => {
                let own = &module.variables[id];
                let kind = match own.storage {
                    Storage::Uniform => Kind::Uniform,
                    Storage::Static => Kind::Global,
                    _ => Kind::Local,
                };
                (kind, own.declared.span, variable(module, own))
            }
            Meaning::Field(id, index) => {
                let own = &module.types[id].fields[index];
                (Kind::Field, own.span, field(module, own))
            }
            Meaning::Function(id) => {
                let own = &module.functions[id];
                let written = own.parameters.iter().map(|&id| &module.variables[id]).filter(|own| !own.is_this());
                let parameters = written.map(|own| variable(module, own)).collect::<Vec<_>>().join(", ");
                let result = module.types.name(own.result);
                (Kind::Function, own.span, format!("{result} {}({parameters}){}", own.name, semantic(own.semantic)))
            }
            Meaning::Type(declared, Type::Struct(id)) if module.types[id].name == declared.value => {
                let fields = &module.types[id].fields;
                let lines: String =
                    fields.iter().take(MAX_LINES).map(|own| format!("    {};\n", field(module, own))).collect();
                let more = if fields.len() > MAX_LINES { "    ...\n" } else { "" };
                (Kind::Type, declared.span, format!("struct {name}\n{{\n{lines}{more}}}"))
            }
            Meaning::Type(declared, ty) => {
                (Kind::Type, declared.span, format!("typedef {} {name}", module.types.name(ty)))
            }
            Meaning::BuiltIn(ty) => {
                let page = manual::INTRINSICS.find(&name).or_else(|| manual::METHODS.find(&name));
                let value = || Description::new(&name, Kind::Value, format!("{} {name}", module.types.name(ty)));
                return page.map_or_else(value, manual::Page::description);
            }
        };
        let description =
            self.declared_at(span, Description::new(name.rsplit("::").next().unwrap_or(&name), kind, declaration));
        match self.shader.properties.iter().find(|property| kind == Kind::Uniform && property.name == name) {
            Some(property) if description.about.is_empty() => {
                Description { about: format!("The material's “{}”.", escaped(&property.label)), ..description }
            }
            _ => description,
        }
    }

    /// `span` is its name in its `#define`.
    pub fn macro_at(&self, name: &str, span: Span) -> Description {
        let text = self.compiler.sources.file(span).map(|file| {
            let mut goes_on = true;
            let lines = file.text[file.range(span).start..].lines().map(str::trim_end);
            let own = lines.take_while(|line| std::mem::replace(&mut goes_on, line.ends_with('\\')));
            own.take(MAX_LINES).map(shortened).collect::<Vec<_>>().join("\n")
        });
        self.declared_at(
            span,
            Description::new(name, Kind::Macro, format!("#define {}", text.as_deref().unwrap_or(name))),
        )
    }

    /// A macro that differs between the variants of a pass.
    pub fn keyword(&self, name: Symbol, pass: usize) -> Description {
        let mut sets = self.program(pass).into_iter().flat_map(|program| &program.pragmas.keyword_sets);
        let span = sets.find(|set| set.options.iter().flatten().any(|&own| own == name)).map(|set| set.span);
        let pragma = span.and_then(|span| self.compiler.sources.text(span)).unwrap_or_else(|| name.to_string());
        let about = manual::ENGINE.find(&name).map_or("Defined in some variants.", |page| page.about).to_owned();
        let place = span.and_then(|span| self.place(span));
        Description { about, place, ..Description::new(&name, Kind::Macro, shortened(&pragma)) }
    }
}
