//! The arena, source files, positions, and the one way the seed reports an error.

use bumpalo::Bump;
use std::cell::RefCell;
use std::fmt::Display;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// What positions call it, where it is, and its text.
struct File(String, PathBuf, &'static str, LineStarts);
type LineStarts = Vec<usize>;

pub const STACK_BYTES: usize = 256 << 20;

// One compilation is one process, so each module keeps its tables to itself and frees nothing.
thread_local! {
    static ARENA: &'static Bump = Box::leak(Box::default());
    static FILES: RefCell<Vec<&'static File>> = RefCell::default();
    static STACK_TOP: usize = stack_address();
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
        let File(_, _, text, starts) = FILES.with_borrow(|files| files[self.file]);
        let line = starts.partition_point(|&start| start <= self.offset);
        let before = &text[starts[line - 1]..self.offset];
        (line, before.chars().count() + 1)
    }
}

impl Display for Pos {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (line, column) = self.line_and_column();
        FILES.with_borrow(|files| write!(out, "{}:{line}:{column}", files[self.file].0))
    }
}

pub fn file_names() -> Vec<String> {
    FILES.with_borrow(|files| files.iter().map(|file| file.0.clone()).collect())
}

pub fn is_input(path: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    FILES.with_borrow(|files| files.iter().any(|file| identity(&file.1) == identity(path)))
}

/// Reads a file that positions will call `name`, and gives its index and text.
pub fn read(path: &Path, name: String) -> (usize, &'static str) {
    let raw = std::fs::read_to_string(path)
        .unwrap_or_else(|error| stop(format!("cannot read {}: {error}", path.display())));
    let text = text(&raw.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
    let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
    let line_starts = std::iter::once(0).chain(breaks).collect();
    FILES.with_borrow_mut(|files| files.push(alloc(File(name, path.into(), text, line_starts))));
    (FILES.with_borrow(Vec::len) - 1, text)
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

fn stack_address() -> usize {
    let local = 0u8;
    &raw const local as usize
}

/// Whatever recurses through declarations calls this, so that a cycle of any kind is an error.
pub fn descend(pos: Pos) {
    if STACK_TOP.with(|top| top.abs_diff(stack_address())) > STACK_BYTES / 32 {
        fail(pos, "this depends on itself, or nests too deeply");
    }
}
