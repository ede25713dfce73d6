use image::GenericImageView;

use crate::{Folder, SHADER};

/// `plain.shader` fills the picture.
const SCENE: &str = "size = [4, 2]\ncolor_space = 'gamma'\ncamera = { position = [0, 0, -5], orthographic_size = 0.2 }
object = [{ mesh = 'quad', shader = 'plain.shader' }]\n";

fn expecting(entries: &[&str]) -> Folder {
    let entries: String = entries.iter().map(|entry| format!("[[expect]]\n{}\n", entry.replace("; ", "\n"))).collect();
    Folder::new().with("a.toml", format!("{SCENE}{entries}"))
}

impl Folder {
    #[track_caller]
    fn test(&self, arguments: &str, status: i32) -> [String; 2] {
        self.run(&format!("test {arguments}"), "", status)
    }

    fn corner(&self, name: &str) -> [u8; 4] {
        image::load_from_memory(&self.read(name)).unwrap().get_pixel(0, 0).0
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }
}

#[test]
fn pixels_are_held_against_their_colours() {
    let folder = expecting(&[
        "pixel = [3, 1]; color = [1, 0, 0, 0.2]; tolerance = 0",
        "pixel = [0, 0]; color = [1, 1, 0.5]; time = 0.5; keywords = ['GREEN']",
        "pixel = [0, 0]; color = [1, 0, 0]; times = [0.005, 0.02]",
        "pixel = [4, 0]; color = [1, 0, 0]",
    ]);
    let [printed, errors] = folder.test("a.toml", 1);
    assert_eq!(printed, "failed a.toml: pixel 0,0 at 0.02 s\nfailed a.toml: pixel 4,0\n3 passed, 2 failed\n");
    assert!(
        errors.contains("it is [1.000, 0.000, 0.020] and not [1.0, 0.0, 0.0]") && errors.contains("a.toml:14:1"),
        "{errors}"
    );
    assert!(errors.contains("outside the picture, which is 4x2"));
}

#[test]
fn references_are_written_only_on_request_and_only_where_they_differ() {
    let folder = expecting(&["image = 'kept/{variant}-{time}.png'; variants = 'all'; times = [0, 0.2]"]);
    assert!(folder.test(".", 1)[1].contains("--update"));
    assert_eq!(folder.names(), ["a.toml", "plain.shader"]);
    assert!(folder.test(". --update", 0)[0].ends_with("\n4 updated\n"));
    assert_eq!(
        [folder.corner("kept/none-0.png"), folder.corner("kept/GREEN-0.2.png")],
        [[255, 0, 0, 255], [255, 255, 51, 255]]
    );
    assert_eq!(folder.test(".", 0)[0], "4 passed\n");

    let folder = folder.with("plain.shader", SHADER.replace("color.g = GREEN", "color.g = 0.8"));
    assert!(folder.test(".", 1)[1].contains("100% of the pixels differ visibly"));
    assert_eq!(folder.corner("kept/GREEN-0.png")[1], 255);
    assert!(folder.test(". --update", 0)[0].ends_with("\n2 passed, 2 updated\n"));
    assert_eq!(folder.corner("kept/GREEN-0.png")[1], 204);
}

#[test]
fn cases_that_share_a_reference_must_agree() {
    let folder = expecting(&["image = 'one.png'; times = [0, 0.001, 0.5]"]);
    for summary in ["1 passed, 1 updated, 1 failed\n", "2 passed, 1 failed\n"] {
        let [printed, errors] = folder.test("a.toml --update", 1);
        assert!(printed.ends_with(summary) && errors.contains("`{time}`"), "{printed}{errors}");
        assert_eq!(folder.corner("one.png"), [255, 0, 0, 255]);
    }
}

#[test]
fn a_sweep_turns_off_what_a_property_turns_on() {
    let folder = expecting(&["image = '{variant}.png'; variants = [[], ['GREEN']]"]);
    let folder = folder
        .with("plain.shader", SHADER.replace("Properties {", "Properties { [Toggle(GREEN)] _G (\"\", Float) = 1"));
    folder.test("a.toml --update", 0);
    assert_eq!([folder.corner("none.png")[1], folder.corner("GREEN.png")[1]], [0, 255]);
}

#[test]
fn an_update_writes_nothing_if_it_would_replace_an_input() {
    let scene = SCENE.replace("shader' }", "shader', properties = { _Tex = 'texture.png' } }");
    let folder = Folder::new().with_picture("texture.png", [9, 9, 9]);
    let folder = folder.with("a.toml", scene + "expect = [{ image = 'first.png' }, { image = 'texture.png' }]");
    assert!(folder.test(". --update", 2)[1].contains("it is an input"));
    assert_eq!(folder.names(), ["a.toml", "plain.shader", "texture.png"]);
    assert_eq!(folder.corner("texture.png"), [9, 9, 9, 255]);

    let folder = expecting(&["image = 'notes.txt'"]).with("notes.txt", "mine");
    assert!(folder.test("a.toml --update", 1)[1].contains("ends in `.png`"));
    folder.test("a.toml --report notes.txt", 2);
    assert_eq!(folder.text("notes.txt"), "mine");
}

#[test]
fn what_tests_nothing_does_not_pass() {
    assert!(expecting(&[]).test("a.toml", 1)[1].contains("tests nothing"));
    assert!(expecting(&[]).test(".", 2)[1].contains("no scene file"));
    let many = format!("times = [{}]", "0, ".repeat(1025));
    for (keys, error) in [
        ("variants = [['GREN']]", "did you mean `GREEN`"),
        ("times = []", "would test nothing"),
        ("time = 1; times = [1]", "cannot be used with"),
        (&many, "more than 1024 cases"),
    ] {
        assert!(expecting(&[&format!("image = 'a.png'; {keys}")]).test(". --update", 1)[1].contains(error), "{keys}");
    }
    let folder = expecting(&["image = 'a.png'"]).with("plain.shader", SHADER.replace("return color", "return colour"));
    assert!(folder.test(". --update", 1)[1].contains("`colour` is not declared"));
    assert_eq!(folder.names(), ["a.toml", "plain.shader"]);
}

#[test]
fn reports_show_each_case_and_keep_names_as_text() {
    let folder = expecting(&["pixel = [0, 0]; color = [1, 0, 0]", "image = \"a&b'.png\""])
        .with("broken.toml", "[[expect]]\n<b>\u{1}");
    image::RgbImage::new(4, 2).save(folder.0.path().join("a&b'.png")).unwrap();
    folder.test(". --report out/report.html --junit out/junit.xml", 1);
    let (page, xml) = (folder.text("out/report.html"), folder.text("out/junit.xml"));
    assert!(
        page.contains("<h1>1 passed, 2 failed</h1>") && page.contains("a&amp;b'.png") && page.contains("&lt;b&gt;")
    );
    assert!([">before<", ">after", ">difference"].iter().all(|caption| page.contains(caption)));
    assert!(xml.contains(r#"<testsuites tests="3" failures="1" errors="1""#), "{xml}");
    assert!(
        xml.contains(r#"<testcase name="a&amp;b&apos;.png" classname="a.toml""#) && !xml.contains(['\u{1}']),
        "{xml}"
    );
    assert!(xml.contains(r#"<failure type="test-failed""#) && xml.contains(r#"<error type="invalid-scene""#));
}

#[test]
fn a_scene_that_is_misspelt_or_cannot_be_updated_fails_alone() {
    let folder = (expecting(&["image = 'a.png'"]).with("b.toml", "[expect]").with("c.toml", "[[expects]]"))
        .with("d.toml", format!("{SCENE}[[expect]]\nimage = '{}.png'", "d".repeat(300)));
    assert!(folder.test(". --update", 1)[0].ends_with("1 updated, 3 failed\n"));
    assert!(
        folder.with("a.png", "version https://git-lfs.github.com/spec/v1").test("a.toml", 1)[1]
            .contains("git lfs pull")
    );
}
