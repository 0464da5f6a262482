//! The bootstrap: seed, stage1, stage2, stage3, and the check that the last two are the same bytes.

use crate::process::measure;
use crate::store::{Stage, Step, Store};
use crate::{Route, difference, hash, sources};
use anyhow::{Result, bail};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

const STAGE1: [&str; 3] = ["selfhost/stage1.osr", "--std", "stdlib"];
const BUILD_COMPILER: [&str; 5] = ["build", "selfhost/main.osr", "--release", "--std", "stdlib"];

#[derive(Clone, Debug)]
pub struct Stages {
    pub seed: PathBuf,
    pub stage1: PathBuf,
    pub stage2: PathBuf,
    pub stage3: PathBuf,
    /// The SHA-256 of stage2 and of stage3.
    pub fixed_point: String,
}

pub struct Chain<'a> {
    /// The folder that holds `selfhost/` and `stdlib/`.
    pub root: &'a Path,
    pub seed: &'a Path,
    pub route: &'a Route,
    /// `--jobs` for the builds of stage2 and stage3. Only the second has threads to use.
    pub jobs: Option<usize>,
    /// Changes each command before it runs, in ways that must not change the output.
    pub disturb: fn(&mut Command),
}

/// The command by which `compiler` builds the whole compiler from the sources at `root`, less its `-o`.
pub fn build_compiler(compiler: &Path, root: &Path) -> Command {
    let mut command = Command::new(compiler);
    command.current_dir(root).args(BUILD_COMPILER);
    command
}

/// The stage3 in `store`, if it is the fixed point of today's sources, whichever route led to it.
pub fn current_stage3(root: &Path, store: &Store) -> Result<Option<PathBuf>> {
    let sources = sources::hash(root, sources::COMPILER)?;
    let hash_of = |stage| {
        let record = store.intact(stage, "osier")?;
        (record.sources == sources).then_some(record.sha256)
    };
    let is_current = hash_of("stage3").is_some_and(|stage3| hash_of("stage2") == Some(stage3));
    Ok(is_current.then(|| store.path("stage3", "osier")))
}

impl<'a> Chain<'a> {
    pub fn new(root: &'a Path, seed: &'a Path, route: &'a Route) -> Self {
        Self {
            root,
            seed,
            route,
            jobs: None,
            disturb: |_| {},
        }
    }

    pub fn build(&self, store: &Store) -> Result<Stages> {
        let sources = sources::hash(self.root, sources::COMPILER)?;
        let run = Run {
            chain: self,
            store,
            sources,
        };
        let stage1 = run.stage1()?;
        let stage2 = run.next("stage2", &stage1)?;
        let stage3 = run.next("stage3", &stage2)?;
        if stage2.sha256 != stage3.sha256 {
            let difference = difference::first(&stage2.path, &stage3.path)?;
            bail!("no fixed point: stage2 and stage3 differ\n{difference}");
        }
        Ok(Stages {
            seed: self.seed.to_owned(),
            stage1: stage1.path,
            stage2: stage2.path,
            stage3: stage3.path,
            fixed_point: stage3.sha256,
        })
    }
}

/// A chain at work on the sources that have this hash.
struct Run<'a> {
    chain: &'a Chain<'a>,
    store: &'a Store,
    sources: String,
}

impl Run<'_> {
    /// On either route, `stage1.osr` is run on itself. The seed's C is too slow to be worth more than that:
    /// with it, the optimised build of stage2 takes ten times as long.
    fn stage1(&self) -> Result<Stage> {
        let Chain {
            root, seed, route, ..
        } = *self.chain;
        let (builder, seed_sha256) = (format!("seed, via {route}"), hash::file(seed)?);
        let command = |program: &Path, arguments: &[&[&str]]| {
            let mut command = Command::new(program);
            command.current_dir(root).args(arguments.concat());
            command
        };
        match route {
            Route::Interpreter => {
                let interpret =
                    command(seed, &[&["interpret"], &STAGE1, &["--", "build"], &STAGE1]);
                self.step("stage1", &builder, &seed_sha256, interpret)
            }
            Route::C(cc) => {
                let mut through_c = command(seed, &[&["build"], &STAGE1, &["--cc"]]);
                through_c.arg(cc);
                let stage0 = self.step(
                    "stage0",
                    &builder,
                    &(seed_sha256 + &hash::file(cc)?),
                    through_c,
                )?;
                let natively = command(&stage0.path, &[&["build"], &STAGE1]);
                // A C compiler may report success for a file that it could not finish.
                self.step("stage1", stage0.name, &stage0.sha256, natively)
                    .or_else(|error| self.store.forget(stage0.name).and(Err(error)))
            }
        }
    }

    fn next(&self, name: &'static str, builder: &Stage) -> Result<Stage> {
        let mut command = build_compiler(&builder.path, self.chain.root);
        if let Some(jobs) = self.chain.jobs {
            command.arg("--jobs").arg(jobs.to_string());
        }
        self.step(name, builder.name, &builder.sha256, command)
    }

    /// `command` lacks only its `-o`, and `tools` is the hash of the programs that it runs.
    fn step(
        &self,
        name: &'static str,
        builder: &str,
        tools: &str,
        mut command: Command,
    ) -> Result<Stage> {
        let arguments = command.get_args().map(OsStr::as_encoded_bytes);
        let tools = &hash::parts(arguments.chain([tools.as_bytes()]));
        let step = Step {
            name,
            file: "osier",
            builder,
            sources: &self.sources,
            tools,
        };
        self.store.step(&step, |output| {
            (self.chain.disturb)(&mut command);
            let measured = measure(command.arg("-o").arg(output))?;
            sources::require_unchanged(self.chain.root, sources::COMPILER, &self.sources)?;
            Ok(measured)
        })
    }
}
