use std::fs;

use image::GenericImageView;

use crate::{Folder, SHADER};

#[test]
fn the_picture_is_named_after_the_input_and_goes_in_the_current_folder() {
    let folder = Folder::new().with("art/色.v2.shader", SHADER);
    folder.render("art/色.v2.shader", 0);
    assert_eq!(folder.names(), ["art", "plain.shader", "色.v2.png"]);
    assert_eq!(image::load_from_memory(&folder.read("色.v2.png")).unwrap().dimensions(), (512, 512));
}

#[test]
fn flags_reach_the_picture() {
    let folder = Folder::new().with_picture("tint.png", [102, 0, 0]);
    let table = [
        ("", [255, 0, 0, 255]),
        ("--alpha", [255, 0, 0, 51]),
        ("--set _Color=0,1,0", [0, 255, 0, 255]),
        ("--set _Color=#336699", [51, 102, 153, 255]),
        ("--set _Tex=tint.png", [102, 0, 0, 255]),
        ("--keyword GREEN", [255, 255, 0, 255]),
        ("--time 0.2", [255, 0, 124, 255]),
        ("--time 0.2 --color-space gamma", [255, 0, 51, 255]),
        ("-D GREEN=0.2 --executor interpreter --threads 3", [255, 124, 0, 255]),
    ];
    for (flags, expected) in table {
        assert_eq!(folder.centre(&format!("plain.shader {flags}")), expected, "{flags}");
    }
    let corner = |mesh| folder.picture(&format!("plain.shader --size 20x20 --mesh {mesh}")).get_pixel(3, 3).0;
    assert_eq!(["quad", "sphere"].map(|mesh| corner(mesh) == [255, 0, 0, 255]), [true, false]);
}

#[test]
fn flags_override_a_scene_whose_paths_start_at_its_folder() {
    let scene = "size = [3, 5]\ntime = 1\ncamera.background = [0, 0, 0]\n\
        [[object]]\nscale = [9, 9, 9]\nshader = '../plain.shader'\nproperties._Color = [0, 1, 0]";
    let folder = Folder::new().with("scenes/a.toml", scene);
    let picture = folder.picture("scenes/a.toml");
    assert_eq!((picture.dimensions(), picture.get_pixel(1, 2).0), ((3, 5), [0, 255, 255, 255]));
    assert_eq!(folder.centre("scenes/a.toml --time 0 --set _Color=1,0,0"), [255, 0, 0, 255]);
}

#[test]
fn wrong_usage_and_unreadable_paths_give_2_and_write_nothing() {
    let folder = Folder::new();
    folder.render("", 2);
    assert!(folder.render("gone.shader", 2).contains("cannot read `gone.shader`"));
    let flags = [
        "--size 0x1",
        "--size 16385x1",
        "--time nan",
        "--threads 0",
        "--set _Color",
        "--mesh sphre",
        "--color-space srgb",
        "-I gone",
        "-D 1X",
        "-o out.bmp",
        "-o gone/out.png",
    ];
    for flag in flags {
        assert!(folder.render(&format!("plain.shader {flag}"), 2).starts_with("error: "), "{flag}");
    }
    assert_eq!(folder.names(), ["plain.shader"]);
}

#[test]
fn a_warning_does_not_fail_a_render() {
    assert!(Folder::new().render("plain.shader --set _Colr=1", 0).contains("did you mean `_Color`?"));
}

#[test]
fn an_error_gives_1_names_its_place_and_keeps_the_old_picture() {
    let folder = Folder::new()
        .with("typo.shader", SHADER.replace("return color", "return colr"))
        .with("including.shader", SHADER.replace("float4 _Color;", "#include \"inc/b.cginc\""))
        .with("inc/b.cginc", "\nflot4 _Color;")
        .with("a.toml", "time = 1\nsise = [1, 1]")
        .with("out.png", "old");
    let table = [
        ("typo.shader", ["typo.shader:16:20", "did you mean `color`?"]),
        ("including.shader", ["b.cginc:2:1", "flot4"]),
        ("a.toml", ["a.toml:2:1", "did you mean `size`?"]),
        ("plain.shader --set _Color=1", ["plain.shader:2:", "takes a colour"]),
    ];
    for (input, expected) in table {
        let errors = folder.render(&format!("{input} -o out.png"), 1);
        assert!(expected.iter().all(|text| errors.contains(text)), "{errors}");
    }
    assert_eq!(folder.read("out.png"), b"old");
}

#[test]
fn files_saved_on_windows_draw_the_same_and_keep_their_places() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows(SHADER).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scene = "camera.background = [0, 0, 0]\n[[object]]\nscale = [9, 9, 9]\nshader = 'art\\a.shader'\n";
    let folder = Folder::new()
        .with("art/a.shader", windows(SHADER))
        .with("wide.shader", utf16)
        .with("sjis.shader", [b"// \x90\x46\n", SHADER.as_bytes()].concat())
        .with("a.toml", windows(scene))
        .with("typo.shader", windows(&SHADER.replace("return color", "return colr")));
    for input in ["art/a.shader", "wide.shader", "sjis.shader", "a.toml"] {
        assert_eq!(folder.centre(input), [255, 0, 0, 255], "{input}");
    }
    assert!(folder.render("typo.shader", 1).contains("typo.shader:16:20"));
}

#[test]
fn an_input_is_never_overwritten_by_any_of_its_names() {
    let folder = Folder::new().with_picture("plain.png", [1, 2, 3]).with("sub/file", "");
    let before = folder.read("plain.png");
    #[cfg(unix)]
    std::os::unix::fs::symlink("plain.png", folder.0.path().join("link.png")).unwrap();
    for output in ["", "-o sub/../plain.png"].into_iter().chain(cfg!(unix).then_some("-o link.png")) {
        assert!(folder.render(&format!("plain.shader --set _Tex=plain.png {output}"), 2).contains("it is an input"));
    }
    assert_eq!(folder.read("plain.png"), before);
}

#[test]
fn an_output_is_replaced_whole_and_no_draft_is_left() {
    let folder = Folder::new().with("out.png", "old").with("taken.png/file", "");
    // A second name keeps the old content only if the file is replaced, and not written into.
    fs::hard_link(folder.0.path().join("out.png"), folder.0.path().join("second")).unwrap();
    assert_eq!(folder.centre("plain.shader"), [255, 0, 0, 255]);
    assert_eq!(folder.read("second"), b"old");
    folder.render("plain.shader -o taken.png", 2);
    folder.render("plain.shader --size 8x8 --no-output --frames 3", 0);
    assert_eq!(folder.names(), ["out.png", "plain.shader", "second", "taken.png"]);
}
