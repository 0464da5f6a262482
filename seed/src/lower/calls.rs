//! Calls, and the inference of type arguments from left to right.

use super::*;

/// `Op::Call`, to a symbol, or `Op::CallIndirect`, to a value.
type Call = fn(usize, Vec<Value>) -> Op;

/// What the expected type suggests for each parameter. Arguments may overrule it.
fn hints(env: &Env, want: Ty) -> Vec<Ty> {
    let attempt = |want: Ty| match (&env.item().kind, env.clone()) {
        (ItemKind::Function(it), mut hinted) => {
            hinted.learn(it.result, want).then(|| hinted.types())
        }
        _ => (want.0 == Head::Named(env.item())).then(|| want.1.to_vec()),
    };
    let hints = attempt(want).or_else(|| attempt(want.peeled()));
    hints.unwrap_or_default()
}

impl Body {
    pub fn call(&mut self, callee: Expr, args: &[Expr], want: Ty) -> Operand {
        if self.constructor(callee, want).is_some() {
            return self.construct(callee, numbered(args.to_vec()), want);
        }
        let (method, types) = match callee.kind {
            E::Index(method, types) if types.iter().all(|it| self.names_a_type(it)) => {
                (method, types)
            }
            _ => (callee, &[][..]),
        };
        let takes_one_more = |it: Decl| it.function().params.len() == args.len() + 1;
        let (base, name) = match (self.meaning(callee, HOLE), &method.kind) {
            // A struct with no fields is a value too, so it may be the receiver.
            (Meaning::Item(it), &E::Field(base, name))
                if it.item().receiver().is_some() && takes_one_more(it.item()) =>
            {
                (base, name)
            }
            (Meaning::Item(function), _) if function.item().is_function() => {
                return self.call_function(function, None, args, want);
            }
            (Meaning::Value, &E::Field(base, name)) if name.parse::<u32>().is_err() => (base, name),
            _ => return self.call_value(callee, args),
        };
        let receiver = self.place(base, HOLE);
        let Some((method, this)) = self.search(&receiver, &|it, at| it.method_at(at, name)) else {
            self.fail(format!("`{}` has no method `{name}`", receiver.ty))
        };
        let method = self.env.with_arguments(method, types);
        self.call_function(method, Some(this), args, want)
    }

    fn names_a_type(&self, expr: Expr) -> bool {
        match expr.kind {
            E::Name(_) | E::Field(..) | E::Index(..) => {
                matches!(self.meaning(expr, HOLE), Meaning::Type(_))
            }
            E::Integer(..) | E::Binary(..) | E::Call(..) | E::Cast(..) | E::Deref(_) => false,
            _ => true,
        }
    }

    fn call_value(&mut self, callee: Expr, args: &[Expr]) -> Operand {
        let is_built_in = |ty: Ty| ty.1.len() >= 2 && !matches!(ty.0, Head::Named(_));
        let callee = self.place(callee, HOLE);
        let is_callable = |ty: Ty| is_built_in(ty) && ty.implements("FnOnce");
        let found = self.search(&callee, &|_, at| is_callable(at.ty).then(|| at.clone()));
        let callee = found.unwrap_or_else(|| self.lacks(callee.ty, "FnOnce"));
        let args = self.tuple(args, callee.ty.1[0]);
        let args = self.check(args, callee.ty.1[0]);
        let (this, contract, name) = match callee.ty.0 {
            Head::Closure(_, true) => (self.take(&callee), "FnOnce", "call_once"),
            _ => (self.borrow(&callee, true), "FnMut", "call_mut"),
        };
        let method = callee.ty.member(core(contract), name);
        let method = method.unwrap_or_else(|| outside_subset(self.pos, "calls of `dyn FnOnce`"));
        self.invoke(method, vec![this, args])
    }

    /// The method, and the receiver as it wants it. One that takes the place as it is wins over one
    /// that needs it borrowed.
    fn method_at(&mut self, place: &Place, name: Name) -> Option<(Env, Operand)> {
        if let Head::Reference(mutable) = place.ty.0
            && let Some(method) = self.env.find_member(place.ty.1[0], name)
            && method.item().receiver() == Some(Some(mutable))
        {
            self.reach(place, mutable);
            return Some((method, self.take(place)));
        }
        let method = self.env.find_member(place.ty, name)?;
        let this = match method.item().receiver()? {
            Some(mutable) => self.borrow(place, mutable),
            None => self.take(place),
        };
        Some((method, this))
    }

    pub fn call_function(
        &mut self,
        mut callee: Env,
        this: Option<Operand>,
        args: &[Expr],
        want: Ty,
    ) -> Operand {
        let item = callee.item();
        let params = &item.function().params[usize::from(this.is_some())..];
        let nothing = [node(self.pos, E::Text(b""))];
        let is_left_out = args.is_empty() && item.attributes.contains(&("optional", "text"));
        let args = if is_left_out { &nothing } else { args };
        if params.len() != args.len() {
            self.fail(format!("`{}` takes {} arguments", item.name, params.len()));
        }
        if self.in_constant && !in_std(item.pos) {
            outside_subset(self.pos, "comptime beyond constant arithmetic");
        }
        this.inspect(|&this| self.guard(this));
        let pairs = params.iter().map(|param| param.1).zip(args.iter().copied());
        let values = self.arguments(&mut callee, pairs.collect(), want);
        self.release(this.iter().len());
        self.invoke(callee, this.into_iter().chain(values).collect())
    }

    /// Evaluates each argument against its written type, and so infers the parameters of `env`.
    pub fn arguments(&mut self, env: &mut Env, args: Vec<(Expr, Expr)>, want: Ty) -> Vec<Operand> {
        let hints = hints(env, want);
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
            let _ = env.solve();
            let hinted = hinted(env);
            let hint = self.callable_hint(written, arg, &hinted);
            let value = self.adapt(arg, hint.unwrap_or(hinted.resolve(written)));
            if value.ty != NEVER {
                env.learn(written, value.ty);
            }
            values[index] = self.at(arg.pos, |it| it.check(value, env.resolve(written)));
            self.guard(values[index]);
        }
        self.release(args.len());
        let _ = env.solve();
        *env = hinted(env);
        self.conclude(env);
        values
    }

    pub fn lacks(&self, ty: Ty, contract: &str) -> ! {
        self.fail(format!("`{ty}` does not implement `{contract}` as needed"))
    }

    pub fn required_method(&self, contract: &str, name: &str, ty: Ty) -> Env {
        let method = ty.member(core(contract), name);
        method.unwrap_or_else(|| self.lacks(ty, contract))
    }

    fn conclude(&self, env: &mut Env) {
        if let Err((ty, contract)) = env.solve().and_then(|()| env.solve()) {
            self.lacks(ty, contract.name);
        }
        if let Some((name, _)) = env.vars.iter().find(|var| !var.1.is_known()) {
            self.fail(format!("cannot infer `{name}`; write the type"));
        }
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
        bounds.find_map(|(_, (path, bindings))| {
            if let [("Args", args), ("Output", result)] = bindings {
                let types = [args, result].map(|ty| env.resolve(ty));
                return Some(make(Head::Dyn(find_trait(path)), types));
            }
            let test = [make(Head::Tuple, primitive("char")), BOOL];
            (find_trait(path) == core("Pattern")).then(|| make(Head::Dyn(core("FnMut")), test))
        })
    }

    pub fn function_value(&mut self, mut function: Env, want: Ty) -> Operand {
        if let Some((params, result)) = want.signature() {
            let declared = function.item().function();
            for (written, actual) in declared.params.iter().zip(params) {
                function.learn(written.1, actual);
            }
            function.learn(declared.result, result);
        }
        self.conclude(&mut function);
        let (params, result) = function.signature();
        let ty = make(Head::Function, [make(Head::Tuple, params), result]);
        self.compute(ty, Op::Global(symbols::function(function)))
    }

    pub fn call_core(&mut self, name: &str, types: &[Ty], args: Vec<Operand>) -> Operand {
        self.invoke(Env::of(core(name), types), args)
    }

    pub fn invoke(&mut self, callee: Env, args: Vec<Operand>) -> Operand {
        let function = callee.item().function();
        let result = callee.resolve(function.result);
        let built_in = matches!(callee.selection(), Some(Selection::BuiltIn))
            && (function.body.is_none() || intrinsics::table_index(&callee).is_some());
        if built_in || function.abi == Some(b"intrinsic") {
            return self.expand(callee, args);
        }
        self.finish_call(Op::Call, symbols::function(callee), args, result)
    }

    pub fn finish_call(&mut self, call: Call, to: usize, args: Vec<Operand>, ty: Ty) -> Operand {
        let mut args: Vec<_> = args.iter().map(|arg| arg.value).collect();
        if ty.scalar().is_some() {
            return self.compute(ty, call(to, args));
        }
        let result = self.undefined(ty);
        args.extend((!is_empty(ty)).then_some(result.value));
        self.effect(call(to, args));
        if ty == NEVER {
            self.diverge(None);
        }
        result
    }
}
