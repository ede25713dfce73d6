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

fn target(asset: u32, depth: i32) -> String {
    format!("m_TargetTexture: {}; m_Depth: {depth}", to(asset))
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

    /// A material that shows a texture asset.
    fn screen(self, number: u32, texture: u32) -> Self {
        self.textured(number, texture, "return tex2D(_Tex, uv);")
    }

    fn textured(self, number: u32, texture: u32, body: &str) -> Self {
        let saved = format!("m_TexEnvs: [{{_Tex: {{m_Texture: {}}}}}]", to(texture));
        self.material(number, "_Tex (\"\", 2D) = \"white\" {}", &pass_with("", "sampler2D _Tex;", body), &saved)
    }

    /// With a material of the next number that shows it.
    fn render_texture(self, number: u32, class: &str, fields: &str) -> Self {
        self.asset(number, class, &format!("m_Width: 2; m_Height: 2; {fields}")).screen(number + 1, number)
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

#[test]
fn render_textures_are_drawn_by_depth_and_after_what_they_read() {
    // Green goes through a camera, a Custom Render Texture and another camera.
    let project = (Setup::project().render_texture(10, "RenderTexture", "").render_texture(30, "RenderTexture", ""))
        .render_texture(20, "CustomRenderTexture", &format!("m_Material: {}", to(11)));
    let mut objects = [
        camera(1, 0, "", &[]),
        shown(10, 0, "", QUAD, &[31]),
        camera(20, 1, &target(30, 2), &[]),
        shown(30, 1, "", QUAD, &[21]),
        camera(40, 2, &target(10, 1), &[]),
        shown(50, 2, "", QUAD, &[PAINT]),
    ];
    assert_eq!(project.clone().scene(&objects).color(), GREEN);
    objects.reverse();
    assert_eq!(project.scene(&objects).color(), GREEN);
}

#[test]
fn of_two_cameras_with_one_target_the_later_shows() {
    let objects = [
        camera(1, 0, "", &[]),
        shown(10, 0, "", QUAD, &[11]),
        camera(20, 1, &target(10, 1), &[]),
        camera(30, 2, &target(10, 2), &[]),
        shown(40, 2, "", QUAD, &[PAINT]),
    ];
    let setup = Setup::project().render_texture(10, "RenderTexture", "").scene(&objects);
    assert_eq!(setup.color(), GREEN);
    assert!(setup.warnings().contains("other cameras (1)"));
}

#[test]
fn a_scene_file_can_name_a_texture_asset() {
    let texels = "m_Width: 1; m_Height: 1; m_TextureFormat: 4; _typelessdata: ff0000ff";
    let project = Setup::project().asset(10, "Texture2D", texels).render_texture(
        20,
        "CustomRenderTexture",
        &format!("m_Material: {}", to(PAINT)),
    );
    let naming = |asset: u32| {
        project.clone().showing(
            "",
            "sampler2D _Tex;",
            "tex2D(_Tex, uv)",
            &format!("properties._Tex = '/game/Assets/{asset}.asset'"),
        )
    };
    assert_eq!([naming(10).color(), naming(20).color()], [RED, GREEN]);
    assert!(naming(MESH).error().contains("holds no texture"));
}

#[test]
fn a_custom_render_texture_starts_as_its_texture_times_its_colour() {
    let start = format!("m_InitSource: 0; m_InitColor: {{r: 1, g: 0.4, b: 1, a: 1}}; m_InitTexture: {}", to(10));
    let project = Setup::project()
        .asset(10, "Texture2D", "m_Width: 1; m_Height: 1; m_TextureFormat: 4; _typelessdata: ffff00ff")
        .render_texture(20, "CustomRenderTexture", &start);
    assert_eq!(project.scene(&[camera(1, 0, "", &[]), shown(10, 0, "", QUAD, &[21])]).color(), [255, 102, 0, 255]);
}

#[test]
fn a_custom_render_texture_reads_itself_with_its_own_sampler() {
    // It starts as 0.25 and 0.75 across. At 1.4, clamping would give 0.75 and filtering 0.4.
    let (start, step) = (
        pass_with("", "", "return uv.x;"),
        pass_with("", "sampler2D _SelfTexture2D;", "return tex2D(_SelfTexture2D, 1.4);"),
    );
    let fields = format!("m_InitSource: 1; m_InitMaterial: {}; m_Material: {}; m_DoubleBuffered: 1", to(10), to(11));
    let project = (Setup::project().material(10, "", &start, "").material(11, "", &step, "")).render_texture(
        20,
        "CustomRenderTexture",
        &format!("{fields}; m_TextureSettings: {{m_FilterMode: 0, m_WrapU: 0}}"),
    );
    assert_rgb(project.scene(&[camera(1, 0, "", &[]), shown(10, 0, "", QUAD, &[21])]).color(), [0.25; 3], 1.0);
}

#[test]
fn a_camera_s_own_sky_is_seen_and_lights_nothing() {
    let project = (Setup::project().material(5, "", &pass_with("Cull Off", "", "return float4(1, 0, 0, 1);"), ""))
        .material(6, "", &pass_with("", "", "return float4(ShadeSH9(float4(0, 1, 0, 1)), 1);"), "")
        .render_texture(10, "RenderTexture", "");
    let under_sky = |id, layer, fields: &str| {
        camera(id, layer, &format!("m_ClearFlags: 1; {fields}"), &[("Skybox", &format!("m_CustomSkybox: {}", to(5)))])
    };
    let green_sky = object("RenderSettings", 90, &format!("m_AmbientMode: 0; m_SkyboxMaterial: {}", to(7)));
    let project = project.material(7, "", &pass_with("Cull Off", "", "return float4(0, 1, 0, 1);"), "");
    let seen =
        |objects: &[String]| project.clone().scene(&[objects, std::slice::from_ref(&green_sky)].concat()).color();
    assert_eq!(seen(&[under_sky(1, 0, "")]), RED);
    assert_rgb(seen(&[under_sky(1, 0, ""), shown(10, 0, "", QUAD, &[6])]), [0.0, 1.0, 0.0], 2.0);
    assert_eq!(seen(&[camera(1, 0, "", &[]), shown(10, 0, "", QUAD, &[11]), under_sky(20, 1, &target(10, 0))]), RED);
}

#[test]
fn a_render_texture_s_camera_has_its_own_path() {
    let forward = pass_with("Tags { \"LightMode\" = \"ForwardBase\" }", "", "return float4(1, 0, 0, 1);");
    let objects = [
        camera(1, 0, "m_RenderingPath: 0", &[]),
        shown(10, 0, "", QUAD, &[11]),
        camera(20, 1, &target(10, 0), &[]),
        shown(30, 1, "", QUAD, &[5]),
    ];
    let project = Setup::project().material(5, "", &forward, "").render_texture(10, "RenderTexture", "");
    assert_eq!(project.scene(&objects).color(), RED);
}

#[test]
fn submeshes_share_the_numbers_of_their_vertices() {
    // The second is the top right half of the square, and starts at vertex 1.
    let mesh =
        mesh("m_SubMeshes: [{indexCount: 3}, {firstByte: 6, indexCount: 3}]; m_IndexBuffer: 000000000000010002000300");
    let pass = "Pass { CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag
    float4 vert(float4 v : POSITION, uint id : SV_VertexID, out nointerpolation float first : A) : SV_POSITION {
        first = id;
        return UnityObjectToClipPos(v);
    }
    float4 frag(nointerpolation float first : A) : SV_Target { return float4(first / 5, 0, 0, 1); }
    ENDCG }";
    let project = Setup::new().asset(MESH, "Mesh", &mesh).material(5, "", pass, "");
    let pixels = project.scene(&[camera(1, 0, "", &[]), shown(10, 0, "", &to(MESH), &[5, 5])]).pixels();
    assert_eq!([pixels[1], pixels[2]], [[51, 0, 0, 255], BLACK]);
}

#[test]
fn saved_bounds_keep_a_mesh_that_its_shader_moves_into_view() {
    let moving =
        pass_with("", "", "return float4(0, 1, 0, 1);").replace("ClipPos(v)", "ClipPos(v - float4(9, 0, 0, 0))");
    let project = |fields: &str| Setup::new().material(PAINT, "", &moving, "").asset(MESH, "Mesh", &mesh(fields));
    let (aside, wide) = ("m_LocalPosition: {x: 9}", "{m_Center: {x: 0, y: 0, z: 0}, m_Extent: {x: 9, y: 1, z: 1}}");
    let seen = |project: Setup, object| project.scene(&[camera(1, 0, "", &[]), object]).color();
    let (rigid, large) = (shown(10, 0, aside, &to(MESH), &[PAINT]), project(&format!("m_LocalAABB: {wide}")));
    assert_eq!([seen(project(""), rigid.clone()), seen(large.clone(), rigid)], [BLACK, GREEN]);
    assert_eq!(
        large.object("mesh = '/game/Assets/3.asset'\nmaterial = '/game/Assets/2.mat'\nposition = [9, 0, 0]").color(),
        GREEN
    );
    let updating = |flag| seen(project(""), skinned(aside, &format!("m_AABB: {wide}; m_UpdateWhenOffscreen: {flag}")));
    assert_eq!([updating(0), updating(1)], [GREEN, BLACK]);
}

#[test]
fn a_render_texture_s_depth_and_mipmaps_are_named_as_left_out() {
    let objects = [
        camera(1, 0, "", &[]),
        shown(10, 0, "", QUAD, &[11]),
        camera(20, 1, &target(10, 0), &[]),
        shown(30, 1, "", QUAD, &[PAINT]),
    ];
    for (fields, said, color) in [
        ("m_ColorFormat: 1", "only depth", [0; 4]),
        ("m_EnableCompatibleFormat: 1; m_ColorFormat: 0", "only depth", [0; 4]),
        ("m_MipMap: 1", "without its mipmaps", GREEN),
    ] {
        let setup = Setup::project().render_texture(10, "RenderTexture", fields).scene(&objects);
        assert!(setup.warnings().contains(said) && setup.color() == color, "{fields}");
    }
}

#[test]
fn a_sorting_group_is_drawn_as_one_with_its_members_in_order() {
    let clear = |body| format!("Tags {{ \"Queue\" = \"Transparent\" }} {}", pass_with("ZWrite Off", "", body));
    let project = Setup::new().material(5, "", &clear("return float4(1, 0, 0, 1);"), "").material(
        6,
        "",
        &clear("return float4(0, 1, 0, 1);"),
        "",
    );
    let quad = |id, parent, z, order, material| {
        let transform = format!("m_Father: {{fileID: {parent}}}; m_LocalPosition: {{z: {z}}}");
        shown(id, 0, &transform, QUAD, &[material]) + &format!("  m_SortingOrder: {order}\n")
    };
    let group = |id, parent, order| {
        thing(
            id,
            "",
            &format!("m_Father: {{fileID: {parent}}}"),
            &[("SortingGroup", &format!("m_SortingOrder: {order}"))],
        )
    };
    // In each, green is last only if groups count.
    for objects in [
        [group(10, 0, 2), quad(20, 11, 0, 0, 6), quad(30, 0, 0, 1, 5), String::new()],
        [group(10, 0, 0), quad(20, 11, 5, 0, 6), quad(30, 0, 1, 0, 5), String::new()],
        [group(10, 0, 0), group(40, 11, 2), quad(20, 41, 5, 0, 6), quad(30, 11, 0, 1, 5)],
    ] {
        assert_eq!(project.clone().scene(&[camera(1, 0, "", &[]), objects.concat()]).color(), GREEN);
    }
}

#[test]
fn sorting_groups_that_nest_too_deep_are_an_error() {
    let group = |level: u32| {
        thing(100 + 10 * level, "", &format!("m_Father: {{fileID: {}}}", 91 + 10 * level), &[("SortingGroup", "")])
    };
    let objects = [(0..65).map(group).collect(), shown(10, 0, "m_Father: {fileID: 741}", QUAD, &[PAINT])];
    assert!(Setup::project().scene(&objects).error().contains("sorting groups may nest 64 deep"));
}

#[test]
fn in_stereo_things_are_framed_for_one_eye() {
    let session = Setup::project().scene(&[shown(10, 0, "", QUAD, &[PAINT])]).session(Default::default());
    for input in ["/game/Assets/a.unity", "/game/Assets/2.mat"] {
        let place = |width, stereo| {
            let overrides = Overrides { size: Some([width, 64]), stereo, ..Overrides::default() };
            let scene = session.open(input.as_ref(), &overrides, &mut Default::default()).unwrap();
            assert_eq!(scene.size, [width, 64]);
            scene.camera.transform.position
        };
        assert!(place(64, true) == place(32, false) && place(64, true) != place(64, false), "{input}");
    }
}

#[test]
fn a_texture_of_the_wrong_shape_is_left_out() {
    let texels =
        |count| format!("m_Width: 1; m_Height: 1; m_TextureFormat: 4; _typelessdata: {}", "ff0000ff".repeat(count));
    let project = Setup::project().asset(10, "Cubemap", &texels(6)).screen(11, 10).asset(20, "Texture2D", &texels(1));
    let light = thing(20, "", "", &[("Light", &format!("m_Type: 2; m_Cookie: {}", to(20)))]);
    let setup = project.scene(&[camera(1, 0, "", &[]), shown(10, 0, "", QUAD, &[11]), light]);
    let warnings = setup.warnings();
    assert!(
        warnings.contains("a cube, and its slot takes a 2D") && warnings.contains("its slot takes a cube"),
        "{warnings}"
    );
    assert_eq!(setup.color(), WHITE);
}
