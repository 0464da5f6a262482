//! Constant arithmetic, which is all that the core subset has of compile-time evaluation.

use super::World;
use super::layout::scalar;
use super::modules::Def;
use super::traits::Instance;
use super::types::*;
use crate::ir::{Arithmetic, Scalar, arithmetic};
use crate::source::{fail, outside_subset};
use crate::syntax::ast::{Expr, ExprKind as E, ItemKind, Operator};

/// Whether an expression takes its type from its surroundings, as a bare number does.
pub fn is_untyped(expr: Expr) -> bool {
    match expr.kind {
        E::Integer(_, None) | E::Float(_, None) => true,
        E::Negate(inner) | E::Not(inner) | E::Group(inner) => is_untyped(inner),
        E::Binary(Operator::Checked(op), left, _) if op.is_shift() => is_untyped(left),
        E::Binary(Operator::Checked(_) | Operator::Wrapping(_), left, right) => {
            is_untyped(right) && is_untyped(left)
        }
        _ => false,
    }
}

/// The type and bits of a number, negated or not.
pub fn literal(expr: Expr, want: Ty) -> Option<(Ty, u64)> {
    let (sign, bare) = match expr.kind {
        E::Negate(inner) => ("-", inner),
        _ => ("", expr),
    };
    let typed = |suffix: Option<&str>, float: bool| match (suffix, want.peeled().0) {
        (None, Head::Number(scalar)) if scalar.is_float() == float => Some(want.peeled()),
        _ => primitive(suffix.unwrap_or(if float { "f64" } else { "int" })),
    };
    match bare.kind {
        E::Integer(magnitude, suffix) => {
            let (ty, value) = (typed(suffix, false)?, i128::from(magnitude));
            let value = if sign.is_empty() { value } else { -value };
            let (least, most) = scalar(ty)?.range();
            if !(least..=most).contains(&value) {
                fail(expr.pos, format!("{value} does not fit in `{ty}`"))
            }
            Some((ty, value as u64))
        }
        E::Float(digits, suffix) => {
            let (ty, digits) = (typed(suffix, true)?, format!("{sign}{digits}"));
            match scalar(ty)? {
                Scalar::F32 => Some((ty, digits.parse::<f32>().ok()?.to_bits().into())),
                _ => Some((ty, digits.parse::<f64>().ok()?.to_bits())),
            }
        }
        _ => None,
    }
}

impl World {
    pub fn integer(&self, expr: Expr, want: Ty, env: &Env) -> u64 {
        let folded = self.fold(expr, want, env, 0).map(|folded| folded.1);
        folded.unwrap_or_else(|| outside_subset(expr.pos, "comptime beyond constant arithmetic"))
    }

    pub fn fold_global(&self, global: &Instance, depth: u32) -> Option<(Ty, u64)> {
        let global = self.dispatch(global.clone());
        let ItemKind::Global(ty, value, false) = global.item.kind else {
            return None;
        };
        if depth > 256 {
            fail(global.item.pos, "this constant depends on itself");
        }
        let ty = self.resolve(ty, &global.env);
        self.fold(value, ty, &global.env, depth + 1)
            .filter(|folded| folded.0 == ty)
    }

    fn fold(&self, expr: Expr, want: Ty, env: &Env, depth: u32) -> Option<(Ty, u64)> {
        let fold = |expr: Expr, want: Ty| self.fold(expr, want, env, depth);
        let apply = |op: Arithmetic, checked: bool, ty: Ty, a: u64, b: u64| {
            let result = arithmetic::binary(op, checked, scalar(ty)?, a, b);
            let refuse = |trap| fail(expr.pos, format!("this constant panics: {trap:?}"));
            Some((ty, result.unwrap_or_else(refuse)))
        };
        literal(expr, want).or_else(|| match expr.kind {
            E::Group(inner) => fold(inner, want),
            E::Not(inner) => {
                let (ty, bits) = fold(inner, want)?;
                let ones = if ty == BOOL { 1 } else { !0 };
                apply(Arithmetic::Xor, false, ty, bits, ones)
            }
            E::Binary(kind @ (Operator::Checked(op) | Operator::Wrapping(op)), left, right) => {
                let follows = is_untyped(left) && !op.is_shift();
                let (ty, a) = fold(left, if follows { fold(right, want)?.0 } else { want })?;
                let (_, b) = fold(right, if op.is_shift() { INT } else { ty })?;
                apply(op, kind == Operator::Checked(op), ty, a, b)
            }
            E::Field(base, name) if self.lookup(expr).is_none() => {
                let member = self.find_member(self.type_path(base, env)?, name, env)?;
                self.fold_global(&member, depth)
            }
            _ => match self.lookup(expr)? {
                Def::Item(item) => self.fold_global(&Instance::free(item, &[]), depth),
                _ => None,
            },
        })
    }
}
