//! Surface shaders on a quad that faces the camera: its tangent is +X, its bitangent +Y and its normal -Z.

use std::sync::Arc;

use shadelab::{Diagnostics, MemoryFiles, Options, Session};

use crate::fixture::{BLACK, BLUE, GREEN, Pixel, RED, Setup, WHITE};

/// What follows a shader's name.
fn surface(options: &str, members: &str, declarations: &str, body: &str) -> String {
    format!(
        "SubShader {{ CGPROGRAM\n#pragma surface surf {options}\nstruct Input {{\n{members}\n}};\n{declarations}
        void surf(Input IN, inout SurfaceOutput o) {{\n{body}\n}}\nENDCG }}"
    )
}

/// One pixel in the middle of the quad, with an ambient light of 0.4.
fn setup() -> Setup {
    Setup::new().top("size = [1, 1]\nenvironment.ambient = [0.4, 0.4, 0.4]")
}

/// What `expand` makes of the shader must look the same.
#[track_caller]
pub fn color_of(setup: Setup, shader: &str, keys: &str) -> Pixel {
    let files = MemoryFiles::default().with("a.shader", format!("Shader \"A\" {{ {shader} }}"));
    let session = Session::new(Arc::new(files), Options::default()).unwrap();
    let color = setup.clone().quad_with(shader, keys).color();
    let expanded = session.expand("a.shader".as_ref(), &mut Diagnostics::default()).unwrap();
    let object = format!("mesh = 'quad'\nshader = 'expanded.shader'\n{keys}");
    assert_eq!(setup.file("expanded.shader", expanded).object(&object).color(), color);
    color
}

#[track_caller]
fn emitting(members: &str, body: &str) -> Pixel {
    color_of(setup(), &surface("Lambert", members, "", body), "")
}

#[test]
fn albedo_takes_ambient_light_and_emission_is_added() {
    let own = "half4 LightingOwn(SurfaceOutput s, half3 light, half atten) { return half4(0, 0, 0.2 * atten, 0); }";
    let body = "o.Albedo = float3(1, 0.5, 0); o.Emission = float3(0.2, 0, 0);";
    let color = |options| color_of(setup(), &surface(options, "float x;", own, body), "");
    assert_eq!(color("Lambert noambient"), [51, 0, 0, 255]);
    // The includes go between gamma and linear by an approximation.
    for (found, expected) in [(color("Lambert"), [153, 51, 0, 255]), (color("Own"), [153, 51, 51, 255])] {
        assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1), "{found:?}");
    }
}

#[test]
fn inputs_are_in_world_space() {
    assert_eq!(emitting("float3 worldNormal;", "o.Emission = -IN.worldNormal;"), BLUE);
    assert_eq!(emitting("float3 viewDir;", "o.Emission = -IN.viewDir;"), BLUE);
    assert_eq!(emitting("float3 worldRefl;", "o.Emission = -normalize(IN.worldRefl);"), BLUE);
    assert_eq!(emitting("float3 worldPos;", "o.Emission = IN.worldPos + 0.2;"), [51, 51, 51, 255]);
    assert_eq!(
        emitting("float4 screenPos;", "o.Emission.rg = IN.screenPos.xy / IN.screenPos.w * 0.4;"),
        [51, 51, 0, 255]
    );
    assert_eq!(emitting("float4 paint : COLOR; float face : VFACE;", "o.Emission = IN.paint * IN.face;"), WHITE);
}

#[test]
fn writing_the_normal_moves_to_tangent_space() {
    let tilt = "o.Normal = float3(0.6, 0, 0.8);";
    assert_eq!(emitting("float3 viewDir;", &format!("{tilt} o.Emission = IN.viewDir;")), BLUE);
    let normal = format!("{tilt} o.Emission = WorldNormalVector(IN, o.Normal) * float3(1, 1, -1);");
    assert_eq!(emitting("float3 worldNormal; INTERNAL_DATA", &normal), [153, 0, 204, 255]);
    // (0, 0, 1) mirrored in (0.6, 0, -0.8) is (0.96, 0, -0.28).
    let mirrored = format!("{tilt} o.Emission = WorldReflectionVector(IN, o.Normal) * float3(1, 1, -1);");
    assert_eq!(emitting("float3 worldRefl; INTERNAL_DATA", &mirrored), [245, 0, 71, 255]);
    let show = "half4 LightingShow(SurfaceOutput s, half3 l, half a) { return half4(s.Normal * float3(1, 1, -1), 1); }";
    let lit = surface("Show", "float x;", show, "o.Normal = float3(0, 3, 4);");
    assert_eq!(color_of(setup(), &lit, ""), [0, 153, 204, 255]);
}

#[test]
fn coordinates_are_tiled_and_the_vertex_function_fills_the_rest() {
    let vertex =
        "sampler2D _A; void fill(inout appdata_full v, out Input o) { o = (Input)0; o.own = 0.8; v.texcoord.x = 0; }";
    let shader =
        surface("Lambert vertex:fill", "float own; float2 uv_A;", vertex, "o.Emission = float3(IN.uv_A, IN.own);");
    let keys = "properties._A = { file = 'a.png', tiling = [1, 0.4], offset = [0.2, 0.2] }";
    let shader = format!("Properties {{ _A (\"\", 2D) = \"\" {{}} }} {shader}");
    assert_eq!(color_of(setup().png("a.png", 1, &[RED]), &shader, keys), [51, 102, 204, 255]);
}

#[test]
fn alpha_options_blend_or_clip() {
    let over_blue = |options, keys| {
        let shader = surface(options, "float x;", "", "o.Emission = float3(1, 0, 0); o.Alpha = 0.2;");
        color_of(setup().camera("background = [0, 0, 1, 1]"), &shader, keys)
    };
    assert_eq!(over_blue("Lambert", ""), RED);
    assert_eq!(over_blue("Lambert keepalpha", ""), [255, 0, 0, 51]);
    assert_eq!(over_blue("Lambert alpha", ""), [51, 0, 204, 255]);
    assert_eq!(over_blue("Lambert alpha:premul", ""), [255, 0, 204, 255]);
    assert_eq!(over_blue("Lambert decal:add", ""), [255, 0, 255, 255]);
    assert_eq!(over_blue("Lambert alphatest:_Cut", "properties._Cut = 0.1"), RED);
    assert_eq!(over_blue("Lambert alphatest:_Cut", "properties._Cut = 0.3"), BLUE);
}

#[test]
fn the_final_color_function_has_the_last_word() {
    let function = "void last(Input IN, SurfaceOutput o, inout fixed4 c) { c.rgb = c.grb * -IN.worldNormal.z; }";
    let shader = surface("Lambert finalcolor:last", "float3 worldNormal;", function, "o.Emission.r = 1;");
    assert_eq!(color_of(setup(), &shader, ""), GREEN);
}

/// With the idle keywords there are too many variants to analyse them all.
#[test]
fn keywords_decide_what_is_read_and_written() {
    let members = "float3 viewDir;\n#if defined(A) && !defined(B)\nfloat4 paint : COLOR;\n#endif";
    let body = "#if defined(C) && defined(D)\no.Normal = float3(0, 0, 1);\n#endif
        o.Emission.b = IN.viewDir.z;
        #if defined(A) && !defined(B)\no.Emission.r = IN.paint.r;\n#endif";
    for idle in [0, 12] {
        let names = ["A", "B", "C"].map(str::to_owned).into_iter().chain((0..idle).map(|n| format!("IDLE{n}")));
        let pragmas: String = names.map(|name| format!("#pragma shader_feature {name}\n")).collect();
        let shader = surface("Lambert", members, &format!("{pragmas}#pragma multi_compile_fragment E D F"), body);
        for (keywords, expected) in [
            ("", BLACK),
            ("'A'", RED),
            ("'A', 'B', 'C'", BLACK),
            ("'C', 'D'", BLUE),
            ("'A', 'C', 'D'", [255, 0, 255, 255]),
        ] {
            assert_eq!(color_of(setup(), &shader, &format!("keywords = [{keywords}]")), expected, "{keywords}");
        }
    }
}

#[test]
fn a_surface_of_the_author_s_own_may_hold_a_sampler() {
    let shader = "SubShader { CGPROGRAM\n#pragma surface surf Own noambient
        struct Input { float x; };
        struct Own { float3 Albedo; sampler2D map; float3 Normal; float3 Emission; float Alpha; };
        half4 LightingOwn(Own s, half3 light, half atten) { return 0; }
        void surf(Input i, inout Own o) { o.Emission = float3(0, 1, 0); }\nENDCG }";
    assert_eq!(color_of(setup(), shader, ""), GREEN);
}
