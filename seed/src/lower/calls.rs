//! Calls, and the inference of type arguments from left to right.

use super::builder::{Body, Location, Operand, is_empty};
use super::paths::Meaning;
use super::places::Place;
use super::signature;
use crate::check::constants::is_untyped;
use crate::check::layout::scalar;
use crate::check::traits::{Instance, Selection};
use crate::check::types::*;
use crate::ir::{Op, Value};
use crate::source::outside_subset;
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Name, node};

/// What a call gives, for matching against the expected type.
pub enum Shape {
    Result(Expr),
    /// The struct or enum that owns the environment.
    Own,
}

impl Body<'_> {
    pub fn call(&mut self, callee: Expr, args: &[Expr], want: Ty) -> Operand {
        if let Some((ty, variant)) = self.constructor(callee, want) {
            return self.construct(ty, variant, args, want);
        }
        match (self.meaning(callee, HOLE), &callee.kind) {
            (Meaning::Item(function), _) if matches!(function.item.kind, ItemKind::Function(_)) => {
                self.call_function(function, None, args, want)
            }
            (Meaning::Value, &ExprKind::Field(base, name)) if name.parse::<u32>().is_err() => {
                self.call_method(base, name, &[], args, want)
            }
            (Meaning::Value, &ExprKind::Index(method, types))
                if let ExprKind::Field(base, name) = method.kind
                    && self.names_a_type(types[0]) =>
            {
                self.call_method(base, name, types, args, want)
            }
            _ => {
                let callee = self.place(callee, HOLE);
                let callee = self.search(callee, "way to be called", |body, place| {
                    (place.ty.1.len() >= 2
                        && !matches!(place.ty.0, Head::Named(_))
                        && body
                            .world
                            .select(body.world.core("FnOnce"), place.ty)
                            .is_some())
                    .then(|| place.clone())
                });
                self.call_value(callee, args)
            }
        }
    }

    fn names_a_type(&mut self, expr: Expr) -> bool {
        match expr.kind {
            ExprKind::Name(_) | ExprKind::Field(..) | ExprKind::Index(..) => {
                matches!(self.meaning(expr, HOLE), Meaning::Type(_))
            }
            _ => !matches!(
                expr.kind,
                ExprKind::Integer(..)
                    | ExprKind::Binary(..)
                    | ExprKind::Call(..)
                    | ExprKind::Cast(..)
                    | ExprKind::Deref(_)
            ),
        }
    }

    fn call_value(&mut self, callee: Place, args: &[Expr]) -> Operand {
        let (pos, params) = (self.pos, callee.ty.1[0]);
        let args = self.tuple(args, params);
        self.pos = pos;
        let args = self.check(args, params);
        let (this, contract, name) = match callee.ty.0 {
            Head::Closure(symbol) if self.output.consumes[&symbol] => {
                (self.take(&callee), "FnOnce", "call_once")
            }
            _ => (self.borrow(&callee, true), "FnMut", "call_mut"),
        };
        let method = self.world.trait_method(contract, name, callee.ty);
        self.invoke(
            method.unwrap_or_else(|| outside_subset(pos, "calls of `dyn FnOnce`")),
            vec![this, args],
        )
    }

    fn call_method(
        &mut self,
        base: Expr,
        name: Name,
        types: &[Expr],
        args: &[Expr],
        want: Ty,
    ) -> Operand {
        let (pos, receiver) = (self.pos, self.place(base, HOLE));
        self.pos = pos;
        let (method, this) = self.search(receiver, &format!("method `{name}`"), |body, place| {
            body.method_at(place, name)
        });
        let method = self.with_arguments(method, types);
        self.call_function(method, Some(this), args, want)
    }

    /// A method that takes the place as it is wins over one that needs it borrowed.
    fn method_at(&mut self, place: &Place, name: Name) -> Option<(Instance, Operand)> {
        if let Head::Reference(mutable) = place.ty.0
            && let Some(method) = self.world.find_member(place.ty.1[0], name, &self.env)
            && method.item.receiver() == Some(Some(mutable))
        {
            if mutable {
                self.make_mutable(place);
            }
            return Some((method, self.take(place)));
        }
        let method = self.world.find_member(place.ty, name, &self.env)?;
        let this = match method.item.receiver()? {
            Some(mutable) => self.borrow(place, mutable),
            None => self.take(place),
        };
        Some((method, this))
    }

    pub fn call_function(
        &mut self,
        mut callee: Instance,
        this: Option<Operand>,
        args: &[Expr],
        want: Ty,
    ) -> Operand {
        let function = callee.item.function();
        let params = &function.params[usize::from(this.is_some())..];
        let nothing = [node(self.pos, ExprKind::Text(b""))];
        let args = if args.is_empty() && callee.item.has_attribute("optional", "text") {
            &nothing
        } else {
            args
        };
        if params.len() != args.len() {
            self.fail(format!(
                "`{}` takes {} arguments, not {}",
                callee.item.name,
                params.len(),
                args.len()
            ));
        }
        if self.in_constant && !self.world.in_std(callee.item.pos) {
            outside_subset(self.pos, "comptime beyond constant arithmetic");
        }
        let guard = this.and_then(|this| self.guard(this));
        let pairs = params.iter().map(|param| param.1).zip(args.iter().copied());
        let values = self.arguments(
            &mut callee.env,
            pairs.collect(),
            Shape::Result(function.result),
            want,
        );
        self.release(vec![guard]);
        self.invoke(callee, this.into_iter().chain(values).collect())
    }

    /// Evaluates each argument against its written type, and so infers the parameters of `env`.
    pub fn arguments(
        &mut self,
        env: &mut Env,
        args: Vec<(Expr, Expr)>,
        shape: Shape,
        want: Ty,
    ) -> Vec<Operand> {
        let (world, pos) = (self.world, self.pos);
        let hints = self.hints(env, shape, want);
        let hinted = |env: &Env| {
            let mut hinted = env.clone();
            for (var, hint) in hinted.vars.iter_mut().zip(&hints) {
                var.1 = merge(var.1, hint).unwrap_or(var.1);
            }
            hinted
        };
        // Bare numbers wait for the other arguments, but not for closures, which need their types.
        let closure = args
            .iter()
            .position(|arg| matches!(arg.1.kind, ExprKind::Closure(_)))
            .unwrap_or(args.len());
        let mut order: Vec<usize> = (0..args.len()).collect();
        order[..closure].sort_by_key(|&index| is_untyped(args[index].1));
        let (mut values, mut guards) = (vec![self.undefined(UNIT); args.len()], Vec::new());
        for index in order {
            let (written, arg) = args[index];
            let _ = world.solve(env);
            let hinted = hinted(env);
            let hint = self
                .callable_hint(written, arg, &hinted)
                .unwrap_or(world.resolve(written, &hinted));
            let value = self.adapt(arg, hint);
            if value.ty != NEVER {
                world.learn(env, written, value.ty);
            }
            self.pos = arg.pos;
            values[index] = self.check(value, world.resolve(written, env));
            guards.push(self.guard(values[index]));
        }
        self.release(guards);
        self.pos = pos;
        let _ = world.solve(env);
        *env = hinted(env);
        self.conclude(env);
        values
    }

    fn conclude(&self, env: &mut Env) {
        if let Err((ty, contract)) = self.world.solve(env).and_then(|()| self.world.solve(env)) {
            self.fail(format!(
                "`{ty}` does not implement `{}` as this needs",
                contract.name
            ));
        }
        if let Some((name, _)) = env.vars.iter().find(|var| !var.1.is_known()) {
            self.fail(format!("cannot infer `{name}`; write the type"));
        }
    }

    /// What the expected type suggests for each parameter. Arguments may overrule it.
    fn hints(&self, env: &Env, shape: Shape, want: Ty) -> Vec<Ty> {
        let Shape::Result(written) = shape else {
            return if want.peeled().0 == Head::Named(env.owners[0]) {
                want.peeled().1.to_vec()
            } else {
                Vec::new()
            };
        };
        let attempt = |want: Ty| {
            let mut hinted = env.clone();
            self.world
                .learn(&mut hinted, written, want)
                .then(|| hinted.types())
        };
        attempt(want)
            .or_else(|| attempt(want.peeled()))
            .unwrap_or_default()
    }

    /// For a closure or function passed as a parameter with an `Fn` bound, a `dyn` with that signature.
    fn callable_hint(&mut self, mut written: Expr, mut arg: Expr, env: &Env) -> Option<Ty> {
        while let (&ExprKind::Borrow(_, ty), &ExprKind::Borrow(_, inner)) =
            (&written.kind, &arg.kind)
        {
            (written, arg) = (ty, inner);
        }
        let is_callable = matches!(arg.kind, ExprKind::Closure(_))
            || matches!(self.meaning(arg, HOLE), Meaning::Item(_));
        let same = |subject: Expr| match (&subject.kind, &written.kind) {
            (ExprKind::Name(a), ExprKind::Name(b)) => a == b,
            _ => std::ptr::eq(subject, written),
        };
        let mut bounds = env
            .owners
            .iter()
            .flat_map(|owner| owner.predicates)
            .filter(|bound| is_callable && same(bound.0));
        bounds.find_map(
            |(_, bound)| match (self.world.find_trait(bound.path), bound.bindings) {
                (contract, [("Args", args), ("Output", result)]) => Some(make(
                    Head::Dyn(contract),
                    [args, result].map(|ty| self.world.resolve(ty, env)),
                )),
                (contract, _) if contract == self.world.core("Pattern") => Some(make(
                    Head::Dyn(self.world.core("FnMut")),
                    [make(Head::Tuple, primitive("char")), BOOL],
                )),
                _ => None,
            },
        )
    }

    pub fn function_value(&mut self, mut function: Instance, want: Ty) -> Operand {
        if let (Head::Function | Head::Dyn(_), &[params, result]) = (want.0, want.1) {
            let declared = function.item.function();
            let written = declared
                .params
                .iter()
                .map(|param| param.1)
                .chain([declared.result]);
            for (written, actual) in written.zip(params.1.iter().chain([&result])) {
                self.world.learn(&mut function.env, written, actual);
            }
        }
        self.conclude(&mut function.env);
        let (params, result) = signature(self.world, &function);
        let symbol = self.output.function(function);
        self.compute(
            make(Head::Function, [make(Head::Tuple, params), result]),
            Op::Global(symbol),
        )
    }

    pub fn call_core(&mut self, name: &str, types: &[Ty], args: Vec<Operand>) -> Operand {
        self.invoke(Instance::free(self.world.core(name), types), args)
    }

    pub fn invoke(&mut self, callee: Instance, args: Vec<Operand>) -> Operand {
        let (owner, result) = (
            callee.env.owners[0],
            self.world
                .resolve(callee.item.function().result, &callee.env),
        );
        let built_in = matches!(owner.kind, ItemKind::Trait(..))
            && matches!(
                self.world.select(owner, callee.env.vars[0].1),
                Some(Selection::BuiltIn)
            )
            && (callee.item.function().body.is_none() || self.table_index(&callee).is_some());
        if built_in || callee.item.function().abi == Some(b"intrinsic") {
            return self.expand(callee, args);
        }
        let symbol = self.output.function(callee);
        let args = args.into_iter().map(|arg| self.value(arg)).collect();
        self.finish_call(args, result, |args| Op::Call(symbol, args))
    }

    pub fn finish_call(
        &mut self,
        mut args: Vec<Value>,
        result: Ty,
        call: impl FnOnce(Vec<Value>) -> Op,
    ) -> Operand {
        if scalar(result).is_some() {
            return self.compute(result, call(args));
        }
        let value = self.undefined(result);
        if let (false, Location::Memory(slot)) = (is_empty(result), value.at) {
            args.push(self.address(slot));
        }
        self.effect(call(args));
        if result == NEVER {
            self.diverge(None)
        } else {
            value
        }
    }
}
