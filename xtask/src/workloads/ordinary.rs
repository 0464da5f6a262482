//! Writes one ordinary program twice, in Osier and in C, line for line.
//!
//! The program is groups of a struct, an enum and some functions. Every function is reached, and every
//! variable is kept to sixteen bits, so that nothing overflows in either language.

use std::fmt::Write;

const FIELDS: [&str; 5] = ["count", "total", "limit", "weight", "offset"];
const VARIANTS: [&str; 5] = ["Idle", "Reading", "Writing", "Waiting", "Closed"];
const VARIABLES: [&str; 8] = [
    "value", "score", "level", "delta", "width", "depth", "carry", "phase",
];
const VERBS: [&str; 6] = ["update", "measure", "combine", "adjust", "rank", "settle"];
const GROUPS_PER_CHAPTER: usize = 20;

#[derive(Default)]
pub struct Program {
    pub osier: String,
    pub c: String,
}

#[derive(Default)]
struct Generator {
    program: Program,
    state: u64,
    lines: usize,
    indent: usize,
    group: usize,
    /// The variables in scope, and which of them may be assigned.
    variables: Vec<(String, bool)>,
    /// The functions of this group that call no other.
    callable: Vec<String>,
}

/// A program of at least `lines` lines, which prints one checksum.
pub fn generate(seed: u64, lines: usize) -> Program {
    let mut generator = Generator {
        state: seed,
        ..Generator::default()
    };
    generator.program.c.push_str("#include <stdio.h>\n");
    let mut chapters = Vec::new();
    while generator.lines < lines {
        let mut groups = Vec::new();
        while groups.len() < GROUPS_PER_CHAPTER && generator.lines < lines {
            groups.push(generator.group());
        }
        chapters.push(format!("chapter_{}", chapters.len()));
        generator.sequence(&chapters[chapters.len() - 1], &groups);
    }
    generator.sequence("book", &chapters);
    generator.open("fn main()", "int main(void)");
    generator.line("println(f\"{book(1)}\");", "printf(\"%ld\\n\", book(1));");
    generator.close();
    generator.program
}

impl Generator {
    /// SplitMix64.
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn line(&mut self, osier: &str, c: &str) {
        let (indent, c) = (
            "    ".repeat(self.indent),
            c.replace("record.", "record->")
                .replace("items.len()", "items_len"),
        );
        writeln!(self.program.osier, "{indent}{osier}").expect("a string takes any text");
        writeln!(self.program.c, "{indent}{c}").expect("a string takes any text");
        self.lines += 1;
    }

    fn same(&mut self, text: &str) {
        self.line(text, text);
    }

    fn open(&mut self, osier: &str, c: &str) {
        self.line(&format!("{osier} {{"), &format!("{c} {{"));
        self.indent += 1;
    }

    fn close(&mut self) {
        self.close_with("}", "}");
    }

    fn close_with(&mut self, osier: &str, c: &str) {
        self.indent -= 1;
        self.line(osier, c);
    }

    fn sequence(&mut self, name: &str, parts: &[String]) {
        self.open(
            &format!("fn {name}(mut sum: int) -> int"),
            &format!("static long {name}(long sum)"),
        );
        for part in parts {
            self.same(&format!(
                "sum = (sum * 31 + {part}(sum & 65535)) % 1000003;"
            ));
        }
        self.line("sum", "return sum;");
        self.close();
    }

    /// Gives the name of the function that runs the group.
    fn group(&mut self) -> String {
        self.group += 1;
        let group = self.group;
        self.open(
            &format!("struct Record{group}"),
            &format!("struct Record{group}"),
        );
        for field in FIELDS {
            self.line(&format!("{field}: int,"), &format!("long {field};"));
        }
        self.close_with("}", "};");
        self.same("");
        let prefixed = VARIANTS
            .map(|variant| format!("{variant}{group}"))
            .join(", ");
        self.line("@derive(Clone, Copy)", "");
        self.line(
            &format!("enum Mode{group} {{ {} }}", VARIANTS.join(", ")),
            &format!("enum Mode{group} {{ {prefixed} }};"),
        );
        self.callable.clear();
        let names: Vec<String> = VERBS.iter().map(|verb| format!("{verb}_{group}")).collect();
        for (index, name) in names.iter().enumerate() {
            self.function(name);
            if index == 1 {
                self.callable = names[..2].to_vec();
            }
        }
        self.runner(&names)
    }

    fn runner(&mut self, functions: &[String]) -> String {
        let (group, name) = (self.group, format!("run_{}", self.group));
        self.open(
            &format!("fn {name}(mut sum: int) -> int"),
            &format!("static long {name}(long sum)"),
        );
        let values = FIELDS.map(|field| (field, self.below(1000)));
        let (named, listed) = (
            values.map(|(field, value)| format!("{field}: {value}")),
            values.map(|(_, value)| value.to_string()),
        );
        self.line(
            &format!("let mut state = Record{group} {{ {} }};", named.join(", ")),
            &format!("struct Record{group} state = {{ {} }};", listed.join(", ")),
        );
        let items = [(); 8].map(|()| self.below(1000).to_string()).join(", ");
        self.line(
            &format!("let mut data = [{items}];"),
            &format!("long data[] = {{ {items} }};"),
        );
        for function in functions {
            let mode = self.pick(&VARIANTS);
            self.line(
                &format!("sum = {function}(&mut state, &mut data, {mode}, sum);"),
                &format!("sum = {function}(&state, data, 8, {mode}{group}, sum);"),
            );
        }
        self.line(
            "sum + state.total + data[0]",
            "return sum + state.total + data[0];",
        );
        self.close();
        self.same("");
        name
    }

    fn function(&mut self, name: &str) {
        let group = self.group;
        self.open(
            &format!("fn {name}(record: &mut Record{group}, items: &mut [int], mode: Mode{group}, input: int) -> int"),
            &format!("static long {name}(struct Record{group} *record, long *items, long items_len, enum Mode{group} mode, long input)"),
        );
        self.variables = vec![("input".into(), false)];
        for name in &VARIABLES[..2 + self.below(3)] {
            let value = self.bounded();
            self.line(
                &format!("let mut {name} = {value};"),
                &format!("long {name} = {value};"),
            );
            self.variables.push((name.to_string(), true));
        }
        for _ in 0..3 + self.below(4) {
            self.statement(0);
        }
        self.selection();
        let variables: Vec<&str> = self
            .variables
            .iter()
            .map(|variable| variable.0.as_str())
            .collect();
        let result = format!(
            "({} + record.count + items[0]) & 65535",
            variables.join(" + ")
        );
        self.line(&result, &format!("return {result};"));
        self.close();
        self.same("");
    }

    fn variable(&mut self) -> String {
        let index = self.below(self.variables.len());
        self.variables[index].0.clone()
    }

    fn atom(&mut self) -> String {
        match self.below(8) {
            0 | 1 => (1 + self.below(99)).to_string(),
            2 | 3 => format!("record.{}", self.pick(&FIELDS)),
            4 => format!("items[{} % items.len()]", self.variable()),
            _ => self.variable(),
        }
    }

    /// An expression from 0 to 65535.
    fn bounded(&mut self) -> String {
        let (a, b, c) = (self.variable(), self.atom(), self.atom());
        match self.below(5) {
            0 => format!("({a} + {b}) & 65535"),
            1 => format!("({a} * {b} + {c}) % {}", 1001 + self.below(9000)),
            2 => format!("({a} - {b} + {c}) & 4095"),
            3 => format!("({a} ^ {b}) / {}", 2 + self.below(9)),
            _ => format!("({a} >> {}) | ({b} & 255)", 1 + self.below(4)),
        }
    }

    fn assignment(&mut self) -> String {
        let target = match self.below(6) {
            0 => format!("record.{}", self.pick(&FIELDS)),
            1 => format!("items[{} % items.len()]", self.variable()),
            _ => {
                let index =
                    1 + self.below(self.variables.iter().filter(|variable| variable.1).count());
                self.variables[index].0.clone()
            }
        };
        format!("{target} = {}", self.bounded())
    }

    fn block(&mut self, depth: usize, bound: Option<String>) {
        let known = self.variables.len();
        if let Some(name) = bound {
            self.same(&format!("value = (value + {name}) & 65535;"));
            self.variables.push((name, false));
        }
        for _ in 0..1 + self.below(3) {
            self.statement(depth + 1);
        }
        self.variables.truncate(known);
    }

    fn statement(&mut self, depth: usize) {
        match self.below(if depth < 2 { 12 } else { 7 }) {
            6 if !self.callable.is_empty() => {
                let (callee, input) = (self.below(2), self.variable());
                let callee = self.callable[callee].clone();
                self.line(
                    &format!("score = {callee}(record, items, mode, {input});"),
                    &format!("score = {callee}(record, items, items_len, mode, {input});"),
                );
            }
            7..=9 => {
                let condition = format!(
                    "{} {} {}",
                    self.variable(),
                    self.pick(&["<", ">", "<=", "!="]),
                    self.atom()
                );
                self.open(&format!("if {condition}"), &format!("if ({condition})"));
                self.block(depth, None);
                if self.below(2) == 0 {
                    self.close_with("} else {", "} else {");
                    self.indent += 1;
                    self.block(depth, None);
                }
                self.close();
            }
            10 | 11 => {
                let counter = ["index", "inner"][depth];
                let end = if self.below(2) == 0 {
                    "items.len()".into()
                } else {
                    (2 + self.below(6)).to_string()
                };
                self.open(
                    &format!("for {counter} in 0..{end}"),
                    &format!("for (long {counter} = 0; {counter} < {end}; {counter}++)"),
                );
                self.block(depth, Some(counter.into()));
                self.close();
            }
            _ => {
                let assignment = self.assignment();
                self.same(&format!("{assignment};"));
            }
        }
    }

    fn selection(&mut self) {
        self.open("match mode", "switch (mode)");
        for variant in &VARIANTS[..2 + self.below(3)] {
            let assignment = self.assignment();
            self.line(
                &format!("{variant} => {assignment},"),
                &format!("case {variant}{}: {assignment}; break;", self.group),
            );
        }
        self.line("_ => {}", "default: break;");
        self.close();
    }
}
