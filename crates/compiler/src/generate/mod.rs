//! Writes surface shaders and fixed-function passes as ordinary vertex and fragment programs.

mod expand;
mod fixed_function;
mod surface;
mod text;

use shadelab_shaderlab::{CodeBlock, Command, Language, Pass, PassKind, parse_pass_body};
use shadelab_source::{Diagnostic, Diagnostics, Span};

pub use self::surface::{LIGHTING_MODELS, surface_flags};
use self::text::Text;
use crate::Compiler;

/// A generated pass, as text.
struct Draft {
    /// ShaderLab that is added to the author's: a name, tags and render state.
    state: Text,
    language: Language,
    /// The program before the author's code, and after it.
    head: Text,
    tail: Text,
}

impl Compiler {
    /// The program passes that a surface shader or a fixed-function pass stands for. Any other pass stands for itself.
    pub fn generate(&self, pass: &Pass, diagnostics: &mut Diagnostics) -> Option<Vec<Pass>> {
        match pass.kind {
            PassKind::FixedFunction => {
                let draft = diagnostics.report(fixed_function::draft(pass))?;
                diagnostics.report(self.adopt(&draft, pass, &[], pass.span)).map(|pass| vec![pass])
            }
            PassKind::Surface(block) => self.surface_passes(pass, block, diagnostics),
            _ => Some(vec![pass.clone()]),
        }
    }

    /// Makes a pass of a draft. The author's blocks are not copied, so that their errors keep their places.
    fn adopt(&self, draft: &Draft, source: &Pass, authored: &[CodeBlock], origin: Span) -> Result<Pass, Diagnostic> {
        let Draft { state, language, head, tail } = draft;
        let word = language.word();
        let file = self.sources.add_generated(format!("{state}{word}PROGRAM\n{head}{tail}END{word}\n"), origin);
        let mut pass = Pass { kind: PassKind::FixedFunction, ..source.clone() };
        pass.settings.commands.retain(|command| !is_fixed_function(&command.value));
        parse_pass_body(&file, &mut pass).map_err(|error| Diagnostic { span: origin, ..error })?;
        if let PassKind::Program(block) = &mut pass.kind {
            let middle = block.span.end - tail.as_str().len() as u32;
            let head = CodeBlock { span: Span::new(block.span.start, middle), ..*block };
            pass.settings.includes = [&[head], authored].concat();
            block.span.start = middle;
        }
        Ok(pass)
    }
}

/// Whether a command means nothing to a pass that has a program.
fn is_fixed_function(command: &Command) -> bool {
    use Command::*;
    matches!(
        command,
        Lighting(_)
            | SeparateSpecular(_)
            | Color(_)
            | ColorMaterial(_)
            | Material(_)
            | AlphaTest { .. }
            | Fog(_)
            | SetTexture(_)
            | BindChannels(_)
    )
}
