//! `--target wasm32-wasi`.

use crate::{PLAIN, Program, modes};
use osier_tests::stages::{Stage, under_node};
use osier_tests::{Outcome, is_installed, succeed};
use std::fs;

#[test]
fn what_wasi_lacks_is_an_error_at_the_call() {
    for (item, call, message) in [
        (
            "use std.thread;",
            "thread.spawn(|| {})",
            "`std.thread.spawn` needs threads",
        ),
        (
            "use std.net;",
            "net.TcpListener.bind(\"127.0.0.1:0\")",
            "`std.net.TcpListener.bind` needs sockets",
        ),
        (
            "use std.process;",
            "process.Command.new(\"true\").output()",
            "`std.process.Command.output` needs processes",
        ),
        (
            "use std.fs;",
            "fs.set_permissions(\"a\", 0)",
            "`std.fs.set_permissions` needs file permissions",
        ),
        (
            "extern \"c\" fn getpid() -> i32;",
            "unsafe { getpid() }",
            "`getpid` needs C",
        ),
    ] {
        let text = format!("{item}\nfn main() {{ inner(); }}\nfn inner() {{ let _ = {call}; }}");
        let program = Program::new("lacks.osr", &text);
        for mode in modes() {
            let errors = program.errors_by(Stage::Wasm, mode);
            assert!(
                errors.contains(&format!("{message}, which wasm32-wasi lacks")),
                "{errors}"
            );
            assert!(errors.contains("lacks.osr:3:"), "{errors}");
        }
    }
}

#[test]
fn nothing_but_a_module_is_written_for_it() {
    let program = Program::new("other.osr", "fn main() {}");
    for kind in ["obj", "lib", "asm", "c", "llvm", "rust -o project"] {
        program
            .osier(&format!("emit {kind} --target wasm32-wasi"))
            .expect_status(2);
    }
}

#[test]
fn a_test_of_the_target_leaves_out_the_other_branch() {
    let text = "use std.thread;
fn main() { println(if @target() == \"wasm32-wasi\" { \"alone\" } else { thread.spawn(|| \"helped\").join() }); }";
    let program = Program::new("either.osr", text);
    assert_eq!("helped\n", program.osier("run").expect_status(0).stdout);
    program.osier("lower -o native.ir").expect_status(0);
    let saved = Program::new(
        "native.ir",
        &fs::read_to_string(program.folder.path().join("native.ir")).unwrap(),
    );
    let errors = saved.errors_by(Stage::Wasm, PLAIN);
    assert!(errors.contains("is only for x86_64-linux"), "{errors}");
    assert_eq!(
        fs::read_to_string(&saved.path).unwrap(),
        saved.osier("emit ir").stdout
    );
    if is_installed("node") {
        for mode in modes() {
            assert_eq!(
                "alone\n",
                program.run_by(Stage::Wasm, mode).expect_status(0).stdout
            );
        }
    }
}

#[test]
fn arguments_variables_input_files_and_status() {
    if !is_installed("node") {
        return;
    }
    let text = "use std.{env, fs, io, process, thread};
use std.time.{Duration, Instant};
fn main() -> Result[()] {
    let start = Instant.now();
    thread.sleep(Duration.from_millis(2));
    assert start.elapsed().as_nanos() >= 2_000_000;
    let mut typed = String.new();
    io.stdin().read_to_string(&mut typed)?;
    println(f\"{&env.args()[1..]:?} {env.var_os(\"TREE\"):?} {typed}\");
    fs.create_dir_all(\"../inner/a é\")?;
    for n in 0..700 { fs.write(f\"./a é/a rather long name, number {n}\", \"\")?; }
    println(f\"{fs.read_dir(\"a é\")?.len()} {fs.read(\"absent\").unwrap_err()}\");
    process.exit(7)
}";
    let program = Program::new("host.osr", text);
    program.osier("build --target wasm32-wasi").expect_status(0);
    let (module, inner) = (
        program.folder.path().join("host.wasm"),
        program.folder.path().join("inner"),
    );
    fs::create_dir(&inner).unwrap();
    fs::write(inner.join("input"), "typed").unwrap();
    let mut run = under_node(&module);
    run.args(["", "b é"]).env("TREE", "ash").current_dir(&inner);
    let outcome = Outcome::of(run.stdin(fs::File::open(inner.join("input")).unwrap()));
    let expected =
        "[\"\", \"b é\"] Some(\"ash\") typed\n700 cannot read absent: no such file or folder\n";
    assert_eq!(expected, outcome.expect_status(7).stdout);
}

#[test]
fn freed_memory_is_used_again_and_running_out_is_a_panic() {
    if !is_installed("node") {
        return;
    }
    let text = "fn main() {
    for round in 1..200 { assert Vec[u8].with_capacity(round << 22).capacity() > 0; }
    println(\"reused\");
    let _ = Vec[u8].with_capacity(5 << 30);
}";
    let outcome = Program::new("memory.osr", text)
        .run_by(Stage::Wasm, PLAIN)
        .expect_status(101);
    assert_eq!("reused\n", outcome.stdout);
    assert!(
        outcome.stderr.contains("out of memory"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn the_compiler_runs_there_and_writes_the_same_bytes() {
    if !is_installed("node") {
        return;
    }
    let compiler = Program::from_tests("../selfhost/main.osr");
    compiler
        .osier("build --target wasm32-wasi -o osier.wasm")
        .expect_status(0);
    let module = compiler.folder.path().join("osier.wasm");
    let text =
        "const SQUARES: &[int] = [n * n for n in 0..4];\nfn main() { println(f\"{SQUARES:?}\"); }";
    let program = Program::new("squares.osr", text);
    let file = |name: &str| program.folder.path().join(name);
    let there = |words: &str| {
        Outcome::of(
            under_node(&module)
                .args(words.split(' '))
                .current_dir(&program.folder),
        )
    };
    for options in ["--target x86_64-linux --release", "--target wasm32-wasi"] {
        program
            .osier(&format!("build {options} -o here"))
            .expect_status(0);
        there(&format!("build squares.osr {options} -o there")).expect_status(0);
        assert!(fs::read(file("here")).unwrap() == fs::read(file("there")).unwrap());
    }
    assert_eq!("[0, 1, 4, 9]\n", succeed(&mut under_node(&file("there"))));
    let refused = there("run squares.osr").expect_status(1).stderr;
    assert!(
        refused.contains("`run` needs more of the system"),
        "{refused}"
    );
}

#[test]
fn what_the_engine_stops_is_a_panic_that_loses_no_output() {
    if !is_installed("node") {
        return;
    }
    let deep = "fn deep(n: int) -> int { if n == 0 { 0 } else { deep(n - 1) % 7 + 1 } }";
    for (fault, message) in [
        ("deep(1 << 40)", "stack overflow"),
        (
            "unsafe { *(0xf000_0000 as *const int) }",
            "invalid memory access",
        ),
    ] {
        let main = "println(f\"{deep(200_000)}\"); println(f\"{fault()}\");";
        let text = format!("{deep} fn fault() -> int {{ {fault} }} fn main() {{ {main} }}");
        let outcome = Program::new("faults.osr", &text).run_by(Stage::Wasm, PLAIN);
        let outcome = outcome.expect_status(101);
        assert_eq!("3\n", outcome.stdout);
        assert!(
            outcome.stderr.starts_with(&format!("panic: {message}")),
            "{outcome:?}"
        );
    }
}
