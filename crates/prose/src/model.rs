//! What every format is read into.

use std::ops::Range;

#[derive(Debug, Default)]
pub struct Prose {
    pub blocks: Vec<Block>,
    pub listings: Vec<Listing>,
    /// Those of pictures and of HTML tags too, in order.
    pub links: Vec<Link>,
}

/// A paragraph, a heading, an item of a list or a row of a table.
#[derive(Debug, Default)]
pub struct Block {
    pub text: String,
    /// Where each piece of `text` begins, in it and in the file.
    pieces: Vec<(usize, usize)>,
    /// The parts of `text` that are inline code.
    pub code: Vec<Range<usize>>,
    /// Where the outermost block quote that it is in begins.
    pub quote: Option<usize>,
    /// Its level, if it is a heading.
    pub heading: Option<u8>,
    pub is_item: bool,
    /// A row is one statement, however its cells end.
    pub is_row: bool,
    /// It is what is left of raw HTML, in which inline code is not marked.
    pub is_html: bool,
    pub opens_bold: bool,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub target: String,
    /// All of it, in the file.
    pub at: Range<usize>,
    /// Its words, in the text of its block.
    pub label: Range<usize>,
}

/// A block of code, or of other text that is shown as it was typed.
#[derive(Debug, Default)]
pub struct Listing {
    /// In lower case. Empty if none is given.
    pub language: String,
    /// Each with its place in the file.
    pub lines: Vec<(usize, String)>,
    /// All of it, in the file.
    pub at: Range<usize>,
    pub blocks_before: usize,
}

impl Block {
    pub(crate) fn push(&mut self, text: &str, at: usize) {
        self.pieces.push((self.text.len(), at));
        self.text.push_str(text);
    }

    pub(crate) fn push_code(&mut self, code: &str, at: usize) {
        self.code.push(self.text.len()..self.text.len() + code.len());
        self.push(code, at);
    }

    /// Where a part of the text is in the file.
    pub fn in_file(&self, range: &Range<usize>) -> Range<usize> {
        let place = |offset: usize| {
            let piece =
                self.pieces[..self.pieces.partition_point(|&(start, _)| start <= offset)].last();
            piece.map_or(0, |(start, at)| at + offset - start)
        };
        place(range.start)..place(range.end.max(range.start + 1) - 1) + 1
    }

    pub fn is_code(&self, offset: usize) -> bool {
        self.code
            .get(self.code.partition_point(|code| code.end <= offset))
            .is_some_and(|code| code.contains(&offset))
    }
}

impl Listing {
    /// `text` begins a line, at `at` in the file.
    pub(crate) fn push(&mut self, text: &str, mut at: usize) {
        for line in text.split_inclusive('\n') {
            self.lines.push((at, line.trim_end_matches('\n').to_owned()));
            at += line.len();
        }
    }
}
