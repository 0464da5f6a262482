//! Compiles and runs the Osier examples in the README and in `docs/`.
//!
//! An example is a block fenced as `osier`. If it has a `main` it runs, and an `output` block straight
//! after it is what it must print. Lines marked `// ERROR` or `// PANIC` must be the ones reported.
//! `osier file=NAME` is another file of the next example, and `osier fragment` is not compiled.
//! The tutorial has blocks to save, labelled `save=PATH`, and `console` blocks to type.

use osier_tests::{Outcome, Tree, folder_with, is_installed, marked_lines, osier_in, root};
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

struct Block {
    line: usize,
    label: String,
    text: String,
}

struct Example<'a> {
    line: usize,
    source: &'a str,
    other_files: Vec<(&'a str, &'a str)>,
    output: Option<&'a str>,
}

fn pages() -> BTreeSet<PathBuf> {
    let docs = fs::read_dir(root().join("docs")).expect("a docs folder");
    let paths = docs.map(|entry| entry.expect("an entry").path());
    let all = paths.chain([root().join("README.md")]);
    all.filter(|path| path.is_file() && path.extension().is_some_and(|extension| extension == "md"))
        .collect()
}

fn blocks(page: &str) -> Vec<Block> {
    let mut found = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((text, line)) = lines.next() {
        let label = text.trim().trim_start_matches('`');
        let fence = &text.trim()[..text.trim().len() - label.len()];
        if fence.len() >= 3 {
            let inside = lines.by_ref().take_while(|(text, _)| text.trim() != fence);
            let text = inside.map(|(text, _)| format!("{text}\n")).collect();
            found.push(Block {
                line,
                label: label.into(),
                text,
            });
        }
    }
    found
}

fn examples(blocks: &[Block]) -> Vec<Example<'_>> {
    let mut found = Vec::new();
    let mut other_files = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        if let Some(name) = block.label.strip_prefix("osier file=") {
            other_files.push((name, &*block.text));
        } else if block.label == "osier" {
            let output = blocks.get(index + 1).filter(|next| next.label == "output");
            found.push(Example {
                line: block.line,
                source: &block.text,
                other_files: std::mem::take(&mut other_files),
                output: output.map(|block| &*block.text),
            });
        }
    }
    found
}

fn require(holds: bool, complaint: &str, outcome: &Outcome) -> Result<(), String> {
    let Outcome {
        status,
        stdout,
        stderr,
    } = outcome;
    if holds {
        Ok(())
    } else {
        Err(format!("{complaint} (status {status:?})\n{stdout}{stderr}"))
    }
}

impl Example<'_> {
    fn marked(&self, marker: &str) -> BTreeSet<String> {
        marked_lines("main.osr", self.source, marker)
    }

    fn has_main(&self) -> bool {
        self.source.contains("fn main(")
    }

    fn verify(&self) -> Result<(), String> {
        let ending = if self.has_main() {
            ""
        } else {
            "fn main() {}\n"
        };
        let main = format!("{}{ending}", self.source);
        let folder = folder_with(&[&self.other_files[..], &[("main.osr", &main)]].concat());
        let osier = |verb: &str| osier_in(&folder, &format!("{verb} main.osr"));

        let errors = self.marked("// ERROR");
        let checked = osier("check");
        let as_marked = checked.status == Some(i32::from(!errors.is_empty()))
            && checked.reported_lines("error") == errors;
        require(as_marked, "the errors are not those marked", &checked)?;
        if !errors.is_empty() {
            return Ok(());
        }
        if self.source.lines().any(|line| line.starts_with("test \"")) {
            let tested = osier("test");
            require(tested.status == Some(0), "its tests fail", &tested)?;
        }
        let panics = self.marked("// PANIC");
        let ran = osier("run");
        let as_marked = ran.status == Some(if panics.is_empty() { 0 } else { 101 })
            && ran.reported_lines("panic") == panics;
        require(as_marked, "it does not end as marked", &ran)?;
        require(
            self.output.is_none_or(|output| output == ran.stdout),
            "it prints something else",
            &ran,
        )
    }
}

#[test]
fn examples_behave_as_shown() {
    let mut count = 0;
    let mut failures = Vec::new();
    for page in pages() {
        let blocks = blocks(&fs::read_to_string(&page).expect("a readable page"));
        for example in examples(&blocks) {
            count += 1;
            if let Err(complaint) = example.verify() {
                failures.push(format!("{}:{}: {complaint}", page.display(), example.line));
            }
        }
    }
    println!("{count} examples");
    assert!(count > 0, "no example was found");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Whether `text` is `pattern`, in which `...` stands for anything.
fn fits(pattern: &str, text: &str) -> bool {
    let parts: Vec<_> = pattern.split("...").map(regex_lite::escape).collect();
    let whole = format!("(?s)^{}$", parts.join(".*"));
    regex_lite::Regex::new(&whole).unwrap().is_match(text)
}

#[test]
fn the_tutorial_works_as_written() {
    if !is_installed("git") {
        return;
    }
    let (tree, mut folder, mut count) = (Tree::new(), PathBuf::from("home"), 0);
    // The compiler is a copy, so that nothing near it in the checkout can help.
    tree.shell(
        "",
        "mkdir home; cp --remove-destination \"$(readlink .bin/osier)\" .bin/osier",
    );
    for block in blocks(&fs::read_to_string(root().join("docs/tutorial.md")).unwrap()) {
        if let Some((_, file)) = block.label.split_once(" save=") {
            tree.write(folder.join(file).to_str().unwrap(), &block.text);
        }
        if block.label != "console" {
            continue;
        }
        for step in format!("\n{}", block.text.trim_end()).split("\n$ ").skip(1) {
            let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell = tree.command(folder.to_str().unwrap(), "bash");
            let outcome = Outcome::of(shell.args(["-c", &format!("{line} 2>&1")]));
            assert!(
                fits(expected, outcome.stdout.trim_end()),
                "{line}\n{}",
                outcome.stdout
            );
            assert_eq!(
                outcome.status,
                Some(i32::from(expected.starts_with("error"))),
                "{line}"
            );
            folder.extend(line.strip_prefix("cd "));
            count += 1;
        }
    }
    assert!(count > 20, "only {count} commands were found");
}
