//! Every public item of `std` says what it is, and every public function which effects it has.
//! `osier check` holds each function to what it says.

use std::fs;

use osier_tests::{files_under, root};
use regex_lite::Regex;

/// What the items of one formatted file lack, each as `line: complaint`.
fn complaints(source: &str) -> Vec<String> {
    let item = Regex::new(
        r#"^ *pub (unsafe |comptime |extern "\w+" )*(fn|struct|enum|trait|type|const|static) "#,
    )
    .unwrap();
    let method = Regex::new("^    (unsafe )?fn ").unwrap();
    let body = Regex::new(r"^ *pub (unsafe |comptime )*fn [^{]*").unwrap();
    let (mut found, mut offset) = (Vec::new(), 0);
    let (mut is_documented, mut in_public_trait) = (false, false);
    for (line, number) in source.split_inclusive('\n').zip(1..) {
        if !line.starts_with([' ', '\n']) {
            in_public_trait =
                line.starts_with("pub trait ") || line.starts_with("pub unsafe trait ");
        }
        if !is_documented && (item.is_match(line) || in_public_trait && method.is_match(line)) {
            found.push(format!("{number}: no `///` comment"));
        }
        if body.is_match(line)
            && !body
                .find(&source[offset..])
                .unwrap()
                .as_str()
                .contains(" uses ")
        {
            found.push(format!("{number}: no `uses` clause"));
        }
        let text = line.trim_start();
        is_documented = text.starts_with("///") || is_documented && text.starts_with('@');
        offset += line.len();
    }
    found
}

#[test]
fn every_public_item_is_documented_with_its_effects() {
    let mut all = Vec::new();
    let mut files = files_under(&root().join("stdlib"), "osr");
    // It is not for programs: it only supplies what `host` declares and describes.
    files.retain(|file| !file.starts_with(root().join("stdlib/sys")));
    assert!(files.len() > 100);
    for file in files {
        let found = complaints(&fs::read_to_string(&file).unwrap());
        all.extend(
            found
                .iter()
                .map(|complaint| format!("{}:{complaint}", file.display())),
        );
    }
    assert!(all.is_empty(), "\n{}", all.join("\n"));
}

#[test]
fn an_omission_is_noticed() {
    let source = "/// A.\n@inline\npub fn a() uses io {}\npub struct B;\n/// C.\npub trait C {\n    fn d();\n}\n/// E.\npub fn e(\n) {}\n";
    let expected = [
        "4: no `///` comment",
        "7: no `///` comment",
        "10: no `uses` clause",
    ];
    assert_eq!(complaints(source), expected);
}
