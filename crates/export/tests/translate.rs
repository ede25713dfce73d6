//! What is bound, what is refused, and that every target takes the result. The values that translated programs compute
//! are tested in a browser, by `examples/web`.

use std::sync::Arc;

use shadelab_compiler::{Compiler, StageKind};
use shadelab_export::{Known, Options, Repeat, Target, Texel, Translation, translate};
use shadelab_source::{Diagnostic, Diagnostics, MemoryFiles, Span};

const VERTEX: &str = "struct V { float4 at : SV_POSITION; float2 uv : TEXCOORD0; float3 normal : TEXCOORD1; };
    V vert(float4 at : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) { V o = { at, uv, normal }; return o; }";

fn translate_shader(text: &str, options: &Options) -> Result<Translation, Diagnostic> {
    let compiler = Compiler::new(Arc::new(MemoryFiles::default().with("a.shader", text)), Default::default());
    let mut diagnostics = Diagnostics::default();
    let shader = Arc::new(compiler.load("a.shader".as_ref(), Span::NONE, &mut diagnostics).unwrap());
    let program = compiler.select(&shader, None, &mut diagnostics).unwrap().passes.remove(0).program.unwrap();
    let [vertex, fragment] = [StageKind::Vertex, StageKind::Fragment].map(|kind| {
        let stage = compiler.compile(&program, &program.variant(&[], &[], false), kind, &mut diagnostics);
        stage.unwrap_or_else(|| panic!("{:?}", Vec::from_iter(diagnostics.iter())))
    });
    translate(Some(&vertex), &fragment, options, &mut diagnostics)
}

fn attempt(declarations: &str, body: &str, options: &Options) -> Result<Translation, Diagnostic> {
    let program = format!(
        "#pragma vertex vert\n#pragma fragment frag\n{VERTEX} {declarations} float4 frag(V i) : SV_Target {{ {body} }}"
    );
    translate_shader(&format!("Shader \"A\" {{ SubShader {{ Pass {{ HLSLPROGRAM\n{program}\nENDHLSL }} }} }}"), options)
}

fn for_target(target: Target, declarations: &str, body: &str) -> Translation {
    attempt(declarations, body, &Options { target, ..Options::default() }).unwrap()
}

fn fragment_text(translation: &Translation) -> String {
    String::from_utf8(translation.write(&translation.fragment).unwrap().bytes).unwrap()
}

fn texture_names(translation: &Translation) -> Vec<&str> {
    translation.layout.textures.iter().map(|texture| texture.name.as_str()).collect()
}

#[test]
fn every_target_takes_the_whole_language() {
    for target in Target::ALL {
        let text = include_str!("arithmetic.shader");
        // GLSL 4.10 cannot pack halves.
        let text = &text.replace(if target == Target::Glsl { "f16tof32(f32tof16(p.x))" } else { "(p.x)" }, "(p.x)");
        let translation = translate_shader(text, &Options { target, ..Options::default() }).unwrap();
        for shader in [translation.vertex.as_ref().unwrap(), &translation.fragment] {
            let written = translation.write(shader).unwrap_or_else(|error| panic!("{}", error.message));
            assert!(
                written.bytes.windows(7).any(|window| window == b"_Count\0" || window.ends_with(b"_Count")),
                "{target:?}"
            );
        }
    }
}

#[test]
fn uniforms_have_offsets_that_all_targets_agree_on() {
    let declarations =
        "float a; float3 b; float2 c; bool d; float3x2 m; float e[3]; struct S { int n; float3 v; } s[2];";
    let body = "return a + b.x + c.x + d + m._m21 + e[i.uv.x] + s[i.uv.y].v.z;";
    let layout = for_target(Target::Wgsl, declarations, body).layout;
    let offsets: Vec<_> = layout.uniforms.iter().map(|uniform| (uniform.name.as_str(), uniform.offset)).collect();
    assert_eq!(
        offsets,
        [("b", 0), ("m", 16), ("e", 48), ("s.n", 96), ("s.v", 112), ("c", 160), ("a", 168), ("d", 172)]
    );
    assert_eq!(layout.uniforms[2].arrays, [Repeat { length: 3, stride: 16 }]);
    assert_eq!(layout.uniforms[4].arrays, [Repeat { length: 2, stride: 32 }]);
    assert_eq!(layout.uniform_bytes, 176);
}

#[test]
fn only_what_the_result_needs_is_bound() {
    let declarations =
        "sampler2D used, unused; float scale, idle; float4 fetch(sampler2D map, float2 uv) { return tex2D(map, uv); }";
    let translation = for_target(
        Target::Wgsl,
        declarations,
        "float4 lost = fetch(unused, i.normal.xy) * idle; return fetch(used, i.uv) * scale;",
    );
    assert_eq!(texture_names(&translation), ["used"]);
    let layout = &translation.layout;
    assert_eq!(Vec::from_iter(layout.uniforms.iter().map(|uniform| uniform.name.as_str())), ["scale"]);
    assert_eq!(
        Vec::from_iter(layout.attributes.iter().map(|own| own.semantic.to_string())),
        ["POSITION0", "TEXCOORD0"]
    );
    assert_eq!(layout.varyings.len(), 1);
    let text = fragment_text(&translation);
    assert!(
        text.contains("fn fetch(") && text.contains("var used: texture_2d<f32>") && !text.contains("unused"),
        "{text}"
    );
}

#[test]
fn known_values_take_their_branches_and_bindings_away() {
    let declarations = "sampler2D base, detail, mask; float on, strength; struct Setup { bool detailed; };
        float4 shade(Setup setup, float2 uv) { if (setup.detailed) return tex2D(detail, uv) * strength; return tex2D(base, uv); }";
    let body = "Setup setup; setup.detailed = on > 0.5; return shade(setup, i.uv) * tex2D(mask, i.uv);";
    assert_eq!(texture_names(&for_target(Target::Wgsl, declarations, body)).len(), 3);
    let uniforms = [("on".into(), vec![0f32.to_bits()])].into_iter().collect();
    let known = Known { uniforms, colors: [("mask".into(), [0.25; 4])].into_iter().collect(), ..Known::default() };
    let translation = attempt(declarations, body, &Options { known, ..Options::default() }).unwrap();
    assert_eq!((texture_names(&translation), translation.layout.uniform_bytes), (vec!["base"], 0));
    assert!(fragment_text(&translation).contains("0.25"));
}

#[test]
fn glsl_gets_a_texture_for_each_sampler() {
    let declarations =
        "Texture2D map; SamplerState point_clamp, linear_repeat; SamplerComparisonState linear_clamp_compare;";
    let body = "return map.Sample(point_clamp, i.uv) + map.Sample(linear_repeat, i.uv) + map.SampleCmp(linear_clamp_compare, i.uv, 0.5);";
    let slots = |target| {
        Vec::from_iter(
            for_target(target, declarations, body).layout.textures.into_iter().map(|own| (own.texel, own.samplers)),
        )
    };
    assert_eq!(slots(Target::Wgsl), [(Texel::Float, vec![0, 1]), (Texel::Depth, vec![2])]);
    assert_eq!(slots(Target::Gles), [(Texel::Float, vec![0]), (Texel::Float, vec![1]), (Texel::Depth, vec![2])]);
    assert!(fragment_text(&for_target(Target::Gles, declarations, body)).contains("sampler2D map;"));
    assert!(fragment_text(&for_target(Target::Hlsl, declarations, body)).contains("linear_repeat : register(s1);"));
}

#[test]
fn each_kind_of_resource_has_its_own_numbers() {
    let declarations =
        "struct Dot { float3 at; float2x2 turn; uint age; }; StructuredBuffer<Dot> dots; sampler2D map; float scale;";
    let body = "Dot own = dots[i.uv.x]; if (own.age > 0) return tex2D(map, own.turn[0]) * scale; return 0;";
    let layout = for_target(Target::Wgsl, declarations, body).layout;
    assert_eq!((layout.buffers[0].binding, layout.buffers[0].stride, layout.textures.len()), (3, 32, 1));
    let expected = [
        (
            Target::Msl,
            ["uniforms [[buffer(0)]]", "map [[texture(0)]]", "samplermap [[sampler(0)]]", "dots [[buffer(1)]]"],
        ),
        (
            Target::Hlsl,
            ["uniforms : register(b0)", "map : register(t0)", "samplermap : register(s0)", "dots : register(t1)"],
        ),
    ];
    for (target, bindings) in expected {
        let text = fragment_text(&for_target(target, declarations, body));
        assert!(bindings.iter().all(|binding| text.contains(binding)), "{text}");
    }
    assert!(fragment_text(&for_target(Target::Glsl, declarations, body)).starts_with("#version 430"));
    let empty = attempt(declarations, body, &Options { for_device: true, ..Options::default() }).unwrap().layout;
    assert_eq!((empty.buffers.len(), empty.textures.len()), (0, 0));
}

#[test]
fn a_pixel_is_dropped_only_after_its_derivatives_are_taken() {
    let text = fragment_text(&for_target(Target::Glsl, "sampler2D map;", "clip(i.uv.x); return tex2D(map, i.uv);"));
    assert!(text.find("discard;").unwrap() > text.find("= frag(").unwrap(), "{text}");
}

#[test]
fn a_loop_that_has_lost_its_inputs_still_ends() {
    let translation = for_target(Target::Wgsl, "float stride;", "for (float t = 0; t < 1; t += stride) {} return 1;");
    assert_eq!(translation.layout.uniform_bytes, 0);
    assert!(fragment_text(&translation).contains("> 1024u"));
}

#[test]
fn what_a_target_cannot_do_is_an_error() {
    let refusal = |declarations, body| attempt(declarations, body, &Options::default()).unwrap_err().message;
    assert!(refusal("RWStructuredBuffer<float4> colors;", "colors[1] = 1; return 0;").contains("writing to a buffer"));
    let chosen = "float4 sum = 0; for (int n = 0; n < 2; n++) sum += tex2D(maps[n], i.uv); return sum;";
    assert!(refusal("sampler2D maps[2];", chosen).contains("chosen by a loop"));
    assert!(refusal("float4 a[4096], b;", "return a[i.uv.x] + b;").contains("more than 64 KiB"));
    let gathers =
        for_target(Target::Gles, "Texture2D map; SamplerState point_clamp;", "return map.Gather(point_clamp, i.uv);");
    assert!(gathers.write(&gathers.fragment).unwrap_err().message.contains("GLSL ES 3.00: it needs `Gather`"));
}
