//! `cargo xtask bench`: Osier beside its peers, in one run, with the outputs checked against each other.

mod chart;
mod compile;
mod library;
mod run_time;
mod scale;
mod shapes;
mod targets;
mod tools;

use anyhow::{Context, Result};
use osier_bootstrap::host::find_program;
use osier_bootstrap::process::{Measured, measure};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// How long builds take
    Compile,
    /// How long builds for each target take, beside those for x86-64
    Targets,
    /// How long the built programs take
    Run,
    /// How long the standard library takes, beside Rust's
    Library,
    /// How long the language server and the formatter take
    Tools,
    /// How the time of each command grows with its input
    Scale,
}

#[derive(clap::Args)]
pub struct Options {
    /// Run only this part
    part: Option<Part>,
    /// Time only these areas of the library
    #[arg(value_parser = library::area_names())]
    areas: Vec<String>,
    #[command(flatten)]
    compile: compile::Options,
    #[command(flatten)]
    tools: tools::Options,
    #[command(flatten)]
    scale: scale::Options,
    /// Leave out the interpreter, whose runs take a minute or two
    #[arg(long)]
    no_interpreter: bool,
    /// Time this compiler, and not stage3
    #[arg(long)]
    osier: Option<PathBuf>,
}

struct Bench {
    osier: PathBuf,
    scratch: TempDir,
}

pub fn run(root: &Path, options: Options) -> Result<()> {
    let osier = crate::compiler(options.osier, root)?;
    let bench = Bench {
        osier,
        scratch: TempDir::new()?,
    };
    let includes = |part| options.part.is_none_or(|only| only == part);
    if includes(Part::Compile) {
        compile::run(&bench, root, &options.compile)?;
    }
    if includes(Part::Targets) {
        targets::run(&bench, root)?;
    }
    if includes(Part::Run) {
        run_time::run(
            &bench,
            &root.join("xtask/programs"),
            !options.no_interpreter,
        )?;
    }
    if includes(Part::Library) {
        library::run(&bench, root, &options.areas)?;
    }
    if includes(Part::Tools) {
        tools::run(&bench, root, &options.tools)?;
    }
    if includes(Part::Scale) {
        scale::run(&bench, &options.scale)?;
    }
    Ok(())
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn tool(&self, name: &str) -> Result<PathBuf> {
        find_program(name).with_context(|| {
            format!("the benchmark compares with `{name}`, which is not on the PATH")
        })
    }

    /// A command line, in which `osier` is the one being timed.
    fn command(&self, line: &str) -> Result<Command> {
        let mut words = line.split(' ');
        let mut command = Command::new(match words.next().unwrap_or_default() {
            "osier" => self.osier.clone(),
            tool => self.tool(tool)?,
        });
        command.args(words);
        Ok(command)
    }

    /// The run with the median time.
    fn time(&self, command: &mut Command, runs: usize) -> Result<Measured> {
        let mut all = (0..runs)
            .map(|_| measure(command))
            .collect::<Result<Vec<_>>>()?;
        all.sort_by_key(|measured| measured.wall);
        Ok(all.swap_remove(runs / 2))
    }
}

fn output_of(program: &Path) -> Result<String> {
    Ok(measure(&mut Command::new(program))?.stdout)
}
