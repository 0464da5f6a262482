//! What xtask refuses before it builds anything, and what `memory --from` records.

use osier_bootstrap::{ensure, hash};
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

fn xtask(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(arguments);
    command
}

#[track_caller]
fn assert_refused(command: &mut Command, expected: &str) {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert!(message.contains(expected), "{message}");
    assert_eq!((status.code(), stdout.len()), (Some(1), 0));
}

#[test]
fn what_is_missing_is_named_at_once() {
    let mut without_compilers = xtask(&["bootstrap"]);
    assert_refused(
        without_compilers.env("PATH", "").env_remove("CC"),
        "--via interpreter",
    );
    assert_refused(
        xtask(&["bootstrap"]).env("CC", "absent-cc"),
        "`absent-cc` was not found",
    );
    assert_refused(
        &mut xtask(&["verify", "--against", "absent"]),
        "absent: No such file",
    );
    assert_refused(
        &mut xtask(&["memory", "--from", "./absent"]),
        "cannot run ./absent",
    );
}

#[test]
fn an_earlier_compiler_is_measured_with_its_hashes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let stages = ensure(root).unwrap();
    let output = xtask(&["memory", "--quick", "--from"])
        .arg(&stages.stage1)
        .output()
        .unwrap();
    let shown = String::from_utf8(output.stdout).unwrap();
    assert!(
        shown.contains("previous-release") && !shown.contains("stage2-to-stage3"),
        "{shown}"
    );
    let recorded = fs::read_to_string(root.join("target/bootstrap/memory.json")).unwrap();
    let compiler = hash::file(&stages.stage1).unwrap();
    assert!(recorded.contains(&format!(r#""compiler_sha256": "{compiler}""#)));
    assert!(recorded.contains(&format!(r#""output_sha256": "{}""#, stages.fixed_point)));
}
