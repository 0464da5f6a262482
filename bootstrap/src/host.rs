//! What the bootstrap needs of the machine, checked before any work starts.

use anyhow::{Context, Result, ensure};
use std::env::{self, consts};
use std::ffi::OsStr;
use std::fmt;
use std::path::PathBuf;

/// The kinds of machine that the compiler runs on, and the one that this is.
pub const TARGETS: [&str; 2] = ["x86_64-linux", "aarch64-linux"];
pub const TARGET: &str = TARGETS[cfg!(target_arch = "aarch64") as usize];

const NO_C_COMPILER: &str = "Install gcc, clang or tcc, name one program, without options, in `--cc` or CC, \
    or do without: `cargo xtask bootstrap --via interpreter`.";

/// How the seed gets `selfhost/stage1.osr` running, so that it can compile itself to stage1.
#[derive(Clone, Debug)]
pub enum Route {
    /// It writes C, from which the compiler at this path makes stage0.
    C(PathBuf),
    /// It interprets it.
    Interpreter,
}

impl Route {
    /// The route through `cc`, or else through `$CC`, or else through the first usual compiler on the PATH.
    pub fn through_c(cc: Option<&OsStr>) -> Result<Self> {
        require_supported()?;
        let from_environment = env::var_os("CC").filter(|name| !name.is_empty());
        let path = match cc.or(from_environment.as_deref()) {
            Some(name) => find_program(name).with_context(|| {
                format!(
                    "the C compiler `{}` was not found\n{NO_C_COMPILER}",
                    name.display()
                )
            })?,
            None => ["cc", "gcc", "clang", "tcc"]
                .into_iter()
                .find_map(find_program)
                .with_context(|| format!("no C compiler is on the PATH\n{NO_C_COMPILER}"))?,
        };
        Ok(Self::C(path))
    }
}

impl fmt::Display for Route {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::C(cc) => write!(out, "{}", cc.file_name().unwrap_or_default().display()),
            Self::Interpreter => write!(out, "interpreter"),
        }
    }
}

/// The absolute path of a program, given by name or by path.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    std::path::absolute(which::which(name).ok()?).ok()
}

pub fn require_supported() -> Result<()> {
    require_target(&format!("{}-{}", consts::ARCH, consts::OS))
}

/// Fails unless `host`, spelt `ARCH-OS`, can run the compiler.
pub fn require_target(host: &str) -> Result<()> {
    ensure!(
        TARGETS.contains(&host),
        "Osier runs on {}, and this machine is {host}\n\
         Bootstrap in a Linux virtual machine or container (`docker run rust`), \
         or run core-subset programs here with `cargo run -p osier-seed -- interpret FILE`.",
        TARGETS.join(" and ")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn another_host_is_told_the_ways_out() {
        let message = super::require_target("aarch64-macos")
            .unwrap_err()
            .to_string();
        assert!(message.contains("this machine is aarch64-macos") && message.contains("container"));
    }
}
