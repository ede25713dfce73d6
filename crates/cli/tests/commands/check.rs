use serde_json::Value;

use crate::{Folder, SHADER};

fn broken() -> String {
    SHADER.replace("color.g = GREEN", "color.g = GRENE")
}

fn noisy() -> String {
    SHADER.replace("return color", "float2 cut = color; return color")
}

#[track_caller]
fn check(folder: &Folder, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&folder.run(&format!("check {arguments} --format json"), "", status)[0]).unwrap()
}

#[test]
fn materials_are_found_and_counted_apart_from_shaders() {
    let folder = Folder::new().with("a.mat", "%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n  m_Shader: {fileID: 0}\n");
    let report = check(&folder, ".", 1);
    assert_eq!(["files", "failed", "materials", "materials_failed"].map(|key| &report[key]), [1, 0, 1, 1]);
    check(&folder, ". --allow missing-shader", 0);
}

#[test]
fn a_folder_is_walked_without_what_unity_generates() {
    let folder = Folder::new()
        .with("Assets/色/B.SHADER", broken())
        .with("Assets/Library/c.shader", SHADER)
        .with("Library/PackageCache/d.shader", broken())
        .with(".git/e.shader", broken());
    let report = check(&folder, ". plain.shader", 1);
    assert_eq!([&report["files"], &report["failed"], &report["variants"]], [3, 1, 6]);
    assert_eq!(report["diagnostics"][0]["file"], "Assets/色/B.SHADER");
    assert_eq!(report["diagnostics"][0]["keywords"][0], "GREEN");
    check(&folder, ". --variants default", 0);
    check(&folder, ". --exclude Assets/色", 0);
}

#[test]
fn shards_share_out_every_shader_once() {
    let folder = (0..6).fold(Folder::new(), |folder, index| folder.with(&format!("{index}.shader"), noisy()));
    let shard = |index| check(&folder, &format!(". --shard {index}/3"), 0)["diagnostics"].as_array().unwrap().clone();
    let mut shaders: Vec<_> = (1..=3).flat_map(shard).map(|found| found["shader"].to_string()).collect();
    shaders.sort();
    assert_eq!(shaders, (0..6).map(|index| format!("\"{index}.shader\"")).collect::<Vec<_>>());
}

#[test]
fn the_report_is_the_same_for_any_number_of_threads() {
    let sets: String = (0..12).map(|index| format!("#pragma shader_feature K{index}\n")).collect();
    let folder = Folder::new().with("a.shader", broken().replace("#pragma vertex", &(sets + "#pragma vertex")));
    assert_eq!(check(&folder, ". --threads 1", 1), check(&folder, ". --threads 7", 1));
}

#[test]
fn standard_input_is_a_shader() {
    let folder = Folder::new().with("art/near.cginc", "");
    assert!(folder.run("check -", &broken(), 1)[0].contains("<stdin>:14:23"));
    let including = SHADER.replace("float4 _Color;", "#include \"near.cginc\"\nfloat4 _Color;");
    folder.run("check - --stdin-path art/new.shader", &including, 0);
}

#[test]
fn a_baseline_is_the_json_report() {
    let folder = Folder::new().with("art/a.shader", broken());
    let known = check(&folder, ".", 1).to_string();
    check(&folder.with("known.json", known), "art --baseline known.json", 0);
}

#[test]
fn the_settings_file_counts_and_flags_come_first() {
    let settings =
        "\u{feff}include = ['shared']\r\ndefine = ['LEVEL=2']\r\n[check]\r\ndeny = ['warnings']\r\nexclude = ['old']";
    let folder = Folder::new()
        .with("game/shadelab.toml", settings)
        .with("game/shared/level.cginc", "#if LEVEL != 2\n#error\n#endif")
        .with("game/old/a.shader", broken())
        .with("game/new/a.shader", noisy().replace("float4 _Color;", "#include \"level.cginc\"\nfloat4 _Color;"));
    assert_eq!(check(&folder, "game", 1)["diagnostics"].as_array().unwrap().len(), 1);
    check(&folder, "game --allow implicit-truncation", 0);
    check(&folder, "game --allow implicit-truncation -D LEVEL=3", 1);
    folder.render("game/new/a.shader --size 8x8", 0);
}

#[test]
fn wrong_usage_is_status_2() {
    let folder = Folder::new().with("odd/shadelab.toml", "[check]\nvariant = 'all'");
    for (arguments, words) in [
        ("missing.shader", "cannot read `missing.shader`"),
        (". --deny missing-sterio", "did you mean `missing-stereo`"),
        (". --shard 0/2", "such as 1/4"),
        (". --baseline plain.shader", "cannot read the baseline"),
        ("odd", "line 2"),
    ] {
        let [_, errors] = folder.run(&format!("check {arguments}"), "", 2);
        assert!(errors.contains(words), "{errors}");
    }
}

#[test]
fn what_expand_prints_checks_and_inspects() {
    let folder = Folder::new().with("old.shader", "Shader \"Old\" { SubShader { Pass { Color (1, 0, 0, 1) } } }");
    let [expanded, _] = folder.run("expand old.shader", "", 0);
    folder.run("check - --deny warnings", &expanded, 0);
    assert!(folder.run("inspect old.shader", "", 0)[0].contains("Pass 0: fixed function"));
    folder.with("bad.shader", "Shader {").run("inspect bad.shader --format json", "", 1);
}

#[test]
fn an_empty_baseline_hides_nothing_so_that_it_can_be_written_anew() {
    let folder = Folder::new().with("a.shader", broken()).with("shadelab.toml", "check.baseline = 'a.json'");
    assert_eq!(check(&folder.with("a.json", ""), ".", 1)["failed"], 1);
}

#[test]
fn standard_input_gets_the_settings_of_the_file_that_it_stands_for() {
    let folder = Folder::new().with("art/shadelab.toml", "define = ['GRENE']");
    folder.run("check - --stdin-path art/a.shader", &broken(), 0);
}

#[test]
fn a_pattern_to_exclude_may_be_absolute_or_start_further_up() {
    let folder = Folder::new().with("a.shader", broken());
    let whole = folder.0.path().canonicalize().unwrap();
    for start in [whole.display().to_string(), format!("../{}", whole.file_name().unwrap().display())] {
        assert_eq!(check(&folder, &format!(". --exclude {start}/a.*"), 0)["files"], 1);
    }
}
