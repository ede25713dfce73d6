//! Frame times at 1920x1080: of our scenes, and of other people's shaders.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::run::{Device, Run};
use crate::{Bench, cell, heading, paths};

/// It changes which shaders are drawn.
const SEED: u64 = 1;

struct Row {
    ours: f64,
    /// The faster peer's time and number, and how near its picture is to ours.
    peer: Option<(f64, usize, f64)>,
    interpreter: Option<f64>,
    one_thread: Option<f64>,
}

impl Row {
    fn measure(bench: &Bench, name: &str, run: &Run) -> Option<Self> {
        let picture = |index: usize| bench.folder.0.join(format!("{}.{index}.png", name.replace([' ', '/'], "-")));
        let frame = |run: Run| run.measure().map(|figures| figures.frame);
        let ours = frame(run.writing(picture(0)))?;
        let peers = bench.peers(true).zip(1..).filter_map(|(peer, index)| {
            Some((frame(run.on(peer).writing(picture(index)))?, index, psnr(&picture(0), &picture(index))))
        });
        let in_full = |run| (!bench.arguments.brief).then(|| frame(run)).flatten();
        Some(Self {
            ours,
            peer: peers.min_by(|a, b| a.0.total_cmp(&b.0)),
            interpreter: in_full(run.on(Device::Interpreter)),
            one_thread: in_full(Run { threads: NonZeroUsize::MIN, ..run.clone() }),
        })
    }

    /// How many times faster we are than the peer, the interpreter is than the peer, and all threads are than one.
    fn ratios(&self) -> [Option<f64>; 3] {
        let against_peer = |time: Option<f64>| Some(self.peer?.0 / time?);
        [against_peer(Some(self.ours)), against_peer(self.interpreter), self.one_thread.map(|time| time / self.ours)]
    }

    fn print(&self, name: &str) {
        let peer = self.peer.map_or("-".into(), |(time, index, _)| format!("{time:.1} ({index})"));
        let (ratios, psnr) = (self.ratios().map(|ratio| cell(ratio, 2)), self.peer.map(|peer| peer.2));
        println!("| {name} | {:.1} | {peer} | {} | {} |", self.ours, ratios.join(" | "), cell(psnr, 0));
    }
}

/// Prints the rows as they come, and the mean of those that count.
fn table(bench: &Bench, title: &str, rows: impl Iterator<Item = (String, bool, Row)>) {
    let (threads, mut counted) = (bench.cold(Path::new("")).threads, Vec::new());
    for (index, (name, counts, row)) in rows.enumerate() {
        if index == 0 {
            let (title, scaling) = (format!("{title}, {threads} threads"), format!("{threads} threads / 1"));
            heading(&[&title, "ms", "peer, ms", "times faster", "the interpreter", &scaling, "PSNR, dB"]);
        }
        row.print(&if counts { name } else { format!("{name} (not counted)") });
        counted.extend(counts.then(|| row.ratios()));
    }
    let mean = |column: usize| {
        let logs: Vec<_> = counted.iter().filter_map(|ratios| ratios[column]).map(f64::ln).collect();
        cell((!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp()), 2)
    };
    if counted.len() > 1 {
        println!("| **geometric mean** | | | **{}** | {} | {} | |", mean(0), mean(1), mean(2));
    }
}

pub fn scenes(bench: &Bench) {
    let scenes = bench.folder.scenes().into_iter().filter(|scene| bench.wants("frames", scene.name));
    let rows = scenes.map(|scene| {
        let row = Row::measure(bench, scene.name, &bench.frames(&bench.folder.scene(scene.name, &scene.text)));
        (scene.name.to_owned(), scene.counts, row.unwrap_or_else(|| panic!("`{}` cannot be drawn", scene.name)))
    });
    table(bench, "a frame at 1920x1080", rows);
}

pub fn shaders(bench: &Bench) {
    let row = |path: &Path, name: String| {
        let row = Row::measure(bench, &name, &Run { close_up: true, ..bench.frames(path) })?;
        Some((name, true, row))
    };
    for folder in paths("SPEED_SHADERS").unwrap_or_default() {
        let named = shuffled(&folder).into_iter().map(|name| (folder.join(&name), name.display().to_string()));
        // A shader that has an error gives its place to the next.
        let rows = named.filter(|(_, name)| bench.wants("shaders", name)).filter_map(|(path, name)| row(&path, name));
        table(bench, "a random shader", rows.take(if bench.arguments.quick { 10 } else { 50 }));
    }
    let rows = materials().filter(|(_, name)| bench.wants("materials", name));
    table(bench, "a material", rows.filter_map(|(path, name)| row(&path, name)));
}

pub fn materials() -> impl Iterator<Item = (PathBuf, String)> {
    let named = |path: PathBuf| Some((path.clone(), path.file_name()?.display().to_string()));
    paths("SPEED_MATERIALS").unwrap_or_default().into_iter().filter_map(named)
}

/// The shaders under a folder, in an order that depends only on their paths within it.
fn shuffled(folder: &Path) -> Vec<PathBuf> {
    let files = WalkDir::new(folder).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let shaders = files.filter(|path| shadelab::extension(path) == "shader");
    let mut names: Vec<_> = shaders.filter_map(|path| Some(path.strip_prefix(folder).ok()?.to_owned())).collect();
    names.sort_by_cached_key(|name| xxhash_rust::xxh64::xxh64(name.as_os_str().as_encoded_bytes(), SEED));
    names
}

fn psnr(first: &Path, second: &Path) -> f64 {
    let [first, second] = [first, second].map(|path| image::open(path).expect("a run wrote it").into_bytes());
    let squares: f64 = first.iter().zip(&second).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * first.len() as f64 / squares).log10()
}
