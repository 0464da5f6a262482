//! Diagnostics, their fixes, and which program a file belongs to.

use super::*;
use osier_client::{edited, offset};
use serde_json::json;

fn messages(editor: &mut Editor, file: &str) -> String {
    each(&Value::from(editor.diagnostics(file)), "message").join("\n")
}

/// Waits until a file that need not be open has diagnostics, or has none.
fn wait_for(editor: &mut Editor, file: &str, has_any: bool) -> Value {
    loop {
        match editor.published.get(&editor.uri(file)) {
            Some(last) if (last["diagnostics"] != json!([])) == has_any => {
                return last["diagnostics"].clone();
            }
            _ => editor.receive(),
        };
    }
}

#[test]
fn an_error_comes_and_goes_with_the_typing() {
    let (mut editor, _folder) = editing(&[MAIN]);
    assert_eq!(messages(&mut editor, MAIN), "");
    replace(&mut editor, MAIN, "show(&tea);", "drop(tea);");
    let moved = &editor.diagnostics(MAIN)[0];
    assert_eq!(
        (&moved["code"], &moved["severity"]),
        (&json!("E0302"), &json!(1))
    );
    let related = &moved["relatedInformation"][0]["location"]["range"]["start"];
    assert!(editor.text(MAIN)[offset(editor.text(MAIN), related)..].starts_with("tea);"));
    replace(&mut editor, MAIN, "drop(tea);", "show(&tea);");
    assert_eq!(messages(&mut editor, MAIN), "");
}

#[test]
fn unsaved_text_counts_in_other_files_and_packages_until_it_is_closed() {
    let (mut editor, _folder) = editing(&[GOODS, COINS]);
    replace(&mut editor, COINS, "fn euros", "fn dollars");
    assert!(each(&wait_for(&mut editor, MAIN, true), "message")[0].contains("cannot find `euros`"));
    editor.close(COINS);
    wait_for(&mut editor, MAIN, false);
}

#[test]
fn a_change_on_the_disk_is_seen_and_a_manifest_gets_its_errors() {
    let (mut editor, folder) = editing(&[MAIN]);
    editor.diagnostics(MAIN);
    let manifest = "shop/osier.toml";
    for (text, is_wrong) in [
        (stored(manifest).replace("version", "versoin"), true),
        (stored(manifest), false),
    ] {
        fs::write(folder.path().join(manifest), text).unwrap();
        let changes = json!({"changes": [{"uri": editor.uri(manifest), "type": 2}]});
        editor.notify("workspace/didChangeWatchedFiles", changes);
        let shown = wait_for(&mut editor, manifest, is_wrong);
        assert_eq!(
            shown.to_string().contains("did you mean `version`"),
            is_wrong
        );
    }
}

#[test]
fn a_file_is_checked_as_part_of_the_program_that_holds_it() {
    let (mut editor, folder) = editing(&[]);
    fs::create_dir_all(folder.path().join("lone/shapes")).unwrap();
    for (file, text) in [
        ("lone/draw.osr", "use shapes;\nfn main() { shapes.area(); }"),
        ("lone/shapes/side.osr", "fn side() -> int { 2 }"),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    for (file, text) in [
        (
            "shop/src/stock/unsaved.osr",
            "pub fn cost(item: &Item) -> bool { item.cost }",
        ),
        (
            "shop/src/unimported.osr",
            "use money.coins;\npub fn one() -> bool { coins.euros(100) }",
        ),
        (
            "shop/src/odd-name.osr",
            "use money.coins;\npub fn one() -> bool { coins.euros(100) }",
        ),
        ("lone/shapes/area.osr", "pub fn area() -> bool { side() }"),
        (
            "untitled:Untitled-1",
            "pub fn one() -> bool { \"a\".len() }",
        ),
    ] {
        editor.open(file, text);
        assert_eq!(
            messages(&mut editor, file),
            "expected `bool`, found `int`",
            "{file}"
        );
    }
}

#[test]
fn each_fix_gives_a_program_with_no_diagnostics() {
    let (mut editor, _folder) = editing(&[]);
    let types = "pub struct P { pub x: int, pub y: int }\npub enum E { A, B(int) }\n";
    for (broken, fixed) in [
        ("pub fn f(count: int) -> int { cuont }", "{ count }"),
        (
            "pub fn f(text: &str) -> bool { text.is_emtpy() }",
            "text.is_empty()",
        ),
        ("pub fn f(p: P) -> int { p.X }", "p.x"),
        ("impl P { pub fn f(&self) -> int { x } }", "self.x"),
        (
            "pub fn f() -> int { let e = A; @size_of[E]() + (e is A) as int }",
            "E.A",
        ),
        (
            "//! Top.\n\npub fn f() -> bool { fs.exists(\"a\") }",
            "Top.\n\nuse std.fs;\n\npub",
        ),
        (
            "pub fn f(_: HashMap[int, int]) {}",
            "Map;\n\npub fn f(_: Map[",
        ),
        ("pub fn f() -> int { let n = 1; n += 1; n }", "let mut n"),
        ("pub fn f(n: int) -> Option[int] { n }", "Some(n)"),
        ("pub fn f() {\n    f()\n    f();\n}", "f();\n    f();"),
        (
            "pub fn f(n: int) { println(\"{n}\"); drop(n); }",
            "f\"{n}\"",
        ),
        ("pub fn f() -> Result[()] { f(); Ok(()) }", "f()?;"),
        ("pub fn f(n: int) {}", "_n: int"),
        (
            "pub fn f(p: P) -> int { let P { x, y } = p; x }",
            "{ x, y: _ }",
        ),
        ("// Top.\nuse std.fs;\npub fn f() {}", "Top.\npub fn"),
        (
            "use std.{fs, mem};\npub fn f(n: &mut int) { mem.take(n); }",
            "use std.{mem};",
        ),
        (
            "use std.{mem, fs.{read}};\npub fn f(n: &mut int) { mem.take(n); }",
            "use std.{mem};",
        ),
        (
            "pub fn f(e: E) {\n    match e {\n        A => {}\n    }\n}",
            "\n        B(..) => panic(",
        ),
    ] {
        editor.open("a.osr", &format!("{broken}\n{types}"));
        let range =
            json!({"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}});
        let params =
            json!({"textDocument": {"uri": editor.uri("a.osr")}, "range": range, "context": {}});
        let actions = editor.request("textDocument/codeAction", params);
        assert_eq!(each(&actions, "kind"), ["quickfix"], "{broken}");
        let text = edited(
            editor.text("a.osr"),
            &actions[0]["edit"]["changes"][editor.uri("a.osr")],
        );
        assert!(text.contains(fixed), "{text}");
        editor.edit("a.osr", 0..editor.text("a.osr").len(), &text);
        assert_eq!(messages(&mut editor, "a.osr"), "", "{text}");
    }
}

/// Each edit is made to a program that has been checked, and is then taken back.
#[test]
fn an_edit_inside_a_body_gives_what_a_whole_check_does() {
    let text = "use std.mem.{self, take};\n\
        fn helper(n: int) -> int { n }\n\
        fn edited(given: int, spare: int) -> int { let mut a = 1; mem.swap(&mut a, &mut 2); take(&mut a) + helper(given) }\n\
        fn later(flag: bool) -> int uses nothing { let idle = 1; if flag { edited(1, 2) } else { 0 } }\n\
        fn unwanted() {}\n\
        pub fn sized[T](_: T) { comptime if @size_of[T]() == 1 { @compile_error(\"small\"); } }\n\
        fn main() { later(true); }\n";
    let (mut typing, _folder) = editing(&[]);
    let (mut fresh, _other) = editing(&[]);
    let file = "untitled:1";
    typing.open(file, text);
    let before = typing.diagnostics(file);
    assert_eq!(before.len(), 3, "{before:?}");
    for (old, new) in [
        ("let mut a", "\n\nlet b = 2; let mut a"),
        ("= 1; mem", "= spare; mem"),
        ("helper(given)", "helper(0)"),
        ("helper(given)", "given"),
        ("take(&mut a)", "mem.take(&mut a)"),
        ("let mut a", "println(\"x\"); let mut a"),
        ("let mut a", "unwanted(); let mut a"),
        ("let mut a", "(1u8).reverse_bits(); let mut a"),
        ("let mut a", "sized(1u8); let mut a"),
        ("let mut a", "sized(1); let mut a"),
        ("let mut a", "let a"),
        ("let mut a", "\n\nlater(1, 2); let mut a"),
        ("let mut a", "absent(other); let mut a"),
        ("let mut a", "let let mut a"),
        ("let mut a", "{ let mut a"),
        ("let mut a", "1 } fn more(given: int) -> int { let mut a"),
        ("let mut a", "fn inner() {} let mut a"),
        ("let mut a", "// let mut a"),
        ("let mut a", "\" let mut a"),
    ] {
        replace(&mut typing, file, old, new);
        fresh.open(file, typing.text(file));
        assert_eq!(typing.diagnostics(file), fresh.diagnostics(file), "{new}");
        let length = typing.text(file).len();
        typing.edit(file, 0..length, text);
        assert_eq!(typing.diagnostics(file), before, "{new}");
        fresh.close(file);
        fresh.request("workspace/symbol", json!({"query": "absent"}));
    }
}

/// The first diagnostics after each edit count, whichever way they were found.
#[test]
fn a_new_item_gives_what_a_whole_check_does() {
    let text = "use std.mem.take;\n\
        struct Crate(int);\n\
        impl Crate { /*member*/ }\n\
        trait Sealed { fn seal(&self) {} /*required*/ }\n\
        impl Sealed for Crate {}\n\
        /*top*/\n\
        fn unwanted() { let idle = 1; }\n\
        pub fn valued() -> int { if true { 1 } else { 2 } /*last*/ }\n\
        fn main() { /*inner*/ Crate(1).seal(); println(\"é\"); let late = 2; }\n";
    let (mut typing, _folder) = editing(&[]);
    let (mut fresh, _other) = editing(&[]);
    let file = "untitled:1";
    for (place, item) in [
        ("/*top*/", "/// Words.\nfn added(spare: int) {}\n\n"),
        ("/*top*/", "pub fn added() { unwanted(); take(&mut 1); }\n"),
        ("/*top*/", "fn added() { other() }\nfn other() { added() }"),
        ("/*top*/", "fn added() -> int { true }"),
        ("/*top*/", "fn added(x: Absent) {}"),
        ("/*top*/", "fn added() { let }"),
        ("/*top*/", "fn added() uses nothing { main(); }"),
        (
            "/*top*/",
            "fn added() { impl Crate { fn seal(self, n: int) {} } }",
        ),
        ("/*top*/", "fn added() {} /*"),
        ("/*top*/", "fn println() {}"),
        ("/*top*/", "@derive(Clone)\nstruct Added(Crate);"),
        ("/*top*/", "@derive(Clone)\nstruct Added(int);"),
        ("/*top*/", "const ADDED: int = 1 / 0;"),
        ("/*top*/", "test \"added\" { unwanted(); }"),
        ("fn unwanted", "fn added() {} // "),
        ("/*member*/", "fn added_method(&self) { let spare = 1; }"),
        ("/*member*/", "fn seal(&self, n: int) {}"),
        ("/*required*/", "fn added_method(&self);"),
        ("/*inner*/", "fn added() {} let typed = 1;"),
        ("/*last*/", "fn added() {}"),
        ("/*inner*/", "fn added() {} added();"),
        ("/*inner*/", "fn added() {} absent(); fn other() {}"),
    ] {
        typing.open(file, text);
        typing.diagnostics(file);
        for typed in [format!("{item}{place}"), format!(" {item}\n{place}")] {
            let length = typing.text(file).len();
            typing.edit(file, 0..length, &text.replace(place, &typed));
            fresh.open(file, typing.text(file));
            assert_eq!(typing.diagnostics(file), fresh.diagnostics(file), "{item}");
            fresh.close(file);
            fresh.request("workspace/symbol", json!({"query": "absent"}));
        }
        typing.close(file);
        typing.request("workspace/symbol", json!({"query": "absent"}));
    }
}

#[test]
fn a_change_on_the_disk_that_no_one_reports_is_seen_at_the_next_edit() {
    let (mut editor, folder) = editing(&[MAIN]);
    editor.diagnostics(MAIN);
    let renamed = stored(COINS).replace("fn euros", "fn dollars");
    fs::write(folder.path().join(COINS), renamed).unwrap();
    replace(&mut editor, MAIN, "width = 8", "width = 9");
    assert!(messages(&mut editor, MAIN).contains("cannot find `euros`"));
}
