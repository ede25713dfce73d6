//! Moves a diagnostic to the line that the shader's author must look at.

use std::sync::Arc;

use shadelab_source::{Code, Diagnostic, Span};

use crate::{Compiler, Program};

/// Names that the library's macros take for granted, and what each must be.
const ASSUMED_NAMES: &[(&str, &str)] = &[
    ("v", "the vertex program's input to be named `v`"),
    ("o", "the vertex program's output to be named `o`"),
    ("vertex", "the vertex program's input to have its `POSITION` in a field named `vertex`"),
    ("normal", "the vertex program's input to have its `NORMAL` in a field named `normal`"),
    ("tangent", "the vertex program's input to have its `TANGENT` in a field named `tangent`"),
    ("pos", "the `SV_POSITION` to be in a field named `pos`"),
    (
        "_ShadowCoord",
        "the struct to hold `UNITY_SHADOW_COORDS(n)`, filled by `UNITY_TRANSFER_SHADOW`; the older `SHADOW_COORDS` has \
         none for a shadowmask",
    ),
    ("_LightCoord", "the struct to hold `LIGHTING_COORDS(n, m)`"),
    ("fogCoord", "the struct to hold `UNITY_FOG_COORDS(n)`"),
    ("instanceID", "the struct to hold `UNITY_VERTEX_INPUT_INSTANCE_ID`"),
    ("stereoTargetEyeIndex", "the struct to hold `UNITY_VERTEX_OUTPUT_STEREO`"),
    ("stereoTargetEyeIndexAsRTArrayIdx", "the struct to hold `UNITY_VERTEX_OUTPUT_STEREO`"),
];

impl Compiler {
    /// `includes` has a place in each file that was entered, and its `#include`. A warning about the library's own
    /// text is dropped.
    pub(crate) fn blame(&self, found: Diagnostic, program: &Program, includes: &[(Span, Span)]) -> Option<Diagnostic> {
        let mut diagnostic = self.explain_macro(found);
        if self.is_library(diagnostic.span) && !diagnostic.is_error() {
            return None;
        }
        let mut place = diagnostic.span;
        if let Some((first, _)) = diagnostic.notes.first_mut()
            && diagnostic.code == Code::Redefinition
            && self.is_library(diagnostic.span)
        {
            std::mem::swap(first, &mut diagnostic.span);
            place = diagnostic.span;
        }
        for &(inside, included_at) in includes.iter().rev() {
            let is_same_file =
                self.sources.file(inside).zip(self.sources.file(place)).is_some_and(|(a, b)| Arc::ptr_eq(&a, &b));
            if is_same_file && included_at != Span::NONE {
                (diagnostic, place) = (diagnostic.note(included_at, "included from here"), included_at);
            }
        }
        if diagnostic.span == Span::NONE || self.is_library(diagnostic.span) {
            diagnostic.notes.retain(|&(span, _)| span != Span::NONE);
            let authored = diagnostic.notes.iter().position(|&(span, _)| !self.is_library(span));
            let span = authored.map_or_else(|| self.place_of(program), |at| diagnostic.notes.remove(at).0);
            let inner = std::mem::replace(&mut diagnostic.span, span);
            diagnostic.notes.splice(..0, (inner != Span::NONE).then(|| (inner, "it shows here".to_owned())));
        }
        Some(diagnostic)
    }

    /// What a program was generated from, or else the end of the word that opens it.
    pub fn place_of(&self, program: &Program) -> Span {
        let block = program.block().span;
        let origin = self.sources.file(block).map(|file| file.origin).filter(|&origin| origin != Span::NONE);
        origin.unwrap_or(Span::new(block.start - 1, block.start))
    }

    /// Whether a place is in text that the author did not write.
    pub fn is_library(&self, span: Span) -> bool {
        self.sources.file(span).is_some_and(|file| file.builtin)
    }

    fn explain_macro(&self, diagnostic: Diagnostic) -> Diagnostic {
        let spelled_at = diagnostic.span.in_macro();
        let is_about_a_name = matches!(diagnostic.code, Code::UndeclaredIdentifier | Code::UnknownMember);
        let [used, missing] = [diagnostic.span, spelled_at].map(|at| self.sources.text(self.sources.word_at(at)?));
        match ASSUMED_NAMES.iter().find(|(name, _)| Some(*name) == missing.as_deref()).zip(used) {
            Some(((_, need), used)) if is_about_a_name && self.is_library(spelled_at) => {
                diagnostic.hint(format!("`{used}` needs {need}"))
            }
            _ => diagnostic,
        }
    }
}
