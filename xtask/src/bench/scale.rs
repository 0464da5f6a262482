//! How the work of each command and final stage grows, from one size of input to ten times that.

use super::Bench;
use super::shapes::*;
use anyhow::{Context, Result, ensure};
use osier_bootstrap::process::{measure, time_of_children};
use osier_client::Editor;
use serde_json::json;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

const GROWTH: usize = 10;
const RUNS: usize = 3;
/// Ten is linear and a hundred is quadratic. Larger tables miss the caches more.
const MOST_GROWTH: f64 = 20.0;

#[derive(clap::Args)]
#[group(id = "scale")]
pub struct Options {
    /// Measure the growth of only the rows that hold this text
    #[arg(long, default_value = "", hide_default_value = true)]
    rows: String,
}

/// A command, and its shapes with their smaller sizes.
type Rows = (&'static str, &'static [(Shape, usize)]);

/// What a stage that is given whole functions finds hard.
const FINAL: &[(Shape, usize)] = &[(FUNCTIONS, 1500), (LIVE_VALUES, 1500), (EXITS, 600)];

const ROWS: &[Rows] = &[
    (
        "check",
        &[
            (FUNCTIONS, 3000),
            (FALLIBLE_FIELDS, 1000),
            (CAPTURES, 1000),
            (BORROWS, 3000),
            (VARIANTS, 3000),
            (METHODS, 2000),
            (NAMESAKES, 400),
            (CONSTANTS, 400),
            (MODULES, 300),
            (DEPENDENCIES, 100),
            (EFFECT_ERRORS, 500),
        ],
    ),
    ("check --message-format json", &[(MISTAKES, 300)]),
    ("build", FINAL),
    (
        "build",
        &[
            (FALLIBLE_FIELDS, 500),
            (CHAIN, 2000),
            (TABLE, 10_000),
            (NUMBERS, 50_000),
            (IMPLS, 1000),
        ],
    ),
    ("build --debug-info", &[(EXITS, 600), (IMPLS, 1000)]),
    ("build --release", FINAL),
    (
        "build --release",
        &[(LOOPS, 400), (ARMS, 300), (VARIANTS, 300), (IMPLS, 1000)],
    ),
    ("build --explain", &[(LOOPS, 400)]),
    ("build --target aarch64-linux", FINAL),
    (
        "build --target aarch64-linux --release",
        &[(LIVE_VALUES, 1500)],
    ),
    ("build --target wasm32-wasi", FINAL),
    (
        "build --target wasm32-wasi --release",
        &[(LIVE_VALUES, 1500)],
    ),
    ("build --link members.a", &[(MEMBERS, 200)]),
    ("lower -o out.ir", &[(FUNCTIONS, 1500)]),
    ("optimize saved.ir -o out.ir", &[(FUNCTIONS, 1500)]),
    ("build saved.ir", &[(FUNCTIONS, 1500), (TABLE, 10_000)]),
    ("interpret", FINAL),
    ("interpret --check-memory", &[(BORROWS, 1000)]),
    ("emit c -o out.c", FINAL),
    ("emit llvm -o out.ll", FINAL),
    ("emit rust -o out", FINAL),
    ("emit asm -o out.s", &[(FUNCTIONS, 1000), (CHAIN, 1000)]),
    ("emit obj -o out.o", &[(EXPORTS, 1000)]),
    ("emit lib -o out.a", &[(EXPORTS, 1000)]),
    ("cfg . main -o out.dot", &[(LOOPS, 1000)]),
    ("effects", &[(FUNCTIONS, 2000), (DEPENDENCIES, 100)]),
    (
        "fmt --check",
        &[(FUNCTIONS, 1500), (CHAIN, 2000), (MODULES, 300)],
    ),
    (
        "doc",
        &[(FUNCTIONS, 2000), (IMPLS, 300), (DEPENDENCIES, 30)],
    ),
    ("test", &[(TESTS, 50)]),
    ("repl", &[(ENTRIES, 10)]),
    (
        "lsp",
        &[(FUNCTIONS, 500), (LIVE_VALUES, 500), (MISTAKES, 200)],
    ),
];

pub fn run(bench: &Bench, options: &Options) -> Result<()> {
    println!(
        "\nProcessor time beyond that for the least input, at one size and at {GROWTH} times it"
    );
    println!(
        "{:<68}{:>7}{:>11}{:>11}{:>8}",
        "", "size", "small", "large", "growth"
    );
    for (command, shapes) in ROWS {
        for (shape, size) in *shapes {
            let row = format!("{command:<40}{}", shape.name);
            if !row.contains(&options.rows) {
                continue;
            }
            let [least, small, large] =
                [1, *size, size * GROWTH].map(|count| best_time(bench, command, shape, count));
            let least = least?;
            let (small, large) = (small? - least, large? - least);
            let growth = large / small;
            let verdict = if growth <= MOST_GROWTH {
                ""
            } else {
                "  TOO FAST"
            };
            println!("{row:<68}{size:>7}{small:>8.1} ms{large:>8.1} ms{growth:>8.1}{verdict}");
        }
    }
    Ok(())
}

/// In milliseconds.
fn best_time(bench: &Bench, command: &str, shape: &Shape, count: usize) -> Result<f64> {
    let folder = package(bench, shape, count)?;
    if command.contains("saved.ir") {
        osier_time(bench, &folder, "lower -o saved.ir", Stdio::null())?;
    }
    let mut best = Duration::MAX;
    for _ in 0..RUNS {
        best = best.min(match command {
            "lsp" => editing_time(bench, &folder)?,
            "repl" => {
                let entries = folder.join("entries");
                fs::write(&entries, shape.expand(count))?;
                osier_time(bench, &folder, command, File::open(entries)?.into())?
            }
            _ => osier_time(bench, &folder, command, Stdio::null())?,
        });
    }
    Ok(best.as_secs_f64() * 1e3)
}

/// Writes it once. Its C files become the members of an archive.
fn package(bench: &Bench, shape: &Shape, count: usize) -> Result<PathBuf> {
    let folder = bench.path(&format!("{count} {}", shape.name));
    if folder.exists() {
        return Ok(folder);
    }
    let mut sources = shape.write(&folder, count)?;
    sources.retain(|path| path.ends_with(".c"));
    if !sources.is_empty() {
        let tool = |name| bench.tool(name).map(Command::new);
        let objects = sources.iter().map(|path| path.replace(".c", ".o"));
        measure(tool("tcc")?.current_dir(&folder).arg("-c").args(&sources))?;
        measure(
            tool("ar")?
                .current_dir(&folder)
                .args(["rcs", "members.a"])
                .args(objects),
        )?;
    }
    Ok(folder)
}

fn osier_time(bench: &Bench, folder: &Path, words: &str, input: Stdio) -> Result<Duration> {
    let mut command = Command::new(&bench.osier);
    command.current_dir(folder).args(words.split(' '));
    if !matches!(words, "fmt --check" | "repl") {
        command.args(["--jobs", "1"]);
    }
    let before = time_of_children();
    let output = command.stdin(input).output()?;
    let time = time_of_children() - before;
    let name = folder.display().to_string();
    let may_fail = name.contains("errors") || words == "fmt --check";
    ensure!(
        output.status.success() || (may_fail && output.status.code() == Some(1)),
        "`osier {words}` failed in {name} ({})\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(time)
}

/// Opens the main file, edits it, and asks the questions whose answers grow with it.
fn editing_time(bench: &Bench, folder: &Path) -> Result<Duration> {
    let (file, mut editor) = ("src/main.osr", Editor::start(&bench.osier, folder));
    let text = fs::read_to_string(folder.join(file))?;
    let call = text.rfind("seen(").context("no call of `seen`")?;
    editor.open(file, &text);
    editor.diagnostics(file);
    editor.edit(file, call..call, " ");
    editor.diagnostics(file);
    for question in [
        "hover",
        "completion",
        "references",
        "documentHighlight",
        "documentSymbol",
        "formatting",
        "rename",
    ] {
        let mut params = editor.place(file, call + 2);
        params["newName"] = json!("watched");
        // A file with errors can be refused a rename.
        editor
            .try_request(&format!("textDocument/{question}"), params)
            .ok();
    }
    time_of_process(editor.worker().parse()?)
}

fn time_of_process(id: libc::pid_t) -> Result<Duration> {
    let (mut clock, mut time) = (
        0,
        libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        },
    );
    // SAFETY: both pointers outlive the calls.
    let is_read = unsafe {
        libc::clock_getcpuclockid(id, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    ensure!(is_read, "cannot read the clock of process {id}");
    Ok(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
