//! `std.toml` against the toml-test suite, which lies beside the repository in `../shared`.

use osier_tests::{Outcome, command, files_under, osier, root, scratch, succeed};
use serde_json::Value;
use std::fs;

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
fn the_conformance_suite_passes() {
    let suite = root().join("../shared/conformance/toml");
    if !suite.is_dir() {
        eprintln!("skipped: there is no {}", suite.display());
        return;
    }
    let folder = scratch();
    let reader = folder.path().join("reader");
    let source = root().join("tests/drivers/toml_to_json.osr");
    succeed(
        command(osier())
            .arg("build")
            .arg(source)
            .arg("-o")
            .arg(&reader),
    );

    let valid = files_under(&suite.join("valid"), "toml");
    let invalid = files_under(&suite.join("invalid"), "toml");
    assert!(!valid.is_empty() && !invalid.is_empty());
    let mut wrong = Vec::new();
    for path in valid {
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
    for path in invalid {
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
