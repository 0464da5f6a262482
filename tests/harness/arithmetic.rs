//! Every operator on every number type's boundary values, with Rust as the judge.
//!
//! Back ends treat constants apart, so each operand appears both as a literal and as a value that
//! is known only at run time. The programs are written when the tests run.

use crate::case::Case;
use crate::routes::Route;
use osier_tests::{Outcome, scratch};
use pretty_assertions::assert_eq;
use std::fs;
use std::path::Path;

/// An expression in `$a` and `$b`, and what it prints for each pair of values, unless it panics.
struct Operation {
    text: String,
    results: Vec<Vec<Option<String>>>,
}

pub struct Table {
    pub ty: &'static str,
    literals: Vec<String>,
    operations: Vec<Operation>,
}

fn operation<T: Copy, R: ToString>(
    values: &[T],
    text: &str,
    judge: impl Fn(T, T) -> Option<R>,
) -> Operation {
    let row = |&a: &T| {
        values
            .iter()
            .map(|&b| Some(judge(a, b)?.to_string()))
            .collect()
    };
    Operation {
        text: text.into(),
        results: values.iter().map(row).collect(),
    }
}

macro_rules! table {
    ($ty:ident, $values:ident, $literal:expr, $($text:literal => $judge:expr),*) => {{
        let mut operations = vec![$(operation(&$values, $text, $judge)),*];
        operations.extend(table!(@comparisons $values, ==, !=, <, <=, >, >=));
        operations.extend(table!(@casts $values, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64));
        Table { ty: stringify!($ty), literals: $values.iter().map($literal).collect(), operations }
    }};
    (@comparisons $values:ident, $($op:tt),*) => {[$(
        operation(&$values, concat!("$a ", stringify!($op), " $b"), |a, b| Some(a $op b)),
        operation(&$values, concat!("if $a ", stringify!($op), " $b { 7 } else { 9 }"), |a, b| {
            Some(if a $op b { 7 } else { 9 })
        })
    ),*]};
    (@casts $values:ident, $($to:ident),*) => {
        [$(operation(&$values, concat!("$a as ", stringify!($to)), |a, _| Some(a as $to))),*]
    };
}

macro_rules! integers {
    ($ty:ident) => {{
        let (least, most, bits) = (i128::from($ty::MIN), i128::from($ty::MAX), i128::from($ty::BITS));
        let mut wide = vec![least, least + 1, -7, -2, -1, 0, 1, 2, 3, 10, bits - 1, bits, most - 1, most];
        wide.extend([most / 2 + 1, 1 << (bits / 2), 1 << 31, -(1 << 31) - 1, (1 << 53) + (1 << 29) + 1]);
        wide.sort();
        wide.dedup();
        let values: Vec<$ty> = wide.into_iter().flat_map($ty::try_from).collect();
        let count = |count: $ty| u32::try_from(i128::from(count)).ok();
        table!($ty, values, |value| format!("({value}_{})", stringify!($ty)),
            "$a + $b" => $ty::checked_add,
            "$a - $b" => $ty::checked_sub,
            "$a * $b" => $ty::checked_mul,
            "$a / $b" => $ty::checked_div,
            "$a % $b" => $ty::checked_rem,
            "$a +% $b" => |a, b| Some(a.wrapping_add(b)),
            "$a -% $b" => |a, b| Some(a.wrapping_sub(b)),
            "$a *% $b" => |a, b| Some(a.wrapping_mul(b)),
            "$a & $b" => |a, b| Some(a & b),
            "$a | $b" => |a, b| Some(a | b),
            "$a ^ $b" => |a, b| Some(a ^ b),
            "$a << $b" => |a, b| a.checked_shl(count(b)?),
            "$a >> $b" => |a, b| a.checked_shr(count(b)?),
            "!$a" => |a, _| Some(!a),
            // A narrow result must not keep stray upper bits for the next operation to see.
            "($a *% $b) as i64 / 3" => |a, b| Some(a.wrapping_mul(b) as i64 / 3),
            "($a -% $b) >> 1" => |a, b| Some(a.wrapping_sub(b) >> 1),
            "($a +% $b) < $a" => |a, b| Some(a.wrapping_add(b) < a)
        )
    }};
}

macro_rules! floats {
    ($ty:ident) => {{
        let mut values = vec![$ty::NAN, $ty::INFINITY, $ty::NEG_INFINITY, $ty::MAX, $ty::from_bits(1)];
        values.extend([0.0, -0.0, 0.1, -0.9, 3.0, -129.5, 255.9, 65536.0, -1e19]);
        values.extend([31, 32, 63, 64].map(|power| $ty::powi(2.0, power)));
        let literal = |value: &$ty| match format!("{value:?}").as_str() {
            "NaN" => format!("{}.NAN", stringify!($ty)),
            "inf" => format!("{}.INFINITY", stringify!($ty)),
            "-inf" => format!("{}.NEG_INFINITY", stringify!($ty)),
            digits => format!("({digits}_{})", stringify!($ty)),
        };
        table!($ty, values, literal,
            "$a + $b" => |a, b| Some(a + b),
            "$a - $b" => |a, b| Some(a - b),
            "$a * $b" => |a, b| Some(a * b),
            "$a / $b" => |a, b| Some(a / b),
            "$a % $b" => |a, b| Some(a % b),
            // Each step is rounded: nothing is fused, or kept in a wider type.
            "$a * $b - $b" => |a, b| Some(a * b - b),
            "$a + $b - $a" => |a, b| Some(a + b - a),
            "-$a" => |a, _| Some(-a),
            "$a.sqrt()" => |a, _| Some(a.sqrt()),
            "!($a < $b)" => |a, b| Some(!a.lt(&b))
        )
    }};
}

pub const TABLES: [fn() -> Table; 10] = [
    || integers!(i8),
    || integers!(i16),
    || integers!(i32),
    || integers!(i64),
    || integers!(u8),
    || integers!(u16),
    || integers!(u32),
    || integers!(u64),
    || floats!(f32),
    || floats!(f64),
];

impl Operation {
    fn with(&self, a: &str, b: &str) -> String {
        self.text.replace("$a", a).replace("$b", b)
    }
}

impl Table {
    fn program(&self, folder: &Path, functions: &str, main: &str) -> Case {
        let (ty, literals) = (self.ty, self.literals.join(", "));
        let path = folder.join("arithmetic.osr");
        let text = format!(
            "use std.env;\ntype T = {ty};\n{functions}\n\
             fn main() {{\nlet values: Vec[T] = [{literals}];\n{main}}}\n"
        );
        fs::write(&path, text).expect("a writable folder");
        Case::of_file(path)
    }

    pub fn results_are_right(&self, route: Route) {
        // Each line of the program prints one line, for the values that have their bit in a mask.
        let functions = "\
            fn each[R: Display](values: &[T], mask: u32, fixed: int, f: fn(T, T) -> R) {
                for index in 0..values.len() {
                    if mask >> index & 1 == 1 { print(f\"{f(values[index], values[fixed])} \"); }
                }
                println();
            }";
        let mut lines = Vec::new();
        for operation in &self.operations {
            for (fixed, literal) in self.literals.iter().enumerate() {
                let row = operation.results[fixed].clone();
                let column = Vec::from_iter(operation.results.iter().map(|row| row[fixed].clone()));
                let mut forms = vec![(operation.with(literal, "x"), row)];
                if operation.text.contains("$b") {
                    forms.push((operation.with("x", literal), column.clone()));
                }
                if operation.text.contains("$b") || fixed == 0 {
                    forms.push((operation.with("x", "y"), column));
                }
                // One pair of two literals for each row keeps the program small.
                let other = (fixed * 5 + 3) % self.literals.len();
                let folded = operation.results[fixed][other].clone();
                forms.push((operation.with(literal, &self.literals[other]), vec![folded]));
                for (text, results) in forms {
                    let bits = (0..)
                        .zip(&results)
                        .map(|(bit, result)| u32::from(result.is_some()) << bit);
                    let mask: u32 = bits.sum();
                    let printed = results.iter().flatten().map(|result| format!("{result} "));
                    if mask != 0 {
                        let call = format!("each(&values, {mask}, {fixed}, |x, y| {text});\n");
                        lines.push((call, printed.collect::<String>()));
                    }
                }
            }
        }
        let (folder, main) = (
            scratch(),
            String::from_iter(lines.iter().map(|line| &*line.0)),
        );
        let printed = route
            .run(&self.program(folder.path(), functions, &main))
            .expect_status(0)
            .stdout;
        assert_eq!(lines.len(), printed.lines().count());
        for ((call, expected), found) in lines.iter().zip(printed.lines()) {
            assert_eq!(expected, found, "{call} over {:?}", self.literals);
        }
    }

    /// Each result is a constant that the compiler works out.
    pub fn comptime_agrees(&self, route: Route) {
        let (mut main, mut expected) = (String::new(), String::new());
        for operation in &self.operations {
            for (a, row) in self.literals.iter().zip(&operation.results) {
                let defined = self.literals.iter().zip(row);
                let defined =
                    defined.filter_map(|(b, result)| Some((b.as_str(), result.as_deref()?)));
                let (operands, results): (Vec<_>, Vec<_>) = defined.unzip();
                if !operands.is_empty() {
                    let (operands, text) = (operands.join(", "), operation.with(a, "_y"));
                    main += &format!("show(&comptime {{ [{operands}].map(|_y| {text}) }});\n");
                    expected += &format!("{} \n", results.join(" "));
                }
            }
        }
        let show = "fn show[R: Display](all: &[R]) { for each in all { print(f\"{each} \"); } println(); }";
        let folder = scratch();
        let outcome = route.run(&self.program(folder.path(), show, &main));
        assert_eq!(expected, outcome.expect_status(0).stdout);
    }

    pub fn checks_panic(&self, route: Route) {
        let mut failing = Vec::new();
        for operation in &self.operations {
            let count = self.literals.len();
            let pairs = (0..count).flat_map(|a| (0..count).map(move |b| (a, b)));
            let pairs: Vec<_> = pairs
                .filter(|&(a, b)| operation.results[a][b].is_none())
                .collect();
            // The first and last pairs fail at opposite ends of the range.
            for &(a, b) in pairs.first().into_iter().chain(pairs.last()) {
                let (x, y) = (format!("values[{a}]"), format!("values[{b}]"));
                // The compiler refuses a literal that always panics, but not a variable that holds one.
                let known = format!(
                    "let _a = {}; let _b = {};",
                    self.literals[a], self.literals[b]
                );
                let forms = [(&*x, &*y), ("_a", &y), (&x, "_b"), ("_a", "_b")];
                failing.extend(forms.map(|(a, b)| format!("{known} {}", operation.with(a, b))));
            }
        }
        let arm = |(index, text)| format!("\"{index}\" => {{ {text}; }}\n");
        let arms: String = failing.iter().enumerate().map(arm).collect();
        let main = format!("match env.args()[1].as_str() {{\n{arms}_ => {{}}\n}}\n");
        let folder = scratch();
        let case = self.program(folder.path(), "", &main);
        let start = route.prepare(&case, folder.path());
        for (index, text) in failing.iter().enumerate() {
            let Outcome { status, stderr, .. } = Outcome::of(start().arg(index.to_string()));
            let line = format!("arithmetic.osr:{}:", index + 7);
            assert!(
                status == Some(101) && stderr.contains(&line),
                "{text}: {status:?} {stderr}"
            );
        }
    }

    pub fn can_panic(&self) -> bool {
        !self.ty.starts_with('f')
    }
}
