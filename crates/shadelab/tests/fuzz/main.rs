//! Whatever is done to its input, shadelab gives a result or an error: no panic, no hang and no signal.
//!
//! A walk copies a small project into a folder and changes one of its files again and again, keeping each change that
//! still works, so that it gets far from where it began. When a test fails, the input is in the folder that it names.
//!
//! Each test takes a few seeded walks. `FUZZ_SECONDS` makes it go on for that long, `FUZZ_SEED` numbers its first walk,
//! `FUZZ_SHADERS` names a folder of more shaders to start from, and `FUZZ_PATIENCE` is how many seconds make a hang.

mod mutate;
mod project;

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use fastrand::Rng;
use mutate::{Focus, mutate};
use project::Project;
use shadelab::*;

const WALKS: u64 = 3;
const STEPS: usize = 16;

type Action = fn(&Session, &Path, &mut Rng) -> bool;

fn setting<T: std::str::FromStr>(name: &str) -> Option<T> {
    std::env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("cannot use `{name}={text}`")))
}

/// `files` are the endings of the names of the files to change.
fn fuzz(files: &[&str], focus: Focus, action: Action) {
    let project = Project::new(setting::<PathBuf>("FUZZ_SHADERS").as_deref());
    let (start, first) = (Instant::now(), setting("FUZZ_SEED").unwrap_or(0));
    let goes_on = |seed: &u64| setting("FUZZ_SECONDS").map_or(seed - first < WALKS, |s| start.elapsed().as_secs() < s);
    let patience = Duration::from_secs(setting("FUZZ_PATIENCE").unwrap_or(300));
    for seed in (first..).take_while(goes_on) {
        let (mut rng, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap().keep());
        let path = project.copy_to(&folder, files, &mut rng);
        let mut sound = std::fs::read(&path).unwrap();
        println!("walk {seed} changes {}", path.display());
        for _ in 0..STEPS {
            let changed = mutate(&sound, &project.another(&path, &mut rng), focus, &mut rng);
            std::fs::write(&path, &changed).unwrap();
            let ((sender, outcome), path, mut rng) = (mpsc::channel(), path.clone(), rng.fork());
            std::thread::spawn(move || sender.send(action(&session(), &path, &mut rng)));
            let works = outcome.recv_timeout(patience).expect("it neither panics nor hangs");
            println!("{}", if works { "works" } else { "refused" });
            if works {
                sound = changed;
            }
        }
        std::fs::remove_dir_all(folder).unwrap();
    }
}

fn session() -> Session {
    Session::new(Arc::new(Disk), Options { threads: Some(1.try_into().unwrap()), ..Options::default() }).unwrap()
}

fn assert_clean(printed: &str) {
    assert!(!printed.contains("internal-error"), "{printed}");
    assert!(!printed.contains(['\x1b', '\r']), "a control character is printed: {printed:?}");
}

/// Whether there is a result. If there is none, an error must say why.
fn attempt<T>(session: &Session, work: impl FnOnce(&mut Diagnostics) -> Option<T>) -> bool {
    let mut diagnostics = Diagnostics::default();
    let works = work(&mut diagnostics).is_some();
    let printed: String = diagnostics.iter().map(|each| each.render(session.sources(), Style::Plain)).collect();
    assert!(works || diagnostics.has_errors(), "there is no result and no error: {printed}");
    assert_clean(&printed);
    works
}

fn check(session: &Session, path: &Path, variants: Variants) -> bool {
    let options = CheckOptions { variants, ..CheckOptions::default() };
    let report = session.check(&[path.to_owned()], &options, &Policy::default(), |_| {});
    for format in [Format::Human(Style::Plain), Format::Json, Format::Sarif, Format::Github] {
        assert_clean(&report.render(format));
    }
    !report.has_errors()
}

fn draw(session: &Session, scene: &Path) -> bool {
    attempt(session, |diagnostics| {
        let scene = session.open(scene, &Overrides { size: Some([16, 12]), ..Overrides::default() }, diagnostics)?;
        session.renderer(&scene, diagnostics)?.draw(1.0, diagnostics).map(drop)
    })
}

fn draw_shader(session: &Session, shader: &Path, rng: &mut Rng) -> bool {
    draw(session, &shader.with_file_name(["forward.toml", "forward.toml", "deferred.toml"][rng.usize(..3)]))
}

#[test]
fn the_project_is_sound_before_it_is_changed() {
    let folder = tempfile::tempdir().unwrap();
    Project::new(None).copy_to(folder.path(), &["subject.shader"], &mut Rng::with_seed(0));
    let shaders = ["language.shader", "stages.shader", "states.shader"];
    for name in ["forward.toml", "deferred.toml", "full.toml", "main.unity"].into_iter().chain(shaders) {
        let (session, mut diagnostics) = (session(), Diagnostics::default());
        let overrides = Overrides { size: Some([8, 8]), ..Overrides::default() };
        let scene = session.open(&folder.path().join("Assets").join(name), &overrides, &mut diagnostics);
        let mut renderer = scene.and_then(|scene| session.renderer(&scene, &mut diagnostics));
        let is_drawn = renderer.as_mut().and_then(|renderer| renderer.draw(0.0, &mut diagnostics)).is_some();
        let printed: String = diagnostics.iter().map(|each| each.render(session.sources(), Style::Plain)).collect();
        assert!(is_drawn && !printed.contains("missing-asset"), "{name}: {printed}");
    }
}

#[test]
fn shaderlab() {
    fuzz(&["subject.shader"], Focus::ShaderLab, |session, path, rng| {
        check(session, path, Variants::Default)
            && attempt(session, |diagnostics| session.expand(path, diagnostics))
            && draw_shader(session, path, rng)
    });
}

#[test]
fn preprocessor() {
    fuzz(&["subject.shader"], Focus::Directives, |session, path, _| check(session, path, Variants::Smart));
}

#[test]
fn hlsl() {
    fuzz(&["subject.shader"], Focus::Code, |session, path, _| check(session, path, Variants::Default));
}

#[test]
fn compile_and_run() {
    fuzz(&["subject.shader"], Focus::Code, draw_shader);
}

#[test]
fn inspect_and_export() {
    fuzz(&["subject.shader"], Focus::Code, |session, path, rng| {
        let targets = [Target::Wgsl, Target::Glsl, Target::Gles, Target::Spirv, Target::Msl, Target::Hlsl];
        let options = ExportOptions { target: rng.choice(targets).unwrap(), ..ExportOptions::default() };
        attempt(session, |diagnostics| session.export(path, &options, diagnostics))
            && attempt(session, |diagnostics| session.inspect(path, diagnostics))
    });
}

#[test]
fn scene_files() {
    fuzz(&["full.toml"], Focus::All, |session, path, _| draw(session, path));
}

fn draw_unity_scene(session: &Session, changed: &Path, _: &mut Rng) -> bool {
    draw(session, &changed.parent().unwrap().with_file_name("Assets/main.unity"))
}

#[test]
fn unity_files() {
    fuzz(&[".unity", ".prefab", ".mat", ".asset", "Texture", ".png.meta", ".fbx.meta"], Focus::All, draw_unity_scene);
}

#[test]
fn models_and_pictures() {
    fuzz(&[".obj", ".fbx", ".gltf", ".psd", ".tif"], Focus::All, draw_unity_scene);
}

/// Panics on reading `bad.shader`.
struct Treacherous(MemoryFiles);

impl FileSystem for Treacherous {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        assert!(!path.ends_with("bad.shader"));
        self.0.read(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.is_file(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.0.list(folder)
    }
}

#[test]
fn a_panic_is_an_error_of_one_input() {
    let files = MemoryFiles::default().with("good.shader", "Shader \"Good\" { SubShader { Pass {} } }");
    let files = files.with("a.toml", "[[object]]\nshader = 'bad.shader'");
    let session = Session::new(Arc::new(Treacherous(files)), Options::default()).unwrap();
    let paths = ["bad.shader".into(), "good.shader".into()];
    let report = session.check(&paths, &CheckOptions::default(), &Policy::default(), |_| {});
    assert_eq!((report.shaders(), report.files[0].findings[0].diagnostic.code), ([2, 1], Code::InternalError));
    for input in ["bad.shader", "a.toml"] {
        let mut diagnostics = Diagnostics::default();
        let scene = session.open(input.as_ref(), &Overrides::default(), &mut diagnostics);
        assert!(scene.and_then(|scene| session.renderer(&scene, &mut diagnostics)).is_none());
        assert_eq!(Vec::from_iter(diagnostics.iter().map(|error| error.code)), [Code::InternalError]);
    }
    assert!(draw(&session, "good.shader".as_ref()));
}
