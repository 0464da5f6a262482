//! Prints `stdlib/unicode/tables.osr` from the Unicode data in Rust's standard library.
//! `stdlib/unicode/lookup.osr` describes the form.

/// Codes `first`, `first + step` and so on, each of which maps to itself plus `shift`.
struct Run {
    first: i64,
    count: i64,
    step: i64,
    shift: i64,
}

fn characters() -> impl Iterator<Item = char> {
    '\u{80}'..=char::MAX
}

fn digit(value: i64) -> char {
    match char::from(b'(' + (value & 63) as u8) {
        '\\' => '~',
        other => other,
    }
}

fn number(value: i64) -> String {
    assert!((0..1 << 18).contains(&value), "{value} needs more digits");
    [12, 6, 0]
        .map(|shift| digit(value >> shift))
        .iter()
        .collect()
}

fn runs(pairs: impl Iterator<Item = (char, char)>, with_targets: bool) -> String {
    let mut runs: Vec<Run> = Vec::new();
    for (source, target) in pairs {
        let (code, shift) = (source as i64, target as i64 - source as i64);
        match runs.last_mut().filter(|run| run.shift == shift) {
            Some(run) if run.count == 1 && code - run.first < 64 => {
                (run.count, run.step) = (2, code - run.first);
            }
            Some(run) if code == run.first + run.count * run.step => run.count += 1,
            _ => runs.push(Run {
                first: code,
                count: 1,
                step: 1,
                shift,
            }),
        }
    }
    let mut text = String::new();
    for run in runs {
        text.extend([number(run.first), number(run.count)]);
        text.push(digit(run.step));
        text.extend(with_targets.then(|| number(run.first + run.shift)));
    }
    text
}

fn print_table(name: &str, text: &str) {
    let lines: Vec<_> = text
        .as_bytes()
        .chunks(112)
        .map(String::from_utf8_lossy)
        .collect();
    println!(
        "\nconst {name}: &str = \"\\\n    {}\";",
        lines.join("\\\n    ")
    );
}

fn print_class(name: &str, holds: fn(char) -> bool) {
    let members = characters().filter(|c| holds(*c));
    print_table(name, &runs(members.map(|c| (c, c)), false));
}

fn print_case<I: Iterator<Item = char>>(name: &str, convert: fn(char) -> I) {
    let (mut singles, mut specials) = (Vec::new(), String::new());
    for c in characters() {
        match convert(c).collect::<Vec<_>>()[..] {
            [same] if same == c => {}
            [other] => singles.push((c, other)),
            ref several => {
                let codes = [&[c], several, &['\0']].concat();
                specials.extend(codes[..4].iter().map(|code| number(*code as i64)));
            }
        }
    }
    print_table(name, &runs(singles.into_iter(), true));
    print_table(&format!("{name}_SPECIAL"), &specials);
}

fn main() {
    let (major, minor, _) = char::UNICODE_VERSION;
    println!("//! Unicode {major}.{minor}, beyond ASCII. To write this file again:");
    println!("//! `cargo run -p xtask --example unicode_tables > stdlib/unicode/tables.osr`");
    print_class("ALPHABETIC", char::is_alphabetic);
    print_class("NUMERIC", char::is_numeric);
    print_class("LOWERCASE", char::is_lowercase);
    print_class("UPPERCASE", char::is_uppercase);
    print_case("TO_LOWER", char::to_lowercase);
    print_case("TO_UPPER", char::to_uppercase);
}
