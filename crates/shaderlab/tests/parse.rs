use shadelab_shaderlab::Scalar::{Number, Property};
use shadelab_shaderlab::*;
use shadelab_source::{Diagnostics, SourceMap, Span};

struct Parsed {
    shader: Shader,
    sources: SourceMap,
}

impl Parsed {
    fn text(&self, span: Span) -> String {
        let file = self.sources.file(span).unwrap();
        file.text[file.range(span)].trim().to_owned()
    }

    fn pass(&self, index: usize) -> &Pass {
        &self.shader.subshaders[0].passes[index]
    }
}

/// Parses a file, which must give just these diagnostics, each as `line:column code`.
#[track_caller]
fn check(text: &str, expected: &[&str]) -> Parsed {
    let (sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let shader = parse(&sources.add("a.shader", text.to_owned(), false), &mut diagnostics);
    let found = diagnostics.iter().map(|diagnostic| {
        let place = sources.locate(diagnostic.span).unwrap();
        format!("{}:{} {}", place.line, place.column, diagnostic.code.name())
    });
    assert_eq!(found.collect::<Vec<_>>(), expected, "{diagnostics:#?}");
    Parsed { shader, sources }
}

/// A shader whose second line is `body`.
fn in_subshader(body: &str) -> String {
    format!("Shader \"A\" {{ SubShader {{\n{body}\n}} }}")
}

fn in_properties(body: &str) -> String {
    format!("Shader \"A\" {{ Properties {{\n{body}\n}} }}")
}

fn commands(text: &str) -> Vec<Command> {
    let parsed = check(&in_subshader(&format!("Pass {{ {text} }}")), &[]);
    parsed.pass(0).settings.commands.iter().map(|command| command.value.clone()).collect()
}

#[test]
fn a_shader_has_a_name_a_fallback_and_an_editor() {
    let text = r#"shader "Toon/Rim" { FALLBACK "Diffuse" CustomEditor "RimGUI" Dependency "Far" = "Toon/Flat" }"#;
    let shader = check(text, &[]).shader;
    assert_eq!(shader.name, "Toon/Rim");
    assert_eq!(shader.fallback.unwrap().value, "Diffuse");
    assert_eq!(shader.custom_editor.unwrap().value, "RimGUI");
    assert_eq!(shader.dependencies[0].1.value, "Toon/Flat");
    assert_eq!(check(r#"Shader "A" { Fallback off }"#, &[]).shader.fallback, None);
}

#[test]
fn properties_have_types_and_defaults() {
    let text = r#"
        _A ("A", Int) = 2  _B ("B", Integer) = -3  _C ("C", range(-.5, 1.)) = 25e-2
        _D ("D", Color) = (1, 0, 0.5f)  _E ("E", 2DArray) = "white"  _F ("F", Cube) = "" { TexGen CubeReflect }"#;
    let properties = check(&in_properties(text), &[]).shader.properties;
    let expected = [
        PropertyKind::Float(2.0),
        PropertyKind::Integer(-3),
        PropertyKind::Range { min: -0.5, max: 1.0, default: 0.25 },
        PropertyKind::Color([1.0, 0.0, 0.5, 1.0]),
        PropertyKind::Texture { kind: TextureKind::Array, default: "white".into() },
        PropertyKind::Texture { kind: TextureKind::Cube, default: String::new() },
    ];
    assert_eq!(properties.into_iter().map(|property| property.kind).collect::<Vec<_>>(), expected);
}

#[test]
fn attributes_are_free_text() {
    let parsed = check(&in_properties(r#"[HDR] [Header(Glow (soft))] [Enum(Two Sided, 0)] _A ("A", Float) = 0"#), &[]);
    let property = &parsed.shader.properties[0];
    assert!(property.attribute("hdr").unwrap().arguments.is_empty());
    assert_eq!(property.attribute("Header").unwrap().arguments, ["Glow (soft)"]);
    assert_eq!(property.attribute("Enum").unwrap().arguments, ["Two Sided", "0"]);
    assert_eq!(parsed.text(property.span), "_A");
}

#[test]
fn options_become_unitys_numbers_in_any_case() {
    let expected = [
        Command::Cull(Number(1.0)),
        Command::ZTest(Number(7.0)),
        Command::ZWrite(Property("_Write".into())),
        Command::Offset { factor: Number(-1.0), units: Number(2.0) },
        Command::ColorMask { target: Some(1), mask: Number(9.0) },
    ];
    assert_eq!(commands("cull FRONT ztest gequal ZWrite [_Write] Offset -1, 2 ColorMask ra 1"), expected);
}

#[test]
fn alpha_blends_like_colour_unless_it_has_its_own_factors() {
    let (over, add, replace) = ([5.0, 10.0].map(Number), [1.0, 1.0].map(Number), [1.0, 0.0].map(Number));
    let expected = [
        Command::Blend { target: None, color: over, alpha: over },
        Command::Blend { target: None, color: over, alpha: add },
        Command::Blend { target: Some(2), color: replace, alpha: replace },
        Command::BlendOp { target: None, color: Number(3.0), alpha: Number(4.0) },
    ];
    let text = "Blend SrcAlpha OneMinusSrcAlpha Blend SrcAlpha OneMinusSrcAlpha, One One Blend 2 Off BlendOp Min, Max";
    assert_eq!(commands(text), expected);
}

#[test]
fn a_stencil_setting_keeps_its_last_value() {
    let expected = vec![(StencilKey::Pass(Faces::Back), Number(6.0)), (StencilKey::Ref, Number(4.0))];
    assert_eq!(commands("Stencil { Ref 1 PassBack IncrWrap Ref 4 }"), [Command::Stencil(expected)]);
}

#[test]
fn a_combiner_has_a_formula_for_colour_and_one_for_alpha() {
    let found = commands("SetTexture [_A] { combine texture lerp(constant) one - previous Double, primary alpha }");
    let [Command::SetTexture(stage)] = &found[..] else { panic!("{found:?}") };
    let plain = |source| Operand { source, one_minus: false, alpha: false };
    let inverse = Operand { one_minus: true, ..plain(CombinerSource::Previous) };
    let rest = vec![(Operator::Lerp(plain(CombinerSource::Constant)), inverse)];
    assert_eq!(stage.color, Some(Combiner { first: plain(CombinerSource::Texture), rest, scale: 2 }));
    assert_eq!(stage.alpha.as_ref().unwrap().first, Operand { alpha: true, ..plain(CombinerSource::Primary) });
    assert_eq!(commands("SetTexture [_A] SetTexture [_B] {}").len(), 2);
}

#[test]
fn passes_inherit_from_the_blocks_round_them() {
    let text = r#"Shader "A" { Category { Cull Off Tags { "Queue" = "Overlay" "Kind" = "Outer" }
        SubShader { Pass { Cull Back Tags { "kind" = "Inner" } } LOD 200 } } }"#;
    let parsed = check(text, &[]);
    let settings = &parsed.pass(0).settings;
    let written: Vec<_> = settings.commands.iter().map(|command| parsed.text(command.span)).collect();
    assert_eq!(written, ["Cull Off", "Cull Back"]);
    assert_eq!(["Queue", "Kind"].map(|tag| settings.tags.get(tag).unwrap().value.as_str()), ["Overlay", "Inner"]);
    assert_eq!(settings.lod, Some(200));
}

#[test]
fn every_kind_of_pass_keeps_its_place() {
    let body = r#"GrabPass { "_Behind" } UsePass "B/MAIN" Pass {} Pass { HLSLPROGRAM ENDHLSL } CGPROGRAM ENDCG"#;
    let parsed = check(&in_subshader(body), &[]);
    let kinds: Vec<_> = parsed.shader.subshaders[0].passes.iter().map(|pass| &pass.kind).collect();
    use PassKind::*;
    assert!(matches!(kinds[..], [Grab(Some(_)), Use(_), FixedFunction, Program(_), Surface(_)]), "{kinds:?}");
}

#[test]
fn an_include_block_feeds_every_pass_wherever_it_stands() {
    let shader = in_subshader("Pass { CGINCLUDE two ENDCG } Pass {}");
    let parsed = check(&format!("CGINCLUDE one ENDCG {shader} HLSLINCLUDE three ENDHLSL"), &[]);
    let texts: Vec<_> = parsed.pass(1).settings.includes.iter().map(|block| parsed.text(block.span)).collect();
    assert_eq!(texts, ["one", "two", "three"]);
}

#[test]
fn a_program_ends_only_at_the_bare_word() {
    let code = "// ENDCG\n/* ENDCG */ \"ENDCG\" MY_ENDCG } '\"'";
    let parsed = check(&in_subshader(&format!("Pass {{ CGPROGRAM {code} ENDCG }}")), &[]);
    let PassKind::Program(block) = parsed.pass(0).kind else { panic!("no program") };
    assert_eq!(parsed.text(block.span), code);
}

#[test]
fn block_comments_nest() {
    assert_eq!(check("/* { /* inner */ } */ Shader \"A\" {}", &[]).shader.name, "A");
}

#[test]
fn a_bad_line_costs_one_error_and_the_rest_is_read() {
    let body = "Cul Off\nBlend SrcAlfa One\nBogus { Pass {} }\nColorMask RGX\nPass {}";
    let expected = ["2:1 unknown-command", "3:7 unknown-option", "4:1 unknown-command", "5:11 unknown-option"];
    assert_eq!(check(&in_subshader(body), &expected).shader.subshaders[0].passes.len(), 1);
}

#[test]
fn what_is_missing_is_reported_on_the_line_that_lacks_it() {
    let parsed = check(&in_properties("_A (\"色\", Float)\n_B (\"B\", Float) = 1"), &["2:16 shaderlab-syntax"]);
    assert_eq!(&*parsed.shader.properties[0].name, "_B");
}

#[test]
fn what_is_never_closed_is_reported_once_where_it_opens() {
    check(&in_subshader("Pass { CGPROGRAM }"), &["2:8 shaderlab-syntax"]);
    check(&in_subshader("  CGINCLUDE"), &["2:3 shaderlab-syntax"]);
    check(&in_subshader("UsePass \"B"), &["2:9 shaderlab-syntax"]);
    check(&in_subshader(" /* /* */"), &["2:2 shaderlab-syntax"]);
    check(&in_properties("[Toggle"), &["2:1 shaderlab-syntax"]);
    check("Shader \"A\" {\nSubShader {}", &["1:12 shaderlab-syntax"]);
}

#[test]
fn misplaced_text_is_refused() {
    check("", &["1:1 shaderlab-syntax"]);
    check("Shader \"A\" {}\n}", &["2:1 shaderlab-syntax"]);
    check(&in_subshader("Pass { CGPROGRAM ENDCG\nCGPROGRAM ENDCG }"), &["3:1 shaderlab-syntax"]);
    check(&in_subshader("Blend 8 One One"), &["2:7 unknown-option"]);
}

#[test]
fn sizes_are_limited() {
    check(&format!("Shader \"A\" {{{}", "\nCategory {".repeat(10_000)), &["34:1 limit-exceeded"]);
    check(&in_subshader(&"Pass {}\n".repeat(10_000)), &["4097:1 limit-exceeded"]);
    check(&in_subshader(&format!("Tags {{ a = {} }}", "b".repeat(1 << 20))), &["2:8 limit-exceeded"]);
}

#[test]
fn a_light_mode_has_one_meaning_however_it_is_written() {
    for (tags, mode) in [
        ("", "always"),
        (r#""LightMode" = """#, "always"),
        (r#""LightMode" = "SRPDefaultUnlit""#, "always"),
        (r#""lightmode" = "FORWARDbase""#, "forwardbase"),
    ] {
        let text = format!("Shader \"A\" {{ SubShader {{ Tags {{ {tags} }} Pass {{ }} }} }}");
        let shader = shadelab_shaderlab::parse(&SourceMap::default().add("", text, false), &mut Diagnostics::default());
        assert_eq!(shader.subshaders[0].passes[0].settings.tags.light_mode().as_str(), mode, "{tags}");
    }
}
