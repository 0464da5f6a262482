//! `osier test`, builds from saved IR, and the options that every command takes.

use osier_tests::{command, folder_with, osier, osier_in, root, scratch, succeed};
use pretty_assertions::assert_eq;
use std::fs;

const TESTS: &str = r#"
test "passes" { println("hidden"); assert 1 + 1 == 2; }
test "fails" { println("shown"); let two = 2; assert two + two == 5; }
test "passes too" {}
"#;

#[test]
fn one_panic_fails_one_test() {
    let folder = folder_with(&[("sums.osr", TESTS)]);
    let outcome = osier_in(folder.path(), "test sums.osr --jobs 3");
    let report = outcome.expect_status(1).stdout;
    let verdicts = "test sums: passes ... ok\ntest sums: fails ... FAILED\n\
                    test sums: passes too ... ok\n";
    assert!(report.starts_with(verdicts), "{report}");
    for part in ["shown", "left: 4", "right: 5", "sums.osr:3"] {
        assert!(report.contains(part), "no `{part}` in:\n{report}");
    }
    assert!(!report.contains("hidden") && report.ends_with("2 passed, 1 failed\n"));
}

/// A busy machine may stop a test before it has printed, and is then given longer.
#[test]
fn each_test_that_hangs_is_stopped() {
    let source = r#"test "hangs" { println("last words"); loop {} } test "too" { loop {} }"#;
    let folder = folder_with(&[("stuck.osr", source)]);
    let keeps_last_words = [1, 5, 25].into_iter().any(|seconds| {
        let words = format!("test stuck.osr --timeout {seconds} --jobs 1");
        let report = osier_in(folder.path(), &words).expect_status(1).stdout;
        let stopped = report.matches(&format!("than {seconds} s")).count();
        assert_eq!(stopped, 2, "{report}");
        assert!(report.ends_with("0 passed, 2 failed\n"), "{report}");
        report.contains("last words")
    });
    assert!(keeps_last_words);
}

#[test]
fn running_tests_have_no_file_for_an_interrupt_to_leave() {
    let source = "use std.{env, fs};\n\
                  test \"looks\" { assert fs.read_dir(&env.temp_dir()).unwrap().len() == 0; }";
    let (folder, temporary) = (folder_with(&[("looks.osr", source)]), scratch());
    let report = succeed(
        command(osier())
            .args(["test", "looks.osr"])
            .env("TMPDIR", temporary.path())
            .current_dir(folder.path()),
    );
    assert!(report.ends_with("1 passed, 0 failed\n"), "{report}");
}

#[test]
fn a_question_mark_fails_its_test() {
    let source = "test \"passes\" { assert \"7\".parse[int]()? == Some(7)?; }\n\
                  test \"error\" { \"x\".parse[int]().context(\"reading\")?; }\n\
                  test \"none\" { \"\".chars().next()?; }";
    let folder = folder_with(&[("tries.osr", source)]);
    let report = osier_in(folder.path(), "test tries.osr")
        .expect_status(1)
        .stdout;
    for part in ["met an error: reading", "tries.osr:2:", "met `None`"] {
        assert!(report.contains(part), "{report}");
    }
    assert!(report.ends_with("1 passed, 2 failed\n"), "{report}");
}

#[test]
fn a_filter_chooses_tests_by_name() {
    let folder = folder_with(&[("sums.osr", TESTS)]);
    let report = osier_in(folder.path(), "test sums.osr passes").expect_status(0);
    assert!(
        report
            .stdout
            .ends_with("2 passed, 0 failed, 1 filtered out\n")
    );
}

#[test]
fn the_compiler_and_std_pass_their_own_tests() {
    for words in ["test selfhost --std stdlib", "test stdlib --std stdlib"] {
        let report = osier_in(root(), words);
        assert_eq!(report.status, Some(0), "{}{}", report.stdout, report.stderr);
        assert!(report.stdout.contains("... ok"));
    }
}

#[test]
fn saved_ir_alone_builds_the_same_program() {
    let folder = scratch();
    for name in ["traits_and_generics", "core/results_and_errors"] {
        let source = root().join(format!("tests/run/{name}.osr"));
        let saved = folder.path().join("saved.ir");
        succeed(
            command(osier())
                .arg("lower")
                .arg(&source)
                .arg("-o")
                .arg(saved),
        );
        let expected = fs::read_to_string(source.with_extension("out")).unwrap();
        for words in ["run saved.ir", "run saved.ir --release"] {
            assert_eq!(
                osier_in(folder.path(), words).expect_status(0).stdout,
                expected
            );
        }
    }
}

#[test]
fn a_fault_in_saved_ir_keeps_its_output_and_its_position() {
    let text =
        "fn deep(n: int) -> int { deep(n + 1) + 1 }\nfn main() { println(\"before\"); deep(0); }";
    let folder = folder_with(&[("deep.osr", text)]);
    osier_in(folder.path(), "lower deep.osr -o deep.ir").expect_status(0);
    let outcome = osier_in(folder.path(), "run deep.ir").expect_status(101);
    assert_eq!(outcome.stdout, "before\n");
    assert!(outcome.stderr.contains("stack overflow") && outcome.stderr.contains("deep.osr:1"));
}

#[test]
fn an_unknown_import_is_named() {
    let folder = folder_with(&[("a.osr", "fn main() { println(\"a\"); }")]);
    let saved = osier_in(folder.path(), "lower a.osr").stdout;
    fs::write(
        folder.path().join("a.ir"),
        saved.replace("host.write", "host.sing"),
    )
    .unwrap();
    let errors = osier_in(folder.path(), "build a.ir")
        .expect_status(1)
        .stderr;
    assert!(errors.contains("no import `host.sing`"), "{errors}");
}

#[test]
fn json_has_one_diagnostic_a_line_and_warnings_do_not_fail() {
    let folder = folder_with(&[("a.osr", "use std.fs;\nfn main() { let unused = 1; }")]);
    let outcome = osier_in(folder.path(), "check a.osr --message-format=json").expect_status(0);
    assert_eq!(outcome.stderr.lines().count(), 2);
    for line in outcome.stderr.lines() {
        serde_json::from_str::<serde_json::Value>(line).unwrap();
    }
}

#[test]
fn an_error_with_no_place_is_json_too() {
    let outcome = osier_in(scratch().path(), "check absent.osr --message-format json");
    let error: serde_json::Value = serde_json::from_str(&outcome.expect_status(1).stderr).unwrap();
    assert!(error["message"].as_str().unwrap().contains("absent.osr"));
    assert_eq!(error["marks"], serde_json::json!([]));
}

#[test]
fn a_wrong_call_exits_with_two_and_says_why() {
    let folder = scratch();
    for (words, why) in [
        ("biuld", "did you mean `build`?"),
        ("build a.osr --relase", "did you mean `--release`?"),
        ("build", "no osier.toml"),
        ("build a.osr --safety off", "`checked` or `unchecked`"),
        ("build a.osr --release=no", "takes no value"),
        ("check a.osr b.osr", "unexpected `b.osr`"),
    ] {
        let errors = osier_in(folder.path(), words).expect_status(2).stderr;
        assert!(errors.contains(why), "{errors}");
    }
}

#[test]
fn a_constant_unsigned_index_is_not_called_negative() {
    let folder = folder_with(&[("main.osr", "fn main() { let _ = [1, 2][u64.MAX]; }")]);
    let outcome = osier_in(folder.path(), "check main.osr").expect_status(1);
    assert!(outcome.stderr.contains("index past the largest `int`"));
}
