//! Unity scenes, all the way to a picture.

use shadelab::Overrides;
use shadelab::scene::ColorSpace;

use crate::fixture::*;

const QUAD: &str = "{fileID: 10210, guid: 0000000000000000e000000000000000, type: 0}";
/// The assets that every project here has: a material that is green, and a mesh.
const PAINT: u32 = 2;
const MESH: u32 = 3;

/// The one object of the asset that has this number.
fn to(asset: u32) -> String {
    format!("{{fileID: 1, guid: {asset:032x}, type: 2}}")
}

/// `fields` are YAML lines, with `; ` between them.
fn object(class: &str, id: u32, fields: &str) -> String {
    format!("--- !u!1 &{id}\n{class}:\n  {}\n", fields.replace("; ", "\n  "))
}

/// A game object. Its transform has the next id, and its components those after.
fn thing(id: u32, own: &str, transform: &str, components: &[(&str, &str)]) -> String {
    let parts = std::iter::once(&("Transform", transform))
        .chain(components)
        .zip(id + 1..)
        .map(|((class, fields), own)| object(class, own, &format!("m_GameObject: {{fileID: {id}}}; {fields}")))
        .collect::<String>();
    object("GameObject", id, own) + &parts
}

/// A quad fills its view. It sees one layer, and clears to black.
fn camera(id: u32, layer: u32, fields: &str, others: &[(&str, &str)]) -> String {
    let usual = "orthographic: 1; orthographic size: 0.5; m_ClearFlags: 2; m_BackGroundColor: {r: 0, g: 0, b: 0, a: 1}";
    let fields = format!("{fields}; {usual}; m_CullingMask: {{m_Bits: {}}}", 1 << layer);
    thing(id, "", "m_LocalPosition: {z: -10}", &[&[("Camera", &*fields)], others].concat())
}

fn shown(id: u32, layer: u32, transform: &str, mesh: &str, materials: &[u32]) -> String {
    let materials = format!("m_Materials: [{}]", materials.iter().map(|&own| to(own)).collect::<Vec<_>>().join(", "));
    let components = [("MeshFilter", &*format!("m_Mesh: {mesh}")), ("MeshRenderer", &materials)];
    thing(id, &format!("m_Layer: {layer}"), transform, &components)
}

/// A square like Unity's quad, whose corners one bone holds. `fields` come before its own, and so hide them.
fn mesh(fields: &str) -> String {
    let corners = [[-0.5, -0.5, 0.0], [-0.5, 0.5, 0.0], [0.5, 0.5, 0.0], [0.5, -0.5, 0f32]];
    let bytes: String =
        corners.as_flattened().iter().flat_map(|own| own.to_le_bytes()).map(|own| format!("{own:02x}")).collect();
    let skin = ["{'weight[0]': 1}"; 4].join(", ");
    format!(
        "{fields}; m_SubMeshes: [{{indexCount: 6}}]; m_IndexBuffer: 000001000200000002000300; m_Skin: [{skin}]; \
         m_BindPose: [{{e00: 1, e11: 1, e22: 1, e33: 1}}]; \
         m_VertexData: {{m_VertexCount: 4, m_Channels: [{{dimension: 3}}, {{}}], _typelessdata: {bytes}}}"
    )
}

/// A renderer of [`MESH`], whose bone is its own transform.
fn skinned(transform: &str, fields: &str) -> String {
    let fields = format!("{fields}; m_Mesh: {}; m_Materials: [{}]; m_Bones: [{{fileID: 21}}]", to(MESH), to(PAINT));
    thing(20, "", transform, &[("SkinnedMeshRenderer", &fields)])
}

impl Setup {
    fn project() -> Self {
        Self::new().material(PAINT, "", &pass_with("", "", "return float4(0, 1, 0, 1);"), "").asset(
            MESH,
            "Mesh",
            &mesh(""),
        )
    }

    fn with_guid(self, number: u32, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.file(&format!("{path}.meta"), format!("guid: {number:032x}\n")).file(path, content)
    }

    fn asset(self, number: u32, class: &str, fields: &str) -> Self {
        let ending = if class == "Material" { "mat" } else { "asset" };
        self.with_guid(
            number,
            &format!("/game/Assets/{number}.{ending}"),
            format!("%YAML 1.1\n{}", object(class, 1, fields)),
        )
    }

    /// With a shader of its own. `saved` are its saved properties.
    fn material(self, number: u32, properties: &str, subshader: &str, saved: &str) -> Self {
        let shader = format!("Shader \"{number}\" {{ Properties {{ {properties} }} SubShader {{ {subshader} }} }}");
        self.with_guid(100 + number, &format!("/game/Assets/{number}.shader"), shader).asset(
            number,
            "Material",
            &format!("m_Shader: {}; m_SavedProperties: {{{saved}}}", to(100 + number)),
        )
    }

    /// Of 2x2 pixels in gamma space.
    fn scene(self, objects: &[String]) -> Self {
        let overrides = Overrides { size: Some([2, 2]), color_space: Some(ColorSpace::Gamma), ..Overrides::default() };
        self.file("/game/Assets/a.unity", format!("%YAML 1.1\n{}", objects.concat()))
            .opening("/game/Assets/a.unity", overrides)
    }
}

#[test]
fn a_mirrored_skinned_mesh_keeps_its_front() {
    for scale in ["x: 1", "x: -1", "y: -1", "x: -1, y: -1"] {
        let objects = [
            camera(1, 0, "", &[]),
            thing(10, "", &format!("m_LocalScale: {{{scale}}}"), &[]),
            skinned("m_Father: {fileID: 11}", ""),
        ];
        assert_eq!(Setup::project().scene(&objects).color(), GREEN, "{scale}");
    }
}
