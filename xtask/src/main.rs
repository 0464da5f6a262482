//! `cargo xtask`: the command line of the bootstrap library.

mod bench;
mod fuzz;
mod instructions;
mod tasks;
mod workloads;

use anyhow::Result;
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Bootstraps, verifies, measures and packages Osier.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build stage1, stage2 and stage3, and check that the last two are the same bytes
    Bootstrap(tasks::Bootstrap),
    /// Bootstrap from nothing by every route, and check that all give one compiler
    Verify(tasks::Verify),
    /// Hold the compiler's memory to the budgets in bootstrap/budgets.toml
    Memory(tasks::Memory),
    /// Hold the compiler's instruction counts to the budgets in bootstrap/instructions.toml
    Instructions(instructions::Options),
    /// Give mutated input to everything that reads input
    Fuzz(fuzz::Options),
    /// Time builds beside tcc and gcc, and the built programs beside gcc -O2's
    Bench(bench::Options),
    /// Package the current commit into target/dist
    Dist(tasks::Dist),
}

/// The compiler that an option names, or else stage3.
fn compiler(named: Option<PathBuf>, root: &Path) -> Result<PathBuf> {
    Ok(match named {
        Some(osier) => std::path::absolute(osier)?,
        None => osier_bootstrap::ensure(root)?.stage3,
    })
}

fn run(task: Task, root: &Path) -> Result<()> {
    match task {
        Task::Bootstrap(task) => task.run(root),
        Task::Verify(task) => task.run(root),
        Task::Memory(task) => task.run(root),
        Task::Instructions(options) => instructions::run(root, options),
        Task::Fuzz(options) => fuzz::run(root, options),
        Task::Bench(options) => bench::run(root, options),
        Task::Dist(task) => task.run(root),
    }
}

fn main() -> ExitCode {
    // Read at run time, since checkouts that share a target folder share this binary.
    let manifest =
        std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let root = Path::new(&manifest)
        .parent()
        .expect("xtask is inside the workspace");
    match run(Task::parse(), root) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
