//! Puts a batch of cases in one file, and runs a compiler on it.

use crate::case::{Case, Language, NUMBER, to_osier};
use osier_tests::{Outcome, command, osier};
use std::path::Path;

/// The cases come first, so a line number gives the case. `run(N)` calls the case numbered N.
fn source(cases: &[Case], language: Language, is_run: bool) -> String {
    let mut text = String::new();
    let mut arms = String::new();
    for (number, case) in cases.iter().enumerate() {
        text += &case.text(language, number);
        if is_run {
            let call = case.call.replace(NUMBER, &number.to_string());
            arms += &format!("{number} => {{ {call}; }}\n");
        }
    }
    let run = format!("fn run(number: i64) {{ match number {{ {arms} _ => {{}} }} }}\n");
    match language {
        Language::Rust => text + &run + include_str!("prelude.rs"),
        Language::Osier => text + &to_osier(&run) + include_str!("prelude.osr"),
    }
}

fn compile(source: &str, language: Language, folder: &Path, options: &[&str]) -> Outcome {
    let (mut compiler, file) = match language {
        Language::Rust => (command("rustc"), "cases.rs"),
        Language::Osier => (command(osier()), "cases.osr"),
    };
    if let Language::Rust = language {
        compiler.args(["--edition=2024", "--cap-lints=allow"]);
    }
    std::fs::write(folder.join(file), source).expect("the cases are written");
    Outcome::of(compiler.args(options).arg(file).current_dir(folder))
}

pub fn check(cases: &[Case], language: Language) -> Outcome {
    let options: &[&str] = match language {
        Language::Rust => &["--emit=metadata", "--error-format=json"],
        Language::Osier => &["check", "--message-format", "json"],
    };
    let folder = osier_tests::scratch();
    compile(
        &source(cases, language, false),
        language,
        folder.path(),
        options,
    )
}

/// Builds the cases, and gives what each prints and how it ends.
pub fn traces(cases: &[Case], language: Language, options: &[&str]) -> Vec<String> {
    let folder = osier_tests::scratch();
    let arguments = [options, &["-o", "program"]].concat();
    let built = compile(
        &source(cases, language, true),
        language,
        folder.path(),
        &arguments,
    );
    if built.status != Some(0) {
        if cases.len() == 1 {
            return vec![format!("not built: {}", built.stderr)];
        }
        let halves = cases.chunks(cases.len().div_ceil(2));
        return halves
            .flat_map(|half| traces(half, language, options))
            .collect();
    }
    let trace = |number: usize| {
        let ran = Outcome::of(command(folder.path().join("program")).arg(number.to_string()));
        format!("{}status {:?}", ran.stdout.replace('\n', ", "), ran.status)
    };
    (0..cases.len()).map(trace).collect()
}
