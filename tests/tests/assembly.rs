//! `osier emit asm` shows the instructions that `osier build` writes, as objdump reads them.

use osier_tests::{command, is_installed, osier, root, scratch, succeed};
use pretty_assertions::assert_eq;
use std::collections::HashMap;
use std::fs;

/// Each instruction's offset in its function, and its text.
type Listing = Vec<(u64, String)>;

fn hexadecimal(text: &str) -> u64 {
    u64::from_str_radix(text.trim(), 16).unwrap()
}

fn squeezed(text: &str) -> String {
    text.replace(' ', "").to_lowercase()
}

fn own_listings(text: &str) -> Vec<(String, Listing)> {
    let listing = |function: &str| {
        let (name, body) = function.split_once(":\n").unwrap();
        let rows = body.lines().filter(|line| !line.starts_with(';'));
        let rows = rows.map(|line| line.trim_start().split_once("  ").unwrap());
        let rows = rows.map(|(offset, text)| (hexadecimal(offset), squeezed(text)));
        (name.to_string(), rows.collect())
    };
    text.split_terminator("\n\n").map(listing).collect()
}

/// One of objdump's instructions, in the spelling of `emit asm`, which gives a place in the same
/// function by its offset.
fn respelt(text: &str, is_local: bool, start: u64) -> String {
    let place = |target: &str| {
        let (address, symbol) = target.trim().split_once(' ').unwrap();
        if is_local {
            format!(".{:x}", hexadecimal(address) - start)
        } else {
            symbol.to_string()
        }
    };
    let (mnemonic, rest) = text.split_once(' ').unwrap_or((text, ""));
    squeezed(&if mnemonic == "rex" {
        respelt(rest.trim(), is_local, start)
    } else if mnemonic == "rep" {
        format!("rep {}b", &rest[..4])
    } else if let Some((before, after)) = text.split_once("[rip") {
        let (others, target) = after.split_once(']').unwrap().1.split_once('#').unwrap();
        format!("{before}[{}]{others}", place(target))
    } else if rest.contains('<') {
        format!("{mnemonic} {}", place(rest))
    } else {
        text.to_string()
    })
}

fn objdump_listings(text: &str) -> HashMap<String, Vec<Listing>> {
    let mut listings: HashMap<_, Vec<_>> = HashMap::new();
    for function in text.split("\n\n") {
        let Some((heading, body)) = function.split_once(">:\n") else {
            continue;
        };
        let (start, name) = heading.split_once(" <").unwrap();
        let start = hexadecimal(start);
        let rows = body.lines().filter_map(|line| line.split_once(":\t"));
        let rows = rows.map(|(address, text)| (hexadecimal(address) - start, text.to_string()));
        let mut rows: Listing = rows.collect();
        rows.push((start, String::new()));
        listings.entry(name.to_string()).or_default().push(rows);
    }
    listings
}

/// Gives the number of instructions compared.
fn compare(program: &str, options: &str) -> usize {
    let (folder, source) = (scratch(), root().join(program));
    let run = |words: &str| {
        let words = format!("{words} {options}");
        let mut compiler = command(osier());
        compiler.args(words.split_whitespace()).arg(&source);
        succeed(compiler.current_dir(&folder))
    };
    run("build -o program");
    let mut objdump = command("objdump");
    objdump.args(["-dz", "-Mintel", "--no-show-raw-insn", "program"]);
    let theirs = objdump_listings(&succeed(objdump.current_dir(&folder)));
    let mut count = 0;
    for (name, ours) in own_listings(&run("emit asm")) {
        // The linker leaves out what nothing reaches, and a name may be shared.
        let Some([only]) = theirs.get(&name).map(Vec::as_slice) else {
            continue;
        };
        let ((start, _), rows) = only.split_last().unwrap();
        let ours = ours.iter().take_while(|row| !row.1.starts_with(".byte"));
        let mut last = "";
        for ((offset, text), (their_offset, their_text)) in ours.zip(rows) {
            (count, last) = (count + 1, text);
            let theirs = respelt(their_text.trim(), !text.contains('<'), *start);
            // The linker gives equal data one name.
            let unnamed = |text: &str| text.split("[<").next().unwrap().to_string();
            assert_eq!(
                (offset, unnamed(text)),
                (their_offset, unnamed(&theirs)),
                "{program} {options}: {name}"
            );
        }
        // An instruction that `emit asm` could not read would end the listing early.
        assert!(
            ["ret", "jmp", "call", "ud2"]
                .iter()
                .any(|end| last.starts_with(end)),
            "{program} {options}: {name} ends with {last}"
        );
    }
    count
}

#[test]
fn the_listing_is_what_objdump_reads() {
    if !is_installed("objdump") {
        return;
    }
    for program in [
        "examples/tape.osr",
        "tests/run/async/calls.osr",
        "tests/run/vectors/maps.osr",
        "tests/run/vectors/reductions.osr",
        "tests/run/vectors/searches.osr",
    ] {
        for options in ["", "--release", "--release --cpu x86-64-v3"] {
            assert!(compare(program, options) > 1000, "{program} {options}");
        }
    }
}

#[test]
fn source_lines_stand_above_their_code() {
    let folder = scratch();
    let source = "@cold\nfn mix(a: u64, b: u64) -> u64 {\n    let both = a *% b;\n    both ^ a\n}\n\
                  fn main() { println(f\"{mix(3, 5)} {mix(7, 9)}\"); }\n";
    fs::write(folder.path().join("main.osr"), source).unwrap();
    for options in [&[][..], &["--release"]] {
        let mut emit = command(osier());
        emit.args(["emit", "asm", "main.osr"]).args(options);
        let text = succeed(emit.current_dir(&folder));
        let body = text.split_once("main.mix:\n").unwrap().1;
        let find = |part: &str| body.find(part).unwrap();
        let order = [
            "; main.osr:3  let both = a *% b;",
            "imul",
            "; main.osr:4  both ^ a",
            "xor",
        ];
        assert!(order.map(find).is_sorted(), "{body}");
    }
}
