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

/// Whether Rust's library for it is there too. CI does not require it, since Debian has none for
/// rustup's compiler.
pub fn can_run_rust() -> bool {
    static HAS_RUST: LazyLock<bool> = LazyLock::new(|| {
        let question = ["--print", "target-libdir", "--target", RUST_TARGET];
        let folder = crate::Outcome::of(crate::command("rustc").args(question)).stdout;
        let is_found = Path::new(folder.trim()).is_dir();
        if !is_found {
            crate::note_skipped(RUST_TARGET);
        }
        is_found
    });
    can_run_c() && *HAS_RUST
}

/// Shared libraries are those of the cross compiler.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut emulator = crate::command(EMULATOR);
    emulator.args(["-L", "/usr/aarch64-linux-gnu"]).arg(program);
    emulator
}
