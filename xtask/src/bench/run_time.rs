//! Times the programs of `xtask/programs`, built each way, against the same programs in C and Rust.

use super::Bench;
use anyhow::{Result, ensure};
use osier_bootstrap::{process::measure, sources};
use std::path::Path;
use std::process::Command;

const GROUPS: [(&str, &str); 2] = [
    ("tuned", "that the optimiser was tuned on"),
    ("untuned", "that were written afterwards"),
];
const RUNS: usize = 7;

struct Way {
    name: &'static str,
    /// The compiler and its options. `osier` is the one being timed.
    words: &'static str,
    extension: &'static str,
}

/// The first is what the others are divided by, and the last is not a build.
const WAYS: [Way; 5] = [
    Way {
        name: "gcc -O2",
        words: "gcc -O2",
        extension: "c",
    },
    Way {
        name: "release",
        words: "osier build --release",
        extension: "osr",
    },
    Way {
        name: "rustc -O",
        words: "rustc -O -C overflow-checks=on --edition 2024",
        extension: "rs",
    },
    Way {
        name: "development",
        words: "osier build",
        extension: "osr",
    },
    Way {
        name: "interpreted",
        words: "osier interpret --release",
        extension: "osr",
    },
];

pub fn run(bench: &Bench, programs: &Path, with_interpreter: bool) -> Result<()> {
    let ways = &WAYS[..WAYS.len() - usize::from(!with_interpreter)];
    for (folder, description) in GROUPS {
        println!("\nRun time over gcc -O2's, on the programs {description}");
        print_row("", ways.iter().map(|way| way.name.into()));
        let sources = sources::of_kind(programs, &[folder], "osr")?;
        let mut products = vec![1.0; ways.len()];
        for source in &sources {
            let seconds = time_each_way(bench, &programs.join(source), ways)?;
            let ratios: Vec<f64> = seconds.iter().map(|own| own / seconds[0]).collect();
            for (product, ratio) in products.iter_mut().zip(&ratios) {
                *product *= ratio;
            }
            let name = source.file_stem().unwrap_or_default().to_string_lossy();
            print_ratios(&name, format!("{:.0} ms", seconds[0] * 1e3), &ratios);
        }
        let root = |product: &f64| product.powf(1.0 / sources.len() as f64);
        let means: Vec<f64> = products.iter().map(root).collect();
        print_ratios("geometric mean", String::new(), &means);
    }
    Ok(())
}

fn print_ratios(name: &str, base: String, ratios: &[f64]) {
    let others = ratios[1..].iter().map(|ratio| format!("{ratio:.2}"));
    print_row(name, std::iter::once(base).chain(others));
}

fn print_row(name: &str, cells: impl Iterator<Item = String>) {
    let cells: String = cells.map(|cell| format!(" {cell:>12}")).collect();
    println!("  {name:<16}{cells}");
}

impl Way {
    fn interprets(&self) -> bool {
        self.words.contains("interpret")
    }

    /// Builds the program, if this way does, and gives the command that runs it.
    fn prepare(&self, bench: &Bench, source: &Path) -> Result<Command> {
        let mut command = bench.command(self.words)?;
        command.arg(source.with_extension(self.extension));
        if self.interprets() {
            return Ok(command);
        }
        let program = bench.path(self.name);
        measure(
            command
                .args((self.extension == "c").then_some("-lm"))
                .arg("-o")
                .arg(&program),
        )?;
        Ok(Command::new(program))
    }
}

/// The median seconds of each way. They take turns, so that a slow spell falls on all alike.
fn time_each_way(bench: &Bench, source: &Path, ways: &[Way]) -> Result<Vec<f64>> {
    let mut commands = Vec::new();
    for way in ways {
        commands.push(way.prepare(bench, source)?);
    }
    let (mut times, mut expected) = (vec![Vec::new(); ways.len()], None);
    for round in 0..RUNS {
        for ((way, command), times) in ways.iter().zip(&mut commands).zip(&mut times) {
            if way.interprets() && round > 0 {
                continue;
            }
            let run = measure(command)?;
            let expected = expected.get_or_insert_with(|| run.stdout.clone());
            ensure!(
                run.stdout == *expected,
                "{} ({}) prints {:?}, and its C prints {expected:?}",
                source.display(),
                way.name,
                run.stdout
            );
            times.push(run.wall);
        }
    }
    let median = |times: &mut Vec<std::time::Duration>| {
        times.sort();
        times[times.len() / 2].as_secs_f64()
    };
    Ok(times.iter_mut().map(median).collect())
}
