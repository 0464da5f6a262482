//! Calling C, being called by it, and the linker. The programs are in `tests/c/`.

use std::ffi::OsStr;
use std::fs;

use osier_tests::{Outcome, command, is_installed, osier, root, scratch, succeed};

/// A folder with the programs in it.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Option<Folder> {
        let folder = Folder(scratch());
        osier_tests::copy_files("tests/c", folder.0.path());
        is_installed("gcc").then_some(folder)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn outcome(&self, line: &str) -> Outcome {
        let mut words = line.split_whitespace();
        let program = words.next().unwrap();
        let mut run = command(if program == "osier" {
            osier().as_os_str()
        } else {
            OsStr::new(program)
        });
        run.env("XDG_CACHE_HOME", self.0.path().join("cache"));
        Outcome::of(run.current_dir(&self.0).args(words))
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        self.outcome(line).expect_status(0).stdout
    }

    #[track_caller]
    fn refuse(&self, line: &str, message: &str) {
        let stderr = self.outcome(line).expect_status(1).stderr;
        assert!(stderr.contains(message), "{stderr}");
    }

    /// Compiles C text to `NAME.o`.
    #[track_caller]
    fn object(&self, name: &str, flags: &str, text: &str) {
        self.write(&format!("{name}.c"), text);
        self.run(&format!("gcc -O1 -fPIE -c {flags} {name}.c -o {name}.o"));
    }

    /// `answer.osr` prints what the C function `answer` gives.
    fn asking() -> Option<Folder> {
        let folder = Folder::new()?;
        let text =
            "extern \"c\" fn answer() -> i32;\nfn main() { println(f\"{unsafe { answer() }}\"); }";
        folder.write("answer.osr", text);
        Some(folder)
    }

    /// Builds a program in development and release, and from its saved IR, and gives what each prints.
    #[track_caller]
    fn by_every_route(&self, name: &str, links: &str) -> String {
        self.run(&format!("osier lower {name}.osr -o saved.ir"));
        assert_eq!(
            self.run("osier emit ir saved.ir").as_bytes(),
            self.read("saved.ir")
        );
        self.run("osier optimize saved.ir -o better.ir");
        let source = format!("{name}.osr");
        let outputs = ["better.ir", &format!("{source} --release"), &source].map(|input| {
            self.run(&format!("osier build {input} {links} -o {name}"));
            self.run(&format!("./{name}"))
        });
        assert!(
            outputs.iter().all(|output| *output == outputs[0]),
            "{outputs:?}"
        );
        outputs[0].clone()
    }
}

const ALONE: &str = "-O2 -g -fPIE -fcommon -ffunction-sections -fstack-protector-all -c alone.c";

#[test]
fn a_process_with_the_c_library() {
    let Some(folder) = Folder::new() else { return };
    assert_eq!(
        folder.by_every_route("libc", "--link m").as_bytes(),
        folder.read("libc.out")
    );
    assert_eq!(folder.outcome("readelf -aW libc").stderr, "");
    folder.run("osier emit obj libc.osr");
    folder.run("gcc libc.o -lm -o linked");
    assert_eq!(folder.run("./linked").as_bytes(), folder.read("libc.out"));
}

#[test]
fn a_static_program_keeps_only_what_it_reaches() {
    let Some(folder) = Folder::new() else { return };
    for compiler in ["clang", "gcc"]
        .into_iter()
        .filter(|compiler| is_installed(compiler))
    {
        folder.run(&format!("{compiler} {ALONE}"));
        assert_eq!(
            folder.by_every_route("alone", "--link alone.o"),
            "willow 1247 5\n"
        );
    }
    assert_eq!(folder.outcome("./alone").stderr, "destroyed\n");
    let listing = folder.outcome("readelf -aW --debug-dump=frames,decodedline alone");
    assert_eq!(listing.stderr, "");
    let has = |text: &str| listing.stdout.contains(text);
    assert!(has(" copied\n") && has("alone.c") && has("GNU_STACK") && has("Position-Independent"));
    assert!(!has("unreached") && !has("INTERP") && !has("RWE"));
    let first = folder.read("alone");
    folder.run("osier build alone.osr --link alone.o --jobs 1");
    assert!(folder.read("alone") == first);
    folder.run("strip alone");
    assert_eq!(folder.run("./alone"), "willow 1247 5\n");
    let dynamic = folder.outcome("osier run alone.osr --link alone.o --link c");
    assert_eq!(
        (&*dynamic.stdout, &*dynamic.stderr),
        ("willow 1247 5\n", "destroyed\n")
    );
}

#[test]
fn pointers_to_c_functions_need_nothing_linked() {
    let Some(folder) = Folder::new() else { return };
    assert_eq!(folder.by_every_route("pointers", ""), "-3\n");
    let warnings = folder.outcome("osier build pointers.osr").stderr;
    assert_eq!(warnings.matches("warning").count(), 1, "{warnings}");
}

#[test]
fn gcc_links_an_object_or_an_archive_by_its_header() {
    let Some(folder) = Folder::new() else { return };
    let compile = "gcc -std=c11 -Wall -Wextra -Wpedantic -Werror -Wl,--fatal-warnings shapes_user.c -pthread -o user";
    folder.run("osier emit obj shapes.osr --release");
    folder.run("osier emit lib shapes.osr");
    folder.run("gcc -shared shapes.o -o libshared.so");
    for library in [
        "shapes.o -no-pie",
        "./libshared.so",
        "libshapes.a -static",
        "-L. -lshapes",
    ] {
        folder.run(&format!("{compile} {library}"));
        assert_eq!(folder.run("./user"), "2 1 2000 ASH WILLOW\n");
    }
    let panic = folder.outcome("./user zero").expect_status(101);
    assert!(
        panic
            .stderr
            .starts_with("panic: division by zero\n --> shapes.osr:39:"),
        "{panic:?}"
    );
    assert_eq!(panic.stdout, "2 1 2000 ASH WILLOW\n");

    folder.run("osier lower shapes.osr -o saved.ir");
    folder.run("osier emit lib saved.ir");
    folder.run("gcc -fsyntax-only -Wall -Werror saved.h");
    folder.run(&format!("{compile} libsaved.a"));
    assert_eq!(folder.run("./user"), "2 1 2000 ASH WILLOW\n");

    folder.write("mine.h", "precious");
    folder.refuse(
        "osier emit obj shapes.osr -o mine.o",
        "would replace mine.h",
    );
    assert_eq!(folder.read("mine.h"), b"precious");
    folder.write("nothing.osr", "pub fn f() {}");
    folder.refuse(
        "osier emit lib nothing.osr",
        "no function that is marked `@export`",
    );
    folder.refuse("osier build shapes.osr", "no `main`");
}

#[test]
fn archives_give_what_is_missing_in_any_order() {
    let Some(folder) = Folder::asking() else {
        return;
    };
    folder.object(
        "a_member_with_a_long_name",
        "",
        "int b(void); int answer(void) { return b() + 1; }",
    );
    folder.object("b", "", "int c(void); int b(void) { return c() * 10; }");
    folder.object("c", "", "int c(void) { return 4; }");
    folder.object(
        "unwanted",
        "",
        "int gone(void); __attribute__((constructor)) void f(void) { gone(); }",
    );
    folder.run("ar rc libfirst.a c.o unwanted.o a_member_with_a_long_name.o");
    folder.run("ar rc second.a b.o");
    assert_eq!(
        folder.run("osier run answer.osr --link second.a --link libfirst.a"),
        "41\n"
    );
    folder.refuse(
        "osier build answer.osr --link libfirst.a",
        "`b` is not defined: `answer` in libfirst.a(a_member_with_a_long_name.o) uses it",
    );
    // What `run` keeps is not used once an input has changed.
    folder.object("b", "", "int b(void) { return 6; }");
    folder.run("ar rc second.a b.o");
    assert_eq!(
        folder.run("osier run answer.osr --link second.a --link libfirst.a"),
        "7\n"
    );
    folder.run("osier build answer.osr --link second.a --link libfirst.a --depfile answer.d");
    assert!(
        String::from_utf8(folder.read("answer.d"))
            .unwrap()
            .contains("second.a")
    );
    folder.refuse(
        "osier build answer.osr --link b.o --link libfirst.a -o b.o",
        "one of the linked files",
    );
}

#[test]
fn shared_libraries_data_and_thread_locals() {
    let Some(folder) = Folder::asking() else {
        return;
    };
    folder.write(
        "lib/shared.c",
        "int counter = 30; __thread int theirs = 500; int back(void);
        int bump(void) { return ++counter + back(); }",
    );
    folder.run("gcc -shared -fPIC -Wl,-soname,libshared.so lib/shared.c -o lib/libshared.so");
    let text = "#include <stdio.h>\n#include <stdlib.h>
        extern int counter; extern __thread int theirs; extern char **environ; int bump(void);
        __thread int own = 4000; static __thread int hidden[2]; int (*pointer)(void) = bump;
        static const int one __attribute__((used, section(\"listed\"))) = 1;
        extern const int __start_listed[], __stop_listed[];
        int back(void) { return 0; }
        int answer(void) {
            setenv(\"A\", \"\", 1); clearenv(); fputs(environ ? \"stale \" : \"\", stdout);
            pointer(); hidden[counter & 1]++;
            return own + theirs + counter + hidden[1] + (int)(__stop_listed - __start_listed);
        }";
    for flags in ["-fPIE", "-fPIC", "-fPIC -fno-plt -O0"] {
        folder.object("user", flags, text);
        assert_eq!(
            folder.run("osier run answer.osr --link user.o --link lib/libshared.so"),
            "4533\n"
        );
    }
    folder.object(
        "local",
        "",
        "__thread int own; int answer(void) { return own; }",
    );
    folder.refuse(
        "osier build answer.osr --link local.o",
        "`own` is thread-local",
    );
}

#[test]
fn a_definition_overrides_the_runtimes_default() {
    let Some(folder) = Folder::asking() else {
        return;
    };
    folder.object(
        "user",
        "-fno-builtin",
        "unsigned long strlen(const char *); int answer(void) { return strlen(\"four\"); }",
    );
    folder.object(
        "own",
        "-fno-builtin",
        "unsigned long strlen(const char *text) { return 99; }",
    );
    folder.run("ar rc own.a own.o");
    for (more, expected) in [
        ("", "4\n"),
        ("--link own.o", "99\n"),
        ("--link own.a", "99\n"),
    ] {
        assert_eq!(
            folder.run(&format!("osier run answer.osr --link user.o {more}")),
            expected
        );
    }
    for links in ["", "--link c"] {
        assert_eq!(
            folder.by_every_route("allocator", links),
            "1 block of 48 bytes\n"
        );
    }
}

#[test]
fn errors_name_the_symbol_and_its_origin() {
    let Some(folder) = Folder::asking() else {
        return;
    };
    folder.write("answer", "\x7fELF, of an older build");
    folder.refuse(
        "osier build answer.osr",
        "`answer` is not defined: it is declared in answer.osr:1:15",
    );
    folder.refuse(
        "osier build libc.osr",
        "`puts` is not defined: it is declared in libc.osr:11:15; `--link c` has it",
    );
    folder.refuse("osier build libc.osr --link c", "`--link m` has it");
    for name in ["one", "two"] {
        folder.object(
            name,
            "",
            "int answer(void) { return 1; } int osier_twice(int n) { return n; }",
        );
    }
    folder.refuse(
        "osier build answer.osr --link one.o --link two.o",
        "`answer` is defined twice: in one.o and in two.o",
    );
    folder.refuse(
        "osier build alone.osr --link one.o",
        "`osier_twice` is defined twice: in alone.osr:9:4 and in one.o",
    );
    folder.write(
        "twice.osr",
        "@export(\"f\") fn a() {}\n@export fn f() {}\nfn main() {}",
    );
    folder.refuse("osier build twice.osr", "`f` is exported twice");
    folder.object(
        "fixed",
        "-fno-pie",
        "int all[2]; long answer(void) { return (long)all; }",
    );
    folder.refuse(
        "osier build answer.osr --link fixed.o",
        "compile it with `-fPIE`",
    );
    folder.refuse("osier build answer.osr --link absent.o", "absent.o");
    folder.refuse(
        "osier build answer.osr --link absent",
        "cannot find the library `absent`",
    );
    folder.refuse(
        "osier build answer.osr --link ./one.c",
        "it is not an ELF object",
    );
    assert_eq!(folder.read("answer"), b"\x7fELF, of an older build");
    folder.refuse(
        "osier interpret answer.osr",
        "the interpreter cannot call C, and this program calls `answer`",
    );
}

#[test]
fn a_manifest_links_and_a_dependency_needs_the_grant() {
    let Some(folder) = Folder::new() else { return };
    folder.write(
        "native/osier.toml",
        "[package]\nname = \"native\"\nlink = [\"half.o\", \"m\"]",
    );
    folder.write(
        "native/src/maths.osr",
        "extern \"c\" fn half_root(x: f64) -> f64 uses nothing;
        pub fn root(x: f64) -> f64 { unsafe { half_root(x) } }
        test \"roots\" { assert root(64.0) == 2.0; }",
    );
    folder.object(
        "native/half",
        "",
        "double cbrt(double); double half_root(double x) { return cbrt(x) / 2; }",
    );
    folder.run("osier test native");
    folder.write(
        "app/src/main.osr",
        "use native.maths; fn main() { println(f\"{maths.root(8.0)}\"); }",
    );
    let manifest = "[package]\nname = \"app\"\n[dependencies]\nnative = { path = \"../native\", allow = [\"unsafe\"] }";
    folder.write("app/osier.toml", manifest);
    assert_eq!(folder.run("osier run app"), "1\n");
    folder.write("app/osier.toml", manifest.replace("\"unsafe\"", ""));
    folder.refuse("osier check app", "links C code, which it is not granted");
    folder.write("app/osier.toml", "[package]\nname = \"app\"\nlink = \"m\"");
    folder.refuse("osier check app", "`link` is a list");
}

#[test]
fn faults_in_a_process_with_c_are_reported() {
    let Some(folder) = Folder::new() else { return };
    folder.object("faults", "-O2", "int call(int (*f)(void)) { __asm__ volatile(\"mov $0x1230, %%rbp\" ::: \"rbp\"); return f() + 1; }\nint wild(int *p) { return *p; }");
    folder.run("osier build faults.osr --link faults.o --link c");
    for (which, message) in [
        ("callback", "from a callback"),
        ("wild", "invalid memory access"),
        ("thread", "stack overflow"),
    ] {
        let outcome = folder
            .outcome(&format!("./faults {which}"))
            .expect_status(101);
        assert!(
            outcome.stderr.starts_with(&format!("panic: {message}\n")),
            "{outcome:?}"
        );
        assert!(!outcome.stderr.contains("while reporting") && outcome.stdout == "before");
    }
}

#[test]
fn the_sqlite_example() {
    let Some(folder) = Folder::new() else { return };
    if folder.run("gcc -print-file-name=libsqlite3.so.0") == "libsqlite3.so.0\n" {
        assert!(std::env::var_os("CI").is_none(), "CI needs SQLite");
        return eprintln!("skipped: SQLite is not installed");
    }
    folder.write(
        "sqlite.osr",
        fs::read(root().join("examples/sqlite.osr")).unwrap(),
    );
    folder.run("osier build sqlite.osr --link sqlite3");
    let sql = |text: &str| {
        succeed(
            command("./sqlite")
                .current_dir(&folder.0)
                .args(["trees.db", text]),
        )
    };
    sql("create table t(a, b); insert into t values ('é', 1), (null, 2)");
    assert_eq!(sql("select shout(a), b from t"), "É|1\nNULL|2\n");
    folder.refuse("./sqlite trees.db nonsense", "syntax error");
}

#[test]
fn a_header_compiles_whatever_the_names_are() {
    let Some(folder) = Folder::new() else { return };
    folder.run("osier emit obj awkward_names.osr");
    folder.run("gcc -fsyntax-only -Wall -Werror -include errno.h -include stdio.h awkward_names.h");
    let source = folder.outcome("osier build awkward_names.osr --link shapes_user.c");
    assert!(source.expect_status(1).stderr.contains("cc -c"));
}
