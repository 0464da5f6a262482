//! The interpreter and what is built on it: the tower, memory checking, the debugger and the REPL.

use osier_tests::{
    Outcome, command, compiler, folder_with, is_installed, osier, root, scratch, succeed,
};
use pretty_assertions::assert_eq;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::Stdio;

fn run_source(source: &str, words: &str) -> Outcome {
    let folder = folder_with(&[("case.osr", source)]);
    Outcome::of(compiler(&folder, words).arg("case.osr"))
}

#[test]
fn the_compiler_runs_in_its_own_interpreter() {
    let folder = scratch();
    let run = |words| succeed(&mut compiler(folder.path(), words));
    let hello = r#"fn main() { println(f"hello, {6 * 7}"); }"#;
    fs::write(folder.path().join("hello.osr"), hello).unwrap();
    succeed(compiler(folder.path(), "lower -o osier.ir").arg(root().join("selfhost/main.osr")));
    run("lower hello.osr -o hello.ir");
    assert_eq!(
        run("interpret osier.ir -- interpret hello.ir"),
        "hello, 42\n"
    );

    run("build hello.osr -o native");
    run("interpret osier.ir -- build hello.osr -o interpreted");
    run("interpret --check-memory osier.ir -- build hello.osr -o checked");
    let bytes = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(bytes("native") == bytes("interpreted") && bytes("native") == bytes("checked"));
}

#[test]
fn panics_read_as_they_do_natively() {
    let index = "fn at(xs: &[int], i: int) -> int { xs[i] }\n\
                 fn main() { println(\"before\"); [1, 2].iter().for_each(|i| drop(at(&[0, 1], *i))); }";
    let overflow = "fn deeper(n: int) -> int { deeper(n + 1) + 1 }\n\
                    fn main() { println(\"before\"); deeper(0); }";
    for source in [index, overflow] {
        let native = run_source(source, "run").expect_status(101);
        let interpreted = run_source(source, "interpret").expect_status(101);
        assert_eq!(native.stderr, interpreted.stderr);
        assert_eq!(interpreted.stdout, "before\n");
    }
}

/// Each program's first line is part of the message, and comments mark the lines that it must name.
#[test]
fn misuse_of_memory_is_stopped_with_its_places() {
    let folder = root().join("tests/memory");
    for entry in fs::read_dir(&folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let source = fs::read_to_string(folder.join(&name)).unwrap();
        let outcome = Outcome::of(compiler(&folder, "interpret --check-memory").arg(&name));
        let report = outcome.expect_status(101).stderr;
        let mut wanted = vec![source.lines().next().unwrap()[3..].to_string()];
        for (line, text) in (1..).zip(source.lines()) {
            let lead = match text.rsplit("// ").next() {
                Some("FAULT") => "-->",
                Some("ALLOCATED") => "allocated at",
                Some("RELEASED") => "released at",
                _ => continue,
            };
            wanted.push(format!("{lead} {name}:{line}:"));
        }
        for part in wanted {
            assert!(report.contains(&part), "no `{part}` in:\n{report}");
        }
    }
}

#[test]
fn only_what_nothing_points_to_is_a_leak() {
    let source = "use std.{host, process};
        fn lose() { for _ in 0..3 { unsafe { host.allocate(10); } } }
        fn main() { let kept = \"kept\".to_string(); lose(); println(&kept); process.exit(3); }";
    let outcome = run_source(source, "interpret --check-memory").expect_status(3);
    assert_eq!(outcome.stdout, "kept\n");
    assert_eq!(
        outcome.stderr,
        "leak: 30 bytes in 3 blocks, allocated at case.osr:2:46\n"
    );
}

#[test]
fn threads_share_checked_memory() {
    let source = "use std.{sync.Mutex, thread};
        fn main() {
            let words = Mutex.new(Vec[String].new());
            let add = || for n in 0..2000 { words.lock().push(f\"{n}\"); };
            thread.join(&add, &add);
            println(f\"{words.lock().len()}\");
        }";
    let outcome = run_source(source, "interpret --check-memory").expect_status(0);
    assert_eq!(outcome.stdout + &outcome.stderr, "4000\n");
}

#[test]
fn sound_programs_pass_the_memory_check_and_run_optimised() {
    for entry in fs::read_dir(root().join("tests/run")).unwrap() {
        let program = entry.unwrap().path();
        if program.extension() != Some("osr".as_ref()) {
            continue;
        }
        let expected = fs::read_to_string(program.with_extension("out")).unwrap();
        for words in ["interpret --check-memory", "interpret --release"] {
            let folder = scratch();
            let outcome = Outcome::of(compiler(folder.path(), words).arg(&program));
            assert_eq!(outcome.expect_status(0).stdout, expected, "{program:?}");
        }
    }
}

/// Compares both streams, as they interleave, with the `.out` file beside the input.
fn replay(words: &str, input: &str) {
    let (folder, log) = (root().join("tests/sessions"), scratch());
    let output = File::create(log.path().join("output")).unwrap();
    compiler(&folder, words)
        .stdin(File::open(folder.join(input)).unwrap())
        .stdout(output.try_clone().unwrap())
        .stderr(output)
        .status()
        .unwrap();
    assert_eq!(
        fs::read_to_string(folder.join(input).with_extension("out")).unwrap(),
        fs::read_to_string(log.path().join("output")).unwrap()
    );
}

#[test]
fn the_debugger_steps_and_shows_values() {
    replay("debug shapes.osr", "shapes.debug");
}

#[test]
fn the_repl_keeps_definitions_and_values() {
    replay("repl", "values.repl");
}

#[test]
fn the_repl_survives_errors_and_panics() {
    replay("repl", "failures.repl");
}

#[test]
fn the_repl_ends_when_the_program_exits() {
    replay("repl", "exit.repl");
}

#[test]
fn a_program_has_the_same_name_compiled_and_interpreted() {
    let source = "use std.env;\nfn main() { println(&env.args()[0]); }";
    for words in ["run", "interpret"] {
        assert_eq!(run_source(source, words).stdout, "case.osr\n");
    }
}

#[test]
fn the_repl_obeys_the_options() {
    replay(
        "repl --comptime-budget 2 --message-format json",
        "options.repl",
    );
}

#[test]
fn the_repl_edits_lines_at_a_terminal() {
    if !is_installed("script") {
        return;
    }
    let mut terminal = command("script")
        .args(["-qec", "exec \"$OSIER\" repl", "/dev/null"])
        .env("OSIER", osier())
        .env("TERM", "xterm")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut keys, mut screen) = (
        terminal.stdin.take().unwrap(),
        terminal.stdout.take().unwrap(),
    );
    let mut type_and_await = |typed: &str, wanted: &str| {
        keys.write_all(typed.as_bytes()).unwrap();
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(wanted.as_bytes()) {
            let count = screen.read(&mut byte).unwrap();
            assert!(
                count == 1,
                "no {wanted:?} in {:?}",
                String::from_utf8_lossy(&seen)
            );
            seen.push(byte[0]);
        }
    };
    type_and_await("", "> ");
    // Left twice and a digit; then up, home, delete and another digit; then Ctrl-C.
    type_and_await("6*9\x1b[D\x1b[D0\r", "\n540\r\n\r> ");
    type_and_await("\x1b[A\x01\x1b[3~7\r", "\n630\r\n\r> ");
    type_and_await("oops(\x03", "\n\r> ");
    type_and_await("\x04", "\n");
    assert!(terminal.wait().unwrap().success());
}

#[test]
fn cfg_draws_blocks_and_edges() {
    let source = "fn sign(n: int) -> &static str { if n < 0 { \"\\\"-\" } else { \"+\" } }\n\
                  fn main() { println(sign(1)); }";
    let folder = scratch();
    fs::write(folder.path().join("case.osr"), source).unwrap();
    let graph = succeed(&mut compiler(folder.path(), "cfg case.osr sign"));
    assert!(graph.starts_with("digraph \"case.sign\" {"), "{graph}");
    for part in [
        "[label=\"true\"]",
        "[label=\"false\"]",
        r#"literal \"\\22-\"\l"#,
    ] {
        assert!(graph.contains(part), "no `{part}` in:\n{graph}");
    }
    succeed(&mut compiler(folder.path(), "lower case.osr -o case.ir"));
    assert_eq!(
        graph,
        succeed(&mut compiler(folder.path(), "cfg case.ir sign"))
    );
    let missing = Outcome::of(&mut compiler(folder.path(), "cfg case.osr size")).expect_status(1);
    assert!(missing.stderr.contains("no function named `size`"));
}
