//! A file as Unity sees it: objects, each with a class and an id.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shadelab_source::{Diagnostic, SourceFile, Span, Symbol};

use crate::geometry::Geometry;
use crate::node::Node;
use crate::yaml;

/// Classes that are large, and of which only the keys that every component starts with are wanted.
const SKIMMED: [&str; 4] = ["MonoBehaviour", "ParticleSystem", "VisualEffect", "Tree"];
/// Classes that have no bearing on a picture. Colliders and joints are known by their endings.
const IGNORED: [&str; 9] = [
    "AnimationClip",
    "AudioListener",
    "AudioSource",
    "CanvasRenderer",
    "LightingSettings",
    "NavMeshAgent",
    "NavMeshSettings",
    "OcclusionCullingSettings",
    "Rigidbody",
];

#[derive(Default)]
pub struct AssetFile {
    pub objects: Vec<Object>,
    /// An object of a model has an id for each way that Unity has numbered them.
    pub ids: FxHashMap<i64, usize>,
}

#[derive(Clone)]
pub struct Object {
    pub class: Symbol,
    pub span: Span,
    pub fields: Arc<Node>,
    /// What an object of a model has that is too large to be a field.
    pub data: Option<Data>,
}

#[derive(Clone)]
pub enum Data {
    Mesh(Arc<Geometry>),
    /// The bytes of a picture file.
    Picture(Arc<[u8]>),
    /// What a material lacks, to be said if it is used.
    Warnings(Vec<Diagnostic>),
}

impl AssetFile {
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        let path: Arc<Path> = file.path.as_path().into();
        let starts: Vec<_> =
            file.text.match_indices("\n--- !u!").map(|(at, _)| at + 1).chain([file.text.len()]).collect();
        let parsed: Vec<_> = starts.par_windows(2).map(|ends| parse_object(file, &path, ends[0]..ends[1])).collect();
        let mut asset = Self::default();
        for result in parsed {
            if let Some((id, object)) = result? {
                asset.add([id], object);
            }
        }
        Ok(asset)
    }

    pub fn add(&mut self, ids: impl IntoIterator<Item = i64>, object: Object) {
        for id in ids {
            self.ids.entry(id).or_insert(self.objects.len());
        }
        self.objects.push(object);
    }

    pub fn get(&self, id: i64) -> Option<&Object> {
        self.ids.get(&id).map(|&index| &self.objects[index])
    }

    pub fn first(&self, class: &str) -> Option<&Object> {
        self.objects.iter().find(|object| &*object.class == class)
    }
}

/// An object is a line such as `--- !u!21 &2100000`, a line that names its class, and its fields.
fn parse_object(file: &SourceFile, path: &Arc<Path>, range: Range<usize>) -> Result<Option<(i64, Object)>, Diagnostic> {
    let text = &file.text[range.clone()];
    let mut lines = text.split_inclusive('\n');
    let (header, class_line) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let class = class_line.trim_end().trim_end_matches(':');
    let id = header.split_whitespace().find_map(|word| word.strip_prefix('&')?.parse().ok());
    let is_ignored = IGNORED.contains(&class) || class.ends_with("Collider") || class.ends_with("Joint");
    let Some(id) = id.filter(|_| !is_ignored) else { return Ok(None) };

    let (class_start, fields_start) = (range.start + header.len(), range.start + header.len() + class_line.len());
    let is_common = |line: &&str| line.starts_with("  m_") && !line.starts_with("  m_Name") || line.starts_with("    ");
    let end = match SKIMMED.contains(&class) {
        true => fields_start + lines.take_while(is_common).map(str::len).sum::<usize>(),
        false => range.end,
    };
    let fields = Arc::new(yaml::parse(file, path, fields_start..end)?);
    let span = file.span(class_start..class_start + class.len());
    // The name that it had in Unity 4.
    let class = if class == "Renderer" { "MeshRenderer" } else { class };
    Ok(Some((id, Object { class: class.into(), span, fields, data: None })))
}
