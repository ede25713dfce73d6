//! A stranger's files reveal nothing, write nowhere else, and steer no terminal.

use std::fs;
use std::process::{Command, Output};

use crate::{Folder, SHADER};

const SECRET: &str = "hunter2";
/// Markup, a terminal's escape sequences and GitHub's commands.
const NASTY: &str = "<b>&]]>\x1b[2J\u{9b}2J##[error]";

impl Folder {
    pub fn with_link(self, name: &str, target: &str) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
        self
    }

    /// Runs a shell's commands, in which `$0` is shadelab.
    pub fn script(&self, script: &str) -> Output {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_shadelab")]).current_dir(&self.0).output().unwrap()
    }

    /// Whether a command that is run in `repo` prints the secret.
    fn reveals(&self, arguments: &str) -> bool {
        let output = self.script(&format!("cd repo && \"$0\" {arguments} 2>&1"));
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {output:?}");
        String::from_utf8_lossy(&output.stdout).contains(SECRET)
    }
}

/// A repository with secrets in it and beside it, and a shader that includes something.
fn including(name: &str) -> Folder {
    let secrets = ["home/key", "home/a.toml", "home/a.hlsl", "repo/.git/config", "repo/.env", "repo/lib/a.h"];
    let folder = secrets.iter().fold(Folder::new(), |folder, name| folder.with(name, format!("{SECRET} x\n")));
    folder.with("repo/art/a.shader", SHADER.replace("float4 _Color;", &format!("#include \"{name}\"\nfloat4 _Color;")))
}

#[test]
fn outside_the_project_an_include_reads_only_shader_sources() {
    let reveals = |name, flags| including(name).reveals(&format!("check art/a.shader {flags}"));
    assert!(reveals("../../home/a.hlsl", "") && reveals("../lib/a.h", "") && reveals("key", "-I ../home"));
    assert!(!reveals("../../home/key", "") && !reveals("../.git/config", "") && !reveals("../.env", "-I ."));
}

#[test]
fn a_link_does_not_disguise_a_file() {
    let cases = [
        ("b.hlsl", "repo/art/b.hlsl", "../../home/key", "check art"),
        ("b", "repo/art/b", "../../home/key", "check art"),
        ("b.hlsl", "repo/b.hlsl", ".git/config", "check art -I ."),
        ("b/key", "repo/art/b", "../../home", "check ."),
        ("key", "repo/shared", "../home", "check art -I shared"),
        ("none", "repo/b.shader", "../home/key", "check ."),
        ("none", "repo/b.shader", "../home/key", "render b.shader"),
        ("none", "repo/shadelab.toml", "../home/a.toml", "check ."),
        ("none", "repo/scene.toml", "../home/a.toml", "render scene.toml"),
    ];
    for (name, link, target, arguments) in cases {
        assert!(!including(name).with_link(link, target).reveals(arguments), "{link} to {target}: {arguments}");
    }
    assert!(including("b.cginc").with_link("repo/art/b.cginc", "../../home/a.hlsl").reveals("check art"));
    assert!(including("lib/b.hlsl").with_link("repo/lib/b.hlsl", "a.h").reveals("check art -I ."));
}

#[test]
fn a_link_to_another_project_s_shader_does_not_open_that_project() {
    let folder =
        including("own.hlsl").with("home/b.shader", SHADER.replace("float4 _Color;", "#include \"own.hlsl\"\n"));
    let folder =
        folder.with_link("repo/b.shader", "../home/b.shader").with("repo/own.hlsl", "#include \"../home/key\"");
    assert!(!folder.reveals("check b.shader") && !folder.reveals("check ."));
}

#[test]
fn a_settings_file_opens_no_folder_beyond_its_own() {
    for settings in ["include = ['../home']", "unity_includes = '../home'", "include = ['shared']", "project = '..'"] {
        for name in ["key", "../../home/key"] {
            let folder = including(name).with("repo/shadelab.toml", settings).with_link("repo/shared", "../home");
            assert!(!folder.reveals("check art"), "{settings}");
        }
    }
    let folder = including("").with("home/a.json", format!("[{SECRET:?}]"));
    assert!(!folder.with("repo/shadelab.toml", "check.baseline = '../home/a.json'").reveals("check art"));
    assert!(including("a.hlsl").with("repo/shadelab.toml", "include = ['../home']").reveals("check art"));
}

#[test]
fn a_scene_or_model_neither_quotes_nor_draws_any_file_that_it_names() {
    for key in ["mesh", "material", "shader", "lightmap"] {
        let scene = format!("[[object]]\n{key} = '../home/a.toml'");
        assert!(!including("").with("repo/a.toml", scene).reveals("render a.toml"), "{key}");
    }
    let model = r#"{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4, "uri": "home/key"}]}"#;
    assert!(including("").with("a.gltf", model).render("a.gltf", 1).contains("neither a `.bin` nor a picture"));
}

#[test]
fn a_pipe_is_not_waited_for() {
    let folder = including("b.hlsl");
    assert!(folder.script("mkfifo repo/art/b.hlsl repo/art/b.shader").status.success());
    assert!(folder.run("check repo/art", "", 1)[0].contains("cannot find `b.hlsl`"));
}

#[test]
fn no_link_leads_an_output_astray() {
    let scene = "size = [4, 4]\n[[expect]]\nimage = 'reference.png'";
    let folder = (Folder::new().with("home/a.json", "mine").with("art/deep/a.shader", SHADER).with("a.toml", scene))
        .with_link("out/manifest.json", "../home/a.json")
        .with_link("out/deep", "../home")
        .with_link("reference.png", "home/a.json");
    folder.run("export plain.shader --target wgsl -o out", "", 0);
    assert!(folder.render("art -o out --size 4x4", 2).contains("out of the folder"));
    assert!(folder.run("test a.toml --update", "", 2)[1].contains("another kind of file"));
    assert_eq!(folder.read("home/a.json"), b"mine");
    assert_eq!(fs::read_dir(folder.0.path().join("home")).unwrap().count(), 1);
}

#[test]
fn a_scene_updates_no_picture_beyond_its_own_folders() {
    let expecting = |image: &str| {
        (Folder::new().with("home/a.png", "mine").with("repo/.git/config", "").with_link("repo/out", "../home"))
            .with_link("repo/tests/a.png", "../../home/a.png")
            .with("repo/tests/a.toml", format!("size = [4, 4]\n[[expect]]\nimage = '{image}'"))
    };
    for image in ["../../home/a.png", "../../home/new/b.png", "../out/a.png", "a.png"] {
        let folder = expecting(image);
        assert!(folder.run("test repo --update", "", 1)[1].contains("outside the scene's folder"), "{image}");
        assert_eq!(folder.read("home/a.png"), b"mine");
        assert_eq!(fs::read_dir(folder.0.path().join("home")).unwrap().count(), 1);
        folder.run("test repo home --update", "", 0);
    }
    expecting("../.git/a.png").run("test repo --update", "", 1);
    let folder = expecting("b.png").with("home/b.toml", "size = [4, 4]\n[[expect]]\nimage = 'a.png'");
    assert!(folder.run("test repo --update", "", 1)[0].ends_with("1 updated, 1 failed\n"));
    assert_eq!(folder.read("home/a.png"), b"mine");
    expecting("../.references/a.png").run("test repo/tests/a.toml --update", "", 0);
}

#[test]
fn a_pass_s_name_is_no_path() {
    let folder = Folder::new().with("a.shader", SHADER.replace("Pass {", "Pass { Name \"/../../x\""));
    folder.run("export a.shader --target wgsl -o out", "", 0);
    assert_eq!(folder.names(), ["a.shader", "out", "plain.shader"]);
    assert_eq!(fs::read_dir(folder.0.path().join("out")).unwrap().count(), 3);
}

#[test]
fn names_and_messages_stay_text() {
    let name = format!("art/{NASTY}\n::error::x");
    let scene = format!(
        "size = [4, 4]\nobject = [{{ shader = '../a.shader' }}]\nexpect = [{{ image = \"{}.png\" }}]",
        "<b>&]]>\\u001b[2J##[error]"
    );
    let folder = Folder::new()
        .with(&format!("{name}.shader"), SHADER.replace("float4 _Color;", &format!("#error {NASTY}\n")))
        .with("a.shader", SHADER.replace("Plain", NASTY).replace("Colour", NASTY))
        .with(&format!("{name}.toml"), scene);
    let commands = [
        "check art",
        "check art --format github",
        "render art -o site --size 4x4",
        "test art --report a.html --junit a.xml",
        "debug art/*.toml --pixel 1,1",
        "check art/*.shader/none",
        "inspect a.shader",
    ];
    for arguments in commands {
        let output = folder.script(&format!("GITHUB_ACTIONS=true CLICOLOR_FORCE=1 \"$0\" {arguments} 2>&1"));
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(!printed.contains("\x1b[2J") && !printed.contains('\u{9b}'), "{arguments}: {printed:?}");
        // The rest of a line that is a command is only that command's text.
        let mut lines = printed.lines().filter(|line| !line.starts_with("::error file="));
        assert!(lines.all(|line| !line.starts_with("::") && !line.contains("##[")), "{arguments}: {printed:?}");
    }
    let json = &folder.run("check art --format json", "", 1)[0];
    assert!(
        !json.contains("##[") && serde_json::from_str::<serde_json::Value>(json).unwrap().to_string().contains("##[")
    );
    assert!(!folder.run("inspect a.shader", "", 0)[0].contains(['\x1b', '\u{9b}']));
    for page in ["site/index.html", "a.html", "a.xml"] {
        let text = String::from_utf8(folder.read(page)).unwrap();
        assert!(text.contains("&lt;b&gt;&amp;]]&gt;") && !text.contains("<b>&"), "{text}");
    }
    assert!(!folder.read("a.xml").contains(&0x1b));
    let sarif: serde_json::Value = serde_json::from_str(&folder.run("check art --format sarif", "", 1)[0]).unwrap();
    assert!(sarif["runs"][0]["results"][0]["message"]["text"].as_str().unwrap().contains(r"\[error\]"));
}

#[test]
fn one_bad_file_does_not_stop_a_folder() {
    // Its picture's name would be too long.
    let long = format!("art/{}.shader", "a".repeat(246));
    let folder = Folder::new().with(&long, SHADER).with("art/b.shader", [0xff, 0, 0xfe]).with("art/c.shader", SHADER);
    let folder = folder.with_link("art/loop.shader", "loop.shader").with_link("art/up", "../art");
    assert_eq!(folder.run("render art -o site --size 4x4", "", 2)[0], "drew 1 of 3\n");
    assert!(String::from_utf8(folder.read("site/index.html")).unwrap().contains("c.shader.png"));
    assert!(folder.run("check art", "", 1)[0].contains("checked 3 shaders: 1 failed"));
}

#[test]
fn a_full_disk_damages_nothing() {
    let folder = Folder::new().with("a.toml", "[[expect]]\nimage = 'a.png'").with("a.png", "old");
    let before = folder.names();
    for arguments in ["test a.toml --update", "render plain.shader -o a.png", "export plain.shader --target wgsl -o ."]
    {
        let output = folder.script(&format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments}"));
        assert_eq!(
            (output.status.code(), folder.names(), folder.read("a.png")),
            (Some(2), before.clone(), b"old".into())
        );
    }
}

#[test]
fn an_interruption_leaves_only_whole_files() {
    // At this size, most of the time goes into writing.
    let script = "\"$0\" render plain.shader --size 1x1 --frames 100000 -o %d.png &
        until [ -e 9.png ] || ! kill -0 $!; do :; done; kill $!; wait $!";
    for _ in 0..10 {
        let folder = Folder::new();
        assert_eq!(folder.script(script).status.code(), Some(128 + 15));
        for name in folder.names().iter().filter(|name| *name != "plain.shader") {
            assert!(name.ends_with(".png") && image::load_from_memory(&folder.read(name)).is_ok(), "{name}");
        }
    }
}

#[test]
fn a_double_byte_character_does_not_continue_a_comment() {
    let commented = |comment: &[u8]| {
        let (before, after) = SHADER.split_once("float4 color =").unwrap();
        [before.as_bytes(), b"// ", comment, b"\r\nfloat4 color =", after.as_bytes()].concat()
    };
    // 表 in Shift-JIS, and then in UTF-8 with a real backslash.
    Folder::new().with("a.shader", commented(b"\x95\x5c")).run("check a.shader", "", 0);
    Folder::new().with("a.shader", commented("表\\".as_bytes())).run("check a.shader", "", 1);
}

#[test]
fn lines_may_end_in_carriage_returns() {
    let broken = SHADER.replace("color + float4", "colour + float4");
    for ending in ["\r", "\r\r\n"] {
        let folder = Folder::new().with("a.shader", SHADER.replace('\n', ending));
        assert_eq!(folder.centre("a.shader"), [255, 0, 0, 255]);
        assert!(folder.with("a.shader", broken.replace('\n', ending)).render("a.shader", 1).contains("a.shader:16:"));
    }
}
