//! IR to the interpreter's steps, which need no look-ups as they run.
//!
//! An operand is a word of the frame plus a constant. One word always holds zero and another the
//! frame's address, so that constants and addresses take no steps of their own.

use super::*;
use std::iter::zip;

/// The words that start each frame. The parameters follow, then the other values, then the slots.
pub const ZERO: u32 = 0;
pub const FRAME: u32 = 1;
/// The step that made the call.
pub const CALLER: u32 = 2;
pub const PARAMS: u32 = 3;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Source(pub u32, pub u64);

const NOTHING: Source = Source(ZERO, 0);

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Kind {
    Load1,
    Load2,
    Load4,
    Load8,
    Store1,
    Store2,
    Store4,
    Store8,
    /// Copies `to` bytes from `b` to `a`.
    Copy,
    /// Puts `a` and `b` in two words from `to` on.
    Pass,
    /// Arithmetic on whole words, which is most of it.
    Add,
    Mul,
    And,
    CheckedAdd,
    Binary(Arithmetic, bool, Scalar),
    Compare(Comparison, Scalar),
    Unary(Unary, Scalar, Scalar),
    Bounds,
    /// Goes to step `to` unless `a` and `b`, as unsigned, are in an order that has its bit set.
    Unless(u8),
    Jump,
    /// Calls `a`, with `b` as the first argument.
    Call,
    /// Runs the import `a` on `b` parameters.
    Host,
    Return,
    Unreachable,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub kind: Kind,
    /// The word for the result, unless the kind says otherwise.
    pub to: u32,
    /// How many words the function's frame has.
    pub frame: u32,
    pub a: Source,
    pub b: Source,
}

#[derive(Default)]
pub struct Code {
    pub steps: Vec<Step>,
    /// For each step, its position if that is in the user's code.
    pub sites: Vec<Option<Pos>>,
    /// Each symbol's first step.
    pub entries: Vec<usize>,
}

struct Decoder<'a> {
    code: &'a mut Code,
    function: &'a Function,
    addresses: &'a [u64],
    words: Vec<u32>,
    slots: Vec<u64>,
    frame: u32,
}

pub fn decode(program: &Program, addresses: &[u64]) -> Code {
    let mut code = Code::default();
    for (symbol, (_, definition)) in program.iter().enumerate() {
        code.entries.push(code.steps.len());
        if let Definition::Function(function) = definition {
            Decoder::new(&mut code, function, addresses).body(symbol);
        }
        code.sites.resize(code.steps.len(), None);
    }
    code
}

impl<'a> Decoder<'a> {
    fn new(code: &'a mut Code, function: &'a Function, addresses: &'a [u64]) -> Self {
        let (mut words, mut next) = (vec![ZERO; function.code.len()], PARAMS);
        for &value in function.blocks.values().flatten() {
            let Instruction { op, ty, .. } = &function.code[value];
            if ty.is_some() && (!function.is_pure(value) || matches!(op, Op::Compare(..))) {
                (words[value], next) = (next, next + 1);
            }
        }
        let (slots, end) = function.place_slots(u64::from(next) * 8);
        let frame = (end / 8) as u32;
        Decoder {
            code,
            function,
            addresses,
            words,
            slots,
            frame,
        }
    }

    fn push(&mut self, kind: Kind, to: u32, a: Source, b: Source) {
        let frame = self.frame;
        self.code.steps.push(Step {
            kind,
            to,
            frame,
            a,
            b,
        });
    }

    fn body(&mut self, symbol: Symbol) {
        let (function, first, mut starts) = (self.function, self.code.steps.len(), Vec::new());
        if function.blocks.is_empty() {
            let [import, count] = [symbol, function.params.len()].map(|n| Source(ZERO, n as u64));
            self.push(Kind::Host, PARAMS, import, count);
            self.push(Kind::Return, 0, Source(PARAMS, 0), NOTHING);
        }
        for (position, block) in function.blocks.values().enumerate() {
            starts.push(self.code.steps.len() as u32);
            for &value in block.iter().filter(|&&value| !function.is_pure(value)) {
                self.instruction(value, position + 1);
                let site = (!function.library).then_some(function.code[value].pos);
                self.code.sites.resize(self.code.steps.len(), site);
            }
        }
        for step in &mut self.code.steps[first..] {
            if let Kind::Unless(_) | Kind::Jump = step.kind {
                step.to = starts[step.to as usize];
            }
        }
    }

    fn source(&mut self, value: Value) -> Source {
        match self.function.code[value].op {
            Op::Const(bits) => return Source(ZERO, bits),
            Op::Global(symbol) => return Source(ZERO, self.addresses[symbol]),
            Op::Address(address) => return self.address(address),
            Op::Unary(_, same) if self.function.is_pure(value) => return self.source(same),
            Op::Compare(op, a, b) => {
                let kind = Kind::Compare(op, self.function.type_of(a));
                let (a, b) = (self.source(a), self.source(b));
                self.push(kind, self.words[value], a, b);
            }
            _ => {}
        }
        Source(self.words[value], 0)
    }

    fn address(&mut self, Address(base, offset): Address) -> Source {
        let Source(word, start) = match base {
            Base::Slot(slot) => Source(FRAME, self.slots[slot]),
            Base::Value(value) => self.source(value),
        };
        Source(word, start.wrapping_add(offset))
    }

    fn instruction(&mut self, value: Value, next_block: usize) {
        use {Arithmetic::*, Kind::*};
        let (function, mut to) = (self.function, self.words[value]);
        let ty = function.code[value].ty.unwrap_or(Scalar::U64);
        let by_size = |kinds: [Kind; 4], ty: Scalar| kinds[ty.size().ilog2() as usize];
        let block = |label: Label| function.blocks.get_index_of(&label).expect("verified") as u32;
        let (kind, a, b) = match function.code[value].op {
            Op::Load(from) => {
                let from = self.address(from);
                self.push(by_size([Load1, Load2, Load4, Load8], ty), to, from, NOTHING);
                if !ty.is_signed() || ty.size() == 8 {
                    return;
                }
                (Unary(super::Unary::Convert, ty, ty), Source(to, 0), NOTHING)
            }
            Op::Store(at, value) => {
                let kind = by_size([Store1, Store2, Store4, Store8], function.type_of(value));
                (kind, self.address(at), self.source(value))
            }
            Op::Copy(at, from, size) => {
                to = size as u32;
                (Copy, self.address(at), self.address(from))
            }
            Op::Binary(op, checked, a, b) => {
                let kind = match (op, checked, ty) {
                    (Offset, ..) => Kind::Add,
                    (Arithmetic::And, ..) => Kind::And,
                    (Arithmetic::Mul, false, Scalar::I64 | Scalar::U64) => Kind::Mul,
                    (Arithmetic::Add, true, Scalar::I64) => CheckedAdd,
                    _ => Binary(op, checked, ty),
                };
                (kind, self.source(a), self.source(b))
            }
            Op::Unary(op, a) => (Unary(op, function.type_of(a), ty), self.source(a), NOTHING),
            Op::Bounds(a, b) => (Bounds, self.source(a), self.source(b)),
            Op::Call(symbol, ref args) => self.call(Source(ZERO, self.addresses[symbol]), args),
            Op::CallIndirect(target, ref args) => {
                let target = self.source(target);
                self.call(target, args)
            }
            Op::Jump(yes) | Op::Branch(_, yes, _) => {
                if let Op::Branch(test, _, no) = function.code[value].op {
                    self.unless(test, block(no));
                }
                to = block(yes);
                if to as usize == next_block {
                    return;
                }
                (Jump, NOTHING, NOTHING)
            }
            // With no value, the caller's word `ZERO` is given a zero.
            Op::Return(value) => (Return, value.map_or(NOTHING, |v| self.source(v)), NOTHING),
            Op::Unreachable => (Unreachable, NOTHING, NOTHING),
            _ => return,
        };
        self.push(kind, to, a, b);
    }

    fn call(&mut self, target: Source, args: &[Value]) -> (Kind, Source, Source) {
        let mut args: Vec<_> = args.iter().map(|&arg| self.source(arg)).collect();
        args.push(NOTHING);
        for (pair, to) in zip(args[1..].chunks_exact(2), (PARAMS + 1..).step_by(2)) {
            self.push(Kind::Pass, self.frame + to, pair[0], pair[1]);
        }
        (Kind::Call, target, args[0])
    }

    fn unless(&mut self, test: Value, block: u32) {
        let function = self.function;
        let (op, [a, b]) = match function.code[test].op {
            Op::Unary(_, same) if function.is_pure(test) => return self.unless(same, block),
            Op::Compare(op, a, b) if !function.type_of(a).is_float() => {
                // Adding the top bit makes signed numbers sort as unsigned ones do.
                let bias = u64::from(function.type_of(a).is_signed()) << 63;
                let biased = |Source(word, bits)| Source(word, bits ^ bias);
                (op, [a, b].map(|value| biased(self.source(value))))
            }
            _ => (Comparison::Ne, [self.source(test), NOTHING]),
        };
        self.push(Kind::Unless(op as u8), block, a, b);
    }
}
