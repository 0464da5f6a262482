//! What a name or a dotted path means inside a function.

use super::builder::Body;
use crate::check::modules::Def;
use crate::check::traits::Instance;
use crate::check::types::*;
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Name};

pub enum Meaning {
    /// Something to evaluate: a variable, or no path at all.
    Value,
    Module(Def),
    Type(Ty),
    Variant(Ty, usize),
    /// A trait, function, constant or static.
    Item(Instance),
}

fn variant_named(ty: Ty, name: Name) -> Option<Meaning> {
    let Head::Named(item) = ty.0 else { return None };
    Some(Meaning::Variant(ty, item.variant(name)?))
}

impl Body<'_> {
    pub fn meaning(&mut self, expr: Expr, want: Ty) -> Meaning {
        let world = self.world;
        match expr.kind {
            ExprKind::Name(name) if self.is_variable(name) => Meaning::Value,
            ExprKind::Name(name) | ExprKind::Intrinsic(name) => variant_named(want.peeled(), name)
                .or_else(|| self.declared(expr))
                .unwrap_or(Meaning::Value),
            ExprKind::Field(base, name) => match self.meaning(base, HOLE) {
                Meaning::Module(module) => {
                    world.inside(module, name).and_then(|_| self.declared(expr))
                }
                Meaning::Type(ty) => variant_named(ty, name)
                    .or_else(|| Some(Meaning::Type(world.project_by_name(ty, name, &self.env)?)))
                    .or_else(|| Some(Meaning::Item(world.find_member(ty, name, &self.env)?))),
                Meaning::Item(owner) if matches!(owner.item.kind, ItemKind::Trait(..)) => {
                    Instance::member(owner.env, name).map(Meaning::Item)
                }
                _ => Some(Meaning::Value),
            }
            .unwrap_or_else(|| crate::source::fail(expr.pos, format!("cannot find `{name}` here"))),
            ExprKind::Index(base, args) => match self.meaning(base, HOLE) {
                Meaning::Type(_) => Meaning::Type(self.world.resolve(expr, &self.env)),
                Meaning::Item(function) if matches!(function.item.kind, ItemKind::Function(_)) => {
                    Meaning::Item(self.with_arguments(function, args))
                }
                _ => Meaning::Value,
            },
            _ => Meaning::Value,
        }
    }

    fn declared(&self, path: Expr) -> Option<Meaning> {
        if let Some(ty) = self.world.type_path(path, &self.env) {
            return Some(Meaning::Type(ty));
        }
        Some(match self.world.lookup(path)? {
            Def::Item(item) => Meaning::Item(Instance::free(item, &[])),
            Def::Variant(item, index) => {
                Meaning::Variant(make(Head::Named(item), Env::of(item, &[]).types()), index)
            }
            module => Meaning::Module(module),
        })
    }

    pub fn with_arguments(&self, mut function: Instance, args: &[Expr]) -> Instance {
        self.world.refuse_const_generics(function.item);
        let first = function.env.vars.len() - function.item.parameters.len();
        for (var, arg) in function.env.vars[first..].iter_mut().zip(args) {
            var.1 = self.world.resolve(arg, &self.env);
        }
        function
    }

    /// The struct or variant that a literal or a pattern names.
    pub fn constructor(&mut self, path: Expr, want: Ty) -> Option<(Ty, usize)> {
        match self.meaning(path, want) {
            Meaning::Variant(ty, index) => Some((ty, index)),
            Meaning::Type(ty @ Type(Head::Named(item), _))
                if matches!(item.kind, ItemKind::Struct(_)) =>
            {
                Some((ty, 0))
            }
            _ => None,
        }
    }
}
