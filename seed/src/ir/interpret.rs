//! Runs decoded IR. The program's memory is the interpreter's own, as it would be if compiled.

use super::decode::*;
use super::*;
use crate::source::stop;
use std::ffi::OsString;

const STACK_WORDS: usize = 32 << 20;

pub fn run(program: &Program, arguments: Vec<OsString>) {
    // A function's address is its symbol plus one.
    let place = |(symbol, (_, definition)): (u64, &(String, Definition))| match definition {
        Definition::Data(bytes, ..) => vec![0u64; bytes.len() / 8 + 1].leak().as_mut_ptr() as u64,
        _ => symbol + 1,
    };
    let addresses: Vec<u64> = (0..).zip(program).map(place).collect();
    // SAFETY: data fits the blocks just made for it. Beyond that, the program is trusted as its C is.
    unsafe {
        for (&address, (_, definition)) in addresses.iter().zip(program) {
            if let Definition::Data(bytes, links, _) = definition {
                (address as *mut u8).copy_from(bytes.as_ptr(), bytes.len());
                for &(offset, target) in links {
                    *((address + offset) as *mut u64) = addresses[target];
                }
            }
        }
        execute(program, &decode(program, &addresses), &arguments);
    }
}

/// The innermost call that the user's code made.
unsafe fn site(code: &Code, mut frame: *mut u64) -> String {
    while let Some(call) = unsafe { (*frame.add(CALLER as usize) as *const Step).as_ref() } {
        let index = unsafe { (&raw const *call).offset_from_unsigned(code.steps.as_ptr()) };
        if let Some(pos) = code.sites[index] {
            return pos.to_string();
        }
        frame = frame.wrapping_sub(call.frame as usize);
    }
    String::new()
}

#[expect(unsafe_op_in_unsafe_fn, reason = "most steps touch memory")]
unsafe fn execute(program: &Program, code: &Code, arguments: &[OsString]) {
    let (first, entries) = (code.steps.as_ptr(), code.entries.as_ptr());
    let largest = code.steps.iter().map(|step| step.frame).max();
    let stack = vec![0u64; STACK_WORDS + 2 * largest.unwrap_or(0) as usize + 4096].leak();
    let (mut frame, mut next) = (stack.as_mut_ptr(), first.add(code.entries[ENTRY]));
    let limit = frame.add(STACK_WORDS);
    *frame.add(FRAME as usize) = frame as u64;
    loop {
        let step = &*next;
        next = next.add(1);
        let read = |Source(word, bits)| (*frame.add(word as usize)).wrapping_add(bits);
        let (a, b, to) = (read(step.a), read(step.b), step.to as usize);
        macro_rules! call {
            ($symbol:expr, $args:expr) => {{
                frame = frame.add(step.frame as usize);
                if frame > limit {
                    stop("the interpreted program overflowed its stack");
                }
                *frame.cast() = [0, frame as u64, &raw const *step as u64];
                *frame.add(PARAMS as usize).cast() = $args;
                next = first.add(*entries.add($symbol));
            }};
        }
        match step.kind {
            Kind::Load1 => *frame.add(to) = (a as *const u8).read().into(),
            Kind::Load2 => *frame.add(to) = (a as *const u16).read_unaligned().into(),
            Kind::Load4 => *frame.add(to) = (a as *const u32).read_unaligned().into(),
            Kind::Load8 => *frame.add(to) = (a as *const u64).read_unaligned(),
            Kind::Store1 => (a as *mut u8).write(b as u8),
            Kind::Store2 => (a as *mut u16).write_unaligned(b as u16),
            Kind::Store4 => (a as *mut u32).write_unaligned(b as u32),
            Kind::Store8 => (a as *mut u64).write_unaligned(b),
            Kind::Copy => (a as *mut u8).copy_from(b as *const u8, to),
            Kind::Pass => *frame.add(to).cast() = [a, b],
            Kind::Add => *frame.add(to) = a.wrapping_add(b),
            Kind::Mul => *frame.add(to) = a.wrapping_mul(b),
            Kind::And => *frame.add(to) = a & b,
            Kind::CheckedAdd => match (a as i64).checked_add(b as i64) {
                Some(sum) => *frame.add(to) = sum as u64,
                None => call!(TRAP, [Trap::Overflow as u64, 0, 0]),
            },
            Kind::Binary(op, checked, ty) => match arithmetic::binary(op, checked, ty, a, b) {
                Ok(bits) => *frame.add(to) = bits,
                Err(kind) => call!(TRAP, [kind as u64, 0, 0]),
            },
            Kind::Compare(op, ty) => *frame.add(to) = arithmetic::compare(op, ty, a, b).into(),
            Kind::Unary(op, from, ty) => *frame.add(to) = arithmetic::unary(op, from, ty, a),
            Kind::Bounds if a < b => {}
            Kind::Bounds => call!(TRAP, [Trap::Bounds as u64, a, b]),
            Kind::Unless(orders) if arithmetic::allows(orders, a.cmp(&b)) => {}
            Kind::Unless(_) | Kind::Jump => next = first.add(to),
            Kind::Call => call!(a as usize - 1, [b]),
            Kind::Host => {
                let args = std::slice::from_raw_parts(frame.add(to), b as usize);
                let import = &program[a as usize].0["host.".len()..];
                let result = host::call(import, args, (arguments, &move || site(code, frame)));
                let negated = |error: std::io::Error| -error.raw_os_error().unwrap_or(5) as u64;
                *frame.add(to) = result.unwrap_or_else(negated);
            }
            Kind::Return => {
                let call = *frame.add(CALLER as usize) as *const Step;
                (frame, next) = (frame.sub((*call).frame as usize), call.add(1));
                *frame.add((*call).to as usize) = a;
            }
            Kind::Unreachable => unreachable!("the program reached `unreachable`"),
        }
    }
}
