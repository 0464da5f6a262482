//! Fits a value to the type expected of it.

use super::*;

impl Body {
    pub fn expect(&mut self, expr: Expr, want: Ty) -> Operand {
        let value = self.adapt(expr, want);
        self.at(expr.pos, |body| body.check(value, want))
    }

    pub fn check(&mut self, value: Operand, want: Ty) -> Operand {
        let value = self.coerce(value, want);
        if value.ty != NEVER && !want.fits(value.ty) {
            self.fail(format!("expected `{want}`, found `{}`", value.ty));
        }
        value
    }

    /// Evaluates and coerces, and borrows a temporary where a shared reference is expected.
    pub fn adapt(&mut self, expr: Expr, want: Ty) -> Operand {
        let value = self.rvalue(expr, want);
        let value = self.coerce(value, want);
        if want.0 != Head::Reference(false) || want.fits(value.ty) || value.ty == NEVER {
            return value;
        }
        let value = match value.ty == TEXT && want.1[0].is_core("String") {
            true => self.call_core("string_key", &[], vec![value]),
            false => value,
        };
        let place = self.temporary(expr, value);
        let place = self.promoted(expr, place);
        let borrowed = self.borrow(&place, false);
        self.coerce(borrowed, want)
    }

    /// Gives the value unchanged if no coercion applies.
    pub fn coerce(&mut self, value: Operand, want: Ty) -> Operand {
        use Head::{Pointer, Reference};
        let derefs = match (value.ty.0, want.0) {
            _ if want.fits(value.ty) => return value,
            (Head::Never, _) if want.is_known() && !want.is_unsized() => {
                return self.undefined(want);
            }
            (Reference(from), Reference(to)) if from || !to => true,
            (Reference(from) | Pointer(from), Pointer(to)) if from || !to => false,
            _ if value.ty.is_core("Box") && want.is_core("Box") => false,
            _ => return value,
        };
        let (mut ty, target, mut steps) = (value.ty.1[0], want.1[0], 0);
        while !target.fits(ty) && !unsizes(ty, target) {
            match ty.target() {
                Some(next) if derefs => (ty, steps) = (next, steps + 1),
                _ => return value,
            }
        }
        let mut place = self.pointee(value);
        for _ in 0..steps {
            place = self.dereference(&place).expect("followed above");
        }
        match target.0 {
            _ if target.fits(ty) => {}
            Head::Dyn(object) => {
                let names = associated_types(object).into_iter();
                let types = names.filter_map(|name| ty.project(object, name));
                place.ty = make(target.0, types);
                place.extra = Some(self.emit(Scalar::Ptr, Op::Global(symbols::table(ty, object))));
            }
            _ => place = self.as_slice(&place),
        }
        self.reach(&place, want.0 == Reference(true));
        self.pointer_to(&place, make(want.0, [place.ty]))
    }
}

fn unsizes(ty: Ty, target: Ty) -> bool {
    match (ty.0, target.0) {
        (Head::Array, Head::Slice) => target.1[0].fits(ty.1[0]),
        (_, Head::Dyn(object)) => !ty.is_unsized() && ty.select(object).is_some(),
        _ => false,
    }
}
