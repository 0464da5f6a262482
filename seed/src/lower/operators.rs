//! Arithmetic, comparisons, assignment and casts.

use super::builder::{Body, Operand};
use super::places::Place;
use crate::check::constants::is_untyped;
use crate::check::layout::scalar;
use crate::check::types::*;
use crate::ir::{Arithmetic, Comparison, Op, Scalar, Unary};

use crate::syntax::ast::{Expr, ExprKind, Operator};

fn is_number(ty: Ty) -> bool {
    matches!(ty.peeled().0, Head::Number(_) | Head::Bool)
}

/// The trait that overloads an operator.
fn overloaded(op: Arithmetic) -> String {
    let bitwise = matches!(op, Arithmetic::And | Arithmetic::Or | Arithmetic::Xor);
    format!("{}{op:?}", if bitwise { "Bit" } else { "" })
}

impl Body<'_> {
    /// Evaluates an operand, looking through references to a number.
    fn operand(&mut self, expr: Expr, want: Ty) -> Operand {
        let mut value = self.rvalue(expr, want);
        while value.ty.is_reference() && is_number(value.ty) {
            let place = self.pointee(value);
            value = self.take(&place);
        }
        value
    }

    fn call_operator(&mut self, contract: &str, this: Operand, args: &[Expr]) -> Operand {
        let method = self.required_method(contract, &contract.to_lowercase(), this.ty);
        self.call_function((method, Some(this)), args, HOLE)
    }

    pub fn negate(&mut self, operand: Expr, want: Ty) -> Operand {
        let (pos, value) = (self.pos, self.operand(operand, want));
        self.pos = pos;
        let Head::Number(scalar) = value.ty.0 else {
            return self.call_operator("Neg", value, &[]);
        };
        let (zero, bits) = (self.constant(scalar, 0), self.value(value));
        match scalar.is_float() {
            true => self.compute(value.ty, Op::Unary(Unary::Neg, bits)),
            false => self.compute(value.ty, Op::Binary(Arithmetic::Sub, true, zero, bits)),
        }
    }

    pub fn not(&mut self, operand: Expr, want: Ty) -> Operand {
        let value = self.operand(operand, want);
        if !is_number(value.ty) {
            return self.call_operator("Not", value, &[]);
        }
        let (bits, ones) = (self.value(value), if value.ty == BOOL { 1 } else { !0 });
        Operand::value(value.ty, self.unchecked(Arithmetic::Xor, bits, ones))
    }

    pub fn arithmetic(&mut self, operator: Operator, left: Expr, right: Expr, want: Ty) -> Operand {
        let (Operator::Checked(op) | Operator::Wrapping(op)) = operator else {
            unreachable!("not arithmetic")
        };
        let early = (is_untyped(left) && !is_untyped(right) && !op.is_shift())
            .then(|| self.operand(right, want));
        let a = self.operand(left, early.map_or(want, |b| b.ty));
        if !is_number(a.ty) {
            return self.call_operator(&overloaded(op), a, &[right]);
        }
        let b =
            early.unwrap_or_else(|| self.operand(right, if op.is_shift() { HOLE } else { a.ty }));
        self.pos = left.pos;
        self.apply(operator, a, b)
    }

    fn apply(&mut self, operator: Operator, a: Operand, b: Operand) -> Operand {
        use Arithmetic::*;
        let (Operator::Checked(op) | Operator::Wrapping(op)) = operator else {
            unreachable!("not arithmetic")
        };
        let is_count = op.is_shift() && is_number(b.ty);
        let b = if is_count { b } else { self.check(b, a.ty) };
        let is_float = scalar(a.ty).is_some_and(Scalar::is_float);
        let has_float = is_float || scalar(b.ty).is_some_and(Scalar::is_float);
        if has_float && (op.is_shift() || matches!(op, And | Or | Xor)) {
            self.fail("this operator needs integers");
        }
        if is_float && op == Rem {
            return self.call_core("float_remainder", &[a.ty], vec![a, b]);
        }
        let checked =
            operator == Operator::Checked(op) && !is_float && !matches!(op, And | Or | Xor);
        let (x, y) = (self.value(a), self.value(b));
        self.compute(a.ty, Op::Binary(op, checked, x, y))
    }

    pub fn comparison(&mut self, op: Comparison, left: Expr, right: Expr) -> Operand {
        let early = is_untyped(left).then(|| self.place(right, HOLE));
        let mut a = self.place(left, early.as_ref().map_or(HOLE, |b| b.ty));
        if scalar(a.ty).is_some() {
            // The right side may assign to it.
            let copy = self.take(&a);
            a = self.hold(copy);
        }
        let b = early.unwrap_or_else(|| match self.constructor(right, a.ty) {
            Some(_) => {
                let value = self.value_of(right, a.ty.peeled());
                self.hold(value)
            }
            None => self.place(right, a.ty.peeled()),
        });
        self.pos = left.pos;
        self.compare_places(op, a, b)
    }

    pub fn compare_places(&mut self, op: Comparison, a: Place, b: Place) -> Operand {
        let (mut sides, world) = ([a, b], self.world);
        let owns = |ty: Ty| world.is_core(ty, "String") || world.is_core(ty, "Vec");
        // References are looked through; a `String`, `Vec` or array meets its slice.
        for to_slice in [false, true] {
            let differ = sides[0].ty != sides[1].ty;
            for side in &mut sides {
                while side.ty.is_reference() || (to_slice && differ && owns(side.ty)) {
                    *side = self.dereference(side).expect("a pointer");
                }
                if to_slice && differ && side.ty.0 == Head::Array {
                    *side = self.as_slice(side);
                }
            }
        }
        let [a, b] = &sides;
        if a.ty != b.ty && !matches!((a.ty.0, b.ty.0), (Head::Pointer(_), Head::Pointer(_))) {
            self.fail(format!("cannot compare `{}` with `{}`", a.ty, b.ty));
        }
        if let Some(scalar) = scalar(a.ty) {
            let [a, b] = [a, b].map(|side| self.emit(scalar, Op::Load(side.address)));
            return self.compute(BOOL, Op::Compare(op, a, b));
        }
        let is_equality = matches!(op, Comparison::Eq | Comparison::Ne);
        let contract = if is_equality { "Eq" } else { "Ord" };
        let method = self.required_method(contract, &format!("{op:?}").to_lowercase(), a.ty);
        let args = vec![self.borrow(a, false), self.borrow(b, false)];
        self.invoke(method, args)
    }

    /// The type of a place, found by lowering it into a block that nothing reaches.
    fn type_of_place(&mut self, place: Expr) -> Ty {
        let block = self.block;
        self.block = self.label();
        let ty = self.with_temporaries(|body| body.place(place, HOLE).ty);
        self.diverge(None);
        self.block = block;
        ty
    }

    /// The right side is evaluated first, except for an overloaded operator.
    pub fn assignment(&mut self, how: Option<Operator>, target: Expr, source: Expr) -> Operand {
        if matches!(target.kind, ExprKind::Tuple(_)) {
            crate::source::outside_subset(target.pos, "destructuring assignment");
        }
        let ty = self.type_of_place(target);
        let value = match how {
            None => self.expect(source, ty),
            Some(Operator::Checked(op)) if !is_number(ty) => {
                return self.overloaded_assignment(op, target, source);
            }
            Some(Operator::Checked(op)) if op.is_shift() => self.operand(source, HOLE),
            Some(_) => self.operand(source, ty),
        };
        self.guard(value);
        let place = self.try_place(target);
        let place = place.unwrap_or_else(|| self.fail("cannot assign to this"));
        self.release(1);
        self.make_mutable(&place);
        self.pos = target.pos;
        let value = how.map_or(value, |operator| {
            let old = self.take(&place);
            self.apply(operator, old, value)
        });
        self.assign(&place, value);
        self.undefined(UNIT)
    }

    fn overloaded_assignment(&mut self, op: Arithmetic, target: Expr, source: Expr) -> Operand {
        let mut place = self.place(target, HOLE);
        while place.ty.is_reference() {
            place = self.dereference(&place).expect("a reference");
        }
        if self.world.is_core(place.ty, "Formatter") {
            let text = self.dereference(&self.field(&place, 0, 0));
            place = text.expect("a formatter starts with its text");
        }
        if let (ExprKind::Format(pieces), true) =
            (&source.kind, self.world.is_core(place.ty, "String"))
        {
            self.append(&place, pieces);
            return self.undefined(UNIT);
        }
        let (contract, this) = (overloaded(op), self.borrow(&place, true));
        let name = contract.to_lowercase() + "_assign";
        let method = self.required_method(&(contract + "Assign"), &name, place.ty);
        self.call_function((method, Some(this)), &[source], HOLE)
    }

    pub fn cast(&mut self, operand: Expr, to: Ty) -> Operand {
        let hint = match (to.0, &operand.kind) {
            (Head::Char, _) => BYTE,
            (_, ExprKind::Integer(..)) => to,
            _ => HOLE,
        };
        let value = self.rvalue(operand, hint);
        let mut value = self.coerce(value, to);
        if to.fits(value.ty) {
            return value;
        }
        match (value.ty.0, scalar(value.ty)) {
            (Head::Pointer(_) | Head::Reference(_), None) => {
                let place = self.pointee(value);
                return self.pointer_to(&place, to);
            }
            (Head::Named(_), _) => {
                let place = self.hold(value);
                value = self.discriminant(&place);
            }
            (_, None) => self.fail(format!("cannot cast `{}` to `{to}`", value.ty)),
            _ => {}
        }
        let value = self.value(value);
        self.compute(to, Op::Unary(Unary::Convert, value))
    }
}
