//! Arithmetic, comparisons, assignment and casts.

use super::*;

fn is_number(ty: Ty) -> bool {
    matches!(ty.peeled().0, Head::Number(_) | Head::Bool)
}

/// The trait that overloads an operator.
fn overloaded(op: Arithmetic) -> String {
    let bitwise = matches!(op, Arithmetic::And | Arithmetic::Or | Arithmetic::Xor);
    format!("{}{op:?}", if bitwise { "Bit" } else { "" })
}

impl Body {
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
        self.call_function(method, Some(this), args, HOLE)
    }

    /// `-` or `!`, by the name of its trait.
    pub fn prefix(&mut self, contract: &str, operand: Expr, want: Ty) -> Operand {
        let (value, is_not) = (self.operand(operand, want), contract == "Not");
        let Some(scalar) = value.ty.scalar().filter(|_| is_number(value.ty)) else {
            return self.call_operator(contract, value, &[]);
        };
        let ones = if value.ty == BOOL { 1 } else { scalar.wrap(!0) };
        let other = self.number(value.ty, if is_not { ones } else { 0 });
        match is_not {
            true => self.apply((Arithmetic::Xor, false), other, value),
            _ if scalar.is_float() => self.compute(value.ty, Op::Unary(Unary::Neg, value.value)),
            _ => self.apply((Arithmetic::Sub, true), other, value),
        }
    }

    pub fn arithmetic(&mut self, how: Operator, left: Expr, right: Expr, want: Ty) -> Operand {
        let early = (is_untyped(left) && !is_untyped(right) && !how.0.is_shift())
            .then(|| self.operand(right, want));
        let a = self.operand(left, early.map_or(want, |b| b.ty));
        if !is_number(a.ty) {
            return self.call_operator(&overloaded(how.0), a, &[right]);
        }
        let hint = if how.0.is_shift() { HOLE } else { a.ty };
        let b = early.unwrap_or_else(|| self.operand(right, hint));
        self.apply(how, a, b)
    }

    fn apply(&mut self, (op, traps): Operator, a: Operand, b: Operand) -> Operand {
        use Arithmetic::*;
        let is_count = op.is_shift() && is_number(b.ty);
        let b = if is_count { b } else { self.check(b, a.ty) };
        let is_float = a.ty.scalar().is_some_and(Scalar::is_float);
        let has_float = is_float || b.ty.scalar().is_some_and(Scalar::is_float);
        if has_float && (op.is_shift() || matches!(op, And | Or | Xor)) {
            self.fail("this operator needs integers");
        }
        if is_float && op == Rem {
            return self.call_core("float_remainder", &[a.ty], vec![a, b]);
        }
        let checked = traps && !is_float && !matches!(op, And | Or | Xor);
        self.compute(a.ty, Op::Binary(op, checked, a.value, b.value))
    }

    pub fn comparison(&mut self, op: Comparison, left: Expr, right: Expr) -> Operand {
        let early = is_untyped(left).then(|| self.place(right, HOLE));
        let mut a = self.place(left, early.as_ref().map_or(HOLE, |b| b.ty));
        if a.ty.scalar().is_some() {
            // The right side may assign to it.
            let copy = self.take(&a);
            a = self.hold(copy);
        }
        let b = early.unwrap_or_else(|| self.place(right, a.ty.peeled()));
        self.compare_places(op, a, b)
    }

    pub fn compare_places(&mut self, op: Comparison, a: Place, b: Place) -> Operand {
        let mut sides = [a, b];
        let owns = |ty: Ty| ty.is_core("String") || ty.is_core("Vec");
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
        if let Some(scalar) = a.ty.scalar() {
            let [a, b] = [a, b].map(|side| self.emit(scalar, Op::Load(side.address)));
            return self.compute(BOOL, Op::Compare(op, a, b));
        }
        let is_equality = matches!(op, Comparison::Eq | Comparison::Ne);
        let contract = if is_equality { "Eq" } else { "Ord" };
        let method = self.required_method(contract, &format!("{op:?}").to_lowercase(), a.ty);
        let args = vec![self.borrow(a, false), self.borrow(b, false)];
        self.invoke(method, args)
    }

    /// The right side is evaluated first, except for an overloaded operator.
    pub fn assignment(&mut self, how: Option<Operator>, target: Expr, source: Expr) -> Operand {
        match target.kind {
            E::Name(_) | E::Field(..) | E::Index(..) | E::Deref(_) | E::Group(_) => {}
            E::Tuple(_) => outside_subset(target.pos, "destructuring assignment"),
            _ => self.fail("cannot assign to this"),
        }
        // The target's type is found by lowering it into a block that nothing reaches.
        let nowhere = self.label();
        let ty = self.within(nowhere, |it| it.scoped(|it| it.place(target, HOLE).ty));
        let value = match how {
            None => self.expect(source, ty),
            Some((op, _)) if !is_number(ty) => {
                return self.overloaded_assignment(op, target, source);
            }
            Some((op, _)) => self.operand(source, if op.is_shift() { HOLE } else { ty }),
        };
        self.guard(value);
        let place = self.place(target, HOLE);
        self.release(1);
        self.reach(&place, true);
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
        if place.ty.is_core("Formatter") {
            let text = self.dereference(&place.field(0, 0));
            place = text.expect("a formatter starts with its text");
        }
        let (contract, this) = (overloaded(op), self.borrow(&place, true));
        let name = contract.to_lowercase() + "_assign";
        let method = self.required_method(&(contract + "Assign"), &name, place.ty);
        self.call_function(method, Some(this), &[source], HOLE)
    }

    pub fn cast(&mut self, operand: Expr, to: Ty) -> Operand {
        let hint = match (to.0, &operand.kind) {
            (Head::Char, _) => BYTE,
            (_, E::Integer(..)) => to,
            _ => HOLE,
        };
        let value = self.rvalue(operand, hint);
        let mut value = self.coerce(value, to);
        if to.fits(value.ty) {
            return value;
        }
        let is_pointer = matches!(to.0, Head::Pointer(_));
        match (value.ty.0, value.ty.scalar()) {
            (Head::Pointer(_) | Head::Reference(_), None) if is_pointer => {
                let place = self.pointee(value);
                return self.pointer_to(&place, to);
            }
            (Head::Named(_), _) if to.scalar().is_some() => {
                let place = self.hold(value);
                value = self.discriminant(&place);
            }
            (_, Some(_)) if to.scalar().is_some() => {}
            _ => self.fail(format!("cannot cast `{}` to `{to}`", value.ty)),
        }
        self.compute(to, Op::Unary(Unary::Convert, value.value))
    }
}
