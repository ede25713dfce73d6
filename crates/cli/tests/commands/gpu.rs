//! `--backend gpu`.

use crate::*;

#[test]
fn it_names_its_adapter_and_draws_each_frame_at_its_time() {
    let folder = Folder::new();
    let errors =
        folder.render("plain.shader --backend gpu --size 9x9 --color-space gamma --frames 3 --fps 5 -o f%d.png", 0);
    assert!(errors.contains("drawing on "), "{errors}");
    let blue = |frame| image::load_from_memory(&folder.read(&format!("f{frame}.png"))).unwrap().get_pixel(4, 4).0[2];
    assert_eq!([0, 1, 2].map(blue), [0, 51, 102]);
}

#[test]
fn with_no_adapter_it_says_so_and_the_cpu_still_draws() {
    let folder = Folder::new();
    for (variable, value, expected) in
        [("WGPU_BACKEND", "gl", "`--backend cpu` needs none"), ("WGPU_ADAPTER_NAME", "abacus", "\"abacus\"")]
    {
        let render = |backend| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_shadelab"));
            command.current_dir(&folder.0).env(variable, value);
            command
                .args(["render", "plain.shader", "--size", "9x9", "--no-output", "--backend", backend])
                .output()
                .unwrap()
        };
        let refused = render("gpu");
        assert_eq!(refused.status.code(), Some(2));
        assert!(String::from_utf8(refused.stderr).unwrap().contains(expected));
        assert!(render("cpu").status.success());
    }
}
