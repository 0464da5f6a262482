//! Makes a failing input small.

use anyhow::Result;
use std::time::{Duration, Instant};

/// Removes runs of lines, and then of words, for as long as the input `fails` and `time` lasts.
pub fn shrink(
    mut input: Vec<u8>,
    time: Duration,
    mut fails: impl FnMut(&[u8]) -> Result<bool>,
) -> Result<Vec<u8>> {
    let start = Instant::now();
    for ends in [&b"\n"[..], b"\n", b"\n ,.([{"] {
        let mut parts: Vec<&[u8]> = input.split_inclusive(|byte| ends.contains(byte)).collect();
        let halves = std::iter::successors(Some(parts.len() / 2), |run| Some(run / 2));
        // A short item is three lines, and none of them can go alone.
        for run in halves.take_while(|&run| run > 3).chain([3, 2, 1]) {
            let mut end = parts.len();
            while end >= run && start.elapsed() < time {
                if fails(&[&parts[..end - run], &parts[end..]].concat().concat())? {
                    parts.drain(end - run..end);
                    end -= run;
                } else {
                    end -= if run > 3 { run } else { 1 };
                }
            }
        }
        input = parts.concat();
    }
    Ok(input)
}

#[test]
fn only_what_matters_is_left() {
    let input = format!("{0}one bad two\n{0}worse\n{0}", "fine\n".repeat(40));
    let fails = |input: &[u8]| {
        let text = String::from_utf8_lossy(input);
        Ok(text.contains("bad") && text.contains("worse"))
    };
    assert_eq!(
        shrink(input.into(), Duration::MAX, fails).unwrap(),
        b"bad worse\n"
    );
}
