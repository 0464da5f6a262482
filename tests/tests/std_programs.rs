//! How programs end, and what they do with their streams and files.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use osier_tests::{Outcome, command, osier, root, scratch, shared_program, succeed};

static TASKS: LazyLock<PathBuf> =
    LazyLock::new(|| shared_program("tests/drivers/std/tasks.osr", &[]));

fn task(name: &str) -> Command {
    let mut task = command(&*TASKS);
    task.arg(name);
    task
}

#[track_caller]
fn panics_once(task: &mut Command, message: &str) {
    let stderr = Outcome::of(task).expect_status(101).stderr;
    assert!(
        stderr.starts_with(&format!("panic: {message}\n")),
        "{stderr}"
    );
    assert_eq!(stderr.matches("panic:").count(), 1, "{stderr}");
}

/// Each `test` block of a copy of `std` becomes a function, which one program calls.
#[test]
fn the_test_blocks_of_std_misuse_no_memory() {
    let folder = scratch();
    let std = folder.path().join("stdlib");
    succeed(command("cp").arg("-r").arg(root().join("stdlib")).arg(&std));
    let (mut modules, mut calls) = (BTreeSet::new(), Vec::new());
    let files = succeed(command("grep").args(["-rl", "^test \""]).current_dir(&std));
    for file in files.lines() {
        let module = file.split(['/', '.']).next().unwrap();
        let mut text = String::new();
        for line in fs::read_to_string(std.join(file)).unwrap().lines() {
            if line.starts_with("test \"") {
                text += &format!("pub fn test_{}() {{\n", calls.len());
                calls.push(format!("{module}.test_{}();", calls.len()));
            } else {
                text += &format!("{line}\n");
            }
        }
        fs::write(std.join(file), text).unwrap();
        modules.insert(format!("use std.{module};\n"));
    }
    let main = format!(
        "{}fn main() {{ {} }}",
        String::from_iter(modules),
        calls.concat()
    );
    fs::write(folder.path().join("main.osr"), main).unwrap();
    let words = ["interpret", "main.osr", "--check-memory", "--std", "stdlib"];
    succeed(command(osier()).current_dir(&folder).args(words));
}

#[test]
fn a_named_pipe_is_not_opened_to_be_listed() {
    let folder = scratch();
    let pipe = folder.path().join("pipe");
    succeed(command("mkfifo").arg(&pipe));
    let stderr = Outcome::of(task("list").arg(&pipe)).expect_status(1).stderr;
    assert!(stderr.contains("not a folder"), "{stderr}");
}

#[test]
fn a_server_passes_on_neither_its_files_nor_its_raised_limit() {
    let mut shell = command("sh");
    shell.args(["-c", "ulimit -Sn 200 && exec \"$0\" listen-and-run"]);
    succeed(shell.arg(&*TASKS));
}

#[test]
fn a_new_thread_may_use_every_processor() {
    succeed(&mut task("count-processors"));
}

#[test]
fn zeros_that_are_never_touched_take_no_memory() {
    let kilobytes: u64 = succeed(&mut task("sparse")).trim().parse().unwrap();
    assert!(kilobytes < 100_000, "{kilobytes}");
}

#[test]
fn a_thread_that_overflows_its_stack_says_so() {
    panics_once(&mut task("overflow"), "stack overflow");
    panics_once(&mut task("overflow-aloud"), "stack overflow");
}

#[test]
fn of_several_panics_one_is_reported() {
    panics_once(&mut task("two-panics"), "one of many");
    panics_once(&mut task("nested-panic"), "while describing the first");
}

#[test]
fn exhausted_memory_ends_with_a_message() {
    let mut limited = command("sh");
    limited.args(["-c", "ulimit -v 100000; exec \"$0\" exhaust"]);
    panics_once(limited.arg(&*TASKS), "out of memory");
}

#[test]
fn memory_freed_by_one_thread_serves_another() {
    let kilobytes: u32 = succeed(&mut task("hand-over")).trim().parse().unwrap();
    assert!(kilobytes < 20_000, "{kilobytes} KB");
}

#[test]
fn every_exit_flushes_and_a_failed_flush_is_an_error() {
    assert_eq!(
        Outcome::of(&mut task("exit")).expect_status(3).stdout,
        "unflushed"
    );
    for name in ["short", "exit", "endless"] {
        let full = File::create("/dev/full").unwrap();
        let outcome = Outcome::of(task(name).stdout(full)).expect_status(1);
        assert_eq!(outcome.stderr, "error: cannot write to standard output\n");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = task("endless")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), output.stderr),
        (Some(141), Vec::new())
    );
}

#[test]
fn a_stream_that_does_not_block_is_waited_for() {
    let folder = scratch();
    let (file, text) = (folder.path().join("long"), "0123456789".repeat(300_000));
    fs::write(&file, &text).unwrap();
    let (ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let mut child = task("cat")
        .arg(&file)
        .stdout(OwnedFd::from(theirs))
        .spawn()
        .unwrap();
    assert!(std::io::read_to_string(ours).unwrap() == text);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_write_that_signals_cut_short_goes_on() {
    let mut program = Command::new(&*TASKS);
    program.arg("write-through-signals").stdout(Stdio::piped());
    let mut child = program.stderr(Stdio::piped()).spawn().unwrap();
    child
        .stderr
        .as_mut()
        .unwrap()
        .read_exact(&mut [0; 6])
        .unwrap();
    let (mut pipe, mut text) = (child.stdout.take().unwrap(), vec![0; 2_000_000]);
    for piece in text.chunks_mut(200_000) {
        pipe.read_exact(piece).unwrap();
        succeed(command("sh").args(["-c", "kill -USR1 $0", &child.id().to_string()]));
    }
    pipe.read_to_end(&mut text).unwrap();
    assert!(text == "0123456789".repeat(300_000).as_bytes());
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_replacement_that_runs_out_of_room_keeps_the_old_file() {
    let folder = scratch();
    let (file, mut shell) = (folder.path().join("data"), command("sh"));
    fs::write(&file, "old").unwrap();
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 8; exec \"$0\" replace \"$1\"",
    ]);
    let outcome = Outcome::of(shell.arg(&*TASKS).arg(&file)).expect_status(1);
    let message = format!(
        "error: cannot write {}: the file is too large\n",
        file.display()
    );
    assert_eq!(outcome.stderr, message);
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_program_can_replace_its_own_running_file() {
    let folder = scratch();
    let program = folder.path().join("a program é");
    succeed(command("cp").arg(&*TASKS).arg(&program));
    succeed(command(&program).arg("replace").arg(&program));
    assert_eq!(fs::metadata(&program).unwrap().len(), 100_000);
}

#[test]
fn a_file_never_takes_the_place_of_a_closed_stream() {
    let folder = scratch();
    let (file, mut shell) = (folder.path().join("data"), command("sh"));
    shell.args(["-c", "exec \"$0\" keep-a-file \"$1\" 2>&-"]);
    succeed(shell.arg(&*TASKS).arg(&file));
    assert_eq!(fs::read_to_string(&file).unwrap(), "the data");
}

#[test]
fn the_server_holds_a_thousand_connections() {
    let mut shell = command("sh");
    shell.args(["-c", "ulimit -n 2100 && exec \"$0\" many-connections"]);
    succeed(shell.arg(&*TASKS));
}

#[test]
fn lines_are_read_as_people_save_them_from_any_path() {
    let folder = scratch();
    let file = folder.path().join(OsStr::from_bytes(b"a b \xc3\xa9 \xff"));
    let long = "é".repeat(50_000);
    fs::write(&file, format!("\u{feff}a\r\n\n{long}\nlast")).unwrap();
    let numbered = succeed(task("number").stdin(File::open(&file).unwrap()));
    assert_eq!(
        numbered,
        format!("0 \"a\"\n1 \"\"\n2 \"{long}\"\n3 \"last\"\n")
    );
    assert_eq!(
        succeed(task("cat").arg(&file)),
        fs::read_to_string(&file).unwrap()
    );

    fs::write(&file, b"\xff\n").unwrap();
    let outcome = Outcome::of(task("number").stdin(File::open(&file).unwrap())).expect_status(1);
    assert!(
        outcome
            .stderr
            .contains("from standard input: invalid UTF-8"),
        "{}",
        outcome.stderr
    );
}
