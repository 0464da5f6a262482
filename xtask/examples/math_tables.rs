//! Prints `stdlib/math/tables.osr`, from series that are summed to 100 binary places.

/// A number times 2^100.
type Fixed = i128;

const ONE: Fixed = 1 << 100;

fn times(a: Fixed, b: Fixed) -> Fixed {
    let halves = |number: Fixed| (number >> 50, number & ((1 << 50) - 1));
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    a_high * b_high + ((a_high * b_low + a_low * b_high) >> 50)
}

/// The sum of `first` and the terms that `next` makes from the last one and its own number.
fn series(first: Fixed, next: impl Fn(Fixed, i128) -> Fixed) -> Fixed {
    let step = |(term, sum), n| (next(term, n), sum + term);
    (1..200).fold((first, 0), step).1
}

fn logarithm(top: i128, bottom: i128) -> Fixed {
    let (p, q) = (top - bottom, top + bottom);
    series(2 * ONE * p / q, |term, n| {
        term * p * p / (q * q) * (2 * n - 1) / (2 * n + 1)
    })
}

/// Euler's series for the arctangent of `p / q`.
fn arctangent(p: i128, q: i128) -> Fixed {
    let square = p * p + q * q;
    series(ONE * p * q / square, |term, n| {
        term * p * p / square * 2 * n / (2 * n + 1)
    })
}

/// The high part has so many binary `places`, or as many as fit.
fn pair(value: Fixed, places: u32) -> String {
    let unit = ONE >> places;
    let high = ((value + unit / 2).div_euclid(unit) * unit) as f64;
    let low = (value - high as Fixed) as f64;
    format!(
        "Pair {{ high: {:?}, low: {:?} }}",
        high / ONE as f64,
        low / ONE as f64
    )
}

fn table(about: &str, head: &str, rows: impl Iterator<Item = String>) {
    println!("\n/// {about}\nconst {head} = &[");
    rows.for_each(|row| println!("    {row},"));
    println!("];");
}

fn main() {
    println!("//! To write this file again:");
    println!("//! `cargo run -p xtask --example math_tables > stdlib/math/tables.osr`");
    let (ln_2, pi) = (logarithm(2, 1), 4 * arctangent(1, 1));

    let power = |n: i128| pair(series(ONE, |term, k| times(term, ln_2 * n / 64) / k), 99);
    table(
        "2^(n/64).",
        "POWERS_OF_TWO: &[Pair; 64]",
        (0..64).map(power),
    );

    // The middle of row 75 is 1. A factor has so few digits that its product with a number of the
    // row, less one, is exact.
    let row = |n: u64| {
        let middle = f64::from_bits(1f64.to_bits() - (75 << 45) + (n << 45));
        let unit = if middle < 1.0 { 128.0 } else { 256.0 };
        let count = (unit / middle).round();
        format!(
            "({:?}, {})",
            count / unit,
            pair(logarithm(unit as i128, count as i128), 42)
        )
    };
    let about =
        "A factor that brings the numbers of each row near 1, and the logarithm of its reciprocal.";
    table(about, "LOGARITHMS: &[(f64, Pair); 128]", (0..128).map(row));

    let sine = |n: i128| {
        let angle = pi * (16 - (n % 32 - 16).abs()) / 32;
        let size = series(angle, |term, k| {
            -times(times(term, angle), angle) / (2 * k * (2 * k + 1))
        });
        let size = if n % 32 == 16 { ONE } else { size };
        pair(if n < 32 { size } else { -size }, 26)
    };
    table(
        "sin(nπ/32), with high parts of 26 bits.",
        "SINES: &[Pair; 64]",
        (0..64).map(sine),
    );

    let angle = |n: i128| pair(arctangent(n, 32), 99);
    table(
        "atan(n/32).",
        "ARCTANGENTS: &[Pair; 33]",
        (0..=32).map(angle),
    );
}
