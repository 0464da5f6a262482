//! A project whose seed, C compiler and stages are shell scripts. To compile one is to copy it.

use anyhow::Result;
use osier_bootstrap::progress::Progress;
use osier_bootstrap::store::Store;
use osier_bootstrap::{Chain, Route, Stages, VERSION};
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;
use xshell::{Shell, cmd};

const SEED: &str = r#"for out; do :; done
if [ "$1" = interpret ]; then install "$2" "$out"; else "$6" "$2" "$out"; fi"#;

pub struct Toy {
    pub root: PathBuf,
    pub seed: PathBuf,
    pub folder: TempDir,
}

impl Toy {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("toy é ").tempdir().unwrap();
        let toy = Self {
            root: folder.path().join("checkout"),
            seed: folder.path().join("seed"),
            folder,
        };
        toy.program("seed", SEED);
        toy.write("selfhost/stage1.osr", &toy.compiler("stage1", ""));
        toy.write("selfhost/main.osr", &toy.compiler("main", ""));
        toy.write("stdlib/io.osr", "fn print() {}\n");
        toy.write("seed/main.rs", "fn main() {}\n");
        toy
    }

    /// A compiler that logs its `name` and runs `last` once it has written `$out`.
    pub fn compiler(&self, name: &str, last: &str) -> String {
        let log = self.folder.path().join("log");
        format!(
            r#"#!/bin/sh
[ "$1" = --version ] && echo "osier {VERSION} (IR format 1)" && exit
source=$2
jobs=$(nproc)
while [ "$1" != -o ]; do [ "$1" = --jobs ] && jobs=$2; shift; done
out=$2
echo {name} >> '{}'
echo 'parse  1000 bytes' >&2
install "$source" "$out"
{last}
"#,
            log.display()
        )
    }

    pub fn write(&self, name: &str, text: &str) {
        Shell::new()
            .unwrap()
            .write_file(self.root.join(name), text)
            .unwrap();
    }

    /// A child writes the executable: while this process had it open, other tests' forks would keep it busy.
    pub fn program(&self, name: &str, script: &str) -> PathBuf {
        let (shell, path) = (Shell::new().unwrap(), self.folder.path().join(name));
        let text = path.with_extension("sh");
        fs::write(&text, format!("#!/bin/sh\n{script}\n")).unwrap();
        cmd!(shell, "install {text} {path}").quiet().run().unwrap();
        path
    }

    pub fn cc(&self) -> Route {
        Route::C(self.program("cc", r#"install "$1" "$2""#))
    }

    pub fn store(&self) -> Store {
        Store::of_checkout(&self.root, Progress::Silent).unwrap()
    }

    pub fn bootstrap(&self, route: &Route) -> Result<Stages> {
        Chain::new(&self.root, &self.seed, route).build(&self.store())
    }

    /// The compilers that have run since the last call.
    pub fn runs(&self) -> String {
        let log = self.folder.path().join("log");
        let runs = fs::read_to_string(&log).unwrap_or_default();
        fs::write(log, "").unwrap();
        runs.trim().replace('\n', " ")
    }
}
