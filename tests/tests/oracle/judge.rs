//! Compares what the two compilers make of each case.

use crate::case::{Case, Language};
use crate::compile;
use crate::errors::{self, Error};

/// rustc's codes for faults of moving, borrowing and mutability. Its errors without a code are about lifetimes.
const RUST_BORROW_CODES: &[&str] = &[
    "", "E0373", "E0381", "E0382", "E0384", "E0499", "E0500", "E0501", "E0502", "E0503", "E0505",
    "E0506", "E0507", "E0508", "E0509", "E0510", "E0515", "E0521", "E0524", "E0525", "E0594",
    "E0596", "E0597", "E0621", "E0713", "E0716",
];

pub const BUILDS: &[(Language, &[&str])] = &[
    (Language::Rust, &[]),
    (Language::Osier, &["build"]),
    (Language::Osier, &["build", "--release"]),
];

#[derive(Clone)]
pub struct Verdicts {
    pub rust: Vec<Error>,
    pub osier: Vec<Error>,
    /// If both accept the case, its trace from each of `BUILDS`.
    pub traces: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    BothAccept,
    BothReject,
    /// Both reject, for no line in common. Of several uses after one move, or several steps by
    /// which one borrow escapes, each compiler blames just one.
    BothRejectElsewhere,
    OnlyOsierAccepts,
    OnlyRustAccepts,
    DifferentTraces,
    IllTypedOsier,
    IllTypedRust,
}

impl Outcome {
    pub fn agrees(self) -> bool {
        self <= Outcome::BothRejectElsewhere
    }
}

/// Whether either error points, among other places, to where the other stands.
fn same_place(a: &Error, b: &Error) -> bool {
    a.line == b.line || a.related.contains(&b.line) || b.related.contains(&a.line)
}

impl Verdicts {
    pub fn outcome(&self) -> Outcome {
        if self
            .rust
            .iter()
            .any(|error| !RUST_BORROW_CODES.contains(&&*error.code))
        {
            return Outcome::IllTypedRust;
        }
        let wrong_closure = |error: &Error| error.message.contains("does not implement `Fn");
        if self
            .osier
            .iter()
            .any(|error| !error.code.starts_with("E03") && !wrong_closure(error))
        {
            return Outcome::IllTypedOsier;
        }
        let shared = |theirs: &Error| self.osier.iter().any(|ours| same_place(ours, theirs));
        match (self.rust.is_empty(), self.osier.is_empty()) {
            _ if self.traces.iter().any(|trace| *trace != self.traces[0]) => {
                Outcome::DifferentTraces
            }
            (true, true) => Outcome::BothAccept,
            (true, false) => Outcome::OnlyRustAccepts,
            (false, true) => Outcome::OnlyOsierAccepts,
            _ if self.rust.iter().any(shared) => Outcome::BothReject,
            _ => Outcome::BothRejectElsewhere,
        }
    }
}

pub fn judge(cases: &[Case]) -> Vec<Verdicts> {
    cases.chunks(1000).flat_map(judge_batch).collect()
}

fn judge_batch(cases: &[Case]) -> Vec<Verdicts> {
    let rust = errors::by_case(cases, Language::Rust);
    let pairs = rust
        .into_iter()
        .zip(errors::by_case(cases, Language::Osier));
    let mut all: Vec<Verdicts> = pairs
        .map(|(rust, osier)| Verdicts {
            rust,
            osier,
            traces: Vec::new(),
        })
        .collect();

    let (accepted, mut verdicts): (Vec<Case>, Vec<&mut Verdicts>) = cases
        .iter()
        .cloned()
        .zip(&mut all)
        .filter(|(_, verdicts)| verdicts.outcome() == Outcome::BothAccept)
        .unzip();
    if !accepted.is_empty() {
        for (language, options) in BUILDS {
            for (verdicts, trace) in verdicts
                .iter_mut()
                .zip(compile::traces(&accepted, *language, options))
            {
                verdicts.traces.push(trace);
            }
        }
    }
    all
}
