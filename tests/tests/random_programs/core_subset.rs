//! Random programs in the core subset, which the seed can compile too.
//!
//! They are dense in what optimisers and register allocators get wrong: narrow arithmetic, loops
//! with several exits, stores that may alias, and values that live across calls.

use fastrand::Rng;

const PRELUDE: &str = "\
@derive(Clone, Copy, Debug)
struct Pair { a: i32, b: u64 }
@derive(Clone, Copy, Debug)
struct Record { a: u8, b: i64, c: i16, d: f64, pair: Pair, row: [u32; 8] }
@derive(Clone, Copy, Debug)
enum Choice { Nothing, Small(i8), Both(u32, i64) }
struct State { hash: u64, fuel: int, record: Record, list: Vec[i64] }
struct Noisy(u8);
impl Drop for Noisy { fn drop(&mut self) { print(f\"-{self.0}\"); } }
fn note(s: &mut State, value: u64) { s.hash = s.hash *% 1099511628211 ^ value; }
fn swapped(pair: Pair) -> Pair { Pair { a: pair.b as i32, b: pair.a as u64 } }
fn either[T](first: bool, a: T, b: T) -> T { if first { a } else { b } }
";

const MAIN: &str = "\
fn main() {
    let record = Record { a: 1, b: -2, c: 3, d: 0.5, pair: Pair { a: 4, b: 5 }, row: [6; 8] };
    let mut state = State { hash: 0, fuel: 0, record, list: [1, -2, 3, -4, 5, -6, 7, -8] };
    for round in 0..6 {
        state.fuel = 12;
        let (mut r, copy) = (state.record, state.record);
        let result = start(&mut state, &mut r, copy, round);
        println(f\" {result} {state.hash} {state.record:?} {r:?} {state.list:?}\");
    }
}
";

/// The last is the one float.
const TYPES: [&str; 9] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f64"];
const FIELDS: [(&str, &str); 7] = [
    ("a", "u8"),
    ("b", "i64"),
    ("c", "i16"),
    ("d", "f64"),
    ("pair.a", "i32"),
    ("pair.b", "u64"),
    ("row", "u32"),
];
/// One behind a field, one behind a reference, and one that is local.
const RECORDS: [&str; 3] = ["s.record", "(*r)", "t"];

type Type = &'static str;

struct Writer {
    rng: Rng,
    /// The further parameters and the result of each function so far.
    functions: Vec<(Vec<Type>, Type)>,
    /// The name and type of each, and whether it may be assigned.
    variables: Vec<(String, Type, bool)>,
    result: Type,
    loops: usize,
    may_panic: bool,
}

impl Writer {
    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())]
    }

    fn literal(&mut self, ty: Type) -> String {
        let bits: u32 = ty[1..].parse().expect("a width");
        let most = u64::MAX >> (64 - bits + u32::from(ty.starts_with('i')));
        let (any, power) = (self.rng.u64(..=most), 1 << self.rng.u32(..bits - 1));
        let magnitude = self.pick(&[0, 1, 2, 3, 7, 10, most, most - 1, any, power]);
        let is_negative = !ty.starts_with('u') && self.rng.u8(..3) == 0;
        let (sign, fraction) = (
            if is_negative { "-" } else { "" },
            if ty == "f64" { ".5" } else { "" },
        );
        format!("({sign}{magnitude}{fraction}_{ty})")
    }

    fn index(&mut self) -> String {
        let counters: Vec<_> = self
            .variables
            .iter()
            .filter(|known| known.0.starts_with('i'))
            .collect();
        match self.rng.choice(counters) {
            Some(counter) if self.rng.u8(..3) > 0 => counter.0.clone(),
            _ if self.rng.bool() => self.rng.u8(..8).to_string(),
            _ => format!("{} & 7", self.variable("u8", false)),
        }
    }

    fn variable(&mut self, ty: Type, is_assigned: bool) -> String {
        let fitting = self
            .variables
            .iter()
            .filter(|known| known.1 == ty && (known.2 || !is_assigned));
        let fitting: Vec<_> = fitting.collect();
        self.rng
            .choice(fitting)
            .expect("there is one of each type")
            .0
            .clone()
    }

    fn place(&mut self, ty: Type, is_assigned: bool) -> String {
        let (record, field) = (
            self.pick(&RECORDS),
            FIELDS.iter().find(|field| field.1 == ty),
        );
        match (self.rng.u8(..5), field) {
            (0, _) if ty == "i64" => format!("s.list[{}]", self.index()),
            (0 | 1, Some(("row", _))) => format!("{record}.row[{}]", self.index()),
            (0 | 1, Some((field, _))) => format!("{record}.{field}"),
            _ => self.variable(ty, is_assigned),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let (ty, below) = (self.pick(&TYPES), depth.saturating_sub(1));
        match self.rng.u8(..if depth == 0 { 4 } else { 8 }) {
            0 => format!("({} & 1 == 0)", self.place("u32", false)),
            1..=4 => {
                let op = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
                format!("({} {op} {})", self.place(ty, false), self.value(ty, below))
            }
            5 => format!("!{}", self.condition(below)),
            _ => {
                let op = self.pick(&["&&", "||", "&", "^", "=="]);
                format!("({} {op} {})", self.condition(below), self.condition(below))
            }
        }
    }

    fn value(&mut self, ty: Type, depth: u32) -> String {
        let (choice, other) = (self.rng.u8(..16), self.pick(&TYPES));
        if depth == 0 || choice < 2 {
            return if self.rng.u8(..4) == 0 {
                self.literal(ty)
            } else {
                self.place(ty, false)
            };
        }
        let (a, b) = (self.value(ty, depth - 1), self.value(ty, depth - 1));
        match choice {
            2 | 3 => format!("({} as {ty})", self.value(other, depth - 1)),
            4 => format!(
                "(if {} {{ {a} }} else {{ {b} }})",
                self.condition(depth - 1)
            ),
            5 => format!("either({}, {a}, {b})", self.condition(0)),
            _ if ty == "f64" => format!("({a} {} {b})", self.pick(&["+", "-", "*", "/"])),
            6 => format!("({} as {ty})", self.condition(depth - 1)),
            7 => format!("({a} {} ({b} & 7))", self.pick(&["<<", ">>"])),
            8 => format!("({a} {} ({b} & 63 | 1))", self.pick(&["/", "%"])),
            9 => format!(
                "({a} {} {})",
                self.pick(&["/", "%", "<<", ">>"]),
                self.rng.u8(1..8)
            ),
            10 => format!("(({a} & 15) {} ({b} & 7))", self.pick(&["+", "*"])),
            11 if self.may_panic => {
                let (a, op) = (self.place(ty, false), self.pick(&["+", "-", "*"]));
                format!("({a} {op} ({b} >> 2))")
            }
            11 => format!("{a}.{}({b})", self.pick(&["min", "max", "saturating_add"])),
            _ => format!(
                "({a} {} {b})",
                self.pick(&["+%", "-%", "*%", "&", "|", "^"])
            ),
        }
    }

    fn declare(&mut self, prefix: &str, ty: Type, is_mutable: bool) -> String {
        let name = format!("{prefix}{}", self.variables.len());
        self.variables.push((name.clone(), ty, is_mutable));
        name
    }

    fn block(&mut self, depth: u32) -> String {
        let outer = self.variables.len();
        let statements: String = (0..self.rng.u8(1..5))
            .map(|_| self.statement(depth) + "\n")
            .collect();
        self.variables.truncate(outer);
        format!("{{\n{statements}}}")
    }

    fn call(&mut self, callee: usize) -> String {
        let (params, record) = (
            self.functions[callee].0.clone(),
            self.pick(&["r", "&mut u"]),
        );
        let args: String = params
            .iter()
            .map(|ty| format!(", {}", self.variable(ty, false)))
            .collect();
        format!("f{callee}(s, {record}, t{args})")
    }

    fn repetition(&mut self, depth: u32) -> String {
        let (end, outer) = (self.index(), self.variables.len());
        let (label, counter) = (format!("'l{}", self.loops), self.declare("i", "i64", false));
        self.loops += 1;
        let body = self.block(depth - 1);
        self.loops -= 1;
        self.variables.truncate(outer);
        match self.rng.u8(..5) {
            0 => format!("{label}: for {counter} in 0..=({end}) as int {body}"),
            1 => format!("{label}: for {counter} in (({end}) as int..8).rev() {body}"),
            2 => format!("{label}: for {counter} in 0..s.list.len().min(8) {body}"),
            3 => format!("{label}: for {counter} in 1..({end}) as int {body}"),
            _ => format!(
                "{{ let mut n = ({end}) as int; {label}: while n > 0 {{ n -= 1; let {counter} = n; {body} }} }}"
            ),
        }
    }

    fn statement(&mut self, depth: u32) -> String {
        let (ty, [to, from]) = (
            self.pick(&TYPES),
            [self.pick(&RECORDS), self.pick(&RECORDS)],
        );
        let (value, test) = (self.value(ty, 2), self.condition(1));
        match self.rng.u8(..if depth == 0 { 14 } else { 21 }) {
            0 | 1 => format!("let mut {} = {value};", self.declare("v", ty, true)),
            2 => format!("{{ let bits = {value} as u64; note(s, bits); }}"),
            3 if ty != "f64" => format!(
                "{} {}= {value};",
                self.place(ty, true),
                self.pick(&["+%", "^", "*%"])
            ),
            4 => {
                let (a, b) = (self.variable(ty, true), self.variable(ty, true));
                format!("{{ let old = {a}; {a} = {b}; {b} = old; }}")
            }
            5 => match self.rng.u8(..4) {
                0 => format!("{to} = {from};"),
                1 => format!(
                    "{to} = Record {{ b: {value} as i64, pair: swapped({to}.pair), ..{from} }};"
                ),
                2 => format!("{to}.pair = either({test}, swapped({from}.pair), u.pair);"),
                _ => format!(
                    "if s.list.len() < 40 {{ let item = {value} as i64; s.list.push(item); }}"
                ),
            },
            6 if self.loops > 0 => {
                let (word, label) = (
                    self.pick(&["break", "continue"]),
                    self.rng.usize(..self.loops),
                );
                format!("if {test} {{ {word} 'l{label}; }}")
            }
            7 if self.rng.u8(..4) == 0 => {
                format!("if {test} {{ return {}; }}", self.value(self.result, 1))
            }
            8 | 9 if !self.functions.is_empty() => {
                let callee = self.rng.usize(..self.functions.len());
                let (target, call) = (
                    self.variable(self.functions[callee].1, true),
                    self.call(callee),
                );
                format!("if s.fuel > 0 {{ s.fuel -= 1; {target} = {call}; }}")
            }
            10 => match self.rng.u8(..3) {
                0 => format!("choice = if {test} {{ Small({value} as i8) }} else {{ Nothing }};"),
                1 => format!("choice = Both({value} as u32, {});", self.value("i64", 1)),
                _ => format!("let noisy = Noisy({value} as u8); if {test} {{ drop(noisy); }}"),
            },
            14 | 15 => format!(
                "if {test} {} else {}",
                self.block(depth - 1),
                self.block(depth - 1)
            ),
            16..=18 => self.repetition(depth),
            19 => {
                let arms = ["0 | 5", "1", "2..=3", "_"]
                    .map(|pattern| format!("{pattern} => {}", self.block(depth - 1)));
                format!("match {value} as i8 & 7 {{ {} }}", arms.join(" "))
            }
            20 => {
                let outer = self.variables.len();
                let (a, b) = (
                    self.declare("v", "u32", false),
                    self.declare("v", "i64", false),
                );
                let both = self.block(depth - 1);
                self.variables.truncate(outer);
                let small = "Small(n) => note(s, n as u64)";
                format!("match choice {{ Both({a}, {b}) if {test} => {both} {small}, _ => {{}} }}")
            }
            _ => format!("{} = {value};", self.place(ty, true)),
        }
    }

    fn function(&mut self, name: &str, params: Vec<Type>) -> String {
        self.variables.clear();
        self.result = self.pick(&TYPES);
        let head: String = params
            .iter()
            .map(|ty| format!(", mut {}: {ty}", self.declare("v", ty, true)))
            .collect();
        let mut body = String::from("let (mut u, mut choice) = (t, Choice.Nothing);\n");
        for ty in TYPES {
            let start = if self.rng.bool() {
                self.literal(ty)
            } else {
                format!("(s.hash >> 9) as {ty}")
            };
            body += &format!("let mut {} = {start};\n", self.declare("v", ty, true));
        }
        for _ in 0..self.rng.u8(2..10) {
            body += &(self.statement(3) + "\n");
        }
        for (name, ..) in self.variables.iter().filter(|_| self.rng.bool()) {
            body += &format!("note(s, {name} as u64);\n");
        }
        let (result, value) = (self.result, self.value(self.result, 2));
        self.functions.push((params, result));
        format!(
            "fn {name}(s: &mut State, r: &mut Record, mut t: Record{head}) -> {result} {{\n{body}return {value};\n}}\n"
        )
    }
}

pub fn generate(seed: u64) -> String {
    let (rng, may_panic) = (Rng::with_seed(seed), seed.is_multiple_of(4));
    let (functions, variables) = (Vec::new(), Vec::new());
    let mut writer = Writer {
        rng,
        functions,
        variables,
        result: "i64",
        loops: 0,
        may_panic,
    };
    let mut text = String::from(PRELUDE);
    for index in 0..4 {
        let params = (0..writer.rng.u8(..8))
            .map(|_| writer.pick(&TYPES))
            .collect();
        text += &writer.function(&format!("f{index}"), params);
    }
    text + &writer.function("start", vec!["i64"]) + MAIN
}
