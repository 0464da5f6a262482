//! The IR, as much of it as the seed writes. `docs/ir.md` describes it.

pub mod arithmetic;
pub mod c;
pub mod host;
pub mod interpret;
pub mod print;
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
        if self.is_signed() {
            ((bits << unused) as i64 >> unused) as u64
        } else {
            bits << unused >> unused
        }
    }

    pub fn exact(self, bits: u64) -> i128 {
        if self.is_signed() {
            (bits as i64).into()
        } else {
            bits.into()
        }
    }

    pub fn range(self) -> (i128, i128) {
        let bits = self.size() * 8;
        if self.is_signed() {
            (-1 << (bits - 1), (1 << (bits - 1)) - 1)
        } else {
            (0, (1 << bits) - 1)
        }
    }
}

/// The index of the instruction that gives the value.
pub type Value = usize;
pub type Label = usize;
/// An index into `Program::symbols`.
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Neg,
    Sqrt,
    LeadingZeros,
    TrailingZeros,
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

pub enum Op {
    Label(Label),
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

pub struct Instruction {
    pub op: Op,
    pub ty: Option<Scalar>,
    pub pos: Pos,
}

#[derive(Default)]
pub struct Signature {
    pub params: Vec<Scalar>,
    pub result: Option<Scalar>,
}

#[derive(Default)]
pub struct Function {
    pub signature: Signature,
    /// Part of `std`, so a panic inside it names its caller.
    pub library: bool,
    /// The size and alignment of each stack slot.
    pub slots: Vec<(u64, u64)>,
    pub labels: usize,
    pub code: Vec<Instruction>,
}

impl Function {
    pub fn type_of(&self, value: Value) -> Scalar {
        self.code[value].ty.expect("verified")
    }
}

pub enum Definition {
    Import(Signature),
    Function(Function),
    /// Aligned to eight bytes; each link writes a symbol's address at an offset.
    Data {
        bytes: Vec<u8>,
        links: Vec<(u64, Symbol)>,
        mutable: bool,
    },
}

pub struct Program {
    pub symbols: Vec<(String, Definition)>,
    pub entry: Symbol,
    pub trap: Symbol,
}

impl Program {
    pub fn functions(&self) -> impl Iterator<Item = (Symbol, &Function)> {
        self.symbols
            .iter()
            .enumerate()
            .filter_map(|(symbol, (_, definition))| match definition {
                Definition::Function(function) => Some((symbol, function)),
                _ => None,
            })
    }
}
