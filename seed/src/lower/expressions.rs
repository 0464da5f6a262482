//! The dispatch over expressions, and those that build values.

use super::builder::{Body, Operand};
use super::paths::Meaning;
use super::places::Place;
use crate::check::constants::{is_untyped, literal};
use crate::check::types::*;
use crate::ir::{Address, Scalar};
use crate::source::{fail, list, outside_subset};
use crate::syntax::ast::{Expr, ExprKind as E, ItemKind, Name, Operator};

impl Body<'_> {
    /// Whether an expression is made of literals and constants alone.
    fn is_constant(&mut self, expr: Expr, want: Ty) -> bool {
        let parts = match expr.kind {
            E::Integer(..) | E::Float(..) | E::Text(_) | E::Bytes(_) => return true,
            E::Negate(of) | E::Not(of) | E::Borrow(false, of) | E::Group(of) | E::Cast(of, _) => {
                vec![of]
            }
            E::Binary(_, left, right) => vec![left, right],
            E::Array(parts) | E::Tuple(parts) => parts.to_vec(),
            E::Struct(_, fields, None) => fields.iter().map(|field| field.1).collect(),
            E::Call(callee, args) if self.constructor(callee, want).is_some() => args.to_vec(),
            _ if let Meaning::Item(named) = self.meaning(expr, want) => {
                return matches!(named.item.kind, ItemKind::Global(_, _, false));
            }
            _ => return self.constructor(expr, want).is_some(),
        };
        let want = if want.0 == Head::Array {
            want.1[0]
        } else {
            HOLE
        };
        parts.iter().all(|part| self.is_constant(part, want))
    }

    /// Gives a borrowed constant expression static storage, unless it has something to drop.
    pub fn promoted(&mut self, expr: Expr, place: Place) -> Place {
        let is_bare =
            matches!(expr.kind, E::Array([])) || self.constructor(expr, place.ty).is_some();
        let is_plain = !self.world.needs_drop(place.ty)
            || (is_bare
                && self
                    .world
                    .select(self.world.core("Drop"), place.ty)
                    .is_none());
        if !is_plain || !self.is_constant(expr, place.ty) {
            return place;
        }
        let value = self.take(&place);
        Place::new(value.ty, self.make_static(value))
    }

    /// Evaluates an expression. `want` is only a hint.
    pub fn rvalue(&mut self, expr: Expr, want: Ty) -> Operand {
        self.pos = expr.pos;
        let is_variant = matches!(expr.kind, E::Name(_)) && self.constructor(expr, want).is_some();
        match (!is_variant).then(|| self.try_place(expr)).flatten() {
            Some(place) => self.take(&place),
            None => self.value_of(expr, want),
        }
    }

    /// Evaluates an expression that is not a place.
    pub fn value_of(&mut self, expr: Expr, want: Ty) -> Operand {
        self.pos = expr.pos;
        if let Some((ty, bits)) = literal(expr, want) {
            return self.number(ty, bits);
        }
        match expr.kind {
            E::Text(bytes) => self.text(bytes, TEXT),
            E::Bytes(bytes) => self.text(bytes, reference(false, array(BYTE, bytes.len() as u64))),
            E::Format(pieces) => self.format(pieces),
            E::Name(_) | E::Field(..) | E::Index(..) => self.path_value(expr, want),
            E::Group(inner) => self.rvalue(inner, want),
            E::Call(callee, args) => self.call(callee, args, want),
            E::Negate(operand) => self.negate(operand, want),
            E::Not(operand) => self.not(operand, want),
            E::Borrow(mutable, operand) => {
                let mut place =
                    self.place(operand, if want.is_reference() { want.1[0] } else { HOLE });
                if !mutable {
                    place = self.promoted(operand, place);
                }
                self.borrow(&place, mutable)
            }
            E::Binary(Operator::And | Operator::Or, ..) | E::Is(..) => self.boolean(expr),
            E::Binary(Operator::Compare(op), left, right) => self.comparison(op, left, right),
            E::Binary(op, left, right) => self.arithmetic(op, left, right, want),
            E::Assign(op, place, value) => self.assignment(op, place, value),
            E::Cast(value, ty) => self.cast(value, self.world.resolve(ty, &self.env)),
            E::Try(value) => self.try_operator(value, want),
            E::Range(start, end, inclusive) => self.range([start, end], inclusive, want),
            E::Tuple(fields) => self.tuple(fields, want.peeled()),
            E::Array(elements) => self.array(elements, want.peeled()),
            E::Repeat(element, count) => self.repeat(element, count, want.peeled()),
            E::Struct(path, fields, base) => self.construct(path, fields, base, want),
            E::Closure(ref closure) => self.closure(closure, want.peeled()),
            E::OutsideSubset(feature) => outside_subset(expr.pos, feature),
            _ => self.control(expr, want),
        }
    }

    pub fn text(&mut self, bytes: &'static [u8], ty: Ty) -> Operand {
        let symbol = self.output.text(bytes);
        let mut place = Place::new(ty.1[0], Address::at(self.global(symbol)));
        place.extra = Some(self.constant(Scalar::I64, bytes.len() as u64));
        self.pointer_to(&place, ty)
    }

    fn path_value(&mut self, path: Expr, want: Ty) -> Operand {
        if let Some((&Type(Head::Named(item), _), variant)) = self.constructor(path, want) {
            if !item.variants()[variant].fields.is_empty() {
                outside_subset(path.pos, "constructors used as functions");
            }
            return self.construct(path, &[], None, want);
        }
        match self.meaning(path, want) {
            Meaning::Type(&Type(Head::Length(length), _)) => self.number(INT, length),
            Meaning::Item(function) if matches!(function.item.kind, ItemKind::Function(_)) => {
                self.function_value(function, want)
            }
            Meaning::Item(global) if let Some((ty, bits)) = self.world.fold_global(&global, 0) => {
                self.number(ty, bits)
            }
            _ => self.fail("cannot find this value"),
        }
    }

    fn range(&mut self, [start, end]: [Option<Expr>; 2], inclusive: bool, want: Ty) -> Operand {
        let name = match (start.is_some(), end.is_some(), inclusive) {
            (true, true, true) => "range_inclusive",
            (true, true, false) => "range",
            (true, false, _) => "range_from",
            (false, true, true) => "range_to_inclusive",
            (false, true, false) => "range_to",
            (false, false, _) => "range_full",
        };
        let maker = crate::check::traits::Instance::free(self.world.core(name), &[]);
        self.call_function((maker, None), list(start.into_iter().chain(end)), want)
    }

    pub fn tuple(&mut self, fields: &[Expr], want: Ty) -> Operand {
        let mut values = Vec::new();
        let hints = if want.0 == Head::Tuple { want.1 } else { &[] };
        for (index, field) in fields.iter().enumerate() {
            values.push(self.adapt(field, hints.get(index).unwrap_or(&HOLE)));
            self.guard(values[index]);
        }
        self.release(fields.len());
        let ty = make(Head::Tuple, values.iter().map(|value| value.ty));
        self.aggregate(ty, 0, &values)
    }

    fn element_hint(&self, want: Ty) -> Ty {
        let is_list =
            matches!(want.0, Head::Array | Head::Slice) || self.world.is_core(want, "Vec");
        if is_list { want.1[0] } else { HOLE }
    }

    fn array(&mut self, elements: &[Expr], want: Ty) -> Operand {
        let (mut element, mut values) = (self.element_hint(want), Vec::new());
        // Bare numbers go last, to take the type of the others.
        let mut order: Vec<_> = (0..).zip(elements).collect();
        order.sort_by_key(|(_, expr)| is_untyped(expr));
        for (index, expr) in order {
            let value = self.expect(expr, element);
            element = value.ty;
            self.guard(value);
            values.push((index, value));
        }
        self.release(elements.len());
        let ty = array(element, elements.len() as u64);
        let slot = self.slot(ty);
        for (index, value) in values {
            self.store(slot.plus(index * self.world.layout(element).size), value);
        }
        let built = Operand::memory(ty, slot);
        match self.world.is_core(want, "Vec") {
            true => self.call_core("vec_from_array", ty.1, vec![built]),
            false => built,
        }
    }

    fn repeat(&mut self, element: Expr, count: Expr, want: Ty) -> Operand {
        let value = self.expect(element, self.element_hint(want));
        if self.world.is_core(want, "Vec") {
            let count = self.expect(count, INT);
            return self.call_core("vec_repeat", &[value.ty], vec![value, count]);
        }
        let length = self.world.length(count, &self.env);
        self.call_core("array_repeat", &[value.ty, length], vec![value])
    }

    /// Builds a struct or a variant from fields in any order, and takes the others from `base`.
    pub fn construct(
        &mut self,
        path: Expr,
        given: &[(Name, Expr)],
        base: Option<Expr>,
        want: Ty,
    ) -> Operand {
        let Some((ty @ &Type(Head::Named(item), _), variant)) = self.constructor(path, want) else {
            self.fail("cannot find this struct")
        };
        let (declared, mut env) = (&item.variants()[variant], Env::of(item, ty.1));
        let written = |&(name, value): &(Name, Expr)| match declared.field(name) {
            Some(index) => (declared.fields[index].1, value),
            None => fail(value.pos, format!("`{ty}` has no field `{name}`")),
        };
        let values = self.arguments(&mut env, given.iter().map(written).collect(), want);
        let ty = make(ty.0, env.types());
        let base = base.map(|base| self.place(base, ty));
        let value = |(index, &(name, _)): (usize, &(Name, Expr))| match (
            given.iter().position(|field| field.0 == name),
            &base,
        ) {
            (Some(position), _) => values[position],
            (None, Some(base)) => self.take(&self.field(base, variant, index)),
            (None, None) => self.fail(format!("the field `{name}` is missing")),
        };
        let values: Vec<_> = declared.fields.iter().enumerate().map(value).collect();
        self.aggregate(base.map_or(ty, |base| base.ty), variant, &values)
    }
}
