//! Times `std` against Rust's libraries, with the twin programs of `xtask/programs/library`.

use super::Bench;
use anyhow::{Context, Result, ensure};
use osier_bootstrap::process::measure;
use std::path::Path;
use std::process::Command;

/// Each area, with the most that its time may be over Rust's.
const AREAS: [(&str, f64); 15] = [
    ("map", 1.25),
    ("sorted", 2.0),
    ("queue", 2.0),
    ("sort", 1.25),
    ("allocation", 1.25),
    ("format", 1.25),
    ("parse", 2.0),
    ("text", 2.0),
    ("read", 1.25),
    ("write", 2.0),
    ("json", 1.25),
    ("regex", 2.0),
    ("sha256", 2.0),
    ("base64", 2.0),
    ("math", 2.0),
];

/// The two programs take turns this many times, and each case keeps its best time.
const TURNS: usize = 3;

struct Case {
    name: String,
    nanoseconds: f64,
    result: String,
}

pub fn area_names() -> [&'static str; AREAS.len()] {
    AREAS.map(|(name, _)| name)
}

/// Runs the `chosen` areas, or all of them if there are none.
pub fn run(bench: &Bench, root: &Path, chosen: &[String]) -> Result<()> {
    let (ours, target) = (bench.path("library"), root.join("target"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--release",
        "--package",
        "library-peer",
        "--target-dir",
    ]);
    measure(cargo.arg(&target).current_dir(root))?;
    let theirs = target.join("release/library-peer");
    let mut osier =
        bench.command("osier build xtask/programs/library/main.osr --release --std stdlib -o")?;
    measure(osier.arg(&ours).current_dir(root))?;

    println!("\nThe library's time over Rust's");
    for (area, limit) in AREAS {
        if chosen.is_empty() || chosen.iter().any(|name| name == area) {
            let (mut own, mut base) = (Vec::new(), Vec::new());
            for _ in 0..TURNS {
                take_turn(bench, &ours, area, &mut own)?;
                take_turn(bench, &theirs, area, &mut base)?;
            }
            report(area, limit, &own, &base)?;
        }
    }
    Ok(())
}

fn take_turn(bench: &Bench, program: &Path, area: &str, best: &mut Vec<Case>) -> Result<()> {
    let printed = measure(Command::new(program).arg(area).arg(bench.path("lines")))?.stdout;
    for (index, line) in printed.lines().enumerate() {
        let [name, time, result] = line
            .split('\t')
            .collect::<Vec<_>>()
            .try_into()
            .ok()
            .with_context(|| format!("{} printed {line:?}", program.display()))?;
        let nanoseconds: f64 = time.parse()?;
        match best.get_mut(index) {
            Some(case) => case.nanoseconds = case.nanoseconds.min(nanoseconds),
            None => best.push(Case {
                name: name.into(),
                nanoseconds,
                result: result.into(),
            }),
        }
    }
    Ok(())
}

fn report(area: &str, limit: f64, own: &[Case], base: &[Case]) -> Result<()> {
    ensure!(
        own.len() == base.len(),
        "the two programs have different cases for {area}"
    );
    println!("  {area:<38} {:>9} {:>9}", "Rust", "Osier");
    let (mut product, mut worst) = (1.0, 0f64);
    for (ours, theirs) in own.iter().zip(base) {
        let Case {
            name,
            nanoseconds,
            result,
        } = theirs;
        ensure!(
            (&ours.name, &ours.result) == (name, result),
            "{area}: Osier and Rust give different results for {name}"
        );
        let ratio = ours.nanoseconds / nanoseconds;
        let remark = if ratio > limit {
            format!("  over {limit}")
        } else {
            String::new()
        };
        println!(
            "    {name:<36} {:>6.0} µs {ratio:>9.2}{remark}",
            nanoseconds / 1e3
        );
        product *= ratio;
        worst = worst.max(ratio);
    }
    println!(
        "    geometric mean {:.2}, worst {worst:.2}",
        product.powf(1.0 / own.len() as f64)
    );
    Ok(())
}
