//! The gates on the real compiler.

use crate::{assert_fails, failure};
use osier_bootstrap::memory::{self, Meter};
use osier_bootstrap::progress::Progress::Silent;
use osier_bootstrap::release::download::Download;
use osier_bootstrap::store::Store;
use osier_bootstrap::{Chain, Route, Stages, difference, ensure, verify};
use pretty_assertions::assert_eq;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tempfile::tempdir;
use xshell::{Shell, cmd};

static STAGES: LazyLock<Stages> = LazyLock::new(|| ensure(root()).unwrap());

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn compile(folder: &Path, source: &str) -> PathBuf {
    let (shell, osier) = (Shell::new().unwrap(), &STAGES.stage3);
    shell.change_dir(folder);
    shell.write_file("program.osr", source).unwrap();
    cmd!(shell, "{osier} build program.osr -o program")
        .read()
        .unwrap();
    folder.join("program")
}

/// A C compiler that ignores its input, and writes a copy of `stage0`.
fn cc_that_writes(stage0: &Path, toy: &crate::toy::Toy, name: &str) -> Route {
    let script = r#"cat > /dev/null; while [ "$1" != -o ]; do shift; done"#;
    Route::C(toy.program(
        name,
        &format!("{script}; install '{}' \"$2\"", stage0.display()),
    ))
}

/// Thompson's attack. The planted stage0 carries its change into each stage after it, so the
/// fixed point holds with no trace in the source. Only another route shows it.
#[test]
fn verify_catches_a_self_reproducing_change() {
    let toy = crate::toy::Toy::new();
    let trojan = compile(toy.folder.path(), include_str!("trojan.osr"));
    let planted = cc_that_writes(&trojan, &toy, "planted");
    let store = toy.store();
    let fooled = Chain::new(root(), &STAGES.seed, &planted)
        .build(&store)
        .unwrap();
    assert_ne!(fooled.fixed_point, STAGES.fixed_point);

    // Stage1 stands in for an honest C compiler's stage0, which is the same program and slow to build.
    let plan = [
        ("honest", Ok(cc_that_writes(&STAGES.stage1, &toy, "honest"))),
        ("planted", Ok(planted)),
    ];
    let message = failure(verify::verify(root(), &STAGES.seed, &plan, &store));
    assert!(
        message.contains("honest and planted disagree: the first function that differs"),
        "{message}"
    );
    assert!(
        message.contains("honest and stage3 as stored disagree"),
        "{message}"
    );
    assert!(!message.contains("elsewhere"), "{message}");
}

#[test]
fn a_mismatch_names_the_function() {
    let program = |body: &str| {
        let source = format!(
            "fn main() {{ println(f\"{{before(1) + changed(2) + after(3)}}\"); }}
             fn before(n: int) -> int {{ n + after(n) }}
             fn changed(n: int) -> int {{ {body} }}
             fn after(n: int) -> int {{ n * 3 }}"
        );
        fs::read(compile(tempdir().unwrap().path(), &source)).unwrap()
    };
    for body in [
        "n ^ 2000",
        "(n ^ 1000) & (n | 77) & (n | 99) & (n | 1234567) & (n | 7654321)",
    ] {
        let message = difference::between(&program("n ^ 1000"), &program(body));
        assert!(
            message.contains("the first function that differs") && message.contains("changed`"),
            "{message}"
        );
    }
}

#[test]
fn stage3_states_this_version_where_verify_finds_it() {
    Download::open(&STAGES.stage3)
        .unwrap()
        .check(root(), &STAGES.stage2)
        .unwrap();
}

#[test]
fn the_memory_gate_fails_when_any_budget_is_exceeded_loose_or_absent() {
    let folder = tempdir().unwrap();
    let store = Store::open(&folder.path().join("bootstrap"), Silent).unwrap();
    let measurements = [Meter {
        root: root(),
        store: &store,
    }
    .stress(&STAGES.stage3)
    .unwrap()];
    memory::update(folder.path(), &measurements).unwrap();
    let check_with = |figure: &str, budget: Option<u64>| {
        let mut budgets = memory::GATE.read(folder.path()).unwrap();
        let table = budgets.0.get_mut("symbols-and-strings").unwrap();
        table.remove(figure);
        table.extend(budget.map(|budget| (figure.to_owned(), budget)));
        memory::check(&budgets, &measurements, Silent)
    };
    let used: Vec<_> = measurements[0]
        .figures
        .iter()
        .filter(|(_, bytes)| *bytes > 0)
        .collect();
    assert!(used.len() > 5, "{used:?}");
    for (figure, bytes) in used {
        check_with(figure, Some(*bytes)).unwrap();
        assert_fails(
            check_with(figure, Some(bytes - 1)),
            &format!("{figure} of symbols-and-strings: over budget"),
        );
        assert_fails(check_with(figure, None), "has no budget");
        assert_eq!(
            check_with(figure, Some(bytes * 2)).is_ok(),
            figure == memory::PROCESS
        );
    }
    assert_fails(check_with("vanished", Some(1)), "was not reported");
}
