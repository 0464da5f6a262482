//! The dispatch over expressions, and those that build values.

use super::builder::{Body, Operand};
use super::calls::Shape;
use super::paths::Meaning;
use super::places::Place;
use crate::check::constants::{is_untyped, literal};
use crate::check::types::*;
use crate::ir::{Address, Scalar};
use crate::source::{list, outside_subset};
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Name, Operator};

/// Whether a borrow of the expression is static.
pub fn is_constant(expr: Expr) -> bool {
    match expr.kind {
        ExprKind::Array(parts) | ExprKind::Tuple(parts) => {
            parts.iter().all(|part| is_constant(part))
        }
        ExprKind::Negate(inner) | ExprKind::Borrow(false, inner) => is_constant(inner),
        _ => matches!(
            expr.kind,
            ExprKind::Integer(..) | ExprKind::Float(..) | ExprKind::Text(_) | ExprKind::Bytes(_)
        ),
    }
}

impl Body<'_> {
    /// Evaluates an expression. `want` is only a hint.
    pub fn rvalue(&mut self, expr: Expr, want: Ty) -> Operand {
        self.pos = expr.pos;
        let is_variant =
            matches!(expr.kind, ExprKind::Name(_)) && self.constructor(expr, want).is_some();
        match if is_variant {
            None
        } else {
            self.try_place(expr)
        } {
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
            ExprKind::Text(bytes) => self.text(bytes, TEXT),
            ExprKind::Bytes(bytes) => {
                self.text(bytes, reference(false, array(BYTE, bytes.len() as u64)))
            }
            ExprKind::Format(pieces) => self.format(pieces),
            ExprKind::Name(_) | ExprKind::Field(..) | ExprKind::Index(..) => {
                self.path_value(expr, want)
            }
            ExprKind::Group(inner) => self.rvalue(inner, want),
            ExprKind::Call(callee, args) => self.call(callee, args, want),
            ExprKind::Negate(operand) => self.negate(operand, want),
            ExprKind::Not(operand) => self.not(operand, want),
            ExprKind::Borrow(mutable, operand) => {
                let mut place =
                    self.place(operand, if want.is_reference() { want.1[0] } else { HOLE });
                if is_constant(expr) && !self.world.needs_drop(place.ty) {
                    let value = self.take(&place);
                    place = Place::new(value.ty, self.make_static(value));
                }
                self.borrow(&place, mutable)
            }
            ExprKind::Binary(Operator::And | Operator::Or, ..) | ExprKind::Is(..) => {
                self.boolean(expr)
            }
            ExprKind::Binary(Operator::Compare(op), left, right) => {
                self.comparison(op, left, right)
            }
            ExprKind::Binary(op, left, right) => self.arithmetic(op, left, right, want),
            ExprKind::Assign(op, place, value) => self.assignment(op, place, value),
            ExprKind::Cast(value, ty) => self.cast(value, self.world.resolve(ty, &self.env)),
            ExprKind::Try(value) => self.try_operator(value, want),
            ExprKind::Range(start, end, inclusive) => self.range(start, end, inclusive, want),
            ExprKind::Tuple(fields) => self.tuple(fields, want.peeled()),
            ExprKind::Array(elements) => self.array(elements, want.peeled()),
            ExprKind::Repeat(element, count) => self.repeat(element, count, want.peeled()),
            ExprKind::Struct(path, fields, base) => self.struct_literal(path, fields, base, want),
            ExprKind::Closure(ref closure) => self.closure(closure, want.peeled()),
            ExprKind::OutsideSubset(feature) => outside_subset(expr.pos, feature),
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
        if let Some((ty, variant)) = self.constructor(path, want) {
            return self.construct(ty, variant, &[], want);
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

    fn range(
        &mut self,
        start: Option<Expr>,
        end: Option<Expr>,
        inclusive: bool,
        want: Ty,
    ) -> Operand {
        let name = match (start.is_some(), end.is_some(), inclusive) {
            (true, true, true) => "range_inclusive",
            (true, true, false) => "range",
            (true, false, _) => "range_from",
            (false, true, true) => "range_to_inclusive",
            (false, true, false) => "range_to",
            (false, false, _) => "range_full",
        };
        let maker = crate::check::traits::Instance::free(self.world.core(name), &[]);
        self.call_function(maker, None, list(start.into_iter().chain(end)), want)
    }

    pub fn tuple(&mut self, fields: &[Expr], want: Ty) -> Operand {
        let (mut values, mut guards) = (Vec::new(), Vec::new());
        for (index, field) in fields.iter().enumerate() {
            let want = want
                .1
                .get(index)
                .filter(|_| want.0 == Head::Tuple)
                .unwrap_or(&HOLE);
            values.push(self.adapt(field, want));
            guards.push(self.guard(values[index]));
        }
        self.release(guards);
        self.aggregate(
            make(Head::Tuple, values.iter().map(|value| value.ty)),
            0,
            &values,
        )
    }

    fn element_hint(&self, want: Ty) -> Ty {
        let is_list =
            matches!(want.0, Head::Array | Head::Slice) || self.world.is_core(want, "Vec");
        if is_list { want.1[0] } else { HOLE }
    }

    fn array(&mut self, elements: &[Expr], want: Ty) -> Operand {
        let (mut element, mut values, mut guards) =
            (self.element_hint(want), Vec::new(), Vec::new());
        // Bare numbers go last, to take the type of the others.
        let mut order: Vec<_> = (0..).zip(elements).collect();
        order.sort_by_key(|(_, expr)| is_untyped(expr));
        for (index, expr) in order {
            let value = self.expect(expr, element);
            element = value.ty;
            guards.push(self.guard(value));
            values.push((index, value));
        }
        self.release(guards);
        let ty = array(element, elements.len() as u64);
        let slot = self.slot(ty);
        for (index, value) in values {
            self.store(slot.plus(index * self.world.layout(element).size), value);
        }
        let built = Operand::memory(ty, slot);
        if self.world.is_core(want, "Vec") {
            self.call_core("vec_from_array", ty.1, vec![built])
        } else {
            built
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

    fn struct_literal(
        &mut self,
        path: Expr,
        fields: &[(Name, Expr)],
        base: Option<Expr>,
        want: Ty,
    ) -> Operand {
        let Some((ty, variant)) = self.constructor(path, want) else {
            self.fail("cannot find this struct")
        };
        let Head::Named(item) = ty.0 else {
            unreachable!("a constructor's type is named")
        };
        let declared = item.variants()[variant].fields;
        let given = |name: Name| fields.iter().position(|field| field.0 == name);
        let written =
            |&(name, value): &(Name, Expr)| match declared.iter().find(|field| field.0 == name) {
                Some(field) => (field.1, value),
                None => crate::source::fail(value.pos, format!("`{ty}` has no field `{name}`")),
            };
        let mut env = Env::of(item, ty.1);
        let values = self.arguments(
            &mut env,
            fields.iter().map(written).collect(),
            Shape::Own,
            want,
        );
        let ty = make(ty.0, env.types());
        let base = base.map(|base| self.place(base, ty));
        let value = |(index, &(name, _)): (usize, &(Name, Expr))| match (given(name), &base) {
            (Some(position), _) => values[position],
            (None, Some(base)) => self.take(&self.field(base, variant, index)),
            (None, None) => self.fail(format!("the field `{name}` is missing")),
        };
        let values: Vec<_> = declared.iter().enumerate().map(value).collect();
        self.aggregate(base.map_or(ty, |base| base.ty), variant, &values)
    }

    pub fn construct(&mut self, ty: Ty, variant: usize, args: &[Expr], want: Ty) -> Operand {
        let Head::Named(item) = ty.0 else {
            unreachable!("a constructor's type is named")
        };
        let (declared, mut env) = (item.variants()[variant].fields, Env::of(item, ty.1));
        if declared.len() != args.len() {
            self.fail(format!(
                "expected {} fields, found {}",
                declared.len(),
                args.len()
            ));
        }
        let pairs = declared
            .iter()
            .map(|field| field.1)
            .zip(args.iter().copied());
        let values = self.arguments(&mut env, pairs.collect(), Shape::Own, want);
        self.aggregate(make(ty.0, env.types()), variant, &values)
    }
}
