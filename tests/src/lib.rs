//! What every test needs: the repository, the two compilers, and a way to run a command.

pub mod aarch64;
pub mod stages;
mod tree;

pub use tree::Tree;

use osier_bootstrap::host::find_program;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use walkdir::WalkDir;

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

/// A [`scratch`] folder that holds these files, each a path and its text.
pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = scratch();
    for (name, text) in files {
        write_within(folder.path(), name, text);
    }
    folder
}

/// Copies the files of a folder of the repository.
pub fn copy_files(from: &str, to: &Path) {
    for entry in fs::read_dir(root().join(from)).expect("a readable folder") {
        let entry = entry.expect("an entry");
        fs::copy(entry.path(), to.join(entry.file_name())).expect("the file is copied");
    }
}

fn write_within(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().expect("a folder")).expect("the folder is made");
    fs::write(path, text).expect("the file is written");
}

/// The files at or beneath `path` that have the extension, in order.
pub fn files_under(path: &Path, extension: &str) -> BTreeSet<PathBuf> {
    let walk = WalkDir::new(path).into_iter();
    walk.map(|entry| entry.expect("a readable folder").into_path())
        .filter(|file| file.extension() == Some(extension.as_ref()) && !file.is_dir())
        .collect()
}

/// A command with no input, which ends with status 124 if it hangs. It leaves the user's cache alone.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("timeout");
    command.arg("300").arg(program).stdin(Stdio::null());
    command.env("OSIER_CACHE", root().join("target/test-cache"));
    command
}

/// The same program and arguments, with no input.
pub fn same_command(model: &Command) -> Command {
    let mut copy = Command::new(model.get_program());
    copy.args(model.get_args()).stdin(Stdio::null());
    copy
}

/// The compiler, to be run in a folder with these words.
pub fn compiler(folder: impl AsRef<Path>, words: &str) -> Command {
    let mut compiler = command(osier());
    compiler.args(words.split(' ')).current_dir(folder);
    compiler
}

/// Runs [`compiler`].
#[track_caller]
pub fn osier_in(folder: impl AsRef<Path>, words: &str) -> Outcome {
    Outcome::of(&mut compiler(&folder, words))
}

/// The seed, to be run with these words on a file and the repository's `std`.
pub fn seed_on(words: &str, file: &Path) -> Command {
    let mut seed = command(seed());
    seed.args(words.split(' ')).arg(file);
    seed.arg("--std").arg(root().join("stdlib"));
    seed
}

/// The seed's `build` of a file, by `CC` or else the quickest C compiler.
pub fn seed_build(file: &Path) -> Command {
    let quickest = || find_program("tcc").unwrap_or("cc".into()).into();
    let mut build = seed_on("build", file);
    build
        .arg("--cc")
        .arg(std::env::var_os("CC").unwrap_or_else(quickest));
    build
}

/// Builds a program of the repository, with no warning, for many tests to share.
pub fn shared_program(source: &str, flags: &[&str]) -> PathBuf {
    let folder = root().join("target/test-programs");
    fs::create_dir_all(&folder).expect("the folder is made");
    let program = folder.join(source.replace(['/', '.'], "-") + &flags.concat());
    let mut build = compiler(root(), "build --std stdlib -o");
    let outcome = Outcome::of(build.arg(&program).arg(source).args(flags));
    assert_eq!(outcome.expect_status(0).stderr, "");
    program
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

    /// The first position, as `FILE_NAME:LINE`, of each report that opens with `heading`.
    pub fn reported_lines(&self, heading: &str) -> BTreeSet<String> {
        let (mut found, mut is_awaited) = (BTreeSet::new(), false);
        for line in self.stderr.lines() {
            is_awaited |= line.starts_with(heading);
            if let Some(position) = line.trim_start().strip_prefix("--> ")
                && std::mem::take(&mut is_awaited)
            {
                let (path_and_line, _column) = position.rsplit_once(':').expect("a column");
                found.extend(path_and_line.rsplit('/').next().map(str::to_owned));
            }
        }
        found
    }
}

/// Each line of a file's text that holds `marker`, as [`Outcome::reported_lines`] would name it.
pub fn marked_lines(file_name: &str, text: &str, marker: &str) -> BTreeSet<String> {
    let marked = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.contains(marker));
    marked
        .map(|(_, number)| format!("{file_name}:{number}"))
        .collect()
}

/// Runs a command that must succeed, and gives its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    Outcome::of(command).expect_status(0).stdout
}

/// Whether a tool is on the path. A test that needs a missing one is skipped, except under CI.
pub fn is_installed(tool: &str) -> bool {
    is_present(tool, find_program(tool).is_some())
}

/// Gives `is_found`, having dealt with a missing tool as [`is_installed`] does.
fn is_present(tool: &str, is_found: bool) -> bool {
    if !is_found {
        assert!(std::env::var_os("CI").is_none(), "CI needs `{tool}`");
        note_skipped(tool);
    }
    is_found
}

fn note_skipped(tool: &str) {
    // What `eprintln!` writes is shown only if the test fails.
    let note = format!("skipped: `{tool}` is not installed\n");
    std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).expect("a stream");
}

/// What `--last-pass` takes, in order. A wrong name gets the list of the right ones.
pub fn pass_names() -> Vec<String> {
    let refusal = Outcome::of(command(osier()).args(["build", "--last-pass", "?"])).stderr;
    let list = refusal.lines().next().expect("a usage error");
    list.split('`')
        .skip(3)
        .step_by(2)
        .map(String::from)
        .collect()
}
