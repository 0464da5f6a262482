//! Packages, grants and the loader, through the commands that users type.

use osier_tests::Tree;
use pretty_assertions::assert_eq;

/// `app`, which calls `store.disk.load`.
fn with_store(allow: &str, disk: &str) -> Tree {
    let tree = Tree::new();
    let main = "use store.disk;\nfn main() { println(f\"{disk.load()}\"); }\n";
    tree.package("app", &format!("store = {{ path = \"../store\"{allow} }}"))
        .write("app/src/main.osr", main)
        .package("store", "")
        .write("store/src/disk.osr", disk);
    tree
}

const PURE: &str = "pub fn load() -> bool { false }\n";
const READS: &str =
    "use std.fs;\npub fn load() -> bool { probe() }\nfn probe() -> bool { fs.exists(\"none\") }\n";

#[test]
fn a_new_package_runs_from_anywhere_inside_it() {
    let tree = Tree::new();
    tree.prints("", "new hello");
    tree.write("hello/notes/deep/empty.txt", "");
    for folder in ["hello", "hello/src", "hello/notes/deep"] {
        assert_eq!(tree.prints(folder, "run"), "Hello, world!\n");
    }
    assert_eq!(tree.prints("", "run hello"), "Hello, world!\n");
    tree.prints("hello/src", "build");
    assert!(tree.path("hello/target/hello").is_file());
}

#[test]
fn new_overwrites_nothing_and_refuses_bad_names() {
    let tree = Tree::new();
    tree.write("taken/keep.txt", "");
    for name in ["taken", "std", "Capital", "a\"b"] {
        tree.osier("", &format!("new {name}")).expect_status(1);
    }
    assert!(!tree.path("taken/osier.toml").exists());
}

#[test]
fn the_line_that_a_refusal_shows_makes_it_pass() {
    let tree = with_store("", READS);
    let chain = ["`load` uses `probe`", "`probe` uses `std.fs.exists`"];
    let errors = tree.refuses("app", &chain);
    let line = errors.lines().last().unwrap().split("osier.toml: ").last();
    tree.package("app", line.unwrap());
    assert_eq!(tree.prints("app", "run"), "false\n");
    assert_eq!(tree.prints("", "run app/src/main.osr"), "false\n");
    let effects = "app uses io + fs\nstore uses fs (app allows fs)\n";
    assert_eq!(tree.prints("app", "effects"), effects);
}

#[test]
fn a_grant_covers_every_body() {
    for hidden in [
        "fn unused() { println(\"a\"); }",
        "pub fn later() -> Box[dyn Fn()] { Box.new(|| println(\"a\")) }",
        "pub struct A;\nimpl Drop for A { fn drop(&mut self) { println(\"a\"); } }",
        "pub trait A { fn a(&self) { println(\"a\"); } }",
        "pub fn generic[T]() { println(\"a\"); }",
        "pub const A: fn(&str) = println;",
    ] {
        let tree = with_store(", allow = [\"fs\"]", &format!("{PURE}{hidden}"));
        tree.refuses("app", &["E0402", "allow = [\"io\", \"fs\"]"]);
        tree.osier("app", "run").expect_status(1);
    }
}

#[test]
fn unsafe_code_needs_its_own_grant() {
    let source = format!("{READS}pub fn raw(at: *const int) -> int {{ unsafe {{ *at }} }}");
    with_store(", allow = [\"process\"]", &source).refuses("app", &["uses `unsafe`"]);
    with_store(", allow = [\"unsafe\"]", &source).prints("app", "check");
    let foreign = format!("{PURE}extern \"c\" fn getpid() -> i32;");
    with_store("", &foreign).refuses("app", &["this needs the grant `unsafe`"]);
    let words = format!("// unsafe\n{PURE}test \"unsafe\" {{ unsafe {{ println(\"\"); }} }}");
    with_store("", &words).prints("app", "check");
}

#[test]
fn a_dependency_is_not_charged_for_what_it_is_given() {
    let tree = with_store("", "pub fn each(action: impl Fn(int)) { action(1); }");
    let main = "use store.disk.each;\nfn main() { each(|n| println(f\"{n}\")); }";
    assert_eq!(
        tree.write("app/src/main.osr", main).prints("app", "run"),
        "1\n"
    );
}

#[test]
fn a_grant_covers_the_contracts_that_other_packages_inherit() {
    let main = "use store.disk.Disk;\nstruct Own;\n\
                impl Disk for Own { fn ready(&self) -> bool { println(\"a\"); true }\n\
                fn spin(&self) {} }\nfn main() { Own.spin(); }";
    let with_clause = |clause: &str| {
        let disk =
            format!("pub trait Disk {{ fn ready(&self) -> bool; fn spin(&self) {clause}; }}");
        let tree = with_store("", &disk);
        tree.write("app/src/main.osr", main);
        tree
    };
    with_clause("requires println(\"b\") == ()").refuses("app", &["E0402", "uses `io`"]);
    assert_eq!(
        with_clause("requires self.ready()").prints("app", "run"),
        "a\n"
    );
}

#[test]
fn a_package_passes_on_only_what_it_holds() {
    let tree = with_store("", PURE);
    tree.package("store", "low = { path = \"../low\", allow = [\"net\"] }")
        .package("low", "")
        .write("low/src/wire.osr", "")
        .refuses("app", &["passes on `net`"]);
}

#[test]
fn packages_keep_their_names_and_types_apart() {
    let tree = with_store("", "pub struct Disk;\nfn secret() {}");
    let main = |text: &str| tree.write("app/src/main.osr", &format!("{text}\nfn main() {{}}"));
    main("use store.disk.secret;").refuses("app", &["private"]);
    main("use store.disk.Disk;\nimpl Default for Disk { fn default() -> Disk { Disk } }")
        .refuses("app", &["package of its trait"]);
    main("use stoer.disk;").refuses("app", &["did you mean `store`?"]);
    main("use store.dsk;").refuses("app", &["did you mean `disk`?"]);
    tree.write("app/src/store.osr", "");
    main("use store.disk;").refuses("app", &["both a dependency and a module"]);
}

#[test]
fn a_bad_manifest_gives_one_error_that_names_the_cause() {
    let tree = with_store("", PURE);
    for (line, cause) in [
        ("store = { paht = \"../store\" }", "did you mean `path`?"),
        (
            "store = { path = \"../store\", allow = [\"nett\"] }",
            "`net`?",
        ),
        ("store = { path = \"../store\", allow = \"fs\" }", "a list"),
        ("store = \"1.0\"", "needs a path"),
        ("store = { path = \"../nowhere\" }", "no such folder"),
        ("store = { path = \"../store\"", "osier.toml:6:28"),
        ("app = { path = \".\" }", "`app` -> `app`"),
        ("[dependencys]", "did you mean `dependencies`?"),
    ] {
        tree.package("app", line).refuses("app", &[cause]);
    }
}

#[test]
fn a_manifest_may_be_saved_with_a_byte_order_mark_and_crlf() {
    let tree = Tree::new();
    let manifest = "\u{feff}[package]\r\nname = 'app'\r\nsource = 'my códe'";
    tree.write("osier.toml", manifest)
        .write("my códe/main.osr", "fn main() { println(\"yes\"); }");
    assert_eq!(tree.prints("", "run"), "yes\n");
}

#[test]
fn a_library_is_checked_in_full_and_not_run() {
    let tree = with_store("", PURE);
    let refusal = tree.osier("store", "run").expect_status(1).stderr;
    assert!(refusal.contains("is a library"), "{refusal}");
    tree.write("store/src/a/b/deep.osr", "pub fn wrong() -> int { true }")
        .refuses("store", &["deep.osr:1"]);
}

#[test]
fn a_circle_of_imports_is_shown_whole() {
    Tree::new()
        .package("app", "")
        .write("app/src/main.osr", "use a;\nfn main() { a.f(); }")
        .write("app/src/a.osr", "use b;\npub fn f() { b.f(); }")
        .write("app/src/b.osr", "use c;\npub fn f() { c.f(); }")
        .write("app/src/c.osr", "use a;\npub fn f() { a.f(); }")
        .refuses("app", &["`a` -> `b` -> `c` -> `a`"]);
}

#[test]
fn a_chain_of_five_thousand_modules_loads() {
    let tree = Tree::new();
    for number in 0..5000 {
        let next = format!("m{}", number + 1);
        let text = format!("use {next};\npub fn depth() -> int {{ {next}.depth() + 1 }}");
        tree.write(&format!("m{number}.osr"), &text);
    }
    let main = "use m0;\nfn main() uses io { println(f\"{m0.depth()}\"); }";
    tree.write("m5000.osr", "pub fn depth() -> int { 0 }")
        .write("main.osr", main);
    assert_eq!(tree.prints("", "run main.osr"), "5000\n");
}

#[test]
fn an_output_never_replaces_a_manifest() {
    let tree = Tree::new();
    tree.prints("", "new hello");
    tree.osier("hello", "build -o osier.toml").expect_status(1);
    tree.prints("hello", "check");
}

#[test]
fn a_grant_covers_each_instance_of_comptime_code() {
    let disk = "use std.fs;\npub fn load[T](name: T) -> bool {\n\
                comptime if @size_of[T]() > 4 { return fs.exists(\"a\"); }\nfalse }";
    let tree = with_store("", disk);
    tree.write(
        "app/src/main.osr",
        "use store.disk;\nfn main() { disk.load(1); }",
    );
    for words in ["check", "run", "interpret", "lower"] {
        let errors = tree.osier("app", words).expect_status(1).stderr;
        assert!(errors.contains("E0402"), "{errors}");
    }
}

#[test]
fn a_dependency_reads_nothing_outside_itself_while_it_is_compiled() {
    let disk = "pub fn load() -> int { @embed(\"../../app/osier.toml\").len() }";
    let tree = with_store("", disk);
    tree.refuses("app", &["inside the package"]);
    tree.write(
        "store/osier.toml",
        "[package]\nname = 'store'\nsource = '..'",
    )
    .refuses("app", &["lies outside it"]);
}

#[test]
fn a_package_embeds_its_files_whatever_its_source_root_is_called() {
    let tree = Tree::new();
    let main = r#"fn main() { print(f"{@embed("../../data").len()}"); }"#;
    tree.write("osier.toml", "[package]\nname = 'app'\nsource = 'a/b'")
        .write("a/b/main.osr", main)
        .write("data", "ash");
    assert_eq!(tree.prints("", "run"), "3");
}
