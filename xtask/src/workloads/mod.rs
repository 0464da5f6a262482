//! The programs whose builds are timed and counted.

mod ordinary;

use anyhow::Result;
use osier_bootstrap::sources;
use std::fs;
use std::path::{Path, PathBuf};

const SEED: u64 = 1;

pub struct Workload {
    pub name: String,
    /// The file with `main`.
    pub osier: PathBuf,
    /// The same program in C, if there is one.
    pub c: Option<PathBuf>,
    /// The size of its Osier source, without `std`.
    pub bytes: u64,
}

impl Workload {
    /// Writes the files, of which the first has `main`, into a new folder.
    fn write(parent: &Path, name: &str, files: &[(String, String)]) -> Result<Self> {
        let folder = parent.join(name);
        fs::create_dir_all(&folder)?;
        for (file, text) in files {
            fs::write(folder.join(file), text)?;
        }
        Ok(Self {
            name: name.to_owned(),
            osier: folder.join(&files[0].0),
            c: None,
            bytes: files.iter().map(|(_, text)| text.len() as u64).sum(),
        })
    }

    fn with_c(mut self, text: &str) -> Result<Self> {
        fs::write(self.c.insert(self.osier.with_extension("c")), text)?;
        Ok(self)
    }

    pub fn hello(parent: &Path) -> Result<Self> {
        let osier = "fn main() {\n    println(\"Hello, world!\");\n}\n";
        Self::write(parent, "hello", &[("main.osr".into(), osier.into())])?
            .with_c("#include <stdio.h>\n\nint main(void) {\n    puts(\"Hello, world!\");\n}\n")
    }

    /// One file of structs, loops, calls, matches and slices.
    pub fn ordinary(parent: &Path, lines: usize) -> Result<Self> {
        let ordinary::Program { osier, c } = ordinary::generate(SEED, lines);
        let name = format!("{lines}-lines");
        Self::write(parent, &name, &[("main.osr".into(), osier)])?.with_c(&c)
    }

    /// One file in which each group has types of its own, and so instances of its own.
    pub fn generic(parent: &Path, groups: usize) -> Result<Self> {
        let mut text = include_str!("generic_shared.osr.in").to_owned();
        let mut calls = String::new();
        for group in 0..groups {
            text += &include_str!("generic_group.osr.in").replace('#', &group.to_string());
            calls += &format!("    length += report_{group}(length % 50 + 5).len();\n");
        }
        text += &format!(
            "\nfn main() {{\n    let mut length = 0;\n{calls}    println(f\"{{length}}\");\n}}\n"
        );
        Self::write(parent, "generics", &[("main.osr".into(), text)])
    }

    /// A tree of small modules, four to a parent, which all share one more.
    pub fn modules(parent: &Path, count: usize) -> Result<Self> {
        let main = "use part_0;\n\nfn main() { println(f\"{part_0.total(1)}\"); }\n";
        let shared = "pub fn mix(a: int, b: int) -> int { (a * 31 + b) % 1000003 }\n";
        let mut files = vec![
            ("main.osr".to_owned(), main.to_owned()),
            ("shared.osr".to_owned(), shared.to_owned()),
        ];
        for number in 0..count {
            let (mut imports, mut calls) = (String::new(), String::new());
            for child in (4 * number + 1..count).take(4) {
                imports += &format!("use part_{child};\n");
                calls += &format!("    sum = mix(sum, part_{child}.total(sum));\n");
            }
            let text = include_str!("module.osr.in")
                .replace("IMPORTS\n", &imports)
                .replace("CALLS\n", &calls)
                .replace('#', &number.to_string());
            files.push((format!("part_{number}.osr"), text));
        }
        Self::write(parent, &format!("{count}-modules"), &files)
    }

    /// The compiler's own source.
    pub fn compiler(root: &Path) -> Result<Self> {
        let files = sources::of_kind(root, &["selfhost"], "osr")?;
        let sizes = files
            .iter()
            .map(|file| Ok(root.join(file).metadata()?.len()));
        Ok(Self {
            name: "compiler".into(),
            osier: root.join("selfhost/main.osr"),
            c: None,
            bytes: sizes.sum::<Result<u64>>()?,
        })
    }
}
