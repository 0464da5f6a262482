//! `std` against published suites of cases, which lie beside the repository in `../shared`.

use osier_tests::{Outcome, command, files_under, root, shared_program, succeed};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// The files with this extension in a folder of cases, or none if it is absent.
fn suite(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = root().join("../shared/conformance").join(folder);
    if !folder.is_dir() {
        eprintln!("skipped: there is no {}", folder.display());
        return Vec::new();
    }
    let files = files_under(&folder, extension);
    assert!(!files.is_empty());
    Vec::from_iter(files)
}

fn task(name: &str) -> Command {
    static TASKS: LazyLock<PathBuf> =
        LazyLock::new(|| shared_program("tests/drivers/std/tasks.osr", &[]));
    let mut task = command(&*TASKS);
    task.arg(name);
    task
}

#[test]
fn json_conforms() {
    for file in ["json/jsontestsuite", "json/jsonchecker"]
        .map(|folder| suite(folder, "json"))
        .concat()
    {
        let must_fail = file
            .file_name()
            .unwrap()
            .as_encoded_bytes()
            .starts_with(b"fail");
        let outcome = Outcome::of(task("json").arg(&file));
        assert_eq!(
            outcome.status,
            Some(must_fail.into()),
            "{file:?}: {}",
            outcome.stderr
        );
    }
}

#[test]
fn floats_conform() {
    for file in suite("floats", "txt") {
        let cases = fs::read_to_string(&file).unwrap().lines().count();
        assert_eq!(succeed(task("floats").arg(&file)).lines().count(), cases);
    }
}

#[test]
fn digests_conform() {
    for file in suite("sha256", "rsp") {
        let cases = fs::read_to_string(&file).unwrap().matches("MD = ").count();
        assert_eq!(succeed(task("sha256").arg(&file)).lines().count(), cases);
    }
}

/// One spelling for each date or time: capitals, `Z`, and no zeros at the end of a fraction.
fn plain_moment(text: &str) -> String {
    let text = text.to_uppercase().replace(' ', "T").replace("+00:00", "Z");
    let Some((whole, rest)) = text.split_once('.') else {
        return text;
    };
    let zone = rest.trim_start_matches(|next: char| next.is_ascii_digit());
    let fraction = format!(".{}", &rest[..rest.len() - zone.len()]);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{whole}{fraction}{zone}")
}

/// Rewrites floats, dates and times so that equal values are equal texts.
fn normalise(value: &mut Value) {
    if let (Some(kind), Some(text)) = (value["type"].as_str(), value["value"].as_str()) {
        value["value"] = match kind {
            "float" => format!("{:?}", text.parse::<f64>().unwrap()).into(),
            "datetime" | "datetime-local" | "time-local" => plain_moment(text).into(),
            _ => text.into(),
        };
    } else if let Some(members) = value.as_object_mut() {
        members.values_mut().for_each(normalise);
    } else if let Some(elements) = value.as_array_mut() {
        elements.iter_mut().for_each(normalise);
    }
}

fn tree(json: &str) -> Value {
    let mut value = serde_json::from_str(json).unwrap();
    normalise(&mut value);
    value
}

#[test]
fn toml_conforms() {
    let reader = shared_program("tests/drivers/toml_to_json.osr", &[]);
    let mut wrong = Vec::new();
    for path in suite("toml/valid", "toml") {
        let read = Outcome::of(command(&reader).arg(&path));
        let expected = fs::read_to_string(path.with_extension("json")).unwrap();
        if read.status != Some(0) || tree(&read.stdout) != tree(&expected) {
            wrong.push(format!(
                "{}: {}{}",
                path.display(),
                read.stdout,
                read.stderr
            ));
        }
    }
    for path in suite("toml/invalid", "toml") {
        let read = Outcome::of(command(&reader).arg(&path));
        if read.status != Some(1) {
            wrong.push(format!(
                "{} is not refused: {}",
                path.display(),
                read.stderr
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
