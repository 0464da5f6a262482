//! Times the programs of `xtask/programs`, built each way, against the same programs in C.

use super::Bench;
use anyhow::{Result, ensure};
use osier_bootstrap::process::measure;
use std::path::Path;
use std::process::Command;

const GROUPS: [(&str, &str); 2] = [
    ("tuned", "that the optimiser was tuned on"),
    ("untuned", "that were written afterwards"),
];

pub fn run(bench: &Bench, programs: &Path, with_interpreter: bool) -> Result<()> {
    let ways = &["release", "development", "interpreted"][..2 + usize::from(with_interpreter)];
    for (folder, description) in GROUPS {
        println!("\nRun time over gcc -O2's, on the programs {description}");
        print_row("", "gcc -O2", ways.iter());
        let mut sources = programs
            .join(folder)
            .read_dir()?
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<Vec<_>>>()?;
        sources.retain(|source| source.extension() == Some("osr".as_ref()));
        sources.sort();
        let mut products = vec![1.0; ways.len()];
        for source in &sources {
            let (seconds, ratios) = compare(bench, source, ways)?;
            products
                .iter_mut()
                .zip(&ratios)
                .for_each(|(product, ratio)| *product *= ratio);
            let name = source.file_stem().unwrap_or_default().to_string_lossy();
            print_row(
                &name,
                &format!("{:.0} ms", seconds * 1e3),
                ratios.iter().map(|ratio| format!("{ratio:.2}")),
            );
        }
        let means = products
            .iter()
            .map(|product: &f64| format!("{:.2}", product.powf(1.0 / sources.len() as f64)));
        print_row("geometric mean", "", means);
    }
    Ok(())
}

fn print_row(name: &str, base: &str, cells: impl Iterator<Item = impl std::fmt::Display>) {
    println!(
        "  {name:<16} {base:>9}{}",
        cells.map(|cell| format!(" {cell:>12}")).collect::<String>()
    );
}

/// The seconds that the C takes, and each way's time over that.
fn compare(bench: &Bench, source: &Path, ways: &[&str]) -> Result<(f64, Vec<f64>)> {
    let program = bench.path("program");
    measure(
        Command::new(bench.tool("gcc")?)
            .arg("-O2")
            .arg(source.with_extension("c"))
            .args(["-lm", "-o"])
            .arg(&program),
    )?;
    let base = bench.time(&mut Command::new(&program), 5)?;
    let mut ratios = Vec::new();
    for &way in ways {
        let mut osier = Command::new(&bench.osier);
        let own = if way == "interpreted" {
            bench.time(osier.arg("interpret").arg(source), 1)?
        } else {
            measure(
                osier
                    .arg("build")
                    .arg(source)
                    .args((way == "release").then_some("--release"))
                    .arg("-o")
                    .arg(&program),
            )?;
            bench.time(&mut Command::new(&program), 5)?
        };
        ensure!(
            own.stdout == base.stdout,
            "{} ({way}) prints {:?}, and its C prints {:?}",
            source.display(),
            own.stdout,
            base.stdout
        );
        ratios.push(own.wall.as_secs_f64() / base.wall.as_secs_f64());
    }
    Ok((base.wall.as_secs_f64(), ratios))
}
