//! Each lint with what it warns of, and with what looks alike and is right.

use shadelab_check::CheckOptions;
use shadelab_compiler::{CompilerOptions, Platform};

use crate::{VERTEX, expect, expect_in, expect_with, pass, shader};

const FRAGMENT: &str = "float4 frag() : SV_Target { return 1; }";

fn with_properties(properties: &str, declarations: &str, body: &str) -> String {
    shader(declarations, body).replacen('{', &format!("{{ Properties {{\n{properties}\n}}"), 1)
}

fn one_pass(code: &str, after: &str) -> String {
    format!("Shader \"T\" {{ SubShader {{ {} }}\n{after}\n}}", pass(code))
}

#[test]
fn missing_stereo() {
    let text = |setup: &str, mark: &str| {
        let code = format!(
            "#include \"UnityCG.cginc\"
            struct v2f {{ float4 pos : SV_POSITION; UNITY_VERTEX_OUTPUT_STEREO }};
            v2f vert(appdata_base v) {{ v2f o = (v2f)0; {setup} o.pos = UnityObjectToClipPos(v.vertex); return o; }}
            {FRAGMENT}"
        );
        one_pass(&code, "").replace("vertex vert", &format!("vertex vert {mark}"))
    };
    let manifest = ("Packages/manifest.json", r#"{"dependencies": {"com.vrchat.avatars": "3.7.0"}}"#);
    let in_vr = |text: &str| expect_in(&[("Assets/a.shader", text), manifest], Default::default(), &Default::default());
    in_vr(&text("UNITY_SETUP_INSTANCE_ID(v); UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);", ""));
    in_vr(&text("UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);", "//~ missing-stereo"));
    in_vr(&shader("", "").replace("vertex vert", "vertex vert //~ missing-stereo"));
    in_vr(&shader("", "").replace("UnityObjectToClipPos", ""));
    expect(&text("", ""));
}

#[test]
fn include_case() {
    let text = shader(
        "#include \"Autolight.cginc\" //~ include-case\n#include \"lib/Own.cginc\" //~ include-case\n#include \"Lib/Own.cginc\"",
        "",
    );
    expect_in(&[("a.shader", &text), ("Lib/Own.cginc", "")], CompilerOptions::default(), &CheckOptions::default());
}

#[test]
fn too_many_samplers() {
    let text = |read: usize, mark: &str| {
        let declared: String = (0..20).map(|index| format!("sampler2D t{index}; ")).collect();
        let reads = (0..20).map(|index| format!("{} tex2D(t{index}, 0); ", if index < read { "c +=" } else { "" }));
        let reads: String = reads.collect();
        one_pass(
            &format!("{declared}\n{VERTEX}\nfloat4 frag() : SV_Target {{ {mark}\nfloat4 c = 0; {reads} return c; }}"),
            "",
        )
    };
    expect(&text(16, ""));
    expect(&text(17, "//~ too-many-samplers"));
}

#[test]
fn too_many_interpolators() {
    let text = |target: &str, mark: &str| {
        let v2f = format!(
            "struct v2f {{ float4 p : SV_POSITION; float4 c : COLOR; float4 a[8] : TEXCOORD0;\nfloat b : TEXCOORD8; {mark}\n}};"
        );
        one_pass(&format!("#pragma target {target}\n{v2f}\nv2f vert() {{ return (v2f)0; }}\n{FRAGMENT}"), "")
    };
    expect(&text("2.0", "//~ too-many-interpolators"));
    expect(&text("3.0", ""));
}

#[test]
fn varyings_that_differ() {
    let code = "struct Out { float4 p : SV_POSITION; float a : TEXCOORD0; float2 b : TEXCOORD1; half4 c : TEXCOORD2; };
        Out vert() { return (Out)0; }
        float4 frag(
            uint a : TEXCOORD0, //~ varying-mismatch
            float3 b : TEXCOORD1, //~ varying-mismatch
            float2 c : TEXCOORD2,
            float d : TEXCOORD3, //~ unwritten-varying
            float unread : TEXCOORD4) : SV_Target { return a + b.z + c.x + d; }";
    expect(&one_pass(code, ""));
}

#[test]
fn geometry_on_metal() {
    let text = |pragma: &str| {
        let code = format!(
            "#pragma geometry geom {pragma}
            struct P {{ float4 p : SV_POSITION; }};
            [maxvertexcount(1)] void geom(point P p[1], inout PointStream<P> s) {{ s.Append(p[0]); }}
            {VERTEX}\n{FRAGMENT}"
        );
        one_pass(&code, "")
    };
    let options = CheckOptions { platforms: Platform::ALL.into(), ..CheckOptions::default() };
    expect_with(&text("//~ geometry-on-metal"), &options);
    expect_with(&text("\n#pragma exclude_renderers metal"), &options);
    expect(&text(""));
}

#[test]
fn property_types() {
    let properties = r#"_A ("", Color) = (1,1,1,1) _B ("", Cube) = "" {} _C ("", Float) = 1 _D ("", Color) = (1,1,1,1)
        _E ("", Float) = 1 _F ("", 2D) = "" {}"#;
    let declarations = "float _A; //~ property-type\nsampler2D _B; //~ property-type\nfloat4 _C; //~ property-type
        half3 _D; int _E; Texture2D _F;";
    expect(&with_properties(properties, declarations, "return _A + tex2D(_B, 0) + _C + _D.x + _E + _F.Load(0);"));
}

#[test]
fn keywords_that_no_pragma_declares() {
    let properties = r#"[Toggle(RIM)] _Rim ("", Float) = 0 //~ undeclared-keyword
        [Toggle] _Idle ("", Float) = 0 //~ undeclared-keyword
        [KeywordEnum(A, B, C)] _Mode ("", Float) = 0 //~ undeclared-keyword
        [KeywordEnum(None, Some)] _Kind ("", Float) = 0
        [Toggle] _Number ("", Float) = 0
        [Toggle] _ZWrite ("", Float) = 0
        [Toggle(_)] _Box ("", Float) = 0
        [Toggle] _Fine ("", Float) = 0"#;
    let declarations = "#pragma shader_feature _FINE_ON\n#pragma shader_feature _MODE_A _MODE_B\n#pragma shader_feature _KIND_SOME\nfloat _Number;";
    let text = with_properties(properties, declarations, "#if RIM || _MODE_C\nreturn _Number;\n#endif");
    expect(&text.replace("Pass {", "Pass { ZWrite [_ZWrite]"));
}

#[test]
fn a_keyword_may_be_for_another_platform_or_be_skipped() {
    let pragmas = "#ifdef SHADER_API_MOBILE\n#pragma shader_feature _A_ON\n#endif
        #pragma shader_feature _B_ON\n#pragma skip_variants _B_ON";
    expect(&with_properties(
        r#"[Toggle] _A ("", Float) = 0 [Toggle] _B ("", Float) = 0"#,
        pragmas,
        "#if _A_ON || _B_ON\n#endif\nreturn 1;",
    ));
}

#[test]
fn passes_for_rays_or_shader_model_6_are_left_out() {
    let rays = "Pass { HLSLPROGRAM\n#pragma raytracing Hit\n[shader(\"closesthit\")] void Hit() {}\nENDHLSL }";
    let waves = pass("#pragma require WaveBasic\nuint16_t a;");
    let text = shader("", "").replace("SubShader {", &format!("SubShader {{ {waves} }} SubShader {{ {rays}"));
    let coverage = expect(&text).coverage;
    assert_eq!((coverage.passes, coverage.passes_left_out), (1, 2));
}

#[test]
fn misspellings() {
    let pragmas = "#pragma multi_compile_fdwbase //~ misspelt-name\n#pragma taget 3.0 //~ misspelt-name
        #pragma fragmentoption ARB_precision_hint_fastest\n#pragma warning (disable : 3571)\n#pragma something_else";
    let tags = r#"Tags {
        "LightMode" = "FowardBase" //~ misspelt-name
        "RendrType" = "Opaque" //~ misspelt-name
        "Queue" = "Transparant" //~ unknown-option
        "IGNOREPROJECTOR" = "true" "RenderType" = "TreeOpaque" "VRCFallback" = "Toon" }"#;
    expect(&shader(pragmas, "").replace("SubShader {", &format!("SubShader {{ {tags}")));
    expect(&one_pass(&format!("{VERTEX}\n{FRAGMENT}"), "Fallback \"Difuse\" //~ unknown-shader"));
    expect(&one_pass(&format!("{VERTEX}\n{FRAGMENT}"), "Fallback \"Diffuse\""));
}

#[test]
fn a_shadow_that_stays_put() {
    let surface = |options: &str, change: &str| {
        format!(
            "Shader \"T\" {{ SubShader {{ CGPROGRAM\n#pragma surface surf Lambert vertex:vert {options}
            struct Input {{ float3 worldPos; }};
            void vert(inout appdata_full v) {{ {change} }}
            void surf(Input IN, inout SurfaceOutput o) {{ o.Albedo = 1; }}\nENDCG }} Fallback \"Diffuse\" }}"
        )
    };
    expect(&surface("//~ static-shadow", "v.vertex.z += sin(_Time.y);"));
    expect(&surface("addshadow", "v.vertex.z += sin(_Time.y);"));
    expect(&surface("", "v.texcoord.x += _Time.y;"));

    let program = |position: &str, fallback: &str, mark: &str| {
        let code = format!("float4 vert(float4 v : POSITION) : SV_POSITION {{ return {position}; }}\n{FRAGMENT}");
        expect(&one_pass(&code, fallback).replace("vertex vert", &format!("vertex vert {mark}")));
    };
    program("UnityObjectToClipPos(v * 2)", "Fallback \"VertexLit\"", "//~ static-shadow");
    program("UnityObjectToClipPos(v * 2)", "Fallback Off", "");
    program("UnityObjectToClipPos(v) + float4(0, 0, 0.01, 0)", "Fallback \"VertexLit\"", "");
    program("mul(UNITY_MATRIX_P, mul(UNITY_MATRIX_MV, v))", "Fallback \"VertexLit\"", "");
}

#[test]
fn a_variant_budget() {
    let options = CheckOptions { variant_budget: 5, ..CheckOptions::default() };
    expect_with(&shader("#pragma multi_compile A B C //~ variant-budget\n#pragma multi_compile D E", ""), &options);
    expect_with(&shader("#pragma multi_compile A B C\n#pragma shader_feature D E", ""), &options);
}
