//! The final stages whose output another tool runs or compiles.
//!
//! There is not time for every program to take each in every way, so its text chooses one way.
//! `STAGE_VARIANT=N` has every program take its Nth next instead.

use crate::{Outcome, aarch64, command, is_installed, osier, root, succeed};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub enum Stage {
    Wasm,
    C,
    Llvm,
    Rust,
}

/// One way to take a stage.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub is_release: bool,
    /// The program is lowered to a file first.
    pub is_saved: bool,
    /// What compiles C: a command and its options. If that is for AArch64, LLVM and Rust are too.
    pub cc: &'static str,
}

pub const SANITISED: &str =
    "gcc -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all";
/// With plain C in place of the built-in functions.
pub const PLAIN_C: &str = "clang -DBUILTINS=0 -fsanitize=undefined -fsanitize-trap=undefined";
const STRICT: &str = "-std=c11 -Wall -Wextra -pedantic -Werror";
const COMPILERS: [&str; 6] = ["clang", "gcc", "tcc", PLAIN_C, aarch64::GCC, SANITISED];

impl Variant {
    pub const fn numbered(number: usize) -> Variant {
        Variant {
            is_release: number & 1 == 1,
            is_saved: number & 2 == 2,
            cc: COMPILERS[number / 4 % COMPILERS.len()],
        }
    }

    pub fn chosen_by(stage: Stage, program: &Path) -> Variant {
        let mut hasher = DefaultHasher::new();
        (stage, std::fs::read(program).expect("a readable file")).hash(&mut hasher);
        let later = std::env::var("STAGE_VARIANT").map_or(0, |n| n.parse().expect("a number"));
        let variant = Variant::numbered(hasher.finish() as u32 as usize + later);
        match variant.is_emulated(stage) && !stage.can_be_emulated() {
            true => Variant {
                cc: "gcc",
                ..variant
            },
            false => variant,
        }
    }

    fn is_emulated(self, stage: Stage) -> bool {
        stage != Stage::Wasm && self.cc == aarch64::GCC
    }
}

fn tool(words: &str) -> Command {
    let mut words = words.split(' ');
    let mut tool = command(words.next().expect("a name"));
    tool.args(words);
    tool
}

/// Runs a module under Node's WASI.
pub fn under_node(module: &Path) -> Command {
    let mut node = command("node");
    node.arg(root().join("examples/wasi.mjs")).arg(module);
    node
}

impl Stage {
    /// Whether the tools are there to build its output for AArch64, and to run that.
    pub fn can_be_emulated(self) -> bool {
        match self {
            Stage::Rust => aarch64::can_run_rust(),
            _ => aarch64::can_run_c(),
        }
    }

    /// Those whose tools are here.
    pub fn installed() -> &'static [Stage] {
        static STAGES: LazyLock<Vec<Stage>> = LazyLock::new(|| {
            let (has_clang, has_gcc) = (is_installed("clang"), is_installed("gcc"));
            let stages = [
                (Stage::Wasm, is_installed("node")),
                (Stage::C, has_clang && has_gcc && is_installed("tcc")),
                (Stage::Llvm, has_clang),
                (Stage::Rust, is_installed("rustc")),
            ];
            let installed = stages.into_iter().filter(|stage| stage.1);
            installed.map(|stage| stage.0).collect()
        });
        &STAGES
    }

    pub fn name(self) -> &'static str {
        ["wasm", "c", "llvm", "rust"][self as usize]
    }

    /// Has `osier` write its output in `folder`.
    pub fn translate(self, program: &Path, variant: Variant, folder: &Path) -> (Outcome, PathBuf) {
        let (words, name) = match self {
            Stage::Wasm => ("build --target wasm32-wasi", "program.wasm"),
            Stage::C => ("emit c", "program.c"),
            Stage::Llvm => ("emit llvm", "program.ll"),
            Stage::Rust => ("emit rust", "project"),
        };
        let (saved, output) = (folder.join("program.ir"), folder.join(name));
        let osier_on = |words: &str, input: &Path, output: &Path| {
            let mut osier = command(osier());
            osier
                .args(words.split(' '))
                .arg(input)
                .arg("-o")
                .arg(output);
            osier.args(variant.is_release.then_some("--release"));
            if variant.is_emulated(self) {
                osier.args(aarch64::TARGET);
            }
            osier
        };
        if variant.is_saved {
            let target = words.strip_prefix("build").unwrap_or_default();
            succeed(&mut osier_on(&format!("lower{target}"), program, &saved));
        }
        let input = if variant.is_saved { &saved } else { program };
        (Outcome::of(&mut osier_on(words, input, &output)), output)
    }

    /// Builds in `folder`, with no warning, and gives the command that runs the program.
    pub fn build(self, program: &Path, variant: Variant, folder: &Path) -> Command {
        self.build_with(&[], program, variant, folder)
    }

    /// The same, linked with some objects.
    pub fn build_with(
        self,
        objects: &[PathBuf],
        program: &Path,
        variant: Variant,
        folder: &Path,
    ) -> Command {
        let (outcome, mut output) = self.translate(program, variant, folder);
        outcome.expect_status(0);
        let mut compiler = match self {
            Stage::Wasm => return under_node(&output),
            Stage::C => tool(&format!("{} {STRICT} -pipe -pthread", variant.cc)),
            Stage::Llvm => tool("clang -Werror -pthread"),
            Stage::Rust => {
                output.push("src/main.rs");
                tool("rustc --edition=2021 -Dwarnings -Cprefer-dynamic -Crpath -Ccodegen-units=1")
            }
        };
        if variant.is_emulated(self) {
            match self {
                Stage::Llvm => compiler.arg("--target=aarch64-linux-gnu"),
                Stage::Rust => compiler
                    .args(["--target", aarch64::RUST_TARGET])
                    .arg(format!("-Clinker={}", aarch64::GCC)),
                _ => &mut compiler,
            };
        }
        for object in objects {
            compiler.args((self == Stage::Rust).then_some("-C"));
            let prefix = if self == Stage::Rust { "link-arg=" } else { "" };
            compiler.arg(format!("{prefix}{}", object.display()));
        }
        let executable = folder.join("program");
        let compiled = Outcome::of(compiler.arg(output).arg("-lm").arg("-o").arg(&executable));
        assert!(
            compiled.status == Some(0),
            "{variant:?}\n{}",
            compiled.stderr
        );
        if variant.is_emulated(self) {
            return aarch64::command(executable);
        }
        // `env` makes the options part of the command line, which callers copy.
        let mut run = tool("env ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1");
        run.arg(executable);
        run
    }

    /// Whether the stage refuses the program, by name, for using what it is known to lack.
    pub fn is_exempt(self, program: &Path, folder: &Path) -> bool {
        let lacks: &[(&str, &str)] = match self {
            Stage::Wasm => &[
                ("async", "`async`"),
                ("thread", "threads"),
                ("net", "sockets"),
                ("http", "sockets"),
                ("process", "processes"),
                ("set_permissions", "file permissions"),
            ],
            _ => &[("async", "`async`"), ("http", "`async`")],
        };
        let source = String::from_utf8_lossy(&std::fs::read(program).unwrap()).into_owned();
        let possible: Vec<_> = lacks
            .iter()
            .filter(|lack| source.contains(lack.0))
            .collect();
        if possible.is_empty() {
            return false;
        }
        let errors = self
            .translate(program, Variant::numbered(0), folder)
            .0
            .stderr;
        let names = |feature: &str| errors.contains(&format!("` needs {feature}, which "));
        possible.iter().any(|lack| names(lack.1))
    }
}
