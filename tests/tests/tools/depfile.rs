//! `--depfile`, as Make and Ninja read it.

use osier_tests::{Tree, is_installed};
use pretty_assertions::assert_eq;

const FOLDER: &str = "é #1 $x: y";

fn rebuilds_exactly_when_needed(tool: &str, file: &str, rules: &str) {
    if !is_installed(tool) {
        return;
    }
    let tree = Tree::new();
    let inner = |name: &str| format!("{FOLDER}/{name}");
    let main = "use lib.value;\nuse parts;\nfn main() { println(f\"{@embed(\"a b\").len()}{parts.A}{value.B}\"); }\n";
    tree.package(&inner("lib"), "")
        .write(&inner("lib/osier.toml"), "package.name = 'lib'");
    tree.write(
        &inner("osier.toml"),
        "package.name = 'app'\ndependencies.lib.path = 'lib'",
    );
    tree.write(&inner("src/main.osr"), main)
        .write(&inner("src/a b"), "x");
    tree.write(&inner("src/parts/a.osr"), "pub const A: int = 2;");
    tree.write(&inner("lib/src/value.osr"), "pub const B: int = 3;");
    tree.write(file, rules).write(
        "compile",
        &format!("echo built; osier build '{FOLDER}' -o 'my app' --depfile app.d"),
    );
    let is_built = || tree.shell("", tool).contains("built");
    // Everything is made older, so that a change is newer on any file system's clock.
    let age = || {
        tree.shell(
            "",
            &format!("find '{FOLDER}' -exec touch -d 2001-01-01 {{}} +"),
        )
    };
    assert!(is_built());
    for change in [
        "touch -d 2099-01-01 src/main.osr",
        "touch -d 2099-01-01 'src/a b'",
        "touch -d 2099-01-01 osier.toml",
        "touch -d 2099-01-01 lib/osier.toml",
        "touch -d 2099-01-01 lib/src/value.osr",
        "touch src/parts/b.osr; touch -d 2099-01-01 src/parts",
        "rm src/parts/b.osr",
    ] {
        age();
        tree.shell(FOLDER, "touch -d 2099-01-01 src/unused.osr");
        assert!(!is_built(), "before {change}");
        tree.shell(FOLDER, change);
        assert!(is_built(), "after {change}");
    }
    assert_eq!(tree.shell("", "'./my app'"), "123\n");
}

#[test]
fn make_reads_it() {
    rebuilds_exactly_when_needed(
        "make",
        "Makefile",
        "my\\ app:\n\tsh compile\n-include app.d\n",
    );
}

#[test]
fn ninja_reads_it() {
    let rules = "rule osier\n  command = sh compile\n  depfile = app.d\nbuild my$ app: osier\n";
    rebuilds_exactly_when_needed("ninja", "build.ninja", rules);
}

#[test]
fn it_replaces_no_input_and_names_nothing_wrongly() {
    let tree = Tree::new();
    tree.write("a.osr", "fn main() {}\n")
        .write("a=b.osr", "fn main() {}\n");
    for words in [
        "build a.osr --depfile ./a.osr",
        "build a.osr --depfile a",
        "build a=b.osr --depfile d",
    ] {
        assert!(
            tree.osier("", words)
                .expect_status(1)
                .stderr
                .contains("depfile")
        );
    }
    tree.prints("", "build a.osr --depfile d");
    assert_eq!(tree.read("d"), "a: \\\n  a.osr\n\na.osr:\n");
}
