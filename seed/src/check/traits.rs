//! Finds impls, associated types and methods.

use super::*;
use std::sync::LazyLock;

pub enum Selection {
    Written(Env),
    Derived,
    BuiltIn,
}

const DERIVES: [&str; 6] = ["Clone", "Eq", "Ord", "Hash", "Default", "Debug"];

/// The impls of each trait; and for each member name, the inherent impls and the traits that declare it.
type Index = (IndexMap<Decl, Vec<Decl>>, IndexMap<Name, Vec<Decl>>);

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let (mut impls, mut owners) = Index::default();
    for item in all_items() {
        if let ItemKind::Impl(Some(path), _) = item.kind {
            impls.entry(find_trait(path)).or_default().push(item);
        } else {
            for member in item.members {
                owners.entry(member.name).or_default().push(item);
            }
        }
    }
    (impls, owners)
});

thread_local!(static SELECTIONS: Memo<(Decl, Ty), Option<&'static Selection>> = Memo::default());

/// A trait and all of its supertraits.
fn lineage(contract: Decl) -> Vec<Decl> {
    descend(contract.pos);
    let ItemKind::Trait(supers) = contract.kind else {
        return Vec::new();
    };
    let inherited = supers.iter().flat_map(|bound| lineage(find_trait(bound.0)));
    std::iter::once(contract).chain(inherited).collect()
}

/// The members of a trait and of its supertraits, each with its trait.
fn all_members(contract: Decl) -> impl Iterator<Item = (Decl, Decl)> {
    let members = |owner: Decl| owner.members.iter().map(move |&member| (owner, member));
    lineage(contract).into_iter().flat_map(members)
}

pub fn associated_types(contract: Decl) -> Vec<Name> {
    let types = all_members(contract).filter(|it| matches!(it.1.kind, ItemKind::Alias(_)));
    types.map(|(_, member)| member.name).collect()
}

/// The methods that a `dyn` value's table holds, each with its trait.
pub fn dynamic_methods(object: Decl) -> Vec<(Decl, Decl)> {
    let is_plain = |method: Decl| method.parameters.is_empty() && method.predicates.is_empty();
    let is_dynamic = |method: Decl| matches!(method.receiver(), Some(Some(_))) && is_plain(method);
    all_members(object).filter(|it| is_dynamic(it.1)).collect()
}

/// The type that an impl or a trait gives the associated type `name`.
fn written_type(owner: Decl, name: Name) -> Option<Expr> {
    match owner.member(name)?.kind {
        ItemKind::Alias(value) => value,
        _ => None,
    }
}

impl Type {
    pub fn select(&'static self, contract: Decl) -> Option<&'static Selection> {
        let search = || self.search(contract).map(alloc);
        recall(&SELECTIONS, (contract, self), search)
    }

    pub fn implements(&'static self, contract: &str) -> bool {
        self.select(core(contract)).is_some()
    }

    fn search(&'static self, contract: Decl) -> Option<Selection> {
        let name = in_std(contract.pos).then_some(contract.name);
        let is_derived = |item: Decl| item.attributes.contains(&("derive", contract.name));
        Some(match (name.unwrap_or(""), self.0) {
            ("Send" | "Sync" | "Owned" | "View", _) => Selection::BuiltIn,
            ("Copy", _) if !self.needs_drop() => Selection::BuiltIn,
            ("Integer", Head::Number(scalar)) if !scalar.is_float() => Selection::BuiltIn,
            ("Float", Head::Number(scalar)) if scalar.is_float() => Selection::BuiltIn,
            ("Fn" | "FnMut" | "FnOnce", Head::Function | Head::Closure(..)) => Selection::BuiltIn,
            (_, Head::Dyn(object)) if lineage(object).contains(&contract) => Selection::BuiltIn,
            (name, Head::Tuple) if DERIVES.contains(&name) => Selection::Derived,
            (_, Head::Named(item)) if is_derived(item) => Selection::Derived,
            _ => {
                // Each type has one impl, but `std` may add a general one, for `&T` or for any `T`.
                let breadth = |arg: Ty| (arg == self, self.is_reference() && arg == self.1[0]);
                let generality = |env: &Env| env.types().into_iter().map(breadth).max();
                let matching = INDEX.0.get(&contract)?.iter().flat_map(|it| self.apply(it));
                Selection::Written(matching.min_by_key(generality)?)
            }
        })
    }

    /// The parameters of an impl that is for this type.
    fn apply(&'static self, item: Decl) -> Option<Env> {
        let ItemKind::Impl(_, target) = item.kind else {
            return None;
        };
        let mut env = Env::of(item, &[]);
        (env.learn(target, self) && env.solve().is_ok()).then_some(env)
    }

    pub fn project(&'static self, contract: Decl, name: Name) -> Option<Ty> {
        let is_it = |member: Decl| member.name == name && matches!(member.kind, ItemKind::Alias(_));
        let (owner, _) = all_members(contract).find(|it| is_it(it.1))?;
        match (self.select(owner)?, self.0) {
            (Selection::Written(env), _) => Some(match written_type(env.item(), name) {
                Some(value) => env.resolve(value),
                None => Env::of(owner, &[self]).resolve(written_type(owner, name)?),
            }),
            (_, Head::Dyn(object)) => {
                Some(self.1[associated_types(object).iter().position(|it| *it == name)?])
            }
            _ => self.1.get(usize::from(name == "Output")).copied(),
        }
    }

    /// The type that dereferencing gives.
    pub fn target(&'static self) -> Option<Ty> {
        match self.is_reference() || self.is_core("Box") {
            true => Some(self.1[0]),
            false => self.project(core("Deref"), "Target"),
        }
    }

    /// The member `name` of a trait, if this type has the trait.
    pub fn member(&'static self, contract: Decl, name: &str) -> Option<Env> {
        let member = contract.member(name).filter(|_| contract.is_trait())?;
        self.select(contract)?;
        Some(Env::of(contract, &[self]).enter(member, &[]))
    }
}

impl Env {
    /// Checks the bounds, and infers what they imply. Gives the bound that does not hold.
    pub fn solve(&mut self) -> Result<(), (Ty, Decl)> {
        for (subject, (path, bindings)) in self.clone().predicates() {
            let (ty, contract) = (self.resolve(subject), find_trait(path));
            if ty.is_known() {
                let holds = |&(name, written): &(Name, Expr)| {
                    let value = ty.project(contract, name);
                    value.is_some_and(|value| self.learn(written, value))
                };
                if ty.select(contract).is_none() || !bindings.iter().all(holds) {
                    return Err((ty, contract));
                }
            } else if ty != HOLE
                && !bindings.is_empty()
                && let Some(Selection::Written(inner)) = ty.select(contract)
                && let ItemKind::Impl(_, target) = inner.item().kind
            {
                // `Vec[_]: FromIterator[Item = int]` fills the hole through the impl's `Item`.
                let mut inner = inner.clone();
                for &(name, written) in bindings {
                    if let Some(value) = written_type(inner.item(), name) {
                        inner.learn(value, self.resolve(written));
                    }
                }
                inner.solve()?;
                self.learn(subject, inner.resolve(target));
            }
        }
        Ok(())
    }

    /// `T.Name`, where the traits that are mentioned here win over others with such a member.
    pub fn associated(&self, base: &Meaning, name: Name) -> Option<Ty> {
        let declares = |owner: &Decl| associated_types(owner).contains(&name);
        let owners = INDEX.1.get(name).filter(|all| all.iter().any(declares))?;
        let ty = match *base {
            Meaning::Type(ty) if ty.is_known() => ty,
            _ => return matches!(base, Meaning::Type(_)).then_some(HOLE),
        };
        let own = self.owners.first().map(|&owner| match owner.kind {
            ItemKind::Impl(Some(path), _) => find_trait(path),
            _ => owner,
        });
        let mut all = self.bounds_of(ty).chain(own).chain(owners.iter().copied());
        all.find_map(|contract| ty.project(contract, name))
    }

    /// The traits that are required of `ty`, where that is one of the parameters.
    fn bounds_of(&self, ty: Ty) -> impl Iterator<Item = Decl> {
        let is_subject = move |(subject, _): &Predicate| {
            matches!(subject.kind, E::Name(_) | E::ImplTrait(_)) && self.resolve(subject) == ty
        };
        let bounds = self.predicates().filter(is_subject);
        bounds.flat_map(|(_, bound)| lineage(find_trait(bound.0)))
    }

    /// The member `name` of `ty`: its own first, as the bounds would show it, then any trait's.
    pub fn find_member(&self, ty: Ty, name: Name) -> Option<Env> {
        let owners = INDEX.1.get(name)?;
        let bounded = self.bounds_of(ty).find_map(|owner| ty.member(owner, name));
        bounded
            .or_else(|| owners.iter().find_map(|it| ty.apply(it)?.member(name, &[])))
            .or_else(|| owners.iter().find_map(|owner| ty.member(owner, name)))
    }

    /// How `Self` has the trait, if this is a trait's member.
    pub fn selection(&self) -> Option<&'static Selection> {
        let contract = Some(self.owners[0]).filter(|owner| owner.is_trait())?;
        self.vars[0].1.select(contract)
    }

    /// Turns a trait's member into the one that the impl for `Self` supplies, if it does.
    pub fn dispatch(self) -> Env {
        let (name, pos) = (self.item().name, self.item().pos);
        let supplied = match self.selection() {
            Some(Selection::Written(env)) => env.member(name, &self.types()[1..]),
            Some(Selection::Derived) if in_std(pos) => {
                item_of(CORE, &format!("derived_{name}")).map(|item| Env::of(item, &self.types()))
            }
            _ => None,
        };
        supplied.unwrap_or(self)
    }
}
