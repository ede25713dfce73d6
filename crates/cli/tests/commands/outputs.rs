use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;

use crate::{Folder, SHADER};

/// The shader's blue is the time.
const FRAMES: &str = "plain.shader --size 9x9 --color-space gamma --frames 3 --fps 2.5";

fn blues_and_delays(frames: image::Frames) -> Vec<(u8, u32)> {
    let describe = |frame: image::Frame| {
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        (frame.buffer().get_pixel(4, 4)[2], numerator / denominator)
    };
    frames.map(Result::unwrap).map(describe).collect()
}

#[test]
fn an_animation_has_each_frame_at_its_time() {
    let folder = Folder::new();
    for name in ["a.gif", "a.png", "a-%02d.png", "b###.png"] {
        folder.render(&format!("{FRAMES} -o {name}"), 0);
    }
    let expected = [(0, 400), (102, 400), (204, 400)];
    assert_eq!(blues_and_delays(GifDecoder::new(Cursor::new(folder.read("a.gif"))).unwrap().into_frames()), expected);
    let apng = PngDecoder::new(Cursor::new(folder.read("a.png"))).unwrap().apng().unwrap();
    assert_eq!(blues_and_delays(apng.into_frames()), expected);
    assert_eq!(image::load_from_memory(&folder.read("a-02.png")).unwrap().to_rgb8().get_pixel(4, 4)[2], 204);
    assert_eq!(folder.read("a-01.png"), folder.read("b001.png"));
    assert!(folder.render(&format!("{FRAMES} -o a.exr"), 2).contains("number the files"));
}

#[test]
fn an_exr_keeps_light_past_white() {
    let folder = Folder::new();
    let centre = |flags: &str| {
        folder.render(&format!("plain.shader --size 9x9 -o a.exr {flags}"), 0);
        image::load_from_memory(&folder.read("a.exr")).unwrap().to_rgb32f().get_pixel(4, 4).0
    };
    assert_eq!(centre("--time 3.5"), [1.0, 0.0, 3.5]);
    // In gamma space 0.5 is sRGB, which is 0.214 of the light.
    assert!((centre("--time 0.5 --color-space gamma")[2] - 0.214).abs() < 0.001);
}

#[test]
fn a_gallery_shows_what_failed_as_text() {
    let folder = Folder::new()
        .with("art/a&b #1.shader", SHADER)
        .with("art/old/bad.shader", "Shader \"<script>\" { Oops }")
        .with("art/Cargo.toml", "[package]");
    assert_eq!(folder.run("render art -o site --size 8x8", "", 1)[0], "drew 1 of 2\n");
    let page = String::from_utf8(folder.read("site/index.html")).unwrap();
    assert!(
        page.contains("src=\"./a%26b%20%231.shader.png\"")
            && page.contains("&lt;script&gt;")
            && !page.contains("<script"),
        "{page}"
    );
    assert_eq!(image::load_from_memory(&folder.read("site/a&b #1.shader.png")).unwrap().width(), 8);
    folder.render("art -o site --size 8x8", 1);
}

#[test]
fn a_gallery_finds_a_scene_however_its_objects_are_written() {
    let folder = Folder::new()
        .with("art/tables.toml", "[[object]]\nshader = 'Unlit/Color'")
        .with("art/inline.toml", "object = [{ shader = 'Unlit/Color' }]");
    assert_eq!(folder.run("render art -o site --size 8x8", "", 0)[0], "drew 2 of 2\n");
}

#[test]
fn a_gallery_leaves_a_users_page_alone() {
    let folder = Folder::new().with("site/index.html", "mine");
    folder.render(". -o site", 2);
    assert_eq!(folder.read("site/index.html"), b"mine");
}

#[test]
fn a_sheet_has_the_pictures_in_rows() {
    let folder = Folder::new().with("second.shader", SHADER.replace("(1, 0, 0, 0.2)", "(0, 1, 0, 1)"));
    let sheet = folder.picture(". --size 9x9").to_rgb8();
    assert_eq!(
        (sheet.dimensions(), sheet.get_pixel(4, 4).0, sheet.get_pixel(17, 4).0),
        ((22, 9), [255, 0, 0], [0, 255, 0])
    );
}

#[test]
fn a_name_that_the_user_did_not_give_replaces_no_file_of_theirs() {
    let folder = Folder::new().with("plain.png", "mine").with("plain.png.meta", "").with("site/manifest.json", "{}");
    assert!(folder.render("plain.shader", 2).contains("name the picture with `-o`"));
    assert!(folder.run("export plain.shader --target wgsl -o site", "", 2)[1].contains("is no export's"));
    assert_eq!((folder.read("plain.png"), folder.read("site/manifest.json")), (b"mine".into(), b"{}".into()));
    for _ in 0..2 {
        folder.run("export plain.shader --target wgsl -o out", "", 0);
    }
}
