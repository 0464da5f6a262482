//! The state of one function being lowered, and its plainest instructions.
//!
//! A value that is not a scalar lives in memory and is passed by pointer. A function gives such a
//! result through one more pointer, after its parameters.

use super::*;

/// A value that nothing else owns: a scalar itself, or the address of anything else.
#[derive(Clone, Copy)]
pub struct Operand {
    pub ty: Ty,
    pub value: Value,
}

/// Its name, whether it is `mut`, and its place.
pub type Variable = (Name, bool, Place);

#[derive(Default)]
pub struct Body {
    pub env: Env,
    pub pos: Pos,
    pub function: ir::Function,
    pub variables: Vec<Variable>,
    /// The variables around a closure, and those of them that it has mentioned.
    pub visible: Vec<Variable>,
    pub captures: IndexMap<Name, closures::Capture>,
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
    /// Borrowed expressions whose temporaries last as long as a `let`, with that scope.
    pub extended: Vec<(Expr, usize)>,
    /// Whether temporaries are static, and arithmetic on numbers is done at once.
    pub in_constant: bool,
    /// The block being written.
    pub block: Label,
    /// Whether control can reach each block.
    pub reached: Vec<bool>,
}

/// Takes the parameters, and sets up what only the rest of the function reveals, so it ends last.
pub const PROLOGUE: Label = 0;
/// The label made just after that of the function's exit.
const FIRST_BLOCK: Label = 2;
/// Where every value of no size lies.
const NOWHERE: Address = Address(ir::Base::Slot(0), 0);

pub fn is_empty(ty: Ty) -> bool {
    ty == UNIT || ty == NEVER
}

impl Body {
    /// Starts a function, and gives its arguments.
    pub fn new(env: Env, pos: Pos, params: &[Ty], result: Ty) -> (Body, Vec<Operand>) {
        let mut body = Body::default();
        (body.env, body.pos, body.function.library) = (env, pos, in_std(pos));
        body.block = body.label();
        body.scopes.push(Vec::new());
        body.slot(UNIT);
        body.open_target(None, result);
        body.block = body.label();
        body.reached[FIRST_BLOCK] = true;
        let args = params.iter().map(|ty| body.param(ty)).collect();
        (body, args)
    }

    fn param(&mut self, ty: Ty) -> Operand {
        let param = self.within(PROLOGUE, |body| body.compute(ty, Op::Param));
        let function = &mut self.function;
        function.blocks[PROLOGUE][function.params.len()..].rotate_right(1);
        function.params.push(function.type_of(param.value));
        param
    }

    /// Writes in another block, and comes back.
    pub fn within<T>(&mut self, block: Label, write: impl FnOnce(&mut Self) -> T) -> T {
        let current = std::mem::replace(&mut self.block, block);
        (write(self), self.block = current).0
    }

    /// Ends the function, whose exit is closed.
    pub fn finish(mut self, result: Operand) -> ir::Definition {
        self.function.result = result.ty.scalar();
        if result.ty.scalar().is_none() && !is_empty(result.ty) {
            let pointer = self.param(result.ty).value;
            self.store(Address::at(pointer), result);
        }
        self.effect(Op::Return(result.ty.scalar().map(|_| result.value)));
        self.write_deferred_drops();
        self.within(PROLOGUE, |body| body.effect(Op::Jump(FIRST_BLOCK)));
        ir::tidy::tidy(&mut self.function);
        ir::Definition::Function(self.function)
    }

    /// Has what `write` writes or refuses be at `pos`.
    pub fn at<T>(&mut self, pos: Pos, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.pos, pos);
        (write(self), self.pos = outer).0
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

    pub fn emit(&mut self, ty: Scalar, mut op: Op) -> Value {
        if let (true, &Op::Binary(how, checked, a, b)) = (self.in_constant, &op)
            && let (Some(a), Some(b)) = (self.bits(a), self.bits(b))
        {
            let refuse = |trap| self.fail(format!("this constant panics: {trap:?}"));
            op = Op::Const(ir::arithmetic::binary(how, checked, ty, a, b).unwrap_or_else(refuse));
        }
        self.push(Some(ty), op)
    }

    pub fn bits(&self, value: Value) -> Option<u64> {
        match self.function.code[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn address(&mut self, address: Address) -> Value {
        self.emit(Scalar::Ptr, Op::Address(address))
    }

    pub fn global(&mut self, symbol: Symbol) -> Address {
        Address::at(self.emit(Scalar::Ptr, Op::Global(symbol)))
    }

    pub fn load_pointer(&mut self, from: Address) -> Value {
        self.emit(Scalar::Ptr, Op::Load(from))
    }

    pub fn constant(&mut self, ty: Scalar, bits: u64) -> Value {
        self.emit(ty, Op::Const(ty.wrap(bits)))
    }

    pub fn number(&mut self, ty: Ty, bits: u64) -> Operand {
        self.compute(ty, Op::Const(bits))
    }

    pub fn compute(&mut self, ty: Ty, op: Op) -> Operand {
        let value = self.emit(ty.scalar().unwrap_or(Scalar::Ptr), op);
        Operand { ty, value }
    }

    pub fn unchecked(&mut self, op: Arithmetic, a: Value, bits: u64) -> Value {
        let ty = self.function.type_of(a);
        let b = self.constant(ty, bits);
        self.emit(ty, Op::Binary(op, false, a, b))
    }

    pub fn label(&mut self) -> Label {
        self.reached.push(false);
        let blocks = &mut self.function.blocks;
        blocks.insert_full(blocks.len(), Vec::new()).0
    }

    /// Ends the block, and goes on at `next`.
    pub fn end(&mut self, mut op: Op, next: Label) {
        for &mut target in op.targets() {
            self.reached[target] |= self.reached[self.block];
        }
        self.effect(op);
        self.block = next;
    }

    pub fn jump(&mut self, to: Label, next: Label) {
        self.end(Op::Jump(to), next);
    }

    /// Ends the block. What follows is checked, though nothing reaches it.
    pub fn diverge(&mut self, to: Option<Label>) -> Operand {
        let next = self.label();
        self.end(to.map_or(Op::Unreachable, Op::Jump), next);
        self.undefined(NEVER)
    }

    pub fn require(&mut self, test: Value, otherwise: Label) {
        let next = self.label();
        self.end(Op::Branch(test, next, otherwise), next);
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
        let layout = ty.layout();
        self.function.slots.push((layout.size, layout.align));
        Address(ir::Base::Slot(self.function.slots.len() - 1), 0)
    }

    pub fn undefined(&mut self, ty: Ty) -> Operand {
        if ty.scalar().is_some() {
            return self.number(ty, 0);
        }
        let slot = if is_empty(ty) { NOWHERE } else { self.slot(ty) };
        self.view(slot, ty)
    }

    /// The value that lies at an address, and that nothing will write over while it is in use.
    pub fn view(&mut self, at: Address, ty: Ty) -> Operand {
        self.compute(ty, ty.scalar().map_or(Op::Address(at), |_| Op::Load(at)))
    }

    pub fn load(&mut self, from: Address, ty: Ty) -> Operand {
        let value = self.view(from, ty);
        if ty.scalar().is_some() {
            return value;
        }
        let copy = self.undefined(ty);
        self.store(self.pointed(copy.value), value);
        copy
    }

    pub fn store(&mut self, to: Address, Operand { ty, value }: Operand) {
        match ty.scalar() {
            Some(_) => self.effect(Op::Store(to, value)),
            None if ty.layout().size == 0 => {}
            None => self.effect(Op::Copy(to, self.pointed(value), ty.layout().size)),
        }
    }

    fn pointed(&self, pointer: Value) -> Address {
        match self.function.code[pointer].op {
            Op::Address(address) => address,
            _ => Address::at(pointer),
        }
    }

    pub fn spill(&mut self, operand: Operand) -> Place {
        if operand.ty.scalar().is_none() {
            return Place::new(operand.ty, self.pointed(operand.value));
        }
        let slot = self.slot(operand.ty);
        self.store(slot, operand);
        Place::new(operand.ty, slot)
    }

    pub fn aggregate(&mut self, ty: Ty, variant: usize, fields: &[Operand]) -> Operand {
        let (result, layout) = (self.undefined(ty), ty.layout());
        let address = self.pointed(result.value);
        let tag = layout.mark(variant).filter(|mark| mark.2 == Comparison::Eq);
        if let Some((scalar, offset, _, bits)) = tag {
            let tag = self.constant(scalar, bits);
            self.effect(Op::Store(address.plus(offset), tag));
        }
        for (field, &value) in layout.variants[variant].iter().zip(fields) {
            self.store(address.plus(field.offset), value);
        }
        result
    }

    pub fn require_variant(&mut self, place: &Place, variant: usize, otherwise: Label) {
        if let Some((scalar, offset, op, bits)) = place.ty.layout().mark(variant) {
            let tag = self.emit(scalar, Op::Load(place.address.plus(offset)));
            self.require_constant(tag, op, bits, otherwise);
        }
    }

    /// Writes `action` once for each variant, to run for the one that the place holds.
    pub fn each_variant(&mut self, place: &Place, mut action: impl FnMut(&mut Self, usize)) {
        let done = self.label();
        for variant in 0..place.ty.layout().variants.len() {
            let next = self.label();
            self.require_variant(place, variant, next);
            action(self, variant);
            self.jump(done, next);
        }
        self.jump(done, done);
    }
}
