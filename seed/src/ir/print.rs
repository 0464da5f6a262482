//! The IR's text form.

use super::*;
use crate::source::file_names;

/// `LeadingZeros` is written `leading_zeros`.
fn word(name: impl std::fmt::Debug) -> String {
    let spaced = |c: char| {
        if c.is_uppercase() {
            format!("_{}", c.to_lowercase())
        } else {
            c.into()
        }
    };
    format!("{name:?}")
        .chars()
        .map(spaced)
        .collect::<String>()
        .split_off(1)
}

fn quoted(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).into(),
        _ => format!("\\{byte:02x}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}

pub(super) fn joined<T>(
    items: impl IntoIterator<Item = T>,
    show: impl FnMut(T) -> String,
) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

fn signature(signature: &Signature) -> String {
    let result = signature.result.map(|ty| format!(" -> {}", word(ty)));
    format!(
        "({}){}",
        joined(&signature.params, word),
        result.unwrap_or_default()
    )
}

pub fn print(program: &Program) -> String {
    let name = |symbol: Symbol| format!("@{}", quoted(program.symbols[symbol].0.as_bytes()));
    let mut out = format!(
        "osier-ir 1 checked\nentry {}\ntrap {}\n",
        name(program.entry),
        name(program.trap)
    );
    for (index, file) in file_names().iter().enumerate() {
        out += &format!("file {index} {}\n", quoted(file.as_bytes()));
    }
    for (symbol, (_, definition)) in program.symbols.iter().enumerate() {
        out += &match definition {
            Definition::Import(import) => {
                format!("\nimport {}{}\n", name(symbol), signature(import))
            }
            Definition::Data {
                bytes,
                links,
                mutable,
            } => {
                let kind = if *mutable { "static" } else { "constant" };
                let links = joined(links, |(offset, target)| {
                    format!("{offset} {}", name(*target))
                });
                format!(
                    "\n{kind} {} size {} align 8 {} [{links}]\n",
                    name(symbol),
                    bytes.len(),
                    quoted(bytes)
                )
            }
            Definition::Function(function) => {
                let library = if function.library { " library" } else { "" };
                let (head, body) = (signature(&function.signature), body(function, &name));
                format!("\nfn {}{head}{library} {{\n{body}}}\n", name(symbol))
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
    for (index, Instruction { op, ty, pos }) in function.code.iter().enumerate() {
        let text = match op {
            Op::Label(label) => {
                out += &format!("b{label}:\n");
                continue;
            }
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
        let result = ty
            .map(|ty| format!("%{index} {} = ", word(ty)))
            .unwrap_or_default();
        let (line, column) = pos.line_and_column();
        out += &format!("  {result}{text} !{}:{line}:{column}\n", pos.file);
    }
    out
}
