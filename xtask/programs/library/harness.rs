//! The stopwatch, and inputs that both languages make alike.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Prints the name, the best time in nanoseconds, and a hash of the result. Neither `prepare` nor
/// dropping the result is timed.
pub fn time_with<I, T: Debug>(
    name: &str,
    mut prepare: impl FnMut() -> I,
    mut work: impl FnMut(I) -> T,
) {
    let (began, mut best) = (Instant::now(), u128::MAX);
    for round in 1.. {
        let input = prepare();
        let start = Instant::now();
        let result = black_box(work(black_box(input)));
        best = best.min(start.elapsed().as_nanos());
        if round >= 3 && began.elapsed() > Duration::from_millis(20) {
            let mix = |hash: u64, byte: u8| hash.wrapping_mul(1_000_003).wrapping_add(byte.into());
            return println!(
                "{name}\t{best}\t{}",
                format!("{result:?}").bytes().fold(0, mix)
            );
        }
    }
}

pub fn time<T: Debug>(name: &str, mut work: impl FnMut() -> T) {
    time_with(name, || (), |()| work());
}

/// A case takes its input in pieces of one of these sizes, so that a small one is not learnt by
/// the processor.
pub fn sizes(small: usize, large: usize) -> [(&'static str, usize); 2] {
    black_box([("small", small), ("large", large)])
}

pub fn numbers(count: usize) -> Vec<u64> {
    let mut state: u64 = 1;
    let next = |_| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        state ^ state >> 32
    };
    (0..count).map(next).collect()
}

/// Of 2 to 13 letters, drawn from so many `distinct` ones.
pub fn words(count: usize, distinct: u64) -> Vec<String> {
    let spell = |number: u64| {
        let bits = (number % distinct + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (0..2 + bits % 12)
            .map(|place| b"etaoinshrdlcumwz"[(bits >> (60 - 4 * place) & 15) as usize] as char)
            .collect()
    };
    numbers(count).into_iter().map(spell).collect()
}

/// Lines of so many words, a few of which are numbers or not ASCII.
pub fn prose(count: usize, each_line: usize) -> String {
    let mut text = String::new();
    for (index, word) in words(count, 5000).iter().enumerate() {
        match index % 50 {
            17 => text += &format!("{word}é"),
            33 => text += &format!("{index}-{word}@example.org"),
            _ => text += word,
        }
        text.push(if (index + 1) % each_line == 0 {
            '\n'
        } else {
            ' '
        });
    }
    text
}
