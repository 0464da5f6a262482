//! The seed: compiles the core subset of Osier, which is enough to build the real compiler.

mod check;
mod ir;
mod lower;
mod source;
mod syntax;

use source::stop;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io::Write};

const USAGE: &str = "usage: osier-seed build FILE [-o OUT] [--cc CC] [--std DIR]
       osier-seed interpret FILE [--std DIR] [-- ARGS]
       osier-seed emit c|ir FILE [-o OUT] [--std DIR]";

struct Options {
    words: Vec<OsString>,
    output: Option<PathBuf>,
    cc: OsString,
    std: PathBuf,
    arguments: Vec<OsString>,
}

fn usage() -> ! {
    eprintln!("{USAGE}");
    std::process::exit(2)
}

fn parse_options() -> Options {
    let std = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("stdlib");
    let mut options = Options {
        words: Vec::new(),
        output: None,
        cc: "cc".into(),
        std,
        arguments: Vec::new(),
    };
    let mut args = std::env::args_os().skip(1);
    while let Some(arg) = args.next() {
        let mut value = || args.next().unwrap_or_else(|| usage());
        match arg.to_str() {
            Some("-o") => options.output = Some(value().into()),
            Some("--cc") => options.cc = value(),
            Some("--std") => options.std = value().into(),
            Some("--") => options.arguments.extend(&mut args),
            Some(flag) if flag.starts_with('-') => usage(),
            _ => options.words.push(arg),
        }
    }
    options
}

fn compile(file: &Path, options: &Options) -> ir::verify::Verified {
    let (world, main) = check::World::load(file, &options.std);
    let program = lower::lower(source::alloc(world), main);
    ir::verify::verify(program).unwrap_or_else(|fault| panic!("the seed wrote bad IR: {fault}"))
}

fn build(c: String, output: &Path, options: &Options) -> std::io::Result<()> {
    let mut cc = Command::new(&options.cc);
    cc.args(["-std=c11", "-w", "-xc", "-", "-lm", "-o"])
        .arg(output);
    let mut child = cc.stdin(Stdio::piped()).spawn()?;
    child.stdin.take().expect("piped").write_all(c.as_bytes())?;
    let status = child.wait()?;
    if status.success() {
        Ok(())
    } else {
        Err(std::io::Error::other(status.to_string()))
    }
}

fn run(options: Options) {
    let Some((file, command)) = options.words.split_last() else {
        usage()
    };
    let (file, command) = (Path::new(file), command.join(" ".as_ref()));
    let named = || Path::new(file.file_stem().unwrap_or_default()).to_owned();
    let output = options
        .output
        .clone()
        .or_else(|| (command == "build").then(named));
    if output.as_ref().is_some_and(|output| {
        output.exists() && output.canonicalize().ok() == file.canonicalize().ok()
    }) {
        stop("the output would overwrite the source");
    }
    let text = match command.to_str() {
        Some("build" | "emit c") => ir::c::emit(&compile(file, &options)),
        Some("emit ir") => ir::print::print(&compile(file, &options)),
        Some("interpret") => {
            return ir::interpret::run(
                &compile(file, &options),
                [vec![file.into()], options.arguments].concat(),
            );
        }
        _ => usage(),
    };
    let outcome = match &output {
        Some(output) if command == "build" => build(text, output, &options)
            .map_err(|error| format!("`{}` failed: {error}", options.cc.display())),
        Some(output) => fs::write(output, text)
            .map_err(|error| format!("cannot write {}: {error}", output.display())),
        None => std::io::stdout()
            .write_all(text.as_bytes())
            .map_err(|error| error.to_string()),
    };
    outcome.unwrap_or_else(|message| stop(message));
}

fn main() {
    // Both lowering and the interpreter recurse as deeply as the program does.
    let worker = std::thread::Builder::new()
        .stack_size(1 << 30)
        .spawn(|| run(parse_options()));
    if worker.expect("a thread starts").join().is_err() {
        std::process::exit(101);
    }
}
