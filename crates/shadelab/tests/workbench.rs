//! A workbench gives what a fresh render would, for less work.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use shadelab::workbench::{Adjustments, Input, Sessions, Workbench};
use shadelab::{Diagnostics, FileSystem, MemoryFiles, Options, Overrides, Session, Style, identity};

const LIT: &str = r#"Shader "Lit" {
    Properties { _Color ("Colour", Color) = (1, 0.5, 0.2, 1) [Toggle] _Dark ("Dark", Float) = 0 _Cube ("Cube", Cube) = "" {} }
    SubShader {
        CGPROGRAM
        #pragma surface surf Standard
        #pragma shader_feature _DARK_ON
        #include "gloss.cginc"
        float4 _Color;
        samplerCUBE _Cube;
        struct Input { float3 worldPos; };
        void surf(Input i, inout SurfaceOutputStandard o) {
            o.Albedo = _Color.rgb * texCUBE(_Cube, i.worldPos).rgb;
            o.Smoothness = GLOSS;
            #ifdef _DARK_ON
            o.Albedo = 0;
            #endif
        }
        ENDCG
    }
    Fallback "Diffuse"
}"#;

const SCENE: &str = "size = [24, 16]\ncamera = { position = [0, 1, -2], look_at = [0, 0, 0] }\n[[light]]
    [[object]]\nshader = 'lit.shader'\n[[object]]\nmesh = 'plane'\nposition = [0, -0.5, 0]";

/// Files that can be saved.
#[derive(Default)]
struct Files(Mutex<MemoryFiles>);

impl Files {
    fn new() -> Arc<Self> {
        let files = Arc::new(Self::default());
        for (name, text) in [("lit.shader", LIT), ("gloss.cginc", "#define GLOSS 0.5"), ("scene.toml", SCENE)] {
            files.save(name, text);
        }
        files
    }

    fn save(&self, name: &str, content: impl Into<Vec<u8>>) {
        let mut files = self.0.lock().unwrap();
        *files = std::mem::take(&mut *files).with(name, content);
    }

    fn input(self: &Arc<Self>, name: &str) -> Input {
        Input::new(
            self.clone(),
            name.as_ref(),
            Overrides { size: Some([24, 16]), ..Overrides::default() },
            Options::default(),
        )
        .unwrap()
    }

    /// What `render` gives for some text.
    fn render(self: &Arc<Self>, name: &str, text: &str) -> Vec<u8> {
        self.save(name, text);
        let (session, mut found) = (Session::new(self.clone(), Options::default()).unwrap(), Diagnostics::default());
        let scene =
            session.open(name.as_ref(), &Overrides { size: Some([24, 16]), ..Overrides::default() }, &mut found);
        let picture =
            scene.and_then(|own| Some(session.renderer(&own, &mut found)?.draw(own.time, &mut found)?.to_bytes(false)));
        picture.unwrap_or_else(|| panic!("{found:?}\n{text}"))
    }
}

impl FileSystem for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap().read(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.lock().unwrap().is_file(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.0.lock().unwrap().list(folder)
    }
}

fn adjusted(adjustments: &Value) -> Adjustments {
    Adjustments::from_json(adjustments.to_string().as_bytes()).unwrap()
}

fn draw(bench: &mut Workbench, adjustments: &Value) -> Result<Vec<u8>, String> {
    let mut found = Diagnostics::default();
    let ready = bench.renderer(&adjusted(adjustments), &mut found);
    let picture = ready.and_then(|(renderer, time)| Some(renderer.draw(time, &mut found)?.to_bytes(false)));
    picture.ok_or_else(|| found.iter().map(|own| own.render(bench.sources(), Style::Plain)).collect())
}

#[test]
fn each_change_gives_the_picture_of_its_scene_file() {
    let (files, sessions) = (Files::new(), Sessions::default());
    let input = files.input("scene.toml");
    let mut bench = Workbench::new(&input, &sessions);
    let mut pictures = vec![draw(&mut bench, &json!({})).unwrap()];
    assert!(pictures[0] == files.render("plain.toml", SCENE));
    for adjustments in [
        json!({ "materials": { "lit.shader": { "numbers": { "_Color": [0, 1, 0, 1] } } } }),
        json!({ "light": { "rotation": [0, 90], "intensity": 2 } }),
        json!({ "materials": { "lit.shader": { "numbers": { "_Dark": [1] } } }, "msaa": 4 }),
        json!({ "path": "deferred", "setting": { "mesh": "cube" } }),
        json!({ "orbit": { "yaw": 40, "pitch": 10, "zoom": 0.5, "pan": [0.1, 0] } }),
        json!({ "setting": { "color_space": "gamma" } }),
    ] {
        let picture = draw(&mut bench, &adjustments).unwrap();
        let file = bench.scene_file(&adjusted(&adjustments), &mut Diagnostics::default()).unwrap();
        // A scene file has angles in degrees, with fewer digits.
        let slack = u8::from(adjustments.get("orbit").or(adjustments.get("light")).is_some());
        let rendered = files.render(&file.name, &file.text);
        assert!(picture.iter().zip(rendered).all(|(own, other)| own.abs_diff(other) <= slack), "{adjustments}");
        assert!(!pictures.contains(&picture), "{adjustments}");
        pictures.push(picture);
    }
    assert!(draw(&mut bench, &json!({})).unwrap() == pictures[0]);
}

#[test]
fn only_what_has_changed_is_compiled() {
    let (files, sessions) = (Files::new(), Sessions::default());
    let input = files.input("lit.shader");
    let mut bench = Workbench::new(&input, &sessions);
    let (first, variants) = (draw(&mut bench, &json!({})).unwrap(), bench.variants());
    let slid =
        json!({ "orbit": { "yaw": 30 }, "materials": { "lit.shader": { "numbers": { "_Color": [0, 1, 0, 1] } } } });
    assert!(draw(&mut bench, &slid).unwrap() != first);
    assert_eq!(bench.variants(), variants);

    let changed = [identity("gloss.cginc".as_ref())];
    files.save("gloss.cginc", "#define GLOSS 0.9");
    bench.reload(&changed);
    assert!(draw(&mut bench, &json!({})).unwrap() == files.render("lit.shader", LIT));
    // Its base pass. The sky, the floor and the Fallback's shadow caster stay.
    assert_eq!(bench.variants(), variants + 1);

    files.save("gloss.cginc", "#define GLOSS nothing");
    bench.reload(&changed);
    for adjustments in [json!({}), slid] {
        assert!(draw(&mut bench, &adjustments).unwrap_err().contains("`nothing` is not declared"));
    }
    files.save("gloss.cginc", "#define GLOSS 0.5");
    while !bench.is_worn() {
        bench.reload(&changed);
    }
    assert!(draw(&mut bench, &json!({})).unwrap() == first);
}

#[test]
fn a_saved_sky_lights_the_scene_anew() {
    let sky = |color: &str| {
        format!(r#"Shader "Sky" {{ SubShader {{ Cull Off ZWrite Off Pass {{ Color ({color}, 1) }} }} }}"#)
    };
    let (files, sessions) = (Files::new(), Sessions::default());
    let scene = format!("environment.skybox = 'sky.shader'\n{SCENE}");
    files.save("scene.toml", scene.clone());
    let input = files.input("scene.toml");
    let mut bench = Workbench::new(&input, &sessions);
    for color in ["1, 0, 0", "0, 0, 1"] {
        files.save("sky.shader", sky(color));
        bench.reload(&[identity("sky.shader".as_ref())]);
        assert!(draw(&mut bench, &json!({})).unwrap() == files.render("scene.toml", &scene));
    }
}

#[test]
fn a_saved_material_is_read_back_as_it_was_adjusted() {
    let (files, sessions) = (Files::new(), Sessions::default());
    files.save("lit.shader.meta", format!("guid: {}", "a".repeat(32)));
    let input = files.input("lit.shader");
    let mut bench = Workbench::new(&input, &sessions);
    let adjustments = json!({ "materials": { "lit.shader": { "numbers": { "_Dark": [1] }, "queue": 3000 } } });
    let saved = bench.material_file(&adjusted(&adjustments), "", &mut Diagnostics::default()).unwrap();
    assert_eq!((&*saved.name, saved.notes.len()), ("lit.mat", 0));
    assert!(draw(&mut bench, &adjustments).unwrap() == files.render(&saved.name, &saved.text));

    // As in Unity's inspector, a toggle of a saved material takes its keyword with it.
    let (material, sessions) = (files.input("lit.mat"), Sessions::default());
    let undone = json!({ "materials": { "lit.shader": { "numbers": { "_Dark": [0] }, "queue": -1 } } });
    assert!(draw(&mut Workbench::new(&material, &sessions), &undone) == draw(&mut bench, &json!({})));
}

#[test]
fn a_picture_in_a_cube_slot_becomes_a_cube() {
    let (files, sessions) = (Files::new(), Sessions::default());
    let (input, mut png) = (files.input("lit.shader"), io::Cursor::new(Vec::new()));
    image::RgbImage::from_pixel(8, 4, [255, 0, 0].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let picture = input.add_picture("red.png", png.into_inner()).unwrap();
    let edit = json!({ "numbers": { "_Color": [0, 1, 1, 1] }, "textures": { "_Cube": { "picture": picture } } });
    let mut bench = Workbench::new(&input, &sessions);
    let dark = draw(&mut bench, &json!({ "materials": { "lit.shader": { "numbers": { "_Dark": [1] } } } })).unwrap();
    let cyan_times_red = draw(&mut bench, &json!({ "materials": { "lit.shader": edit } })).unwrap();
    assert!(cyan_times_red == dark);
}

#[test]
fn the_inspector_follows_drawers_and_falls_back_to_plain_controls() {
    let properties = r#"[HideInInspector] _Hidden ("", Float) = 0
        [Header(A, b)] [Space] [Space(20)] [PowerSlider(3)] _A ("", Range(0, 2)) = 1
        [IntRange] _B ("", Range(1, 8)) = 2
        [ToggleOff] _C ("", Float) = 1
        [Enum(One, 1, Ten, 10)] _D ("", Float) = 1
        [Enum(UnityEngine.Rendering.CullMode)] _E ("", Int) = 2
        [KeywordEnum(X, Y)] _F ("", Float) = 0
        [Enum(Studio.Modes)] [Fancy] _G ("", Integer) = 3
        [HDR] [Gamma] _H ("", Color) = (2, 1, 0, 1)
        [NoScaleOffset] [Normal] [PerRendererData] _I ("", 2D) = "bump" {}
        [Toggle] _J ("", Vector) = (1, 2, 3, 4)"#;
    let program =
        "CGPROGRAM\n#pragma surface surf Lambert\n#pragma shader_feature _C_OFF\n#pragma multi_compile _F_X _F_Y
        #pragma shader_feature OWN\nstruct Input { float a; }; void surf(Input i, inout SurfaceOutput o) {}\nENDCG";
    let (files, sessions) = (Files::new(), Sessions::default());
    files.save(
        "a.shader",
        format!(r#"Shader "A" {{ Properties {{ {properties} }} SubShader {{ {program} }} CustomEditor "Mine" }}"#),
    );
    let input = files.input("a.shader");
    let description = Workbench::new(&input, &sessions).describe(&Default::default(), "", &mut Diagnostics::default());
    let material = &description.unwrap()["material"];
    let options =
        |pairs: &[(&str, i32)]| Value::from_iter(pairs.iter().map(|own| json!({ "label": own.0, "value": own.1 })));
    let expected = [
        json!({ "control": "slider", "power": 3.0, "max": 2.0, "decorators": [{ "header": "A, b" }, { "space": 6.0 }, { "space": 20.0 }] }),
        json!({ "control": "slider", "integer": true, "value": [2.0] }),
        json!({ "control": "toggle", "value": [1.0] }),
        json!({ "options": options(&[("One", 1), ("Ten", 10)]) }),
        json!({ "options": options(&[("Off", 0), ("Front", 1), ("Back", 2)]) }),
        json!({ "options": options(&[("X", 0), ("Y", 1)]) }),
        json!({ "control": "number", "integer": true }),
        json!({ "control": "color", "hdr": true, "gamma": true, "value": [2.0, 1.0, 0.0, 1.0] }),
        json!({ "control": "texture", "has_tiling": false, "normal": true, "read_only": true, "default": "bump" }),
        json!({ "control": "vector" }),
    ];
    assert_eq!(material["properties"].as_array().unwrap().len(), expected.len());
    for (index, expected) in expected.iter().enumerate() {
        let property = &material["properties"][index];
        assert!(expected.as_object().unwrap().iter().all(|(key, value)| property[key] == *value), "{property}");
    }
    assert_eq!(material["keywords"], json!([{ "name": "OWN", "enabled": false }]));
    assert_eq!(material["custom_editor"], "Mine");
}
