//! Git dependencies, `osier add` and the lock. Every repository is a local one that the test makes.

use osier_tests::{Outcome, Tree, succeed};
use pretty_assertions::assert_eq;

const MAIN: &str = "use lib.value;\nfn main() { println(f\"{value.get()}\"); }\n";
const AT_V1: &str = r#"lib = { git = "../lib", rev = "v1" }"#;

/// Commits `lib` with this value, and moves the tag `v1` there.
fn publish(tree: &Tree, value: i32) -> String {
    tree.write(
        "lib/src/value.osr",
        &format!("pub fn get() -> int {{ {value} }}\n"),
    );
    let script = "git init -q -b main; git add -A; git commit -qm change; git tag -fam v1 v1 >&2; git rev-parse HEAD";
    tree.shell("lib", script).trim().to_string()
}

fn with_app(dependency: &str) -> Tree {
    let tree = Tree::new();
    tree.package("lib", "")
        .package("app", dependency)
        .write("app/src/main.osr", MAIN);
    tree
}

#[test]
fn a_revision_is_a_tag_a_branch_or_a_commit() {
    let tree = with_app("");
    let first = publish(&tree, 1);
    publish(&tree, 2);
    let url = format!("file://{}", tree.path("lib").display());
    for (revision, value) in [
        ("v1", "2\n"),
        ("main", "2\n"),
        (&first, "1\n"),
        (&first[..8], "1\n"),
    ] {
        tree.package(
            "app",
            &format!(r#"lib = {{ git = "{url}", rev = "{revision}" }}"#),
        );
        assert_eq!(tree.prints("app/src", "run"), value);
        assert_eq!(
            tree.read("app/osier.lock").matches("[[package]]").count(),
            1
        );
    }
    let tag = tree.shell("lib", "git rev-parse v1");
    for missing in ["v2", "abcdef01", tag.trim()] {
        tree.package(
            "app",
            &format!(r#"lib = {{ git = "{url}", rev = "{missing}" }}"#),
        );
        tree.refuses("app", &["cannot use", missing, "osier.toml:6:1"]);
    }
}

#[test]
fn the_lock_holds_a_moved_tag_until_update() {
    let tree = with_app(AT_V1);
    let commit = publish(&tree, 1);
    assert!(
        tree.osier("app", "run --locked")
            .expect_status(1)
            .stderr
            .contains("`--locked`")
    );
    assert_eq!(tree.prints("app", "run"), "1\n");
    let sum = "find osier.toml src -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum -z -- | sha256sum";
    let hash = &tree.shell("lib", sum)[..64];
    let lock = tree.read("app/osier.lock");
    let entry = format!(
        "version = 1\n\n[[package]]\ngit = \"../lib\"\nrev = \"v1\"\ncommit = \"{commit}\"\nhash = \"sha256:{hash}\"\n"
    );
    assert_eq!(lock.split_once('\n').unwrap().1, entry);

    publish(&tree, 2);
    tree.shell("", "rm -rf cache");
    assert_eq!(tree.prints("app", "run --locked"), "1\n");
    tree.prints("app", "update");
    tree.shell("", "rm -rf lib");
    assert_eq!(tree.shell("app", "PATH=../.bin osier run"), "2\n");
}

#[test]
fn contents_are_verified_on_every_use() {
    let tree = with_app(AT_V1);
    publish(&tree, 1);
    tree.prints("app", "run");
    for tamper in [
        "sed -i s/1/7/ value.osr",
        "touch more.osr",
        "rm value.osr",
        "ln -s value.osr other",
    ] {
        tree.shell("", &format!("cd cache/git/*/src; {tamper}"));
        let errors = tree.osier("app", "run").expect_status(1).stderr;
        assert!(errors.contains("no longer has the hash"), "{errors}");
        tree.shell("", "rm -rf cache/git");
        assert_eq!(tree.prints("app", "run"), "1\n");
    }
    tree.shell(
        "app",
        &format!(
            "sed -i 's/sha256:.\\{{8\\}}/sha256:{}/' osier.lock",
            "0".repeat(8)
        ),
    );
    let lock = tree.read("app/osier.lock");
    tree.refuses("app", &["but osier.lock says sha256:00000000"]);
    assert_eq!(tree.read("app/osier.lock"), lock);
}

#[test]
fn a_lock_is_read_as_saved_and_a_wrong_one_is_left_alone() {
    let tree = with_app(AT_V1);
    publish(&tree, 1);
    tree.prints("app", "check");
    let clean = tree.read("app/osier.lock");
    let saved = format!(
        "\u{feff}{}",
        clean.replace('\n', "\r\n").replace(" = ", "\t=\t")
    );
    tree.write("app/osier.lock", &saved)
        .prints("app", "check --locked");
    tree.prints("app", "check");
    assert_eq!(tree.read("app/osier.lock"), saved);
    for (old, new, error) in [
        ("version = 1", "version = 2", "use a newer `osier`"),
        ("version = 1", "", "needs `version = 1`"),
        ("hash", "hsah", "did you mean `hash`?"),
        ("commit = \"", "commit = \"--", "40 hexadecimal digits"),
        ("sha256:", "sha256:../", "64 hexadecimal digits"),
        ("[[package]]", "<<<<<<< HEAD", "a merge has left a conflict"),
    ] {
        let wrong = clean.replace(old, new);
        tree.write("app/osier.lock", &wrong)
            .refuses("app", &[error]);
        assert_eq!(tree.read("app/osier.lock"), wrong);
        let is_newer = new == "version = 2";
        tree.osier("app", "update").expect_status(is_newer.into());
        let expected = if is_newer { &wrong } else { &clean };
        assert_eq!(&tree.read("app/osier.lock"), expected);
    }
}

#[test]
fn a_dependency_of_a_dependency_is_locked_and_held_to_its_grants() {
    let tree = with_app(r#"mid = { git = "../mid", rev = "main" }"#);
    publish(&tree, 5);
    let lib = format!(
        r#"lib = {{ git = "{}", rev = "v1" }}"#,
        tree.path("lib").display()
    );
    tree.package("mid", &lib)
        .write(
            "mid/src/value.osr",
            "use lib.value;\npub fn get() -> int { print(\"+\"); value.get() }\n",
        )
        .write("app/src/main.osr", &MAIN.replace("lib", "mid"))
        .shell(
            "mid",
            "git init -q -b main; git add -A; git commit -qm first",
        );
    let granted = r#"mid = { git = "../mid", rev = "main", allow = ["io"] }"#;
    tree.refuses("app", &[granted]);
    assert_eq!(tree.package("app", granted).prints("app", "run"), "+5\n");
    assert_eq!(
        tree.read("app/osier.lock").matches("[[package]]").count(),
        2
    );
}

#[test]
fn a_url_or_revision_stays_text() {
    let tree = with_app("");
    publish(&tree, 1);
    for (url, revision, error) in [
        ("--upload-pack=touch ran", "v1", "cannot name a repository"),
        ("ext::touch ran", "v1", "helper program"),
        (
            "../lib",
            "--upload-pack=touch ran",
            "is not the name of a commit",
        ),
        ("../lib", "v1:refs/heads/x", "is not the name of a commit"),
        ("../lib; touch ran", "v1", "cannot use v1"),
    ] {
        tree.package(
            "app",
            &format!(r#"lib = {{ git = "{url}", rev = "{revision}" }}"#),
        )
        .refuses("app", &[error]);
        tree.package("app", "");
        let mut add = tree.command("app", "osier");
        let errors = Outcome::of(add.args(["add", "lib", "--git", url, "--rev", revision]))
            .expect_status(1)
            .stderr;
        assert!(errors.contains(error), "{errors}");
    }
    tree.shell(
        "",
        "mv lib 'é $(touch ran) `x`'; cd app; osier add lib --git '../é $(touch ran) `x`'",
    );
    assert_eq!(tree.prints("app", "run"), "1\n");
    assert_eq!(tree.shell("", "find . -name ran"), "");
}

#[test]
fn no_hook_filter_or_submodule_has_a_say() {
    let tree = with_app(AT_V1);
    tree.write(
        "lib/.gitattributes",
        "* filter=mark text eol=crlf\nsrc/* export-ignore\n",
    );
    tree.shell(
        "",
        "git init -q lib/inner; cd lib/inner; touch file; git add .; git commit -qm first",
    );
    tree.write(
        "lib/.gitmodules",
        "[submodule \"inner\"]\npath = inner\nurl = ./inner\n",
    );
    publish(&tree, 1);
    let (mark, hooks) = (
        format!("touch {}", tree.path("ran").display()),
        tree.path("hooks"),
    );
    for hook in ["post-checkout", "reference-transaction"] {
        tree.write(&format!("hooks/{hook}"), &format!("#!/bin/sh\n{mark}\n"));
    }
    let settings = format!(
        "[core]\nhooksPath = {}\n[filter \"mark\"]\nsmudge = {mark}\n[submodule]\nrecurse = true\n",
        hooks.display()
    );
    tree.write("gitconfig", &settings)
        .shell("", "chmod +x hooks/*");
    let mut run = tree.command("app", "osier");
    assert_eq!(
        succeed(run.arg("run").env("GIT_DIR", tree.path("lib/.git"))),
        "1\n"
    );
    assert!(!tree.path("ran").exists() && !tree.path("lib/.git/FETCH_HEAD").exists());
    tree.shell(
        "",
        "cmp lib/src/value.osr cache/git/*/src/value.osr; ! ls cache/git/*/inner",
    );
}

#[test]
fn links_and_paths_cannot_leave_the_repository() {
    let tree = with_app(AT_V1);
    tree.write("lib/data/seven", "7").shell(
        "lib",
        "ln -s data alias; ln -s alias/seven number; ln -s nothing loose",
    );
    publish(&tree, 1);
    tree.prints("app", "check");
    assert_eq!(
        tree.shell("", "cd cache/git/*; cat number alias/seven; find . -type l"),
        "77"
    );
    for target in [
        "../app/osier.toml",
        "alias/../../app",
        tree.path("app").to_str().unwrap(),
    ] {
        tree.shell(
            "lib",
            &format!("ln -sfn {target} out; rm -f ../app/osier.lock"),
        );
        publish(&tree, 1);
        tree.refuses("app", &["\"out\" leads out of the package"]);
    }
    tree.package("other", "")
        .write("other/src/empty.osr", "")
        .shell("lib", "rm out");
    tree.package("lib", r#"other = { path = "../../../other" }"#);
    publish(&tree, 1);
    tree.refuses("app", &["cannot leave its repository"]);
}

#[test]
fn fetches_may_race() {
    let tree = with_app(AT_V1);
    publish(&tree, 1);
    assert_eq!(
        tree.shell("app", "for n in 1 2 3 4; do osier run & done; wait"),
        "1\n".repeat(4)
    );
    assert_eq!(tree.shell("", "ls -A cache/git | wc -l"), "1\n");
}

#[test]
fn add_writes_one_line_and_keeps_the_rest() {
    let tree = with_app("");
    let commit = publish(&tree, 1);
    tree.package("other", "").write("other/src/empty.osr", "");
    let before = "\u{feff}# Ours.\r\n[ dependencies ] # Few.\r\n\tother={path='../other',allow=[\r\n'io', # Why.\r\n]}\r\n";
    let after = "\r\n# The name.\r\n[package]\r\nname   = 'app'";
    tree.write("app/osier.toml", &format!("{before}{after}"));
    tree.prints("app/src", "add lib --git ../../lib --allow fs,io");
    let entry =
        format!("\tlib = {{ git = \"../lib\", rev = \"{commit}\", allow = [\"fs\", \"io\"] }}\r\n");
    assert_eq!(
        tree.read("app/osier.toml"),
        format!("{before}{entry}{after}")
    );
    assert_eq!(tree.prints("app", "run --locked"), "1\n");

    let tables = "[package]\nname = 'app'\n[dependencies.other]\npath = '../other'";
    tree.write("app/osier.toml", tables)
        .prints("app", "add lib --path ../lib");
    assert_eq!(
        tree.read("app/osier.toml"),
        format!("{tables}\n\n[dependencies]\nlib = {{ path = \"../lib\" }}\n")
    );
}

#[test]
fn a_failed_add_changes_nothing() {
    let tree = with_app(r#"lib = { path = "../lib" }"#);
    publish(&tree, 1);
    let manifest = tree.read("app/osier.toml");
    for (words, status, error) in [
        ("add lib --path ../lib", 1, "already lists `lib`"),
        ("add more --path ../nowhere", 1, "no such folder"),
        ("add more --git ../lib --rev v9", 1, "cannot use v9"),
        (
            "add more --git ../lib --allow nett",
            1,
            "did you mean `net`?",
        ),
        ("add a=b --path ../lib", 1, "cannot name a dependency"),
        ("add more", 2, "`--path DIR`"),
    ] {
        let errors = tree.osier("app", words).expect_status(status).stderr;
        assert!(errors.contains(error), "{words}: {errors}");
        assert_eq!(tree.read("app/osier.toml"), manifest);
        assert!(!tree.path("app/osier.lock").exists());
    }
    for (entry, error) in [
        ("gti = 'a'", "`git`?"),
        ("git = 'a', tag = 'b'", "`rev`?"),
        ("git = 'a'", "a revision"),
    ] {
        tree.package("app", &format!("lib = {{ {entry} }}"))
            .refuses("app", &[error]);
    }
}

#[test]
fn a_lock_cannot_pair_one_commit_with_the_files_of_another() {
    let tree = with_app(AT_V1);
    let first = publish(&tree, 1);
    tree.prints("app", "run");
    let lock = tree.read("app/osier.lock");
    let second = publish(&tree, 2);
    tree.write("app/osier.lock", &lock.replace(&first, &second))
        .refuses("app", &[&second, "but osier.lock says"]);
}

#[test]
fn the_last_pin_goes_with_its_dependency() {
    let tree = with_app(AT_V1);
    publish(&tree, 1);
    tree.prints("app", "check");
    tree.package("app", "")
        .write("app/src/main.osr", "fn main() {}\n");
    tree.osier("app", "check --locked").expect_status(1);
    tree.prints("app", "check");
    assert!(!tree.read("app/osier.lock").contains("[[package]]"));
}

#[test]
fn no_command_replaces_a_lock_unused_source_or_a_read_only_file() {
    let tree = with_app(AT_V1);
    publish(&tree, 1);
    tree.write("app/src/spare.osr", "fn  spare() {}\n")
        .prints("app", "check");
    tree.shell("app", "chmod a-w src/spare.osr osier.toml");
    for (words, file) in [
        ("build -o osier.lock", "osier.lock"),
        ("build -o src/spare.osr", "src/spare.osr"),
        ("build --depfile src/spare.osr", "src/spare.osr"),
        ("emit c -o src/spare.osr", "src/spare.osr"),
        ("fmt src/spare.osr", "src/spare.osr"),
        ("add other --path ../lib", "osier.toml"),
    ] {
        let before = tree.read(&format!("app/{file}"));
        let errors = tree.osier("app", words).expect_status(1).stderr;
        assert!(errors.contains(file), "{errors}");
        assert_eq!(tree.read(&format!("app/{file}")), before);
    }
}
