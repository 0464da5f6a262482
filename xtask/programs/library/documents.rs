use crate::harness::{numbers, sizes, time, words};
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_str, to_string, to_string_pretty};
use std::fmt;

#[derive(Debug, Deserialize, Serialize)]
struct Place {
    latitude: f64,
    longitude: f64,
}

#[derive(Debug, Deserialize, Serialize)]
enum Role {
    Guest,
    Member,
    Owner,
}

#[derive(Debug, Deserialize, Serialize)]
struct User {
    about: String,
    active: bool,
    home: Option<Place>,
    id: u64,
    name: String,
    role: Role,
    scores: Vec<i32>,
    tags: Vec<String>,
}

fn users(count: usize) -> Vec<User> {
    let names = words(count + 12, 5000);
    let user = |(index, n): (usize, u64)| User {
        about: names[index..index + 12].join(" ") + if n % 4 == 0 { ": \"é\"\n" } else { "." },
        active: n % 3 == 0,
        home: (n % 5 > 0).then(|| Place {
            latitude: (n % 9_000_000) as f64 / 1e5,
            longitude: (n >> 40) as f64 / -1e5,
        }),
        id: n >> 20,
        name: names[index].clone(),
        role: match n % 7 {
            0 => Role::Owner,
            1 | 2 => Role::Guest,
            _ => Role::Member,
        },
        scores: (0..n % 7)
            .map(|place| (n >> (place * 8)) as i32 % 1000)
            .collect(),
        tags: names[index..index + (n % 4) as usize].to_vec(),
    };
    numbers(count).into_iter().enumerate().map(user).collect()
}

/// Shows as JSON, as the two languages' `Debug` of a `Value` differ.
struct Shown(Vec<Value>);

impl fmt::Debug for Shown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|value| write!(out, "{value}"))
    }
}

fn each<I: IntoIterator, T>(
    items: I,
    work: impl FnMut(I::Item) -> serde_json::Result<T>,
) -> Vec<T> {
    items.into_iter().map(work).map(Result::unwrap).collect()
}

pub fn run() {
    let users = users(5000);
    for (label, size) in sizes(1, 5000) {
        let texts = each(users.chunks(size), to_string);
        let values: Vec<Value> = each(&texts, |text| from_str(text));
        let indented = each(&values, to_string_pretty);
        time(&format!("parse untyped, {label}"), || {
            Shown(each(&texts, |text| from_str(text)))
        });
        time(&format!("parse typed, {label}"), || {
            each(&texts, |text| from_str::<Vec<User>>(text))
        });
        time(&format!("parse typed and indented, {label}"), || {
            each(&indented, |text| from_str::<Vec<User>>(text))
        });
        time(&format!("print untyped, {label}"), || {
            each(&values, to_string)
        });
        time(&format!("print typed, {label}"), || {
            each(users.chunks(size), to_string)
        });
        time(&format!("print typed and indented, {label}"), || {
            each(users.chunks(size), to_string_pretty)
        });
    }
}
