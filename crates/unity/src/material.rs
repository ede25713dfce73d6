//! Materials, in every form that Unity has saved them.

use std::path::Path;
use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;
use shadelab_scene::{Assignment, Material, ShaderSource, TextureSource, TextureValue, Value};
use shadelab_shaderlab::{Property, PropertyKind, Shader};
use shadelab_source::{Code, Diagnostic, Diagnostics, Severity, Span, Spanned, Symbol, extension};

use crate::file::{Data, Object};
use crate::guid::Kind;
use crate::node::{Node, Reference};
use crate::{Importer, built_in};

/// How many parents a material variant may have above it.
const MAX_PARENTS: usize = 64;

pub struct SavedMaterial {
    pub material: Material,
    pub shader: Arc<Shader>,
    /// Where the material names its shader.
    pub shader_span: Span,
}

impl Importer<'_> {
    /// Reads a `.mat` file. Its textures are found but not decoded.
    pub fn material_file(&mut self, path: &Path, asked_at: Span) -> Option<SavedMaterial> {
        let file = self.diagnostics.report(self.assets.file(path, asked_at))?;
        let object = file.first("Material").ok_or_else(|| {
            Diagnostic::error(Code::InvalidAsset, asked_at, format!("`{}` holds no material", path.display()))
        });
        let saved = object.and_then(|object| self.saved_material(object));
        self.diagnostics.report(saved.map_err(|error| Diagnostic { severity: Severity::Error, ..error }))
    }

    /// What a renderer draws with. As in Unity, it is pink if the material or its shader is missing. It is `None` if
    /// only Unity can draw it.
    pub(crate) fn material(&mut self, reference: &Node) -> Option<Material> {
        let Some(reference) = reference.reference() else { return self.pink() };
        if let Some(known) = self.materials.get(&reference.key()) {
            return known.clone();
        }
        let material = match reference.guid {
            Some(guid) if guid.is_built_in() => self.built_in_material(reference),
            _ => (self.assets.object(reference, Kind::Material))
                .and_then(|object| self.saved_material(&object))
                .and_then(|saved| self.if_supported(saved)),
        };
        let material = material.map(Some).unwrap_or_else(|problem| {
            let is_pink = problem.code != Code::LeftOut;
            self.diagnostics.push(problem);
            self.pink().filter(|_| is_pink)
        });
        self.materials.insert(reference.key(), material.clone());
        material
    }

    /// A shader that is for other platforms or another pipeline has no error, and Unity draws it pink.
    fn if_supported(
        &self,
        SavedMaterial { material, shader, shader_span }: SavedMaterial,
    ) -> Result<Material, Diagnostic> {
        let compiler = self.assets.compiler;
        let runs = || {
            // Selecting generates passes, which is wasted on a shader that cannot rule itself out.
            let file = compiler.sources.file(shader.span);
            let may_not =
                file.is_some_and(|file| ["_renderers", "RenderPipeline"].iter().any(|word| file.text.contains(word)));
            let mut why = Diagnostics::default();
            !may_not
                || compiler.select(&shader, None, &mut why).is_some()
                || why.iter().all(|found| found.code != Code::NoSubShader)
        };
        if self.assets.runs.get(shader.span, runs) {
            return Ok(material);
        }
        let message =
            format!("no SubShader of `{}` runs in the built-in pipeline on Direct3D 11, so it is pink", shader.name);
        Err(Diagnostic::warning(Code::NoSubShader, shader_span, message))
    }

    fn pink(&self) -> Option<Material> {
        self.built_in_shader(built_in::ERROR_SHADER, Span::NONE).ok().map(|(source, _)| Material::new(source))
    }

    fn built_in_material(&mut self, reference: &Reference) -> Result<Material, Diagnostic> {
        let (shader, texture) = built_in::material(reference.id)
            .ok_or_else(|| built_in::left_out(reference.span, &format!("material {}", reference.id)))?;
        let texture = texture.and_then(|id| self.texture(&Node::Reference(Reference { id, ..reference.clone() })));
        let assign = |texture| Assignment { name: "_MainTex".into(), span: Span::NONE, value: Value::Texture(texture) };
        let (source, _) = self.built_in_shader(shader, reference.span)?;
        Ok(Material { properties: texture.map(assign).into_iter().collect(), is_saved: true, ..Material::new(source) })
    }

    fn saved_material(&mut self, object: &Object) -> Result<SavedMaterial, Diagnostic> {
        if let Some(Data::Warnings(warnings)) = &object.data {
            self.diagnostics.extend(warnings.iter().cloned());
        }
        let lineage = self.lineage(object)?;
        let (own, root) = (&*lineage[0], &*lineage[lineage.len() - 1]);
        let Some(reference) = root["m_Shader"].reference() else {
            return Err(Diagnostic::warning(Code::MissingShader, object.span, "this material has no shader"));
        };
        let (source, shader) = self.shader(reference)?;
        // Old materials have one string of keywords, or a list; new ones sort them by whether the shader has them.
        let lists = ["m_ShaderKeywords", "m_ValidKeywords", "m_InvalidKeywords"].map(|key| &own[key]);
        let keywords = lists.into_iter().flat_map(|list| list.items().iter().chain([list]));
        let tags = lineage.iter().flat_map(|each| each["stringTagMap"].pairs());
        let queue = lineage.iter().find_map(|each| each["m_CustomRenderQueue"].integer().filter(|&queue| queue >= 0));
        let values = saved_values(&lineage);
        let mut material = Material {
            keywords: keywords.flat_map(|words| words.text().split_whitespace()).map(Symbol::new).collect(),
            queue: queue.map(|queue| queue.min(5000) as i32),
            properties: shader.properties.iter().filter_map(|property| self.property(property, &values)).collect(),
            disabled_passes: own["disabledShaderPasses"].items().iter().map(|name| name.text().into()).collect(),
            is_saved: true,
            ..Material::new(source)
        };
        for (name, value) in tags {
            if material.tags.iter().all(|(own, _)| **own != *name) {
                material.tags.push((name.into(), value.text().into()));
            }
        }
        Ok(SavedMaterial { material, shader, shader_span: reference.span })
    }

    /// A material, its parent, and so on. A variant saves only the values that differ from its parent's.
    fn lineage(&mut self, object: &Object) -> Result<Vec<Arc<Node>>, Diagnostic> {
        let mut lineage = vec![object.fields.clone()];
        while let Some(parent) = lineage[lineage.len() - 1]["m_Parent"].reference() {
            if lineage.len() > MAX_PARENTS {
                let message = format!("this material's parents lead round in a circle, or are over {MAX_PARENTS}");
                return Err(Diagnostic::error(Code::LimitExceeded, object.span, message));
            }
            if parent.is_built_in() {
                break;
            }
            let Some(parent) = self.diagnostics.report(self.assets.object(parent, Kind::Material)) else { break };
            lineage.push(parent.fields);
        }
        Ok(lineage)
    }

    /// A material keeps the values of every shader that it ever had. Only those of this one count.
    fn property(&mut self, property: &Property, values: &SavedValues) -> Option<Assignment> {
        let saved = |list| values.get(&(list, property.name.as_str())).copied();
        let numbers = |numbers: &[f32]| Value::Numbers(vec![numbers.to_vec()]);
        let mut span = Span::NONE;
        let value = match property.kind {
            PropertyKind::Float(_) | PropertyKind::Range { .. } => numbers(&[saved("m_Floats")?.number()?]),
            PropertyKind::Integer(_) => numbers(&[saved("m_Ints").or_else(|| saved("m_Floats"))?.number()?]),
            PropertyKind::Color(default) | PropertyKind::Vector(default) => numbers(&saved("m_Colors")?.color(default)),
            PropertyKind::Texture { kind, .. } => {
                let slot = saved("m_TexEnvs")?;
                span = slot["m_Texture"].reference().map_or(span, |reference| reference.span);
                let texture = TextureValue {
                    tiling: slot["m_Scale"].vec2(Vec2::ONE).into(),
                    offset: slot["m_Offset"].vec2(Vec2::ZERO).into(),
                    ..self.texture_of_shape(&slot["m_Texture"], kind).unwrap_or(TextureSource::Default.into())
                };
                // A slot that is left as it was may be filled by a global.
                Value::Texture(Some(texture).filter(|texture| *texture != TextureSource::Default.into())?)
            }
        };
        Some(Assignment { name: property.name, span, value })
    }

    fn shader(&mut self, reference: &Reference) -> Result<(Spanned<ShaderSource>, Arc<Shader>), Diagnostic> {
        if reference.is_built_in() {
            return self.built_in_shader(reference.id, reference.span);
        }
        let path = self.assets.locate(reference, Kind::Shader).map_err(|missing| {
            match reference.guid.and_then(built_in::pipeline_shader) {
                Some(name) => {
                    let message = format!("this is `{name}`, which the built-in pipeline does not have");
                    Diagnostic::warning(Code::WrongPipeline, reference.span, message)
                }
                None => Diagnostic { code: Code::MissingShader, ..missing },
            }
        })?;
        if extension(&path) != "shader" {
            let message = format!("only Unity can make a shader of `{}`", path.display());
            return Err(Diagnostic::warning(Code::LeftOut, reference.span, message));
        }
        let shader = self.assets.shader(&path).map_err(|errors| {
            self.diagnostics.extend(errors);
            Diagnostic::error(Code::MissingShader, reference.span, format!("`{}` has errors", path.display()))
        })?;
        Ok((Spanned { value: ShaderSource::File(path), span: reference.span }, shader))
    }

    /// The name is placed in the shader's own file, so that no shader of the project can take it.
    fn built_in_shader(&self, id: i64, span: Span) -> Result<(Spanned<ShaderSource>, Arc<Shader>), Diagnostic> {
        let name = built_in::shader_name(id).ok_or_else(|| built_in::left_out(span, &format!("shader {id}")))?;
        let shader = self.assets.compiler.built_in_shader(&name);
        let shader = shader.ok_or_else(|| built_in::left_out(span, &format!("shader `{name}`")))?;
        Ok((Spanned { value: ShaderSource::Named(name), span: shader.span }, shader))
    }
}

/// By the list that each is in, and its name.
type SavedValues<'a> = FxHashMap<(&'a str, &'a str), &'a Node>;

fn saved_values(lineage: &[Arc<Node>]) -> SavedValues<'_> {
    let mut values = SavedValues::default();
    for (list, entries) in lineage.iter().flat_map(|each| each["m_SavedProperties"].entries()) {
        for (name, value) in entries.pairs() {
            values.entry((list, name)).or_insert(value);
        }
    }
    values
}
