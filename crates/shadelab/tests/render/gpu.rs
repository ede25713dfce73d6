//! What wgpu lacks, and the GPU device makes up for. Like every scene here, these are drawn on both devices.

use shadelab::{Code, Diagnostics, Options};

use crate::fixture::*;

/// A quad whose triangles go through a geometry function that runs `each` for a vertex `o`.
fn through_geometry(setup: Setup, members: &str, each: &str, color: &str) -> Setup {
    let shader = format!(
        "SubShader {{ Pass {{ CGPROGRAM\n#pragma vertex vert\n#pragma geometry geom\n#pragma fragment frag
        sampler2D _Drawn;
        struct V {{ float4 at : SV_POSITION; float4 color : COLOR; {members} }};
        V vert(float4 v : POSITION) {{ V o = (V)0; o.at = UnityObjectToClipPos(v); return o; }}
        [maxvertexcount(3)] void geom(triangle V corners[3], uint id : SV_PrimitiveID, inout TriangleStream<V> stream) {{
            for (int i = 0; i < 3; i++) {{ V o = corners[i]; {each} stream.Append(o); }}
        }}
        float4 frag(float4 at : SV_POSITION, float4 color : COLOR) : SV_Target {{ return {color}; }}
        ENDCG }} }}"
    );
    setup.quad_with(&shader, "")
}

#[test]
fn a_shader_may_declare_more_textures_than_a_gpu_can_bind() {
    let each = |line: fn(usize) -> String| (0..150).map(line).collect::<String>();
    let properties = each(|n| {
        format!("_On{n} (\"\", Float) = 0 _Map{n} (\"\", 2D) = \"white\" {{}} _Mask{n} (\"\", 2D) = \"white\" {{}}\n")
    });
    let declarations = each(|n| format!("float _On{n}; sampler2D _Map{n}, _Mask{n};\n"));
    let body = each(|n| format!("if (_On{n}) c *= tex2D(_Map{n}, uv); c *= tex2D(_Mask{n}, uv);\n"));
    let pass = pass_with("", &declarations, &format!("float4 c = 1; {body} return c;"));
    let keys = each(|n| format!("properties._Map{n} = '{}.png'\n", if n == 77 { "green" } else { "red" }));
    let setup = Setup::new().png("green.png", 2, &[GREEN; 4]).png("red.png", 2, &[RED; 4]);
    let shader = format!("Properties {{ {properties} }} SubShader {{ {pass} }}");
    assert_eq!(setup.quad_with(&shader, &format!("{keys}properties._On77 = 1")).color(), GREEN);
}

#[test]
fn each_material_keeps_its_own_switch_however_many_there_are() {
    let pass =
        pass_with("", "float _Level;", "if (_Level > 0) return float4(_Level / 255, uv.x > 2, 0, 1); return uv.xyxy;");
    let shader = format!("Shader \"A\" {{ Properties {{ _Level (\"\", Float) = 0 }} SubShader {{ {pass} }} }}");
    let setup = (0..24).fold(Setup::new().top("size = [24, 1]").file("a.shader", shader), |setup, n| {
        setup.object(&format!(
            "mesh = 'quad'\nshader = 'a.shader'\nposition = [{}, 0, 0]\nproperties._Level = {}",
            n as f32 - 11.5,
            10 * n + 10
        ))
    });
    assert_eq!(setup.pixels(), Vec::from_iter((0..24).map(|n| [10 * n + 10, 0, 0, 255])));
}

#[test]
fn draws_go_on_in_order_when_their_uniforms_fill_the_buffer() {
    // 200 draws of 60 KiB each.
    let pass =
        pass_with("Blend One One", "float4 _Big[3840];", "return float4(1.0 / 255, 0, 0, 0) + _Big[(int)pixel.x];");
    let setup =
        Setup::new().file("a.shader", format!("Shader \"A\" {{ SubShader {{ {pass} }} }}")).camera("hdr = false");
    assert_eq!(
        (0..200).fold(setup, |setup, _| setup.object("mesh = 'quad'\nshader = 'a.shader'")).color(),
        [200, 0, 0, 255]
    );
}

#[test]
fn uniforms_may_be_more_than_a_uniform_buffer_holds() {
    let setup = Setup::new().top("globals = { _First = [[1, 0, 0, 1]], _Second = [[0, 1, 0, 0]] }");
    let setup = setup.showing("", "float4 _First[4000], _Second[4000];", "_First[(int)uv.x] + _Second[(int)uv.y]", "");
    assert_eq!(setup.color(), [255, 255, 0, 255]);
}

#[test]
fn a_texture_mirrors_once() {
    let keys = "properties._Tex = { file = 'a.png', wrap = 'mirror_once', filter = 'point' }";
    let setup = Setup::new().top("size = [8, 1]").png("a.png", 2, &[RED, GREEN]);
    let setup = setup.showing(
        "_Tex (\"\", 2D) = \"\" {}",
        "sampler2D _Tex;",
        "tex2D(_Tex, float2(pixel.x / 2 - 2, 0))",
        &format!("{keys}\nscale = [8, 1, 1]"),
    );
    assert_eq!(setup.pixels(), [GREEN, GREEN, GREEN, RED, RED, GREEN, GREEN, GREEN]);
}

#[test]
fn with_one_sample_alpha_to_coverage_keeps_all_or_nothing() {
    let shader = format!(
        "SubShader {{ {} }}",
        pass_with("AlphaToMask On ColorMask RGB", "", "return float4(1, 0, 0, pixel.x < 1 ? 0.4 : 0.6);")
    );
    assert_eq!(Setup::new().quad_with(&shader, "").pixels(), [BLACK, RED, BLACK, RED]);
}

#[test]
fn with_msaa_a_pass_after_a_grab_may_be_the_first_to_use_the_stencil() {
    let marking =
        format!("Tags {{ \"Queue\" = \"Transparent\" }} GrabPass {{ }} {}", pass("Stencil { Ref 1 Pass Replace }"));
    let over_a_wall = |z| {
        let wall = Setup::new().top("msaa = 4").quad(&pass(""), [0.0, 1.0, 0.0, 1.0], 0.0);
        wall.quad(&marking, [1.0, 0.0, 0.0, 1.0], z).color()
    };
    // The wall's depth outlasts the grab.
    assert_eq!([over_a_wall(-1.0), over_a_wall(1.0)], [RED, GREEN]);
}

#[test]
fn depth_can_be_filtered() {
    // An orthographic camera's depth is linear: 1 at the near plane, 0 at the far one.
    let wall = "mesh = 'quad'\nposition = [-0.5, 0, 0]";
    let declarations = "Texture2D _CameraDepthTexture; SamplerState linear_clamp_sampler;";
    let pass = pass_with(
        "ZTest Always",
        declarations,
        "return float4(_CameraDepthTexture.Sample(linear_clamp_sampler, 0.5).rrr, 1);",
    );
    let shader = format!("SubShader {{ Tags {{ \"Queue\" = \"Transparent\" }} {pass} }}");
    assert_rgb(Setup::new().camera("near = 5\nfar = 30").object(wall).quad_with(&shader, "").color(), [0.4; 3], 1.0);
}

#[test]
fn a_geometry_stage_reads_what_the_gpu_has_drawn() {
    let camera = "camera = { position = [0, 50, 0], background = [0, 1, 0, 1] }";
    let setup = Setup::new().top(&format!("render_texture = [{{ name = 'drawn', size = [4, 4], {camera} }}]"));
    let setup = setup.top("globals._Drawn = { render_texture = 'drawn' }");
    assert_eq!(through_geometry(setup, "", "o.color = tex2Dlod(_Drawn, 0.5);", "color").color(), GREEN);
}

#[test]
fn distances_from_a_geometry_stage_clip_and_cull() {
    let drawn = |members, each| through_geometry(Setup::new(), members, each, "float4(1, 0, 0, 1)").pixels();
    assert_eq!(drawn("float d : SV_ClipDistance0;", "o.d = o.at.x;"), [BLACK, RED, BLACK, RED]);
    assert_eq!(drawn("float d : SV_CullDistance0;", "o.d = i - 1.5;"), [RED; 4]);
    assert_eq!(drawn("float d : SV_CullDistance0;", "o.d = i - 2.5;"), [BLACK; 4]);
}

#[test]
fn a_frame_that_is_started_ahead_is_the_one_that_is_read() {
    let setup = Setup::new().showing("", "", "float4(_Time.y / 255, 0, 0, 1)", "");
    for options in [Options::default(), on_gpu()] {
        let (session, diagnostics) = (setup.session(options), &mut Diagnostics::default());
        let scene = session.open("scene.toml".as_ref(), &Default::default(), diagnostics).unwrap();
        let mut renderer = session.renderer(&scene, diagnostics).unwrap();
        // The third is not the one that was announced.
        for (time, next) in [(10, Some(20.0)), (20, Some(30.0)), (99, Some(40.0)), (40, None), (50, None)] {
            assert_eq!(
                renderer.draw_before(f32::from(time), next, diagnostics).unwrap().pixel(0, 0),
                [time, 0, 0, 255]
            );
        }
    }
}

#[test]
fn the_loop_that_does_not_end_is_named_in_any_frame_and_stage() {
    // Each has a loop that ends, inside or round the one that does not from the second frame on.
    let (endless, ending) = ("while (x > 0 && _Time.y > 0)", "for (int n = 0; n < 3 + _Time.y; n++)");
    for (outer, inner, line) in [(endless, ending, 3), (ending, endless, 4)] {
        for (in_vertex, in_fragment) in [("run(v.w)", "1"), ("1", "run(at.x)")] {
            let shader = format!(
                "SubShader {{ Pass {{ CGPROGRAM
                float run(float x) {{
                    {outer}
                        {inner} x = sin(x) + 2;
                    return x;
                }}\n#pragma vertex vert\n#pragma fragment frag
                float4 vert(float4 v : POSITION) : SV_POSITION {{ return UnityObjectToClipPos(v) * {in_vertex}; }}
                float4 frag(float4 at : SV_POSITION) : SV_Target {{ return {in_fragment}; }}
                ENDCG }} }}"
            );
            for options in [Options::default(), on_gpu()] {
                let (session, found) =
                    (Setup::new().quad_with(&shader, "").session(options), &mut Diagnostics::default());
                let scene = session.open("scene.toml".as_ref(), &Default::default(), found).unwrap();
                let mut renderer = session.renderer(&scene, found).unwrap();
                assert!(renderer.draw(0.0, found).is_some() && renderer.draw(1.0, found).is_none(), "{shader}");
                let error = found.iter().find(|own| own.code == Code::EndlessLoop).unwrap();
                assert_eq!(session.sources().locate(error.span).unwrap().line, line, "{shader}");
            }
        }
    }
}

#[test]
fn a_long_loop_that_ends_runs_to_its_end() {
    let body =
        "uint sum = 0; for (uint n = 0; n < 30000 + _Time.y; n++) sum += n & 1; return float4(sum == 15000, 0, 0, 1);";
    assert_eq!(Setup::new().quad_with(&format!("SubShader {{ {} }}", pass_with("", "", body)), "").color(), RED);
}

#[test]
fn past_a_limit_of_the_adapter_there_is_an_error_and_no_picture() {
    // No GPU passes so many vectors between stages.
    let each = |line: fn(usize) -> String| (0..100).map(line).collect::<String>();
    let (members, sets, sum) =
        (each(|n| format!("float v{n} : V{n};")), each(|n| format!("o.v{n} = v.x;")), each(|n| format!("+ i.v{n}")));
    let shader = format!(
        "SubShader {{ Pass {{ CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n#pragma target 5.0
        struct V {{ float4 at : SV_POSITION; {members} }};
        V vert(float4 v : POSITION) {{ V o; o.at = UnityObjectToClipPos(v); {sets} return o; }}
        float4 frag(V i) : SV_Target {{ return {sum}; }}
        ENDCG }} }}"
    );
    let error = Setup::new().quad_with(&shader, "").draw_with(on_gpu()).unwrap_err();
    assert!(
        error.contains("cannot draw this") && error.contains("0.shader:7") && error.contains("--backend cpu"),
        "{error}"
    );
}
