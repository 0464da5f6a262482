//! What `cargo install` puts on the PATH. Cargo installs only what rustc built, so this carries stage3 and
//! becomes it, from memory: nothing is unpacked to disk, where it could go stale or be swapped.

use rustix::fs::{MemfdFlags, memfd_create};
use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

static STAGE3: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/stage3"));

fn load() -> io::Result<File> {
    // Kernels before 6.3 reject `EXEC`, and later ones can be set to require it.
    let memory = memfd_create("osier", MemfdFlags::CLOEXEC | MemfdFlags::EXEC)
        .or_else(|_| memfd_create("osier", MemfdFlags::CLOEXEC))?;
    let mut file = File::from(memory);
    file.write_all(STAGE3)?;
    Ok(file)
}

fn main() -> ExitCode {
    let mut arguments = env::args_os();
    let error = match load() {
        Ok(file) => Command::new(format!("/proc/self/fd/{}", file.as_raw_fd()))
            .arg0(arguments.next().unwrap_or_default())
            .args(arguments)
            .exec(),
        Err(error) => error,
    };
    eprintln!("error: cannot start the compiler from memory: {error}");
    eprintln!(
        "The `osier` in a release archive, or from `cargo xtask bootstrap`, needs no launcher."
    );
    ExitCode::from(101)
}
