//! One line for each step: its name as it starts, and its figures as it ends.

use crate::process::Measured;
use crate::units;
use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Shown,
    Silent,
}

impl Progress {
    /// A closed standard output loses the text and stops nothing.
    fn write(self, text: &str) {
        if self == Self::Shown {
            let mut out = io::stdout();
            let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
        }
    }

    pub fn line(self, text: impl std::fmt::Display) {
        self.write(&format!("{text}\n"));
    }

    pub fn start(self, step: &str, builder: &str) {
        self.write(&format!("{step:<7} {:<24}", format!("by {builder}")));
    }

    /// Ends the line that `start` began. A step without a measurement was up to date.
    pub fn finish(self, measured: Option<&Measured>, sha256: &str) {
        let figures = match measured {
            Some(run) => format!(
                "{:.2} s {:>11}",
                run.wall.as_secs_f64(),
                units::bytes(run.peak_bytes)
            ),
            None => "up to date".to_owned(),
        };
        self.line(format!("{figures:>21}  {sha256}"));
    }
}
