//! A generated program that is heavy in symbols and strings: no name or text in it appears twice.

use std::io::{self, Write};

const GROUPS: usize = 100;
const ENTRIES_PER_GROUP: usize = 100;

/// Every function is reached, so all of it goes through every phase.
pub fn write(out: &mut impl Write) -> io::Result<()> {
    for group in 0..GROUPS {
        let entries = group * ENTRIES_PER_GROUP..(group + 1) * ENTRIES_PER_GROUP;
        for n in entries.clone() {
            let padding = "and so on, ".repeat(n % 16);
            writeln!(
                out,
                "const CAPTION_OF_ENTRY_{n}: &str = \"the caption of entry {n}, {padding}ends here\";
struct CatalogueEntry{n} {{ shelf_mark_{n}: int }}
fn length_of_catalogue_entry_{n}(start_{n}: int) -> int {{
    let entry_{n} = CatalogueEntry{n} {{ shelf_mark_{n}: start_{n} }};
    entry_{n}.shelf_mark_{n} + CAPTION_OF_ENTRY_{n}.len() + \"note {n}:\\t{padding}\\u{{e9}}\".len()
}}"
            )?;
        }
        write_sum(
            out,
            &format!("group_{group}"),
            entries.map(|n| format!("length_of_catalogue_entry_{n}")),
        )?;
    }
    write_sum(
        out,
        "catalogue",
        (0..GROUPS).map(|group| format!("group_{group}")),
    )?;
    writeln!(out, "fn main() {{ println(f\"{{catalogue(0)}}\"); }}")?;
    out.flush()
}

fn write_sum(
    out: &mut impl Write,
    name: &str,
    callees: impl Iterator<Item = String>,
) -> io::Result<()> {
    writeln!(
        out,
        "fn {name}(start: int) -> int {{\n    let mut total = start;"
    )?;
    for callee in callees {
        writeln!(out, "    total = {callee}(total);")?;
    }
    writeln!(out, "    total\n}}")
}
