//! Says where two builds of the compiler part.

use anyhow::{Context, Result};
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use std::fs;
use std::path::Path;

struct Function<'a> {
    name: &'a str,
    code: &'a [u8],
}

/// A sentence that names the first function that differs, or the first byte if no function does.
pub fn first(left: &Path, right: &Path) -> Result<String> {
    let read =
        |path: &Path| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    Ok(between(&read(left)?, &read(right)?))
}

pub fn between(left: &[u8], right: &[u8]) -> String {
    let Some((ours, theirs)) = functions(left).zip(functions(right)) else {
        return format!(
            "the first difference is at byte {}",
            common_prefix(left, right)
        );
    };
    let pairs = || ours.iter().zip(&theirs);
    // A function that grows moves all that follow, and with them the calls in those before. So a change of
    // shape is the likelier cause, wherever it is.
    if let Some((a, b)) = pairs().find(|(a, b)| a.name != b.name || a.code.len() != b.code.len()) {
        return if a.name == b.name {
            format!(
                "the first function that differs is `{}`: {} bytes against {}",
                a.name,
                a.code.len(),
                b.code.len()
            )
        } else {
            format!(
                "the first function that differs is `{}`: the other has `{}` in its place",
                a.name, b.name
            )
        };
    }
    if let Some(extra) = ours.get(theirs.len()).or(theirs.get(ours.len())) {
        return format!(
            "the first function that differs is `{}`: only one has it",
            extra.name
        );
    }
    match pairs().find(|(a, b)| a.code != b.code) {
        Some((a, b)) => {
            format!(
                "the first function that differs is `{}`, at its byte {}",
                a.name,
                common_prefix(a.code, b.code)
            )
        }
        None => format!(
            "every function is the same; the first difference is at byte {}",
            common_prefix(left, right)
        ),
    }
}

fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(a, b)| a == b).count()
}

/// The functions in address order, if this is an ELF file that names any.
fn functions(image: &[u8]) -> Option<Vec<Function<'_>>> {
    let file = object::File::parse(image).ok()?;
    let mut symbols: Vec<_> = file
        .symbols()
        .filter(|symbol| symbol.kind() == SymbolKind::Text)
        .collect();
    symbols.sort_by_key(ObjectSymbol::address);
    let functions = symbols.iter().filter_map(|symbol| {
        let section = file.section_by_index(symbol.section_index()?).ok()?;
        let code = section.data_range(symbol.address(), symbol.size()).ok()??;
        Some(Function {
            name: symbol.name().ok()?,
            code,
        })
    });
    Some(functions.collect::<Vec<_>>()).filter(|functions| !functions.is_empty())
}
