//! `osier doc`, and the examples in doc comments.

use osier_tests::Tree;
use pretty_assertions::assert_eq;
use regex_lite::Regex;
use std::collections::HashMap;
use std::fs;

const SHAPES: &str = r#"//! Shapes. </script><img src=x onerror="alert(1)"> [a](javascript:alert(1)) [b](https://example.org/"x)

use std.fs;

/// Has four sides. See `load`.
@derive(Debug)
pub struct Square {
    /// In metres.
    pub side: int,
    hidden_field: bool,
}

impl Square {
    /// ```
    /// println(f"{load("none").area() < 5}");
    /// ```
    /// ```output
    /// true
    /// ```
    pub fn area(&self) -> int { if self.hidden_field { 0 } else { self.side * self.side } }
}

/// ```osier
/// use geo.shapes.load;
/// fn main() { assert load("none").side == 2; }
/// ```
/// ```text
/// not code
/// ```
pub fn load(file: &str) -> Square { Square { side: hidden_side(file), hidden_field: false } }

fn hidden_side(file: &str) -> int { fs.exists(file) as int + 2 }

pub const QUOTED: &str = "
/// ```
/// no example
/// ```
";
/*
/// ```
/// nor this
/// ```
*/
"#;

fn with_geo(source: &str) -> Tree {
    let tree = Tree::new();
    tree.package("geo", "").write("geo/src/shapes.osr", source);
    tree
}

#[test]
fn the_terminal_shows_signatures_comments_and_effects() {
    let tree = with_geo(&SHAPES.replace("In metres", "\x1b[2J"));
    let read = tree.prints("", "doc std.fs.read");
    assert!(
        read.contains("pub fn read(path: &str) -> Result[Vec[u8]]")
            && read.ends_with("Effects: fs\n"),
        "{read}"
    );
    assert_eq!(tree.prints("", "doc fs.read"), read);
    assert!(tree.prints("geo", "doc load").ends_with("Effects: fs\n"));
    let square = tree.prints("geo/src", "doc Square");
    assert!(
        square.contains("side: int") && square.contains("pub fn area(&self) -> int"),
        "{square}"
    );
    assert!(!square.contains("hidden") && !square.contains('\x1b'));
    assert!(
        tree.prints("", "doc push")
            .contains("std.core.String.push\n")
    );
    for (name, meant) in [
        ("std.fs.raed", "`std.fs.read`"),
        ("Vec.windows", "`std.core.slice.windows`"),
    ] {
        assert!(
            tree.osier("", &format!("doc {name}"))
                .expect_status(1)
                .stderr
                .contains(meant)
        );
    }
}

#[test]
fn pages_keep_text_as_text_and_every_link_leads_somewhere() {
    let tree = with_geo(SHAPES);
    tree.package("app", "plane = { path = '../geo', allow = ['fs'] }");
    tree.write(
        "app/src/tiles.osr",
        "use plane.shapes;\npub fn tile() -> shapes.Square { shapes.load(\"\") }\n",
    );
    tree.write("app/src/all.osr", "pub use tiles.{tile as square};\nfn f() { pub use std.mem.take as inner; pub struct Inner; }\n");
    assert_eq!(tree.prints("app", "doc"), "target/doc/index.html\n");
    let mut pages = HashMap::new();
    for entry in fs::read_dir(tree.path("app/target/doc")).unwrap().flatten() {
        pages.insert(
            entry.file_name().into_string().unwrap(),
            fs::read_to_string(entry.path()).unwrap(),
        );
    }
    assert!(
        !pages["module.app.all.html"]
            .to_lowercase()
            .contains("inner")
    );
    let (tiles, shapes) = (
        &pages["module.app.tiles.html"],
        &pages["module.plane.shapes.html"],
    );
    assert!(
        tiles.contains("href=\"struct.plane.shapes.Square.html\"") && tiles.contains(">fs</span>")
    );
    assert!(
        shapes.contains("&lt;/script&gt;&lt;img")
            && shapes.contains("href=\"https://example.org/&quot;x\"")
    );
    assert!(
        shapes.contains("<span class=\"keyword\">assert</span>") && !shapes.contains("hidden_")
    );
    assert!(pages["search.js"].contains("\"struct.plane.shapes.Square.html#area\""));
    assert!(pages["module.app.all.html"].contains("href=\"module.app.tiles.html#tile\""));
    let id = Regex::new("^[^\"]*").unwrap();
    for (name, page) in pages.iter().filter(|(name, _)| name.ends_with(".html")) {
        assert!(!page.contains("<img"), "{name}");
        for link in page
            .split("href=\"")
            .skip(1)
            .map(|rest| id.find(rest).unwrap().as_str())
        {
            if link.starts_with("https://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                Some(page)
            } else {
                pages.get(file)
            };
            let is_there =
                |text: &String| anchor.is_empty() || text.contains(&format!("id=\"{anchor}\""));
            assert!(target.is_some_and(is_there), "{name} links to {link}");
        }
    }
}

#[test]
fn only_its_own_files_are_replaced_or_removed() {
    let tree = with_geo(SHAPES);
    tree.write("site/notes.html", "mine")
        .prints("", "doc geo -o site");
    tree.write("geo/src/shapes.osr", "pub struct Circle;\n")
        .prints("", "doc geo -o site");
    assert_eq!(
        tree.shell("site", "ls notes* struct.geo*"),
        "notes.html\nstruct.geo.shapes.Circle.html\n"
    );
    tree.write("site/index.html", "mine")
        .osier("", "doc geo -o site")
        .expect_status(1);
    assert_eq!(tree.read("site/index.html"), "mine");
}

#[test]
fn examples_are_tests_however_the_file_is_saved() {
    let report = "test shapes: the example at shapes.osr:14 ... ok\ntest shapes: the example at shapes.osr:23 ... ok\n\n2 passed, 0 failed\n";
    for source in [
        SHAPES,
        &format!(
            "\u{feff}{}",
            SHAPES.replace('\n', "\r\n").replace("    ", "\t")
        ),
    ] {
        assert_eq!(with_geo(source).prints("geo", "test"), report);
    }
    let tree = with_geo(SHAPES);
    assert!(
        tree.prints("geo", "test osr:23")
            .ends_with("1 passed, 0 failed, 1 filtered out\n")
    );
    tree.write("shapes.osr", &SHAPES.replace("geo.", ""));
    assert_eq!(tree.prints("", "test shapes.osr"), report);
}

#[test]
fn a_wrong_example_fails_at_its_own_line() {
    for (old, new, reason, detail) in [
        ("side == 2", "side == 3", "panicked", "shapes.osr:25:"),
        (
            "/// true",
            "/// false",
            "printed something else",
            "expected:\nfalse\nprinted:\ntrue",
        ),
        (
            "area() < 5",
            "hidden_field",
            "does not compile",
            "src/shapes.osr:15:",
        ),
    ] {
        let report = with_geo(&SHAPES.replace(old, new))
            .osier("geo", "test")
            .expect_status(1)
            .stdout;
        assert!(
            report.contains(reason)
                && report.contains(detail)
                && report.ends_with("1 passed, 1 failed\n"),
            "{report}"
        );
    }
}

#[test]
fn a_page_does_not_grow_with_the_number_of_modules() {
    let page_among = |modules: usize| {
        let tree = Tree::new();
        tree.package("wide", "");
        for index in 0..modules {
            tree.write(&format!("wide/src/m{index}.osr"), "pub fn f() {}\n");
        }
        tree.prints("wide", "doc");
        let last = format!("module.wide.m{}.html", modules - 1);
        assert!(tree.read("wide/target/doc/index.html").contains(&last));
        tree.read("wide/target/doc/module.wide.m0.html")
    };
    assert_eq!(page_among(110), page_among(120));
}

#[test]
fn a_comment_is_found_past_a_notice_an_attribute_or_another_comment() {
    let tree = Tree::new();
    let source = "/* A notice. */\n// Another.\n\n//! The module.\n\n\
        /// First.\n// An aside.\n\npub fn one() {}\n\
        /// Second.\n@derive(\n    Clone,\n)\npub struct Two;\n\
        ////////\npub fn three() {}\n";
    tree.package("app", "").write("app/src/parts.osr", source);
    let shown = tree.prints("app", "doc parts");
    for text in ["The module.", "First.", "Second."] {
        assert!(shown.contains(text), "{shown}");
    }
    assert!(!shown.contains('/'), "{shown}");
}
