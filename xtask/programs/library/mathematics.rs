use crate::harness::{numbers, sizes, time};
use std::fmt;

/// Shows only the digits that a difference in the last place cannot reach.
struct Rough(f64);

impl fmt::Debug for Rough {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.8e}", self.0)
    }
}

fn time_sum(name: &str, values: &[f64], function: impl Fn(f64) -> f64) {
    time(name, || Rough(values.iter().map(|x| function(*x)).sum()));
}

pub fn run() {
    for (label, limit) in sizes(1, 300) {
        let values: Vec<f64> = numbers(30_000)
            .iter()
            .map(|number| (number >> 11) as f64 / (1u64 << 53) as f64 * limit as f64)
            .collect();
        time_sum(&format!("exp, {label}"), &values, |x| x.exp());
        time_sum(&format!("ln, {label}"), &values, |x| x.ln());
        time_sum(&format!("log10, {label}"), &values, |x| x.log10());
        time_sum(&format!("powf, {label}"), &values, |x| x.powf(2.4));
        time_sum(&format!("sin, {label}"), &values, |x| x.sin());
        time_sum(&format!("cos, {label}"), &values, |x| x.cos());
        time_sum(&format!("tan, {label}"), &values, |x| x.tan());
        time_sum(&format!("atan2, {label}"), &values, |x| x.atan2(0.7));
        time_sum(&format!("tanh, {label}"), &values, |x| x.tanh());
        time_sum(&format!("hypot, {label}"), &values, |x| x.hypot(0.7));
        time_sum(&format!("sqrt and floor, {label}"), &values, |x| {
            x.sqrt() + x.floor()
        });
    }
}
