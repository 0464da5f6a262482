//! Statements, choices and loops.

use super::*;

/// A point where control flow joins with a value.
#[derive(Clone, Copy)]
pub struct Target {
    ty: Ty,
    /// Until a first value arrives, `ty` is only a hint.
    slot: Option<Address>,
    label: Label,
    depth: usize,
    /// A loop's name, and where its `continue` goes.
    repeats: Option<(Option<Name>, Label)>,
}

impl Body {
    pub fn open_target(&mut self, repeats: Option<(Option<Name>, Label)>, ty: Ty) -> usize {
        // The function's exit leaves the scope of the parameters too.
        let depth = self.scopes.len() - usize::from(self.targets.is_empty());
        let (label, slot) = (self.label(), None);
        self.targets.push(Target {
            ty,
            slot,
            label,
            depth,
            repeats,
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
            Some(slot) => self.view(slot, target.ty),
            None if self.targets.is_empty() && target.ty.is_known() => self.undefined(target.ty),
            None => self.undefined(NEVER),
        }
    }

    pub fn leave_with(&mut self, target: usize, value: Option<Expr>) -> Operand {
        let want = self.targets[target].ty;
        let value = match value {
            Some(value) => self.scoped(|body| body.rvalue(value, want)),
            None => self.undefined(UNIT),
        };
        self.leave(target, value)
    }

    pub fn control(&mut self, expr: Expr, want: Ty) -> Operand {
        match expr.kind {
            E::Block(statements, tail) => self.scoped(|body| body.block(statements, tail, want)),
            E::If(condition, then, otherwise) => {
                let target = self.open_target(None, if otherwise.is_some() { want } else { UNIT });
                self.arm(target, then, |body, no| body.condition(condition, no));
                self.leave_with(target, otherwise);
                self.close_target()
            }
            E::And(..) => {
                let [yes, no] = [true, false].map(|it| sugar::truth(expr.pos, it));
                self.control(node(expr.pos, E::If(expr, yes, Some(no))), BOOL)
            }
            E::Match(value, arms) => self.match_arms(value, arms, want),
            E::Loop(name, round) => {
                let again = self.label();
                self.open_target(Some((name, again)), want);
                self.jump(again, again);
                self.expect(round, UNIT);
                self.diverge(Some(again));
                self.close_target()
            }
            E::Return(value) => self.leave_with(0, value),
            E::Break(name, value) => self.leave_with(self.enclosing(name), value),
            E::Continue(name) => {
                let Target { depth, repeats, .. } = self.targets[self.enclosing(name)];
                self.unwind(depth);
                self.diverge(repeats.map(|(_, again)| again))
            }
            _ => self.fail("expected a value"),
        }
    }

    fn enclosing(&self, name: Option<Name>) -> usize {
        let named = |it: &Target| it.repeats.is_some_and(|it| name.is_none() || it.0 == name);
        let found = self.targets.iter().rposition(named);
        found.unwrap_or_else(|| self.fail("there is no such loop here"))
    }

    fn block(&mut self, statements: &[Expr], tail: Option<Expr>, want: Ty) -> Operand {
        for statement in statements {
            if let E::Declare(declaration) = statement.kind {
                let bound = self.scoped(|body| body.let_statement(declaration));
                self.variables.extend(bound);
                continue;
            }
            self.scoped(|body| {
                let value = body.rvalue(statement, HOLE);
                body.droppable(value).inspect(|it| body.drop_place(it));
            });
        }
        match tail {
            Some(tail) => self.scoped(|body| body.rvalue(tail, want)),
            None => self.undefined(if self.reached[self.block] {
                UNIT
            } else {
                NEVER
            }),
        }
    }

    /// Carries `value` to the target, unless `test` jumps to the label that it is given.
    fn arm(&mut self, target: usize, value: Expr, test: impl FnOnce(&mut Self, Label)) {
        let otherwise = self.label();
        self.scoped(|body| {
            test(body, otherwise);
            body.leave_with(target, Some(value));
            body.jump(otherwise, otherwise);
        });
    }

    pub fn condition(&mut self, expr: Expr, otherwise: Label) {
        match expr.kind {
            E::And(left, right) => {
                self.condition(left, otherwise);
                self.condition(right, otherwise);
            }
            E::Let(pattern, value) => {
                let place = self.place(value, HOLE);
                self.bind(pattern, &place, otherwise, None);
            }
            _ => {
                let test = self.scoped(|body| body.expect(expr, BOOL));
                self.require(test.value, otherwise);
            }
        }
    }

    fn match_arms(&mut self, value: Expr, arms: &[Arm], want: Ty) -> Operand {
        let place = self.place(value, HOLE);
        let target = self.open_target(None, want);
        for &(whole, guard, value) in arms {
            // A guard that fails goes on to the next alternative, so each gets an arm of its own.
            for pattern in guard.map_or(vec![whole], |_| patterns::alternatives(whole)) {
                self.arm(target, value, |it, no| it.bind(pattern, &place, no, guard));
            }
        }
        self.diverge(None);
        self.close_target()
    }

    pub fn try_operator(&mut self, operand: Expr, want: Ty) -> Operand {
        let result = self.targets[0].ty;
        let is_option = result.is_core("Option");
        if !is_option && !result.is_core("Result") {
            self.fail("`?` needs a function that gives an `Option` or a `Result`");
        }
        let hint = make(result.0, [want, HOLE].into_iter().take(result.1.len()));
        let value = self.rvalue(operand, hint);
        if value.ty.0 != result.0 {
            self.fail(format!("`?` cannot turn `{}` into `{result}`", value.ty));
        }
        let (place, success) = (self.hold(value), usize::from(is_option));
        let (failed, succeeded) = (self.label(), self.label());
        self.require_variant(&place, 1 - success, succeeded);
        let error = (!is_option).then(|| self.take(&place.field(1, 0)));
        let error = error.map(|error| self.convert_error(error, result.1[1]));
        error.inspect(|it| self.targets[0].ty = make(result.0, [result.1[0], it.ty]));
        self.failures.push((failed, 1 - success, error));
        self.unwind(0);
        self.jump(failed, succeeded);
        self.take(&place.field(success, 0))
    }

    /// Builds what each `?` returns, since a closure's result type is known only now, and gives the result.
    pub fn close_exit(&mut self) -> Operand {
        self.scopes[0].clear();
        for (label, variant, error) in std::mem::take(&mut self.failures) {
            self.jump(label, label);
            let failure = self.aggregate(self.targets[0].ty, variant, error.as_slice());
            self.leave(0, failure);
        }
        self.close_target()
    }

    fn convert_error(&mut self, error: Operand, to: Ty) -> Operand {
        if to.fits(error.ty) {
            return error;
        } else if to.is_core("Error") {
            return self.call_core("into_error", &[error.ty], vec![error]);
        }
        let mut variants = to.layout().variants.iter();
        match variants.position(|fields| fields.len() == 1 && fields[0].ty == error.ty) {
            Some(variant) => self.aggregate(to, variant, &[error]),
            None => self.fail(format!("`?` cannot turn `{}` into `{to}`", error.ty)),
        }
    }
}
