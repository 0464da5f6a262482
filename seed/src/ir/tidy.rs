//! Puts what lowering wrote in the form that the IR asks for: only loops jump backward.
//!
//! On the way it leaves out what lowering writes by rote: dead blocks, jumps to jumps, and slots
//! that merely name a value.

use super::*;

pub fn tidy(function: &mut Function) {
    let (mut entries, mut postorder) = (vec![0; function.blocks.len()], Vec::new());
    visit(function, 0, &mut entries, &mut postorder);
    let written = std::mem::take(&mut function.blocks);
    for label in postorder.into_iter().rev() {
        if let Some((_, previous)) = function.blocks.last_mut()
            && entries[label] == 1
            && matches!(function.code[previous[previous.len() - 1]].op, Op::Jump(to) if to == label)
        {
            previous.pop();
            previous.extend(&written[label]);
        } else {
            function.blocks.insert(label, written[label].clone());
        }
    }
    forward_slots(function);
    function.code.shrink_to_fit();
}

fn visit(function: &mut Function, label: Label, entries: &mut [u32], out: &mut Vec<Label>) {
    entries[label] += 1;
    if entries[label] > 1 {
        return;
    }
    let last = *function.blocks[label].last().expect("a block ends");
    let mut op = function.code[last].op.clone();
    for target in op.targets().into_iter().rev() {
        // The bound ends the search in an empty loop.
        for _ in 0..16 {
            if let Op::Jump(next) = function.code[function.blocks[*target][0]].op {
                *target = next;
            }
        }
        visit(function, *target, entries, out);
    }
    function.code[last].op = op;
    out.push(label);
}

/// A slot that is stored to once, and otherwise only loaded, holds that value at every load,
/// since no program reads what it has not written.
fn forward_slots(function: &mut Function) {
    let mut first = vec![None; function.slots.len()];
    let mut is_needed = vec![false; function.slots.len()];
    for &index in function.blocks.values().flatten() {
        let Instruction { op, ty, .. } = &function.code[index];
        let touched = match *op {
            Op::Store(Address(Base::Slot(slot), 0), value) if first[slot].is_none() => {
                first[slot] = Some(value);
                continue;
            }
            Op::Load(Address(Base::Slot(slot), 0))
                if first[slot].is_some_and(|value| function.code[value].ty == *ty) =>
            {
                continue;
            }
            Op::Address(at) | Op::Load(at) | Op::Store(at, _) => [at, at],
            Op::Copy(to, from, _) => [to, from],
            _ => continue,
        };
        for Address(base, _) in touched {
            if let Base::Slot(slot) = base {
                (is_needed[slot], first[slot]) = (true, None);
            }
        }
    }
    let stays = |op: &mut Op| match *op {
        Op::Load(Address(Base::Slot(slot), _)) if !is_needed[slot] => {
            *op = Op::Unary(Unary::Convert, first[slot].expect("stored before"));
            true
        }
        Op::Store(Address(Base::Slot(slot), _), _) => is_needed[slot],
        _ => true,
    };
    for block in function.blocks.values_mut() {
        block.retain(|&index| stays(&mut function.code[index].op));
    }
    for (slot, is_needed) in function.slots.iter_mut().zip(is_needed) {
        slot.0 *= u64::from(is_needed);
    }
}
