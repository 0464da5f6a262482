//! WebAssembly, C, LLVM and Rust. Every program under `run/` and `panic/` also takes those stages.

mod limits;
mod operations;
mod transpiled;
mod wasi;

use osier_tests::stages::{Stage, Variant};
use osier_tests::{Outcome, command, osier, root, scratch};
use pretty_assertions::assert_eq;
use std::fs;
use std::path::PathBuf;

/// A program, in a folder of its own.
struct Program {
    folder: tempfile::TempDir,
    path: PathBuf,
}

impl Program {
    fn new(name: &str, text: &str) -> Program {
        let folder = scratch();
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        Program { folder, path }
    }

    fn from_tests(name: &str) -> Program {
        let path = root().join("tests").join(name);
        let folder = scratch();
        Program { folder, path }
    }

    /// Runs `osier WORDS PROGRAM` in its folder.
    fn osier(&self, words: &str) -> Outcome {
        let mut osier = command(osier());
        osier.args(words.split(' ')).arg(&self.path);
        Outcome::of(osier.current_dir(&self.folder))
    }

    fn run_by(&self, stage: Stage, variant: Variant) -> Outcome {
        let mut run = stage.build(&self.path, variant, self.folder.path());
        Outcome::of(run.current_dir(&self.folder))
    }

    fn errors_by(&self, stage: Stage, variant: Variant) -> String {
        let (outcome, output) = stage.translate(&self.path, variant, self.folder.path());
        assert!(!output.exists());
        outcome.expect_status(1).stderr
    }
}

const PLAIN: Variant = Variant::numbered(0);
const RELEASE: Variant = Variant::numbered(1);

/// From source and from saved IR, with and without `--release`.
fn modes() -> [Variant; 4] {
    [0, 1, 2, 3].map(Variant::numbered)
}

fn transpilers() -> impl Iterator<Item = Stage> {
    let all = Stage::installed().iter().copied();
    all.filter(|stage| *stage != Stage::Wasm)
}

#[test]
fn a_panic_in_the_library_names_its_caller_after_a_callback() {
    let text = "fn check(n: int) -> bool { println(f\"{n}\"); n > 5 }
fn main() {
    let numbers = [1, 2];
    let _ = numbers.iter().copied().filter(|n| check(*n)).chain([i64.MAX, 1]).sum[int]();
}";
    let program = Program::new("callback.osr", text);
    let native = program.osier("run").expect_status(101);
    let report =
        |outcome: &Outcome| Vec::from_iter(outcome.stderr.lines().take(2).map(String::from));
    for &stage in Stage::installed() {
        for mode in modes() {
            let outcome = program.run_by(stage, mode).expect_status(101);
            assert_eq!(report(&native), report(&outcome));
            assert_eq!("1\n2\n", outcome.stdout);
        }
    }
}

#[test]
fn no_stage_has_tasks() {
    let text = "use std.async;\nfn main() {\n    async.yield_now();\n}";
    let program = Program::new("tasks.osr", text);
    for &stage in Stage::installed() {
        for mode in modes() {
            let errors = program.errors_by(stage, mode);
            assert!(
                errors.contains("`std.async.yield_now` needs `async`"),
                "{errors}"
            );
            assert!(errors.contains("tasks.osr:3:"), "{errors}");
        }
    }
}

#[test]
fn the_users_text_stays_text() {
    let name = "a \"b\" ??( \\ %s $T {é}\n\u{202e}.osr";
    let printed = "*/ /* ??/ ??! \\ \" \0 1 %n $NAME \"# \u{202e} é\r\n# load\n".repeat(200);
    let literal: String = printed
        .chars()
        .map(|c| c.escape_unicode().to_string())
        .collect();
    let text = format!("fn main() {{ print(\"{literal}\"); print(\"??/\\\\\"); panic(\"end\"); }}");
    let source = Program::new(name, &text);
    // Saved IR may call a symbol anything.
    let lowered = source.osier("lower").expect_status(0).stdout;
    let renamed = lowered
        .replace("@\"std.core.print\"", "@\"*/ \\22\\0a#error ??/\\5c\"")
        .replace("@\"std.core.panic\"", "@\"int\"")
        .replace("@\"std.console.write\"", "@\"INT\"");
    assert!(renamed.contains("#error") && renamed.contains("@\"INT\""));
    for program in [&source, &Program::new("renamed.ir", &renamed)] {
        for &stage in Stage::installed() {
            let outcome = program.run_by(stage, PLAIN).expect_status(101);
            assert!(outcome.stdout == format!("{printed}??/\\"));
            assert!(
                outcome.stderr.contains(&format!("--> {name}:1:")),
                "{}",
                outcome.stderr
            );
        }
    }
}

#[test]
fn output_does_not_depend_on_threads() {
    let program = Program::from_tests("../selfhost/stage1.osr");
    for words in ["build --target wasm32-wasi", "emit c", "emit llvm"] {
        let [alone, shared] = [1, 4].map(|jobs| {
            program
                .osier(&format!("{words} --jobs {jobs} -o out"))
                .expect_status(0);
            fs::read(program.folder.path().join("out")).unwrap()
        });
        assert!(alone == shared, "{words}");
    }
}
