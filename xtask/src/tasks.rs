//! Each task's options, and the library calls that it makes. What can be refused quickly is checked first.

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use osier_bootstrap::memory::{self, Meter};
use osier_bootstrap::progress::Progress::Shown;
use osier_bootstrap::release::{dist, download::Download};
use osier_bootstrap::store::Store;
use osier_bootstrap::{Route, bootstrap, chain, cross, host, seed, verify};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, ValueEnum)]
enum Via {
    C,
    Interpreter,
}

#[derive(Args)]
struct RouteOptions {
    /// How the seed makes stage1
    #[arg(long, default_value = "c")]
    via: Via,
    /// The C compiler [default: $CC, or the first of cc, gcc, clang and tcc]
    #[arg(long)]
    cc: Option<OsString>,
}

impl RouteOptions {
    fn route(&self) -> Result<Route> {
        match self.via {
            Via::C => Route::through_c(self.cc.as_deref()),
            Via::Interpreter => {
                ensure!(
                    self.cc.is_none(),
                    "`--via interpreter` runs no C compiler, so it takes no `--cc`"
                );
                Ok(Route::Interpreter)
            }
        }
    }
}

#[derive(Args)]
pub struct Bootstrap {
    #[command(flatten)]
    route: RouteOptions,
}

impl Bootstrap {
    pub fn run(self, root: &Path) -> Result<()> {
        let stages = bootstrap(
            root,
            &self.route.route()?,
            &Store::of_checkout(root, Shown)?,
        )?;
        Shown.line(format!("fixed point reached: {}", stages.stage3.display()));
        Ok(())
    }
}

#[derive(Args)]
pub struct Verify {
    /// Also check a downloaded compiler or release archive, without running it
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Leave out a route, or the rebuild under qemu
    #[arg(long, value_name = "ROUTE", value_parser = [&verify::ROUTES[..], &[cross::EMULATION]].concat(), value_delimiter = ',')]
    skip: Vec<String>,
}

impl Verify {
    pub fn run(self, root: &Path) -> Result<()> {
        let download = self.against.as_deref().map(Download::open).transpose()?;
        let store = Store::of_checkout(root, Shown)?;
        // No binary that is already on the disk is trusted, the seed and Cargo's cache included.
        let scratch = store.scratch()?;
        let seed = seed::build(
            root,
            Some(&scratch.path().join("target")),
            &Store::open(scratch.path(), Shown)?,
        )?;
        let agreed = verify::verify(root, &seed, &verify::plan(&self.skip), &store)?;
        if !self.skip.iter().any(|name| name == cross::EMULATION) {
            cross::check(&agreed.compiler, root, scratch.path(), Shown)?;
        }
        if let Some((download, path)) = download.zip(self.against) {
            let built =
                cross::compiler_for(download.target, &agreed.compiler, root, scratch.path())?;
            download.check(root, &built)?;
            Shown.line(format!("{} is what this source says", path.display()));
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Memory {
    /// Skip the stage chain: measure only the generated input
    #[arg(long)]
    quick: bool,
    /// Also measure this earlier compiler building today's source
    #[arg(long, value_name = "OSIER")]
    from: Option<PathBuf>,
    /// Rewrite the budgets from this run's figures
    #[arg(long, conflicts_with = "quick")]
    update: bool,
    #[command(flatten)]
    route: RouteOptions,
}

impl Memory {
    pub fn run(self, root: &Path) -> Result<()> {
        let find = |name: &PathBuf| {
            host::find_program(name).with_context(|| format!("cannot run {}", name.display()))
        };
        let earlier = self.from.as_ref().map(find).transpose()?;
        let store = Store::of_checkout(root, Shown)?;
        let meter = Meter {
            root,
            store: &store,
        };
        let stages = || bootstrap(root, &self.route.route()?, &store);
        let mut measurements = if self.quick {
            let stage3 = match chain::current_stage3(root, &store)? {
                Some(stage3) => stage3,
                None => stages()?.stage3,
            };
            vec![meter.stress(&stage3)?]
        } else {
            meter.all(&stages()?)?
        };
        if self.update {
            memory::update(root, &measurements)?;
        }
        let budgeted = measurements.len();
        if let Some(earlier) = earlier {
            measurements.push(meter.rebuild("previous-release", &earlier)?);
            memory::show(&measurements[budgeted], Shown);
        }
        Shown.line(format!(
            "\nfigures and hashes: {}",
            memory::record(&measurements, &store)?.display()
        ));
        memory::check(&memory::GATE.read(root)?, &measurements[..budgeted], Shown)
    }
}

#[derive(Args)]
pub struct Dist {
    #[command(flatten)]
    route: RouteOptions,
}

impl Dist {
    pub fn run(self, root: &Path) -> Result<()> {
        let (route, commit) = (self.route.route()?, dist::Commit::of_clean_checkout(root)?);
        let store = Store::of_checkout(root, Shown)?;
        let folder = dist::package(&commit, &seed::build(root, None, &store)?, &route, &store)?;
        Shown.line(format!("written to {}", folder.display()));
        Ok(())
    }
}
