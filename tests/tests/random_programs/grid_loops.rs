//! Programs of loops over the rows of a table, for the passes that keep memory in registers and
//! regroup arithmetic. The rows and places that a kernel is given are often the same ones.

use fastrand::Rng;

const MAIN: &str = "fn main() {
    for round in 0..48 {
        let mut g = [[((row * 5 + i * 7 + round) % 19) as T for i in 0..12] for row in 0..3];
        let cells = [Cell.new((i * 3 % 7) as T) for i in 0..16];
        let (left, right) = (&cells[round % 3..], &cells[round / 3 % 4..]);
        let n = if round == 47 { LAST } else { round % 10 };
        let result = kernel(&mut g, left, right, round % 2, round / 2 % 3, round % 7, n);
        println(f\"{result:?} {g:?} {[cell.get() for cell in &cells]:?}\");
    }
}
";

struct Writer {
    rng: Rng,
    is_float: bool,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn index(&mut self) -> &'static str {
        self.pick(&[
            "j", "j", "j", "j - 1", "j - 1", "j + 1", "at", "at", "at + 1", "0", "h",
        ])
    }

    fn value(&mut self, depth: u8) -> String {
        if depth == 0 {
            return match self.rng.u8(..9) {
                0..=3 => format!("g[{}][{}]", self.pick(&["r", "r", "s"]), self.index()),
                4 => format!("{}[{}].get()", self.pick(&["left", "right"]), self.index()),
                _ => self.pick(&["x", "x", "y", "(3 as T)", "(j as T)"]).into(),
            };
        }
        let (a, b) = (self.value(depth - 1), self.value(0));
        let operators: &[&str] = match self.is_float {
            true => &["+", "-", "* 0.25 +"],
            false => &["+%", "+%", "-%", "*%", "^", "|", "&"],
        };
        let operator = self.pick(operators);
        match self.rng.u8(..9) {
            0..=2 => format!("({a} {operator} {b})"),
            3..=5 => format!("{a}.{}({b})", self.pick(&["min", "max"])),
            6 => format!(
                "{{ let (a, b) = ({a}, {b}); (if a {} b {{ {} }} else {{ {} }}) }}",
                self.pick(&["<", "<=", ">", ">=", "==", "!="]),
                self.pick(&["a", "b", "y"]),
                self.pick(&["a", "b", "x"]),
            ),
            7 if self.is_float => format!("{a}.{}()", self.pick(&["abs", "floor", "trunc"])),
            7 => format!(
                "{{ let (a, b) = ({a}, {}); (a / b) ^ (a % b) }}",
                self.pick(&["7 as T", "(j + 1) as T", "y | 1"])
            ),
            _ => a,
        }
    }

    fn statement(&mut self, may_branch: bool) -> String {
        let depth = self.rng.u8(1..4);
        let (value, index) = (self.value(depth), self.index());
        match self.rng.u8(..if may_branch { 10 } else { 9 }) {
            0..=3 => format!("g[{}][{index}] = {value};", self.pick(&["r", "r", "s"])),
            4 => format!("{}[{index}].set({value});", self.pick(&["left", "right"])),
            5 | 6 => format!("{} = {value};", self.pick(&["x", "x", "y"])),
            7 => format!(
                "h = (h * 3 {} j) % 11; if h < 0 {{ h = 1; }}",
                self.pick(&["+", "+", "-"])
            ),
            8 => "if is_first { y = x; } is_first = false;".into(),
            _ => format!("if {value} < 9 as T {{ {} }}", self.statement(false)),
        }
    }

    /// A sum for each outer round, which then stores it.
    fn nest(&mut self) -> String {
        let mut term = || {
            let index = self.pick(&[
                "k",
                "k",
                "k + 1",
                "j",
                "at",
                "9 - k",
                "(j + k) & 7",
                "j + k",
            ]);
            match self.rng.u8(..4) {
                0 => format!("{}[{index}].get()", self.pick(&["left", "right"])),
                _ => format!("g[{}][{index}]", self.pick(&["r", "s", "2", "j % 3"])),
            }
        };
        let (a, b) = (term(), term());
        let start = self.pick(&["0.0 as T", "0.0 as T", "g[s][j]", "y"]);
        let outer = self.pick(&["1..n", "1..=n", "(1..n).rev()"]);
        let inner = self.pick(&["0..at", "0..at", "1..r + 3", "(0..at).rev()", "0..j / 2"]);
        if self.rng.u8(..3) == 0 {
            let row = self.pick(&["r", "2"]);
            let step = if self.is_float { "* 0.25 -" } else { "^" };
            return format!(
                "for j in {outer} {{ for k in {inner} {{ g[{row}][j] = g[{row}][j] {step} {a}.min({b}); }} }}"
            );
        }
        if !self.is_float {
            return String::new();
        }
        let end = self.pick(&[
            "g[r][j] = sum;",
            "g[2][j + 1] += sum;",
            "left[j].set(sum);",
            "x += sum;",
            "y = y.min(sum); g[s][at] = y;",
        ]);
        format!(
            "for j in {outer} {{ let mut sum = {start};
            for k in {inner} {{ sum += {a} * 0.25 - {b}; }} {end} }}"
        )
    }

    fn repetition(&mut self) -> String {
        if self.rng.u8(..5) <= self.is_float as u8 {
            return self.nest();
        }
        let range = self.pick(&[
            "1..n",
            "1..=n",
            "(1..n).rev()",
            "(at + 1..=n).rev()",
            "(1..=n).step_by(s + 1)",
            "(0..n).skip(1)",
        ]);
        let body: Vec<String> = (0..self.rng.u8(1..4))
            .map(|_| self.statement(true))
            .collect();
        format!("for j in {range} {{\n{}\n}}", body.join("\n"))
    }
}

pub fn generate(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let ty = ["i64", "i32", "u8", "u64", "f64", "f64", "f32"][rng.usize(..7)];
    let (last, is_float) = (rng.u8(9..14), ty.starts_with('f'));
    let mut writer = Writer { rng, is_float };
    let loops: Vec<String> = (0..writer.rng.u8(2..6))
        .map(|_| writer.repetition())
        .collect();
    format!(
        "use std.cell.Cell;\ntype T = {ty};\nconst LAST: int = {last};
@cold
fn kernel(g: &mut Vec[Vec[T]], left: &[Cell[T]], right: &[Cell[T]], r: int, s: int, at: int, n: int) -> (T, T, int, bool) {{
let (mut x, mut y, mut h, mut is_first) = (n as T, 1 as T, at, true);
{}
(x, y, h, is_first)
}}
{MAIN}",
        loops.join("\n")
    )
}
