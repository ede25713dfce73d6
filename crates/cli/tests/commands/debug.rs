use image::GenericImageView;
use serde_json::{Value, json};

use crate::Folder;

/// 8 by 8 pixels that a quad fills, so that `uv` at pixel X,Y is (X + 0.5, 7.5 - Y) / 8.
const SCENE: &str = "size = [8, 8]\ncolor_space = 'gamma'
    camera = { position = [0, 0, -10], orthographic_size = 0.5, background = [0, 0, 1, 1] }\n";

/// Its fragment function's body starts on line 8, and its vertex function's `shift` is on line 5.
fn shader(state: &str, shift: &str, body: &str) -> String {
    format!(
        "Shader \"Test\" {{ SubShader {{ Pass {{ {state} CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag
        #include \"parts.cginc\"
        void vert(inout float4 v : POSITION, inout float2 uv : TEXCOORD0) {{ {shift};
            v = UnityObjectToClipPos(v); }}
        float4 frag(float2 uv : TEXCOORD0) : SV_Target {{\n{body}\n}} ENDCG }} }} }}"
    )
}

const PARTS: &str = "float halve(float x, out float rest) {
    rest = x / 4;
    return x / 2;
}
float root(float x) {
    float harmless = x > 100 ? 1 / (x - x) : 1;
    return sqrt(x) * harmless;
}";

/// A quad for each shader, each further away than the one before, and drawn after it.
fn quads(shaders: &[String]) -> Folder {
    let object = |index| format!("[[object]]\nmesh = 'quad'\nshader = '{index}.shader'\nposition = [0, 0, {index}]\n");
    let scene = String::from(SCENE) + &String::from_iter((0..shaders.len()).map(object));
    let folder = Folder::new().with("parts.cginc", PARTS).with("scene.toml", scene);
    shaders.iter().enumerate().fold(folder, |folder, (index, text)| folder.with(&format!("{index}.shader"), text))
}

fn quad(body: &str) -> Folder {
    quads(&[shader("", "", body)])
}

impl Folder {
    #[track_caller]
    fn debug(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("debug {arguments} --format json"), "", 0)[0]).unwrap()
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], |all| all)
}

/// Each step as its line, action and values, with its own steps in braces.
fn outline(steps: &Value) -> String {
    let step = |step: &Value| {
        let values =
            list(&step["values"]).iter().map(|own| format!(" {}={}", own["name"].as_str().unwrap(), own["value"]));
        let inner = step.get("steps").map(|steps| format!(" {{ {} }}", outline(steps))).unwrap_or_default();
        format!("{}:{}{}{inner}", step["place"]["line"], step["action"].as_str().unwrap(), String::from_iter(values))
    };
    Vec::from_iter(list(steps).iter().map(step)).join("; ").replace(".0", "")
}

#[test]
fn a_pixel_tells_each_value_inside_its_loops_and_calls() {
    let body = "float sum = uv.x * 16, rest, unused = 7;
        [loop] for (int i = 0; i < 9; i++) {
            if (i == 2) break;
            sum += halve(sum, rest);
        }
        return sum / 9;";
    let folder = quad(body);
    let history = folder.debug("scene.toml --pixel 1,2 --vertices");
    let runs = list(&history["draws"][0]["fragments"][0]["runs"]);
    let call = |x: f32| {
        let (half, rest) = (x / 2.0, x / 4.0);
        format!("11:call =[{half}] rest=[{rest}] {{ 1:arguments x=[{x}]; 2:store rest=[{rest}]; 3:return =[{half}] }}")
    };
    let expected = format!(
        "7:arguments uv=[0.1875,0.6875]; 8:store sum=[3]; 8:store unused=[7]; 9:store i=[0]; 9:loop {{ \
         9:pass i=[0] {{ 10:if =[false]; {}; 11:store sum=[4.5] }}; 9:pass i=[1] {{ 10:if =[false]; {}; 11:store sum=[6.75] }}; \
         9:pass i=[2] {{ 10:if =[true] }} }}; 13:return =[0.75,0.75,0.75,0.75]",
        call(3.0),
        call(4.5)
    );
    assert_eq!(outline(&runs[3]["steps"]), expected);
    assert!(runs[..3].iter().all(|run| run["stage"] == "vertex" && outline(&run["steps"]).contains("6:store v=")));
    assert_eq!(history["color"], json!([191, 191, 191, 191]));

    let [text, _] = folder.run("debug scene.toml --pixel 1,2", "", 0);
    assert!(text.contains("parts.cginc:2: rest = x / 4;") && text.contains("rest = 1.125"), "{text}");
    assert!(text.ends_with("pixel 1,2 is 191, 191, 191, 191 (#bfbfbf)\n"), "{text}");
}

#[test]
fn each_draw_has_its_fate() {
    let folder = quads(&[
        shader("Cull Front", "", "return 1;"),
        shader("", "", "if (uv.x < 0.5)\ndiscard;\nfloat after = 1; return after;"),
        shader("Stencil { Ref 1 Comp Equal }", "", "return 1;"),
        shader("Stencil { Ref 5 Pass Replace }", "", "return float4(1, 0, 0, 1);"),
        shader("", "", "return 1;"),
        shader("ZTest Always ZWrite Off Blend SrcAlpha OneMinusSrcAlpha", "", "return float4(0, 1, 0, 0.25);"),
    ]);
    let history = folder.debug("scene.toml --pixel 1,2");
    let draws = list(&history["draws"]);
    let fates = Vec::from_iter(draws.iter().flat_map(|draw| list(&draw["fragments"])).map(|own| &own["fate"]));
    assert_eq!(fates, ["culled", "clipped", "stencil", "written", "depth", "blended"]);
    let clipped = outline(&draws[1]["fragments"][0]["runs"][0]["steps"]);
    assert!(clipped.ends_with("8:if =[true]; 9:discard"), "{clipped}");
    assert_eq!([&draws[3]["before"]["stencil"], &draws[3]["after"]["stencil"]], [0, 5]);
    assert_eq!(draws[3]["before"]["colors"], json!([[0.0, 0.0, 1.0, 1.0]]));
    assert_eq!(history["color"], json!([191, 64, 0, 207]));
}

#[test]
fn the_traced_colour_has_the_bits_of_the_render() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    for name in ["pbr", "marble", "raymarch", "textured", "toon", "urchin"] {
        let folder = Folder::new().with("a.shader", std::fs::read(format!("{examples}/{name}.shader")).unwrap());
        let flags = "a.shader --size 33x33 --msaa 1 --demo-textures --time 1";
        folder.render(&format!("{flags} -o a.exr"), 0);
        let rendered = image::load_from_memory(&folder.read("a.exr")).unwrap().into_rgb32f()[(15, 14)].0;
        let history = folder.debug(&format!("{flags} --pixel 15,14"));
        let pictured = list(&history["draws"]).iter().filter(|draw| draw["purpose"] == "picture");
        let last = pictured.flat_map(|draw| list(&draw["fragments"])).rfind(|own| own["fate"] == "written").unwrap();
        let traced = [0, 1, 2].map(|channel| last["outputs"][0]["value"][channel].as_f64().unwrap() as f32);
        assert_eq!(traced, rendered, "{name}");
    }
}

#[test]
fn a_nan_is_traced_to_its_operation_in_an_include() {
    // The harmless infinity comes first. The root is of a negative number from the sixth column on.
    let folder = quad("float level = root(0.6 - uv.x);\nreturn level * 2;");
    let found = folder.debug("scene.toml --nan");
    assert_eq!(found["place"]["file"], "parts.cginc");
    assert_eq!([&found["place"]["line"], &found["calls"][0]["place"]["line"]], [7, 8]);
    assert_eq!([&found["pixel"], &found["reaches"]], [&json!([5, 0]), &json!("color")]);
    assert!(folder.run("debug scene.toml --nan", "", 0)[0].contains("parts.cginc:7:12"));
}

#[test]
fn a_nan_is_found_in_a_vertex_and_where_it_is_hidden() {
    let found = |shift, body| {
        let found = quads(&[shader("", shift, body)]).debug("scene.toml --nan");
        format!("{} {} {}", found["place"]["line"], found["stage"], found["reaches"])
    };
    assert_eq!(found("uv.y = log(uv.x - 0.5)", "return uv.y;"), r#"5 "vertex" "color""#);
    assert_eq!(found("v.x /= uv.x", "return 1;"), r#"5 "vertex" "position""#);
    assert_eq!(found("", "\nreturn saturate(sqrt(0.5 - uv.x));"), r#"9 "fragment" null"#);
    assert_eq!(found("", "return root(uv.x);"), "null null null");
    // Pixels that run only for their neighbours' derivatives do not count.
    assert_eq!(found("v.x = v.x * 0.625 - 0.1875", "return sqrt(1 - uv.x);"), "null null null");
}

#[test]
fn an_expression_is_painted_with_its_value_at_a_line() {
    let folder = quads(&[shader(
        "Blend One One",
        "uv *= 2",
        "float2 at = uv / 2;\nif (at.x > 0.5)\nat.y = -3;\nfloat rest;\nreturn halve(at.x, rest);",
    )]);
    let value = |expression: &str, line: &str, x| {
        folder.debug(&format!("scene.toml --show {expression} --line {line} -o a.exr"));
        image::load_from_memory(&folder.read("a.exr")).unwrap().into_rgba32f()[(x, 0)].0
    };
    assert_eq!(value("at", "0.shader:8", 6), [0.8125, 0.9375, 0.0, 1.0]);
    assert_eq!(value("at.y*2", "0.shader:10", 6), [-6.0, -6.0, -6.0, 1.0]);
    assert_eq!(value("at.y*2", "0.shader:10", 1), [0.0; 4]);
    assert_eq!(value("rest>0.1", "parts.cginc:2", 6), [1.0; 4]);
    assert_eq!(value("uv", "0.shader:5", 0), [0.125, 1.875, 0.0, 1.0]);

    let extent = folder.debug("scene.toml --show at.x --line 0.shader:10");
    assert_eq!([&extent["pixels"], &extent["min"][0], &extent["max"][0]], [&json!(32), &json!(0.5625), &json!(0.9375)]);
    assert_eq!(
        image::load_from_memory(&folder.read("scene-show.png")).unwrap().get_pixel(4, 0).0,
        [143, 143, 143, 255]
    );
}

#[test]
fn wrong_questions_are_refused() {
    let folder = quad("return uv.x;");
    for (arguments, status, message) in [
        ("--pixel 8,0", 2, "has no pixel 8,0"),
        ("", 2, "--pixel"),
        ("--show uv --line 8", 2, "which file"),
        ("--show uv --line 0.shader:99", 2, "has no line 99"),
        ("--show vu --line 0.shader:8", 1, "`vu` is not declared"),
        ("--show x --line parts.cginc:6", 1, "no draw of the picture comes to that line"),
        ("--show unity_MatrixVP --line 0.shader:8", 1, "this is `float4x4`"),
    ] {
        let [_, errors] = folder.run(&format!("debug scene.toml {arguments}"), "", status);
        assert!(errors.contains(message), "{arguments}: {errors}");
    }
    assert!(!folder.names().contains(&"scene-show.png".into()));
}
