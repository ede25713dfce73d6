//! The sky, the light that it gives, and reflection probes.

use crate::fixture::*;

const CYAN: Pixel = [0, 255, 255, 255];
const MAGENTA: Pixel = [255, 0, 255, 255];
const YELLOW: Pixel = [255, 255, 0, 255];
const FACES: &str = "['0.png', '1.png', '2.png', '3.png', '4.png', '5.png']";
const FACE_COLORS: [Pixel; 6] = [RED, CYAN, GREEN, MAGENTA, BLUE, YELLOW];
const AXES: [[f32; 3]; 6] = [[1., 0., 0.], [-1., 0., 0.], [0., 1., 0.], [0., -1., 0.], [0., 0., 1.], [0., 0., -1.]];

#[track_caller]
fn assert_close(found: Pixel, wanted: [f32; 3], tolerance: f32) {
    assert_rgb(found, wanted, tolerance * 255.0);
}

fn with_faces(setup: Setup) -> Setup {
    FACE_COLORS
        .iter()
        .enumerate()
        .fold(setup, |setup, (face, &color)| setup.png(&format!("{face}.png"), 8, &[color; 64]))
}

fn looking(direction: [f32; 3]) -> Setup {
    Setup::new().camera(&format!("position = [0, 0, 0]\nlook_at = {direction:?}\nfov = 40\nclear = 'skybox'"))
}

/// A linear scene under a sky whose colour is an expression of the direction `d`.
fn under(sky: &str, keys: &str) -> Setup {
    let shader = format!(
        "Shader \"Sky\" {{ SubShader {{ Cull Off ZWrite Off Pass {{ CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag
        float4 vert(float4 v : POSITION, out float3 d : TEXCOORD0) : SV_POSITION {{ d = v; return UnityObjectToClipPos(v); }}
        float4 frag(float3 d : TEXCOORD0) : SV_Target {{ d = normalize(d); return float4({sky}, 1); }}\nENDCG }} }} }}"
    );
    Setup::new()
        .file("sky.shader", shader)
        .top(&format!("color_space = 'linear'\n[environment]\nskybox = 'sky.shader'\n{keys}"))
}

/// Shows a value as it is, in either colour space.
fn reading(setup: Setup, value: &str, keys: &str) -> Pixel {
    let shown = format!("float4(IsGammaSpace() ? {value} : GammaToLinear({value}), 1)");
    let exact = "float3 GammaToLinear(float3 c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }";
    setup.showing("", exact, &shown, keys).color()
}

fn reflection(direction: [f32; 3], mip: u32) -> String {
    let [x, y, z] = direction;
    format!("DecodeHDR(UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, float3({x}, {y}, {z}), {mip}), unity_SpecCube0_HDR)")
}

#[test]
fn cube_and_six_sided_skies_have_each_face_on_its_axis() {
    let cube = format!("{{ shader = 'Skybox/Cubemap', properties._Tex.cube = {FACES} }}");
    let sides = "{ shader = 'Skybox/6 Sided', properties = { _LeftTex = '0.png', _RightTex = '1.png', _UpTex = '2.png', \
        _DownTex = '3.png', _FrontTex = '4.png', _BackTex = '5.png' } }";
    for sky in [&cube, sides] {
        for (axis, color) in AXES.into_iter().zip(FACE_COLORS) {
            let setup = with_faces(looking(axis)).top(&format!("environment.skybox = {sky}"));
            assert_eq!(setup.color(), color, "{sky} {axis:?}");
        }
    }
}

#[test]
fn a_side_of_the_sky_is_upright_and_not_mirrored() {
    let sky = "environment.skybox = { shader = 'Skybox/6 Sided', properties._FrontTex = { file = 'a.png', filter = 'point' } }";
    let corners = [RED, GREEN, BLUE, WHITE];
    assert_eq!(looking([0.0, 0.0, 1.0]).png("a.png", 2, &corners).top(sky).pixels(), corners);
}

#[test]
fn a_panorama_has_its_middle_towards_x() {
    let sky = "environment.skybox = { shader = 'Skybox/Panoramic', properties._MainTex = { file = 'a.png', filter = 'point', \
        mipmaps = false } }";
    let setup = looking([1.0, 0.0, 0.0]).png("a.png", 4, &[BLACK, RED, GREEN, BLACK, BLACK, BLUE, WHITE, BLACK]);
    assert_eq!(setup.top(sky).pixels(), [RED, GREEN, BLUE, WHITE]);
}

#[test]
fn the_sky_covers_opaque_objects_that_write_no_depth_and_no_others() {
    let scene = |state: &str, queue: u32| {
        let subshader = format!("Tags {{ \"Queue\" = \"Background+{}\" }} {}", queue - 1000, pass(state));
        under("0, 0, 1", "").camera("clear = 'skybox'").quad(&subshader, [1.0, 0.0, 0.0, 1.0], 980.0).color()
    };
    assert_eq!([scene("", 2500), scene("ZWrite Off", 2500), scene("ZWrite Off", 2501)], [RED, BLUE, RED]);
}

#[test]
fn a_matt_surface_gets_the_cosine_weighted_mean_of_the_sky() {
    // A cosine keeps 2/3 of a linear term and 1/4 of a quadratic one: x^2 = 1/3 + (x^2 - 1/3).
    let ambient = |normal: &str| {
        reading(under("0.5 + 0.3 * d.y, d.x * d.x, 0.5 + d.y * d.z", ""), &format!("ShadeSH9(float4({normal}, 1))"), "")
    };
    assert_close(ambient("0, 1, 0"), [0.7, 0.25, 0.5], 0.004);
    assert_close(ambient("1, 0, 0"), [0.5, 0.5, 0.5], 0.004);
    assert_close(ambient("0, -0.6, 0.8"), [0.38, 0.25, 0.38], 0.004);
}

#[test]
fn the_default_sky_gives_the_light_that_unity_bakes() {
    // Unity's constant terms for a new scene, and its terms for y in gamma space.
    let term = |space: &str, value: &str| {
        reading(Setup::new().top(&format!("color_space = '{space}'\nlight = [{{}}]")), value, "")
    };
    let constant =
        "3 * (float3(unity_SHAr.w, unity_SHAg.w, unity_SHAb.w) + float3(unity_SHBr.z, unity_SHBg.z, unity_SHBb.z) / 3)";
    assert_close(term("linear", constant), [0.18028, 0.22571, 0.30692].map(|c| 3.0 * c), 0.005);
    assert_close(term("gamma", constant), [0.1679, 0.2107, 0.2899].map(|c| 3.0 * c), 0.005);
    assert_close(term("gamma", "5 * float3(-unity_SHAr.y, unity_SHAg.y, unity_SHAb.y)"), [0.083, 0.135, 0.55], 0.005);
}

#[test]
fn intensities_count_as_typed_greys() {
    // 0.5 is 0.214 in linear light.
    let setup = under("1, 1, 1", "ambient_intensity = 0.5\nreflection_intensity = 0.5");
    assert_close(reading(setup.clone(), "ShadeSH9(float4(0, 1, 0, 1))", ""), [0.214; 3], 0.004);
    assert_close(reading(setup, &reflection([0.0, 1.0, 0.0], 3), ""), [0.214; 3], 0.004);
}

#[test]
fn the_first_level_of_the_reflection_is_the_sky_and_the_last_its_matt_light() {
    let seen = |direction, mip| reading(under("0.5 + 0.5 * d", ""), &reflection(direction, mip), "");
    for direction in [
        [0.48, 0.6, 0.64],
        [-0.64, 0.48, -0.6],
        [0.6, -0.64, 0.48],
        [-0.48, 0.64, 0.6],
        [0.64, -0.6, -0.48],
        [0.6, 0.48, -0.64],
    ] {
        assert_close(seen(direction, 0), direction.map(|axis| 0.5 + 0.5 * axis), 0.004);
    }
    // A texel's centre at the level of 2x2.
    let centre = [1.0, 1.0, 2.0].map(|axis| axis / 6.0f32.sqrt());
    assert_close(seen(centre, 6), centre.map(|axis| 0.5 + 0.5 * axis * 2.0 / 3.0), 0.015);
}

#[test]
fn a_gamma_sky_is_blurred_in_linear_light() {
    // Half of full light is 0.735 in sRGB.
    let setup = under("(float3)(d.y > 0)", "").top("color_space = 'gamma'");
    assert_close(reading(setup, &reflection([0.0, 0.0, 1.0], 7), ""), [0.735; 3], 0.02);
}

#[test]
fn a_cube_of_pictures_or_nothing_may_be_reflected() {
    let seen = |source: &str, axis| {
        reading(with_faces(Setup::new()).top(&format!("environment.reflection = {source}")), &reflection(axis, 0), "")
    };
    assert_eq!(AXES.map(|axis| seen(FACES, axis)), FACE_COLORS);
    assert_eq!(seen("'none'", AXES[2]), BLACK);
}

#[test]
fn a_probe_sees_the_scene_from_its_own_place() {
    // A red quad is beyond the probe, above its line of sight.
    let setup = under("0, 0, 1", "").top("reflection_probe = [{ position = [0, 0, 2], resolution = 16 }]").quad_with(
        &format!("SubShader {{ {} }}", pass("")),
        "position = [0, 2, 5]\nscale = [2, 2, 1]\nproperties._Color = [1, 0, 0, 1]",
    );
    let seen = |direction, keys| reading(setup.clone(), &reflection(direction, 0), keys);
    assert_eq!([seen([0.0, 2.0, 3.0], ""), seen([0.0, -2.0, 3.0], "")], [RED, BLUE]);
    assert_eq!(seen([0.0, 2.0, 3.0], "reflection_probes = 'off'"), BLUE);
}

#[test]
fn probes_share_an_object_by_volume_unless_one_is_more_important() {
    // The quad runs from x = -0.5 to 0.5. The first box has 3/4 of it, and the second 1/2.
    let chosen = |first: &str, second: &str, keys: &str| {
        let boxes = format!(
            "reflection_probe = [{{ position = [0.2, 0, 0], offset = [-4.95, 0, 0], cube = {FACES}, {first} }},
                {{ position = [0.8, 0, 0], offset = [4.2, 0, 0], cube = {FACES}, {second} }}]"
        );
        let value =
            "float3(unity_SpecCube0_ProbePosition.x, unity_SpecCube0_BoxMin.w, unity_SpecCube0_ProbePosition.w)";
        reading(with_faces(Setup::new()).top(&boxes), value, keys)
    };
    let (plain, important) = ("resolution = 16", "resolution = 16, importance = 2, box_projection = true");
    assert_close(chosen(plain, plain, ""), [0.2, 0.6, 0.0], 0.004);
    assert_close(chosen(plain, important, ""), [0.8, 0.5, 1.0], 0.004);
    assert_close(chosen(plain, plain, "reflection_probes = 'simple'"), [0.2, 1.0, 0.0], 0.004);
    assert_close(chosen(plain, "size = [1, 1, 1]", "reflection_probes = 'blend_with_skybox'"), [0.2, 0.75, 0.0], 0.004);
}

#[test]
fn box_projection_finds_the_wall_that_a_ray_hits_in_both_paths() {
    // The mirror sends the ray along -Z. From a probe 4 to its left, the wall 1 away is met on the +X face.
    for path in ["forward", "deferred"] {
        let seen = |projects: bool| {
            let probe =
                format!("position = [-4, 0, 0], size = [20, 20, 2], box_projection = {projects}, cube = {FACES}");
            with_faces(Setup::new())
                .top(&format!("path = '{path}'\nenvironment.ambient = [0, 0, 0]\nreflection_probe = [{{ {probe} }}]"))
                .camera("fov = 1")
                .object("mesh = 'quad'\nproperties = { _Metallic = 1, _Glossiness = 1 }")
                .color()
        };
        assert_eq!([seen(false), seen(true)], [YELLOW, RED], "{path}");
    }
}

#[test]
fn the_sky_s_light_and_probes_see_a_render_texture_that_gains_no_update() {
    let shader =
        |body| format!("Shader \"A\" {{ SubShader {{ {} }} }}", pass_with("Cull Off", "sampler2D _MainTex;", body));
    let setup = (Setup::new().file("step.shader", shader("return tex2D(_MainTex, uv) + float4(0.2, 0, 0, 1);")))
.file("show.shader", shader("return tex2D(_MainTex, 0.5);"))
.top("render_texture = [{ name = 'a', shader = 'step.shader', size = [1, 1], double_buffered = true, warm_up = 1 }]");
    let texture = "properties._MainTex.render_texture = 'a'";
    let sky = setup.clone().top(&format!("environment.skybox = {{ shader = 'show.shader', {texture} }}"));
    let probe = setup
        .top("reflection_probe = [{ resolution = 16 }]")
        .object(&format!("shader = 'show.shader'\nposition = [0, 3, 0]\nscale = [3, 3, 3]\n{texture}"));
    let reflected = "UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, float3(0, 1, 0), 0)";
    for (setup, read) in
        [(&sky, "ShadeSH9(float4(0, 1, 0, 1)).rgbb"), (&sky, "tex2D(_MainTex, uv)"), (&probe, reflected)]
    {
        assert_rgb(setup.clone().showing("", "sampler2D _MainTex;", read, texture).color(), [0.4, 0.0, 0.0], 2.0);
    }
}
