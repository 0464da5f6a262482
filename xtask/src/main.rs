//! `cargo xtask`: the command line of the bootstrap library.

use anyhow::Result;
use clap::{Parser, ValueEnum};
use osier_bootstrap::progress::Progress;
use osier_bootstrap::store::Store;
use osier_bootstrap::{Route, bootstrap};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// Bootstraps, verifies, measures and packages Osier.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build stage1, stage2 and stage3, and check that the last two are the same bytes
    Bootstrap {
        /// How the seed makes stage1
        #[arg(long, default_value = "c")]
        via: Via,
        /// The C compiler [default: $CC, or the first of cc, gcc, clang and tcc]
        #[arg(long)]
        cc: Option<OsString>,
    },
}

#[derive(Clone, ValueEnum)]
enum Via {
    C,
    Interpreter,
}

fn run(task: Task, root: &Path) -> Result<()> {
    match task {
        Task::Bootstrap { via, cc } => {
            let route = match via {
                Via::C => Route::through_c(cc.as_deref())?,
                Via::Interpreter => Route::Interpreter,
            };
            let stages = bootstrap(root, &route, &Store::of_checkout(root, Progress::Shown)?)?;
            Progress::Shown.line(format!("fixed point reached: {}", stages.stage3.display()));
            Ok(())
        }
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
