//! The chain from the Rust seed to Osier's fixed point, and the gates that check it.

pub mod budgets;
pub mod chain;
pub mod cross;
pub mod difference;
pub mod hash;
pub mod host;
pub mod memory;
pub mod process;
pub mod progress;
pub mod release;
pub mod seed;
pub mod sources;
pub mod store;
pub mod units;
pub mod verify;

use anyhow::Result;
pub use chain::{Chain, Stages};
pub use host::Route;
use progress::Progress;
use std::path::{Path, PathBuf};
use store::Store;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Brings every stage in `store` up to date with the checkout at `root`, and checks the fixed point.
pub fn bootstrap(root: &Path, route: &Route, store: &Store) -> Result<Stages> {
    let seed = seed::build(root, None, store)?;
    Chain::new(root, &seed, route).build(store)
}

/// Bootstraps by the default route, in silence. Any number of processes may call this at once.
pub fn ensure(root: &Path) -> Result<Stages> {
    let route = Route::through_c(None)?;
    bootstrap(root, &route, &Store::of_checkout(root, Progress::Silent)?)
}

/// Like [`ensure`], for the seed alone.
pub fn ensure_seed(root: &Path) -> Result<PathBuf> {
    seed::build(root, None, &Store::of_checkout(root, Progress::Silent)?)
}
