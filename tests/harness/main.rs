//! Makes tests of the programs under `tests/`. `docs/testing.md` describes the layout.

mod arithmetic;
mod case;
mod machine;
mod routes;
mod snapshots;

use arithmetic::Table;
use case::Case;
use libtest_mimic::{Arguments, Trial};
use osier_tests::{Outcome, command, osier};
use pretty_assertions::assert_eq;
use routes::Route;
use std::fs;
use std::sync::Arc;

type Judge = fn(&Case, Route);

fn prints_its_output(case: &Case, route: Route) {
    let expected = fs::read_to_string(case.beside("out")).expect("an `.out` file");
    assert_eq!(expected, route.run(case).expect_status(0).stdout);
}

fn panics_where_marked(case: &Case, route: Route) {
    let outcome = route.run(case).expect_status(101);
    let named = outcome.reported_lines("panic");
    assert_eq!(case.marked("// PANIC"), named, "{}", outcome.stderr);
    if let Ok(expected) = fs::read_to_string(case.beside("out")) {
        assert_eq!(expected, outcome.stdout);
    }
}

fn check(case: &Case) -> Outcome {
    Outcome::of(command(osier()).arg("check").arg(&case.main))
}

fn is_rejected_where_marked(case: &Case) {
    let outcome = check(case).expect_status(1);
    let named = outcome.reported_lines("error");
    assert_eq!(case.marked("// ERROR"), named, "{}", outcome.stderr);
}

fn is_accepted(case: &Case) {
    check(case).expect_status(0);
}

fn plain_trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, move || {
        test();
        Ok(())
    })
}

fn trial(case: &Case, aspect: &str, test: impl FnOnce(&Case) + Send + 'static) -> Trial {
    let case = case.clone();
    plain_trial(format!("{}::{aspect}", case.name), move || test(&case))
}

fn main() {
    let mut trials = Vec::new();
    let judges: [(&str, Judge); 2] = [("run", prints_its_output), ("panic", panics_where_marked)];
    for (folder, judge) in judges {
        for case in Case::all_under(folder) {
            for route in Route::all_for(&case) {
                trials.push(trial(&case, route.name, move |case| {
                    if !route.is_exempt(case) {
                        judge(case, route)
                    }
                }));
            }
            trials.push(trial(&case, "round-trip", routes::ir_round_trips));
        }
    }
    for case in Case::all_under("reject") {
        trials.push(trial(&case, "check", is_rejected_where_marked));
    }
    for case in Case::all_under("accept") {
        trials.push(trial(&case, "check", is_accepted));
    }
    for case in Case::all_under("snapshots") {
        trials.push(trial(&case, "snapshots", snapshots::compare));
    }
    for table in arithmetic::TABLES.map(|make| Arc::new(make())) {
        for route in Route::all(true) {
            let mut add = |aspect: &str, test: fn(&Table, Route)| {
                let (name, table) = (
                    format!("arithmetic/{}/{aspect}::{}", table.ty, route.name),
                    table.clone(),
                );
                trials.push(plain_trial(name, move || test(&table, route)));
            };
            add("results", Table::results_are_right);
            if table.can_panic() {
                add("checks", Table::checks_panic);
            }
            if route.name == "development" {
                add("comptime", Table::comptime_agrees);
            }
        }
    }
    for (name, test) in machine::TESTS {
        for route in Route::all(false) {
            let name = format!("machine/{name}::{}", route.name);
            trials.push(plain_trial(name, move || test(route)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
