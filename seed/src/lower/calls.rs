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
use crate::syntax::ast::{Expr, ExprKind as E, ItemKind, Name, node, numbered};

/// A function, and its receiver if that is evaluated already.
type Callee = (Instance, Option<Operand>);

impl Body<'_> {
    pub fn call(&mut self, callee: Expr, args: &[Expr], want: Ty) -> Operand {
        if self.constructor(callee, want).is_some() {
            return self.construct(callee, numbered(args.to_vec()), None, want);
        }
        let callee = match (self.meaning(callee, HOLE), &callee.kind) {
            // A struct with no fields is a value too, so it may be the receiver.
            (Meaning::Item(method), &E::Field(base, name))
                if method.item.receiver().is_some()
                    && method.item.function().params.len() == args.len() + 1 =>
            {
                self.method(base, name, &[])
            }
            (Meaning::Item(function), _) if matches!(function.item.kind, ItemKind::Function(_)) => {
                (function, None)
            }
            (Meaning::Value, &E::Field(base, name)) if name.parse::<u32>().is_err() => {
                self.method(base, name, &[])
            }
            (Meaning::Value, &E::Index(method, types))
                if let E::Field(base, name) = method.kind
                    && self.names_a_type(types[0]) =>
            {
                self.method(base, name, types)
            }
            _ => {
                let callee = self.place(callee, HOLE);
                let callee = self.search(callee, "way to be called", |body, place| {
                    let contract = body.world.core("FnOnce");
                    let is_built_in =
                        place.ty.1.len() >= 2 && !matches!(place.ty.0, Head::Named(_));
                    (is_built_in && body.world.select(contract, place.ty).is_some())
                        .then(|| place.clone())
                });
                return self.call_value(callee, args);
            }
        };
        self.call_function(callee, args, want)
    }

    fn names_a_type(&mut self, expr: Expr) -> bool {
        match expr.kind {
            E::Name(_) | E::Field(..) | E::Index(..) => {
                matches!(self.meaning(expr, HOLE), Meaning::Type(_))
            }
            E::Integer(..) | E::Binary(..) | E::Call(..) | E::Cast(..) | E::Deref(_) => false,
            _ => true,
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
        let method = method.unwrap_or_else(|| outside_subset(pos, "calls of `dyn FnOnce`"));
        self.invoke(method, vec![this, args])
    }

    /// The method, and the receiver as it wants it.
    fn method(&mut self, base: Expr, name: Name, types: &[Expr]) -> Callee {
        let (pos, receiver) = (self.pos, self.place(base, HOLE));
        self.pos = pos;
        let sought = format!("method `{name}`");
        let (method, this) = self.search(receiver, &sought, |body, at| body.method_at(at, name));
        (self.with_arguments(method, types), Some(this))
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
        (mut callee, this): Callee,
        args: &[Expr],
        want: Ty,
    ) -> Operand {
        let (name, function) = (callee.item.name, callee.item.function());
        let params = &function.params[usize::from(this.is_some())..];
        let nothing = [node(self.pos, E::Text(b""))];
        let is_left_out = args.is_empty() && callee.item.has_attribute("optional", "text");
        let args = if is_left_out { &nothing } else { args };
        if params.len() != args.len() {
            self.fail(format!("`{name}` takes {} arguments", params.len()));
        }
        if self.in_constant && !self.world.in_std(callee.item.pos) {
            outside_subset(self.pos, "comptime beyond constant arithmetic");
        }
        this.inspect(|&this| self.guard(this));
        let pairs = params.iter().map(|param| param.1).zip(args.iter().copied());
        let values = self.arguments(&mut callee.env, pairs.collect(), want);
        self.release(this.iter().len());
        self.invoke(callee, this.into_iter().chain(values).collect())
    }

    /// Evaluates each argument against its written type, and so infers the parameters of `env`.
    pub fn arguments(&mut self, env: &mut Env, args: Vec<(Expr, Expr)>, want: Ty) -> Vec<Operand> {
        let (world, pos) = (self.world, self.pos);
        let hints = self.hints(env, want);
        let hinted = |env: &Env| {
            let mut hinted = env.clone();
            for (var, hint) in hinted.vars.iter_mut().zip(&hints) {
                var.1 = merge(var.1, hint).unwrap_or(var.1);
            }
            hinted
        };
        // Bare numbers wait for the other arguments, but not for closures, which need their types.
        let is_closure = |arg: &(Expr, Expr)| matches!(arg.1.kind, E::Closure(_));
        let closure = args.iter().position(is_closure).unwrap_or(args.len());
        let mut order: Vec<usize> = (0..args.len()).collect();
        order[..closure].sort_by_key(|&index| is_untyped(args[index].1));
        let mut values = vec![self.undefined(UNIT); args.len()];
        for index in order {
            let (written, arg) = args[index];
            let _ = world.solve(env);
            let hinted = hinted(env);
            let hint = self.callable_hint(written, arg, &hinted);
            let value = self.adapt(arg, hint.unwrap_or(world.resolve(written, &hinted)));
            if value.ty != NEVER {
                world.learn(env, written, value.ty);
            }
            self.pos = arg.pos;
            values[index] = self.check(value, world.resolve(written, env));
            self.guard(values[index]);
        }
        self.release(args.len());
        self.pos = pos;
        let _ = world.solve(env);
        *env = hinted(env);
        self.conclude(env);
        values
    }

    pub fn lacks(&self, ty: Ty, contract: &str) -> ! {
        self.fail(format!("`{ty}` does not implement `{contract}` as needed"))
    }

    pub fn required_method(&self, contract: &str, name: &str, ty: Ty) -> Instance {
        let method = self.world.trait_method(contract, name, ty);
        method.unwrap_or_else(|| self.lacks(ty, contract))
    }

    fn conclude(&self, env: &mut Env) {
        if let Err((ty, contract)) = self.world.solve(env).and_then(|()| self.world.solve(env)) {
            self.lacks(ty, contract.name);
        }
        if let Some((name, _)) = env.vars.iter().find(|var| !var.1.is_known()) {
            self.fail(format!("cannot infer `{name}`; write the type"));
        }
    }

    /// What the expected type suggests for each parameter. Arguments may overrule it.
    fn hints(&self, env: &Env, want: Ty) -> Vec<Ty> {
        let item = env.owners[env.owners.len() - 1];
        let attempt = |want: Ty| match &item.kind {
            ItemKind::Function(function) => {
                let mut hinted = env.clone();
                let fits = self.world.learn(&mut hinted, function.result, want);
                fits.then(|| hinted.types())
            }
            _ => (want.0 == Head::Named(item)).then(|| want.1.to_vec()),
        };
        let hints = attempt(want).or_else(|| attempt(want.peeled()));
        hints.unwrap_or_default()
    }

    /// For a closure or function passed as a parameter with an `Fn` bound, a `dyn` with that signature.
    fn callable_hint(&mut self, mut written: Expr, mut arg: Expr, env: &Env) -> Option<Ty> {
        while let (&E::Borrow(_, ty), &E::Borrow(_, inner)) = (&written.kind, &arg.kind) {
            (written, arg) = (ty, inner);
        }
        let is_callable =
            matches!(arg.kind, E::Closure(_)) || !matches!(self.meaning(arg, HOLE), Meaning::Value);
        let same = |subject: Expr| match (&subject.kind, &written.kind) {
            (E::Name(a), E::Name(b)) => a == b,
            _ => std::ptr::eq(subject, written),
        };
        let mut bounds = env.predicates().filter(|it| is_callable && same(it.0));
        bounds.find_map(|(_, bound)| {
            let (world, contract) = (self.world, self.world.find_trait(bound.path));
            if let [("Args", args), ("Output", result)] = bound.bindings {
                let types = [args, result].map(|ty| world.resolve(ty, env));
                return Some(make(Head::Dyn(contract), types));
            }
            let test = [make(Head::Tuple, primitive("char")), BOOL];
            (contract == world.core("Pattern")).then(|| make(Head::Dyn(world.core("FnMut")), test))
        })
    }

    pub fn function_value(&mut self, mut function: Instance, want: Ty) -> Operand {
        if let (Head::Function | Head::Dyn(_), &[params, result]) = (want.0, want.1) {
            let declared = function.item.function();
            for (written, actual) in declared.params.iter().zip(params.1) {
                self.world.learn(&mut function.env, written.1, actual);
            }
            self.world.learn(&mut function.env, declared.result, result);
        }
        self.conclude(&mut function.env);
        let (params, result) = signature(self.world, &function);
        let symbol = self.output.function(function);
        let ty = make(Head::Function, [make(Head::Tuple, params), result]);
        self.compute(ty, Op::Global(symbol))
    }

    pub fn call_core(&mut self, name: &str, types: &[Ty], args: Vec<Operand>) -> Operand {
        self.invoke(Instance::free(self.world.core(name), types), args)
    }

    pub fn invoke(&mut self, callee: Instance, args: Vec<Operand>) -> Operand {
        let (owner, function) = (callee.env.owners[0], callee.item.function());
        let result = self.world.resolve(function.result, &callee.env);
        let built_in = matches!(owner.kind, ItemKind::Trait(..))
            && matches!(
                self.world.select(owner, callee.env.vars[0].1),
                Some(Selection::BuiltIn)
            )
            && (function.body.is_none() || self.table_index(&callee).is_some());
        if built_in || function.abi == Some(b"intrinsic") {
            return self.expand(callee, args);
        }
        let symbol = self.output.function(callee);
        self.finish_call(args, result, |args| Op::Call(symbol, args))
    }

    pub fn finish_call(
        &mut self,
        args: Vec<Operand>,
        result: Ty,
        call: impl FnOnce(Vec<Value>) -> Op,
    ) -> Operand {
        let mut args: Vec<_> = args.into_iter().map(|arg| self.value(arg)).collect();
        if scalar(result).is_some() {
            return self.compute(result, call(args));
        }
        let value = self.undefined(result);
        if let (false, Location::Memory(slot)) = (is_empty(result), value.at) {
            args.push(self.address(slot));
        }
        self.effect(call(args));
        if result == NEVER {
            self.diverge(None);
        }
        value
    }
}
