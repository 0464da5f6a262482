//! Finds impls, associated types and methods.

use super::types::*;
use super::{Decl, World};
use crate::syntax::ast::{Bound, Expr, ExprKind, ItemKind, Name};

#[derive(Clone)]
pub enum Selection {
    /// The impl is the environment's owner.
    Written(Env),
    Derived,
    BuiltIn,
}

/// A function or constant. The environment's last owner is the item itself.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    pub item: Decl,
    pub env: Env,
}

impl Instance {
    pub fn free(item: Decl, args: &[Ty]) -> Instance {
        let env = Env::of(item, args);
        Instance { item, env }
    }

    pub fn member(outer: Env, name: &str) -> Option<Instance> {
        let item = outer.owners[0].member(name)?;
        let env = outer.enter(item, &[]);
        Some(Instance { item, env })
    }
}

const DERIVES: [&str; 6] = ["Clone", "Eq", "Ord", "Hash", "Default", "Debug"];

impl World {
    /// A trait and all of its supertraits.
    pub fn lineage(&self, contract: Decl) -> Vec<Decl> {
        let ItemKind::Trait(supers, _) = contract.kind else {
            return Vec::new();
        };
        let inherited = |bound: &Bound| self.lineage(self.find_trait(bound.path));
        [vec![contract], supers.iter().flat_map(inherited).collect()].concat()
    }

    /// The members of a trait and of its supertraits, each with its trait.
    fn all_members(&self, contract: Decl) -> impl Iterator<Item = (Decl, Decl)> {
        let members = |owner: Decl| owner.members().iter().map(move |&member| (owner, member));
        self.lineage(contract).into_iter().flat_map(members)
    }

    pub fn associated_types(&self, contract: Decl) -> Vec<Name> {
        let is_type = |(_, member): &(Decl, Decl)| matches!(member.kind, ItemKind::Alias(_));
        Vec::from_iter(
            self.all_members(contract)
                .filter(is_type)
                .map(|it| it.1.name),
        )
    }

    pub fn select(&self, contract: Decl, ty: Ty) -> Option<Selection> {
        if let Some(known) = self.selections.borrow().get(&(contract, ty)) {
            return known.clone();
        }
        let found = self.search(contract, ty);
        let mut known = self.selections.borrow_mut();
        known.entry((contract, ty)).or_insert(found).clone()
    }

    fn search(&self, contract: Decl, ty: Ty) -> Option<Selection> {
        let in_std = self.in_std(contract.pos);
        let name = if in_std { contract.name } else { "" };
        let built_in = match (name, ty.0) {
            ("Send" | "Sync" | "Owned" | "View", _) => true,
            ("Copy", _) => !self.needs_drop(ty),
            ("Integer" | "Float", Head::Number(scalar)) => scalar.is_float() == (name == "Float"),
            ("Fn" | "FnMut" | "FnOnce", Head::Function | Head::Closure(_)) => true,
            (_, Head::Dyn(object)) => self.lineage(object).contains(&contract),
            _ => false,
        };
        match ty.0 {
            _ if built_in => return Some(Selection::BuiltIn),
            Head::Tuple if DERIVES.contains(&name) => return Some(Selection::Derived),
            Head::Named(item) if item.has_attribute("derive", contract.name) => {
                return Some(Selection::Derived);
            }
            _ => {}
        }
        // Each type has one impl, but `std` may add a general one, for `&T` or for any `T`.
        let impls = self.impls.get(&contract)?.iter();
        let breadth = |arg: Ty| (arg == ty, ty.is_reference() && arg == ty.1[0]);
        let generality = |env: &Env| env.types().into_iter().map(breadth).max();
        let matching = impls.filter_map(|&item| self.apply(item, ty));
        matching.min_by_key(generality).map(Selection::Written)
    }

    /// The parameters of an impl that is for `ty`.
    fn apply(&self, item: Decl, ty: Ty) -> Option<Env> {
        let ItemKind::Impl(_, target, _) = item.kind else {
            return None;
        };
        let mut env = Env::of(item, &[]);
        (self.learn(&mut env, target, ty) && self.solve(&mut env).is_ok()).then_some(env)
    }

    /// Checks the bounds of `env`, and infers what they imply. Gives the bound that does not hold.
    pub fn solve(&self, env: &mut Env) -> Result<(), (Ty, Decl)> {
        for (subject, bound) in env.clone().predicates() {
            let (ty, contract) = (self.resolve(subject, env), self.find_trait(bound.path));
            if ty.is_known() {
                self.select(contract, ty).ok_or((ty, contract))?;
                for &(name, written) in bound.bindings {
                    let value = self.project(ty, contract, name);
                    if !value.is_some_and(|value| self.learn(env, written, value)) {
                        return Err((ty, contract));
                    }
                }
            } else if ty != HOLE
                && !bound.bindings.is_empty()
                && let Some(Selection::Written(mut inner)) = self.select(contract, ty)
            {
                // `Vec[_]: FromIterator[Item = int]` fills the hole through the impl's `Item`.
                let item = inner.owners[0];
                for &(name, written) in bound.bindings {
                    if let Some(&ItemKind::Alias(Some(value))) =
                        item.member(name).map(|member| &member.kind)
                    {
                        self.learn(&mut inner, value, self.resolve(written, env));
                    }
                }
                self.solve(&mut inner)?;
                if let ItemKind::Impl(_, target, _) = item.kind {
                    self.learn(env, subject, self.resolve(target, &inner));
                }
            }
        }
        Ok(())
    }

    pub fn project(&self, ty: Ty, contract: Decl, name: Name) -> Option<Ty> {
        let (owner, member) = self.all_members(contract).find(|it| it.1.name == name)?;
        let ItemKind::Alias(default) = member.kind else {
            return None;
        };
        match (self.select(owner, ty)?, ty.0) {
            (Selection::Written(env), _) => {
                match env.owners[0].member(name).map(|member| &member.kind) {
                    Some(&ItemKind::Alias(value)) => Some(self.resolve(value?, &env)),
                    _ => Some(self.resolve(default?, &Env::of(owner, &[ty]))),
                }
            }
            (_, Head::Dyn(object)) => {
                let names = self.associated_types(object);
                Some(ty.1[names.iter().position(|known| *known == name)?])
            }
            _ => ty.1.get(usize::from(name == "Output")).copied(),
        }
    }

    /// `T.Name`, where the traits that `env` mentions win over others with such a member.
    pub fn project_by_name(&self, ty: Ty, name: Name, env: &Env) -> Option<Ty> {
        let owners = self.owners.get(name)?;
        let declares = |owner: &&Decl| self.associated_types(owner).contains(&name);
        owners.iter().find(declares)?;
        if !ty.is_known() {
            return Some(HOLE);
        }
        let own = env.owners.first().map(|&owner| match owner.kind {
            ItemKind::Impl(Some(path), ..) => self.find_trait(path),
            _ => owner,
        });
        let mentioned = self.bounds_of(ty, env).into_iter().chain(own);
        let mut all = mentioned.chain(owners.iter().copied());
        all.find_map(|contract| self.project(ty, contract, name))
    }

    /// The traits that `env` requires of `ty`, where that is one of its parameters.
    fn bounds_of(&self, ty: Ty, env: &Env) -> Vec<Decl> {
        let is_subject = |subject: Expr| match subject.kind {
            ExprKind::Name(_) | ExprKind::ImplTrait(_) => self.resolve(subject, env) == ty,
            _ => false,
        };
        let bounds = env.predicates().filter(|bound| is_subject(bound.0));
        Vec::from_iter(bounds.flat_map(|(_, bound)| self.lineage(self.find_trait(bound.path))))
    }

    /// The member `name` of `ty`: its own first, as `env`'s bounds would show it, then any trait's.
    pub fn find_member(&self, ty: Ty, name: Name, env: &Env) -> Option<Instance> {
        let owners = self.owners.get(name)?;
        let from_trait = |contract: Decl| {
            (matches!(contract.kind, ItemKind::Trait(..)) && contract.member(name).is_some())
                .then_some(())?;
            self.select(contract, ty).map(|_| Env::of(contract, &[ty]))
        };
        let bounded = self.bounds_of(ty, env).into_iter().find_map(from_trait);
        let outer = bounded
            .or_else(|| owners.iter().find_map(|&owner| self.apply(owner, ty)))
            .or_else(|| owners.iter().copied().find_map(from_trait))?;
        Instance::member(outer, name)
    }

    pub fn trait_method(&self, contract: &str, name: &str, ty: Ty) -> Option<Instance> {
        self.select(self.core(contract), ty)?;
        Instance::member(Env::of(self.core(contract), &[ty]), name)
    }

    /// Turns a trait's member into the one that the impl for `Self` supplies, if it does.
    pub fn dispatch(&self, instance: Instance) -> Instance {
        let (contract, types) = (instance.env.owners[0], instance.env.types());
        let name = instance.item.name;
        if !matches!(contract.kind, ItemKind::Trait(..)) {
            return instance;
        }
        let supplied = match self.select(contract, types[0]) {
            Some(Selection::Written(env)) => env.owners[0].member(name).map(|item| Instance {
                item,
                env: env.enter(item, &types[1..]),
            }),
            Some(Selection::Derived) if self.in_std(contract.pos) => self
                .try_core(&format!("derived_{name}"))
                .map(|item| Instance::free(item, &types)),
            _ => None,
        };
        supplied.unwrap_or(instance)
    }

    /// The methods that a `dyn` value's table holds, each with its trait.
    pub fn dynamic_methods(&self, object: Decl) -> Vec<(Decl, Decl)> {
        let is_dynamic = |(_, method): &(Decl, Decl)| {
            matches!(method.receiver(), Some(Some(_)))
                && method.parameters.is_empty()
                && method.predicates.is_empty()
        };
        self.all_members(object).filter(is_dynamic).collect()
    }
}
