//! Programs that are wide enough to take the paths that keep the compiler's work linear.

use osier_tests::{folder_with, osier_in};
use pretty_assertions::assert_eq;

/// `text` for each number below `count`, with the number in the place of `#`.
fn each(count: usize, text: &str) -> String {
    (0..count)
        .map(|number| text.replace('#', &number.to_string()) + "\n")
        .collect()
}

fn expect_output(source: &str, output: &str) {
    for words in ["run main.osr", "run main.osr --release --check-allocation"] {
        let outcome = osier_in(folder_with(&[("main.osr", source)]), words);
        assert_eq!(outcome.expect_status(0).stdout, output, "{words}");
    }
}

const OWNER: &str = r#"
    struct Owner(int);
    impl Drop for Owner { fn drop(&mut self) { print(f"{self.0} "); } }
    fn own(n: int, stop: int) -> Option[Owner] { if n == stop { None } else { Some(Owner(n)) } }"#;

fn dropped(numbers: impl Iterator<Item = usize>) -> String {
    numbers.map(|number| format!("{number} ")).collect()
}

#[test]
fn a_long_list_that_is_left_drops_its_operands_backward() {
    let (fields, values) = (each(150, "f#: Owner,"), each(150, "f#: own(#, stop)?,"));
    for whole in [
        format!("Wide {{ {values} }}"),
        format!("Generic {{ {values} last: stop }}"),
        format!("[{}]", each(150, "own(#, stop)?,")),
        "@build[Wide]([own(field.index, stop)? for field in @fields[Wide]()])".into(),
    ] {
        let source = format!(
            "{OWNER} struct Wide {{ {fields} }} struct Generic[T] {{ {fields} last: T }}
            fn make(stop: int) -> Option[()] {{ let _whole = ({whole}, own(150, stop)?); Some(()) }}
            fn main() {{ for stop in [3, 140, 150] {{ make(stop); }} }}"
        );
        let output = dropped((0..3).rev().chain((0..140).rev()).chain(0..150));
        expect_output(&source, &output);
    }
}

#[test]
fn a_list_of_any_length_drops_its_operands_before_its_temporaries() {
    for (count, stop) in [(10, 8), (64, 8), (150, 140)] {
        let operands = each(count, "own(Owner(1000 + #).0 - 1000, stop)?,");
        let source = format!(
            "{OWNER} fn make(stop: int) -> Option[()] {{ let _all = [{operands}]; None }}
            fn main() {{ make({stop}); }}"
        );
        let temporaries = (1000..=1000 + stop).rev();
        expect_output(&source, &dropped((0..stop).rev().chain(temporaries)));
    }
}

#[test]
fn many_ways_out_of_a_loop_drop_what_is_in_scope() {
    let steps = each(
        150,
        "let _owner# = Owner(#); if stop == # { if round == 1 { continue; } break; }",
    );
    for head in [
        "loop",
        "while round < 9",
        "for _ in 0..9",
        "comptime for _ in 0..2",
    ] {
        let source = format!(
            "{OWNER} fn run(stop: int) {{
                let (_outer, mut round) = (Owner(999), 0);
                {head} {{ round += 1; {steps} }}
            }}
            fn main() {{ run(3); run(140); }}"
        );
        let run = |stop: usize| dropped((0..=stop).rev()).repeat(2) + "999 ";
        expect_output(&source, &(run(3) + &run(140)));
    }
}

#[test]
fn exits_between_moves_of_fields_drop_the_rest() {
    let source = format!(
        "{OWNER} struct Wide {{ {} }}
        fn take(stop: int) {{ let wide = Wide {{ {} }}; {} }}
        fn main() {{ for stop in [3, 90, 100] {{ take(stop); }} }}",
        each(100, "f#: Owner,"),
        each(100, "f#: Owner(#),"),
        each(100, "drop(wide.f#); if stop == # { return; }"),
    );
    expect_output(&source, &dropped(0..100).repeat(3));
}

#[test]
fn many_values_live_over_many_blocks() {
    let source = format!(
        r#"@cold fn seen(n: int) -> int {{ if n < 0 {{ println("negative"); }} n }}
        fn main() {{
            let mut sum = 0;
            for round in 0..seen(3) {{
                if round == 1 {{ continue; }}
                {}
                for _ in 0..seen(2) {{ {} }}
            }}
            println(f"{{sum}}");
        }}"#,
        each(600, "let v# = seen(# + round);"),
        each(600, "if seen(v#) % 2 == 0 { sum += seen(v#); }"),
    );
    let evens = |start: usize| (start..start + 600).step_by(2).sum::<usize>();
    expect_output(&source, &format!("{}\n", 2 * (evens(0) + evens(2))));
}

#[test]
fn a_closure_captures_many_fields_each_in_its_way() {
    let source = format!(
        r#"@derive(Default) struct Wide {{ {} kept: int }}
        fn main() {{
            let (mut wide, mut sum) = (Wide.default(), 0);
            let mut change = || {{ {} }};
            wide.kept = 7;
            change();
            println(f"{{sum}} {{wide.f39.1}} {{wide.kept}}");
        }}"#,
        each(40, "f#: (int, int),"),
        each(
            40,
            "wide.f#.1 = #; let pair = wide.f#; sum += pair.1 + wide.f0.0;"
        ),
    );
    expect_output(&source, "780 39 7\n");
}

#[test]
fn many_traits_share_the_name_of_a_method() {
    let source = format!(
        r#"{}
        @derive(T5) struct Derived;
        fn main() {{ println(f"{{S0.get()}} {{S39.get()}} {{Derived.get()}}"); }}"#,
        each(
            40,
            "trait T# { fn get(&self) -> int { # } } struct S#; impl T# for S# {}"
        ),
    );
    expect_output(&source, "0 39 5\n");
}

#[test]
fn a_table_holds_the_methods_of_many_supertraits() {
    let source = format!(
        r#"trait Wide: {} Display {{ {} }}
        {}
        impl Wide for int {{}}
        fn main() {{ let wide: &dyn Wide = &1; println(f"{{{} 0}} {{wide}}"); }}"#,
        each(5, "T# +"),
        each(30, "fn own#(&self) -> int { # } fn fixed#() {}"),
        each(
            5,
            "trait T# { fn get#(&self) -> int { 100 * # } } impl T# for int {}"
        ),
        (each(30, "wide.own#() +") + &each(5, "wide.get#() +")).replace('\n', " "),
    );
    expect_output(&source, "1435 1\n");
}

#[test]
fn fifty_adapters_make_one_iterator() {
    let links = each(50, ".map(|n| n + 1)");
    let source =
        format!("fn main() {{ let sum: int = (0..3){links}.sum(); println(f\"{{sum}}\"); }}");
    expect_output(&source, "153\n");
}

#[test]
fn tables_of_numbers_serve_wherever_arrays_do() {
    let (negative, halves) = (each(300, "-#,"), each(300, "-#.5, #.5,"));
    let source = format!(
        r#"static SHORTS: [i16; 300] = [{negative}];
        const PAIR: (u8, [f32; 600]) = (7, [{halves}]);
        const SLICE: &[int] = &[{negative} 0, 0];
        const LAST: int = SLICE[299];
        const OWNED: &[i32] = {{ let mut all: Vec[i32] = [{negative}]; all.push(1); all }};
        fn lent() -> &static [f64] {{ &[{halves}] }}
        fn main() {{
            let mut sum = 0;
            comptime for number in SLICE {{ sum += number; }}
            for _ in 0..2 {{
                let mut local: [i32; 300] = [{negative}];
                local[9] *= 2;
                print(f"{{local[9]}} ");
            }}
            println(f"{{SHORTS[299]}} {{PAIR.0}} {{PAIR.1[598]}} {{LAST}} {{SLICE[301]}} {{sum}}");
            println(f"{{OWNED[299..]:?}} {{lent()[598..]:?}}");
        }}"#
    );
    let output = "-18 -18 -299 7 -299.5 -299 0 -44850\n[-299, 1] [-299.5, 299.5]\n";
    expect_output(&source, output);

    let source = format!(
        "static BYTES: [u8; 300] = [{}]; fn main() {{}}",
        each(300, "#,")
    );
    let refused = osier_in(folder_with(&[("main.osr", &source)]), "check main.osr");
    assert!(
        refused
            .expect_status(1)
            .stderr
            .contains("256 does not fit in `u8`")
    );
}

#[test]
fn many_variables_meet_after_many_arms() {
    let source = format!(
        r#"fn main() {{
            {}
            for round in 0..1000 {{ match round % 250 {{ {} _ => {{}} }} }}
            println(f"{{v0}} {{v199}} {{{} 0}}");
        }}"#,
        each(200, "let mut v# = #;"),
        each(200, "# => v# += round,"),
        each(200, "v# +").replace('\n', " "),
    );
    expect_output(&source, "1500 2495 399500\n");
}
