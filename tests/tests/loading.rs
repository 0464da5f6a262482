//! The loader's short cuts change nothing: a large file is read in pieces, and the embedded `std` by
//! its outlines.

use osier_tests::{Outcome, command, folder_with, osier, osier_in, root, scratch, succeed};
use pretty_assertions::assert_eq;
use std::fs;

/// Public functions, enough to fill several pieces.
fn filler(name: &str) -> String {
    (0..4000)
        .map(|index| format!("pub fn {name}_{index}() -> int {{\n    {index} / 1\n}}\n\n"))
        .collect()
}

/// Runs the program with one job and with three, which must agree.
fn run(source: &str, status: i32) -> Outcome {
    let folder = folder_with(&[("main.osr", source)]);
    let [one, three] = ["1", "3"].map(|jobs| {
        osier_in(&folder, &format!("build main.osr --jobs {jobs} -o {jobs}")).expect_status(status)
    });
    assert_eq!(one.stderr, three.stderr);
    if status != 0 {
        return one;
    }
    let [first, second] = ["1", "3"].map(|name| folder.path().join(name));
    assert!(fs::read(&first).unwrap() == fs::read(second).unwrap());
    Outcome::of(&mut command(first))
}

#[test]
fn text_that_only_looks_like_items_is_not_cut() {
    let (hidden, real) = (filler("hidden"), filler("real"));
    for (around, value, printed) in [
        (format!("/*\n{hidden}*/"), "real_7()", 7),
        (
            format!("const TEXT: &str = \"\n{hidden}\";"),
            "TEXT.len()",
            hidden.len() + 1,
        ),
        (
            format!("struct S;\nimpl S {{\n{hidden}}}"),
            "S.hidden_3999()",
            3999,
        ),
        (
            format!("fn outer() -> int {{\n{hidden}hidden_3000() }}"),
            "outer()",
            3000,
        ),
    ] {
        let source = format!("{around}\n{real}fn main() {{ println(f\"{{{value}}}\"); }}\n");
        assert_eq!(run(&source, 0).stdout, format!("{printed}\n"));
    }
}

#[test]
fn each_piece_sees_the_imports_and_not_the_local_items_of_the_others() {
    let local =
        |name: &str, value: i32| format!("fn {name}() -> int {{ const N: int = {value}; N }}\n");
    let source = [
        "fn main() { println(f\"{early()} {late()} {N} {cmp.max(1, 2)}\"); }\n",
        &local("early", 10),
        &filler("a"),
        &local("late", 20),
        &filler("b"),
        "use std.cmp;\nconst N: int = 30;\n",
    ];
    assert_eq!(run(&source.concat(), 0).stdout, "10 20 30 2\n");
    let with_returns = source.concat().replace('\n', "\r\n");
    assert_eq!(run(&with_returns, 0).stdout, "10 20 30 2\n");
}

#[test]
fn a_file_that_imports_tasks_has_their_keywords_to_its_end() {
    let main = "fn main() { let task = async a_5(); println(f\"{await task}\"); }";
    let source = format!("use std.async;\n{}{main}", filler("a"));
    assert_eq!(run(&source, 0).stdout, "5\n");
}

#[test]
fn errors_and_panics_in_a_late_piece_name_their_lines() {
    let early = filler("a");
    for (late, status, place) in [
        ("fn broken(: int) {}", 1, "main.osr:16001:11"),
        ("fn a_0() {}\nfn main() {}", 1, "main.osr:16001:4"),
        (
            "struct A(B);\nstruct B(A);\nfn main() {}",
            1,
            "main.osr:16001:8",
        ),
        (
            "/* é */ fn main() { panic(\"here\"); }",
            0,
            "main.osr:16001:21",
        ),
    ] {
        let stderr = run(&format!("{early}{late}\n{}", filler("b")), status).stderr;
        assert!(stderr.contains(place), "{stderr}");
    }
}

#[test]
fn outlines_give_the_bytes_that_the_source_of_std_gives() {
    let folder = scratch();
    let output = folder.path().join("program");
    // The compiler uses most of `std`.
    for program in ["examples/grep.osr", "selfhost/main.osr"] {
        let [embedded, read] = [&[][..], &["--std", "stdlib"]].map(|std| {
            let mut build = command(osier());
            build.current_dir(root()).arg("build").arg(program);
            succeed(build.args(std).arg("-o").arg(&output));
            fs::read(&output).unwrap()
        });
        assert!(embedded == read, "{program}");
    }
}

#[test]
fn an_import_in_a_block_is_named_as_it_was_written() {
    let source = "fn main() { use std.mem.swap; use std.mem.swap; }";
    let folder = folder_with(&[("main.osr", source)]);
    let refusal = osier_in(&folder, "check main.osr").expect_status(1);
    assert!(refusal.stderr.contains("`swap` already"), "{refusal:?}");
}

#[test]
fn a_cut_does_not_change_which_error_comes_first() {
    let errors = |between: &str| {
        let source = format!(
            "fn address() -> int {{ const INNER: int = address(); let n = 1; &n as *const int as int }}
            {between}const OUTER: int = address();\nfn main() {{}}\n"
        );
        let stderr = run(&source, 1).stderr;
        (stderr.contains("INNER"), stderr.contains("OUTER"))
    };
    assert_eq!(errors(""), errors(&filler("between")));
}
