//! The ways from a program's source to its behaviour.

use crate::case::Case;
use osier_tests::{Outcome, command, osier, root, scratch, seed, succeed};
use pretty_assertions::assert_eq;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

#[derive(Clone, Copy)]
pub struct Route {
    pub name: &'static str,
    /// Does any building in the given folder, and gives the command that runs the program.
    make: fn(&Case, &Path) -> Command,
}

const SELF_HOSTED: &[Route] = &[
    Route {
        name: "development",
        make: |case, folder| built(&mut osier_on("build", &case.main), folder),
    },
    Route {
        name: "release",
        make: |case, folder| built(osier_on("build", &case.main).arg("--release"), folder),
    },
    Route {
        name: "interpreter",
        make: |case, _| awaiting_arguments(osier_on("interpret", &case.main)),
    },
    Route {
        name: "optimised-ir",
        make: |case, folder| {
            let (plain, optimised) = (folder.join("plain.ir"), folder.join("optimised.ir"));
            succeed(osier_on("lower", &case.main).arg("-o").arg(&plain));
            succeed(osier_on("optimize", &plain).arg("-o").arg(&optimised));
            built(&mut osier_on("build", &optimised), folder)
        },
    },
];

const SEED: &[Route] = &[
    Route {
        name: "seed-c",
        make: |case, folder| {
            let cc = std::env::var_os("CC").unwrap_or("cc".into());
            built(seed_on("build", case).arg("--cc").arg(cc), folder)
        },
    },
    Route {
        name: "seed-interpreter",
        make: |case, _| awaiting_arguments(seed_on("interpret", case)),
    },
    Route {
        name: "seed-ir",
        make: |case, folder| {
            let saved = folder.join("program.ir");
            succeed(seed_on("emit ir", case).arg("-o").arg(&saved));
            built(&mut osier_on("build", &saved), folder)
        },
    },
];

fn osier_on(words: &str, file: &Path) -> Command {
    let mut osier = command(osier());
    osier.args(words.split(' ')).arg(file);
    osier
}

fn seed_on(words: &str, case: &Case) -> Command {
    let mut seed = command(seed());
    seed.args(words.split(' ')).arg(&case.main);
    seed.arg("--std").arg(root().join("stdlib"));
    seed
}

fn awaiting_arguments(mut interpreter: Command) -> Command {
    interpreter.arg("--");
    interpreter
}

fn built(build: &mut Command, folder: &Path) -> Command {
    let program = folder.join("program");
    succeed(build.arg("-o").arg(&program));
    command(program)
}

impl Route {
    pub fn all(is_core: bool) -> impl Iterator<Item = Route> {
        let seed = if is_core { SEED } else { &[] };
        SELF_HOSTED.iter().chain(seed).copied()
    }

    pub fn all_for(case: &Case) -> impl Iterator<Item = Route> {
        Route::all(case.is_core()).filter(|route| !case.says(&format!("// SKIP {}: ", route.name)))
    }

    /// Builds in `folder`, once, and gives a maker of commands that run the program.
    pub fn prepare(self, case: &Case, folder: &Path) -> impl Fn() -> Command + use<> {
        let model = (self.make)(case, folder);
        move || {
            let mut copy = Command::new(model.get_program());
            copy.args(model.get_args()).stdin(Stdio::null());
            copy
        }
    }

    /// Runs the program in an empty folder of its own.
    pub fn run(self, case: &Case) -> Outcome {
        let (build, work) = (scratch(), scratch());
        Outcome::of((self.make)(case, build.path()).current_dir(&work))
    }
}

pub fn ir_round_trips(case: &Case) {
    let folder = scratch();
    let saved = folder.path().join("program.ir");
    let lowered = succeed(&mut osier_on("lower", &case.main));
    fs::write(&saved, &lowered).expect("a writable folder");
    assert_eq!(lowered, succeed(&mut osier_on("emit ir", &saved)));
}
