//! Random loops of the kinds that the vectoriser takes. Each runs on every length around the vector
//! widths, first on small numbers, then with one extreme among them, and then on any bits.
//!
//! `VECTOR_LOOPS=100..900` runs those seeds in place of the quick slice.

use crate::{Behaviour, seeds_named_by};
use fastrand::Rng;
use osier_tests::{aarch64, command, succeed};
use pretty_assertions::assert_eq;
use std::fmt::Write;
use std::path::Path;

const KERNELS: usize = 8;
const TYPES: [&str; 10] = [
    "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64",
];

const PRELUDE: &str = "use std.env;
fn mix(hash: u64, bits: u64) -> u64 { (hash ^ bits ^ hash >> 29) *% 0x9e37_79b9_7f4a_7c15 +% 1 }
fn of_float(x: f64) -> u64 { if x.is_nan() { 1 } else { x.to_bits() } }
fn draw(state: &mut u64, phase: int, is_planted: bool, width: int) -> u64 {
    *state = mix(*state, 7);
    let (bits, top) = (*state >> 20, 1u64 << (width - 1));
    if phase == 2 { return *state ^ *state >> 32; }
    if !is_planted { return bits % 6 + 2; }
    [top, top - 1, u64.MAX, 0, top >> 1, 77, 0 -% 3][bits % 7]
}
";

fn is_float(ty: &str) -> bool {
    ty.starts_with('f')
}

fn width(ty: &str) -> u32 {
    ty[1..].parse().unwrap()
}

fn bits_of(value: &str, ty: &str) -> String {
    if is_float(ty) {
        format!("of_float({value} as f64)")
    } else {
        format!("{value} as u64")
    }
}

struct Kernel {
    random: Rng,
    usual: &'static str,
    /// What an expression may read, with its type.
    leaves: Vec<(String, &'static str)>,
    may_panic: bool,
}

impl Kernel {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn ty(&mut self) -> &'static str {
        if self.one_in(3) {
            self.pick(&TYPES)
        } else {
            self.usual
        }
    }

    fn constant(&mut self, ty: &str) -> String {
        let number = self.pick(&[0, 1, 2, 3, 4, 5, 7, 10, 31, 77, 100]);
        if is_float(ty) {
            format!("{number}.5{ty}")
        } else if self.one_in(8) {
            format!("{ty}.{}", self.pick(&["MIN", "MAX"]))
        } else {
            format!("{number}{ty}")
        }
    }

    fn operand(&mut self, ty: &'static str, depth: u32) -> String {
        if self.one_in(3) {
            self.constant(ty)
        } else {
            self.value(ty, depth)
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        if depth > 0 && self.one_in(3) {
            let (a, b) = (self.condition(depth - 1), self.condition(depth - 1));
            return format!("({a} {} {b})", self.pick(&["&&", "||", "&", "!="]));
        }
        let (ty, op) = (self.ty(), self.pick(&["==", "!=", "<", "<=", ">", ">="]));
        format!("({} {op} {})", self.value(ty, depth), self.operand(ty, 0))
    }

    fn value(&mut self, ty: &'static str, depth: u32) -> String {
        if depth == 0 || self.one_in(5) {
            let index = self.random.usize(..self.leaves.len());
            return format!("({} as {ty})", self.leaves[index].0);
        }
        let (a, b) = (self.value(ty, depth - 1), self.operand(ty, depth - 1));
        match (self.random.u32(..12), is_float(ty)) {
            (0, _) => {
                let from = self.pick(&TYPES);
                format!("({} as {ty})", self.value(from, depth))
            }
            (1, _) => format!(
                "(if {} {{ {a} }} else {{ {b} }})",
                self.condition(depth - 1)
            ),
            (2, _) => format!("{a}.{}({b})", self.pick(&["min", "max"])),
            (3, true) => format!("{a}.{}()", self.pick(&["sqrt", "abs"])),
            (4, true) => format!("(-{a})"),
            (_, true) => format!("({a} {} {b})", self.pick(&["+", "-", "*", "/"])),
            (3, _) => format!("({} as {ty})", self.condition(depth - 1)),
            (4, _) if self.one_in(4) => format!("({a} {} (d & 7))", self.pick(&["<<", ">>"])),
            (4, _) => format!(
                "({a} {} {})",
                self.pick(&["<<", ">>"]),
                self.random.u32(..width(ty))
            ),
            (5, _) => format!(
                "({a} {} {})",
                self.pick(&["/", "%"]),
                self.pick(&[2, 3, 4, 7, 10, 64, 127])
            ),
            (6, _) => format!("({a} {} {b})", self.pick(&["&", "|", "^"])),
            (7..10, _) if self.may_panic => {
                format!("({a}\n {} {b})", self.pick(&["+", "+", "-", "*"]))
            }
            _ => format!("({a} {} {b})", self.pick(&["+%", "-%", "*%"])),
        }
    }

    /// It may write to `place`, and change `total` and `at`.
    fn statement(
        &mut self,
        place: &str,
        (out, total): (&'static str, &'static str),
        kind: u32,
        op: &str,
    ) -> String {
        let depth = self.random.u32(..3);
        let plain = match kind {
            0 => format!("{place} = {};", self.value(out, depth)),
            1 if op.ends_with('=') => format!("total {op} {};", self.value(total, depth)),
            1 => format!("total = total.{op}({});", self.value(total, depth)),
            2 => {
                let (test, rare) = (self.condition(depth), self.pick(&["", "&& x as int == 77"]));
                return format!("if {test} {rare} {{ at = i as int; break; }}");
            }
            _ => {
                let test = self.pick(&["<", ">", "<=", ">="]);
                return format!("if x {test} best {{ best = x; at = i as int; }}");
            }
        };
        match self.random.u32(..8) {
            0 | 1 => format!("if {} {{ {plain} }}", self.condition(1)),
            2 => {
                let other = self.statement(place, (out, total), kind, op);
                format!("if {} {{ {plain} }} else {{ {other} }}", self.condition(1))
            }
            _ => plain,
        }
    }

    fn write(&mut self, text: &mut String, number: usize) {
        let (a, b, out) = (self.usual, self.ty(), self.ty());
        let total = if is_float(a) || self.one_in(2) {
            self.pick(&["i64", "i32", "u64", "u8"])
        } else {
            a
        };
        let op = self.pick(&[
            "+=", "+=", "+=", "+%=", "-=", "-%=", "&=", "|=", "^=", "min", "max",
        ]);
        let indexed = "let (x, y) = (a[i], b[i]);";
        let (head, place, tail) = match self.random.u32(..8) {
            0 => ("for (i, ((p, q), r)) in a.iter().zip(b).zip(out.iter_mut()).enumerate() { let (x, y) = (*p, *q);".into(), "*r", ""),
            1 => (format!("for i in (0..n).rev() {{ {indexed}"), "out[i + d]", ""),
            2 => (format!("let mut i: i32 = 0; while i < n as i32 {{ {indexed}"), "out[i]", "i += 1;"),
            3 => ("for i in 1..=n - 1 { let (x, y) = (a[i - 1], b[i]);".into(), "out[i]", ""),
            4 => (format!("for i in d..n {{ {indexed}"), "out[i - d]", ""),
            5 => (format!("for i in 0..n {{ {indexed}"), "out[i + d]", ""),
            _ => (format!("for i in 0..n {{ {indexed}"), "out[i]", ""),
        };
        // What follows from the counter alone is worked out by other rules than the rest.
        let (factor, op_of_counter) = (
            self.pick(&["i as int", "d", "3", "(i as int + 1)"]),
            self.pick(&["*%", "*%", "+%", "-%", "^"]),
        );
        let counted = format!("({factor} {op_of_counter} i as int)");
        self.leaves = [("x", a), ("x", a), ("x", a), ("y", b), ("y", b), ("k", a)]
            .map(|(name, ty)| (name.into(), ty))
            .into();
        for leaf in ["i", &counted, &counted] {
            if self.one_in(4) {
                self.leaves.push((leaf.into(), "i64"));
            }
        }
        if self.one_in(2) {
            let old = if place == "*r" {
                place
            } else {
                self.pick(&["out[i]", "out[i]", "out[i + 1]", "out[d]"])
            };
            self.leaves.push((old.into(), out));
        }
        let mut body = String::new();
        for _ in 0..self.pick(&[1, 1, 1, 2, 2, 3]) {
            let kind = self.pick(&[0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3]);
            writeln!(
                body,
                "        {}",
                self.statement(place, (out, total), kind, op)
            )
            .unwrap();
        }
        if place != "*r" && self.one_in(10) {
            writeln!(
                body,
                "        out[d + 1] = {} as {out};",
                self.pick(&["i", "k"])
            )
            .unwrap();
        }
        let fill = |name: &str, ty: &str, length: &str| {
            let drawn = format!(
                "draw(&mut state, phase, phase == 1 && i == planted, {})",
                width(ty)
            );
            format!("let mut {name}: Vec[{ty}] = [{drawn} as i64 as {ty} for i in 0..{length}];")
        };
        let start = if op == "-=" {
            "100"
        } else {
            self.pick(&["0", "1", "100"])
        };
        write!(
            text,
            "fn kernel{number}(a: &[{a}], b: &[{b}], out: &mut [{out}], k: {a}, n: int, d: int) -> u64 {{
    let (mut total, mut at, mut best) = ({start}{total}, -1, k);
    {head}
{body}        {tail}
    }}
    mix(mix(total as u64, at as u64), {})
}}
fn try{number}(phase: int, length: int, beyond: int, run: fn(&[{a}], &[{b}], &mut [{out}], {a}, int, int) -> u64) {{
    let mut state = (phase * 1000 + length) as u64;
    let (planted, d) = (length * 7 % 11 * length / 11, [0, 1, 3, 8, 15, 16, 31, 32, 40][(length + phase) % 9]);
    {}
    {}
    {}
    let mut hash = run(&a, &b, &mut out, (length % 7) as {a}, length + beyond, d);
    for each in &out {{ hash = mix(hash, {}); }}
    println(f\"{{phase}} {{length}} {{hash}}\");
}}
",
            bits_of("best", a),
            fill("a", a, "length"),
            fill("b", b, "length"),
            fill("out", out, "length + 41"),
            bits_of("*each", out),
        )
        .unwrap();
    }
}

fn generate(seed: u64) -> String {
    let (mut random, mut text, mut arms) =
        (Rng::with_seed(seed), PRELUDE.to_string(), String::new());
    for number in 0..KERNELS {
        let (usual, may_panic) = (TYPES[random.usize(..TYPES.len())], random.bool());
        Kernel {
            random: random.fork(),
            usual,
            leaves: Vec::new(),
            may_panic,
        }
        .write(&mut text, number);
        writeln!(
            arms,
            "        {number} => try{number}(phase, length, beyond, kernel{number}),"
        )
        .unwrap();
    }
    // The last trial asks for more elements than there are.
    text + &format!(
        "fn trial(number: int, phase: int, length: int, beyond: int) {{
    match number {{
{arms}        _ => {{}}
    }}
}}
fn main() {{
    let number = env.args()[1].parse[int]().unwrap();
    for phase in 0..3 {{
        for length in [0, 1, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 63, 64, 65, 96, 130, 259] {{
            trial(number, phase, length, 0);
        }}
    }}
    trial(number, 0, 100 + number, 50);
}}
"
    )
}

#[test]
fn vector_loops_do_what_scalar_loops_do() {
    let (mut kernels, mut vectorised) = (0, 0);
    for seed in seeds_named_by("VECTOR_LOOPS", 0..10) {
        // A failure leaves its folder behind.
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("vector_{seed}"));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("loops.osr"), generate(seed)).unwrap();
        let compiler = |words: &str| osier_tests::compiler(&folder, words);
        let cpu = ["x86-64", "x86-64-v3"][seed as usize % 2];
        for words in [
            "build loops.osr -o development",
            "build loops.osr --release -o sse2",
            "build loops.osr --release --cpu x86-64-v3 -o avx2",
            "build loops.osr --release --target aarch64-linux -o neon",
            "lower loops.osr -o plain.ir",
            &format!("optimize plain.ir --cpu {cpu} -o vectors.ir"),
            "build vectors.ir --cpu native -o saved",
            "build vectors.ir --release --cpu native -o twice",
        ] {
            succeed(&mut compiler(words));
        }
        let optimised = std::fs::read_to_string(folder.join("vectors.ir")).unwrap();
        let is_vectorised = |function: &&str| {
            function.starts_with("@\"loops.kernel") && function.contains("= vector ")
        };
        vectorised += optimised.split("\nfn ").filter(is_vectorised).count();
        for number in 0..KERNELS {
            let built =
                |name: &str| Behaviour::of(command(folder.join(name)).arg(number.to_string()));
            let (expected, case) = (
                built("development"),
                format!("{} {number}", folder.display()),
            );
            assert!(matches!(expected.0, Some(0 | 101)), "{case}: {expected:?}");
            let first_faulty_pass = |cpu: &str| {
                osier_tests::pass_names().into_iter().find(|pass| {
                    let options = format!("--release --cpu {cpu} --last-pass {pass}");
                    succeed(&mut compiler(&format!("build loops.osr {options} -o part")));
                    built("part") != expected
                })
            };
            let blame = |cpu: &str| format!("first changed by {:?}", first_faulty_pass(cpu));
            assert_eq!(expected, built("sse2"), "{case}: {}", blame("x86-64"));
            for name in ["saved", "twice"] {
                assert_eq!(expected, built(name), "{case} {name}");
            }
            if is_x86_feature_detected!("avx2") {
                assert_eq!(
                    expected,
                    built("avx2"),
                    "{case} with AVX2: {}",
                    blame("x86-64-v3")
                );
            }
            if aarch64::can_run() {
                let emulated =
                    Behaviour::of(aarch64::command(folder.join("neon")).arg(number.to_string()));
                assert_eq!(expected, emulated, "{case} with NEON");
            }
            let interpreted =
                Behaviour::of(&mut compiler(&format!("interpret vectors.ir -- {number}")));
            assert_eq!(expected, interpreted, "{case} interpreted");
            kernels += 1;
        }
        std::fs::remove_dir_all(folder).unwrap();
    }
    println!("{vectorised} of {kernels} loops were vectorised");
    assert!(
        vectorised * 3 > kernels,
        "only {vectorised} of {kernels} loops were vectorised"
    );
}
