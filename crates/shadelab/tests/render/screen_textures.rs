//! The camera's depth textures, GrabPass, HDR and MSAA.

use crate::fixture::*;

const TRANSPARENT: &str = "Tags { \"Queue\" = \"Transparent\" }";
const HERE: &str = "pixel.xy / _ScreenParams.xy";

/// A transparent quad before everything else, which shows what a function body gives.
fn overlay(setup: Setup, before: &str, declarations: &str, body: &str) -> Setup {
    let pass = pass_with("ZWrite Off", declarations, body);
    setup.quad_with(
        &format!("SubShader {{ {TRANSPARENT} {before} {pass} }}"),
        "position = [0, 0, -5]\nscale = [9, 9, 1]",
    )
}

fn near_and_far() -> Setup {
    Setup::dark().top("size = [1, 1]").camera("fov = 10\nnear = 1\nfar = 40")
}

#[test]
fn the_depth_texture_has_opaque_objects_with_a_caster_pass() {
    let body = format!("return LinearEyeDepth(tex2D(_CameraDepthTexture, {HERE}).r) / 50;");
    for path in ["forward", "deferred", "vertex"] {
        let setup =
            overlay(near_and_far().top(&format!("path = '{path}'")), "", "sampler2D _CameraDepthTexture;", &body);
        for (keys, depth) in
            [("", 10.0), ("shader = 'VertexLit'", 10.0), ("shader = 'Unlit/Color'", 40.0), ("queue = 2501", 40.0)]
        {
            assert_rgb(setup.clone().object(&format!("mesh = 'quad'\n{keys}")).color(), [depth / 50.0; 3], 1.0);
        }
    }
}

#[test]
fn the_depth_normals_texture_goes_by_render_type() {
    let body = format!(
        "float depth; float3 normal; DecodeDepthNormal(tex2D(_CameraDepthNormalsTexture, {HERE}), depth, normal);
        return float4(-normal.x, normal.z, depth, 1);"
    );
    for path in ["forward", "deferred"] {
        let setup = overlay(
            near_and_far().top(&format!("path = '{path}'")),
            "",
            "sampler2D _CameraDepthNormalsTexture;",
            &body,
        );
        let seen = |keys| setup.clone().object(&format!("mesh = 'quad'\nrotation = [0, 30, 0]\n{keys}")).color();
        assert_rgb(seen(""), [0.5, 0.866, 0.25], 4.0);
        assert_rgb(seen("shader = 'Unlit/Color'"), [0.5, 0.866, 0.25], 4.0);
        assert_rgb(
            seen("shader = 'Transparent/Cutout/Diffuse'\nproperties._Color = [1, 1, 1, 0]"),
            [0.0, 1.0, 1.0],
            4.0,
        );
    }
}

#[test]
fn a_named_grab_is_taken_once_and_an_unnamed_one_every_time() {
    for (grab, name, expected) in [("", "_GrabTexture", 0.6), ("\"_Behind\"", "_Behind", 0.4)] {
        let brighten = |setup| {
            let body = format!("return tex2D({name}, {HERE}) + 0.2;");
            overlay(setup, &format!("GrabPass {{ {grab} }}"), &format!("sampler2D {name};"), &body)
        };
        let setup = brighten(brighten(Setup::dark().quad(&pass(""), [0.2, 0.2, 0.2, 1.0], 0.0)));
        assert_rgb(setup.color(), [expected; 3], 1.0);
    }
}

#[test]
fn a_grab_keeps_the_depth_and_what_is_brighter_than_white() {
    let halve = |hdr| {
        let setup = Setup::dark().camera(&format!("hdr = {hdr}")).quad(&pass(""), [1.6, 0.0, 0.0, 1.0], 0.0);
        let setup = overlay(
            setup,
            "GrabPass { }",
            "sampler2D _GrabTexture;",
            &format!("return tex2D(_GrabTexture, {HERE}) / 2;"),
        );
        setup.quad(&format!("Tags {{ \"Queue\" = \"Overlay\" }} {}", pass("")), [0.0, 1.0, 0.0, 1.0], 1.0).color()
    };
    assert_rgb(halve(true), [0.8, 0.0, 0.0], 1.0);
    assert_rgb(halve(false), [0.5, 0.0, 0.0], 1.0);
}

#[test]
fn msaa_averages_what_covers_a_pixel() {
    // Of the standard four samples, one is in the leftmost quarter.
    let setup = Setup::dark()
        .top("size = [1, 1]\nmsaa = 4")
        .object("mesh = 'quad'\nshader = 'Unlit/Color'\nposition = [-0.75, 0, 0]");
    assert_rgb(setup.color(), [0.25; 3], 1.0);
    assert_rgb(setup.top("color_space = 'linear'").color(), [0.537; 3], 1.0);
}

#[test]
fn a_camera_without_hdr_clamps_in_a_float_texture_too() {
    for (format, hdr, expected) in [("half", true, 0.8), ("half", false, 0.5), ("float", false, 0.5)] {
        let camera = format!("{{ position = [0, 0, -10], orthographic_size = 0.5, layers = [1], hdr = {hdr} }}");
        let setup = (Setup::dark().camera("layers = [0]"))
            .top(&format!("render_texture = [{{ name = 'a', size = [2, 2], format = '{format}', camera = {camera} }}]"))
            .showing("", "", "1.6", "layer = 1")
            .showing("", "sampler2D _Tex;", "tex2D(_Tex, uv) / 2", "properties._Tex.render_texture = 'a'");
        assert_rgb(setup.color(), [expected; 3], 1.0);
    }
}
