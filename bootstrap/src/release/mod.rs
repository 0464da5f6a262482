//! Releases: writing them, and checking one that was downloaded.

mod archive;
pub mod dist;
pub mod download;

use crate::VERSION;

/// Where the compiler is in a target's archive.
const COMPILER: &str = "bin/osier";

/// What stands in place of a target in the source archive's name.
const SOURCE: &str = "src";

/// The name of an archive, less its extension, and of the one folder in it.
fn folder_name(target: &str) -> String {
    format!("osier-{VERSION}-{target}")
}
