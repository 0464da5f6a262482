//! Bootstraps the compiler for the launcher to carry. Nothing is written outside Cargo's `OUT_DIR`.

use anyhow::Result;
use osier_bootstrap::progress::Progress;
use osier_bootstrap::store::Store;
use osier_bootstrap::{Chain, Route, host, seed, sources};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Names a stage3 to carry, for a packager or a lint run that has one already.
const PREBUILT: &str = "OSIER_PREBUILT";

fn main() -> Result<()> {
    host::require_target(&format!(
        "{}-{}",
        env::var("CARGO_CFG_TARGET_ARCH")?,
        env::var("CARGO_CFG_TARGET_OS")?
    ))?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    let stage3 = match env::var_os(PREBUILT) {
        Some(path) => {
            println!("cargo::rerun-if-changed={}", path.display());
            path.into()
        }
        None => bootstrap(&out)?,
    };
    fs::copy(stage3, out.join("stage3"))?;
    Ok(())
}

fn bootstrap(out: &Path) -> Result<PathBuf> {
    let root = Path::new("../..").canonicalize()?;
    for folder in [sources::SEED, sources::COMPILER].concat() {
        println!("cargo::rerun-if-changed=../../{folder}");
    }
    let route = Route::through_c(None).unwrap_or(Route::Interpreter);
    let store = Store::open(&out.join("bootstrap"), Progress::Shown)?;
    // The Cargo that runs this script holds the lock on its own target folder.
    let seed = seed::build(&root, Some(&out.join("target")), &store)?;
    Ok(Chain::new(&root, &seed, &route).build(&store)?.stage3)
}
