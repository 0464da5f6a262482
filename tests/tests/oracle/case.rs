//! A generated function in both languages, line for line.

/// Stands for the case's number in the names of its functions, so that cases can share a file.
pub const NUMBER: &str = "#";

/// Opens each loop, and ends a program that would loop for ever.
pub const STEP: &str = "step();";

#[derive(Clone)]
pub struct Line {
    pub depth: usize,
    pub rust: String,
    pub osier: String,
}

impl Line {
    /// Code without lifetimes differs only in punctuation. Generated code compares with `==` alone.
    pub fn from_rust(depth: usize, rust: String) -> Line {
        Line {
            depth,
            osier: to_osier(&rust),
            rust,
        }
    }
}

pub fn to_osier(rust: &str) -> String {
    let brackets = rust
        .replace("::<", "[")
        .replace("::", ".")
        .replace('<', "[")
        .replace('>', "]");
    brackets.replace("-]", "->").replace("=]", "=>")
}

#[derive(Clone, Copy, Debug)]
pub enum Language {
    Rust,
    Osier,
}

#[derive(Clone)]
pub struct Case {
    pub seed: u64,
    /// Rust that calls the function.
    pub call: String,
    pub lines: Vec<Line>,
}

impl Case {
    pub fn text(&self, language: Language, number: usize) -> String {
        let render = |line: &Line| {
            let code = match language {
                Language::Rust => &line.rust,
                Language::Osier => &line.osier,
            };
            format!("{}{code}\n", "    ".repeat(line.depth))
        };
        self.lines
            .iter()
            .map(render)
            .collect::<String>()
            .replace(NUMBER, &number.to_string())
    }
}
