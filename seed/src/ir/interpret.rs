//! Runs IR directly. The program's memory is the interpreter's own, as it would be if compiled.

use super::host::Host;
use super::verify::Verified;
use super::*;
use crate::source::{Pos, stop};
use std::ffi::OsString;

const STACK_WORDS: usize = 32 << 20;

/// Where a function's labels are, and where its slots lie in a frame, after its values.
#[derive(Clone, Default)]
struct Frame {
    labels: Vec<usize>,
    slots: Vec<u64>,
    words: usize,
}

struct Machine<'a> {
    program: &'a Program,
    frames: &'a [Frame],
    /// The address of each datum; a function's address is its symbol plus one.
    addresses: Vec<u64>,
    stack_end: *mut u64,
    host: Host,
}

fn plan(function: &Function) -> Frame {
    let mut frame = Frame {
        labels: vec![0; function.labels],
        slots: Vec::new(),
        words: function.code.len(),
    };
    for (index, instruction) in function.code.iter().enumerate() {
        if let Op::Label(label) = instruction.op {
            frame.labels[label] = index;
        }
    }
    for (size, _) in &function.slots {
        frame.slots.push(frame.words as u64 * 8);
        frame.words += size.div_ceil(8) as usize;
    }
    frame
}

pub fn run(program: &Verified, arguments: Vec<OsString>) {
    let mut frames = vec![Frame::default(); program.symbols.len()];
    for (symbol, function) in program.functions() {
        frames[symbol] = plan(function);
    }
    let place = |(symbol, (_, definition)): (usize, &(String, Definition))| match definition {
        Definition::Data { bytes, .. } => {
            vec![0u64; bytes.len() / 8 + 1].leak().as_mut_ptr() as u64
        }
        _ => symbol as u64 + 1,
    };
    let addresses: Vec<u64> = program.symbols.iter().enumerate().map(place).collect();
    let stack = vec![0; STACK_WORDS].leak().as_mut_ptr_range();
    let host = Host {
        arguments,
        started: std::time::Instant::now(),
        site: Pos::default(),
    };
    // SAFETY: data fits the blocks just made for it. Beyond that, the program is trusted as its C would be.
    unsafe {
        for (&address, (_, definition)) in addresses.iter().zip(&program.symbols) {
            if let Definition::Data { bytes, links, .. } = definition {
                (address as *mut u8).copy_from(bytes.as_ptr(), bytes.len());
                for &(offset, target) in links {
                    ((address + offset) as *mut u64).write(addresses[target]);
                }
            }
        }
        let mut machine = Machine {
            program,
            frames: &frames,
            addresses,
            stack_end: stack.end,
            host,
        };
        machine.call(program.entry, stack.start, 0);
    }
}

impl Machine<'_> {
    unsafe fn trap(&mut self, frame: *mut u64, kind: Trap, a: u64, b: u64) -> u64 {
        unsafe {
            frame.cast::<[u64; 4]>().write([0, kind as u64, a, b]);
            self.call(self.program.trap, frame, 3)
        }
    }

    /// Calls a symbol whose `count` arguments already lie where its parameters' values go.
    unsafe fn call(&mut self, symbol: Symbol, values: *mut u64, count: usize) -> u64 {
        match &self.program.symbols[symbol] {
            (_, Definition::Function(function)) => {
                let caller = self.host.site;
                let result = unsafe { self.execute(function, &self.frames[symbol], values) };
                self.host.site = caller;
                result
            }
            (name, _) => unsafe {
                self.host
                    .call(name, std::slice::from_raw_parts(values.add(1), count))
            },
        }
    }

    unsafe fn execute(&mut self, function: &Function, frame: &Frame, values: *mut u64) -> u64 {
        let next = values.wrapping_add(frame.words);
        if next.wrapping_add(4096) > self.stack_end {
            stop("the interpreted program overflowed its stack");
        }
        let get = |value: Value| unsafe { *values.add(value) };
        let locate = |Address(base, offset): Address| match base {
            Base::Slot(slot) => (values as u64 + frame.slots[slot] + offset) as *mut u8,
            Base::Value(value) => get(value).wrapping_add(offset) as *mut u8,
        };
        let mut index = function.signature.params.len();
        loop {
            index += 1;
            let Instruction { op, ty, pos } = &function.code[index];
            let ty = ty.unwrap_or(Scalar::U64);
            if !function.library {
                self.host.site = *pos;
            }
            let mut call = |symbol: Symbol, args: &[Value]| unsafe {
                for (position, &arg) in args.iter().enumerate() {
                    *next.add(position + 1) = get(arg);
                }
                self.call(symbol, next, args.len())
            };
            let result = match *op {
                Op::Label(_) | Op::Param => continue,
                Op::Const(bits) => bits,
                Op::Global(symbol) => self.addresses[symbol],
                Op::Address(address) => locate(address) as u64,
                Op::Load(from) => ty.wrap(unsafe { load(locate(from), ty) }),
                Op::Store(to, value) => {
                    unsafe { store(locate(to), function.type_of(value), get(value)) };
                    continue;
                }
                Op::Copy(to, from, size) => {
                    unsafe { locate(to).copy_from(locate(from), size as usize) };
                    continue;
                }
                Op::Binary(op, checked, a, b) => {
                    arithmetic::binary(op, checked, ty, get(a), get(b))
                        .unwrap_or_else(|kind| unsafe { self.trap(next, kind, 0, 0) })
                }
                Op::Compare(op, a, b) => {
                    arithmetic::compare(op, function.type_of(a), get(a), get(b)).into()
                }
                Op::Unary(op, a) => arithmetic::unary(op, function.type_of(a), ty, get(a)),
                Op::Bounds(a, b) if get(a) < get(b) => continue,
                Op::Bounds(a, b) => unsafe { self.trap(next, Trap::Bounds, get(a), get(b)) },
                Op::Call(symbol, ref args) => call(symbol, args),
                Op::CallIndirect(target, ref args) => call(get(target) as usize - 1, args),
                Op::Jump(label) => {
                    index = frame.labels[label];
                    continue;
                }
                Op::Branch(test, yes, no) => {
                    index = frame.labels[if get(test) != 0 { yes } else { no }];
                    continue;
                }
                Op::Return(value) => return value.map_or(0, get),
                Op::Unreachable => unreachable!("the program reached `unreachable` at {pos}"),
            };
            unsafe { *values.add(index) = result };
        }
    }
}

unsafe fn load(from: *const u8, ty: Scalar) -> u64 {
    match ty.size() {
        1 => unsafe { from.read().into() },
        2 => unsafe { from.cast::<u16>().read_unaligned().into() },
        4 => unsafe { from.cast::<u32>().read_unaligned().into() },
        _ => unsafe { from.cast::<u64>().read_unaligned() },
    }
}

unsafe fn store(to: *mut u8, ty: Scalar, bits: u64) {
    match ty.size() {
        1 => unsafe { to.write(bits as u8) },
        2 => unsafe { to.cast::<u16>().write_unaligned(bits as u16) },
        4 => unsafe { to.cast::<u32>().write_unaligned(bits as u32) },
        _ => unsafe { to.cast::<u64>().write_unaligned(bits) },
    }
}
