//! How fast `check` is: on Standard, on ten times the files, and on a variant of Standard's base pass beside what
//! glslang takes to compile its two stages.
//!
//! Both read Unity's includes, from the folder that `UNITY_INCLUDES` names. glslang cannot parse the built-in ones, so
//! without that folder shadelab is timed alone.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{heading, median_milliseconds};

const STANDARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../compiler/shaders/Standard.shader");

const FEATURES: [&str; 5] = ["_NORMALMAP", "_EMISSION", "_METALLICGLOSSMAP", "_DETAIL_MULX2", "_PARALLAXMAP"];
const VARIANTS: usize = 1 << FEATURES.len();

const PROGRAM: &str = "#define DIRECTIONAL 1\n#define LIGHTPROBE_SH 1\n#include \"UnityStandardCoreForward.cginc\"\n";
/// What shadelab puts before a program by itself.
const PRELUDE: &str = "#define SHADER_API_D3D11 1\n#define SHADER_API_DESKTOP 1\n#define SHADER_TARGET 30
#define UNITY_PBS_USE_BRDF1 1\n#define UNITY_SPECCUBE_BOX_PROJECTION 1\n#define UNITY_SPECCUBE_BLENDING 1
#define UNITY_LIGHT_PROBE_PROXY_VOLUME 1\n#define UNITY_ENABLE_DETAIL_NORMALMAP 1\n#define UNITY_PASS_FORWARDBASE 1
#include \"HLSLSupport.cginc\"\n#include \"UnityShaderVariables.cginc\"\n#include \"UnityShaderUtilities.cginc\"\n";

pub fn run() {
    heading(&["checking, on all threads", "variants", "ms", "variants a second"]);
    let unity_includes = std::env::var("UNITY_INCLUDES").ok();
    row("Standard", STANDARD.as_ref(), None);
    if let Some(folder) = &unity_includes {
        row("Standard, with Unity's includes", STANDARD.as_ref(), Some(folder));
    }
    for count in [200, 2000] {
        row(&format!("a project of {count} shaders and {count} materials"), project(count).path(), None);
    }
    beside_glslang(unity_includes);
}

fn row(name: &str, input: &Path, unity_includes: Option<&str>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadelab"));
    command.arg("check").arg(input).args(["--format", "json"]);
    command.args(unity_includes.iter().flat_map(|folder| ["--unity-includes", folder]));
    let report: serde_json::Value = serde_json::from_slice(&succeed(&mut command)).expect("the report is JSON");
    let variants = report["variants"].as_f64().expect("the report counts variants");
    let time = median_milliseconds(|_| drop(succeed(&mut command)));
    println!("| {name} | {variants} | {time:.0} | {:.0} |", variants / time * 1000.0);
}

/// Each material has a shader of its own, which is in another folder.
fn project(count: usize) -> TempDir {
    let root = tempfile::tempdir().expect("there is a temporary folder");
    let write = |name: String, text: String| {
        let path = root.path().join("Assets").join(name);
        let folder = path.parent().expect("it is in a folder");
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)).expect("the folder can be written to");
    };
    for number in 1..=count {
        let shader = format!(
            "Shader \"S{number}\" {{ SubShader {{ Pass {{ CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag
            #include \"UnityCG.cginc\"\nfixed4 frag(v2f_img i) : SV_Target {{ return i.uv.x * {number}; }} ENDCG }} }} }}"
        );
        let material = format!("--- !u!21 &1\nMaterial:\n  m_Shader: {{fileID: 4800000, guid: {number:032x}}}\n");
        write(format!("Shaders/{number}.shader"), shader);
        write(format!("Shaders/{number}.shader.meta"), format!("guid: {number:032x}\n"));
        write(format!("Materials/{number}.mat"), format!("%YAML 1.1\n{material}"));
    }
    root
}

fn beside_glslang(unity_includes: Option<String>) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let write = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).expect("the folder can be written to");
        folder.path().join(name)
    };
    let sets: String = FEATURES.iter().map(|feature| format!("#pragma shader_feature {feature}\n")).collect();
    let shader = write(
        "standard.shader",
        &format!(
            "Shader \"S\" {{ SubShader {{ Pass {{ Tags {{ \"LightMode\" = \"ForwardBase\" }} CGPROGRAM
            #pragma target 3.0\n#pragma vertex vertBase\n#pragma fragment fragBase\n{sets}{PROGRAM}ENDCG }} }} }}"
        ),
    );
    let check = |variants| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadelab"));
        command.arg("check").arg(&shader).args(["--threads", "1", "--variants", variants]);
        command.args(unity_includes.iter().flat_map(|folder| ["--unity-includes", folder]));
        median_milliseconds(|_| drop(succeed(&mut command)))
    };
    let (alone, each) = (check("default"), check("all") / VARIANTS as f64);
    println!("\n| a variant of Standard, one thread | ms | times faster |\n|---|---|---|");
    let has_glslang = Command::new("glslangValidator").arg("--version").output().is_ok();
    let Some(includes) = unity_includes.filter(|_| has_glslang) else {
        return println!("| shadelab, one of {VARIANTS} | {each:.2} | needs glslangValidator and UNITY_INCLUDES |");
    };

    let compile = |source: &Path, variant: usize| {
        for (stage, entry) in [("vert", "vertBase"), ("frag", "fragBase")] {
            let enabled = FEATURES.iter().enumerate().filter(|(bit, _)| variant >> bit & 1 == 1);
            let mut command = Command::new("glslangValidator");
            command.args(["-D", "--hlsl-dx9-compatible", "-V", "-Od", "-S", stage, "-e", entry]);
            command.arg(format!("-I{includes}"));
            command.args(enabled.map(|(_, feature)| format!("-D{feature}=1")));
            succeed(command.arg("-o").arg(folder.path().join("out.spv")).arg(source));
        }
    };
    let standard = write("standard.hlsl", &[PRELUDE, PROGRAM].concat());
    let empty = write("empty.hlsl", "void vertBase() {} void fragBase() {}");
    // An odd step visits every variant, and spreads a few runs over them.
    let glslang = median_milliseconds(|run| compile(&standard, run * 13 % VARIANTS));
    let working = glslang - median_milliseconds(|_| compile(&empty, 0));
    println!("| glslang, two stages | {glslang:.1} | |\n| the same, less its start-up | {working:.1} | |");
    for (name, time) in [(format!("one of {VARIANTS}"), each), ("one alone, with its start-up".into(), alone)] {
        println!("| shadelab, {name} | {time:.2} | {:.0}, and {:.0} |", glslang / time, working / time);
    }
}

fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stdout));
    output.stdout
}
