use crate::harness::{numbers, sizes, time_with, words};
use std::fmt::Debug;

const COUNT: usize = 100_000;

fn time_sort<T: Clone + Debug>(
    name: &str,
    items: &[T],
    size: usize,
    mut sort: impl FnMut(&mut [T]),
) {
    time_with(
        name,
        || items.to_vec(),
        |mut copy| {
            for piece in copy.chunks_mut(size) {
                sort(piece);
            }
            copy
        },
    );
}

fn time_both<T: Clone + Debug + Ord>(name: &str, items: &[T], size: usize) {
    time_sort(&format!("stable, {name}"), items, size, |piece| {
        piece.sort()
    });
    time_sort(&format!("unstable, {name}"), items, size, |piece| {
        piece.sort_unstable()
    });
}

pub fn run() {
    let random = numbers(COUNT);
    let patterns: [(&str, Vec<u64>); 5] = [
        ("random", random.clone()),
        (
            "few values",
            random.iter().map(|number| number % 20).collect(),
        ),
        ("rising", (0..COUNT as u64).collect()),
        ("falling", (1..=COUNT as u64).rev().collect()),
        (
            "nearly sorted",
            random
                .iter()
                .zip(0..)
                .map(|(number, index)| {
                    if number % 50 == 0 {
                        number % 100_000
                    } else {
                        index
                    }
                })
                .collect(),
        ),
    ];
    let names = words(30_000, 1 << 40);
    let floats: Vec<f64> = random
        .iter()
        .map(|number| (number >> 11) as f64 / 1e6 - 4e9)
        .collect();
    let records: Vec<_> = random[..50_000]
        .iter()
        .map(|&number| (number >> 8, number as u32, [number; 2]))
        .collect();
    for (label, size) in sizes(20, COUNT) {
        for (pattern, items) in &patterns {
            time_both(&format!("{pattern}, {label}"), items, size);
        }
        time_both(&format!("strings, {label}"), &names, size);
        time_sort(
            &format!("stable, floats, {label}"),
            &floats,
            size,
            |piece| piece.sort_by(|a, b| a.total_cmp(b)),
        );
        time_sort(
            &format!("stable, records, {label}"),
            &records,
            size,
            |piece| piece.sort_by_key(|record| record.0),
        );
        time_sort(
            &format!("unstable, records, {label}"),
            &records,
            size,
            |piece| piece.sort_unstable_by_key(|record| record.0),
        );
    }
}
