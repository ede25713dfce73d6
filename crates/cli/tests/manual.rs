//! Runs each `shadelab` command that the README and the docs show, page by page, among stand-ins for the files that they
//! name.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rayon::prelude::*;
use tempfile::TempDir;
use walkdir::WalkDir;

const SURFACE: &str =
    "Shader \"Brick\" { SubShader {\nCGPROGRAM\n#pragma surface surf Lambert noforwardadd exclude_path:deferred
    struct Input { float4 color : COLOR; };
    void surf(Input i, inout SurfaceOutput o) { o.Albedo = i.color.rgb; }\nENDCG\n} }";
const MATERIAL: &str = "%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n  m_Name: Skin
  m_Shader: {fileID: 4800000, guid: 00000000000000000000000000000001, type: 3}\n";
const OBJECTS: &str = "%YAML 1.1
--- !u!1 &1\nGameObject:\n  m_Name: Map Camera\n  m_IsActive: 1\n  m_Component:\n  - component: {fileID: 2}\n  - component: {fileID: 3}
--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n  m_Father: {fileID: 0}
--- !u!20 &3\nCamera:\n  m_GameObject: {fileID: 1}\n  m_Enabled: 1\n";
const MODEL: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
Objects: {
    Geometry: 1, "Geometry::Shape", "Mesh" {
        Vertices: *9 { a: 0,0,0,100,0,0,0,100,0 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
    }
    Model: 2, "Model::Hero", "Mesh" { }
}
Connections: {
    C: "OO",2,0
    C: "OO",1,2
}"#;
const TEST: &str = "size = [32, 32]\n[[object]]\nshader = 'Toon.shader'\n[[expect]]\nimage = 'toon.png'\n";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn stand_ins(has_examples: bool) -> TempDir {
    let (folder, toon) = (TempDir::new().unwrap(), fs::read_to_string(root().join("examples/toon.shader")).unwrap());
    let write = |name: &Path, content: &[u8]| {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), content).unwrap();
    };
    let files = [
        ("Toon.shader", &*toon),
        ("Brick.shader", SURFACE),
        ("toon.toml", TEST),
        ("Assets/Hero/Skin.shader", SURFACE),
        ("Assets/Hero/Skin.shader.meta", "guid: 00000000000000000000000000000001\n"),
        ("Assets/Hero/Skin.mat", MATERIAL),
        ("Assets/Hero/Hero.fbx", MODEL),
        ("Assets/Hero/Hero.prefab", OBJECTS),
        ("Assets/Scenes/Main.unity", OBJECTS),
    ];
    files.iter().for_each(|(name, content)| write(name.as_ref(), content.as_bytes()));
    let examples = WalkDir::new(root().join("examples")).into_iter();
    for entry in examples.filter_entry(|entry| has_examples && entry.file_name() != "node_modules").flatten() {
        if entry.file_type().is_file() {
            write(entry.path().strip_prefix(root()).unwrap(), &fs::read(entry.path()).unwrap());
        }
    }
    folder
}

/// The arguments of each command in a page's shell blocks.
fn commands(page: &str) -> Vec<&str> {
    let blocks = page
        .split("```")
        .skip(1)
        .step_by(2)
        .filter(|block| block.starts_with("sh\n") || block.starts_with("console\n"));
    let starts = ["shadelab ", "$ shadelab ", "cargo run --release -- "];
    blocks.flat_map(str::lines).filter_map(|line| starts.iter().find_map(|start| line.strip_prefix(start))).collect()
}

#[test]
fn every_command_that_is_shown_works() {
    let pages = [root(), root().join("docs")].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let pages: Vec<_> =
        pages.map(|entry| entry.unwrap().path()).filter(|path| shadelab::extension(path) == "md").collect();
    let run_page = |path: &PathBuf| {
        let page = fs::read_to_string(path).unwrap();
        let commands = commands(&page);
        let folder = stand_ins(commands.iter().any(|arguments| arguments.contains("examples")));
        for arguments in &commands {
            // A server never ends, and has tests of its own. Its flags are read before `--help` is.
            let is_server = ["lsp", "preview"].iter().any(|name| arguments.starts_with(name));
            let line =
                format!("\"$0\" {}{}", arguments.split(" #").next().unwrap(), if is_server { " --help" } else { "" });
            let mut shell = Command::new("sh");
            shell.args(["-c", &line, env!("CARGO_BIN_EXE_shadelab")]).current_dir(&folder).stdin(Stdio::null());
            let output = shell.output().unwrap();
            let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            assert!(output.status.success(), "{}: shadelab {arguments}\n{printed}", path.display());
        }
        commands.len()
    };
    assert!(pages.par_iter().map(run_page).sum::<usize>() >= 20, "the commands were not found");
}
