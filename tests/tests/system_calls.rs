//! `std.sys` against the kernel's own headers, and calls that fail in rare ways.

use osier_tests::{Outcome, Tree, aarch64, is_installed, root};
use pretty_assertions::assert_eq;
use std::fs;

/// What C says that each constant of `kernel.osr` is.
const KERNEL: [(&str, &str); 5] = [
    ("ONLY_FOLDER", "O_DIRECTORY"),
    ("NO_LINK", "O_NOFOLLOW"),
    ("MODE_WORD", "offsetof(struct stat, st_mode) / 8"),
    ("OWNER_SHIFT", "(offsetof(struct stat, st_uid) - 24) * 8"),
    (
        "STACK_POINTER_WORD",
        "offsetof(ucontext_t, STACK_POINTER) / 8",
    ),
];

fn constants(processor: &str, file: &str) -> Vec<(String, i64)> {
    let text = fs::read_to_string(root().join(format!("stdlib/sys/{processor}/{file}.osr")));
    let constant = |line: &str| {
        let (name, value) = line.split_once("const ")?.1.split_once(": int = ")?;
        let digits = value.trim_end_matches(';').replace('_', "");
        let (digits, radix) = digits
            .strip_prefix("0o")
            .map_or((&*digits, 10), |octal| (octal, 8));
        Some((name.to_owned(), i64::from_str_radix(digits, radix).unwrap()))
    };
    text.unwrap().lines().filter_map(constant).collect()
}

#[test]
fn numbers_and_layouts_are_the_kernels() {
    for (processor, gcc, stack_pointer) in [
        ("x64", "gcc", "gregs[REG_RSP]"),
        ("arm64", aarch64::GCC, "sp"),
    ] {
        if !is_installed(gcc) {
            continue;
        }
        let headers = "fcntl stddef sys/stat sys/syscall ucontext".split(' ');
        let mut text = String::from_iter(headers.map(|name| format!("#include <{name}.h>\n")));
        text += &format!("#define STACK_POINTER uc_mcontext.{stack_pointer}\n");
        text += "#define SYS_sigaction SYS_rt_sigaction\n#define SYS_fstatat SYS_newfstatat\n";
        let calls = constants(processor, "calls").into_iter();
        let mut facts =
            Vec::from_iter(calls.map(|(name, n)| (format!("SYS_{}", name.to_lowercase()), n)));
        let kernel = constants(processor, "kernel");
        for (name, meaning) in KERNEL {
            facts.push((
                meaning.into(),
                kernel.iter().find(|each| each.0 == name).unwrap().1,
            ));
        }
        assert!(facts.len() > 60);
        for (meaning, value) in facts {
            text += &format!("_Static_assert({meaning} == {value}, \"\");\n");
        }
        let script = format!("{gcc} -D_GNU_SOURCE -fsyntax-only facts.c");
        Tree::new().write("facts.c", &text).shell("", &script);
    }
}

/// Replaces `file` under strace with these options, and gives the outcome and the folder.
fn replace_while(options: &str) -> Option<(Outcome, Tree)> {
    let program = "use std.fs;
        fn main() -> Result[()] {
            let text = fs.read_to_string(\"file\")?.replace(\"old\", \"new\");
            fs.replace(\"file\", 0o644, |file| file.write_str(&text))
        }";
    is_installed("strace").then(|| {
        let tree = Tree::new();
        tree.write("main.osr", program).write("file", "old");
        tree.prints("", "build main.osr");
        let mut strace = tree.command("", "strace");
        strace
            .args(["-o", "log"])
            .args(options.split(' '))
            .arg("./main");
        (Outcome::of(&mut strace), tree)
    })
}

#[test]
fn a_replacement_reaches_the_disk_before_it_takes_the_name() {
    let Some((_, tree)) = replace_while("-e write,fsync,renameat") else {
        return;
    };
    let log = tree.read("log");
    let calls = Vec::from_iter(log.lines().filter_map(|line| Some(line.split_once('(')?.0)));
    assert_eq!(calls, ["write", "fsync", "renameat"]);
}

#[test]
fn a_call_is_repeated_if_it_is_interrupted_and_not_if_it_fails() {
    for (injected, status, contents) in [
        ("openat,read,write,fsync:error=EINTR:when=1", 0, "new"),
        // Some file systems have no such call.
        ("fsync:error=EINVAL", 0, "new"),
        ("fsync:error=EIO", 1, "old"),
        ("write:retval=0:when=1", 1, "old"),
    ] {
        let Some((outcome, tree)) = replace_while(&format!("-e inject={injected}")) else {
            return;
        };
        outcome.expect_status(status);
        assert_eq!(contents, tree.read("file"), "{injected}");
        assert!(!tree.shell("", "ls -A").contains(".osier"));
    }
}

#[test]
fn a_program_that_is_found_and_cannot_start_ends_the_search() {
    let tree = Tree::new();
    let program = "use std.process.Command;
        fn main() -> Result[()] { Command.new(\"tool\").status().map(|_| ()) }";
    tree.write("main.osr", program)
        .write("forbidden/tool", "#!/bin/sh\necho forbidden")
        .write("broken/tool", "echo broken")
        .write("later/tool", "#!/bin/sh\necho later");
    tree.shell("", "osier build main.osr; chmod +x broken/tool later/tool");
    let with = |folders: &str| tree.shell("", &format!("PATH={folders} ./main 2>&1 || true"));
    assert_eq!("later\n", with("absent:main:forbidden:later"));
    let printed = with("forbidden:broken:later");
    assert!(printed.starts_with("error: "), "{printed}");
}

#[test]
fn a_listener_passes_over_a_connection_that_the_network_has_lost() {
    if !is_installed("strace") {
        return;
    }
    let program = "use std.net.{TcpListener, TcpStream};
        fn main() -> Result[()] {
            let listener = TcpListener.bind(\"127.0.0.1:0\")?;
            let _client = TcpStream.connect(f\"{listener.local_addr()?}\")?;
            listener.accept().map(|_| ())
        }";
    let tree = Tree::new();
    tree.write("main.osr", program).prints("", "build main.osr");
    for (error, status) in [
        ("ECONNABORTED", 0),
        ("EPROTO", 0),
        ("ENETUNREACH", 0),
        ("EMFILE", 1),
    ] {
        let mut strace = tree.command("", "strace");
        let injection = format!("inject=accept4:error={error}:when=1");
        Outcome::of(strace.args(["-o", "log", "-e", &injection, "./main"])).expect_status(status);
    }
}
