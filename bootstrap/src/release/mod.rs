//! Releases: writing them, and checking one that was downloaded.

mod archive;
pub mod dist;
pub mod download;

use crate::VERSION;
use std::path::Path;

/// Where the compiler is in a target's archive.
const COMPILER: &str = "bin/osier";

/// What goes beside the compiler. The examples import the compiler's own modules.
const SHIPPED: [&str; 8] = [
    "CHANGELOG.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "docs",
    "examples",
    "selfhost",
    "stdlib",
];

/// What stands in place of a target in the source archive's name.
const SOURCE: &str = "src";

/// The name of an archive, less its extension, and of the one folder in it.
fn folder_name(target: &str) -> String {
    format!("osier-{VERSION}-{target}")
}

fn is_shipped(file: &Path) -> bool {
    SHIPPED.iter().any(|shipped| file.starts_with(shipped))
}
