use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, RgbImage};
use shadelab_device::{Image, MAX_SIZE, Pixels, Texture, TextureKind};
use shadelab_scene::*;
use shadelab_source::{Code, Diagnostic, MemoryFiles, Span};

const COLOR: Import = Import { srgb: true, encodes_floats: false, normal_map: false, mipmaps: false };

/// Red counts columns, and green counts rows from the top.
fn picture(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_fn(width, height, |x, y| [x as u8, y as u8, 200].into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn load(bytes: impl Into<Vec<u8>>, import: Import) -> Result<Arc<Texture>, Diagnostic> {
    let files = MemoryFiles::default().with("a.png", bytes);
    load_texture(&files, &TextureSource::File("a.png".into()), import, Span::NONE)
}

fn load_cube(last_face: Vec<u8>) -> Result<Arc<Texture>, Diagnostic> {
    let files = MemoryFiles::default().with("a", picture(2, 2, ImageFormat::Png)).with("b", last_face);
    load_texture(&files, &TextureSource::Cube(["a", "a", "a", "a", "a", "b"].map(Into::into)), COLOR, Span::NONE)
}

#[test]
fn the_bottom_row_comes_first() {
    let texture = load(picture(1, 3, ImageFormat::Png), COLOR).unwrap();
    let data = vec![[0, 2, 200, 255], [0, 1, 200, 255], [0, 0, 200, 255]];
    assert_eq!(texture.levels, [[Image { size: [1, 3], pixels: Pixels::Bytes { srgb: true, data } }]]);
}

#[test]
fn content_and_not_the_extension_decides_the_format() {
    let texture = load(picture(4, 2, ImageFormat::Jpeg), Import { mipmaps: true, ..COLOR }).unwrap();
    assert_eq!(Vec::from_iter(texture.levels.iter().map(|level| level[0].size)), [[4, 2], [2, 1], [1, 1]]);
}

#[test]
fn a_normal_map_has_x_in_alpha_and_is_never_srgb() {
    let texture = load(picture(4, 8, ImageFormat::Png), Import { normal_map: true, ..COLOR }).unwrap();
    let Pixels::Bytes { srgb, data } = &texture.levels[0][0].pixels else { panic!("not bytes") };
    assert_eq!((*srgb, data[3]), (false, [255, 7, 7, 3]));
}

#[test]
fn cube_faces_keep_their_top_row_first_and_must_match() {
    let cube = load_cube(picture(2, 2, ImageFormat::Png)).unwrap();
    let data = vec![[0, 0, 200, 255], [1, 0, 200, 255], [0, 1, 200, 255], [1, 1, 200, 255]];
    assert_eq!((cube.kind, &cube.levels[0][5].pixels), (TextureKind::Cube, &Pixels::Bytes { srgb: true, data }));
    assert!(load_cube(picture(2, 1, ImageFormat::Png)).unwrap_err().message.ends_with("`b` is 2x1 and not 2x2"));
}

#[test]
fn files_that_are_no_usable_picture_are_named_for_what_they_are() {
    let error = |bytes: &[u8]| load(bytes, COLOR).unwrap_err();
    assert!(error(b"version https://git-lfs.github.com/spec/v1\n").message.contains("Git LFS pointer"));
    assert_eq!(error(b"text").message, "cannot load `a.png`: it is not a picture in a format that is read");
    assert_eq!(error(&picture(MAX_SIZE + 1, 1, ImageFormat::Png)).code, Code::LimitExceeded);
    assert_eq!(error(&picture(8, 8, ImageFormat::Png)[..60]).code, Code::UnreadableFile);
}

#[test]
fn default_textures_ignore_case_and_fall_back_to_gray() {
    assert_eq!(default_texture("Bump", true), Image::filled([128, 128, 255, 255], false));
    assert_eq!(default_texture("black", true), Image::filled([0; 4], false));
    assert_eq!(default_texture("linearGray", true), Image::filled([128; 4], false));
    assert_eq!(default_texture("", true), Image::filled([128; 4], true));
    assert_eq!(default_texture("purple", false), Image::filled([128; 4], false));
}

#[test]
fn layers_must_match_and_be_within_the_limits() {
    let files = [("a", 2, 1), ("b", 1, 2), ("big", 512, 512)]
        .iter()
        .fold(MemoryFiles::default(), |files, &(name, x, y)| files.with(name, picture(x, y, ImageFormat::Png)));
    let error = |names: &[&str]| {
        let source = TextureSource::Volume(names.iter().map(Into::into).collect());
        load_texture(&files, &source, COLOR, Span::NONE).unwrap_err()
    };
    assert_eq!(error(&["a", "b"]).message, "layers must be of one size, but `b` is 1x2 and not 2x1");
    assert_eq!(error(&[]).code, Code::InvalidValue);
    assert_eq!([error(&["a"; 2049]).code, error(&["big"; 1025]).code], [Code::LimitExceeded; 2]);
}
