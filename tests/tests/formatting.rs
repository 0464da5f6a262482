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

/// Each space is between two tokens, and each two tokens have one.
const SPACED: &str = "use std . { fs , io as i } ; @ derive ( Eq , Ord ) pub struct P [ T : Eq ] { pub x : T , } \
    enum E { A ( int ) , B { y : ( ) } } impl [ T ] S for P [ T ] where T : Eq { type U = & mut [ u8 ; 2 ] ; \
    fn f ( & self , g : fn ( ) -> ! ) -> int from self uses io requires 1 < 2 { \
    let ( a , ) = ( - 1 , ) else { return 0 ; } ; 'l : for b in 0 .. 2 { if ! a && b is ( 1 | 2 ) { break 'l ; } else { } } \
    match a { A ( _ ) if b => | c , d | c + d , B { .. } => { } _ => [ e for e in P { x : 1 , .. p } ] , } \
    a . b ( ) ? . c ( || 1 ) . d [ 0 ] as int } } test \"t\" { assert a == f\"{b}\" , \"m\" ; }";

#[test]
fn a_comment_between_any_two_tokens_is_kept_and_settles() {
    let folder = scratch();
    let mut files = Vec::new();
    for (at, _) in SPACED
        .match_indices(' ')
        .chain([(0, ""), (SPACED.len(), "")])
    {
        for comment in [
            " /* kept */ ",
            " // kept\n",
            "\n\n// kept\n\n",
            "\n/* kept */ ",
            " /* kept */\n",
        ] {
            let file = folder.path().join(format!("{}.osr", files.len()));
            fs::write(&file, [&SPACED[..at], comment, &SPACED[at..]].concat()).unwrap();
            files.push(file);
        }
    }
    let file = folder.path().join("end.osr");
    fs::write(&file, "fn f() {}\n// kept").unwrap();
    format(folder.path(), &[]).expect_status(0);
    assert_eq!(fs::read_to_string(file).unwrap(), "fn f() {}\n// kept\n");
    let once = Vec::from_iter(files.iter().map(|file| fs::read_to_string(file).unwrap()));
    format(folder.path(), &[]).expect_status(0);
    for (file, once) in files.iter().zip(once) {
        assert_eq!(once.matches(" kept").count(), 1, "{once}");
        assert_eq!(fs::read_to_string(file).unwrap(), once);
    }
}

#[test]
fn rare_sequences_of_tokens_are_left_as_they_are() {
    let folder = scratch();
    let file = folder.path().join("a.osr");
    let text = "const A: ! = & &b;\nconst B: int =\n    /* why */ 1;\nconst C: bool = a is (| B);\nconst D: f64 = 4. .max(1.);\n";
    fs::write(&file, text).unwrap();
    format(&file, &["--check"]).expect_status(0);
}
