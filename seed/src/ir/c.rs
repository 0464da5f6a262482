//! IR to C. Every value is a `uint64_t` and memory moves through `memcpy`, so nothing is undefined.

use super::print::joined;
use super::verify::Verified;
use super::*;

/// Octal escapes keep any bytes from ending the literal or forming a trigraph.
fn literal(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' ' | b'-'..=b':' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}

fn name(program: &Program, symbol: Symbol) -> String {
    let (name, definition) = &program.symbols[symbol];
    let word = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    match definition {
        Definition::Import(_) => word,
        _ => format!("s{symbol}_{word:.48}"),
    }
}

fn parameters(count: usize) -> String {
    if count == 0 {
        "void".into()
    } else {
        joined(1..=count, |index| format!("W v{index}"))
    }
}

pub fn emit(program: &Verified) -> String {
    let mut out = String::from(include_str!("shim.c"));
    let mut linking = String::new();
    for (symbol, (_, definition)) in program.symbols.iter().enumerate() {
        let own = name(program, symbol);
        match definition {
            Definition::Import(_) => {}
            Definition::Function(function) => {
                out += &format!(
                    "static W {own}({});\n",
                    parameters(function.signature.params.len())
                );
            }
            Definition::Data { bytes, links, .. } => {
                let used = bytes
                    .iter()
                    .rposition(|&byte| byte != 0)
                    .map_or(0, |last| last + 1);
                let (size, text) = (bytes.len() + 1, literal(&bytes[..used]));
                out += &format!("static _Alignas(8) unsigned char {own}[{size}] = {text};\n");
                for &(offset, target) in links {
                    linking += &format!(
                        "  memcpy({own} + {offset}, &(W){{(W){}}}, 8);\n",
                        name(program, target)
                    );
                }
            }
        }
    }
    for (symbol, function) in program.functions() {
        let count = function.signature.params.len();
        out += &format!(
            "static W {}({}) {{\n",
            name(program, symbol),
            parameters(count)
        );
        Writer { program, function }.body(&mut out);
        out += "}\n";
    }
    let (trap, entry) = (name(program, program.trap), name(program, program.entry));
    out += &format!("static W trap(W kind, W a, W b) {{ return {trap}(kind, a, b); }}\n");
    out + &format!("static void enter(void) {{\n{linking}  {entry}();\n}}\n")
}

struct Writer<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Writer<'_> {
    fn body(&self, out: &mut String) {
        let Function {
            slots,
            code,
            library,
            ..
        } = self.function;
        for (slot, (size, _)) in slots.iter().enumerate() {
            *out += &format!("  W m{slot}[{}];\n", size.div_ceil(8).max(1));
        }
        *out += "  Cell cell; const char *caller = site;\n";
        for (index, instruction) in code.iter().enumerate() {
            let Some(text) = self.instruction(instruction) else {
                continue;
            };
            let may_panic = matches!(
                instruction.op,
                Op::Call(..) | Op::CallIndirect(..) | Op::Bounds(..) | Op::Binary(_, true, ..)
            );
            if may_panic && !library {
                *out += &format!(
                    "  site = {};",
                    literal(instruction.pos.to_string().as_bytes())
                );
            }
            *out += &match instruction.ty {
                Some(_) => format!("  register W v{index} = {text};\n"),
                None => format!("  {text};\n"),
            };
        }
    }

    /// Constants and addresses are written where they are used.
    fn value(&self, value: Value) -> String {
        match self.function.code[value].op {
            Op::Const(bits) => format!("(W){bits}u"),
            Op::Global(symbol) => format!("(W){}", name(self.program, symbol)),
            Op::Address(address) => format!("(W){}", self.address(address)),
            _ => format!("v{value}"),
        }
    }

    fn address(&self, Address(base, offset): Address) -> String {
        match base {
            Base::Slot(slot) => format!("((char *)m{slot} + {offset})"),
            Base::Value(value) => format!("(char *)({} + {offset})", self.value(value)),
        }
    }

    /// The value as a C number of its own type.
    fn typed(&self, value: Value) -> String {
        format!("{:?}({})", self.function.type_of(value), self.value(value))
    }

    fn instruction(&self, instruction: &Instruction) -> Option<String> {
        let ty = instruction.ty.unwrap_or(Scalar::U64);
        let arguments = |args: &[Value]| joined(args, |&arg| self.value(arg));
        Some(match instruction.op {
            Op::Param | Op::Const(_) | Op::Global(_) | Op::Address(_) => return None,
            Op::Label(label) => format!("b{label}:"),
            Op::Load(from) => {
                let field = if ty.is_signed() { 'i' } else { 'u' };
                format!("LOAD({field}{}, {})", ty.size() * 8, self.address(from))
            }
            Op::Store(to, value) => {
                let width = self.function.type_of(value).size() * 8;
                format!(
                    "STORE(u{width}, {}, {})",
                    self.address(to),
                    self.value(value)
                )
            }
            Op::Copy(to, from, size) => {
                let routine = if size <= 8 { "COPY_WORD" } else { "memmove" };
                format!(
                    "{routine}({}, {}, {size})",
                    self.address(to),
                    self.address(from)
                )
            }
            Op::Binary(op, checked, a, b) => self.binary(op, checked, ty, a, b),
            Op::Compare(op, a, b) => {
                let symbol = ["==", "!=", "<", "<=", ">", ">="][op as usize];
                format!("{} {symbol} {}", self.typed(a), self.typed(b))
            }
            Op::Unary(op, a) => self.unary(op, ty, a),
            Op::Bounds(a, b) => format!("BOUNDS({})", arguments(&[a, b])),
            Op::Call(symbol, ref args) => {
                format!("{}({})", name(self.program, symbol), arguments(args))
            }
            Op::CallIndirect(target, ref args) => {
                format!(
                    "((W (*)({})){})({})",
                    parameters(args.len()),
                    self.value(target),
                    arguments(args)
                )
            }
            Op::Jump(label) => format!("goto b{label}"),
            Op::Branch(test, yes, no) => {
                format!("if ({}) goto b{yes}; else goto b{no}", self.value(test))
            }
            Op::Return(value) => format!(
                "site = caller; return {}",
                value.map_or("0".into(), |value| self.value(value))
            ),
            Op::Unreachable => "abort()".into(),
        })
    }

    fn binary(&self, op: Arithmetic, checked: bool, ty: Scalar, a: Value, b: Value) -> String {
        use Arithmetic::*;
        let symbol = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "", "+"][op as usize];
        if ty.is_float() {
            return format!("bits_{ty:?}({} {symbol} {})", self.typed(a), self.typed(b));
        }
        let (a, b, width, signed) = (
            self.value(a),
            self.value(b),
            ty.size() * 8,
            u8::from(ty.is_signed()),
        );
        match op {
            MulHigh => format!("mul_high({a}, {b})"),
            Div | Rem | Shl | Shr => format!(
                "(W){ty:?}({op:?}({a}, {b}, {width}, {signed}, {}))",
                u8::from(checked)
            ),
            Add | Sub | Mul if checked => format!("{op:?}({a}, {b}, {width}, {signed})"),
            _ => format!("(W){ty:?}({a} {symbol} {b})"),
        }
    }

    fn unary(&self, op: Unary, ty: Scalar, a: Value) -> String {
        let (bits, number, width) = (self.value(a), self.typed(a), ty.size() * 8);
        match op {
            Unary::Neg => format!("{bits} ^ (W)1 << {}", width - 1),
            Unary::Sqrt => format!("bits_{ty:?}(sqrt({number}))"),
            Unary::LeadingZeros | Unary::TrailingZeros => format!("{op:?}({bits})"),
            Unary::Convert if ty.is_float() => format!("bits_{ty:?}({number})"),
            Unary::Convert if self.function.type_of(a).is_float() => {
                format!("saturate({number}, {width}, {})", u8::from(ty.is_signed()))
            }
            Unary::Convert => format!("(W){ty:?}({bits})"),
        }
    }
}
