//! What the engine and the scene tell a shader.

use crate::fixture::*;

/// Compares in the shader, since a byte is too coarse. A channel that is off comes out 0.
#[track_caller]
fn assert_value(setup: &Setup, keys: &str, expression: &str, expected: [f32; 4]) {
    let [x, y, z, w] = expected;
    let is_close = format!("abs(({expression}) - float4({x:?}, {y:?}, {z:?}, {w:?})) < 1e-3");
    assert_eq!(setup.clone().showing("", "", &is_close, keys).color(), WHITE, "{expression} is not {expected:?}");
}

#[test]
fn time() {
    let setup = Setup::new().top("time = 2");
    assert_value(&setup, "", "_Time", [0.1, 2.0, 4.0, 6.0]);
    assert_value(&setup, "", "_SinTime", [0.2474, 0.4794, 0.8415, 0.9093]);
    assert_value(&setup, "", "_CosTime", [0.9689, 0.8776, 0.5403, -0.4161]);
}

#[test]
fn a_perspective_camera() {
    let setup = Setup::new().top("size = [4, 2]").camera("position = [1, 2, -5]\nfov = 90\nnear = 2\nfar = 10");
    let check = |expression, expected| assert_value(&setup, "scale = [99, 99, 1]", expression, expected);
    check("float4(_WorldSpaceCameraPos, unity_OrthoParams.w)", [1.0, 2.0, -5.0, 0.0]);
    check("_ProjectionParams", [-1.0, 2.0, 10.0, 0.1]);
    check("_ScreenParams", [4.0, 2.0, 1.25, 1.5]);
    check("_ZBufferParams", [4.0, 1.0, 0.4, 0.1]);
    check("mul(UNITY_MATRIX_V, float4(0, 0, 0, 1))", [-1.0, -2.0, -5.0, 1.0]);
    check("mul(unity_WorldToCamera, float4(0, 0, 0, 1))", [-1.0, -2.0, 5.0, 1.0]);
    check("UNITY_MATRIX_P._m00_m11_m22_m23", [0.5, -1.0, 0.25, 2.5]);
    check("unity_CameraProjection._m00_m11_m22_m23", [0.5, 1.0, -1.5, -5.0]);
    // At a distance of 5, depth is (2.5 - 0.25 * 5) / 5.
    check("float4(pixel.zw, LinearEyeDepth(pixel.z), Linear01Depth(pixel.z))", [0.25, 5.0, 5.0, 0.5]);
}

#[test]
fn an_orthographic_camera() {
    let setup = Setup::new().top("size = [4, 2]").camera("orthographic_size = 3\nnear = 5\nfar = 25");
    assert_value(&setup, "scale = [99, 99, 1]", "float4(unity_OrthoParams.xyw, pixel.z)", [6.0, 3.0, 1.0, 0.75]);
}

#[test]
fn an_object_is_scaled_then_turned_then_moved() {
    let keys = "position = [0.1, 0, 3]\nrotation = [0, 0, 90]\nscale = [-2, 4, 1]";
    let check = |expression, expected| assert_value(&Setup::new(), keys, expression, expected);
    check("mul(unity_ObjectToWorld, float4(1, 1, 1, 1))", [-3.9, -2.0, 4.0, 1.0]);
    check("mul(unity_WorldToObject, float4(-3.9, -2, 4, 1))", [1.0; 4]);
    check("unity_WorldTransformParams.wwww", [-1.0; 4]);
}

#[test]
fn uv_and_the_pixel_position_start_at_the_bottom_left() {
    let expected = [[64, 191, 64, 191], [191; 4], [64; 4], [191, 64, 191, 64]];
    assert_eq!(Setup::new().showing("", "", "float4(uv, pixel.xy / 2)", "").pixels(), expected);
}

#[test]
fn a_property_hides_a_global_of_its_name() {
    let setup = Setup::new().top("globals = { _Color = [1, 0, 0, 1] }");
    assert_eq!(setup.clone().showing("", "", "_Color", "").color(), RED);
    assert_eq!(setup.showing("_Color (\"\", Color) = (0, 0, 1, 1)", "", "_Color", "").color(), BLUE);
}

#[test]
fn keywords_come_from_the_material_a_toggle_or_the_scene() {
    let declarations = "#pragma shader_feature _LIT_ON\n#ifndef _LIT_ON\n#define _LIT_ON 0\n#endif";
    let red = |top, keys| {
        Setup::new().top(top).showing("[Toggle] _Lit (\"\", Float) = 0", declarations, "_LIT_ON", keys).color()[0]
    };
    let on = "keywords = ['_LIT_ON']";
    assert_eq!([red("", ""), red("", on), red("", "properties._Lit = 1"), red(on, "")], [0, 255, 255, 255]);
}

#[test]
fn whole_numbers_reach_the_fields_of_a_struct_and_the_ends_of_their_range() {
    let setup = Setup::new().top("globals = { _S = [0.5, -2, 3, 1], _Most = 4294967295, _MostSigned = 2147483647 }");
    let declarations = "struct S { float a; int b; uint c; bool d; }; S _S; uint _Most; int _MostSigned;";
    let holds = "float4(_S.a == 0.5 && _S.b == -2, _S.c == 3 && _S.d, _Most == 0xffffffff, _MostSigned == 0x7fffffff)";
    assert_eq!(setup.showing("", declarations, holds, "").color(), WHITE);
}
