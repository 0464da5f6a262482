//! Neither the number of threads nor the order of their jobs shows in anything that the compiler writes.

use osier_tests::{Outcome, command, compiler, osier, root, scratch, succeed};
use pretty_assertions::assert_eq;
use std::fmt::Write;
use std::fs;

const JOBS: [&str; 4] = ["1", "1 --shuffle 4", "3 --shuffle 2", "8"];

#[test]
fn the_compiler_is_the_same_bytes_for_any_number_of_jobs() {
    let folder = scratch();
    let output = folder.path().join("osier");
    for mode in [&[][..], &["--release"]] {
        let built = JOBS.map(|jobs| {
            let mut build = command(osier());
            build.args(["build", "selfhost/main.osr", "--jobs"]);
            build.args(jobs.split(' ')).arg("-o");
            succeed(build.arg(&output).args(mode).current_dir(root()));
            fs::read(&output).unwrap()
        });
        assert!(built.iter().all(|bytes| *bytes == built[0]), "{mode:?}");
    }
}

#[test]
fn every_output_is_the_same_in_any_order_of_work() {
    let folder = scratch();
    let output = folder.path().join("output");
    for words in [
        "build --debug-info",
        "build --profile-blocks",
        "build --link c",
        "build --target aarch64-linux --release",
        "build --target wasm32-wasi --release",
        "lower --release",
        "emit lib",
        "emit c",
        "emit llvm",
    ] {
        let written = JOBS.map(|jobs| {
            let line = format!("{words} examples/lisp.osr --jobs {jobs} -o");
            succeed(compiler(root(), &line).arg(&output));
            fs::read(&output).unwrap()
        });
        assert!(written.iter().all(|bytes| *bytes == written[0]), "{words}");
    }
}

/// Every function demands the same few things, so that workers race for them.
fn contended_program(declarations: &str) -> String {
    let mut source = format!("{declarations}\nfn twice[T: Copy](x: T) -> (T, T) {{ (x, x) }}\n");
    let mut calls = String::new();
    for index in 0..1000 {
        let body = format!("twice([A; {}]).1[0] + (|| C)()", index % 40 + 1);
        writeln!(source, "fn f{index}() -> int {{ {body} }}").unwrap();
        writeln!(calls, "sum += f{index}();").unwrap();
    }
    source + &format!("fn main() {{ let mut sum = 0; {calls} println(f\"{{sum}}\"); }}")
}

fn run_with_each_count(source: &str, status: i32) -> [Outcome; 4] {
    let folder = scratch();
    let file = folder.path().join("main.osr");
    fs::write(&file, source).unwrap();
    JOBS.map(|jobs| {
        Outcome::of(
            command(osier())
                .arg("run")
                .arg(&file)
                .arg("--jobs")
                .args(jobs.split(' ')),
        )
        .expect_status(status)
    })
}

#[test]
fn racing_demands_are_not_taken_for_cycles() {
    let constants = "const A: int = slow(); const C: int = A + 1;
        fn slow() -> int { let mut n = 0; for i in 0..200_000 { n += i % 2; } n }";
    for outcome in run_with_each_count(&contended_program(constants), 0) {
        assert_eq!(outcome.stdout, "200001000\n");
    }
}

#[test]
fn a_cycle_is_reported_alike_for_any_number_of_jobs() {
    let constants = "const A: int = B; const B: int = C; const C: int = A;";
    let outcomes = run_with_each_count(&contended_program(constants), 1);
    assert!(outcomes[0].stderr.contains("A -> B -> C -> A"));
    for outcome in &outcomes {
        assert_eq!(outcome.stderr, outcomes[0].stderr);
    }
}

#[test]
fn errors_of_comptime_are_reported_alike_for_any_number_of_jobs() {
    let constants = "const A: int = fail(1); const C: int = fail(2); const D: int = true;
        fn fail(n: int) -> int { panic(f\"number {n}\") }";
    let outcomes = run_with_each_count(&contended_program(constants), 1);
    assert!(outcomes[0].stderr.contains("number "));
    for outcome in &outcomes {
        assert_eq!(outcome.stderr, outcomes[0].stderr);
    }
}
