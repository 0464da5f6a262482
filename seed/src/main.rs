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

#[derive(Default)]
struct Options {
    words: Vec<OsString>,
    output: Option<PathBuf>,
    cc: Option<OsString>,
    std: Option<PathBuf>,
    arguments: Vec<OsString>,
}

fn usage() -> ! {
    eprintln!("{USAGE}");
    std::process::exit(2)
}

fn parse_options() -> Options {
    let (mut options, mut args) = (Options::default(), std::env::args_os().skip(1));
    while let Some(arg) = args.next() {
        let mut value = || args.next().unwrap_or_else(|| usage());
        match arg.to_str() {
            Some("-o") => options.output = Some(value().into()),
            Some("--cc") => options.cc = Some(value()),
            Some("--std") => options.std = Some(value().into()),
            Some("--") => options.arguments.extend(&mut args),
            Some(flag) if flag.starts_with('-') => usage(),
            _ => options.words.push(arg),
        }
    }
    options
}

fn compile(file: &Path, std: Option<PathBuf>) -> ir::verify::Verified {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("stdlib");
    let (world, main) = check::World::load(file, &std.unwrap_or(beside));
    let program = lower::lower(source::alloc(world), main);
    ir::verify::verify(program).unwrap_or_else(|fault| panic!("the seed wrote bad IR: {fault}"))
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

fn run(mut options: Options) {
    let file = PathBuf::from(options.words.pop().unwrap_or_else(|| usage()));
    let command = options.words.join(" ".as_ref());
    let text = match command.to_str() {
        Some("build" | "emit c") => ir::c::emit(&compile(&file, options.std)),
        Some("emit ir") => ir::print::print(&compile(&file, options.std)),
        Some("interpret") => {
            options.arguments.insert(0, file.clone().into());
            return ir::interpret::run(&compile(&file, options.std), options.arguments);
        }
        _ => usage(),
    };
    let named = file.file_stem().filter(|_| command == "build");
    let Some(output) = options.output.or(named.map(PathBuf::from)) else {
        let written = io::stdout().write_all(text.as_bytes());
        return written.unwrap_or_else(|error| stop(error));
    };
    let (cc, shown) = (options.cc.unwrap_or("cc".into()), output.display());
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
    let worker = std::thread::Builder::new().stack_size(256 << 20);
    let worker = worker.spawn(|| run(parse_options()));
    if worker.expect("a thread starts").join().is_err() {
        std::process::exit(101);
    }
}
