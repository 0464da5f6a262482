//! Long chains and large declarations compile, and give the right answer, with no deep stack.

use osier_tests::{Outcome, folder_with, osier_in};
use pretty_assertions::assert_eq;

const LINKS: usize = 50_000;
const ARMS: usize = 10_000;

const PRELUDE: &str = "
@derive(Clone, Copy)
pub struct Count { n: int }
impl Count {
    fn next(self) -> Count { Count { n: self.n + 1 } }
    fn checked(self) -> Option[Count] { Some(self.next()) }
}
fn main() { println(f\"{answer(1).unwrap()}\"); }
";

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn run(items: &str, body: &str) -> Outcome {
    give_to("run", items, body)
}

fn give_to(words: &str, items: &str, body: &str) -> Outcome {
    let source = format!("{PRELUDE}{items}\nfn answer(one: int) -> Option[int] {{\n{body}\n}}\n");
    osier_in(
        folder_with(&[("main.osr", &source)]),
        &format!("{words} main.osr"),
    )
}

fn expect_answer(items: &str, body: &str, answer: usize) {
    assert_eq!(
        run(items, body).expect_status(0).stdout,
        format!("{answer}\n")
    );
}

#[test]
fn chains() {
    let chain = |start: &str, link: &str, end: &str| {
        format!("Some({start}{}{end})", format!("\n{link}").repeat(LINKS))
    };
    expect_answer("", &chain("Count { n: one }", ".next()", ".n"), LINKS + 1);
    expect_answer(
        "",
        &chain("Count { n: one }", ".checked()?", ".n"),
        LINKS + 1,
    );
    expect_answer("", &chain("one", "as u8 as int", ""), 1);
    expect_answer("", &chain("one", "+ one * 2", ""), 2 * LINKS + 1);
}

#[test]
fn every_phase_takes_a_chain_as_a_loop() {
    let branches = lines(LINKS, |n| format!("if one == {} {{ None }} else", n + 2));
    for body in [
        format!("{branches} {{ Some(1) }}"),
        format!("(one > 0{}).then_some(1)", "\n&& one != 5".repeat(LINKS)),
        format!("Some(one{})", "\n* one".repeat(LINKS)),
    ] {
        for words in ["run", "run --release", "interpret"] {
            assert_eq!(give_to(words, "", &body).expect_status(0).stdout, "1\n");
        }
        for words in ["fmt", "emit ast", "emit c", "build --target wasm32-wasi"] {
            give_to(words, "", &body).expect_status(0);
        }
    }
}

#[test]
fn nesting_has_a_limit() {
    let nested = |open: &str, inner: &str, close: &str| {
        format!("{}{inner}{}", open.repeat(LINKS), close.repeat(LINKS))
    };
    for body in [
        nested("(", "None", ")"),
        nested("{", "None", "}"),
        nested("- ", "one", ""),
        nested("|| ", "one", ""),
        nested("if true { ", "None", "}"),
        format!("let a: {} = one;", nested("Option[", "int", "]")),
        format!("let {} = one;", nested("Some(", "a", ")")),
    ] {
        for words in ["check", "fmt"] {
            let errors = give_to(words, "", &body).expect_status(1).stderr;
            assert!(errors.contains("may nest at most 256 deep"), "{words}");
        }
    }
}

#[test]
fn matches() {
    let variants = lines(ARMS, |n| format!("V{n}(int),"));
    let arms = lines(ARMS, |n| format!("V{n}(extra) => {n} + extra,"));
    let body = format!("Some(match Wide.V777(one) {{ {arms} }})");
    expect_answer(&format!("enum Wide {{ {variants} }}"), &body, 778);
}

#[test]
fn many_exits_past_many_owners() {
    let items = "
        static mut DROPS: int = 0;
        struct Owner;
        impl Drop for Owner { fn drop(&mut self) { unsafe { DROPS += 1; } } }
        fn own(n: int) -> Option[Owner] { if n == 4000 { None } else { Some(Owner) } }";
    let steps = lines(5000, |n| {
        format!("let owner = own({n})?; if {n} % 2 == 0 {{ drop(owner); }}")
    });
    let items = format!("{items} fn gather() -> Option[int] {{ {steps} Some(0) }}");
    expect_answer(
        &items,
        "assert gather().is_none(); Some(unsafe { DROPS } * one)",
        4000,
    );
}

#[test]
fn many_breaks_with_a_value_past_many_owners() {
    let steps = |label: &str| {
        lines(3000, |n| {
            format!(
                "let owner = shared.clone(); if {n} == 2500 * one {{ break {label} Rc.strong_count(&owner); }}"
            )
        })
    };
    let body = format!(
        "let shared = Rc.new(0);
        let first = loop {{ {} }};
        let second = 'block: {{ {} 0 }};
        Some(first + second + Rc.strong_count(&shared))",
        steps(""),
        steps("'block")
    );
    expect_answer("use std.rc.Rc;", &body, 2502 + 2502 + 1);
}

#[test]
fn many_exits_from_a_constant() {
    let steps = lines(200, |n| format!("let n = below({n})?;"));
    let items = format!(
        "fn below(n: int) -> Option[int] {{ if n < 190 {{ Some(n) }} else {{ None }} }}
        const LAST: Option[int] = {{ {steps} Some(n) }};"
    );
    expect_answer(&items, "Some(LAST.unwrap_or(7) * one)", 7);
}

#[test]
fn chains_of_definitions() {
    let constants = lines(ARMS, |n| format!("const C{n}: int = C{} + 1;", n + 1));
    expect_answer(
        &format!("{constants} const C{ARMS}: int = 0;"),
        "Some(C0 * one)",
        ARMS,
    );

    let aliases = lines(ARMS, |n| format!("pub type T{n} = T{};", n + 1));
    let refused = run(&format!("{aliases} pub type T{ARMS} = int;"), "Some(one)").expect_status(1);
    assert!(
        refused.stderr.contains("a chain of definitions"),
        "{}",
        refused.stderr
    );
}

#[test]
fn types_that_are_reached_by_many_paths() {
    let fields: String = (0..30).map(|n| format!("Option[Box[T{n}]],")).collect();
    let types = lines(30, |n| format!("pub struct T{n}({fields});"));
    let items = format!("{types} fn sent[T: Send + Sync]() -> int {{ 1 }}");
    expect_answer(&items, "Some(sent[T0]() + one)", 2);
}

#[test]
fn a_type_past_the_limit_has_no_size() {
    let size_of = |rows: usize| format!("Some(one * @size_of[[[u64; 1024]; {rows}]]())");
    expect_answer("", &size_of(100_000), 819_200_000);
    let refusal = run("", &size_of(1_000_000)).expect_status(1).stderr;
    assert!(refusal.contains("too large for one value"), "{refusal}");
}

#[test]
fn a_borrow_ends_with_its_local_where_a_loop_shares_its_exits() {
    let exits = lines(200, |n| {
        format!("let a{n} = one + {n}; if a{n} == 0 {{ continue; }}")
    });
    let body = format!(
        "for _ in 0..1 {{\n{exits}let mut kept = &0;
        if one > 0 {{ let brief = one; if one == 7 {{ continue; }} kept = &brief; }}
        return Some(*kept); }} None"
    );
    let outcome = give_to("check", "", &body).expect_status(1);
    assert!(
        outcome
            .stderr
            .contains("`brief` ends while it is still borrowed")
    );
}
