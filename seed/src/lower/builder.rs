//! The state of one function being lowered, and its plainest instructions.
//!
//! A value that is not a scalar lives in memory and is passed by pointer. A function gives such a
//! result through one more pointer, after its parameters.

use super::Output;
use super::closures::Captures;
use super::control::Target;
use super::drops::{Deferred, Owner};
use super::places::Place;
use crate::check::World;
use crate::check::layout::{Tag, scalar};
use crate::check::types::*;
use crate::ir::{
    self, Address, Arithmetic, Base, Comparison, Definition, Label, Op, Scalar, Value,
};
use crate::source::{Pos, fail};
use crate::syntax::ast::{Expr, Name};

/// A value that nothing else owns.
#[derive(Clone, Copy)]
pub struct Operand {
    pub ty: Ty,
    pub at: Location,
}

#[derive(Clone, Copy)]
pub enum Location {
    Value(Value),
    Memory(Address),
}

pub struct Body<'a> {
    pub output: &'a mut Output,
    pub world: &'static World,
    pub env: Env,
    pub pos: Pos,
    pub function: ir::Function,
    /// The name, mutability and place of each.
    pub variables: Vec<(Name, bool, Place)>,
    pub owners: Vec<Owner>,
    /// For each open scope, the owners that it drops.
    pub scopes: Vec<Vec<usize>>,
    /// The operands of unfinished expressions: each one's scope, and its place if it needs dropping.
    pub operands: Vec<(usize, Option<Place>)>,
    /// Where `return`, `break` and the arms of a choice go; the first is the function's exit.
    pub targets: Vec<Target>,
    pub deferred: Vec<Deferred>,
    /// For each `?`: where it goes, and the variant and error to return.
    pub failures: Vec<(Label, usize, Option<Operand>)>,
    pub captures: Captures,
    /// Borrowed expressions whose temporaries last as long as a `let`, with that scope.
    pub extended: Vec<(Expr, usize)>,
    /// Whether temporaries are static.
    pub in_constant: bool,
    /// The block being written.
    pub block: Label,
    /// Whether control can reach each block.
    reached: Vec<bool>,
}

/// Takes the parameters, and sets up what only the rest of the function reveals, so it ends last.
const PROLOGUE: Label = 0;
/// The label made just after that of the function's exit.
const FIRST_BLOCK: Label = 2;
/// Where every value of no size lies.
const NOWHERE: Address = Address(Base::Slot(0), 0);

impl Operand {
    pub fn value(ty: Ty, value: Value) -> Operand {
        let at = Location::Value(value);
        Operand { ty, at }
    }

    pub fn memory(ty: Ty, address: Address) -> Operand {
        let at = Location::Memory(address);
        Operand { ty, at }
    }
}

pub fn is_empty(ty: Ty) -> bool {
    ty == UNIT || ty == NEVER
}

impl<'a> Body<'a> {
    pub fn new(output: &'a mut Output, env: Env, pos: Pos, result: Ty) -> Self {
        let world = output.world;

        let mut body = Body {
            output,
            world,
            env,
            pos,
            function: ir::Function::default(),
            variables: Vec::new(),
            owners: Vec::new(),
            scopes: vec![Vec::new()],
            operands: Vec::new(),
            targets: Vec::new(),
            deferred: Vec::new(),
            failures: Vec::new(),
            captures: Captures::default(),
            extended: Vec::new(),
            in_constant: false,
            block: PROLOGUE,
            reached: vec![true],
        };
        body.function.library = world.in_std(pos);
        body.function.blocks.insert(PROLOGUE, Vec::new());
        body.slot(UNIT);
        body.open_target(None, result);
        body
    }

    /// Declares the parameters, and starts the block that follows the prologue.
    pub fn start(&mut self, params: &[Ty]) -> Vec<Operand> {
        let mut receive = |&ty: &Ty| match scalar(ty) {
            Some(scalar) => Operand::value(ty, self.param(scalar)),
            None => Operand::memory(ty, Address::at(self.param(Scalar::Ptr))),
        };
        let args = params.iter().map(&mut receive).collect();
        self.block = self.label();
        self.reached[self.block] = true;
        args
    }

    fn param(&mut self, ty: Scalar) -> Value {
        let block = std::mem::replace(&mut self.block, PROLOGUE);
        self.function.signature.params.push(ty);
        let value = self.emit(ty, Op::Param);
        self.block = block;
        value
    }

    pub fn finish(mut self) -> Definition {
        self.write_failures();
        let result = self.close_target();
        self.drop_consumed_captures();
        let mut returned = None;
        if let Location::Value(value) = result.at {
            (self.function.signature.result, returned) = (scalar(result.ty), Some(value));
        } else if !is_empty(result.ty) {
            let pointer = self.param(Scalar::Ptr);
            self.store(Address::at(pointer), result);
        }
        self.effect(Op::Return(returned));
        self.write_deferred_drops();
        self.block = PROLOGUE;
        self.clear_owners();
        self.locate_captures();
        self.effect(Op::Jump(FIRST_BLOCK));
        ir::tidy::tidy(&mut self.function);
        Definition::Function(self.function)
    }

    pub fn fail(&self, message: impl std::fmt::Display) -> ! {
        fail(self.pos, message)
    }

    fn push(&mut self, ty: Option<Scalar>, op: Op) -> Value {
        let (value, pos) = (self.function.code.len(), self.pos);
        self.function.code.push(ir::Instruction { op, ty, pos });
        self.function.blocks[self.block].push(value);
        value
    }

    pub fn effect(&mut self, op: Op) {
        self.push(None, op);
    }

    pub fn emit(&mut self, ty: Scalar, op: Op) -> Value {
        self.push(Some(ty), op)
    }

    pub fn address(&mut self, address: Address) -> Value {
        self.emit(Scalar::Ptr, Op::Address(address))
    }

    pub fn global(&mut self, symbol: ir::Symbol) -> Value {
        self.emit(Scalar::Ptr, Op::Global(symbol))
    }

    pub fn constant(&mut self, ty: Scalar, bits: u64) -> Value {
        self.emit(ty, Op::Const(ty.wrap(bits)))
    }

    pub fn number(&mut self, ty: Ty, bits: u64) -> Operand {
        self.compute(ty, Op::Const(bits))
    }

    pub fn compute(&mut self, ty: Ty, op: Op) -> Operand {
        let scalar = scalar(ty).unwrap_or_else(|| self.fail(format!("`{ty}` is not a number")));
        Operand::value(ty, self.emit(scalar, op))
    }

    pub fn unchecked(&mut self, op: Arithmetic, a: Value, bits: u64) -> Value {
        let ty = self.function.type_of(a);
        let b = self.constant(ty, bits);
        self.emit(ty, Op::Binary(op, false, a, b))
    }

    pub fn label(&mut self) -> Label {
        self.reached.push(false);
        self.function
            .blocks
            .insert(self.reached.len() - 1, Vec::new());
        self.reached.len() - 1
    }

    pub fn is_reachable(&self) -> bool {
        self.reached[self.block]
    }

    pub fn mark_reached(&mut self, label: Label) {
        self.reached[label] |= self.is_reachable();
    }

    /// Ends the block, and goes on at `next`.
    pub fn jump(&mut self, to: Label, next: Label) {
        self.mark_reached(to);
        self.effect(Op::Jump(to));
        self.block = next;
    }

    /// Ends the block. What follows is checked, though nothing reaches it.
    pub fn diverge(&mut self, to: Option<Label>) -> Operand {
        let next = self.label();
        to.inspect(|&to| self.mark_reached(to));
        self.effect(to.map_or(Op::Unreachable, Op::Jump));
        self.block = next;
        self.undefined(NEVER)
    }

    pub fn require(&mut self, test: Value, otherwise: Label) {
        let next = self.label();
        self.mark_reached(next);
        self.mark_reached(otherwise);
        self.effect(Op::Branch(test, next, otherwise));
        self.block = next;
    }

    pub fn require_constant(&mut self, value: Value, op: Comparison, bits: u64, otherwise: Label) {
        let other = self.constant(self.function.type_of(value), bits);
        let test = self.emit(Scalar::U8, Op::Compare(op, value, other));
        self.require(test, otherwise);
    }

    pub fn slot(&mut self, ty: Ty) -> Address {
        if !ty.is_known() || ty.is_unsized() {
            self.fail(format!("`{ty}` is not a known, sized type"));
        }
        let layout = self.world.layout(ty);
        self.function.slots.push((layout.size, layout.align));
        Address(Base::Slot(self.function.slots.len() - 1), 0)
    }

    pub fn undefined(&mut self, ty: Ty) -> Operand {
        match scalar(ty) {
            Some(_) => self.number(ty, 0),
            None if is_empty(ty) => Operand::memory(ty, NOWHERE),
            None => Operand::memory(ty, self.slot(ty)),
        }
    }

    pub fn load(&mut self, from: Address, ty: Ty) -> Operand {
        if scalar(ty).is_some() {
            return self.compute(ty, Op::Load(from));
        }
        let copy = self.undefined(ty);
        let to = self.spill(copy);
        self.store(to, Operand::memory(ty, from));
        copy
    }

    pub fn store(&mut self, to: Address, value: Operand) {
        match (value.at, self.world.layout(value.ty).size) {
            (Location::Value(value), _) => self.effect(Op::Store(to, value)),
            (_, 0) => {}
            (Location::Memory(from), size) => self.effect(Op::Copy(to, from, size)),
        }
    }

    pub fn spill(&mut self, value: Operand) -> Address {
        if let Location::Memory(address) = value.at {
            return address;
        }
        let slot = self.slot(value.ty);
        self.store(slot, value);
        slot
    }

    /// A scalar itself, or the address of anything else.
    pub fn value(&mut self, operand: Operand) -> Value {
        match operand.at {
            Location::Value(value) => value,
            Location::Memory(address) => self.address(address),
        }
    }

    pub fn aggregate(&mut self, ty: Ty, variant: usize, fields: &[Operand]) -> Operand {
        let (result, layout) = (self.undefined(ty), self.world.layout(ty));
        let address = self.spill(result);
        let tag = match layout.tag {
            Tag::Leading(scalar) => Some((0, self.constant(scalar, layout.discriminants[variant]))),
            Tag::Null(offset, empty) if empty == variant => {
                Some((offset, self.constant(Scalar::Ptr, 0)))
            }
            _ => None,
        };
        if let Some((offset, tag)) = tag {
            self.effect(Op::Store(address.plus(offset), tag));
        }
        for (field, &value) in layout.variants[variant].iter().zip(fields) {
            self.store(address.plus(field.offset), value);
        }
        result
    }

    pub fn require_variant(&mut self, place: &Place, variant: usize, otherwise: Label) {
        let layout = self.world.layout(place.ty);
        let (ty, offset, op, bits) = match layout.tag {
            Tag::None => return,
            Tag::Leading(scalar) => (scalar, 0, Comparison::Eq, layout.discriminants[variant]),
            Tag::Null(offset, empty) if empty == variant => {
                (Scalar::Ptr, offset, Comparison::Eq, 0)
            }
            Tag::Null(offset, _) => (Scalar::Ptr, offset, Comparison::Ne, 0),
        };
        let tag = self.emit(ty, Op::Load(place.address.plus(offset)));
        self.require_constant(tag, op, bits, otherwise);
    }

    /// Writes `action` once for each variant, to run for the one that the place holds.
    pub fn each_variant(&mut self, place: &Place, mut action: impl FnMut(&mut Self, usize)) {
        let done = self.label();
        for variant in 0..self.world.layout(place.ty).variants.len() {
            let next = self.label();
            self.require_variant(place, variant, next);
            action(self, variant);
            self.jump(done, next);
        }
        self.jump(done, done);
    }
}
