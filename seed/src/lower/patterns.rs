//! Patterns. A first walk tests and copies into the bindings; a second, once the guard has passed,
//! records the moves.

use super::builder::{Body, Operand, Variable};
use super::places::Place;
use crate::check::layout::scalar;
use crate::check::types::*;
use crate::ir::{Comparison, Label, Op};
use crate::source::{list, outside_subset};
use crate::syntax::ast::{Expr, ExprKind, Name, Pattern, PatternKind, node};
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
    let each = |parts: &[Pattern], rebuild: &dyn Fn(Vec<Pattern>) -> PatternKind| {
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
        PatternKind::Or(all) => all.iter().flat_map(|one| alternatives(one)).collect(),
        PatternKind::Deref(inner) => each(&[inner], &|row| PatternKind::Deref(row[0])),
        PatternKind::Tuple(path, parts) => each(parts, &|row| PatternKind::Tuple(path, list(row))),
        PatternKind::Struct(path, fields) => {
            let (names, parts): (Vec<_>, Vec<_>) = fields.iter().copied().unzip();
            each(&parts, &|row| {
                PatternKind::Struct(path, list(zip(names.clone(), row)))
            })
        }
        _ => vec![pattern],
    }
}

impl Body<'_> {
    pub fn let_statement(
        &mut self,
        pattern: Pattern,
        ty: Option<Expr>,
        value: Option<Expr>,
        diverging: Option<Expr>,
    ) {
        let (ty, scope) = (
            ty.map_or(HOLE, |ty| self.world.resolve(ty, &self.env)),
            self.scopes.len() - 2,
        );
        self.pos = pattern.pos;
        let Some(value) = value else {
            let PatternKind::Binding { name, .. } = pattern.kind else {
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
        self.bind(pattern, &place, otherwise, scope, None);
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
        match expr.kind {
            ExprKind::Borrow(_, mut operand) => {
                self.extend_temporaries(operand, scope);
                while let ExprKind::Field(base, _)
                | ExprKind::Index(base, _)
                | ExprKind::Deref(base)
                | ExprKind::Group(base) = operand.kind
                {
                    operand = base;
                }
                self.extended.push((operand, scope));
            }
            ExprKind::Group(inner) | ExprKind::Cast(inner, _) | ExprKind::Block(_, Some(inner)) => {
                self.extend_temporaries(inner, scope)
            }
            ExprKind::If(_, then, Some(otherwise)) => [then, otherwise]
                .into_iter()
                .for_each(|part| self.extend_temporaries(part, scope)),
            ExprKind::Match(_, arms) => arms
                .iter()
                .for_each(|arm| self.extend_temporaries(arm.2, scope)),
            ExprKind::Tuple(parts) | ExprKind::Array(parts) => parts
                .iter()
                .for_each(|part| self.extend_temporaries(part, scope)),
            ExprKind::Struct(_, fields, _) => fields
                .iter()
                .for_each(|field| self.extend_temporaries(field.1, scope)),
            _ => {}
        }
    }

    fn declare(&mut self, name: Name, mutable: bool, ty: Ty, scope: usize) -> Place {
        let slot = self.slot(ty);
        let place = self.track(Place::new(ty, slot), Some(scope));
        self.variables.push(Variable {
            name,
            mutable,
            place: place.clone(),
        });
        place
    }

    pub fn bind_parameter(&mut self, pattern: Pattern, value: Operand) {
        let place = self.hold(value);
        if let PatternKind::Binding {
            name,
            mutable,
            by_reference: None,
        } = pattern.kind
        {
            return self.variables.push(Variable {
                name,
                mutable,
                place,
            });
        }
        let next = self.label();
        self.bind(pattern, &place, next, 0, None);
        self.jump(next, next);
    }

    pub fn test(&mut self, pattern: Pattern, place: &Place, otherwise: Label) {
        let (scope, first) = (self.scopes.len() - 1, self.variables.len());
        self.walk(
            pattern,
            place.clone(),
            Walk {
                otherwise,
                scope,
                first,
                commit: false,
                mode: None,
            },
        );
    }

    pub fn bind(
        &mut self,
        pattern: Pattern,
        place: &Place,
        otherwise: Label,
        scope: usize,
        guard: Option<Expr>,
    ) {
        let walk = Walk {
            otherwise,
            scope,
            first: self.variables.len(),
            commit: false,
            mode: None,
        };
        self.walk(pattern, place.clone(), walk);
        let moves = self.variables[walk.first..]
            .iter()
            .any(|variable| variable.place.owner.is_some());
        if let Some(guard) = guard {
            self.condition(guard, otherwise);
        }
        if moves {
            self.walk(
                pattern,
                place.clone(),
                Walk {
                    commit: true,
                    ..walk
                },
            );
        }
    }

    fn walk(&mut self, pattern: Pattern, mut place: Place, mut walk: Walk) {
        self.pos = pattern.pos;
        match pattern.kind {
            PatternKind::Wildcard | PatternKind::Rest => return,
            PatternKind::Slice => outside_subset(pattern.pos, "slice patterns"),
            PatternKind::Binding {
                name,
                mutable,
                by_reference,
            } => {
                return self.bind_name(
                    name,
                    mutable,
                    &place,
                    Walk {
                        mode: by_reference.or(walk.mode),
                        ..walk
                    },
                );
            }
            PatternKind::Deref(inner) => {
                let place = self
                    .dereference(&place)
                    .unwrap_or_else(|| self.fail("expected a reference"));
                return self.walk(inner, place, Walk { mode: None, ..walk });
            }
            PatternKind::Or(alternatives) => {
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
            PatternKind::Value(value) if self.constructor(value, place.ty).is_some() => {
                self.enter_variant(Some(value), &place, walk);
            }
            PatternKind::Value(value) => self.require_order(&place, Comparison::Eq, value, walk),
            PatternKind::Range(start, end, inclusive) => {
                start.inspect(|start| self.require_order(&place, Comparison::Ge, start, walk));
                end.inspect(|end| {
                    self.require_order(
                        &place,
                        if inclusive {
                            Comparison::Le
                        } else {
                            Comparison::Lt
                        },
                        end,
                        walk,
                    )
                });
            }
            PatternKind::Tuple(path, fields) => {
                let variant = self.enter_variant(path, &place, walk);
                let count = self.world.layout(place.ty).variants[variant].len();
                let rest = fields
                    .iter()
                    .position(|field| matches!(field.kind, PatternKind::Rest));
                if rest.map_or(fields.len() != count, |_| fields.len() > count + 1) {
                    self.fail(format!("expected {count} fields in this pattern"));
                }
                for (index, field) in fields
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| Some(*index) != rest)
                {
                    let index = if rest.is_some_and(|rest| index > rest) {
                        index + count - fields.len()
                    } else {
                        index
                    };
                    self.walk(field, self.field(&place, variant, index), walk);
                }
            }
            PatternKind::Struct(path, fields) => {
                let variant = self.enter_variant(Some(path), &place, walk);
                for (name, field) in fields {
                    let index = self.world.layout(place.ty).variants[variant]
                        .iter()
                        .position(|field| field.name == *name);
                    let index = index.unwrap_or_else(|| {
                        self.fail(format!("`{}` has no field `{name}`", place.ty))
                    });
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
        let known = self.variables[walk.first..]
            .iter()
            .find(|variable| variable.name == name);
        let known = known.map(|variable| variable.place.clone());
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
