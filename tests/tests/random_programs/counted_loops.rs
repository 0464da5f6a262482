//! Programs of loops over slices, for the passes that move and remove checks and loads.
//!
//! `main` calls one kernel with ever shorter slices and ever odder numbers, so most runs end in a
//! panic, at the very first call that has to fail.

use fastrand::Rng;

const PRELUDE: &str = "use std.cell.Cell;
struct Tally { sum: i64, count: i32, last: u8, window: [i64; 4], list: Vec[i64] }
fn twice(x: i64) -> i64 { if x % 4 == 0 { x / 2 } else { x *% 2 } }
fn steps(x: i64) -> i64 { if x < 2 { x & 1 } else { steps(x / 2) + steps(x / 3) % 5 + 1 } }
fn touch(place: &mut i64, x: i64) -> i64 { if x & 3 == 0 { *place ^= x; } *place & 255 }
fn weight(x: u8) -> i64 { match x % 11 { 0 => 7, 1 | 2 => -1, 4 => 300, 5 => 2, 9 => 64, _ => 3 } }
fn hash(all: &[i64]) -> i64 { all.iter().fold(0, |hash, x| hash *% 31 +% *x) }
";

const MAIN: &str = "fn main() {
    let mut t = Tally { sum: 0, count: 0, last: 0, window: [1, 2, 3, 4], list: [5] };
    let (one, other) = (Cell.new(1), Cell.new(2));
    for length in (0..LONGEST).rev() {
        let mut a = [i * 7 % 23 - 4 for i in 0..length];
        let b = [(i * 37 % 256) as u8 for i in 0..length + SPARE];
        let odd = [-1, 1 << 31, 1 << 40, i64.MAX, -(1 << 33), 9][length % 6];
        let k = if length < CALM { odd } else { length % 4 };
        let result = kernel(&mut a, &b, &mut t, &one, if length % 3 == 0 { &one } else { &other }, (length * 5 % 13).min(length + 1), k);
        println(f\"{result} {hash(&a)} {t.sum} {t.count} {t.last} {hash(&t.window)} {hash(&t.list)} {one.get()}\");
        t.sum &= 4095;
        t.count &= 4095;
        t.list.truncate(3);
    }
}
";

struct Writer {
    rng: Rng,
    /// The `int` counters of the loops that are open.
    counters: Vec<String>,
    names: usize,
}

impl Writer {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn counter(&mut self) -> String {
        match self.counters.len() {
            0 => self.pick(&["n", "1", "0"]).into(),
            count if self.rng.u8(..4) > 0 => self.counters[count - 1].clone(),
            count => self.counters[self.rng.usize(..count)].clone(),
        }
    }

    fn index(&mut self) -> String {
        let (i, j, c) = (self.counter(), self.counter(), self.rng.u8(1..4));
        match self.rng.u8(..18) {
            0..=4 => i,
            5..=7 => format!("{i} + {c}"),
            8 => format!("{i} + k"),
            9 => format!("{i} * {c} + {j}"),
            10 => format!("{i} * k + {c}"),
            11 => format!("14 - {i}"),
            12 => format!("({i} + {j}) / 2"),
            13 => format!("({i} *% 5) & 15"),
            14 => format!("a.len() - 1 - {i}"),
            15 => format!("({i} + x.abs()) % a.len()"),
            16 => format!("({i} as u8 +% {c}) as int"),
            _ => self.pick(&["k", "n", "0", "n + k"]).into(),
        }
    }

    /// Small enough that a few sums of them do not overflow, unless `k` is large.
    fn value(&mut self, depth: u8) -> String {
        if depth == 0 {
            return match self.rng.u8(..12) {
                0..=2 => format!("a[{}]", self.index()),
                3 | 4 => format!("(b[{}] as int)", self.index()),
                5 => format!("({})", self.index()),
                6 => format!("t.window[{} & 3]", self.counter()),
                7 => format!("a.get({}).copied().unwrap_or(3)", self.index()),
                _ => self
                    .pick(&[
                        "x",
                        "y",
                        "k",
                        "7",
                        "t.sum",
                        "t.list.len()",
                        "t.list[0]",
                        "p.get()",
                        "q.get()",
                        "small[1]",
                    ])
                    .into(),
            };
        }
        let (a, b) = (self.value(depth - 1), self.value(0));
        match self.rng.u8(..14) {
            0..=2 => format!("({a} {} {b})", self.pick(&["+", "-", "^"])),
            3 => format!(
                "({a} {} {})",
                self.pick(&["/", "%", "*", ">>", "&"]),
                self.pick(&["2", "3", "7", "8"])
            ),
            4 => format!("{a}.{}({b})", self.pick(&["min", "max"])),
            5 => format!("{}({a} & 63)", self.pick(&["twice", "steps"])),
            6 => format!("weight({a} as u8)"),
            7 => format!(
                "(({a} as {}).rotate_left({b} & 63) as u16 as int)",
                self.pick(&["u8", "i16", "u32", "u64"])
            ),
            8 => format!(
                "(if {} {{ {a} * 3 + 1 }} else {{ {b} / 2 }})",
                self.condition()
            ),
            9 => format!(
                "(hash(&a[{}..{} + 2]) % 100)",
                self.counter(),
                self.counter()
            ),
            _ => a,
        }
    }

    fn condition(&mut self) -> String {
        let (a, i) = (self.value(0), self.index());
        match self.rng.u8(..9) {
            0 => format!("{a} % 2 == 0"),
            1 => format!(
                "(x >= {} && x {} 9)",
                self.rng.i8(-5..5),
                self.pick(&["<", "<="])
            ),
            2 => self.pick(&["k > 1", "n == 5", "k != n"]).into(),
            3 => format!("{i} < a.len()"),
            4 => format!("(({i}) as u64 <= n as u64 || y < 0)"),
            _ => format!(
                "({a}) {} {}",
                self.pick(&["<", "<=", ">", ">=", "==", "!="]),
                self.value(0)
            ),
        }
    }

    fn statement(&mut self, depth: u8) -> String {
        let (value, i) = (self.value(2), self.counter());
        match self.rng.u8(..if depth == 0 { 15 } else { 20 }) {
            0 | 1 => format!("a[{}] = ({value}) % 1000;", self.index()),
            2 => format!("a[{i} + 1] = (a[{i}] + {}) & 1023;", self.value(0)),
            3 => format!(
                "{} = ({value}) % 5000;",
                self.pick(&["x", "y", "t.sum", "t.list[0]"])
            ),
            4 => format!("{} += ({value}) & 255;", self.pick(&["x", "y", "t.sum"])),
            5 => format!(
                "if {} {{ {} += 1; }}",
                self.condition(),
                self.pick(&["x", "t.count", "t.last", "narrow"])
            ),
            6 => format!("t.list.push(({value}) & 255);"),
            7 => format!("{}.set(({value}) & 255);", self.pick(&["p", "q"])),
            8 => format!(
                "{}[{i} & 3] = ({value}) & 255;",
                self.pick(&["t.window", "small"])
            ),
            9 => format!(
                "y ^= touch(&mut {}, {i});",
                self.pick(&["x", "t.sum", "t.window[2]", "small[1]"])
            ),
            10 => format!(
                "{{ let pair = ({}, {}); a.swap(pair.0, pair.1); }}",
                self.index(),
                self.index()
            ),
            11 => self
                .pick(&["small = t.window;", "t.window = small;"])
                .into(),
            12 => format!("t.count += ({i}) as i32 * {};", self.rng.u8(1..4)),
            _ if self.counters.is_empty() => self.repetition(depth.saturating_sub(1)),
            13 | 14 => format!(
                "if {} {{ {}; }}",
                self.condition(),
                self.pick(&["break", "continue"])
            ),
            15 | 16 => format!(
                "if {} {{ {} }} else {{ {} }}",
                self.condition(),
                self.statement(depth - 1),
                self.statement(depth - 1)
            ),
            _ => self.repetition(depth - 1),
        }
    }

    fn repetition(&mut self, depth: u8) -> String {
        self.names += 1;
        let (i, c, outer) = (
            format!("i{}", self.names),
            format!("c{}", self.names),
            self.counter(),
        );
        let low = self
            .pick(&["0", "0", "0", "1", "2", "k.clamp(-1, 3)", &outer])
            .to_string();
        let high = self
            .pick(&[
                "n",
                "n",
                "n - 1",
                "3",
                "4",
                "9",
                "a.len().min(14)",
                "a.len() / 4",
                &outer,
            ])
            .to_string();
        let (ty, step) = (
            self.pick(&["i64", "i32", "u32", "u64", "u8", "i16"]),
            self.rng.u8(1..4),
        );
        let head = match self.rng.u8(..18) {
            0..=4 => format!("for {i} in {low}..{high} {{"),
            5 | 6 => format!("for {i} in {low}..={high} {{"),
            7 => format!(
                "for {i} in ({low}..{}{high}).rev() {{",
                self.pick(&["", "="])
            ),
            8 => format!("for {i} in ({low}..{high}).step_by({step}) {{"),
            9 => format!(
                "for {c} in ({low}).max(0) as {ty}..({high}).max(0) as {ty} {{ let {i} = {c} as int;"
            ),
            10 => format!(
                "for {c} in {ty}.MAX - (n as {ty})..={ty}.MAX {{ let {i} = ({ty}.MAX - {c}) as int;"
            ),
            11 => format!("for ({i}, {c}) in b[..n].iter().enumerate() {{ y ^= *{c} as int;"),
            12 => {
                format!("for ({i}, {c}) in ({low}..{high}).zip(&b[k & 7..]) {{ x ^= *{c} as int;")
            }
            13 => format!(
                "let mut {c} = n as {ty}; while {c} {} 0 {{ {c} -= 1; let {i} = {c} as int;",
                self.pick(&[">", "!="])
            ),
            14 => format!(
                "let mut {c} = {low}; while {c} < {high} {{ let {i} = {c}; {c} += k.max(1);"
            ),
            15 => {
                format!("let mut {c} = {high}; while {c} >= {low} {{ let {i} = {c}; {c} -= {step};")
            }
            16 => format!(
                "let mut {c} = (({low}).max(0), {high}); while {c}.0 < {c}.1 {{ let {i} = ({c}.0 + {c}.1) / 2; if a[{i}] < x {{ {c}.0 = {i} + 1; }} else {{ {c}.1 = {i}; }}"
            ),
            _ => {
                format!("let mut {c} = {low}; for _ in 0..{high} {{ let {i} = {c}; {c} += {step};")
            }
        };
        self.counters.push(i);
        let count = [1, 1, 2, 2, 3, 4][self.rng.usize(..6)];
        let body: Vec<String> = (0..count).map(|_| self.statement(depth)).collect();
        self.counters.pop();
        format!("{head}\n{}\n}}", body.join("\n"))
    }
}

pub fn generate(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        counters: Vec::new(),
        names: 0,
    };
    let (calm, spare) = (writer.rng.u8(..50), writer.rng.u8(..3) * 9);
    let loops: Vec<String> = (0..writer.rng.u8(1..5))
        .map(|index| writer.repetition(index % 3))
        .collect();
    format!(
        "{PRELUDE}const LONGEST: int = 64;\nconst CALM: int = {calm};\nconst SPARE: int = {spare};
fn kernel(a: &mut [i64], b: &[u8], t: &mut Tally, p: &Cell[i64], q: &Cell[i64], n: int, k: int) -> int {{
let (mut x, mut y, mut narrow, mut small) = (n, 1, 0u8, [4, 3, 2, 1]);
{}
x ^ y ^ narrow as int ^ hash(&small)
}}
{MAIN}",
        loops.join("\n")
    )
}
