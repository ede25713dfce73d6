//! Surface shaders and fixed-function passes: which passes they become, and what is wrong with them.

use std::path::Path;
use std::sync::Arc;

use shadelab_compiler::{Compiler, CompilerOptions, StageKind};
use shadelab_shaderlab::{Pass, PassKind};
use shadelab_source::{Diagnostics, MemoryFiles, Span, Style};

fn load(text: &str) -> (Compiler, Option<shadelab_shaderlab::Shader>, Diagnostics) {
    let compiler = Compiler::new(Arc::new(MemoryFiles::default().with("a.shader", text)), CompilerOptions::default());
    let mut diagnostics = Diagnostics::default();
    let shader = compiler.load(Path::new("a.shader"), Span::NONE, &mut diagnostics);
    (compiler, shader, diagnostics)
}

/// Generates every pass, and compiles it with each of its keyword options in turn. Gives the passes' `LightMode`s and
/// what was reported.
fn compile(text: &str) -> (String, String) {
    let (compiler, shader, mut diagnostics) = load(text);
    let source = shader.iter().flat_map(|shader| &shader.subshaders).flat_map(|subshader| &subshader.passes);
    let passes: Vec<Pass> = source.filter_map(|pass| compiler.generate(pass, &mut diagnostics)).flatten().collect();
    for pass in &passes {
        let PassKind::Program(block) = pass.kind else { panic!("{:?} is no program", pass.kind) };
        let program = compiler.program(block, &pass.settings, &mut diagnostics).unwrap();
        let options = program.pragmas.keyword_sets.iter().flat_map(|set| set.options.iter().skip(1));
        for keywords in options.chain([&Vec::new()]) {
            for stage in StageKind::ALL.into_iter().filter(|&stage| program.pragmas.entry(stage).is_some()) {
                compiler.compile(&program, &program.variant(keywords, &[], false), stage, &mut diagnostics);
            }
        }
    }
    let modes = passes.iter().map(|pass| pass.settings.tags.written_light_mode().map_or("-", |mode| &mode.value));
    let reported = diagnostics.iter().map(|each| {
        let rendered = each.render(&compiler.sources, Style::Plain);
        let words: Vec<_> = rendered.lines().filter(|line| !line.contains(" | ")).collect();
        format!("line {}: {}\n", compiler.sources.locate(each.span).unwrap().line, words.join("\n"))
    });
    (modes.collect::<Vec<_>>().join(" "), reported.collect())
}

/// The pragma is line 2, and `code` starts on line 3.
fn surface(pragma: &str, code: &str) -> String {
    format!("Shader \"A\" {{ SubShader {{ CGPROGRAM\n#pragma surface {pragma}\n{code}\nENDCG }} }}")
}

const PLAIN: &str = "struct Input { float2 uv_MainTex; };
    void surf(Input IN, inout SurfaceOutput o) { o.Albedo = IN.uv_MainTex.x; }";

#[track_caller]
fn check_modes(text: &str, modes: &str) {
    assert_eq!(compile(text), (modes.to_owned(), String::new()));
}

#[track_caller]
fn check_refused(text: &str, line: usize, words: &str) {
    let (_, reported) = compile(text);
    assert!(reported.starts_with(&format!("line {line}: ")) && reported.contains(words), "{reported}");
}

#[test]
fn options_choose_the_passes() {
    for (options, modes) in [
        ("Lambert", "ForwardBase ForwardAdd Deferred Meta"),
        ("BlinnPhong addshadow noforwardadd nometa halfasview nolppv", "ForwardBase Deferred ShadowCaster"),
        ("Lambert alpha:fade nolightmap noambient interpolateview", "ForwardBase ForwardAdd"),
        ("Lambert exclude_path:forward exclude_path:prepass alphatest:_Cut dithercrossfade", "Deferred Meta"),
        ("Lambert decal:add exclude_path:deferred nodynlightmap fullforwardshadows", "ForwardBase ForwardAdd Meta"),
    ] {
        check_modes(&surface(&format!("surf {options}"), PLAIN), modes);
    }
}

#[test]
fn every_input_member_compiles_in_every_pass() {
    let code = "#pragma target 4.0
        struct Input {
            float2 uv_A, uv2_A, uv3_B, uv4_B; float4 tint : COLOR; float face : VFACE; float4 screenPos;
            float3 viewDir, worldPos, worldRefl, worldNormal, own; float2x2 turn; int index; INTERNAL_DATA
        };
        void move(inout appdata_full v, out Input o) { o = (Input)1; }
        void tint(Input IN, SurfaceOutputStandard o, inout fixed4 c) { c *= IN.tint; }
        void pack(Input IN, SurfaceOutputStandard o, inout half4 a, inout half4 b, inout half4 c, inout half4 d) { d = a; }
        void surf(Input IN, inout SurfaceOutputStandard o) {
            o.Normal = IN.viewDir + IN.worldPos + IN.own + IN.screenPos.xyz * IN.face * IN.index;
            o.Albedo = WorldNormalVector(IN, o.Normal) + WorldReflectionVector(IN, o.Normal);
            o.Alpha = dot(mul(IN.turn, IN.uv_A + IN.uv2_A), IN.uv3_B + IN.uv4_B);
        }";
    let pragma = "surf Standard vertex:move finalcolor:tint finalgbuffer:pack addshadow";
    check_modes(&surface(pragma, code), "ForwardBase ForwardAdd Deferred ShadowCaster Meta");
}

#[test]
fn each_form_of_lighting_function_is_called() {
    let gi = "void LightingOwn_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) {}";
    let targets = "out half4 a, out half4 b, out half4 c) { a = b = c = 0; return 0; }";
    for (functions, modes) in [
        ("half4 LightingOwn(SurfaceOutput s, half3 l, half a) { return a; }".to_owned(), "ForwardBase"),
        ("half4 LightingOwn(SurfaceOutput s, half3 l, half3 v, half a) { return a; }".to_owned(), "ForwardBase"),
        (format!("{gi} half4 LightingOwn(SurfaceOutput s, UnityGI gi) {{ return 1; }}"), "ForwardBase"),
        (format!("{gi} half4 LightingOwn(inout SurfaceOutput s, half3 v, UnityGI gi) {{ return 1; }}"), "ForwardBase"),
        (format!("half4 LightingOwn_Deferred(SurfaceOutput s, UnityGI gi, {targets}"), "Deferred"),
        (format!("{gi} half4 LightingOwn_Deferred(SurfaceOutput s, half3 v, UnityGI gi, {targets}"), "Deferred"),
    ] {
        check_modes(&surface("surf Own noforwardadd nometa", &format!("{PLAIN}\n{functions}")), modes);
    }
}

#[test]
fn tessellation_takes_the_authors_vertex() {
    let code = format!(
        "{PLAIN}
        struct Corner {{ float4 vertex : POSITION; float3 normal : NORMAL; float2 texcoord : TEXCOORD0; }};
        float _Phong;
        float4 split(Corner a, Corner b, Corner c) {{ return distance(a.vertex, b.vertex); }}
        void move(inout Corner v) {{ v.vertex.xyz += v.normal; }}"
    );
    let pragma = "surf Lambert tessellate:split tessphong:_Phong vertex:move nolightmap noforwardadd";
    check_modes(&surface(pragma, &code), "ForwardBase Deferred");
}

#[test]
fn what_is_not_read_may_be_anything() {
    let code = "float4 _MainTex_ST;
        struct Input { float2 uv_MainTex; float4 worldPos; float3 worldNormal; };
        void surf(Input IN, inout SurfaceOutput o) {
            float3 unused = IN.uv_MainTex.x + IN.worldPos.x + IN.worldNormal;
            o.Normal = float3(0, 0, 1);
        }";
    check_modes(&surface("surf Lambert exclude_path:forward nometa", code), "Deferred");
}

#[test]
fn a_redefined_transform_gives_longer_coordinates() {
    let code = "#undef TRANSFORM_TEX
        #define TRANSFORM_TEX(uv, name) (uv * name##_ST)
        struct Input { float4 uv_A; };
        void surf(Input IN, inout SurfaceOutput o) { o.Albedo = IN.uv_A.w; }";
    check_modes(&surface("surf Lambert exclude_path:forward nometa", code), "Deferred");
}

#[test]
fn mistakes_point_at_the_authors_line() {
    let reading = |members: &str, body: &str| {
        format!("struct Input {{ {members} }};\nvoid surf(Input IN, inout SurfaceOutput o) {{ {body} }}")
    };
    let with = |more: &str| format!("{PLAIN}\n{more}");
    let many = reading("float4 a[7];", "o.Albedo = IN.a[0].x;")
        + "\nvoid move(inout appdata_full v, out Input o) { o = (Input)0; }";
    let bare = with("struct V { float4 vertex : POSITION; float3 normal : NORMAL; };\nvoid move(inout V v) {}");
    for (pragma, code, line, words) in [
        ("surf", with(""), 2, "a lighting model"),
        ("serf Lambert", with(""), 2, "did you mean `surf`"),
        ("surf Lambart", with(""), 2, "did you mean `Lambert`"),
        ("surf Lambert addshadows", with(""), 2, "did you mean `addshadow`"),
        ("surf Standard", with(""), 2, "inout SurfaceOutputStandard"),
        ("surf Lambert vertex:move", with(""), 2, "no vertex function `move`"),
        ("surf Lambert vertex:move", with("void move(float x) {}"), 5, "inout appdata_full v"),
        ("surf Lambert vertex:move", bare, 2, "`V` has no `texcoord`"),
        ("surf Lambert vertex:move", many, 2, "#pragma target 3.0"),
        ("surf Own", with("half4 LightingOwn(SurfaceOutput s, UnityGI gi) { return 1; }"), 2, "LightingOwn_GI"),
        ("surf Own", with("half4 LightingOwn(SurfaceOutput s) { return 1; }"), 5, "lightDir"),
        ("surf Lambert", with("float4 _MainTex_ST;"), 5, "remove this declaration"),
        ("surf Lambert alphatest:_Cut", with("float _Cut;"), 5, "remove this declaration"),
        ("surf Lambert", reading("float4 worldPos;", "o.Albedo = IN.worldPos.x;"), 3, "declare it `float3`"),
        ("surf Lambert", reading("float3 worldRefl;", "o.Normal = IN.worldRefl;"), 3, "INTERNAL_DATA"),
        (
            "surf Lambert",
            reading("float x;", "o.Normal = 1; o.Albedo = WorldNormalVector(IN, o.Normal);"),
            3,
            "INTERNAL_DATA",
        ),
        ("surf Lambert", reading("float x;", "o.Albedo = IN.y;"), 4, "`y`"),
    ] {
        check_refused(&surface(pragma, &code), line, words);
    }
    check_refused("Shader \"A\" { SubShader {\nCGPROGRAM\n#pragma vertex vert\nENDCG } }", 2, "belongs in a `Pass");
}

#[test]
fn fixed_function_passes_compile() {
    let text = r#"Shader "A" { Properties { _Sky ("", Cube) = "" {} }
        CGINCLUDE #error only programs see this
        ENDCG
        SubShader {
            Pass { ColorMask 0 }
            Pass { Lighting [_Lit] SeparateSpecular [_Apart] Material { Specular [_Color] Shininess [_Color] } }
            Pass { BindChannels { Bind "Normal", texcoord } SetTexture [_Sky] { combine texture } Fog { Mode Exp2 } }
            Pass { Tags { "LightMode" = "VertexLM" } Lighting On SetTexture [unity_Lightmap] { matrix [unity_LightmapMatrix] } }
        } }"#;
    check_modes(text, "- Vertex - VertexLM");
    let pass = |commands| format!("Shader \"A\" {{ SubShader {{ Pass {{\n{commands} }} }} }}");
    check_refused(&pass("SetTexture [_A] { combine texture dot3 primary }"), 2, "since version 5.0");
    check_refused(&pass("BindChannels { Bind \"Colour\", color }"), 2, "did you mean `Color`");
}

#[test]
fn an_expanded_shader_has_only_programs_and_keeps_the_rest() {
    let text = format!(
        "Shader \"A\" {{ // Kept.\nCGINCLUDE\n{PLAIN}\nENDCG
        SubShader {{ LOD 300 CGPROGRAM\n#pragma surface surf Lambert noforwardadd nolightmap // Also kept.\nENDCG }}
        SubShader {{ Lighting On Pass {{ Name \"OLD\" Cull Off Color (1, 0, 0, 1) }} Pass {{}} }}
        Fallback \"Diffuse\" }}"
    );
    let expand = |text: &str| {
        let (compiler, shader, mut diagnostics) = load(text);
        compiler.expand(&shader.unwrap(), &mut diagnostics).unwrap()
    };
    let expanded = expand(&text);
    check_modes(&expanded, "ForwardBase Deferred Vertex Vertex");
    for kept in ["// Kept.", "// Also kept.", "LOD 300", "Name \"OLD\" Cull Off", "Fallback \"Diffuse\""] {
        assert!(expanded.contains(kept), "{kept} is not in {expanded}");
    }
    assert!(!expanded.contains("Lighting On"));
    assert_eq!(expand(&expanded), expanded);
}

#[test]
fn a_surface_shader_with_too_many_keywords_is_refused() {
    let keywords: String = (0..5000).map(|number| format!(" K{number}")).collect();
    let code = format!("#pragma multi_compile{keywords}\n{PLAIN}");
    check_refused(&surface("surf Lambert", &code), 3, "more than 4096 keywords");
}

#[test]
fn additive_lights_are_not_instanced_whatever_the_author_declares() {
    for pragma in ["", "#pragma multi_compile_instancing"] {
        let (compiler, shader, mut diagnostics) = load(&surface("surf Lambert", &format!("{pragma}\n{PLAIN}")));
        let passes = compiler.generate(&shader.unwrap().subshaders[0].passes[0], &mut diagnostics).unwrap();
        let is_instanced = |pass: &Pass| {
            let program = compiler.program(pass.block().unwrap(), &pass.settings, &mut Diagnostics::default()).unwrap();
            program.pragmas.keywords().any(|keyword| keyword.as_str() == "INSTANCING_ON")
        };
        assert_eq!([&passes[0], &passes[1]].map(is_instanced), [true, false], "{pragma}");
    }
}
