//! Constant arithmetic, which is all that the core subset has of compile-time evaluation.

use super::World;
use super::layout::scalar;
use super::modules::Def;
use super::traits::Instance;
use super::types::*;
use crate::ir::{Arithmetic, Scalar, Unary, arithmetic};
use crate::source::{fail, outside_subset};
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Operator};

/// Whether an expression takes its type from its surroundings, as a bare number does.
pub fn is_untyped(expr: Expr) -> bool {
    match expr.kind {
        ExprKind::Integer(_, None) | ExprKind::Float(_, None) => true,
        ExprKind::Negate(inner) | ExprKind::Not(inner) | ExprKind::Group(inner) => {
            is_untyped(inner)
        }
        ExprKind::Binary(Operator::Checked(Arithmetic::Shl | Arithmetic::Shr), left, _) => {
            is_untyped(left)
        }
        ExprKind::Binary(Operator::Checked(_) | Operator::Wrapping(_), left, right) => {
            is_untyped(right) && is_untyped(left)
        }
        _ => false,
    }
}

/// The type and bits of a number, negated or not.
pub fn literal(expr: Expr, want: Ty) -> Option<(Ty, u64)> {
    let (negative, bare) = if let ExprKind::Negate(inner) = expr.kind {
        (true, inner)
    } else {
        (false, expr)
    };
    let typed = |suffix: Option<&str>, float: bool| match (suffix, want.peeled().0) {
        (None, Head::Number(scalar)) if scalar.is_float() == float => Some(want.peeled()),
        _ => primitive(suffix.unwrap_or(if float { "f64" } else { "int" })),
    };
    match bare.kind {
        ExprKind::Integer(magnitude, suffix) => {
            let (ty, value) = (
                typed(suffix, false)?,
                i128::from(magnitude) * if negative { -1 } else { 1 },
            );
            let (least, most) = scalar(ty)?.range();
            Some((
                ty,
                if (least..=most).contains(&value) {
                    value as u64
                } else {
                    fail(expr.pos, format!("{value} does not fit in `{ty}`"))
                },
            ))
        }
        ExprKind::Float(digits, suffix) => {
            let (ty, digits) = (
                typed(suffix, true)?,
                format!("{}{digits}", if negative { "-" } else { "" }),
            );
            let single = scalar(ty) == Some(Scalar::F32);
            Some((
                ty,
                if single {
                    digits.parse::<f32>().ok()?.to_bits().into()
                } else {
                    digits.parse::<f64>().ok()?.to_bits()
                },
            ))
        }
        _ => None,
    }
}

impl World {
    pub fn integer(&self, expr: Expr, want: Ty, env: &Env) -> u64 {
        let folded = self.fold(expr, want, env, 0);
        folded
            .unwrap_or_else(|| outside_subset(expr.pos, "comptime beyond constant arithmetic"))
            .1
    }

    pub fn fold_global(&self, global: &Instance, depth: u32) -> Option<(Ty, u64)> {
        let ItemKind::Global {
            ty,
            value,
            is_static: false,
        } = global.item.kind
        else {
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
        let apply = |op: Arithmetic, checked: bool, ty: Ty, a: u64, b: u64| match arithmetic::binary(
            op,
            checked,
            scalar(ty)?,
            a,
            b,
        ) {
            Ok(bits) => Some((ty, bits)),
            Err(trap) => fail(expr.pos, format!("this constant panics: {trap:?}")),
        };
        literal(expr, want).or_else(|| match expr.kind {
            ExprKind::Group(inner) => fold(inner, want),
            ExprKind::Negate(inner) => {
                fold(inner, want).and_then(|(ty, bits)| apply(Arithmetic::Sub, true, ty, 0, bits))
            }
            ExprKind::Not(inner) => fold(inner, want).and_then(|(ty, bits)| {
                apply(
                    Arithmetic::Xor,
                    false,
                    ty,
                    bits,
                    if ty == BOOL { 1 } else { !0 },
                )
            }),
            ExprKind::Cast(inner, to) => {
                let ((from, bits), to) = (fold(inner, HOLE)?, self.resolve(to, env));
                Some((
                    to,
                    arithmetic::unary(Unary::Convert, scalar(from)?, scalar(to)?, bits),
                ))
            }
            ExprKind::Binary(
                operator @ (Operator::Checked(op) | Operator::Wrapping(op)),
                left,
                right,
            ) => {
                let shifts = matches!(op, Arithmetic::Shl | Arithmetic::Shr);
                let want = if is_untyped(left) && !shifts {
                    fold(right, want)?.0
                } else {
                    want
                };
                let (ty, a) = fold(left, want)?;
                apply(
                    op,
                    operator == Operator::Checked(op),
                    ty,
                    a,
                    fold(right, if shifts { INT } else { ty })?.1,
                )
            }
            ExprKind::Field(base, name) if self.lookup(expr).is_none() => self.fold_global(
                &self.find_member(self.type_path(base, env)?, name, env)?,
                depth,
            ),
            _ => match self.lookup(expr)? {
                Def::Item(item) => self.fold_global(&Instance::free(item, &[]), depth),
                _ => None,
            },
        })
    }
}
