//! Numbers as they are written.

use super::*;

/// Whether an expression takes its type from its surroundings, as a bare number does.
pub fn is_untyped(expr: Expr) -> bool {
    match expr.kind {
        E::Integer(_, None) | E::Float(_, None) => true,
        E::Negate(inner) | E::Not(inner) | E::Group(inner) => is_untyped(inner),
        E::Binary((op, _), left, right) => (op.is_shift() || is_untyped(right)) && is_untyped(left),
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
            let (least, most) = ty.scalar()?.range();
            if !(least..=most).contains(&value) {
                fail(expr.pos, format!("{value} does not fit in `{ty}`"))
            }
            Some((ty, value as u64))
        }
        E::Float(digits, suffix) => {
            let (ty, digits) = (typed(suffix, true)?, format!("{sign}{digits}"));
            match ty.scalar()? {
                Scalar::F32 => Some((ty, digits.parse::<f32>().ok()?.to_bits().into())),
                _ => Some((ty, digits.parse::<f64>().ok()?.to_bits())),
            }
        }
        _ => None,
    }
}
