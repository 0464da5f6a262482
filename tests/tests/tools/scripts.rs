//! Scripts, and the cache that they share with `osier run`.

use osier_tests::{Outcome, Tree, root};
use pretty_assertions::assert_eq;

const ECHO: &str = "#!/usr/bin/env osier\nuse std.{env, process};\nfn main() { println(env.args().join(\"|\")); process.exit(3); }\n";

fn says(word: &str) -> String {
    format!("fn main() {{ println(\"{word}\"); }}\n")
}

/// Each file of the cache with its inode, which a build would change.
fn kept(tree: &Tree) -> String {
    tree.shell("", "ls -i cache/run | grep -v compiler")
}

#[test]
fn a_script_has_its_own_arguments_and_status() {
    let tree = Tree::new();
    tree.write("é tools/build", ECHO)
        .shell("", "chmod +x é*/build");
    for _ in 0..2 {
        let script = "./build --help -o -- 'a b' || echo $?";
        assert_eq!(
            tree.shell("é tools", script),
            "./build|--help|-o|--|a b\n3\n"
        );
    }
    let outcome = tree.osier("", "--release missing.osr").expect_status(1);
    assert!(outcome.stderr.contains("missing.osr"));
}

#[test]
fn a_script_takes_the_place_of_the_compiler() {
    let tree = Tree::new();
    tree.write(
        "id.osr",
        "use std.process;\nfn main() { println(f\"{process.id()}\"); }\n",
    );
    let ids = tree.shell("", "echo $$; exec osier id.osr");
    assert_eq!(ids.lines().next(), ids.lines().nth(1));
}

#[test]
fn an_unchanged_program_is_not_built_again_and_keeps_its_warnings() {
    let tree = Tree::new();
    tree.write("a.osr", "fn main() { let unused = 1; }\n");
    let (warnings, files) = (tree.osier("", "run a.osr").stderr, kept(&tree));
    assert!(warnings.contains("warning[W0901]"));
    tree.shell("", "touch a.osr");
    assert_eq!(
        tree.osier("", "run a.osr").expect_status(0).stderr,
        warnings
    );
    assert_eq!(kept(&tree), files);
    assert_eq!(tree.shell("", "stat -c %a cache cache/run"), "700\n700\n");
}

#[test]
fn every_input_is_part_of_the_key() {
    let tree = Tree::new();
    let main = "use lib.value;\nuse parts;\nfn main() {\n    let text = String.from_utf8_lossy(@embed(\"text\"));\n    println(f\"{text} {parts.A} {value.get()}\");\n}\n";
    let get = |value: i32| format!("pub fn get() -> int {{ {value} }}\n");
    tree.package("app", "lib = { path = '../lib' }")
        .package("lib", "")
        .package("two", "");
    tree.write("app/src/main.osr", main)
        .write("app/src/text", "a")
        .write("app/src/parts/a.osr", "pub const A: int = 1;\n");
    tree.write("lib/src/value.osr", &get(1))
        .write("two/src/value.osr", &get(3));
    assert_eq!(tree.prints("app", "run"), "a 1 1\n");
    // Neither the size nor the time of a file gives its change away.
    for (file, change, expected) in [
        ("app/src/text", "s/a/b/", "b 1 1\n"),
        ("app/src/parts/a.osr", "s/1/2/", "b 2 1\n"),
        ("lib/src/value.osr", "s/1/2/", "b 2 2\n"),
        ("app/osier.toml", "s,/lib,/two,", "b 2 3\n"),
    ] {
        tree.shell(
            "",
            &format!("cp -p {file} old; sed '{change}' old > {file}; touch -r old {file}"),
        );
        assert_eq!(tree.prints("app", "run"), expected);
    }
    for newcomer in [
        "app/src/parts/b.osr",
        "app/src/parts.osr",
        "app/src/lib.osr",
    ] {
        tree.write(newcomer, "pub const A: int = 9;\n")
            .osier("app", "run")
            .expect_status(1);
        tree.shell("", &format!("rm {newcomer}"));
        assert_eq!(tree.prints("app", "run"), "b 2 3\n");
    }
}

#[test]
fn the_options_the_library_and_the_compiler_are_too() {
    let tree = Tree::new();
    tree.write(
        "sum.osr",
        "use std.env;\nfn main() { println(f\"{255 + env.args().len() as u8}\"); }\n",
    );
    tree.osier("", "run sum.osr --safety unchecked")
        .expect_status(0);
    tree.osier("", "run sum.osr").expect_status(101);

    tree.write(
        "word.osr",
        "use std.word;\nfn main() { println(word.WORD); }\n",
    );
    tree.shell(
        "",
        &format!("cp -r '{}' std", root().join("stdlib").display()),
    );
    for word in ["ash", "oak"] {
        tree.write(
            "std/word.osr",
            &format!("pub const WORD: &str = \"{word}\";\n"),
        );
        assert_eq!(tree.prints("", "run word.osr --std std").trim(), word);
    }

    let count = "./copy run sum.osr --safety unchecked >&2; ls cache/run | grep -c ^sum";
    assert_eq!(
        tree.shell("", &format!("cp .bin/osier copy; {count}")),
        "2\n"
    );
    assert_eq!(tree.shell("", &format!("echo >> copy; {count}")), "3\n");
}

#[test]
fn runs_may_race_with_each_other_and_with_removal() {
    let tree = Tree::new();
    tree.write("a.osr", &says("a"));
    let script =
        "for n in $(seq 12); do osier a.osr & rm -rf cache/run 2>/dev/null || true; done; wait";
    assert_eq!(tree.shell("", script), "a\n".repeat(12));
    assert_eq!(
        tree.shell("", "osier a.osr; truncate -s 0 cache/run/a-*; osier a.osr"),
        "a\na\n"
    );
}

#[test]
fn the_cache_is_bounded() {
    let tree = Tree::new();
    tree.write("a.osr", &says("a")).prints("", "run a.osr");
    for filling in [
        "touch -d 2001-01-01 old{1..300}",
        "truncate -s 300M big; touch -d 2001-01-01 big",
    ] {
        tree.shell("cache/run", filling);
        tree.write("a.osr", &says(filling)).prints("", "run a.osr");
        tree.shell("cache/run", "test $(ls | wc -l) -le 256; test ! -e big");
        let files = kept(&tree);
        tree.prints("", "run a.osr");
        assert_eq!(kept(&tree), files);
    }
}

#[test]
fn a_cache_that_others_can_reach_is_not_used() {
    let tree = Tree::new();
    tree.write("a.osr", &says("a")).prints("", "run a.osr");
    tree.shell(
        "",
        "for file in cache/run/a-*; do printf '#!/bin/sh\\necho planted' > $file; done",
    );
    assert_eq!(tree.prints("", "run a.osr"), "planted\n");
    for opening in [
        "chmod 770 cache/run",
        "chmod 700 cache/run; chmod 777 cache",
    ] {
        assert_eq!(tree.shell("", &format!("{opening}; osier a.osr")), "a\n");
    }
    assert_eq!(
        tree.shell("", "env -i .bin/osier a.osr; OSIER_CACHE=a.osr osier a.osr"),
        "a\na\n"
    );
    assert_eq!(tree.shell("", "cat a.osr | osier run /dev/stdin"), "a\n");
}

#[test]
fn carriage_returns_alone_are_refused() {
    let tree = Tree::new();
    tree.write("old.osr", "// A comment.\rfn main() {}\r");
    for verb in ["run", "fmt"] {
        let errors = Outcome::of(tree.command("", "osier").args([verb, "old.osr"]))
            .expect_status(1)
            .stderr;
        assert!(
            errors.contains("carriage return alone") && errors.contains("old.osr:1:14"),
            "{errors}"
        );
    }
}

#[test]
fn a_stripped_program_has_no_symbols_and_still_names_a_panic() {
    let tree = Tree::new();
    tree.write("a.osr", "fn main() {\n    panic(\"no\");\n}\n");
    tree.shell(
        "",
        "osier build a.osr -o whole; osier build a.osr --strip; grep -qF std.sys.start whole",
    );
    assert_eq!(tree.shell("", "grep -cF std.sys.start a || true"), "0\n");
    assert!(
        Outcome::of(&mut tree.command("", "./a"))
            .expect_status(101)
            .stderr
            .contains("a.osr:2:5")
    );
}
