//! Closures. A body is lowered where it is written, and finds its captures as it goes.

use super::builder::{Body, Operand};
use super::places::Place;
use crate::check::types::*;
use crate::ir::{Address, Op, Scalar};
use crate::source::{fail, outside_subset};
use crate::syntax::ast::{Closure, Name};

#[derive(Default)]
pub struct Captures {
    /// The name, mutability and type of each variable around the closure.
    visible: Vec<(Name, bool, Ty)>,
    used: indexmap::IndexMap<Name, Capture>,
    /// The closure's type, once its body is checked.
    own_type: Option<Ty>,
    consumes: bool,
}

#[derive(Clone)]
struct Capture {
    /// Its address is that of a slot, which the prologue points at the captured value.
    place: Place,
    by_value: bool,
    /// How many of its mentions are not merely the way to a field.
    whole_uses: u32,
}

impl Body<'_> {
    pub fn is_variable(&self, name: Name) -> bool {
        self.variables.iter().any(|variable| variable.0 == name)
            || self.captures.visible.iter().any(|outer| outer.0 == name)
    }

    pub fn variable(&mut self, name: Name) -> Option<Place> {
        if let Some(variable) = self.variables.iter().rfind(|known| known.0 == name) {
            return Some(variable.2.clone());
        }
        let &(_, mutable, ty) = self
            .captures
            .visible
            .iter()
            .rfind(|outer| outer.0 == name)?;
        if !self.captures.used.contains_key(name) {
            // A reference is copied, so that the closure may outlive the variable that held it.
            let (pointer, by_value) = (self.slot(INT), ty.is_reference() && !mutable);
            let place = self.track(Place::new(ty, pointer), None);
            self.captures.used.insert(
                name,
                Capture {
                    place,
                    by_value,
                    whole_uses: 0,
                },
            );
        }
        self.captures.used[name].whole_uses += 1;
        Some(self.captured(self.captures.used[name].place.clone()))
    }

    /// Notes that the latest mention of a variable only led to one of its fields.
    pub fn note_field_use(&mut self, base: &Place) {
        for capture in self.captures.used.values_mut() {
            if base.owner.is_some() && base.owner == capture.place.owner {
                capture.whole_uses -= 1;
            }
        }
    }

    fn captured(&mut self, mut place: Place) -> Place {
        place.address = Address::at(self.emit(Scalar::Ptr, Op::Load(place.address)));
        place
    }

    /// The tuple of parameters and the result, as written or else as `want` suggests.
    fn closure_signature(&self, closure: &Closure, want: Ty) -> (Ty, Ty) {
        let (hints, result) = match (want.0, want.1) {
            (Head::Function | Head::Dyn(_), &[params, result]) => (params.1, result),
            _ => (&[][..], HOLE),
        };
        let written = |ty: Option<_>, hint| ty.map_or(hint, |ty| self.world.resolve(ty, &self.env));
        let hints = hints.iter().copied().chain(std::iter::repeat(HOLE));
        let params = hints
            .zip(closure.params)
            .map(|(hint, p)| written(p.1, hint));
        (make(Head::Tuple, params), written(closure.result, result))
    }

    pub fn closure(&mut self, closure: &Closure, want: Ty) -> Operand {
        let (is_boxed, is_pointer) = (self.world.is_core(want, "Box"), want.0 == Head::Function);
        let (params, result) =
            self.closure_signature(closure, if is_boxed { want.1[0] } else { want });
        let (pos, symbol) = (self.pos, self.output.unique("closure", None));
        let mut body = Body::new(self.output, self.env.clone(), pos, result);
        let own = self.variables.iter().map(|own| (own.0, own.1, own.2.ty));
        body.captures.visible = self.captures.visible.iter().copied().chain(own).collect();
        let args = if is_pointer {
            body.start(params.1)
        } else {
            let tuple = body.start(&[reference(true, UNIT), params])[1];
            body.spread(tuple)
        };
        for (param, arg) in closure.params.iter().zip(args) {
            body.bind_parameter(param.0, arg);
        }
        body.leave_with(0, Some(closure.body));
        let result = Some(body.targets[0].ty).filter(|ty| ty.is_known());

        let (mut types, mut taken) = (vec![params, result.unwrap_or(NEVER)], Vec::new());
        for (&name, capture) in &mut body.captures.used {
            let (place, by_value) = (&capture.place, &mut capture.by_value);
            let takes_fields = closure.moves && capture.whole_uses == 0;
            let owner = place.owner.as_ref().map(|owner| &body.owners[owner.0]);
            if is_pointer {
                fail(pos, "a closure that captures is not a function pointer");
            } else if owner.is_some_and(|owner| owner.parts.len() > 1 || takes_fields) {
                outside_subset(pos, "closures that capture part of a variable by value");
            }
            let is_moved = owner.is_some_and(|owner| owner.ever_moved);
            body.captures.consumes |= is_moved;
            *by_value |= closure.moves || is_moved;
            let borrowed = reference(true, place.ty);
            types.push(if *by_value { place.ty } else { borrowed });
            taken.push((name, *by_value));
        }
        let ty = make(Head::Closure(symbol), types);
        body.captures.own_type = Some(ty);
        body.output.consumes.insert(symbol, body.captures.consumes);
        self.output.symbols[symbol].1 = Some(body.finish());

        if is_pointer {
            return self.compute(make(want.0, ty.1.to_vec()), Op::Global(symbol));
        }
        let capture = |(name, by_value)| match self.variable(name).expect("it was visible") {
            place if by_value => self.take(&place),
            place => self.borrow(&place, true),
        };
        let values: Vec<_> = taken.into_iter().map(capture).collect();
        self.aggregate(ty, 0, &values)
    }

    /// The fields of a tuple, as separate values.
    pub fn spread(&mut self, tuple: Operand) -> Vec<Operand> {
        let tuple = Place::new(tuple.ty, self.spill(tuple));
        let field = |index| self.take(&self.field(&tuple, 0, index));
        (0..tuple.ty.1.len()).map(field).collect()
    }

    pub fn drop_consumed_captures(&mut self) {
        for capture in self.captures.used.clone().into_values() {
            if self.captures.consumes && capture.by_value {
                let place = self.captured(capture.place);
                self.defer_drop(place, false);
            }
        }
    }

    pub fn locate_captures(&mut self) {
        let closure = Place::new(self.captures.own_type.unwrap_or(UNIT), Address::at(0));
        for (index, capture) in self.captures.used.clone().into_values().enumerate() {
            let field = self.field(&closure, 0, index).address;
            let pointer = match capture.by_value {
                true => self.address(field),
                false => self.emit(Scalar::Ptr, Op::Load(field)),
            };
            self.effect(Op::Store(capture.place.address, pointer));
            self.mark_filled(&capture.place);
        }
    }
}
