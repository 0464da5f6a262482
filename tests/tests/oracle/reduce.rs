//! Shrinks a case on which the compilers disagree, by deleting statements while they still do.

use crate::case::{Case, Line, STEP};
use crate::judge::{Outcome, Verdicts, judge};
use std::collections::BTreeSet;

/// The generated names in some lines.
fn names(lines: &[Line]) -> BTreeSet<&str> {
    let words = lines
        .iter()
        .flat_map(|line| line.osier.split(|c: char| !c.is_ascii_alphanumeric()));
    words
        .filter(|word| {
            word.strip_prefix('n')
                .is_some_and(|number| number.parse::<u32>().is_ok())
        })
        .collect()
}

/// The case without the statement that starts at a line, unless something later needs it.
fn without_statement(case: &Case, start: usize) -> Option<Case> {
    let first = &case.lines[start];
    if first.rust == STEP
        || first.osier.starts_with('}')
        || (first.depth == 0 && first.osier.ends_with('{'))
    {
        return None;
    }
    let ends = |line: &Line| line.depth == first.depth && !line.osier.ends_with('{');
    let end = start + case.lines[start..].iter().position(ends)? + 1;
    let (before, after) = (&case.lines[..start], &case.lines[end..]);
    let declared = &names(&case.lines[start..end]) - &names(before);
    declared.is_disjoint(&names(after)).then(|| Case {
        lines: [before, after].concat(),
        ..case.clone()
    })
}

/// Reduces the cases together, since starting rustc costs more than a case does.
pub fn reduce(failures: &mut [(Case, Verdicts)]) {
    // Any case shrinks to an ill-typed one, so a fault of the generator is left as it is.
    let is_valid = |index: &usize| failures[*index].1.outcome() != Outcome::IllTypedRust;
    let mut shrinking: BTreeSet<usize> = (0..failures.len()).filter(is_valid).collect();
    while !shrinking.is_empty() {
        let mut owners = Vec::new();
        let mut candidates = Vec::new();
        for index in std::mem::take(&mut shrinking) {
            let case = &failures[index].0;
            candidates
                .extend((0..case.lines.len()).filter_map(|start| without_statement(case, start)));
            owners.resize(candidates.len(), index);
        }
        for ((index, verdicts), candidate) in
            owners.into_iter().zip(judge(&candidates)).zip(candidates)
        {
            let (best, original) = &failures[index];
            if verdicts.outcome() == original.outcome() && candidate.lines.len() < best.lines.len()
            {
                failures[index] = (candidate, verdicts);
                shrinking.insert(index);
            }
        }
    }
}
