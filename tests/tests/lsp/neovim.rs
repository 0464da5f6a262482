//! A real client: Neovim, set up by `editors/neovim`, goes through `neovim.lua`.

use super::*;
use osier_tests::is_installed;

#[test]
fn neovim_edits_a_package() {
    if !is_installed("nvim") {
        return;
    }
    let (folder, tools) = (workspace(), osier_tests::scratch());
    std::os::unix::fs::symlink(osier(), tools.path().join("osier")).unwrap();
    let path = format!(
        "{}:{}",
        tools.path().display(),
        std::env::var("PATH").unwrap()
    );
    let printed = succeed(
        command("nvim")
            .args([
                "--headless",
                "--clean",
                "-n",
                "--cmd",
                "set runtimepath+=editors/neovim",
            ])
            .args(["-c", "luafile tests/tests/lsp/neovim.lua"])
            .current_dir(root())
            .env("PATH", path)
            .env("HOME", tools.path())
            .env("OSIER_CACHE", tools.path().join("cache"))
            .env("WORKSPACE", folder.path()),
    );
    assert_eq!(printed, "passed\n");
}
