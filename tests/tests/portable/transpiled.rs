//! `osier emit c`, `emit llvm` and `emit rust`.

use crate::{PLAIN, Program, RELEASE, modes, transpilers};
use osier_tests::stages::{SANITISED, Stage, Variant};
use osier_tests::{Outcome, aarch64, command, is_installed, root, succeed};
use std::fs;

#[test]
fn calls_of_c_and_from_it() {
    let read = |name: &str| fs::read_to_string(root().join("tests/c").join(name)).unwrap();
    let without_tasks = read("libc.osr")
        .replace("use std.async;", "")
        .replace("await async {", "{");
    let programs = [
        (without_tasks, read("libc.out")),
        (read("pointers.osr"), "-3\n".into()),
    ];
    for (text, expected) in programs {
        let program = Program::new("foreign.osr", &text);
        for stage in transpilers() {
            for mode in [PLAIN, modes()[3]] {
                assert_eq!(
                    expected,
                    program.run_by(stage, mode).expect_status(0).stdout
                );
            }
        }
    }
}

#[test]
fn c_finds_an_export_by_its_name() {
    let text = "@repr(c)\nstruct Pair { a: f32, b: i16 }
@export(\"swap\") fn exchange(pair: Pair) -> Pair { Pair { a: pair.b as f32, b: pair.a as i16 } }
extern \"c\" fn swap(pair: Pair) -> Pair;
fn main() { let pair = unsafe { swap(Pair { a: 2.0, b: -3 }) }; println(f\"{pair.a} {pair.b}\"); }";
    let program = Program::new("exports.osr", text);
    for stage in transpilers() {
        for mode in [PLAIN, modes()[3]] {
            assert_eq!(
                "-3 2\n",
                program.run_by(stage, mode).expect_status(0).stdout
            );
        }
    }
}

#[test]
fn a_symbol_of_cs_may_have_the_name_of_a_helper() {
    let names = [
        "offset",
        "load_i64",
        "fail_check",
        "run_program",
        "current_site",
        "f_clash_main",
        "v1",
    ];
    let each = |line: &dyn Fn(usize, &str) -> String| {
        String::from_iter(names.iter().enumerate().map(|(n, name)| line(n, name)))
    };
    let declared = each(&|n, name| {
        format!(
            "@export(\"{name}\") fn own{n}() -> int {{ {n} }}
            @symbol(\"{name}\") extern \"c\" fn theirs{n}() -> int;\n"
        )
    });
    let calls = each(&|n, _| format!("{{unsafe {{ theirs{n}() }}}}"));
    let text = format!("{declared}fn main() {{ println(f\"{calls}\"); }}");
    let program = Program::new("clash.osr", &text);
    for stage in transpilers() {
        assert_eq!(
            "0123456\n",
            program.run_by(stage, PLAIN).expect_status(0).stdout
        );
    }
}

#[test]
fn the_text_for_another_processor_does_not_compile() {
    if !is_installed("gcc") || !is_installed("rustc") {
        return;
    }
    let program = Program::new("other.osr", "fn main() {}");
    for (words, compile) in [
        ("c -o other.c", "gcc other.c"),
        ("rust -o .", "rustc --edition=2021 src/main.rs"),
    ] {
        program
            .osier(&format!("emit {words} --target aarch64-linux"))
            .expect_status(0);
        let mut shell = command("sh");
        let errors = Outcome::of(shell.args(["-c", compile]).current_dir(&program.folder));
        assert!(
            errors.expect_status(1).stderr.contains("Linux on aarch64"),
            "{compile}"
        );
    }
}

#[test]
fn optimising_compilers_and_sanitisers_find_nothing() {
    if !Stage::installed().contains(&Stage::C) {
        return;
    }
    let program = Program::from_tests("run/std/threads.osr");
    let expected = fs::read_to_string(program.path.with_extension("out")).unwrap();
    let clang_traps = "clang -O1 -fsanitize=undefined -fsanitize-trap=undefined";
    for (cc, mode) in [
        ("gcc -O2", RELEASE),
        ("clang -O2", PLAIN),
        (SANITISED, PLAIN),
        ("tcc", PLAIN),
        (clang_traps, RELEASE),
    ] {
        assert_eq!(
            expected,
            program
                .run_by(Stage::C, Variant { cc, ..mode })
                .expect_status(0)
                .stdout
        );
    }
    program.osier("emit llvm -o threads.ll").expect_status(0);
    succeed(
        command("clang")
            .args(["-O2", "-pthread", "threads.ll"])
            .current_dir(&program.folder),
    );
    assert_eq!(
        expected,
        succeed(&mut command(program.folder.path().join("a.out")))
    );
}

#[test]
fn line_marks_lead_a_debugger_to_the_source() {
    if !is_installed("gcc") || !is_installed("gdb") {
        return;
    }
    let text = "fn main() {\n    let mut n = 3;\n    n *= 5;\n\n    println(f\"{n}\");\n}\n";
    let program = Program::new("marked.osr", text);
    program.osier("emit c -o marked.c").expect_status(0);
    let run = |tool: &str, words: &[&str]| {
        succeed(command(tool).args(words).current_dir(&program.folder))
    };
    run("gcc", &["-g", "marked.c", "-lm"]);
    let session = run(
        "gdb",
        &[
            "-batch",
            "-nx",
            "-ex",
            "break marked.osr:3",
            "-ex",
            "run",
            "-ex",
            "next",
            "a.out",
        ],
    );
    assert!(
        session.contains("3\t    n *= 5;\n5\t    println"),
        "{session}"
    );
}

#[test]
fn a_cargo_project_builds_and_is_written_again() {
    let program = Program::new("2 trees.osr", "fn main() { println(\"ash\"); }");
    let file = |name: &str| program.folder.path().join("out/project").join(name);
    let cargo_runs = || {
        let mut cargo = command(env!("CARGO"));
        cargo
            .args(["run", "--offline"])
            .env_remove("CARGO_TARGET_DIR");
        let outcome = Outcome::of(cargo.current_dir(file(""))).expect_status(0);
        assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
        outcome.stdout
    };
    program.osier("emit rust").expect_status(2);
    program.osier("emit rust -o out/project").expect_status(0);
    assert_eq!("ash\n", cargo_runs());

    fs::write(file("notes.txt"), "mine").unwrap();
    fs::write(&program.path, "fn main() { println(\"willow\"); }").unwrap();
    program.osier("emit rust -o out/project").expect_status(0);
    assert_eq!("willow\n", cargo_runs());
    assert_eq!("mine", fs::read_to_string(file("notes.txt")).unwrap());

    fs::remove_file(file("Cargo.toml")).unwrap();
    fs::write(file("src/main.rs"), "fn main() {}").unwrap();
    let errors = program
        .osier("emit rust -o out/project")
        .expect_status(1)
        .stderr;
    assert!(
        errors.contains("src/main.rs, which `osier emit rust` did not write"),
        "{errors}"
    );
    assert_eq!(
        "fn main() {}",
        fs::read_to_string(file("src/main.rs")).unwrap()
    );
    assert!(!file("Cargo.toml").exists());
}

/// There the C library would keep the routine that `std` names for a handler to return to.
#[test]
fn a_signal_handler_returns_on_aarch64() {
    if !aarch64::can_run_c() {
        return;
    }
    let program = Program::from_tests("run/std/pipelines.osr");
    let expected = fs::read_to_string(program.path.with_extension("out")).unwrap();
    let outcome = program.run_by(
        Stage::C,
        Variant {
            cc: aarch64::GCC,
            ..PLAIN
        },
    );
    assert_eq!(expected, outcome.expect_status(0).stdout);
}
