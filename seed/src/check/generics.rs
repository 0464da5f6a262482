//! What types and paths mean where they are written. Generic code is checked for each instance, so a
//! parameter is only ever a name for a known type, or for one still being inferred.

use super::*;

/// The items that enclose some code, and the types that their parameters stand for. So it also names
/// one instance of the innermost.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Env {
    pub owners: Vec<Decl>,
    pub vars: Vec<(Name, Ty)>,
}

pub enum Meaning {
    /// Something to evaluate: a variable, or no path at all.
    Value,
    Module,
    Type(Ty),
    Variant(Ty, usize),
    /// A trait, function, constant or static.
    Item(Env),
}

impl Env {
    /// Adds an item's parameters, unknown beyond those that `known` gives.
    pub fn enter(mut self, item: Decl, known: &[Ty]) -> Env {
        let own = item.is_trait().then_some("Self");
        let names = own.into_iter().chain(item.parameters.iter().map(|p| p.0));
        let types = known.iter().copied().chain(std::iter::repeat(HOLE));
        self.vars.extend(names.zip(types));
        self.owners.push(item);
        self
    }

    pub fn of(item: Decl, known: &[Ty]) -> Env {
        Env::default().enter(item, known)
    }

    /// Ends a chain of instances in which each needs a larger one.
    pub fn bounded(self) -> Env {
        fn weight(ty: Ty, depth: usize) -> usize {
            depth + ty.1.iter().map(|it| weight(it, depth + 1)).sum::<usize>()
        }
        if self.vars.iter().any(|var| weight(var.1, 1) > 10_000) {
            fail(self.item().pos, "the types in its instances grow too large");
        }
        self
    }

    pub fn item(&self) -> Decl {
        self.owners[self.owners.len() - 1]
    }

    pub fn member(&self, name: &str, known: &[Ty]) -> Option<Env> {
        Some(self.clone().enter(self.item().member(name)?, known))
    }

    fn get(&self, name: &str) -> Option<Ty> {
        self.vars.iter().rfind(|var| var.0 == name).map(|var| var.1)
    }

    pub fn predicates(&self) -> impl Iterator<Item = Predicate> {
        self.owners.iter().flat_map(|it| &it.predicates).copied()
    }

    pub fn types(&self) -> Vec<Ty> {
        self.vars.iter().map(|var| var.1).collect()
    }

    /// The types of a function's parameters and of its result.
    pub fn signature(&self) -> (Vec<Ty>, Ty) {
        let Function { params, result, .. } = self.item().function();
        let params = params.iter().map(|param| self.resolve(param.1));
        (params.collect(), self.resolve(result))
    }

    /// Infers parameters from the fact that the type `written` here is `actual`.
    pub fn learn(&mut self, written: Expr, actual: Ty) -> bool {
        let mut open = self.clone();
        for (index, var) in open.vars.iter_mut().enumerate() {
            var.1 = make(Head::Variable(index), []);
        }
        self.unify(open.resolve(written), actual)
    }

    fn unify(&mut self, shape: Ty, actual: Ty) -> bool {
        match shape.0 {
            Head::Variable(index) => merge(self.vars[index].1, actual)
                .map(|ty| self.vars[index].1 = ty)
                .is_some(),
            _ if shape.0 == Head::Hole || actual.0 == Head::Hole => true,
            _ if shape.0 != actual.0 || shape.1.len() != actual.1.len() => false,
            _ => std::iter::zip(shape.1, actual.1).all(|(a, b)| self.unify(a, b)),
        }
    }

    pub fn resolve(&self, written: Expr) -> Ty {
        descend(written.pos);
        let one = |ty: Expr| self.resolve(ty);
        let tuple = |types: List<Expr>| make(Head::Tuple, types.iter().copied().map(one));
        match written.kind {
            E::Group(inner) => one(inner),
            E::Borrow(mutable, to) => reference(mutable, one(to)),
            E::Pointer(mutable, to) => make(Head::Pointer(mutable), [one(to)]),
            E::Tuple(fields) => tuple(fields),
            E::Array([element]) => make(Head::Slice, [one(element)]),
            E::Repeat(of, length) => make(Head::Array, [one(of), self.length(length)]),
            E::FunctionType(from, to) => make(Head::Function, [tuple(from), one(to)]),
            E::ImplTrait(_) if let Some(ty) = self.get(sugar::anonymous(written.pos)) => ty,
            E::ImplTrait(_) => fail(written.pos, "only a parameter can be `impl Trait`"),
            E::Dyn((path, bindings)) => {
                let bound = |name| bindings.iter().find(|binding| binding.0 == name);
                let value = |name| bound(name).map_or(HOLE, |binding| one(binding.1));
                let names = associated_types(find_trait(path)).into_iter();
                make(Head::Dyn(find_trait(path)), names.map(value))
            }
            // Here a variant does not hide an associated type.
            E::Field(base, name) if let Some(ty) = self.associated(&self.meaning(base), name) => ty,
            _ if let Meaning::Type(ty) = self.meaning(written) => ty,
            _ => fail(written.pos, "cannot find this type"),
        }
    }

    pub fn length(&self, written: Expr) -> Ty {
        match self.meaning(written) {
            Meaning::Type(length) => length,
            _ => make(Head::Length(evaluate(self, written)), []),
        }
    }

    /// What a path means, variables aside. Type arguments that are left out are holes.
    pub fn meaning(&self, written: Expr) -> Meaning {
        let (path, args) = match written.kind {
            E::Index(path, args) => (path, args),
            _ => (written, &[][..]),
        };
        match (&path.kind, self.owners.first().map(|owner| &owner.kind)) {
            (E::Name(name), _) if let Some(ty) = self.get(name) => return Meaning::Type(ty),
            (E::Name("Self"), Some(ItemKind::Impl(_, ty))) => {
                return Meaning::Type(self.resolve(ty));
            }
            _ => {}
        }
        let named = |item: Decl, env: Env| make(Head::Named(item), env.types());
        // The base is asked once, or a chain would cost a power of its length.
        let (owner, name) = match path.kind {
            E::Field(base, name) => {
                descend(path.pos);
                (self.meaning(base), name)
            }
            _ => (Meaning::Module, ""),
        };
        let generic = match &owner {
            Meaning::Module => match (lookup(path), &path.kind) {
                (Some(Def::Item(item)), _) => Some(Env::of(item, &[])),
                (_, E::Name(name)) if let Some(ty) = primitive(name) => return Meaning::Type(ty),
                (Some(Def::Module(_)), _) => return Meaning::Module,
                (Some(Def::Variant(item, index)), _) => {
                    return Meaning::Variant(named(item, Env::of(item, &[])), index);
                }
                (None, E::Field(..)) => None,
                (None, _) => return Meaning::Value,
            },
            Meaning::Type(ty) if let Some(at) = ty.variant(name) => {
                return Meaning::Variant(ty, at);
            }
            _ if let Some(ty) = self.associated(&owner, name) => return Meaning::Type(ty),
            Meaning::Type(ty) => self.find_member(ty, name),
            Meaning::Item(owner) if owner.item().is_trait() => owner.member(name, &[]),
            _ => return Meaning::Value,
        }
        .unwrap_or_else(|| fail(path.pos, format!("cannot find `{name}` here")));
        let (item, env) = (generic.item(), self.with_arguments(generic, args));
        match item.kind {
            ItemKind::Struct | ItemKind::Enum => Meaning::Type(named(item, env)),
            ItemKind::Alias(Some(aliased)) => Meaning::Type(env.resolve(aliased)),
            ItemKind::Global(..) if !args.is_empty() => Meaning::Value,
            _ => Meaning::Item(env),
        }
    }

    /// Gives the innermost item of `generic` the type arguments that are written here.
    pub fn with_arguments(&self, mut generic: Env, args: &[Expr]) -> Env {
        let item = generic.item();
        let first = generic.vars.len() - item.parameters.len();
        for (index, &(_, default, is_const)) in item.parameters.iter().enumerate() {
            generic.vars[first + index].1 = match (args.get(index), default) {
                // `std` alone needs them, for its impls on arrays.
                _ if is_const && !in_std(item.pos) => outside_subset(item.pos, "const generics"),
                (Some(arg), _) if is_const => self.length(arg),
                (Some(arg), _) => self.resolve(arg),
                (None, Some(default)) if !args.is_empty() => generic.resolve(default),
                (None, _) => HOLE,
            };
        }
        generic
    }
}
