//! Running programs for AArch64, under qemu-user.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

pub const TARGET: [&str; 2] = ["--target", "aarch64-linux"];
pub const GCC: &str = "aarch64-linux-gnu-gcc";
pub const RUST_TARGET: &str = "aarch64-unknown-linux-gnu";

const EMULATOR: &str = "qemu-aarch64";

pub fn can_run() -> bool {
    static IS_INSTALLED: LazyLock<bool> = LazyLock::new(|| crate::is_installed(EMULATOR));
    *IS_INSTALLED
}

pub fn can_run_c() -> bool {
    can_run() && crate::is_installed(GCC)
}

/// Whether there are also a C compiler and Rust's library for it.
pub fn can_run_transpiled() -> bool {
    static HAS_RUST: LazyLock<bool> = LazyLock::new(|| {
        let question = ["--print", "target-libdir", "--target", RUST_TARGET];
        let folder = crate::Outcome::of(crate::command("rustc").args(question)).stdout;
        crate::is_present(RUST_TARGET, Path::new(folder.trim()).is_dir())
    });
    can_run_c() && *HAS_RUST
}

/// Shared libraries are those of the cross compiler.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut emulator = crate::command(EMULATOR);
    emulator.args(["-L", "/usr/aarch64-linux-gnu"]).arg(program);
    emulator
}
