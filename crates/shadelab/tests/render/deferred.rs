//! The deferred path.

use crate::fixture::*;

fn deferred() -> Setup {
    Setup::dark().top("size = [1, 1]\npath = 'deferred'").camera("fov = 5")
}

#[test]
fn forward_and_deferred_agree_on_standard_with_three_kinds_of_light() {
    let scene = Setup::new()
        .top("size = [160, 120]\ncolor_space = 'linear'\nquality.shadow_distance = 15")
        .camera("position = [0, 2.5, -4]\nlook_at = [0, 0.3, 0]\nfov = 45")
        .object("mesh = 'plane'\nproperties = { _Color = [0.7, 0.7, 0.7], _Glossiness = 0.3 }")
        .object("position = [-1.2, 0.5, 0]\nproperties = { _Color = [0.9, 0.2, 0.1], _Glossiness = 0.7 }")
        .object("position = [1.2, 0.5, 0]\nproperties = { _Color = [1, 0.8, 0.4], _Metallic = 1 }")
        .object("mesh = 'cube'\nposition = [0, 0.5, 0.8]\nrotation = [0, 30, 0]\nproperties._Color = [0.2, 0.4, 0.9]")
        .light("rotation = [50, -30, 0]\nintensity = 0.7\nshadows = 'soft'")
        .light("type = 'point'\nposition = [0, 1.2, -1]\ncolor = [1, 0.5, 0.2]\nrange = 6\nintensity = 1.5\nshadows = 'hard'")
        .light("type = 'spot'\nposition = [-3, 3, -1]\nlook_at = [0, 0, 0]\nspot_angle = 50\nintensity = 2\nshadows = 'soft'");
    for hdr in [true, false] {
        let scene = scene.clone().camera(&format!("hdr = {hdr}"));
        let agreement = decibels(&scene.pixels(), &scene.top("path = 'deferred'").pixels(), 0..3);
        println!("hdr = {hdr}: {agreement:.1} dB");
        assert!(agreement >= 35.0 && agreement.is_finite(), "{agreement} dB");
    }
}

#[test]
fn light_adds_up_with_and_without_hdr() {
    for hdr in [true, false] {
        let setup = deferred()
            .camera(&format!("hdr = {hdr}\nbackground = [0, 0, 1]"))
            .top("environment.ambient = [0.2, 0.2, 0.2]");
        let setup = setup
            .light("intensity = 0.3")
            .light("type = 'point'\nposition = [0, 0, -1]\nrange = 5\ncolor = [0.4, 0, 0]");
        assert_eq!(setup.color(), BLUE);
        assert_rgb(setup.object("mesh = 'quad'\nshader = 'Diffuse'").color(), [0.7, 0.5, 0.5], 1.5);
    }
}

#[test]
fn later_passes_see_the_g_buffer_and_the_stencil() {
    let object = "mesh = 'quad'\nshader = 'Standard (Specular setup)'
        properties = { _Color = [1, 0.5, 0], _SpecColor = [0.2, 0.2, 0.2], _Glossiness = 0.6 }";
    let shown = |state: &str, expression: &str| {
        let buffers = "sampler2D _CameraGBufferTexture0, _CameraGBufferTexture1, _CameraGBufferTexture2;";
        deferred()
            .object(object)
            .quad(&pass_with(state, buffers, &format!("return {expression};")), [0.0; 4], -1.0)
            .color()
    };
    assert_rgb(shown("", "tex2D(_CameraGBufferTexture0, 0.5).rgaa"), [0.8, 0.4, 1.0], 1.0);
    assert_rgb(shown("", "tex2D(_CameraGBufferTexture1, 0.5).rgaa"), [0.2, 0.2, 0.6], 1.0);
    assert_rgb(shown("", "tex2D(_CameraGBufferTexture2, 0.5)"), [0.5, 0.5, 0.0], 1.0);
    assert_eq!(shown("Stencil { Ref 192 Comp Equal }", "1"), WHITE);
}

#[test]
fn a_light_leaves_out_up_to_four_layers() {
    let on_layer = |setup: Setup, layer| {
        setup.object(&format!("mesh = 'quad'\nshader = 'Diffuse'\nlayer = {layer}\nposition = [0, 0, {layer}]"))
    };
    let lights = deferred().light("layers = [0]").light("layers = [1]\ncolor = [0, 0.4, 0]");
    assert_rgb((1..=4).fold(lights.clone(), on_layer).color(), [0.0, 0.4, 0.0], 1.0);
    assert!((1..=5).fold(lights, on_layer).error().contains("a fifth layer"));
}

#[test]
fn an_orthographic_camera_draws_forward() {
    let only_deferred = pass_with("Tags { \"LightMode\" = \"Deferred\" }", "", "return 1;");
    let setup = Setup::dark().top("path = 'deferred'").quad(&only_deferred, [1.0; 4], 0.0);
    assert!(setup.warnings().contains("no pass that the forward path draws"));
}

#[test]
fn reading_the_g_buffer_in_the_forward_path_is_warned_of() {
    for name in (0..4).map(|number| format!("_CameraGBufferTexture{number}")) {
        let setup = Setup::new().showing("", &format!("sampler2D {name};"), &format!("tex2D({name}, uv)"), "");
        assert!(setup.warnings().contains(&format!("`{name}`, which only the deferred path fills")));
    }
}
