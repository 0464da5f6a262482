//! Inputs that can be made at any size, each of which grows in one way.
//!
//! In a shape's text, what stands between `<<` and `>>` is repeated. `#` is the number of the round,
//! `#+` the next one, `#^` half of it, and `##` how many rounds there are. A line `=== PATH` starts
//! another file; the first is `src/main.osr`.

use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

pub struct Shape {
    pub name: &'static str,
    text: &'static str,
}

/// `seen` cannot be optimised away, and `one` cannot be known.
const PRELUDE: &str = "use std.env;
@cold fn seen(n: int) -> int { if n == -123456789 { println(\"seen\"); } n }
fn one() -> int { env.args().len() }
";

impl Shape {
    pub fn expand(&self, count: usize) -> String {
        let mut text = String::new();
        let whole = self.text.replace("##", &count.to_string());
        for (index, piece) in whole.split("<<").flat_map(|it| it.split(">>")).enumerate() {
            if index % 2 == 0 {
                text += piece;
                continue;
            }
            for round in 0..count {
                text += &piece
                    .replace("#+", &(round + 1).to_string())
                    .replace("#^", &(round / 2).to_string())
                    .replace('#', &round.to_string());
            }
        }
        text
    }

    /// Makes `folder` a package, and gives the paths of its files.
    pub fn write(&self, folder: &Path, count: usize) -> Result<Vec<String>> {
        let manifest = "osier.toml\n[package]\nname = \"app\"\nversion = \"0.1.0\"";
        let text = format!(
            "{manifest}\n=== src/main.osr\n{PRELUDE}{}",
            self.expand(count)
        );
        let mut paths = Vec::new();
        for file in text.split("\n=== ") {
            let (name, contents) = file.split_once('\n').context("a file with no text")?;
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, format!("{contents}\n"))?;
            paths.push(name.to_owned());
        }
        Ok(paths)
    }
}

pub const FUNCTIONS: Shape = Shape {
    name: "functions",
    text: "<</// Calls `f#+`.\npub fn f#(n: int) -> int { if n > # { f#+(n - 1) ^ f#^(n / 2) } else { seen(n) } }\n>>
fn f##(n: int) -> int { n }
fn main() { f0(one()); }",
};

pub const LIVE_VALUES: Shape = Shape {
    name: "values live over branches",
    text: "fn main() { let mut sum = one();
<<let v# = seen(sum +% #);\n>><<if sum & 4 == 0 { sum = seen(sum +% v#); }\n>>seen(sum); }",
};

pub const LOOPS: Shape = Shape {
    name: "loops in a function",
    text: "fn main() { let mut all: Vec[int] = [one(); 9];
<<for at in 0..all.len() { all[at] +%= #; }\n>>seen(all[1]); }",
};

pub const ARMS: Shape = Shape {
    name: "arms that set variables",
    text: "fn main() { <<let mut v# = one();\n>>
for round in 0..one() { match seen(round) { <<# => v# +%= round,\n>>_ => {} } }
<<seen(v#);\n>>}",
};

pub const EXITS: Shape = Shape {
    name: "owners and exits",
    text: "@cold fn text(n: int) -> Option[String] { (n >= 0).then(|| n.to_string()) }
fn all() -> Option[int] { <<let v# = text(#)?; if seen(#) == 7 { drop(v#); }\n>>Some(1) }
fn main() { all(); }",
};

pub const FALLIBLE_FIELDS: Shape = Shape {
    name: "fields with `?`, then moved",
    text: "struct Wide { <<f#: String,\n>>}
@cold fn text(n: int) -> Option[String] { (n >= 0).then(|| n.to_string()) }
fn make() -> Option[Wide] { Some(Wide { <<f#: text(#)?,\n>>}) }
fn main() { let wide = make().unwrap(); <<drop(wide.f#); if seen(#) < 0 { return; }\n>>}",
};

pub const CAPTURES: Shape = Shape {
    name: "captures of a closure",
    text: "@derive(Default) struct Wide { <<f#: int,\n>>}
fn main() { let wide = Wide.default(); <<let v# = seen(#);\n>>
let all = || { <<seen(v# ^ wide.f#);\n>>}; all(); }",
};

pub const BORROWS: Shape = Shape {
    name: "borrows in a vector",
    text: "fn main() { <<let v# = one().to_string();\n>>let mut all = Vec[&str].new();
<<all.push(&v#);\n>>seen(all.len()); }",
};

pub const VARIANTS: Shape = Shape {
    name: "variants and arms",
    text: "@derive(Debug, Eq) enum Wide { <<V#(int),\n>>}
fn parse(text: &str) -> Wide { match text { <<\"v#\" => V#(one()),\n>>_ => V0(0) } }
fn main() { let wide = parse(&one().to_string());
seen(match wide { <<V#(n) => n ^ #,\n>>}); seen((wide == V0(1)) as int + f\"{wide:?}\".len()); }",
};

pub const CHAIN: Shape = Shape {
    name: "links of chains",
    text: "fn main() { seen(<<seen(#) + >>one()<<.max(#)>>);
seen(<<if one() == -# { # } else >>{ 0 }); }",
};

pub const TABLE: Shape = Shape {
    name: "rows of a constant",
    text: "const ROWS: &[(int, &str)] = &[<<(#, \"row #\"),\n>>];
fn main() { seen(ROWS[one() - 1].1.len()); }",
};

pub const NUMBERS: Shape = Shape {
    name: "numbers of a table",
    text: "static TABLE: [i32; ##] = [<<#, >>]; fn main() { seen(TABLE[one() - 1] as int); }",
};

pub const CONSTANTS: Shape = Shape {
    name: "computed constants",
    text: "fn square(n: int) -> int { n * n }
<<const C#: int = square(#);\n>>fn main() { <<seen(C#);\n>>}",
};

pub const METHODS: Shape = Shape {
    name: "methods of a `dyn` trait",
    text: "pub trait Wide { <<fn m#(&self) -> int;\n>>}
pub struct Only; impl Wide for Only { <<fn m#(&self) -> int { # }\n>>}
fn main() { let wide: &dyn Wide = &Only; <<seen(wide.m#());\n>>}",
};

pub const IMPLS: Shape = Shape {
    name: "impls and instances",
    text: "pub trait Size { fn size(&self) -> int; }
fn measure[T: Size](value: T) { seen(value.size()); }
<<pub struct S#; impl Size for S# { fn size(&self) -> int { # } }\n>>fn main() { <<measure(S#);\n>>}",
};

pub const NAMESAKES: Shape = Shape {
    name: "traits that share a name",
    text: "<<trait T# { fn get(&self) -> int; } struct S#; impl T# for S# { fn get(&self) -> int { # } }\n>>
fn main() { <<seen(S#.get());\n>>}",
};

pub const MODULES: Shape = Shape {
    name: "modules",
    text: "<<use m#;\n>>fn main() { <<seen(m#.get());\n>>}<<\n=== src/m#.osr\npub fn get() -> int { # }>>",
};

pub const DEPENDENCIES: Shape = Shape {
    name: "dependencies",
    text: "<<use d#.lib.get as get#;\n>>fn main() { <<seen(get#());\n>>}
=== osier.toml\n[package]\nname = \"app\"\nversion = \"0.1.0\"\n[dependencies]<<\nd# = { path = \"d#\" }>><<
=== d#/osier.toml\n[package]\nname = \"d#\"\nversion = \"0.1.0\"
=== d#/src/lib.osr\npub fn get() -> int { # }>>",
};

pub const TESTS: Shape = Shape {
    name: "tests",
    text: "<<test \"case #\" { assert seen(#) + one() > #; }\n>>fn main() {}",
};

pub const EXPORTS: Shape = Shape {
    name: "exported functions",
    text: "<<@export fn f#(n: int) -> int { n ^ # }\n>>",
};

pub const MEMBERS: Shape = Shape {
    name: "members of an archive",
    text: "extern \"c\" fn f0(n: int) -> int; fn main() { seen(unsafe { f0(one()) }); }
<<\n=== f#.c\nlong f#+(long); long (*next#[400])(long) = {[0 ... 399] = f#+};
long f#(long n) { return next#[n](n); }>>
=== last.c\nlong f##(long n) { return n; }",
};

pub const MISTAKES: Shape = Shape {
    name: "errors, on one line",
    text: "struct Wide { <<field#: int, >>} fn main() {} \
<<fn f#(wide: Wide) { seen(wide.feild#); sene(#); } >>",
};

pub const EFFECT_ERRORS: Shape = Shape {
    name: "errors of effects",
    text: "<<fn pure#() uses nothing { f#(); } fn f#() { f#+(); }\n>>fn f##() { seen(1); } fn main() {}",
};

pub const ENTRIES: Shape = Shape {
    name: "entries",
    text: "<<let v# = #.to_string();\nfn f#() -> int { # }\nv#.len() + f#()\n>>",
};
