//! Every file of the include library compiles, whatever the keywords and the platform.

use shadelab_compiler::CompilerOptions;

use crate::fixture::Fixture;

/// The pipeline's keywords in combinations that Unity builds, and then the switches of trees, terrain and text.
const KEYWORDS: &[&str] = &[
    "",
    "DIRECTIONAL SHADOWS_SCREEN LIGHTPROBE_SH VERTEXLIGHT_ON FOG_LINEAR UNITY_COLORSPACE_GAMMA _NORMALMAP _ALPHATEST_ON",
    "DIRECTIONAL SHADOWS_SCREEN LIGHTMAP_ON DIRLIGHTMAP_COMBINED DYNAMICLIGHTMAP_ON LIGHTMAP_SHADOW_MIXING _EMISSION",
    "DIRECTIONAL_COOKIE SHADOWS_SCREEN SHADOWS_SHADOWMASK STEREO_INSTANCING_ON FOG_EXP _PARALLAXMAP _DETAIL_MULX2",
    "SPOT SHADOWS_DEPTH SHADOWS_SOFT UNITY_SINGLE_PASS_STEREO FOG_EXP2 _ALPHAPREMULTIPLY_ON _METALLICGLOSSMAP",
    "POINT SHADOWS_CUBE SHADOWS_SOFT INSTANCING_ON LOD_FADE_CROSSFADE _ALPHABLEND_ON _SPECGLOSSMAP SOFTPARTICLES_ON",
    "POINT_COOKIE SHADOWS_CUBE EDITOR_VISUALIZATION UNITY_HDR_ON _SPECULARHIGHLIGHTS_OFF _GLOSSYREFLECTIONS_OFF",
    "DIRECTIONAL SHADOWS_SCREEN SHADER_API_MOBILE SHADER_API_GLES3 UNITY_NO_SCREENSPACE_SHADOWS UNITY_NO_DXT5nm \
        UNITY_PBS_USE_BRDF2 UNITY_LIGHTMAP_DLDR_ENCODING STEREO_MULTIVIEW_ON FOG_EXP2 _NORMALMAP",
    "DIRECTIONAL ENABLE_WIND GEOM_TYPE_LEAF _WINDQUALITY_BEST EFFECT_HUE_VARIATION EFFECT_BUMP EFFECT_SUBSURFACE \
        EFFECT_EXTRA_TEX EFFECT_BACKSIDE_NORMALS LOD_FADE_PERCENTAGE UNDERLAY_ON OUTLINE_ON FORCE_LINEAR \
        USE_CUSTOM_LIGHT_DIR WRITE_ALPHA_1 TERRAIN_STANDARD_SHADER UNITY_TANGENT_ORTHONORMALIZE \
        _NORMALMAP _DETAIL_LERP",
    "DIRECTIONAL INSTANCING_ON ENABLE_WIND GEOM_TYPE_FROND _WINDQUALITY_PALM EFFECT_BILLBOARD UNDERLAY_INNER \
        BILLBOARD_FACE_CAMERA_POS TERRAIN_INSTANCED_PERPIXEL_NORMAL UNITY_ASTC_NORMALMAP_ENCODING \
        _NORMALMAP _DETAIL_ADD",
    "SPOT SHADOWS_DEPTH SHADOWS_SOFT UNITY_USE_RECEIVER_PLANE_BIAS ENABLE_WIND GEOM_TYPE_BRANCH_DETAIL \
        _WINDQUALITY_PALM EFFECT_BUMP UNITY_NO_FULL_STANDARD_SHADER _DETAIL_MUL",
];

/// Names that shaders define for themselves before they include anything.
const SHORT_MACROS: &str =
    "#define N 4\n#define L 4\n#define V 4\n#define H 4\n#define R 4\n#define T 4\n#define PI 3\n";

/// What a file expects the shader to have written before it.
fn preamble(file: &str) -> &'static str {
    match file {
        "SpeedTreeBillboardCommon.cginc" => "#undef GEOM_TYPE_LEAF\n#undef GEOM_TYPE_FROND",
        "TerrainSplatmapCommon.cginc" => "#include \"Lighting.cginc\"",
        "TextCore_SDF_SSD.cginc" => "#include \"UnityCG.cginc\"\n#include \"TextCore_Properties.cginc\"",
        "UnityStandardCoreForwardSimple.cginc" => "#define UNITY_STANDARD_SIMPLE 1",
        "UnityStandardMeta.cginc" => "#define UNITY_PASS_META 1",
        _ => "#define UNITY_SETUP_BRDF_INPUT MetallicSetup\n#include \"UnityCG.cginc\"",
    }
}

#[test]
fn every_file_compiles_under_the_built_in_keywords() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/includes")).unwrap();
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for file in names.filter(|name| name.ends_with(".cginc")) {
        for (keywords, target) in KEYWORDS.iter().zip(["2.0", "3.0", "5.0"].iter().cycle()) {
            println!("{file} with {keywords}");
            let defines = keywords.split_whitespace().map(|name| (name.into(), "1".into())).collect();
            let target = if keywords.contains("INSTANCING") { "3.5" } else { target };
            Fixture { options: CompilerOptions { defines, ..CompilerOptions::default() }, ..Fixture::default() }.check(
                &format!(
                    "#pragma target {target}\n{SHORT_MACROS}{}\n#include \"{file}\"
                    float4 frag() : SV_Target {{ return 0; }}",
                    preamble(&file)
                ),
            );
        }
    }
}
