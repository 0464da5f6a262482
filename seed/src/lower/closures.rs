//! Closures. A body is lowered where it is written, and finds its captures as it goes.

use super::*;

/// A place whose address is that of a slot, which the prologue points at the captured value; whether
/// the variable is `mut`; and how many of its mentions are not merely the way to a field.
pub struct Capture(Place, bool, u32);

impl Body {
    pub fn is_variable(&self, name: Name) -> bool {
        let mut variables = self.variables.iter().chain(&self.visible);
        variables.any(|variable| variable.0 == name)
    }

    pub fn variable(&mut self, name: Name) -> Option<Place> {
        if let Some(variable) = self.variables.iter().rfind(|known| known.0 == name) {
            return Some(variable.2.clone());
        }
        let &(_, mutable, Place { ty, .. }) = self.visible.iter().rfind(|it| it.0 == name)?;
        if !self.captures.contains_key(name) {
            let pointer = self.slot(INT);
            let place = self.track(Place::new(ty, pointer), None);
            self.captures.insert(name, Capture(place, mutable, 0));
        }
        self.captures[name].2 += 1;
        Some(self.captured(self.captures[name].0.clone()))
    }

    /// Notes that the latest mention of a variable only led to one of its fields.
    pub fn note_field_use(&mut self, base: &Place) {
        for Capture(place, _, whole_uses) in self.captures.values_mut() {
            *whole_uses -= u32::from(base.owner.is_some() && base.owner == place.owner);
        }
    }

    fn captured(&mut self, mut place: Place) -> Place {
        place.address = Address::at(self.load_pointer(place.address));
        place
    }

    /// The tuple of parameters and the result, as written or else as `want` suggests.
    fn closure_signature(&self, (_, params, result, _): Closure, want: Ty) -> (Ty, Ty) {
        let want = if want.is_core("Box") { want.1[0] } else { want };
        let (hints, hinted_result) = want.signature().unwrap_or((&[], HOLE));
        let written = |ty: Option<_>, hint| ty.map_or(hint, |ty| self.env.resolve(ty));
        let hints = hints.iter().copied().chain(std::iter::repeat(HOLE));
        let params = zip(params, hints).map(|(param, hint)| written(param.1, hint));
        (make(Head::Tuple, params), written(result, hinted_result))
    }

    pub fn closure(&mut self, closure @ (moves, patterns, _, value): Closure, want: Ty) -> Operand {
        let (params, result) = self.closure_signature(closure, want);
        let (pos, is_pointer) = (self.pos, want.0 == Head::Function);
        let with_captures = [reference(true, UNIT), params];
        let taken = if is_pointer { params.1 } else { &with_captures };
        let (mut body, mut args) = Body::new(self.env.clone(), pos, taken, result);
        body.visible = [&self.visible[..], &self.variables].concat();
        if !is_pointer {
            args = body.spread(args[1]);
        }
        zip(patterns, args).for_each(|(param, arg)| body.bind_parameter(param.0, arg));
        body.leave_with(0, Some(value));
        let result = body.close_exit();

        let (mut captures, mut values, mut consumes) = (Vec::new(), Vec::new(), false);
        for (name, Capture(place, mutable, whole_uses)) in std::mem::take(&mut body.captures) {
            let owner = place.owner.as_ref().map(|owner| &body.owners[owner.0]);
            if is_pointer {
                fail(pos, "a closure that captures is not a function pointer");
            } else if owner.is_some_and(|it| it.parts.len() > 1 || (moves && whole_uses == 0)) {
                outside_subset(pos, "closures that capture part of a variable by value");
            }
            let is_moved = owner.is_some_and(|owner| owner.ever_moved);
            // A reference is copied, so that the closure may outlive the variable that held it.
            let by_value = moves || is_moved || (place.ty.is_reference() && !mutable);
            values.push(match self.variable(name).expect("it was visible") {
                outer if by_value => self.take(&outer),
                outer => self.borrow(&outer, true),
            });
            captures.push((place, by_value));
            consumes |= is_moved;
        }
        let (symbol, signature) = (symbols::unique("closure"), [params, result.ty]);
        let types = signature.into_iter().chain(values.iter().map(|it| it.ty));
        let ty = make(Head::Closure(symbol, consumes), types);
        for (index, (place, by_value)) in captures.into_iter().enumerate() {
            let field = Place::new(ty, Address::at(0)).field(0, index).address;
            body.within(PROLOGUE, |body| body.locate(&place, field, by_value));
            if consumes && by_value {
                let place = body.captured(place);
                body.defer_drop(place, false);
            }
        }
        symbols::define(symbol, body.finish(result));
        match is_pointer {
            true => self.compute(make(Head::Function, signature), Op::Global(symbol)),
            false => self.aggregate(ty, 0, &values),
        }
    }

    fn locate(&mut self, capture: &Place, field: Address, by_value: bool) {
        let reach = if by_value { Op::Address } else { Op::Load };
        let pointer = self.emit(Scalar::Ptr, reach(field));
        self.effect(Op::Store(capture.address, pointer));
        self.mark_filled(capture);
    }

    /// The fields of a tuple, as separate values.
    pub fn spread(&mut self, tuple: Operand) -> Vec<Operand> {
        let tuple = self.spill(tuple);
        Vec::from_iter((0..tuple.ty.1.len()).map(|index| self.take(&tuple.field(0, index))))
    }
}
