//! Finds the programs, and reads what their comments ask for.

use osier_tests::{files_under, marked_lines, root};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Case {
    /// The path from `tests/`, with no extension.
    pub name: String,
    /// The file that the compiler is given.
    pub main: PathBuf,
    /// That file, or the folder that holds it if the program has several.
    whole: PathBuf,
}

/// The programs under `path`, in order. A folder with a `main.osr` stands in for its files.
fn programs_under(path: &Path) -> BTreeSet<PathBuf> {
    let program_of = |file: PathBuf| {
        let folders = file.ancestors().take_while(|folder| *folder != path);
        let whole = folders
            .filter(|folder| folder.join("main.osr").exists())
            .last();
        whole.unwrap_or(&file).to_owned()
    };
    files_under(path, "osr")
        .into_iter()
        .map(program_of)
        .collect()
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).expect("a readable file")).into_owned()
}

impl Case {
    pub fn of_file(main: PathBuf) -> Case {
        let (name, whole) = (main.display().to_string(), main.clone());
        Case { name, main, whole }
    }

    pub fn all_under(folder: &str) -> impl Iterator<Item = Case> {
        let tests = root().join("tests");
        let programs = programs_under(&tests.join(folder));
        programs.into_iter().map(move |whole| {
            let name = whole.strip_prefix(&tests).expect("found under it");
            Case {
                name: name.with_extension("").display().to_string(),
                main: match whole.is_dir() {
                    true => whole.join("main.osr"),
                    false => whole.clone(),
                },
                whole,
            }
        })
    }

    /// `NAME.extension`, or `main.extension` if the program's folder holds one.
    pub fn beside(&self, extension: &str) -> PathBuf {
        let inside = self.main.with_extension(extension);
        match inside.exists() {
            true => inside,
            false => self.whole.with_extension(extension),
        }
    }

    pub fn is_core(&self) -> bool {
        self.name.split('/').nth(1) == Some("core")
    }

    /// Each line that holds `marker`, as `FILE_NAME:LINE`.
    pub fn marked(&self, marker: &str) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for file in files_under(&self.whole, "osr") {
            let name = file.file_name().expect("a file").to_string_lossy();
            found.extend(marked_lines(&name, &read(&file), marker));
        }
        assert!(!found.is_empty(), "no line is marked `{marker}`");
        found
    }
}
