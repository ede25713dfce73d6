//! Pictures, from a scene's keys to what a shader samples.

use crate::fixture::*;

const FLAT: &str = "_Tex (\"\", 2D) = \"white\" {}";

fn corners() -> Setup {
    Setup::new().png("a.png", 2, &[RED, GREEN, BLUE, WHITE])
}

fn sampled(setup: Setup, property: &str, value: &str) -> Setup {
    let keys = if value.is_empty() { String::new() } else { format!("properties._Tex = {value}") };
    setup.showing(property, "sampler2D _Tex; float4 _Tex_ST;", "tex2D(_Tex, TRANSFORM_TEX(uv, _Tex))", &keys)
}

#[test]
fn a_picture_stands_upright_on_a_quad() {
    assert_eq!(sampled(corners(), FLAT, "'a.png'").pixels(), [RED, GREEN, BLUE, WHITE]);
}

#[test]
fn tiling_offset_wrap_and_filter() {
    let pixels = |settings: &str| sampled(corners(), FLAT, &format!("{{ file = 'a.png', {settings} }}")).pixels();
    assert_eq!(pixels("offset = [0.5, 0]"), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(pixels("offset = [0.5, 0], wrap = 'clamp'"), [GREEN, GREEN, WHITE, WHITE]);
    assert_eq!(pixels("tiling = [1, -1], wrap = 'mirror'"), [RED, GREEN, BLUE, WHITE]);
    // A quarter of the way from one texel to the next.
    assert_eq!(pixels("offset = [0.125, 0]")[0], [191, 64, 0, 255]);
    assert_eq!(pixels("offset = [0.125, 0], filter = 'point'")[0], RED);
    // Three texels to a pixel read the mean of all four.
    assert_eq!(pixels("tiling = [3, 3]")[0], [128, 128, 128, 255]);
    assert_eq!(pixels("tiling = [3, 3], mipmaps = false")[0], WHITE);
}

#[test]
fn a_picture_is_srgb_unless_it_says_otherwise_or_is_a_normal_map() {
    let setup = || Setup::new().top("color_space = 'linear'").png("a.png", 1, &[[51, 153, 255, 102]]);
    assert_eq!(sampled(setup(), FLAT, "'a.png'").color(), [51, 153, 255, 102]);
    assert_eq!(sampled(setup(), FLAT, "{ file = 'a.png', srgb = false }").color(), [124, 203, 255, 102]);
    assert_eq!(sampled(setup(), "_Tex (\"\", 2D) = \"bump\" {}", "'a.png'").color(), [255, 203, 203, 51]);
}

#[test]
fn an_unset_slot_has_the_texture_that_its_property_names() {
    let table =
        [("white", WHITE), ("black", [0; 4]), ("red", [255, 0, 0, 0]), ("bump", [128, 128, 255, 255]), ("", [128; 4])];
    for (name, expected) in table {
        assert_eq!(sampled(Setup::new(), &format!("_Tex (\"\", 2D) = \"{name}\" {{}}"), "").color(), expected);
    }
}

#[test]
fn the_texel_size_is_the_pictures() {
    let setup = Setup::new().png("a.png", 5, &[BLACK; 20]);
    let size = "_Tex_TexelSize / float4(1, 1, 255, 255)";
    assert_eq!(
        setup.showing(FLAT, "float4 _Tex_TexelSize;", size, "properties._Tex = 'a.png'").color(),
        [51, 64, 5, 4]
    );
}

#[test]
fn a_missing_picture_is_an_error_in_the_scene_file() {
    let error = sampled(Setup::new(), FLAT, "'gone.png'").error();
    assert!(error.contains("cannot load `gone.png`") && error.contains("--> scene.toml:"), "{error}");
}

/// Six pictures of one texel, `1.png` to `6.png`, whose red is ten times their number.
fn numbered(declaration: &str, expression: &str, value: &str) -> Setup {
    let setup = (1..=6).fold(Setup::new(), |setup, n| setup.png(&format!("{n}.png"), 1, &[[n * 10, 0, 0, 255]]));
    let declarations = format!("{declaration} _Tex; SamplerState sampler_Tex;");
    setup.showing("", &declarations, expression, &format!("properties._Tex = {value}"))
}

#[test]
fn a_scene_supplies_cubes_volumes_and_arrays() {
    let (six, reversed) = (
        "['1.png', '2.png', '3.png', '4.png', '5.png', '6.png']",
        "['6.png', '5.png', '4.png', '3.png', '2.png', '1.png']",
    );
    let table = [
        ("TextureCube", "float3(0, -1, 0)", format!("{{ cube = {six} }}"), 40),
        ("Texture3D", "float3(0, 0, 0.5)", format!("{{ volume = {six} }}"), 35),
        ("Texture2DArray", "float3(0, 0, 4)", format!("{{ array = {six} }}"), 50),
        ("TextureCubeArray", "float4(1, 0, 0, 1)", format!("{{ cube_array = [{six}, {reversed}] }}"), 60),
    ];
    for (kind, place, value, red) in table {
        let sample = format!("_Tex.Sample(sampler_Tex, {place})");
        assert_eq!(numbered(kind, &sample, &value).color(), [red, 0, 0, 255], "{kind}");
        assert!(numbered(kind, &sample, "'1.png'").error().contains("`_Tex` takes a"), "{kind}");
        assert!(numbered("Texture2D", "_Tex.Load(0)", &value).error().contains("takes a 2D texture"), "{kind}");
    }
}

#[test]
fn a_slice_stands_upright_like_any_picture() {
    let keys = "properties._Tex = { volume = ['a.png'] }";
    assert_eq!(
        corners().showing("", "sampler3D _Tex;", "tex3D(_Tex, uv.xyx)", keys).pixels(),
        [RED, GREEN, BLUE, WHITE]
    );
}

#[test]
fn an_unset_slot_that_is_not_2d_is_grey_or_black() {
    for kind in ["Cube", "3D", "2DArray", "CubeArray"] {
        for (name, expected) in [("", [128; 4]), ("white", [128; 4]), ("black", [0; 4])] {
            let property = format!("_Tex (\"\", {kind}) = \"{name}\" {{}}");
            let declarations = format!("Texture{kind} _Tex; SamplerState sampler_Tex;");
            assert_eq!(
                Setup::new().showing(&property, &declarations, "_Tex.Sample(sampler_Tex, 1)", "").color(),
                expected
            );
        }
    }
}

#[test]
fn an_inline_sampler_replaces_the_textures_own() {
    let declarations = "Texture2D _Tex; SamplerState point_clamp_sampler;";
    let sample = "_Tex.Sample(point_clamp_sampler, uv + float2(0.6, 0))";
    let setup = corners().showing("", declarations, sample, "properties._Tex = 'a.png'");
    assert_eq!(setup.pixels(), [GREEN, GREEN, WHITE, WHITE]);
}

#[test]
fn anisotropy_keeps_columns_apart_when_rows_are_squeezed() {
    // Each GPU has a filter of its own for this.
    let top_left = |aniso| {
        let setup = sampled(corners(), FLAT, &format!("{{ file = 'a.png', tiling = [1, 4], aniso = {aniso} }}"));
        setup.draw_with(Default::default()).unwrap()[0][1]
    };
    // The left column has no green, and the whole picture has half.
    assert_eq!([top_left(1), top_left(4)], [128, 0]);
}
