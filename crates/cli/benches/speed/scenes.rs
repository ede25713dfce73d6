//! The scenes, and the folder that holds them with their shaders, maps and meshes.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::run::Run;

pub struct Scene {
    pub name: &'static str,
    /// Whether it is part of the mean.
    pub counts: bool,
    pub text: String,
}

const SHADERS: [(&str, &str); 10] = [
    ("blur", include_str!("shaders/blur.shader")),
    ("flat", include_str!("shaders/flat.shader")),
    ("lambert", include_str!("shaders/lambert.shader")),
    ("parallax", include_str!("shaders/parallax.shader")),
    ("smoke", include_str!("shaders/smoke.shader")),
    ("tiles", include_str!("shaders/tiles.shader")),
    ("raymarch", include_str!("../../../../examples/raymarch.shader")),
    ("shatter", include_str!("../../../../examples/shatter.shader")),
    ("toon", include_str!("../../../../examples/toon.shader")),
    ("urchin", include_str!("../../../../examples/urchin.shader")),
];
const MAPS: [&str; 4] = ["albedo", "normal", "masks", "height"];

/// Each sees nothing but surfaces.
const ABOVE: &str = "[camera]\nposition = [0, 4.5, -4.5]\nlook_at = [0, 0, 0]\nfov = 45\nbackground = [0, 0, 0]\n";
const WINDOW: &str = "[camera]\nposition = [0, 0, -1]\nfov = 40\nbackground = [0, 0, 0]\n";
const SUN: &str = "[[light]]\nshadows = 'none'\n";

pub struct Folder(pub PathBuf);

impl Folder {
    pub fn new(path: &Path) -> Self {
        fs::create_dir_all(path).expect("the folder can be made");
        let folder = Self(path.to_owned());
        for (name, text) in SHADERS {
            folder.write(&format!("{name}.shader"), text);
        }
        for (index, map) in MAPS.iter().enumerate() {
            let text = format!(
                "color_space = 'gamma'\n[camera]\northographic_size = 0.5\nposition = [0, 0, -1]\nbackground = [0, 0, 0]
                [[object]]\nmesh = 'quad'\nshader = 'tiles.shader'\nproperties._Map = {index}"
            );
            let (scene, picture) = (folder.write("map.toml", &text), path.join(format!("{map}.png")));
            if !picture.exists() {
                Run::cold(&scene).sized([1024; 2]).writing(picture).measure().expect("the maps can be drawn");
            }
        }
        folder
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.0.join(name), text).expect("the folder can be written to");
        self.0.join(name)
    }

    pub fn scene(&self, name: &str, text: &str) -> PathBuf {
        self.write(&format!("{}.toml", name.replace(' ', "-")), text)
    }

    pub fn scenes(&self) -> Vec<Scene> {
        let sheet = |shader: &str| format!("{WINDOW}{}", object("quad", [0.0; 3], [2.0, 2.0, 1.0], &material(shader)));
        let parallax =
            format!("{}{}{}", material("parallax"), map("_MainTex", "albedo"), map("_ParallaxMap", "height"));
        let amplified = grid(3, 2, |index, x, z| {
            object("sphere", [x * 3.0, 0.9, z * 2.0], [1.6; 3], &material(["urchin", "shatter"][index % 2]))
        });
        let scenes = [
            ("flat fill", sheet("flat")),
            ("lambert", format!("{ABOVE}{SUN}{}", spheres(&lambert()))),
            ("standard", standard_scene()),
            ("cascades", cascades()),
            ("8 forward lights", format!("pixel_light_count = 8\n{ABOVE}{}{}", lamps(4, 2, 5.0), spheres(&standard()))),
            ("32 deferred lights", format!("path = 'deferred'\n{ABOVE}{}{}", lamps(8, 4, 2.5), spheres(&standard()))),
            ("overdraw", overdraw()),
            ("raymarch", sheet("raymarch")),
            ("parallax", format!("{ABOVE}{}", spheres(&parallax))),
            ("blur", format!("{ABOVE}effects = [{{ shader = 'blur.shader' }}]\n{SUN}{}", spheres(&lambert()))),
            ("million triangles", self.terrain(71)),
            ("5000 objects", cubes(100, 50)),
            ("msaa", format!("msaa = 4\n{}", standard_scene())),
            ("geometry and tessellation", format!("{ABOVE}[[light]]\n{}{amplified}", floor(&lambert()))),
        ];
        scenes.map(|(name, text)| Scene { name, counts: !name.starts_with("geometry"), text }).into()
    }

    /// A hundred patches, each with `2 * side * side` triangles.
    pub fn terrain(&self, side: usize) -> String {
        let mut model = String::new();
        for index in 0..(side + 1) * (side + 1) {
            let [u, v] = [index % (side + 1), index / (side + 1)].map(|at| at as f32 / side as f32);
            let height = 0.06 * (u * std::f32::consts::TAU).sin() * (v * std::f32::consts::TAU).sin();
            writeln!(model, "v {} {height} {}\nvt {u} {v}", u - 0.5, v - 0.5).expect("a string grows");
        }
        for corner in (0..side * side).map(|cell| cell / side * (side + 1) + cell % side + 1) {
            let [a, b, c, d] = [corner, corner + side + 1, corner + side + 2, corner + 1];
            writeln!(model, "f {a}/{a} {b}/{b} {c}/{c} {d}/{d}").expect("a string grows");
        }
        let name = format!("patch-{side}.obj");
        self.write(&name, &model);
        let patches = grid(10, 10, |_, x, z| object(&name, [x * 1.6, 0.0, z * 0.9], [1.6, 1.0, 0.9], &lambert()));
        format!("[camera]\nposition = [0, 7.8, 0]\nrotation = [90, 0, 0]\nbackground = [0, 0, 0]\n{SUN}{patches}")
    }
}

pub fn standard_scene() -> String {
    format!("{ABOVE}{SUN}{}", spheres(&standard()))
}

/// However many they are, they fill the same part of the picture.
pub fn cubes(across: usize, down: usize) -> String {
    let size = 12.0 / across as f32;
    let cubes = grid(across, down, |index, x, z| {
        let tint = format!("{}properties._Color = [1, {}, 0.6]\n", lambert(), (index % 16) as f32 / 15.0);
        object("cube", [x * size, 0.0, z * size], [size * 0.75; 3], &tint)
    });
    format!("[camera]\nposition = [0, 6, -2]\nlook_at = [0, 0, -0.4]\nbackground = [0, 0, 0]\n{SUN}{cubes}")
}

fn cascades() -> String {
    let pillars = grid(9, 14, |index, x, z| {
        object(["capsule", "cube", "cylinder"][index % 3], [x * 4.0 + 2.0, 0.8, z * 7.0 + 46.0], [1.2; 3], &lambert())
    });
    let ground = object("plane", [0.0, 0.0, 50.0], [20.0; 3], &lambert().replace("[2, 2]", "[40, 40]"));
    format!("[camera]\nposition = [0, 4, -6]\nrotation = [20, 0, 0]\n[[light]]\n{ground}{pillars}")
}

/// Sixteen layers, each over the whole picture.
fn overdraw() -> String {
    let smoke = material("smoke") + &map("_MainTex", "albedo");
    WINDOW.to_owned() + &grid(1, 16, |index, _, _| object("quad", [0.0, 0.0, index as f32 * 0.05], [3.0; 3], &smoke))
}

fn lamps(across: usize, down: usize, range: f32) -> String {
    grid(across, down, |index, x, z| {
        let position = [x * 10.0 / across as f32, 1.4, z * 7.0 / down as f32 + 0.8];
        let color = [[1.0, 0.6, 0.4], [0.4, 1.0, 0.6], [0.5, 0.6, 1.0]][index % 3];
        format!(
            "[[light]]\ntype = 'point'\nshadows = 'none'\nposition = {position:?}\ncolor = {color:?}\nrange = {range}\n"
        )
    })
}

fn spheres(material: &str) -> String {
    floor(material) + &grid(5, 5, |_, x, z| object("sphere", [x * 1.6, 0.5, z * 1.4 + 0.8], [1.0; 3], material))
}

fn floor(material: &str) -> String {
    object("plane", [0.0, 0.0, 2.0], [2.0, 1.0, 2.0], material)
}

/// `each` gets a cell's number, and its place from the middle.
fn grid(across: usize, down: usize, each: impl Fn(usize, f32, f32) -> String) -> String {
    let centred = |at: usize, count: usize| at as f32 - (count - 1) as f32 / 2.0;
    (0..across * down)
        .map(|index| each(index, centred(index % across, across), centred(index / across, down)))
        .collect()
}

fn object(mesh: &str, position: [f32; 3], scale: [f32; 3], material: &str) -> String {
    format!("[[object]]\nmesh = '{mesh}'\nposition = {position:?}\nscale = {scale:?}\n{material}")
}

fn material(shader: &str) -> String {
    format!("shader = '{shader}.shader'\n")
}

fn map(slot: &str, map: &str) -> String {
    let srgb = map == "albedo";
    format!("properties.{slot} = {{ file = '{map}.png', filter = 'trilinear', tiling = [2, 2], srgb = {srgb} }}\n")
}

fn lambert() -> String {
    material("lambert") + &map("_MainTex", "albedo")
}

fn standard() -> String {
    let slots = ["_MainTex", "_BumpMap", "_MetallicGlossMap", "_OcclusionMap"];
    let maps: String = slots.into_iter().zip(MAPS).map(|(slot, name)| map(slot, name)).collect();
    format!("keywords = ['_NORMALMAP', '_METALLICGLOSSMAP']\n{maps}")
}
