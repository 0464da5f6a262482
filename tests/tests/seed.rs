//! The seed's C under each compiler, and its errors.

use osier_tests::{Outcome, command, is_installed, root, scratch, seed_on, succeed};
use pretty_assertions::assert_eq;
use std::fs;

/// Between them, these reach every instruction that the seed writes.
const PROGRAMS: [&str; 4] = [
    "integer_edges",
    "floats_and_formatting",
    "dyn_tables",
    "raw_pointers",
];

fn behaves_when_built_by(cc: &str, flags: &str) {
    if !is_installed(cc) {
        return;
    }
    let folder = scratch();
    for name in PROGRAMS {
        let source = root().join(format!("tests/run/core/{name}.osr"));
        succeed(
            seed_on("emit c", &source)
                .args(["-o", "program.c"])
                .current_dir(&folder),
        );
        let mut cc = command(cc);
        cc.args(flags.split(' '))
            .args(["program.c", "-lm", "-o", "program"]);
        succeed(cc.current_dir(&folder));
        let outcome = Outcome::of(&mut command(folder.path().join("program"))).expect_status(0);
        assert_eq!("", outcome.stderr);
        assert_eq!(
            fs::read_to_string(source.with_extension("out")).unwrap(),
            outcome.stdout
        );
    }
}

#[test]
fn its_c_survives_gcc_optimising() {
    behaves_when_built_by("gcc", "-w -std=c11 -O2");
}

#[test]
fn its_c_survives_clang_optimising() {
    behaves_when_built_by("clang", "-w -std=c11 -O1 -fstrict-aliasing");
}

#[test]
fn its_c_builds_with_tcc() {
    behaves_when_built_by("tcc", "-w");
}

#[test]
fn its_c_has_no_undefined_behaviour() {
    behaves_when_built_by(
        "gcc",
        "-w -std=c11 -fsanitize=undefined,float-cast-overflow",
    );
}

#[test]
fn a_long_chain_that_is_wrong_ends_in_an_error() {
    let folder = scratch();
    let source = folder.path().join("main.osr");
    for (start, link, end) in [
        ("fn main() { i64", ".MAX", "; }"),
        ("fn main() { Range[int]", ".Item", "; }"),
        ("fn main() { let v = [1]; v", ".a[0]", "; }"),
        ("fn main() { let b: bool = 1", " + 1", "; }"),
    ] {
        for links in [100, 390, 200_000] {
            fs::write(&source, [start, &link.repeat(links), end].concat()).unwrap();
            let outcome = Outcome::of(&mut seed_on("interpret", &source)).expect_status(1);
            assert!(outcome.stderr.contains("main.osr:1:"), "{}", outcome.stderr);
        }
    }
}

#[test]
fn an_error_names_its_cause_and_place_and_leaves_the_output() {
    let cases = [
        ("fn main() { let x = ; }", "unexpected `;`", "1:21"),
        ("fn main() { let x: bool = 1; }", "expected `bool`", "1:27"),
        ("fn main() { 1 << 0.5; }", "needs integers", "1:13"),
        ("fn main() { 0.5 & 0.5; }", "needs integers", "1:13"),
        ("fn main() { missing(); }", "cannot find", "1:13"),
        (
            "fn main() { [n for n in 0..3]; }",
            "has no comprehensions",
            "1:13",
        ),
        ("fn main() { comptime { 1 }; }", "has no comptime", "1:13"),
        (
            "fn main() { let p = (1, f\"\"); move || p.0; }",
            "capture part",
            "1:31",
        ),
        ("fn main() { struct S; }", "has no items in blocks", "1:20"),
        (
            "fn main() { Some(1).map(Some); }",
            "has no constructors",
            "1:25",
        ),
        (
            "type A = A;\nfn main() { let a: A = 1; }",
            "on itself",
            "1:10",
        ),
        ("const A: int = A;\nfn main() { A; }", "on itself", "1:16"),
        (
            "struct S(S);\nfn main() { let s: Option[S] = None; }",
            "on itself",
            "1:10",
        ),
        (
            "fn f[T](t: T) { f((t, 1)) }\nfn main() { f(1); }",
            "grow too large",
            "1:4",
        ),
        (
            "trait T { fn f(self); }\nimpl T for int { fn f() {} }\nfn main() { 1.f(); }",
            "differs from the trait's",
            "2:21",
        ),
        (
            "fn main() { @transmute[f64, f32](1.0); }",
            "of one size",
            "1:13",
        ),
        ("fn main(n: int) {}", "takes no arguments", "1:4"),
        ("fn main() { \"\" as int; }", "cannot cast", "1:13"),
        ("fn main() requires true {}", "has no contracts", "1:4"),
        (
            "fn f[const N: int]() {}\nfn main() { f[1](); }",
            "has no const generics",
            "1:4",
        ),
    ];
    let folder = scratch();
    let (source, output) = (folder.path().join("main.osr"), folder.path().join("out"));
    fs::write(&output, "earlier").unwrap();
    for (text, cause, place) in cases {
        fs::write(&source, text).unwrap();
        let errors = Outcome::of(seed_on("build", &source).arg("-o").arg(&output))
            .expect_status(1)
            .stderr;
        assert!(
            errors.contains(cause) && errors.contains(&format!("main.osr:{place}")),
            "{text}\n{errors}"
        );
        assert_eq!("earlier", fs::read_to_string(&output).unwrap());
    }
}
