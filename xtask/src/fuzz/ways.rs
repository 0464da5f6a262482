//! The ways to hand inputs to the product, under caps, and what counts as a fault.

use super::editor;
use anyhow::{Context, Result};
use osier_bootstrap::{process, sources};
use std::fs::{self, File};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output};
use tempfile::TempDir;

const MOST_BYTES: u64 = 2 << 30;
const MOST_PROCESSOR_SECONDS: u64 = 10;
/// For a process that waits for ever. It is long, since the machine may be busy.
const MOST_SECONDS: u32 = 180;

const STAGE1: &str = "emit ir selfhost/stage1.osr --std stdlib -o /dev/null";

#[derive(Clone, Copy)]
pub enum Way {
    /// A reader of `xtask/programs/fuzz`, which takes many inputs in one process.
    Driver(&'static str),
    /// A command on the file `input`.
    Osier(&'static str),
    Seed(&'static str),
    /// `osier check` on several threads, with the input in place of a file of the compiler.
    Compiler,
    /// The seed on stage1, likewise.
    Stage1,
    /// The language server, asked about the input as a document.
    Document,
    /// The language server, sent each line of the input as a message.
    Messages,
}

impl std::fmt::Display for Way {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Way::Driver(reader) => write!(out, "the driver's reader `{reader}`"),
            Way::Osier(line) => write!(out, "`osier {line}`"),
            Way::Seed(line) => write!(out, "`osier-seed {line}`"),
            Way::Compiler => write!(out, "`osier check --jobs 4`, as a file of the compiler"),
            Way::Stage1 => write!(out, "`osier-seed emit ir`, as a file of stage1"),
            Way::Document | Way::Messages => write!(out, "`osier lsp`"),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    Refused,
    /// `kind` is the same for inputs that fail in the same place.
    Fault {
        kind: String,
        report: String,
    },
}

impl Verdict {
    pub fn fault(status: ExitStatus, errors: &[u8]) -> Self {
        let errors = String::from_utf8_lossy(errors);
        let panic = errors.find("panic").map_or("", |start| &errors[start..]);
        let is_place = |line: &&str| line.contains(" --> ") || line.contains("panicked at");
        let place = panic.lines().find(is_place).unwrap_or("").trim();
        Verdict::Fault {
            kind: format!("{status} {place}"),
            report: errors.into_owned(),
        }
    }

    fn of(output: &Output) -> Self {
        match output.status.code() {
            Some(0) => Verdict::Accepted,
            Some(1) if String::from_utf8_lossy(&output.stderr).contains("error") => {
                Verdict::Refused
            }
            _ => Verdict::fault(output.status, &output.stderr),
        }
    }
}

/// The programs under test, and the folder that they run in.
pub struct Bench {
    pub root: PathBuf,
    pub osier: PathBuf,
    seed: PathBuf,
    scratch: TempDir,
}

impl Bench {
    pub fn new(root: &Path, osier: PathBuf, seed: PathBuf) -> Result<Self> {
        let (root, scratch) = (root.to_owned(), TempDir::new()?);
        let bench = Bench {
            root,
            osier,
            seed,
            scratch,
        };
        let mut build = Command::new(&bench.osier);
        build.current_dir(&bench.root);
        build.args([
            "build",
            "xtask/programs/fuzz",
            "--release",
            "--std",
            "stdlib",
            "-o",
        ]);
        process::measure(build.arg(bench.file("driver")))?;
        fs::copy(
            bench.root.join("tests/c/alone.osr"),
            bench.file("alone.osr"),
        )?;
        let files = sources::list(&bench.root, sources::COMPILER)?;
        sources::copy(&bench.root, &files, bench.folder())?;
        // A manifest here would be that of every other input.
        for folder in ["driven", "edited"] {
            fs::create_dir(bench.file(folder))?;
        }
        Ok(bench)
    }

    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// Some file systems wait for the disk when a file is written over.
    pub fn fresh(&self, name: &str) -> PathBuf {
        fs::remove_file(self.file(name)).ok();
        self.file(name)
    }

    pub fn capped(&self, program: &Path, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(line.split(' ')).current_dir(self.folder());
        command.env("OSIER_CACHE", self.file("cache"));
        let cap = |resource, most| {
            let limit = libc::rlimit {
                rlim_cur: most,
                rlim_max: most,
            };
            // SAFETY: the pointer outlives the call.
            let is_set = unsafe { libc::setrlimit(resource, &limit) } == 0;
            is_set.then_some(()).ok_or_else(io::Error::last_os_error)
        };
        // SAFETY: these are bare system calls.
        unsafe {
            command.pre_exec(move || {
                libc::alarm(MOST_SECONDS);
                cap(libc::RLIMIT_AS, MOST_BYTES)?;
                cap(libc::RLIMIT_CPU, MOST_PROCESSOR_SECONDS)?;
                cap(libc::RLIMIT_CORE, 0)
            });
        }
        command
    }

    pub fn run_all(&self, way: Way, inputs: &[Vec<u8>]) -> Result<Vec<Verdict>> {
        let Way::Driver(reader) = way else {
            return inputs.iter().map(|input| self.run(way, input)).collect();
        };
        let mut verdicts = Vec::new();
        while verdicts.len() < inputs.len() {
            let mut batch = self.drive(reader, &inputs[verdicts.len()..])?;
            // The caps are for one input, so one that fails after others starts the next process.
            if batch.len() > 1 && matches!(batch.last(), Some(Verdict::Fault { .. })) {
                batch.pop();
            }
            verdicts.extend(batch);
        }
        Ok(verdicts)
    }

    pub fn run(&self, way: Way, input: &[u8]) -> Result<Verdict> {
        let on_file = |program: &Path, line: &str| {
            fs::write(self.fresh("input"), input)?;
            Ok(Verdict::of(&self.capped(program, line).output()?))
        };
        match way {
            Way::Driver(reader) => self.drive(reader, &[input])?.pop().context("no verdict"),
            Way::Osier(line) => on_file(&self.osier, line),
            Way::Seed(line) => on_file(&self.seed, line),
            Way::Compiler => self.in_compiler(input, |name| self.module_check(name)),
            Way::Stage1 => self.in_compiler(input, |_| Ok(self.capped(&self.seed, STAGE1))),
            Way::Document => editor::edit(self, input),
            Way::Messages => editor::send(self, input),
        }
    }

    /// The verdicts, up to the first fault.
    fn drive(&self, reader: &str, inputs: &[impl AsRef<[u8]>]) -> Result<Vec<Verdict>> {
        let mut batch = Vec::new();
        for input in inputs.iter().map(AsRef::as_ref) {
            batch.extend_from_slice(format!("{}\n", input.len()).as_bytes());
            batch.extend_from_slice(input);
        }
        fs::write(self.fresh("batch"), batch)?;
        let mut command = self.capped(&self.file("driver"), reader);
        command
            .current_dir(self.file("driven"))
            .stdin(File::open(self.file("batch"))?);
        // A pipe would wake this process for each mark.
        let output = command
            .stdout(File::create(self.fresh("marks"))?)
            .output()?;
        let verdict = |mark| {
            if mark == b'+' {
                Verdict::Accepted
            } else {
                Verdict::Refused
            }
        };
        let mut verdicts = Vec::from_iter(fs::read(self.file("marks"))?.into_iter().map(verdict));
        if verdicts.len() < inputs.len() {
            verdicts.push(Verdict::fault(output.status, &output.stderr));
        }
        Ok(verdicts)
    }

    /// Runs a command while the input stands in for the file of the compiler that its first line names.
    fn in_compiler(
        &self,
        input: &[u8],
        command: impl Fn(&str) -> Result<Command>,
    ) -> Result<Verdict> {
        let text = String::from_utf8_lossy(input);
        let named = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("// selfhost/"));
        let is_there =
            |name: &&str| !name.contains("..") && self.file(&format!("selfhost/{name}")).is_file();
        let name = named.filter(is_there).unwrap_or("main.osr");
        let file = self.file(&format!("selfhost/{name}"));
        let original = fs::read(&file)?;
        fs::write(&file, input)?;
        let output = command(name)?.output()?;
        fs::write(&file, original)?;
        Ok(Verdict::of(&output))
    }

    /// Checks only the module that holds a file of the compiler, and what that imports.
    fn module_check(&self, name: &str) -> Result<Command> {
        let mut entry = name;
        if let Some((folder, _)) = name.rsplit_once('/') {
            entry = "entry.osr";
            let import = format!("use {};\nfn main() {{}}\n", folder.replace('/', "."));
            fs::write(self.fresh("selfhost/entry.osr"), import)?;
        }
        Ok(self.capped(&self.osier, &format!("check selfhost/{entry} --jobs 4")))
    }
}

#[test]
fn only_a_result_or_a_stated_error_passes() {
    let verdict = |script| Verdict::of(&Command::new("sh").args(["-c", script]).output().unwrap());
    assert_eq!(verdict("exit 0"), Verdict::Accepted);
    assert_eq!(verdict("echo error: no >&2; exit 1"), Verdict::Refused);
    for script in ["exit 1", "echo error: no >&2; exit 101", "kill -9 $$"] {
        assert!(matches!(verdict(script), Verdict::Fault { .. }), "{script}");
    }
}
