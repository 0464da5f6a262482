//! The IR, as much of it as the seed writes. `docs/ir.md` describes it.

pub mod arithmetic;
pub mod c;
mod decode;
mod host;
pub mod interpret;
pub mod print;
pub mod tidy;
pub mod verify;

use crate::source::Pos;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
    Ptr,
}

impl Scalar {
    pub fn size(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            _ => 8,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Every value is held in 64 bits, extended according to its sign.
    pub fn wrap(self, bits: u64) -> u64 {
        let unused = 64 - self.size() * 8;
        match self.is_signed() {
            true => ((bits << unused) as i64 >> unused) as u64,
            false => bits << unused >> unused,
        }
    }

    pub fn exact(self, bits: u64) -> i128 {
        match self.is_signed() {
            true => (bits as i64).into(),
            false => bits.into(),
        }
    }

    pub fn range(self) -> (i128, i128) {
        let limit = 1 << (self.size() * 8 - u64::from(self.is_signed()));
        (if self.is_signed() { -limit } else { 0 }, limit - 1)
    }
}

/// The index of the instruction that gives the value.
pub type Value = usize;
pub type Label = usize;
/// An index into the program.
pub type Symbol = usize;

#[derive(Clone, Copy)]
pub enum Base {
    Slot(usize),
    Value(Value),
}

#[derive(Clone, Copy)]
pub struct Address(pub Base, pub u64);

impl Address {
    pub fn at(pointer: Value) -> Address {
        Address(Base::Value(pointer), 0)
    }

    pub fn plus(self, offset: u64) -> Address {
        Address(self.0, self.1 + offset)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    MulHigh,
    Offset,
}

impl Arithmetic {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "", "+"][self as usize]
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }
}

/// Bits 0, 1 and 2 say whether it holds for less, equal and greater.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Lt = 1,
    Eq,
    Le,
    Gt,
    Ne,
    Ge,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Neg,
    Sqrt,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    ByteSwap,
    Convert,
}

/// The first argument of the program's trap function.
#[derive(Clone, Copy, Debug)]
pub enum Trap {
    Overflow,
    DivideByZero,
    Shift,
    Bounds,
}

#[derive(Clone)]
pub enum Op {
    Param,
    Const(u64),
    Global(Symbol),
    Address(Address),
    Load(Address),
    Store(Address, Value),
    Copy(Address, Address, u64),
    /// With `true`, the operation traps where it would wrap or is undefined in mathematics.
    Binary(Arithmetic, bool, Value, Value),
    Compare(Comparison, Value, Value),
    Unary(Unary, Value),
    Bounds(Value, Value),
    Call(Symbol, Vec<Value>),
    CallIndirect(Value, Vec<Value>),
    Jump(Label),
    Branch(Value, Label, Label),
    Return(Option<Value>),
    Unreachable,
}

impl Op {
    pub fn targets(&mut self) -> Vec<&mut Label> {
        match self {
            Op::Jump(label) => vec![label],
            Op::Branch(_, yes, no) => vec![yes, no],
            _ => Vec::new(),
        }
    }
}

pub struct Instruction {
    pub op: Op,
    pub ty: Option<Scalar>,
    pub pos: Pos,
}

/// One with no blocks is a host import.
#[derive(Default)]
pub struct Function {
    pub params: Vec<Scalar>,
    pub result: Option<Scalar>,
    /// Part of `std`, so a panic inside it names its caller.
    pub library: bool,
    /// The size and alignment of each stack slot.
    pub slots: Vec<(u64, u64)>,
    /// Only those that a block lists are part of the function.
    pub code: Vec<Instruction>,
    /// The instructions of each block, in the order of the text.
    pub blocks: indexmap::IndexMap<Label, Vec<Value>>,
}

impl Function {
    pub fn type_of(&self, value: Value) -> Scalar {
        self.code[value].ty.expect("verified")
    }

    /// Whether a value is so cheap that it is best worked out wherever it is used.
    pub fn is_pure(&self, value: Value) -> bool {
        match self.code[value].op {
            Op::Unary(Unary::Convert, from) => {
                let (from, to) = (self.type_of(from), self.type_of(value));
                from == to || (to.size() == 8 && !from.is_float() && !to.is_float())
            }
            Op::Const(_) | Op::Global(_) | Op::Address(_) | Op::Compare(..) => true,
            _ => false,
        }
    }

    /// The offset of each slot, in whole words from `end` on, and the new end.
    pub fn place_slots(&self, mut end: u64) -> (Vec<u64>, u64) {
        let mut place = |size: u64| (end, end += size.next_multiple_of(8)).0;
        (self.slots.iter().map(|slot| place(slot.0)).collect(), end)
    }
}

pub enum Definition {
    Function(Function),
    /// Bytes aligned to eight, the offsets that take a symbol's address, and whether it is mutable.
    Data(Vec<u8>, Vec<(u64, Symbol)>, bool),
}

/// The name and the definition of each symbol.
pub type Program = Vec<(String, Definition)>;
pub const ENTRY: Symbol = 0;
pub const TRAP: Symbol = 1;

const SHIM: &str = include_str!("shim.c");

/// Whether the shim binds a host import, as the interpreter then does too.
pub fn is_import(name: &str) -> bool {
    SHIM.contains(&format!(" host_{name}("))
}

pub fn joined<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

/// Escapes any byte that could end the literal or form one of C's trigraphs.
fn quoted(bytes: &[u8], escape: fn(u8) -> String) -> String {
    let show = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).into(),
        _ => escape(byte),
    };
    format!("\"{}\"", bytes.iter().map(show).collect::<String>())
}
