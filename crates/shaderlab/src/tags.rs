//! Tags, and what those that Unity reads mean.

use shadelab_source::{Code, Diagnostic, Symbol, sym};

use crate::{Text, names};

/// Names with their values. A later one overrides an earlier one, and names ignore letter case.
#[derive(Clone, Debug, Default)]
pub struct Tags(pub Vec<(Text, Text)>);

impl Tags {
    /// Empty for the built-in pipeline.
    pub fn render_pipeline(&self) -> &str {
        self.get("RenderPipeline").map_or("", |tag| &tag.value)
    }

    /// The `LightMode` as it is written.
    pub fn written_light_mode(&self) -> Option<&Text> {
        self.get("LightMode")
    }

    /// The `LightMode` that the built-in pipeline takes it for, in lower case. Without the tag it is `always`.
    pub fn light_mode(&self) -> Symbol {
        match self.written_light_mode().map(|mode| mode.value.to_lowercase()).as_deref() {
            None | Some("" | "srpdefaultunlit") => sym!("always"),
            Some(mode) => mode.into(),
        }
    }

    /// `"Queue" = "Transparent+1"`, or a plain number. Without the tag it is Geometry.
    pub fn queue(&self) -> Result<i32, Diagnostic> {
        let Some(tag) = self.get("Queue") else { return Ok(2000) };
        let text = tag.value.replace(char::is_whitespace, "");
        let (name, offset) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
        let base = if name.is_empty() { Some(0) } else { names::find(names::QUEUE, name) };
        let offset = if offset.is_empty() { Some(0) } else { offset.parse().ok() };
        base.zip(offset).map(|(base, offset)| base.saturating_add(offset)).ok_or_else(|| {
            Diagnostic::error(Code::UnknownOption, tag.span, format!("`{}` is not a queue", tag.value))
                .hint("use Background, Geometry, AlphaTest, Transparent or Overlay, with an offset if you like")
                .suggest(name, names::words(names::QUEUE))
        })
    }

    /// Whether a tag has a value, in any letter case.
    pub fn says(&self, name: &str, value: &str) -> bool {
        self.get(name).is_some_and(|own| own.value.eq_ignore_ascii_case(value))
    }

    pub fn get(&self, name: &str) -> Option<&Text> {
        self.0.iter().rev().find(|(key, _)| key.value.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}
