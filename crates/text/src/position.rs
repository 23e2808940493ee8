//! Where something stands in a text.

use std::ops::Range;

/// Gives the line of any byte of a text.
#[derive(Debug)]
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_ref()).collect())
    }

    /// Counted from 1.
    pub fn at(&self, offset: usize) -> u64 {
        self.0.partition_point(|&end| end < offset) as u64 + 1
    }
}

/// The line that holds the byte `at`, without its line end.
pub fn line_around(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    before.rfind('\n').map_or(0, |end| end + 1)
        ..before.len() + after.find('\n').unwrap_or(after.len())
}

/// Where `part`, which is a slice of `text`, stands in it.
pub fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
