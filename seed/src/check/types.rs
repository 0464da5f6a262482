//! Types, and how written types become them. Generic code is checked for each instance, so a
//! parameter is only ever a name for a known type, or for one still being inferred.

use super::modules::Def;
use super::{Decl, World};
use crate::ir::Scalar;
use crate::source::{alloc, fail, list, outside_subset};
use crate::syntax::ast::{self, Expr, ExprKind as E, ItemKind, List, NUMBERS, Name, Parameter};

pub type Ty = &'static Type;

/// A constructor and its arguments.
#[derive(PartialEq, Eq, Hash)]
pub struct Type(pub Head, pub List<Ty>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Head {
    Number(Scalar),
    Bool,
    Char,
    Str,
    Never,
    Tuple,
    Slice,
    /// Takes the element and a `Length`.
    Array,
    Length(u64),
    Reference(bool),
    Pointer(bool),
    /// A function pointer: takes the tuple of parameters, and the result.
    Function,
    /// Takes what `Function` does, and then its captures.
    Closure(usize),
    Named(Decl),
    /// Takes the trait's associated types, in the order of `World::associated_types`.
    Dyn(Decl),
    /// Stands for the parameter at this index of an `Env`, while it is matched against a type.
    Variable(usize),
    /// Not inferred yet.
    Hole,
}

pub const UNIT: Ty = &Type(Head::Tuple, &[]);
pub const NEVER: Ty = &Type(Head::Never, &[]);
pub const HOLE: Ty = &Type(Head::Hole, &[]);
pub const BOOL: Ty = &Type(Head::Bool, &[]);
pub const INT: Ty = &Type(Head::Number(Scalar::I64), &[]);
pub const BYTE: Ty = &Type(Head::Number(Scalar::U8), &[]);
pub const TEXT: Ty = &Type(Head::Reference(false), &[&Type(Head::Str, &[])]);

pub fn make(head: Head, args: impl IntoIterator<Item = Ty>) -> Ty {
    alloc(Type(head, list(args)))
}

pub fn reference(mutable: bool, to: Ty) -> Ty {
    make(Head::Reference(mutable), [to])
}

pub fn array(element: Ty, length: u64) -> Ty {
    make(Head::Array, [element, make(Head::Length(length), [])])
}

pub fn primitive(name: &str) -> Option<Ty> {
    use Scalar::*;
    let numbers = [I8, I16, I32, I64, U8, U16, U32, U64, F32, F64];
    let head = match name {
        "bool" => Head::Bool,
        "char" => Head::Char,
        "str" => Head::Str,
        "!" => Head::Never,
        "_" => Head::Hole,
        "int" => Head::Number(I64),
        _ => Head::Number(numbers[NUMBERS.split(' ').position(|known| known == name)?]),
    };
    Some(make(head, []))
}

impl Type {
    pub fn is_known(&self) -> bool {
        !matches!(self.0, Head::Hole | Head::Variable(_)) && self.1.iter().all(|arg| arg.is_known())
    }

    pub fn is_unsized(&self) -> bool {
        matches!(self.0, Head::Str | Head::Slice | Head::Dyn(_))
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.0, Head::Reference(_))
    }

    pub fn peeled(&'static self) -> Ty {
        match self.0 {
            Head::Reference(_) => self.1[0].peeled(),
            _ => self,
        }
    }

    /// The length of an array.
    pub fn length(&self) -> Option<u64> {
        match self.1 {
            [_, Type(Head::Length(length), _)] => Some(*length),
            _ => None,
        }
    }

    pub fn fits(&'static self, other: Ty) -> bool {
        merge(self, other).is_some()
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let args = crate::ir::print::joined(self.1, |arg| arg.to_string());
        let bracketed = format!("[{args}]").replace("[]", "");
        out.write_str(&match self.0 {
            Head::Number(scalar) => format!("{scalar:?}").to_lowercase(),
            Head::Bool => "bool".into(),
            Head::Char => "char".into(),
            Head::Str => "str".into(),
            Head::Never => "!".into(),
            Head::Tuple => format!("({args})"),
            Head::Slice => bracketed,
            Head::Array => format!("[{}; {}]", self.1[0], self.1[1]),
            Head::Length(length) => length.to_string(),
            Head::Reference(mutable) => format!("&{}{args}", if mutable { "mut " } else { "" }),
            Head::Pointer(mutable) => format!("*{} {args}", if mutable { "mut" } else { "const" }),
            Head::Function => format!("fn{} -> {}", self.1[0], self.1[1]),
            Head::Closure(index) => format!("closure#{index}"),
            Head::Named(item) => format!("{}{bracketed}", item.name),
            Head::Dyn(item) => format!("dyn {}{bracketed}", item.name),
            Head::Variable(_) | Head::Hole => "_".into(),
        })
    }
}

/// Fills each type's holes from the other, unless they disagree.
pub fn merge(a: Ty, b: Ty) -> Option<Ty> {
    if a.0 == Head::Hole || a == b {
        return Some(b);
    } else if b.0 == Head::Hole {
        return Some(a);
    } else if a.0 != b.0 || a.1.len() != b.1.len() {
        return None;
    }
    let args: Option<Vec<Ty>> = a.1.iter().zip(b.1).map(|(a, b)| merge(a, b)).collect();
    Some(make(a.0, args?))
}

/// The generic items that enclose some code, and the types that their parameters stand for.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Env {
    pub owners: Vec<Decl>,
    pub vars: Vec<(Name, Ty)>,
}

impl Env {
    /// Adds an item's parameters, unknown beyond those that `known` gives.
    pub fn enter(mut self, item: Decl, known: &[Ty]) -> Env {
        let own = matches!(item.kind, ItemKind::Trait(..)).then_some("Self");
        let names = own.into_iter().chain(item.parameters.iter().map(|p| p.0));
        let types = known.iter().copied().chain(std::iter::repeat(HOLE));
        self.vars.extend(names.zip(types));
        self.owners.push(item);
        self
    }

    pub fn of(item: Decl, known: &[Ty]) -> Env {
        Env::default().enter(item, known)
    }

    pub fn get(&self, name: &str) -> Option<Ty> {
        self.vars.iter().rfind(|var| var.0 == name).map(|var| var.1)
    }

    pub fn predicates(&self) -> impl Iterator<Item = &'static ast::Predicate> {
        self.owners.iter().flat_map(|owner| owner.predicates)
    }

    pub fn types(&self) -> Vec<Ty> {
        self.vars.iter().map(|var| var.1).collect()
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
}

impl World {
    /// Infers parameters of `env` from the fact that the type `written` there is `actual`.
    pub fn learn(&self, env: &mut Env, written: Expr, actual: Ty) -> bool {
        let mut open = env.clone();
        for (index, var) in open.vars.iter_mut().enumerate() {
            var.1 = make(Head::Variable(index), []);
        }
        env.unify(self.resolve(written, &open), actual)
    }

    pub fn is_core(&self, ty: Ty, name: &str) -> bool {
        matches!(ty.0, Head::Named(item) if item.name == name && item == self.core(name))
    }

    pub fn resolve(&self, written: Expr, env: &Env) -> Ty {
        let one = |ty: Expr| self.resolve(ty, env);
        let all = |types: List<Expr>| types.iter().copied().map(one);
        match written.kind {
            E::Group(inner) => one(inner),
            E::Borrow(mutable, to) => reference(mutable, one(to)),
            E::Pointer(mutable, to) => make(Head::Pointer(mutable), [one(to)]),
            E::Tuple(fields) => make(Head::Tuple, all(fields)),
            E::Array(element @ [_]) => make(Head::Slice, all(element)),
            E::Repeat(of, length) => make(Head::Array, [one(of), self.length(length, env)]),
            E::FunctionType(from, to) => {
                make(Head::Function, [make(Head::Tuple, all(from)), one(to)])
            }
            E::ImplTrait(_) if let Some(ty) = env.get(ast::anonymous(written.pos)) => ty,
            E::ImplTrait(_) => fail(written.pos, "only a parameter can be `impl Trait`"),
            E::Dyn(bounds) => {
                let (contract, bindings) = (self.find_trait(bounds[0].path), bounds[0].bindings);
                let bound = |name| bindings.iter().find(|binding| binding.0 == name);
                let value = |name| bound(name).map_or(HOLE, |binding| one(binding.1));
                let names = self.associated_types(contract).into_iter();
                make(Head::Dyn(contract), names.map(value))
            }
            _ if let Some(ty) = self.type_path(written, env) => ty,
            _ => fail(written.pos, "cannot find this type"),
        }
    }

    pub fn length(&self, written: Expr, env: &Env) -> Ty {
        let named = self.type_path(written, env);
        named.unwrap_or_else(|| make(Head::Length(self.integer(written, INT, env)), []))
    }

    /// The type that a path names, if it names one. Arguments that are left out are holes.
    pub fn type_path(&self, written: Expr, env: &Env) -> Option<Ty> {
        let (path, args) = match written.kind {
            E::Index(path, args) => (path, args),
            _ => (written, &[][..]),
        };
        match path.kind {
            E::Name(name) if env.get(name).is_some() => return env.get(name),
            E::Name("Self") => match env.owners.first()?.kind {
                ItemKind::Impl(_, target, _) => return Some(self.resolve(target, env)),
                _ => return None,
            },
            E::Name(name)
                if primitive(name).is_some()
                    && (name == "_" || !matches!(self.lookup(path), Some(Def::Item(_)))) =>
            {
                return primitive(name);
            }
            E::Field(base, name) if self.lookup(base).is_none() => {
                return self.project_by_name(self.type_path(base, env)?, name, env);
            }
            _ => {}
        }
        let Def::Item(item) = self.lookup(path)? else {
            return None;
        };
        let (ItemKind::Struct(_) | ItemKind::Enum(_) | ItemKind::Alias(_)) = item.kind else {
            return None;
        };
        self.refuse_const_generics(item);
        let mut inner = Env::of(item, &[]);
        for (index, &Parameter(_, default, is_const)) in item.parameters.iter().enumerate() {
            inner.vars[index].1 = match (args.get(index), default) {
                (Some(arg), _) if is_const => self.length(arg, env),
                (Some(arg), _) => self.resolve(arg, env),
                (None, Some(default)) if !args.is_empty() => self.resolve(default, &inner),
                (None, _) => HOLE,
            };
        }
        match item.kind {
            ItemKind::Alias(aliased) => Some(self.resolve(aliased?, &inner)),
            _ => Some(make(Head::Named(item), inner.types())),
        }
    }

    /// `std` alone needs them, for its impls on arrays.
    pub fn refuse_const_generics(&self, item: Decl) {
        if item.parameters.iter().any(|parameter| parameter.2) && !self.in_std(item.pos) {
            outside_subset(item.pos, "const generics");
        }
    }
}
