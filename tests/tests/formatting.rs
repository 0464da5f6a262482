//! `osier fmt`.

use osier_tests::{Outcome, command, osier, root, scratch, succeed};
use pretty_assertions::assert_eq;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const UNTIDY: &str = r#"//! Top.
use std.{fs,io,};



struct P{x:int,// across
y:int}
fn main( ){let p=P{x:-1,y:2*3};/* why */if p.x<0&&p.y>0{println(f"{ p.x }  {p.y}");}else{return;}
    match p.x{0=>{}
    _=>println("other")}
let the_longest_name=[p.x,p.y].iter().map(|value|value*1000000).filter(|value|*value>0).map(|value|value+1).count();
    // Last.
}"#;

const TIDY: &str = r#"//! Top.
use std.{fs, io};

struct P {
    x: int, // across
    y: int,
}
fn main() {
    let p = P { x: -1, y: 2 * 3 };
    /* why */ if p.x < 0 && p.y > 0 { println(f"{ p.x }  {p.y}"); } else { return; }
    match p.x {
        0 => {}
        _ => println("other"),
    }
    let the_longest_name = [p.x, p.y].iter()
        .map(|value| value * 1000000)
        .filter(|value| *value > 0)
        .map(|value| value + 1)
        .count();
    // Last.
}
"#;

fn format(path: &Path, options: &[&str]) -> Outcome {
    Outcome::of(command(osier()).arg("fmt").arg(path).args(options))
}

#[test]
fn a_file_is_rewritten_in_place_and_keeps_its_permissions() {
    let folder = scratch();
    let file = folder.path().join("é.osr");
    fs::write(&file, UNTIDY).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o766)).unwrap();
    let checked = format(folder.path(), &["--check"]).expect_status(1);
    assert!(checked.stdout.ends_with("é.osr is not formatted\n"));
    assert_eq!(fs::read_to_string(&file).unwrap(), UNTIDY);

    format(folder.path(), &[]).expect_status(0);
    assert_eq!(fs::read_to_string(&file).unwrap(), TIDY);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o766);
    format(&file, &["--check"]).expect_status(0);
}

#[test]
fn standard_input_gives_the_same_however_it_was_saved() {
    let folder = scratch();
    let file = folder.path().join("input");
    let tabbed = UNTIDY.replace("    ", "\t");
    let marked = format!("\u{feff}{}", UNTIDY.replace('\n', "\r\n"));
    for text in [UNTIDY, &tabbed, &marked] {
        fs::write(&file, text).unwrap();
        let input = File::open(&file).unwrap();
        assert_eq!(
            succeed(command(osier()).args(["fmt", "-"]).stdin(input)),
            TIDY
        );
    }
}

#[test]
fn a_syntax_error_leaves_its_file_alone_and_the_rest_are_formatted() {
    let folder = scratch();
    let (broken, sound) = (folder.path().join("a.osr"), folder.path().join("b.osr"));
    fs::write(&broken, "fn main( {").unwrap();
    fs::write(&sound, UNTIDY).unwrap();
    let outcome = format(folder.path(), &[]).expect_status(1);
    assert!(outcome.stderr.contains("a.osr:1:"), "{}", outcome.stderr);
    assert_eq!(fs::read_to_string(&broken).unwrap(), "fn main( {");
    assert_eq!(fs::read_to_string(&sound).unwrap(), TIDY);
}

/// The formatter itself asserts that every token and comment is kept.
#[test]
fn formatting_the_test_programs_twice_changes_nothing() {
    let folder = scratch();
    let copy = folder.path().join("run");
    succeed(
        command("cp")
            .arg("-r")
            .arg(root().join("tests/run"))
            .arg(&copy),
    );
    format(&copy, &[]).expect_status(0);
    format(&copy, &["--check"]).expect_status(0);
}

#[test]
fn a_comment_before_a_closing_bracket_keeps_one_space() {
    let folder = scratch();
    let file = folder.path().join("a.osr");
    fs::write(
        &file,
        "fn f() { g(|  | 1/* a */); g();/* b */}\nfn g(/* c */) { f()/* d */ }",
    )
    .unwrap();
    let tidy =
        "fn f() {\n    g(| | 1 /* a */);\n    g(); /* b */\n}\nfn g(/* c */) { f() /* d */ }\n";
    for _ in 0..2 {
        format(&file, &[]).expect_status(0);
        assert_eq!(fs::read_to_string(&file).unwrap(), tidy);
    }
}

#[test]
fn a_link_to_a_folder_is_not_followed() {
    let (folder, outside) = (scratch(), scratch());
    fs::write(outside.path().join("a.osr"), UNTIDY).unwrap();
    for (name, target) in [("out", outside.path()), ("round", folder.path())] {
        std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    }
    format(folder.path(), &["--check"]).expect_status(0);
}
