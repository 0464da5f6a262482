//! The commands among odd paths, odd files and outputs that are in use or full.

use osier_tests::{Outcome, command, compiler, osier, scratch, succeed};
use pretty_assertions::assert_eq;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, symlink};
use std::process::Stdio;

const HELLO: &str = "fn main() { println(\"hello\"); }\n";

fn folder_with(main: &str) -> tempfile::TempDir {
    osier_tests::folder_with(&[("main.osr", main)])
}

#[test]
fn a_path_is_bytes_and_changes_nothing_that_is_built() {
    let names: [&[u8]; 4] = [b"plain", b"two words", "é $(x) 'a\"".as_bytes(), b"caf\xe9"];
    let outer = scratch();
    let built = names.map(|name| {
        let folder = outer.path().join(OsStr::from_bytes(name));
        let (main, output) = (
            folder.join("main.osr"),
            folder.join(OsStr::from_bytes(name)),
        );
        fs::create_dir(&folder).unwrap();
        fs::write(&main, "use words;\nfn main( ) { words.greet(); }\n").unwrap();
        fs::write(
            folder.join("words.osr"),
            HELLO.replace("fn main", "pub fn greet"),
        )
        .unwrap();
        succeed(command(osier()).arg("fmt").arg(&folder));
        assert!(fs::read_to_string(&main).unwrap().contains("main()"));
        for verb in ["run", "interpret"] {
            assert_eq!("hello\n", succeed(command(osier()).arg(verb).arg(&main)));
        }
        succeed(
            command(osier())
                .arg("build")
                .arg(&main)
                .arg("-o")
                .arg(&output),
        );
        assert_eq!("hello\n", succeed(&mut command(&output)));
        fs::read(output).unwrap()
    });
    assert!(built.iter().all(|bytes| *bytes == built[0]));
}

#[test]
fn every_command_takes_a_mark_a_shebang_tabs_and_crlf() {
    let plain =
        "\n/// Greets.\npub fn main() {\n    print(\"a\nb\");\n}\ntest \"t\" {\n    main();\n}\n";
    let saved = format!(
        "\u{feff}#!/usr/bin/env osier{}",
        plain.replace('\n', "\r\n")
    );
    let folders = [plain, &saved.replace("    ", "\t   ")].map(folder_with);
    for verb in [
        "check",
        "run",
        "interpret",
        "test",
        "effects",
        "lower",
        "emit ast",
        "emit c",
    ] {
        let line = format!("{verb} main.osr");
        let [plain, saved] = [0, 1].map(|n| succeed(&mut compiler(folders[n].path(), &line)));
        assert_eq!(plain, saved, "{verb}");
    }
}

#[test]
fn a_build_replaces_a_running_program_follows_a_link_and_spares_a_device() {
    let waits = "use std.io;\nfn main() { println(\"up\"); io.flush(); io.read_to_string(io.stdin()).ok(); }";
    let folder = folder_with(waits);
    let path = |name| folder.path().join(name);
    succeed(&mut compiler(folder.path(), "build main.osr -o real"));
    let mut running = command(path("real"));
    let mut running = running
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    running
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 3])
        .unwrap();

    fs::write(path("main.osr"), HELLO).unwrap();
    symlink("real", path("link")).unwrap();
    succeed(&mut compiler(folder.path(), "build main.osr -o link"));
    assert!(path("link").is_symlink());
    assert_eq!("hello\n", succeed(&mut command(path("real"))));
    assert!(running.wait().unwrap().success());

    succeed(command("mkfifo").arg(path("pipe")));
    let reader = command("cat")
        .arg(path("pipe"))
        .stdout(File::create(path("copy")).unwrap())
        .spawn();
    succeed(&mut compiler(folder.path(), "build main.osr -o pipe"));
    assert!(path("pipe").metadata().unwrap().file_type().is_fifo());
    assert!(reader.unwrap().wait().unwrap().success());
    assert!(fs::read(path("copy")).unwrap() == fs::read(path("real")).unwrap());
}

#[test]
fn an_output_that_is_a_stream_keeps_what_the_stream_has() {
    let folder = folder_with(HELLO);
    let script = "echo first > log; \"$0\" lower main.osr -o /dev/stdout >> log; head -c 14 log";
    let mut shell = command("sh");
    shell
        .args(["-ec", script])
        .arg(osier())
        .current_dir(&folder);
    assert_eq!("first\nosier-ir", succeed(&mut shell));
}

#[test]
fn running_out_of_room_is_an_error_and_keeps_the_old_file() {
    let untidy = format!("fn main( ) {{ {} }}", "println(\"hello\");".repeat(500));
    let folder = folder_with(&untidy);
    fs::write(folder.path().join("out"), "old").unwrap();
    for line in [
        "fmt main.osr",
        "build main.osr -o out",
        "lower main.osr -o out",
        "lower main.osr > text",
    ] {
        let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" {line}");
        let mut shell = command("sh");
        let outcome = Outcome::of(
            shell
                .args(["-c", &script])
                .arg(osier())
                .current_dir(&folder),
        );
        assert!(
            outcome.status != Some(0) && outcome.stderr.contains("cannot write"),
            "{line}: {outcome:?}"
        );
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(
            (read("main.osr"), read("out")),
            (untidy.clone(), "old".into())
        );
    }
    assert_eq!(3, fs::read_dir(&folder).unwrap().count());
}
