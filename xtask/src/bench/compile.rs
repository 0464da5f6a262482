//! Times `osier` on each workload, beside the C compilers where the program is also written in C.

use super::chart::{self, Group};
use super::{Bench, output_of};
use crate::workloads::Workload;
use anyhow::{Context, Result, ensure};
use osier_bootstrap::process::measure;
use osier_bootstrap::units::bytes;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const CHART: &str = "docs/build-times.svg";

/// The contenders on one workload take turns, and each stops at the first of these that it reaches.
const MOST_RUNS: usize = 101;
const TIME_FOR_EACH: Duration = Duration::from_millis(700);

const CHECK: &str = "osier check";
const BUILD: &str = "osier build";
const TCC: &str = "tcc";

#[derive(clap::Args)]
#[group(id = "compile")]
pub struct Options {
    /// Also time `gcc -O0` and `gcc -O2` on 100,000 lines, which takes half a minute
    #[arg(long)]
    gcc: bool,
    /// Redraw docs/build-times.svg
    #[arg(long)]
    chart: bool,
    /// Write the programs whose builds are timed into this folder, and leave them there
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
}

struct Contender {
    name: &'static str,
    command: Command,
    /// Each overwrites an executable of its own.
    output: PathBuf,
    /// The wall time and the peak memory of each run.
    runs: Vec<(Duration, u64)>,
}

impl Contender {
    fn wants_a_run(&self) -> bool {
        let spent: Duration = self.runs.iter().map(|run| run.0).sum();
        let is_settled = self.runs.len() >= 5 || spent > 5 * TIME_FOR_EACH;
        self.runs.len() < MOST_RUNS && (spent < TIME_FOR_EACH || !is_settled)
    }

    /// The median.
    fn seconds(&self) -> f64 {
        let mut times: Vec<_> = self.runs.iter().map(|run| run.0).collect();
        times.sort();
        times[times.len() / 2].as_secs_f64()
    }

    fn peak(&self) -> u64 {
        self.runs.iter().map(|run| run.1).max().unwrap_or(0)
    }
}

struct Race {
    workload: Workload,
    contenders: Vec<Contender>,
}

impl Race {
    fn run(bench: &Bench, workload: Workload, with_gcc: bool) -> Result<Self> {
        let mut race = Self {
            workload,
            contenders: Vec::new(),
        };
        let source = race.workload.osier.clone();
        for name in [
            CHECK,
            BUILD,
            "osier build --jobs 1",
            "osier build --release",
        ] {
            race.enter(bench, name, &source)?;
        }
        if let Some(c) = race.workload.c.clone() {
            for name in &[TCC, "gcc -O0", "gcc -O2"][..if with_gcc { 3 } else { 1 }] {
                race.enter(bench, name, &c)?;
            }
        }
        while race.contenders.iter().any(Contender::wants_a_run) {
            for contender in race.contenders.iter_mut().filter(|c| c.wants_a_run()) {
                let measured = measure(&mut contender.command)?;
                contender.runs.push((measured.wall, measured.peak_bytes));
            }
        }
        race.show();
        Ok(race)
    }

    /// A contender is named by its command line.
    fn enter(&mut self, bench: &Bench, name: &'static str, source: &Path) -> Result<()> {
        let mut command = bench.command(name)?;
        let output = bench.path(&format!("{} by {name}", self.workload.name));
        command.arg(source);
        if name != CHECK {
            command.arg("-o").arg(&output);
        }
        self.contenders.push(Contender {
            name,
            command,
            output,
            runs: Vec::new(),
        });
        Ok(())
    }

    fn get(&self, name: &str) -> &Contender {
        let found = self.contenders.iter().find(|entry| entry.name == name);
        found.expect("it has been entered")
    }

    fn require_one_result(&self) -> Result<()> {
        let wanted = output_of(&self.get(BUILD).output)?;
        for Contender { name, output, .. } in self.contenders.iter().filter(|c| c.name != CHECK) {
            let printed = output_of(output)?;
            ensure!(
                printed == wanted,
                "the program from `{name}` prints {printed:?}, and that from `{BUILD}` prints {wanted:?}"
            );
        }
        Ok(())
    }

    /// Source bytes a second.
    fn rate(&self, name: &str) -> f64 {
        self.workload.bytes as f64 / self.get(name).seconds()
    }

    fn show(&self) {
        let Workload {
            name, bytes: size, ..
        } = &self.workload;
        let title = format!("{name} ({})", bytes(*size));
        println!(
            "\n{title:<26}{:>11}{:>13}{:>9}",
            "time", "peak memory", "MB/s"
        );
        for contender in &self.contenders {
            println!(
                "  {:<24}{:>8.2} ms{:>13}{:>9.1}",
                contender.name,
                contender.seconds() * 1e3,
                bytes(contender.peak()),
                self.rate(contender.name) / 1e6,
            );
        }
    }

    /// The least time that each phase takes on one thread, in milliseconds.
    fn phases(&self, bench: &Bench) -> Result<Vec<(String, f64)>> {
        let mut command = bench.command("osier build --jobs 1 --timings")?;
        command.arg(&self.workload.osier);
        command.arg("-o").arg(&self.get(BUILD).output);
        let mut least: Vec<(String, f64)> = Vec::new();
        for _ in 0..3 {
            let report = measure(&mut command)?.stderr;
            for line in report.lines().filter_map(|line| line.strip_suffix(" ms")) {
                let (phase, time) = line.split_once(' ').context("a phase has no time")?;
                let time: f64 = time.trim().parse()?;
                match least.iter_mut().find(|known| known.0 == phase) {
                    Some(known) => known.1 = known.1.min(time),
                    None => least.push((phase.to_owned(), time)),
                }
            }
        }
        least.retain(|phase| phase.0 != "optimise");
        Ok(least)
    }

    fn group(&self, title: &'static str) -> Group {
        let bars = self.contenders.iter();
        Group {
            title,
            bars: bars
                .filter(|contender| [CHECK, BUILD, TCC].contains(&contender.name))
                .map(|contender| (contender.name, contender.seconds()))
                .collect(),
        }
    }
}

fn show_phases(bench: &Bench, races: &[&Race]) -> Result<()> {
    for (index, race) in races.iter().enumerate() {
        let phases = race.phases(bench)?;
        if index == 0 {
            let names: String = phases.iter().map(|p| format!("{:>8}", p.0)).collect();
            println!("\n{:<16}{names}", "ms on one thread");
        }
        let times: String = phases.iter().map(|p| format!("{:>8.2}", p.1)).collect();
        println!("  {:<14}{times}", race.workload.name);
    }
    Ok(())
}

fn show_floors(hello: &Race, large: &Race, huge: &Race, compiler: &Race) -> Result<()> {
    let time = |a: &Contender, b: &Contender| a.seconds() / b.seconds();
    let memory = |a: &Contender, b: &Contender| a.peak() as f64 / b.peak() as f64;
    let (own, tcc, ten_times) = (large.get(BUILD), large.get(TCC), huge.get(BUILD));
    let kibibytes = fs::metadata(&hello.get(BUILD).output)?.len() as f64 / 1024.0;
    println!(
        "\n{:<58}{:>7}{:>9}",
        "Development builds", "figure", "at most"
    );
    for (what, figure, most) in [
        ("100,000 lines: time, over tcc's", time(own, tcc), 1.0),
        ("100,000 lines: memory, over tcc's", memory(own, tcc), 3.0),
        (
            "1,000,000 lines: time, over 100,000's",
            time(ten_times, own),
            11.0,
        ),
        (
            "1,000,000 lines: memory, over 100,000's",
            memory(ten_times, own),
            11.0,
        ),
        (
            "the compiler: time for a byte, over 100,000 lines'",
            large.rate(BUILD) / compiler.rate(BUILD),
            2.0,
        ),
        (
            "hello world: time, over tcc's",
            time(hello.get(BUILD), hello.get(TCC)),
            1.0,
        ),
        ("hello world: KiB of executable", kibibytes, 32.0),
    ] {
        let verdict = if figure <= most { "ok" } else { "missed" };
        println!("  {what:<56}{figure:>7.2}{most:>9}  {verdict}");
    }
    Ok(())
}

pub fn run(bench: &Bench, root: &Path, options: &Options) -> Result<()> {
    let folder = options.keep.as_deref().unwrap_or(bench.scratch.path());
    let race = |workload, with_gcc| -> Result<Race> {
        let race = Race::run(bench, workload, with_gcc)?;
        race.require_one_result()?;
        Ok(race)
    };
    let hello = race(Workload::hello(folder)?, false)?;
    let small = race(Workload::ordinary(folder, 10_000)?, false)?;
    let large = race(Workload::ordinary(folder, 100_000)?, options.gcc)?;
    let huge = race(Workload::ordinary(folder, 1_000_000)?, false)?;
    let generic = race(Workload::generic(folder, 200)?, false)?;
    let modules = race(Workload::modules(folder, 2000)?, false)?;
    let compiler = Race::run(bench, Workload::compiler(root)?, false)?;
    show_phases(bench, &[&hello, &large, &generic, &modules, &compiler])?;
    show_floors(&hello, &large, &huge, &compiler)?;
    if options.chart {
        let groups = [
            hello.group("Hello world"),
            small.group("10,000 lines"),
            large.group("100,000 lines"),
            huge.group("1,000,000 lines"),
        ];
        fs::write(root.join(CHART), chart::draw(&groups, TCC))
            .with_context(|| format!("cannot write {CHART}"))?;
    }
    Ok(())
}
