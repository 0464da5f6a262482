//! Checks a downloaded compiler or archive against the source. The download is never run or unpacked.

use super::{COMPILER, SOURCE, folder_name, is_shipped};
use crate::{VERSION, difference, hash, host, sources};
use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use memchr::memmem;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use tar::EntryType;
use xshell::{Shell, cmd};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const TAR_MAGIC: &[u8] = b"ustar";
const TAR_MAGIC_PLACE: Range<usize> = 257..262;
const ELF_MACHINE_PLACE: Range<usize> = 18..20;
const LARGEST_COMPILER: u64 = 256 << 20;
const SET_ID_BITS: u32 = 0o6000;

/// What a download claims to be. Reading it first lets another version be turned away before any building.
pub struct Download {
    path: PathBuf,
    /// The kind of machine that it is for.
    pub target: &'static str,
    compiler: Option<Vec<u8>>,
    /// An archive's other files.
    files: Vec<(PathBuf, Content)>,
    /// Tells which files of the source it must hold.
    must_hold: fn(&Path) -> bool,
}

#[derive(PartialEq)]
enum Content {
    Sha256(String),
    Link(PathBuf),
}

impl Download {
    pub fn open(path: &Path) -> Result<Self> {
        let mut download = Self {
            path: path.to_owned(),
            target: host::TARGET,
            compiler: None,
            files: Vec::new(),
            must_hold: |_| false,
        };
        download
            .read()
            .with_context(|| path.display().to_string())?;
        Ok(download)
    }

    fn read(&mut self) -> Result<()> {
        let mut file = BufReader::new(File::open(&self.path)?);
        let start = file.fill_buf()?;
        if start.starts_with(&GZIP_MAGIC) {
            self.read_archive(MultiGzDecoder::new(file))
        } else if start.get(TAR_MAGIC_PLACE) == Some(TAR_MAGIC) {
            // Some browsers decompress what they download.
            self.read_archive(file)
        } else {
            self.read_compiler(file)
        }
    }

    fn read_compiler(&mut self, reader: impl Read) -> Result<()> {
        ensure!(self.compiler.is_none(), "it holds {COMPILER} twice");
        let mut bytes = Vec::new();
        reader
            .take(LARGEST_COMPILER)
            .read_to_end(&mut bytes)
            .context("it is damaged")?;
        ensure!(
            (bytes.len() as u64) < LARGEST_COMPILER,
            "it is too large to be the compiler"
        );
        require_this_version(
            stated_version(&bytes).context("it is not an Osier compiler: it states no version")?,
        )?;
        self.target = elf_target(&bytes).unwrap_or(self.target);
        self.compiler = Some(bytes);
        Ok(())
    }

    fn read_archive(&mut self, reader: impl Read) -> Result<()> {
        let mut archive = tar::Archive::new(reader);
        // Some programs unpack what follows the end marker.
        archive.set_ignore_zeros(true);
        let mut folders = BTreeSet::new();
        for entry in archive.entries()? {
            let entry = entry.context("the archive is damaged")?;
            let (path, kind) = (entry.path()?.into_owned(), entry.header().entry_type());
            let plain = path
                .components()
                .all(|part| matches!(part, Component::Normal(_)));
            ensure!(
                plain,
                "{} leads outside the archive's folder",
                path.display()
            );
            ensure!(
                entry.header().mode()? & SET_ID_BITS == 0,
                "{} is set-user-ID or set-group-ID",
                path.display()
            );
            let mut parts = path.iter();
            let folder = parts
                .next()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            require_this_version(
                folder_version(&folder).context("it is not an Osier release archive")?,
            )?;
            folders.insert(folder);
            let name = parts.as_path().to_owned();
            match kind {
                EntryType::Directory => {}
                EntryType::Regular if name == Path::new(COMPILER) => self.read_compiler(entry)?,
                EntryType::Regular => {
                    self.files.push((
                        name,
                        Content::Sha256(hash::stream(entry).context("the archive is damaged")?),
                    ));
                }
                EntryType::Symlink => {
                    self.files.push((
                        name,
                        Content::Link(entry.link_name()?.unwrap_or_default().into_owned()),
                    ));
                }
                _ => bail!("{} is not a plain file", path.display()),
            }
        }
        ensure!(
            folders.len() == 1,
            "a release archive holds one folder, and this holds {}",
            folders.len()
        );
        let mut targets = host::TARGETS.into_iter();
        let named = targets.find(|target| folders.contains(&folder_name(target)));
        self.target = named.unwrap_or(host::TARGET);
        if folders.contains(&folder_name(SOURCE)) {
            self.must_hold = |_| true;
        } else {
            ensure!(self.compiler.is_some(), "it has no {COMPILER}");
            self.must_hold = is_shipped;
        }
        Ok(())
    }

    /// Fails unless the download is `built`, or an archive of that and of files in the checkout at `root`.
    pub fn check(&self, root: &Path, built: &Path) -> Result<()> {
        let built = fs::read(built)?;
        let mut faults = Vec::new();
        faults.extend(
            self.compiler
                .iter()
                .filter(|bytes| **bytes != built)
                .map(|bytes| explain(bytes, &built)),
        );
        for (name, content) in &self.files {
            let ours = root.join(name);
            let ours = fs::read_link(&ours)
                .map(Content::Link)
                .or_else(|_| hash::file(&ours).map(Content::Sha256));
            match ours {
                Ok(ours) if ours == *content => {}
                Ok(_) => faults.push(format!("{} differs", name.display())),
                Err(_) => faults.push(format!("{} is not in the source", name.display())),
            }
        }
        let names: BTreeSet<_> = self.files.iter().map(|(name, _)| name).collect();
        for file in released_files(root)?
            .iter()
            .filter(|file| (self.must_hold)(file) && !names.contains(file))
        {
            faults.push(format!("{} is missing", file.display()));
        }
        ensure!(
            faults.is_empty(),
            "{} states this source's version, {VERSION}, but has other bytes\n  {}\n\
             It was built from another commit, or it was altered.",
            self.path.display(),
            faults.join("\n  ")
        );
        Ok(())
    }
}

/// Only git can tell a released file from a stray one. Without it, these are the stages' sources.
fn released_files(root: &Path) -> Result<Vec<PathBuf>> {
    if !root.join(".git").exists() {
        return sources::list(root, &[sources::SEED, sources::COMPILER].concat());
    }
    let shell = Shell::new()?;
    let names = cmd!(shell, "git -C {root} ls-files -z").read()?;
    Ok(names.split_terminator('\0').map(PathBuf::from).collect())
}

fn explain(downloaded: &[u8], built: &[u8]) -> String {
    if memmem::find(downloaded, built).is_some_and(|offset| offset > 0) {
        "it carries the right compiler inside a launcher, as `cargo install` makes; a launcher cannot be verified".into()
    } else {
        format!(
            "in the compiler, {}",
            difference::between(downloaded, built)
        )
    }
}

fn require_this_version(version: &str) -> Result<()> {
    ensure!(
        version == VERSION,
        "it is another version: Osier {version}, where this source is {VERSION}\n\
         Check out the source of {version} to verify it."
    );
    Ok(())
}

fn folder_version(folder: &str) -> Option<&str> {
    let rest = folder.strip_prefix("osier-")?;
    [SOURCE]
        .iter()
        .chain(&host::TARGETS)
        .find_map(|target| rest.strip_suffix(target)?.strip_suffix('-'))
}

fn elf_target(compiler: &[u8]) -> Option<&'static str> {
    match compiler.get(ELF_MACHINE_PLACE)? {
        [62, 0] => Some(host::TARGETS[0]),
        [183, 0] => Some(host::TARGETS[1]),
        _ => None,
    }
}

/// Finds the text that `--version` prints: `osier VERSION (IR format`.
fn stated_version(compiler: &[u8]) -> Option<&str> {
    memmem::find_iter(compiler, " (IR format").find_map(|end| {
        let is_version = |byte: &&u8| byte.is_ascii_alphanumeric() || b".-+".contains(byte);
        let start = end - compiler[..end].iter().rev().take_while(is_version).count();
        let is_stated = start < end && compiler[..start].ends_with(b"osier ");
        str::from_utf8(&compiler[start..end])
            .ok()
            .filter(|_| is_stated)
    })
}
