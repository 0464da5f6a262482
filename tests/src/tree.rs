//! A folder of files and packages, and `osier` run inside it.

use crate::{Outcome, command, osier, scratch, write_within};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// It has a cache of its own, in `cache`.
pub struct Tree(tempfile::TempDir);

impl Default for Tree {
    fn default() -> Tree {
        Tree::new()
    }
}

impl Tree {
    pub fn new() -> Tree {
        Tree(scratch())
    }

    pub fn path(&self, inner: &str) -> PathBuf {
        self.0.path().join(inner)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) -> &Tree {
        write_within(self.0.path(), path, text);
        self
    }

    pub fn package(&self, name: &str, dependencies: &str) -> &Tree {
        let head = format!("[package]\nname = \"{name}\"\nversion = \"1.0.0\"\n");
        let manifest = format!("{head}\n[dependencies]\n{dependencies}\n");
        self.write(&format!("{name}/osier.toml"), &manifest)
    }

    /// A program to run in a folder, which finds `osier` on its path and no settings of git's.
    pub fn command(&self, folder: &str, program: &str) -> Command {
        if fs::create_dir(self.path(".bin")).is_ok() {
            std::os::unix::fs::symlink(osier(), self.path(".bin/osier")).unwrap();
        }
        let path = format!(
            "{}:{}",
            self.path(".bin").display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = command(program);
        command
            .current_dir(self.path(folder))
            .env("PATH", path)
            .env("OSIER_CACHE", self.path("cache"));
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CONFIG_GLOBAL", self.path("gitconfig"));
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.org");
        }
        command
    }

    /// Runs lines of shell that must all succeed, and gives what they print.
    #[track_caller]
    pub fn shell(&self, folder: &str, script: &str) -> String {
        crate::succeed(self.command(folder, "bash").args(["-ec", script]))
    }

    pub fn osier(&self, folder: &str, words: &str) -> Outcome {
        Outcome::of(self.command(folder, "osier").args(words.split(' ')))
    }

    #[track_caller]
    pub fn prints(&self, folder: &str, words: &str) -> String {
        self.osier(folder, words).expect_status(0).stdout
    }

    /// The one error that `osier check` gives.
    #[track_caller]
    pub fn refuses(&self, folder: &str, parts: &[&str]) -> String {
        let errors = self.osier(folder, "check").expect_status(1).stderr;
        assert_eq!(errors.matches("error[").count(), 1, "{errors}");
        for part in parts {
            assert!(errors.contains(part), "no `{part}` in:\n{errors}");
        }
        errors
    }
}
