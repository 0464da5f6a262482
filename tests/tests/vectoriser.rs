//! The vectoriser and vector instructions, held to docs/vectoriser.md and docs/ir.md.

use osier_tests::{Outcome, aarch64, compiler, root, scratch, succeed};
use pretty_assertions::assert_eq;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const PROGRAMS: [&str; 5] = ["arrays", "maps", "overlap", "reductions", "searches"];

fn programs() -> PathBuf {
    root().join("tests/run/vectors")
}

fn runnable_cpus() -> &'static [&'static str] {
    &["x86-64", "native", "x86-64-v3"][..2 + usize::from(is_x86_feature_detected!("avx2"))]
}

#[test]
fn the_programs_run_on_each_cpu() {
    for name in PROGRAMS {
        let expected = fs::read_to_string(programs().join(format!("{name}.out"))).unwrap();
        for cpu in runnable_cpus() {
            let words = format!("run {name}.osr --release --cpu {cpu}");
            assert_eq!(
                succeed(&mut compiler(programs(), &words)),
                expected,
                "{words}"
            );
        }
    }
}

/// A marked loop is vectorised for every type with AVX2, and for some type without.
#[test]
fn the_marked_loops_are_vectorised() {
    let folder = scratch();
    for (name, cpu) in PROGRAMS
        .into_iter()
        .flat_map(|name| [(name, "x86-64"), (name, "x86-64-v3")])
    {
        let mut build = compiler(
            programs(),
            &format!("build {name}.osr --release --explain --cpu {cpu} -o"),
        );
        let outcome = Outcome::of(build.arg(folder.path().join(name))).expect_status(0);
        let report = outcome.stdout + &outcome.stderr;
        let source = fs::read_to_string(programs().join(format!("{name}.osr"))).unwrap();
        for (index, line) in source.lines().enumerate() {
            let place = format!("{name}.osr:{}:", index + 1);
            let verdicts: Vec<_> = report
                .lines()
                .filter(|each| each.starts_with(&place) && each.contains("vectorised ["))
                .collect();
            let count = |words: &str| verdicts.iter().filter(|each| each.contains(words)).count();
            let is_right = match line.split_once("// NOT VECTORISED ") {
                Some((_, reason)) => {
                    count(&format!("not vectorised [{reason}]")) > 0 && count(": vectorised") == 0
                }
                None if line.ends_with("// VECTORISED") => {
                    count(": vectorised") > 0 && (cpu == "x86-64" || count("not vectorised") == 0)
                }
                None => true,
            };
            assert!(is_right, "{place} on {cpu}: {verdicts:#?}");
        }
    }
}

/// Each slice here is a whole block of the heap, whose ends the interpreter watches.
#[test]
fn a_search_reads_nothing_outside_its_slice() {
    let folder = scratch();
    let source = "
fn find(a: &[u8], b: &[u8]) -> int {
    for i in 0..1000 { if a[i] == 1 || b[i] == 1 { return i; } }
    -1
}
fn find_last(a: &[u8], b: &[u8]) -> int {
    for i in (0..a.len()).rev() { if a[i] == 1 { return i; } }
    b.len()
}
fn main() {
    let searches: Vec[fn(&[u8], &[u8]) -> int] = [find, find_last];
    let mut total = 0;
    for length in 1..100 {
        let (mut a, b): (Vec[u8], Vec[u8]) = ([0; length], [0; length - 1]);
        total += searches[1](&a, &b);
        a[length - 1] = 1;
        total += searches[0](&a, &b);
    }
    println(f\"{total}\");
}";
    fs::write(folder.path().join("case.osr"), source).unwrap();
    succeed(&mut compiler(&folder, "lower case.osr -o plain.ir"));
    for cpu in ["x86-64", "x86-64-v3"] {
        succeed(&mut compiler(
            &folder,
            &format!("optimize plain.ir --cpu {cpu} -o vectors.ir"),
        ));
        let text = fs::read_to_string(folder.path().join("vectors.ir")).unwrap();
        assert!(has_vectors(&text, "case.find\"") && has_vectors(&text, "case.find_last"));
        let checked = succeed(&mut compiler(
            &folder,
            "interpret vectors.ir --check-memory",
        ));
        assert_eq!(checked, "9702\n");
    }
}

fn has_vectors(text: &str, function: &str) -> bool {
    let start = format!("@\"{function}");
    text.split("\nfn ")
        .any(|each| each.starts_with(&start) && each.contains("= vector "))
}

/// `report` is made the trap function, so that it shows the memory at the moment of the panic.
const PANICS: &str = "
use std.{env, process};
static mut CELLS: [TYPE; 80] = [0; 80];
fn report(kind: int, index: int, length: int) {
    if kind == 3 { print(f\"{index} of {length}: \"); }
    println(f\"{kind} {unsafe { CELLS }:?}\");
    process.exit(7);
}
fn add(to: &mut [TYPE], from: &[TYPE]) { for i in 0..80 { to[i] = from[i] + 2; } }
fn take(to: &mut [TYPE], from: &[TYPE]) { for i in (0..80).rev() { to[i] = TYPE.MIN + 5 - from[i]; } }
fn times(to: &mut [TYPE], from: &[TYPE]) { for i in 0..80 { to[i] = 9; to[i] = from[i] * 3; } }
fn sum(to: &mut [TYPE], from: &[TYPE]) {
    let mut total = 1 as TOTAL;
    for i in 0..80 { to[i] = 9; total += from[i] as TOTAL; }
    println(f\"{total}\");
}
fn main() {
    let words = env.args();
    let (case, at) = (words[1].parse[int]().unwrap(), words[2].parse[int]().unwrap());
    let loops: Vec[fn(&mut [TYPE], &[TYPE])] = [add, take, times, sum, add];
    if at < 0 { let keep: Vec[fn(int, int, int)] = [report]; keep[case](0, 0, 0); }
    let mut from: Vec[TYPE] = [if i == at { TYPE.MAX } else { (i % 2) as TYPE } for i in 0..80];
    // The total is back in range by the next element.
    if case == 3 && at < 79 { from[at + 1] = TYPE.MIN; }
    loops[case](unsafe { &mut CELLS }, &from[..if case == 4 { at } else { 80 }]);
}";

#[test]
fn a_panic_in_any_lane_leaves_memory_as_the_scalar_loop_does() {
    for (ty, total) in [
        ("u8", "i64"),
        ("i16", "i64"),
        ("i32", "i32"),
        ("u32", "u32"),
        ("i64", "i64"),
    ] {
        let folder = scratch();
        let source = PANICS.replace("TYPE", ty).replace("TOTAL", total);
        fs::write(folder.path().join("case.osr"), source).unwrap();
        let lowered = succeed(&mut compiler(&folder, "lower case.osr"));
        let trap = lowered
            .lines()
            .find(|line| line.starts_with("trap "))
            .unwrap();
        fs::write(
            folder.path().join("case.ir"),
            lowered.replacen(trap, "trap @\"case.report\"", 1),
        )
        .unwrap();
        let optimised = succeed(&mut compiler(&folder, "optimize case.ir --cpu x86-64-v3"));
        for function in ["case.add", "case.take", "case.times", "case.sum"] {
            assert!(has_vectors(&optimised, function), "{function} of {ty}");
        }
        succeed(&mut compiler(&folder, "build case.ir -o scalar"));
        let cpus: Vec<_> = runnable_cpus()
            .iter()
            .filter(|cpu| **cpu != "native")
            .collect();
        for cpu in &cpus {
            succeed(&mut compiler(
                &folder,
                &format!("build case.ir --release --cpu {cpu} -o {cpu}"),
            ));
        }
        for (case, at) in (0..5).flat_map(|case| (31..65).chain([0, 79]).map(move |at| (case, at)))
        {
            let run = |name: &str| {
                let outcome = Outcome::of(
                    Command::new(folder.path().join(name)).args([case.to_string(), at.to_string()]),
                );
                (outcome.status, outcome.stdout)
            };
            let expected = run("scalar");
            assert_eq!(
                expected.0,
                Some(if case == 3 && ty != total { 0 } else { 7 }),
                "{ty} {case} {at}"
            );
            for cpu in &cpus {
                assert_eq!(run(cpu), expected, "{ty} {case} {at} on {cpu}");
            }
        }
    }
}

const INTEGERS: &str = "i8 i16 i32 i64 u8 u16 u32 u64";
const FLOATS: &str = "f32 f64";

/// Each operation with each type of lane that it takes.
fn operations() -> Vec<(&'static str, &'static str)> {
    let table = [
        (
            "add sub mul min max eq lt le splat lane and or xor and_not shl shr signs",
            INTEGERS,
        ),
        ("add sub mul min max eq lt le splat lane div sqrt", FLOATS),
        ("negative", "i8 i16 i32 i64"),
        ("mul_halves", "i64 u64"),
        ("sum_bytes", "u64"),
        ("to_float", "i32"),
        ("truncate", "f32"),
        ("widen_low widen_high", "i8 i16 i32 u8 u16 u32 f32"),
        ("narrow", "i16 i32 i64 u16 u32 u64 f64"),
    ];
    let pairs = |(ops, lanes): (&'static str, &'static str)| {
        ops.split(' ')
            .flat_map(move |op| lanes.split(' ').map(move |lane| (op, lane)))
    };
    table.into_iter().flat_map(pairs).collect()
}

/// Two vectors of 32 bytes. Which NaN an operation gives is not specified, so only those that make
/// none are given one.
fn operands(op: &str, lane: &str) -> Vec<u8> {
    let mut reals = [
        1.5, 7.25, 3e10, 0.1, 2.0, 1e-3, 9.75, 4.0, 2.0, 0.3, 3e10, 77.7, 2.0, 5e9, 1.0, 4.0,
    ];
    if ["min", "max", "eq", "lt", "le", "truncate"].contains(&op) {
        (reals[0], reals[3], reals[5], reals[6]) = (-2.5, f64::NAN, f64::NAN, -3e10);
    }
    match lane {
        "f32" => reals
            .iter()
            .flat_map(|real| (*real as f32).to_le_bytes())
            .collect(),
        "f64" => reals[..8]
            .iter()
            .flat_map(|real| real.to_le_bytes())
            .collect(),
        _ => {
            let mut random = fastrand::Rng::with_seed(3);
            let mut bytes: Vec<u8> = (0..64)
                .map(|_| [0, 255, 128, random.u8(..)][random.usize(..4)])
                .collect();
            bytes.copy_within(8..16, 40);
            bytes
        }
    }
}

/// A function that applies one operation, and writes out 32 bytes.
fn applying(name: &str, op: &str, lane: &str, vector: &str) -> String {
    let bytes: String = operands(op, lane)
        .iter()
        .fold(String::new(), |text, byte| text + &format!("\\{byte:02x}"));
    let lanes = vector[1..].parse::<u32>().unwrap() / lane[1..].parse::<u32>().unwrap();
    let apply = match op {
        "splat" => format!("%4 {lane} = load %0+8; %3 {vector} = vector splat {lane} %4"),
        "lane" => format!(
            "%4 i64 = const {}; %3 {lane} = vector lane {lane} %1, %4",
            lanes - 1
        ),
        "signs" => format!("%3 u64 = vector signs {lane} %1"),
        "shl" | "shr" => format!(
            "%4 u8 = const 67; %5 {vector} = vector {op} {lane} %1, %4; %6 u8 = load %0+64; %3 {vector} = vector {op} {lane} %5, %6"
        ),
        "sqrt" | "negative" | "sum_bytes" | "to_float" | "truncate" | "widen_low"
        | "widen_high" => format!("%3 {vector} = vector {op} {lane} %1"),
        _ => format!("%3 {vector} = vector {op} {lane} %1, %2"),
    };
    let code = format!(
        "%0 ptr = global @\"{name} in\"; %1 {vector} = load %0+0; %2 {vector} = load %0+32; {apply}; store %0+72, %3; \
         %7 i64 = const 1; %8 ptr = address %0+72; %9 i64 = const 32; %10 i64 = call @\"host.write\"(%7, %8, %9); return ();"
    );
    format!(
        "static @\"{name} in\" size 104 align 8 \"{bytes}\\42\" []\nfn @\"{name}\"() {{ b0: {} }}\n",
        code.replace(';', " !0:1:1\n")
    )
}

/// The interpreter runs the expansion to scalars, so that and the processor check each other.
#[test]
fn vector_instructions_compute_what_their_expansions_do() {
    let mut text = String::from(
        "osier-ir 1 checked entry @\"main\" trap @\"trap\" file 0 \"cases\"\n\
         import @\"host.write\"(i64, ptr, i64) -> i64\n\
         fn @\"trap\"(i64, i64, i64) { b0: %0 i64 = param !0:1:1 %1 i64 = param !0:1:1 %2 i64 = param !0:1:1 unreachable !0:1:1 }\n",
    );
    let (mut names, mut calls) = (Vec::new(), String::new());
    for (op, lane) in operations() {
        for vector in ["v128", "v256"] {
            let name = format!("{op} {lane} {vector}");
            text += &applying(&name, op, lane, vector);
            writeln!(calls, "call @\"{name}\"() !0:1:1").unwrap();
            names.push(name);
        }
    }
    let folder = scratch();
    fs::write(
        folder.path().join("case.ir"),
        format!("{text}fn @\"main\"() {{ b0: {calls} return () !0:1:1 }}"),
    )
    .unwrap();
    let printed = succeed(&mut compiler(&folder, "emit ir case.ir"));
    fs::write(folder.path().join("printed.ir"), printed).unwrap();
    let expected = compiler(&folder, "interpret printed.ir")
        .output()
        .unwrap()
        .stdout;
    assert_eq!(expected.len(), names.len() * 32);
    let mut runs = Vec::new();
    for (mode, name) in [("", "plain"), (" --release", "optimised")] {
        for cpu in runnable_cpus() {
            runs.push(compiler(&folder, &format!("run case.ir{mode} --cpu {cpu}")));
        }
        if aarch64::can_run() {
            succeed(
                compiler(&folder, &format!("build case.ir{mode} -o {name}")).args(aarch64::TARGET),
            );
            runs.push(aarch64::command(folder.path().join(name)));
        }
    }
    for mut run in runs {
        let output = run.output().unwrap();
        assert_eq!(
            output.stdout.len(),
            expected.len(),
            "{run:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        for (name, (got, wanted)) in names
            .iter()
            .zip(output.stdout.chunks(32).zip(expected.chunks(32)))
        {
            assert_eq!(got, wanted, "{name} by {run:?}");
        }
    }
    for (right, wrong) in [
        ("add i8 %1, %2", "add ptr %1, %2"),
        ("add i8 %1, %2", "div i8 %1, %2"),
        ("%4 i64 = const 15", "%4 i64 = const 32"),
        ("vector xor i8 %1, %2", "xor %1, %2"),
    ] {
        fs::write(
            folder.path().join("bad.ir"),
            format!(
                "{}fn @\"main\"() {{ b0: return () !0:1:1 }}",
                text.replacen(right, wrong, 1)
            ),
        )
        .unwrap();
        let outcome = Outcome::of(&mut compiler(&folder, "check bad.ir")).expect_status(1);
        assert!(
            outcome.stderr.contains("wrong type"),
            "{wrong}: {}",
            outcome.stderr
        );
    }
}
