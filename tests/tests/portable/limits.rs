//! Large frames, large functions and long chains of branches.

use crate::{PLAIN, Program, RELEASE, transpilers};
use osier_tests::aarch64;
use osier_tests::stages::{Stage, Variant};

/// LLVM probes no frame there by itself. `machine/guard` has the other stages.
#[test]
fn a_large_frame_cannot_jump_the_end_of_the_stack_on_aarch64() {
    let text = "use std.thread;
fn descend(depth: int) -> int {
    let mut block = unsafe { @uninitialised[[u8; 3_000_000]]() };
    block[depth] = 1;
    if depth == 1000 { return 0; }
    let seen: fn(&[u8], int) -> int = |bytes, depth| descend(depth + 1) + bytes[depth] as int;
    seen(&block, depth)
}
fn main() { println(\"before\"); println(f\"{thread.spawn(|| descend(0)).join()}\"); }";
    let program = Program::new("frames.osr", text);
    for stage in transpilers().filter(|stage| stage.can_be_emulated()) {
        let outcome = program.run_by(
            stage,
            Variant {
                cc: aarch64::GCC,
                ..RELEASE
            },
        );
        let outcome = outcome.expect_status(101);
        assert!(
            outcome.stdout == "before\n" && outcome.stderr.starts_with("panic: stack overflow"),
            "{stage:?}: {outcome:?}"
        );
    }
}

/// The other compilers are not asked to optimise, so each value takes room in a frame.
#[test]
fn every_stage_recurses_as_deeply_as_native_code() {
    let text = "use std.thread;
fn descend(depth: int) -> int {
    if depth == 0 { return 0; }
    let mut sum = descend(depth - 1);
    for factor in 1..3 { sum = (sum + depth * factor + (depth - 1) * 3 + (depth + 2) / 5) % 1009; }
    sum = (sum * 2 + depth * 7 + (depth - 3) * (sum + 1) + (depth + 4) / 3 + sum / 2) % 1013;
    sum
}
fn main() {
    println(f\"{descend(90_000)}\");
    if @target() != \"wasm32-wasi\" { println(f\"{thread.spawn(|| descend(90_000)).join()}\"); }
}";
    let program = Program::new("deep.osr", text);
    let expected = program.osier("run").expect_status(0).stdout;
    for &stage in Stage::installed() {
        let found = program.run_by(stage, PLAIN).expect_status(0).stdout;
        assert_eq!(
            found.lines().count(),
            if stage == Stage::Wasm { 1 } else { 2 }
        );
        assert!(expected.starts_with(&found), "{stage:?}: {found}");
    }
}

#[test]
fn a_child_process_gets_the_usual_stack() {
    let text = "use std.process.Command;
fn main() -> Result[()] {
    Command.new(\"sh\").args([\"-c\", \"ulimit -s\"]).status()?;
    Ok(())
}";
    let program = Program::new("child.osr", text);
    let expected = program.osier("run").expect_status(0).stdout;
    for stage in transpilers().take(1) {
        assert_eq!(
            expected,
            program.run_by(stage, PLAIN).expect_status(0).stdout
        );
    }
}

/// A loop around `count` conditions, and what it prints.
fn long_loop(count: i64) -> (Program, String) {
    let step = |n| {
        format!(
            "if total % 7 != {} {{ total = (total * 3 + {n}) % 1000003; }}\n",
            n % 7
        )
    };
    let steps: String = (0..count).map(step).collect();
    let text = format!(
        "fn main() {{ let mut total = 1; for _ in 0..2 {{ {steps} }} println(f\"{{total}}\"); }}"
    );
    let next = |total: i64, n: i64| {
        if total % 7 != n % 7 {
            (total * 3 + n) % 1_000_003
        } else {
            total
        }
    };
    let total = (0..count).chain(0..count).fold(1, next);
    (Program::new("long.osr", &text), format!("{total}\n"))
}

#[test]
fn a_branch_reaches_across_a_long_function() {
    for &stage in Stage::installed() {
        // The others leave branches to their own compilers, which take far longer.
        let (program, total) = long_loop(if stage == Stage::Wasm { 30_000 } else { 300 });
        assert_eq!(total, program.run_by(stage, PLAIN).expect_status(0).stdout);
        if stage == Stage::Wasm {
            assert!(
                program
                    .folder
                    .path()
                    .join("program.wasm")
                    .metadata()
                    .unwrap()
                    .len()
                    > 3 << 20
            );
        }
    }
}

#[test]
fn a_function_that_no_engine_would_load_is_refused() {
    let errors = long_loop(80_000).0.errors_by(Stage::Wasm, PLAIN);
    assert!(
        errors.contains("`long.main` has") && errors.contains("at most 7654321"),
        "{errors}"
    );
}

#[test]
fn long_chains_do_not_nest() {
    let chain: String = (0..600)
        .map(|n| format!("if n == {n} {{ {} }} else ", n * 2))
        .collect();
    let arms =
        |step: i64| String::from_iter((-300..300).map(|n| format!("{} => {n},\n", n * step)));
    let loops = "while n % 5 != 0 { n += 1; } n += 1;\n".repeat(300);
    let text = format!(
        "fn chain(n: int) -> int {{ {chain} {{ -1 }} }}
        fn dense(n: i16) -> int {{ match n {{ {} _ => 999 }} }}
        fn sparse(n: int) -> int {{ match n {{ {} _ => 999 }} }}
        fn loops(mut n: int) -> int {{ {loops} n }}
        fn main() {{
            for n in [-301, -300, -1, 0, 299, 300, 599, 600] {{
                println(f\"{{chain(n)}} {{dense(n as i16)}} {{sparse(n << 40)}} {{sparse(n)}} {{loops(n)}}\");
            }}
        }}",
        arms(1),
        arms(1 << 40)
    );
    let program = Program::new("chains.osr", &text);
    let expected = program.osier("run").expect_status(0).stdout;
    for &stage in Stage::installed() {
        for variant in [PLAIN, RELEASE] {
            assert_eq!(
                expected,
                program.run_by(stage, variant).expect_status(0).stdout
            );
        }
    }
}
