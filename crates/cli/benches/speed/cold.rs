//! The time from the start of a process to a 512x512 PNG.

use crate::frames::materials;
use crate::run::Run;
use crate::{Bench, cell, heading, median};

pub fn run(bench: &Bench) {
    let own = ["toon.shader", "lambert.shader"].map(|name| (bench.folder.0.join(name), name.to_owned()));
    let inputs = own.into_iter().chain(materials()).filter(|(_, name)| bench.wants("cold", &format!("cold {name}")));
    for (index, (input, name)) in inputs.enumerate() {
        if index == 0 {
            heading(&[
                "cold, to a 512x512 PNG",
                "ms",
                "peer, ms",
                "times faster",
                "with its cache, ms",
                "times faster",
            ]);
        }
        let run = bench.cold(&input).writing(bench.folder.0.join("cold.png"));
        let time = |run: Run| {
            // The first fills the caches.
            run.measure()?;
            let times = (0..if bench.arguments.quick { 3 } else { 9 }).map(|_| Some(run.measure()?.whole));
            Some(median(times.collect::<Option<_>>()?))
        };
        let ours = time(run.clone());
        let [without, with] = [false, true].map(|caches| {
            let peer = bench.peers(caches).filter_map(|peer| time(run.on(peer))).min_by(f64::total_cmp);
            format!("{} | {}", cell(peer, 0), cell(peer.zip(ours).map(|(peer, ours)| peer / ours), 1))
        });
        println!("| {name} | {} | {without} | {with} |", cell(ours, 0));
    }
}
