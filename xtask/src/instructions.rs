//! `cargo xtask instructions`: a gate on the compiler's speed that a noisy machine cannot upset.

use crate::workloads::Workload;
use anyhow::{Context, Result};
use osier_bootstrap::budgets::{Figures, Gate};
use osier_bootstrap::progress::Progress::Shown;
use osier_bootstrap::{host, process, units};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const GATE: Gate = Gate {
    kind: "instruction",
    task: "instructions",
    file: "bootstrap/instructions.toml",
    meaning: "Instructions that the compiler may run on one thread, for each workload and command.",
    headroom_percent: 3,
    most_slack_percent: 8,
    varying: &[],
    show: units::millions,
};

const COMMANDS: [(&str, &[&str]); 3] = [
    ("check", &["check"]),
    ("build", &["build", "-o", "output"]),
    ("release", &["build", "--release", "-o", "output"]),
];

#[derive(clap::Args)]
pub struct Options {
    /// Rewrite the budgets from this run's counts
    #[arg(long)]
    update: bool,
    /// Count this compiler's instructions, and not stage3's
    #[arg(long)]
    osier: Option<PathBuf>,
}

pub fn run(root: &Path, options: Options) -> Result<()> {
    let valgrind = host::find_program("valgrind")
        .context("instructions are counted by `valgrind`, which is not on the PATH")?;
    let osier = crate::compiler(options.osier, root)?;
    let scratch = TempDir::new()?;
    let workloads = [
        Workload::hello(scratch.path())?,
        Workload::ordinary(scratch.path(), 10_000)?,
        Workload::generic(scratch.path(), 20)?,
        Workload::modules(scratch.path(), 200)?,
    ];
    let mut counts = Vec::new();
    for workload in &workloads {
        let count = |(name, arguments): &(&str, &[&str])| {
            let mut command = Command::new(&valgrind);
            command
                .current_dir(&scratch)
                .args(["--tool=cachegrind", "--cache-sim=no"])
                .arg("--cachegrind-out-file=counts")
                .arg(&osier)
                .args(*arguments)
                .args(["--jobs", "1"])
                .arg(workload.osier.strip_prefix(&scratch)?);
            process::measure(&mut command)?;
            let counts = std::fs::read_to_string(scratch.path().join("counts"))?;
            let (_, total) = counts
                .rsplit_once("summary:")
                .context("valgrind gave no count")?;
            Ok((name.to_string(), total.trim().parse()?))
        };
        counts.push(COMMANDS.iter().map(count).collect::<Result<Vec<_>>>()?);
    }
    let measured: Vec<Figures> = workloads
        .iter()
        .zip(&counts)
        .map(|(workload, counts)| (workload.name.as_str(), counts.as_slice()))
        .collect();
    if options.update {
        GATE.write(root, &measured)?;
    }
    GATE.check(&GATE.read(root)?, &measured, Shown)
}
