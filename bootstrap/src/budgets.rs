//! Budgets: the most that each figure of each workload may reach, kept in a file that one command rewrites.

use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// By workload, and then by figure.
pub struct Budgets(pub BTreeMap<String, BTreeMap<String, u64>>);

/// A workload's name, and each of its figures.
pub type Figures<'a> = (&'a str, &'a [(String, u64)]);

/// One kind of budget.
pub struct Gate {
    /// As in "the memory budgets".
    pub kind: &'static str,
    /// The task that checks them.
    pub task: &'static str,
    pub file: &'static str,
    /// The first line of the file.
    pub meaning: &'static str,
    /// What an update adds to a figure, and how far above one a budget may be.
    pub headroom_percent: u64,
    pub most_slack_percent: u64,
    /// Figures that may well be smaller on another machine, whose loose budgets are only pointed out.
    pub varying: &'static [&'static str],
    pub show: fn(u64) -> String,
}

fn raised(figure: u64, percent: u64) -> u64 {
    figure + figure * percent / 100
}

impl Gate {
    pub fn read(&self, root: &Path) -> Result<Budgets> {
        let read = || -> Result<Budgets> {
            let text = fs::read_to_string(root.join(self.file))?;
            Ok(Budgets(toml::from_str(&text)?))
        };
        read().with_context(|| format!("cannot read {}", self.file))
    }

    /// Replaces the file with budgets a little above what was measured.
    pub fn write(&self, root: &Path, measured: &[Figures]) -> Result<()> {
        let Self { meaning, task, .. } = self;
        let mut text = format!(
            "# {meaning}\n\
             # `cargo xtask {task}` checks them, and `cargo xtask {task} --update` rewrites this file.\n"
        );
        for (workload, figures) in measured {
            text += &format!("\n[{workload}]\n");
            for (name, figure) in *figures {
                text += &format!("{name} = {}\n", raised(*figure, self.headroom_percent));
            }
        }
        let path = root.join(self.file);
        let sibling = path.with_extension("new");
        fs::write(&sibling, text)
            .and_then(|()| fs::rename(&sibling, path))
            .with_context(|| format!("cannot write {}", self.file))
    }

    /// Shows every figure beside its budget, and fails unless all of them pass.
    pub fn check(&self, budgets: &Budgets, measured: &[Figures], progress: Progress) -> Result<()> {
        let mut faults = String::new();
        for (workload, figures) in measured {
            progress.line(format!(
                "\n{workload:<20}{:>12}{:>12}",
                "measured", "budget"
            ));
            let mut left = budgets.0.get(*workload).cloned().unwrap_or_default();
            let mut rows: Vec<_> = figures
                .iter()
                .map(|(name, figure)| (name.clone(), Some(*figure), left.remove(name)))
                .collect();
            rows.extend(
                left.into_iter()
                    .map(|(name, most)| (name, None, Some(most))),
            );
            for (name, figure, budget) in rows {
                let (passes, remark) = self.judge(&name, figure, budget);
                let [figure, budget] = [figure, budget].map(|n| n.map_or("-".into(), self.show));
                progress.line(format!("  {name:<18}{figure:>12}{budget:>12}  {remark}"));
                if !passes {
                    faults += &format!("  {name} of {workload}: {remark}\n");
                }
            }
        }
        let Self {
            kind, task, file, ..
        } = self;
        ensure!(
            faults.is_empty(),
            "the {kind} budgets do not hold\n{faults}\
             If the change is meant, run `cargo xtask {task} --update` and commit {file}."
        );
        progress.line(format!("\nthe {kind} budgets hold"));
        Ok(())
    }

    /// Whether a figure passes, and why. A budget far above it would let a regression through.
    fn judge(&self, name: &str, figure: Option<u64>, budget: Option<u64>) -> (bool, String) {
        let gap = (self.show)(figure.unwrap_or(0).abs_diff(budget.unwrap_or(0)));
        match (figure, budget) {
            (None, _) => (false, "has a budget, but was not reported".into()),
            (_, None) => (false, "has no budget".into()),
            (Some(figure), Some(budget)) if figure > budget => {
                (false, format!("over budget by {gap}"))
            }
            (Some(figure), Some(budget)) if budget > raised(figure, self.most_slack_percent) => (
                self.varying.contains(&name),
                format!("the budget is too loose, with {gap} unused"),
            ),
            _ => (true, "ok".into()),
        }
    }
}
