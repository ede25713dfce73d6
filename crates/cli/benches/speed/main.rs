//! shadelab's speed beside lavapipe's. `docs/performance.md` has the method.

mod cold;
mod frames;
mod run;
mod scaling;
mod scenes;
mod variants;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;

use crate::run::{Device, Run};
use crate::scenes::Folder;

/// Variables: SPEED_PEERS lists the manifests of lavapipe drivers, SPEED_SHADERS names a folder of shaders to draw a
/// random 50 of, and SPEED_MATERIALS lists shaders or materials that get rows of their own.
#[derive(Parser)]
struct Arguments {
    /// Only the rows with one of these in their name, or the tables frames, shaders, materials, cold, scaling, variants
    filters: Vec<String>,
    /// Fewer frames, and only ten of the random shaders
    #[arg(long)]
    quick: bool,
    /// One for each core by default
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Time frames by the processor time of all threads, which a busy machine disturbs less
    #[arg(long)]
    cpu_time: bool,
    /// Leave out the columns of the interpreter and of one thread
    #[arg(long)]
    brief: bool,
    /// Do without AVX-512
    #[arg(long)]
    avx2: bool,
    /// Keep the scenes and their pictures in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

struct Bench {
    arguments: Arguments,
    folder: Folder,
    /// The manifest of each lavapipe.
    drivers: Vec<PathBuf>,
}

fn main() {
    if let Some(run) = Run::requested() {
        return run.carry_out();
    }
    let (arguments, temporary) = (Arguments::parse(), tempfile::tempdir().expect("there is a temporary folder"));
    let folder = Folder::new(arguments.keep.as_deref().unwrap_or(temporary.path()));
    let bench = Bench { arguments, folder, drivers: paths("SPEED_PEERS").unwrap_or_else(installed_drivers) };
    for (index, driver) in bench.drivers.iter().enumerate() {
        println!("Peer {}: {}", index + 1, driver.display());
    }
    frames::scenes(&bench);
    frames::shaders(&bench);
    cold::run(&bench);
    scaling::run(&bench);
    // It runs the command itself, which a copy of this program on another machine does not have.
    if bench.wants("variants", "") && Path::new(env!("CARGO_BIN_EXE_shadelab")).exists() {
        variants::run();
    }
}

impl Bench {
    fn wants(&self, table: &str, row: &str) -> bool {
        let filters = &self.arguments.filters;
        filters.is_empty() || filters.iter().any(|filter| filter == table || row.contains(filter))
    }

    fn cold(&self, input: &Path) -> Run {
        let run = Run::cold(input);
        let device = if self.arguments.avx2 { Device::JitAvx2 } else { Device::Jit };
        Run { device, threads: self.arguments.threads.unwrap_or(run.threads), ..run }
    }

    fn frames(&self, input: &Path) -> Run {
        let (frames, seconds) = if self.arguments.quick { (3, 0.3) } else { (9, 1.5) };
        Run { size: [1920, 1080], frames, seconds, cpu_time: self.arguments.cpu_time, ..self.cold(input) }
    }

    fn peers(&self, caches: bool) -> impl Iterator<Item = Device> {
        self.drivers.iter().enumerate().map(move |(index, driver)| Device::Peer {
            driver: driver.clone(),
            cache: caches.then(|| self.folder.0.join(format!("cache-{index}"))),
        })
    }
}

fn paths(variable: &str) -> Option<Vec<PathBuf>> {
    let list = std::env::var_os(variable)?;
    Some(std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect())
}

/// The system's, and that of the active conda environment.
fn installed_drivers() -> Vec<PathBuf> {
    let prefixes = [PathBuf::from("/usr")].into_iter().chain(paths("CONDA_PREFIX").unwrap_or_default());
    let manifest = format!("share/vulkan/icd.d/lvp_icd.{}.json", std::env::consts::ARCH);
    prefixes.map(|prefix| prefix.join(&manifest)).filter(|path| path.exists()).collect()
}

/// A figure in a table. One that could not be taken is a dash.
fn cell(figure: Option<f64>, decimals: usize) -> String {
    figure.map_or("-".into(), |figure| format!("{figure:.decimals$}"))
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied().unwrap_or(0.0)
}

/// Of at least eleven runs and two seconds.
fn median_milliseconds(mut run: impl FnMut(usize)) -> f64 {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 11 || start.elapsed() < Duration::from_secs(2) {
        let before = Instant::now();
        run(times.len());
        times.push(before.elapsed().as_secs_f64() * 1000.0);
    }
    median(times)
}
