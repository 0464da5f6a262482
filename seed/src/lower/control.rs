//! Statements, choices and loops.

use super::builder::{Body, Operand};
use super::patterns::alternatives;
use super::places::Place;
use crate::check::types::*;
use crate::ir::{Address, Label};
use crate::syntax::ast::{Arm, Expr, ExprKind as E, Name, Operator, Statement};

/// A point where control flow joins with a value.
pub struct Target {
    pub ty: Ty,
    /// Until a first value arrives, `ty` is only a hint.
    slot: Option<Address>,
    label: Label,
    depth: usize,
    name: Option<Name>,
    /// Where a loop's `continue` goes.
    again: Option<Label>,
}

impl Body<'_> {
    pub fn open_target(&mut self, name: Option<Name>, ty: Ty) -> usize {
        // The function's exit leaves the scope of the parameters too.
        let depth = self.scopes.len() - usize::from(self.targets.is_empty());
        let label = self.label();
        self.targets.push(Target {
            ty,
            slot: None,
            label,
            depth,
            name,
            again: None,
        });
        self.targets.len() - 1
    }

    /// Carries a value to a target, dropping what lies between.
    pub fn leave(&mut self, target: usize, value: Operand) -> Operand {
        let Target { ty, slot, .. } = self.targets[target];
        if value.ty != NEVER {
            let value = match slot.is_some() || (target == 0 && ty.is_known()) {
                true => self.check(value, ty),
                false => self.coerce(value, ty),
            };
            let slot = slot.unwrap_or_else(|| self.slot(value.ty));
            (self.targets[target].ty, self.targets[target].slot) = (value.ty, Some(slot));
            self.store(slot, value);
        }
        self.unwind(self.targets[target].depth);
        self.diverge((value.ty != NEVER).then_some(self.targets[target].label))
    }

    pub fn close_target(&mut self) -> Operand {
        let target = self.targets.pop().expect("a target is open");
        self.jump(target.label, target.label);
        match target.slot {
            Some(slot) => self.load(slot, target.ty),
            None if self.targets.is_empty() && target.ty.is_known() => self.undefined(target.ty),
            None => self.undefined(NEVER),
        }
    }

    pub fn leave_with(&mut self, target: usize, value: Option<Expr>) -> Operand {
        let want = self.targets[target].ty;
        let value = match value {
            Some(value) => self.with_temporaries(|body| body.rvalue(value, want)),
            None => self.undefined(UNIT),
        };
        self.leave(target, value)
    }

    pub fn control(&mut self, expr: Expr, want: Ty) -> Operand {
        match expr.kind {
            E::Block(statements, tail) => self.block(statements, tail, want),
            E::If(condition, then, otherwise) => {
                let target = self.open_target(None, if otherwise.is_some() { want } else { UNIT });
                self.when(condition, |body| body.leave_with(target, Some(then)));
                self.leave_with(target, otherwise);
                self.close_target()
            }
            E::Match(value, arms) => self.match_arms(value, arms, want),
            E::Labelled(name, body) => self.repetition(Some(name), body, want),
            E::Loop(..) | E::For(..) => self.repetition(None, expr, want),
            E::Return(value) => self.leave_with(0, value),
            E::Break(name, value) => self.leave_with(self.enclosing(name), value),
            E::Continue(name) => {
                let Target { depth, again, .. } = self.targets[self.enclosing(name)];
                self.unwind(depth);
                self.diverge(again)
            }
            E::Assert(condition, why) => {
                let target = self.open_target(None, UNIT);
                self.when(condition, |body| body.leave_with(target, None));
                let why = match why {
                    Some(why) => self.expect(why, TEXT),
                    None => self.text(b"", TEXT),
                };
                self.pos = expr.pos;
                self.call_core("assertion_failed", &[], vec![why]);
                self.close_target()
            }
            _ => self.fail("expected a value"),
        }
    }

    fn enclosing(&self, name: Option<Name>) -> usize {
        let named = |target: &Target| name.map_or(target.again.is_some(), |_| target.name == name);
        let found = self.targets.iter().rposition(named);
        found.unwrap_or_else(|| self.fail("there is no such loop here"))
    }

    fn block(&mut self, statements: &[Statement], tail: Option<Expr>, want: Ty) -> Operand {
        self.scoped(|body| {
            for &statement in statements {
                body.with_temporaries(|body| match statement {
                    Statement::Let(binding) => body.let_statement(&binding),
                    Statement::Expr(expr) | Statement::Open(expr) => {
                        let value = body.rvalue(expr, HOLE);
                        if body.world.needs_drop(value.ty) {
                            let place = Place::new(value.ty, body.spill(value));
                            body.drop_place(&place);
                        }
                    }
                    Statement::Empty => {}
                });
            }
            match tail {
                Some(tail) => body.with_temporaries(|body| body.rvalue(tail, want)),
                None => body.undefined(if body.is_reachable() { UNIT } else { NEVER }),
            }
        })
    }

    /// Runs `action`, which must leave, if `test` does not jump to the label that it is given.
    pub fn attempt(
        &mut self,
        test: impl FnOnce(&mut Self, Label),
        action: impl FnOnce(&mut Self) -> Operand,
    ) {
        let otherwise = self.label();
        self.scoped(|body| {
            test(body, otherwise);
            action(body);
            body.jump(otherwise, otherwise);
        });
    }

    fn when(&mut self, condition: Expr, action: impl FnOnce(&mut Self) -> Operand) {
        self.attempt(|body, no| body.condition(condition, no), action);
    }

    pub fn condition(&mut self, expr: Expr, otherwise: Label) {
        match expr.kind {
            E::Binary(Operator::And, left, right) => {
                self.condition(left, otherwise);
                self.condition(right, otherwise);
            }
            E::Let(pattern, value) => {
                let place = self.place(value, HOLE);
                self.bind(pattern, &place, otherwise, None);
            }
            _ => {
                let test = self.with_temporaries(|body| body.expect(expr, BOOL));
                let test = self.value(test);
                self.require(test, otherwise);
            }
        }
    }

    pub fn boolean(&mut self, expr: Expr) -> Operand {
        let target = self.open_target(None, BOOL);
        let answer = |body: &mut Self, bits: u64| {
            let value = body.number(BOOL, bits);
            body.leave(target, value)
        };
        match expr.kind {
            E::Binary(Operator::Or, left, right) => {
                self.when(left, |body| answer(body, 1));
                self.when(right, |body| answer(body, 1));
            }
            E::Is(value, pattern) => {
                let place = self.place(value, HOLE);
                let test = |body: &mut Self, no| body.test(pattern, &place, no);
                self.attempt(test, |body| answer(body, 1));
            }
            _ => self.when(expr, |body| answer(body, 1)),
        }
        answer(self, 0);
        self.close_target()
    }

    fn match_arms(&mut self, value: Expr, arms: &[Arm], want: Ty) -> Operand {
        let place = self.place(value, HOLE);
        let target = self.open_target(None, want);
        for &(whole, guard, value) in arms {
            // A guard that fails goes on to the next alternative, so each gets an arm of its own.
            for pattern in guard.map_or(vec![whole], |_| alternatives(whole)) {
                let test = |body: &mut Self, no| body.bind(pattern, &place, no, guard);
                self.attempt(test, |body| body.leave_with(target, Some(value)));
            }
        }
        self.diverge(None);
        self.close_target()
    }

    fn repetition(&mut self, name: Option<Name>, expr: Expr, want: Ty) -> Operand {
        let iterator = match expr.kind {
            E::For(_, source, _) => {
                let source = self.rvalue(source, HOLE);
                let method = self.required_method("IntoIterator", "into_iter", source.ty);
                let iterator = self.invoke(method, vec![source]);
                Some(self.hold(iterator))
            }
            _ => None,
        };
        let (target, again) = (self.open_target(name, want), self.label());
        self.targets[target].again = Some(again);
        self.jump(again, again);
        let round = |body: &mut Self, block: Expr| {
            body.expect(block, UNIT);
            body.unwind(body.targets[target].depth);
            body.diverge(Some(again))
        };
        match (&expr.kind, iterator) {
            (&E::Loop(None, block), _) => {
                return (round(self, block), self.close_target()).1;
            }
            (&E::Loop(Some(condition), block), _) => {
                self.when(condition, |body| round(body, block))
            }
            (&E::For(pattern, _, block), Some(iterator)) => {
                let next = |body: &mut Self, otherwise| {
                    let method = body.required_method("Iterator", "next", iterator.ty);
                    let this = body.borrow(&iterator, true);
                    let item = body.invoke(method, vec![this]);
                    let item = body.hold(item);
                    body.require_variant(&item, 1, otherwise);
                    body.bind(pattern, &body.field(&item, 1, 0), otherwise, None);
                };
                self.attempt(next, |body| round(body, block));
            }
            _ => return (self.leave_with(target, Some(expr)), self.close_target()).1,
        }
        self.leave_with(target, None);
        self.close_target()
    }

    pub fn try_operator(&mut self, operand: Expr, want: Ty) -> Operand {
        let (pos, world, result) = (self.pos, self.world, self.targets[0].ty);
        let is_option = world.is_core(result, "Option");
        if !is_option && !world.is_core(result, "Result") {
            self.fail("`?` needs a function that gives an `Option` or a `Result`");
        }
        let hint = make(result.0, [want, HOLE].into_iter().take(result.1.len()));
        let value = self.rvalue(operand, hint);
        self.pos = pos;
        if value.ty.0 != result.0 {
            self.fail(format!("`?` cannot turn `{}` into `{result}`", value.ty));
        }
        let (place, success) = (self.hold(value), usize::from(is_option));
        let fail = |body: &mut Self| {
            let error = (!is_option).then(|| body.take(&body.field(&place, 1, 0)));
            let error = error.map(|error| body.convert_error(error, result.1[1]));
            if let Some(error) = error {
                body.targets[0].ty = make(result.0, [result.1[0], error.ty]);
            }
            let label = body.label();
            body.failures.push((label, 1 - success, error));
            body.unwind(0);
            body.diverge(Some(label))
        };
        let test = |body: &mut Self, no| body.require_variant(&place, 1 - success, no);
        self.attempt(test, fail);
        self.take(&self.field(&place, success, 0))
    }

    /// Builds what each `?` returns. A closure's result type is known only now.
    pub fn write_failures(&mut self) {
        self.scopes[0].clear();
        for (label, variant, error) in std::mem::take(&mut self.failures) {
            self.jump(label, label);
            let failure = self.aggregate(self.targets[0].ty, variant, error.as_slice());
            self.leave(0, failure);
        }
    }

    fn convert_error(&mut self, error: Operand, to: Ty) -> Operand {
        if to.fits(error.ty) {
            return error;
        } else if self.world.is_core(to, "Error") {
            return self.call_core("into_error", &[error.ty], vec![error]);
        }
        let mut variants = self.world.layout(to).variants.iter();
        match variants.position(|fields| fields.len() == 1 && fields[0].ty == error.ty) {
            Some(variant) => self.aggregate(to, variant, &[error]),
            None => self.fail(format!("`?` cannot turn `{}` into `{to}`", error.ty)),
        }
    }
}
