//! The ways from a program's source to its behaviour.

use crate::case::Case;
use osier_tests::{Outcome, command, osier, root, scratch, seed, succeed};
use pretty_assertions::assert_eq;
use std::fs;
use std::path::Path;
use std::process::Command;

#[derive(Clone, Copy)]
pub struct Route {
    pub name: &'static str,
    /// Does any building in the given folder, and gives the command that runs the program.
    prepare: fn(&Case, &Path) -> Command,
}

const NATIVE: &[Route] = &[
    Route {
        name: "development",
        prepare: |case, folder| built(&mut osier_on("build", &case.main), folder),
    },
    Route {
        name: "release",
        prepare: |case, folder| built(osier_on("build", &case.main).arg("--release"), folder),
    },
];

const SEED: &[Route] = &[
    Route {
        name: "seed-c",
        prepare: |case, folder| {
            let cc = std::env::var_os("CC").unwrap_or("cc".into());
            built(seed_on("build", case).arg("--cc").arg(cc), folder)
        },
    },
    Route {
        name: "seed-interpreter",
        prepare: |case, _| seed_on("interpret", case),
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

fn built(build: &mut Command, folder: &Path) -> Command {
    let program = folder.join("program");
    succeed(build.arg("-o").arg(&program));
    command(program)
}

impl Route {
    pub fn all_for(case: &Case) -> impl Iterator<Item = Route> {
        let seed = if case.is_core() { SEED } else { &[] };
        let routes = NATIVE.iter().chain(seed).copied();
        routes.filter(|route| !case.says(&format!("// SKIP {}: ", route.name)))
    }

    /// Runs the program in an empty folder of its own.
    pub fn run(self, case: &Case) -> Outcome {
        let (build, work) = (scratch(), scratch());
        Outcome::of((self.prepare)(case, build.path()).current_dir(&work))
    }
}

pub fn ir_round_trips(case: &Case) {
    let folder = scratch();
    let saved = folder.path().join("program.ir");
    let lowered = succeed(&mut osier_on("lower", &case.main));
    fs::write(&saved, &lowered).expect("a writable folder");
    assert_eq!(lowered, succeed(&mut osier_on("emit ir", &saved)));
}

pub fn seed_ir_is_accepted(case: &Case) {
    let folder = scratch();
    let saved = folder.path().join("program.ir");
    succeed(seed_on("emit ir", case).arg("-o").arg(&saved));
    succeed(&mut osier_on("emit ir", &saved));
}
