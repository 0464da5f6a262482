//! SHA-256 in lower-case hexadecimal. Nothing is held in memory to be hashed.

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub fn stream(mut reader: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut reader, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

pub fn file(path: &Path) -> Result<String> {
    File::open(path)
        .and_then(stream)
        .with_context(|| format!("cannot read {}", path.display()))
}

/// Hashes a list. Each part goes in with its length, so no two lists run together into the same bytes.
pub fn parts(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    format!("{:x}", hasher.finalize())
}
