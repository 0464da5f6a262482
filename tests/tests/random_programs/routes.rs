//! The ways from a bundle's source to something that runs.

use osier_tests::stages::{Stage, Variant};
use osier_tests::{aarch64, command, osier, same_command, seed_build, seed_on, succeed};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Gives the command that runs the program of a seed.
pub type Runner = Box<dyn Fn(u64) -> Command>;

pub struct Route {
    pub name: &'static str,
    /// Does any building beside the main file.
    pub prepare: fn(&Path) -> Runner,
    /// Whether the tools that it needs are installed.
    pub is_available: fn() -> bool,
    /// How many of a run's programs it takes, unless it is asked for by name.
    pub most_programs: u64,
}

/// What the others are compared with.
pub const DEVELOPMENT: Route = Route {
    name: "development",
    prepare: |main| built(main, &[]),
    is_available: || true,
    most_programs: u64::MAX,
};

pub const ROUTES: &[Route] = &[
    Route {
        name: "release",
        prepare: |main| built(main, &["--release", "--check-allocation"]),
        ..DEVELOPMENT
    },
    Route {
        name: "interpreter",
        prepare: |main| interpreted(main, &[]),
        ..DEVELOPMENT
    },
    Route {
        name: "release-interpreter",
        prepare: |main| interpreted(main, &["--release"]),
        most_programs: 20,
        ..DEVELOPMENT
    },
    Route {
        name: "aarch64",
        prepare: |main| emulated(main, &[]),
        is_available: aarch64::can_run,
        most_programs: 60,
    },
    Route {
        name: "aarch64-release",
        prepare: |main| emulated(main, &["--release", "--check-allocation"]),
        is_available: aarch64::can_run,
        most_programs: 100,
    },
    Route {
        name: "wasm",
        prepare: |main| through(main, Stage::Wasm, false),
        is_available: || Stage::installed().contains(&Stage::Wasm),
        most_programs: 40,
    },
    Route {
        name: "wasm-release",
        prepare: |main| through(main, Stage::Wasm, true),
        is_available: || Stage::installed().contains(&Stage::Wasm),
        most_programs: 40,
    },
    Route {
        name: "c",
        prepare: |main| through(main, Stage::C, false),
        is_available: || Stage::installed().contains(&Stage::C),
        most_programs: 20,
    },
    Route {
        name: "c-release",
        prepare: |main| through(main, Stage::C, true),
        is_available: || Stage::installed().contains(&Stage::C),
        most_programs: 20,
    },
    Route {
        name: "llvm",
        prepare: |main| through(main, Stage::Llvm, false),
        is_available: || Stage::installed().contains(&Stage::Llvm),
        most_programs: 20,
    },
    Route {
        name: "llvm-release",
        prepare: |main| through(main, Stage::Llvm, true),
        is_available: || Stage::installed().contains(&Stage::Llvm),
        most_programs: 20,
    },
    Route {
        name: "rust",
        prepare: |main| through(main, Stage::Rust, false),
        is_available: || Stage::installed().contains(&Stage::Rust),
        most_programs: 20,
    },
    Route {
        name: "rust-release",
        prepare: |main| through(main, Stage::Rust, true),
        is_available: || Stage::installed().contains(&Stage::Rust),
        most_programs: 20,
    },
];

/// Only programs in the core subset take these.
pub const SEED_ROUTES: &[Route] = &[
    Route {
        name: "seed-c",
        prepare: |main| {
            let program = main.with_file_name("program-of-seed");
            succeed(seed_build(main).arg("-o").arg(&program));
            Box::new(move |seed| given_seed(command(&program), seed))
        },
        ..DEVELOPMENT
    },
    Route {
        name: "seed-interpreter",
        prepare: |main| {
            let main = main.to_path_buf();
            Box::new(move |seed| seed_on("interpret", &alone(&main, seed)))
        },
        most_programs: 20,
        ..DEVELOPMENT
    },
    Route {
        name: "seed-ir",
        prepare: |main| {
            let saved = main.with_extension("ir");
            succeed(seed_on("emit ir", main).arg("-o").arg(&saved));
            built(&saved, &[])
        },
        ..DEVELOPMENT
    },
];

pub fn build(main: &Path, flags: &[&str]) -> PathBuf {
    let program = main.with_file_name(format!("program{}", flags.concat()));
    succeed(
        command(osier())
            .arg("build")
            .arg(main)
            .args(flags)
            .arg("-o")
            .arg(&program),
    );
    program
}

pub fn built(main: &Path, flags: &[&str]) -> Runner {
    let program = build(main, flags);
    Box::new(move |seed| given_seed(command(&program), seed))
}

fn emulated(main: &Path, flags: &[&str]) -> Runner {
    let program = build(main, &[&aarch64::TARGET, flags].concat());
    Box::new(move |seed| given_seed(aarch64::command(&program), seed))
}

fn through(main: &Path, stage: Stage, is_release: bool) -> Runner {
    let folder = main.with_file_name(format!("{}-{is_release}", stage.name()));
    std::fs::create_dir_all(&folder).unwrap();
    let model = stage.build(main, Variant::numbered(is_release.into()), &folder);
    Box::new(move |seed| given_seed(same_command(&model), seed))
}

/// A program that is loaded for each run is loaded alone.
fn alone(main: &Path, seed: u64) -> PathBuf {
    let alone = main.with_file_name(format!("alone{seed}.osr"));
    let text = format!("use seed{seed};\nfn main() {{ seed{seed}.run(); }}\n");
    std::fs::write(&alone, text).unwrap();
    alone
}

fn interpreted(main: &Path, flags: &'static [&'static str]) -> Runner {
    let main = main.to_path_buf();
    Box::new(move |seed| {
        let mut interpreter = command(osier());
        interpreter
            .arg("interpret")
            .arg(alone(&main, seed))
            .args(flags);
        interpreter
    })
}

/// The bundle's one argument is the seed.
pub fn given_seed(mut bundle: Command, seed: u64) -> Command {
    bundle.arg(seed.to_string());
    bundle
}
