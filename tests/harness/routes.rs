//! The ways from a program's source to its behaviour.

use crate::case::Case;
use osier_tests::stages::{Stage, Variant};
use osier_tests::{
    Outcome, aarch64, command, osier, same_command, scratch, seed_build, seed_on, succeed,
};
use pretty_assertions::assert_eq;
use std::fs;
use std::path::Path;
use std::process::Command;

#[derive(Clone, Copy)]
pub struct Route {
    pub name: &'static str,
    way: Way,
}

#[derive(Clone, Copy)]
enum Way {
    /// Does any building in the given folder, and gives the command that runs the program.
    Own(fn(&Case, &Path) -> Command),
    Through(Stage),
}

const SELF_HOSTED: &[Route] = &[
    Route {
        name: "development",
        way: Way::Own(|case, folder| built(&mut osier_on("build", &case.main), folder)),
    },
    Route {
        name: "release",
        way: Way::Own(|case, folder| {
            built(
                osier_on("build", &case.main).args(["--release", "--check-allocation"]),
                folder,
            )
        }),
    },
    Route {
        name: "interpreter",
        way: Way::Own(|case, _| awaiting_arguments(osier_on("interpret", &case.main))),
    },
    Route {
        name: "optimised-ir",
        way: Way::Own(|case, folder| {
            let (plain, optimised) = (folder.join("plain.ir"), folder.join("optimised.ir"));
            succeed(osier_on("lower", &case.main).arg("-o").arg(&plain));
            succeed(osier_on("optimize", &plain).arg("-o").arg(&optimised));
            built(&mut osier_on("build", &optimised), folder)
        }),
    },
];

const CHECKED: Route = Route {
    name: "check-memory",
    way: Way::Own(|case, _| awaiting_arguments(osier_on("interpret --check-memory", &case.main))),
};

const AARCH64: &[Route] = &[
    Route {
        name: "aarch64-development",
        way: Way::Own(|case, folder| emulated("build", case, folder)),
    },
    Route {
        name: "aarch64-release",
        way: Way::Own(|case, folder| emulated("build --release --check-allocation", case, folder)),
    },
];

const SEED: &[Route] = &[
    Route {
        name: "seed-c",
        way: Way::Own(|case, folder| built(&mut seed_build(&case.main), folder)),
    },
    Route {
        name: "seed-interpreter",
        way: Way::Own(|case, _| awaiting_arguments(seed_on("interpret", &case.main))),
    },
    Route {
        name: "seed-ir",
        way: Way::Own(|case, folder| {
            let saved = folder.join("program.ir");
            succeed(seed_on("emit ir", &case.main).arg("-o").arg(&saved));
            built(&mut osier_on("build", &saved), folder)
        }),
    },
];

fn osier_on(words: &str, file: &Path) -> Command {
    let mut osier = command(osier());
    osier.args(words.split(' ')).arg(file);
    osier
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

fn emulated(words: &str, case: &Case, folder: &Path) -> Command {
    built(osier_on(words, &case.main).args(aarch64::TARGET), folder);
    aarch64::command(folder.join("program"))
}

impl Route {
    pub fn all(is_core: bool) -> impl Iterator<Item = Route> {
        let emulated = if aarch64::can_run() { AARCH64 } else { &[] };
        let seed = if is_core { SEED } else { &[] };
        let stages = Stage::installed().iter().map(|&stage| Route {
            name: stage.name(),
            way: Way::Through(stage),
        });
        SELF_HOSTED
            .iter()
            .chain(emulated)
            .chain(seed)
            .copied()
            .chain(stages)
    }

    pub fn all_for(case: &Case) -> impl Iterator<Item = Route> {
        let tests_std = matches!(case.name.split('/').nth(1), Some("std" | "async"));
        Route::all(case.is_core()).chain(tests_std.then_some(CHECKED))
    }

    /// Whether the route refuses the program for what it is known to lack.
    pub fn is_exempt(self, case: &Case) -> bool {
        matches!(self.way, Way::Through(stage) if stage.is_exempt(&case.main, scratch().path()))
    }

    fn make(self, case: &Case, folder: &Path) -> Command {
        match self.way {
            Way::Own(make) => make(case, folder),
            Way::Through(stage) => {
                stage.build(&case.main, Variant::chosen_by(stage, &case.main), folder)
            }
        }
    }

    /// Builds in `folder`, once, and gives a maker of commands that run the program.
    pub fn prepare(self, case: &Case, folder: &Path) -> impl Fn() -> Command + use<> {
        let model = self.make(case, folder);
        move || same_command(&model)
    }

    /// Runs the program in an empty folder of its own.
    pub fn run(self, case: &Case) -> Outcome {
        let (build, work) = (scratch(), scratch());
        Outcome::of(self.make(case, build.path()).current_dir(&work))
    }
}

pub fn ir_round_trips(case: &Case) {
    let folder = scratch();
    let saved = folder.path().join("program.ir");
    let lowered = succeed(&mut osier_on("lower", &case.main));
    fs::write(&saved, &lowered).expect("a writable folder");
    assert_eq!(lowered, succeed(&mut osier_on("emit ir", &saved)));
}
