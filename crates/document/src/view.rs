//! One way to read a document: its text, and the line or page of each part.

use std::ops::Range;

use text::token::is_unspaced;

use crate::location::{Label, Places};
use crate::marks::{BLOCK, MAYBE_SPACE};
use crate::{Location, Unit, ocr};

/// How far the surroundings of a passage reach on each side, in bytes.
const REACH: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct View {
    pub text: String,
    pub(crate) places: Places,
    /// Where in `text` an entity was replaced by its character.
    pub(crate) entities: Vec<usize>,
    /// Markup is still in the text, so words may go on beyond it.
    pub(crate) has_markup: bool,
}

impl View {
    /// Appends text that stands at the line, page or paragraph `place`.
    pub(crate) fn push(&mut self, place: u64, text: &str) {
        self.places.set_number(self.text.len(), place);
        self.text.push_str(text);
    }

    /// As [`Self::push`], for text in which a [`BLOCK`] ends a block.
    pub(crate) fn push_blocks(&mut self, place: u64, label: &Label, text: &str) {
        for (index, block) in text.split(BLOCK).enumerate() {
            if index > 0 {
                self.end_block();
            }
            if !block.is_empty() {
                self.places.set_label(self.text.len(), label);
                self.push(place, block);
            }
        }
    }

    /// Appends one line, which people know by `label`.
    pub(crate) fn push_labelled(&mut self, place: u64, label: String, text: &str) {
        self.places.set_label(self.text.len(), &Some(label.into()));
        self.push(place, &text.replace('\n', " "));
        self.text.push('\n');
    }

    /// Keeps what follows from running into what came before.
    pub(crate) fn end_block(&mut self) {
        self.text.truncate(self.text.trim_end_matches([' ', '\t', MAYBE_SPACE]).len());
        self.places.truncate(self.text.len());
        if !self.text.is_empty() && !self.text.ends_with(BLOCK) {
            self.text.push(BLOCK);
        }
    }

    pub fn place(&self, offset: usize) -> u64 {
        self.places.number(offset)
    }

    pub fn location(&self, unit: Unit, offset: usize) -> Location {
        self.places.location(unit, offset)
    }

    /// Whether OCR gave the text at either end of `range`.
    pub fn is_from_ocr(&self, range: Range<usize>) -> bool {
        let labels = [range.start, range.end.saturating_sub(1)].map(|at| self.places.label(at));
        labels.into_iter().flatten().any(|label| label.ends_with(ocr::LABEL))
    }

    pub fn has_entity(&self, range: Range<usize>) -> bool {
        self.entities
            .get(self.entities.partition_point(|&at| at < range.start))
            .is_some_and(|&at| at < range.end)
    }

    /// Among markup a match must run from space to space, or `safe` would be found in `**un**safe`.
    pub fn allows(&self, range: Range<usize>) -> bool {
        let goes_on = |c: &char| !c.is_whitespace() && !is_unspaced(*c) && *c != '|';
        let before = self.text[..range.start].chars().rev().take_while(goes_on);
        let after = self.text[range.end..].chars().take_while(goes_on);
        !self.has_markup || !before.chain(after).any(char::is_alphanumeric)
    }

    /// `range` widened to its lines, or in `prose`, where lines may be filled anew, to its full stops.
    /// Records store this as their `context`, so it cannot follow the rules of [`text::sentence`].
    pub fn surroundings(&self, range: Range<usize>, prose: bool) -> Range<usize> {
        let text = &self.text;
        let is_edge = |&(at, c): &(usize, char)| {
            let ends_sentence = text[..at].ends_with(['。', '！', '？'])
                || (c.is_whitespace() && text[..at].ends_with(['.', '!', '?']));
            c == BLOCK || if prose { ends_sentence } else { c == '\n' }
        };
        let (from, to) = (
            text.floor_char_boundary(range.start.saturating_sub(REACH)),
            text.floor_char_boundary(range.end + REACH),
        );
        let chars = |part: Range<usize>| {
            text[part.clone()].char_indices().map(move |(at, c)| (part.start + at, c))
        };
        let start = chars(from..range.start).rfind(is_edge).map_or(from, |(at, _)| at);
        start..chars(range.end..to).find(is_edge).map_or(to, |(at, _)| at)
    }

    /// The text before and after `range`, as far as it is within reach. A blank line parts blocks.
    pub fn neighbourhood(&self, range: Range<usize>) -> [String; 2] {
        let from = self.text.floor_char_boundary(range.start.saturating_sub(REACH));
        let to = self.text.floor_char_boundary(range.end + REACH);
        [from..range.start, range.end..to]
            .map(|part| self.text[part].replace(BLOCK, "\n\n").replace(MAYBE_SPACE, ""))
    }

    /// Where `span` is, if it begins on the line `number` of a view that [`Self::of_lines`] made.
    pub fn find_on_line(&self, number: u64, span: &str) -> Option<Range<usize>> {
        let index = usize::try_from(number).ok()?.checked_sub(1)?;
        let end = self.places.start(index + 1).unwrap_or(self.text.len());
        let line = self.places.start(index)?..self.text.ceil_char_boundary(end + span.len());
        let start = line.start + self.text[line].find(span)?;
        Some(start..start + span.len())
    }

    /// The text as a file that editors, formatters and git leave as it is.
    pub fn to_snapshot(&self) -> String {
        let text = self
            .text
            .replace(BLOCK, "\n\n")
            .replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ");
        let lines = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').lines();
        lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    pub fn of_lines(text: &str) -> Self {
        let mut view = Self::default();
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            view.push(number, line);
        }
        view
    }

    /// A part of the text, for people.
    pub fn shown(&self, range: Range<usize>) -> String {
        self.text[range].replace(BLOCK, "\n").replace(MAYBE_SPACE, "").trim().to_owned()
    }
}
