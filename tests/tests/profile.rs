//! `--profile-blocks`. The programs are in `tests/debugging/`.

use osier_tests::{Outcome, Tree, root};

fn folder_with(name: &str) -> Tree {
    let text = std::fs::read_to_string(root().join("tests/debugging").join(name)).unwrap();
    let tree = Tree::new();
    tree.write("a.osr", &text);
    tree
}

/// The count and the share of each row.
fn rows(report: &str) -> Vec<(u64, f64, &str)> {
    let table = report.split_once("share  line\n").expect(report).1;
    let rows = table.lines().map(|row| {
        let (numbers, rest) = row.split_once("%  ").unwrap();
        let (count, share) = numbers.trim().split_once(' ').unwrap();
        (count.parse().unwrap(), share.trim().parse().unwrap(), rest)
    });
    rows.collect()
}

/// Checks the lines of `a.osr` that end with `// RUNS n`, and those with `// BEFORE` against `before`.
#[track_caller]
fn check_counts(tree: &Tree, report: &str, before: u64) {
    let rows = rows(report);
    for (index, line) in tree.read("a.osr").lines().enumerate().skip(1) {
        let expected = match line.split_once("// RUNS ") {
            Some((_, count)) => count.parse().unwrap(),
            None if line.ends_with("// BEFORE") => before,
            None => continue,
        };
        let place = format!("a.osr:{} in a.", index + 1);
        let own = rows
            .iter()
            .filter(|row| row.2.starts_with(&place) && row.2.ends_with(line.trim()));
        assert_eq!(
            own.map(|row| row.0).sum::<u64>(),
            expected,
            "{line}\n{report}"
        );
    }
    let total: f64 = report
        .split("lines ran ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!(rows.is_sorted_by(|a, b| a.0 >= b.0), "{report}");
    for (count, share, _) in rows {
        assert!(
            (count as f64 * 100.0 / total - share).abs() < 0.051,
            "{report}"
        );
    }
}

#[test]
fn counts_are_exact_however_the_program_ends() {
    let tree = folder_with("counted.osr");
    for mode in ["", " --release"] {
        tree.prints(".", &format!("build a.osr -o plain{mode}"));
        tree.prints(
            ".",
            &format!("build a.osr -o counted --profile-blocks{mode}"),
        );
        for (ending, before) in [("return", 5000), ("exit", 5000), ("panic", 5001)] {
            let run = |program| Outcome::of(tree.command(".", program).arg(ending));
            let (plain, counted) = (run("./plain"), run("./counted"));
            assert_eq!(
                (plain.status, &plain.stdout),
                (counted.status, &counted.stdout)
            );
            assert_eq!(plain.status == Some(0), ending == "return");
            let report = counted
                .stderr
                .strip_prefix(&plain.stderr)
                .expect(&counted.stderr);
            check_counts(&tree, report, before);
        }
    }
}

#[test]
fn threads_lose_no_count() {
    let tree = folder_with("counted_threads.osr");
    for mode in ["", " --release", " --link c"] {
        let outcome = tree.osier(".", &format!("run a.osr --profile-blocks{mode}"));
        check_counts(&tree, &outcome.expect_status(0).stderr, 0);
    }
}

#[test]
fn the_program_is_the_same_for_any_jobs() {
    let compiler = root().join("selfhost/stage1.osr");
    let build = format!("osier build '{}' --profile-blocks", compiler.display());
    Tree::new().shell(
        ".",
        &format!("{build} --jobs 1 -o one; {build} --jobs 4 -o four; cmp one four"),
    );
}

#[test]
fn what_cannot_be_counted_is_refused() {
    let tree = folder_with("counted.osr");
    tree.prints(".", "lower a.osr -o a.ir");
    for (words, why) in [
        ("a.ir", "needs the source"),
        ("a.osr --target wasm32-wasi", "native"),
    ] {
        let outcome = tree.osier(".", &format!("build {words} --profile-blocks"));
        assert!(outcome.expect_status(2).stderr.contains(why));
    }
}
