//! Reads the compilers' errors, and gives each to its case.

use crate::case::{Case, Language};
use crate::compile;
use serde_json::Value;

#[derive(Clone)]
pub struct Error {
    /// Counted from the case's first line, which is 0.
    pub line: usize,
    /// The other lines that it points to.
    pub related: Vec<usize>,
    pub code: String,
    pub message: String,
}

fn parse(report: &str, language: Language) -> Option<Error> {
    let report: Value = serde_json::from_str(report).ok()?;
    let (severity, code, marks, line) = match language {
        Language::Rust => ("level", &report["code"]["code"], "spans", "line_start"),
        Language::Osier => ("severity", &report["code"], "marks", "line"),
    };
    let mut marks: Vec<&Value> = report[marks].as_array()?.iter().collect();
    marks.sort_by_key(|mark| mark["is_primary"] == false);
    let mut lines = marks
        .iter()
        .filter_map(|mark| Some(mark[line].as_u64()? as usize - 1));
    (report[severity] == "error").then_some(Error {
        line: lines.next()?,
        related: lines.collect(),
        code: code.as_str().unwrap_or_default().into(),
        message: report["message"].as_str()?.into(),
    })
}

pub fn by_case(cases: &[Case], language: Language) -> Vec<Vec<Error>> {
    let checked = compile::check(cases, language);
    let reports = checked.stderr.lines();
    let errors: Vec<Error> = reports
        .filter_map(|report| parse(report, language))
        .collect();
    if checked.status != Some(i32::from(!errors.is_empty())) {
        // Narrow a crash down to its case.
        assert!(
            cases.len() > 1,
            "{checked:?}\n{}",
            cases[0].text(language, 0)
        );
        let halves = cases.chunks(cases.len().div_ceil(2));
        return halves.flat_map(|half| by_case(half, language)).collect();
    }

    // For each line of the file, its case and that case's first line.
    let mut owners = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        owners.resize(owners.len() + case.lines.len(), (index, owners.len()));
    }
    let mut found = vec![Vec::new(); cases.len()];
    for mut error in errors {
        assert!(
            error.line < owners.len(),
            "in the prelude: {}",
            error.message
        );
        let (index, start) = owners[error.line];
        error.line -= start;
        error.related = error
            .related
            .iter()
            .filter_map(|line| line.checked_sub(start))
            .collect();
        found[index].push(error);
    }
    found
}
