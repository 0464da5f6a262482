//! Forms that stand for plainer ones, so that lowering need not know them.

use super::ast::{ExprKind as E, PatternKind as P, *};
use crate::source::{Pos, list, text};

pub fn truth(pos: Pos, value: bool) -> Expr {
    node(pos, E::Integer(value.into(), Some("bool")))
}

pub fn or(left: Expr, right: Expr) -> Expr {
    node(left.pos, E::If(left, truth(left.pos, true), Some(right)))
}

/// Calls a function of `std.core`, or a method of one of its traits.
pub fn call_core(pos: Pos, path: &[Name], args: impl IntoIterator<Item = Expr>) -> Expr {
    let member = |owner, &name| node(pos, E::Field(owner, name));
    let callee = path[1..].iter().fold(node(pos, E::Core(path[0])), member);
    node(pos, E::Call(callee, list(args)))
}

pub fn range(pos: Pos, start: Option<Expr>, end: Option<Expr>, inclusive: bool) -> Expr {
    let name = match (start, end, inclusive) {
        (Some(_), Some(_), true) => "range_inclusive",
        (Some(_), Some(_), false) => "range",
        (Some(_), None, _) => "range_from",
        (None, Some(_), true) => "range_to_inclusive",
        (None, Some(_), false) => "range_to",
        (None, None, _) => "range_full",
    };
    call_core(pos, &[name], start.into_iter().chain(end))
}

/// `loop { if condition { body } else { break } }`
pub fn while_loop(pos: Pos, label: Option<Name>, condition: Expr, body: Expr) -> Expr {
    let round = E::If(condition, body, Some(node(pos, E::Break(None, None))));
    node(pos, E::Loop(label, node(pos, round)))
}

/// `match source.into_iter() { mut it => while let Some(item) = it.next() { body } }`
pub fn for_loop(pos: Pos, label: Option<Name>, item: Pattern, source: Expr, body: Expr) -> Expr {
    // No program can mention a variable that has a keyword for its name.
    let it = node(pos, P::Binding("for", true, None));
    let borrowed = node(pos, E::Borrow(true, node(pos, E::Name("for"))));
    let next = call_core(pos, &["Iterator", "next"], [borrowed]);
    let some = P::Parts(Some(node(pos, E::Name("Some"))), list([("", item)]));
    let rounds = while_loop(pos, label, node(pos, E::Let(node(pos, some), next)), body);
    let iterator = call_core(pos, &["IntoIterator", "into_iter"], [source]);
    node(pos, E::Match(iterator, list([(it, None, rounds)])))
}

/// The name of the hidden type parameter that `impl Trait` at `pos` stands for.
pub fn anonymous(pos: Pos) -> Name {
    text(&format!("impl{}", pos.offset))
}

/// Completes a function, with a type parameter for each `impl Trait`.
pub fn function(mut item: Item, function: Function) -> Item {
    for &(_, mut ty) in function.params {
        while let E::Borrow(_, inner) = ty.kind {
            ty = inner;
        }
        if let E::ImplTrait(bounds) = ty.kind {
            item.parameters.push((anonymous(ty.pos), None, false));
            item.predicates.extend(bounds.iter().map(|&it| (ty, it)));
        }
    }
    let kind = ItemKind::Function(function);
    Item { kind, ..item }
}
