//! `osier lsp`, on a copy of the packages in `tests/editing`.

mod completion;
mod conformance;
mod diagnostics;
mod grammars;
mod neovim;
mod protocol;
mod questions;
mod renaming;
mod typing;

use osier_client::Editor;
use osier_tests::{command, osier, root, succeed};
use serde_json::Value;
use std::fs;
use tempfile::TempDir;

const MAIN: &str = "shop/src/main.osr";
const GOODS: &str = "shop/src/stock/goods.osr";
const COINS: &str = "money/src/coins.osr";

/// Its name needs escaping in a URI.
fn workspace() -> TempDir {
    let folder = tempfile::Builder::new()
        .prefix("café 100% ")
        .tempdir()
        .unwrap();
    succeed(
        command("cp")
            .arg("-r")
            .arg(root().join("tests/editing/."))
            .arg(folder.path()),
    );
    folder
}

fn stored(file: &str) -> String {
    fs::read_to_string(root().join("tests/editing").join(file)).unwrap()
}

fn editing(files: &[&str]) -> (Editor, TempDir) {
    let folder = workspace();
    let mut editor = Editor::start(osier(), folder.path());
    for file in files {
        editor.open(file, &stored(file));
    }
    (editor, folder)
}

#[track_caller]
fn replace(editor: &mut Editor, file: &str, old: &str, new: &str) {
    let start = editor.text(file).find(old).expect(old);
    editor.edit(file, start..start + old.len(), new);
}

/// One member of each element.
#[track_caller]
fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    let all = list.as_array().expect("a list").iter();
    all.map(|element| element[key].as_str().unwrap()).collect()
}
