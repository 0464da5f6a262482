//! What every test needs: the repository, the two compilers, and a way to run a command.

pub mod aarch64;
pub mod stages;
mod tree;

pub use tree::Tree;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// The repository.
pub fn root() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().expect("the package is in a workspace")
}

fn named_by(variable: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable)?;
    Some(std::path::absolute(path).expect("a path that is not empty"))
}

/// Stage3, or the compiler that `OSIER` names.
pub fn osier() -> &'static Path {
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| {
        named_by("OSIER").unwrap_or_else(|| {
            osier_bootstrap::ensure(root())
                .expect("the bootstrap succeeds")
                .stage3
        })
    });
    &PATH
}

/// The seed, or the one that `OSIER_SEED` names.
pub fn seed() -> &'static Path {
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| {
        named_by("OSIER_SEED")
            .unwrap_or_else(|| osier_bootstrap::ensure_seed(root()).expect("the seed builds"))
    });
    &PATH
}

/// A folder that is removed when the value is dropped.
pub fn scratch() -> tempfile::TempDir {
    tempfile::tempdir().expect("a temporary folder")
}

/// A command with no input, which ends with status 124 if it hangs. It leaves the user's cache alone.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("timeout");
    command.arg("300").arg(program).stdin(Stdio::null());
    command.env("OSIER_CACHE", root().join("target/test-cache"));
    command
}

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn of(command: &mut Command) -> Outcome {
        let output = command.output();
        let output = output.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        Outcome {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn expect_status(self, status: i32) -> Outcome {
        assert!(
            self.status == Some(status),
            "expected status {status}, got {:?}\n{}",
            self.status,
            self.stderr
        );
        self
    }
}

/// Runs a command that must succeed, and gives its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    Outcome::of(command).expect_status(0).stdout
}

/// Whether a tool is on the path. A test that needs a missing one is skipped, except under CI.
pub fn is_installed(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_found = std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    if !is_found {
        assert!(std::env::var_os("CI").is_none(), "CI needs `{tool}`");
        eprintln!("skipped: `{tool}` is not installed");
    }
    is_found
}
