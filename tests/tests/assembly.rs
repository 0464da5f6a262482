//! `osier emit asm` shows the instructions that `osier build` writes, as objdump reads them;
//! and release code has the shapes that docs/architecture.md promises.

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

/// The release code of the function `subject`, with one space between words.
fn release_code(subject: &str, call: &str) -> Vec<String> {
    let folder = scratch();
    let source = format!(
        "use std.env;\n@cold\nfn slow(n: int) -> int {{ println(f\"{{n}}\"); n }}\n@cold\n{subject}\n\
         fn main() {{ for n in 0..env.args().len() {{ slow({call} + {call}); }} }}\n"
    );
    fs::write(folder.path().join("main.osr"), source).unwrap();
    let words = ["emit", "asm", "main.osr", "--release", "--check-allocation"];
    let text = succeed(command(osier()).args(words).current_dir(&folder));
    let body = text.split_once("main.subject:\n").unwrap().1;
    let lines = body.lines().take_while(|line| !line.is_empty());
    let lines = lines.filter(|line| !line.starts_with(';'));
    let words = lines.map(|line| line.split_whitespace().skip(1).collect::<Vec<_>>());
    words.map(|words| words.join(" ")).collect()
}

/// The instructions before the first `ret`.
fn usual_path(code: &[String]) -> String {
    code[..code.iter().position(|line| line == "ret").unwrap()].join("; ")
}

#[test]
fn a_path_with_no_call_makes_no_frame() {
    let subject = "fn subject(n: int) -> int { if n > 9 { slow(n) + slow(n) + n } else { n + 1 } }";
    let code = release_code(subject, "subject(n)");
    assert!(!usual_path(&code).contains("push"), "{code:#?}");
    assert!(code.contains(&"push rbp".to_string()), "{code:#?}");
}

#[test]
fn a_rare_call_spills_only_on_its_own_path() {
    let subject = "fn subject(n: int) -> int {
        let (mut a, mut b, mut c, mut d, mut e, mut f, mut g) = (n, n ^ 1, n ^ 2, n ^ 3, n ^ 4, 5, 6);
        while a != 0 {
            if b == 77 { slow(c); }
            (a, b, c, d) = (a *% 3 ^ g, b *% a, c *% b, d *% c);
            (e, f, g) = (e *% d, f *% e, g *% f);
        }
        b ^ c ^ d ^ e ^ f ^ g
    }";
    let code = release_code(subject, "subject(n)");
    assert!(!usual_path(&code).contains("[rbp"), "{code:#?}");
    assert!(code.iter().any(|line| line.contains("[rbp")), "{code:#?}");
}

#[test]
fn an_element_is_updated_in_place_and_a_constant_divides_by_multiplying() {
    let subject = "fn subject(counts: &mut [int], n: int) -> int { counts[n] += 1; n / 7 }";
    let path = usual_path(&release_code(subject, "subject(&mut [n; 9], n)"));
    assert!(path.contains("*8], 0x1; jo "), "{path}");
    assert!(path.contains("mul") && !path.contains("div"), "{path}");
}
