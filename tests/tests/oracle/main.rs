//! rustc as the oracle for moves, borrows and drops. Random functions, written in both languages,
//! must get the same verdict, and those that are accepted must read and drop the same values in
//! the same order.
//!
//! `ORACLE_CASES` sets how many functions are tried, and `ORACLE_SEED` the seed of the first.

mod case;
mod compile;
mod errors;
mod generate;
mod judge;
mod reduce;
mod signature;
mod types;

use case::{Case, Language};
use judge::{Outcome, Verdicts};
use std::collections::BTreeMap;

const QUICK_COUNT: u64 = 1000;

/// Of the first 10,000 seeds, those that rustc rejects only for the drops that it would run if a
/// call unwound. Nothing unwinds in Osier, which must accept them.
const REJECTED_FOR_UNWINDING: &[u64] = &[2167];

/// How many cases of each kind of disagreement are reduced and shown.
const SHOWN: usize = 12;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| {
        text.parse()
            .unwrap_or_else(|_| panic!("{name} is not a number"))
    })
}

/// The Osier text, with each compiler's errors under their lines.
fn describe(case: &Case, verdicts: &Verdicts) -> String {
    let mut text = format!("// seed {}: {:?}\n", case.seed, verdicts.outcome());
    for (number, line) in case.text(Language::Osier, 0).lines().enumerate() {
        text += &format!("{line}\n");
        for (compiler, errors) in [("rustc", &verdicts.rust), ("osier", &verdicts.osier)] {
            for error in errors.iter().filter(|error| error.line == number) {
                text += &format!("// ^ {compiler} {}: {}\n", error.code, error.message);
            }
        }
    }
    for ((language, options), trace) in judge::BUILDS.iter().zip(&verdicts.traces) {
        text += &format!("// {language:?} {options:?}: {trace}\n");
    }
    text
}

#[test]
fn osier_agrees_with_rustc() {
    let (first, count) = (
        setting("ORACLE_SEED", 0),
        setting("ORACLE_CASES", QUICK_COUNT),
    );
    let cases: Vec<Case> = (first..first + count).map(generate::case).collect();
    let mut tally = BTreeMap::<Outcome, usize>::new();
    let mut failures = Vec::new();
    for (verdicts, case) in judge::judge(&cases).into_iter().zip(&cases) {
        let seen = tally.entry(verdicts.outcome()).or_default();
        *seen += 1;
        let is_expected = match REJECTED_FOR_UNWINDING.contains(&case.seed) {
            true => verdicts.outcome() == Outcome::OnlyOsierAccepts,
            false => verdicts.outcome().agrees(),
        };
        if !is_expected && *seen <= SHOWN {
            failures.push((case.clone(), verdicts));
        }
    }
    println!("{tally:?}");

    reduce::reduce(&mut failures);
    failures.sort_by_key(|(_, verdicts)| verdicts.outcome());
    let report: Vec<String> = failures
        .iter()
        .map(|(case, verdicts)| describe(case, verdicts))
        .collect();
    assert!(
        report.is_empty(),
        "the compilers disagree:\n\n{}",
        report.join("\n")
    );
    if count >= QUICK_COUNT {
        let percent = |outcome| tally.get(&outcome).unwrap_or(&0) * 100 / cases.len();
        assert!(percent(Outcome::BothAccept) >= 25, "too few are accepted");
        assert!(percent(Outcome::BothReject) >= 25, "too few are rejected");
        assert!(
            percent(Outcome::BothRejectElsewhere) < 2,
            "too many errors are on other lines"
        );
    }
}
