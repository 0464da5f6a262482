//! The arena, source files, positions, and the one way the seed reports an error.

use bumpalo::Bump;
use std::cell::RefCell;
use std::fmt::Display;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

struct File {
    name: String,
    /// The device and inode.
    identity: Option<(u64, u64)>,
    text: &'static str,
    line_starts: Vec<usize>,
}

thread_local! {
    // One compilation is one process, so the arena is never freed.
    static ARENA: &'static Bump = Box::leak(Box::default());
    static FILES: RefCell<Vec<File>> = RefCell::default();
}

pub fn alloc<T>(value: T) -> &'static T {
    ARENA.with(|arena| &*arena.alloc(value))
}

pub fn list<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    let items: Vec<T> = items.into_iter().collect();
    ARENA.with(|arena| &*arena.alloc_slice_fill_iter(items))
}

pub fn text(text: &str) -> &'static str {
    ARENA.with(|arena| &*arena.alloc_str(text))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pos {
    pub file: usize,
    pub offset: usize,
}

impl Pos {
    pub fn line_and_column(self) -> (usize, usize) {
        FILES.with_borrow(|files| {
            let file = &files[self.file];
            let line = file
                .line_starts
                .partition_point(|&start| start <= self.offset);
            let before = &file.text[file.line_starts[line - 1]..self.offset];
            (line, before.chars().count() + 1)
        })
    }
}

impl Display for Pos {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (line, column) = self.line_and_column();
        FILES.with_borrow(|files| write!(out, "{}:{line}:{column}", files[self.file].name))
    }
}

pub fn file_names() -> Vec<String> {
    FILES.with_borrow(|files| files.iter().map(|file| file.name.clone()).collect())
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|found| (found.dev(), found.ino()))
}

pub fn is_input(path: &Path) -> bool {
    FILES.with_borrow(|files| files.iter().any(|file| file.identity == identity(path)))
}

/// Reads a file that positions will call `name`, and gives its index and text.
pub fn read(path: &Path, name: String) -> (usize, &'static str) {
    let raw = std::fs::read_to_string(path)
        .unwrap_or_else(|error| stop(format!("cannot read {}: {error}", path.display())));
    let text = text(&raw.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
    let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
    let line_starts = std::iter::once(0).chain(breaks).collect();
    FILES.with_borrow_mut(|files| {
        files.push(File {
            name,
            identity: identity(path),
            text,
            line_starts,
        });
        (files.len() - 1, text)
    })
}

/// The seed has no recovery: its first error ends the process.
pub fn stop(message: impl Display) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}

pub fn fail(pos: Pos, message: impl Display) -> ! {
    stop(format!("{message}\n --> {pos}"))
}

pub fn outside_subset(pos: Pos, feature: &str) -> ! {
    let subset = "the core subset, which the seed compiles";
    fail(pos, format!("{subset}, has no {feature}"))
}
