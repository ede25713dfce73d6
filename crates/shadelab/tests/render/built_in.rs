//! The built-in shaders, one or two from each family.

use crate::fixture::*;

/// A white light 60 degrees off the quad's normal, over ambient light of 0.2 in gamma space.
const LIGHT: &str = "environment.ambient = [0.2, 0.2, 0.2]
    light = [{ color = [0.8, 0.8, 0.8], rotation = [60, 0, 0] }]";

fn quad(setup: Setup, shader: &str, properties: &str) -> Setup {
    setup.object(&format!("mesh = 'quad'\nshader = '{shader}'\nproperties = {{ {properties} }}"))
}

/// A texture of (1, 0.4, 0, 0.2), over a background of (0.2, 0.6, 0.8).
fn textured(shader: &str, more: &str) -> Setup {
    let setup = Setup::new().camera("background = [0.2, 0.6, 0.8]").png("a.png", 1, &[[255, 102, 0, 51]]);
    quad(setup, shader, &format!("_MainTex = 'a.png', {more}"))
}

#[track_caller]
fn assert_near(setup: &Setup, expected: [u8; 3]) {
    assert_rgb(setup.color(), expected.map(|byte| f32::from(byte) / 255.0), 1.01);
}

#[test]
fn unlit_shaders_blend_as_their_names_say() {
    let (behind, over, added) = ([51, 153, 204], [92, 143, 163], [102, 173, 204]);
    let table = [
        ("Unlit/Texture", [255, 102, 0]),
        ("Unlit/Transparent", over),
        ("Unlit/Transparent Cutout", behind),
        ("Sprites/Default", over),
        ("UI/Default", over),
        ("UI/Unlit/Text", over),
        ("GUI/Text Shader", [92, 173, 214]),
        ("Particles/Standard Unlit", [255, 102, 0]),
        ("Particles/Alpha Blended", over),
        ("Particles/Additive", added),
        ("Mobile/Particles/Additive", added),
        ("Particles/Multiply", [51, 135, 163]),
        ("Mobile/Particles/Multiply", [51, 135, 163]),
    ];
    for (shader, expected) in table {
        assert_near(&textured(shader, ""), expected);
    }
}

#[test]
fn ui_is_hidden_by_what_is_in_front() {
    let setup = quad(Setup::new(), "UI/Default", "").quad(&pass(""), [1.0, 0.0, 0.0, 1.0], -1.0);
    assert_eq!(setup.color(), RED);
}

#[test]
fn legacy_surfaces_take_ambient_light_and_the_cosine() {
    // The light is 0.2 + 0.8 * 0.5. A glow adds the texture's own colour.
    assert_near(&textured("Diffuse", "_Color = [0.5, 1, 1]").top(LIGHT), [77, 61, 0]);
    assert_near(&textured("Mobile/Diffuse", "").top(LIGHT), [153, 61, 0]);
    assert_near(&textured("Self-Illumin/Diffuse", "_Color = [0.5, 1, 1]").top(LIGHT), [204, 163, 0]);
    assert_near(&textured("Transparent/Diffuse", "").top(LIGHT), [71, 135, 163]);
}

#[test]
fn a_matt_standard_surface_keeps_what_a_dielectric_does_not_reflect() {
    // In linear space 4% is reflected, and 0.96 * 0.25 of full light is byte 134.
    let setup = Setup::new()
        .top("color_space = 'linear'\nenvironment = { ambient = [0.5371, 0.5371, 0.5371], reflection = 'none' }");
    for shader in ["Standard", "Autodesk Interactive"] {
        assert_near(&quad(setup.clone(), shader, ""), [134; 3]);
    }
}

#[test]
fn a_turned_skybox_shows_the_face_that_has_come_round() {
    let faces = [RED, GREEN, BLACK, BLACK, BLUE, WHITE];
    let setup =
        faces.iter().enumerate().fold(Setup::new(), |setup, (n, face)| setup.png(&format!("{n}.png"), 1, &[*face]));
    let setup = setup.png("strip.png", 6, &faces).top("size = [1, 1]").camera("position = [0, 0, 0]\nfov = 10");
    let skies = [
        ("Cubemap", "_Tex = { cube = ['0.png', '1.png', '2.png', '3.png', '4.png', '5.png'] }"),
        ("Panoramic", "_Mapping = 0, _MainTex = { file = 'strip.png', mipmaps = false }"),
    ];
    for (sky, picture) in skies {
        let ahead = |degrees: i32| {
            let properties = format!("properties = {{ {picture}, _Rotation = {degrees} }}");
            setup.clone().object(&format!("mesh = 'cube'\nshader = 'Skybox/{sky}'\n{properties}")).color()
        };
        assert_eq!([0, 90, 180, 270].map(ahead), [BLUE, RED, WHITE, GREEN], "{sky}");
    }
}

#[test]
fn trees_fall_back_on_diffuse_in_the_vertex_path() {
    let seen = |shader| {
        Setup::dark().top("path = 'vertex'").light("").object(&format!("mesh = 'quad'\nshader = '{shader}'")).color()
    };
    assert_eq!([seen("Nature/Tree Creator Bark"), seen("Nature/Tree Creator Leaves")], [WHITE; 2]);
}
