//! Every code has an explanation, whose example gives that code and no other.

use osier_tests::{Outcome, command, osier, root, scratch, succeed};
use pretty_assertions::assert_eq;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;

/// Each code with its title, as `osier explain` lists them.
fn index() -> Vec<(String, String)> {
    let listing = succeed(command(osier()).arg("explain"));
    let entries = listing
        .lines()
        .map(|line| line.split_once(": ").expect("a code and a title"));
    entries
        .map(|(code, title)| (code.into(), title.into()))
        .collect()
}

/// The files of an entry's indented example. A comment that is only a path starts the next one.
fn example(code: &str) -> Vec<(String, String)> {
    let text = succeed(command(osier()).args(["explain", code]));
    let mut files = Vec::<(String, String)>::new();
    for line in text.lines().skip_while(|line| !line.starts_with("    ")) {
        let line = line.trim_start_matches("    ");
        match line.strip_prefix("// ") {
            Some(path) => files.push((path.into(), String::new())),
            None if files.is_empty() => files.push(("main.osr".into(), format!("{line}\n"))),
            None => files.last_mut().expect("a file").1 += &format!("{line}\n"),
        }
    }
    files
}

fn latin1(text: &str) -> Vec<u8> {
    text.replace("\\xe9", "é")
        .chars()
        .map(|each| each as u8)
        .collect()
}

#[test]
fn each_example_gives_its_code() {
    for (code, _) in index() {
        let (folder, files) = (scratch(), example(&code));
        for (name, text) in &files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().expect("a folder")).expect("a new folder");
            fs::write(path, latin1(text)).expect("a new file");
        }
        let (name, text) = &files[0];
        let mut compile = command(osier());
        compile
            .current_dir(folder.path())
            .args(["--message-format", "json"]);
        compile.arg(if text.contains("fn main") {
            "build"
        } else {
            "check"
        });
        compile.args(
            text.contains("--target wasm32-wasi")
                .then_some("--target=wasm32-wasi"),
        );
        compile.args((files.len() == 1).then_some(name));
        let outcome = Outcome::of(&mut compile).expect_status(code.starts_with('E').into());

        let reports: Vec<Value> = (outcome.stderr.lines())
            .map(|line| serde_json::from_str(line).expect("JSON"))
            .collect();
        let values = |pointer: &str| -> BTreeSet<String> {
            let values = reports.iter().map(|report| report.pointer(pointer));
            values
                .map(|value| value.expect("a member").to_string())
                .collect()
        };
        assert_eq!(
            values("/code"),
            [format!("{code:?}")].into(),
            "{}",
            outcome.stderr
        );
        if files.len() == 1 {
            let marked = text
                .lines()
                .zip(1..)
                .filter(|(line, _)| line.ends_with("// ERROR") || line.ends_with("// WARNING"));
            assert_eq!(
                values("/marks/0/line"),
                marked.map(|(_, number)| format!("{number}")).collect(),
                "{code}"
            );
        }
    }
}

#[test]
fn every_code_is_explained_and_listed() {
    let source =
        fs::read_to_string(root().join("selfhost/support/diagnostics.osr")).expect("the codes");
    let numbers = source.lines().filter_map(|line| {
        line.strip_suffix(',')?
            .split_once(" = ")?
            .1
            .parse::<u32>()
            .ok()
    });
    let explained: Vec<u32> = index()
        .iter()
        .map(|(code, _)| code[1..].parse().expect("a number"))
        .collect();
    assert_eq!(numbers.collect::<Vec<_>>(), explained);

    let page = fs::read_to_string(root().join("docs/errors.md")).expect("the page");
    for (code, title) in index() {
        assert!(
            page.contains(&format!("| {code} | {title} |")),
            "docs/errors.md lacks {code}"
        );
    }
}

#[test]
fn a_code_may_be_typed_loosely() {
    let full = succeed(command(osier()).args(["explain", "E0301"]));
    assert_eq!(succeed(command(osier()).args(["explain", "301"])), full);
    let unknown = Outcome::of(command(osier()).args(["explain", "E9999"])).expect_status(1);
    assert!(unknown.stderr.contains("there is no code `E9999`"));
}
