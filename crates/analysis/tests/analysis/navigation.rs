use shadelab_analysis::{Description, Entry};

use crate::{Editor, SHADER, fragment, shader, shown};

#[track_caller]
fn described(shader: &str) -> Description {
    let mut editor = Editor::new(shader);
    editor.workspace.describe(&editor.path, editor.offset).expect("it is a name").0
}

#[track_caller]
fn definition(shader: &str) -> String {
    shown(&described(shader).place.expect("it is declared"))
}

fn references(files: &[(&str, &str)]) -> Vec<String> {
    let mut editor = Editor::with(files);
    let mut found: Vec<_> = editor.workspace.references(&editor.path, editor.offset, true).iter().map(shown).collect();
    found.sort();
    found
}

#[test]
fn a_name_is_described_with_its_type() {
    let before = "static const half3 axes[2] = { 1, 1, 1, 0, 0, 0 };\n#define TWICE(x) \\\n (x + x)";
    for (body, declaration) in [
        ("clip(i.u$v);", "float2 uv : TEXCOORD0"),
        ("clip(i.pos.z$yx);", "float3 zyx"),
        ("clip(ax$es[0]);", "static const half3 axes[2]"),
        ("float3 fr$esh = 1;", "float3 fresh"),
        ("clip(TWICE($i.uv));", "Out i"),
        ("clip(TWI$CE(1));", "#define TWICE(x) \\\n (x + x)"),
        ("O$ut o;", "struct Out\n{\n    float4 pos : SV_POSITION;\n    float2 uv : TEXCOORD0;\n}"),
        ("clip(missing + i.p$os", "float4 pos : SV_POSITION"),
        ("ve$rt(", "Out vert(appdata_base v)"),
    ] {
        assert_eq!(described(&fragment(before, body)).declaration, declaration, "{body}");
    }
    let mut editor = Editor::new(&fragment("", "// i.u$v"));
    assert!(editor.workspace.describe(&editor.path, editor.offset).is_none());
}

#[test]
fn built_in_names_are_explained_by_the_manual_and_others_by_their_comments() {
    let about = |before: &str, body: &str| described(&fragment(before, body)).about;
    assert!(about("", "clip(sat$urate(i.uv));").ends_with("NaN becomes 0.\n\nHere it gives `float2`."));
    assert!(about("", "half3$x3 m;").contains("16 bits"));
    assert!(about("", "clip(_Ti$me);").contains("`(t/20, t, 2t, 3t)`"));
    assert_eq!(
        about("// Not this.\n\n// Half\n// of <b>it</b>.\nfloat f() { return 0; }", "f$();"),
        r"Half of \<b\>it\</b\>."
    );
    assert_eq!(about("float4 _Tint;", "clip(_Ti$nt);"), r"The material's “Tint \*”.");
    assert!(described(&shader("float4 f() : SV_Tar$get1;")).about.starts_with("The colour"));
    assert!(described("Shader \"A\" { SubShader { zwr$ite Off } }").about.starts_with("Whether depth is written"));
    assert!(described("Shader \"A\" { SubShader { Tags { \"Queue\" = \"Transp$arent+1\" } } }").about.contains("3000"));
}

#[test]
fn a_definition_is_the_one_that_the_checker_chose() {
    let overloads = "float f(float2 a) { return 0; }\nfloat f(float4 a) { return 1; }";
    assert_eq!(definition(&fragment(overloads, "f$(i.pos);")), "a.shader: float «f»(float4 a) { return 1; }");
    assert_eq!(definition(&fragment("float a;", "int a;\n{ bool a; }\nclip($a);")), "a.shader: int «a»;");
    assert_eq!(definition(&shader("#pragma hull lat$er\nvoid later() {}")), "a.shader: void «later»() {}");
    assert_eq!(
        definition(&shader("#pragma multi_compile _ K\n#if $K\n#endif")),
        "a.shader: «#pragma multi_compile _ K»"
    );
    let branches = "#pragma multi_compile _ K\n#ifdef K\nint a;\n#else\nbool a;\n#endif";
    assert_eq!(definition(&fragment(branches, "#if K\nclip($a);\n#endif")), "a.shader: int «a»;");
}

#[test]
fn definitions_lead_into_the_library_and_to_other_shaders() {
    let place = described(&fragment("", "UnityObjectToWorld$Dir(1);")).place.unwrap();
    assert!(place.file.path.starts_with(shadelab_analysis::LIBRARY_FOLDER));
    assert!(shown(&place).contains("float3 «UnityObjectToWorldDir»(float3"));
    assert!(definition(&shader("#include \"Auto$Light.cginc\"")).starts_with("AutoLight.cginc: «»"));
    assert!(definition("Shader \"A\" { Fallback \"Stan$dard\" }").contains("Shader «\"Standard\"»"));

    let (path, text) = (&place.file.path, place.file.text.to_string());
    let mut workspace = crate::workspace(&[]);
    workspace.apply(crate::text(path.to_str().unwrap(), &text));
    let (next, _) = workspace.describe(path, text.find("unity_ObjectToWorld").unwrap()).unwrap();
    assert!(shown(&next.place.unwrap()).starts_with("UnityShaderVariables.cginc"));
}

#[test]
fn references_tell_namesakes_apart_under_every_keyword() {
    let before = "#pragma multi_compile _ K\nstruct S { float2 uv; }; static S s;\n#define UV i.uv";
    let body = "float2 uv = s.uv; // uv\nclip(i.u$v + UV);\n#ifdef K\nclip(i.uv + uv);\n#endif\nclip(missing + i.uv);";
    assert_eq!(
        references(&[(SHADER, &fragment(before, body))]),
        [
            "a.shader: #define UV i.«uv»",
            "a.shader: clip(i.«uv» + UV);",
            "a.shader: clip(i.«uv» + uv);",
            "a.shader: clip(missing + i.«uv»);",
            "a.shader: struct Out { float4 pos : SV_POSITION; float2 «uv» : TEXCOORD0; };",
        ]
    );
    assert_eq!(references(&[(SHADER, &fragment("", "O$ut o;"))]).len(), 5);
    assert_eq!(references(&[(SHADER, &fragment("void f(int a) { clip(a); }", "int $a; clip(a);"))]).len(), 2);
}

#[test]
fn references_are_found_in_more_branches_than_variants_are_compiled_for() {
    let branch = |n| format!("#pragma shader_feature K{n}\n#if K{n}\nclip(i.uv + s.uv);\n#endif\n");
    let body: String = (0..20).map(branch).chain(["clip(i.u$v);".into()]).collect();
    assert_eq!(references(&[(SHADER, &fragment("struct S { float uv; }; static S s;", &body))]).len(), 22);
}

#[test]
fn a_property_is_one_name_in_every_pass() {
    let text = "Shader \"A\" { Properties {\n_C$ull (\"_Cull\", Int) = 0\n} SubShader {\nCull [_Cull]
        Pass { CGPROGRAM\nint _Cull;\nENDCG } Pass { CGPROGRAM\nfloat _Cull;\nvoid f(bool _Cull) {}\nENDCG } } }";
    let expected = ["Cull [«_Cull»]", "float «_Cull»;", "int «_Cull»;", "«_Cull» (\"_Cull\", Int) = 0"];
    assert_eq!(references(&[(SHADER, text)]), expected.map(|line| format!("a.shader: {line}")));
}

#[test]
fn references_reach_the_other_shaders_that_include_a_file() {
    let user = |call: &str| fragment("#include \"lib.cginc\"", call);
    let found = references(&[
        (SHADER, &user("he$lp(1);")),
        ("/project/b.shader", &user("help(2);")),
        ("/project/c.shader", &fragment("void help(int a) {}", "help(3);")),
        ("/project/lib.cginc", "void help(int a) {}"),
    ]);
    assert_eq!(found, ["a.shader: «help»(1);", "b.shader: «help»(2);", "lib.cginc: void «help»(int a) {}"]);
}

#[test]
fn signatures_mark_the_argument_that_is_being_typed() {
    let before = "Texture2D t; void f(float a) {} void f(inout vector<int, 2> a, out float b[2]) {}";
    for (body, parameter) in [
        ("lerp(max(1, 2), $", "T b"),
        ("lerp(1, max($", "T a"),
        ("smoothstep(0, 1, (2 + unknown(3, $", "T x"),
        ("f(1, $);", "out float b[2]"),
        ("t.SampleLevel(s, i.uv, $", "float level"),
        ("half3(1, 2, $", "half z"),
        ("UNITY_TRANSFER_SHADOW_NOT($", ""),
        ("lerp(1, 2, 3) $", ""),
    ] {
        let mut editor = Editor::new(&fragment(before, body));
        let found = editor.workspace.signatures(&editor.path, editor.offset).map(|found| {
            let form = &found.forms[found.form];
            form.declaration[form.parameters().unwrap()[found.argument].clone()].to_owned()
        });
        assert_eq!(found.unwrap_or_default(), parameter, "{body}");
    }
    let mut editor = Editor::new(&fragment("#define MIX(first, second) first", "MIX(1, $"));
    let found = editor.workspace.signatures(&editor.path, editor.offset).unwrap();
    assert_eq!((found.forms[0].parameters().unwrap().len(), found.argument), (2, 1));
}

#[test]
fn the_outline_has_every_branch() {
    fn spell(entries: &[Entry]) -> String {
        let one = |own: &Entry| {
            if own.children.is_empty() { own.name.clone() } else { format!("{}({})", own.name, spell(&own.children)) }
        };
        entries.iter().map(one).collect::<Vec<_>>().join(" ")
    }
    let text = shader("#define M 1\n#ifdef K\nvoid on() { }\n#else\nfloat off, too;\n#endif\nvoid broken() { 1 + ; }$");
    let mut editor = Editor::new(&text);
    let outline = editor.workspace.outline(&editor.path);
    assert_eq!(spell(&outline), "A(_Tint SubShader(Pass(Out(pos uv) vert M on off too broken)))");
    assert_eq!(&text[outline[0].children[1].children[0].children[3].range.clone()], "void on() { }");
}
