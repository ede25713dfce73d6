//! Lights in the forward and vertex-lit paths, ambient light and fog. One pixel sees the origin, where a quad faces -Z.

use crate::fixture::*;

const BASE: &str = "Tags { \"LightMode\" = \"ForwardBase\" }";
const ADD: &str = "Tags { \"LightMode\" = \"ForwardAdd\" } Blend One One";

fn one_pixel() -> Setup {
    Setup::dark().top("size = [1, 1]")
}

fn chalk() -> Setup {
    one_pixel().object("mesh = 'quad'\nshader = 'Diffuse'")
}

fn lamp(setup: Setup, keys: &str) -> Setup {
    setup.light(&format!("type = 'point'\nposition = [0, 0, -1]\nrange = 5\n{keys}"))
}

#[track_caller]
fn assert_grey(setup: &Setup, expected: f32) {
    assert_rgb(setup.color(), [expected; 3], 1.5);
}

#[test]
fn directional_lights_add_up_by_lamberts_law() {
    let setup = chalk().light("color = [0, 1, 0]").light("color = [1, 0, 0]\nrotation = [0, 60, 0]");
    assert_rgb(setup.color(), [0.5, 1.0, 0.0], 1.0);
}

#[test]
fn intensity_scales_the_typed_colour_unless_it_is_linear() {
    let half = chalk().top("color_space = 'linear'").light("intensity = 0.5");
    assert_grey(&half, 0.5);
    // Half of full light is 0.7354 in sRGB.
    assert_grey(&half.top("quality.linear_intensity = true"), 0.7354);
}

#[test]
fn a_point_light_falls_off_and_ends_at_its_range() {
    assert_grey(&lamp(chalk(), ""), 1.0 / (1.0 + 25.0 / 25.0));
    // At 0.9 of the range, q is 0.81 and the fade leaves 0.19 / 0.36.
    let at = |z: f32| chalk().light(&format!("type = 'point'\nposition = [0, 0, {z}]\nintensity = 20"));
    assert_grey(&at(-9.0), 20.0 * (0.19 / 0.36) / (1.0 + 25.0 * 0.81));
    assert_grey(&at(-10.1), 0.0);
}

#[test]
fn a_spot_light_has_a_soft_edge() {
    // The quad is at `across` of the cone's radius, and the cookie is 187 at 49.5 texels of 64.
    let spot = |across: f32| {
        let turn = (across * 45f32.to_radians().tan()).atan().to_degrees();
        chalk().light(&format!(
            "type = 'spot'\nposition = [0, 0, -1]\nrange = 5\nspot_angle = 90\nrotation = [0, {turn}, 0]"
        ))
    };
    assert_grey(&spot(0.5), 0.5);
    assert_grey(&spot(49.5 / 64.0), 0.5 * 187.0 / 255.0);
    assert_grey(&spot(1.05), 0.0);
}

#[test]
fn cookies_mask_every_kind_of_light() {
    // Its left half passes 0.2 and its right half 0.8.
    let masked = chalk().png("halves.png", 2, &[[0, 0, 0, 51], [0, 0, 0, 204]]);
    let cookie = "cookie = { file = 'halves.png', filter = 'point', mipmaps = false }";
    assert_grey(&masked.clone().light(&format!("{cookie}\nposition = [2, 0, 0]")), 0.2);
    assert_grey(&masked.clone().light(&format!("{cookie}\nposition = [2, 0, 0]\ncookie_size = 3")), 0.8);
    let spot = format!("{cookie}\ntype = 'spot'\nposition = [0, 0, -1]\nrange = 5\nrotation = [0, -5, 0]");
    assert_grey(&masked.light(&spot), 0.5 * 0.8);

    let faces = chalk().png("on.png", 1, &[[0, 0, 0, 102]]).png("off.png", 1, &[[0; 4]]);
    let cube = "cookie.cube = ['off.png', 'off.png', 'off.png', 'off.png', 'on.png', 'off.png']";
    assert_grey(&lamp(faces, cube), 0.5 * 0.4);
}

/// Shows the sum of the pixel lights in red, that of the vertex lights in green, and the harmonics' mean in blue.
fn sums(base_tags: &str, adds: bool) -> Setup {
    let vertex = "unity_LightColor[0].r + unity_LightColor[1].r + unity_LightColor[2].r + unity_LightColor[3].r";
    let body = format!("return float4(_LightColor0.r, {vertex}, unity_SHAr.w + unity_SHBr.z / 3, 1);");
    let base = pass_with(&format!("{BASE} {base_tags}"), "float4 _LightColor0;", &body);
    let add = pass_with(ADD, "float4 _LightColor0;", "return float4(_LightColor0.r, 0, 0, 0);");
    one_pixel().quad_with(&format!("SubShader {{ {base} {} }}", if adds { &add } else { "" }), "")
}

#[test]
fn the_last_light_of_a_group_fades_into_the_next_group() {
    let lamps = [0.2, 0.18, 0.16, 0.15, 0.12, 0.1, 0.08, 0.02];
    let setup = lamps.iter().fold(sums("", true), |setup, each| {
        setup.light(&format!("type = 'point'\nposition = [0, 0, -1e-3]\nintensity = {each}"))
    });
    // The fourth is 3/4 of the way from the fifth to the third, and the seventh from the eighth to the sixth.
    let (pixel, vertex) = (0.2 + 0.18 + 0.16 + 0.15 * 0.75, 0.15 * 0.25 + 0.12 + 0.1 + 0.08 * 0.75);
    assert_rgb(setup.color(), [pixel, vertex, 0.0], 1.0);
}

#[test]
fn render_modes_override_the_pixel_light_count() {
    let lamps = |setup| lamp(lamp(setup, "intensity = 0.2\nrender_mode = 'important'"), "intensity = 0.4");
    assert_rgb(lamps(sums("", true)).top("pixel_light_count = 0").color(), [0.2, 0.4, 0.0], 1.0);
    assert_rgb(lamps(sums("", true)).color(), [0.6, 0.0, 0.0], 1.0);
    assert_rgb(lamp(sums("", true), "intensity = 0.4\nrender_mode = 'not_important'").color(), [0.0, 0.4, 0.0], 1.0);
    // The brightest directional light is drawn per pixel whatever the count, and the other has 4/17 in its mean.
    let suns = sums("", true).top("pixel_light_count = 0").light("").light("");
    assert_rgb(suns.color(), [1.0, 0.0, 4.0 / 17.0], 1.0);
}

#[test]
fn a_shader_with_no_add_pass_gets_vertex_lights_unless_it_refuses_them() {
    assert_rgb(lamp(sums("", false), "intensity = 0.4").color(), [0.0, 0.4, 0.0], 1.0);
    assert_grey(&lamp(sums("Tags { \"PassFlags\" = \"OnlyDirectional\" }", false), ""), 0.0);
}

#[test]
fn lesser_lights_shade_a_surface_as_pixel_lights_nearly_do() {
    // Each corner is sqrt(1.5) from the lamp.
    assert_grey(&lamp(chalk(), "render_mode = 'not_important'"), 1.5f32.sqrt().recip() / (1.0 + 1.5));
    let harmonic =
        chalk().top("color_space = 'linear'").light("render_mode = 'not_important'\ncolor = [0.6, 0.6, 0.6]");
    assert_grey(&harmonic, 0.6);
}

#[test]
fn layers_keep_lights_and_cameras_from_objects() {
    let setup = one_pixel().object("mesh = 'quad'\nshader = 'Diffuse'\nlayer = 3");
    let lit = setup.light("layers = [0]").light("layers = [3]\ncolor = [0.4, 0, 0]");
    assert_rgb(lit.color(), [0.4, 0.0, 0.0], 1.0);
    assert_eq!(lit.camera("layers = [0]").color(), BLACK);
}

#[test]
fn gradient_ambient_follows_the_normal() {
    let facing = |normal: &str| {
        let pass =
            pass_with(BASE, "", &format!("return float4(SHEvalLinearL0L1({normal}) + SHEvalLinearL2({normal}), 1);"));
        let ambient = "environment.ambient = { sky = [1, 0, 0], equator = [0, 0, 0], ground = [0, 0, 1] }";
        one_pixel().top(ambient).quad_with(&format!("SubShader {{ {pass} }}"), "").color()
    };
    assert_rgb(facing("float4(0, 1, 0, 1)"), [1.0, 0.0, 1.0 / 17.0], 1.0);
    assert_rgb(facing("float4(1, 0, 0, 1)"), [1.5 / 17.0, 0.0, 1.5 / 17.0], 1.0);
}

#[test]
fn the_vertex_path_takes_the_fallback_of_a_forward_shader() {
    let setup = chalk().top("path = 'vertex'");
    assert_grey(&setup.clone().light("rotation = [0, 60, 0]"), 0.5);
    assert_grey(&lamp(setup.clone(), ""), 1.5f32.sqrt().recip() / (1.0 + 1.5));
    // The corners are 35.3 degrees off the axis, between the cone's edge at 45 and its core at 22.5.
    let cone =
        (1.5f32.sqrt().recip() - 45f32.to_radians().cos()) / (22.5f32.to_radians().cos() - 45f32.to_radians().cos());
    let spot = setup.clone().light("type = 'spot'\nposition = [0, 0, -1]\nrange = 5\nspot_angle = 90");
    assert_grey(&spot, cone * 1.5f32.sqrt().recip() / (1.0 + 1.5));
    // Only eight count.
    assert_grey(&(0..9).fold(setup, |setup, _| setup.light("intensity = 0.1")), 0.8);
}

#[test]
fn tags_and_materials_choose_passes() {
    let red = |tags: &str| pass_with(&format!("Tags {{ {tags} }}"), "", "return float4(1, 0, 0, 1);");
    let shows =
        |setup: Setup, pass: String, keys| setup.quad_with(&format!("SubShader {{ {pass} }}"), keys).color() == RED;
    let soft = "\"RequireOptions\" = \"SoftVegetation\"";
    assert!(shows(one_pixel(), red(soft), ""));
    assert!(!shows(one_pixel().top("quality.soft_vegetation = false"), red(soft), ""));
    assert!(!shows(one_pixel(), red("\"LightMode\" = \"ForwardAdd\""), ""));
    assert!(!shows(one_pixel(), red("\"LightMode\" = \"ForwardBase\""), "disabled_passes = ['ForwardBase']"));
    assert!(!shows(one_pixel(), red("\"LightMode\" = \"Always\""), "disabled_passes = ['ALWAYS']"));
    assert!(shows(one_pixel(), red(""), "disabled_passes = ['ALWAYS']"));
    assert!(!shows(one_pixel(), red(""), "disabled_passes = ['SRPDefaultUnlit']"));
    let levels = format!("SubShader {{ LOD 200 {} }} SubShader {{ LOD 100 {} }}", pass(""), red(""));
    assert_eq!(one_pixel().top("max_lod = 300").quad_with(&levels, "max_lod = 150").color(), RED);
}

#[test]
fn fog_has_three_modes() {
    // With reversed Z, fog is measured from the near plane.
    let fogged = |fog: &str| {
        let setup = one_pixel()
            .camera("fov = 30\nnear = 2\nfar = 1e5")
            .top(&format!("environment.fog = {{ color = [0, 0, 0], {fog} }}"));
        setup.object("mesh = 'quad'\nshader = 'Unlit/Color'")
    };
    assert_grey(&fogged("mode = 'linear', start = 4, end = 20"), 0.75);
    assert_grey(&fogged("mode = 'exp', density = 0.1"), (-0.8f32).exp());
    assert_grey(&fogged("mode = 'exp2', density = 0.1"), (-0.64f32).exp());
}

#[test]
fn the_dither_mask_fills_up_with_its_third_coordinate() {
    for (opacity, expected) in [(0.0, 0), (0.25, 4), (0.75, 13), (0.99, 16)] {
        let mask = format!("tex3D(_DitherMaskLOD, float3(pixel.xy / 4, {opacity})).a");
        let pixels = Setup::new().top("size = [4, 4]").showing("", "sampler3D _DitherMaskLOD;", &mask, "").pixels();
        assert_eq!(pixels.iter().filter(|pixel| **pixel == WHITE).count(), expected);
    }
}

#[test]
fn an_error_in_a_variant_that_a_light_needs_leaves_no_picture() {
    let add = pass_with(ADD, "#pragma multi_compile_fwdadd\n#ifdef SPOT\n#error no spots\n#endif\n", "return 0;");
    let setup = one_pixel().quad_with(&format!("SubShader {{ {} {add} }}", pass(BASE)), "");
    lamp(setup.clone(), "").pixels();
    assert!(setup.light("type = 'spot'\nposition = [0, 0, -1]").error().contains("no spots"));
}
