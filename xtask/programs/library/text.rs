use crate::harness::{prose, sizes, time};
use regex_lite::Regex;

fn time_each(name: &str, texts: &[&str], mut work: impl FnMut(&str) -> usize) {
    time(name, || texts.iter().map(|text| work(text)).sum::<usize>());
}

pub fn strings() {
    let whole = prose(100_000, 8);
    for (label, count) in sizes(usize::MAX, 1) {
        let texts: Vec<&str> = whole.splitn(count, '\n').collect();
        time_each(&format!("find a character, {label}"), &texts, |text| {
            text.find('!').unwrap_or(1)
        });
        time_each(&format!("find a word, {label}"), &texts, |text| {
            text.find("seasons").unwrap_or(1)
        });
        time_each(&format!("contains, {label}"), &texts, |text| {
            text.contains("seasons") as usize
        });
        time_each(&format!("split at a character, {label}"), &texts, |text| {
            text.split(' ').map(|word| word.len()).sum()
        });
        time_each(&format!("split at white space, {label}"), &texts, |text| {
            text.split_whitespace().map(|word| word.len()).sum()
        });
        time_each(&format!("lines and trim, {label}"), &texts, |text| {
            text.lines().map(|line| line.trim().len()).sum()
        });
        time_each(&format!("characters, {label}"), &texts, |text| {
            text.chars().filter(|c| c.is_alphabetic()).count()
        });
        time_each(&format!("replace, {label}"), &texts, |text| {
            text.replace("ea", "[ea]").len()
        });
        time_each(&format!("upper case, {label}"), &texts, |text| {
            text.to_uppercase().len()
        });
        time_each(&format!("lower case, {label}"), &texts, |text| {
            text.to_lowercase().len()
        });
        let bytes: Vec<&[u8]> = texts.iter().map(|text| text.as_bytes()).collect();
        time(&format!("check UTF-8, {label}"), || {
            bytes
                .iter()
                .map(|bytes| str::from_utf8(bytes).unwrap().len())
                .sum::<usize>()
        });
    }
}

pub fn patterns() -> Result<(), regex_lite::Error> {
    let whole = prose(10_000, 8);
    let (words, choice) = (
        Regex::new("\\b[a-m]+s\\b")?,
        Regex::new("(?i)stone|ash|elm|[0-9]{4}x")?,
    );
    let address = Regex::new("(\\d+)-(\\w+)@([a-z.]+)")?;
    for (label, count) in sizes(usize::MAX, 1) {
        let texts: Vec<&str> = whole.splitn(count, '\n').collect();
        time_each(&format!("find words, {label}"), &texts, |text| {
            words.find_iter(text).map(|found| found.start()).sum()
        });
        time_each(&format!("alternatives, {label}"), &texts, |text| {
            choice.find_iter(text).count()
        });
        time_each(&format!("captures, {label}"), &texts, |text| {
            address
                .captures_iter(text)
                .map(|found| found[2].len())
                .sum()
        });
    }
    time("compile", || {
        (0..200)
            .filter(|n| Regex::new(&format!("^(\\w+)-[a-f]{{2,{n}}}(x|yz)*$")).is_ok())
            .count()
    });
    Ok(())
}
