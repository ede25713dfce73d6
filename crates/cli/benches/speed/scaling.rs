//! What ten times the work costs.

use crate::run::{Figures, Run};
use crate::scenes::{cubes, standard_scene};
use crate::{Bench, heading};

pub fn run(bench: &Bench) {
    if !bench.wants("scaling", "") {
        return;
    }
    let scene = |name: &str, text: String| bench.frames(&bench.folder.scene(name, &text));
    let standard = scene("standard", standard_scene());
    let frames = |count: usize| Run { frames: count - 1, seconds: 0.0, ..standard.clone() };
    let terrain = |side: usize| scene(&format!("terrain {side}"), bench.folder.terrain(side));
    let [frame, whole]: [fn(Figures) -> f64; 2] = [|own| own.frame, |own| own.whole];
    let rows = [
        (
            "pixels: Standard at 1214x683 and 3840x2160",
            [[1214, 683], [3840, 2160]].map(|size| standard.sized(size)),
            frame,
        ),
        ("triangles: 0.2 and 2 million", [32, 101].map(terrain), frame),
        (
            "objects: 2,000 and 20,000",
            [(63, 32), (200, 100)].map(|(x, z)| scene(&format!("cubes {x}"), cubes(x, z))),
            frame,
        ),
        ("frames: 10 and 100 of Standard at 1920x1080, in all", [10, 100].map(frames), whole),
    ];
    heading(&["ten times the", "ms", "and then", "times longer", "peak memory, MB", "and then"]);
    for (name, runs, time) in rows {
        let [small, large] = runs.map(|run| run.measure().expect("the scene can be drawn"));
        let (before, after) = (time(small), time(large));
        let memory = format!("{:.0} | {:.0}", small.peak_memory, large.peak_memory);
        println!("| {name} | {before:.1} | {after:.1} | {:.1} | {memory} |", after / before);
    }
}
