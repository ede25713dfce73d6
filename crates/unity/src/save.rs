//! A material as Unity saves one.

use std::path::Path;

use shadelab_compiler::Compiler;
use shadelab_scene::{Material, TextureSource, TextureValue, Value};
use shadelab_shaderlab::{Property, PropertyKind, Shader, TextureKind};
use shadelab_source::Symbol;

use crate::built_in;
use crate::guid::{Guid, read_guid};

const NOTHING: &str = "{fileID: 0}";
const SHADER_ID: u32 = 4_800_000;

/// The text of a `.mat` file, and what it had to leave out. `keywords` are all that are enabled.
pub fn save_material(
    compiler: &Compiler,
    name: &str,
    material: &Material,
    shader: &Shader,
    keywords: &[Symbol],
) -> (String, Vec<String>) {
    let mut saver = Saver { compiler, notes: Vec::new() };
    let reference = match compiler.sources.file(shader.span).filter(|file| !file.builtin) {
        Some(file) => saver.reference(&file.path, SHADER_ID),
        None => built_in::shader_id(&shader.name)
            .map_or(NOTHING.into(), |id| format!("{{fileID: {id}, guid: {}, type: 0}}", Guid::BUILT_IN)),
    };
    let mut lists: [Vec<String>; 4] = Default::default();
    for property in &shader.properties {
        let given = material.properties.iter().rfind(|set| set.name == property.name).map(|set| &set.value);
        let (list, value) = saver.property(property, given);
        lists[list].push(format!("{}:{value}", property.name));
    }
    lists.iter_mut().for_each(|list| list.sort());
    let [textures, integers, floats, colors] = lists.map(|list| items("    ", list));
    let tags =
        String::from_iter(material.tags.iter().map(|(tag, value)| format!("\n    {}: {}", quoted(tag), quoted(value))));
    let words = |all: &[Symbol]| items("  ", all.iter().map(|word| quoted(word)).collect());
    let text = format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!21 &2100000\nMaterial:\n  serializedVersion: 8\n  \
         m_ObjectHideFlags: 0\n  m_Name: {}\n  m_Shader: {reference}\n  m_ValidKeywords:{}\n  m_InvalidKeywords: []\n  \
         m_LightmapFlags: 4\n  m_EnableInstancingVariants: 0\n  m_DoubleSidedGI: 0\n  m_CustomRenderQueue: {}\n  \
         stringTagMap:{}\n  disabledShaderPasses:{}\n  m_SavedProperties:\n    serializedVersion: 3\n    \
         m_TexEnvs:{textures}\n    m_Ints:{integers}\n    m_Floats:{floats}\n    m_Colors:{colors}\n",
        quoted(name),
        words(keywords),
        material.queue.unwrap_or(-1),
        if tags.is_empty() { " {}" } else { &tags },
        words(&material.disabled_passes),
    );
    (text, saver.notes)
}

fn items(indent: &str, all: Vec<String>) -> String {
    if all.is_empty() { " []".into() } else { all.iter().map(|item| format!("\n{indent}- {item}")).collect() }
}

fn quoted(text: &str) -> String {
    match text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', "''").replace(char::is_control, " ")),
    }
}

struct Saver<'a> {
    compiler: &'a Compiler,
    notes: Vec<String>,
}

impl Saver<'_> {
    /// Which list a property belongs in, and what follows its name there.
    fn property(&mut self, property: &Property, given: Option<&Value>) -> (usize, String) {
        let numbers = property.numbers(if let Some(Value::Numbers(rows)) = given {
            rows.first().map(Vec::as_slice)
        } else {
            None
        });
        let [r, g, b, a] = numbers;
        match property.kind {
            PropertyKind::Texture { kind, .. } => {
                let unset = TextureSource::Default.into();
                let TextureValue { source, tiling: [x, y], offset: [u, v], .. } =
                    if let Some(Value::Texture(texture)) = given { texture } else { &unset };
                let texture = self.texture(property, source, kind);
                (
                    0,
                    format!(
                        "\n        m_Texture: {texture}\n        m_Scale: {{x: {x}, y: {y}}}\n        m_Offset: {{x: {u}, y: {v}}}"
                    ),
                )
            }
            PropertyKind::Integer(_) => (1, format!(" {}", r as i32)),
            PropertyKind::Float(_) | PropertyKind::Range { .. } => (2, format!(" {r}")),
            PropertyKind::Color(_) | PropertyKind::Vector(_) => (3, format!(" {{r: {r}, g: {g}, b: {b}, a: {a}}}")),
        }
    }

    fn texture(&mut self, property: &Property, source: &TextureSource, kind: TextureKind) -> String {
        // The number of an asset's main object is its class's, times 100,000.
        let class = match kind {
            TextureKind::Flat | TextureKind::Any => 28,
            TextureKind::Cube => 89,
            TextureKind::Volume => 117,
            TextureKind::Array => 187,
            TextureKind::CubeArray => 188,
        };
        match source {
            TextureSource::Default => NOTHING.into(),
            TextureSource::File(path) => self.reference(path, class * 100_000),
            _ => {
                self.notes
                    .push(format!("`{}` is left empty, since its texture is no picture of a project.", property.name));
                NOTHING.into()
            }
        }
    }

    fn reference(&mut self, asset: &Path, id: u32) -> String {
        read_guid(self.compiler, asset).map(|guid| format!("{{fileID: {id}, guid: {guid}, type: 3}}")).unwrap_or_else(
            || {
                let name = asset.file_name().unwrap_or_default().display();
                self.notes.push(format!("`{name}` has no .meta file to give its GUID, so assign it in Unity."));
                NOTHING.into()
            },
        )
    }
}
