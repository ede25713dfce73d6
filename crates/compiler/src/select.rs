//! Which SubShader of a shader or of its Fallbacks runs, and which passes it has once `UsePass` is resolved.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shadelab_shaderlab::{Language, Pass, PassKind, Settings, Shader, SubShader, Text};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, identity};

use crate::{Compiler, Program};

/// How many `UsePass` commands one SubShader may lead to, counting those in the shaders that it names.
const MAX_USES: usize = 256;

/// A SubShader that runs in the built-in pipeline on Direct3D 11.
pub struct Selection {
    /// The shader that was asked for, or one of its Fallbacks.
    pub shader: Arc<Shader>,
    subshader: usize,
    pub passes: Vec<SelectedPass>,
}

/// A program or a `GrabPass`.
pub struct SelectedPass {
    pub pass: Pass,
    pub program: Option<Program>,
}

impl Selection {
    pub fn subshader(&self) -> &SubShader {
        &self.shader.subshaders[self.subshader]
    }
}

/// Why some passes cannot be had.
enum Refusal {
    /// They are for another platform, so the next SubShader is tried.
    Unsupported,
    /// An error has been reported.
    Failed,
}

type Passes = Result<Vec<SelectedPass>, Refusal>;

impl Compiler {
    /// The first SubShader that can run and whose `LOD` is at most `max_lod`, in a shader or else down its Fallbacks.
    pub fn select(
        &self,
        shader: &Arc<Shader>,
        max_lod: Option<i32>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Selection> {
        let mut tried = 0;
        for next in self.with_fallbacks(shader) {
            let Ok(shader) = next.map_err(|errors| diagnostics.extend(errors)) else { break };
            tried += 1;
            for (index, subshader) in shader.subshaders.iter().enumerate() {
                let is_within_lod = subshader.settings.lod.zip(max_lod).is_none_or(|(lod, max)| lod <= max);
                if !is_within_lod
                    || self.unmet_requirement(&subshader.settings).is_some()
                    || !subshader.settings.tags.render_pipeline().is_empty()
                {
                    continue;
                }
                match Resolver::new(self, diagnostics).passes(subshader, None) {
                    Ok(passes) => return Some(Selection { shader, subshader: index, passes }),
                    Err(Refusal::Unsupported) => {}
                    Err(Refusal::Failed) => return None,
                }
            }
        }
        diagnostics.push(no_subshader(shader, tried > 1, max_lod));
        None
    }

    /// The passes that a `UsePass` stands for: none if they are for another platform, and `None` after an error.
    pub fn used_passes(&self, pass: &Pass, diagnostics: &mut Diagnostics) -> Option<Vec<SelectedPass>> {
        match Resolver::new(self, diagnostics).resolve(pass, None) {
            Ok(passes) => Some(passes),
            Err(Refusal::Unsupported) => Some(Vec::new()),
            Err(Refusal::Failed) => None,
        }
    }

    /// A shader, and then its [`Self::fallbacks`].
    pub fn with_fallbacks(&self, shader: &Arc<Shader>) -> impl Iterator<Item = Result<Arc<Shader>, Diagnostics>> {
        std::iter::once(Ok(shader.clone())).chain(self.fallbacks(shader))
    }

    /// Each is loaded when it is asked for. One that is missing, broken or met again ends the chain with its errors.
    pub fn fallbacks(&self, shader: &Shader) -> impl Iterator<Item = Result<Arc<Shader>, Diagnostics>> {
        let (mut next, mut seen) = (shader.named_fallback().cloned(), FxHashSet::from_iter([shader.span]));
        std::iter::from_fn(move || {
            let (name, mut errors) = (next.take()?, Diagnostics::default());
            match self.load_named(&name, &mut errors) {
                Some(fallback) if seen.insert(fallback.span) => {
                    next = fallback.named_fallback().cloned();
                    return Some(Ok(fallback));
                }
                Some(_) => errors.push(
                    Diagnostic::error(Code::ShaderCycle, name.span, format!("`{}` falls back on itself", name.value))
                        .hint("end the chain with `Fallback Off`"),
                ),
                None => {}
            }
            Some(Err(errors))
        })
    }
}

fn no_subshader(shader: &Shader, has_fallen_back: bool, max_lod: Option<i32>) -> Diagnostic {
    let message = format!("no SubShader of `{}` runs in the built-in pipeline on Direct3D 11", shader.name);
    let mut error = Diagnostic::error(Code::NoSubShader, shader.span, message);
    for subshader in &shader.subshaders {
        let why = match (subshader.settings.tags.render_pipeline(), subshader.settings.lod.zip(max_lod)) {
            ("", Some((lod, max))) if lod > max => format!("its LOD is above the maximum, {max}"),
            ("", _) => "it has a pass in GLSL or for other renderers, or needs a package".to_owned(),
            (pipeline, _) => format!("it is for `{pipeline}`"),
        };
        error = error.note(subshader.span, why);
    }
    match shader.fallback.as_ref().filter(|_| has_fallen_back) {
        Some(fallback) => error.note(fallback.span, "and no SubShader of this Fallback does"),
        None => error,
    }
}

struct Resolver<'a> {
    compiler: &'a Compiler,
    diagnostics: &'a mut Diagnostics,
    /// The `UsePass` commands that are being resolved, outermost first.
    open: Vec<Span>,
    uses: usize,
}

impl<'a> Resolver<'a> {
    fn new(compiler: &'a Compiler, diagnostics: &'a mut Diagnostics) -> Self {
        Self { compiler, diagnostics, open: Vec::new(), uses: 0 }
    }

    fn fail(&mut self, error: Diagnostic) -> Passes {
        self.diagnostics.push(error);
        Err(Refusal::Failed)
    }

    /// By place and not by span: the shader that the search began in may have been read again under its name.
    fn is_open(&self, command: Span) -> bool {
        let place = |span| self.compiler.sources.file(span).map(|file| (identity(&file.path), file.range(span)));
        self.open.iter().any(|&open| place(open) == place(command))
    }

    /// All the passes of a SubShader, or those of one name.
    fn passes(&mut self, subshader: &SubShader, wanted: Option<&str>) -> Passes {
        let mut passes = Vec::new();
        for pass in &subshader.passes {
            passes.extend(self.resolve(pass, wanted)?);
        }
        Ok(passes)
    }

    fn resolve(&mut self, pass: &Pass, wanted: Option<&str>) -> Passes {
        // Unity puts the names of passes in upper case.
        let is_wanted = |name: &str| wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
        let program = match &pass.kind {
            _ if self.compiler.unmet_requirement(&pass.settings).is_some() => return Ok(Vec::new()),
            // A shader may use a pass of its own, and then meets the command again.
            PassKind::Use(name) if is_wanted(split(name).1) && !self.is_open(name.span) => {
                return self.follow(name, &pass.settings);
            }
            PassKind::Use(_) => return Ok(Vec::new()),
            PassKind::FixedFunction | PassKind::Surface(_) => return self.generated(pass, wanted),
            _ if !is_wanted(pass_name(pass)) => return Ok(Vec::new()),
            PassKind::Program(block) => {
                if block.language == Language::Glsl {
                    return Err(Refusal::Unsupported);
                }
                Some(self.compiler.program(*block, &pass.settings, self.diagnostics).ok_or(Refusal::Failed)?)
            }
            PassKind::Grab(_) => None,
        };
        if program.as_ref().is_some_and(|program| program.pragmas.traces_rays) {
            return Ok(Vec::new());
        }
        match program.as_ref().is_none_or(|program| program.pragmas.runs_here) {
            true => Ok(vec![SelectedPass { pass: pass.clone(), program }]),
            false => Err(Refusal::Unsupported),
        }
    }

    fn generated(&mut self, pass: &Pass, wanted: Option<&str>) -> Passes {
        let mut passes = Vec::new();
        for generated in self.compiler.generate(pass, self.diagnostics).ok_or(Refusal::Failed)? {
            passes.extend(self.resolve(&generated, wanted)?);
        }
        Ok(passes)
    }

    fn follow(&mut self, name: &Text, asker: &Settings) -> Passes {
        self.uses += 1;
        if self.uses > MAX_USES {
            let message = format!("this leads to more than {MAX_USES} `UsePass` commands");
            return self.fail(Diagnostic::error(
                Code::LimitExceeded,
                *self.open.first().unwrap_or(&name.span),
                message,
            ));
        }
        let (shader_name, wanted) = split(name);
        if shader_name.is_empty() {
            let error = Diagnostic::error(Code::UnknownShader, name.span, format!("`{}` names no shader", name.value));
            return self.fail(error.hint("write the shader's name, `/` and the pass's name"));
        }
        let shader_name = Text { value: shader_name.to_owned(), span: name.span };
        let shader = self.compiler.load_named(&shader_name, self.diagnostics).ok_or(Refusal::Failed)?;
        self.open.push(name.span);
        let passes = match self.search(&shader, wanted, asker.tags.render_pipeline()) {
            Ok(passes) if passes.is_empty() => self.fail(self.no_pass(&shader, name)),
            passes => passes,
        };
        self.open.pop();
        passes
    }

    /// The passes of a name in the first SubShader that has any that run. SubShaders for the asker's `pipeline` come
    /// first, and those of Fallbacks last.
    fn search(&mut self, shader: &Arc<Shader>, wanted: &str, pipeline: &str) -> Passes {
        let mut outcome = Ok(Vec::new());
        // What is wrong with that shader's Fallback is no fault of the asker's.
        for shader in self.compiler.with_fallbacks(shader).flatten() {
            let subshaders = shader.subshaders.iter();
            let (own, foreign): (Vec<_>, _) =
                subshaders.partition(|subshader| ["", pipeline].contains(&subshader.settings.tags.render_pipeline()));
            for subshader in own.into_iter().chain(foreign) {
                match self.passes(subshader, Some(wanted)) {
                    Ok(passes) if passes.is_empty() => {}
                    Err(Refusal::Unsupported) => outcome = Err(Refusal::Unsupported),
                    found => return found,
                }
            }
        }
        outcome
    }

    fn no_pass(&self, shader: &Shader, name: &Text) -> Diagnostic {
        let wanted = split(name).1;
        let is_passed_on = shader
            .passes()
            .any(|pass| matches!(&pass.kind, PassKind::Use(own) if split(own).1.eq_ignore_ascii_case(wanted)));
        if is_passed_on {
            let message = format!("`{}` is only ever used, in a circle, and never written", name.value);
            let error = Diagnostic::error(Code::ShaderCycle, name.span, message)
                .hint(format!("give one of these shaders a Pass with `Name \"{wanted}\"`"));
            return self.open.iter().rev().skip(1).fold(error, |error, &span| error.note(span, "it is used from here"));
        }
        let mut names: Vec<_> =
            shader.passes().map(pass_name).filter(|name| !name.is_empty()).map(str::to_uppercase).collect();
        names.sort();
        names.dedup();
        let hint = match names.is_empty() {
            true => "give the pass a `Name`".to_owned(),
            false => format!("its passes are `{}`", names.join("`, `")),
        };
        Diagnostic::error(Code::UnknownShader, name.span, format!("`{}` has no pass named `{wanted}`", shader.name))
            .hint(hint)
            .suggest(wanted, names.iter().map(String::as_str))
    }
}

/// The shader's name and the pass's.
fn split(name: &Text) -> (&str, &str) {
    name.value.rsplit_once('/').unwrap_or(("", &name.value))
}

fn pass_name(pass: &Pass) -> &str {
    pass.name.as_ref().map_or("", |name| &name.value)
}
