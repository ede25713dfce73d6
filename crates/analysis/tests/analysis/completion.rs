use crate::{Editor, SHADER, fragment, shader};

fn offered_by(mut editor: Editor) -> Vec<String> {
    editor.workspace.complete(&editor.path, editor.offset).items.into_iter().map(|item| item.name).collect()
}

fn offered(shader: &str) -> String {
    offered_by(Editor::new(shader)).join(" ")
}

/// Each word is a name that must be offered, or with `-` before it one that must not.
#[track_caller]
fn check(shader: &str, words: &str) {
    let offered = offered_by(Editor::new(shader));
    let is_wrong =
        |word: &&str| offered.iter().any(|name| name == word.trim_start_matches('-')) == word.starts_with('-');
    assert_eq!(words.split(' ').filter(is_wrong).collect::<Vec<_>>(), [""; 0], "{shader}\nhas {} names", offered.len());
}

#[test]
fn members_are_offered_however_unfinished_the_statement_is() {
    let before = "Out all[2]; Out make(float x) { return all[0]; }";
    for body in [
        "i.$",
        "float2 a = i.u$v;",
        "float3 n = normalize(missing, float3(i.$\nfloat b = 1;",
        "if (i.pos.x > 0) (i).$",
        "float a = 1\nall[(int)i.pos[0]].$",
        "float a = true ? (float)make(sin(1)).$",
        "float a[2] = { 1, i.$",
        "for (Out each = i; each.$",
        "for (Out each = i; ; ) if (true) clip(each.$",
        "do { switch (1) { case 1: i . $",
        "float2 uv = TRANSFORM_TEX(i.$",
        "float a = = 1; nonsense here; \n i.$",
        "\n#if 1\n clip(1 +\n#endif\n i.$",
    ] {
        assert_eq!(offered(&fragment(before, body)), "pos uv", "{body}");
    }
    assert_eq!(offered(&fragment("#define ME i", "ME.$")), "pos uv");
    for body in ["missing.$", "// i.$", "/* i.\n$ */", "float a = 1.$", "float a = 1.5$"] {
        assert_eq!(offered(&fragment("", body)), "", "{body}");
    }
}

#[test]
fn swizzles_fit_the_type_and_what_is_typed() {
    assert_eq!(offered(&fragment("", "i.uv.$")), "x y xy r g rg");
    check(&fragment("", "i.pos.wz$"), "wz wzy wzz -wzr");
    check(&fragment("", "mul(UNITY_MATRIX_V, 1).$"), "_m00 _m33 -x");
    check(&fragment("sampler2D _A;", "tex2D(_A, i.uv).rgb.$"), "rgb z -a -w");
}

#[test]
fn an_object_has_the_methods_that_the_checker_takes() {
    check(&fragment("TextureCube sky;", "sky.$"), "Sample SampleLevel GetDimensions -Load -Append -sin");
    check(&shader("void g(inout TriangleStream<Out> s) { s.$ }"), "Append RestartStrip -Sample");
    let derived = "struct A { float a; float twice() { return 2 * a; } }; struct B : A { float b; }; static B own;";
    assert_eq!(offered(&fragment(derived, "own.$")), "a b twice");
}

#[test]
fn names_are_those_in_scope_with_the_nearest_first() {
    let text = fragment("float mine;", "{ float gone; } float here; here = $; float later;") + "float after;";
    check(
        &text,
        "vert Out _Time UnityObjectToClipPos TRANSFORM_TEX lerp fixed4 float3 return -gone -later -v -shadelab_IDENTITY",
    );
    assert_eq!(offered_by(Editor::new(&text))[..5], ["here", "i", "frag", "mine", "Out"]);
    check(&shader("struct S { $ };"), "Out float4 UNITY_FOG_COORDS");
    check(&shader("float4 f(app$"), "appdata_full");
}

#[test]
fn a_branch_is_seen_in_a_variant_that_compiles_it() {
    let before = "#pragma shader_feature _ A B\n#pragma multi_compile _ C
        struct S { float always;\n#if defined(B) && defined(C)\nfloat both;\n#endif\n#ifdef A\nfloat a;\n#endif\n}; static S s;";
    let within = |condition| offered(&fragment(before, &format!("{condition}\ns.$\n#endif")));
    assert_eq!(within("#ifdef A"), "always a");
    assert_eq!(within("#if !C\n#elif B"), "always both");
    assert_eq!(within("#ifdef A\n#else"), "always");
    assert_eq!(within("#ifdef SHADER_API_MOBILE"), "always");
    assert_eq!(within("#if 1\n#else"), "always");
}

#[test]
fn a_shader_that_breaks_off_is_completed_too() {
    let start = "Shader \"A\" { SubShader { CGPROGRAM\n#pragma surface surf Standard\nstruct Input { float2 uv_A; };\n";
    check(&format!("{start}void surf(Input IN, inout SurfaceOutputStandard o) {{ o.$"), "Albedo Smoothness");
    check("Shader \"A\" { HLSLINCLUDE\nfloat shared_one; float f() { return $", "shared_one sin -_Time");
}

#[test]
fn an_include_is_seen_from_a_shader_that_uses_it() {
    let host = shader("#pragma multi_compile _ FANCY\n#ifdef FANCY\n#include \"lib/Outer.cginc\"\n#endif");
    let files = [
        ("/project/Assets/a.shader", &*host),
        ("/project/Assets/lib/Outer.cginc", "#include \"inner.cginc\""),
        ("/project/Assets/lib/inner.cginc", "float f(Out o) { return o.$"),
    ];
    assert_eq!(offered_by(Editor::with(&files)), ["pos", "uv"]);
    assert!(
        offered_by(Editor::with(&[("/project/alone.cginc", "float f(appdata_base v) { v.$")]))
            .contains(&"normal".into())
    );
}

#[test]
fn directives_have_their_own_words() {
    check(&shader("#$"), "include pragma ifdef -sin");
    check(&shader("#pragma mu$"), "multi_compile_fog target");
    check(&shader("#pragma geometry $\nvoid later() {}"), "later vert -_Time");
    check(&shader("#pragma surface surf Lambert $"), "addshadow alpha");
    check(&shader("#pragma shader_feature OWN\n#ifdef $\n#endif"), "OWN UNITY_REVERSED_Z -vert");
    check(&shader("struct S { float4 a : $ };"), "TEXCOORD3 SV_Target NORMAL -sin");
    check(&fragment("", "float a = true ? 1 : $"), "sin -NORMAL");
    check(&fragment("", "[$] for (;;) {}"), "unroll loop");
    let text = shader("#include \"lib/in$\"");
    let mut editor = Editor::with(&[(SHADER, &text), ("/project/lib/inner.hlsl", ""), ("/project/lib/a.png", "")]);
    let found = editor.workspace.complete(&editor.path, editor.offset);
    assert_eq!((found.items.len(), &*found.items[0].name), (1, "inner.hlsl"));
    assert_eq!(&text[found.replaced.unwrap()], "in");
    check(&shader("#include \"$"), "AutoLight.cginc");
}

#[test]
fn shaderlab_is_completed_with_what_its_parser_would_take() {
    let in_pass =
        |text: &str| format!("Shader \"A\" {{ Properties {{ _Mode (\"\", Int) = 0 }} SubShader {{ Pass {{\n{text}");
    assert_eq!(offered("Sh$"), "Shader");
    check("Shader \"A\" { $ }", "Properties SubShader Fallback CGINCLUDE -Pass -Cull -CGPROGRAM");
    check(&in_pass("Cull Off\nZ$\n} } }"), "ZWrite Blend Tags CGPROGRAM -SubShader -Off");
    check(&in_pass("Blend SrcAlpha One$"), "OneMinusSrcAlpha -Cull -CGPROGRAM -CGINCLUDE");
    check(&in_pass("Stencil { Ref 1 $"), "Comp ZFail -Cull");
    check(&in_pass("Stencil { Pass $ }"), "Replace -Comp");
    assert_eq!(offered(&in_pass("Cull [$")), "_Mode");
    assert_eq!(offered(&in_pass("// Cull $")), "");
    check(&in_pass("Tags { \"$"), "Queue LightMode");
    check(&in_pass("Tags { \"Queue\" = \"Overlay\" \"LightMode\"=\"Fo$\" }"), "ForwardBase -Overlay");
    check("Shader \"A\" { Properties { _A (\"a\", 2D) = \"\" {} [$", "Toggle HDR");
    check("Shader \"A\" { Properties { _A (\"a\", $", "Range 2D Color");
    check("Shader \"A\" { Properties { _A (\"a\", 2D) = \"$", "white bump");
    check("Shader \"A\" { Fallback \"$\" }", "Standard Diffuse");
}
