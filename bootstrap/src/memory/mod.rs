//! The memory gate: measures the compiler at work, and holds it to the budgets.

mod stress;

use crate::budgets::{Budgets, Figures, Gate};
use crate::chain::build_compiler;
use crate::progress::Progress;
use crate::store::Store;
use crate::{Stages, hash, process, sources, units};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::BufWriter;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The figure that the kernel gives. The compiler reports the rest, one for each phase.
pub const PROCESS: &str = "process";

pub const GATE: Gate = Gate {
    kind: "memory",
    task: "memory",
    file: "bootstrap/budgets.toml",
    meaning: "Bytes allowed for each phase's arena high-water mark, and for the peak of the whole process.",
    headroom_percent: 15,
    most_slack_percent: 25,
    // An arena is the same size on every machine.
    varying: &[PROCESS],
    show: units::bytes,
};

pub struct Measurement {
    pub workload: &'static str,
    pub figures: Vec<(String, u64)>,
    /// The hashes of the compiler, of what it read and of what it wrote.
    pub compiler: String,
    pub input: String,
    pub output: String,
}

/// Measures compilers on the sources at `root`.
pub struct Meter<'a> {
    pub root: &'a Path,
    pub store: &'a Store,
}

impl Meter<'_> {
    /// The workloads that have budgets.
    pub fn all(&self, stages: &Stages) -> Result<Vec<Measurement>> {
        Ok(vec![
            self.rebuild("stage1-to-stage2", &stages.stage1)?,
            self.rebuild("stage2-to-stage3", &stages.stage2)?,
            self.stress(&stages.stage3)?,
        ])
    }

    pub fn rebuild(&self, workload: &'static str, compiler: &Path) -> Result<Measurement> {
        let scratch = self.store.scratch()?;
        let input = sources::hash(self.root, sources::COMPILER)?;
        measure(
            workload,
            build_compiler(compiler, self.root),
            input,
            scratch.path(),
        )
    }

    pub fn stress(&self, compiler: &Path) -> Result<Measurement> {
        let scratch = self.store.scratch()?;
        let source = scratch.path().join("stress.osr");
        stress::write(&mut BufWriter::new(File::create(&source)?))?;
        let mut command = Command::new(compiler);
        command.current_dir(&scratch).args(["build", "stress.osr"]);
        measure(
            "symbols-and-strings",
            command,
            hash::file(&source)?,
            scratch.path(),
        )
    }
}

fn measure(
    workload: &'static str,
    mut command: Command,
    input: String,
    scratch: &Path,
) -> Result<Measurement> {
    let output = scratch.join("output");
    let compiler = hash::file(Path::new(command.get_program()))?;
    without_huge_pages(&mut command);
    let run = process::measure(command.args(["--jobs", "1", "--memory", "-o"]).arg(&output))
        .with_context(|| format!("cannot measure {workload}"))?;
    let mut figures: Vec<_> = run.stderr.lines().filter_map(phase_row).collect();
    ensure!(
        !figures.is_empty(),
        "cannot measure {workload}: `--memory` reported no phases"
    );
    figures.push((PROCESS.to_owned(), run.peak_bytes));
    Ok(Measurement {
        workload,
        figures,
        compiler,
        input,
        output: hash::file(&output)?,
    })
}

/// Some kernels back any large mapping with 2 MiB pages, which would make the peak depend on the machine.
fn without_huge_pages(command: &mut Command) {
    // SAFETY: `prctl` is a bare system call.
    unsafe {
        command.pre_exec(|| {
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_THP_DISABLE, 1usize, 0usize, 0usize, 0usize);
            Ok(())
        });
    }
}

fn phase_row(line: &str) -> Option<(String, u64)> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [phase, bytes, "bytes"] if phase != "total" => {
            Some((phase.to_owned(), bytes.parse().ok()?))
        }
        _ => None,
    }
}

fn figures(measurements: &[Measurement]) -> Vec<Figures<'_>> {
    measurements
        .iter()
        .map(|measurement| (measurement.workload, measurement.figures.as_slice()))
        .collect()
}

pub fn update(root: &Path, measurements: &[Measurement]) -> Result<()> {
    GATE.write(root, &figures(measurements))
}

pub fn check(budgets: &Budgets, measurements: &[Measurement], progress: Progress) -> Result<()> {
    GATE.check(budgets, &figures(measurements), progress)
}

/// Shows a measurement that has no budgets.
pub fn show(measurement: &Measurement, progress: Progress) {
    progress.line(format!("\n{:<20}{:>12}", measurement.workload, "measured"));
    for (figure, bytes) in &measurement.figures {
        progress.line(format!("  {figure:<18}{:>12}", units::bytes(*bytes)));
    }
    let Measurement {
        compiler,
        input,
        output,
        ..
    } = measurement;
    progress.line(format!(
        "  compiler  {compiler}\n  sources   {input}\n  output    {output}"
    ));
}

/// Saves the figures with the hashes of what was measured, and returns the file's path.
pub fn record(measurements: &[Measurement], store: &Store) -> Result<PathBuf> {
    let entry = |measurement: &Measurement| {
        json!({
            "workload": measurement.workload,
            "compiler_sha256": measurement.compiler,
            "input_sha256": measurement.input,
            "output_sha256": measurement.output,
            "bytes": measurement.figures.iter().cloned().collect::<Value>(),
        })
    };
    let scratch = store.scratch()?;
    let (written, path) = (
        scratch.path().join("memory.json"),
        store.path("", "memory.json"),
    );
    fs::write(
        &written,
        format!("{:#}\n", measurements.iter().map(entry).collect::<Value>()),
    )?;
    fs::rename(written, &path)?;
    Ok(path)
}
