//! The IR's text form.

use super::*;
use crate::source::file_names;

/// `LeadingZeros` is written `leading_zeros`.
fn word(name: impl std::fmt::Debug) -> String {
    let mut name = format!("{name:?}");
    if let Some(second @ 1..) = name.rfind(char::is_uppercase) {
        name.insert(second, '_');
    }
    name.to_lowercase()
}

fn literal(bytes: &[u8]) -> String {
    quoted(bytes, |byte| format!("\\{byte:02x}"))
}

pub fn print(program: &Program) -> String {
    let name = |symbol: Symbol| format!("@{}", literal(program[symbol].0.as_bytes()));
    let (entry, trap) = (name(ENTRY), name(TRAP));
    let mut out = format!("osier-ir 1 checked\nentry {entry}\ntrap {trap}\n");
    for (index, file) in file_names().iter().enumerate() {
        out += &format!("file {index} {}\n", literal(file.as_bytes()));
    }
    for (symbol, (_, definition)) in program.iter().enumerate() {
        let own = name(symbol);
        out += &match definition {
            Definition::Data(bytes, links, mutable) => {
                let kind = if *mutable { "static" } else { "constant" };
                let links = joined(links, |&(offset, to)| format!("{offset} {}", name(to)));
                let (size, bytes) = (bytes.len(), literal(bytes));
                format!("\n{kind} {own} size {size} align 8 {bytes} [{links}]\n")
            }
            Definition::Function(function) => {
                let result = function.result.map(|ty| format!(" -> {}", word(ty)));
                let params = joined(&function.params, word);
                let head = format!("{own}({params}){}", result.unwrap_or_default());
                match (body(function, &name), function.library) {
                    _ if function.blocks.is_empty() => format!("\nimport {head}\n"),
                    (body, true) => format!("\nfn {head} library {{\n{body}}}\n"),
                    (body, false) => format!("\nfn {head} {{\n{body}}}\n"),
                }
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
