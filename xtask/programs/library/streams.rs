use crate::harness::{prose, sizes, time, time_with};
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};

pub fn read(file: &str) -> io::Result<()> {
    for (label, each_line) in sizes(3, 100) {
        fs::write(file, prose(300_000, each_line))?;
        let open = || BufReader::new(File::open(file).unwrap());
        time(&format!("lines, {label}"), || {
            open()
                .lines()
                .map(|line| line.unwrap().len())
                .sum::<usize>()
        });
        time(&format!("read_line, {label}"), || {
            let (mut reader, mut line, mut longest) = (open(), String::new(), 0);
            while reader.read_line(&mut line).unwrap() > 0 {
                longest = longest.max(line.len());
                line.clear();
            }
            longest
        });
        time(&format!("whole file, {label}"), || {
            fs::read_to_string(file).unwrap().lines().count()
        });
    }
    Ok(())
}

/// The result is what the last round wrote.
fn time_writing(
    name: &str,
    file: &str,
    mut write: impl FnMut(&mut BufWriter<File>) -> io::Result<()>,
) {
    let create = || {
        fs::remove_file(file).ok();
        BufWriter::new(File::create(file).unwrap())
    };
    time_with(name, create, |mut out| {
        write(&mut out).and_then(|()| out.flush()).unwrap();
        Written(file)
    });
}

struct Written<'a>(&'a str);

impl fmt::Debug for Written<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&fs::read_to_string(self.0).unwrap())
    }
}

pub fn write(file: &str) {
    for (label, each_line) in sizes(1, 100) {
        let text = prose(200_000, each_line);
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        time_writing(&format!("pieces, {label}"), file, |out| {
            lines
                .iter()
                .try_for_each(|line| out.write_all(line.as_bytes()))
        });
        time_writing(&format!("formatted, {label}"), file, |out| {
            lines
                .iter()
                .enumerate()
                .try_for_each(|(index, line)| write!(out, "{index}: {line}"))
        });
    }
}
