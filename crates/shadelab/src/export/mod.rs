//! A material's passes in another language, with a manifest.

mod bindings;
mod properties;
mod state;

use std::path::Path;

use rayon::prelude::*;
use serde_json::{Map, Value, json};
use shadelab_compiler::{Platform, Program, StageKind, Translator};
use shadelab_export::{Conventions, Target, translate};
use shadelab_pipeline::{DescribedPass, Description, describe};
use shadelab_scene::{Assignment, ColorSpace, Material, ShaderSource, unwritten};
use shadelab_shaderlab::{PassKind, Tags, Text};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Symbol, extension, sym};
use shadelab_unity::{Assets, Importer};

use crate::Session;
use crate::json::extend;

/// It goes up when a reader of the one before would misread a manifest.
const FORMAT_VERSION: u32 = 1;
const LIGHT_KEYWORDS: [&str; 5] = ["POINT", "DIRECTIONAL", "SPOT", "POINT_COOKIE", "DIRECTIONAL_COOKIE"];

#[derive(Clone, Default, Debug)]
pub struct ExportOptions {
    pub target: Target,
    pub conventions: Conventions,
    /// Each is a pass's number, name or `LightMode`. With none, all passes are exported.
    pub passes: Vec<String>,
    pub properties: Vec<Assignment>,
    /// The material's and the engine's alike.
    pub keywords: Vec<Symbol>,
    /// By default the project's, or else linear.
    pub color_space: Option<ColorSpace>,
}

#[derive(Clone, Debug)]
pub struct Export {
    /// Names and contents. The last is `manifest.json`.
    pub files: Vec<(String, Vec<u8>)>,
}

/// What all passes of an export share.
struct Job<'a> {
    session: &'a Session,
    options: &'a ExportOptions,
    material: &'a Material,
    description: &'a Description,
    space: ColorSpace,
}

#[derive(Default)]
struct ExportedPass {
    entry: Map<String, Value>,
    files: Vec<(String, Vec<u8>)>,
    /// The uniforms and textures that it reads.
    names: Vec<Symbol>,
}

impl Session {
    /// Translates the passes of a `.shader` or `.mat`. There is an export only if there is no error.
    ///
    /// ```
    /// use shadelab::{Diagnostics, ExportOptions, MemoryFiles, Options, Session, Target};
    ///
    /// let files = MemoryFiles::default().with("red.shader", r#"Shader "Red" { SubShader { Pass { Color (1, 0, 0) } } }"#);
    /// let session = Session::new(std::sync::Arc::new(files), Options::default())?;
    /// let options = ExportOptions { target: Target::Msl, ..ExportOptions::default() };
    /// let export = session.export("red.shader".as_ref(), &options, &mut Diagnostics::default()).expect("it compiles");
    /// let names: Vec<_> = export.files.iter().map(|(name, _)| name).collect();
    /// assert_eq!(names, ["0-pass.vert.metal", "0-pass.frag.metal", "manifest.json"]);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn export(&self, path: &Path, options: &ExportOptions, diagnostics: &mut Diagnostics) -> Option<Export> {
        self.pool.install(|| {
            let (material, space) = self.exported_material(path, options, diagnostics)?;
            let description = describe(&self.compiler, &material, space, diagnostics)?;
            Job { session: self, options, material: &material, description: &description, space }.run(diagnostics)
        })
    }

    fn exported_material(
        &self,
        path: &Path,
        options: &ExportOptions,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Material, ColorSpace)> {
        let source = match extension(path).as_str() {
            "shader" => ShaderSource::File(path.to_owned()),
            "mat" => ShaderSource::Material(path.to_owned()),
            _ => {
                let message = format!("`{}` is neither a `.shader` nor a `.mat`", path.display());
                return diagnostics.report(Err(Diagnostic::error(Code::Unsupported, Span::NONE, message)));
            }
        };
        let (properties, keywords) = (options.properties.clone(), options.keywords.clone());
        let (mut material, assets) =
            (Material { properties, keywords, ..Material::new(unwritten(source)) }, Assets::new(&self.compiler));
        let space = options.color_space.or_else(|| diagnostics.report(assets.color_space(path)).flatten());
        let space = space.unwrap_or(ColorSpace::Linear);
        let mut importer = Importer::new(&assets, space);
        let resolved = importer.resolve_material(&mut material);
        diagnostics.extend(importer.diagnostics);
        resolved.map(|()| (material, space))
    }
}

impl Job<'_> {
    fn run(&self, diagnostics: &mut Diagnostics) -> Option<Export> {
        let export = |index: usize| {
            let mut own = Diagnostics::default();
            (self.pass(index, &mut own), own)
        };
        let exported: Vec<_> = diagnostics.report(self.chosen())?.into_par_iter().with_max_len(1).map(export).collect();
        let (passes, found): (Vec<_>, Vec<_>) = exported.into_iter().unzip();
        diagnostics.extend(found.into_iter().flatten());
        let passes: Vec<_> = passes.into_iter().collect::<Option<_>>().filter(|_| !diagnostics.has_errors())?;
        self.check_names(&passes, diagnostics);

        let (ExportOptions { target, conventions, .. }, description) = (self.options, self.description);
        let mut tags = tags(&description.tags);
        tags.extend(self.material.tags.iter().map(|(name, value)| (name.to_string(), json!(**value))));
        let manifest = json!({
            "format_version": FORMAT_VERSION,
            "shader": description.shader.name,
            "target": target.name(),
            "language": target.language(),
            "conventions": conventions.name(),
            "front_face": if target.is_front_clockwise(*conventions) { "cw" } else { "ccw" },
            "color_space": if self.space == ColorSpace::Gamma { "gamma" } else { "linear" },
            "queue": description.queue,
            "tags": tags,
            "properties": Vec::from_iter(description.shader.properties.iter().map(|property| self.property(property))),
            "passes": Vec::from_iter(passes.iter().map(|pass| &pass.entry)),
        });
        let files = passes.into_iter().flat_map(|pass| pass.files);
        Some(Export { files: files.chain([("manifest.json".into(), format!("{manifest:#}\n").into())]).collect() })
    }

    /// The numbers of the passes that are asked for.
    fn chosen(&self) -> Result<Vec<usize>, Diagnostic> {
        let (passes, wanted) = (&self.description.passes, &self.options.passes);
        let is_meant = |index: usize, word: &String| {
            let (number, pass) = (index.to_string(), &passes[index]);
            [number.as_str(), pass.mode.as_str()]
                .into_iter()
                .chain(name(pass))
                .any(|own| own.eq_ignore_ascii_case(word))
        };
        if let Some(word) = wanted.iter().find(|word| !(0..passes.len()).any(|index| is_meant(index, word))) {
            let (shader, label) = (&self.description.shader, |(at, pass)| format!("{at} ({})", label(pass)));
            let error =
                Diagnostic::error(Code::UnknownShader, shader.span, format!("`{}` has no pass `{word}`", shader.name));
            return Err(error
                .hint(format!("its passes are {}", Vec::from_iter(passes.iter().enumerate().map(label)).join(", "))));
        }
        Ok((0..passes.len())
            .filter(|&index| wanted.is_empty() || wanted.iter().any(|word| is_meant(index, word)))
            .collect())
    }

    /// Warns of what was asked for and has no effect.
    fn check_names(&self, passes: &[ExportedPass], diagnostics: &mut Diagnostics) {
        let shader = &self.description.shader;
        let read = passes.iter().flat_map(|pass| pass.names.iter().copied());
        let names: Vec<_> = shader.properties.iter().map(|property| property.name).chain(read).collect();
        for set in self.options.properties.iter().filter(|set| !names.contains(&set.name)) {
            let message = format!("`{}` has no property `{}`, and no pass reads it", shader.name, set.name);
            let warning = Diagnostic::warning(Code::UnknownProperty, set.span, message);
            diagnostics.push(warning.suggest(&set.name, names.iter().map(|name| name.as_str())));
        }
        let programs = self.description.passes.iter().filter_map(|pass| pass.program.as_ref());
        let declared = programs.flat_map(|own| own.pragmas.all_keywords());
        let declared: Vec<_> = declared.chain([Platform::D3d11.stereo_keyword().into()]).collect();
        for keyword in self.options.keywords.iter().filter(|keyword| !declared.contains(keyword)) {
            let warning =
                Diagnostic::warning(Code::UndeclaredKeyword, shader.span, format!("no pass declares `{keyword}`"));
            diagnostics.push(warning.suggest(keyword, declared.iter().map(|name| name.as_str())));
        }
    }

    fn pass(&self, index: usize, diagnostics: &mut Diagnostics) -> Option<ExportedPass> {
        let (pass, mut exported) = (&self.description.passes[index], ExportedPass::default());
        let mode = pass.syntax.settings.tags.written_light_mode().map_or("Always", |mode| &mode.value);
        exported.add(json!({
            "index": index,
            "name": name(pass),
            "light_mode": mode,
            "enabled": pass.is_enabled,
            "tags": tags(&pass.syntax.settings.tags),
        }));
        match (&pass.program, &pass.syntax.kind) {
            (Some(program), _) if self.options.conventions == Conventions::OpenGl => {
                let compiler = &self.session.compiler;
                let program =
                    compiler.program_for(Platform::OpenGl, program.block(), &pass.syntax.settings, diagnostics)?;
                self.program(index, &program, &mut exported, diagnostics)?;
            }
            (Some(program), _) => self.program(index, program, &mut exported, diagnostics)?,
            (None, PassKind::Grab(Some(texture))) if !texture.value.is_empty() => {
                exported.add(json!({ "grab": texture.value }))
            }
            (None, _) => exported.add(json!({ "grab": "_GrabTexture" })),
        }
        Some(exported)
    }

    /// Those of an ordinary object under one light with no shadows, where the material's do not say otherwise.
    fn engine_keywords(&self, pass: &DescribedPass) -> Vec<Symbol> {
        let has = |name: &str| self.description.keywords.iter().any(|keyword| **keyword == *name);
        let light = match pass.mode.as_str() {
            "forwardadd" if LIGHT_KEYWORDS.into_iter().any(has) => None,
            "forwardadd" => Some(sym!("POINT")),
            "forwardbase" => Some(sym!("DIRECTIONAL")),
            _ => None,
        };
        let has_probe = matches!(pass.mode.as_str(), "forwardbase" | "deferred") && !has("LIGHTMAP_ON");
        light.into_iter().chain(has_probe.then_some(sym!("LIGHTPROBE_SH"))).collect()
    }

    fn program(
        &self,
        index: usize,
        program: &Program,
        exported: &mut ExportedPass,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        let (pass, &ExportOptions { target, conventions, .. }) = (&self.description.passes[index], self.options);
        if let Some(stage) = program.stages().find(|stage| !matches!(stage, StageKind::Vertex | StageKind::Fragment)) {
            let message =
                format!("pass {index} has a {} stage, and an export to {} has none", stage.name(), target.language());
            let span = program.pragmas.entry(stage).map_or(pass.syntax.span, |entry| entry.span);
            diagnostics.push(
                Diagnostic::error(Code::Unsupported, span, message).hint("export the other passes, with `--pass`"),
            );
            return None;
        }
        let variant =
            program.variant(&self.description.keywords, &self.engine_keywords(pass), self.space == ColorSpace::Gamma);
        let mut translator = Translator::new(&self.session.compiler, program);
        let kinds = [StageKind::Vertex, StageKind::Fragment];
        let [vertex, fragment] = kinds.map(|kind| translator.compile(&variant, kind, diagnostics));
        let options = shadelab_export::Options { target, conventions, ..Default::default() };
        let translation = translate(Some(&vertex?), &fragment?, &options, diagnostics);
        let translation = diagnostics.report(translation)?;
        let [vertex, fragment] =
            [translation.vertex.as_ref()?, &translation.fragment].map(|own| diagnostics.report(translation.write(own)));
        let (stages, layout) = ([vertex?, fragment?], &translation.layout);

        let mut keywords: Vec<_> =
            kinds.iter().flat_map(|&kind| program.keywords(&variant, kind)).map(Symbol::as_str).collect();
        keywords.sort_unstable();
        keywords.dedup();
        exported.add(json!({ "keywords": keywords, "state": state::describe(pass, layout, conventions) }));
        let stem: String = label(pass)
            .chars()
            .take(64)
            .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' })
            .collect();
        for (kind, stage) in kinds.iter().zip(&stages) {
            let file = format!("{index}-{stem}.{}.{}", &kind.name()[..4], target.extension());
            exported.add(json!({ kind.name(): { "file": file, "entry_point": stage.entry_point } }));
            exported.files.push((file, stage.bytes.clone()));
        }
        exported.add(diagnostics.report(self.bindings(layout, &stages))?);
        exported.names =
            layout.uniforms.iter().map(|own| own.name).chain(layout.textures.iter().map(|own| own.name)).collect();
        Some(())
    }
}

impl ExportedPass {
    fn add(&mut self, fields: Value) {
        extend(&mut self.entry, fields);
    }
}

fn name(pass: &DescribedPass) -> Option<&str> {
    pass.syntax.name.as_ref().map(|name| name.value.as_str()).filter(|name| !name.is_empty())
}

fn label(pass: &DescribedPass) -> &str {
    if pass.mode == sym!("always") { name(pass).unwrap_or("pass") } else { &pass.mode }
}

/// Of tags with one name, the last counts.
fn tags(tags: &Tags) -> Map<String, Value> {
    let counts = |(name, value): &&(Text, Text)| tags.get(&name.value).is_some_and(|last| std::ptr::eq(last, value));
    tags.0.iter().filter(counts).map(|(name, value)| (name.value.clone(), json!(value.value))).collect()
}
