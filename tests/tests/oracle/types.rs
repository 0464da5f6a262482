//! The types that generated code uses. The named ones are declared in the preludes.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Int,
    Item,
    Pair,
    /// Owns an `Item` and has a `Drop` impl, so nothing moves out of it.
    Sealed,
    Choice,
    /// Holds a shared borrow.
    Look,
    /// Holds a shared borrow and has a `Drop` impl.
    Guard,
    /// Holds a mutable borrow.
    Edit,
    /// Holds one borrow of each kind.
    Lexer,
    Shared(Box<Type>),
    Mutable(Box<Type>),
    Option(Box<Type>),
    Boxed(Box<Type>),
    Vec(Box<Type>),
    Holder(Box<Type>),
    Array(Box<Type>),
    Tuple(Box<Type>, Box<Type>),
}

/// Where a lifetime stands in the Rust spelling of a type.
#[derive(Clone, Copy, PartialEq)]
pub enum Region {
    SharedReference,
    /// The shared borrows that a struct holds of its own.
    SharedField,
    Mutable,
}

impl Type {
    pub fn shared(&self) -> Type {
        Type::Shared(self.clone().into())
    }

    pub fn mutable(&self) -> Type {
        Type::Mutable(self.clone().into())
    }

    pub fn optional(&self) -> Type {
        Type::Option(self.clone().into())
    }

    pub fn vector(&self) -> Type {
        Type::Vec(self.clone().into())
    }

    pub fn is_copy(&self) -> bool {
        match self {
            Type::Int | Type::Look | Type::Shared(_) => true,
            Type::Option(inner) | Type::Array(inner) => inner.is_copy(),
            Type::Tuple(a, b) => a.is_copy() && b.is_copy(),
            _ => false,
        }
    }

    fn arguments(&self) -> Vec<&Type> {
        match self {
            Type::Shared(inner)
            | Type::Mutable(inner)
            | Type::Option(inner)
            | Type::Boxed(inner)
            | Type::Vec(inner)
            | Type::Holder(inner)
            | Type::Array(inner) => vec![inner],
            Type::Tuple(a, b) => vec![a, b],
            _ => vec![],
        }
    }

    pub fn size(&self) -> usize {
        1 + self.arguments().into_iter().map(Type::size).sum::<usize>()
    }

    pub fn referent(&self) -> Option<&Type> {
        match self {
            Type::Shared(inner) | Type::Mutable(inner) => Some(inner),
            _ => None,
        }
    }

    pub fn fields(&self) -> Vec<(&'static str, Type)> {
        match self {
            Type::Item => vec![("id", Type::Int)],
            Type::Pair => vec![("left", Type::Item), ("right", Type::Item)],
            Type::Sealed => vec![("item", Type::Item), ("count", Type::Int)],
            Type::Look => vec![("item", Type::Item.shared()), ("count", Type::Int)],
            Type::Guard => vec![("item", Type::Item.shared())],
            Type::Edit => vec![("item", Type::Item.mutable()), ("count", Type::Int)],
            Type::Lexer => vec![
                ("source", Type::Item.shared()),
                ("errors", Type::Int.mutable()),
            ],
            Type::Holder(inner) => vec![("value", (**inner).clone()), ("count", Type::Int)],
            Type::Tuple(a, b) => vec![("0", (**a).clone()), ("1", (**b).clone())],
            _ => vec![],
        }
    }

    /// The type's own regions, leaving out those of its arguments.
    fn own_regions(&self) -> &'static [Region] {
        match self {
            Type::Shared(_) => &[Region::SharedReference],
            Type::Look | Type::Guard => &[Region::SharedField],
            Type::Mutable(_) | Type::Edit => &[Region::Mutable],
            Type::Lexer => &[Region::SharedField, Region::Mutable],
            _ => &[],
        }
    }

    pub fn regions(&self) -> Vec<Region> {
        let nested = self.arguments().into_iter().flat_map(Type::regions);
        self.own_regions().iter().copied().chain(nested).collect()
    }

    pub fn is_view(&self) -> bool {
        !self.regions().is_empty()
    }

    pub fn holds_both_kinds(&self) -> bool {
        let regions = self.regions();
        regions.contains(&Region::Mutable)
            && regions.iter().any(|region| *region != Region::Mutable)
    }

    /// Whether some reference in the type points to a view.
    pub fn nests_borrows(&self) -> bool {
        self.referent().is_some_and(Type::is_view)
            || self.arguments().into_iter().any(Type::nests_borrows)
    }

    /// The name of a struct, as a literal or a pattern spells it.
    pub fn struct_name(&self) -> String {
        match self {
            Type::Holder(_) => "Holder".into(),
            other => format!("{other:?}"),
        }
    }

    /// The Rust spelling, with whichever lifetimes `name` supplies.
    pub fn spell(&self, name: &dyn Fn(Region) -> Option<String>) -> String {
        let lifetimes: Vec<String> = self
            .own_regions()
            .iter()
            .filter_map(|region| name(*region))
            .collect();
        let prefix: String = lifetimes
            .iter()
            .map(|lifetime| format!("{lifetime} "))
            .collect();
        match self {
            Type::Int => "i64".into(),
            Type::Shared(inner) => format!("&{prefix}{}", inner.spell(name)),
            Type::Mutable(inner) => format!("&{prefix}mut {}", inner.spell(name)),
            Type::Option(inner) => format!("Option<{}>", inner.spell(name)),
            Type::Boxed(inner) => format!("Box<{}>", inner.spell(name)),
            Type::Vec(inner) => format!("Vec<{}>", inner.spell(name)),
            Type::Holder(inner) => format!("Holder<{}>", inner.spell(name)),
            Type::Array(inner) => format!("[{}; 2]", inner.spell(name)),
            Type::Tuple(a, b) => format!("({}, {})", a.spell(name), b.spell(name)),
            named if lifetimes.is_empty() => named.struct_name(),
            named => format!("{}<{}>", named.struct_name(), lifetimes.join(", ")),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.spell(&|_| None))
    }
}
