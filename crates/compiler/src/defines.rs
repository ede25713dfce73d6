//! What Unity 2022.3 defines before a program's first line.

use std::fmt::{Display, Write};

use shadelab_hlsl::{Unit, lex};
use shadelab_shaderlab::{Language, Settings};
use shadelab_source::Span;

use crate::{Platform, Pragmas};

/// The `LightMode`s that have a `UNITY_PASS_` define.
const NAMED_PASSES: &[&str] = &["forwardbase", "forwardadd", "deferred", "shadowcaster", "meta", "motionvectors"];

/// A variant with one of these keywords is compiled for at least `INSTANCING_TARGET`.
pub const INSTANCING_KEYWORDS: &[&str] =
    &["INSTANCING_ON", "PROCEDURAL_INSTANCING_ON", "DOTS_INSTANCING_ON", "STEREO_INSTANCING_ON", "STEREO_MULTIVIEW_ON"];
pub const INSTANCING_TARGET: u32 = 35;

/// The lines that come before a program. They are the same for all its variants.
pub struct Prelude(String);

impl Prelude {
    /// What is known before the pragmas are read.
    pub fn new(platform: Platform, defines: &[(String, String)], settings: &Settings) -> Self {
        let mut prelude = Self(String::new());
        prelude.define("UNITY_VERSION", 202230);
        platform.defines().for_each(|name| prelude.define(name, 1));
        platform.precision_types().for_each(|(name, plain)| prelude.define(name, plain));
        defines.iter().for_each(|(name, value)| prelude.define(name, value));
        let mode = settings.tags.light_mode();
        if NAMED_PASSES.contains(&mode.as_str()) {
            prelude.define(format_args!("UNITY_PASS_{}", mode.to_uppercase()), 1);
        }
        prelude
    }

    pub fn add_pragmas(&mut self, pragmas: &Pragmas, language: Language) {
        let tests: Vec<_> = INSTANCING_KEYWORDS.iter().map(|keyword| format!("defined({keyword})")).collect();
        self.line(format_args!("#if {}", tests.join(" || ")));
        self.instancing(&pragmas.instancing_options);
        self.define("SHADER_TARGET", pragmas.target.max(INSTANCING_TARGET));
        self.line("#else");
        self.define("SHADER_TARGET", pragmas.target);
        self.line("#endif");
        for feature in &pragmas.required {
            self.define(format_args!("SHADER_REQUIRE_{}", feature.to_uppercase()), 1);
        }
        pragmas.keywords().for_each(|keyword| self.define(format_args!("{keyword}_KEYWORD_DECLARED"), 1));
        for keyword in &pragmas.dynamic_keywords {
            self.line(format_args!("#ifndef {keyword}\n#define {keyword} 0\n#endif"));
        }
        if language == Language::Cg {
            for name in ["HLSLSupport", "UnityShaderVariables", "UnityShaderUtilities"] {
                self.line(format_args!("#include \"{name}.cginc\""));
            }
        }
    }

    /// The defines that stand for `#pragma instancing_options`.
    fn instancing(&mut self, options: &[String]) {
        for option in options {
            let (name, value) = option.split_once(':').unwrap_or((option, "1"));
            let define = match name {
                "assumeuniformscaling" => "UNITY_ASSUME_UNIFORM_SCALING",
                "nomatrices" => "UNITY_DONT_INSTANCE_OBJECT_MATRICES",
                "renderinglayer" => "UNITY_INSTANCED_RENDERING_LAYER",
                "maxcount" => "UNITY_MAX_INSTANCE_COUNT",
                "forcemaxcount" => "UNITY_FORCE_MAX_INSTANCE_COUNT",
                "procedural" => "UNITY_INSTANCING_PROCEDURAL_FUNC",
                _ => continue,
            };
            self.define(define, value);
        }
        let by_default = [
            ("nolodfade", "UNITY_INSTANCED_LOD_FADE"),
            ("nolightprobe", "UNITY_INSTANCED_SH"),
            ("nolightmap", "UNITY_INSTANCED_LIGHTMAPSTS"),
        ];
        for (refusal, define) in by_default {
            if !options.iter().any(|option| option == refusal) {
                self.define(define, 1);
            }
        }
    }

    fn define(&mut self, name: impl Display, value: impl Display) {
        self.line(format_args!("#define {name} {value}"));
    }

    fn line(&mut self, line: impl Display) {
        writeln!(self.0, "{line}").expect("a string can be written to");
    }

    pub fn unit(&self) -> Unit {
        Unit::new(lex(&self.0, Span::NONE))
    }
}
