//! Times the language server against `osier check`, and `osier fmt` against gofmt, on the
//! compiler's own source.

use super::Bench;
use anyhow::{Context, Result, ensure};
use osier_bootstrap::host::find_program;
use osier_bootstrap::{process::measure, sources};
use osier_client::Editor;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// How many files, spread over the compiler, are typed in.
const SAMPLES: usize = 9;
const WARM_EDITS: usize = 100;
/// In each statement that is typed.
const WORDS: usize = 4;
const MOST_GROWTH: f64 = 1.1;

#[derive(clap::Args)]
#[group(id = "tools")]
pub struct Options {
    /// Watch the language server's memory over this many edits
    #[arg(long, default_value_t = 1000)]
    edits: usize,
}

pub fn run(bench: &Bench, root: &Path, options: &Options) -> Result<()> {
    let package = root.join("selfhost");
    let mut files = files_beneath(&package, "osr")?;
    // `main` does not import it, so `osier check` leaves it out.
    files.retain(|file| !file.starts_with(package.join("library")));
    let sites = sites(&files)?;
    answers(bench, &package, &sites)?;
    formatter(bench, &package)?;
    memory(bench, &sites, options.edits)
}

fn files_beneath(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let files = sources::of_kind(folder, &[""], extension)?;
    Ok(files.iter().map(|file| folder.join(file)).collect())
}

/// A statement of a method that starts with `self.` and a name.
struct Site {
    file: String,
    text: String,
    start: usize,
}

impl Site {
    /// The name of the method that holds it.
    fn function(&self) -> usize {
        self.text[..self.start]
            .rfind(" fn ")
            .map_or(0, |at| at + " fn ".len())
    }

    fn member(&self) -> usize {
        self.start + "self.".len()
    }
}

/// The middle such statement of each of the files that are sampled.
fn sites(files: &[PathBuf]) -> Result<Vec<Site>> {
    let mut all = Vec::new();
    for file in files {
        let (text, indent) = (fs::read_to_string(file)?, ";\n        ");
        let starts: Vec<usize> = text
            .match_indices(&format!("{indent}self."))
            .map(|found| found.0 + indent.len())
            .collect();
        if let Some(&start) = starts.get(starts.len() / 2) {
            let file = file
                .to_str()
                .context("a path that is not UTF-8")?
                .to_string();
            all.push(Site { file, text, start });
        }
    }
    let step = all.len() / SAMPLES;
    Ok(all.into_iter().step_by(step).take(SAMPLES).collect())
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed());
    result
}

/// The median and the most, in milliseconds.
fn spread(times: &mut [Duration]) -> [f64; 2] {
    times.sort();
    [times.len() / 2, times.len() - 1].map(|index| times[index].as_secs_f64() * 1e3)
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

/// Waits until the server is idle. It answers in order, so an answer shows that it is.
fn settle(editor: &mut Editor, file: &str) {
    editor.diagnostics(file);
    editor.request("textDocument/documentSymbol", editor.place(file, 0));
}

/// Puts `text`, which has an unused variable, in the place of `length` bytes.
fn time_diagnostics(
    editor: &mut Editor,
    site: &Site,
    length: usize,
    text: &str,
    times: &mut Vec<Duration>,
) -> Result<()> {
    let Site { file, start, .. } = site;
    settle(editor, file);
    let warnings = timed(times, || {
        editor.edit(file, *start..start + length, text);
        editor.diagnostics(file)
    });
    ensure!(
        warnings.len() == 1 && warnings[0]["code"] == "W0901",
        "an unused variable in {file} gave {warnings:?}"
    );
    Ok(())
}

/// Each time runs from the sending of an edit, and has the client's reading of the answer in it.
fn answers(bench: &Bench, package: &Path, sites: &[Site]) -> Result<()> {
    let mut editor = Editor::start(&bench.osier, bench.scratch.path());
    let [
        mut checks,
        mut edits,
        mut calls,
        mut items,
        mut wholes,
        mut hovers,
        mut functions,
        mut definitions,
        mut members,
        mut names,
    ] = Default::default();
    for site in sites {
        let (file, start) = (site.file.as_str(), site.start);
        editor.open(file, &site.text);
        settle(&mut editor, file);
        timed(&mut checks, || {
            measure(Command::new(&bench.osier).arg("check").arg(package))
        })?;
        let mut length = 0;
        for (times, statement) in [
            (&mut edits, "let typed = 1;"),
            (&mut calls, "let typed = 1u64.reverse_bits();"),
        ] {
            time_diagnostics(&mut editor, site, length, statement, times)?;
            length = statement.len();
        }
        for (times, question, typed, cursor) in [
            (&mut functions, "hover", "   ", site.function()),
            (&mut hovers, "hover", " ", site.member() + 1),
            (&mut definitions, "definition", "  ", site.member() + 2),
            (
                &mut members,
                "completion",
                "if self.\n",
                start + "if self.".len(),
            ),
            (
                &mut names,
                "completion",
                "let a = \n",
                start + "let a = ".len(),
            ),
        ] {
            settle(&mut editor, file);
            let answer = timed(times, || {
                editor.edit(file, start..start + length, typed);
                editor.request(
                    &format!("textDocument/{question}"),
                    editor.place(file, cursor),
                )
            });
            ensure!(
                answer.is_object() || answer[0].is_object(),
                "{question} found nothing in {file}"
            );
            length = typed.len();
        }
        let with_item = "fn _inner() {} let typed = 1;";
        time_diagnostics(&mut editor, site, length, with_item, &mut items)?;
        // One that is called at once takes a whole check.
        let used = "fn used() {} used(); let typed = 1;";
        time_diagnostics(&mut editor, site, with_item.len(), used, &mut wholes)?;
        editor.close(file);
    }
    let [check, _] = spread(&mut checks);
    println!("\nThe language server, after an edit in each of {SAMPLES} files of the compiler");
    println!(
        "{:<24}{:>10}{:>10}{:>12}{:>7}",
        "", "median", "most", "of a check", "floor"
    );
    println!("{:<24}{check:>7.1} ms", "osier check");
    for (name, times, floor) in [
        ("diagnostics", &mut edits, 1.0),
        ("the same, a call added", &mut calls, 1.0),
        ("the same, an item added", &mut items, 1.0),
        ("the same, and called", &mut wholes, 1.0),
        ("hover on a member", &mut hovers, 0.1),
        ("hover on a function", &mut functions, 0.1),
        ("definition", &mut definitions, 0.1),
        ("completion of members", &mut members, 0.1),
        ("completion of names", &mut names, 0.1),
    ] {
        let [median, most] = spread(times);
        let ratio = median / check;
        println!(
            "{name:<24}{median:>7.1} ms{most:>7.1} ms{ratio:>12.3}{floor:>7.1}  {}",
            verdict(ratio <= floor)
        );
    }
    Ok(())
}

/// Of the server and its supervisor.
fn resident_megabytes(editor: &Editor) -> Result<f64> {
    let mut kilobytes = 0.0;
    for process in [editor.server.id().to_string(), editor.worker()] {
        let status = fs::read_to_string(format!("/proc/{process}/status"))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        let number = line.context("no VmRSS")?.trim_end_matches("kB");
        kilobytes += number.trim().parse::<f64>()?;
    }
    Ok(kilobytes / 1024.0)
}

/// Statements with new names are typed a word at a time. Each edit is asked about, and is checked to
/// the end.
fn memory(bench: &Bench, sites: &[Site], edits: usize) -> Result<()> {
    let mut editor = Editor::start(&bench.osier, bench.scratch.path());
    for site in sites {
        editor.open(&site.file, &site.text);
    }
    let (mut lengths, mut sizes) = (vec![0; sites.len()], Vec::new());
    for edit in 0..WARM_EDITS + edits {
        let statement = format!("let name_{} = 1; ", edit / WORDS);
        let typed: String = statement
            .split_inclusive(' ')
            .take(edit % WORDS + 1)
            .collect();
        let index = edit / WORDS % sites.len();
        let Site { file, start, .. } = &sites[index];
        editor.edit(file, *start..start + lengths[index], &typed);
        lengths[index] = typed.len();
        for question in ["textDocument/hover", "textDocument/completion"] {
            editor.request(
                question,
                editor.place(file, sites[index].member() + typed.len()),
            );
        }
        editor.diagnostics(file);
        sizes.push(resident_megabytes(&editor)?);
    }
    let most = |sizes: &[f64]| sizes.iter().copied().fold(0.0, f64::max);
    let (early, late) = (most(&sizes[..WARM_EDITS]), most(&sizes[WARM_EDITS..]));
    println!(
        "\nThe server's peak memory: {early:.1} MB in its first {WARM_EDITS} edits, {late:.1} MB in the next {edits}  {}",
        verdict(late <= early * MOST_GROWTH)
    );
    Ok(())
}

fn lines_a_second(
    bench: &Bench,
    command: &mut Command,
    folder: &Path,
    extension: &str,
) -> Result<f64> {
    let mut lines = 0;
    for file in files_beneath(folder, extension)? {
        lines += fs::read_to_string(file)?.lines().count();
    }
    let wall = bench.time(command.arg(folder), 7)?.wall.as_secs_f64();
    let (name, rate) = (
        Path::new(command.get_program()).file_name(),
        lines as f64 / wall,
    );
    println!(
        "{:<8}{lines:>8} lines{:>8.1} ms{rate:>12.0} a second",
        name.unwrap_or_default().display(),
        wall * 1e3
    );
    Ok(rate)
}

/// Each checks a folder that is formatted already, on every core.
fn formatter(bench: &Bench, package: &Path) -> Result<()> {
    let (Some(go), Some(gofmt)) = (find_program("go"), find_program("gofmt")) else {
        println!("\nskipped: the formatter is compared with gofmt, and Go is not installed");
        return Ok(());
    };
    let go_root = measure(Command::new(go).args(["env", "GOROOT"]))?.stdout;
    let sources = Path::new(go_root.trim()).join("src/net/http");
    println!("\nFormatting the compiler, and Go's net/http");
    let ours = lines_a_second(
        bench,
        Command::new(&bench.osier).args(["fmt", "--check"]),
        package,
        "osr",
    )?;
    let ratio = ours / lines_a_second(bench, Command::new(gofmt).arg("-l"), &sources, "go")?;
    println!(
        "osier fmt takes {ratio:.2} times gofmt's lines a second; the floor is 2  {}",
        verdict(ratio >= 2.0)
    );
    Ok(())
}
