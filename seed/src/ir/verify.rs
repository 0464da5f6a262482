//! Checks that a program is well formed, so that the later stages need not.

use super::*;

/// Only `verify` makes one.
pub struct Verified(Program);

impl std::ops::Deref for Verified {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.0
    }
}

pub fn verify(program: Program) -> Result<Verified, String> {
    for (symbol, function) in program.functions() {
        if let Some(index) = first_fault(&program, function) {
            let (name, pos) = (&program.symbols[symbol].0, function.code[index].pos);
            return Err(format!(
                "instruction {index} of `{name}`, from {pos}, is malformed"
            ));
        }
    }
    Ok(Verified(program))
}

fn ends_block(op: &Op) -> bool {
    matches!(
        op,
        Op::Jump(_) | Op::Branch(..) | Op::Return(_) | Op::Unreachable
    )
}

fn first_fault(program: &Program, function: &Function) -> Option<usize> {
    let code = &function.code;
    let mut placed = vec![0; function.labels];
    for instruction in code {
        if let Op::Label(label) = instruction.op {
            placed[label] += 1;
        }
    }
    (0..code.len()).find(|&index| {
        let starts_block = index == 0 || ends_block(&code[index - 1].op);
        let params = &function.signature.params;
        starts_block != matches!(code[index].op, Op::Label(_))
            || (1..=params.len()).contains(&index) != matches!(code[index].op, Op::Param)
            || (index + 1 == code.len() && !ends_block(&code[index].op))
            || !is_well_typed(program, function, &placed, index)
    })
}

fn is_well_typed(program: &Program, function: &Function, placed: &[u32], index: usize) -> bool {
    let Instruction { op, ty, .. } = &function.code[index];
    let of = |value: Value| {
        function.code[..index]
            .get(value)
            .and_then(|earlier| earlier.ty)
    };
    let pointer = Some(Scalar::Ptr);
    let reaches = |address: Address, size: u64| match address.0 {
        Base::Slot(slot) => address.1 + size <= function.slots[slot].0,
        Base::Value(value) => of(value) == pointer,
    };
    match *op {
        Op::Label(label) | Op::Jump(label) => placed[label] == 1,
        Op::Param => *ty == Some(function.signature.params[index - 1]),
        Op::Const(bits) => ty.is_some_and(|ty| ty.wrap(bits) == bits),
        Op::Global(symbol) => *ty == pointer && symbol < program.symbols.len(),
        Op::Address(address) => *ty == pointer && reaches(address, 0),
        Op::Load(address) => ty.is_some_and(|ty| reaches(address, ty.size())),
        Op::Store(address, value) => of(value).is_some_and(|ty| reaches(address, ty.size())),
        Op::Copy(to, from, size) => reaches(to, size) && reaches(from, size),
        Op::Binary(Arithmetic::Offset, _, a, b) => {
            (*ty, of(a), of(b)) == (pointer, pointer, Some(Scalar::I64))
        }
        Op::Binary(Arithmetic::Shl | Arithmetic::Shr, _, a, b) => {
            of(a) == *ty && of(b).is_some_and(|ty| !ty.is_float())
        }
        Op::Binary(_, _, a, b) => ty.is_some() && of(a) == *ty && of(b) == *ty,
        Op::Compare(_, a, b) => *ty == Some(Scalar::U8) && of(a).is_some() && of(a) == of(b),
        Op::Unary(op, a) => {
            ty.is_some() && of(a).is_some() && (op == Unary::Convert || of(a) == *ty)
        }
        Op::Bounds(a, b) => of(a) == Some(Scalar::I64) && of(b) == of(a),
        Op::Call(symbol, ref args) => match &program.symbols[symbol].1 {
            Definition::Import(signature) | Definition::Function(Function { signature, .. }) => {
                let params = signature.params.iter().map(|&param| Some(param));
                signature.result == *ty && args.iter().map(|&arg| of(arg)).eq(params)
            }
            Definition::Data { .. } => false,
        },
        Op::CallIndirect(target, ref args) => {
            of(target) == pointer && args.iter().all(|&arg| of(arg).is_some())
        }
        Op::Branch(test, yes, no) => {
            of(test) == Some(Scalar::U8) && placed[yes] == 1 && placed[no] == 1
        }
        Op::Return(value) => value.and_then(of) == function.signature.result,
        Op::Unreachable => true,
    }
}
