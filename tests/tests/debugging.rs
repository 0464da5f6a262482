//! Symbols, unwinding tables and DWARF, as real tools read them. The programs are in
//! `tests/debugging/`, and mark lines with comments.

use std::fs;
use std::time::Duration;

use osier_tests::{Outcome, Tree, aarch64, is_installed};

#[derive(Clone, Copy, PartialEq)]
enum Target {
    X64,
    Arm64,
}

/// A folder with the programs, in which `program` is built.
struct Bench {
    tree: Tree,
    target: Target,
}

impl Bench {
    fn new(target: Target) -> Bench {
        let tree = Tree::new();
        osier_tests::copy_files("tests/debugging", &tree.path(""));
        Bench { tree, target }
    }

    /// One for each target that can be debugged here.
    fn each() -> Vec<Bench> {
        let mut all = Vec::new();
        if is_installed("gdb") {
            all.push(Bench::new(Target::X64));
        }
        if is_installed("gdb-multiarch") && aarch64::can_run() {
            all.push(Bench::new(Target::Arm64));
        }
        all
    }

    #[track_caller]
    fn osier(&self, words: &str) {
        let target = if self.target == Target::Arm64 {
            aarch64::TARGET.join(" ")
        } else {
            String::new()
        };
        self.tree.shell(".", &format!("osier {words} {target}"));
    }

    #[track_caller]
    fn build(&self, words: &str) {
        self.osier(&format!("build {words} -o program"));
    }

    /// The place of the line that ends with `// mark`.
    fn place(&self, file: &str, mark: &str) -> String {
        let text = self.tree.read(file);
        let line = text
            .lines()
            .position(|line| line.ends_with(&format!("// {mark}")));
        format!("{file}:{}", line.unwrap() + 1)
    }

    /// What gdb prints for a script, at whose start the program has just been loaded.
    #[track_caller]
    fn debug(&self, script: &str) -> String {
        let (debugger, start, emulator) = match self.target {
            Target::X64 => ("gdb", "starti", None),
            Target::Arm64 => {
                let socket = self.tree.path("socket");
                fs::remove_file(&socket).ok();
                let mut emulator = aarch64::command("-g");
                emulator
                    .args(["socket", "program"])
                    .current_dir(self.tree.path(""));
                emulator
                    .stdout(std::process::Stdio::null())
                    .stderr(std::process::Stdio::null());
                let mut emulator = emulator.spawn().unwrap();
                while !socket.exists() && emulator.try_wait().unwrap().is_none() {
                    std::thread::sleep(Duration::from_millis(10));
                }
                let start = "set sysroot /usr/aarch64-linux-gnu\ntarget remote socket";
                ("gdb-multiarch", start, Some(emulator))
            }
        };
        self.tree
            .write("script", &format!("set width 0\n{start}\n{script}\nkill\n"));
        let mut gdb = self.tree.command(".", debugger);
        let outcome = Outcome::of(gdb.args(["-nx", "-batch", "-x", "script", "program"]));
        if let Some(mut emulator) = emulator {
            emulator.wait().unwrap();
        }
        assert_eq!(
            outcome.status,
            Some(0),
            "{}{}",
            outcome.stdout,
            outcome.stderr
        );
        outcome.stdout
    }
}

/// The parts must come in this order.
#[track_caller]
fn expect(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no `{part}` in turn in:\n{text}"))
            .1;
    }
}

/// The numbers of the lines that gdb showed as it stopped.
fn stops(text: &str) -> Vec<usize> {
    text.lines()
        .filter_map(|line| line.split_once('\t')?.0.parse().ok())
        .collect()
}

#[test]
fn gdb_breaks_and_steps_by_default() {
    for bench in Bench::each() {
        bench.build("frames.osr");
        let script = "break frames.saving\ncontinue\nstep\nnext\nnext\nbacktrace";
        let text = bench.debug(script);
        assert_eq!(stops(&text), [18, 6, 19, 20], "{text}");
        let main = bench.place("frames.osr", "main");
        expect(
            &text,
            &[
                "#0  frames.saving () at",
                "#1",
                "frames.tour () at frames.osr:36",
                "#2",
                &main,
            ],
        );

        // Each instance has the breakpoint.
        bench.build("values.osr");
        let text = bench.debug(&format!(
            "break {}\ncontinue\ncontinue",
            bench.place("values.osr", "larger")
        ));
        expect(
            &text,
            &["values.larger[int] () at", "values.larger[char] () at"],
        );
    }
}

/// The callers stay the same at every instruction, and so do the registers that `main` gets back. The
/// walk ends with a failed check, as the trap function is entered.
#[test]
fn every_instruction_has_its_backtrace() {
    for bench in Bench::each() {
        let registers = match bench.target {
            Target::X64 => "$sp, $rbp, $rbx, $r12, $r13",
            Target::Arm64 => "$sp, $x29, $x19, $x20, $x21",
        };
        let script = format!(
            "break *'frames.tour'\ncontinue\nwhile $pc != &'std.core.trap'\necho step\\n\nbacktrace\n\
             select-frame function 'frames.main'\nprintf \"kept %lx %lx %lx %lx %lx\\n\", {registers}\n\
             select-frame 0\nstepi\nend\necho trap\\n\nbacktrace"
        );
        for mode in ["", "--release"] {
            bench.build(&format!("frames.osr {mode}"));
            let text = bench.debug(&format!("set language c\n{script}"));
            let (walk, trap) = text.split_once("\ntrap\n").unwrap();
            let (mut last, mut kept, mut seen) = (Vec::new(), Vec::new(), String::new());
            for step in walk.split("step\n").skip(1) {
                let frames = step.lines().filter(|line| line.starts_with('#'));
                let mut frames: Vec<&str> = frames.map(|line| &line[4..]).collect();
                frames.reverse();
                seen += frames.pop().unwrap();
                assert!(
                    frames[0].ends_with(&bench.place("frames.osr", "main")),
                    "{step}"
                );
                let is_steady = frames.starts_with(&last) || last.starts_with(&frames);
                assert!(
                    is_steady && frames.len().abs_diff(last.len()) <= 1,
                    "{last:?}\n{step}"
                );
                kept.extend(step.lines().filter(|line| line.starts_with("kept")));
                last = frames;
            }
            kept.dedup();
            assert_eq!(kept.len(), 1, "{kept:?}");
            expect(
                &seen,
                &["tour", "wrapped", "leaf", "saving", "large", "pick"],
            );
            let [pick, tour, main] =
                ["pick", "tour", "main"].map(|mark| bench.place("frames.osr", mark));
            expect(
                trap,
                &["#0", "std.core.trap", "#1", &pick, "#2", &tour, "#3", &main],
            );
        }
    }
}

#[test]
fn gdb_prints_variables() {
    for bench in Bench::each() {
        bench.build("values.osr --debug-info");
        let [before, inside, after] =
            ["before", "inside", "after"].map(|mark| bench.place("values.osr", mark));
        let text = bench.debug(&format!(
            "tbreak {before}\ntbreak {inside} if index == 1\ntbreak {after}\nbreak values.measure\n\
             continue\nprint count\ncontinue\nprint count\nprint square\ncontinue\ninfo locals\n\
             print *list.next.0\nprint LIMIT\nprint *numbers.data_ptr@numbers.length\n\
             continue\ninfo args\nprint *point\nfinish"
        ));
        expect(
            &text,
            &[
                "$1 = -3\n",
                "$2 = -6\n",
                "$3 = 1\n",
                "$4 = Node {value: 2, next: None}",
            ],
        );
        expect(
            &text,
            &[
                "$5 = 12\n",
                "$6 = [2, 3, 5, 7]",
                "scale = 3\n",
                "= Point {x: 4, y: 2.5}",
                "= 52\n",
            ],
        );
        for line in [
            "is_set = true",
            "ratio = 0.5",
            "point = Point {x: 4, y: 2.5}",
            r#"text = "tab\there""#,
            r#"owned = "-3 items""#,
            r#"pair = (1, "one")"#,
            "array = [1, 2]",
            "shapes = [Empty, Circle(1.5), Rectangle{width: 2, height: 3}]",
            "colour = Colour::Green",
            "missing = None",
            "found = Some(0x",
            r#"shelf = Shelf {tag: 9, name: "top", items: Vec[int] "#,
        ] {
            expect(&text, &[&format!("\n{line}")]);
        }
        assert!(!text.contains("\nsquare = "), "{text}");
        // An older gdb shows the pointer and the length.
        if !text.contains("data_ptr: ") {
            expect(
                &text,
                &[
                    r#"words = Vec[String] ["ash", "elm"]"#,
                    "slice = &[int] [3, 5]",
                ],
            );
        }
    }
}

#[test]
fn a_name_means_what_it_does_in_the_source() {
    for bench in Bench::each() {
        bench.build("scopes.osr --debug-info");
        let mut script = String::new();
        for (mark, shown) in [
            ("added", "print n * 1000 + total * 10 + step\ninfo locals"),
            ("taken", "print label"),
            ("splitting", "print total"),
            ("arm", "print total"),
            ("last", "print total * 10 + late"),
        ] {
            script += &format!(
                "tbreak {}\ncontinue\n{shown}\n",
                bench.place("scopes.osr", mark)
            );
        }
        let text = bench.debug(&script);
        expect(
            &text,
            &[
                "$1 = 5142\n",
                "$2 = \"taken\"\n",
                "$3 = 14\n",
                "$4 = 8\n",
                "$5 = 11\n",
            ],
        );
        assert!(!text.contains("\npair = "), "{text}");
    }
}

#[test]
fn a_program_that_meets_c_is_described_by_either_linker() {
    for bench in Bench::each() {
        let compiler = if bench.target == Target::X64 {
            "gcc"
        } else {
            aarch64::GCC
        };
        if !is_installed(compiler) {
            continue;
        }
        let [halve, main] = ["halve", "main"].map(|mark| bench.place("called.osr", mark));
        let check = || {
            let text = bench.debug(&format!(
                "break {halve}\ncontinue\nprint half + CALLS\nbacktrace"
            ));
            expect(
                &text,
                &[
                    "= 7\n",
                    "called.halve (n=8) at",
                    "relay (n=8) at relay.c:8",
                    &main,
                ],
            );
            verify(&bench, "program");
        };
        bench
            .tree
            .shell(".", &format!("{compiler} -g -fPIE -c relay.c"));
        bench.build("called.osr --debug-info --link relay.o --link c");
        check();
        bench.osier("emit obj called.osr --debug-info");
        verify(&bench, "called.o");
        assert_eq!(
            bench
                .tree
                .shell(".", &format!("{compiler} relay.o called.o -o program 2>&1")),
            ""
        );
        check();
    }
}

#[track_caller]
fn verify(bench: &Bench, file: &str) {
    if is_installed("readelf") {
        let complaints = format!("readelf --all --debug-dump {file} 2>&1 > /dev/null");
        assert_eq!(bench.tree.shell(".", &complaints), "");
    }
    if is_installed("llvm-dwarfdump") {
        let report = bench
            .tree
            .shell(".", &format!("llvm-dwarfdump --verify {file} 2>&1"));
        assert!(
            report.contains("No errors") && !report.contains("warning"),
            "{report}"
        );
    }
}

#[test]
fn readelf_and_llvm_find_no_fault() {
    for bench in [Bench::new(Target::X64), Bench::new(Target::Arm64)] {
        for options in ["", "--debug-info", "--release --debug-info", "--strip"] {
            bench.build(&format!("values.osr {options}"));
            verify(&bench, "program");
            let bytes = fs::read(bench.tree.path("program")).unwrap();
            for name in [".eh_frame", ".debug_line", ".symtab"] {
                let is_there = bytes
                    .windows(name.len())
                    .any(|window| window == name.as_bytes());
                assert_eq!(is_there, options != "--strip", "{name} {options}");
            }
        }
    }
}

#[test]
fn valgrind_and_perf_name_functions_and_lines() {
    let bench = Bench::new(Target::X64);
    let place = bench.place("busy.osr", "churn");
    for mode in ["", "--release"] {
        bench.build(&format!("busy.osr {mode}"));
        if is_installed("valgrind") {
            let run = "valgrind -q --tool=callgrind --compress-strings=no --compress-pos=no \
                       --callgrind-out-file=costs ./program 10000 2>&1";
            assert_eq!(bench.tree.shell(".", run).lines().count(), 1);
            let costs = bench.tree.read("costs");
            let own = costs.split_once("\nfn=busy.churn\n").expect(&costs).1;
            let rows = own.lines().map_while(|row| row.split_once(' '));
            let hottest = rows
                .max_by_key(|row| row.1.parse::<u64>().unwrap())
                .unwrap();
            assert_eq!(format!("busy.osr:{}", hottest.0), place);
        }
        if can_sample(&bench) {
            let run = "perf record -q -N -e cpu-clock:u ./program 20000000 > /dev/null\n\
                       perf report --stdio -q --sort sym,srcline";
            let report = bench.tree.shell(".", run);
            expect(report.lines().next().unwrap(), &["busy.churn", &place]);
        }
    }
}

/// A kernel may forbid it, under CI too.
fn can_sample(bench: &Bench) -> bool {
    if !is_installed("perf") {
        return false;
    }
    let mut trial = bench.tree.command(".", "perf");
    let outcome = Outcome::of(trial.args(["record", "-q", "-N", "-e", "cpu-clock:u", "true"]));
    if outcome.status != Some(0) {
        eprintln!("skipped: perf cannot sample here\n{}", outcome.stderr);
    }
    outcome.status == Some(0)
}

#[test]
fn a_package_is_the_same_in_any_folder_and_gdb_finds_its_source() {
    let bench = Bench::new(Target::X64);
    let text = bench.tree.read("values.osr");
    bench
        .tree
        .package("values", "")
        .write("values/src/main.osr", &text);
    bench.tree.shell(
        ".",
        "cp -r values 'other é'; osier build values --debug-info --jobs 1 -o program\n\
         cd 'other é'; osier build --debug-info --jobs 4 -o program; cmp program ../program",
    );
    if is_installed("gdb") {
        let shown = bench
            .tree
            .shell("other é", "gdb -nx -batch -ex start program");
        expect(
            &shown,
            &["main.main () at main.osr:20", "let (count, letter"],
        );
    }
}

#[test]
fn hello_world_stays_small() {
    let tree = Tree::new();
    tree.write("hello.osr", "fn main() { println(\"hello\"); }")
        .prints(".", "build hello.osr");
    assert!(fs::metadata(tree.path("hello")).unwrap().len() < 32 * 1024);
}

#[test]
fn debug_info_is_refused_where_there_could_be_none() {
    let bench = Bench::new(Target::X64);
    for (option, why) in [
        ("--strip", "leaves out"),
        ("--target wasm32-wasi", "native"),
    ] {
        let outcome = bench
            .tree
            .osier(".", &format!("build busy.osr --debug-info {option}"));
        assert!(outcome.expect_status(2).stderr.contains(why));
    }
}
