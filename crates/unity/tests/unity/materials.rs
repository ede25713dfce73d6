use shadelab_scene::{Assignment, Material, ShaderSource, TextureSource, Value, unwritten};
use shadelab_source::{Code, Diagnostics, Span};

use crate::{Project, SHADER, codes, object, text, to};

fn saved(fields: &str) -> String {
    text(&[object("Material", 2100000, &format!("m_Shader: {}; {fields}", to(1, 4800000)))])
}

fn project() -> Project {
    Project::default().asset(1, "Shaders/a.shader", SHADER, "")
}

fn load(project: Project, content: impl Into<Vec<u8>>) -> (Option<Material>, Diagnostics) {
    let project = project.asset(2, "a.mat", content, "");
    project.import(|importer| Some(importer.material_file("/game/Assets/a.mat".as_ref(), Span::NONE)?.material))
}

fn numbers(material: &Material) -> Vec<(&str, Vec<f32>)> {
    let numbers = |Assignment { name, value, .. }: &Assignment| match value {
        Value::Numbers(rows) => Some((name.as_str(), rows.concat())),
        Value::Texture(_) => None,
    };
    material.properties.iter().filter_map(numbers).collect()
}

fn keywords(material: &Material) -> Vec<&str> {
    material.keywords.iter().map(|keyword| keyword.as_str()).collect()
}

#[test]
fn each_version_of_unity_saves_the_same_material() {
    let versions = [
        "m_ShaderKeywords:; - A; - B; m_SavedProperties:;   m_Floats:;     data:;       first:;         name: _Old;       \
         second: 9;     data:;       first:;         name: _Gloss;       second: .25",
        "m_ShaderKeywords: A B; m_SavedProperties:;   m_Floats:;   - first:;       name: _Gloss;     second: 0.25",
        "m_ShaderKeywords: A;   B; m_SavedProperties:;   m_Floats:;   - _Old: 9;   - _Gloss: 0.25",
        "m_ValidKeywords:; - A; m_InvalidKeywords:; - B; m_SavedProperties:;   m_Floats:;   - _Gloss: 2.5e-1",
    ];
    for fields in versions {
        let material = load(project(), saved(fields)).0.unwrap();
        assert_eq!(material.shader.value, ShaderSource::File("/game/Assets/Shaders/a.shader".into()));
        assert_eq!(
            (keywords(&material), numbers(&material)),
            (vec!["A", "B"], vec![("_Gloss", vec![0.25])]),
            "{fields}"
        );
    }
}

#[test]
fn queue_tags_and_disabled_passes_are_kept() {
    let fields = "m_CustomRenderQueue: 2450; stringTagMap:;   RenderType: Cutout; disabledShaderPasses:; - ALWAYS";
    let material = load(project(), saved(fields)).0.unwrap();
    assert_eq!((material.queue, material.disabled_passes), (Some(2450), vec!["ALWAYS".into()]));
    assert_eq!(material.tags, [("RenderType".into(), "Cutout".into())]);
}

#[test]
fn a_variant_takes_what_it_does_not_override_from_its_parent() {
    let parent =
        saved("m_CustomRenderQueue: 3000; m_SavedProperties:;   m_Ints:;   - _Count: 7;   m_Floats:;   - _Gloss: 1");
    let child = saved(&format!("m_Parent: {}; m_SavedProperties:;   m_Floats:;   - _Gloss: 2", to(3, 2100000)));
    let material = load(project().asset(3, "parent.mat", parent, ""), child).0.unwrap();
    assert_eq!((material.queue, numbers(&material)), (Some(3000), vec![("_Gloss", vec![2.0]), ("_Count", vec![7.0])]));
    let own_parent = saved(&format!("m_Parent: {}", to(2, 2100000)));
    assert_eq!(codes(&load(project(), own_parent).1), [Code::LimitExceeded]);
}

#[test]
fn only_the_textures_that_the_shader_has_are_looked_for() {
    let slot =
        |name, asset| format!("  - {name}:;       m_Texture: {};       m_Scale: {{x: 2, y: 3}}", to(asset, 2800000));
    let content = saved(&format!("m_SavedProperties:;   m_TexEnvs:; {}; {}", slot("_Old", 8), slot("_MainTex", 9)));
    let (material, diagnostics) = load(project(), content.clone());
    assert_eq!(
        (material.is_some(), codes(&diagnostics), diagnostics.has_errors()),
        (true, vec![Code::MissingAsset], false)
    );

    let package = project()
        .file("Packages/manifest.json", r#"{"dependencies": {"art": "file:../../art"}}"#)
        .file("../art/package.json", r#"{"name": "art"}"#)
        .file("../art/Brick.PNG", "")
        .file("../art/Brick.PNG.meta", format!("\u{feff}fileFormatVersion: 2\r\nguid: {:032x}\r\n", 9));
    let Value::Texture(texture) = &load(package, content).0.unwrap().properties[0].value else { panic!("no texture") };
    assert_eq!((&texture.source, texture.tiling), (&TextureSource::File("/art/Brick.PNG".into()), [2.0, 3.0]));
}

#[test]
fn a_built_in_shader_is_known_by_its_id() {
    for (id, name) in [(46, "Standard"), (51, "Legacy Shaders/Transparent/Cutout/Diffuse"), (10752, "Unlit/Texture")] {
        let shader = format!("m_Shader: {{fileID: {id}, guid: 0000000000000000f000000000000000,;   type: 0}}");
        let material = load(project(), text(&[object("Material", 2100000, &shader)])).0.unwrap();
        assert_eq!(material.shader.value, ShaderSource::Named(name.into()));
    }
}

#[test]
fn files_that_are_no_usable_material_are_named_for_what_they_are() {
    let error = |project, content: &[u8]| {
        let (material, diagnostics) = load(project, content);
        assert!(material.is_none() && diagnostics.has_errors());
        diagnostics.into_iter().next().unwrap()
    };
    assert!(error(project(), b"\0\0\x10\0 5.2.1f1\0").hint.unwrap().contains("Force Text"));
    assert!(error(project(), b"version https://git-lfs.github.com/spec/v1\n").message.contains("Git LFS"));
    assert_eq!(error(project(), saved("m_Name: {[").as_bytes()).code, Code::InvalidAsset);
    assert_eq!(error(project(), saved(&format!("m_Name: {}", "[".repeat(100))).as_bytes()).code, Code::LimitExceeded);
    assert_eq!(error(Project::default(), saved("").as_bytes()).code, Code::MissingShader);
}

#[test]
fn a_string_may_end_in_the_first_column() {
    let content = saved("m_Name: NAME; m_CustomRenderQueue: 1").replace("NAME", "'two\n\n    lines\n\n'");
    assert_eq!(load(project(), content).0.unwrap().queue, Some(1));
}

#[test]
fn a_toggle_that_is_set_over_a_saved_material_takes_its_keyword_with_it() {
    for (saved_keywords, value, expected) in [("A _RIM_ON", 0, vec!["A"]), ("A", 1, vec!["A", "_RIM_ON"])] {
        let mut material = Material::new(unwritten(ShaderSource::Material("/game/Assets/a.mat".into())));
        material.properties.push(Assignment::parse(&format!("_Rim={value}")).unwrap());
        let project = project().asset(2, "a.mat", saved(&format!("m_ShaderKeywords: {saved_keywords}")), "");
        project.import(|importer| importer.resolve_material(&mut material)).0.unwrap();
        assert_eq!(keywords(&material), expected);
    }
}

#[test]
fn of_two_shaders_with_one_guid_the_nearer_is_taken_however_many_have_been_looked_for() {
    let names: Vec<_> = (0..60).map(|index| format!("{}/{index}/a.mat", ["A", "Z"][index % 2])).collect();
    let material = text(&[object("Material", 1, &format!("m_Shader: {}", to(1, 4800000)))]);
    let mut project = Project::default().asset(1, "A/-.shader", SHADER, "").asset(1, "Z/z.shader", SHADER, "");
    for (name, number) in names.iter().zip(2..) {
        project = project.asset(number, name, material.clone(), "").asset(
            100 + number,
            &name.replace("mat", "shader"),
            SHADER,
            "",
        );
    }
    project.import(|importer| {
        for name in &names {
            let saved = importer.material_file(format!("/game/Assets/{name}").as_ref(), Span::NONE).unwrap();
            let ShaderSource::File(path) = saved.material.shader.value else { panic!("it is a file") };
            assert!(path.starts_with(format!("/game/Assets/{}", &name[..1])), "{name} takes {path:?}");
        }
    });
}
