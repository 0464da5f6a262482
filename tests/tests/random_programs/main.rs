//! Random programs must behave alike however they are run.
//!
//! `RANDOM_PROGRAMS=5000..9000` runs those seeds in place of the quick slice.

mod generator;
mod vector_loops;

use osier_tests::aarch64;
use pretty_assertions::assert_eq;
use std::path::Path;
use std::process::Command;

/// The exit status, the output, and a panic's message and position.
#[derive(Debug, PartialEq)]
struct Behaviour(Option<i32>, String, Vec<String>);

fn observe(command: &mut Command) -> Behaviour {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    let panic = errors
        .lines()
        .skip_while(|line| !line.starts_with("panic"))
        .take(2)
        .map(String::from)
        .collect();
    Behaviour(
        output.status.code(),
        String::from_utf8_lossy(&output.stdout).into(),
        panic,
    )
}

fn built(source: &Path, flags: &[&str]) -> Behaviour {
    let program = source.with_extension("");
    let build = Command::new(osier_tests::osier())
        .arg("build")
        .arg(source)
        .args(flags)
        .arg("-o")
        .arg(&program)
        .output()
        .unwrap();
    assert!(
        build.status.success(),
        "{} {flags:?}: {}",
        source.display(),
        String::from_utf8_lossy(&build.stderr)
    );
    match flags.starts_with(&aarch64::TARGET) {
        true => observe(&mut aarch64::command(program)),
        false => observe(&mut Command::new(program)),
    }
}

#[test]
fn the_interpreter_and_both_builds_agree() {
    let seeds = std::env::var("RANDOM_PROGRAMS").unwrap_or("0..150".into());
    let (first, end) = seeds.split_once("..").expect("a range of seeds");
    let (mut finished, mut panicked) = (0, 0);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        // A failure leaves its program behind.
        let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random_{seed}.osr"));
        std::fs::write(&source, generator::generate(seed)).unwrap();
        let development = built(&source, &[]);
        assert_eq!(
            development,
            built(&source, &["--release"]),
            "{}",
            source.display()
        );
        if aarch64::can_run() {
            // One seed in three is a development build.
            let mode: &[&str] = if seed % 3 == 0 { &[] } else { &["--release"] };
            let emulated = built(&source, &[&aarch64::TARGET, mode].concat());
            assert_eq!(development, emulated, "{} on AArch64", source.display());
        }
        let mut interpret = Command::new(osier_tests::osier());
        let interpreted = observe(interpret.arg("interpret").arg(&source));
        assert_eq!(development, interpreted, "{}", source.display());
        match development.0 {
            Some(0) => finished += 1,
            Some(101) => panicked += 1,
            status => panic!("{} ended with {status:?}", source.display()),
        }
        std::fs::remove_file(source.with_extension("")).unwrap();
        std::fs::remove_file(source).unwrap();
    }
    println!("{finished} programs finished and {panicked} panicked");
    assert!(
        finished > 0 && panicked > 0,
        "the programs are all of one kind"
    );
}
