//! The IR's text form.

use super::*;
use crate::source::file_names;

/// `LeadingZeros` is written `leading_zeros`.
fn word(name: impl std::fmt::Debug) -> String {
    let name = format!("{name:?}");
    let starts = name.match_indices(char::is_uppercase).skip(1).last();
    let (first, rest) = name.split_at(starts.map_or(name.len(), |found| found.0));
    format!("{first}_{rest}")
        .trim_end_matches('_')
        .to_lowercase()
}

fn quoted(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).into(),
        _ => format!("\\{byte:02x}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}

pub fn joined<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

fn signature(signature: &Signature) -> String {
    let result = signature.result.map(|ty| format!(" -> {}", word(ty)));
    let params = joined(&signature.params, word);
    format!("({params}){}", result.unwrap_or_default())
}

pub fn print(program: &Program) -> String {
    let name = |symbol: Symbol| format!("@{}", quoted(program.symbols[symbol].0.as_bytes()));
    let (entry, trap) = (name(program.entry), name(program.trap));
    let mut out = format!("osier-ir 1 checked\nentry {entry}\ntrap {trap}\n");
    for (index, file) in file_names().iter().enumerate() {
        out += &format!("file {index} {}\n", quoted(file.as_bytes()));
    }
    for (symbol, (_, definition)) in program.symbols.iter().enumerate() {
        let own = name(symbol);
        out += &match definition {
            Definition::Import(import) => format!("\nimport {own}{}\n", signature(import)),
            Definition::Data(bytes, links, mutable) => {
                let kind = if *mutable { "static" } else { "constant" };
                let links = joined(links, |&(offset, to)| format!("{offset} {}", name(to)));
                let (size, bytes) = (bytes.len(), quoted(bytes));
                format!("\n{kind} {own} size {size} align 8 {bytes} [{links}]\n")
            }
            Definition::Function(function) => {
                let library = if function.library { " library" } else { "" };
                let (head, body) = (signature(&function.signature), body(function, &name));
                format!("\nfn {own}{head}{library} {{\n{body}}}\n")
            }
        };
    }
    out
}

fn body(function: &Function, name: &dyn Fn(Symbol) -> String) -> String {
    let mut out = String::new();
    for (slot, (size, align)) in function.slots.iter().enumerate() {
        out += &format!("  slot ${slot} size {size} align {align}\n");
    }
    let address = |address: &Address| match address.0 {
        Base::Slot(slot) => format!("${slot}+{}", address.1),
        Base::Value(value) => format!("%{value}+{}", address.1),
    };
    let values = |args: &[Value]| joined(args, |arg| format!("%{arg}"));
    let line = |&index: &Value| {
        let Instruction { op, ty, pos } = &function.code[index];
        let text = match op {
            Op::Param => "param".into(),
            Op::Const(bits) => format!("const {}", function.type_of(index).exact(*bits)),
            Op::Global(symbol) => format!("global {}", name(*symbol)),
            Op::Address(at) => format!("address {}", address(at)),
            Op::Load(at) => format!("load {}", address(at)),
            Op::Store(at, value) => format!("store {}, %{value}", address(at)),
            Op::Copy(to, from, size) => format!("copy {}, {}, {size}", address(to), address(from)),
            Op::Binary(op, true, a, b) => format!("checked {} %{a}, %{b}", word(op)),
            Op::Binary(op, false, a, b) => format!("{} %{a}, %{b}", word(op)),
            Op::Compare(op, a, b) => format!("{} %{a}, %{b}", word(op)),
            Op::Unary(op, a) => format!("{} %{a}", word(op)),
            Op::Bounds(a, b) => format!("bounds %{a}, %{b}"),
            Op::Call(symbol, args) => format!("call {}({})", name(*symbol), values(args)),
            Op::CallIndirect(target, args) => format!("call %{target}({})", values(args)),
            Op::Jump(label) => format!("jump b{label}"),
            Op::Branch(test, yes, no) => format!("branch %{test}, b{yes}, b{no}"),
            Op::Return(value) => format!("return ({})", values(value.as_slice())),
            Op::Unreachable => "unreachable".into(),
        };
        let result = ty.map_or(String::new(), |ty| format!("%{index} {} = ", word(ty)));
        let (line, column) = pos.line_and_column();
        format!("  {result}{text} !{}:{line}:{column}\n", pos.file)
    };
    for (label, block) in &function.blocks {
        out += &format!("b{label}:\n");
        out.extend(block.iter().map(line));
    }
    out
}
