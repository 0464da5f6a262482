//! Programs in which a few variables meet again and again in the idioms that folding and range
//! analysis look for: orderings, tests of parity, guarded arithmetic, enums and iterator chains.

use fastrand::Rng;

const KERNELS: usize = 6;
const INTEGERS: [&str; 10] = [
    "i8", "i16", "i32", "i64", "i64", "u8", "u16", "u32", "u32", "u64",
];

/// Early trials take small numbers, and later ones those at the ends of each type.
const PRELUDE: &str = "use std.cell.Cell;
@derive(Clone, Copy, Debug, Eq, Ord)
struct Key { first: T, second: U }
@derive(Clone, Copy, Debug, Eq, Ord)
enum Item { Nothing, One(T), Two(U, T), Keyed(Key), Maybe(Option[int]) }
struct Data { ts: Vec[T], us: Vec[U], item: Item, key: Key, total: int }
fn id[V](value: V) -> V { value }
fn edge(trial: int, salt: int, least: int, most: int) -> int {
    let hash = ((trial + salt * 7919) as u64 *% 0x9e37_79b9_7f4a_7c15 >> 40) as int;
    let edges = [least, least +% 1, most -% 1, most, most >> 1, -1, -2, -8, 64, 256];
    if trial < 20 * KERNELS || hash & 64 == 0 { hash % 9 } else { edges[hash % 10] }
}
const TABLE: [T; 8] = [3, 1, 4, 1, 5, 9, 2, 6];
const TRIALS: int = 80 * KERNELS;
fn trial(number: int) {
    let t = |salt: int| edge(number, salt, T.MIN as int, T.MAX as int) as T;
    let u = |salt: int| edge(number, salt, U.MIN as int, U.MAX as int) as U;
    let length = [0, 1, 2, 5, 9, 33, 70][number / KERNELS % 7];
    let mut data = Data {
        ts: [if i % 16 == 7 { t(i) } else { t(i) & 7 } for i in 0..length + number % 4],
        us: [if i % 16 == 3 { u(i) } else { u(i) & 7 } for i in 0..length + number % 5],
        item: [Item.Nothing, One(t(4)), Two(u(5), t(6)), Maybe(Some(3))][number / 7 % 4],
        key: Key { first: t(7), second: u(8) },
        total: 0,
    };
    let x = [0.0 as F, -0.0, 1.0, 2.5, -3.0, 1e19, F.NAN, F.INFINITY][number / 5 % 8];
    let cells = [Cell.new(t(9)), Cell.new(t(10))];
    let n = edge(number, 11, i64.MIN, i64.MAX);
    let found = chosen(number)(t(1), t(2), u(3), n, x, &mut data, &cells[0], &cells[number / 3 % 2]);
    let sum = data.ts.iter().fold(0, |sum, each| sum *% 31 +% *each as int);
    println(f\"{number} {found:?} {sum} {data.item:?} {data.key:?} {data.total} {cells[0].get()}\");
}
fn main() { for number in 0..TRIALS { trial(number); } }
";

const PARAMETERS: &str = "mut a: T, mut b: T, mut c: U, mut n: int, mut x: F, \
    data: &mut Data, p: &Cell[T], q: &Cell[T]";

struct Writer {
    rng: Rng,
    /// One in this many operations can panic.
    calm: u32,
    /// The variables of loops and closures, with their types.
    locals: Vec<(String, &'static str)>,
    /// A loop over `data.ts` holds it.
    is_borrowed: bool,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn integer_type(&mut self) -> &'static str {
        self.pick(&["T", "T", "U", "int"])
    }

    fn may_panic(&mut self) -> bool {
        self.rng.u32(..self.calm) == 0
    }

    /// Gives a new variable's name, and what `write` makes with it in scope.
    fn with_local(
        &mut self,
        ty: &'static str,
        write: impl FnOnce(&mut Writer) -> String,
    ) -> (String, String) {
        let name = format!("v{}", self.locals.len());
        self.locals.push((name.clone(), ty));
        let text = write(self);
        self.locals.pop();
        (name, text)
    }

    fn constant(&mut self, ty: &str) -> String {
        match self.rng.u8(..8) {
            0 => format!("id({ty}.{})", self.pick(&["MIN", "MAX"])),
            1 => format!("id({}i64 as {ty})", self.pick(&["-1", "-2", "255", "128"])),
            _ => format!("id({} as {ty})", self.pick(&["0", "0", "1", "2", "3", "7"])),
        }
    }

    fn variable(&mut self, ty: &str) -> String {
        let locals: Vec<_> = self.locals.iter().filter(|local| local.1 == ty).collect();
        if !locals.is_empty() && self.rng.u8(..3) > 0 {
            return locals[self.rng.usize(..locals.len())].0.clone();
        }
        match (ty, self.rng.u8(..8)) {
            ("T", 0) => self.pick(&["p.get()", "q.get()", "data.key.first"]),
            ("T", _) => self.pick(&["a", "b"]),
            ("U", _) => "c",
            (_, 0..=2) => "data.us.len()",
            _ => "n",
        }
        .into()
    }

    fn leaf(&mut self, ty: &'static str) -> String {
        match self.rng.u8(..10) {
            0..=2 => self.constant(ty),
            3 if !self.locals.is_empty() => {
                let local = &self.locals[self.rng.usize(..self.locals.len())];
                format!("({} as {ty})", local.0)
            }
            _ => self.variable(ty),
        }
    }

    fn number(&mut self, ty: &'static str, depth: u8) -> String {
        if depth == 0 {
            return self.leaf(ty);
        }
        let (a, b) = (self.number(ty, depth - 1), self.leaf(ty));
        if self.may_panic() {
            let operator = self.pick(&["+", "+", "+", "-", "-", "-", "*", "/", "%", "<<", ">>"]);
            return match self.rng.u8(..8) {
                0 | 1 => format!("(data.us[{a}] as {ty})"),
                2 => format!("([a, b, 3, 4, 5, 6, 7, b][{a}] as {ty})"),
                3 => format!("(({a} + {b}) / 2)"),
                _ => format!("({a} {operator} {b})"),
            };
        }
        let power = self.pick(&["2", "2", "4", "8", "3", "10"]);
        match self.rng.u8(..16) {
            0..=2 => {
                let operator = self.pick(&["+%", "+%", "-%", "*%", "&", "|", "^"]);
                format!("({a} {operator} {b})")
            }
            3 => format!("({a} {} {power})", self.pick(&["/", "%"])),
            4 => format!("({a} {})", self.pick(&[">> 1", ">> 7", "<< 2", "& 7"])),
            5 | 6 => {
                let method = self.pick(&[
                    "min",
                    "max",
                    "min",
                    "max",
                    "saturating_add",
                    "saturating_sub",
                    "saturating_mul",
                    "midpoint",
                    "abs_diff",
                    "wrapping_shl",
                    "wrapping_shr",
                ]);
                format!("({a}.{method}({b}) as {ty})")
            }
            7 => {
                let method = self.pick(&["add", "sub", "mul", "div", "rem"]);
                format!("{a}.checked_{method}({b}).unwrap_or({})", self.leaf(ty))
            }
            8 | 9 => {
                let from = self.integer_type();
                format!("({} as {ty})", self.number(from, depth - 1))
            }
            10 | 11 => format!("(if {} {{ {a} }} else {{ {b} }})", self.test(depth - 1)),
            12 => {
                let (mask, other) = (self.pick(&["% 2", "% 4", "& 1", "& 7"]), self.leaf(ty));
                let relation = self.pick(&["== 0", "== 0", "!= 0", "== 1", "<= 0"]);
                format!("(if {b} {mask} {relation} {{ {b} / {power} }} else {{ {other} }})")
            }
            13 => format!(
                "(match {} {{ Less => {a}, Equal => {b}, Greater => {} }})",
                self.ordering(),
                self.leaf(ty)
            ),
            14 => format!(
                "(match {a} {{ 0 => {b}, 1 | 5 => {}, 2..=4 => {}, 7 => 9, _ => {} }})",
                self.constant(ty),
                self.constant(ty),
                self.leaf(ty)
            ),
            _ => match self.rng.u8(..3) {
                0 => format!("({} as {ty})", self.test(depth - 1)),
                1 => format!("(({a} as F {} x) as {ty})", self.pick(&["+", "*", "/"])),
                _ => format!(
                    "(match data.item {{ One(t) | Two(_, t) => t as {ty}, Maybe(Some(m)) => m as {ty}, _ => {a} }})"
                ),
            },
        }
    }

    fn item(&mut self) -> String {
        let (t, u) = (self.leaf("T"), self.leaf("U"));
        match self.rng.u8(..7) {
            0 => "Item.Nothing".into(),
            1 => format!("Item.One({t})"),
            2 => format!("Item.Two({u}, {t})"),
            3 => format!("Item.Keyed(Key {{ first: {t}, second: {u} }})"),
            4 => format!("Item.Maybe({t}.try_to[int]())"),
            _ => "data.item".into(),
        }
    }

    /// Two values of one type that has an order.
    fn pair(&mut self) -> [String; 2] {
        let (shape, ty, other) = (self.rng.u8(..12), self.integer_type(), self.integer_type());
        [(); 2].map(|()| match shape {
            0 | 1 => format!("({}, {})", self.leaf(ty), self.leaf(other)),
            2 => format!("({}, {}, c)", self.leaf(ty), self.leaf(ty)),
            3 => format!("(Key {{ first: {}, second: c }})", self.leaf("T")),
            4 => self.item(),
            5 => format!("{}.checked_sub({})", self.leaf(ty), self.leaf(ty)),
            6 => format!("({} as F {} x)", self.leaf(ty), self.pick(&["-", "*"])),
            _ => self.leaf(ty),
        })
    }

    fn ordering(&mut self) -> String {
        let [a, b] = self.pair();
        match self.rng.u8(..5) {
            0 => format!("{a}.cmp(&{b}).reverse()"),
            1 => format!("{a}.cmp(&{b}).then({})", self.ordering()),
            _ => format!("{a}.cmp(&{b})"),
        }
    }

    fn test(&mut self, depth: u8) -> String {
        let mut relation = || self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        let (first, second, ty) = (relation(), relation(), self.integer_type());
        let join = self.pick(&["&&", "||"]);
        match self.rng.u8(..if depth == 0 { 7 } else { 10 }) {
            0 => {
                let pattern = self.pick(&["Less", "Equal", "Greater", "(Less | Equal)"]);
                format!("({} is {pattern})", self.ordering())
            }
            1 => {
                let [a, b] = self.pair();
                format!("({a} {first} {b})")
            }
            2 => {
                let (a, b) = (self.variable(ty), self.leaf(ty));
                let other = if self.rng.bool() {
                    b.clone()
                } else {
                    self.leaf(ty)
                };
                format!("({a} {first} {b} {join} {a} {second} {other})")
            }
            3..=7 => format!("({} {first} {})", self.number(ty, depth), self.leaf(ty)),
            _ => format!("({} {join} {})", self.test(depth - 1), self.test(0)),
        }
    }

    /// A short range, which may lie at either end of its type.
    fn range(&mut self, ty: &'static str) -> String {
        let (from, length) = (self.leaf(ty), self.pick(&["2", "5", "40"]));
        let dots = self.pick(&["..", "..", "..="]);
        match self.rng.u8(..3) {
            0 => format!("({from}{dots}{from}.saturating_add({length}))"),
            1 => format!("({from}.saturating_sub({length}){dots}{from})"),
            _ => format!("(0 as {ty}{dots}{from}.min(70))"),
        }
    }

    fn source(&mut self, ty: &'static str) -> String {
        let source = match (ty, self.rng.u8(..4)) {
            ("T", 1..) if !self.is_borrowed => "data.ts.iter().copied()".into(),
            ("U", 1..) => "data.us.iter().copied()".into(),
            ("int", 2..) => "(0..data.us.len())".into(),
            _ => self.range(ty),
        };
        source + self.pick(&["", "", "", ".rev()", ".skip(1)", ".step_by(3)"])
    }

    fn chain(&mut self, ty: &'static str, depth: u8) -> String {
        if depth == 0 {
            return self.source(ty);
        }
        let from = self.integer_type();
        match self.rng.u8(..8) {
            0 | 1 => {
                let (name, value) = self.with_local(from, |writer| writer.number(ty, 2));
                format!("{}.map(|{name}| {value})", self.chain(from, depth - 1))
            }
            2 | 3 => {
                let (name, test) = self.with_local(ty, |writer| writer.test(1));
                let adapter = self.pick(&["filter", "filter", "take_while", "skip_while"]);
                format!("{}.{adapter}(|&{name}| {test})", self.chain(ty, depth - 1))
            }
            4 => format!("{}.chain({})", self.chain(ty, depth - 1), self.source(ty)),
            5 => {
                let (name, inner) = self.with_local(from, |writer| writer.source(ty));
                format!("{}.flat_map(|{name}| {inner})", self.source(from))
            }
            6 => format!(
                "{}.zip({}).map(|(l, r)| l {} r as {ty})",
                self.chain(ty, depth - 1),
                self.source(from),
                self.pick(&["^", "*%", "-%"])
            ),
            _ => format!(
                "{}.enumerate().map(|(i, r)| r +% i as {ty})",
                self.chain(ty, depth - 1)
            ),
        }
    }

    fn consumed(&mut self, ty: &'static str) -> String {
        let depth = self.rng.u8(..3);
        let chain = self.chain(ty, depth);
        let (name, test) = self.with_local(ty, |writer| writer.test(1));
        let (_, value) = self.with_local(ty, |writer| writer.number(ty, 1));
        let ending = match self.rng.u8(..9) {
            _ if self.may_panic() => format!("sum[{ty}]()"),
            0..=2 => {
                let operator = self.pick(&["+%", "-%", "^", "*% 3 +%", "|"]);
                format!(
                    "fold({}, |all, {name}| all {operator} {value})",
                    self.leaf(ty)
                )
            }
            3 => format!("{}().unwrap_or(1)", self.pick(&["min", "max", "last"])),
            4 => {
                let extreme = self.pick(&["min", "max"]);
                format!("{extreme}_by_key(|&{name}| {value}).unwrap_or(1)")
            }
            5 => format!("position(|{name}| {test}).unwrap_or(-1)"),
            6 => format!("{}(|{name}| {test})", self.pick(&["any", "all"])),
            7 => format!("find(|&{name}| {test}).unwrap_or(1)"),
            _ => "count()".into(),
        };
        format!("{chain}.{ending} as {ty}")
    }

    fn block(&mut self, depth: u8) -> String {
        let statements = (0..self.rng.u8(1..3)).map(|_| self.statement(depth));
        statements.collect::<Vec<_>>().join("\n")
    }

    fn repetition(&mut self, depth: u8) -> String {
        let (ty, shape) = (self.integer_type(), self.rng.u8(..4));
        if shape == 0 && !self.is_borrowed {
            self.is_borrowed = true;
            let (name, body) = self.with_local("T", |writer| {
                let (test, value) = (writer.test(1), writer.number("T", 2));
                match writer.rng.u8(..3) {
                    0 => format!("*place = {value}; {}", writer.statement(0)),
                    1 => format!("if {test} {{ *place = {value}; }}"),
                    _ => format!("*place = {value};"),
                }
            });
            self.is_borrowed = false;
            return format!("for place in &mut data.ts {{ let {name} = *place; {body} }}");
        }
        let (range, start, end) = (self.range(ty), self.leaf(ty), self.leaf(ty));
        let (name, body) = self.with_local(ty, |writer| match writer.rng.u8(..5) {
            0 => format!("if {} {{ break; }} {}", writer.test(1), writer.block(depth)),
            _ => writer.block(depth),
        });
        if shape < 3 {
            let order = self.pick(&["", "", ".rev()", ".step_by(2)"]);
            return format!("for {name} in {range}{order} {{ {body} }}");
        }
        let (relation, step) = (
            self.pick(&["<", "<=", ">", ">=", "!="]),
            self.pick(&["+% 1", "+% 1", "-% 1", "-% 1", "+% 3", "/ 2", "*% 2"]),
        );
        format!(
            "{{ let (mut {name}, mut fuel) = ({start}, 40); while {name} {relation} {end} && fuel > 0 {{
            {body} {name} = {name} {step}; fuel -= 1; }} }}"
        )
    }

    /// Tests of the elements are all that keep the index in range, and so take away its check.
    fn guarded_lookup(&mut self) -> String {
        let index = self.pick(&["a", "a", "(a ^ 1)", "(a >> 1)", "p.get()"]);
        let (before, limit) = match self.rng.u8(..3) {
            0 => ("true".into(), index),
            1 => (format!("{index} <= b"), "b"),
            _ => (format!("{index} < q.get()"), "q.get()"),
        };
        let test = format!("{limit} < *each & 7 && {index} >= 0");
        let lookup = format!("all {} TABLE[{index}];", self.pick(&["+%=", "^="]));
        let round = match self.rng.u8(..3) {
            0 => format!("if !({test}) {{ break; }} {lookup}"),
            1 => format!("if *each != 3 && {test} {{ {lookup} }}"),
            _ => format!("if {test} {{ {lookup} }}"),
        };
        format!("if {before} {{ let mut all = b; for each in &data.ts {{ {round} }} b = all; }}")
    }

    fn statement(&mut self, depth: u8) -> String {
        let (place, ty) = [("a", "T"), ("b", "T"), ("c", "U"), ("n", "int")][self.rng.usize(..4)];
        match self.rng.u8(..if depth == 0 { 9 } else { 19 }) {
            0..=2 => format!("{place} = {};", self.number(ty, 2)),
            3 | 4 => format!("data.total +%= {} as int;", self.number(ty, 2)),
            5 => format!("{}.set({});", self.pick(&["p", "q"]), self.number("T", 1)),
            6 => format!("data.item = {};", self.item()),
            7 if !self.is_borrowed => format!(
                "{{ let (at, value) = ({}, {}); if at >= 0 && at < data.ts.len() {{ data.ts[at] ^= value; }} }}",
                self.number("int", 1),
                self.number("T", 1)
            ),
            7 | 8 => format!(
                "{{ let value = {}; match &mut data.item {{ One(t) | Two(_, t) => *t = value,
                Keyed(key) => {{ key.first +%= 1; data.key = *key; }} _ => data.key.first = value }} }}",
                self.number("T", 1)
            ),
            9..=11 => format!(
                "if {} {{ {} }} else {{ {} }}",
                self.test(1),
                self.block(depth - 1),
                self.statement(depth - 1)
            ),
            12..=14 if self.locals.is_empty() => format!("{place} = {};", self.consumed(ty)),
            15 if self.locals.is_empty() => self.guarded_lookup(),
            _ => self.repetition(depth - 1),
        }
    }
}

pub fn generate(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        calm: [4, 30, 1000][seed as usize % 3],
        locals: Vec::new(),
        is_borrowed: false,
    };
    let (t, u) = (writer.pick(&INTEGERS), writer.pick(&INTEGERS));
    let mut text = format!(
        "{PRELUDE}type T = {t};\ntype U = {u};\ntype F = {};\nconst KERNELS: int = {KERNELS};
type Kernel = fn(T, T, U, int, F, &mut Data, &Cell[T], &Cell[T]) -> (T, T, U, int);\n",
        writer.pick(&["f32", "f64"])
    );
    let names: Vec<String> = (0..KERNELS).map(|index| format!("kernel{index}")).collect();
    for name in &names {
        let (first, second) = (writer.block(2), writer.block(1));
        text += &format!(
            "fn {name}({PARAMETERS}) -> (T, T, U, int) {{\n{first}\n{second}\n(a, b, c, n)\n}}\n"
        );
    }
    text + &format!(
        "fn chosen(number: int) -> Kernel {{ let all: [Kernel; KERNELS] = [{}]; all[number % KERNELS] }}\n",
        names.join(", ")
    )
}
