//! Closures. A body is lowered where it is written, and finds its captures as it goes.

use super::builder::{Body, Operand, Variable};
use super::places::Place;
use crate::check::types::*;
use crate::ir::{Address, Op, Scalar};
use crate::source::outside_subset;
use crate::syntax::ast::{Closure, Name};

#[derive(Default)]
pub struct Captures {
    /// The name, mutability and type of each variable around the closure.
    visible: Vec<(Name, bool, Ty)>,
    used: Vec<Capture>,
    /// The closure's type, once its body is checked.
    own_type: Option<Ty>,
    consumes: bool,
}

#[derive(Clone)]
struct Capture {
    /// An index into `visible`.
    source: usize,
    /// A slot for the address of the captured value, which the prologue fills.
    pointer: Address,
    place: Place,
    by_value: bool,
}

impl Body<'_> {
    pub fn is_variable(&self, name: Name) -> bool {
        self.variables.iter().any(|variable| variable.name == name)
            || self.captures.visible.iter().any(|outer| outer.0 == name)
    }

    pub fn variable(&mut self, name: Name) -> Option<Place> {
        if let Some(variable) = self
            .variables
            .iter()
            .rfind(|variable| variable.name == name)
        {
            return Some(variable.place.clone());
        }
        let source = self
            .captures
            .visible
            .iter()
            .rposition(|outer| outer.0 == name)?;
        if !self
            .captures
            .used
            .iter()
            .any(|capture| capture.source == source)
        {
            let pointer = self.slot(INT);
            let place = self.track(Place::new(self.captures.visible[source].2, pointer), None);
            self.captures.used.push(Capture {
                source,
                pointer,
                place,
                by_value: false,
            });
        }
        let capture = self
            .captures
            .used
            .iter()
            .find(|capture| capture.source == source)?
            .clone();
        Some(self.captured(capture))
    }

    fn captured(
        &mut self,
        Capture {
            pointer, mut place, ..
        }: Capture,
    ) -> Place {
        place.address = Address::at(self.emit(Scalar::Ptr, Op::Load(pointer)));
        place
    }

    pub fn closure(&mut self, closure: &Closure, want: Ty) -> Operand {
        let (pos, world) = (self.pos, self.world);
        let want = if world.is_core(want, "Box") {
            want.1[0]
        } else {
            want
        };
        let (hints, result) = match (want.0, want.1) {
            (Head::Function | Head::Dyn(_), &[params, result]) => (params.1, result),
            _ => (&[][..], HOLE),
        };
        let written = |ty: Option<_>, hint: Ty| ty.map_or(hint, |ty| world.resolve(ty, &self.env));
        let param =
            |(index, param): (usize, &(_, _))| written(param.1, hints.get(index).unwrap_or(&HOLE));
        let params = make(Head::Tuple, closure.params.iter().enumerate().map(param));
        let result = written(closure.result, result);
        let own = self.variables.iter().map(
            |Variable {
                 name,
                 mutable,
                 place,
             }| (*name, *mutable, place.ty),
        );
        let visible: Vec<_> = self.captures.visible.iter().copied().chain(own).collect();
        let symbol = self.output.unique("closure", None);

        let mut body = Body::new(self.output, self.env.clone(), pos, result);
        body.captures.visible = visible.clone();
        let is_pointer = want.0 == Head::Function;
        let mut args = body.start(&if is_pointer {
            params.1.to_vec()
        } else {
            vec![reference(true, UNIT), params]
        });
        if !is_pointer {
            args = body.spread(args[1]);
        }
        for (param, arg) in closure.params.iter().zip(args) {
            body.bind_parameter(param.0, arg);
        }
        let value = body.with_temporaries(|body| body.rvalue(closure.body, result));
        body.leave(0, value);
        let result = Some(body.targets[0].ty)
            .filter(|ty| ty.is_known())
            .unwrap_or(NEVER);

        let mut fields = Vec::new();
        for capture in &mut body.captures.used {
            let (name, mutable, ty) = visible[capture.source];
            let moved = capture
                .place
                .owner
                .as_ref()
                .is_some_and(|owner| body.owners[owner.0].ever_moved);
            body.captures.consumes |= moved;
            // A reference is copied, so that the closure may outlive the variable that held it.
            capture.by_value = closure.moves || moved || (ty.is_reference() && !mutable);
            if capture
                .place
                .owner
                .as_ref()
                .is_some_and(|owner| body.owners[owner.0].is_split())
                || is_pointer
            {
                outside_subset(pos, "closures that capture part of a variable by value");
            }
            fields.push((
                name,
                capture.by_value,
                if capture.by_value {
                    ty
                } else {
                    reference(true, ty)
                },
            ));
        }
        let head = if is_pointer {
            Head::Function
        } else {
            Head::Closure(symbol)
        };
        let ty = make(
            head,
            [params, result]
                .into_iter()
                .chain(fields.iter().map(|field| field.2)),
        );
        body.captures.own_type = Some(ty);
        body.output.consumes.insert(symbol, body.captures.consumes);
        self.output.symbols[symbol].1 = Some(body.finish());

        if is_pointer {
            return self.compute(ty, Op::Global(symbol));
        }
        let capture = |(name, by_value, _)| {
            let place = self.variable(name).expect("it was visible");
            if by_value {
                self.take(&place)
            } else {
                self.borrow(&place, true)
            }
        };
        let values: Vec<_> = fields.into_iter().map(capture).collect();
        self.aggregate(ty, 0, &values)
    }

    /// The fields of a tuple, as separate values.
    pub fn spread(&mut self, tuple: Operand) -> Vec<Operand> {
        let tuple = Place::new(tuple.ty, self.spill(tuple));
        (0..tuple.ty.1.len())
            .map(|index| self.take(&self.field(&tuple, 0, index)))
            .collect()
    }

    pub fn drop_consumed_captures(&mut self) {
        for capture in self.captures.used.clone() {
            if self.captures.consumes && capture.by_value {
                let place = self.captured(capture);
                self.defer_drop(place, false);
            }
        }
    }

    pub fn locate_captures(&mut self) {
        let Some(ty) = self.captures.own_type else {
            return;
        };
        for (index, capture) in self.captures.used.clone().into_iter().enumerate() {
            let field = self
                .field(&Place::new(ty, Address::at(0)), 0, index)
                .address;
            let pointer = self.emit(
                Scalar::Ptr,
                if capture.by_value {
                    Op::Address(field)
                } else {
                    Op::Load(field)
                },
            );
            self.effect(Op::Store(capture.pointer, pointer));
            self.mark_filled(&capture.place);
        }
    }
}
