//! The bootstrap: seed, stage1, stage2, stage3, and the check that the last two are the same bytes.

use crate::process::measure;
use crate::store::{Step, Store};
use crate::{Route, difference, hash, sources};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};
use std::process::Command;

const BUILD_STAGE1: [&str; 4] = ["build", "selfhost/stage1.osr", "--std", "stdlib"];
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
    /// `--jobs` for stage1 and stage2.
    pub jobs: Option<usize>,
    /// Changes each command before it runs, in ways that must not change the output.
    pub disturb: fn(&mut Command),
}

/// The command by which `compiler` builds the whole compiler from the sources at `root`.
pub fn build_compiler(compiler: &Path, root: &Path, output: &Path) -> Command {
    let mut command = Command::new(compiler);
    command
        .current_dir(root)
        .args(BUILD_COMPILER)
        .arg("-o")
        .arg(output);
    command
}

/// The stage3 in `store`, if it is the fixed point of today's sources, whichever route led to it.
pub fn current_stage3(root: &Path, store: &Store) -> Result<Option<PathBuf>> {
    let sources = sources::hash(root, sources::COMPILER)?;
    let hash_of = |stage| {
        Some(
            store
                .intact(stage, "osier")
                .filter(|record| record.sources == sources)?
                .sha256,
        )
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
        let step = |name, builder: &str, tools: &str, command: &dyn Fn(&Path) -> Command| {
            // The arguments are an input too; the output's path is not.
            let template = command(Path::new("OUTPUT"));
            let arguments = template
                .get_args()
                .map(|argument| argument.as_encoded_bytes());
            let tools = hash::parts(arguments.chain([tools.as_bytes()]));
            store.step(
                &Step {
                    name,
                    file: "osier",
                    builder,
                    sources: &sources,
                    tools: &tools,
                },
                |output| {
                    let mut command = command(output);
                    (self.disturb)(&mut command);
                    let measured = measure(&mut command)?;
                    sources::require_unchanged(self.root, sources::COMPILER, &sources)?;
                    Ok(measured)
                },
            )
        };
        let rebuild = |name, builder, (compiler, sha256): &(PathBuf, String)| {
            step(name, builder, sha256, &|output| {
                let mut command = build_compiler(compiler, self.root, output);
                if let Some(jobs) = self.jobs {
                    command.arg("--jobs").arg(jobs.to_string());
                }
                command
            })
        };

        let builder = format!("seed, via {}", self.route);
        let stage1 = step("stage1", &builder, &self.stage1_tools()?, &|output| {
            self.build_stage1(output)
        })?;
        // A C compiler may report success for a file that it could not finish.
        let stage2 = rebuild("stage2", "stage1", &stage1)
            .or_else(|error| store.forget("stage1").and(Err(error)))?;
        let stage3 = rebuild("stage3", "stage2", &stage2)?;
        if stage2.1 != stage3.1 {
            bail!(
                "no fixed point: stage2 and stage3 differ\n{}",
                difference::first(&stage2.0, &stage3.0)?
            );
        }
        Ok(Stages {
            seed: self.seed.to_owned(),
            stage1: stage1.0,
            stage2: stage2.0,
            stage3: stage3.0,
            fixed_point: stage3.1,
        })
    }

    fn build_stage1(&self, output: &Path) -> Command {
        let mut command = Command::new(self.seed);
        match self.route {
            Route::C(cc) => command.args(BUILD_STAGE1).arg("--cc").arg(cc),
            Route::Interpreter => command
                .arg("interpret")
                .args(&BUILD_STAGE1[1..])
                .arg("--")
                .args(BUILD_STAGE1),
        };
        command.arg("-o").arg(output).current_dir(self.root);
        command
    }

    fn stage1_tools(&self) -> Result<String> {
        let mut tools = vec![hash::file(self.seed)?];
        if let Route::C(cc) = self.route {
            tools.push(hash::file(cc)?);
        }
        Ok(hash::parts(tools))
    }
}
