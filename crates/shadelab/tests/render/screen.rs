//! Replacement shaders, image effects, render textures, projectors, stereo, instances and lightmaps.

use crate::fixture::*;

const OPAQUE_RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

fn shader(body: &str) -> String {
    format!("Shader \"Own\" {{ {body} }}")
}

/// A shader with a pass for each expression of `source`, the texel of `_MainTex`.
fn filter(expressions: &[&str]) -> String {
    let pass =
        |each| pass_with("", "sampler2D _MainTex;", &format!("float4 source = tex2D(_MainTex, uv); return {each};"));
    shader(&format!("SubShader {{ {} }}", expressions.iter().map(pass).collect::<String>()))
}

fn showing_texture(setup: Setup, keys: &str) -> Setup {
    let texture = "properties._Drawn = { render_texture = 'drawn', filter = 'point' }";
    let top = format!("[[render_texture]]\nname = 'drawn'\nsize = [2, 2]\n{keys}");
    setup.top(&top).showing("", "sampler2D _Drawn;", "float4(tex2D(_Drawn, uv).rgb, 1)", texture)
}

fn custom(body: &str) -> String {
    shader(&format!(
        "SubShader {{ Pass {{ CGPROGRAM\n#include \"UnityCustomRenderTexture.cginc\"
        #pragma vertex CustomRenderTextureVertexShader\n#pragma fragment frag
        float4 frag(v2f_customrendertexture i) : SV_Target {{ return {body}; }}\nENDCG }} {} }}",
        pass("")
    ))
}

/// A pass with all the macros for instancing and stereo.
fn thorough(declarations: &str, expression: &str) -> String {
    format!(
        "SubShader {{ Pass {{ CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n#pragma multi_compile_instancing
        #include \"UnityCG.cginc\"\n{declarations}
        struct Pixel {{ float4 at : SV_POSITION; float2 uv : TEXCOORD0; UNITY_VERTEX_INPUT_INSTANCE_ID UNITY_VERTEX_OUTPUT_STEREO }};
        Pixel vert(appdata_base v) {{
            Pixel o; UNITY_SETUP_INSTANCE_ID(v); UNITY_TRANSFER_INSTANCE_ID(v, o); UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
            o.at = UnityObjectToClipPos(v.vertex); o.uv = v.texcoord; return o;
        }}
        float4 frag(Pixel i) : SV_Target {{
            UNITY_SETUP_INSTANCE_ID(i); UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i); return {expression};
        }}\nENDCG }} }}"
    )
}

#[test]
fn a_replacement_takes_the_subshader_of_an_objects_tag_and_its_materials_values() {
    let tagged =
        |kind: &str, body| format!("SubShader {{ Tags {{ \"Kind\" = \"{kind}\" }} {} }}", pass_with("", "", body));
    let replacement = shader(&(tagged("A", "return _Color.grba;") + &tagged("B", "return _Color.gbra;")));
    let seen = |tag: &str, kind: &str, keys: &str| {
        Setup::new()
            .file("r.shader", replacement.clone())
            .camera(&format!("replacement = {{ shader = 'r.shader', tag = '{tag}' }}"))
            .quad_with(&tagged(kind, "return _Color;"), &format!("properties._Color = [1, 0, 0, 1]\n{keys}"))
            .color()
    };
    assert_eq!([seen("Kind", "A", ""), seen("Kind", "B", ""), seen("Kind", "C", "")], [GREEN, BLUE, BLACK]);
    assert_eq!([seen("", "C", ""), seen("Other", "A", ""), seen("Kind", "C", "tags.Kind = 'B'")], [GREEN, BLACK, BLUE]);
}

#[test]
fn effects_run_in_order_on_an_upright_picture_that_keeps_high_values() {
    let setup = Setup::new()
        .showing("", "", "float4(uv > 0.5 ? 2 : 0, 0, 1)", "")
        .file("f.shader", filter(&["source + float4(0.4, 0.4, 0.4, 0)", "source * float4(0.25, 0.25, 0.5, 1)"]));
    let with = |effects: &str| setup.clone().camera(&format!("effects = [{effects}]")).pixels();
    let (add, scale) = ("{ shader = 'f.shader', pass = 0 }", "{ shader = 'f.shader', pass = 1 }");
    // (2 + 0.8) / 4 and 0.8 / 4.
    let wanted = [[51, 178, 102, 255], [178, 178, 102, 255], [51, 51, 102, 255], [178, 51, 102, 255]];
    let found = with(&format!("{add}, {add}, {scale}"));
    assert!(found.as_flattened().iter().zip(wanted.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 1), "{found:?}");
    // With no pass named, each reads the same source, and the last one stays.
    assert_eq!(with("{ shader = 'f.shader' }"), with(scale));
    assert!(setup.camera("effects = [{ shader = 'f.shader', pass = 2 }]").error().contains("has no pass 2"));
}

#[test]
fn an_effect_can_read_the_cameras_depth() {
    // The quad is half way to the far plane.
    let depth =
        pass_with("", "sampler2D _CameraDepthTexture;", "return float4(tex2D(_CameraDepthTexture, uv).rrr * 0.8, 1);");
    let setup = Setup::new().file("f.shader", shader(&format!("SubShader {{ {depth} }}"))).object("mesh = 'quad'");
    assert_eq!(setup.camera("near = 0\nfar = 20\neffects = [{ shader = 'f.shader' }]").color(), [102, 102, 102, 255]);
}

#[test]
fn a_second_camera_draws_an_upright_texture() {
    let far_away = Setup::new().showing("", "", "float4(uv > 0.5, 0, 1)", "position = [50, 0, 0]");
    let setup = showing_texture(far_away, "camera = { position = [50, 0, -1], orthographic_size = 0.5 }");
    assert_eq!(setup.pixels(), [GREEN, [255, 255, 0, 255], BLACK, RED]);
}

#[test]
fn a_custom_render_texture_runs_its_first_pass_over_the_whole() {
    let setup =
        Setup::new().file("c.shader", custom("float4(i.globalTexcoord.xy > 0.5, _CustomRenderTextureWidth != 2, 1)"));
    assert_eq!(showing_texture(setup, "shader = 'c.shader'").pixels(), [GREEN, [255, 255, 0, 255], BLACK, RED]);
}

#[test]
fn each_update_builds_on_the_one_before() {
    let setup = Setup::new()
        .file("c.shader", custom("tex2D(_SelfTexture2D, i.localTexcoord.xy) + float4(0.125, 0, 0, 0)"))
        .file("f.shader", filter(&["source + float4(0, 0.2, 0, 0)", "source * 2"]));
    let after = |keys: &str| showing_texture(setup.clone(), &format!("format = 'float'\n{keys}")).color();
    // Two updates to warm up, and the frame's own.
    assert_eq!(
        after("shader = 'c.shader'\ndouble_buffered = true\nwarm_up = 2\ninitial_color = [0, 0, 1]"),
        [96, 0, 255, 255]
    );
    assert_eq!(after("shader = 'c.shader'\ndouble_buffered = true\ninitial.shader = 'f.shader'"), [32, 51, 0, 255]);
    assert_eq!(after("shader = 'c.shader'\nwarm_up = 2"), [32, 0, 0, 255]);
    // (0.2 * 2) + 0.2.
    assert_eq!(after("shader = 'f.shader'\ndouble_buffered = true\npasses = [0, 1, 0]"), [0, 153, 0, 255]);
}

#[test]
fn a_projector_maps_its_frustum_to_the_unit_square_and_skips_what_ignores_it() {
    let projected = "SubShader { Pass { ZWrite Off CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag
        float4x4 unity_Projector, unity_ProjectorClip;
        float4 vert(float4 v : POSITION, out float4 at : TEXCOORD0) : SV_POSITION {
            at = mul(unity_Projector, v); at.z = mul(unity_ProjectorClip, v).x; return UnityObjectToClipPos(v);
        }
        float4 frag(float4 at : TEXCOORD0) : SV_Target { return float4(at.xy / at.w, at.z, 1); }\nENDCG } }";
    let seen = |tags: &str, keys: &str| {
        // It sees 1.25 to each side, so a pixel's centre is at 0.5 +- 0.1. The quad is 1/5 of the way from near to far.
        let projector =
            format!("shader = 'p.shader'\nposition = [0, 0, -1.25]\nfov = 90\nnear = 0.25\nfar = 5.25\n{keys}");
        let setup = Setup::new().file("p.shader", shader(projected)).top(&format!("[[projector]]\n{projector}"));
        setup.quad(&format!("{tags} {}", pass("")), OPAQUE_RED, 0.0).pixels()
    };
    assert_eq!(seen("", ""), [[102, 153, 51, 255], [153, 153, 51, 255], [102, 102, 51, 255], [153, 102, 51, 255]]);
    assert_eq!(seen("Tags { \"IgnoreProjector\" = \"True\" }", ""), [RED; 4]);
    assert_eq!(seen("", "ignore_layers = [0]"), [RED; 4]);
    assert_eq!(seen("", "rotation = [0, 180, 0]"), [RED; 4]);
}

#[test]
fn only_a_shader_with_the_stereo_macros_shows_in_the_right_eye() {
    let setup = Setup::new().top("size = [2, 1]\nstereo = true").camera("eye_separation = 0.4");
    assert_eq!(setup.clone().quad(&pass(""), OPAQUE_RED, 0.0).pixels(), [RED, BLACK]);
    let eyes = setup.quad_with(&thorough("", "float4(unity_StereoEyeIndex, _WorldSpaceCameraPos.x + 0.6, 0, 1)"), "");
    assert_eq!(eyes.pixels(), [[0, 102, 0, 255], [255, 204, 0, 255]]);

    let swap = thorough(
        "UNITY_DECLARE_SCREENSPACE_TEXTURE(_MainTex);",
        "UNITY_SAMPLE_SCREENSPACE_TEXTURE(_MainTex, i.uv).bgra",
    );
    let filtered = eyes.file("f.shader", shader(&swap)).camera("effects = [{ shader = 'f.shader' }]");
    assert_eq!(filtered.pixels(), [[0, 102, 0, 255], [0, 204, 255, 255]]);
}

#[test]
fn each_eye_sees_what_a_camera_in_its_place_does() {
    let scene = |top: &str, x: f32| {
        Setup::new()
            .top(&format!(
                "{top}\nlight = [{{ shadows = 'hard' }}]\nquality = {{ shadow_distance = 8, shadow_cascades = 1 }}"
            ))
            .camera(&format!(
                "position = [{x}, 2, -2]\nrotation = [40, 0, 0]\nfov = 70\nclear = 'skybox'\neye_separation = 1"
            ))
            .object("mesh = 'plane'")
            .object("mesh = 'cube'\nposition = [0, 0.5, 0]")
            .pixels()
    };
    let both = scene("size = [64, 32]\nstereo = true", 0.0);
    for (eye, x) in [-0.5, 0.5].into_iter().enumerate() {
        let own = both.chunks(32).skip(eye).step_by(2).flatten();
        let differing = own.zip(scene("size = [32, 32]", x)).filter(|(a, b)| a[1].abs_diff(b[1]) > 2).count();
        // The eyes share a shadow map, so its texels fall elsewhere.
        assert!(differing < 40, "{differing}");
    }
}

#[test]
fn instances_have_their_own_places_and_properties() {
    let instances = "scale = [0.5, 0.5, 1]\nproperties._Color = [0, 0, 1, 1]\ninstances = [
        { position = [-0.5, 0.5, 0], properties._Color = [1, 0, 0, 1] },
        { position = [0.5, 0.5, 0], properties._Color = [0, 1, 0, 1] },
        { position = [0.5, -0.5, 0] }]";
    let buffer = "UNITY_INSTANCING_BUFFER_START(Props)\nUNITY_DEFINE_INSTANCED_PROP(float2, _Unused)
        UNITY_DEFINE_INSTANCED_PROP(float4, _Color)\nUNITY_INSTANCING_BUFFER_END(Props)
        #ifndef INSTANCING_ON\n#error this is the plain variant\n#endif";
    for shader in
        [thorough(buffer, "UNITY_ACCESS_INSTANCED_PROP(Props, _Color)"), format!("SubShader {{ {} }}", pass(""))]
    {
        assert_eq!(Setup::new().quad_with(&shader, instances).pixels(), [RED, GREEN, BLACK, BLUE]);
    }
}

#[test]
fn a_lightmap_takes_the_place_of_ambient_light() {
    // The quad gets the right half of the map.
    let keys = "mesh = 'quad'\nlightmap = { file = 'l.png', filter = 'point', tiling = [0.5, 1], offset = [0.5, 0] }";
    for (path, shader) in [("forward", "Diffuse"), ("deferred", "Diffuse"), ("forward", "VertexLit")] {
        let setup =
            Setup::new().top(&format!("path = '{path}'\nenvironment = {{ ambient = [1, 1, 1], reflection = 'none' }}"));
        let setup = setup.camera("fov = 5").png("l.png", 2, &[RED, GREEN, RED, BLUE]);
        let pixels = setup.object(&format!("{keys}\nshader = 'Legacy Shaders/{shader}'")).pixels();
        let colors = Vec::from_iter(pixels.into_iter().map(|[red, green, blue, _]| [red, green, blue, 255]));
        assert_eq!(colors, [GREEN, GREEN, BLUE, BLUE], "{path} {shader}");
    }
}

#[test]
fn a_camera_that_clears_only_depth_keeps_its_colours() {
    // Three frames each add 0.2.
    let adding = Setup::new().quad_with(
        &format!("SubShader {{ {} }}", pass("Blend One One")),
        "position = [50, 0, 0]\nproperties._Color = [0.2, 0, 0, 0]",
    );
    let camera = "warm_up = 2\ncamera = { position = [50, 0, -1], orthographic_size = 0.5, clear = 'depth' }";
    assert_eq!(showing_texture(adding, camera).color(), [153, 0, 0, 255]);
}

#[test]
fn set_and_keyword_reach_effects_the_sky_and_instances() {
    let pass =
        pass_with("Cull Off", "#pragma multi_compile _ ON", "\n#if ON\nreturn _Color;\n#else\nreturn 0;\n#endif\n");
    let properties = vec![shadelab::scene::Assignment::parse("_Color=0,1,0,1").unwrap()];
    let overrides = shadelab::Overrides { properties, keywords: vec!["ON".into()], ..Default::default() };
    let setup = Setup::new()
        .file("a.shader", format!("Shader \"A\" {{ SubShader {{ {pass} }} }}"))
        .opening("scene.toml", overrides);
    let effect = setup.clone().camera("effects = [{ shader = 'a.shader' }]");
    let sky = setup.clone().camera("clear = 'skybox'").top("environment.skybox = 'a.shader'");
    let instance =
        setup.object("mesh = 'quad'\nshader = 'a.shader'\ninstances = [{ properties._Color = [1, 0, 0, 1] }]");
    assert_eq!([effect.color(), sky.color(), instance.color()], [GREEN; 3]);
}
