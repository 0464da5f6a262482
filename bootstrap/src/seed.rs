//! Has Cargo build the seed.

use crate::process::{Measured, measure};
use crate::store::{Step, Store};
use crate::{hash, host, sources};
use anyhow::{Context, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use xshell::{Shell, cmd};

const BUILD: &[&str] = &["build", "--message-format=json-render-diagnostics"];

/// Builds the seed of the checkout at `root`, in `target_folder` or wherever Cargo would.
pub fn build(root: &Path, target_folder: Option<&Path>, store: &Store) -> Result<PathBuf> {
    host::require_supported()?;
    let shell = Shell::new()?;
    shell.change_dir(root);
    if let Some(folder) = target_folder {
        shell.set_var("CARGO_TARGET_DIR", folder);
    }
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let sources = sources::hash(root, sources::SEED)?;
    let tools = hash::parts([
        cmd!(shell, "{rustc} --version").read()?,
        hash::file(&root.join("Cargo.toml"))?,
        hash::file(&root.join("Cargo.lock"))?,
    ]);
    let earlier = store
        .record("seed")
        .filter(|record| record.sources != sources);
    let step = Step {
        name: "seed",
        file: "osier-seed",
        builder: "cargo",
        sources: &sources,
        tools: &tools,
    };
    let seed = store.step(&step, |output| {
        let mut run = cargo(&shell, BUILD)?;
        // Cargo goes by modification times, so it misses an edit that carries an old one.
        let built = hash::file(&executable(&run)?)?;
        if earlier.is_some_and(|record| record.sha256 == built) {
            cargo(&shell, &["clean"])?;
            run = cargo(&shell, BUILD)?;
        }
        sources::require_unchanged(root, sources::SEED, &sources)?;
        fs::copy(executable(&run)?, output)?;
        Ok(run)
    })?;
    Ok(seed.path)
}

fn cargo(shell: &Shell, arguments: &[&str]) -> Result<Measured> {
    let cargo = env::var_os("CARGO").unwrap_or("cargo".into());
    let command = cmd!(shell, "{cargo} {arguments...} --locked -p osier-seed");
    measure(&mut Command::from(command))
}

fn executable(build: &Measured) -> Result<PathBuf> {
    let messages = build
        .stdout
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    messages
        .rev()
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("Cargo built no executable")
}
