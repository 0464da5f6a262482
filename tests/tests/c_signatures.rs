//! Generated signatures, on which Osier and a C compiler must agree in both directions.
//!
//! Each kind of argument comes after every count of integers and of floats, and then in random
//! company. `C_SIGNATURES_SEED` chooses other random ones, and `C_SIGNATURES_CC` another compiler.

use std::fs;

use osier_tests::stages::{Stage, Variant};
use osier_tests::{aarch64, command, is_installed, osier, scratch, succeed};
use std::path::PathBuf;
use std::process::Command;

/// Each as Osier and C spell it.
const SCALARS: [(&str, &str); 12] = [
    ("i64", "int64_t"),
    ("f64", "double"),
    ("f32", "float"),
    ("i8", "int8_t"),
    ("u8", "uint8_t"),
    ("i16", "int16_t"),
    ("u16", "uint16_t"),
    ("i32", "int32_t"),
    ("u32", "uint32_t"),
    ("u64", "uint64_t"),
    ("bool", "_Bool"),
    ("*const u8", "const void *"),
];
const INTEGER: usize = 0;
const DOUBLE: usize = 1;

/// Fields by their scalar's name, or by the number of an earlier struct, each with an optional length.
const STRUCTS: [&str; 28] = [
    "u8",
    "f32",
    "f64",
    "i8 i8 i8",
    "u8:7",
    "i16:5",
    "u8:15",
    "u8:17",
    "i32 i32",
    "i32 f32",
    "i64 i64",
    "i64 f64",
    "f64 i32",
    "f32 f32",
    "f32 f64",
    "f64 f64",
    "f32:3",
    "f32 f32 f32 f32",
    "f32:5",
    "f64:3",
    "f64 f64 f64 f64",
    "f32 f32 u8",
    "bool f32 f32",
    "13 1",
    "1:2 0",
    "9 u16 f32",
    "i64 u8 f64",
    "i64:40",
];

/// A scalar, or else a struct, by its index after the scalars.
type Kind = usize;
type Fields = Vec<(Kind, Option<usize>)>;

struct Signature {
    params: Vec<Kind>,
    result: Kind,
}

fn structs(random: &mut fastrand::Rng) -> Vec<Fields> {
    let field = |text: &str| {
        let (name, length) = text.split_once(':').unwrap_or((text, ""));
        let scalar = SCALARS.iter().position(|scalar| scalar.0 == name);
        let earlier = || SCALARS.len() + name.parse::<usize>().unwrap();
        (scalar.unwrap_or_else(earlier), length.parse().ok())
    };
    let mut all: Vec<Fields> = STRUCTS
        .map(|text| text.split(' ').map(field).collect())
        .into();
    for _ in 0..8 {
        let count = random.usize(1..4);
        let field = |_| {
            let length = (random.u8(..4) == 0).then(|| random.usize(1..4));
            (random.usize(..SCALARS.len() + 4), length)
        };
        all.push((0..count).map(field).collect());
    }
    all
}

fn signatures(kinds: usize, random: &mut fastrand::Rng) -> Vec<Signature> {
    let mut all = Vec::new();
    for kind in 0..kinds {
        for (filler, count) in [INTEGER, DOUBLE]
            .into_iter()
            .flat_map(|f| (0..=9).map(move |n| (f, n)))
        {
            // A result in memory takes a register, so it must not always be there.
            let result = if count % 2 == 0 {
                kind
            } else {
                random.usize(..kinds)
            };
            let mut params = vec![filler; count];
            params.push(kind);
            if count > 2 {
                params.extend([INTEGER, DOUBLE]);
            }
            all.push(Signature { params, result });
        }
    }
    for _ in 0..150 {
        let params = (0..random.usize(1..14))
            .map(|_| random.usize(..kinds))
            .collect();
        let result = random.usize(..kinds);
        all.push(Signature { params, result });
    }
    all
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// For each kind `K`, both sides have a type `TK`, `makeK(seed)` and `checkK(value, seed)`.
fn kinds(structs: &[Fields], osier: &mut String, c: &mut String) {
    for (kind, (ours, theirs)) in SCALARS.into_iter().enumerate() {
        let (made, c_made) = match ours {
            "bool" => ("n & 8 == 0", "(n & 8) == 0"),
            "f32" | "f64" => ("(n % 100000) as T / 8.0", "(T)(n % 100000) / 8"),
            _ => ("n as T", "(T)n"),
        };
        let name = format!("T{kind}");
        let (made, c_made) = (made.replace('T', &name), c_made.replace('T', &name));
        *osier += &format!(
            "type {name} = {ours};
            fn make{kind}(seed: int) -> {name} {{ let n = seed *% 0x2545f4914f6cdd1d; {made} }}
            fn check{kind}(value: {name}, seed: int) {{ expect(value == make{kind}(seed), seed); }}\n"
        );
        *c += &format!(
            "typedef {theirs} {name};
            HELPER {name} make{kind}(int64_t seed) {{ int64_t n = seed * 0x2545f4914f6cdd1du; return {c_made}; }}
            HELPER void check{kind}({name} value, int64_t seed) {{ expect(value == make{kind}(seed), seed); }}\n"
        );
    }
    for (kind, fields) in (SCALARS.len()..).zip(structs) {
        let [mut declared, mut made, mut checked] = [const { String::new() }; 3];
        let [mut c_declared, mut c_made, mut c_checked] = [const { String::new() }; 3];
        for (index, (inner, length)) in fields.iter().enumerate() {
            let (name, seed) = (format!("f{index}"), format!("seed + {index}"));
            if let Some(length) = length {
                let elements = list((0..*length).map(|n| format!("make{inner}({seed} + {n})")));
                let (check, each) = (
                    format!("check{inner}(value.{name}[n], {seed} + n);"),
                    format!("for (int n = 0; n < {length}; n++)"),
                );
                declared += &format!("{name}: [T{inner}; {length}], ");
                made += &format!("{name}: [{elements}], ");
                checked += &format!("for n in 0..{length} {{ {check} }} ");
                c_declared += &format!("T{inner} {name}[{length}]; ");
                c_made += &format!("{each} value.{name}[n] = make{inner}({seed} + n); ");
                c_checked += &format!("{each} {check} ");
            } else {
                let check = format!("check{inner}(value.{name}, {seed}); ");
                declared += &format!("{name}: T{inner}, ");
                made += &format!("{name}: make{inner}({seed}), ");
                checked += &check;
                c_declared += &format!("T{inner} {name}; ");
                c_made += &format!("value.{name} = make{inner}({seed}); ");
                c_checked += &check;
            }
        }
        *osier += &format!(
            "@repr(c) @derive(Clone, Copy) struct T{kind} {{ {declared}}}
            fn make{kind}(seed: int) -> T{kind} {{ T{kind} {{ {made}}} }}
            fn check{kind}(value: T{kind}, seed: int) {{ {checked}}}\n"
        );
        *c += &format!(
            "typedef struct {{ {c_declared}}} T{kind};
            HELPER T{kind} make{kind}(int64_t seed) {{ T{kind} value; {c_made}return value; }}
            HELPER void check{kind}(T{kind} value, int64_t seed) {{ {c_checked}}}\n"
        );
    }
}

/// What `va_arg` must be told for a kind.
fn promoted(kind: Kind) -> String {
    match SCALARS.get(kind).map(|scalar| scalar.0) {
        Some("f32") => "double".into(),
        Some("i8" | "u8" | "i16" | "u16" | "bool") => "int".into(),
        _ => format!("T{kind}"),
    }
}

/// Osier calls C directly, through a pointer and as a variadic function. C calls Osier by its name
/// and through a pointer. A failure gives the signature's number times 1000, plus the argument's
/// position times 50.
fn programs(seed: u64) -> (String, String, usize) {
    let random = &mut fastrand::Rng::with_seed(seed);
    let structs = structs(random);
    let signatures = signatures(SCALARS.len() + structs.len(), random);
    let mut osier = String::from(
        "static mut FINISHED: int = 0;
        @export fn expect(holds: bool, seed: int) { assert holds, f\"{seed}\"; }\n",
    );
    let mut c = String::from(
        "#include <stdarg.h>\n#include <stdint.h>\n#define HELPER __attribute__((noinline, unused)) static
        void expect(_Bool holds, int64_t seed);\n",
    );
    kinds(&structs, &mut osier, &mut c);
    for (n, Signature { params, result }) in signatures.iter().enumerate() {
        let each = |show: &dyn Fn(usize, Kind, usize) -> String| -> Vec<String> {
            let seeded = params.iter().enumerate();
            seeded
                .map(|(at, kind)| show(at, *kind, n * 1000 + at * 50))
                .collect()
        };
        let declared = each(&|at, kind, _| format!("a{at}: T{kind}"));
        let c_declared = each(&|at, kind, _| format!("T{kind} a{at}")).join(", ");
        let types = each(&|_, kind, _| format!("T{kind}")).join(", ");
        let args = each(&|_, kind, seed| format!("make{kind}({seed})")).join(", ");
        let checks = each(&|at, kind, seed| format!("check{kind}(a{at}, {seed}); ")).concat();
        let fetched =
            each(&|at, kind, _| format!("T{kind} a{at} = va_arg(rest, {}); ", promoted(kind)));
        let (declared, fetched, last) = (declared.join(", "), fetched.concat(), n * 1000 + 900);
        osier += &format!(
            "type F{n} = extern \"c\" fn({types}) -> T{result};
            extern \"c\" fn direct{n}({declared}) -> T{result};
            extern \"c\" fn variadic{n}(first: f64, ...) -> T{result};
            extern \"c\" fn caller{n}(callback: F{n}) -> F{n};
            @export fn ours{n}({declared}) -> T{result} {{ {checks}make{result}({last}) }}
            unsafe fn run{n}() {{ unsafe {{
                check{result}(direct{n}({args}), {last});
                check{result}(variadic{n}(0.0, {args}), {last});
                check{result}(caller{n}(ours{n})({args}), {last});
                FINISHED += 1;
            }} }}\n"
        );
        c += &format!(
            "typedef T{result} F{n}({types});
            F{n} ours{n};
            T{result} direct{n}({c_declared}) {{ {checks}return make{result}({last}); }}
            T{result} variadic{n}(double first, ...) {{
                va_list rest; va_start(rest, first); {fetched}va_end(rest); return direct{n}({names});
            }}
            F{n} *caller{n}(F{n} *callback) {{
                for (int turn = 0; turn < 2; turn++) check{result}((turn ? callback : ours{n})({args}), {last});
                return direct{n};
            }}\n",
            names = each(&|at, _, _| format!("a{at}")).join(", "),
        );
    }
    let runs: String = (0..signatures.len())
        .map(|n| format!("run{n}(); "))
        .collect();
    osier += &format!("fn main() {{ unsafe {{ {runs}println(f\"{{FINISHED}}\"); }} }}\n");
    (osier, c, signatures.len())
}

fn agrees_with(compiler: &str, target: &[&str], start: fn(PathBuf) -> Command) {
    let seed = std::env::var("C_SIGNATURES_SEED").map_or(1, |seed| seed.parse().unwrap());
    let ((ours, theirs, count), folder) = (programs(seed), scratch());
    fs::write(folder.path().join("ours.osr"), ours).unwrap();
    fs::write(folder.path().join("theirs.c"), theirs).unwrap();
    let mut compile = command("sh");
    compile.args(["-c", &format!("{compiler} -fPIE -c theirs.c")]);
    succeed(compile.current_dir(&folder));
    for mode in [&[][..], &["--release"]] {
        let mut build = command(osier());
        build.current_dir(&folder).args(mode).args(target);
        succeed(build.args(["build", "ours.osr", "--link", "theirs.o"]));
        let finished = succeed(&mut start(folder.path().join("ours")));
        assert_eq!(finished, format!("{count}\n"));
    }
}

#[test]
fn every_kind_of_argument_in_every_position() {
    if is_installed("gcc") {
        let compiler = std::env::var("C_SIGNATURES_CC").unwrap_or("gcc -O0".into());
        agrees_with(&compiler, &[], command);
    }
}

#[test]
fn the_same_on_aarch64() {
    if aarch64::can_run_c() {
        agrees_with(aarch64::GCC, &aarch64::TARGET, aarch64::command);
    }
}

fn transpiled_agrees_with(cc: &'static str) {
    let ((ours, theirs, count), folder) = (programs(2), scratch());
    let file = |name: &str| folder.path().join(name);
    fs::write(file("ours.osr"), ours).unwrap();
    fs::write(file("theirs.c"), theirs).unwrap();
    succeed(
        command(cc)
            .args(["-fPIE", "-c", "theirs.c"])
            .current_dir(&folder),
    );
    for stage in Stage::installed()
        .iter()
        .filter(|stage| **stage != Stage::Wasm)
        .filter(|stage| cc != aarch64::GCC || stage.can_be_emulated())
    {
        let variant = Variant {
            cc,
            ..Variant::numbered(0)
        };
        let mut run = stage.build_with(
            &[file("theirs.o")],
            &file("ours.osr"),
            variant,
            folder.path(),
        );
        assert_eq!(succeed(&mut run), format!("{count}\n"));
    }
}

#[test]
fn the_same_through_c_llvm_and_rust() {
    if is_installed("gcc") {
        transpiled_agrees_with("gcc");
    }
}

#[test]
fn the_same_through_those_on_aarch64() {
    if aarch64::can_run_c() {
        transpiled_agrees_with(aarch64::GCC);
    }
}
