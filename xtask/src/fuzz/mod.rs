//! `cargo xtask fuzz`: gives mutated input to everything that reads input.

mod editor;
mod mutate;
mod samples;
mod shrink;
mod ways;

use anyhow::{Result, ensure};
use fastrand::Rng;
use mutate::Sample;
use osier_bootstrap::process::time_of_children;
use samples::Corpus::{self, Compiler, Http, Programs, Written};
use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;
use ways::Way::{self, Driver, Osier};
use ways::{Bench, Verdict};

const BATCH: usize = 1000;
const NEW_SAMPLE_ONE_IN: usize = 7;
const SAMPLE_LENGTHS: Range<usize> = 60..10_000;
const SHRINKING_TIME: Duration = Duration::from_secs(30);

struct Reader {
    name: &'static str,
    /// Of a million inputs. The cheap readers take most.
    share: usize,
    corpus: Corpus,
    way: Way,
    /// One in so many of the accepted inputs goes on, by each of these ways in turn.
    onward: (usize, &'static [Way]),
}

const fn reader(name: &'static str, share: usize, corpus: Corpus, way: Way) -> Reader {
    Reader {
        name,
        share,
        corpus,
        way,
        onward: (1, &[]),
    }
}

impl Reader {
    const fn then(self, one_in: usize, ways: &'static [Way]) -> Reader {
        Reader {
            onward: (one_in, ways),
            ..self
        }
    }
}

const STAGES: &[Way] = &[
    Osier("build input -o output"),
    Osier("build input -o output --release --check-allocation"),
    Osier("build input -o output --target aarch64-linux"),
    Osier("build input -o output --target wasm32-wasi"),
    Osier("emit c input -o output"),
    Osier("build input -o output --release --check-allocation --target aarch64-linux"),
    Osier("emit llvm input -o output"),
    Osier("emit rust input -o project"),
];
const LINKING: &[Way] = &[Osier("build alone.osr --link ./input -o output")];

const TESTS: Corpus = Programs(&["tests", "docs", "examples"]);
const ALL_SOURCE: Corpus = Programs(&["tests", "docs", "examples", "selfhost", "stdlib"]);
/// The seed checks little, so programs that are wrong already take it to places that others do not.
const CORE: Corpus = Programs(&["tests/run/core", "tests/panic/core", "tests/reject"]);
const SELFHOST: Corpus = Compiler(&["selfhost"]);
const STAGE1: Corpus = Compiler(&["selfhost/syntax", "selfhost/sema", "selfhost/lower"]);

#[rustfmt::skip]
const READERS: &[Reader] = &[
    reader("json",     217_560, Written("json"),     Driver("json")),
    reader("toml",     220_000, Written("toml"),     Driver("toml")),
    reader("regex",    150_000, Written("regex"),    Driver("regex")),
    reader("request",   10_000, Http("request"),     Driver("request")),
    reader("response",  10_000, Http("response"),    Driver("response")),
    reader("manifest",  15_000, Written("manifest"), Driver("manifest")),
    reader("lock",      10_000, Written("lock"),     Driver("lock")),
    reader("elf",      100_000, Corpus::Objects,     Driver("elf")).then(30, LINKING),
    reader("format",    60_000, ALL_SOURCE,          Driver("format")),
    reader("source",   100_000, TESTS,               Driver("source")).then(8, STAGES),
    reader("pieces",    10_000, TESTS,               Driver("pieces")),
    reader("ir",        90_000, Corpus::Ir,          Driver("ir")).then(16, STAGES),
    reader("selfhost",     400, SELFHOST,            Way::Compiler),
    reader("stage1",        40, STAGE1,              Way::Stage1),
    reader("seed",       3_000, CORE,                Way::Seed("emit c input -o output --std stdlib")),
    reader("document",   2_000, TESTS,               Way::Document),
    reader("messages",   2_000, Written("messages"), Way::Messages),
];

#[derive(clap::Args)]
pub struct Options {
    /// The readers to feed; with none, all
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(READERS.iter().map(|it| it.name)))]
    readers: Vec<String>,
    /// The same seed and sources give the same inputs
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many inputs the chosen readers share
    #[arg(long, default_value_t = 1_000_000)]
    inputs: usize,
    /// Give this file to the chosen readers as it is, and nothing else
    #[arg(long, requires = "readers")]
    replay: Option<PathBuf>,
    /// Run this compiler, and not stage3
    #[arg(long)]
    osier: Option<PathBuf>,
    /// Run this build of the seed
    #[arg(long)]
    osier_seed: Option<PathBuf>,
}

#[derive(Default)]
struct Tally {
    inputs: usize,
    accepted: usize,
    faults: usize,
}

impl Tally {
    fn show(&self, name: &str, seconds: &str) {
        let Tally {
            inputs,
            accepted,
            faults,
        } = self;
        println!("{name:<10}{inputs:>10}{accepted:>10}{faults:>8}{seconds:>9}");
    }
}

struct Campaign {
    bench: Bench,
    /// The kinds of fault that have been kept.
    known: BTreeSet<String>,
}

impl Campaign {
    fn judge(
        &mut self,
        reader: &Reader,
        way: Way,
        input: &[u8],
        verdict: &Verdict,
        tally: &mut Tally,
    ) -> Result<()> {
        tally.inputs += 1;
        match verdict {
            Verdict::Accepted => tally.accepted += 1,
            Verdict::Refused => {}
            Verdict::Fault { kind, report } => {
                tally.faults += 1;
                if self.known.insert(format!("{} {kind}", reader.name)) {
                    self.keep(reader, way, input, kind, report)?;
                }
            }
        }
        Ok(())
    }

    fn keep(
        &self,
        reader: &Reader,
        way: Way,
        input: &[u8],
        kind: &str,
        report: &str,
    ) -> Result<()> {
        // Cutting a binary moves its parts.
        let time = match reader.corpus {
            Corpus::Objects => Duration::ZERO,
            _ => SHRINKING_TIME,
        };
        let mut report = report.to_string();
        let small = shrink::shrink(input.to_vec(), time, |input| {
            Ok(match self.bench.run(way, input)? {
                Verdict::Fault {
                    kind: same,
                    report: newer,
                } if same == kind => {
                    report = newer;
                    true
                }
                _ => false,
            })
        })?;
        let hash = osier_bootstrap::hash::parts([&small]);
        let name = format!("target/fuzz/{}-{}", reader.name, &hash[..8]);
        let file = self.bench.root.join(&name);
        fs::create_dir_all(file.parent().expect("it is in a folder"))?;
        fs::write(&file, small)?;
        fs::write(
            file.with_extension("txt"),
            format!("{way}: {kind}\n{report}"),
        )?;
        eprintln!("fault: {name}, by {way}: {kind}");
        Ok(())
    }

    fn feed(&mut self, reader: &Reader, count: usize, seed: u64, total: &mut Tally) -> Result<()> {
        let (start, mut random) = (time_of_children(), Rng::with_seed(seed));
        let texts = reader.corpus.load(&self.bench, &mut random)?;
        let mut samples: Vec<Sample> = texts.into_iter().map(Sample::new).collect();
        let originals = samples.len();
        let (mut first, mut later, (one_in, ways)) =
            (Tally::default(), Tally::default(), reader.onward);
        while first.inputs < count {
            let mutate = |_| {
                let among = if random.bool() {
                    originals
                } else {
                    samples.len()
                };
                let [sample, other] =
                    [among, originals].map(|among| &samples[random.usize(..among)]);
                match reader.corpus {
                    Corpus::Objects => sample.mutate_binary(&mut random),
                    _ => sample.mutate_text(other, &mut random),
                }
            };
            let inputs: Vec<Vec<u8>> = (first.inputs..count).take(BATCH).map(mutate).collect();
            for (input, verdict) in inputs.iter().zip(self.bench.run_all(reader.way, &inputs)?) {
                self.judge(reader, reader.way, input, &verdict, &mut first)?;
                if verdict != Verdict::Accepted {
                    continue;
                }
                // Changes pile up in those that become samples.
                if first.accepted % NEW_SAMPLE_ONE_IN == 0 && SAMPLE_LENGTHS.contains(&input.len())
                {
                    samples.extend(Some(Sample::new(&input[..])).filter(Sample::has_tokens));
                }
                if !ways.is_empty() && first.accepted % one_in == 0 {
                    let way = ways[later.inputs % ways.len()];
                    self.judge(reader, way, input, &self.bench.run(way, input)?, &mut later)?;
                }
            }
        }
        first.show(
            reader.name,
            &format!("{:.1}", (time_of_children() - start).as_secs_f64()),
        );
        if !ways.is_empty() {
            later.show("  built", "");
        }
        total.inputs += first.inputs;
        total.accepted += first.accepted;
        total.faults += first.faults + later.faults;
        Ok(())
    }
}

fn replay(bench: &Bench, readers: &[&Reader], input: &[u8]) -> Result<()> {
    for reader in readers {
        for &way in [reader.way].iter().chain(reader.onward.1) {
            match bench.run(way, input)? {
                Verdict::Fault { kind, report } => anyhow::bail!("{way}: {kind}\n{report}"),
                verdict => println!("{way}: {verdict:?}"),
            }
        }
    }
    Ok(())
}

pub fn run(root: &Path, options: Options) -> Result<()> {
    let osier = crate::compiler(options.osier, root)?;
    let seed = match options.osier_seed {
        Some(seed) => std::path::absolute(seed)?,
        None => osier_bootstrap::ensure_seed(root)?,
    };
    let is_chosen = |reader: &&Reader| {
        options.readers.is_empty() || options.readers.iter().any(|it| it == reader.name)
    };
    let readers: Vec<&Reader> = READERS.iter().filter(is_chosen).collect();
    let bench = Bench::new(root, osier, seed)?;
    if let Some(file) = options.replay {
        return replay(&bench, &readers, &fs::read(file)?);
    }
    let (mut campaign, mut total) = (
        Campaign {
            bench,
            known: BTreeSet::new(),
        },
        Tally::default(),
    );
    let shares: usize = readers.iter().map(|reader| reader.share).sum();
    println!("reader        inputs  accepted  faults  seconds");
    for reader in readers {
        let count = (options.inputs * reader.share).div_ceil(shares);
        campaign.feed(reader, count, options.seed, &mut total)?;
    }
    total.show("all", &format!("{:.1}", time_of_children().as_secs_f64()));
    ensure!(
        total.faults == 0,
        "{} inputs met a fault; one of each kind is in target/fuzz",
        total.faults
    );
    Ok(())
}
