//! The compiler for the other kinds of machine, and the gate that checks it there.

use crate::chain::build_compiler;
use crate::process::measure;
use crate::progress::Progress;
use crate::{difference, hash, host};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What `verify --skip` calls the gate.
pub const EMULATION: &str = "qemu";

/// The compiler for `target`. Unless that is `native`, the host's own, it is built in `folder`.
pub fn compiler_for(target: &str, native: &Path, root: &Path, folder: &Path) -> Result<PathBuf> {
    if target == host::TARGET {
        return Ok(native.to_owned());
    }
    let built = folder.join(target);
    measure(
        build_compiler(native, root)
            .args(["--target", target, "-o"])
            .arg(&built),
    )?;
    Ok(built)
}

/// Requires that each other machine's compiler, under qemu-user, rebuilds itself to the same bytes.
pub fn check(native: &Path, root: &Path, folder: &Path, progress: Progress) -> Result<()> {
    for target in host::TARGETS
        .into_iter()
        .filter(|each| *each != host::TARGET)
    {
        let name = format!("qemu-{}", target.trim_end_matches("-linux"));
        let Some(emulator) = host::find_program(&name) else {
            progress.line(format!("{target:<24}skipped: {name} is not on the PATH"));
            continue;
        };
        let (crossed, again) = (
            compiler_for(target, native, root, folder)?,
            folder.join("again"),
        );
        let mut emulated = Command::new(emulator);
        emulated.current_dir(root).arg(&crossed);
        emulated.args(build_compiler(&crossed, root).get_args());
        measure(emulated.arg("-o").arg(&again))?;
        let sha256 = hash::file(&crossed)?;
        ensure!(
            sha256 == hash::file(&again)?,
            "no fixed point on {target}: the compiler built here and the one that it builds differ\n{}",
            difference::first(&crossed, &again)?
        );
        progress.line(format!("{target:<24}{sha256}, again under {name}"));
    }
    Ok(())
}
