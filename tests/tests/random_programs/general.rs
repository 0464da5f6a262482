//! Writes well-typed programs that always end, from a seed. They print as they go, and may panic.

use std::fmt::Write;

const INTEGERS: [(&str, i128, i128); 8] = [
    ("i8", i8::MIN as i128, i8::MAX as i128),
    ("i16", i16::MIN as i128, i16::MAX as i128),
    ("i32", i32::MIN as i128, i32::MAX as i128),
    ("i64", i64::MIN as i128, i64::MAX as i128),
    ("u8", 0, u8::MAX as i128),
    ("u16", 0, u16::MAX as i128),
    ("u32", 0, u32::MAX as i128),
    ("u64", 0, u64::MAX as i128),
];
const NUMBERS: [&str; 10] = [
    "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64",
];

const PRELUDE: &str = "struct Noisy { id: i64 }
impl Drop for Noisy { fn drop(&mut self) { println(f\"drop {self.id}\"); } }
@derive(Clone, Copy, Debug, Eq)
struct Record { small: u8, wide: i64, half: i16, real: f64, word: u32 }
@derive(Clone, Copy, Debug)
enum Shape { Empty, Byte(i8), Pair(u16, i64), Real(f32), Whole(Record) }
struct State { record: Record, cells: [i32; 5], list: Vec[i64] }
fn id[T](value: T) -> T { value }
fn swap_in(place: &mut i64, value: i64) -> i64 { let old = *place; *place = value; old }
";

/// The places of `State`, and of the local record, by type.
const PLACES: [(&str, &str); 10] = [
    ("state.record.small", "u8"),
    ("state.record.wide", "i64"),
    ("state.record.half", "i16"),
    ("state.record.real", "f64"),
    ("state.record.word", "u32"),
    ("record.small", "u8"),
    ("record.wide", "i64"),
    ("record.half", "i16"),
    ("record.real", "f64"),
    ("record.word", "u32"),
];

struct Variable {
    name: String,
    ty: &'static str,
    is_mutable: bool,
}

#[derive(Default)]
struct Generator {
    text: String,
    state: u64,
    variables: Vec<Variable>,
    /// The parameters and the result of each function so far.
    functions: Vec<(Vec<&'static str>, &'static str)>,
    result: &'static str,
    names: usize,
    loops: usize,
    /// One in this many operations can panic.
    calm: usize,
}

pub fn generate(seed: u64) -> String {
    let mut generator = Generator {
        text: PRELUDE.into(),
        state: seed,
        ..Generator::default()
    };
    generator.calm = [24, 300, 4000][generator.below(3)];
    for _ in 0..2 + generator.below(4) {
        generator.function();
    }
    generator.main();
    generator.text
}

impl Generator {
    /// SplitMix64.
    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn declare(&mut self, ty: &'static str, is_mutable: bool) -> String {
        self.names += 1;
        self.variables.push(Variable {
            name: format!("v{}", self.names),
            ty,
            is_mutable,
        });
        format!("v{}", self.names)
    }

    fn literal(&mut self, ty: &str) -> String {
        let Some(&(_, least, most)) = INTEGERS.iter().find(|integer| integer.0 == ty) else {
            return format!(
                "({}{ty})",
                self.pick(&[
                    "0.0", "-0.0", "1.0", "-1.0", "0.1", "2.5", "-300.75", "1e10", "1e19", "-3e30"
                ])
            );
        };
        let value = match self.below(6) {
            0 => self.pick(&[least, least + 1, most, most - 1, most / 2 + 1]),
            1 => least + i128::from(self.next()) % (most - least + 1),
            2 => 1 << self.below(63),
            _ => self.below(14) as i128 - 3,
        };
        format!("({}{ty})", value.clamp(least, most))
    }

    /// Hides a constant from the compiler, which refuses an operation that is certain to panic.
    fn opaque(&mut self, ty: &'static str, depth: usize) -> String {
        format!("id({})", self.number(ty, depth))
    }

    fn place(&mut self, ty: &'static str, is_written: bool) -> Option<String> {
        let variables = self
            .variables
            .iter()
            .filter(|variable| variable.ty == ty && (variable.is_mutable || !is_written));
        let mut places: Vec<String> = variables.map(|variable| variable.name.clone()).collect();
        places.extend(
            PLACES
                .iter()
                .filter(|place| place.1 == ty)
                .map(|place| place.0.into()),
        );
        match ty {
            "i32" => places.extend(
                ["state.cells", "cells"].map(|array| format!("{array}[{}]", self.index(5))),
            ),
            "i64" => places.push(format!("state.list[{}]", self.index(6))),
            _ => {}
        }
        (!places.is_empty()).then(|| places.swap_remove(self.below(places.len())))
    }

    fn index(&mut self, length: usize) -> String {
        let counters: Vec<String> = self
            .variables
            .iter()
            .filter(|variable| variable.ty == "i64")
            .map(|variable| variable.name.clone())
            .collect();
        if counters.is_empty() {
            return self.below(length).to_string();
        }
        let counter = &counters[counters.len() - 1 - self.below(counters.len().min(3))];
        match self.below(self.calm / 4) {
            0 => format!("{counter} + {}", self.below(2)),
            _ => format!("{counter} as u8 % {length}"),
        }
    }

    fn number(&mut self, ty: &'static str, depth: usize) -> String {
        if depth == 0 || self.below(5) == 0 {
            return self
                .place(ty, false)
                .filter(|_| self.below(4) > 0)
                .unwrap_or_else(|| self.literal(ty));
        }
        let (a, b, depth) = (
            self.number(ty, depth - 1),
            self.number(ty, depth - 1),
            depth - 1,
        );
        let other = self.pick(&NUMBERS);
        match self.below(12) {
            0 | 1 => format!("({} as {ty})", self.number(other, depth)),
            2 => format!("(if {} {{ {a} }} else {{ {b} }})", self.condition(depth)),
            3 => format!(
                "(match shape {{ Byte(byte) => byte as {ty}, Pair(1..=9, _) | Empty => {a}, Pair(_, wide) => wide as {ty}, _ => {b} }})"
            ),
            _ if ty.starts_with('f') => format!("({a} {} {b})", self.pick(&["+", "-", "*", "/"])),
            4 => format!(
                "{a}.{}({b})",
                self.pick(&["min", "max", "saturating_add", "saturating_sub"])
            ),
            5 => format!(
                "{a}.{}({b}).unwrap_or({})",
                self.pick(&["checked_add", "checked_mul", "checked_div"]),
                self.literal(ty)
            ),
            6 => format!(
                "({a} {} {})",
                self.pick(&["/", "%"]),
                self.pick(&[1, 2, 3, 7, 8, 10, 64, 100, 127])
            ),
            7 => format!(
                "({a} {} ({} & 7))",
                self.pick(&["<<", ">>"]),
                self.number("u8", depth)
            ),
            _ if self.below(self.calm / 4) == 0 => format!(
                "({} {} {})",
                self.opaque(ty, depth),
                self.pick(&["+", "-", "*", "/", "%", "<<", ">>"]),
                self.opaque(ty, 0)
            ),
            8 => format!("((id({a}) & 7) {} ({b} & 15))", self.pick(&["+", "*"])),
            _ => format!(
                "({a} {} {b})",
                self.pick(&["+%", "-%", "*%", "&", "|", "^"])
            ),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        let ty = self.pick(&NUMBERS);
        match self.below(if depth == 0 { 4 } else { 7 }) {
            4 => format!(
                "({} && {})",
                self.condition(depth - 1),
                self.condition(depth - 1)
            ),
            5 => format!(
                "({} || !{})",
                self.condition(depth - 1),
                self.condition(depth - 1)
            ),
            6 => self
                .pick(&[
                    "(shape is Empty)",
                    "(record == state.record)",
                    "(shape is (Real(_) | Byte(0..)))",
                ])
                .into(),
            _ => format!(
                "({} {} {})",
                self.number(ty, depth),
                self.pick(&["==", "!=", "<", "<=", ">", ">="]),
                self.number(ty, depth.min(1))
            ),
        }
    }

    fn shape(&mut self) -> String {
        match self.below(5) {
            0 => "Empty".into(),
            1 => format!("Byte({})", self.number("i8", 1)),
            2 => format!("Pair({}, {})", self.number("u16", 1), self.number("i64", 1)),
            3 => format!("Real({})", self.number("f32", 1)),
            _ => format!(
                "Whole(Record {{ half: {}, ..record }})",
                self.number("i16", 1)
            ),
        }
    }

    fn call(&mut self, index: usize, state: &str) -> String {
        let args: Vec<String> = self.functions[index]
            .0
            .clone()
            .into_iter()
            .map(|ty| self.number(ty, 1))
            .collect();
        format!(
            "{{ let args = ({},); f{index}({state}, record, shape, {}) }}",
            args.join(", "),
            (0..args.len())
                .map(|at| format!("args.{at}"))
                .collect::<Vec<_>>()
                .join(", ")
        )
    }

    fn block(&mut self, depth: usize) {
        let known = self.variables.len();
        for _ in 0..1 + self.below(4) {
            self.statement(depth);
        }
        self.variables.truncate(known);
    }

    fn statement(&mut self, depth: usize) {
        let ty = self.pick(&NUMBERS);
        let line = match self.below(if depth == 0 { 11 } else { 17 }) {
            0 | 1 => {
                let value = self.number(ty, 3);
                format!("let mut {}: {ty} = {value};", self.declare(ty, true))
            }
            2..=4 => match self.place(ty, true) {
                Some(place) => format!(
                    "{place} {}= {};",
                    if ty.starts_with('f') {
                        ""
                    } else {
                        self.pick(&["", "+%", "^"])
                    },
                    self.number(ty, 2)
                ),
                None => return,
            },
            5 => format!("println(f\"{{{}:?}}\");", self.number(ty, 2)),
            6 => match self.below(4) {
                0 => "record = state.record;".into(),
                1 => "state.cells = cells;".into(),
                2 => "if let Whole(inner) = shape { state.record = inner; }".into(),
                _ => format!("shape = {};", self.shape()),
            },
            7 => format!(
                "let noisy = Noisy {{ id: {} }}; if {} {{ drop(noisy); }}",
                self.number("i64", 1),
                self.condition(1)
            ),
            8 if !self.functions.is_empty() && self.loops < 2 => {
                let index = self.below(self.functions.len());
                let call = self.call(index, "state");
                format!(
                    "let {} = {call};",
                    self.declare(self.functions[index].1, false)
                )
            }
            9 => format!(
                "{{ let new = {}; let old = swap_in(&mut {}, new); record.wide ^= old; }}",
                self.number("i64", 1),
                self.place("i64", true).unwrap()
            ),
            8 | 10 if self.loops > 0 => format!(
                "if {} {{ {}; }}",
                self.condition(1),
                self.pick(&["break", "continue"])
            ),
            8 | 10 => format!(
                "if {} && {} {{ return {}; }}",
                self.condition(1),
                self.condition(1),
                self.number(self.result, 1)
            ),
            11 | 12 => return self.choice(depth - 1),
            13 => return self.selection(depth - 1),
            _ => return self.repetition(depth - 1),
        };
        self.line(line);
    }

    fn choice(&mut self, depth: usize) {
        let condition = self.condition(2);
        self.line(format!("if {condition} {{"));
        self.block(depth);
        if self.below(2) == 0 {
            self.line("} else {");
            self.block(depth);
        }
        self.line("}");
    }

    fn selection(&mut self, depth: usize) {
        let value = self.number("u8", 2);
        self.line(format!("match {value} % 16 {{"));
        for pattern in ["0 | 9", "1..=3", "5", "12.."]
            .into_iter()
            .take(1 + self.below(4))
            .chain(["_"])
        {
            self.line(format!("{pattern} => {{"));
            self.block(depth);
            self.line("}");
        }
        self.line("}");
    }

    fn repetition(&mut self, depth: usize) {
        let (start, end) = (
            self.below(3),
            format!("({} % 7) as i64", self.number("u8", 1)),
        );
        let counter = self.declare("i64", false);
        let head = match self.below(6) {
            0 => format!("for {counter} in ({start}..{end}).rev() {{"),
            1 => format!("for {counter} in {start}..={end} {{"),
            2 => format!(
                "for {counter} in state.list.clone().iter().map(|cell| *cell & 7).filter(|cell| *cell != 3) {{"
            ),
            3 => {
                format!("let mut left = {end}; while left > 0 {{ left -= 1; let {counter} = left;")
            }
            _ => format!("for {counter} in {start}..{end} {{"),
        };
        self.line(head);
        self.loops += 1;
        self.block(depth);
        self.loops -= 1;
        self.line("}");
        self.variables.pop();
    }

    fn function(&mut self) {
        let most = self.pick(&[2, 4, 14]);
        let params: Vec<&str> = (0..1 + self.below(most))
            .map(|_| self.pick(&NUMBERS))
            .collect();
        self.variables.clear();
        self.result = self.pick(&NUMBERS);
        let written: Vec<String> = params
            .iter()
            .map(|ty| format!("mut {}: {ty}", self.declare(ty, true)))
            .collect();
        self.line(format!(
            "fn f{}(state: &mut State, mut record: Record, mut shape: Shape, {}) -> {} {{",
            self.functions.len(),
            written.join(", "),
            self.result
        ));
        self.line("let mut cells = state.cells;");
        for _ in 0..2 + self.below(6) {
            self.statement(3);
        }
        let shown: Vec<String> = self
            .variables
            .iter()
            .map(|variable| format!("{{{}:?}}", variable.name))
            .collect();
        if self.below(2) == 0 {
            self.line(format!("println(f\"{} {{shape:?}}\");", shown.join(" ")));
        }
        let result = self.number(self.result, 2);
        self.line(format!("{result}\n}}"));
        self.functions.push((params, self.result));
    }

    fn main(&mut self) {
        self.variables.clear();
        self.line("fn main() {\nlet record = Record { small: 200, wide: -5, half: 300, real: 1.5, word: 70000 };");
        self.line("let mut state = State { record, cells: [1, -2, 3, 2000000000, 5], list: [9, 8, -7, 6, 1 << 40, 4] };");
        self.line("let (cells, mut shape) = (state.cells, Shape.Empty);");
        for index in (0..self.functions.len()).chain((0..self.functions.len()).rev()) {
            let (shape, call) = (self.shape(), self.call(index, "&mut state"));
            self.line(format!("shape = {shape};\nlet result = {call};"));
            self.line("println(f\"{result:?} {state.record:?} {state.cells:?} {state.list:?}\");");
        }
        self.line("}");
    }
}
