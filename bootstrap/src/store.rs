//! The folder of finished stages.
//!
//! A stage is built in a scratch folder, renamed into place, and only then given a record of its inputs' key
//! and its own hash. It is reused only if both still match, so whatever an interruption or a full disk leaves
//! behind is rebuilt. A store is locked for as long as it is open.

use crate::process::Measured;
use crate::progress::Progress;
use crate::{hash, host};
use anyhow::{Context, Result};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Store {
    folder: PathBuf,
    pub progress: Progress,
    _lock: File,
}

pub struct Step<'a> {
    /// The stage's folder, and its file's name in there.
    pub name: &'static str,
    pub file: &'a str,
    pub builder: &'a str,
    /// The hash of the source files, and of every other input.
    pub sources: &'a str,
    pub tools: &'a str,
}

pub struct Stage {
    pub name: &'static str,
    pub path: PathBuf,
    pub sha256: String,
}

/// What a stage was built from, and what came out.
pub struct Record {
    pub sources: String,
    pub tools: String,
    pub sha256: String,
}

impl Store {
    pub fn of_checkout(root: &Path, progress: Progress) -> Result<Self> {
        Self::open(&root.join("target/bootstrap"), progress)
    }

    /// Waits until no other process has `folder` open.
    pub fn open(folder: &Path, progress: Progress) -> Result<Self> {
        let open = || -> Result<Self> {
            fs::create_dir_all(folder)?;
            let lock = File::create(folder.join("lock"))?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    progress.line(format!(
                        "waiting for another run to finish with {}",
                        folder.display()
                    ));
                    lock.lock()?;
                }
                locked => locked?,
            }
            // A killed run's C compiler may still be writing there, so this can fail; the next run tries again.
            let _ = fs::remove_dir_all(folder.join("scratch"));
            fs::create_dir_all(folder.join("scratch"))?;
            Ok(Self {
                folder: folder.canonicalize()?,
                progress,
                _lock: lock,
            })
        };
        open().with_context(|| format!("cannot open {}", folder.display()))
    }

    /// A new folder on the store's file system, removed when dropped or by the next run.
    pub fn scratch(&self) -> Result<TempDir> {
        TempDir::new_in(self.folder.join("scratch")).context("cannot create a scratch folder")
    }

    pub fn path(&self, name: &str, file: &str) -> PathBuf {
        self.folder.join(name).join(file)
    }

    pub fn record(&self, name: &str) -> Option<Record> {
        let text = fs::read_to_string(self.path(name, "record")).ok()?;
        let mut lines = text.lines();
        let mut field = |label| Some(lines.next()?.strip_prefix(label)?.to_owned());
        Some(Record {
            sources: field("sources ")?,
            tools: field("tools ")?,
            sha256: field("sha256 ")?,
        })
    }

    /// The stage's record, if its file is still the executable that the record describes.
    pub fn intact(&self, name: &str, file: &str) -> Option<Record> {
        let found = hash::file(&host::find_program(self.path(name, file))?).ok()?;
        self.record(name).filter(|record| record.sha256 == found)
    }

    /// Returns the stage, after having `build` write it to a given path if it is out of date.
    pub fn step(
        &self,
        step: &Step,
        build: impl FnOnce(&Path) -> Result<Measured>,
    ) -> Result<Stage> {
        let stage = |sha256| Stage {
            name: step.name,
            path: self.path(step.name, step.file),
            sha256,
        };
        self.progress.start(step.name, step.builder);
        if let Some(record) = self.intact(step.name, step.file)
            && (record.sources.as_str(), record.tools.as_str()) == (step.sources, step.tools)
        {
            self.progress.finish(None, &record.sha256);
            return Ok(stage(record.sha256));
        }
        let (measured, sha256) = self
            .rebuild(step, build)
            .inspect_err(|_| self.progress.line("failed"))
            .with_context(|| format!("{} was not built", step.name))?;
        self.progress.finish(Some(&measured), &sha256);
        Ok(stage(sha256))
    }

    fn rebuild(
        &self,
        step: &Step,
        build: impl FnOnce(&Path) -> Result<Measured>,
    ) -> Result<(Measured, String)> {
        let scratch = self.scratch()?;
        let (output, record) = (
            scratch.path().join(step.file),
            scratch.path().join("record"),
        );
        let measured = build(&output)?;
        let sha256 = hash::file(&output)?;
        fs::write(
            &record,
            format!(
                "sources {}\ntools {}\nsha256 {sha256}\n",
                step.sources, step.tools
            ),
        )?;
        fs::create_dir_all(self.folder.join(step.name))?;
        fs::rename(output, self.path(step.name, step.file))?;
        fs::rename(record, self.path(step.name, "record"))?;
        Ok((measured, sha256))
    }

    /// Makes the next run rebuild a stage.
    pub fn forget(&self, name: &str) -> Result<()> {
        Ok(fs::remove_file(self.path(name, "record"))?)
    }
}
