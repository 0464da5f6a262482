//! Patterns. A first walk tests and copies into the bindings; a second, once the guard has passed,
//! records the moves.

use super::builder::{Body, Operand};
use super::places::Place;
use crate::check::layout::scalar;
use crate::check::types::*;
use crate::ir::{Comparison, Label, Op};
use crate::source::{list, outside_subset};
use crate::syntax::ast::{Expr, ExprKind as E, Let, Name, Pattern, PatternKind as P, node};
use std::iter::zip;

#[derive(Clone, Copy)]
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
    let each = |parts: &[Pattern], rebuild: &dyn Fn(Vec<Pattern>) -> P| {
        let mut rows = vec![Vec::new()];
        for choices in parts.iter().map(|part| alternatives(part)) {
            let extend = |row: &Vec<Pattern>| {
                Vec::from_iter(choices.iter().map(|&choice| [row, &[choice][..]].concat()))
            };
            rows = rows.iter().flat_map(extend).collect();
        }
        Vec::from_iter(rows.into_iter().map(|row| node(pattern.pos, rebuild(row))))
    };
    match pattern.kind {
        P::Or(all) => all.iter().flat_map(|one| alternatives(one)).collect(),
        P::Deref(is_mut, to) => each(&[to], &|row| P::Deref(is_mut, row[0])),
        P::Tuple(path, parts) => each(parts, &|row| P::Tuple(path, list(row))),
        P::Struct(path, fields) => {
            let (names, parts): (Vec<_>, Vec<_>) = fields.iter().copied().unzip();
            each(&parts, &|row| {
                P::Struct(path, list(zip(names.clone(), row)))
            })
        }
        _ => vec![pattern],
    }
}

impl Body<'_> {
    pub fn let_statement(&mut self, &Let(pattern, ty, value, diverging): &Let) {
        let ty = ty.map_or(HOLE, |ty| self.world.resolve(ty, &self.env));
        // The innermost scope is that of the statement's temporaries.
        let scope = self.scopes.len() - 2;
        self.pos = pattern.pos;
        let Some(value) = value else {
            let P::Binding(name, ..) = pattern.kind else {
                self.fail("this pattern needs a value")
            };
            self.declare(name, true, ty, scope);
            return;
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
        self.bind_from(self.new_walk(scope, otherwise), pattern, &place, None);
        self.jump(done, otherwise);
        let bound = self.variables.split_off(first);
        if let Some(block) = diverging {
            self.unwind(scope + 1);
            self.rvalue(block, NEVER);
        }
        self.diverge(None);
        self.jump(done, done);
        self.variables.extend(bound);
    }

    fn extend_temporaries(&mut self, expr: Expr, scope: usize) {
        let parts = match expr.kind {
            E::Borrow(_, operand) => {
                let mut base = operand;
                while let E::Field(of, _) | E::Index(of, _) | E::Deref(of) | E::Group(of) =
                    base.kind
                {
                    base = of;
                }
                self.extended.push((base, scope));
                vec![operand]
            }
            E::Group(inner) | E::Cast(inner, _) | E::Block(_, Some(inner)) => vec![inner],
            E::If(_, then, Some(otherwise)) => vec![then, otherwise],
            E::Match(_, arms) => arms.iter().map(|arm| arm.2).collect(),
            E::Tuple(parts) | E::Array(parts) => parts.to_vec(),
            E::Struct(_, fields, _) => fields.iter().map(|field| field.1).collect(),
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

    fn new_walk(&self, scope: usize, otherwise: Label) -> Walk {
        Walk {
            otherwise,
            scope,
            first: self.variables.len(),
            commit: false,
            mode: None,
        }
    }

    pub fn test(&mut self, pattern: Pattern, place: &Place, otherwise: Label) {
        self.walk(
            pattern,
            place.clone(),
            self.new_walk(self.scopes.len() - 1, otherwise),
        );
    }

    pub fn bind(&mut self, pattern: Pattern, place: &Place, no: Label, guard: Option<Expr>) {
        self.bind_from(
            self.new_walk(self.scopes.len() - 1, no),
            pattern,
            place,
            guard,
        );
    }

    fn bind_from(&mut self, mut walk: Walk, pattern: Pattern, at: &Place, guard: Option<Expr>) {
        self.walk(pattern, at.clone(), walk);
        let bound = &self.variables[walk.first..];
        walk.commit = bound.iter().any(|variable| variable.2.owner.is_some());
        guard.inspect(|guard| self.condition(guard, walk.otherwise));
        if walk.commit {
            self.walk(pattern, at.clone(), walk);
        }
    }

    fn walk(&mut self, pattern: Pattern, mut place: Place, mut walk: Walk) {
        self.pos = pattern.pos;
        match pattern.kind {
            P::Wildcard | P::Rest => return,
            P::Slice => outside_subset(pattern.pos, "slice patterns"),
            P::Binding(name, mutable, by_reference) => {
                walk.mode = by_reference.or(walk.mode);
                return self.bind_name(name, mutable, &place, walk);
            }
            P::Deref(_, inner) => {
                let place = self.dereference(&place);
                let place = place.unwrap_or_else(|| self.fail("expected a reference"));
                return self.walk(inner, place, Walk { mode: None, ..walk });
            }
            P::Or(alternatives) => {
                let matched = self.label();
                for alternative in alternatives {
                    let otherwise = self.label();
                    self.walk(alternative, place.clone(), Walk { otherwise, ..walk });
                    self.jump(matched, otherwise);
                }
                return self.jump(walk.otherwise, matched);
            }
            _ => {}
        }
        while let Head::Reference(mutable) = place.ty.0 {
            walk.mode = Some(mutable && walk.mode != Some(false));
            place = self.dereference(&place).expect("a reference");
        }
        match pattern.kind {
            P::Value(value) if self.constructor(value, place.ty).is_some() => {
                self.enter_variant(Some(value), &place, walk);
            }
            P::Value(value) => self.require_order(&place, Comparison::Eq, value, walk),
            P::Range(start, end, inclusive) => {
                start.inspect(|start| self.require_order(&place, Comparison::Ge, start, walk));
                let below = if inclusive {
                    Comparison::Le
                } else {
                    Comparison::Lt
                };
                end.inspect(|end| self.require_order(&place, below, end, walk));
            }
            P::Tuple(path, fields) => {
                let variant = self.enter_variant(path, &place, walk);
                let count = self.world.layout(place.ty).variants[variant].len();
                let is_rest = |field: &Pattern| matches!(field.kind, P::Rest);
                let mut runs = fields.splitn(2, is_rest);
                let (head, tail) = (runs.next().unwrap_or_default(), runs.next());
                if tail.map_or(head.len() != count, |tail| head.len() + tail.len() > count) {
                    self.fail(format!("expected {count} fields in this pattern"));
                }
                let tail = tail.unwrap_or_default();
                for (index, field) in zip(0.., head).chain(zip(count - tail.len().., tail)) {
                    self.walk(field, self.field(&place, variant, index), walk);
                }
            }
            P::Struct(path, fields) => {
                let variant = self.enter_variant(Some(path), &place, walk);
                let declared = &self.world.layout(place.ty).variants[variant];
                for (name, field) in fields {
                    let index = declared.iter().position(|field| field.name == *name);
                    let index = index.unwrap_or_else(|| self.fail(format!("no field `{name}`")));
                    self.walk(field, self.field(&place, variant, index), walk);
                }
            }
            _ => unreachable!("handled above"),
        }
    }

    fn enter_variant(&mut self, path: Option<Expr>, place: &Place, walk: Walk) -> usize {
        let named = path.map_or(Some((UNIT, 0)), |path| self.constructor(path, place.ty));
        let Some((_, variant)) = named.filter(|(ty, _)| ty.0 == place.ty.0) else {
            self.fail(format!("this pattern cannot match `{}`", place.ty))
        };
        self.require_variant(place, variant, walk.otherwise);
        variant
    }

    fn require_order(&mut self, place: &Place, op: Comparison, value: Expr, walk: Walk) {
        let test = if scalar(place.ty).is_some() {
            let (left, right) = (self.take(place), self.expect(value, place.ty));
            let (left, right) = (self.value(left), self.value(right));
            self.compute(BOOL, Op::Compare(op, left, right))
        } else {
            let right = self.place(value, place.ty);
            self.compare_places(op, place.clone(), right)
        };
        let test = self.value(test);
        self.require(test, walk.otherwise);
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
            None => self.load(place.address, place.ty),
        };
        let variable = known.unwrap_or_else(|| self.declare(name, mutable, value.ty, walk.scope));
        let value = self.check(value, variable.ty);
        self.store(variable.address, value);
    }
}
