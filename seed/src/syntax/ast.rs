//! The syntax tree. A type is an expression, because brackets may hold either.

use crate::ir::{Arithmetic, Comparison};
use crate::source::{Pos, alloc, list, text};

pub type Name = &'static str;
pub type Expr = &'static Node<ExprKind>;
pub type Pattern = &'static Node<PatternKind>;
/// A pattern, its guard and its value.
pub type Arm = (Pattern, Option<Expr>, Expr);
pub type List<T> = &'static [T];

pub const NUMBERS: &str = "i8 i16 i32 i64 u8 u16 u32 u64 f32 f64";

pub struct Node<Kind> {
    pub pos: Pos,
    pub kind: Kind,
}

pub fn node<Kind>(pos: Pos, kind: Kind) -> &'static Node<Kind> {
    alloc(Node { pos, kind })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Checked(Arithmetic),
    Wrapping(Arithmetic),
    Compare(Comparison),
    And,
    Or,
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
    Intrinsic(Name),
    Field(Expr, Name),
    Index(Expr, List<Expr>),
    Call(Expr, List<Expr>),
    Negate(Expr),
    Not(Expr),
    Deref(Expr),
    Borrow(bool, Expr),
    Binary(Operator, Expr, Expr),
    Assign(Option<Operator>, Expr, Expr),
    Cast(Expr, Expr),
    Try(Expr),
    Range(Option<Expr>, Option<Expr>, bool),
    Group(Expr),
    Tuple(List<Expr>),
    Array(List<Expr>),
    Repeat(Expr, Expr),
    Struct(Expr, List<(Name, Expr)>, Option<Expr>),
    Block(List<Statement>, Option<Expr>),
    If(Expr, Expr, Option<Expr>),
    Let(Pattern, Expr),
    Is(Expr, Pattern),
    Match(Expr, List<Arm>),
    Labelled(Name, Expr),
    Loop(Option<Expr>, Expr),
    For(Pattern, Expr, Expr),
    Break(Option<Name>, Option<Expr>),
    Continue(Option<Name>),
    Return(Option<Expr>),
    Assert(Expr, Option<Expr>),
    Closure(Closure),
    Pointer(bool, Expr),
    FunctionType(List<Expr>, Expr),
    Dyn(List<Bound>),
    ImplTrait(List<Bound>),
    OutsideSubset(&'static str),
}

pub struct Closure {
    pub moves: bool,
    pub params: List<(Pattern, Option<Expr>)>,
    pub result: Option<Expr>,
    pub body: Expr,
}

/// The pattern, the type, the value and the `else` block.
#[derive(Clone, Copy)]
pub struct Let(
    pub Pattern,
    pub Option<Expr>,
    pub Option<Expr>,
    pub Option<Expr>,
);

#[derive(Clone, Copy)]
pub enum Statement {
    Let(Let),
    Expr(Expr),
    /// A block-like expression with no semicolon, which may turn out to be the block's value.
    Open(Expr),
    Empty,
}

pub fn block(pos: Pos, mut statements: Vec<Statement>, mut tail: Option<Expr>) -> Expr {
    if let (None, Some(&Statement::Open(last))) = (tail, statements.last()) {
        tail = Some(last);
        statements.pop();
    }
    node(pos, ExprKind::Block(list(statements), tail))
}

pub fn unit(pos: Pos) -> Expr {
    node(pos, ExprKind::Tuple(&[]))
}

pub enum PatternKind {
    Wildcard,
    Rest,
    /// The name, whether it is `mut`, and whether it is `ref` or `ref mut`.
    Binding(Name, bool, Option<bool>),
    Value(Expr),
    Range(Option<Expr>, Option<Expr>, bool),
    Deref(bool, Pattern),
    Tuple(Option<Expr>, List<Pattern>),
    Struct(Expr, List<(Name, Pattern)>),
    Or(List<Pattern>),
    Slice,
}

pub fn binding(pos: Pos, name: Name, mutable: bool) -> Pattern {
    node(pos, PatternKind::Binding(name, mutable, None))
}

#[derive(Clone, Copy)]
pub struct Bound {
    pub path: Expr,
    pub bindings: List<(Name, Expr)>,
}

/// A name, its default, and whether it stands for a number rather than a type.
#[derive(Clone, Copy)]
pub struct Parameter(pub Name, pub Option<Expr>, pub bool);

pub type Predicate = (Expr, Bound);
pub type Generics = (Vec<Parameter>, Vec<Predicate>);

pub struct Item {
    pub pos: Pos,
    pub name: Name,
    pub public: bool,
    pub attributes: List<(Name, List<Expr>)>,
    pub parameters: List<Parameter>,
    pub predicates: List<Predicate>,
    pub kind: ItemKind,
}

pub enum ItemKind {
    Use(Vec<(Vec<Name>, Name)>),
    Function(Function),
    Struct(Variant),
    Enum(List<Variant>),
    Trait(List<Bound>, List<&'static Item>),
    Impl(Option<Expr>, Expr, List<&'static Item>),
    Alias(Option<Expr>),
    /// The type, the value, and whether it is a static rather than a constant.
    Global(Expr, Expr, bool),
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

/// The name of the hidden type parameter that `impl Trait` at `pos` stands for.
pub fn anonymous(pos: Pos) -> Name {
    text(&format!("impl{}", pos.offset))
}

pub fn item(pos: Pos, name: Name, own: Generics, more: Vec<Predicate>, kind: ItemKind) -> Item {
    let (mut parameters, mut predicates) = own;
    predicates.extend(more);
    if let ItemKind::Function(function) = &kind {
        for &(_, mut ty) in function.params {
            while let ExprKind::Borrow(_, inner) = ty.kind {
                ty = inner;
            }
            if let ExprKind::ImplTrait(bounds) = ty.kind {
                parameters.push(Parameter(anonymous(ty.pos), None, false));
                predicates.extend(bounds.iter().map(|&bound| (ty, bound)));
            }
        }
    }
    let (parameters, predicates) = (list(parameters), list(predicates));
    Item {
        pos,
        name,
        public: false,
        attributes: &[],
        parameters,
        predicates,
        kind,
    }
}

impl Variant {
    pub fn field(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.0 == name)
    }
}

impl Item {
    /// The index of an enum's variant.
    pub fn variant(&self, name: &str) -> Option<usize> {
        let found = self.variants().iter().position(|one| one.name == name);
        found.filter(|_| matches!(self.kind, ItemKind::Enum(_)))
    }

    pub fn function(&self) -> &Function {
        let ItemKind::Function(function) = &self.kind else {
            unreachable!("not a function")
        };
        function
    }

    pub fn variants(&self) -> &[Variant] {
        match &self.kind {
            ItemKind::Struct(variant) => std::slice::from_ref(variant),
            ItemKind::Enum(variants) => variants,
            _ => &[],
        }
    }

    pub fn members(&self) -> List<&'static Item> {
        match self.kind {
            ItemKind::Trait(_, members) | ItemKind::Impl(_, _, members) => members,
            _ => &[],
        }
    }

    pub fn member(&self, name: &str) -> Option<&'static Item> {
        self.members().iter().copied().find(|one| one.name == name)
    }

    /// `None` without a receiver; `Some(None)` for `self`; otherwise whether the borrow is mutable.
    pub fn receiver(&self) -> Option<Option<bool>> {
        let ItemKind::Function(function) = &self.kind else {
            return None;
        };
        let (pattern, ty) = function.params.first()?;
        matches!(pattern.kind, PatternKind::Binding("self", ..)).then_some(match ty.kind {
            ExprKind::Borrow(mutable, _) => Some(mutable),
            _ => None,
        })
    }

    pub fn has_attribute(&self, attribute: &str, argument: &str) -> bool {
        let named = |arg: &Expr| matches!(arg.kind, ExprKind::Name(name) if name == argument);
        let mut attributes = self.attributes.iter();
        attributes.any(|(name, args)| *name == attribute && args.iter().any(named))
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
