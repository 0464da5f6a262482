//! Types.

use super::*;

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
    /// Has its body's symbol, and whether that moves out of its captures. Takes what `Function` does,
    /// and then the captures.
    Closure(usize, bool),
    Named(Decl),
    /// Takes the trait's associated types, in the order of `associated_types`.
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

    pub fn is_core(&self, name: &str) -> bool {
        matches!(self.0, Head::Named(item) if item.name == name && item == core(name))
    }

    pub fn variant(&self, name: &str) -> Option<usize> {
        let Head::Named(item) = self.0 else {
            return None;
        };
        item.variant(name)
    }

    pub fn peeled(&'static self) -> Ty {
        match self.0 {
            Head::Reference(_) => self.1[0].peeled(),
            _ => self,
        }
    }

    /// The parameters and the result of a function pointer, or of a `dyn` that is called like one.
    pub fn signature(&self) -> Option<(List<Ty>, Ty)> {
        match (self.0, self.1) {
            (Head::Function | Head::Dyn(_), &[params, result]) => Some((params.1, result)),
            _ => None,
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
        let args = crate::ir::joined(self.1, |arg| arg.to_string());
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
            Head::Closure(index, _) => format!("closure#{index}"),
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
