//! Saved IR as other front ends write it, held to docs/ir.md.

use osier_tests::{Outcome, command, compiler, folder_with, osier, root, scratch, succeed};
use pretty_assertions::assert_eq;
use std::fmt::Write;
use std::fs;

const ROUTES: [&str; 5] = [
    "run",
    "run --release",
    "interpret",
    "interpret --release",
    "interpret --check-memory",
];

fn run_ir(text: &str, words: &str) -> Outcome {
    let folder = folder_with(&[("case.ir", text)]);
    Outcome::of(compiler(&folder, words).arg("case.ir"))
}

fn documented_example() -> String {
    let page = fs::read_to_string(root().join("docs/ir.md")).unwrap();
    page.split("```ir\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap()
        .to_string()
}

#[test]
fn the_documented_example_runs_however_it_is_saved() {
    let text = documented_example();
    let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let sparse = text
        .replace("b1", "b4000000000")
        .replace("%7", "%9000000000");
    for route in ROUTES {
        for text in [&text, &from_windows, &sparse] {
            assert_eq!(
                run_ir(text, route).expect_status(0).stdout,
                "hello\n".repeat(3)
            );
        }
    }
}

#[test]
fn each_fault_in_a_file_is_named() {
    for (right, wrong, message) in [
        ("osier-ir 1", "osier-ir 2", "format 2"),
        ("1 checked", "1 safe", "`checked` or `unchecked`"),
        (
            "entry @\"main\"",
            "entry @\"trap\"",
            "the entry, `trap`, must",
        ),
        ("trap @\"trap\"", "trap @\"main\"", "the trap, `main`, must"),
        (
            "call @\"host.exit\"",
            "call @\"quit\"",
            "`quit` is never defined",
        ),
        ("host.exit", "host.leave", "unknown import `host.leave`"),
        ("host.exit", "host.compare", "wrong signature"),
        ("lt %6, %7", "lt %6, %3", "case.ir:22:3"),
        ("lt %6, %7", "lt %6, %9", "%9 is not defined"),
        ("%7 i64", "%6 i64", "%6 is defined twice"),
        ("const 3", "const 99999999999999999999", "more than 64 bits"),
        ("jump b1(%6)", "jump b9(%6)", "a jump to no block"),
        ("hello\\0a", "hello\\n", "two hexadecimal digits"),
        ("!0:4:1", "!1:4:1", "no such file"),
    ] {
        let outcome =
            run_ir(&documented_example().replace(right, wrong), "interpret").expect_status(1);
        assert!(
            outcome.stderr.contains(message),
            "no `{message}` in:\n{}",
            outcome.stderr
        );
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let text = documented_example();
    for length in (9..text.trim_end().len()).step_by(7) {
        let outcome = run_ir(&text[..length], "check").expect_status(1);
        assert!(outcome.stderr.contains("E0007"), "{}", outcome.stderr);
    }
}

#[test]
fn the_example_front_end_works() {
    let translate = |program: &std::path::Path| {
        succeed(
            command(osier())
                .arg("run")
                .arg(root().join("examples/tape.osr"))
                .arg("--")
                .arg(program),
        )
    };
    let folder = scratch();
    fs::write(folder.path().join("left.bf"), "+\n<+").unwrap();
    let greeting = translate(&root().join("examples/greeting.bf"));
    let off_the_tape = translate(&folder.path().join("left.bf"));
    for route in ROUTES {
        assert_eq!(run_ir(&greeting, route).expect_status(0).stdout, "Hi\n");
        let report = run_ir(&off_the_tape, route).expect_status(101).stderr;
        assert!(
            report.starts_with("off the tape at ") && report.contains("left.bf:2:2"),
            "{report}"
        );
    }
}

#[derive(Clone, Copy)]
struct Integer {
    is_signed: bool,
    width: u32,
}

impl Integer {
    fn name(self) -> String {
        format!("{}{}", if self.is_signed { 'i' } else { 'u' }, self.width)
    }

    fn wrap(self, number: i128) -> i128 {
        let top = number << (128 - self.width);
        if self.is_signed {
            top >> (128 - self.width)
        } else {
            (top as u128 >> (128 - self.width)) as i128
        }
    }

    fn edges(self) -> [i128; 7] {
        let half = 1 << (self.width - 1);
        [0, 1, -1, 7, self.width.into(), half, half - 1].map(|number| self.wrap(number))
    }

    /// The unchecked result, and the kind of trap that the checked operation takes.
    fn calculate(self, operation: &str, a: i128, b: i128) -> (i128, Option<i128>) {
        let count = b.rem_euclid(self.width.into());
        let exact = match operation {
            "add" => a + b,
            "sub" => a - b,
            "mul" => a.wrapping_mul(b),
            "div" | "rem" if b == 0 => return (0, Some(1)),
            "div" => a / b,
            "rem" if self.wrap(a / b) != a / b => return (0, Some(0)),
            "rem" => a % b,
            "and" => a & b,
            "or" => a | b,
            "xor" => a ^ b,
            "shl" => return (self.wrap(a << count), (count != b).then_some(2)),
            _ => return (a >> count, (count != b).then_some(2)),
        };
        (self.wrap(exact), (self.wrap(exact) != exact).then_some(0))
    }
}

/// Calls each case in turn, and exits with 42 after the last, or names the first whose result is wrong.
/// A trap counts as the result `1000 + kind`, and goes on with the next case.
const RUNNER: &str = r#"
import @"host.exit"(i64)
import @"host.write"(i64, ptr, i64) -> i64
static @"next" size 8 align 8 "" []
fn @"main"() {
b0: ; jump b1
b1: ; %0 ptr = global @"next" ; %1 i64 = load %0+0 ; %2 ptr = global @"cases" ; %3 ptr = offset %2, %1
  %4 ptr = load %3+0 ; %5 i64 = call %4() ; call @"judge"(%5) ; jump b1
}
fn @"trap"(i64, i64, i64) {
b0: ; %0 i64 = param ; %1 i64 = param ; %2 i64 = param ; %3 i64 = const 1000 ; %4 i64 = add %0, %3
  call @"judge"(%4) ; call @"main"() ; unreachable
}
fn @"judge"(i64) {
b0: ; %0 i64 = param ; %1 ptr = global @"next" ; %2 i64 = load %1+0 ; %3 ptr = global @"answers"
  %4 ptr = offset %3, %2 ; %5 i64 = load %4+0 ; %6 i64 = const 8 ; %7 u8 = eq %0, %5 ; branch %7, b1, b2
b1: ; %8 i64 = add %2, %6 ; store %1+0, %8 ; return ()
b2: ; %9 ptr = global @"names" ; %10 i64 = mul %2, %6 ; %11 ptr = offset %9, %10 ; %12 i64 = const 64
  %13 i64 = const 2 ; %14 i64 = call @"host.write"(%13, %11, %12) ; call @"host.exit"(%13) ; unreachable
}
fn @"end"() -> i64 {
b0: ; %0 i64 = const 42 ; call @"host.exit"(%0) ; unreachable
}
"#;

/// Gives each instruction, written between semicolons, a line and a position.
fn with_positions(text: &str) -> String {
    let parts = text.split([';', '\n']).map(str::trim);
    let is_bare = |part: &str| {
        part.is_empty()
            || part.ends_with([':', '{', '}', ']'])
            || part.starts_with("import")
            || part.starts_with("slot")
    };
    parts
        .map(|part| format!("{part}{}\n", if is_bare(part) { "" } else { " !0:1:1" }))
        .collect()
}

#[derive(Default)]
struct Cases {
    functions: String,
    names: String,
    answers: String,
    count: usize,
}

impl Cases {
    /// `body` has its operands in `%1` and `%2`, and leaves its result in `%3`. It is tried with the second
    /// operand in memory, and as a constant.
    fn add(&mut self, name: &str, ty: &str, (a, b): (i128, i128), body: &str, answer: i128) {
        for second in [
            format!("%8 {ty} = const {b}; store %0+8, %8; %2 {ty} = load %0+8"),
            format!("%2 {ty} = const {b}"),
        ] {
            let first = format!(
                "%0 ptr = global @\"operands\"; %7 {ty} = const {a}; store %0+0, %7; %1 {ty} = load %0+0"
            );
            let number = self.count;
            writeln!(self.functions, "fn @\"{number}\"() -> i64 {{;b0:; {first}; {second}; {body}; %4 i64 = convert %3; return (%4);}}").unwrap();
            write!(self.names, "{:64}", format!("{ty} {name} {a} {b}")).unwrap();
            self.answers.extend(
                (answer as i64)
                    .to_le_bytes()
                    .map(|byte| format!("\\{byte:02x}")),
            );
            self.count += 1;
        }
    }

    fn program(&self) -> String {
        let Cases {
            functions,
            names,
            answers,
            count,
        } = self;
        let links: String = (0..*count)
            .map(|number| format!("{} @\"{number}\", ", number * 8))
            .collect();
        format!(
            "osier-ir 1 checked entry @\"main\" trap @\"trap\" file 0 \"cases\"\n{}{}\
             static @\"operands\" size 16 align 8 \"\" []\n\
             constant @\"names\" size {} align 1 \"{names}\" []\n\
             constant @\"answers\" size {end} align 8 \"{answers}\" []\n\
             constant @\"cases\" size {} align 8 \"\" [{links}{end} @\"end\"]\n",
            with_positions(RUNNER),
            with_positions(functions),
            names.len(),
            count * 8 + 8,
            end = count * 8,
        )
    }
}

#[test]
fn integer_operations_mean_the_same_on_every_route() {
    let types = [8, 16, 32, 64]
        .map(|width| [true, false].map(|is_signed| Integer { is_signed, width }))
        .concat();
    let mut cases = Cases::default();
    for ty in &types {
        let name = ty.name();
        for a in ty.edges() {
            for to in &types {
                cases.add(
                    "convert",
                    &name,
                    (a, 0),
                    &format!("%3 {} = convert %1", to.name()),
                    to.wrap(a),
                );
            }
            let bits = a as u64 & u64::MAX >> (64 - ty.width);
            let swapped = ty.wrap((bits.swap_bytes() >> (64 - ty.width)).into());
            let swap = format!("%3 {name} = byte_swap %1");
            cases.add("byte_swap", &name, (a, 0), &swap, swapped);
            let count = "%5 u64 = convert %1; %3 u64 = count_ones %5";
            cases.add(
                "count_ones",
                &name,
                (a, 0),
                count,
                (a as u64).count_ones().into(),
            );
            for b in ty.edges() {
                let shifted = u128::from(bits) << (b as u64 % ty.width as u64);
                let rotated = ty.wrap((shifted | shifted >> ty.width) as i128);
                let rotate = format!("%3 {name} = rotate %1, %2");
                cases.add("rotate", &name, (a, b), &rotate, rotated);
                for operation in [
                    "add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr",
                ] {
                    let (wrapped, trap) = ty.calculate(operation, a, b);
                    cases.add(
                        operation,
                        &name,
                        (a, b),
                        &format!("%3 {name} = {operation} %1, %2"),
                        wrapped,
                    );
                    let checked = format!("checked {operation}");
                    let answer = trap.map_or(wrapped, |kind| 1000 + kind);
                    cases.add(
                        &checked,
                        &name,
                        (a, b),
                        &format!("%3 {name} = {checked} %1, %2"),
                        answer,
                    );
                }
                for (test, holds) in [
                    ("eq", a == b),
                    ("ne", a != b),
                    ("lt", a < b),
                    ("le", a <= b),
                    ("gt", a > b),
                    ("ge", a >= b),
                ] {
                    cases.add(
                        test,
                        &name,
                        (a, b),
                        &format!("%3 u8 = {test} %1, %2"),
                        holds.into(),
                    );
                    let branch = format!(
                        "%5 u8 = {test} %1, %2; branch %5, b2, b1; b1:; %6 i64 = const 0; return (%6); b2:; %3 u8 = const 1"
                    );
                    cases.add(
                        &format!("branch {test}"),
                        &name,
                        (a, b),
                        &branch,
                        holds.into(),
                    );
                }
            }
        }
    }
    let program = cases.program();
    let outcomes = ROUTES.map(|route| (route, run_ir(&program, route)));
    let wrong: Vec<_> = outcomes
        .iter()
        .filter(|(_, outcome)| outcome.status != Some(42))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
