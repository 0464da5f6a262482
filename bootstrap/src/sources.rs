//! The files that the stages are built from.

use crate::hash;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The folders that hold everything a stage reads while it builds the next.
pub const COMPILER: &[&str] = &["selfhost", "stdlib"];
pub const SEED: &[&str] = &["seed"];

/// Every file under `folders`, relative to `root`, in sorted order.
pub fn list(root: &Path, folders: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for folder in folders {
        let walk = WalkDir::new(root.join(folder))
            .follow_links(true)
            .sort_by_file_name();
        for entry in walk
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.path()))
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    files.push(entry.path().strip_prefix(root)?.to_owned())
                }
                Err(error) if !error.path().is_some_and(is_litter) => {
                    return Err(error)
                        .with_context(|| format!("cannot list the sources in {folder}"));
                }
                _ => {}
            }
        }
    }
    Ok(files)
}

/// Those of [`list`] that have this extension.
pub fn of_kind(root: &Path, folders: &[&str], extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = list(root, folders)?;
    files.retain(|file| file.extension() == Some(extension.as_ref()));
    Ok(files)
}

/// Copies files, in this order, to the same places under another root.
pub fn copy(root: &Path, files: &[PathBuf], to: &Path) -> Result<()> {
    for file in files {
        fs::create_dir_all(to.join(file).parent().expect("a source is in a folder"))?;
        fs::copy(root.join(file), to.join(file))?;
    }
    Ok(())
}

/// Editors leave hidden swap files and dangling lock links, and `osier build` leaves a package's `target/`.
fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || (name == "target" && path.with_file_name("osier.toml").exists())
}

/// One hash of the names and contents of every file under `folders`.
pub fn hash(root: &Path, folders: &[&str]) -> Result<String> {
    let mut parts = Vec::new();
    for file in list(root, folders)? {
        parts.push(hash::file(&root.join(&file))?.into_bytes());
        parts.push(file.into_os_string().into_encoded_bytes());
    }
    Ok(hash::parts(parts))
}

/// A stage built while its sources were edited belongs to neither the old ones nor the new.
pub fn require_unchanged(root: &Path, folders: &[&str], before: &str) -> Result<()> {
    ensure!(
        hash(root, folders)? == before,
        "the sources changed during the build; run it again"
    );
    Ok(())
}
