//! Finds the programs, and reads what their comments ask for.

use osier_tests::root;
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

/// The source files under `path`, in order. A folder that `is_whole` stands in for its files.
fn walk(path: &Path, is_whole: fn(&Path) -> bool) -> Vec<PathBuf> {
    if is_whole(path) || path.extension().is_some_and(|extension| extension == "osr") {
        return vec![path.to_owned()];
    }
    if !path.is_dir() {
        return Vec::new();
    }
    let entries = fs::read_dir(path).expect("a readable folder");
    let paths: BTreeSet<_> = entries
        .map(|entry| entry.expect("an entry").path())
        .collect();
    paths.iter().flat_map(|path| walk(path, is_whole)).collect()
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
        let programs = walk(&tests.join(folder), |path| path.join("main.osr").exists());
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

    pub fn says(&self, comment: &str) -> bool {
        read(&self.main).contains(comment)
    }

    /// Each line that holds `marker`, as `FILE_NAME:LINE`.
    pub fn marked(&self, marker: &str) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for file in walk(&self.whole, |_| false) {
            let name = file.file_name().expect("a file").display();
            for (line, number) in read(&file).lines().zip(1..) {
                if line.contains(marker) {
                    found.insert(format!("{name}:{number}"));
                }
            }
        }
        assert!(!found.is_empty(), "no line is marked `{marker}`");
        found
    }
}
