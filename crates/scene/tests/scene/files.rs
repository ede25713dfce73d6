use std::path::{Path, PathBuf};

use glam::Vec3;
use shadelab_device::{Filter, Sampler, Wrap};
use shadelab_scene::*;
use shadelab_source::{Code, Diagnostics, SourceMap, Span, Style};

const EVERY_KEY: &str = r#"
size = [64, 32]
time = 2
color_space = "gamma"
path = "deferred"
msaa = 4
pixel_light_count = 2
max_lod = 300
keywords = ["A"]
globals = { _Wind = [1, 0, 0, 0.5], _Air = { render_texture = "mirror" } }

[camera]
position = [0, 0, -2]
look_at = [3, 0, 2]
orthographic_size = 0.5
near = -1
far = 1_000.5
hdr = false
background = [0.1, 0.2, 0.3]
replacement = { shader = "depth.shader", tag = "RenderType" }
effects = [{ shader = "blur.shader", pass = 1, properties = { _Radius = 2 } }]

[environment]
skybox = "sky.mat"
ambient = { sky = [0, 0, 1], equator = [0, 1, 0, 1], ground = [1, 0, 0] }
reflection = { cube = ["a.png", "b.png", "c.png", "d.png", "e.png", "f.png"] }
fog = { mode = "linear", color = [1, 0, 0], start = 5, end = 9, density = 0.5 }

[[light]]
type = "spot"
position = [1, 2, 3]
rotation = [0, 0, 0]
color = [1, 0, 1]
intensity = 2
range = 4
spot_angle = 45
shadows = "hard"
render_mode = "not_important"

[[object]]
mesh = "quad"
scale = [2, 3, 4]
shader = '..\shaders\色.shader'
keywords = ["_RIM_ON"]
queue = 3000
properties._MainTex = { file = "./t.png", tiling = [2, 1], offset = [0, 0.5], filter = "point", wrap = "clamp", srgb = false }

[[object]]
mesh = "teapot.obj"
material = "a.mat"

[[render_texture]]
name = "ripples"
size = [8, 4]
shader = "Hidden/Ripples"
double_buffered = true
warm_up = 30

[[render_texture]]
name = "mirror"
camera = { fov = 20 }

[[expect]]
pixel = [3, 4]
color = [1, 0, 0]
tolerance = 0.5

[[expect]]
image = "reference.png"
"#;

/// The scene, or for each error the text that it marks, its message and its hint.
fn read(text: &str) -> Result<Scene, Vec<String>> {
    let (sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let file = sources.add("art/scenes/a.toml", text.into(), false);
    let scene = parse(&file, &mut diagnostics);
    assert_eq!(scene.is_none(), diagnostics.has_errors());
    let errors = diagnostics.into_iter().map(|error| {
        assert_eq!(error.code, Code::InvalidScene);
        assert!(error.render(&sources, Style::Plain).contains("a.toml:"));
        format!("{} | {} | {}", &text[file.range(error.span)], error.message, error.hint.unwrap_or_default())
    });
    scene.ok_or_else(|| errors.collect())
}

fn beside(name: &str) -> PathBuf {
    Path::new("art/scenes").join(name)
}

#[test]
fn an_empty_file_is_a_new_unity_scene_without_its_light() {
    let scene = read("").unwrap();
    assert_eq!((scene.size, scene.color_space, scene.msaa.value, scene.path.span), ([512, 512], None, 1, Span::NONE));
    assert_eq!(scene.camera.transform.position, Vec3::new(0.0, 1.0, -10.0));
    assert_eq!((scene.camera.projection, scene.camera.near), (Projection::Perspective { fov: 60.0 }, 0.3));
    assert!(scene.lights.is_empty());

    let object = read("[[object]]").unwrap().objects.remove(0);
    assert_eq!(object.mesh.value, MeshSource::Primitive(Primitive::Sphere));
    assert_eq!(object.materials[0].shader.value, ShaderSource::Named("Standard".into()));
}

#[test]
fn settings_and_camera_are_read() {
    let Scene { size, time, color_space, path, msaa, pixel_light_count, max_lod, keywords, globals, camera, .. } =
        read(EVERY_KEY).unwrap();
    assert_eq!((size, time, color_space, path.value), ([64, 32], 2.0, Some(ColorSpace::Gamma), RenderPath::Deferred));
    assert_eq!((msaa.value, pixel_light_count, max_lod, keywords), (4, 2, Some(300), vec!["A".into()]));
    assert_eq!((&*globals[0].name, &globals[0].value), ("_Wind", &Value::Numbers(vec![vec![1.0, 0.0, 0.0, 0.5]])));
    assert!((camera.transform.rotation * Vec3::Z).abs_diff_eq(Vec3::new(0.6, 0.0, 0.8), 1e-6));
    assert_eq!((camera.projection, camera.near, camera.far), (Projection::Orthographic { size: 0.5 }, -1.0, 1000.5));
    assert_eq!((camera.hdr, camera.clear, camera.background), (false, Clear::Color, [0.1, 0.2, 0.3, 1.0]));
    assert_eq!(camera.replacement.unwrap().value.tag, Some("RenderType".into()));
    assert_eq!(camera.effects[0].value.pass, Some(1));
}

#[test]
fn lighting_is_read() {
    let Scene { environment, lights, .. } = read(EVERY_KEY).unwrap();
    let Skybox::Material(sky) = environment.skybox.value else { panic!("not a material") };
    assert_eq!(sky.shader.value, ShaderSource::Material(beside("sky.mat")));
    let gradient = Ambient::Gradient { sky: [0.0, 0.0, 1.0], equator: [0.0, 1.0, 0.0], ground: [1.0, 0.0, 0.0] };
    assert_eq!(environment.ambient.value, gradient);
    let faces = ["a.png", "b.png", "c.png", "d.png", "e.png", "f.png"].map(beside);
    assert_eq!(environment.reflection.value, Reflection::Cube(TextureSource::Cube(faces).into()));
    let fog = Fog { mode: FogMode::Linear, color: [1.0, 0.0, 0.0, 1.0], start: 5.0, end: 9.0, density: 0.5 };
    assert_eq!(environment.fog.unwrap().value, fog);
    let Light { kind, color, intensity, range, spot_angle, shadows, render_mode, .. } = lights[0].value;
    assert_eq!((kind, shadows, render_mode), (LightKind::Spot, Shadows::Hard, RenderMode::NotImportant));
    assert_eq!((color, intensity, range, spot_angle), ([1.0, 0.0, 1.0, 1.0], 2.0, 4.0, 45.0));
}

#[test]
fn objects_are_read_with_paths_from_the_scene_folder() {
    let [quad, teapot] = read(EVERY_KEY).unwrap().objects.try_into().unwrap();
    assert_eq!(quad.materials[0].shader.value, ShaderSource::File("art/shaders/色.shader".into()));
    assert_eq!(
        (quad.to_world.transform_point3(Vec3::ONE), quad.materials[0].queue),
        (Vec3::new(2.0, 3.0, 4.0), Some(3000))
    );
    let Value::Texture(texture) = &quad.materials[0].properties[0].value else { panic!("not a texture") };
    assert_eq!(texture.source, TextureSource::File(beside("t.png")));
    assert_eq!((texture.tiling, texture.offset, texture.srgb), ([2.0, 1.0], [0.0, 0.5], Some(false)));
    assert_eq!(texture.sampler(), Sampler { filter: Filter::Point, wrap: [Wrap::Clamp; 3], ..Sampler::default() });
    assert_eq!(teapot.mesh.value, MeshSource::File(beside("teapot.obj")));
    assert_eq!(teapot.materials[0].shader.value, ShaderSource::Material(beside("a.mat")));
}

#[test]
fn render_textures_and_expectations_are_read() {
    let Scene { render_textures, expectations, .. } = read(EVERY_KEY).unwrap();
    let [ripples, mirror] = [0, 1].map(|index| &render_textures[index].value);
    assert_eq!((&*ripples.name, ripples.size, ripples.double_buffered, ripples.warm_up), ("ripples", [8, 4], true, 30));
    let Content::Camera(camera) = &mirror.content else { panic!("not a camera") };
    assert_eq!(camera.projection, Projection::Perspective { fov: 20.0 });
    let expected = Expected::Pixel { at: [3, 4], color: [1.0, 0.0, 0.0], alpha: None };
    let (times, variants) = (Vec::new(), shadelab_scene::Variants::Own);
    assert_eq!(expectations[0].value, Expectation { expected, tolerance: 0.5, outliers: 0.0, times, variants });
    assert_eq!(expectations[1].value.expected, Expected::Image(beside("reference.png")));
}

#[test]
fn a_matrix_is_read_row_by_row_and_may_shear() {
    let scene = read("[[object]]\nmatrix = [[1, 2, 0, 5], [0, 1, 0, 6], [0, 0, 1, 7], [0, 0, 0, 1]]").unwrap();
    assert_eq!(scene.objects[0].to_world.transform_point3(Vec3::Y), Vec3::new(7.0, 7.0, 7.0));
}

#[test]
fn every_material_of_a_scene_is_found() {
    let text = "environment.skybox = 'Skybox/Cubemap'
        camera.effects = [{ shader = 'D' }]
        object = [{ materials = [{ shader = 'A' }, { shader = 'B' }] }]
        projector = [{ shader = 'C' }]
        render_texture = [{ name = 'a', shader = 'F', initial.shader = 'E' }]";
    let found: Vec<_> = read(text).unwrap().materials().map(|material| material.shader.value.clone()).collect();
    assert_eq!(found, ["A", "B", "Skybox/Cubemap", "C", "D", "E", "F"].map(|name| ShaderSource::Named(name.into())));
}

#[test]
fn each_mistake_is_marked_and_explained() {
    for (text, error) in [
        ("[camra]", "camra | unknown key `camra` | did you mean `camera`?"),
        ("[[object]]\npostion = 1", "postion | unknown key `postion` | did you mean `position`?"),
        ("globals.a = { tilling = 1 }", "tilling | unknown key `tilling` | did you mean `tiling`?"),
        ("environment.x = 1", "x | unknown key `x` | the keys here are `skybox`, `ambient`, "),
        ("color_space = 'gama'", "'gama' | `gama` is not one of `gamma`, `linear` | did you mean `gamma`?"),
        ("size = [0, 4]", "0 | expected a whole number from 1 to 16384"),
        ("size = [4, 16385]", "16385 | expected a whole number from 1 to 16384"),
        ("size = [4]", "[4] | expected 2 values, not 1"),
        ("time = 'noon'", "'noon' | expected a number, not this string"),
        ("time = nan", "nan | this number is too large or not finite"),
        ("time = 1e39", "1e39 | this number is too large or not finite"),
        ("time = 1\ntime = 2", "time | duplicate key"),
        ("msaa = 3", "3 | `msaa` is 1, 2, 4 or 8"),
        ("[object]", "[object] | expected a list, not this table"),
        ("camera.fov = 180", "180 | expected a number above 0 and below 180"),
        ("camera.near = 0", "0 | expected a number above 0"),
        ("camera.orthographic_size = -1", "-1 | expected a number above 0"),
        ("[camera]\nfar = 0.25", "0.25 | `near` (0.3) must be less than `far` (0.25)"),
        ("camera.background = [1, 1]", "[1, 1] | a colour has 3 or 4 numbers"),
        ("camera.look_at = [0, 1, -10]", "[0, 1, -10] | `look_at` equals `position`"),
        (
            "camera = { look_at = [0, 0, 0], rotation = [0, 0, 0] }",
            "rotation | `rotation` cannot be used with `look_at`",
        ),
        ("camera = { orthographic_size = 1, fov = 9 }", "fov | `fov` cannot be used with `orthographic_size`"),
        ("object = [{ shader = 'A', material = 'a.mat' }]", "material | `material` cannot be used with `shader`"),
        ("camera.replacement = { tag = 'A' }", "{ tag = 'A' } | this table needs `shader`"),
        ("[[expect]]\npixel = [0, 0]", "[[expect]] | this table needs `color` or `image`"),
        ("environment.skybox = 'defualt'", "'defualt' | `defualt` is not one of `default`, `none`"),
        ("environment.reflection = {}", "{} | expected a cube"),
        ("environment.reflection_resolution = 100", "100 | expected a power of two"),
        ("object = [{ shader = 'A', materials = [] }]", "materials | `materials` cannot be used with `shader`"),
        ("object = [{ layer = 32 }]", "32 | expected a whole number from 0 to 31"),
        ("object = [{ lightmap.render_texture = 'b' }]", "lightmap | no render texture is named `b`"),
        ("projector = [{ fov = 9 }]", "{ fov = 9 } | this table needs `shader` or `material`"),
        ("globals.a.render_texture = 'b'", "a | no render texture is named `b`"),
    ] {
        let errors = read(text).unwrap_err();
        assert!(matches!(&errors[..], [only] if only.starts_with(error)), "{text}: {errors:?}");
    }
}

#[test]
fn render_texture_names_must_be_distinct() {
    let errors = read(&EVERY_KEY.replace("\"ripples\"", "\"mirror\"")).unwrap_err();
    assert_eq!(errors, ["[[render_texture]] | two render textures are named `mirror` | "]);
}

#[test]
fn all_mistakes_are_reported_in_the_order_written() {
    let errors = read("mssa = 1\n[[object]]\nmesh = 'sfere'\n[[object]]\nqueue = 0.5").unwrap_err();
    assert_eq!(Vec::from_iter(errors.iter().flat_map(|error| error.split(' ').next())), ["mssa", "'sfere'", "0.5"]);
}

#[test]
fn damaged_files_give_a_scene_or_an_error_with_a_place() {
    for (at, _) in EVERY_KEY.char_indices() {
        let (head, tail) = EVERY_KEY.split_at(at);
        _ = read(head);
        _ = read(&format!("{head}色{tail}"));
    }
    for text in [format!("globals.a = {}", "[".repeat(100_000)), "a.".repeat(100_000) + "a = 1", "a = \"\\色\"".into()]
    {
        assert!(read(&text).is_err());
    }
}
