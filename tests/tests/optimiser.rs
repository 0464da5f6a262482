//! Each pass does its work, and `--explain` says so. That they do no harm is for the other tests.

use osier_tests::{command, osier, osier_in, pass_names, root, scratch, succeed};
use pretty_assertions::assert_eq;
use std::fs;

/// The lines of `subject`, less its cold blocks, with the optimiser stopped at `pass`.
fn optimised(source: &str, pass: &str) -> Vec<String> {
    let folder = scratch();
    let program = format!(
        "{source}\nfn main() {{ let f = subject; keep(f); }}\n@cold fn keep[T](f: T) {{ println(f\"{{&f as *const T as int}}\"); }}\n"
    );
    let types = source
        .split("fn subject")
        .nth(1)
        .and_then(|rest| rest.split(" {").next())
        .unwrap();
    let pointer = regex_lite::Regex::new(r"(mut )?\w+: ")
        .unwrap()
        .replace_all(types, "");
    fs::write(
        folder.path().join("p.osr"),
        program.replace("let f =", &format!("let f: fn{pointer} =")),
    )
    .unwrap();
    osier_in(&folder, "lower p.osr --release -o p.ir").expect_status(0);
    let text = osier_in(&folder, &format!("optimize p.ir --last-pass {pass}"))
        .expect_status(0)
        .stdout;
    let function = text
        .split("\nfn ")
        .find(|function| function.starts_with("@\"p.subject\""))
        .unwrap();
    let (mut lines, mut is_cold) = (Vec::new(), false);
    for line in function.lines().skip(1).take_while(|line| *line != "}") {
        is_cold = if line.starts_with('b') {
            line.contains("cold")
        } else {
            is_cold
        };
        lines.extend((!is_cold).then(|| line.to_string()));
    }
    lines
}

/// `pass` is the one that changes how many instructions have `word` in them.
#[track_caller]
fn changes(pass: &str, word: &str, (before, after): (usize, usize), source: &str) {
    let names = pass_names();
    let previous = &names[names.iter().position(|name| *name == pass).unwrap() - 1];
    let count = |pass: &str| {
        optimised(source, pass)
            .iter()
            .filter(|line| line.contains(word))
            .count()
    };
    assert_eq!(
        (count(previous), count(pass)),
        (before, after),
        "{}",
        optimised(source, pass).join("\n")
    );
}

#[test]
fn an_iterator_chain_vanishes() {
    let source = "fn subject(all: &[int], k: int) -> int { all.iter().zip(1..).map(|(x, i)| *x ^ i).filter(|x| *x > k).count() }";
    let lines = optimised(source, "sink");
    assert!(lines.iter().any(|line| line.contains("load")));
    assert!(
        !lines
            .iter()
            .any(|line| line.contains("call") || line.contains("slot")),
        "{lines:#?}"
    );
}

#[test]
fn a_load_is_forwarded_past_what_a_unique_reference_cannot_be() {
    changes(
        "number",
        "load",
        (2, 1),
        "fn subject(a: &int, b: &mut int) -> int { let x = *a; *b = 1; x ^ *a +% 1 }",
    );
    let shared = "use std.cell.Cell;
        fn subject(a: &Cell[int], b: &Cell[int]) -> int { let x = a.get(); b.set(1); x ^ a.get() }";
    assert_eq!(
        optimised(shared, "sink")
            .iter()
            .filter(|line| line.contains("load"))
            .count(),
        2
    );
}

#[test]
fn a_load_is_forwarded_past_a_call_that_writes_elsewhere() {
    changes(
        "number",
        "load",
        (2, 1),
        "@cold fn bump(x: &mut int) { *x +%= 1; }
        fn subject(a: &int, b: &mut int) -> int { let x = *a; bump(b); x *% *a }",
    );
}

#[test]
fn a_pure_call_is_made_once() {
    changes(
        "number",
        "call",
        (2, 1),
        "@cold fn cube(x: int) -> int { x * x * x }
        fn subject(x: int) -> int { cube(x) *% cube(x) }",
    );
}

#[test]
fn shifts_become_a_rotation() {
    let source = "fn subject(x: u32, n: int) -> u32 { x.rotate_left(n) ^ (x << 7 | x >> 25) }";
    assert_eq!(
        optimised(source, "sink")
            .iter()
            .filter(|line| line.contains("rotate"))
            .count(),
        2
    );
}

#[test]
fn a_known_object_is_called_directly() {
    let source = "trait Shape { fn sides(&self) -> int; }
        impl Shape for u8 { fn sides(&self) -> int { 3 } }
        fn count(shape: &dyn Shape) -> int { shape.sides() }
        fn subject(x: u8) -> int { count(&x) }";
    assert!(
        !optimised(source, "sink")
            .iter()
            .any(|line| line.contains("call"))
    );
}

#[test]
fn ranges_remove_checks() {
    changes(
        "ranges",
        "bounds",
        (2, 0),
        "fn subject(a: &[int]) -> int {
        let mut x = 0; for i in 1..a.len() { x ^= a[i] & a[i - 1]; } x }",
    );
    changes("ranges", "bounds", (1, 0), "fn subject(a: &[int], key: int) -> int {
        let (mut low, mut high) = (0, a.len());
        while low < high { let middle = (low + high) / 2; if a[middle] < key { low = middle + 1; } else { high = middle; } }
        low }");
}

#[test]
fn tuples_are_compared_with_no_ordering_made() {
    let source = "fn subject(a: &(int, int), b: &(int, int)) -> int { (*a < *b) as int }";
    changes("verdicts", "const 2", (2, 0), source);
}

#[test]
fn one_outcome_of_a_three_way_comparison_takes_one_test() {
    for outcome in ["Less", "Equal", "Greater"] {
        let source = format!(
            "fn subject(a: int, b: int) -> int {{ if a.cmp(&b) is {outcome} {{ a ^ 1 }} else {{ b }} }}"
        );
        let lines = optimised(&source, "sink");
        let count = |word| lines.iter().filter(|line| line.contains(word)).count();
        assert_eq!((count("select"), count("branch")), (1, 0), "{lines:#?}");
    }
}

#[test]
fn nested_iterators_with_known_ends_leave_no_loop() {
    let source = "fn subject(g: &[[u8; 3]; 3]) -> int {
        (0..3).flat_map(|y| (0..3).map(move |x| (x, y))).filter(|&(x, y)| g[y][x] > 0).count() }";
    let lines = optimised(source, "sink");
    let count = |word| lines.iter().filter(|line| line.contains(word)).count();
    assert_eq!(
        (count("load"), count("call"), count("branch")),
        (9, 0, 0),
        "{lines:#?}"
    );
}

#[test]
fn a_loop_of_std_with_no_closure_in_it_stays_a_call() {
    let lines = optimised("fn subject(n: int) -> Vec[f64] { [0.5; n] }", "sink");
    assert!(
        lines.iter().any(|line| line.contains("vec_repeat")),
        "{lines:#?}"
    );
}

#[test]
fn an_even_number_is_halved_by_a_shift() {
    let source =
        |test| format!("fn subject(n: int) -> int {{ if {test} {{ n / 4 }} else {{ n }} }}");
    changes("ranges", "div", (1, 0), &source("n % 8 == 0"));
    changes("ranges", "div", (1, 1), &source("n % 2 == 0"));
    changes("ranges", "div", (1, 1), &source("n % 4 != 0"));
}

#[test]
fn what_one_turn_of_ranges_opens_the_next_removes() {
    changes(
        "ranges",
        "branch",
        (5, 3),
        "fn subject(x: u32) -> int {
        match x { 0..=127 => 1, 128..=2047 => 2, 2048..=65535 => 3, _ => 4 } }",
    );
}

/// Each loop would set a flag if the one before had, which shows only once that one is simplified.
#[test]
fn a_long_chain_is_simplified_to_its_end() {
    let link = "for n in v { sum +%= *n; if flags.0 { flags.1 = true; } } flags.0 = flags.1;\n";
    let source = format!(
        "fn subject(v: &[int], flags: &mut (bool, bool)) -> int {{
        *flags = (false, false); let mut sum = 0; {} if flags.0 {{ sum ^ 1 }} else {{ sum }} }}",
        link.repeat(300)
    );
    changes("number", "xor", (1, 0), &source);
}

#[test]
fn a_short_loop_is_unrolled_and_its_array_split() {
    changes(
        "unroll-known",
        "slot",
        (1, 0),
        "fn subject(x: int) -> int {
        let mut powers = [1; 3]; for i in 1..3 { powers[i] = powers[i - 1] *% x; } powers[2] }",
    );
}

#[test]
fn a_field_stays_in_a_register_through_a_loop() {
    let source = "struct Walk { at: int, step: int }
        fn subject(walk: &mut Walk, n: int) { for _ in 0..n { walk.at = walk.at *% walk.step ^ 1; } }";
    let lines = optimised(source, "loop-memory");
    let last_load = lines
        .iter()
        .rposition(|line| line.contains("load"))
        .unwrap();
    assert!(
        last_load < lines.iter().position(|line| line.contains("jump")).unwrap(),
        "{lines:#?}"
    );
}

#[test]
fn what_a_round_stores_is_carried_to_the_next() {
    changes(
        "carry",
        "load",
        (2, 1),
        "fn subject(sums: &mut [f64], at: int, mut x: f64) -> f64 {
        loop { x *= sums[at]; sums[at] = x; if x > 9.0 { return x; } } }",
    );
}

#[test]
fn what_the_last_round_computed_is_joined_last() {
    let source = "fn subject(v: &[u64]) -> u64 {
        let mut h: u64 = 1; for x in v { h = (h * 3 ^ *x) ^ 77; } h }";
    let constant_comes_last = |pass| {
        let lines = optimised(source, pass);
        let last = lines.iter().rposition(|line| line.contains("xor")).unwrap();
        lines[last - 1].contains("const 77")
    };
    assert!(constant_comes_last("vectorise") && !constant_comes_last("regroup"));
}

#[test]
fn a_remainder_that_starts_natural_stays_so() {
    let source = |start: i64| {
        format!(
            "fn subject(v: &[u8], table: &[int; 97]) -> int {{
            let mut h = {start}; for x in v {{ h = (h * 31 + *x as int) % 97; }} table[h] }}"
        )
    };
    changes("ranges", "bounds", (1, 0), &source(0));
    changes("ranges", "bounds", (1, 1), &source(-1));
}

#[test]
fn a_fixed_load_leaves_a_loop_that_stores_elsewhere() {
    let source = "fn subject(rows: &mut [Vec[int]], at: int) { let mut x = 0;
        while x < rows[1][at] { rows[0][x] = x; x += 1; } }";
    let is_free_of_loads = |pass| {
        let lines = optimised(source, pass);
        let head = lines.iter().rposition(|line| line.contains("i64 = param"));
        !lines[head.unwrap() + 1..]
            .iter()
            .any(|line| line.contains("load"))
    };
    assert!(!is_free_of_loads("unswitch") && is_free_of_loads("apart"));
}

#[test]
fn sums_of_floats_run_side_by_side() {
    let source = "fn subject(weights: &[f64], x: &[f64], y: &mut [f64]) { for row in 0..y.len() {
        let mut sum = 0.0; for k in 0..x.len() { sum += weights[row * x.len() + k] * x[k]; } y[row] = sum; } }";
    changes("jam", "f64 = mul", (1, 5), source);
}

#[test]
fn a_total_in_memory_becomes_a_sum() {
    let source = "fn subject(sums: &mut [u32], at: int, values: &[u32]) {
        for value in values { sums[at] +%= *value; } }";
    let is_vectorised = |line: &String| line.contains("v128");
    assert!(optimised(source, "vectorise").iter().any(is_vectorised));
}

#[test]
fn one_division_gives_the_remainder_too() {
    let source = "fn subject(a: int, b: int) -> int { a % b ^ a / b }";
    changes("quotients", " rem ", (1, 0), source);
    changes("quotients", " div ", (1, 1), source);
}

#[test]
fn a_branch_on_floats_becomes_a_choice() {
    let source = "fn subject(a: f64, b: f64) -> f64 { let c = if a < b { a } else { b }; c * c }";
    changes("select", "branch", (1, 0), source);
}

#[test]
fn a_second_version_has_no_checks() {
    changes(
        "versions",
        "bounds",
        (2, 0),
        "fn subject(a: &mut [int], b: &[int], k: int, n: int) {
        for i in (0..n).rev() { a[i + k] ^= b[2 * i]; } }",
    );
}

#[test]
fn a_fixed_branch_leaves_its_loop() {
    changes(
        "unswitch",
        " lt ",
        (1, 2),
        "fn subject(a: &mut [int], is_up: bool) { for x in a { if is_up { *x +%= 1; } else { *x = 0; } } }",
    );
}

#[test]
fn branches_become_choices_and_tables() {
    changes(
        "select",
        "branch",
        (1, 0),
        "fn subject(x: int, n: int) -> int { if x > 3 { n + 1 } else { n } }",
    );
    changes(
        "range-tests",
        "branch",
        (2, 1),
        "fn subject(x: u8, out: &mut u8) { if x >= 48 && x <= 57 { *out = x; } }",
    );
    changes(
        "tables",
        "switch",
        (1, 0),
        "fn subject(x: u8) -> int { match x { 0 => 5, 1 => 9, 2 => 4, 4 => 7, _ => 1 } }",
    );
}

#[test]
fn a_product_in_an_address_becomes_a_sum() {
    let source = "fn subject(a: &[(int, int, int)]) -> int { let mut x = 0; for each in a { x = x *% 3 ^ each.1; } x }";
    changes("strength", "const 24", (1, 0), source);
    changes("unroll-tiny", "load", (1, 5), source);
}

#[test]
fn an_overwritten_store_goes() {
    changes(
        "dead-stores",
        "store",
        (3, 2),
        "fn subject(a: &mut (int, int), x: int) { a.0 = 1; a.1 = x; a.0 = x; }",
    );
}

const EXPLAINED: &str = "\
fn mixed(mut x: u64) -> u64 {
    ROUNDS
    x
}

fn main() {
    let (mut bytes, table, mut sum): (Vec[u8], Vec[u64], u64) = ([1; 999], [2; 99], 0);
    for byte in &mut bytes { *byte +%= 3; }
    for byte in &bytes { sum ^= mixed(table[*byte]); }
    println(f\"{mixed(sum)}\");
}
";

fn explained(marks: &str, options: &str) -> String {
    let (folder, round) = (scratch(), "x = (x ^ x >> 9) *% 77 +% 5; ");
    fs::write(
        folder.path().join("p.osr"),
        format!("{marks}{}", EXPLAINED.replace("ROUNDS", &round.repeat(50))),
    )
    .unwrap();
    osier_in(&folder, &format!("build p.osr --explain{options}"))
        .expect_status(0)
        .stderr
}

#[test]
fn explanations_give_places_and_reasons() {
    let text = explained("", "");
    for expected in [
        "p.osr:8:17: vectorised [map] in `p.main`: 16 rounds at a time\n",
        "p.osr:9:33: not inlined [too-large] in `p.main`: `p.mixed`, of size 200\n  = add `@inline`; it was tried, and calls in loops go from 1 to 0",
        "p.osr:9:39: check stays [depends-on-data] in `p.main`: bounds check\n",
        "not vectorised [call]",
    ] {
        assert!(text.contains(expected), "{expected}\n{text}");
    }
    assert!(!explained("@inline ", "").contains("`p.mixed`"));
    assert_eq!(text, explained("", " --jobs 1"));
}

#[test]
fn the_copy_of_a_loop_that_ends_where_int_does_is_not_explained() {
    let folder = scratch();
    let source = "@cold fn flip(a: &mut [u8], low: int, high: int) { for i in (low..=high).rev() { a[i] ^= 5; } }
fn main() { flip(&mut [1, 2], 0, 1); }";
    fs::write(folder.path().join("p.osr"), source).unwrap();
    let text = osier_in(&folder, "build p.osr --explain")
        .expect_status(0)
        .stderr;
    assert!(
        text.contains("vectorised [map]") && !text.contains("not vectorised"),
        "{text}"
    );
}

#[test]
fn explanations_come_as_json_too() {
    let text = explained("", " --message-format json");
    let notes: Vec<serde_json::Value> = text
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(notes.iter().any(|note| note["line"] == 9
        && note["reason"] == "too-large"
        && note["trial"].is_string()));
}

#[test]
fn explaining_changes_no_byte() {
    let folder = scratch();
    let build = |option: &str| {
        let (source, program) = (
            root().join("xtask/programs/tuned/paths.osr"),
            folder.path().join("program"),
        );
        succeed(
            command(osier())
                .arg("build")
                .arg(source)
                .args([option, "-o"])
                .arg(&program),
        );
        fs::read(program).unwrap()
    };
    assert!(build("--release") == build("--explain"));
}

#[test]
fn every_pass_and_reason_is_documented() {
    let manual = fs::read_to_string(root().join("docs/optimiser.md")).unwrap();
    let word = regex_lite::Regex::new(r#"(?:Pass\(|Ok\(|Err\(|return |\{ )"([a-z-]+)""#).unwrap();
    let mut count = 0;
    for file in ["passes", "inline", "remarks"] {
        let source = fs::read_to_string(root().join(format!("selfhost/opt/{file}.osr"))).unwrap();
        for found in word.captures_iter(&source) {
            assert!(
                manual.contains(&format!("`{}`", &found[1])),
                "{}",
                &found[1]
            );
            count += 1;
        }
    }
    assert!(count > 40);
}

/// The second loop reads its own total, through a pointer that the first loop has moved.
#[test]
fn a_pointer_from_one_copied_loop_is_followed_into_the_next() {
    let code = r#"fn @"trap"(i64, i64, i64) {
        b0: %0 i64 = param; %1 i64 = param; %2 i64 = param; unreachable;
        }
        fn @"sums"(ptr, ptr, i64) cold {
        b0: %0 ptr = param unique; %1 ptr = param; %2 i64 = param;
            %3 i64 = const 0; %4 i64 = const 1; %5 i64 = const 8; jump b1(%3, %0);
        b1: %6 i64 = param; %7 ptr = param; %8 u8 = lt %6, %2; branch %8, b2, b3;
        b2: %9 i64 = load %1+0; %10 i64 = add %9, %6; store %1+0, %10;
            %11 i64 = add %6, %4; %12 ptr = address %7+8; jump b1(%11, %12);
        b3: jump b4(%3);
        b4: %13 i64 = param; %14 u8 = le %13, %2; branch %14, b5, b6;
        b5: %15 i64 = load %0+16; %16 i64 = mul %13, %5; %17 ptr = offset %7, %16;
            %18 i64 = load %17+0; %19 i64 = add %15, %18; store %0+16, %19;
            %20 i64 = add %13, %4; jump b4(%20);
        b6: return ();
        }
        fn @"main"() { slot $0 size 24 align 8 slot $1 size 8 align 8
        b0: %0 i64 = const 1; store $0+8, %0; store $0+16, %0; store $1+0, %0;
            %1 ptr = address $0+0; %2 ptr = address $1+0; call @"sums"(%1, %2, %0);
            %3 i64 = load $0+16; call @"host.exit"(%3); unreachable;
        }"#;
    let head =
        r#"osier-ir 1 checked entry @"main" trap @"trap" file 0 "p" import @"host.exit"(i64)"#;
    let (folder, code) = (scratch(), code.replace(';', " !0:1:1"));
    fs::write(folder.path().join("p.ir"), format!("{head} {code}")).unwrap();
    osier_in(&folder, "run p.ir --release").expect_status(4);
}

#[test]
fn a_vector_may_be_read_before_it_is_stored() {
    let code = r#"osier-ir 1 checked entry @"main" trap @"trap" file 0 "p" import @"host.exit"(i64)
        fn @"trap"(i64, i64, i64) { b0: %0 i64 = param; %1 i64 = param; %2 i64 = param; unreachable; }
        static @"kept" size 16 align 16 "" []
        fn @"main"() { slot $0 size 16 align 16 b0:
            %0 v128 = load $0+0; %1 v128 = vector add i16 %0, %0;
            %2 ptr = global @"kept"; store %2+0, %1;
            %3 i64 = const 4; call @"host.exit"(%3); unreachable;
        }"#;
    let folder = scratch();
    fs::write(folder.path().join("p.ir"), code.replace(';', " !0:1:1")).unwrap();
    osier_in(&folder, "run p.ir --release").expect_status(4);
}

#[test]
fn a_vector_shift_takes_its_count_modulo_the_width() {
    let source = "fn count() -> int { 32 }
        @cold fn widen(from: &[u8], to: &mut [i16]) {
            for (byte, wide) in from.iter().zip(to) { *wide = (*byte as i32 >> count()) as i16; }
        }
        fn main() {
            let mut wide: Vec[i16] = [0; 100];
            widen(&[200; 100], &mut wide);
            print(f\"{wide[0]}\");
        }";
    let folder = scratch();
    fs::write(folder.path().join("p.osr"), source).unwrap();
    let outcome = osier_in(&folder, "run p.osr --release --safety unchecked").expect_status(0);
    assert_eq!(outcome.stdout, "200");
}

/// The optimiser would have folded it, but saved IR may hold it.
#[test]
fn the_back_end_divides_a_natural_number_by_one() {
    let source = "@cold fn part(n: u8) -> int { n as int / 12345 }
        fn main() { print(f\"{part(200)}\"); }";
    let folder = scratch();
    fs::write(folder.path().join("p.osr"), source).unwrap();
    osier_in(&folder, "lower p.osr -o p.ir").expect_status(0);
    let text = fs::read_to_string(folder.path().join("p.ir")).unwrap();
    let division =
        regex_lite::Regex::new(r"const 12345(.*\n.* = )(?:checked )?(div %\d+, %\d+)").unwrap();
    let edited = division.replace(&text, "const 1$1$2 natural");
    assert_ne!(edited, text);
    fs::write(folder.path().join("p.ir"), &*edited).unwrap();
    let outcome = osier_in(&folder, "run p.ir --release --last-pass promote").expect_status(0);
    assert_eq!(outcome.stdout, "200");
}
