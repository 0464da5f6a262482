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
    for (name, definition) in &program.symbols {
        if let Definition::Function(function) = definition
            && let Some(index) = first_fault(&program, function)
        {
            let pos = function.code[index].pos;
            return Err(format!("%{index} of `{name}`, from {pos}, is malformed"));
        }
    }
    Ok(Verified(program))
}

fn first_fault(program: &Program, function: &Function) -> Option<Value> {
    let (mut types, mut params) = (
        vec![None; function.code.len()],
        &function.signature.params[..],
    );
    for block in function.blocks.values() {
        for &index in block {
            let Instruction { op, ty, .. } = &function.code[index];
            let ends = matches!(
                op,
                Op::Jump(_) | Op::Branch(..) | Op::Return(_) | Op::Unreachable
            );
            let param = matches!(op, Op::Param).then_some(ty.as_ref());
            if ends != (Some(&index) == block.last())
                || param != params.split_off_first().map(Some)
                || !is_well_typed(program, function, &types, index)
            {
                return Some(index);
            }
            types[index] = *ty;
        }
    }
    None
}

/// `types` holds those of the values defined so far.
fn is_well_typed(
    program: &Program,
    function: &Function,
    types: &[Option<Scalar>],
    at: Value,
) -> bool {
    let Instruction { op, ty, .. } = &function.code[at];
    let of = |value: Value| types[value];
    let exists = |label: Label| label > 0 && function.blocks.contains_key(&label);
    let pointer = Some(Scalar::Ptr);
    let reaches = |address: Address, size: u64| match address.0 {
        Base::Slot(slot) => address.1 + size <= function.slots[slot].0,
        Base::Value(value) => of(value) == pointer,
    };
    match *op {
        Op::Jump(label) => exists(label),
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
            Definition::Data(..) => false,
        },
        Op::CallIndirect(target, ref args) => {
            of(target) == pointer && args.iter().all(|&arg| of(arg).is_some())
        }
        Op::Branch(test, yes, no) => of(test) == Some(Scalar::U8) && exists(yes) && exists(no),
        Op::Return(value) => value.and_then(of) == function.signature.result,
        Op::Param | Op::Unreachable => true,
    }
}
