use crate::harness::{numbers, time};
use std::fmt::{self, Write};

/// Short ones and long ones.
fn samples() -> [(&'static str, Vec<i64>, Vec<f64>); 2] {
    let random = numbers(30_000);
    [
        (
            "small",
            random.iter().map(|n| (n % 1000) as i64).collect(),
            random
                .iter()
                .map(|n| (n % 100_000) as f64 / 100.0)
                .collect(),
        ),
        (
            "large",
            random.iter().map(|n| *n as i64).collect(),
            random
                .iter()
                .map(|n| (n >> 11) as f64 / (1 + n % (1 << 40)) as f64)
                .collect(),
        ),
    ]
}

fn time_each<T: Copy>(
    name: &str,
    items: &[T],
    mut write: impl FnMut(&mut String, T) -> fmt::Result,
) {
    time(name, || {
        let mut text = String::new();
        for item in items {
            write(&mut text, *item).unwrap();
        }
        text
    });
}

pub fn format() {
    for (label, integers, floats) in samples() {
        time_each(&format!("integers, {label}"), &integers, |text, n| {
            write!(text, "{n} ")
        });
        time_each(
            &format!("padded and hexadecimal, {label}"),
            &integers,
            |text, n| writeln!(text, "{n:>8} {n:04x}"),
        );
        time(&format!("new strings, {label}"), || {
            integers
                .iter()
                .map(|n| format!("item {n} of {label}").len())
                .sum::<usize>()
        });
        time_each(&format!("shortest floats, {label}"), &floats, |text, x| {
            write!(text, "{x} ")
        });
        time_each(
            &format!("floats to 3 places, {label}"),
            &floats,
            |text, x| write!(text, "{x:.3} "),
        );
        time_each(
            &format!("scientific floats, {label}"),
            &floats,
            |text, x| write!(text, "{x:.6e} "),
        );
        time(&format!("debug, {label}"), || {
            format!(
                "{:?}",
                integers
                    .iter()
                    .map(|n| (Some(*n), label))
                    .collect::<Vec<_>>()
            )
        });
    }
}

pub fn parse() {
    for (label, integers, floats) in samples() {
        let integers: Vec<String> = integers.iter().map(i64::to_string).collect();
        let floats: Vec<String> = floats.iter().map(f64::to_string).collect();
        time(&format!("integers, {label}"), || {
            integers
                .iter()
                .fold(0, |total, text| total ^ text.parse::<i64>().unwrap())
        });
        time(&format!("floats, {label}"), || {
            floats
                .iter()
                .map(|text| text.parse::<f64>().unwrap())
                .sum::<f64>()
        });
    }
}
