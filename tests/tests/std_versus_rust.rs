//! Seeded questions that `std` must answer as Rust's own library does.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::LazyLock;

use fastrand::Rng;
use osier_tests::{command, is_installed, root, scratch, shared_program, succeed};

type Case = (Vec<String>, String);

fn case(words: &[&dyn ToString], expected: String) -> Case {
    (
        words.iter().map(|word| word.to_string()).collect(),
        expected,
    )
}

/// The driver, in a development build and in a release build.
static DRIVERS: LazyLock<[PathBuf; 2]> = LazyLock::new(|| {
    [&[][..], &["--release"]].map(|flags| shared_program("tests/drivers/std/answers.osr", flags))
});

/// The answers of a development build, which a release build must repeat.
fn answers(cases: &[Case]) -> Vec<String> {
    let folder = scratch();
    let input = folder.path().join("input");
    let line = |case: &Case| serde_json::to_string(&case.0).unwrap() + "\n";
    fs::write(&input, cases.iter().map(line).collect::<String>()).unwrap();
    let run = |program| succeed(command(program).stdin(File::open(&input).unwrap()));
    let [development, release] = DRIVERS.each_ref().map(run);
    assert!(development == release, "the two builds differ");
    let read = |line: &str| serde_json::from_str(line).unwrap();
    let answers: Vec<String> = release.lines().map(read).collect();
    assert_eq!(answers.len(), cases.len());
    answers
}

fn check(count: usize, mut make: impl FnMut(&mut Rng) -> Case) {
    let mut rng = Rng::with_seed(7);
    let cases: Vec<Case> = (0..count).map(|_| make(&mut rng)).collect();
    for ((question, expected), answer) in cases.iter().zip(answers(&cases)) {
        assert_eq!(&answer, expected, "{question:?}");
    }
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn text(rng: &mut Rng, most: usize, pieces: &[&str]) -> String {
    (0..rng.usize(..=most)).map(|_| pick(rng, pieces)).collect()
}

fn spaced<T: ToString>(items: &[T]) -> String {
    items.iter().map(|item| item.to_string() + " ").collect()
}

fn float(rng: &mut Rng) -> f64 {
    let edges = [
        0.0,
        0.5,
        1.0,
        2.0,
        1e23,
        5e-324,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let size = match rng.u8(..8) {
        0 => pick(rng, &edges),
        1 => f64::from_bits(rng.u64(..) >> 1),
        2 => f64::from_bits(rng.u64(1..2047) << 52),
        3 => f64::from(rng.u32(..100_000)) / pick(rng, &[1.0, 8.0, 100.0, 1000.0]),
        4 => 1.0 + (rng.f64() - 0.5) * 0.5f64.powi(rng.i32(0..50)),
        5 => rng.f64() * 2f64.powi(rng.i32(-70..70)),
        _ => rng.f64() * pick(rng, &[1.0, 8.0, 750.0]),
    };
    if rng.bool() { size } else { -size }
}

#[test]
fn floats_print() {
    check(20_000, |rng| {
        let x = float(rng);
        let expected = format!(
            "{x} {x:?} {x:e} {x:.0} {x:.2} {x:.17} {x:.3e} {:?}",
            x as f32
        );
        case(&[&"print", &x.to_bits()], expected)
    });
}

#[test]
fn floats_parse() {
    check(30_000, |rng| {
        let x = float(rng);
        let halfway = (f64::from(x as f32) + f64::from((x as f32).next_up())) / 2.0;
        let text = match rng.u8(..5) {
            0 => format!("{x:e}"),
            1 => format!("{x:.*e}", rng.usize(..40)),
            2 => format!("{halfway:.*e}", rng.usize(..60)),
            3 => format!("{}e{}", rng.u64(..) >> rng.u8(..64), rng.i32(-360..330)),
            _ => text(
                rng,
                6,
                &["0", "1", "9", ".", "e", "E", "-", "+", "inf", " "],
            ),
        };
        let (wide, narrow) = (
            text.parse().map(f64::to_bits),
            text.parse().map(f32::to_bits),
        );
        let expected = format!("{:?} {:?}", wide.ok(), narrow.ok());
        case(&[&"parse", &text.replace("NaN", "nan")], expected)
    });
}

#[test]
fn floats_round_to_whole_numbers() {
    type Function = fn(f64, f64) -> f64;
    let functions: [(&str, Function); 5] = [
        ("floor", |x, _| x.floor()),
        ("ceil", |x, _| x.ceil()),
        ("round", |x, _| x.round()),
        ("round_ties_even", |x, _| x.round_ties_even()),
        ("rem_euclid", f64::rem_euclid),
    ];
    check(15_000, |rng| {
        let ((name, function), x, y) = (pick(rng, &functions), float(rng), float(rng));
        case(
            &[&"math", &x.to_bits(), &y.to_bits(), &name],
            format!("{:?}", function(x, y)),
        )
    });
}

/// Against C's `long double`, which has eleven more bits. `--nocapture` shows each function's worst
/// error, and `MATH_CASES` sets how many arguments it gets.
#[test]
fn mathematics_is_within_the_last_place() {
    if !is_installed("gcc") {
        return;
    }
    let names = "exp exp2 exp_m1 ln ln_1p log2 log10 cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh powf atan2 hypot";
    let count = std::env::var("MATH_CASES").map_or(4000, |count| count.parse().unwrap());
    let (mut rng, mut cases) = (Rng::with_seed(7), Vec::new());
    for name in names.split(' ') {
        for _ in 0..count {
            let (mut x, mut y) = (float(&mut rng), float(&mut rng));
            // The hard cases: nearly a multiple of a right angle, and a power near the end of the range.
            match name {
                "sin" | "cos" | "tan" if rng.u8(..4) == 0 => {
                    x = x.round() * std::f64::consts::FRAC_PI_2
                }
                "powf" if rng.bool() => y = (rng.f64() * 1400.0 - 700.0) / x.abs().ln(),
                _ => {}
            }
            cases.push(case(
                &[&"math", &x.to_bits(), &y.to_bits(), &name],
                String::new(),
            ));
        }
    }
    let folder = scratch();
    let (judge, input) = (folder.path().join("judge"), folder.path().join("input"));
    let line = |((question, _), answer): (&Case, String)| {
        format!("{} {answer}\n", question[1..].join(" "))
    };
    fs::write(
        &input,
        cases
            .iter()
            .zip(answers(&cases))
            .map(line)
            .collect::<String>(),
    )
    .unwrap();
    succeed(
        command("gcc")
            .arg(root().join("tests/drivers/std/last_place.c"))
            .args(["-lm", "-o"])
            .arg(&judge),
    );
    let worst = succeed(command(&judge).stdin(File::open(&input).unwrap()));
    println!("{worst}");
    assert_eq!(worst.lines().count(), names.split(' ').count());
    for line in worst.lines() {
        assert!(
            line.split(' ').nth(1).unwrap().parse::<f64>().unwrap() < 1.0,
            "{line}"
        );
    }
}

#[test]
fn mul_add_rounds_once() {
    check(30_000, |rng| {
        let (x, mut y) = (float(rng), float(rng));
        if rng.u8(..4) == 0 {
            y = f64::from_bits(rng.u64(..1 << 54) >> rng.u8(..54)) / x;
        }
        let options = [float(rng), -x * y, x * y * rng.f64(), 5e-324];
        let z = pick(rng, &options);
        let narrow = (x as f32).mul_add(y as f32, z as f32);
        let expected = format!("{:?} {narrow:?}", x.mul_add(y, z));
        case(
            &[&"mul_add", &x.to_bits(), &y.to_bits(), &z.to_bits()],
            expected,
        )
    });
}

#[test]
fn integers() {
    macro_rules! as_type {
        ($type:ty, $a:expr, $b:expr) => {{
            let (a, b) = ($a as $type, $b as $type);
            let (checked, small) = (
                (
                    a.checked_add(b),
                    a.checked_sub(b),
                    a.checked_mul(b),
                    a.checked_div(b),
                ),
                $b as u32 & 7,
            );
            let roots = (a > 0).then(|| (a.isqrt(), a.ilog2(), a.ilog10()));
            let powers = (
                a.checked_pow(small),
                a.wrapping_pow(small),
                a.saturating_pow(small),
                roots,
            );
            let counts = (a.count_ones(), a.leading_zeros(), a.trailing_ones());
            let bits = (
                counts.0,
                counts.1,
                counts.2,
                a.swap_bytes(),
                a.reverse_bits(),
                a.rotate_left(small),
            );
            let (product, parsed) = (
                a.saturating_mul(b),
                format!("{a}{small}").parse::<$type>().ok(),
            );
            let expected =
                format!("{checked:?} {powers:?} {bits:?} {product} {a:#x} {a:+09} {parsed:?}");
            case(&[&stringify!($type), &$a, &$b], expected)
        }};
    }
    check(10_000, |rng| {
        let [a, b] = [(); 2].map(|()| {
            let any = rng.i64(..);
            pick(rng, &[any, any, i64::MIN, i64::MAX]) >> rng.u8(..64)
        });
        match rng.u8(..4) {
            0 => as_type!(i8, a, b),
            1 => as_type!(u32, a, b),
            2 => as_type!(i64, a, b),
            _ => as_type!(u64, a, b),
        }
    });
}

#[test]
fn unicode() {
    // Blocks that are full, so that a newer Unicode in Rust changes nothing.
    let settled = ('\0'..='\u{24f}')
        .chain('\u{400}'..='\u{52f}')
        .chain('\u{1e00}'..='\u{206f}');
    let settled: Vec<char> = settled.chain('\u{10400}'..='\u{1044f}').collect();
    let mut chunks = settled.chunks(16).cycle();
    check(3000, |rng| match rng.u8(..4) {
        0 => {
            let text: String = chunks.next().unwrap().iter().collect();
            let tests = [
                char::is_alphabetic,
                char::is_numeric,
                char::is_lowercase,
                char::is_uppercase,
                char::is_whitespace,
            ];
            let expected = text
                .chars()
                .flat_map(|c| tests.map(|test| test(c).to_string()));
            case(&[&"classes", &text], expected.collect())
        }
        1 => {
            let edges = [
                b'a', 0x80, 0x90, 0xa0, 0xbf, 0xc0, 0xc3, 0xe0, 0xe2, 0xed, 0xf0, 0xf4, 0xff,
            ];
            let bytes: Vec<u8> = (0..rng.u8(..8)).map(|_| pick(rng, &edges)).collect();
            case(
                &[&"lossy", &spaced(&bytes)],
                String::from_utf8_lossy(&bytes).into(),
            )
        }
        kind => {
            let greek = text(rng, 5, &["Σ", "Α", "ς", " ", "'", "ß"]);
            let text = if kind == 2 {
                greek
            } else {
                chunks.next().unwrap().iter().collect()
            };
            case(
                &[&"cases", &text],
                format!("{} {}", text.to_lowercase(), text.to_uppercase()),
            )
        }
    });
}

#[test]
fn searches() {
    fn all<'a>(pieces: impl Iterator<Item = &'a str>) -> String {
        pieces.collect::<Vec<_>>().join("|")
    }
    check(10_000, |rng| {
        let (pieces, run) = (
            ["a", "a", "b", "é", " ", "\n", "\r\n", "\u{a0}"],
            "a".repeat(40),
        );
        let (t, w) = match rng.u8(..8) {
            0 => (
                text(rng, 20, &[&run, &run, "a", "b"]),
                text(rng, 3, &[&run, "b"]),
            ),
            _ => (text(rng, 12, &pieces), text(rng, 2, &pieces)),
        };
        let parts = [
            format!("{:?} {:?}", t.find(&w), t.rfind(&w)),
            format!("{} {}", t.replacen(&w, "_", 2), t.matches(&w).count()),
            all(t.split(&w)),
            all(t.rsplit(&w)),
            all(t.splitn(3, &w)),
            all(t.rsplitn(2, &w)),
            all(t.split_terminator(&w)),
            all(t.split_inclusive('a')),
            all(t.lines()),
            all(t.lines().rev()),
            all(t.split_whitespace()),
            all(t.split_whitespace().rev()),
            t.trim().into(),
        ];
        case(&[&"search", &t, &w], parts.join(" "))
    });
}

#[test]
fn sorts() {
    check(500, |rng| {
        let (longest, spread) = (pick(rng, &[5, 40, 2000]), pick(rng, &[2, 30, 100_000]));
        let mut items: Vec<i64> = (0..rng.usize(..longest))
            .map(|_| rng.i64(0..spread))
            .collect();
        let run = pick(rng, &[1, 7, 100, 700, 2000]);
        for piece in items.chunks_mut(run) {
            match rng.u8(..4) {
                0 => {}
                1 => piece.sort_by(|a, b| b.cmp(a)),
                _ => piece.sort(),
            }
        }
        if rng.bool() {
            items.reverse();
        }
        let [mut stable, mut unstable, mut cached] = [(); 3].map(|()| items.clone());
        let mut texts: Vec<String> = items.iter().map(i64::to_string).collect();
        texts.sort_by(|a, b| a[1..].cmp(&b[1..]));
        stable.sort_by_key(|item| item >> 2);
        unstable.sort_unstable();
        cached.sort_by_key(|item| item % 7);
        case(
            &[&"sort", &spaced(&items)],
            format!("{stable:?} {unstable:?} {cached:?} {texts:?}"),
        )
    });
}

#[test]
fn adaptors() {
    check(2000, |rng| {
        let (length, skip, step, take) = (
            rng.usize(..12),
            rng.usize(..6),
            rng.usize(1..5),
            rng.usize(..8),
        );
        let items: Vec<usize> = (0..length).collect();
        let forward: Vec<_> = (0..=length).skip(skip).step_by(step).take(take).collect();
        let backward: Vec<_> = items
            .iter()
            .enumerate()
            .skip(skip)
            .step_by(step)
            .take(take)
            .rev()
            .collect();
        let zipped: Vec<_> = (0..length)
            .rev()
            .step_by(step)
            .zip(skip..take)
            .rev()
            .collect();
        let (chunks, windows) = (
            items.chunks(step).rev().collect::<Vec<_>>(),
            items.windows(step).len(),
        );
        let expected = format!("{forward:?} {backward:?} {zipped:?} {chunks:?} {windows}");
        case(&[&"adaptors", &length, &skip, &step, &take], expected)
    });
}

#[test]
fn collections() {
    check(60, |rng| {
        let (keys, count) = pick(rng, &[(8, 60), (14, 200), (200, 1500), (3000, 12_000)]);
        // Mostly growing at first, and mostly shrinking at the end.
        let steps: Vec<i64> = (0..count)
            .map(|index| {
                rng.i64(1..keys)
                    * if rng.usize(..count) < index * 3 / 2 {
                        -1
                    } else {
                        1
                    }
            })
            .collect();
        let (mut order, mut sorted, mut counts) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        let (mut deque, mut heap, mut log) = (VecDeque::new(), BinaryHeap::new(), String::new());
        for (index, &step) in steps.iter().enumerate() {
            let is_even = step & 1 == 0;
            if step > 0 {
                deque.insert(if is_even { deque.len() } else { 0 }, step);
                heap.push(step);
                let old = sorted.insert(step, index);
                order.extend(old.is_none().then_some(step));
                log += &format!("{old:?}{old:?}");
                *counts.entry(step).or_insert(0) += step;
                log += &format!("{}", counts[&step]);
                if step % 5 == 0 {
                    log += &format!("{:?}{:?}", counts.pop_first(), counts.pop_last());
                }
                let mut near = sorted.range(step - 3..=step + step % 40);
                log += &format!(
                    "{:?}{:?}{:?}{}",
                    near.next(),
                    near.next_back(),
                    near.next_back(),
                    near.count()
                );
            } else {
                let end = if is_even {
                    deque.pop_back()
                } else {
                    deque.pop_front()
                };
                let old = sorted.remove(&-step);
                if old.is_some() {
                    order.retain(|key| *key != -step);
                }
                log += &format!(
                    "{old:?}{old:?}{end:?}{:?}{:?}",
                    heap.pop(),
                    sorted.range(-step..).next()
                );
            }
        }
        let map: Vec<_> = order
            .iter()
            .map(|key| format!("{key}: {}", sorted[key]))
            .collect();
        let (map, range) = (
            map.join(", "),
            sorted.range(10..=90).rev().collect::<Vec<_>>(),
        );
        let expected = format!(
            "{log} {{{map}}} {sorted:?} {range:?} {deque:?} {:?}",
            heap.into_sorted_vec()
        );
        let (left, right): (BTreeSet<_>, BTreeSet<_>) =
            (sorted.into_keys().collect(), counts.into_keys().collect());
        let sets = [
            &left | &right,
            &left & &right,
            &left - &right,
            &left ^ &right,
        ]
        .map(Vec::from_iter);
        let middle: Vec<_> = deque.drain(deque.len() / 3..deque.len() / 2).collect();
        let expected = format!("{expected} {sets:?} {middle:?} {deque:?}");
        case(&[&"collections", &spaced(&steps)], expected)
    });
}

fn pattern(rng: &mut Rng, depth: u8) -> String {
    let atoms = [
        "a", "b", "é", ".", "[ab]", "[^a]", "[a-c1]", "\\d", "\\W", "\\s", "A",
    ];
    let repeats = [
        "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{2,}",
    ];
    let part = |rng: &mut Rng| match rng.u8(..8) {
        0 => pick(rng, &["^", "$", "\\b", "\\B", "|"]).to_string(),
        1 | 2 if depth > 0 => {
            let open = pick(rng, &["(", "(", "(?:", "(?i:", "(?ms:"]);
            format!("{open}{}){}", pattern(rng, depth - 1), pick(rng, &repeats))
        }
        _ => format!("{}{}", pick(rng, &atoms), pick(rng, &repeats)),
    };
    (0..rng.u8(1..4)).map(|_| part(rng)).collect()
}

#[test]
fn regular_expressions() {
    check(10_000, |rng| {
        let (pattern, text) = (
            pattern(rng, 2),
            text(rng, 10, &["a", "a", "b", "B", "1", " ", "\n", "é"]),
        );
        let regex = regex_lite::Regex::new(&pattern).unwrap();
        let ranges =
            |found: regex_lite::Captures| found.iter().map(|part| Some(part?.range())).collect();
        let groups: Vec<Vec<_>> = regex.captures_iter(&text).map(ranges).collect();
        let replaced = regex.replace_all(&text, "<$1$$${0}>");
        let expected = format!(
            "{} {groups:?} {} {replaced}",
            regex.is_match(&text),
            groups.len()
        );
        case(&[&"regex", &pattern, &text], expected)
    });
}

#[test]
fn addresses() {
    check(10_000, |rng| {
        let text = text(
            rng,
            9,
            &[
                "0:", "1:", "0:", "aB:", ":", "::", "7", "0", "1.2.3.", "256", ".",
            ],
        );
        let parsed = text.parse::<std::net::IpAddr>().ok();
        case(&[&"address", &text], format!("{parsed:?}"))
    });
}

fn document(rng: &mut Rng, depth: u8) -> String {
    let string = |rng: &mut Rng| {
        let pieces = [
            "a",
            "abcdefg",
            "é",
            "😀",
            " ",
            r"\n",
            r"\\",
            r#"\""#,
            r"\u001f",
            r"\ud83d\ude00",
            r"\/",
        ];
        format!("\"{}\"", text(rng, 6, &pieces))
    };
    let count = rng.usize(..12);
    let mut items = |key: bool| -> Vec<String> {
        let item = |_| {
            format!(
                "{}{}",
                if key { string(rng) + ": " } else { "\n".into() },
                document(rng, depth + 1)
            )
        };
        (0..count).map(item).collect()
    };
    match (count + usize::from(depth) * 3, count % 2) {
        (..9, 0) if depth < 2 => format!("[{}]", items(false).join(",")),
        (..12, 1) if depth < 2 => format!("{{{}}}", items(true).join(" ,")),
        _ => match rng.u8(..4) {
            0 => string(rng),
            1 => (rng.i64(..) >> rng.u8(..64)).to_string(),
            2 => format!("{}.{}", rng.i16(..), rng.u16(..)),
            _ => pick(
                rng,
                &[
                    "true",
                    "false",
                    "null",
                    "-0",
                    "0",
                    "25E-1",
                    "18446744073709551615",
                ],
            )
            .into(),
        },
    }
}

/// Half of the documents have one character changed, which seldom leaves them valid.
#[test]
fn json() {
    let (mut rng, mut cases) = (Rng::with_seed(7), Vec::new());
    for _ in 0..3000 {
        let mut characters: Vec<char> = document(&mut rng, 0).chars().collect();
        if rng.bool() {
            let place = rng.usize(..characters.len());
            characters[place] = pick(&mut rng, &[',', ':', '"', '\\', ']', '}', '-', ' ', '\0']);
        }
        cases.push(case(
            &[&"json", &String::from_iter(characters)],
            String::new(),
        ));
    }
    let read = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
    for ((question, _), answer) in cases.iter().zip(answers(&cases)) {
        assert_eq!(
            answer == "invalid",
            read(&question[1]).is_none(),
            "{question:?}"
        );
        assert_eq!(read(&answer), read(&question[1]), "{question:?}");
    }
}
