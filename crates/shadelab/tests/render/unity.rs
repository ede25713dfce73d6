//! Unity's own files, all the way to a picture.

use std::sync::Arc;

use shadelab::{Diagnostics, MemoryFiles, Overrides, Session};

use crate::fixture::{GREEN, Pixel, RED, Setup, assert_rgb, on_both_devices, pass};

const MATERIAL: &str = "%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n  m_Name: NAME
  m_Shader: {fileID: 4800000, guid: 00000000000000000000000000000001,\n    type: 3}
  m_SavedProperties:\n    m_Colors:\n    - _Color: {r: 0.2, g: 0.4, b: 1, a: 1}\n";
const SCENE: &str = "# NAME\n[camera]\nposition = [0, 0, -2]\n[[object]]\nmesh = 'NAME.obj'\nmaterial = 'NAME.mat'\n";
/// A square that faces -Z.
const MESH: &str = "# NAME\nv -1 -1 0\nv -1 1 0\nv 1 1 0\nv 1 -1 0\nf 1 2 3 4\n";

/// Draws one file of a project in gamma space, whose files are named `name` and are saved by `save`.
fn draw(name: &str, extension: &str, save: fn(String) -> String) -> Vec<Pixel> {
    let properties = "Properties { _Color (\"NAME\", Color) = (1, 0, 0, 1) }";
    let shader = format!("// NAME\nShader \"NAME\" {{ {properties}\nSubShader {{ {} }} }}", pass("Blend One One"));
    let files = [
        ("Assets/NAME.shader", &*shader),
        ("Assets/NAME.shader.meta", "fileFormatVersion: 2\nguid: 00000000000000000000000000000001\n"),
        ("Assets/NAME.mat", MATERIAL),
        ("Assets/NAME.toml", SCENE),
        ("Assets/NAME.obj", MESH),
        (
            "ProjectSettings/ProjectSettings.asset",
            "%YAML 1.1\n--- !u!129 &1\nPlayerSettings:\n  m_ActiveColorSpace: 0\n",
        ),
    ];
    let add = |files: MemoryFiles, (path, text): (&str, &str)| {
        files.with(format!("/NAME/{path}").replace("NAME", name), save(text.replace("NAME", name)))
    };
    let files = Arc::new(files.into_iter().fold(MemoryFiles::default(), add));
    on_both_devices(|options| {
        let session = Session::new(files.clone(), options).unwrap();
        let (overrides, mut diagnostics) =
            (Overrides { size: Some([9, 9]), ..Overrides::default() }, Diagnostics::default());
        let scene = session.open(format!("/{name}/Assets/{name}.{extension}").as_ref(), &overrides, &mut diagnostics);
        let mut renderer = scene.and_then(|scene| session.renderer(&scene, &mut diagnostics));
        let picture = renderer.as_mut().and_then(|renderer| renderer.draw(0.0, &mut diagnostics));
        assert!(diagnostics.is_empty(), "{diagnostics:#?}");
        let picture = picture.unwrap();
        (0..81).map(|index| picture.pixel(index % 9, index / 9)).collect()
    })
}

#[test]
fn a_scene_file_takes_a_material_a_mesh_and_the_project_s_colour_space() {
    let over = |background: &str| {
        let save = if background == "black" {
            |text: String| text.replace("[camera]", "[camera]\nbackground = [0, 0, 0]")
        } else {
            |text: String| text.replace("[camera]", "[camera]\nbackground = [0.2, 0.2, 0]")
        };
        draw("a", "toml", save)[40]
    };
    // In gamma space, bytes add up.
    assert_eq!([over("black"), over("olive")], [[51, 102, 255, 255], [102, 153, 255, 255]]);
}

#[test]
fn how_files_are_named_and_saved_does_not_change_the_picture() {
    for extension in ["toml", "mat", "shader"] {
        let untidy = draw("Мой 材质 é", extension, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
        assert_eq!(untidy, draw("a", extension, |text| text), "{extension}");
    }
}

#[test]
fn a_wrong_type_or_name_is_noticed_over_a_saved_material_too() {
    let unlit = "%YAML 1.1\n--- !u!21 &2100000\nMaterial:
  m_Shader: {fileID: 10755, guid: 0000000000000000f000000000000000, type: 0}\n";
    let error = Setup::new().file("a.mat", unlit).object("material = 'a.mat'\nproperties._Color = 1").error();
    assert!(error.contains("`_Color` takes a colour"), "{error}");
    let warnings = Setup::new().file("a.mat", unlit).object("material = 'a.mat'\nproperties._Colour = 1").warnings();
    assert!(warnings.contains("no property or variable `_Colour`") && warnings.contains("`_Color`"), "{warnings}");
}

#[test]
fn a_picture_that_is_imported_as_an_array_fills_an_array_s_slot() {
    let last_layer = |pixels: &[Pixel]| {
        let settings = format!("TextureImporter:\n  textureShape: 4\n  flipbookColumns: {}\n", pixels.len());
        let setup = Setup::new().png("a.png", pixels.len() as u32, pixels).file("a.png.meta", settings);
        let (declarations, read) = ("UNITY_DECLARE_TEX2DARRAY(_Tex);", "UNITY_SAMPLE_TEX2DARRAY(_Tex, float3(uv, 9))");
        setup.showing("_Tex (\"\", 2DArray) = \"\" {}", declarations, read, "properties._Tex = 'a.png'").color()
    };
    assert_eq!([last_layer(&[RED]), last_layer(&[RED, GREEN])], [RED, GREEN]);
}

#[test]
fn a_picture_that_is_imported_as_a_cube_can_be_a_reflection() {
    for keys in ["environment.reflection = 'a.png'", "reflection_probe = [{ cube = 'a.png', resolution = 16 }]"] {
        let read = "UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, float3(0, 0, 1), 0)";
        let flat = Setup::new().top(keys).png("a.png", 6, &[RED; 6]).showing("", "", read, "");
        assert!(flat.error().contains("a reflection must be one cube"));
        assert_rgb(flat.file("a.png.meta", "TextureImporter:\n  textureShape: 2\n").color(), [1.0, 0.0, 0.0], 1.0);
    }
}

#[test]
fn an_hdr_picture_is_encoded_in_gamma_space_however_it_is_given() {
    let seen = |meta: &str, declarations, read, value: &str| {
        hdr_picture(meta).showing("", declarations, read, &format!("properties._Tex = {value}")).color()
    };
    for meta in ["", "TextureImporter:\n  textureShape: 1\n"] {
        let flat = |value| seen(meta, "sampler2D _Tex;", "tex2D(_Tex, uv)", value);
        assert_rgb(flat("'a.hdr'"), [0.537, 0.735, 0.0], 1.0);
        assert_rgb(flat("{ file = 'a.hdr', srgb = false }"), [0.25, 0.5, 0.0], 1.0);
        let cube = format!("{{ cube = {:?} }}", ["a.hdr"; 6]);
        assert_rgb(seen(meta, "samplerCUBE _Tex;", "texCUBE(_Tex, 1)", &cube), [0.537, 0.735, 0.0], 1.0);
    }
}

/// `a.hdr` is one texel of (0.25, 0.5, 0).
fn hdr_picture(meta: &str) -> Setup {
    let setup = Setup::new().file("a.hdr", *b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x40\x80\x00\x80");
    if meta.is_empty() { setup } else { setup.file("a.hdr.meta", meta) }
}

#[test]
fn an_hdr_picture_is_swizzled_too() {
    // Green, one minus red, 1 and alpha.
    let setup = hdr_picture(&format!("TextureImporter:\n  swizzle: {}\n", 0x0309_0401));
    let color = setup
        .showing("", "sampler2D _Tex;", "tex2D(_Tex, uv)", "properties._Tex = { file = 'a.hdr', srgb = false }")
        .color();
    assert_rgb(color, [0.5, 0.75, 1.0], 1.0);
}
