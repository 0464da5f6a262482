//! Patterns. A first walk tests and copies into the bindings; a second, once the guard has passed,
//! records the moves.

use super::*;

type Guard = Option<Expr>;

#[derive(Clone, Copy, Default)]
struct Walk {
    otherwise: Label,
    /// The scope that drops the bindings, and the index of the first of them.
    scope: usize,
    first: usize,
    commit: bool,
    /// Whether bindings borrow by default, and if so whether mutably.
    mode: Option<bool>,
}

/// The patterns with no `|` in them that together make up `pattern`, in the order to try them.
pub fn alternatives(pattern: Pattern) -> Vec<Pattern> {
    let rebuilt = |kind| node(pattern.pos, kind);
    match pattern.kind {
        P::Or(all) => all.iter().flat_map(|one| alternatives(one)).collect(),
        P::Deref(is_mut, inner) => {
            let each = alternatives(inner).into_iter();
            each.map(|inner| rebuilt(P::Deref(is_mut, inner))).collect()
        }
        P::Parts(path, parts) => {
            let mut rows: Vec<List<_>> = vec![&[]];
            for &(name, part) in parts {
                let ends = alternatives(part);
                let longer = |row, end| list([row, &[(name, end)][..]].concat());
                let with_each = |row| ends.iter().map(move |end| longer(row, *end));
                rows = rows.into_iter().flat_map(with_each).collect();
            }
            Vec::from_iter(rows.iter().map(|row| rebuilt(P::Parts(path, row))))
        }
        _ => vec![pattern],
    }
}

impl Body {
    /// Gives the variables that it declares.
    pub fn let_statement(&mut self, declaration: Declaration) -> Vec<Variable> {
        let (pattern, ty, value, diverging) = declaration;
        let ty = ty.map_or(HOLE, |ty| self.env.resolve(ty));
        // The innermost scope is that of the statement's temporaries.
        let scope = self.scopes.len() - 2;
        let Some(value) = value else {
            let P::Binding(name, ..) = pattern.kind else {
                fail(pattern.pos, "this pattern needs a value")
            };
            return vec![(name, true, self.declare(name, true, ty, scope))];
        };
        if ty.is_reference() {
            self.extended.push((value, scope));
        }
        self.extend_temporaries(value, scope);
        let place = if ty == HOLE {
            self.place(value, HOLE)
        } else {
            let value = self.expect(value, ty);
            self.hold(value)
        };
        let (first, otherwise, done) = (self.variables.len(), self.label(), self.label());
        self.bind_in(scope, pattern, &place, otherwise, None);
        self.jump(done, otherwise);
        let bound = self.variables.split_off(first);
        if let Some(block) = diverging {
            self.unwind(scope + 1);
            self.rvalue(block, NEVER);
        }
        self.end(Op::Unreachable, done);
        bound
    }

    fn extend_temporaries(&mut self, expr: Expr, scope: usize) {
        let parts = match expr.kind {
            E::Borrow(_, operand) => {
                let bases = std::iter::successors(Some(operand), |place| match place.kind {
                    E::Field(of, _) | E::Index(of, _) | E::Deref(of) | E::Group(of) => Some(of),
                    _ => None,
                });
                self.extended.extend(bases.map(|base| (base, scope)));
                vec![operand]
            }
            E::Group(inner) | E::Cast(inner, _) | E::Block(_, Some(inner)) => vec![inner],
            E::If(_, then, Some(otherwise)) => vec![then, otherwise],
            E::Match(_, arms) => arms.iter().map(|arm| arm.2).collect(),
            E::Tuple(parts) | E::Array(parts) => parts.to_vec(),
            E::Struct(_, fields) => fields.iter().map(|field| field.1).collect(),
            _ => Vec::new(),
        };
        for part in parts {
            self.extend_temporaries(part, scope);
        }
    }

    fn declare(&mut self, name: Name, mutable: bool, ty: Ty, scope: usize) -> Place {
        let slot = self.slot(ty);
        let place = self.track(Place::new(ty, slot), Some(scope));
        self.variables.push((name, mutable, place.clone()));
        place
    }

    pub fn bind_parameter(&mut self, pattern: Pattern, value: Operand) {
        let place = self.hold(value);
        if let P::Binding(name, mutable, None) = pattern.kind {
            return self.variables.push((name, mutable, place));
        }
        let next = self.label();
        self.bind(pattern, &place, next, None);
        self.jump(next, next);
    }

    pub fn bind(&mut self, pattern: Pattern, place: &Place, no: Label, guard: Guard) {
        self.bind_in(self.scopes.len() - 1, pattern, place, no, guard);
    }

    fn bind_in(&mut self, scope: usize, pattern: Pattern, at: &Place, no: Label, guard: Guard) {
        let mut walk = Walk::default();
        (walk.otherwise, walk.scope, walk.first) = (no, scope, self.variables.len());
        self.walk(pattern, at.clone(), walk);
        let bound = &self.variables[walk.first..];
        walk.commit = bound.iter().any(|variable| variable.2.owner.is_some());
        guard.inspect(|guard| self.condition(guard, walk.otherwise));
        if walk.commit {
            self.walk(pattern, at.clone(), walk);
        }
    }

    fn walk(&mut self, pattern: Pattern, mut place: Place, mut walk: Walk) {
        let outer = std::mem::replace(&mut self.pos, pattern.pos);
        let looks_inside = matches!(pattern.kind, P::Value(_) | P::Range(_) | P::Parts(..));
        while looks_inside && let Head::Reference(mutable) = place.ty.0 {
            walk.mode = Some(mutable && walk.mode != Some(false));
            place = self.dereference(&place).expect("a reference");
        }
        match pattern.kind {
            P::Wildcard | P::Rest => {}
            P::Slice => outside_subset(pattern.pos, "slice patterns"),
            P::Binding(name, mutable, by_reference) => {
                walk.mode = by_reference.or(walk.mode);
                self.bind_name(name, mutable, &place, walk);
            }
            P::Deref(_, inner) => {
                let place = self.dereference(&place);
                let place = place.unwrap_or_else(|| self.fail("expected a reference"));
                self.walk(inner, place, Walk { mode: None, ..walk });
            }
            P::Or(alternatives) => {
                let matched = self.label();
                for alternative in alternatives {
                    let otherwise = self.label();
                    self.walk(alternative, place.clone(), Walk { otherwise, ..walk });
                    self.jump(matched, otherwise);
                }
                self.jump(walk.otherwise, matched);
            }
            P::Value(value) if self.constructor(value, place.ty).is_some() => {
                self.walk_parts(Some(value), &[], &place, walk)
            }
            P::Value(value) => self.require_order(&place, Comparison::Eq, value, walk),
            P::Range(ends) => {
                for &(op, end) in ends {
                    self.require_order(&place, op, end, walk);
                }
            }
            P::Parts(path, parts) => self.walk_parts(path, parts, &place, walk),
        }
        self.pos = outer;
    }

    fn walk_parts(&mut self, path: Option<Expr>, parts: List<Part>, at: &Place, walk: Walk) {
        let variant = match path.map(|path| self.constructor(path, at.ty)) {
            Some(Some((ty, _, variant))) if ty.0 == at.ty.0 => variant,
            None if at.ty.0 == Head::Tuple => 0,
            _ => self.fail(format!("this pattern cannot match `{}`", at.ty)),
        };
        self.require_variant(at, variant, walk.otherwise);
        let (fields, mut next) = (&at.ty.layout().variants[variant], 0);
        for &(name, part) in parts {
            if let P::Rest = part.kind {
                next += (fields.len() + 1).saturating_sub(parts.len());
                continue;
            }
            let index = match name {
                "" => (next < fields.len()).then_some(next),
                _ => fields.iter().position(|field| field.name == name),
            };
            let index = index.unwrap_or_else(|| fail(part.pos, "there is no such field"));
            self.walk(part, at.field(variant, index), walk);
            next += 1;
        }
        if next != fields.len() {
            self.fail(format!("expected {} fields in this pattern", fields.len()));
        }
    }

    fn require_order(&mut self, place: &Place, op: Comparison, value: Expr, walk: Walk) {
        let test = if place.ty.scalar().is_some() {
            let (left, right) = (self.take(place), self.expect(value, place.ty));
            self.compute(BOOL, Op::Compare(op, left.value, right.value))
        } else {
            let right = self.place(value, place.ty);
            self.compare_places(op, place.clone(), right)
        };
        self.require(test.value, walk.otherwise);
    }

    fn bind_name(&mut self, name: Name, mutable: bool, place: &Place, walk: Walk) {
        let mut bound = self.variables[walk.first..].iter();
        let known = bound.find(|it| it.0 == name).map(|it| it.2.clone());
        if let (true, Some(variable)) = (walk.commit, &known) {
            if walk.mode.is_none() {
                self.mark_moved(place);
                self.mark_filled(variable);
            }
            return;
        }
        let value = match walk.mode {
            Some(mutable) => self.borrow(place, mutable),
            None => self.view(place.address, place.ty),
        };
        let variable = known.unwrap_or_else(|| self.declare(name, mutable, value.ty, walk.scope));
        let value = self.check(value, variable.ty);
        self.store(variable.address, value);
    }
}
