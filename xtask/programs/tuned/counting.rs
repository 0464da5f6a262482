use std::collections::HashMap;

fn main() {
    let (mut counts, mut state) = (HashMap::<u64, i64>::new(), 5u64);
    let mut next = || {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        state >> 46
    };
    for _ in 0..6_000_000 {
        *counts.entry(next() * 3).or_insert(0) += 1;
    }
    let mut total = 0;
    for _ in 0..6_000_000 {
        total += counts.get(&next()).copied().unwrap_or(0);
    }
    println!("{} {total}", counts.len());
}
