//! The words of `#pragma surface`.

use shadelab_hlsl::{Mark, Token};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Spanned, Symbol};

pub type Name = Spanned<Symbol>;

/// Those that the library has.
pub const LIGHTING_MODELS: [&str; 4] = ["Standard", "StandardSpecular", "Lambert", "BlinnPhong"];

/// Options that stand alone. The last two mean nothing any more.
const FLAGS: &[&str] = &[
    "addshadow",
    "dithercrossfade",
    "fullforwardshadows",
    "halfasview",
    "interpolateview",
    "keepalpha",
    "noambient",
    "nodirlightmap",
    "nodynlightmap",
    "nofog",
    "noforwardadd",
    "noinstancing",
    "nolightmap",
    "nolppv",
    "nometa",
    "noshadow",
    "noshadowmask",
    "novertexlights",
    "softvegetation",
    "approxview",
    "dualforward",
];

const WITH_VALUES: &[&str] = &[
    "alpha",
    "alphatest",
    "decal",
    "exclude_path",
    "finalcolor",
    "finalgbuffer",
    "finalprepass",
    "tessellate",
    "tessphong",
    "vertex",
];

/// The words that may follow the lighting model.
pub fn surface_flags() -> impl Iterator<Item = &'static str> {
    FLAGS.iter().chain(WITH_VALUES).copied()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blending {
    Opaque,
    Fade,
    Premultiplied,
    AddedDecal,
    BlendedDecal,
}

pub struct Options {
    pub span: Span,
    pub surface: Name,
    /// Without the `Lighting` before it.
    pub lighting: Name,
    pub blending: Blending,
    pub alpha_test: Option<Name>,
    pub vertex: Option<Name>,
    pub final_color: Option<Name>,
    pub final_gbuffer: Option<Name>,
    pub tessellate: Option<Name>,
    pub phong: Option<Name>,
    pub has_forward: bool,
    pub has_deferred: bool,
    flags: Vec<Symbol>,
}

impl Options {
    /// `words` follow `#pragma surface`.
    pub fn parse(mut words: &[Token], span: Span, diagnostics: &mut Diagnostics) -> Option<Self> {
        let name = |token: &Token| Spanned { value: token.text, span: token.span };
        let Some([surface, lighting]) = words.first_chunk().filter(|both| both.iter().all(Token::is_word)) else {
            let message = "`#pragma surface` needs a surface function and a lighting model";
            let error = Diagnostic::error(Code::InvalidPragma, span, message);
            return diagnostics.report(Err(error.hint("for example `#pragma surface surf Standard`")));
        };
        let mut options = Self {
            span,
            surface: name(surface),
            lighting: name(lighting),
            blending: Blending::Opaque,
            alpha_test: None,
            vertex: None,
            final_color: None,
            final_gbuffer: None,
            tessellate: None,
            phong: None,
            has_forward: true,
            has_deferred: true,
            flags: Vec::new(),
        };
        words = &words[2..];
        while let [word, rest @ ..] = words {
            let value;
            (value, words) = match rest {
                [colon, value, rest @ ..] if colon.is(Mark::Colon) => (Some(value), rest),
                _ => (None, rest),
            };
            if word.is_word() && !options.set(word.text, value.map(name)) {
                diagnostics.push(unknown(word, value));
            }
        }
        Some(options)
    }

    fn set(&mut self, word: Symbol, value: Option<Name>) -> bool {
        match (word.as_str(), value.map(|value| value.value.as_str())) {
            ("alpha", None | Some("auto")) if self.is_physical() => self.blending = Blending::Premultiplied,
            ("alpha", None | Some("auto" | "blend" | "fade")) => self.blending = Blending::Fade,
            ("alpha", Some("premul")) => self.blending = Blending::Premultiplied,
            ("decal", Some("add")) => self.blending = Blending::AddedDecal,
            ("decal", Some("blend")) => self.blending = Blending::BlendedDecal,
            ("exclude_path", Some("forward")) => self.has_forward = false,
            ("exclude_path", Some("deferred")) => self.has_deferred = false,
            // The path that these belong to is gone from Unity.
            ("exclude_path", Some("prepass")) | ("finalprepass", Some(_)) => {}
            ("alphatest", Some(_)) => self.alpha_test = value,
            ("vertex", Some(_)) => self.vertex = value,
            ("finalcolor", Some(_)) => self.final_color = value,
            ("finalgbuffer", Some(_)) => self.final_gbuffer = value,
            ("tessellate", Some(_)) => self.tessellate = value,
            ("tessphong", Some(_)) => self.phong = value,
            (flag, None) if FLAGS.contains(&flag) => self.flags.push(word),
            _ => return false,
        }
        true
    }

    pub fn has(&self, flag: &str) -> bool {
        debug_assert!(FLAGS.contains(&flag));
        self.flags.iter().any(|own| **own == *flag)
    }

    pub fn is_physical(&self) -> bool {
        matches!(self.lighting.value.as_str(), "Standard" | "StandardSpecular")
    }

    pub fn is_transparent(&self) -> bool {
        matches!(self.blending, Blending::Fade | Blending::Premultiplied)
    }

    pub fn keeps_alpha(&self) -> bool {
        self.blending != Blending::Opaque || self.has("keepalpha")
    }

    pub fn receives_shadows(&self) -> bool {
        !self.is_transparent() && !self.has("noshadow")
    }

    /// A `finalcolor` function takes fog upon itself.
    pub fn has_fog(&self) -> bool {
        !self.has("nofog") && self.final_color.is_none()
    }

    pub fn has_lightmaps(&self) -> bool {
        !self.has("nolightmap")
    }

    pub fn has_dynamic_lightmaps(&self) -> bool {
        self.has_lightmaps() && !self.has("nodynlightmap")
    }

    pub fn has_meta(&self) -> bool {
        self.has_lightmaps() && !self.has("nometa")
    }
}

fn unknown(word: &Token, value: Option<&Token>) -> Diagnostic {
    let spelled = value.map_or(word.text.to_string(), |value| format!("{}:{}", word.text, value.text));
    let span = word.span.to(value.unwrap_or(word).span);
    let warning = Diagnostic::warning(Code::InvalidPragma, span, format!("`{spelled}` is no surface shader option"));
    match word.text.as_str() {
        "alpha" => warning.hint("`alpha:` takes `auto`, `blend`, `fade` or `premul`"),
        "decal" => warning.hint("`decal:` takes `add` or `blend`"),
        "exclude_path" => warning.hint("`exclude_path:` takes `forward`, `deferred` or `prepass`"),
        known if WITH_VALUES.contains(&known) => warning.hint(format!("write `{known}:` and a name")),
        other => warning.suggest(other, surface_flags()),
    }
}
