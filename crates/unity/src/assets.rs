//! The files of Unity projects, each read once.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use shadelab_compiler::Compiler;
use shadelab_shaderlab::Shader;
use shadelab_source::{Code, Diagnostic, Diagnostics, SourceFile, Span, decode, extension};

use crate::file::{AssetFile, Object};
use crate::guid::{Guids, Kind};
use crate::node::{Node, Reference};
use crate::{model, yaml};

/// The most bytes that a scene, prefab or other text asset may have.
const MAX_TEXT_SIZE: usize = 256 << 20;

/// Results that threads share. No lock is held while one is worked out, since that work runs on the thread pool too.
pub struct Cache<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let lock = || self.0.lock().expect("no thread panics while it holds a cache");
        let known = lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = make();
            lock().entry(key).or_insert(value).clone()
        })
    }
}

pub struct Assets<'a> {
    pub(crate) compiler: &'a Compiler,
    guids: Guids,
    files: Cache<PathBuf, Result<Arc<AssetFile>, Diagnostic>>,
    shaders: Cache<PathBuf, Result<Arc<Shader>, Diagnostics>>,
    /// Whether the shader at a place has a SubShader that runs.
    pub(crate) runs: Cache<Span, bool>,
}

impl<'a> Assets<'a> {
    pub fn new(compiler: &'a Compiler) -> Self {
        let (guids, files, shaders, runs) = Default::default();
        Self { compiler, guids, files, shaders, runs }
    }

    /// The file that a reference leads to. If there is none, that is a warning, since Unity carries on too.
    pub(crate) fn locate(&self, reference: &Reference, kind: Kind) -> Result<PathBuf, Diagnostic> {
        let Some(guid) = reference.guid else { return Ok(reference.from.to_path_buf()) };
        self.guids.find(self.compiler, guid, kind, &reference.from).ok_or_else(|| {
            let message = format!("no {} in the project has the GUID {guid}", kind.noun());
            Diagnostic::warning(Code::MissingAsset, reference.span, message)
                .hint("if it is in a package that has not been fetched, give its folder with `--package NAME=DIR`")
        })
    }

    pub(crate) fn object(&self, reference: &Reference, kind: Kind) -> Result<Object, Diagnostic> {
        let path = self.locate(reference, kind)?;
        self.file(&path, reference.span)?.get(reference.id).cloned().ok_or_else(|| {
            let message = format!("`{}` has no {} with the id {}", path.display(), kind.noun(), reference.id);
            Diagnostic::warning(Code::MissingAsset, reference.span, message)
        })
    }

    /// A text asset or a model. An error that has no place of its own is put at `asked_at`.
    pub(crate) fn file(&self, path: &Path, asked_at: Span) -> Result<Arc<AssetFile>, Diagnostic> {
        let read = || match extension(path).as_str() {
            "dae" | "blend" | "3ds" | "dxf" | "max" | "ma" | "mb" | "c4d" | "skp" | "spm" | "st" | "ttf" | "otf" => {
                let message = format!("`{}` is left out, since only Unity can import it", path.display());
                Err(Diagnostic::warning(Code::LeftOut, Span::NONE, message))
            }
            _ if model::is_model(path) => model::import(self, path),
            _ => AssetFile::parse(&*self.text_asset(path)?),
        };
        let placed = |error: Diagnostic| Diagnostic {
            span: if error.span == Span::NONE { asked_at } else { error.span },
            ..error
        };
        self.files.get(path.to_owned(), || read().map(Arc::new)).map_err(placed)
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        shadelab_scene::read_asset(&*self.compiler.files, path, Span::NONE)
    }

    fn text_asset(&self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        let bytes = self.read(path)?;
        let refuse = |code, why: &str| Diagnostic::error(code, Span::NONE, format!("`{}` {why}", path.display()));
        if bytes.len() > MAX_TEXT_SIZE {
            return Err(refuse(Code::LimitExceeded, &format!("is larger than {} MiB", MAX_TEXT_SIZE >> 20)));
        }
        let text = decode(&bytes);
        if text.trim_start().starts_with("%YAML") || text.contains("\n--- !u!") {
            let added = self.compiler.sources.add_input(path, text, false);
            added.map_err(|error| refuse(Code::LimitExceeded, &format!("is too much: {error}")))
        } else if text.contains('\0') {
            Err(refuse(Code::InvalidAsset, "is saved in Unity's binary form")
                .hint("in Unity, set Project Settings > Editor > Asset Serialization > Mode to Force Text"))
        } else {
            Err(refuse(Code::InvalidAsset, "is not a Unity asset"))
        }
    }

    /// The settings that the `.meta` beside an asset has for one importer. They are null if there are none.
    pub(crate) fn import_settings(&self, asset: &Path, importer: &str) -> Result<Node, Diagnostic> {
        let path = meta_path(asset);
        if !self.compiler.files.is_file(&path) {
            return Ok(Node::Null);
        }
        let file = self.compiler.read(&path, Span::NONE)?;
        Ok(yaml::parse(&file, &asset.into(), 0..file.text.len())?[importer].clone())
    }

    pub(crate) fn shader(&self, path: &Path) -> Result<Arc<Shader>, Diagnostics> {
        self.shaders.get(path.to_owned(), || {
            let mut diagnostics = Diagnostics::default();
            self.compiler.load_shared(path, Span::NONE, &mut diagnostics).ok_or(diagnostics)
        })
    }
}

pub(crate) fn meta_path(asset: &Path) -> PathBuf {
    asset.with_added_extension("meta")
}
