//! Compares each phase's text with the `.snap` file that keeps it.

use crate::case::Case;
use osier_tests::{Outcome, command, osier};
use pretty_assertions::assert_eq;
use std::fs;

pub fn compare(case: &Case) {
    let mut kept = ["tokens", "ast", "stderr", "ir"]
        .map(|phase| (phase, case.beside(&format!("{phase}.snap"))))
        .to_vec();
    kept.retain(|(_, path)| path.exists());
    assert!(!kept.is_empty(), "there is no `.snap` file");
    for (phase, path) in kept {
        let text = text_of(case, phase);
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&path, &text).expect("a writable snapshot");
        }
        assert_eq!(
            fs::read_to_string(&path).expect("a readable snapshot"),
            text,
            "{} differs; `UPDATE_SNAPSHOTS=1 cargo test --test programs snapshots` rewrites it",
            path.display()
        );
    }
}

fn text_of(case: &Case, phase: &str) -> String {
    // A relative path keeps the checkout's place out of the diagnostics.
    let run = |words: &[&str]| {
        let mut osier = command(osier());
        osier.current_dir(case.main.parent().expect("a folder"));
        Outcome::of(osier.args(words).args(case.main.file_name()))
    };
    match phase {
        "stderr" => {
            let outcome = run(&["check"]);
            assert!(matches!(outcome.status, Some(0 | 1)), "{outcome:?}");
            outcome.stderr
        }
        "ir" => own_functions(&run(&["lower"]).expect_status(0).stdout),
        _ => run(&["emit", phase]).expect_status(0).stdout,
    }
}

/// Leaves out `std`'s functions, and the numbers of files, which depend on how much of `std` is reached.
fn own_functions(ir: &str) -> String {
    let (mut kept, mut is_own) = (String::new(), false);
    for line in ir.lines() {
        is_own |= line.starts_with("fn ") && !line.contains(" library ");
        if is_own {
            let position = line.rsplit_once(" !").and_then(|(instruction, position)| {
                Some(format!("{instruction} !{}", position.split_once(':')?.1))
            });
            kept += position.as_deref().unwrap_or(line);
            kept += "\n";
        }
        is_own &= line != "}";
    }
    kept
}
