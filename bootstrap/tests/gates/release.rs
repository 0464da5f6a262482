//! `dist`, and checking what it wrote.

use crate::assert_fails;
use crate::toy::Toy;
use anyhow::Result;
use osier_bootstrap::release::{dist, download::Download};
use osier_bootstrap::{Route, VERSION, hash};
use pretty_assertions::assert_eq;
use std::fs;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

fn shell_in(folder: &Path) -> Shell {
    let shell = Shell::new().unwrap();
    shell.change_dir(folder);
    shell.set_var("GIT_CONFIG_GLOBAL", "/dev/null");
    shell
}

fn commit_with_budget(toy: &Toy, parse: u64) {
    let budgets = [
        "stage1-to-stage2",
        "stage2-to-stage3",
        "symbols-and-strings",
    ]
    .map(|workload| format!("[{workload}]\nparse = {parse}\nprocess = 1_000_000_000\n"));
    toy.write("bootstrap/budgets.toml", &budgets.concat());
    toy.write(".gitignore", "/target\n*.ignored\n");
    toy.write("LICENSE-MIT", "terms\n");
    let shell = shell_in(&toy.root);
    cmd!(shell, "git init -q").read().unwrap();
    cmd!(shell, "git add -A").read().unwrap();
    cmd!(
        shell,
        "git -c user.name=Test -c user.email=test@example.com commit -qm Test"
    )
    .read()
    .unwrap();
}

fn committed() -> Toy {
    let toy = Toy::new();
    commit_with_budget(&toy, 1100);
    toy
}

fn package(toy: &Toy) -> Result<PathBuf> {
    dist::package(
        &dist::Commit::of_clean_checkout(&toy.root)?,
        &toy.seed,
        &Route::Interpreter,
        &toy.store(),
    )
}

fn folder(target: &str) -> String {
    format!("osier-{VERSION}-{target}")
}

fn check(toy: &Toy, download: &Path) -> Result<()> {
    Download::open(download)?.check(&toy.root, &toy.root.join("selfhost/main.osr"))
}

#[test]
fn a_release_holds_the_compiler_the_source_and_their_hashes() {
    let toy = committed();
    let dist = package(&toy).unwrap();
    let shell = shell_in(&dist);
    assert_eq!(
        cmd!(shell, "sha256sum -c SHA256SUMS")
            .read()
            .unwrap()
            .lines()
            .count(),
        4
    );

    let manifest: serde_json::Value =
        serde_json::from_str(&shell.read_file("manifest.json").unwrap()).unwrap();
    let fixed_point = hash::file(&toy.root.join("selfhost/main.osr")).unwrap();
    assert_eq!(
        manifest["commit"],
        cmd!(shell, "git rev-parse HEAD").read().unwrap()
    );
    for target in ["x86_64-linux", "aarch64-linux"] {
        assert_eq!(manifest["fixed_point_sha256"][target], fixed_point);
        let archive = dist.join(folder(target) + ".tar.gz");
        assert_eq!(Download::open(&archive).unwrap().target, target);
    }
    assert_eq!(
        manifest["memory_budgets"]["stage2-to-stage3"]["parse"],
        1100
    );

    let (binary, source) = (folder("x86_64-linux"), folder("src"));
    let listing = cmd!(shell, "tar xvzf {binary}.tar.gz")
        .read()
        .unwrap()
        .replace(&format!("{binary}/"), "");
    assert_eq!(
        listing,
        "LICENSE-MIT\nbin/osier\nselfhost/main.osr\nselfhost/stage1.osr\nstdlib/io.osr"
    );
    let committed = cmd!(shell, "git log -1 --format=%cd --date=iso-local")
        .read()
        .unwrap();
    let details = cmd!(shell, "tar tvzf {binary}.tar.gz --full-time")
        .read()
        .unwrap();
    for line in details.lines() {
        assert!(
            line.contains(" 0/0 ") && line.contains(&committed[..19]),
            "{line}"
        );
    }
    let compiler = dist.join(&binary).join("bin/osier");
    assert!(
        cmd!(shell, "{compiler} --version")
            .read()
            .unwrap()
            .starts_with("osier ")
    );
    cmd!(shell, "tar xzf {source}.tar.gz").read().unwrap();
    let unpacked = Toy {
        root: dist.join(source),
        ..toy
    };
    assert_eq!(
        unpacked.bootstrap(&Route::Interpreter).unwrap().fixed_point,
        fixed_point
    );
}

#[test]
fn two_clones_give_the_same_bytes() {
    let toy = committed();
    let first = fs::read_to_string(package(&toy).unwrap().join("SHA256SUMS")).unwrap();
    let (shell, clone) = (
        shell_in(toy.folder.path()),
        "umask 077; git clone -qc core.autocrlf=true checkout other",
    );
    cmd!(shell, "sh -c {clone}").read().unwrap();
    let other = Toy {
        root: toy.folder.path().join("other"),
        ..toy
    };
    other.write("stdlib/notes.ignored", "");
    cmd!(shell, "find other -type f -exec touch -d 2001-01-01 '{}' +")
        .read()
        .unwrap();
    assert_eq!(
        fs::read_to_string(package(&other).unwrap().join("SHA256SUMS")).unwrap(),
        first
    );
}

#[test]
fn a_refused_release_leaves_the_last_one() {
    assert_fails(package(&Toy::new()), "not a git checkout");
    let toy = committed();
    let sums = package(&toy).unwrap().join("SHA256SUMS");
    let before = fs::read(&sums).unwrap();
    toy.write("stdlib/new.osr", "");
    assert_fails(package(&toy), "uncommitted changes");
    commit_with_budget(&toy, 999);
    assert_fails(
        package(&toy),
        "parse of stage2-to-stage3: over budget by 1 B",
    );
    toy.write(
        "selfhost/main.osr",
        &toy.compiler("main", r#"echo >> "$out""#),
    );
    commit_with_budget(&toy, 1100);
    assert_fails(package(&toy), "no fixed point");
    toy.write(
        "selfhost/main.osr",
        &toy.compiler("main", "").replace(VERSION, "99.0.0"),
    );
    commit_with_budget(&toy, 1100);
    assert_fails(package(&toy), "the compiler says `osier 99.0.0");
    assert_eq!(fs::read(&sums).unwrap(), before);
}

#[test]
fn a_downloaded_compiler_is_told_from_other_versions_and_other_bytes() {
    let toy = Toy::new();
    let (genuine, download) = (toy.compiler("main", ""), toy.root.join("download"));
    toy.write("download", &genuine);
    check(&toy, &download).unwrap();
    for (text, message) in [
        (
            genuine.replace(VERSION, "99.1.0-rc.1"),
            "another version: Osier 99.1.0-rc.1",
        ),
        (genuine.replace("1000", "1001"), "has other bytes"),
        (format!("launcher{genuine}"), "inside a launcher"),
        ("<html>Not found</html>".to_owned(), "not an Osier compiler"),
        (String::new(), "not an Osier compiler"),
    ] {
        toy.write("download", &text);
        assert_fails(check(&toy, &download), message);
    }
}

#[test]
fn every_file_of_a_downloaded_archive_is_checked() {
    let toy = committed();
    let dist = package(&toy).unwrap();
    toy.write(
        "stdlib/io.osr~",
        "an editor's backup, which no archive lacks",
    );
    for (target, edit, message) in [
        (
            "x86_64-linux",
            "echo >> bin/osier",
            "in the compiler, the first difference",
        ),
        ("x86_64-linux", "rm bin/osier", "has no bin/osier"),
        (
            "x86_64-linux",
            "ln -sf /bin/sh bin/osier",
            "has no bin/osier",
        ),
        ("x86_64-linux", "chmod u+s bin/osier", "set-user-ID"),
        (
            "x86_64-linux",
            "echo >> stdlib/io.osr",
            "stdlib/io.osr differs",
        ),
        (
            "x86_64-linux",
            "touch bin/ls",
            "bin/ls is not in the source",
        ),
        (
            "x86_64-linux",
            r#"mv "$PWD" ../osier-99.0.0-x86_64-linux"#,
            "another version: Osier 99.0.0",
        ),
        ("x86_64-linux", "rm LICENSE-MIT", "LICENSE-MIT is missing"),
        ("src", "rm -r bootstrap", "budgets.toml is missing"),
        ("src", "rm seed/main.rs", "seed/main.rs is missing"),
        ("src", "mkfifo pipe", "not a plain file"),
    ] {
        let (name, work) = (folder(target), tempfile::tempdir().unwrap());
        let (archive, shell) = (dist.join(format!("{name}.tar.gz")), shell_in(work.path()));
        check(&toy, &archive).unwrap();
        let script = format!(r#"tar xzf "$0" && (cd {name} && {edit}) && tar czf edited osier-*"#);
        cmd!(shell, "sh -c {script} {archive}").read().unwrap();
        assert_fails(check(&toy, &work.path().join("edited")), message);
    }
}

#[test]
fn an_archive_may_arrive_decompressed_but_not_cut_short() {
    let toy = committed();
    let dist = package(&toy).unwrap();
    let name = folder("x86_64-linux");
    let shell = shell_in(&dist);
    cmd!(shell, "gunzip -k {name}.tar.gz").read().unwrap();
    check(&toy, &dist.join(format!("{name}.tar"))).unwrap();
    let whole = fs::read(dist.join(format!("{name}.tar.gz"))).unwrap();
    for length in 2..whole.len() {
        fs::write(dist.join("cut"), &whole[..length]).unwrap();
        assert_fails(check(&toy, &dist.join("cut")), "damaged");
    }
}
