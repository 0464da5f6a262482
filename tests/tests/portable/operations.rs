//! What only saved IR can say: each operation where its check would fail, and block parameters that
//! change places. The interpreter gives the expected results.

use crate::{PLAIN, Program};
use osier_tests::stages::{PLAIN_C, SANITISED, Stage, Variant};
use osier_tests::{aarch64, succeed};
use std::fmt::Write;

const INTEGERS: [&str; 8] = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];

/// The bits of operands, which are cut to each type.
const EDGES: [u64; 20] = [
    0,
    1,
    7,
    8,
    31,
    64,
    0x7f,
    0x80,
    0x7fff,
    0x8000,
    0x7fff_ffff,
    0x8000_0000,
    0xffff_ffff,
    u64::MAX,
    1 << 63,
    (1 << 63) - 1,
    0x0123_4567_89ab_cdef,
    0x7ff8 << 48 | 0x7fc0_0000, // not a number, at either size
    0x43f0 << 48 | 0x5f80_0000, // 2^64
    0xc060_1000_c300_8000,      // -128.5
];

/// The text of a program that prints a line for each `show`.
#[derive(Default)]
struct Ir {
    text: String,
    values: usize,
}

impl Ir {
    fn line(&mut self, text: &str) {
        let place = if text.ends_with([':', '{', '}']) {
            ""
        } else {
            " !0:1:1"
        };
        writeln!(self.text, "{text}{place}").unwrap();
    }

    fn value(&mut self, ty: &str, operation: &str) -> String {
        self.values += 1;
        self.line(&format!("%{} {ty} = {operation}", self.values));
        format!("%{}", self.values)
    }

    fn show(&mut self, value: &str) {
        let wide = self.value("u64", &format!("convert {value}"));
        self.line(&format!("call @\"show\"({wide})"));
    }

    fn finish(self) -> Program {
        let head = "osier-ir 1 checked entry @\"main\" trap @\"trap\" file 0 \"ir\"
import @\"host.write\"(i64, ptr, i64) -> i64
fn @\"trap\"(i64, i64, i64) { b0: %0 i64 = param !0:1:1 %1 i64 = param !0:1:1 %2 i64 = param !0:1:1 unreachable !0:1:1 }
fn @\"show\"(u64) { slot $0 size 17 align 1 b0: %0 u64 = param !0:1:1
  %1 u64 = const 1085102592571150095 !0:1:1 %2 u64 = const 4629771061636907072 !0:1:1 %3 u64 = const 4 !0:1:1
  %4 u64 = and %0, %1 !0:1:1 %5 u64 = or %4, %2 !0:1:1 store $0+0, %5 !0:1:1
  %6 u64 = shr %0, %3 !0:1:1 %7 u64 = and %6, %1 !0:1:1 %8 u64 = or %7, %2 !0:1:1 store $0+8, %8 !0:1:1
  %9 u8 = const 10 !0:1:1 store $0+16, %9 !0:1:1 %10 ptr = address $0+0 !0:1:1 %11 i64 = const 17 !0:1:1
  %12 i64 = const 1 !0:1:1 %13 i64 = call @\"host.write\"(%12, %10, %11) !0:1:1 return () !0:1:1 }\n";
        Program::new("operations.ir", &format!("{head}{}", self.text))
    }
}

fn agree(program: &Program, lines: usize) {
    let expected = program.osier("interpret").expect_status(0).stdout;
    assert_eq!(lines, expected.lines().count());
    for &stage in Stage::installed() {
        let compilers: &[&str] = if stage == Stage::C {
            &[SANITISED, PLAIN_C, "clang -O2", "tcc"]
        } else {
            &["clang"]
        };
        for &cc in compilers {
            let found = program
                .run_by(stage, Variant { cc, ..PLAIN })
                .expect_status(0)
                .stdout;
            let differs = expected
                .lines()
                .zip(found.lines())
                .position(|(a, b)| a != b);
            assert_eq!((None, expected.len()), (differs, found.len()));
        }
    }
}

#[test]
fn every_operation_at_its_edges() {
    let (mut ir, mut shown) = (Ir::default(), 0);
    ir.line("fn @\"apply\"(u64, u64) {\nslot $0 size 16 align 8\nb0:");
    let params = [0, 8].map(|offset| (offset, ir.value("u64", "param")));
    for (offset, param) in params {
        ir.line(&format!("store $0+{offset}, {param}"));
    }
    for ty in INTEGERS.into_iter().chain(["f32", "f64"]) {
        let (a, b) = (ir.value(ty, "load $0+0"), ir.value(ty, "load $0+8"));
        let comparisons = ["eq", "ne", "lt", "le", "gt", "ge"];
        let mut all = Vec::from_iter(comparisons.map(|op| ("u8", format!("{op} {a}, {b}"))));
        all.extend(INTEGERS.map(|to| (to, format!("convert {a}"))));
        if !ty.starts_with('f') {
            let ops = ["add", "sub", "mul", "div", "rem", "shl", "shr", "rotate"];
            all.extend(ops.map(|op| (ty, format!("{op} {a}, {b}"))));
            all.push((ty, format!("byte_swap {a}")));
            for (float, bits) in [("f32", "i32"), ("f64", "u64")] {
                all.push((
                    bits,
                    format!("bitcast {}", ir.value(float, &format!("convert {a}"))),
                ));
            }
        }
        if ty == "u64" {
            all.extend(
                ["leading_zeros", "trailing_zeros", "count_ones"]
                    .map(|op| (ty, format!("{op} {a}"))),
            );
            all.push((ty, format!("mul_high {a}, {b}")));
        }
        // One line for each type keeps the output short.
        let (mut hash, factor) = (ir.value("u64", "const 0"), ir.value("u64", "const 1000003"));
        for (result, operation) in all {
            let value = ir.value(result, &operation);
            let (wide, scaled) = (
                ir.value("u64", &format!("convert {value}")),
                ir.value("u64", &format!("mul {hash}, {factor}")),
            );
            hash = ir.value("u64", &format!("add {scaled}, {wide}"));
        }
        ir.show(&hash);
        shown += 1;
    }
    ir.line("return ()");
    ir.line("}\nfn @\"main\"() {\nb0:");
    let edges = EDGES.map(|bits| ir.value("u64", &format!("const {bits}")));
    for a in &edges {
        edges
            .iter()
            .for_each(|b| ir.line(&format!("call @\"apply\"({a}, {b})")));
    }
    ir.line("return ()");
    ir.line("}");
    agree(&ir.finish(), shown * EDGES.len() * EDGES.len());
}

#[test]
fn block_parameters_change_all_at_once() {
    let (mut ir, count) = (Ir::default(), 27);
    ir.line("fn @\"main\"() {\nb0:");
    let [zero, one, two, three] = [0, 1, 2, 3].map(|n| ir.value("i64", &format!("const {n}")));
    // Each loop gives each of three parameters one of the three.
    for choice in 0..count {
        let (head, body, exit) = (choice * 3 + 1, choice * 3 + 2, choice * 3 + 3);
        ir.line(&format!("jump b{head}({one}, {two}, {three}, {zero})"));
        ir.line(&format!("b{head}:"));
        let params = [(); 4].map(|_| ir.value("i64", "param"));
        params[..3].iter().for_each(|param| ir.show(param));
        let again = ir.value("u8", &format!("lt {}, {two}", params[3]));
        ir.line(&format!("branch {again}, b{body}, b{exit}"));
        ir.line(&format!("b{body}:"));
        let [a, b, c] = [1, 3, 9].map(|unit| &params[choice / unit % 3]);
        let (sum, round) = (
            ir.value("i64", &format!("add {c}, {a}")),
            ir.value("i64", &format!("add {}, {one}", params[3])),
        );
        ir.line(&format!("jump b{head}({a}, {b}, {sum}, {round})"));
        ir.line(&format!("b{exit}:"));
    }
    ir.line("return ()");
    ir.line("}");
    agree(&ir.finish(), count * 9);
}

/// The language leaves this open. But a processor hands a NaN on as it is, and so does a release
/// build, where a negation in place of either operation would turn its sign.
#[test]
fn optimising_keeps_the_sign_of_a_nan_that_is_handed_on() {
    let text = "@cold fn turned(x: f64) -> f64 { x * -1.0 }
@cold fn less(a: f64, b: f64) -> f64 { a + -b }
fn main() { println(f\"{turned(f64.NAN).to_bits():x} {less(1.0, f64.NAN).to_bits():x}\"); }";
    let program = Program::new("nan.osr", text);
    for words in ["run", "run --release", "interpret", "interpret --release"] {
        let printed = program.osier(words).expect_status(0).stdout;
        assert_eq!("7ff8000000000000 fff8000000000000\n", printed, "{words}");
    }
}

#[test]
fn a_choice_keeps_every_bit_of_a_float() {
    let mut ir = Ir::default();
    ir.line("fn @\"choose\"(u64, u64) {\nb0:");
    let params = [(); 2].map(|_| ir.value("u64", "param"));
    for (float, bits) in [("f32", "u32"), ("f64", "u64")] {
        let [a, b] = params.clone().map(|param| {
            let cut = ir.value(bits, &format!("convert {param}"));
            ir.value(float, &format!("bitcast {cut}"))
        });
        let mut tests = ["eq", "ne", "lt", "le", "gt", "ge"]
            .map(|op| format!("{op} {a}, {b}"))
            .to_vec();
        tests.push(format!("lt {}, {}", params[0], params[1]));
        tests.push(format!("convert {}", params[0]));
        for test in tests {
            let test = ir.value("u8", &test);
            let chosen = ir.value(float, &format!("select {test}, {a}, {b}"));
            let chosen = ir.value(bits, &format!("bitcast {chosen}"));
            ir.show(&chosen);
        }
    }
    ir.line("return ()");
    ir.line("}\nfn @\"main\"() {\nb0:");
    let edges =
        [0, 1, 7, 10, 13, 15, 17, 19].map(|at| ir.value("u64", &format!("const {}", EDGES[at])));
    for a in &edges {
        for b in &edges {
            ir.line(&format!("call @\"choose\"({a}, {b})"));
        }
    }
    ir.line("return ()");
    ir.line("}");
    let program = ir.finish();
    agree(&program, edges.len().pow(2) * 16);
    let expected = program.osier("interpret").stdout;
    for mode in ["", " --release"] {
        assert!(expected == program.osier(&format!("run{mode}")).stdout);
        if aarch64::can_run() {
            let words = format!("build --target aarch64-linux -o arm{mode}");
            program.osier(&words).expect_status(0);
            assert!(expected == succeed(&mut aarch64::command(program.folder.path().join("arm"))));
        }
    }
}
