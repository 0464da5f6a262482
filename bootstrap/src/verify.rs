//! Diverse double compiling: bootstraps by every route from nothing, and requires one result.

use crate::progress::Progress;
use crate::store::Store;
use crate::{Chain, Route, difference, hash, host, sources};
use anyhow::{Context, Result, bail};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};
use tempfile::TempDir;

/// The quickest comes first, since the first that is present is taken twice.
pub const ROUTES: [&str; 4] = ["tcc", "gcc", "clang", "interpreter"];

/// The other chains take one job each. Neither count follows the machine, so they differ on every one.
const JOBS_ELSEWHERE: usize = 7;

/// A route's name, with the route or the reason to skip it.
pub type Planned = (&'static str, Result<Route, &'static str>);

pub fn plan(skipped: &[String]) -> Vec<Planned> {
    let route = |name| match name {
        _ if skipped.iter().any(|skip| skip == name) => Err("left out with --skip"),
        "interpreter" => Ok(Route::Interpreter),
        cc => host::find_program(cc)
            .map(Route::C)
            .ok_or("not on the PATH"),
    };
    ROUTES.into_iter().map(|name| (name, route(name))).collect()
}

/// The compiler that every route built. Its file lasts as long as this does.
#[derive(Debug)]
pub struct Agreed {
    pub compiler: PathBuf,
    pub sha256: String,
    _folder: TempDir,
}

struct Outcome {
    name: String,
    compiler: Result<(PathBuf, String)>,
}

/// No stage in `store` is used. If it holds some for these sources, they are checked along with the routes.
pub fn verify(root: &Path, seed: &Path, plan: &[Planned], store: &Store) -> Result<Agreed> {
    let routes: Vec<_> = plan
        .iter()
        .filter_map(|(name, route)| Some((*name, route.as_ref().ok()?)))
        .collect();
    let (first_name, first_route) = *routes.first().context("every route was skipped")?;
    let (folder, elsewhere) = (store.scratch()?, copy_elsewhere(root)?);
    let here = |route| Chain {
        jobs: Some(1),
        ..Chain::new(root, seed, route)
    };
    let mut chains: Vec<_> = routes
        .iter()
        .map(|(name, route)| (name.to_string(), here(route)))
        .collect();
    let moved = Chain {
        jobs: Some(JOBS_ELSEWHERE),
        disturb,
        ..Chain::new(elsewhere.path(), seed, first_route)
    };
    chains.push((format!("{first_name}, elsewhere"), moved));

    let progress = store.progress;
    progress.line(format!("\n{:<24}stage2 and stage3", "route"));
    for (name, reason) in plan
        .iter()
        .filter_map(|(name, route)| Some((name, route.as_ref().err()?)))
    {
        progress.line(format!("{name:<24}skipped: {reason}"));
    }
    let mut outcomes = build_all(&chains, folder.path(), progress);
    outcomes.extend(
        stored_stages(root, store)?
            .into_iter()
            .inspect(|outcome| outcome.show(progress)),
    );
    let (compiler, sha256) = agreement(outcomes)?;
    progress.line(match routes.len() {
        1 => format!(
            "\nonly the {first_name} route ran: the build is reproducible, but no other route confirms it"
        ),
        count => format!("\nall {count} routes give the same compiler"),
    });
    Ok(Agreed {
        compiler,
        sha256,
        _folder: folder,
    })
}

/// Builds the chains side by side, and shows each as it ends.
fn build_all(chains: &[(String, Chain)], folder: &Path, progress: Progress) -> Vec<Outcome> {
    let build = |(name, chain): &(String, Chain)| {
        let stages =
            Store::open(&folder.join(name), Progress::Silent).and_then(|store| chain.build(&store));
        let compiler = stages.map(|stages| (stages.stage3, stages.fixed_point));
        let outcome = Outcome {
            name: name.clone(),
            compiler,
        };
        outcome.show(progress);
        outcome
    };
    thread::scope(|scope| {
        let threads: Vec<_> = chains
            .iter()
            .map(|chain| scope.spawn(move || build(chain)))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("a route does not panic"))
            .collect()
    })
}

impl Outcome {
    fn show(&self, progress: Progress) {
        let result = self
            .compiler
            .as_ref()
            .map_or("failed", |(_, sha256)| sha256);
        progress.line(format!("{:<24}{result}", self.name));
    }
}

/// What an earlier bootstrap left, hashed afresh. Stages of other sources are only out of date.
fn stored_stages(root: &Path, store: &Store) -> Result<Vec<Outcome>> {
    let sources = sources::hash(root, sources::COMPILER)?;
    let stored = |stage| {
        let path = store.path(stage, "osier");
        (store.record(stage)?.sources == sources && path.exists()).then(|| Outcome {
            name: format!("{stage} as stored"),
            compiler: hash::file(&path).map(|sha256| (path, sha256)),
        })
    };
    Ok(["stage2", "stage3"]
        .into_iter()
        .filter_map(stored)
        .collect())
}

fn agreement(outcomes: Vec<Outcome>) -> Result<(PathBuf, String)> {
    let (mut built, mut faults) = (Vec::new(), String::new());
    for Outcome { name, compiler } in outcomes {
        match compiler {
            Ok(compiler) => built.push((name, compiler)),
            Err(error) => faults += &format!("\n{name}: {error:#}"),
        }
    }
    if let Some(((first_name, first), others)) = built.split_first() {
        for (name, other) in others.iter().filter(|(_, other)| other.1 != first.1) {
            faults += &format!(
                "\n{first_name} and {name} disagree: {}",
                difference::first(&first.0, &other.0)?
            );
        }
    }
    match built.into_iter().next() {
        Some((_, compiler)) if faults.is_empty() => Ok(compiler),
        _ => bail!("the routes do not give one compiler{faults}"),
    }
}

/// Copies the sources to an awkward path, in which each folder lists its files in another order.
fn copy_elsewhere(root: &Path) -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("osier ailleurs é ");
    // Disk file systems tend to list by a hash of the name, and tmpfs by the order of creation.
    let folder = builder
        .tempdir_in("/dev/shm")
        .or_else(|_| builder.tempdir_in(env::temp_dir()))?;
    let mut files = sources::list(root, sources::COMPILER)?;
    files.sort_by_cached_key(|file| hash::parts([file.as_os_str().as_encoded_bytes()]));
    sources::copy(root, &files, folder.path())?;
    Ok(folder)
}

fn disturb(command: &mut Command) {
    command.envs([
        ("LC_ALL", "tr_TR.UTF-8"),
        ("LANG", "tr_TR.UTF-8"),
        ("TZ", "<+1245>-12:45"),
    ]);
    // SAFETY: `umask` is a bare system call.
    unsafe {
        command.pre_exec(|| {
            if libc::umask(0o077) == 0o077 {
                libc::umask(0o022);
            }
            Ok(())
        });
    }
}
