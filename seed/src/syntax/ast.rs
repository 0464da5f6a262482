//! The syntax tree. A type is an expression, because brackets may hold either.

use crate::ir::{Arithmetic, Comparison};
use crate::source::{Pos, alloc, fail, list, text};

pub type Name = &'static str;
pub type Expr = &'static Node<ExprKind>;
pub type Pattern = &'static Node<PatternKind>;
pub type Decl = &'static Item;
pub type List<T> = &'static [T];

/// A pattern, its guard and its value.
pub type Arm = (Pattern, Option<Expr>, Expr);
/// Whether it is `move`, its parameters, its result's type and its body.
pub type Closure = (bool, List<(Pattern, Option<Expr>)>, Option<Expr>, Expr);
/// The pattern, the type, the value and the `else` block.
pub type Declaration = (Pattern, Option<Expr>, Option<Expr>, Option<Expr>);
/// The pattern for a field, whose name is empty if it goes by position.
pub type Part = (Name, Pattern);
/// A trait, and what it says of associated types.
pub type Bound = (Expr, List<(Name, Expr)>);
/// A name, its default, and whether it stands for a number rather than a type.
pub type Parameter = (Name, Option<Expr>, bool);
pub type Predicate = (Expr, Bound);

pub const NUMBERS: &str = "i8 i16 i32 i64 u8 u16 u32 u64 f32 f64";

pub struct Node<Kind> {
    pub pos: Pos,
    pub kind: Kind,
}

pub fn node<Kind>(pos: Pos, kind: Kind) -> &'static Node<Kind> {
    alloc(Node { pos, kind })
}

pub enum ExprKind {
    /// A value, and the type that a suffix or a quote gives it.
    Integer(u64, Option<Name>),
    Float(&'static str, Option<Name>),
    Text(List<u8>),
    Bytes(List<u8>),
    /// Literal pieces and holes alike, each with its format spec.
    Format(List<(Expr, &'static str)>),
    Name(Name),
    /// An item of `std.core`, whatever the program has declared.
    Core(Name),
    Intrinsic(Name),
    Field(Expr, Name),
    Index(Expr, List<Expr>),
    Call(Expr, List<Expr>),
    Negate(Expr),
    Not(Expr),
    Deref(Expr),
    Borrow(bool, Expr),
    Binary(Operator, Expr, Expr),
    Compare(Comparison, Expr, Expr),
    And(Expr, Expr),
    Assign(Option<Operator>, Expr, Expr),
    Cast(Expr, Expr),
    Try(Expr),
    Group(Expr),
    Tuple(List<Expr>),
    Array(List<Expr>),
    Repeat(Expr, Expr),
    Struct(Expr, List<(Name, Expr)>),
    Block(List<Expr>, Option<Expr>),
    /// `let` as a statement, and as a condition.
    Declare(Declaration),
    Let(Pattern, Expr),
    If(Expr, Expr, Option<Expr>),
    Match(Expr, List<Arm>),
    Loop(Option<Name>, Expr),
    Break(Option<Name>, Option<Expr>),
    Continue(Option<Name>),
    Return(Option<Expr>),
    Closure(Closure),
    Pointer(bool, Expr),
    FunctionType(List<Expr>, Expr),
    Dyn(Bound),
    ImplTrait(List<Bound>),
    OutsideSubset(&'static str),
}

/// With `false`, it wraps.
pub type Operator = (Arithmetic, bool);

pub enum PatternKind {
    Wildcard,
    Rest,
    /// The name, whether it is `mut`, and whether it is `ref` or `ref mut`.
    Binding(Name, bool, Option<bool>),
    Value(Expr),
    /// The ends of a range, each with how a value must compare to it.
    Range(List<(Comparison, Expr)>),
    Deref(bool, Pattern),
    /// A tuple, struct or variant.
    Parts(Option<Expr>, List<Part>),
    Or(List<Pattern>),
    Slice,
}

#[derive(Default)]
pub struct Item {
    pub pos: Pos,
    pub name: Name,
    pub public: bool,
    /// `@derive(Clone, Eq)` is two pairs.
    pub attributes: List<(Name, Name)>,
    pub parameters: Vec<Parameter>,
    pub predicates: Vec<Predicate>,
    pub kind: ItemKind,
    /// Those of a trait or an impl.
    pub members: List<Decl>,
    /// Those of an enum. A struct has one.
    pub variants: List<Variant>,
}

#[derive(Default)]
pub enum ItemKind {
    Use(Vec<(Vec<Name>, Name)>),
    Function(Function),
    Struct,
    Enum,
    Trait(List<Bound>),
    Impl(Option<Expr>, Expr),
    Alias(Option<Expr>),
    /// The type, the value, and whether it is a static rather than a constant.
    Global(Expr, Expr, bool),
    #[default]
    Test,
}

pub struct Function {
    pub params: List<(Pattern, Expr)>,
    pub result: Expr,
    pub body: Option<Expr>,
    pub abi: Option<List<u8>>,
}

pub struct Variant {
    pub name: Name,
    pub fields: List<(Name, Expr)>,
    pub discriminant: Option<Expr>,
}

pub fn numbered(types: Vec<Expr>) -> List<(Name, Expr)> {
    list((0..).map(|index: u32| text(&index.to_string())).zip(types))
}

impl Item {
    /// The index of an enum's variant.
    pub fn variant(&self, name: &str) -> Option<usize> {
        let found = self.variants.iter().position(|one| one.name == name);
        found.filter(|_| !self.is_struct())
    }

    pub fn is_struct(&self) -> bool {
        matches!(self.kind, ItemKind::Struct)
    }

    pub fn is_trait(&self) -> bool {
        matches!(self.kind, ItemKind::Trait(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, ItemKind::Function(_))
    }

    pub fn function(&self) -> &Function {
        match &self.kind {
            ItemKind::Function(function) => function,
            _ => fail(self.pos, "expected a function"),
        }
    }

    pub fn member(&self, name: &str) -> Option<Decl> {
        self.members.iter().copied().find(|one| one.name == name)
    }

    /// `None` without a receiver; `Some(None)` for `self`; otherwise whether the borrow is mutable.
    pub fn receiver(&self) -> Option<Option<bool>> {
        let function = self.is_function().then(|| self.function())?;
        let (pattern, ty) = function.params.first()?;
        matches!(pattern.kind, PatternKind::Binding("self", ..)).then_some(match ty.kind {
            ExprKind::Borrow(mutable, _) => Some(mutable),
            _ => None,
        })
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Item) -> bool {
        self.pos == other.pos
    }
}

impl Eq for Item {}

impl std::hash::Hash for Item {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.pos.hash(state);
    }
}
