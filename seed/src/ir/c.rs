//! IR to C. Every value is a `uint64_t`, and memory is reached through types that may alias, so
//! nothing is undefined.

use super::*;

fn literal(bytes: &[u8]) -> String {
    quoted(bytes, |byte| format!("\\{byte:03o}"))
}

fn name((symbol, (name, definition)): (Symbol, &(String, Definition))) -> String {
    let word = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    match definition {
        Definition::Function(import) if import.blocks.is_empty() => word,
        _ => format!("s{symbol}_{word:.48}"),
    }
}

fn parameters(values: &[Value]) -> String {
    joined(values, |value| format!("W v{value}"))
}

pub fn emit(program: &Program) -> String {
    let names: Vec<_> = program.iter().enumerate().map(name).collect();
    let [mut out, mut bodies, mut linking] = [SHIM, "", ""].map(String::from);
    for (own, (_, definition)) in names.iter().zip(program) {
        match definition {
            Definition::Function(import) if import.blocks.is_empty() => {}
            Definition::Function(function) => {
                let params = parameters(&function.blocks[0][..function.params.len()]);
                let (slots, size) = function.place_slots(0);
                out += &format!("static W {own}({params});\n");
                bodies += &format!("static W {own}({params}) {{\n  W m[{}];\n", size / 8 + 1);
                Writer(function, &names, slots).body(&mut bodies);
            }
            Definition::Data(bytes, links, _) => {
                let zeros = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
                let (size, text) = (bytes.len() + 1, literal(&bytes[..bytes.len() - zeros]));
                out += &format!("static _Alignas(8) unsigned char {own}[{size}] = {text};\n");
                for &(offset, target) in links {
                    linking += &format!("  *(U64 *)({own} + {offset}) = (W){};\n", names[target]);
                }
            }
        }
    }
    let (trap, entry) = (&names[TRAP], &names[ENTRY]);
    out += &format!("static W trap(W kind, W a, W b) {{ return {trap}(kind, a, b); }}\n");
    out + &format!("static void enter(void) {{\n{linking}  {entry}();\n}}\n") + &bodies
}

/// A function, the name of each symbol, and the offset of each slot.
struct Writer<'a>(&'a Function, &'a [String], Vec<u64>);

impl Writer<'_> {
    fn body(&self, out: &mut String) {
        let function = self.0;
        if !function.library {
            *out += "  const char *caller = site;\n";
        }
        for (position, (label, block)) in function.blocks.iter().enumerate() {
            *out += &format!("b{label}:;\n");
            let next = function.blocks.get_index(position + 1).map(|next| next.0);
            for &index in block.iter().filter(|&&index| !function.is_pure(index)) {
                let Instruction { op, ty, pos } = &function.code[index];
                match op {
                    Op::Param => continue,
                    _ if function.library => {}
                    Op::Return(_) => *out += "  site = caller;",
                    Op::Call(..)
                    | Op::CallIndirect(..)
                    | Op::Bounds(..)
                    | Op::Binary(_, true, ..) => {
                        *out += &format!("  site = {};", literal(pos.to_string().as_bytes()))
                    }
                    _ => {}
                }
                let result = ty.map_or(String::new(), |_| format!("register W v{index} = "));
                *out += &format!("  {result}{};\n", self.instruction(index));
                if let Op::Jump(to) | Op::Branch(_, to, _) = op {
                    out.extend((Some(to) != next).then(|| format!("  goto b{to};\n")));
                }
            }
        }
        *out += "}\n";
    }

    fn value(&self, value: Value) -> String {
        match self.0.is_pure(value) {
            true => self.instruction(value),
            false => format!("v{value}"),
        }
    }

    fn address(&self, Address(base, offset): Address) -> String {
        match base {
            Base::Slot(slot) => format!("((char *)m + {})", self.2[slot] + offset),
            Base::Value(value) => format!("({} + {offset})", self.value(value)),
        }
    }

    /// The value as a C number of its own type.
    fn typed(&self, value: Value) -> String {
        match self.0.type_of(value) {
            ty if ty.is_float() => format!("{ty:?}({})", self.value(value)),
            ty if ty.is_signed() => format!("(I64){}", self.value(value)),
            _ => self.value(value),
        }
    }

    fn instruction(&self, index: Value) -> String {
        let (names, ty) = (self.1, self.0.code[index].ty.unwrap_or(Scalar::U64));
        let arguments = |args: &[Value]| joined(args, |&arg| self.value(arg));
        // Bits are loaded and stored as integers.
        let at = |address: Address, ty: Scalar| {
            let sign = if ty.is_signed() { 'I' } else { 'U' };
            format!("*({sign}{} *){}", ty.size() * 8, self.address(address))
        };
        match self.0.code[index].op {
            Op::Const(bits) => format!("(W){bits}u"),
            Op::Global(symbol) => format!("(W){}", names[symbol]),
            Op::Address(address) => format!("(W){}", self.address(address)),
            Op::Load(from) => at(from, ty),
            Op::Store(to, value) => {
                format!("{} = {}", at(to, self.0.type_of(value)), self.value(value))
            }
            Op::Copy(to, from, size @ (1 | 2 | 4 | 8)) => {
                let (to, from, width) = (self.address(to), self.address(from), size * 8);
                format!("*(U{width} *){to} = *(U{width} *){from}")
            }
            Op::Copy(to, from, size) => {
                let (to, from) = (self.address(to), self.address(from));
                format!("memmove((void *){to}, (void *){from}, {size})")
            }
            Op::Binary(op, checked, a, b) => self.binary(op, checked, ty, a, b),
            Op::Compare(op, a, b) => {
                let symbol = ["", "<", "==", "<=", ">", "!=", ">="][op as usize];
                format!("(W)({} {symbol} {})", self.typed(a), self.typed(b))
            }
            Op::Unary(_, same) if self.0.is_pure(index) => self.value(same),
            Op::Unary(op, a) => self.unary(op, ty, a),
            Op::Bounds(a, b) => format!("BOUNDS({})", arguments(&[a, b])),
            Op::Call(symbol, ref args) => format!("{}({})", names[symbol], arguments(args)),
            Op::CallIndirect(target, ref args) => {
                let params = parameters(&Vec::from_iter(0..args.len()));
                let (target, args) = (self.value(target), arguments(args));
                format!("((W (*)({params})){target})({args})")
            }
            Op::Jump(_) => String::new(),
            Op::Branch(test, _, no) => format!("if (!{}) goto b{no}", self.value(test)),
            Op::Return(value) => format!("return {}", value.map_or("0".into(), |v| self.value(v))),
            Op::Param | Op::Unreachable => "abort()".into(),
        }
    }

    fn binary(&self, op: Arithmetic, checked: bool, ty: Scalar, a: Value, b: Value) -> String {
        use Arithmetic::*;
        let symbol = op.symbol();
        if ty.is_float() {
            return format!("bits_{ty:?}({} {symbol} {})", self.typed(a), self.typed(b));
        }
        let (a, b, check) = (self.value(a), self.value(b), u8::from(checked));
        let shape = format!("{}, {}", ty.size() * 8, u8::from(ty.is_signed()));
        match op {
            MulHigh => format!("mul_high({a}, {b})"),
            Div | Rem | Shl | Shr => format!("({ty:?}){op:?}({a}, {b}, {shape}, {check})"),
            Add | Sub if checked && ty == Scalar::I64 => format!("{op:?}Int({a}, {b})"),
            Add | Sub | Mul if checked => format!("{op:?}({a}, {b}, {shape})"),
            _ => format!("({ty:?})({a} {symbol} {b})"),
        }
    }

    fn unary(&self, op: Unary, ty: Scalar, a: Value) -> String {
        let (bits, number, width) = (self.value(a), self.typed(a), ty.size() * 8);
        match op {
            Unary::Neg => format!("{bits} ^ (W)1 << {}", width - 1),
            Unary::Sqrt => format!("bits_{ty:?}(sqrt({number}))"),
            Unary::LeadingZeros | Unary::TrailingZeros | Unary::CountOnes | Unary::ByteSwap => {
                format!("{op:?}({bits})")
            }
            Unary::Convert if ty.is_float() => format!("bits_{ty:?}({number})"),
            Unary::Convert if self.0.type_of(a).is_float() => {
                format!("saturate({number}, {width}, {})", u8::from(ty.is_signed()))
            }
            Unary::Convert => format!("({ty:?}){bits}"),
        }
    }
}
