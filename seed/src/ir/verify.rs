//! Checks that a program is well formed, so that the later stages need not.

use super::*;

/// The type of each value that has been defined so far.
type Types = [Option<Scalar>];

pub fn verify(program: Program) -> Program {
    for (name, definition) in &program {
        let Definition::Function(function) = definition else {
            continue;
        };
        let (mut types, mut params) = (vec![None; function.code.len()], function.params.iter());
        for block in function.blocks.values() {
            for &index in block {
                let Instruction { op, ty, pos } = &function.code[index];
                let ends = matches!(
                    op,
                    Op::Jump(_) | Op::Branch(..) | Op::Return(_) | Op::Unreachable
                );
                let is_sound = ends == (Some(&index) == block.last())
                    && matches!(op, Op::Param).then_some(ty.as_ref()) == params.next().map(Some)
                    && is_well_typed(&program, function, &types, index);
                assert!(is_sound, "bad IR: %{index} of `{name}`, from {pos}");
                types[index] = *ty;
            }
        }
    }
    program
}

fn is_well_typed(program: &Program, function: &Function, types: &Types, at: Value) -> bool {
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
        Op::Global(symbol) => *ty == pointer && symbol < program.len(),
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
        Op::Call(symbol, ref args) => match &program[symbol].1 {
            Definition::Function(callee) => {
                let params = callee.params.iter().map(|&param| Some(param));
                callee.result == *ty && args.iter().map(|&arg| of(arg)).eq(params)
            }
            Definition::Data(..) => false,
        },
        Op::CallIndirect(target, ref args) => {
            of(target) == pointer && args.iter().all(|&arg| of(arg).is_some())
        }
        Op::Branch(test, yes, no) => of(test) == Some(Scalar::U8) && exists(yes) && exists(no),
        Op::Return(value) => value.and_then(of) == function.result,
        Op::Param | Op::Unreachable => true,
    }
}
