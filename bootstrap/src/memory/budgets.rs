//! `bootstrap/budgets.toml`: the most bytes that each figure of each workload may reach.

use super::{Measurement, PROCESS};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

pub const FILE: &str = "bootstrap/budgets.toml";

const HEADER: &str = "\
# Bytes allowed for each phase's arena high-water mark, and for the peak of the whole process.
# `cargo xtask memory` checks them, and `cargo xtask memory --update` rewrites this file.
";

/// What `--update` adds to a measurement, and how far above one a budget may be.
const HEADROOM_PERCENT: u64 = 15;
const MOST_SLACK_PERCENT: u64 = 25;

/// By workload, and then by figure.
pub struct Budgets(pub BTreeMap<String, BTreeMap<String, u64>>);

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Verdict {
    Within,
    Exceeded,
    /// The budget is so far above the figure that it would let a regression through.
    Slack,
    Unbudgeted,
    /// The compiler no longer reports a figure that has a budget.
    Unreported,
}

pub struct Row {
    pub figure: String,
    pub bytes: Option<u64>,
    pub budget: Option<u64>,
}

impl Row {
    pub fn verdict(&self) -> Verdict {
        match (self.bytes, self.budget) {
            (None, _) => Verdict::Unreported,
            (_, None) => Verdict::Unbudgeted,
            (Some(bytes), Some(budget)) if bytes > budget => Verdict::Exceeded,
            (Some(bytes), Some(budget)) if budget > raised(bytes, MOST_SLACK_PERCENT) => {
                Verdict::Slack
            }
            _ => Verdict::Within,
        }
    }

    /// An arena is the same size on every machine. A process may well be smaller on another kernel.
    pub fn passes(&self) -> bool {
        self.verdict() == Verdict::Within
            || (self.verdict() == Verdict::Slack && self.figure == PROCESS)
    }
}

fn raised(bytes: u64, percent: u64) -> u64 {
    bytes + bytes * percent / 100
}

impl Budgets {
    pub fn read(root: &Path) -> Result<Self> {
        let read =
            || -> Result<Self> { Ok(Self(toml::from_str(&fs::read_to_string(root.join(FILE))?)?)) };
        read().with_context(|| format!("cannot read {FILE}"))
    }

    /// Replaces the file with budgets a little above `measurements`.
    pub fn write(root: &Path, measurements: &[Measurement]) -> Result<()> {
        let mut text = HEADER.to_owned();
        for measurement in measurements {
            text += &format!("\n[{}]\n", measurement.workload);
            for (figure, bytes) in &measurement.figures {
                text += &format!("{figure} = {}\n", raised(*bytes, HEADROOM_PERCENT));
            }
        }
        let (path, sibling) = (root.join(FILE), root.join(FILE).with_extension("new"));
        fs::write(&sibling, text)
            .and_then(|()| fs::rename(&sibling, path))
            .with_context(|| format!("cannot write {FILE}"))
    }

    /// Each figure beside its budget, and then each budget that has no figure.
    pub fn compare(&self, measurement: &Measurement) -> Vec<Row> {
        let mut budgets = self
            .0
            .get(measurement.workload)
            .cloned()
            .unwrap_or_default();
        let mut rows = Vec::new();
        for (figure, bytes) in &measurement.figures {
            rows.push(Row {
                figure: figure.clone(),
                bytes: Some(*bytes),
                budget: budgets.remove(figure),
            });
        }
        rows.extend(budgets.into_iter().map(|(figure, budget)| Row {
            figure,
            bytes: None,
            budget: Some(budget),
        }));
        rows
    }
}
