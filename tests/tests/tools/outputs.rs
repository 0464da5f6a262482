//! What a command may write over.

use osier_tests::Tree;
use pretty_assertions::assert_eq;

#[test]
fn no_output_replaces_an_embedded_file_or_one_that_was_not_named() {
    let tree = Tree::new();
    tree.write("words.osr", r#"fn main() { @embed("list.txt").len(); }"#)
        .write("list.txt", "ash")
        .write("words", "elm");
    for (words, error) in [
        ("build words.osr -o list.txt", "embedded"),
        ("emit c words.osr -o ./list.txt", "embedded"),
        ("build words.osr", "no executable"),
    ] {
        let errors = tree.osier("", words).expect_status(1).stderr;
        assert!(errors.contains(error), "{errors}");
    }
    assert_eq!(tree.read("list.txt") + &tree.read("words"), "ashelm");
    tree.prints("", "build words.osr -o words");
    tree.prints("", "build words.osr");
}

#[test]
fn no_output_replaces_what_a_manifest_links() {
    let tree = Tree::new();
    tree.write("osier.toml", "[package]\nname = 'app'\nlink = ['app.o']")
        .write("src/main.osr", "fn main() {}")
        .write("app.o", "an object");
    let errors = tree.osier("", "emit obj").expect_status(1).stderr;
    assert!(errors.contains("linked file"), "{errors}");
    assert_eq!(tree.read("app.o"), "an object");
}

#[test]
fn fmt_takes_only_the_files_after_two_dashes() {
    let tree = Tree::new();
    tree.package("app", "")
        .write("app/-a.osr", "fn  a() {}\n")
        .write("app/src/b.osr", "fn  b() {}\n")
        .prints("app", "fmt -- -a.osr");
    assert_eq!(tree.read("app/-a.osr"), "fn a() {}\n");
    assert_eq!(tree.read("app/src/b.osr"), "fn  b() {}\n");
}
