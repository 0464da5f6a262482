//! The seed: compiles the core subset of Osier, which is enough to build the real compiler.

mod check;
mod ir;
mod lower;
mod source;
mod syntax;

use source::stop;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io, io::Write};

const USAGE: &str = "usage: osier-seed build FILE [-o OUT] [--cc CC] [--std DIR]
       osier-seed interpret FILE [--std DIR] [-- ARGS]
       osier-seed emit c|ir FILE [-o OUT] [--std DIR]";

fn usage() -> ! {
    eprintln!("{USAGE}");
    std::process::exit(2)
}

fn build(c: String, cc: &OsStr, output: &Path) -> io::Result<()> {
    let mut cc = Command::new(cc);
    cc.args(["-std=c11", "-w", "-xc", "-", "-lm", "-o"]);
    let mut child = cc.arg(output).stdin(Stdio::piped()).spawn()?;
    let written = child.stdin.take().expect("piped").write_all(c.as_bytes());
    match child.wait()? {
        status if status.success() => written,
        status => Err(io::Error::other(status.to_string())),
    }
}

fn run() {
    let mut std = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("stdlib");
    let (mut words, mut output, mut cc) = (Vec::new(), None, OsString::from("cc"));
    let mut args = std::env::args_os().skip(1);
    while let Some(arg) = args.next().filter(|arg| arg != "--") {
        let mut value = || args.next().unwrap_or_else(|| usage());
        match arg.to_str() {
            Some("-o") => output = Some(PathBuf::from(value())),
            Some("--cc") => cc = value(),
            Some("--std") => std = value().into(),
            Some(flag) if flag.starts_with('-') => usage(),
            _ => words.push(arg),
        }
    }
    let file = PathBuf::from(words.pop().unwrap_or_else(|| usage()));
    let compile = || ir::verify::verify(lower::lower(check::load(&file, &std)));
    let command = words.join(" ".as_ref());
    let text = match command.to_str() {
        Some("build" | "emit c") => ir::c::emit(&compile()),
        Some("emit ir") => ir::print::print(&compile()),
        Some("interpret") => {
            let arguments = std::iter::once(file.clone().into()).chain(args);
            return ir::interpret::run(&compile(), arguments.collect());
        }
        _ => usage(),
    };
    let named = file.file_stem().filter(|_| command == "build");
    let Some(output) = output.or(named.map(PathBuf::from)) else {
        let written = io::stdout().write_all(text.as_bytes());
        return written.unwrap_or_else(|error| stop(error));
    };
    let shown = output.display();
    if source::is_input(&output) {
        stop(format!("the output, {shown}, is one of the sources"));
    } else if command == "build" {
        build(text, &cc, &output).unwrap_or_else(|why| stop(format!("{cc:?} failed: {why}")));
    } else if let Err(error) = fs::write(&output, text) {
        stop(format!("cannot write {shown}: {error}"));
    }
}

fn main() {
    // Lowering recurses as deeply as the source nests.
    let worker = std::thread::Builder::new().stack_size(source::STACK_BYTES);
    if worker.spawn(run).expect("a thread starts").join().is_err() {
        std::process::exit(101);
    }
}
