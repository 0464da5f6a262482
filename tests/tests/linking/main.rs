//! What C compilers put in objects and expect of a linker and a library, on each processor.

mod rules;

use osier_tests::{Tree, aarch64, is_installed};
use pretty_assertions::assert_eq;

struct Processor {
    tree: Tree,
    /// Defines `gcc`, `ar`, `emit`, `run`, and `link`, which links a program that prints C's `answer()`.
    preamble: String,
    is_native: bool,
}

impl Processor {
    fn each() -> Vec<Processor> {
        let mut all = Vec::new();
        if is_installed("gcc") {
            all.push(Processor::new("", "", ""));
        }
        if aarch64::can_run_c() {
            let emulator = "qemu-aarch64 -L /usr/aarch64-linux-gnu";
            all.push(Processor::new(
                "aarch64-linux-gnu-",
                "--target aarch64-linux",
                emulator,
            ));
        }
        all
    }

    fn new(prefix: &str, target: &str, emulator: &str) -> Processor {
        let tree = Tree::new();
        tree.write(
            "answer.osr",
            "extern \"c\" fn answer() -> i32;\nfn main() { println(f\"{unsafe { answer() }}\"); }",
        );
        let preamble = format!(
            "gcc() {{ command {prefix}gcc -O1 -w \"$@\"; }}
            ar() {{ command {prefix}ar \"$@\"; }}
            emit() {{ osier emit {target} \"$@\"; }}
            run() {{ {emulator} \"$@\"; }}
            link() {{ osier build answer.osr {target} $(printf -- '--link %s ' \"$@\") 2>&1; }}\n"
        );
        Processor {
            tree,
            preamble,
            is_native: prefix.is_empty(),
        }
    }

    #[track_caller]
    fn shell(&self, script: &str) -> String {
        self.tree.shell("", &format!("{}{script}", self.preamble))
    }

    /// What the program prints, or why it is not linked.
    #[track_caller]
    fn answer(&self, text: &str, flags: &str, links: &str) -> String {
        self.tree.write("user.c", text);
        let script =
            format!("gcc -c {flags} user.c; if link user.o {links}; then run ./answer; fi");
        self.shell(&script)
    }
}

#[test]
fn what_a_compiler_calls_unasked_is_there() {
    let wide = "volatile __int128 a = (__int128)1 << 100, b = (__int128)1 << 98; int count;
        int answer(void) { __atomic_fetch_add(&count, 10, __ATOMIC_SEQ_CST); return a / b + count; }";
    let unwinding = "#include <pthread.h>
        static int cleaned; static void clean(int *n) { cleaned = *n; }
        static void *work(void *p) { int n __attribute__((cleanup(clean))) = 7; pthread_exit(0); }
        int answer(void) { pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0); return cleaned; }";
    for each in Processor::each() {
        for links in ["", "c", "gcc_s"] {
            assert_eq!("14\n", each.answer(wide, "", links));
        }
        assert_eq!("7\n", each.answer(unwinding, "-fexceptions", "c"));
        each.answer(wide, "", "c");
        assert!(!each.shell("readelf -d answer").contains("gcc_s"));
    }
}

#[test]
fn every_model_of_code_and_of_thread_local_data() {
    let text = "extern __thread int theirs; __thread int own = 20; static __thread int a, b[9];
        int common; extern int absent(void) __attribute__((weak)); int bump(void);
        int answer(void) { a += bump(); b[a] += 300; return theirs + own + b[1] + common + !!absent; }";
    for each in Processor::each() {
        each.tree.write(
            "lib.c",
            "__thread int theirs = 4000; int bump(void) { theirs++; return 1; }",
        );
        each.shell("gcc -shared -fPIC lib.c -o lib.so");
        let particular: &[&str] = match each.is_native {
            true => &[
                "-fPIC -mtls-dialect=gnu2",
                "-mcmodel=large -fPIE",
                "-mcmodel=medium -mlarge-data-threshold=1 -fcommon",
            ],
            false => &[
                "-fPIC -mtls-dialect=trad",
                "-fpic",
                "-mcmodel=tiny",
                "-mtls-size=32",
            ],
        };
        for flags in ["-fPIE -fcommon", "-fPIC", "-fPIC -ftls-model=initial-exec"]
            .iter()
            .chain(particular)
        {
            assert_eq!("4321\n", each.answer(text, flags, "lib.so"), "{flags}");
        }
    }
}

#[test]
fn a_function_has_one_address_however_it_is_reached() {
    let chosen = "static int seven(void) { return 7; } static void *choose(void) { return seven; }
        int chosen(void) __attribute__((ifunc(\"choose\"))); int (*volatile kept)(void) = chosen;
        int answer(void) { return chosen() + kept() * 10 + (kept == chosen) * 100; }";
    let imported = "#include <stdlib.h>\n#include <dlfcn.h>
        int (*volatile kept)(const char *) = atoi;
        int answer(void) { return kept(\"5\") + (kept == atoi) * 10 + (dlsym(0, \"atoi\") == atoi) * 100; }";
    for each in Processor::each() {
        assert_eq!("177\n", each.answer(chosen, "", "c"));
        assert!(
            each.answer(chosen, "", "")
                .contains("an indirect function, which needs")
        );
        let flags = if each.is_native { "" } else { "-fno-pie" };
        assert_eq!("115\n", each.answer(imported, flags, "c"));
    }
}

#[test]
fn constructors_of_either_age_run_in_order() {
    let text = "static int order;
        #define STEP(n) static void step##n(void) { order = order * 10 + n; }
        #define LIST(name, where) static void (*name[])(void) __attribute__((used, aligned(8), section(where)))
        STEP(1) STEP(2) STEP(3) STEP(4) STEP(5)
        LIST(old, \".ctors\") = { step5, step4 };
        LIST(late, \".init_array.00300\") = { step3 };
        LIST(middle, \".ctors.65335\") = { step2 };
        LIST(early, \".init_array.00101\") = { step1 };
        extern char etext, edata, end; static char zeros[9];
        int answer(void) { return (char *)step1 < &etext && &edata <= zeros && zeros < &end ? order : 0; }";
    for each in Processor::each() {
        assert_eq!("12345\n", each.answer(text, "", ""));
    }
}

#[test]
fn an_archive_may_be_thin_and_may_serve_a_shared_library() {
    let helper = "int newest(void) { return 9; } __asm__(\".symver newest, helper@@V2\");";
    let user = "int library(void); int answer(void) { return library(); }";
    for each in Processor::each() {
        each.tree.write("parts/helper.c", helper);
        each.tree.write(
            "lib.c",
            "int helper(void); int library(void) { return helper(); }",
        );
        each.shell(
            "gcc -shared -fPIC lib.c -o lib.so; cd parts; gcc -c helper.c; ar rcT thin.a helper.o",
        );
        assert_eq!("9\n", each.answer(user, "", "lib.so parts/thin.a"));
        let errors = each.answer(user, "", "lib.so");
        assert_eq!("error: `helper` is not defined: lib.so uses it\n", errors);
        each.shell("rm parts/helper.o");
        assert!(
            each.answer(user, "", "lib.so parts/thin.a")
                .contains("parts/helper.o")
        );
    }
}

#[test]
fn an_object_that_would_run_its_stack_is_refused() {
    for each in Processor::each() {
        let errors = each.answer("int answer(void) { return 1; }", "-Wa,--execstack", "");
        assert!(
            errors.contains("user.o: it needs an executable stack"),
            "{errors}"
        );
    }
}

#[test]
fn a_library_sees_the_environment_change_and_may_be_unloaded() {
    let library = "use std.{env, process, thread};
        @export fn count() -> int { thread.spawn(|| env.vars().len()).join() }
        @export fn show() { process.Command.new(\"printenv\").status().ok(); }";
    let host = "#include <dlfcn.h>\n#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>
        int main(void) {
            pthread_key_t first, last; pthread_key_create(&first, 0);
            for (int round = 0; round < 20; round++) dlclose(dlopen(\"./library.so\", RTLD_NOW));
            pthread_key_create(&last, 0);
            void *library = dlopen(\"./library.so\", RTLD_NOW);
            long (*count)(void) = dlsym(library, \"count\"); void (*show)(void) = dlsym(library, \"show\");
            clearenv(); show(); printf(\"%d %ld \", last - first, count());
            setenv(\"LATE\", \"yes\", 1); printf(\"%ld \", count()); show();
            dlclose(library);
            puts(dlopen(\"./library.so\", RTLD_NOW | RTLD_NOLOAD) ? \"kept for its threads\" : \"gone\");
        }";
    for each in Processor::each() {
        each.tree
            .write("library.osr", library)
            .write("host.c", host);
        let printed = each.shell(
            "emit obj library.osr; gcc -shared library.o -o library.so; gcc host.c; run ./a.out",
        );
        assert_eq!("1 0 1 LATE=yes\nkept for its threads\n", printed);
    }
}

#[test]
fn an_export_may_have_a_name_that_cpp_or_a_macro_has_taken() {
    if !is_installed("clang") {
        return;
    }
    let Some(each) = Processor::each().into_iter().next() else {
        return;
    };
    each.tree
        .write("names.osr", "@export fn new() -> i32 { 1 } @export fn new_() -> i32 { 20 } @export fn linux() -> i32 { 30 }")
        .write("user.c", "#include \"names.h\"\nint main(void) { return new() + new_() + linux_() != 51; }")
        .write("user.cc", "#include \"names.h\"\nint main() { return new__() + new_() + linux_() != 51; }");
    let users =
        "for user in user.c user.cc; do clang -Wall -Werror $user libnames.a; ./a.out; done";
    each.shell(&format!(
        "emit lib names.osr; {users}; osier lower names.osr -o names.ir; emit lib names.ir; {users}"
    ));
    // An archive holds no time, owner or mode of this machine's.
    let listing = each.shell("TZ=UTC LC_ALL=C ar tv libnames.a");
    assert!(
        listing.starts_with("rw-r--r-- 0/0 ") && listing.contains(" 1970 "),
        "{listing}"
    );
}

#[test]
fn a_call_from_c_keeps_its_registers_and_the_stack_aligned() {
    let each_of = |count, text: &str| {
        String::from_iter((0..count).map(|n: usize| {
            text.replace('#', &n.to_string())
                .replace('@', &((n + 1) % count).to_string())
        }))
    };
    let library = format!(
        "@export fn churn(n: int, back: extern \"c\" fn() -> f64) -> f64 {{
            {} for _ in 0..n {{ {} }}
            let first = unsafe {{ back() }};
            first {}
        }}",
        each_of(30, "let (mut x#, mut i#) = (#.0, #);"),
        each_of(30, "x# += x@ * 0.5; i# = i# *% 3 +% i@;"),
        each_of(30, " + x# + i# as f64"),
    );
    let user = format!(
        "#include \"churn.h\"
        static long wrong; volatile double one = 1; volatile long unit = 1;
        static double back(void) {{ wrong = (long)__builtin_frame_address(0) & 15; return 1; }}
        int main(void) {{ {} churn(5, back); return wrong {}; }}",
        each_of(10, "double d# = one + #; long l# = unit + #;"),
        each_of(10, " || d# != 1 + # || l# != 1 + #"),
    );
    for each in Processor::each() {
        each.tree
            .write("churn.osr", &library)
            .write("user.c", &user);
        for mode in ["", "--release"] {
            each.shell(&format!(
                "emit obj churn.osr {mode}; gcc -O2 user.c churn.o; run ./a.out"
            ));
        }
    }
}
