//! Times `osier build` beside the C compilers, on the same generated program.

use super::generator::generate;
use super::{Bench, output_of};
use anyhow::{Result, ensure};
use osier_bootstrap::units::bytes;
use std::fs;
use std::process::Command;

const SEED: u64 = 1;

struct Contender {
    name: &'static str,
    command: Command,
    /// A compiler that takes seconds is timed once.
    is_slow: bool,
}

pub fn run(bench: &Bench, sizes: &[usize], with_optimisers: bool) -> Result<()> {
    for &lines in sizes {
        let (osier, c, output) = (
            bench.path("program.osr"),
            bench.path("program.c"),
            bench.path("program"),
        );
        let program = generate(SEED, lines);
        println!(
            "\nBuilding {lines} lines ({} of Osier)",
            bytes(program.osier.len() as u64)
        );
        fs::write(&osier, program.osier)?;
        fs::write(&c, program.c)?;
        let contender = |name, program: &std::path::Path, args: &[&str], source, is_slow| {
            let mut command = Command::new(program);
            command.args(args).arg(source).arg("-o").arg(&output);
            Contender {
                name,
                command,
                is_slow,
            }
        };
        let mut contenders = vec![
            contender("osier build", &bench.osier, &["build"], &osier, false),
            contender(
                "osier --jobs 1",
                &bench.osier,
                &["build", "--jobs=1"],
                &osier,
                false,
            ),
            contender("tcc", &bench.tool("tcc")?, &[], &c, false),
            contender("gcc -O0", &bench.tool("gcc")?, &["-O0"], &c, true),
        ];
        if with_optimisers {
            contenders.push(contender(
                "osier --release",
                &bench.osier,
                &["build", "--release"],
                &osier,
                false,
            ));
            contenders.push(contender(
                "gcc -O2",
                &bench.tool("gcc")?,
                &["-O2"],
                &c,
                true,
            ));
        }
        println!(
            "  {:<16} {:>11} {:>11} {:>18}",
            "", "time", "peak memory", "time / osier build"
        );
        let mut first = None;
        for Contender {
            name,
            mut command,
            is_slow,
        } in contenders
        {
            let measured = bench.time(&mut command, if is_slow { 1 } else { 15 })?;
            let (seconds, printed) = (measured.wall.as_secs_f64(), output_of(&output)?);
            let (own_seconds, own_printed) = first.get_or_insert((seconds, printed.clone()));
            ensure!(
                printed == *own_printed,
                "the program from {name} prints {printed:?}, and Osier's prints {own_printed:?}"
            );
            println!(
                "  {name:<16} {:>8.1} ms {:>11} {:>18.2}",
                seconds * 1e3,
                bytes(measured.peak_bytes),
                seconds / *own_seconds
            );
        }
    }
    Ok(())
}
