//! The good inputs that bad ones are made from.

use super::ways::Bench;
use anyhow::Result;
use fastrand::Rng;
use osier_bootstrap::{process, sources};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A change to a longer sample finds no more, and takes longer.
const LONGEST_SAMPLE: usize = 8000;
const LOWERED_PROGRAMS: usize = 30;

type Samples = Result<Vec<Vec<u8>>>;

#[derive(Clone, Copy)]
pub enum Corpus {
    /// A file of `xtask/programs/fuzz/samples`.
    Written(&'static str),
    /// The same, with CRLF.
    Http(&'static str),
    /// The programs in these folders, and the examples in these pages.
    Programs(&'static [&'static str]),
    /// Each file in these folders of the compiler, after a line with its path.
    Compiler(&'static [&'static str]),
    Ir,
    Objects,
}

impl Corpus {
    pub fn load(self, bench: &Bench, random: &mut Rng) -> Samples {
        let written = |name: &str, line_end: &str| -> Samples {
            let file = format!("xtask/programs/fuzz/samples/{name}.txt");
            let text = fs::read_to_string(bench.root.join(file))?;
            let samples = text.split("====\n");
            Ok(samples
                .map(|it| it.replace('\n', line_end).into())
                .collect())
        };
        match self {
            Corpus::Written(name) => written(name, "\n"),
            Corpus::Http(name) => written(name, "\r\n"),
            Corpus::Programs(folders) => programs(&bench.root, folders),
            Corpus::Compiler(folders) => compiler(&bench.root, folders),
            Corpus::Ir => functions(bench, random),
            Corpus::Objects => objects(bench),
        }
    }
}

fn programs(root: &Path, folders: &[&str]) -> Samples {
    let mut all = Vec::new();
    for file in sources::of_kind(root, folders, "osr")? {
        all.push(fs::read(root.join(file))?);
    }
    for file in sources::of_kind(root, folders, "md")? {
        for rest in fs::read_to_string(root.join(file))?
            .split("```osier\n")
            .skip(1)
        {
            all.extend(rest.split("```").next().map(Vec::from));
        }
    }
    all.retain(|text| text.len() <= LONGEST_SAMPLE && !text.trim_ascii().is_empty());
    Ok(all)
}

fn compiler(root: &Path, folders: &[&str]) -> Samples {
    let labelled = |file: PathBuf| {
        let text = fs::read_to_string(root.join(&file))?;
        Ok(format!("// {}\n{text}", file.display()).into())
    };
    sources::of_kind(root, folders, "osr")?
        .into_iter()
        .map(labelled)
        .collect()
}

fn objects(bench: &Bench) -> Samples {
    fs::copy(
        bench.root.join("tests/c/alone.c"),
        bench.folder().join("alone.c"),
    )?;
    let commands = [
        ("plain.o", "gcc -Os -fPIE -fcommon -c alone.c -o plain.o"),
        (
            "split.o",
            "gcc -O2 -fPIC -ffunction-sections -c alone.c -o split.o",
        ),
        ("all.a", "ar rcD all.a plain.o"),
        (
            "all.so",
            "gcc -shared -fPIC -nostdlib -s -Wl,-z,noseparate-code,-z,norelro,--default-symver alone.c -o all.so",
        ),
    ];
    let make = |(product, line): (&str, &str)| {
        let words: Vec<&str> = line.split(' ').collect();
        process::measure(
            Command::new(words[0])
                .args(&words[1..])
                .current_dir(bench.folder()),
        )?;
        Ok(fs::read(bench.folder().join(product))?)
    };
    commands.into_iter().map(make).collect()
}

/// Small whole programs, each made of one function of a test, before or after the optimiser.
fn functions(bench: &Bench, random: &mut Rng) -> Samples {
    let mut programs =
        sources::of_kind(&bench.root, &["tests/run", "xtask/programs/tuned"], "osr")?;
    programs.retain(|file| !file.starts_with("tests/run/modules"));
    random.shuffle(&mut programs);
    // Loops are where the optimiser does most.
    programs
        .sort_by_key(|file| !file.starts_with("tests/run/vectors") && !file.starts_with("xtask"));
    let mut samples = BTreeSet::new();
    for (index, file) in programs.iter().take(LOWERED_PROGRAMS).enumerate() {
        let osier = || Command::new(&bench.osier);
        let saved = bench.folder().join("whole.ir");
        process::measure(
            osier()
                .arg("lower")
                .arg(bench.root.join(file))
                .arg("-o")
                .arg(&saved),
        )?;
        samples.extend(slices(&fs::read_to_string(&saved)?));
        if index % 3 == 0 {
            samples.extend(slices(
                &process::measure(osier().arg("optimize").arg(&saved))?.stdout,
            ));
        }
    }
    Ok(samples.into_iter().map(Vec::from).collect())
}

fn symbols(text: &str) -> impl Iterator<Item = &str> {
    text.split("@\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
}

/// By symbol. Every position is the same, and a cold function does nothing.
fn definitions(program: &str) -> BTreeMap<&str, String> {
    let (mut all, mut lines) = (BTreeMap::new(), program.lines());
    while let Some(first) = lines.next() {
        let mut text = format!("{first}\n");
        if first.starts_with("fn ") {
            let is_cold = first.contains(" cold ");
            let mut body = lines.by_ref().take_while(|line| *line != "}");
            let is_start = |line: &&str| line.starts_with("b0") || line.contains("= param");
            let kept: Vec<&str> = if is_cold {
                let start = body
                    .by_ref()
                    .skip_while(|line| !is_start(line))
                    .take_while(is_start);
                start.chain(["  unreachable !"]).collect()
            } else {
                body.collect()
            };
            for line in kept {
                match line.rsplit_once(" !") {
                    Some((operation, _)) => text.extend([operation, " !0:1:1\n"]),
                    None => text.extend([line, "\n"]),
                }
            }
            text += "}\n";
        } else if !["import ", "static ", "constant "]
            .iter()
            .any(|it| first.starts_with(it))
        {
            continue;
        }
        all.extend(symbols(first).next().map(|name| (name, text)));
    }
    all
}

/// A program for each function that is short enough, with all that it names. The entry hands the
/// function's address to the host, so the optimiser knows nothing of its arguments.
fn slices(program: &str) -> Vec<String> {
    let all = definitions(program);
    let slice = |root: &str| {
        let mut text = format!(
            "osier-ir 1 checked entry @\"entry\" trap @\"trap\" file 0 \"f\"\n\
             import @\"host.write\"(i64, ptr, i64) -> i64\n\
             fn @\"entry\"() {{ b0: %0 ptr = global @\"{root}\" !0:1:1 %1 i64 = const 1 !0:1:1 \
             %2 i64 = call @\"host.write\"(%1, %0, %1) !0:1:1 return () !0:1:1 }}\n\
             fn @\"trap\"(i64, i64, i64) {{ b0: %0 i64 = param !0:1:1 %1 i64 = param !0:1:1 \
             %2 i64 = param !0:1:1 unreachable !0:1:1 }}\n"
        );
        let (mut seen, mut pending) = (BTreeSet::from(["host.write"]), vec![root]);
        while let Some(name) = pending.pop() {
            if seen.insert(name) {
                let definition = all
                    .get(name)
                    .filter(|it| text.len() + it.len() < LONGEST_SAMPLE)?;
                text += definition;
                pending.extend(symbols(definition));
            }
        }
        Some(text)
    };
    let branching = all.iter().filter(|(_, text)| text.contains("  branch "));
    branching.filter_map(|(name, _)| slice(name)).collect()
}
