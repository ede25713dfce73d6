use image::GenericImageView;

use crate::{Folder, SHADER};

fn pixel(shader: &str, flags: &str, [x, y]: [u32; 2]) -> [u8; 4] {
    Folder::new().with("a.shader", shader).picture(&format!("a.shader --size 64x64 {flags}")).get_pixel(x, y).0
}

#[test]
fn the_floor_takes_a_shadow_from_the_fallback() {
    let with_caster = SHADER.trim_end().strip_suffix('}').unwrap().to_owned() + "Fallback \"Diffuse\" }";
    let [lit, shadowed] = [SHADER, &with_caster].map(|shader| pixel(shader, "", [14, 50])[0]);
    assert!(u32::from(shadowed) * 3 < u32::from(lit) * 2, "{shadowed} is no shadow beside {lit}");
}

#[test]
fn the_preview_type_picks_a_quad_or_the_sky() {
    let tagged =
        |kind| SHADER.replace("SubShader {", &format!("SubShader {{ Tags {{ \"PreviewType\" = \"{kind}\" }} Cull Off"));
    let is_red = |kind, at| pixel(&tagged(kind), "", at) == [255, 0, 0, 255];
    assert_eq!(["Sphere", "Plane", "Skybox"].map(|kind| is_red(kind, [13, 13])), [false, true, true]);
    assert_eq!(["Sphere", "Plane", "Skybox"].map(|kind| is_red(kind, [1, 1])), [false, false, true]);
}

#[test]
fn an_image_effect_covers_the_picture_whichever_way_it_is_placed() {
    let effect =
        SHADER.replace("\"Plain\"", "\"Hidden/Plain\"").replace("SubShader {", "SubShader { Cull Off ZTest Always");
    for shader in [effect.replace("UnityObjectToClipPos(v)", "float4(v.xy, 0, 1)"), effect] {
        assert_eq!([[0, 0], [63, 63]].map(|corner| pixel(&shader, "", corner)), [[255, 0, 0, 255]; 2]);
    }
}

#[test]
fn an_effect_on_a_cube_is_shown_on_a_quad() {
    let shader = (SHADER.replace("SubShader {", "SubShader { ZTest Always").replace("_Tex", "_MainTex"))
        .replace(", 2D)", ", Any)")
        .replace("sampler2D", "samplerCUBE")
        .replace("tex2D(_MainTex, 0)", "texCUBE(_MainTex, 1)");
    assert_eq!([[32, 32], [0, 0]].map(|at| pixel(&shader, "--demo-textures", at)[1] == 0), [true, false]);
}

#[test]
fn demo_textures_fill_only_empty_slots() {
    let white = SHADER.replace("(1, 0, 0, 0.2)", "(1, 1, 1, 1)");
    assert_eq!(pixel(&white, "", [32, 32]), [255; 4]);
    assert_ne!(pixel(&white, "--demo-textures", [32, 32]), [255; 4]);
    let folder = Folder::new().with("a.shader", white).with_picture("blue.png", [0, 0, 255]);
    assert_eq!(folder.centre("a.shader --demo-textures --set _Tex=blue.png"), [0, 0, 255, 255]);
}

#[test]
fn demo_textures_fill_a_slot_of_every_kind() {
    for kind in ["3D", "Cube", "2DArray", "CubeArray"] {
        let shader = (SHADER.replace("(1, 0, 0, 0.2)", "(1, 1, 1, 1)").replace(", 2D)", &format!(", {kind})")))
            .replace("sampler2D _Tex;", &format!("Texture{kind} _Tex; SamplerState sampler_Tex;"))
            .replace("tex2D(_Tex, 0)", "_Tex.Sample(sampler_Tex, 0.3)");
        assert_ne!(pixel(&shader, "--demo-textures", [32, 32]), pixel(&shader, "", [32, 32]), "{kind}");
    }
}

#[test]
fn demo_textures_leave_a_material_alone() {
    let material = "%YAML 1.1\n--- !u!21 &2100000\nMaterial:
  m_Shader: {fileID: 10752, guid: 0000000000000000f000000000000000, type: 0}\n";
    assert_eq!(Folder::new().with("a.mat", material).centre("a.mat --demo-textures"), [255; 4]);
}

#[test]
fn a_shader_for_the_deferred_path_alone_is_shown_in_it() {
    let shader = SHADER
        .replace("Pass {", "Pass { Tags { \"LightMode\" = \"Deferred\" }")
        .replace(": SV_Target {", ": SV_Target3 {");
    assert_eq!(pixel(&shader, "", [32, 32])[0], 255);
}

#[test]
fn an_effect_gets_the_post_processing_package_s_scale() {
    let effect =
        (SHADER.replace("\"Plain\"", "\"Hidden/Plain\"").replace("SubShader {", "SubShader { Cull Off ZTest Always"))
            .replace("sampler2D _Tex;", "sampler2D _Tex; float _RenderViewportScaleFactor;")
            .replace("float4(0, 0, _Time.y", "float4(0, 0, _RenderViewportScaleFactor");
    assert_eq!(pixel(&effect, "", [9, 9]), [255, 0, 255, 255]);
}
