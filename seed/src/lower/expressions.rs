//! The dispatch over expressions, and those that build values.

use super::*;

enum Evaluated {
    Place(Place),
    Value(Operand),
}

fn element_hint(want: Ty) -> Ty {
    let is_list = matches!(want.0, Head::Array | Head::Slice) || want.is_core("Vec");
    if is_list { want.1[0] } else { HOLE }
}

impl Body {
    /// What a path means here, where a bare name may be a variable or a variant of `want`.
    pub fn meaning(&self, path: Expr, want: Ty) -> Meaning {
        let mut root = path;
        while let E::Field(base, _) | E::Index(base, _) = root.kind {
            root = base;
        }
        match (&root.kind, &path.kind) {
            (E::Name(name), _) if self.is_variable(name) => Meaning::Value,
            (_, E::Name(name)) if let Some(index) = want.peeled().variant(name) => {
                Meaning::Variant(want.peeled(), index)
            }
            (E::Name(_) | E::Core(_) | E::Intrinsic(_), _) => self.env.meaning(path),
            _ => Meaning::Value,
        }
    }

    /// The struct or variant that a literal or a pattern names.
    pub fn constructor(&self, path: Expr, want: Ty) -> Option<(Ty, Decl, usize)> {
        match self.meaning(path, want) {
            Meaning::Variant(ty @ Type(Head::Named(item), _), index) => Some((ty, item, index)),
            Meaning::Type(ty @ Type(Head::Named(it), _)) if it.is_struct() => Some((ty, it, 0)),
            _ => None,
        }
    }

    /// Whether an expression is made of literals and constants alone.
    fn is_constant(&self, expr: Expr, want: Ty) -> bool {
        let parts = match expr.kind {
            E::Integer(..) | E::Float(..) | E::Text(_) | E::Bytes(_) => return true,
            E::Negate(of) | E::Not(of) | E::Borrow(false, of) | E::Group(of) | E::Cast(of, _) => {
                vec![of]
            }
            E::Binary(_, left, right) | E::Compare(_, left, right) => vec![left, right],
            E::Array(parts) | E::Tuple(parts) => parts.to_vec(),
            E::Struct(_, fields) => fields.iter().map(|field| field.1).collect(),
            E::Call(callee, args) if self.constructor(callee, want).is_some() => args.to_vec(),
            _ if let Meaning::Item(named) = self.meaning(expr, want) => {
                return matches!(named.item().kind, ItemKind::Global(_, _, false));
            }
            _ => return self.constructor(expr, want).is_some(),
        };
        let want = element_hint(want);
        parts.iter().all(|part| self.is_constant(part, want))
    }

    /// Gives a borrowed constant expression static storage, unless it has something to drop.
    pub fn promoted(&mut self, expr: Expr, place: Place) -> Place {
        let is_bare =
            matches!(expr.kind, E::Array([])) || self.constructor(expr, place.ty).is_some();
        let is_plain = !place.ty.needs_drop() || (is_bare && !place.ty.implements("Drop"));
        if !is_plain || !self.is_constant(expr, place.ty) {
            return place;
        }
        let value = self.take(&place);
        self.make_static(value)
    }

    /// The value of an expression. `want` is only a hint.
    pub fn rvalue(&mut self, expr: Expr, want: Ty) -> Operand {
        match self.at(expr.pos, |body| body.evaluate(expr, want)) {
            Evaluated::Place(place) => self.take(&place),
            Evaluated::Value(value) => value,
        }
    }

    /// The place that an expression names, or a temporary that holds its value.
    pub fn place(&mut self, expr: Expr, want: Ty) -> Place {
        match self.at(expr.pos, |body| body.evaluate(expr, want)) {
            Evaluated::Place(place) => place,
            Evaluated::Value(value) => self.temporary(expr, value),
        }
    }

    fn evaluate(&mut self, expr: Expr, want: Ty) -> Evaluated {
        descend(expr.pos);
        Evaluated::Value(match expr.kind {
            _ if let Some((ty, bits)) = literal(expr, want) => self.number(ty, bits),
            E::Group(inner) => return self.at(inner.pos, |body| body.evaluate(inner, want)),
            E::Name(_) | E::Field(..) | E::Index(..) | E::Deref(_) => return self.path(expr, want),
            E::Text(bytes) => self.text(bytes, TEXT),
            E::Bytes(bytes) => self.text(bytes, reference(false, array(BYTE, bytes.len() as u64))),
            E::Format(pieces) => self.format(pieces),
            E::Call(callee, args) => self.call(callee, args, want),
            E::Negate(operand) => self.prefix("Neg", operand, want),
            E::Not(operand) => self.prefix("Not", operand, want),
            E::Borrow(mutable, operand) => {
                let hint = if want.is_reference() { want.1[0] } else { HOLE };
                let mut place = self.place(operand, hint);
                if !mutable {
                    place = self.promoted(operand, place);
                }
                self.borrow(&place, mutable)
            }
            E::Compare(op, left, right) => self.comparison(op, left, right),
            E::Binary(op, left, right) => self.arithmetic(op, left, right, want),
            E::Assign(op, place, value) => self.assignment(op, place, value),
            E::Cast(value, ty) => self.cast(value, self.env.resolve(ty)),
            E::Try(value) => self.try_operator(value, want),
            E::Tuple(fields) => self.tuple(fields, want.peeled()),
            E::Array(elements) => self.array(elements, want.peeled()),
            E::Repeat(element, count) => self.repeat(element, count, want.peeled()),
            E::Struct(path, fields) => self.construct(path, fields, want),
            E::Closure(closure) => self.closure(closure, want.peeled()),
            E::OutsideSubset(feature) => outside_subset(expr.pos, feature),
            _ => self.control(expr, want),
        })
    }

    pub fn text(&mut self, bytes: &'static [u8], ty: Ty) -> Operand {
        let mut place = Place::new(ty.1[0], self.global(symbols::text_data(bytes)));
        place.extra = Some(self.constant(Scalar::I64, bytes.len() as u64));
        self.pointer_to(&place, ty)
    }

    fn path(&mut self, path: Expr, want: Ty) -> Evaluated {
        Evaluated::Value(match self.meaning(path, want) {
            Meaning::Value => return Evaluated::Place(self.named_place(path)),
            Meaning::Type(&Type(Head::Length(length), _)) => self.number(INT, length),
            Meaning::Item(it) if it.item().is_function() => self.function_value(it, want),
            Meaning::Item(global) => match symbols::global(global) {
                (ty, Ok(bits), _) => self.number(ty, bits),
                (ty, Err(symbol), is_static) => {
                    let place = Place::new(ty, self.global(symbol));
                    if is_static || !ty.needs_drop() {
                        return Evaluated::Place(place);
                    }
                    // Each mention of a constant is a new value, with a drop of its own.
                    self.take(&place)
                }
            },
            _ => match self.constructor(path, want) {
                Some((_, item, variant)) if !item.variants[variant].fields.is_empty() => {
                    outside_subset(path.pos, "constructors used as functions")
                }
                _ => self.construct(path, &[], want),
            },
        })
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

    fn array(&mut self, elements: &[Expr], want: Ty) -> Operand {
        let (mut element, mut values) = (element_hint(want), Vec::new());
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
            self.store(slot.plus(index * element.layout().size), value);
        }
        let built = self.view(slot, ty);
        match want.is_core("Vec") {
            true => self.call_core("vec_from_array", ty.1, vec![built]),
            false => built,
        }
    }

    fn repeat(&mut self, element: Expr, count: Expr, want: Ty) -> Operand {
        let value = self.expect(element, element_hint(want));
        if want.is_core("Vec") {
            let count = self.expect(count, INT);
            return self.call_core("vec_repeat", &[value.ty], vec![value, count]);
        }
        let length = self.env.length(count);
        self.call_core("array_repeat", &[value.ty, length], vec![value])
    }

    /// Builds a struct or a variant from fields in any order, and takes the others from one named `..`.
    pub fn construct(&mut self, path: Expr, given: &[(Name, Expr)], want: Ty) -> Operand {
        let (given, base) = match given {
            [given @ .., ("..", base)] => (given, Some(base)),
            _ => (given, None),
        };
        let found = self.constructor(path, want);
        let (ty, item, variant) = found.unwrap_or_else(|| self.fail("cannot find this struct"));
        let (declared, mut env) = (item.variants[variant].fields, Env::of(item, ty.1));
        let written = |&(name, value): &(Name, Expr)| match declared.iter().find(|it| it.0 == name)
        {
            Some(&(_, ty)) => (ty, value),
            None => fail(value.pos, format!("`{ty}` has no field `{name}`")),
        };
        let values = self.arguments(&mut env, given.iter().map(written).collect(), want);
        let (ty, mut fields) = (make(ty.0, env.types()), Vec::new());
        let base = base.map(|base| self.place(base, ty));
        for (index, (name, _)) in declared.iter().enumerate() {
            fields.push(match (given.iter().position(|it| it.0 == *name), &base) {
                (Some(position), _) => values[position],
                (None, Some(base)) if base.ty == ty => self.take(&base.field(variant, index)),
                _ => self.fail(format!("the field `{name}` is missing")),
            });
        }
        self.aggregate(ty, variant, &fields)
    }
}
