//! What is particular to AArch64. The programs under `run/` and `panic/` take its routes too.

use osier_tests::{Outcome, aarch64, command, osier, root, scratch, seed, succeed};
use pretty_assertions::assert_eq;
use std::fs;
use std::process::Command;

const MODES: [&str; 2] = ["", "--release"];

/// A folder that starts with the programs of `tests/c/`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Option<Folder> {
        let folder = Folder(scratch());
        osier_tests::copy_files("tests/c", folder.0.path());
        aarch64::can_run_c().then_some(folder)
    }

    fn with(source: &str) -> Option<Folder> {
        let folder = Folder::new()?;
        fs::write(folder.0.path().join("case.osr"), source).unwrap();
        Some(folder)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The program is `osier` for the target, one that was built here, or one of the cross tools.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut run = match words.next().unwrap() {
            "osier" => {
                let mut compiler = command(osier());
                compiler.args(aarch64::TARGET);
                compiler
            }
            built if built.starts_with("./") => aarch64::command(built),
            tool => command(format!("aarch64-linux-gnu-{tool}")),
        };
        run.current_dir(&self.0).env("LC_ALL", "C").args(words);
        run
    }

    fn outcome(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// Gives the output of a command that has nothing to complain of.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        let outcome = self.outcome(line).expect_status(0);
        assert_eq!(outcome.stderr, "");
        outcome.stdout
    }

    /// How `case.osr` ends, which must be the same on this machine.
    #[track_caller]
    fn as_on_the_host(&self, mode: &str) -> Outcome {
        self.run(&format!("osier build case.osr {mode}"));
        let mut host = command(osier());
        host.args(["run", "case.osr"]).args(mode.split_whitespace());
        let (ours, theirs) = (
            self.outcome("./case"),
            Outcome::of(host.current_dir(&self.0)),
        );
        assert_eq!(format!("{ours:?}"), format!("{theirs:?}"));
        ours
    }
}

#[test]
fn objdump_reads_the_instructions_that_are_meant() {
    let cases = [
        ("a + b", "adds b.vs"),
        ("a *% b", "mul"),
        ("a * b", "smulh mul cmp b.ne"),
        ("a / b", "cbz cmn ccmp b.vs sdiv"),
        ("a / 10", "smulh asr add"),
        ("a & 0x0f0f_0f0f_0f0f_0f0f", "and"),
        ("(a as u64).trailing_zeros()", "rbit clz"),
        ("(a as u64).count_ones()", "fmov cnt addv"),
        ("(a as f64).sqrt() as int", "scvtf fsqrt fcvtzs"),
        ("a.min(b)", "cmp csel"),
    ];
    let each = |show: &dyn Fn(usize, &str) -> String| -> String {
        let numbered = cases.iter().enumerate();
        numbered.map(|(n, (body, _))| show(n, body)).collect()
    };
    let functions =
        each(&|n, body| format!("pub fn f{n}(a: int, b: int) -> int {{ let _ = b; {body} }}\n"));
    let names = each(&|n, _| format!("f{n}, "));
    let Some(folder) = Folder::with(&format!(
        "{functions}fn main() {{
            let all: Vec[fn(int, int) -> int] = [{names}];
            for each in &all {{ println(f\"{{each(1000, 7)}}\"); }}
        }}"
    )) else {
        return;
    };
    folder.as_on_the_host("--release").expect_status(0);
    for (n, (body, expected)) in cases.iter().enumerate() {
        let listing = folder.run(&format!("objdump --disassemble=case.f{n} case"));
        let mut found = listing.lines().filter_map(|line| line.split('\t').nth(2));
        let mut wanted = expected.split(' ').chain(["ret"]);
        assert!(
            wanted.all(|name| found.any(|each| each.trim() == name)),
            "{body}: {listing}"
        );
    }
}

/// The instructions of each function in a listing, by their offsets or addresses.
fn functions(listing: &str) -> impl Iterator<Item = (&str, Vec<(i64, &str)>)> {
    listing.split("\n\n").filter_map(|function| {
        let (name, body) = function.split_once(":\n")?;
        let rows = body.lines().filter_map(|line| {
            let (place, text) = line.trim().split_once([' ', ':'])?;
            Some((i64::from_str_radix(place, 16).ok()?, text.trim()))
        });
        let name = name
            .split_once(" <")
            .map_or(name, |(_, name)| &name[..name.len() - 1]);
        Some((
            name,
            rows.take_while(|row| !row.1.starts_with(".byte")).collect(),
        ))
    })
}

/// What `emit asm` says of each instruction, GNU's assembler turns into the word that a build wrote.
#[test]
fn the_listing_assembles_to_the_program() {
    let Some(folder) = Folder::new() else { return };
    for (program, mode) in [
        ("examples/tape.osr", ""),
        ("tests/run/async/calls.osr", "--release"),
        ("tests/run/vectors/maps.osr", "--release"),
        ("tests/run/vectors/reductions.osr", "--release"),
        ("tests/run/vectors/searches.osr", "--release"),
    ] {
        fs::copy(root().join(program), folder.0.path().join("case.osr")).unwrap();
        folder.run(&format!("osier build case.osr {mode}"));
        let (listing, dump) = (
            folder.run(&format!("osier emit asm case.osr {mode}")),
            folder.run("objdump -dz case"),
        );
        let built: Vec<_> = functions(&dump).collect();
        let (mut source, mut expected) = (String::new(), Vec::new());
        for (name, rows) in functions(&listing) {
            // The linker leaves out what nothing reaches, and a name may be shared.
            let [(_, words)] = &built
                .iter()
                .filter(|each| each.0 == name)
                .collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let mut last = "";
            for ((offset, text), (_, word)) in rows.iter().zip(words) {
                let is_linked = text.contains('<') || last.starts_with("adrp");
                last = text;
                if is_linked {
                    continue;
                }
                source += &match text.rsplit_once(" .") {
                    Some((start, label)) => format!(
                        "{start} . + {}\n",
                        i64::from_str_radix(label, 16).unwrap() - offset
                    ),
                    None => format!("{text}\n"),
                };
                expected.push((u32::from_str_radix(&word[..8], 16).unwrap(), name, *text));
            }
            // An instruction that could not be read would end the listing early.
            let end = last.split(' ').next().unwrap();
            assert!(
                ["ret", "b", "bl", "br", "udf"].contains(&end),
                "{name} ends with {last}"
            );
        }
        fs::write(folder.0.path().join("again.s"), source).unwrap();
        folder.run("as again.s -o again.o");
        folder.run("objcopy -O binary again.o again");
        let again = folder.read("again");
        assert!(again.len() == expected.len() * 4 && expected.len() > 1000);
        for (bytes, (word, name, text)) in again.chunks(4).zip(expected) {
            assert_eq!(bytes, word.to_le_bytes(), "{text} in {name}");
        }
    }
}

#[test]
fn large_frames_reach_their_locals_and_overflow_the_stack() {
    let source = "
        use std.env;
        fn deep(depth: int, index: int) -> int {
            let mut small: [u16; 3000] = [7; 3000];
            let mut large = unsafe { @uninitialised[[u8; SIZE]]() };
            (small[index], large[index], large[SIZE - 3]) = (depth as u16, 5, 9);
            let below = if depth == 0 { 0 } else { deep(depth - 1, index) };
            below + small[index] as int + small[2999] as int + (large[index] + large[SIZE - 3]) as int
        }
        fn work() {
            println(f\"{deep(2, env.args().len())}\");
            deep(1_000_000, env.args().len());
        }
        ";
    for (size, start) in [
        ("1_000_001", "fn main() { work(); }"),
        (
            "200_000",
            "use std.thread; fn main() { thread.spawn(work).join(); }",
        ),
    ] {
        let source = source.replace("SIZE", size) + start;
        let Some(folder) = Folder::with(&source) else {
            return;
        };
        for mode in MODES {
            folder.run(&format!("osier build case.osr {mode}"));
            let outcome = folder.outcome("./case").expect_status(101);
            assert_eq!(outcome.stdout, "66\n");
            assert!(outcome.stderr.starts_with("panic: stack overflow"));
        }
    }
}

#[test]
fn a_backtrace_names_the_same_frames() {
    for fault in [
        "[1, 2].as_slice()[n]",
        "n << n",
        "{ println(\"before\"); unsafe { *(n as *const int) } }",
        "inner(n) + 1",
    ] {
        let Some(folder) = Folder::with(&format!(
            "fn inner(n: int) -> int {{ if n < 0 {{ 0 }} else {{ {fault} }} }}
            fn outer(n: int) -> int {{ inner(n) + 1 }}
            fn main() {{ outer(64); }}"
        )) else {
            return;
        };
        let report = folder.as_on_the_host("").expect_status(101).stderr;
        assert!(report.contains("  in case."), "{report}");
    }
}

#[test]
fn a_processor_of_another_target_is_refused() {
    let Some(folder) = Folder::with("fn main() {}") else {
        return;
    };
    let refused = folder.outcome("osier build case.osr --cpu x86-64-v3");
    assert!(
        refused
            .expect_status(2)
            .stderr
            .contains("not a processor of aarch64-linux")
    );
}

#[test]
fn a_process_with_the_c_library() {
    let Some(folder) = Folder::new() else { return };
    folder.run("osier lower libc.osr -o saved.ir");
    for input in ["libc.osr", "libc.osr --release", "saved.ir"] {
        folder.run(&format!("osier build {input} --link m -o libc"));
        assert_eq!(folder.run("./libc").as_bytes(), folder.read("libc.out"));
    }
    folder.run("readelf -aW libc");
    folder.run("osier emit obj libc.osr");
    folder.run("gcc libc.o -lm -o linked");
    assert_eq!(folder.run("./linked").as_bytes(), folder.read("libc.out"));
}

#[test]
fn a_static_program_with_a_c_object() {
    let Some(folder) = Folder::new() else { return };
    folder.run("gcc -O2 -g -fPIE -fcommon -ffunction-sections -fstack-protector-all -c alone.c");
    for mode in MODES {
        folder.run(&format!("osier build alone.osr --link alone.o {mode}"));
        let outcome = folder.outcome("./alone").expect_status(0);
        assert_eq!(
            outcome.stdout + &outcome.stderr,
            "willow 1247 5\ndestroyed\n"
        );
    }
}

#[test]
fn a_library_for_c() {
    let Some(folder) = Folder::new() else { return };
    folder.run("osier emit obj shapes.osr --release");
    folder.run("osier emit lib shapes.osr");
    folder.run("gcc -shared shapes.o -o libshared.so");
    for library in ["shapes.o -no-pie", "./libshared.so", "libshapes.a -static"] {
        folder.run(&format!("gcc shapes_user.c -pthread -o user {library}"));
        assert_eq!(folder.run("./user"), "2 1 2000 ASH WILLOW\n");
        let report = folder.outcome("./user zero").expect_status(101).stderr;
        assert!(report.contains(" --> shapes.osr:39:"), "{report}");
    }
}

#[test]
fn a_files_status_is_read_from_this_kernels_record() {
    let Some(folder) = Folder::with(
        "use std.fs;
        fn main() -> Result[()] {
            let file = fs.metadata(\"case.osr\")?;
            println(f\"{file.len()} {file.is_file()} {file.uid()} {file.dev()} {file.ino()}\");
            Ok(())
        }",
    ) else {
        return;
    };
    folder.as_on_the_host("").expect_status(0);
}

/// The first step of a bootstrap on such a machine.
#[test]
fn the_seeds_c_builds_stage1_there() {
    let Some(folder) = Folder::new() else { return };
    let with_stage1 = |command: &mut Command| {
        let (source, std) = (root().join("selfhost/stage1.osr"), root().join("stdlib"));
        succeed(
            command
                .arg(source)
                .arg("--std")
                .arg(std)
                .current_dir(&folder.0),
        );
    };
    with_stage1(command(seed()).args(["emit", "c", "-o", "stage0.c"]));
    folder.run("gcc -w stage0.c -lm -o stage0");
    with_stage1(
        folder
            .command("./stage0 build -o there")
            .args(aarch64::TARGET),
    );
    with_stage1(&mut folder.command("osier build -o here"));
    assert!(folder.read("there") == folder.read("here"));
}
