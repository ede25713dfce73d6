//! An input that is being worked on: drawn again and again, while its files are saved and its settings adjusted.
//!
//! ```
//! use shadelab::workbench::{Adjustments, Input, Sessions, Workbench};
//! use shadelab::{Diagnostics, MemoryFiles};
//!
//! let shader = r#"Shader "Flat" { Properties { _Color ("Colour", Color) = (1, 0, 0, 1) }
//!     SubShader { Pass { Color [_Color] } } }"#;
//! let files = std::sync::Arc::new(MemoryFiles::default().with("flat.shader", shader));
//! let input = Input::new(files, "flat.shader".as_ref(), Default::default(), Default::default())?;
//! let sessions = Sessions::default();
//! let mut bench = Workbench::new(&input, &sessions);
//!
//! let green = br#"{ "materials": { "flat.shader": { "numbers": { "_Color": [0, 1, 0, 1] } } } }"#;
//! let (adjustments, mut diagnostics) = (Adjustments::from_json(green).expect("it is sound"), Diagnostics::default());
//! let (renderer, time) = bench.renderer(&adjustments, &mut diagnostics).expect("it is a shader");
//! assert_eq!(renderer.draw(time, &mut diagnostics).expect("it compiles").pixel(256, 256), [0, 255, 0, 255]);
//! # Ok::<(), std::io::Error>(())
//! ```

mod adjustments;
mod dropped;
mod inspector;
mod opened;
mod scene_file;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::Value as Json;
use shadelab_compiler::{Compiler, CompilerOptions};
use shadelab_pipeline::describe;
use shadelab_scene::{Scene, Value};
use shadelab_source::{Code, Diagnostics, FileSystem, SourceMap, extension, identity};
use shadelab_unity::{is_scene_file, save_material};

pub use self::adjustments::{Adjustments, LightEdit, MaterialEdit, Orbit, Setting, TextureEdit};
use self::dropped::Dropped;
pub use self::dropped::MAX_PICTURE_BYTES;
use self::opened::Opened;
use crate::contain::attempt;
use crate::{Options, Overrides, Renderer, Session};

/// How often a workbench reloads, and how many variants it compiles after its first frame, before it is worn.
const MAX_RELOADS: usize = 32;
const MAX_FURTHER_VARIANTS: usize = 160;
/// The same for adjustments, each of which leaves a few bytes behind. One that fails reads the faulty file again.
const MAX_UPDATES: usize = 20_000;
const FAILED_UPDATE: usize = 100;

/// What lasts from one workbench to the next.
pub struct Input {
    path: PathBuf,
    overrides: Overrides,
    options: CompilerOptions,
    files: Arc<Dropped>,
    /// It reads nothing, and only lends its threads. New threads would each keep a heap of their own.
    threads: Session,
}

impl Input {
    /// Fails as [`Session::new`] does.
    pub fn new(
        files: Arc<dyn FileSystem>,
        path: &Path,
        overrides: Overrides,
        options: Options,
    ) -> std::io::Result<Self> {
        let files = Arc::new(Dropped::over(files));
        let threads = Session::new(files.clone(), options.clone())?;
        Ok(Self { path: path.to_owned(), overrides, options: options.compiler, files, threads })
    }

    /// Keeps a picture file in memory. Gives the number that a [`TextureEdit`] knows it by, or why it is refused.
    pub fn add_picture(&self, name: &str, bytes: Vec<u8>) -> Result<u32, String> {
        self.files.add(name, bytes)
    }

    /// Whether it is a shader or material that is shown on the stage.
    fn is_staged(&self) -> bool {
        !is_scene_file(&self.path) && extension(&self.path) != "toml"
    }
}

/// Room for the sessions of one workbench, one for each reading of the files.
#[derive(Default)]
pub struct Sessions([OnceLock<Session>; MAX_RELOADS]);

/// A file to be handed to the user.
pub struct Download {
    pub name: String,
    pub text: String,
    /// What they must know of it.
    pub notes: Vec<String>,
}

/// Some work, the settings that it was done for, and what it found.
struct Done<K, T> {
    key: K,
    result: Option<T>,
    diagnostics: Diagnostics,
}

pub struct Workbench<'a> {
    input: &'a Input,
    sessions: &'a Sessions,
    session: &'a Session,
    reloads: usize,
    opened: Option<Done<Setting, Opened>>,
    /// The scene that the renderer has, before it is orbited.
    applied: Option<Done<Adjustments, Scene>>,
    renderer: Option<Renderer<'a>>,
    /// How many variants the renderer had after its first frame.
    first_variants: usize,
    updates: usize,
    /// By the identity of the picture's file.
    thumbnails: HashMap<PathBuf, Option<Vec<u8>>>,
}

impl<'a> Workbench<'a> {
    /// `sessions` must be new.
    pub fn new(input: &'a Input, sessions: &'a Sessions) -> Self {
        let session =
            sessions.0[0].get_or_init(|| input.threads.with(Compiler::new(input.files.clone(), input.options.clone())));
        Self {
            input,
            sessions,
            session,
            reloads: 0,
            opened: None,
            applied: None,
            renderer: None,
            first_variants: 0,
            updates: 0,
            thumbnails: HashMap::new(),
        }
    }

    /// What diagnostics point into.
    pub fn sources(&self) -> &'a SourceMap {
        self.session.sources()
    }

    /// How many variants have been compiled.
    pub fn variants(&self) -> usize {
        self.renderer.as_ref().map_or(0, |renderer| renderer.pipeline.variants())
    }

    /// Whether it is time for a new workbench, which frees all that this one has gathered.
    pub fn is_worn(&self) -> bool {
        let has_many_variants = self.first_variants > 0 && self.variants() > self.first_variants + MAX_FURTHER_VARIANTS;
        self.reloads + 1 >= MAX_RELOADS || self.updates > MAX_UPDATES || has_many_variants
    }

    /// Whether a new workbench might not have found these. A reload does not look through folders again, nor mend
    /// what a panic left half done.
    pub fn may_be_behind(&self, diagnostics: &Diagnostics) -> bool {
        use Code::{IncludeNotFound, MissingAsset, MissingPackage, MissingShader, UnknownShader};
        let is_missing =
            |code| matches!(code, IncludeNotFound | MissingAsset | MissingPackage | MissingShader | UnknownShader);
        let is_doubtful = |code| is_missing(code) || code == Code::InternalError;
        self.reloads > 0 && diagnostics.iter().any(|own| own.is_error() && is_doubtful(own.code))
    }

    /// Says that some files have changed, by their [`identity`](crate::identity). It must not be worn.
    pub fn reload(&mut self, changed: &[PathBuf]) {
        self.reloads += 1;
        self.session =
            self.sessions.0[self.reloads].get_or_init(|| self.session.with(self.session.compiler.reloaded()));
        self.renderer.iter_mut().for_each(|renderer| renderer.pipeline.reload(&self.session.compiler, changed));
        // Opening decodes meshes and imported pictures, which an edit of code leaves alone.
        let is_code = |path: &PathBuf| ["shader", "cginc", "hlsl"].contains(&&*extension(path));
        let may_stay = extension(&self.input.path) != "shader" && changed.iter().all(is_code);
        let stays = |opened: &Opened| may_stay && opened.has_same_properties(&self.session.compiler);
        self.opened.take_if(|opened| !opened.result.as_ref().is_some_and(stays));
        self.applied = None;
        self.thumbnails.retain(|path, _| !changed.contains(path));
    }

    fn open(&mut self, setting: &Setting, diagnostics: &mut Diagnostics) -> Option<&Opened> {
        // The stage is built for its picture's shape. A scene is the same in any.
        let key = Setting { size: setting.size.filter(|_| self.input.is_staged()), ..setting.clone() };
        if self.opened.take_if(|opened| opened.key != key).is_some() {
            self.applied = None;
        }
        let opened = self.opened.get_or_insert_with(|| {
            let mut diagnostics = Diagnostics::default();
            Done { result: Opened::new(self.session, self.input, &key, &mut diagnostics), key, diagnostics }
        });
        diagnostics.extend(opened.diagnostics.iter().cloned());
        opened.result.as_ref()
    }

    /// The renderer for the input as it is adjusted, and the time to draw. Only what has changed is done again.
    pub fn renderer(
        &mut self,
        adjustments: &Adjustments,
        diagnostics: &mut Diagnostics,
    ) -> Option<(&mut Renderer<'a>, f32)> {
        let (session, key) = (self.session, Adjustments { orbit: Orbit::default(), time: None, ..adjustments.clone() });
        let distance = self.open(&adjustments.setting, diagnostics)?.distance;
        if self.first_variants == 0 {
            self.first_variants = self.variants();
        }
        if self.applied.as_ref().is_none_or(|applied| applied.key != key) {
            let (opened, mut diagnostics) = (self.opened.as_ref()?.result.as_ref()?, Diagnostics::default());
            let path = Some(&*self.input.path);
            let scene = session.install(|| opened.adjusted(session, self.input, &key, &mut diagnostics));
            if self.renderer.as_ref().is_none_or(|renderer| !renderer.pipeline.can_update(&scene)) {
                (self.renderer, self.first_variants) = (session.renderer(&scene, &mut diagnostics), 0);
            }
            let updated = self.renderer.as_mut().and_then(|own| {
                attempt(&session.pool, path, &mut diagnostics, |found| own.pipeline.update(&scene, found))
            });
            self.updates += if updated.is_some() { 1 } else { FAILED_UPDATE };
            self.applied = Some(Done { key, result: updated.map(|()| scene), diagnostics });
        }
        let applied = self.applied.as_ref()?;
        diagnostics.extend(applied.diagnostics.iter().cloned());
        let (scene, renderer) = (applied.result.as_ref()?, self.renderer.as_mut()?);
        renderer.pipeline.move_camera(&adjustments.orbit.camera(scene, distance));
        Some((renderer, adjustments.time.unwrap_or(scene.time)))
    }

    /// Whether the frames so far may change with the time.
    pub fn is_animated(&self) -> bool {
        self.renderer.as_ref().is_some_and(|renderer| renderer.pipeline.is_animated())
    }

    /// The input's own settings and its materials, with the inspector of one of them, or else of the first.
    pub fn describe(&mut self, setting: &Setting, material: &str, diagnostics: &mut Diagnostics) -> Option<Json> {
        let (session, input) = (self.session, self.input);
        let opened = self.open(setting, diagnostics)?;
        let mut description = inspector::scene(input, opened);
        if let Some(editable) = opened.material(material) {
            let described =
                session.install(|| describe(&session.compiler, &editable.material, opened.space(), diagnostics))?;
            description["material"] = inspector::material(editable, &described);
        }
        Some(description)
    }

    /// A small PNG of what a material has in a texture slot.
    pub fn thumbnail(&mut self, adjustments: &Adjustments, material: &str, property: &str) -> Option<Vec<u8>> {
        let (session, input) = (self.session, self.input);
        let opened = self.open(&adjustments.setting, &mut Diagnostics::default())?;
        let edited = opened.edited(session, input, opened.material(material)?, adjustments);
        let Value::Texture(texture) = &edited.properties.iter().rfind(|set| *set.name == *property)?.value else {
            return None;
        };
        let make = || inspector::thumbnail(&*input.files, &texture.source);
        match texture.source.paths().first() {
            Some(path) => self.thumbnails.entry(identity(path)).or_insert_with(make).clone(),
            None => make(),
        }
    }

    /// A material as it is adjusted, as Unity saves one.
    pub fn material_file(
        &mut self,
        adjustments: &Adjustments,
        material: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<Download> {
        let (session, input) = (self.session, self.input);
        let opened = self.open(&adjustments.setting, diagnostics)?;
        let editable = opened.material(material)?;
        let edited = opened.edited(session, input, editable, adjustments);
        let described = session.install(|| describe(&session.compiler, &edited, opened.space(), diagnostics))?;
        let own_name = input.path.file_stem().filter(|_| input.is_staged()).map(|stem| stem.to_string_lossy());
        let name = own_name.unwrap_or_else(|| described.shader.name.rsplit('/').next().unwrap_or_default().into());
        let mut keywords = described.keywords.clone();
        keywords.sort_by_key(|keyword| keyword.as_str());
        keywords.dedup();
        let (text, notes) = save_material(&session.compiler, &name, &edited, &described.shader, &keywords);
        Some(Download { name: format!("{name}.mat"), text, notes })
    }

    /// A scene file that gives the picture as it is adjusted. A Unity scene or prefab has none.
    pub fn scene_file(&mut self, adjustments: &Adjustments, diagnostics: &mut Diagnostics) -> Option<Download> {
        let (session, input) = (self.session, self.input);
        scene_file::write(session, input, self.open(&adjustments.setting, diagnostics)?, adjustments)
    }
}

impl Session {
    /// One with the same threads and device.
    fn with(&self, compiler: Compiler) -> Self {
        Self { compiler, cpu: self.cpu, gpu: self.gpu.clone(), pool: self.pool.clone() }
    }
}
