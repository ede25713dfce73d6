//! The project's own image tests, which are the scenes in `scenes/`. They detect change: the values that show a picture
//! to be right are in `shadelab`'s render tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelab::{Backend, Disk, FileSystem, GpuOptions, MemoryFiles, Options, Session, Style, extension};
use shadelab_testing::{Verdict, run};

const FOLDER: &str = "tests/scenes";

fn devices() -> [Options; 2] {
    [Backend::Cpu, Backend::Gpu(GpuOptions::default())].map(|backend| Options { backend, ..Options::default() })
}

#[test]
fn every_scene_looks_like_its_references_on_both_devices() {
    let names = Disk.list(FOLDER.as_ref()).into_iter().filter(|name| extension(name.as_ref()) == "toml");
    let paths: Vec<_> = names.map(|name| Path::new(FOLDER).join(name)).collect();
    assert!(!paths.is_empty());
    for options in devices() {
        let session = Session::new(Arc::new(Disk), options).unwrap();
        let outcome = run(&session, &Disk, &paths, |_| {});
        let errors = outcome.cases().flat_map(|case| case.verdict.errors());
        let errors: Vec<_> = errors.map(|error| error.render(session.sources(), Style::Plain)).collect();
        assert!(errors.is_empty(), "{}", errors.join("\n"));
    }
}

#[test]
fn a_change_to_one_line_of_lighting_fails_on_both_devices() {
    let [scene, shader] = ["lighting.toml", "lighting.shader"].map(|name| PathBuf::from(FOLDER).join(name));
    let changes = [
        ("* 0.8 + 0.2", "* 0.85 + 0.15"),
        ("), 40);", "), 32);"),
        ("_Color.rgb * diffuse", "_Color.rgb * diffuse * 0.94"),
        (" * SHADOW_ATTENUATION(i)", ""),
    ];
    for (options, (old, new)) in devices().iter().flat_map(|options| changes.map(|change| (options, change))) {
        let changed = Disk.read_text(&shader).unwrap().replace(old, new);
        let files = MemoryFiles::default().with(&scene, Disk.read(&scene).unwrap()).with(&shader, changed);
        let session = Session::new(Arc::new(files), options.clone()).unwrap();
        let outcome = run(&session, &Disk, std::slice::from_ref(&scene), |_| {});
        let smooth = outcome.cases().find(|case| case.name.ends_with("with _RAMP_SMOOTH")).unwrap();
        assert!(matches!(smooth.verdict, Verdict::Failed(_)), "`{old}` to `{new}` gives {:?}", smooth.verdict);
    }
}
