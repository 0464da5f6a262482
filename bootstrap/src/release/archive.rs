//! Writes a `.tar.gz` whose bytes depend only on its files' names, contents and executable bits.

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tar::{Builder, EntryType, Header};

/// From each name in the archive to the file that supplies it. The map's order is the archive's.
pub type Contents = BTreeMap<PathBuf, PathBuf>;

pub fn write(path: &Path, folder: &str, contents: &Contents, modified: u64) -> Result<()> {
    let mut archive = Builder::new(GzEncoder::new(File::create(path)?, Compression::best()));
    for (name, file) in contents {
        let (name, metadata) = (Path::new(folder).join(name), fs::symlink_metadata(file)?);
        let mut header = Header::new_gnu();
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(modified);
        header.set_mode(if metadata.permissions().mode() & 0o100 == 0 {
            0o644
        } else {
            0o755
        });
        if metadata.is_symlink() {
            header.set_entry_type(EntryType::Symlink);
            header.set_size(0);
            archive.append_link(&mut header, name, fs::read_link(file)?)?;
        } else {
            header.set_entry_type(EntryType::Regular);
            header.set_size(metadata.len());
            archive.append_data(&mut header, name, File::open(file)?)?;
        }
    }
    Ok(archive.into_inner()?.finish()?.sync_all()?)
}
