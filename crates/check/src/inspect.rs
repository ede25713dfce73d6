//! What a shader is made of, and what each pass costs.

use std::fmt::{self, Display};
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};
use shadelab_compiler::{Compiler, Program, SetKind, StageKind, Translator};
use shadelab_shaderlab::{Pass, PassKind, Property, PropertyKind, Settings, Shader};
use shadelab_source::{Diagnostics, Span, Symbol, printable};

use crate::cost::{self, Cost};
use crate::report::{amount, counted};
use crate::space::Space;

#[derive(Debug, Serialize)]
pub struct Inspection {
    name: String,
    properties: Vec<PropertyFacts>,
    subshaders: Vec<SubShaderFacts>,
    fallback: Option<String>,
    variants: f64,
}

#[derive(Debug, Serialize)]
struct PropertyFacts {
    name: &'static str,
    label: String,
    r#type: String,
    default: Value,
    attributes: Vec<String>,
    /// Those that the inspector sets with it.
    keywords: Vec<&'static str>,
}

#[derive(Debug, Serialize)]
struct SubShaderFacts {
    tags: serde_json::Map<String, Value>,
    lod: Option<i32>,
    passes: Vec<PassFacts>,
}

#[derive(Debug, Default, Serialize)]
struct PassFacts {
    name: Option<String>,
    /// What the author wrote: a program, a surface shader, and so on.
    kind: &'static str,
    /// The pass of a `UsePass`, or the texture of a `GrabPass`.
    argument: Option<String>,
    light_mode: Option<String>,
    state: Vec<String>,
    target: Option<String>,
    variants: f64,
    keyword_sets: Vec<SetFacts>,
    /// Of the variant that a new material has.
    stages: Vec<StageFacts>,
    interpolators: Option<usize>,
}

#[derive(Debug, Serialize)]
struct SetFacts {
    pragma: String,
    options: Vec<Vec<&'static str>>,
    /// Sets multiply, so this is its part of the logarithm of the count.
    share: f64,
    /// Whether a build holds all its options, and not just those that materials use.
    always_built: bool,
}

#[derive(Debug, Serialize)]
struct StageFacts {
    stage: &'static str,
    function: &'static str,
    #[serde(flatten)]
    cost: Option<Cost>,
}

/// There is an inspection only if there is no error.
pub fn inspect(compiler: &Compiler, path: &Path, diagnostics: &mut Diagnostics) -> Option<Inspection> {
    let shader = compiler.load(path, Span::NONE, diagnostics)?;
    let inspect_pass = |pass| {
        let mut inspector = Inspector { compiler, shader: &shader, diagnostics: Diagnostics::default() };
        (inspector.passes(pass), inspector.diagnostics)
    };
    let mut subshaders = Vec::new();
    for subshader in &shader.subshaders {
        let Settings { tags, lod, .. } = &subshader.settings;
        let tags = tags.0.iter().map(|(name, value)| (name.value.clone(), json!(value.value))).collect();
        let (passes, found): (Vec<_>, Vec<_>) = subshader.passes.par_iter().map(inspect_pass).unzip();
        diagnostics.extend(found.into_iter().flatten());
        subshaders.push(SubShaderFacts { tags, lod: *lod, passes: passes.into_iter().flatten().collect() });
    }
    let variants = subshaders.iter().flat_map(|subshader| &subshader.passes).map(|pass| pass.variants).sum::<f64>();
    (!diagnostics.has_errors()).then(|| Inspection {
        name: shader.name.clone(),
        properties: shader.properties.iter().map(property_facts).collect(),
        subshaders,
        fallback: shader.fallback.as_ref().map(|name| name.value.clone()),
        variants: variants.min(f64::MAX),
    })
}

fn property_facts(property: &Property) -> PropertyFacts {
    // Through text, so that 0.1 stays 0.1 as a double.
    let number = |value: &f32| json!(value.to_string().parse::<f64>().unwrap_or_default());
    let (r#type, default) = match &property.kind {
        PropertyKind::Float(value) => ("Float".into(), number(value)),
        PropertyKind::Integer(value) => ("Integer".into(), json!(value)),
        PropertyKind::Range { min, max, default } => (format!("Range({min}, {max})"), number(default)),
        PropertyKind::Color(value) => ("Color".into(), value.iter().map(number).collect()),
        PropertyKind::Vector(value) => ("Vector".into(), value.iter().map(number).collect()),
        PropertyKind::Texture { kind, default } => {
            (["2D", "2DArray", "3D", "Cube", "CubeArray", "Any"][*kind as usize].into(), json!(default))
        }
    };
    let attributes = property.attributes.iter().map(|attribute| match &attribute.arguments[..] {
        [] => attribute.name.clone(),
        arguments => format!("{}({})", attribute.name, arguments.join(", ")),
    });
    let (name, label) = (property.name.as_str(), property.label.clone());
    PropertyFacts {
        name,
        label,
        r#type,
        default,
        attributes: attributes.collect(),
        keywords: names(&property.keywords()),
    }
}

fn names(symbols: &[Symbol]) -> Vec<&'static str> {
    symbols.iter().map(|symbol| symbol.as_str()).collect()
}

struct Inspector<'a> {
    compiler: &'a Compiler,
    shader: &'a Shader,
    diagnostics: Diagnostics,
}

impl Inspector<'_> {
    fn passes(&mut self, written: &Pass) -> Vec<PassFacts> {
        let (kind, argument) = match &written.kind {
            _ if self.compiler.unmet_requirement(&written.settings).is_some() => ("left out", None),
            _ if written.is_glsl() => ("GLSL", None),
            PassKind::Program(_) => ("program", None),
            PassKind::Surface(_) => ("surface", None),
            PassKind::FixedFunction => ("fixed function", None),
            PassKind::Use(name) => ("UsePass", Some(name.value.clone())),
            PassKind::Grab(name) => ("GrabPass", name.as_ref().map(|name| name.value.clone())),
        };
        if ["left out", "GLSL"].contains(&kind) {
            return vec![PassFacts { kind, ..PassFacts::default() }];
        }
        let generated = self.compiler.generate(written, &mut self.diagnostics).unwrap_or_default();
        let facts = |pass: Pass| {
            let mut facts = PassFacts {
                name: pass.name.as_ref().map(|name| name.value.clone()),
                kind,
                argument: argument.clone(),
                light_mode: pass.settings.tags.written_light_mode().map(|mode| mode.value.clone()),
                state: pass.settings.commands.iter().map(|command| self.one_line(command.span)).collect(),
                ..PassFacts::default()
            };
            if let PassKind::Program(block) = pass.kind
                && let Some(program) = self.compiler.program(block, &pass.settings, &mut self.diagnostics)
            {
                self.add_program(&program, &mut facts);
            }
            facts
        };
        generated.into_iter().map(facts).collect()
    }

    fn one_line(&self, span: Span) -> String {
        let text = self.compiler.sources.text(span).unwrap_or_default();
        let code = text.lines().flat_map(|line| line.split("//").next()).flat_map(str::split_whitespace);
        code.collect::<Vec<_>>().join(" ")
    }

    fn add_program(&mut self, program: &Program, facts: &mut PassFacts) {
        let pragmas = &program.pragmas;
        facts.target = Some(format!("{}.{}", pragmas.target / 10, pragmas.target % 10));
        facts.variants = Space::new(program, false).count();
        let weight = |options: usize| (options as f64).ln();
        let total: f64 = pragmas.keyword_sets.iter().map(|set| weight(set.options.len())).sum();
        facts.keyword_sets.extend(pragmas.keyword_sets.iter().map(|set| SetFacts {
            pragma: self.one_line(set.span).split_once("pragma ").map(|(_, rest)| rest.to_owned()).unwrap_or_default(),
            options: set.options.iter().map(|option| names(option)).collect(),
            share: weight(set.options.len()) / total.max(f64::MIN_POSITIVE),
            always_built: set.kind != SetKind::ShaderFeature,
        }));
        if !pragmas.runs_here {
            return;
        }
        let enabled: Vec<_> = self.shader.properties.iter().filter_map(Property::default_keyword).collect();
        let variant = program.variant(&enabled, &[], false);
        let mut translator = Translator::focused(self.compiler, program, program.stages(), &|_| false);
        for kind in program.stages() {
            let Some(stage) = translator.compile(&variant, kind, &mut self.diagnostics) else { continue };
            if kind != StageKind::Fragment {
                facts.interpolators = Some(cost::interpolators(&stage.interface).count());
            }
            let (function, cost) = (stage.module.functions[stage.entry].name, cost::optimised(&stage));
            let cost = cost.as_ref().map(Cost::of);
            facts.stages.push(StageFacts { stage: kind.name(), function: function.as_str(), cost });
        }
    }
}

impl Inspection {
    pub fn to_json(&self) -> String {
        format!("{:#}\n", json!(self))
    }
}

impl Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = vec![format!("Shader \"{}\": {} variants", self.name, amount(self.variants))];
        if !self.properties.is_empty() {
            lines.extend([String::new(), "Properties".into()]);
        }
        let width = |length: fn(&PropertyFacts) -> usize| self.properties.iter().map(length).max().unwrap_or(0).min(40);
        let (names, types) = (width(|each| each.name.len()), width(|each| each.r#type.len()));
        for PropertyFacts { name, r#type, default, attributes, .. } in &self.properties {
            let attributes: String = attributes.iter().map(|attribute| format!("  [{attribute}]")).collect();
            lines.push(format!("  {name:names$}  {type:types$}  {default}{attributes}"));
        }
        for (index, subshader) in self.subshaders.iter().enumerate() {
            let tags = subshader.tags.iter().map(|(name, value)| format!("  {name}={value}"));
            let lod = subshader.lod.map(|lod| format!("  LOD {lod}"));
            lines.extend([String::new(), format!("SubShader {index}{}", tags.chain(lod).collect::<String>())]);
            subshader.passes.iter().enumerate().for_each(|(index, pass)| pass.describe(index, &mut lines));
        }
        lines.extend(self.fallback.iter().flat_map(|name| [String::new(), format!("Fallback \"{name}\"")]));
        lines.iter().try_for_each(|line| writeln!(f, "{}", printable(line)))
    }
}

impl PassFacts {
    fn describe(&self, index: usize, lines: &mut Vec<String>) {
        let name = self.name.iter().chain(&self.argument).map(|name| format!(" \"{name}\"")).collect::<String>();
        let target = self.target.as_ref().map(|target| format!("target {target}"));
        let traits: Vec<_> =
            [Some(self.kind.to_owned()), self.light_mode.clone(), target].into_iter().flatten().collect();
        lines.push(format!("  Pass {index}{name}: {}", traits.join(", ")));
        lines.extend((!self.state.is_empty()).then(|| format!("    state     {}", self.state.join("; "))));
        for StageFacts { stage, function, cost } in &self.stages {
            let cost = cost.map(|cost| {
                let counts = [(cost.texture_reads, "texture read"), (cost.samplers, "sampler"), (cost.loops, "loop")];
                let others = counts.into_iter().filter(|&(count, _)| count > 0);
                let others: String = others.map(|(count, noun)| format!(", {}", counted(count, noun))).collect();
                format!(": {}{others}", counted(cost.instructions, "instruction"))
            });
            lines.push(format!("    {stage:8}  {function}{}", cost.unwrap_or_default()));
        }
        lines.extend(self.interpolators.map(|count| format!("    between   {}", counted(count, "interpolator"))));
        lines.extend(self.target.as_ref().map(|_| format!("    variants  {}", amount(self.variants))));
        for SetFacts { pragma, options, share, .. } in &self.keyword_sets {
            lines.push(format!("      x{:<4} {:3.0}%  {pragma}", options.len(), share * 100.0));
        }
    }
}
