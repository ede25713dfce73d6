//! Input past each row of `docs/limits.md` is refused by name, within 5 seconds of CPU time and 2 GB of memory.

use std::fs::File;
use std::process::Command;

use crate::Folder;

const MANUAL: &str = include_str!("../../../../docs/limits.md");
const CHECK: &str = "check a.shader";
const DRAW: &str = "render a.toml --no-output --size 8x8";
const VERTEX: &str = "#pragma vertex vert\n#pragma fragment frag
    float4 vert(float4 v : POSITION) : SV_POSITION { return UnityObjectToClipPos(v); }";
const YAML: &str = "%YAML 1.1\n";

impl Folder {
    /// The system ends the command if it goes past either cap.
    #[track_caller]
    fn refuses(&self, arguments: &str, words: &str) {
        let script = format!("ulimit -t 5; ulimit -d 2000000; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_shadelab")]).current_dir(&self.0).env("RAYON_NUM_THREADS", "1");
        let output = shell.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let is_named = printed.lines().any(|line| line.starts_with("error") && line.contains(words));
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && is_named,
            "{}, with no `{words}`:\n{printed:.2000}",
            output.status
        );
    }

    /// A file of zeros that takes no room.
    fn with_size(self, name: &str, size: u64) -> Self {
        File::create(self.0.path().join(name)).unwrap().set_len(size).unwrap();
        self
    }

    /// An asset whose GUID is a number.
    fn with_asset(self, number: usize, ending: &str, objects: &str) -> Self {
        let name = format!("Assets/{number}.{ending}");
        self.with(&name, format!("{YAML}{objects}")).with(&format!("{name}.meta"), format!("guid: a{number:031}\n"))
    }
}

/// Text for each number from 1, with `THIS` for the number and `LAST` for the one before.
fn series(count: usize, text: &str) -> String {
    (1..=count).map(|n| text.replace("THIS", &n.to_string()).replace("LAST", &(n - 1).to_string()) + "\n").collect()
}

fn shader(body: &str) -> Folder {
    Folder::new()
        .with("a.shader", format!("Shader \"A\" {{ {body} }}"))
        .with("a.toml", "[[object]]\nshader = 'a.shader'")
}

fn program(declarations: &str, body: &str) -> Folder {
    let code = format!(
        "{VERTEX}\n{declarations}\nfloat4 frag(float4 pos : SV_POSITION) : SV_Target {{ float x = pos.x; {body}; return x; }}"
    );
    shader(&format!("SubShader {{ Pass {{ CGPROGRAM\n{code}\nENDCG }} }}"))
}

fn scene(text: &str) -> Folder {
    Folder::new().with("a.toml", text)
}

/// Only the header of a TGA.
fn picture_of(side: u16) -> Vec<u8> {
    [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &side.to_le_bytes(), &side.to_le_bytes(), &[32, 8]].concat()
}

/// Prefabs from 0 to `depth`, each with some instances of the next.
fn prefabs(depth: usize, instances: usize) -> Folder {
    let link = |folder: Folder, number: usize| {
        let source = format!("{{fileID: 100100000, guid: a{:031}, type: 3}}", number + 1);
        let instance = format!("--- !u!1001 &THIS\nPrefabInstance:\n  m_SourcePrefab: {source}");
        folder.with_asset(number, "prefab", &series(instances, &instance))
    };
    let last = series(2000, "--- !u!1 &THIS\nGameObject:\n  m_Layer: 0");
    (0..depth).fold(Folder::new().with_asset(depth, "prefab", &last), link)
}

/// Makes a test of each, and gives the starts of their rows.
macro_rules! rows {
    ($($name:ident $row:literal $test:block)*) => {
        const ROWS: &[&str] = &[$($row),*];
        $(#[test] fn $name() $test)*
    };
}

#[test]
fn every_row_of_the_manual_has_a_test() {
    let rows: Vec<_> = MANUAL.lines().filter_map(|line| line.strip_prefix("| ")).skip(1).collect();
    assert_eq!(rows.len(), ROWS.len());
    rows.iter().zip(ROWS).for_each(|(row, start)| assert!(row.starts_with(start), "{row}"));
}

rows! {
    any_file "any file" {
        scene("globals = { _A = 'a.png' }").with_size("a.png", 8 << 30).refuses(DRAW, "larger than 1024 MiB");
    }
    source_file "a source file" {
        Folder::new().with_size("a.shader", (64 << 20) + 1).refuses(CHECK, "larger than 64 MiB");
    }
    scene_file "a scene file" {
        Folder::new().with_size("a.toml", (16 << 20) + 1).refuses(DRAW, "larger than 16 MiB");
    }
    settings "`shadelab.toml`" {
        let excluding = |length| shader("").with("shadelab.toml", format!("check.exclude = ['{}']", "?".repeat(length)));
        excluding(70_000).refuses("check .", "larger than 64 KiB");
    }
    entries "passes, commands" {
        shader(&format!("SubShader {{ {} }}", "Pass {} ".repeat(5000))).refuses(CHECK, "more than 4096 passes");
    }
    categories "`Category`" {
        shader(&"Category { ".repeat(100_000)).refuses(CHECK, "more than 32 deep");
    }
    use_passes "`UsePass`" {
        let uses = "UsePass \"Legacy Shaders/VertexLit/SHADOWCASTER\" ".repeat(300);
        shader(&format!("SubShader {{ {uses} }}")).refuses(DRAW, "more than 256 `UsePass`");
    }
    keywords "keywords" {
        program(&series(5000, "#pragma shader_feature KTHIS"), "").refuses(CHECK, "more than 4096 keywords");
    }
    analyses "variants that are analysed" {
        let surface = "#pragma surface surf Lambert\nstruct Input { float2 uv_A; };\nvoid surf(Input i, inout SurfaceOutput o) {}";
        let keywords = series(1100, "#pragma multi_compile _ KTHIS");
        shader(&format!("SubShader {{ CGPROGRAM\n{keywords}{surface}\nENDCG }}")).refuses(CHECK, "more than 1024 variants");
    }
    stages "`SetTexture`" {
        shader(&format!("SubShader {{ Pass {{ {} }} }}", "SetTexture [_A] {} ".repeat(9))).refuses(CHECK, "at most 8");
    }
    variants "variants of a pass" {
        program(&series(20, "#pragma multi_compile _ KTHIS"), "").refuses("check a.shader --variants all", "at most 1000000");
    }
    includes "includes" {
        let twice = "#include \"b.hlsl\"\n#include \"b.hlsl\"";
        program(twice, "").with("b.hlsl", twice).refuses(CHECK, "more than 64 deep");
    }
    included "the files that a variant" {
        let including = |text: String| {
            let folder = program(&series(100, "#include \"THIS.hlsl\""), "").with("all.hlsl", text);
            (1..=100).fold(folder, |folder, number| folder.with_link(&format!("{number}.hlsl"), "all.hlsl"))
        };
        including(format!("//{}", "a".repeat(16 << 20))).refuses(CHECK, "more than 256 MiB or");
        including(format!("#if 0\n{}\n#endif", ";".repeat(1 << 20))).refuses(CHECK, "or 16000000 tokens");
    }
    tokens "tokens" {
        program(&format!("#define A0\n{}", series(60, "#define ATHIS ALAST ALAST")), "A60").refuses(CHECK, "10000000 tokens");
        program(&";".repeat(60 << 20), "").refuses(CHECK, "10000000 tokens");
    }
    rereading "tokens that the parser" {
        let casts = format!("x = {}1{}", "(vector<float, ".repeat(40), ">(1))".repeat(40));
        program("", &casts).refuses(CHECK, "10000000 tokens twice");
    }
    parameters "parameters" {
        program(&format!("#define M({}z)", series(300, "aTHIS,").replace('\n', "")), "").refuses(CHECK, "256 parameters");
    }
    nesting "nesting" {
        for link in ["(", "{", "x + "] {
            program("", &(link.repeat(100_000) + "x")).refuses(CHECK, "more than 1000 deep");
        }
        let calls = format!("{}x{}", "F(".repeat(1100), ")".repeat(1100));
        program("#define F(a) a", &calls).refuses(CHECK, "more than 1000 deep");
    }
    names "a name" {
        program("", &"n".repeat(2000)).refuses(CHECK, "more than 1024 characters");
        program(&format!("{}{}", "namespace a {".repeat(40), "}".repeat(40)), "").refuses(CHECK, "more than 32 deep");
    }
    scalars "scalars" {
        program("float4x4 a[65536][65536];", "").refuses(CHECK, "more than 65536 scalars");
    }
    types "structs" {
        program(&format!("typedef float T0;\n{}", series(40, "typedef TLAST TTHIS[1];")), "").refuses(CHECK, "more than 32 deep");
    }
    checking "steps of type checking" {
        program(&series(1000, "float aTHIS[65536];"), "").refuses(CHECK, "more than 50000000 steps");
    }
    varyings "values passed" {
        program("#pragma fragment wide\nfloat4 wide(float a[200] : A) : COLOR { return 0; }", "").refuses(CHECK, "128 values");
    }
    inlining "a stage once" {
        program(&format!("void f0() {{}}\n{}", series(60, "void fTHIS() { fLAST(); fLAST(); }")), "f60()").refuses(DRAW, "too large");
        let chain = series(5000, "float fTHIS(float a) { return fLAST(a); }");
        program(&format!("float f0(float a) {{ return a; }}\n{chain}"), "x = f5000(x)").refuses(DRAW, "too large");
    }
    uniforms "uniforms" {
        program("float4 a[5000];", "x = a[x].x").refuses("export a.shader --target wgsl -o out", "more than 64 KiB");
    }
    amplification "vertices that tessellation" {
        let stages = "#pragma hull hull\n#pragma domain dom\n#pragma geometry geom
            struct P { float4 at : SV_POSITION; };
            struct F { float edge[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
            F factors() { return (F)1e9; }
            [domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")] [outputcontrolpoints(3)]
            [patchconstantfunc(\"factors\")] P hull(InputPatch<P, 3> p, uint i : SV_OutputControlPointID) { return p[i]; }
            [domain(\"tri\")] P dom(F f, OutputPatch<P, 3> p, float3 at : SV_DomainLocation) { return p[0]; }
            [maxvertexcount(64)] [instance(32)] void geom(triangle P p[3], inout PointStream<P> s) { s.Append(p[0]); }";
        program(stages, "").refuses(DRAW, "more than 1073741824 vertices");
    }
    objects "objects and instances" {
        scene(&format!("[[object]]\ninstances = [{}]", "{},".repeat(500_001))).refuses(DRAW, "more than 500000 objects");
    }
    lights "lights" {
        scene(&"[[light]]\n".repeat(5000)).refuses(DRAW, "more than 4096 lights");
    }
    draws "draws" {
        let objects = format!("[[object]]\nshader = 'a.shader'\ninstances = [{}]", "{},".repeat(6000));
        let passes = "UsePass \"Plain/P\" ".repeat(200);
        let named = crate::SHADER.replace("Pass {", "Pass { Name \"P\"");
        shader(&format!("SubShader {{ {passes} }}")).with("plain.shader", named).with("a.toml", objects).refuses(DRAW, "more than 1000000 draws");
    }
    grabs "textures that one camera" {
        let passes = series(300, "GrabPass { \"_ATHIS\" }");
        shader(&format!("SubShader {{ {passes} Pass {{}} }}")).refuses(DRAW, "more than 256 textures");
    }
    updates "updates" {
        scene("[[render_texture]]\nname = 'a'\nshader = 'plain.shader'\nwarm_up = 100001").refuses(DRAW, "100000");
    }
    probes "reflection probes in one" {
        let probes = "[[reflection_probe]]\nresolution = 16\nlayers = []\nbackground = [0, 0, 0]\n".repeat(65);
        scene(&format!("path = 'deferred'\n[[object]]\n{probes}")).refuses(DRAW, "64 reflection probes");
    }
    assets "a Unity scene" {
        Folder::new().with_size("a.unity", (256 << 20) + 1).refuses("render a.unity", "larger than 256 MiB");
        let deep = format!("--- !u!1 &1\nGameObject:\n  a: {}{}", "[".repeat(100), "]".repeat(100));
        Folder::new().with_asset(0, "unity", &deep).refuses("render Assets/0.unity", "64 deep");
    }
    parts "the buffers and pictures" {
        let buffers = [r#"{"byteLength": 4, "uri": "a.bin"}"#; 1000].join(",");
        let folder = Folder::new().with("a.gltf", format!(r#"{{"asset": {{"version": "2.0"}}, "buffers": [{buffers}]}}"#));
        folder.with_size("a.bin", 64 << 20).refuses("render a.gltf", "more than 1024 MiB");
    }
    lineage "prefabs inside" {
        prefabs(70, 1).refuses("render Assets/0.prefab", "nest 64 deep");
        let own = format!("--- !u!21 &2100000\nMaterial:\n  m_Parent: {{fileID: 2100000, guid: a{:031}, type: 2}}", 0);
        Folder::new().with_asset(0, "mat", &own).refuses("render Assets/0.mat", "over 64");
    }
    game_objects "game objects" {
        prefabs(30, 2).refuses("render Assets/0.prefab", "2000000 objects");
    }
    samples "pixels of the picture" {
        scene("size = [16384, 16384]\nmsaa = 2").refuses("render a.toml", "the picture has more than 268435456");
        let texture = "[[render_texture]]\nname = 'THIS'\nshader = 'plain.shader'\nsize = [16384, 16384]";
        scene(&series(2, texture)).refuses(DRAW, "textures up to this one have more than 268435456");
        scene(&"[[reflection_probe]]\nresolution = 2048\n".repeat(11)).refuses(DRAW, "probes up to this one have more");
    }
    warming "texels that" {
        let texture = "[[render_texture]]\nname = 'a'\nshader = 'plain.shader'\nsize = [999, 999]\nwarm_up = 99999";
        scene(texture).refuses(DRAW, "more than 17179869184");
    }
    layers "pictures in one texture" {
        let folder = scene("globals._A = { array = ['a.tga', 'a.tga'] }").with("a.tga", picture_of(16384));
        folder.refuses(DRAW, "2048 pictures and 268435456 texels");
    }
    texels "texels of all the pictures" {
        let add = |folder: Folder, number| folder.with(&format!("{number}.tga"), picture_of(16384));
        (1..=9).fold(scene(&series(9, "globals._ATHIS = 'THIS.tga'")), add).refuses(DRAW, "more than 2147483648 texels");
        let each = |text| series(9, text).trim_end().replace('\n', ",");
        let (images, textures) = (each(r#"{"uri": "a.png"}"#), each(r#"{"source": LAST}"#));
        let materials = each(r#"{"normalTexture": {"index": LAST}}"#);
        let model = format!(
            r#"{{"asset": {{"version": "2.0"}}, "images": [{images}], "textures": [{textures}], "materials": [{materials}]}}"#
        );
        let header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 16384\n";
        Folder::new().with("a.gltf", model).with("a.png", header).refuses("render a.gltf", "more than 2147483648 texels");
    }
    cases "cases" {
        let text = "[[object]]\nshader = 'a.shader'\n[[expect]]\npixel = [0, 0]\ncolor = [0, 0, 0]\nvariants = 'all'";
        program(&series(30, "#pragma multi_compile _ KTHIS"), "").with("a.toml", text).refuses("test a.toml", "1024 cases");
        let expectation = format!("[[expect]]\npixel = [0, 0]\ncolor = [0, 0, 0]\ntimes = [{}]\n", "0,".repeat(1000));
        scene(&expectation.repeat(500)).refuses("test a.toml", "more than 16384 cases");
    }
    frames "frames" {
        Folder::new().refuses("render plain.shader --frames 100001", "100000");
    }
    sides "a side" {
        Folder::new().refuses("render plain.shader --size 16385x1", "16384");
        scene("size = [1, 16385]").refuses("render a.toml", "16384");
        scene("globals._A = 'a.tga'").with("a.tga", picture_of(16385)).refuses(DRAW, "1 to 16384");
    }
}

#[test]
fn a_loop_that_never_ends_is_stopped() {
    let bodies = ["while (x > 0) x += tex2Dlod(map, x).x", "while (_Time.x < 9) x += 1", "for (;;)"];
    for body in bodies {
        for backend in ["cpu", "gpu"] {
            let arguments = format!("render a.toml --no-output --backend {backend}");
            program("sampler2D map;", body).refuses(&arguments, "this loop does not end");
        }
    }
}

#[test]
fn a_limit_is_reached_once_for_all_passes_and_variants() {
    let (keywords, macros) = (series(6, "#pragma multi_compile _ KTHIS"), series(60, "#define ATHIS ALAST ALAST"));
    let shared = format!("{VERTEX}\n{keywords}#define A0 K1 K2 K3 K4 K5 K6\n{macros}A60");
    let passes = "Pass { CGPROGRAM\nENDCG }\n".repeat(1000);
    shader(&format!("CGINCLUDE\n{shared}\nENDCG SubShader {{ {passes} }}")).refuses(CHECK, "10000000 tokens");
}

#[test]
fn errors_are_quick_on_a_long_line_and_among_long_names() {
    let errors = series(200, "x = unknownTHIS;").replace('\n', " ");
    program("", &format!("/*{}*/ {errors}", "a".repeat(10 << 20))).refuses(CHECK, "`unknown1` is not declared");
    let name = "n".repeat(900);
    program(&series(5000, &format!("float {name}THIS;")), &format!("x = {name}")).refuses(CHECK, "is not declared");
}

#[test]
fn links_that_lead_to_a_folder_by_many_ways_are_followed_once() {
    let folder = (0..=30).fold(Folder::new(), |folder, number| folder.with(&format!("{number}/a.txt"), ""));
    let links =
        (0..30).flat_map(|number| ["a", "b"].map(|name| (format!("{number}/{name}"), format!("../{}", number + 1))));
    let folder = links.fold(folder, |folder, (name, target)| folder.with_link(&name, &target));
    folder.with("30/a.shader", "oops").refuses("check 0", "expected `Shader`");
}

#[test]
fn an_index_out_of_range_touches_nothing_else() {
    let declarations = "float4 before, list[2], after; Texture2D map; static const float table[2] = { 1, 1 };";
    for index in ["2", "-1", "0x7fffffff", "0x80000000"] {
        let body = format!(
            "int at = {index} + (int)_Time.x; float own[2] = {{ 0, 0 }}; own[at] = 1;
            float sum = own[0] + own[1] + own[at] + table[at] + list[at].x + map.Load(int3(at * 9 + 9999, at, 0)).x;
            return float4(sum, before.x * after.x, 0, 1)"
        );
        for executor in ["jit", "interpreter"] {
            let flags = "--set before=1,1,1,1 --set after=1,1,1,1 --set list=[[1,1],[1,1]]";
            let centre = program(declarations, &body).centre(&format!("a.shader {flags} --executor {executor}"));
            assert_eq!(centre, [0, 255, 0, 255], "{index} on {executor}");
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn generated_code_is_not_writable_and_may_be_denied() {
    // Gives the permissions of the pages that are no file's while frames are drawn, and a frame.
    let draw = |launcher: &str| {
        let folder = Folder::new();
        let output = folder.script(&format!(
            "{launcher} \"$0\" render plain.shader --size 64x64 --frames 100000 -o %d.png &
            until [ -e 1.png ] || ! kill -0 $!; do :; done; awk 'NF == 5 {{ print $2 }}' /proc/$!/maps; kill $!; wait"
        ));
        (String::from_utf8(output.stdout).unwrap(), folder.read("1.png"))
    };
    let (pages, frame) = draw("");
    assert!(!pages.contains("wx") && pages.contains("r-x") == is_x86_feature_detected!("avx2"), "{pages}");
    // `prctl(PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN)`, which Linux has had since 6.3.
    let deny = "perl -e 'syscall(157, 65, 1, 0, 0, 0) == 0 or print q(allowed); exec @ARGV'";
    let (pages, interpreted) = draw(deny);
    assert!(pages.contains("allowed") || !pages.contains('x'), "{pages}");
    assert_eq!(frame, interpreted);
}
