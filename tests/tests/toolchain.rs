//! What the compiler promises as a program: it stands alone, and it harms no file.

use osier_tests::{Outcome, command, folder_with, osier, osier_in, root, succeed};
use pretty_assertions::assert_eq;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

const HELLO: &str = "fn main() { println(\"hello\"); }\n";

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_lone_copy_runs_programs_and_rebuilds_itself() {
    let folder = folder_with(&[("hello.osr", HELLO)]);
    let copy = folder.path().join("osier");
    // A copy made by this process could still be open in another test's child when it is run.
    succeed(command("cp").arg(osier()).arg(&copy));
    let alone = || {
        let mut alone = Command::new(&copy);
        alone.env_clear().env("PATH", "").current_dir(&folder);
        alone
    };
    assert_eq!("hello\n", succeed(alone().args(["run", "hello.osr"])));
    let source = root().join("selfhost/main.osr");
    succeed(
        alone()
            .arg("build")
            .arg(source)
            .args(["--release", "-o", "again"]),
    );
    let again = fs::read(folder.path().join("again")).unwrap();
    assert!(again == fs::read(&copy).unwrap(), "the bytes differ");
}

#[test]
fn bad_source_is_located_and_leaves_the_earlier_output() {
    let bad = [
        ("fn main() {\n    let x = ;\n}\n", "main.osr:2:13"),
        ("fn main() {\n    let x: bool = 1;\n}\n", "main.osr:2:19"),
        ("fn main() {\n    let x = \"open;\n}\n", "main.osr:2:13"),
    ];
    for (text, position) in bad {
        let folder = folder_with(&[("main.osr", text), ("out", "earlier")]);
        let errors = osier_in(folder.path(), "build main.osr -o out")
            .expect_status(1)
            .stderr;
        assert!(errors.contains(position), "{errors}");
        assert_eq!(
            "earlier",
            fs::read_to_string(folder.path().join("out")).unwrap()
        );
        assert_eq!(["main.osr", "out"], names_in(folder.path())[..]);
    }
}

#[test]
fn an_input_is_refused_as_the_output_by_any_name() {
    let (main, module) = (
        "use words;\nfn main() { words.greet(); }\n",
        "pub fn greet() {}\n",
    );
    let folder = folder_with(&[("main.osr", main), ("words.osr", module)]);
    let path = |name: &str| folder.path().join(name);
    symlink("main.osr", path("soft")).unwrap();
    fs::hard_link(path("words.osr"), path("hard")).unwrap();
    let std = root().join("stdlib");
    for output in ["main.osr", "./main.osr", "words.osr", "soft", "hard"] {
        let mut seed = command(osier_tests::seed());
        seed.args(["emit", "c", "main.osr", "-o", output, "--std"])
            .arg(&std);
        let outcomes = [
            osier_in(folder.path(), &format!("build main.osr -o {output}")),
            osier_in(folder.path(), &format!("lower main.osr -o {output}")),
            Outcome::of(seed.current_dir(&folder)),
        ];
        for outcome in outcomes {
            assert!(
                matches!(outcome.status, Some(1 | 2)),
                "-o {output}: {outcome:?}"
            );
            assert!(outcome.stderr.contains(output), "{outcome:?}");
        }
        assert_eq!(main, fs::read_to_string(path("main.osr")).unwrap());
        assert_eq!(module, fs::read_to_string(path("words.osr")).unwrap());
    }
}

#[test]
fn source_may_have_a_mark_a_shebang_and_crlf() {
    let text = "\u{feff}#!/usr/bin/env osier\r\nfn main() {\r\n\tprint(\"a\r\nb\");\r\n}\r\n";
    let folder = folder_with(&[("main.osr", text)]);
    assert_eq!(
        "a\nb",
        osier_in(folder.path(), "run main.osr")
            .expect_status(0)
            .stdout
    );
    let mut seed = command(osier_tests::seed());
    seed.args(["interpret", "main.osr", "--std"])
        .arg(root().join("stdlib"));
    assert_eq!("a\nb", succeed(seed.current_dir(&folder)));
}
