//! The blocks of a shader: Shader, Category, SubShader and the kinds of pass.

use shadelab_source::{Code, Diagnostic, Diagnostics, SourceFile, Span, Spanned};

use crate::names;
use crate::scanner::{Parse, Scanner, Token};
use crate::state::COMMANDS;
use crate::{Command, PackageRequirement, Pass, PassKind, Property, PropertyKind, Settings, Shader, SubShader};

const MAX_CATEGORY_DEPTH: usize = 32;
/// How many SubShaders, passes, commands, tags and packages a file may have. Each pass copies what it inherits.
const MAX_ENTRIES: usize = 4096;
/// A long tag counts as one more entry for each stretch of this length.
const BYTES_PER_ENTRY: usize = 128;

/// Parses as much of a `.shader` file as can be.
pub fn parse(file: &SourceFile, diagnostics: &mut Diagnostics) -> Shader {
    let mut scanner = Scanner::new(file, diagnostics);
    let mut shader = Shader::default();
    let result = scanner.shader(&mut shader);
    // The end of the file is no surprise after something that ran into it.
    if !scanner.is_cut_short {
        diagnostics.report(result);
    }
    shader
}

/// The name that a `.shader` file declares. Its start is enough.
pub fn parse_name(file: &SourceFile) -> Option<String> {
    let mut unused = Diagnostics::default();
    let mut scanner = Scanner::new(file, &mut unused);
    scanner.eat_word("Shader").then(|| scanner.eat_string())?.map(|name| name.value)
}

/// Parses a file that holds what stands between the braces of a `Pass`, as more of `pass`.
pub fn parse_pass_body(file: &SourceFile, pass: &mut Pass) -> Result<(), Diagnostic> {
    let mut unused = Diagnostics::default();
    let mut scanner = Scanner::new(file, &mut unused);
    while scanner.token != Token::End {
        scanner.pass_item(pass)?;
    }
    Ok(())
}

fn find_texture_kinds(pass: &mut Pass, properties: &[Property]) {
    for command in &mut pass.settings.commands {
        if let Command::SetTexture(stage) = &mut command.value
            && let Some(property) = properties.iter().find(|property| property.name == stage.texture)
            && let PropertyKind::Texture { kind, .. } = property.kind
        {
            stage.kind = kind;
        }
    }
}

impl Scanner<'_> {
    pub(crate) fn shader(&mut self, shader: &mut Shader) -> Parse<()> {
        if !self.eat_word("Shader") {
            return Err(self.expected("`Shader`").hint(
                "a shader file starts with `Shader \"Name\" {`; an include is checked through the shaders that use it",
            ));
        }
        let name = self.string("the shader's name")?;
        (shader.name, shader.span) = (name.value, name.span);
        let result = self.block(|this| this.shader_item(shader));
        let settings = Settings { includes: std::mem::take(&mut self.includes), ..Settings::default() };
        for subshader in &mut shader.subshaders {
            subshader.settings.inherit(&settings);
            for pass in &mut subshader.passes {
                pass.settings.inherit(&subshader.settings);
                find_texture_kinds(pass, &shader.properties);
            }
        }
        result?;
        match self.token {
            Token::End => Ok(()),
            _ => Err(Diagnostic::error(Code::ShaderLabSyntax, self.span(), "this stands after the end of the shader")
                .hint("look for one `}` too many above")),
        }
    }

    fn shader_item(&mut self, shader: &mut Shader) -> Parse<()> {
        if self.eat_word("Properties") {
            self.block(|this| this.property().map(|property| shader.properties.push(property)))?;
        } else if self.eat_word("Fallback") {
            let off = self.eat_word("Off") || self.eat_word("False");
            shader.fallback = if off { None } else { Some(self.string("`Off` or a shader's name")?) };
            if self.eat(',') {
                self.number()?;
            }
        } else if self.eat_word("CustomEditor") {
            shader.custom_editor = Some(self.string("a class name")?);
        } else if self.eat_word("CustomEditorForRenderPipeline") {
            self.string("a class name")?;
            self.string("a pipeline's asset type")?;
        } else if self.eat_word("Dependency") {
            let name = self.string("the dependency's name")?;
            self.expect('=')?;
            shader.dependencies.push((name, self.string("a shader's name")?));
        } else if !self.subshaders(&mut shader.subshaders, 0)? {
            let words = ["Properties", "SubShader", "Category", "Fallback", "CustomEditor", "Dependency"];
            return Err(self.unknown("a Shader block", words));
        }
        Ok(())
    }

    /// A SubShader or a Category, if one starts here.
    fn subshaders(&mut self, found: &mut Vec<SubShader>, depth: usize) -> Parse<bool> {
        let span = self.span();
        if self.eat_word("SubShader") {
            self.count_entry(span)?;
            let mut subshader = SubShader { span, settings: Settings::default(), passes: Vec::new() };
            let result = self.block(|this| this.subshader_item(&mut subshader));
            found.push(subshader);
            result?;
        } else if self.eat_word("Category") {
            if depth == MAX_CATEGORY_DEPTH {
                let message = format!("Category blocks nest more than {MAX_CATEGORY_DEPTH} deep");
                return Err(self.give_up(Diagnostic::error(Code::LimitExceeded, span, message)));
            }
            let (first, mut settings) = (found.len(), Settings::default());
            self.block(|this| match this.subshaders(found, depth + 1)? {
                true => Ok(()),
                false => this.setting(&mut settings, "a Category", &["SubShader"]),
            })?;
            found[first..].iter_mut().for_each(|subshader| subshader.settings.inherit(&settings));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn subshader_item(&mut self, subshader: &mut SubShader) -> Parse<()> {
        let span = self.span();
        let mut pass =
            Pass { span, extent: span, name: None, settings: Settings::default(), kind: PassKind::FixedFunction };
        if self.eat_word("Pass") {
            self.block(|this| this.pass_item(&mut pass))?;
        } else if self.eat_word("GrabPass") {
            pass.kind = PassKind::Grab(None);
            self.block(|this| match this.eat_string() {
                Some(texture) => {
                    pass.kind = PassKind::Grab(Some(texture));
                    Ok(())
                }
                None => this.pass_item(&mut pass),
            })?;
        } else if self.eat_word("UsePass") {
            pass.kind = PassKind::Use(self.string("a pass's full name")?);
        } else if let Some(program) = self.program() {
            pass.kind = PassKind::Surface(program);
        } else {
            return self.setting(&mut subshader.settings, "a SubShader", &["Pass", "GrabPass", "UsePass"]);
        }
        self.count_entry(pass.span)?;
        subshader.passes.push(Pass { extent: self.span_from(span), ..pass });
        Ok(())
    }

    fn pass_item(&mut self, pass: &mut Pass) -> Parse<()> {
        let span = self.span();
        if self.eat_word("Name") {
            pass.name = Some(self.string("the pass's name")?);
        } else if let Some(program) = self.program() {
            if !matches!(pass.kind, PassKind::FixedFunction) {
                return Err(Diagnostic::error(Code::ShaderLabSyntax, span, "this pass cannot take another program")
                    .hint("give it a Pass of its own"));
            }
            pass.kind = PassKind::Program(program);
        } else {
            self.setting(&mut pass.settings, "a Pass", &["CGPROGRAM", "HLSLPROGRAM"])?;
        }
        Ok(())
    }

    /// Anything that is handed down. `others` are the words that `place` takes besides.
    fn setting(&mut self, settings: &mut Settings, place: &str, others: &[&'static str]) -> Parse<()> {
        let start = self.span();
        if self.eat_word("Tags") {
            self.block(|this| {
                let name = this.string_or_word("a tag's name")?;
                this.expect('=')?;
                let value = this.string_or_word("the tag's value")?;
                this.count_entry(name.span.to(value.span))?;
                settings.tags.0.push((name, value));
                Ok(())
            })?;
        } else if self.eat_word("LOD") {
            settings.lod = Some(self.number()? as i32);
        } else if self.eat_word("Name") {
            // Unity takes a name on a SubShader or Category too, where it means nothing.
            self.string("a name")?;
        } else if self.eat_word("PackageRequirements") {
            self.block(|this| {
                let name = this.string("a package's name")?;
                let versions = if this.eat(':') { Some(this.string("a version")?) } else { None };
                this.count_entry(this.span_from(name.span))?;
                settings.packages.push(PackageRequirement { name, versions });
                Ok(())
            })?;
        } else if let Some(parse) = self.eat_name(COMMANDS) {
            self.count_entry(start)?;
            let value = parse(self)?;
            settings.commands.push(Spanned { value, span: self.span_from(start) });
        } else {
            let words = ["Tags", "LOD", "Name", "PackageRequirements"].into_iter().chain(names::words(COMMANDS));
            return Err(self.unknown(place, words.chain(others.iter().copied())));
        }
        Ok(())
    }

    pub(crate) fn count_entry(&mut self, span: Span) -> Parse<()> {
        self.entries += 1 + (span.end - span.start) as usize / BYTES_PER_ENTRY;
        if self.entries > MAX_ENTRIES {
            let message = format!("this shader has more than {MAX_ENTRIES} passes, commands and tags");
            return Err(self.give_up(Diagnostic::error(Code::LimitExceeded, span, message)));
        }
        Ok(())
    }

    fn unknown(&self, place: &str, words: impl IntoIterator<Item = &'static str>) -> Diagnostic {
        match self.token {
            Token::Word(word) => {
                Diagnostic::error(Code::UnknownCommand, self.span(), format!("`{word}` is not a command of {place}"))
                    .suggest(word, words)
            }
            _ => Diagnostic { span: self.span(), ..self.expected("a command or `}`") },
        }
    }
}
