//! Where in a document some text stands.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// What a format's locations are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Of the file itself.
    Line,
    Page,
    Paragraph,
    Slide,
    Chapter,
    /// Of a notebook.
    Cell,
    /// Of the text that is drawn out of the file. Only the label tells a person where that is.
    Row,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Page => "page",
            Self::Paragraph => "paragraph",
            Self::Slide => "slide",
            Self::Chapter => "chapter",
            Self::Cell => "cell",
            Self::Row => "row",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub unit: Unit,
    /// From 1.
    pub number: u64,
    /// A name that is easier to follow than the number, such as `header Subject`.
    pub label: Option<String>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.label {
            Some(label) => f.write_str(label),
            None => write!(f, "{} {}", self.unit.name(), self.number),
        }
    }
}

/// Some of a document's own words.
#[derive(Clone, Debug)]
pub struct Passage {
    /// Where it begins.
    pub location: Location,
    pub text: String,
}

pub(crate) type Label = Option<Arc<str>>;

/// The number and the label of every part of a text. Each holds from its offset up to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
    numbers: Vec<(usize, u64)>,
    labels: Vec<(usize, Label)>,
}

impl Places {
    pub(crate) fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    pub(crate) fn set_number(&mut self, from: usize, number: u64) {
        if self.numbers.last().is_none_or(|&(_, last)| last != number) {
            self.numbers.push((from, number));
        }
    }

    pub(crate) fn set_label(&mut self, from: usize, label: &Label) {
        if self.label(from) != label {
            self.labels.push((from, label.clone()));
        }
    }

    /// Forgets what begins after `length`.
    pub(crate) fn truncate(&mut self, length: usize) {
        while self.numbers.pop_if(|(start, _)| *start > length).is_some() {}
        while self.labels.pop_if(|(start, _)| *start > length).is_some() {}
    }

    pub(crate) fn number(&self, offset: usize) -> u64 {
        at(&self.numbers, offset).copied().unwrap_or(1)
    }

    pub(crate) fn label(&self, offset: usize) -> &Label {
        at(&self.labels, offset).unwrap_or(&None)
    }

    pub(crate) fn location(&self, unit: Unit, offset: usize) -> Location {
        let label = self.label(offset).as_deref().map(str::to_owned);
        Location { unit, number: self.number(offset), label }
    }

    /// Where the place with this index begins.
    pub(crate) fn start(&self, index: usize) -> Option<usize> {
        Some(self.numbers.get(index)?.0)
    }

    /// `text` with place N as line N. Each goes through `respell` first.
    pub(crate) fn one_line_each(&self, text: &str, respell: impl Fn(&str) -> String) -> String {
        let mut lines = Vec::<String>::new();
        for piece in self.pieces(text.len()) {
            let index = self.number(piece.start).saturating_sub(1) as usize;
            lines.resize(lines.len().max(index + 1), String::new());
            lines[index].extend([&text[piece], "\n"]);
        }
        lines.iter().map(|line| text::collapse_spaces(&respell(line)) + "\n").collect()
    }

    /// A text of `length` bytes, cut wherever its number or its label changes.
    pub(crate) fn pieces(&self, length: usize) -> Vec<Range<usize>> {
        let (numbers, labels) = (self.numbers.iter(), self.labels.iter());
        let mut cuts: Vec<_> =
            numbers.map(|it| it.0).chain(labels.map(|it| it.0)).chain([0, length]).collect();
        cuts.sort();
        cuts.dedup();
        cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }
}

fn at<T>(marks: &[(usize, T)], offset: usize) -> Option<&T> {
    // Text is written from its start to its end, so it is mostly the last.
    let last = marks.last().filter(|(start, _)| *start <= offset);
    let mark = last.or_else(|| marks[..marks.partition_point(|it| it.0 <= offset)].last());
    mark.map(|(_, value)| value)
}
