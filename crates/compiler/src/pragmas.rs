//! The `#pragma`s that Unity itself reads.

use rustc_hash::FxHashSet;
use shadelab_hlsl::{Pragma, Token};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Spanned, Symbol, sym};

use crate::keywords::{parse_options, shortcut, shortcut_names};
use crate::{KeywordSet, Platform, SetKind};

const MAX_KEYWORDS: usize = 4096;

/// The shader models of `#pragma target`.
pub const TARGETS: [&str; 8] = ["2.0", "2.5", "3.0", "3.5", "4.0", "4.5", "4.6", "5.0"];

/// Those that are read here, less the stages and the shortcuts.
const READ: &str = "surface target require only_renderers exclude_renderers instancing_options skip_variants \
    multi_compile multi_compile_local multi_compile_vertex multi_compile_fragment multi_compile_local_vertex \
    multi_compile_local_fragment shader_feature shader_feature_local shader_feature_vertex shader_feature_fragment \
    shader_feature_local_vertex shader_feature_local_fragment dynamic_branch";
/// Those that Unity or FXC knows, and that change nothing here.
const WITHOUT_EFFECT: &str = "warning message pack_matrix def fragmentoption glsl glsl_es2 glsl_no_auto_normalization \
    debug enable_d3d11_debug_symbols skip_optimizations disable_fastmath editor_sync_compilation enable_cbuffer use_dxc \
    never_use_dxc prefer_hlslcc hlslcc_bytecode_disassembly hardware_tier_variants profileoption kernel";

/// What `#pragma require` takes, with the lowest target that has each.
const FEATURES: &[(u32, &str)] = &[
    (25, "derivatives"),
    (30, "interpolators10 samplelod fragcoord"),
    (35, "interpolators15 integers mrt4 2darray instancing"),
    (40, "geometry interpolators32 mrt8"),
    (45, "compute randomwrite msaatex"),
    (46, "cubearray tesshw tessellation"),
    (0, "sparsetex framebufferfetch setrtarrayindexfromanyshader inlineraytracing"),
];
/// Those of shader model 6, which Direct3D 11 lacks.
const LATER_FEATURES: &str = "wavebasic wavevote waveballot wavemath wavemultiprefix quadshuffle barycentrics \
    native16bit int64 int64bufferatomics int64groupsharedatomics";

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum StageKind {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Fragment,
}

impl StageKind {
    pub const ALL: [Self; 5] = [Self::Vertex, Self::Hull, Self::Domain, Self::Geometry, Self::Fragment];

    /// As in its pragma.
    pub fn name(self) -> &'static str {
        ["vertex", "hull", "domain", "geometry", "fragment"][self as usize]
    }

    /// The macro that is 1 while it is compiled.
    pub fn define(self) -> Symbol {
        match self {
            Self::Vertex => sym!("SHADER_STAGE_VERTEX"),
            Self::Hull => sym!("SHADER_STAGE_HULL"),
            Self::Domain => sym!("SHADER_STAGE_DOMAIN"),
            Self::Geometry => sym!("SHADER_STAGE_GEOMETRY"),
            Self::Fragment => sym!("SHADER_STAGE_FRAGMENT"),
        }
    }

    fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.name() == word)
    }
}

#[derive(Clone, Debug)]
pub struct Pragmas {
    entries: [Option<Spanned<Symbol>>; 5],
    /// Where `#pragma surface` stands.
    pub surface: Option<Span>,
    /// The shader model times ten.
    pub target: u32,
    pub keyword_sets: Vec<KeywordSet>,
    /// `dynamic_branch` keywords, which are values and not defines.
    pub dynamic_keywords: Vec<Symbol>,
    /// False if `only_renderers` or `exclude_renderers` rules out the platform, or it requires what FXC cannot compile.
    pub runs_here: bool,
    /// Whether it is for rays to hit, and not for drawing.
    pub traces_rays: bool,
    /// What `#pragma require` names, in lower case.
    pub required: Vec<&'static str>,
    /// What follows `#pragma instancing_options`.
    pub(crate) instancing_options: Vec<String>,
}

impl Pragmas {
    /// The function named for a stage.
    pub fn entry(&self, stage: StageKind) -> Option<Spanned<Symbol>> {
        self.entries[stage as usize]
    }

    /// Those of every set, in order. One that is in several sets, or options, comes as often.
    pub fn keywords(&self) -> impl Iterator<Item = Symbol> {
        self.keyword_sets.iter().flat_map(|set| set.options.iter().flatten()).copied()
    }

    /// Those, and then the dynamic ones.
    pub fn all_keywords(&self) -> impl Iterator<Item = Symbol> {
        self.keywords().chain(self.dynamic_keywords.iter().copied())
    }

    pub(crate) fn parse(pragmas: &[Pragma], platform: Platform, diagnostics: &mut Diagnostics) -> Self {
        let mut parsed = Self {
            entries: [None; 5],
            surface: None,
            target: 25,
            keyword_sets: Vec::new(),
            dynamic_keywords: Vec::new(),
            runs_here: true,
            traces_rays: false,
            required: Vec::new(),
            instancing_options: Vec::new(),
        };
        let mut skipped = FxHashSet::default();
        for pragma in pragmas {
            let line = Token::spell(&pragma.tokens);
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["skip_variants", ref keywords @ ..] => skipped.extend(keywords.iter().copied().map(Symbol::new)),
                [name, ref words @ ..] => drop(diagnostics.report(parsed.add(name, words, pragma, platform))),
                [] => {}
            }
        }
        parsed.traces_rays &= parsed.entry(StageKind::Vertex).is_none();
        let is_procedural = parsed.instancing_options.iter().any(|option| option.starts_with("procedural:"));
        for set in &mut parsed.keyword_sets {
            if is_procedural && set.options.iter().any(|option| *option == [sym!("INSTANCING_ON")]) {
                set.options.push(vec![sym!("PROCEDURAL_INSTANCING_ON")]);
            }
            set.options.retain(|option| !option.iter().any(|keyword| skipped.contains(keyword)));
        }
        parsed.keyword_sets.retain(|set| !set.options.is_empty());
        let mut keywords = FxHashSet::<Symbol>::default();
        if let Some(first) = parsed.keyword_sets.iter().position(|set| {
            keywords.extend(set.options.iter().flatten());
            keywords.len() > MAX_KEYWORDS
        }) {
            let message = format!("this program has more than {MAX_KEYWORDS} keywords");
            diagnostics.push(Diagnostic::error(Code::LimitExceeded, parsed.keyword_sets[first].span, message));
            parsed.keyword_sets.clear();
        }
        // Unity raises the target to what a stage or a requirement needs.
        let needs = |stage, target| parsed.entry(stage).map_or(0, |_| target);
        let required = features().filter(|(_, feature)| parsed.required.contains(feature)).map(|(target, _)| target);
        parsed.target =
            required.chain([needs(StageKind::Geometry, 40), needs(StageKind::Hull, 46)]).fold(parsed.target, u32::max);
        parsed
    }

    fn add(&mut self, name: &str, words: &[&str], pragma: &Pragma, platform: Platform) -> Result<(), Diagnostic> {
        let invalid =
            |what| Diagnostic::error(Code::InvalidPragma, pragma.span, format!("`#pragma {name}` needs {what}"));
        let names_this_renderer =
            || words.iter().any(|word| word.trim_matches(',').eq_ignore_ascii_case(platform.renderer()));
        match name {
            "surface" => self.surface = Some(pragma.span),
            "raytracing" => self.traces_rays = true,
            "instancing_options" => {
                let line = words.join(" ").replace(" :", ":").replace(": ", ":");
                self.instancing_options.extend(line.split(' ').map(str::to_owned));
            }
            "only_renderers" => self.runs_here &= names_this_renderer(),
            "exclude_renderers" => self.runs_here &= !names_this_renderer(),
            "require" => {
                let is_named = |feature: &&str| words.iter().any(|word| word.eq_ignore_ascii_case(feature));
                self.required.extend(features().map(|(_, feature)| feature).filter(is_named));
                // With a colon, it holds only for some keywords.
                self.runs_here &= words.concat().contains(':') || !LATER_FEATURES.split(' ').any(|own| is_named(&own));
            }
            "target" => {
                let target = match words.first().map_or("", |word| word.trim_end_matches(';')) {
                    "es3.0" => 35,
                    "es3.1" => 45,
                    "gl4.1" => 46,
                    word if TARGETS.contains(&word) => word.replace('.', "").parse().unwrap_or(25),
                    _ => return Err(invalid("2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 4.6 or 5.0")),
                };
                // With keywords after it, it holds only for their variants, and never lowers the rest.
                self.target = if words.len() > 1 { self.target.max(target) } else { target };
            }
            _ if name.starts_with("dynamic_branch") => {
                self.dynamic_keywords.extend(parse_options(words.iter().copied()).concat())
            }
            _ if let Some(stage) = StageKind::named(name) => {
                let function = pragma.tokens.get(1).ok_or_else(|| invalid("a function's name"))?;
                self.entries[stage as usize] = Some(Spanned { value: function.text, span: function.span });
            }
            _ => match keyword_set(name, words, pragma.span) {
                Some(set) => self.add_set(set),
                None => return misspelling(name, pragma.tokens[0].span).map_or(Ok(()), Err),
            },
        }
        Ok(())
    }

    /// Lighting shortcuts are alternatives to each other, and a line that is repeated adds nothing.
    fn add_set(&mut self, mut new: KeywordSet) {
        let is_same = |old: &&mut KeywordSet| {
            (old.kind == SetKind::Lighting && new.kind == SetKind::Lighting)
                || (old.options == new.options && old.stage == new.stage)
        };
        // Past the limit on keywords there is an error, and looking through the sets would only take time.
        match self.keyword_sets.iter_mut().take(MAX_KEYWORDS).find(is_same) {
            Some(old) => {
                new.options.retain(|option| !old.options.contains(option));
                old.options.append(&mut new.options);
            }
            None => self.keyword_sets.push(new),
        }
    }
}

fn features() -> impl Iterator<Item = (u32, &'static str)> {
    FEATURES.iter().flat_map(|&(target, names)| names.split(' ').map(move |name| (target, name)))
}

fn keyword_set(name: &str, words: &[&str], span: Span) -> Option<KeywordSet> {
    let (suffix, kind) = match name.strip_prefix("shader_feature") {
        Some(suffix) => (suffix, SetKind::ShaderFeature),
        None => (name.strip_prefix("multi_compile")?, SetKind::MultiCompile),
    };
    if let Some(set) = suffix.strip_prefix('_').and_then(|name| shortcut(name, words, span)) {
        return Some(set);
    }
    let unscoped = suffix.strip_prefix("_local");
    let stage = match unscoped.unwrap_or(suffix) {
        "" => None,
        suffix => Some(StageKind::named(suffix.strip_prefix('_')?)?),
    };
    let mut options = parse_options(words.iter().copied());
    if kind == SetKind::ShaderFeature && options.len() == 1 {
        options.insert(0, Vec::new());
    }
    let mut seen = FxHashSet::default();
    options.retain(|option| seen.insert(option.clone()));
    Some(KeywordSet { span, options, is_local: unscoped.is_some(), stage, kind })
}

/// The pragmas that have an effect.
pub fn pragma_names() -> Vec<String> {
    let plain = READ.split(' ').chain(StageKind::ALL.map(StageKind::name)).map(str::to_owned);
    plain.chain(shortcut_names().map(|name| format!("multi_compile_{name}"))).collect()
}

/// Unity passes over a pragma that it does not know, so only one that looks like a slip gets a warning.
fn misspelling(name: &str, span: Span) -> Option<Diagnostic> {
    let name = name.split('(').next().filter(|name| !WITHOUT_EFFECT.split(' ').any(|known| known == *name))?;
    let known = pragma_names();
    let warning = Diagnostic::warning(Code::MisspeltName, span, format!("Unity ignores `#pragma {name}`"));
    Some(warning.suggest(name, known.iter().map(String::as_str)))
        .filter(|warning| warning.hint.is_some() && !name.ends_with("_raytracing"))
}
