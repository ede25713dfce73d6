use base64::Engine;
use glam::Vec3;
use shadelab_device::{Attribute, Filter, Wrap};
use shadelab_scene::{MeshSource, ShaderSource};
use shadelab_source::{Code, Span};

use crate::textures::{in_memory, png};
use crate::{Project, SHADER, assert_near, codes, corners, meshes, object, shown, text, to};

/// A triangle named `Cube`, facing +Z, with legs of 100 units. `objects` and `links` are more of the file.
fn fbx(settings: &str, objects: &str, links: &str) -> String {
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400 }}
GlobalSettings: {{ Properties70: {{
{settings}
}} }}
Objects: {{
    Geometry: 1, "Geometry::Shape", "Mesh" {{
        Vertices: *9 {{ a: 0,0,0,100,0,0,0,100,0 }}
        PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
    }}
    Model: 2, "Model::Cube", "Mesh" {{ }}
    Material: 3, "Material::Paint", "" {{ }}
{objects}
}}
Connections: {{
    C: "OO",2,0
    C: "OO",1,2
    C: "OO",3,2
{links}
}}"#
    )
}

fn model(content: String, settings: &str) -> Project {
    Project::default().asset(1, "a.fbx", content, &format!("ModelImporter:; {settings}"))
}

/// A prefab that is an instance of the model, with one override.
fn overridden(project: Project, id: i64, path: &str, value: f32) -> Vec<Vec3> {
    let change = format!("  - target: {};     propertyPath: {path};     value: {value}", to(1, id));
    let fields = format!("m_Modification:;   m_Modifications:; {change}; m_SourcePrefab: {}", to(1, 100100000));
    corners(&project.with_prefab(&[object("PrefabInstance", 1, &fields)]).open("a.prefab").objects[0])
}

const IN_METRES: &str = "meshes:;   useFileScale: 1";
const MIRRORED: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]];

#[test]
fn a_model_is_mirrored_in_x_scaled_to_metres_and_stood_upright() {
    let triangle = |file: &str, settings: &str| corners(&model(fbx(file, "", ""), settings).open("a.fbx").objects[0]);
    assert_near(&triangle("", IN_METRES), &MIRRORED);
    assert_near(&triangle("", "meshes:;   globalScale: 0.01"), &MIRRORED);
    let z_up = [
        ("UpAxis", 2),
        ("UpAxisSign", 1),
        ("FrontAxis", 1),
        ("FrontAxisSign", -1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    let z_up = z_up.map(|(name, value)| format!(r#"P: "{name}", "int", "Integer", "",{value}"#)).join("\n");
    assert_near(&triangle(&z_up, IN_METRES), &[[0.0, 0.0, 0.0], [0.0, 0.0, -1.0], [-1.0, 0.0, 0.0]]);
}

#[test]
fn objects_of_a_model_have_the_ids_that_unity_gives_them() {
    let listed = format!("fileIDToRecycleName:;   400002: //RootNode;   4300006: Cube; {IN_METRES}");
    let project = model(fbx("", "", ""), &listed);
    // As Unity wrote them, for the root's transform and for a mesh named `Cube`.
    for root in [400002, -4216859302048453862, -8679921383154817045] {
        assert_near(&overridden(project.clone(), root, "m_LocalPosition.z", 5.0)[..1], &[[0.0, 0.0, 5.0]]);
    }
    for mesh in [4300006, -5495902117074765545] {
        let scene = project.clone().with_prefab(&[shown(1, "", "", &to(1, mesh))]).open("a.prefab");
        assert_near(&corners(&scene.objects[0]), &MIRRORED);
    }
}

#[test]
fn a_model_s_materials_are_remapped_found_by_name_or_made() {
    let material = text(&[object("Material", 2100000, &format!("m_Shader: {}", to(2, 4800000)))]);
    let shader_for = |name: &str, settings: &str| {
        let project =
            model(fbx("", "", ""), settings).asset(2, "a.shader", SHADER, "").asset(3, name, material.clone(), "");
        project.open("a.fbx").objects[0].materials[0].shader.value.clone()
    };
    let remap = format!(
        "externalObjects:; - first:;     type: UnityEngine:Material;     name: Paint;   second: {}",
        to(3, 2100000)
    );
    let own = ShaderSource::File("/game/Assets/a.shader".into());
    assert_eq!(shader_for("other.mat", &remap), own);
    assert_eq!(shader_for("Materials/Paint.mat", "materials:;   materialLocation: 0"), own);
    assert_eq!(
        shader_for("Materials/Paint.mat", "materials:;   materialLocation: 1"),
        ShaderSource::Named("Standard".into())
    );
}

#[test]
fn bones_and_blend_shapes_pose_a_skinned_mesh() {
    let deformers = r#"
    Model: 4, "Model::Arm", "LimbNode" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0 } }
    Deformer: 5, "Deformer::Skin", "Skin" { }
    Deformer: 6, "SubDeformer::Arm", "Cluster" {
        Indexes: *3 { a: 0,1,2 }
        Weights: *3 { a: 1,1,1 }
        Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,-100,0,0,1 }
        TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,100,0,0,1 }
    }
    Deformer: 7, "Deformer::Shapes", "BlendShape" { }
    Deformer: 8, "SubDeformer::Smile", "BlendShapeChannel" { FullWeights: *1 { a: 100 } }
    Geometry: 9, "Geometry::Smile", "Shape" {
        Indexes: *1 { a: 2 }
        Vertices: *3 { a: 0,0,200 }
    }"#;
    let links = [(4, 0), (5, 1), (6, 5), (4, 6), (7, 1), (8, 7), (9, 8)]
        .map(|(child, parent)| format!("C: \"OO\",{child},{parent}"));
    let settings = format!("fileIDToRecycleName:;   400000: Arm;   13700000: Cube; {IN_METRES}");
    let project = model(fbx("", deformers, &links.join("\n")), &settings);
    // The bone is at x = -1, so doubling it along X leaves that corner and moves the others away from it.
    assert_near(
        &overridden(project.clone(), 400000, "m_LocalScale.x", 2.0),
        &[[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 0.0, 0.0]],
    );
    assert_near(
        &overridden(project, 13700000, "m_BlendShapeWeights.Array.data[0]", 25.0),
        &[[0.0, 0.0, 0.0], [0.0, 1.0, 0.5], [-1.0, 0.0, 0.0]],
    );
}

#[test]
fn an_obj_gets_normals_tangents_and_a_submesh_for_each_material() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 -1\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/1 4/3 2/2\n";
    let project = Project::default().file("Assets/a.obj", obj);
    let scene = project.open("a.obj");
    let [front, _] = &meshes(&scene.objects[0])[..] else { panic!("not two submeshes") };
    assert_near(&corners(&scene.objects[0])[..3], &MIRRORED);
    // The faces meet at a right angle, so they stay flat. U runs along -X, and Z × -X is -Y, against V.
    assert_eq!(
        [front.values(Attribute::Normal)[0], front.values(Attribute::Tangent)[0]],
        [[0.0, 0.0, 1.0, 1.0], [-1.0, 0.0, 0.0, -1.0]]
    );
    let whole = project.import(|importer| importer.mesh_file("/game/Assets/a.obj".as_ref(), true, Span::NONE)).0;
    assert!(matches!(whole, Some(MeshSource::Memory(meshes)) if meshes.len() == 1 && meshes[0].triangles().len() == 2));
}

#[test]
fn a_gltf_is_read_and_a_damaged_one_is_an_error() {
    let floats = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let gltf = format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0, "translation": [2, 0, 0]}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
        "buffers": [{{"byteLength": 36, "uri": "data:application/octet-stream;base64,{}"}}]}}"#,
        base64::prelude::BASE64_STANDARD.encode(floats)
    );
    let project = |content: String| Project::default().file("Assets/a.gltf", content);
    assert_near(&corners(&project(gltf.clone()).open("a.gltf").objects[0]), &MIRRORED.map(|[x, y, z]| [x - 2.0, y, z]));
    let damage = [
        ("\"count\": 3", "\"count\": 4000000000"),
        ("\"POSITION\": 0", "\"POSITION\": 7"),
        ("\"mesh\": 0", "\"children\": [0]"),
    ];
    for (sound, damaged) in damage {
        assert_eq!(
            codes(&project(gltf.replace(sound, damaged)).try_open("a.gltf", None).1),
            [Code::UnreadableFile],
            "{damaged}"
        );
    }
}

/// A triangle that faces +Z, with tangents along +Y. `material` is its own, and `rest` is more of the file.
fn gltf(material: &str, rest: &str) -> Project {
    let floats = [
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0f32][..],
        &[0.0, 0.0, 1.0].repeat(3),
        &[0.0, 1.0, 0.0, 1.0].repeat(3),
    ];
    let accessor = |offset, kind| {
        format!(
            r#"{{"bufferView": 0, "byteOffset": {offset}, "componentType": 5126, "count": 3, "type": "{kind}",
            "min": [0, 0, 0], "max": [1, 1, 0]}}"#
        )
    };
    let accessors = [accessor(0, "VEC3"), accessor(36, "VEC3"), accessor(72, "VEC4")].join(", ");
    let text = format!(
        r#"{{{rest} "asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "NORMAL": 1, "TANGENT": 2}}, "material": 0}}]}}],
        "materials": [{{{material}}}], "accessors": [{accessors}], "bufferViews": [{{"buffer": 0, "byteLength": 120}}],
        "buffers": [{{"byteLength": 120, "uri": "a.bin"}}]}}"#
    );
    let bytes: Vec<_> = floats.concat().into_iter().flat_map(f32::to_le_bytes).collect();
    Project::default().file("Assets/a.gltf", text).file("Assets/a.bin", bytes)
}

#[test]
fn a_gltf_keeps_its_tangents() {
    // The bitangent, Z × Y = -X, is +X in the mirror.
    let scene = gltf("", "").open("a.gltf");
    assert_eq!(meshes(&scene.objects[0])[0].values(Attribute::Tangent)[0], [0.0, 1.0, 0.0, -1.0]);
}

#[test]
fn a_saved_mesh_is_read_as_it_is() {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let vertices = MIRRORED.map(|at| hex(&at.map(f32::to_le_bytes).concat()) + "ff003300").concat();
    let channel = |(offset, format, dimension)| {
        format!("  - {{stream: 0, offset: {offset}, format: {format}, dimension: {dimension}}}")
    };
    let channels = (0..14).map(|index| match index {
        0 => (0, 0, 3),
        3 => (12, 2, 4),
        _ => (0, 0, 0),
    });
    let channels = channels.map(channel).collect::<Vec<_>>().join("; ");
    let open = |indices: &str| {
        let fields = format!(
            "serializedVersion: 10; m_SubMeshes:; - indexCount: 3; m_IndexBuffer: {indices}; m_VertexData:;   \
             m_VertexCount: 3;   m_Channels:; {channels};   _typelessdata: {vertices}"
        );
        let objects = [shown(1, "", "", "{fileID: 43}"), object("Mesh", 43, &fields)];
        Project::default().with_prefab(&objects).try_open("a.prefab", None)
    };
    let scene = open("000001000200").0.unwrap();
    assert_near(&corners(&scene.objects[0]), &MIRRORED);
    assert_eq!(meshes(&scene.objects[0])[0].values(Attribute::Color)[1], [1.0, 0.0, 0.2, 0.0]);
    assert_eq!(codes(&open("000001000300").1), [Code::InvalidAsset]);
}

#[test]
fn a_gltf_s_texture_has_its_sampler_and_transform_or_is_reported_missing() {
    let project = gltf(
        r#""pbrMetallicRoughness": {"baseColorTexture":
        {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0.25], "scale": [2, 0.5]}}}}"#,
        r#""extensionsRequired": ["KHR_texture_transform", "KHR_mesh_quantization"], "images": [{"uri": "a.png"}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}],"#,
    );
    assert_eq!(codes(&project.try_open("a.gltf", None).1), [Code::MissingAsset]);
    let scene = project.file("Assets/a.png", png(1, 1, |_, _| [255; 4])).open("a.gltf");
    let (texture, _) =
        in_memory(&scene.objects[0].materials[0].properties.iter().find(|own| &*own.name == "_MainTex").unwrap().value);
    // The file's V of 0.25 to 0.75, counted from the top, is the same from the bottom.
    assert_eq!([texture.tiling, texture.offset], [[2.0, 0.5], [0.5, 0.25]]);
    assert_eq!((texture.filter, texture.wrap), (Some(Filter::Point), Some([Wrap::Clamp, Wrap::Mirror, Wrap::Repeat])));
}

#[test]
fn what_is_not_drawn_of_a_gltf_is_a_warning() {
    for (material, extension, said) in [
        (r#""doubleSided": true"#, "KHR_mesh_quantization", "`doubleSided`"),
        (r#""extensions": {"KHR_materials_unlit": {}}"#, "KHR_materials_unlit", "`KHR_materials_unlit`"),
        ("", "KHR_materials_sheen", "`KHR_materials_sheen`"),
        ("", "KHR_lights_punctual", "lights inside models (1)"),
    ] {
        let lists = format!(r#""extensionsUsed": ["{extension}"], "extensionsRequired": ["{extension}"],"#);
        let (scene, diagnostics) = gltf(material, &lists).try_open("a.gltf", None);
        assert_eq!((scene.unwrap().objects.len(), codes(&diagnostics)), (1, vec![Code::LeftOut]));
        assert!(diagnostics.iter().all(|own| own.message.ends_with(said)), "{diagnostics:?}");
    }
}

#[test]
fn an_obj_s_bump_map_is_its_normal_map() {
    let project = (Project::default()
        .file("Assets/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n"))
    .file("Assets/a.mtl", "newmtl a\nmap_Bump a.png\n")
    .file("Assets/a.png", png(1, 1, |_, _| [128, 128, 255, 255]));
    let material = project.open("a.obj").objects.remove(0).materials.remove(0);
    assert!(
        material.keywords.contains(&"_NORMALMAP".into())
            && material.properties.iter().any(|own| &*own.name == "_BumpMap")
    );
}
