//! Executables as the usual tools see them: for each processor, each kind of build and each linker.

use osier_tests::{Outcome, aarch64, command, folder_with, is_installed, osier_in, succeed};
use pretty_assertions::assert_eq;
use std::process::Command;

/// It prints where its code is, on standard error.
const HELLO: &str = "fn main() {
    println(f\"{[n * n for n in 0..4]:?}\");
    eprintln(f\"{&SOMEWHERE as *const int as int}\");
}
static SOMEWHERE: int = 1;
";
const OUTPUT: &str = "[0, 1, 4, 9]\n";

struct Built {
    folder: tempfile::TempDir,
    options: String,
}

impl Built {
    fn all() -> Vec<Built> {
        let mut targets = vec![""];
        targets.extend(aarch64::can_run_c().then_some(" --target aarch64-linux"));
        let mut all = Vec::new();
        for target in targets.into_iter().filter(|_| is_installed("gcc")) {
            for mode in ["", " --release"] {
                for link in ["", " --link empty.o", " --link c"] {
                    let folder = folder_with(&[("hello.osr", HELLO), ("empty.c", "int unused;")]);
                    let options = format!("{target}{mode}{link}");
                    let built = Built { folder, options };
                    built.tool("gcc -c empty.c");
                    osier_in(&built.folder, &format!("build hello.osr{}", built.options))
                        .expect_status(0);
                    all.push(built);
                }
            }
        }
        all
    }

    fn is_native(&self) -> bool {
        !self.options.contains("aarch64")
    }

    fn here(&self, mut command: Command, words: &str) -> Outcome {
        command.args(words.split_whitespace());
        Outcome::of(command.current_dir(&self.folder).env("LC_ALL", "C")).expect_status(0)
    }

    /// What one of gcc and binutils prints, which must have no complaint.
    fn tool(&self, line: &str) -> String {
        let (name, words) = line.split_once(' ').unwrap();
        let prefix = if self.is_native() {
            ""
        } else {
            "aarch64-linux-gnu-"
        };
        let outcome = self.here(command(format!("{prefix}{name}")), words);
        assert_eq!("", outcome.stderr, "{line}{}", self.options);
        outcome.stdout
    }

    /// Gives the address of its static.
    fn run(&self) -> String {
        let start = if self.is_native() {
            command
        } else {
            aarch64::command
        };
        let outcome = self.here(start("./hello"), "");
        assert_eq!(OUTPUT, outcome.stdout, "{}", self.options);
        outcome.stderr
    }
}

#[test]
fn each_is_position_independent_with_no_executable_stack() {
    for built in Built::all() {
        let (report, options) = (built.tool("readelf --all --wide hello"), &built.options);
        let lines = |start: &'static str| {
            let trimmed = report.lines().map(str::trim);
            Vec::from_iter(trimmed.filter(move |line| line.starts_with(start)))
        };
        assert!(report.contains("DYN (Position-Independent"), "{options}");
        assert!(matches!(lines("GNU_STACK")[..], [line] if line.contains(" RW ")));
        assert!(!report.contains(" RWE "), "{options}");
        assert_eq!(options.contains("link c"), !lines("INTERP").is_empty());
        // An AArch64 kernel may have pages of 64 KiB.
        let page = if built.is_native() {
            " 0x1000"
        } else {
            " 0x10000"
        };
        let loads = lines("LOAD");
        assert!(loads.len() == 3 && loads.iter().all(|line| line.ends_with(page)));
        if is_installed("eu-elflint") {
            built.here(command("eu-elflint"), "--strict hello");
        }
        let setting = std::fs::read_to_string("/proc/sys/kernel/randomize_va_space");
        if built.is_native() && setting.is_ok_and(|setting| setting != "0\n") {
            assert_ne!(built.run(), built.run(), "{options}");
        }
    }
}

#[test]
fn each_still_runs_when_it_is_stripped_or_its_debugging_is_split_off() {
    for built in Built::all() {
        built.tool("objcopy --only-keep-debug hello hello.debug");
        built.tool("strip hello");
        built.tool("objcopy --add-gnu-debuglink=hello.debug hello");
        built.run();
        if built.is_native() && is_installed("gdb") {
            let mut gdb = command("gdb");
            gdb.args([
                "-nx",
                "-batch",
                "-ex",
                "break hello.osr:2",
                "-ex",
                "run",
                "hello",
            ]);
            let report = succeed(gdb.current_dir(&built.folder));
            assert!(report.contains("hello.main () at hello.osr:2"), "{report}");
        }
    }
}

#[test]
fn valgrind_runs_each_and_finds_nothing() {
    let all = Built::all().into_iter().filter(Built::is_native);
    for built in all.filter(|_| is_installed("valgrind")) {
        let outcome = built.here(command("valgrind"), "-q --error-exitcode=1 ./hello");
        assert_eq!(
            (OUTPUT, 1),
            (&*outcome.stdout, outcome.stderr.lines().count())
        );
    }
}
