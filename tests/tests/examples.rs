//! The programs in `examples/`, used as people would.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use osier_tests::{Outcome, command, root, scratch, shared_program, succeed};

fn with_input(program: &Path, args: &[&str], input: &str) -> Outcome {
    let folder = scratch();
    let file = folder.path().join("input");
    fs::write(&file, input).unwrap();
    Outcome::of(command(program).args(args).stdin(File::open(file).unwrap()))
}

#[test]
fn grep_searches_a_tree() {
    let (program, folder) = (shared_program("examples/grep.osr", &[]), scratch());
    let tree = folder.path().join("tree");
    fs::create_dir_all(tree.join("sub folder")).unwrap();
    fs::write(tree.join("a.txt"), "\u{feff}Willow\r\nash\r\n").unwrap();
    fs::write(tree.join("binary"), b"\0\xff willow\n").unwrap();
    fs::write(tree.join("sub folder/é"), "oak\nwillow").unwrap();
    symlink("..", tree.join("sub folder/circle")).unwrap();
    let grep = |args: &[&str]| Outcome::of(command(&program).current_dir(&folder).args(args));

    assert_eq!(
        grep(&["-n", "-i", "willow$", "tree"])
            .expect_status(0)
            .stdout,
        "tree/a.txt:1:\u{feff}Willow\r\ntree/binary: a binary file matches\ntree/sub folder/é:2:willow\n"
    );
    assert_eq!(grep(&["-l", "^W", "tree"]).stdout, "tree/a.txt\n");
    assert_eq!(grep(&["-v", "^W", "tree/a.txt"]).stdout, "ash\r\n");
    grep(&["elm", "tree"]).expect_status(1);
    grep(&["(", "tree"]).expect_status(2);
    let partly = grep(&["oak", "absent", "tree"]).expect_status(2);
    assert!(partly.stderr.contains("absent") && partly.stdout.contains("oak"));
    assert_eq!(with_input(&program, &["b+"], "a\nbb\n").stdout, "bb\n");
}

#[test]
fn json_is_formatted() {
    let program = shared_program("examples/json_format.osr", &[]);
    let text = r#"{"b": [18446744073709551615, {"z": null, "y": []}], "a": "\u00e9\n"}"#;
    let expected: serde_json::Value = serde_json::from_str(text).unwrap();
    let format = |args: &[&str]| with_input(&program, args, text).expect_status(0).stdout;
    assert_eq!(format(&["--sort-keys"]), format!("{expected:#}\n"));
    assert_eq!(format(&["-c", "-s"]), format!("{expected}\n"));
    assert!(format(&["-c"]).starts_with(r#"{"b":["#));
    let refusal = with_input(&program, &[], "{\n  \"a\": [1,]\n}").expect_status(1);
    assert!(refusal.stdout.is_empty() && refusal.stderr.contains("line 2"));
}

#[test]
fn lisp_runs_programs() {
    let program = shared_program("examples/lisp.osr", &[]);
    assert_eq!(
        succeed(command(&program).arg(root().join("examples/primes.lisp"))),
        "primes: (2 3 5 7 11 13 17 19 23 29 31 37 41 43 47)\n"
    );
    let session = "
        (define (counter) (let ((n 0)) (lambda () (set! n (+ n 1)) n)))
        (define next (counter)) (next) (next)
        (define (build n all) (if (= n 0) all (build (- n 1) (cons n all))))
        (car (build 100000 '())) (cons \"a\" (- 2))";
    let outcome = with_input(&program, &[], session).expect_status(0);
    assert_eq!(outcome.stdout, "1\n2\n1\n(\"a\" . -2)\n");
    for (text, message) in [
        ("\n(car 1)", "line 2: `car` cannot take (1)"),
        ("(quotient 1 0)", "has no result"),
        ("(f", "ends in the middle"),
        ("(define (f) (+ 1 (f))) (f)", "calls may nest"),
        (&"(".repeat(100_000), "lists may nest"),
    ] {
        let stderr = with_input(&program, &[], text).expect_status(1).stderr;
        assert!(stderr.contains(message), "{stderr}");
    }
}

struct Server {
    child: Child,
    address: String,
}

impl Server {
    /// With the limit on open files that most systems give.
    fn start(folder: &Path) -> Server {
        static PROGRAM: LazyLock<PathBuf> =
            LazyLock::new(|| shared_program("examples/serve.osr", &[]));
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -Sn 1024; exec \"$0\" -a 127.0.0.1:0 \"$1\""]);
        shell.arg(&*PROGRAM).arg(folder).stdout(Stdio::piped());
        let (mut child, mut line) = (shell.spawn().unwrap(), String::new());
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut line).unwrap();
        let address = line.rsplit("http://").next().unwrap();
        let address = address.trim_end_matches(['/', '\n']).to_string();
        Server { child, address }
    }

    fn ask(&self, request: &str) -> String {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.1\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn the_file_server_stays_inside_its_folder() {
    let folder = scratch();
    let site = folder.path().join("site");
    fs::create_dir_all(site.join("a b")).unwrap();
    fs::create_dir(folder.path().join("site-private")).unwrap();
    for secret in ["outside", "site-private/key", "site/.hidden"] {
        fs::write(folder.path().join(secret), "secret").unwrap();
    }
    let long = "0123456789".repeat(300_000);
    fs::write(site.join("a b/index.html"), "inside").unwrap();
    fs::write(site.join("<i>.txt"), &long).unwrap();
    for (target, link) in [
        ("../outside", "escape"),
        ("../site-private", "neighbour"),
        (".hidden", "revealed"),
        ("a b", "alias"),
    ] {
        symlink(target, site.join(link)).unwrap();
    }
    let server = Server::start(&site);

    assert!(server.ask("GET /a%20b/").ends_with("\r\n\r\ninside"));
    assert!(server.ask("GET /alias/index.html?x").ends_with("inside"));
    assert!(server.ask("GET //a%20b").contains("Location: /a%20b/\r\n"));
    assert!(server.ask("GET /%3Ci%3E.txt").ends_with(&long));
    let head = server.ask("HEAD /%3Ci%3E.txt");
    assert!(head.ends_with("Content-Length: 3000000\r\n\r\n"));
    let listing = server.ask("GET /");
    assert!(listing.contains("<a href=\"%3Ci%3E.txt\">&lt;i>.txt</a>"));
    assert_eq!(listing.matches("<li>").count(), 3, "{listing}");
    assert!(server.ask("DELETE /").starts_with("HTTP/1.1 405"));
    assert!(server.ask("GET /%zz").starts_with("HTTP/1.1 400"));
    let absolute = format!("/{}/outside", folder.path().display());
    for path in [
        "/../outside",
        "/%2e%2e/outside",
        "/a%20b/..%2f..%2foutside",
        "../outside",
        &absolute,
        "/escape",
        "/neighbour/key",
        "/.hidden",
        "/revealed",
        "/a%00",
        "/absent",
    ] {
        let reply = server.ask(&format!("GET {path}"));
        assert!(reply.starts_with("HTTP/1.1 404"), "{path}: {reply}");
    }
}

#[test]
fn the_file_server_holds_a_thousand_connections_in_steady_memory() {
    let folder = scratch();
    let file = folder.path().join("page");
    fs::write(&file, "0123456789".repeat(2_000)).unwrap();
    let (server, mut load) = (Server::start(folder.path()), command("sh"));
    load.args(["-c", "ulimit -n 2100 && exec \"$@\"", "sh"]);
    load.arg(shared_program("tests/drivers/std/load.osr", &[]));
    load.args([&server.address, &server.child.id().to_string()]);
    load.arg(&file).args(["1000", "5"]);
    // The second run meets whatever the first one's connections left behind.
    let report = succeed(&mut load) + &succeed(&mut load);
    let kilobytes: Vec<u32> = report.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(kilobytes.len(), 10);
    let most = (kilobytes[1] * 5 / 4).min(64_000);
    assert!(kilobytes.iter().all(|size| *size < most), "{kilobytes:?}");
}
