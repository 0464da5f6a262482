//! Packages a commit into `target/dist/`.

use super::archive::{self, Contents};
use super::{COMPILER, SOURCE, folder_name, is_shipped};
use crate::memory::{self, Meter};
use crate::store::Store;
use crate::{Chain, Route, Stages, VERSION, cross, hash, host};
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use xshell::{Shell, cmd};

/// The commit of a checkout that has no other changes.
pub struct Commit {
    root: PathBuf,
    shell: Shell,
    id: String,
}

impl Commit {
    pub fn of_clean_checkout(root: &Path) -> Result<Self> {
        ensure!(
            root.join(".git").exists(),
            "a release is made from a commit, and this is not a git checkout"
        );
        let shell = Shell::new()?;
        shell.change_dir(root);
        let changes = cmd!(shell, "git status --porcelain --untracked-files=normal").read()?;
        ensure!(
            changes.is_empty(),
            "there are uncommitted changes; commit or stash them first\n{changes}"
        );
        let id = cmd!(shell, "git rev-parse HEAD").read()?;
        Ok(Self {
            root: root.to_owned(),
            shell,
            id,
        })
    }

    fn time(&self) -> Result<u64> {
        let Self { shell, id, .. } = self;
        Ok(
            cmd!(shell, "git log -1 --no-show-signature --format=%ct {id}")
                .read()?
                .parse()?,
        )
    }

    /// Writes out the committed files, which no ignored file or line-end setting can reach.
    fn export(&self, tree: &Path) -> Result<Contents> {
        let (Self { shell, id, .. }, tar) = (self, tree.with_extension("tar"));
        cmd!(
            shell,
            "git -c core.autocrlf=false -c core.eol=lf -c tar.umask=022 archive -o {tar} {id}"
        )
        .quiet()
        .run()?;
        tar::Archive::new(File::open(tar)?).unpack(tree)?;
        let mut contents = Contents::new();
        for entry in WalkDir::new(tree) {
            let entry = entry?;
            if !entry.file_type().is_dir() {
                contents.insert(
                    entry.path().strip_prefix(tree)?.to_owned(),
                    entry.into_path(),
                );
            }
        }
        Ok(contents)
    }
}

/// Bootstraps the commit, checks its budgets, and replaces `target/dist/`, whose path it returns.
pub fn package(commit: &Commit, seed: &Path, route: &Route, store: &Store) -> Result<PathBuf> {
    let scratch = store.scratch()?;
    let (tree, staged) = (scratch.path().join("tree"), scratch.path().join("dist"));
    let sources = commit.export(&tree)?;
    let budgets = memory::GATE.read(&tree)?;
    let stages = Chain::new(&tree, seed, route).build(store)?;
    require_version(&commit.shell, &stages)?;
    memory::check(
        &budgets,
        &Meter { root: &tree, store }.all(&stages)?,
        store.progress,
    )?;

    let (mut archives, mut fixed_points) =
        (vec![(SOURCE, sources.clone())], serde_json::Map::new());
    for target in host::TARGETS {
        let compiler = cross::compiler_for(target, &stages.stage3, &tree, scratch.path())?;
        fixed_points.insert(target.to_owned(), hash::file(&compiler)?.into());
        let mut binary = sources.clone();
        binary.retain(|name, _| is_shipped(name));
        binary.insert(COMPILER.into(), compiler);
        archives.push((target, binary));
    }

    fs::create_dir(&staged)?;
    let mut sums = Vec::new();
    for (target, contents) in &archives {
        let folder = folder_name(target);
        let name = format!("{folder}.tar.gz");
        let path = staged.join(&name);
        archive::write(&path, &folder, contents, commit.time()?)
            .with_context(|| format!("cannot write {name}"))?;
        sums.push((name, hash::file(&path)?));
    }
    let manifest = json!({
        "version": VERSION,
        "commit": commit.id,
        "fixed_point_sha256": fixed_points,
        "memory_budgets": budgets.0,
        "archives_sha256": sums.iter().cloned().collect::<serde_json::Value>(),
    });
    fs::write(staged.join("manifest.json"), format!("{manifest:#}\n"))?;
    sums.push((
        "manifest.json".to_owned(),
        hash::file(&staged.join("manifest.json"))?,
    ));
    let sums: String = sums
        .iter()
        .map(|(name, sha256)| format!("{sha256}  {name}\n"))
        .collect();
    fs::write(staged.join("SHA256SUMS"), &sums)?;

    // The folder is swapped whole, so it never mixes two releases.
    let dist = commit.root.join("target/dist");
    if dist.exists() {
        fs::rename(&dist, scratch.path().join("earlier"))?;
    }
    fs::rename(staged, &dist)?;
    store.progress.line(format!("\n{sums}"));
    Ok(dist)
}

/// The version is written twice, in Cargo.toml and in the compiler.
fn require_version(shell: &Shell, Stages { stage3, .. }: &Stages) -> Result<()> {
    let said = cmd!(shell, "{stage3} --version").read()?;
    ensure!(
        said.starts_with(&format!("osier {VERSION} ")),
        "Cargo.toml says {VERSION}, but the compiler says `{said}`"
    );
    Ok(())
}
