//! What is rebuilt, and what survives a failure.

use crate::assert_fails;
use crate::toy::Toy;
use osier_bootstrap::{Route, hash, process};
use pretty_assertions::assert_eq;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::thread;

#[test]
fn unchanged_stages_are_not_rebuilt() {
    let toy = Toy::new();
    toy.write("selfhost/osier.toml", "");
    let stages = toy.bootstrap(&toy.cc()).unwrap();
    assert_eq!(
        stages.stage3,
        toy.root
            .canonicalize()
            .unwrap()
            .join("target/bootstrap/stage3/osier")
    );
    assert_eq!(
        stages.fixed_point,
        hash::file(&toy.root.join("selfhost/main.osr")).unwrap()
    );
    assert_eq!(toy.runs(), "stage1 stage1 main");
    toy.write("stdlib/io.osr", "fn print() {}\n");
    toy.write("stdlib/.io.osr.swp", "an editor's");
    toy.write("selfhost/target/osier", "from `osier build selfhost`");
    toy.bootstrap(&toy.cc()).unwrap();
    assert_eq!(toy.runs(), "");
    toy.write("stdlib/target/module.osr", "");
    toy.bootstrap(&toy.cc()).unwrap();
    assert_eq!(toy.runs(), "stage1 stage1 main");
}

#[test]
fn an_edit_is_seen_though_size_and_time_stay_the_same() {
    let toy = Toy::new();
    toy.bootstrap(&Route::Interpreter).unwrap();
    let path = toy.root.join("stdlib/io.osr");
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    toy.write("stdlib/io.osr", "fn write() {}\n");
    File::open(&path).unwrap().set_modified(modified).unwrap();
    toy.bootstrap(&Route::Interpreter).unwrap();
    fs::rename(&path, path.with_file_name("fs.osr")).unwrap();
    toy.bootstrap(&Route::Interpreter).unwrap();
    assert_eq!(toy.runs(), "stage1 main stage1 main stage1 main");
}

#[test]
fn a_new_c_compiler_or_seed_is_used() {
    let toy = Toy::new();
    toy.bootstrap(&toy.cc()).unwrap();
    assert_fails(
        toy.bootstrap(&Route::C(toy.program("cc", "echo new cc >&2; exit 1"))),
        "new cc",
    );
    toy.program("seed", "echo new seed >&2; exit 1");
    assert_fails(toy.bootstrap(&toy.cc()), "new seed");
}

#[test]
fn routes_share_all_that_follows_stage1() {
    let toy = Toy::new();
    toy.bootstrap(&toy.cc()).unwrap();
    toy.runs();
    toy.bootstrap(&Route::Interpreter).unwrap();
    assert_eq!(toy.runs(), "");
}

#[test]
fn a_damaged_stage_is_rebuilt() {
    let toy = Toy::new();
    let stages = toy.bootstrap(&Route::Interpreter).unwrap();
    toy.runs();
    fs::write(&stages.stage2, "#!/bin/sh\n").unwrap();
    toy.bootstrap(&Route::Interpreter).unwrap();
    assert_eq!(toy.runs(), "stage1");
    fs::set_permissions(&stages.stage3, fs::Permissions::from_mode(0o644)).unwrap();
    toy.bootstrap(&Route::Interpreter).unwrap();
    fs::write(stages.stage3.with_file_name("record"), "sources 12").unwrap();
    toy.bootstrap(&Route::Interpreter).unwrap();
    assert_eq!(toy.runs(), "main main");
}

#[test]
fn a_failed_step_leaves_nothing_that_is_taken_for_good() {
    let endings = [
        (
            "echo 'No space left on device' >&2; exit 1",
            "No space left",
        ),
        ("kill -9 $$", "stage0 was not built"),
        ("exit 0", "stage1 was not built"),
    ];
    for (ending, message) in endings {
        let toy = Toy::new();
        let once = toy.folder.path().join("once");
        let script = format!(
            r#"install "$1" "$2"
               if mkdir '{}' 2>/dev/null; then printf '#!/bin/sh\nexit 3' > "$2"; {ending}; fi"#,
            once.display()
        );
        let route = Route::C(toy.program("cc", &script));
        assert_fails(toy.bootstrap(&route), message);
        toy.bootstrap(&route).unwrap();
        assert_eq!(toy.runs(), "stage1 stage1 main");
    }
}

#[test]
fn an_edit_during_the_build_is_not_recorded() {
    let toy = Toy::new();
    let route = Route::C(toy.program("cc", r#"install "$1" "$2"; echo >> stdlib/io.osr"#));
    assert_fails(
        toy.bootstrap(&route),
        "the sources changed during the build",
    );
    assert!(toy.store().record("stage0").is_none());
}

#[test]
fn a_compiler_with_no_fixed_point_fails_every_time() {
    let toy = Toy::new();
    toy.write(
        "selfhost/main.osr",
        &toy.compiler("main", r#"echo >> "$out""#),
    );
    for _ in 0..2 {
        assert_fails(
            toy.bootstrap(&Route::Interpreter),
            "stage2 and stage3 differ",
        );
    }
}

#[test]
fn runs_at_once_build_each_stage_once() {
    let toy = Toy::new();
    toy.write("selfhost/stage1.osr", &toy.compiler("stage1", "sleep 0.2"));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| toy.bootstrap(&Route::Interpreter).unwrap());
        }
    });
    assert_eq!(toy.runs(), "stage1 main");
}

#[test]
fn a_missing_c_compiler_names_the_ways_out() {
    assert_fails(
        Route::through_c(Some("no-such-cc".as_ref())),
        "--via interpreter",
    );
}

#[test]
fn a_child_is_measured_whatever_it_prints() {
    let script = "text=$(head -c 40000000 /dev/zero | tr '\\0' x); seq 100000; seq 100000 >&2";
    let run = process::measure(Command::new("sh").args(["-c", script])).unwrap();
    assert!(run.peak_bytes > 40_000_000, "{}", run.peak_bytes);
    assert_eq!(
        (run.stdout.lines().count(), run.stderr.lines().count()),
        (100_000, 100_000)
    );
}
