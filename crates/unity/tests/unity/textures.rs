use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageFormat, Rgba32FImage, RgbaImage};
use shadelab_device::{Attribute, Filter, Pixels, Texture, TextureKind, Wrap};
use shadelab_scene::{Assignment, Scene, TextureSource, TextureValue, Value};
use shadelab_source::Span;

use crate::{
    DEFAULT_MATERIAL, Project, SHADER, assert_near, component, corners, game_object, meshes, object, text, to,
};

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    encoded(RgbaImage::from_fn(width, height, |x, y| texel(x, y).into()), ImageFormat::Png)
}

pub fn in_memory(value: &Value) -> (TextureValue, Arc<Texture>) {
    let Value::Texture(value @ TextureValue { source: TextureSource::Memory(texture), .. }) = value else {
        panic!("{value:?} is not in memory")
    };
    (value.clone(), Arc::clone(texture))
}

/// `written` is what a scene file says beside the picture's name.
fn import_as(name: &str, content: Vec<u8>, settings: &str, written: &str) -> (TextureValue, Arc<Texture>) {
    let mut scene = Scene::default();
    scene.globals.push(Assignment::parse(&format!("_A={{ file = '/game/Assets/{name}', {written} }}")).unwrap());
    let project = Project::default().asset(1, name, content, &format!("TextureImporter:; {settings}"));
    let ((), diagnostics) = project.import(|importer| importer.resolve(&mut scene));
    assert!(diagnostics.is_empty(), "{diagnostics:#?}");
    in_memory(&scene.globals[0].value)
}

fn import(content: Vec<u8>, settings: &str) -> Arc<Texture> {
    import_as("a.png", content, settings, "").1
}

/// Whether a layer is sRGB, and its texels.
fn bytes(texture: &Texture, layer: usize) -> (bool, &[[u8; 4]]) {
    let Pixels::Bytes { srgb, data } = &texture.levels[0][layer].pixels else { panic!("not bytes") };
    (*srgb, data)
}

#[test]
fn a_meta_gives_the_defaults_and_a_scene_file_overrides_them() {
    let settings = "mipmaps:;   enableMipMap: 0;   sRGBTexture: 0; textureSettings:;   filterMode: 0;   wrapU: 1;   wrapV: 2;   aniso: -1";
    let (value, texture) = import_as("a.png", png(2, 2, |_, _| [9; 4]), settings, "");
    assert_eq!((value.filter, value.wrap), (Some(Filter::Point), Some([Wrap::Clamp, Wrap::Mirror, Wrap::Repeat])));
    assert_eq!((texture.levels.len(), bytes(&texture, 0).0), (1, false));
    let (value, texture) = import_as("a.png", png(2, 2, |_, _| [9; 4]), settings, "filter = 'trilinear', srgb = true");
    assert_eq!((value.filter, bytes(&texture, 0).0), (Some(Filter::Trilinear), true));
}

#[test]
fn sizes_are_rounded_and_then_capped() {
    let size = |settings| import(png(100, 20, |_, _| [0; 4]), settings).levels[0][0].size;
    assert_eq!(
        ["nPOTScale: 0", "nPOTScale: 1", "nPOTScale: 2", "nPOTScale: 3"].map(size),
        [[100, 20], [128, 16], [128, 32], [64, 16]]
    );
    let platforms = "nPOTScale: 1; maxTextureSize: 2048; platformSettings:; - buildTarget: DefaultTexturePlatform;   \
                     maxTextureSize: 32; - buildTarget: Standalone;   maxTextureSize: 64;   overridden: 0";
    assert_eq!([size(platforms), size(&platforms.replace("overridden: 0", "overridden: 1"))], [[32, 4], [64, 8]]);
}

#[test]
fn channels_go_where_the_settings_say() {
    let texel = |settings| bytes(&import(png(1, 1, |_, _| [30, 60, 120, 7]), settings), 0).1[0];
    assert_eq!(
        ["alphaUsage: 0", "alphaUsage: 1", "alphaUsage: 2", "grayScaleToAlpha: 1"].map(|own| texel(own)[3]),
        [255, 7, 70, 70]
    );
    assert_eq!(
        [texel("textureType: 1; textureShape: 1"), texel("bumpmap:;   externalNormalMap: 1")],
        [[255, 60, 60, 30]; 2]
    );
    assert_eq!(texel("textureType: 10; singleChannelComponent: 1"), [30, 0, 0, 255]);
}

#[test]
fn clear_texels_take_the_nearest_colour_if_alpha_is_transparency() {
    let texture =
        import(png(4, 1, |x, _| [[9, 0, 0, 1], [0; 4], [0; 4], [7, 0, 0, 255]][x as usize]), "alphaIsTransparency: 1");
    assert_eq!(bytes(&texture, 0).1, [[9, 0, 0, 1], [9, 0, 0, 0], [7, 0, 0, 0], [7, 0, 0, 255]]);
}

#[test]
fn a_normal_from_heights_leans_downhill() {
    let settings = "textureType: 1; bumpmap:;   convertToNormalMap: 1;   heightScale: 1";
    let texture = import(png(8, 8, |x, _| [x as u8 * 30; 4]), settings);
    let [_, y, _, x] = bytes(&texture, 0).1[3];
    assert!(x < 120 && y == 128, "{x} {y}");
}

#[test]
fn cubes_are_cut_from_crosses_strips_and_panoramas() {
    let faces = |content| {
        let cube = import(content, "textureShape: 2; generateCubemap: 6");
        assert_eq!(cube.kind, TextureKind::Cube);
        std::array::from_fn::<_, 6, _>(|face| bytes(&cube, face).1)
            .map(|texels| texels[texels.len() / 2 + texels.len().isqrt() / 2][0])
    };
    assert_eq!(faces(png(4, 3, |x, y| [(10 * y + x) as u8; 4])), [12, 10, 1, 21, 11, 13]);
    assert_eq!(faces(png(6, 1, |x, _| [x as u8; 4])), [0, 1, 2, 3, 4, 5]);
    // Quarters round the horizon, the first centred on the picture's edge, between a top and a bottom band.
    let panorama = png(64, 32, |x, y| [[7, ((x + 8) / 16 % 4) as u8, 9][(y * 3 / 32) as usize]; 4]);
    assert_eq!(faces(panorama), [3, 1, 7, 9, 2, 0]);
}

#[test]
fn every_format_gives_the_same_texels() {
    let picture = RgbaImage::from_fn(1, 2, |_, y| [255 * y as u8, 0, 255, 255].into());
    let formats = [
        ("a.tga", ImageFormat::Tga),
        ("a.tif", ImageFormat::Tiff),
        ("a.bmp", ImageFormat::Bmp),
        ("a.gif", ImageFormat::Gif),
    ];
    let header = [b"8BPS\0\x01\0\0\0\0\0\0\0\x03\0\0\0\x02\0\0\0\x01\0\x08\0\x03".as_slice(), &[0; 12]].concat();
    let raw = [&header[..], &[0, 0], &[0, 255, 0, 0, 255, 255]].concat();
    let packed = [&header[..], &[0, 1], &[0; 12], &[1, 0, 255, 255, 0, 255, 255]].concat();
    let files = formats.map(|(name, format)| (name, encoded(picture.clone(), format)));
    for (name, content) in files.into_iter().chain([("raw.psd", raw), ("packed.psd", packed)]) {
        assert_eq!(
            bytes(&import_as(name, content, "a: 0", "").1, 0).1,
            [[255, 0, 255, 255], [0, 0, 255, 255]],
            "{name}"
        );
    }
}

#[test]
fn a_tiff_s_unnamed_fourth_channel_is_alpha() {
    // Size, bits, no compression, RGB, where the pixel is, four samples, its length, and an extra sample of kind 0.
    let tags = [(256, 1), (257, 1), (258, 8), (259, 1), (262, 2), (273, 8), (277, 4), (279, 4), (338, 0)];
    let entries = tags.map(|(tag, value): (u16, u16)| [tag, 3, 1, 0, value, 0].map(u16::to_le_bytes).concat()).concat();
    let tiff = [b"II*\0\x0c\0\0\0".as_slice(), &[1, 2, 3, 4], &[9, 0], &entries, &[0; 4]].concat();
    assert_eq!(bytes(&import_as("a.tif", tiff, "a: 0", "").1, 0).1, [[1, 2, 3, 4]]);
}

#[test]
fn hdr_pictures_stay_above_one_when_they_are_scaled() {
    let picture = DynamicImage::from(Rgba32FImage::from_pixel(4, 4, [8.0, 2.0, 0.5, 1.0].into()));
    for (name, content) in [
        ("a.exr", encoded(picture.clone(), ImageFormat::OpenExr)),
        ("a.hdr", encoded(picture.to_rgb32f(), ImageFormat::Hdr)),
    ] {
        let texture = import_as(name, content, "maxTextureSize: 1", "").1;
        let Pixels::Floats(texels) = &texture.levels[0][0].pixels else { panic!("not floats") };
        assert!(glam::Vec4::from(texels[0]).abs_diff_eq([8.0, 2.0, 0.5, 1.0].into(), 1e-4), "{texels:?}");
    }
}

#[test]
fn texels_that_are_saved_in_an_asset_are_read() {
    let slot = format!("m_SavedProperties:;   m_TexEnvs:;   - _MainTex:;       m_Texture: {}", to(2, 2800000));
    let texture = "m_Width: 2; m_Height: 1; m_TextureFormat: 5; m_ColorSpace: 1; _typelessdata: ff0a0B0c01020304";
    let project = (Project::default().asset(1, "a.shader", SHADER, ""))
        .asset(2, "a.asset", text(&[object("Texture2D", 2800000, texture)]), "")
        .asset(3, "a.mat", text(&[object("Material", 2100000, &format!("m_Shader: {}; {slot}", to(1, 4800000)))]), "");
    let saved = project.import(|importer| importer.material_file("/game/Assets/a.mat".as_ref(), Span::NONE)).0.unwrap();
    assert_eq!(
        bytes(&in_memory(&saved.material.properties[0].value).1, 0),
        (true, &[[10, 11, 12, 255], [2, 3, 4, 1]][..])
    );
}

#[test]
fn a_sprite_is_its_rectangle_of_a_sheet_round_its_pivot() {
    let sheet = "TextureImporter:; spriteMode: 2; spritePixelsToUnits: 2; spriteSheet:;   sprites:;   - internalID: 77;     \
                 rect: {x: 4, y: 0, width: 4, height: 2};     alignment: 6";
    let renderer =
        format!("m_Sprite: {}; m_FlipX: 1; m_SortingOrder: -3; m_Materials:; - {DEFAULT_MATERIAL}", to(1, 77));
    let scene = (Project::default().asset(1, "a.png", png(8, 4, |_, _| [0; 4]), sheet))
        .with_prefab(&[game_object(1, "", ""), component("SpriteRenderer", 3, 1, &renderer)])
        .open("a.prefab");
    let (sprite, mesh) = (&scene.objects[0], &meshes(&scene.objects[0])[0]);
    assert_near(&corners(sprite)[..3], &[[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-2.0, 1.0, 0.0]]);
    assert_eq!(
        mesh.triangles()[0].map(|index| mesh.values(Attribute::TexCoord(0))[index as usize]),
        [[0.5, 0.0, 0.0, 1.0], [0.5, 0.5, 0.0, 1.0], [1.0, 0.5, 0.0, 1.0]]
    );
    assert_eq!(
        (sprite.sorting_order, in_memory(&sprite.materials[0].properties[0].value).1.levels[0][0].size),
        (-3, [8, 4])
    );
}
