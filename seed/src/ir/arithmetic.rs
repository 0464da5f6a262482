//! What each operation computes, for the interpreter and for constants.

use super::{Arithmetic, Comparison, Scalar, Trap, Unary};

fn float(ty: Scalar, bits: u64) -> f64 {
    match ty {
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

// A double has over twice the digits of a single, so rounding twice gives the same as rounding once.
fn float_bits(ty: Scalar, value: f64) -> u64 {
    match ty {
        Scalar::F32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

pub fn binary(op: Arithmetic, checked: bool, ty: Scalar, a: u64, b: u64) -> Result<u64, Trap> {
    use Arithmetic::*;
    if ty.is_float() {
        let (a, b) = (float(ty, a), float(ty, b));
        let result = match op {
            Add => a + b,
            Sub => a - b,
            Mul => a * b,
            Rem => a % b,
            _ => a / b,
        };
        // `f64.NAN` is `0.0 / 0.0`, and has no sign on any processor.
        let result = if result.is_nan() { f64::NAN } else { result };
        return Ok(float_bits(ty, result));
    }
    let (x, y, width) = (ty.exact(a), ty.exact(b), ty.size() * 8);
    let exact = match op {
        Add => x + y,
        Sub => x - y,
        Mul => x.wrapping_mul(y),
        Div | Rem if b == 0 && checked => return Err(Trap::DivideByZero),
        Div | Rem if b == 0 => 0,
        Rem if checked && x / y > ty.range().1 => return Err(Trap::Overflow),
        Div => x / y,
        Rem => x % y,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        Shl | Shr if checked && b >= width => return Err(Trap::Shift),
        Shl => return Ok(ty.wrap(a << (b % width))),
        Shr => x >> (b % width),
        MulHigh => return Ok(((u128::from(a) * u128::from(b)) >> 64) as u64),
        Offset => return Ok(a.wrapping_add(b)),
    };
    let wrapped = ty.wrap(exact as u64);
    let fits = !checked || ty.exact(wrapped) == exact;
    fits.then_some(wrapped).ok_or(Trap::Overflow)
}

/// Takes the bits of a `Comparison`.
pub fn allows(orders: u8, order: std::cmp::Ordering) -> bool {
    orders >> (order as i8 + 1) & 1 == 1
}

pub fn compare(op: Comparison, ty: Scalar, a: u64, b: u64) -> bool {
    let order = match ty.is_float() {
        true => float(ty, a).partial_cmp(&float(ty, b)),
        false => Some(ty.exact(a).cmp(&ty.exact(b))),
    };
    order.map_or(op == Comparison::Ne, |order| allows(op as u8, order))
}

pub fn unary(op: Unary, from: Scalar, to: Scalar, a: u64) -> u64 {
    match op {
        Unary::Neg => a ^ (1 << (to.size() * 8 - 1)),
        Unary::Sqrt => float_bits(to, float(from, a).sqrt()),
        Unary::LeadingZeros => a.leading_zeros().into(),
        Unary::CountOnes => a.count_ones().into(),
        Unary::ByteSwap => a.swap_bytes(),
        Unary::TrailingZeros => a.trailing_zeros().into(),
        Unary::Convert => match (from.is_float(), to) {
            (true, Scalar::F32 | Scalar::F64) => float_bits(to, float(from, a)),
            (true, _) => (float(from, a) as i128).clamp(to.range().0, to.range().1) as u64,
            (false, Scalar::F32) => (from.exact(a) as f32).to_bits().into(),
            (false, Scalar::F64) => (from.exact(a) as f64).to_bits(),
            (false, _) => to.wrap(a),
        },
    }
}
