//! Times each final stage's compile, beside that for x86-64.

use super::Bench;
use crate::workloads::Workload;
use anyhow::Result;
use osier_bootstrap::process::measure;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// Each with its command. The first is the one that the others are compared with.
const STAGES: [(&str, &str); 6] = [
    ("x86_64-linux", "build --target x86_64-linux"),
    ("aarch64-linux", "build --target aarch64-linux"),
    ("wasm32-wasi", "build --target wasm32-wasi"),
    ("c", "emit c"),
    ("llvm", "emit llvm"),
    ("rust", "emit rust"),
];
const MOST_TIMES_SLOWER: f64 = 2.0;

/// The stages take turns until this much time has passed, and each has run this often.
const TIME_FOR_A_ROW: Duration = Duration::from_millis(500);
const FEWEST_RUNS: usize = 3;

/// The least time for each stage, in seconds.
fn race(bench: &Bench, source: &Path, is_release: bool) -> Result<[f64; STAGES.len()]> {
    let (start, mut least, mut runs) = (Instant::now(), [f64::MAX; STAGES.len()], 0);
    while runs < FEWEST_RUNS || start.elapsed() < TIME_FOR_A_ROW {
        for ((name, words), least) in STAGES.iter().zip(&mut least) {
            // Each starts with no old output: `emit rust` would find nothing to write.
            let folder = tempfile::tempdir_in(bench.scratch.path())?;
            let mut build = Command::new(&bench.osier);
            build.args(words.split(' ')).arg(source);
            build.args(is_release.then_some("--release"));
            let measured = measure(build.arg("-o").arg(folder.path().join(name)))?;
            *least = least.min(measured.wall.as_secs_f64());
        }
        runs += 1;
    }
    Ok(least)
}

pub fn run(bench: &Bench, root: &Path) -> Result<()> {
    let folder = bench.scratch.path();
    let workloads = [
        Workload::hello(folder)?,
        Workload::ordinary(folder, 100_000)?,
        Workload::generic(folder, 200)?,
        Workload::compiler(root)?,
    ];
    println!(
        "\n{:<28}{}",
        "",
        STAGES.map(|(name, _)| format!("{name:>18}")).concat()
    );
    let mut worst: f64 = 0.0;
    for is_release in [false, true] {
        for workload in &workloads {
            let times = race(bench, &workload.osier, is_release)?;
            worst = times
                .iter()
                .fold(worst, |worst, time| worst.max(time / times[0]));
            let cells =
                times.map(|time| format!("{:>8.1} ms {:>5.2}x", time * 1e3, time / times[0]));
            let name = format!(
                "{}{}",
                workload.name,
                if is_release { " --release" } else { "" }
            );
            println!("{name:<28}{}", cells.concat());
        }
    }
    let verdict = if worst <= MOST_TIMES_SLOWER {
        "within"
    } else {
        "OVER"
    };
    println!(
        "The slowest takes {worst:.2} times as long as x86-64: {verdict} the limit of {MOST_TIMES_SLOWER}."
    );
    Ok(())
}
