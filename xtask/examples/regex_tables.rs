//! Prints `stdlib/regex/tables.osr` from the Unicode Character Database, as `regex-syntax` has it.

use regex_syntax::hir::{Class, HirKind};

const CATEGORIES: &str =
    "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Co Cn";
const SCRIPTS: &str = "Arabic Armenian Bengali Cyrillic Devanagari Ethiopic Georgian Greek Gujarati \
    Gurmukhi Han Hangul Hebrew Hiragana Kannada Katakana Khmer Latin Malayalam Myanmar Sinhala Tamil \
    Telugu Thai";

fn base36(number: u32) -> String {
    let digit = char::from_digit(number % 36, 36).expect("a digit");
    match number / 36 {
        0 => digit.to_string(),
        rest => format!("{}{digit}", base36(rest)),
    }
}

fn ranges(name: &str) -> Vec<(u32, u32)> {
    // With a second member, a class of one character stays a class. It is a noncharacter in `Cn`.
    let pattern = format!(r"[\p{{{name}}}\x{{10ffff}}]");
    let parsed = regex_syntax::parse(&pattern).expect("a known name");
    let HirKind::Class(Class::Unicode(class)) = parsed.kind() else {
        unreachable!("{name} has characters beyond ASCII")
    };
    let own = class.iter().filter(|range| range.start() != char::MAX);
    own.map(|range| (range.start().into(), range.end().into()))
        .collect()
}

fn main() {
    let names: Vec<_> = CATEGORIES.split(' ').chain(SCRIPTS.split(' ')).collect();
    println!("//! From the Unicode Character Database. To write this file again:");
    println!("//! `cargo run -p xtask --example regex_tables > stdlib/regex/tables.osr`\n");
    println!(
        "/// Each range is its distance from the end of the one before, and from there to its own end."
    );
    println!("const PROPERTIES: [(&str, &str); {}] = [", names.len());
    for name in &names {
        println!("    (\"{name}\", {}),", name.to_uppercase());
    }
    println!("];");
    for name in names {
        let (mut last, mut numbers) = (0, Vec::new());
        for (start, end) in ranges(name) {
            numbers.push(format!("{} {} ", base36(start - last), base36(end - start)));
            last = end;
        }
        let lines: Vec<_> = numbers.chunks(20).map(<[String]>::concat).collect();
        let (name, text) = (name.to_uppercase(), lines.join("\\\n    "));
        println!("\nconst {name}: &str = \"\\\n    {}\";", text.trim_end());
    }
}
