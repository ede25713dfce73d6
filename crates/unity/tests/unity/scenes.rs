use glam::Vec3;
use shadelab_scene::*;
use shadelab_source::Code;

use crate::{CUBE, DEFAULT_MATERIAL, Project, assert_near, codes, component, game_object, object, shown, text, to};

const QUARTER_TURN: &str = "m_LocalRotation: {x: 0, y: 0.7071068, z: 0, w: 0.7071068}";

fn origins(scene: &Scene) -> Vec<Vec3> {
    scene.objects.iter().map(|object| object.to_world.w_axis.truncate()).collect()
}

fn camera(id: i64, own: &str, fields: &str) -> String {
    game_object(id, own, "") + &component("Camera", id + 2, id, fields)
}

/// `changes` are an id in the prefab, a path and a value.
fn instance(id: i64, prefab: u32, parent: i64, changes: &[(i64, &str, &str)], rest: &str) -> String {
    let change = |&(target, path, value): &(i64, &str, &str)| {
        let key = if value.starts_with('{') { "objectReference" } else { "value" };
        format!("  - target: {};     propertyPath: {path};     {key}: {value}; ", to(prefab, target))
    };
    let changes: String = changes.iter().map(change).collect();
    let fields =
        format!("m_Modification:;   m_TransformParent: {{fileID: {parent}}};   m_Modifications:; {changes}{rest}");
    object("PrefabInstance", id, &format!("{fields}; m_SourcePrefab: {}", to(prefab, 100100000)))
}

#[test]
fn children_move_with_their_parents_and_are_off_with_them() {
    let child = |id, father| {
        shown(id, "m_Layer: 5", &format!("m_Father: {{fileID: {father}}}; m_LocalPosition: {{z: 1}}"), CUBE)
    };
    let parent =
        game_object(1, "", &format!("m_LocalPosition: {{y: 3}}; m_LocalScale: {{x: 2, y: 2, z: 2}}; {QUARTER_TURN}"));
    let scene = Project::default()
        .with_prefab(&[child(10, 2), parent, game_object(3, "m_IsActive: 0", ""), child(20, 4)])
        .open("a.prefab");
    assert_near(&origins(&scene), &[[2.0, 3.0, 0.0]]);
    assert_eq!(
        (&scene.objects[0].mesh.value, scene.objects[0].visibility.layer),
        (&MeshSource::Primitive(Primitive::Cube), 5)
    );
}

#[test]
fn overrides_reach_into_nested_prefabs_and_the_outermost_wins() {
    let inner = text(&[shown(10, "m_IsActive: 1", "m_LocalPosition: {x: 1, y: 1, z: 1}", CUBE)]);
    let middle = text(&[instance(64, 1, 0, &[(11, "m_LocalPosition.x", "2"), (11, "m_LocalPosition.y", "2")], "")]);
    let changes = [(11 ^ 64, "m_LocalPosition.y", "3"), (13 ^ 64, "m_Materials.Array.size", "2")];
    let project =
        Project::default().asset(1, "inner.prefab", inner, "").asset(2, "middle.prefab", middle, "").with_prefab(&[
            instance(256, 2, 0, &changes, ""),
            instance(512, 2, 0, &[], ""),
            instance(1024, 2, 0, &[], &format!("  m_RemovedComponents:;   - {}", to(2, 13 ^ 64))),
            instance(2048, 2, 0, &[(10 ^ 64, "m_IsActive", "0")], ""),
        ]);
    let scene = project.open("a.prefab");
    assert_near(&origins(&scene), &[[2.0, 3.0, 1.0], [2.0, 2.0, 1.0]]);
    assert_eq!([scene.objects[0].materials.len(), scene.objects[1].materials.len()], [2, 1]);
}

#[test]
fn objects_hang_under_instances_in_the_old_form_and_the_new() {
    let stripped = format!("m_CorrespondingSourceObject: {}; m_PrefabInstance: {{fileID: 5}}", to(1, 11));
    let new = text(&[
        game_object(1, "", "m_LocalPosition: {x: 1}"),
        instance(5, 1, 2, &[(11, "m_LocalPosition.y", "2")], ""),
        object("Transform", 6, &stripped).replace("&6", "&6 stripped"),
        shown(20, "", "m_Father: {fileID: 6}; m_LocalPosition: {z: 3}", CUBE),
    ]);
    let old = (new.replace("\nPrefabInstance:", "\nPrefab:").replace("m_SourcePrefab", "m_ParentPrefab"))
        .replace("m_CorrespondingSourceObject", "m_PrefabParentObject")
        .replace("MeshRenderer", "Renderer")
        .replace("m_PrefabInstance", "m_PrefabInternal");
    for content in [new, old] {
        let inner = text(&[game_object(10, "", "m_LocalPosition: {y: 9}")]);
        let project = Project::default().asset(1, "inner.prefab", inner, "").asset(2, "a.prefab", content, "");
        assert_near(&origins(&project.open("a.prefab")), &[[1.0, 2.0, 3.0]]);
    }
}

#[test]
fn circles_and_runaway_nesting_are_errors() {
    let codes_of = |project: Project| codes(&project.try_open("a.prefab", None).1);
    assert_eq!(codes_of(Project::default().with_prefab(&[instance(1, 1000, 0, &[], "")])), [Code::InvalidAsset]);
    assert_eq!(
        codes_of(Project::default().with_prefab(&[game_object(1, "", "m_Father: {fileID: 2}")])),
        [Code::InvalidAsset]
    );
    let link = |project: Project, number: u32| {
        project.asset(number, &format!("{number}.prefab"), text(&[instance(1, number + 1, 0, &[], "")]), "")
    };
    assert_eq!(
        codes_of((1001..1100).fold(Project::default().with_prefab(&[instance(1, 1001, 0, &[], "")]), link)),
        [Code::LimitExceeded]
    );
}

#[test]
fn the_main_camera_is_used_unless_another_is_named() {
    let cameras = [
        camera(1, "m_Name: Map", "m_Depth: 5; orthographic: 1; orthographic size: 7; m_ClearFlags: 2"),
        camera(4, "m_Name: Eye; m_TagString: MainCamera", "field of view: 40; m_CullingMask:;   m_Bits: 6"),
    ];
    let project = Project::default().asset(1, "a.unity", text(&cameras), "");
    let seen = |name| project.try_open("a.unity", name).0.unwrap().camera;
    assert_eq!((seen(None).projection, seen(None).layers), (Projection::Perspective { fov: 40.0 }, Layers(6)));
    assert_eq!(
        (seen(Some("Map")).projection, seen(Some("Map")).clear),
        (Projection::Orthographic { size: 7.0 }, Clear::Color)
    );
    let error = project.try_open("a.unity", Some("Top")).1.into_iter().next().unwrap();
    assert_eq!(error.hint.unwrap(), "its cameras are `Map`, `Eye`");
}

#[test]
fn lights_and_settings_come_from_the_scene_and_the_project() {
    let light =
        "m_Type: 0; m_Intensity: 2; m_SpotAngle: 45; m_RenderMode: 1; m_Shadows:;   m_Type: 1;   m_Resolution: -1";
    let render =
        "m_Fog: 1; m_FogMode: 1; m_AmbientMode: 3; m_AmbientSkyColor: {r: 1, g: .5, b: 0}; m_Sun: {fileID: 12}";
    let scene = text(&[
        camera(1, "", ""),
        game_object(10, "", QUARTER_TURN),
        component("Light", 12, 10, light),
        object("RenderSettings", 20, render),
    ]);
    let levels = "m_CurrentQuality: 1; m_QualitySettings:; - antiAliasing: 8; - antiAliasing: 2;   shadowCascades: 1;   pixelLightCount: 3";
    let scene = (Project::default().asset(1, "a.unity", scene, ""))
        .file("ProjectSettings/ProjectSettings.asset", text(&[object("PlayerSettings", 1, "m_ActiveColorSpace: 0")]))
        .file("ProjectSettings/QualitySettings.asset", text(&[object("QualitySettings", 1, levels)]))
        .open("a.unity");
    assert_eq!((scene.color_space, scene.msaa.value, scene.pixel_light_count), (Some(ColorSpace::Gamma), 2, 3));
    assert_eq!(scene.quality.shadow_splits, [1.0; 4]);
    let (light, environment) = (&scene.lights[0].value, &scene.environment);
    assert_eq!(
        (light.kind, light.shadows, light.render_mode, light.is_sun),
        (LightKind::Spot, Shadows::Hard, RenderMode::Important, true)
    );
    assert_near(&[light.transform.rotation * Vec3::Z], &[[1.0, 0.0, 0.0]]);
    assert_eq!((environment.ambient.value, &environment.skybox.value), (Ambient::Flat([1.0, 0.5, 0.0]), &Skybox::None));
    assert_eq!(environment.fog.unwrap().value.mode, FogMode::Linear);
}

#[test]
fn what_cannot_run_is_listed_once_and_a_missing_material_is_pink() {
    let script = |id| component("MonoBehaviour", id, 10, "m_Enabled: 1; m_Name: ; notes: 'never [ parsed");
    let project = Project::default().with_prefab(&[
        shown(10, "", "", CUBE).replace(DEFAULT_MATERIAL, &to(9, 2100000)),
        script(20),
        script(21),
        component("ParticleSystem", 22, 10, ""),
        component("TrailRenderer", 23, 10, "m_Enabled: 0"),
    ]);
    let (scene, diagnostics) = project.try_open("a.prefab", None);
    assert_eq!((codes(&diagnostics), diagnostics.has_errors()), (vec![Code::MissingAsset, Code::LeftOut], false));
    assert!(diagnostics.iter().last().unwrap().message.ends_with(": particles (1), scripts (2)"));
    assert_eq!(
        scene.unwrap().objects[0].materials[0].shader.value,
        ShaderSource::Named("Hidden/InternalErrorShader".into())
    );
}

#[test]
fn a_shader_for_other_platforms_is_pink_with_a_warning() {
    let shader = "Shader \"A\" { SubShader { Pass { CGPROGRAM\n#pragma vertex v\n#pragma fragment f\n#pragma only_renderers metal\nENDCG } } }";
    let material = text(&[object("Material", 2100000, &format!("m_Shader: {}", to(1, 4800000)))]);
    let project = (Project::default().asset(1, "a.shader", shader, "").asset(2, "a.mat", material, ""))
        .with_prefab(&[shown(10, "", "", CUBE).replace(DEFAULT_MATERIAL, &to(2, 2100000))]);
    let (scene, diagnostics) = project.try_open("a.prefab", None);
    assert_eq!((codes(&diagnostics), diagnostics.has_errors()), (vec![Code::NoSubShader], false));
    assert_eq!(
        scene.unwrap().objects[0].materials[0].shader.value,
        ShaderSource::Named("Hidden/InternalErrorShader".into())
    );
}

#[test]
fn a_reflection_probe_keeps_its_box_and_its_own_shadow_distance() {
    let fields = "m_BoxSize: {x: 1, y: 2, z: 3}; m_ShadowDistance: 100; m_Resolution: 64; m_BoxProjection: 1";
    let objects = [game_object(1, "", "m_LocalPosition: {y: 4}"), component("ReflectionProbe", 3, 1, fields)];
    let probe = Project::default().with_prefab(&objects).open("a.prefab").reflection_probes.remove(0).value;
    assert_near(&[probe.camera.transform.position, probe.size], &[[0.0, 4.0, 0.0], [1.0, 2.0, 3.0]]);
    assert_eq!((probe.camera.shadow_distance, probe.resolution, probe.box_projection), (Some(100.0), 64, true));
}

#[test]
fn a_lod_group_shows_the_level_for_its_size_on_screen() {
    let level = |height, renderer| {
        format!("- screenRelativeHeight: {height};   renderers:;   - renderer: {{fileID: {renderer}}}")
    };
    let at_view = |size: f32| {
        let objects = [
            camera(1, "", &format!("orthographic: 1; orthographic size: {size}")),
            shown(10, "", "m_LocalPosition: {x: 1}", CUBE),
            shown(20, "", "m_LocalPosition: {x: 2}", CUBE),
            component("LODGroup", 30, 10, &format!("m_Size: 1; m_LODs:; {}; {}", level(0.5, 13), level(0.1, 23))),
        ];
        let scene = Project::default().asset(1, "a.unity", text(&objects), "").open("a.unity");
        origins(&scene).iter().map(|at| at.x).collect::<Vec<_>>()
    };
    // With the default bias of 2, its height is one over the camera's size.
    assert_eq!([at_view(1.9), at_view(2.1), at_view(11.0)], [vec![1.0], vec![2.0], vec![]]);
}

#[test]
fn a_prefab_is_framed_whole_and_gets_a_sun() {
    let scene = Project::default()
        .with_prefab(&[shown(10, "", "m_LocalPosition: {x: 500}; m_LocalScale: {x: 1, y: 40, z: 1}", CUBE)])
        .open("a.prefab");
    let Projection::Perspective { fov } = scene.camera.projection else { panic!("not perspective") };
    let heights = [-20.0, 20.0].map(|y| {
        let seen = scene.camera.transform.matrix().inverse().transform_point3(Vec3::new(500.0, y, 0.0));
        seen.y / seen.z / (fov / 2.0).to_radians().tan()
    });
    assert!((-1.0..-0.7).contains(&heights[0]) && (0.7..1.0).contains(&heights[1]), "{heights:?}");
    assert_eq!(scene.lights.len(), 1);
}

#[test]
fn a_light_under_a_mirrored_parent_is_mirrored() {
    let objects = [
        game_object(1, "", "m_LocalScale: {x: -2, y: 1, z: 1}"),
        game_object(3, "", "m_Father: {fileID: 2}"),
        game_object(5, "", &format!("m_Father: {{fileID: 4}}; {QUARTER_TURN}")),
        component("Light", 7, 5, "m_Type: 1"),
    ];
    let scene = Project::default().with_prefab(&objects).open("a.prefab");
    assert_near(&[scene.lights[0].value.transform.rotation * Vec3::Z], &[[-1.0, 0.0, 0.0]]);
}

#[test]
fn a_viewport_and_a_physical_lens_are_listed_as_left_out() {
    let said = |fields| {
        let project = Project::default().asset(1, "a.unity", text(&[camera(1, "", fields)]), "");
        project.try_open("a.unity", None).1.into_iter().map(|own| own.message).collect::<String>()
    };
    assert!(
        said("m_NormalizedViewPortRect: {x: 0, y: 0, width: 0.5, height: 1}").ends_with(": viewport rectangles (1)")
    );
    assert!(said("m_projectionMatrixMode: 2; m_LensShift: {x: 0.3}").ends_with(": lens shift and gate fit (1)"));
    assert_eq!(said("m_projectionMatrixMode: 1; m_LensShift: {x: 0.3}; m_NormalizedViewPortRect: {width: 1}"), "");
}

#[test]
fn unity_s_soft_cookie_is_a_spot_s_own() {
    let fields = "m_Type: 0; m_Cookie: {fileID: 10001, guid: 0000000000000000e000000000000000, type: 0}";
    let scene =
        Project::default().with_prefab(&[game_object(1, "", ""), component("Light", 3, 1, fields)]).open("a.prefab");
    assert!(scene.lights[0].value.cookie.is_none());
}
