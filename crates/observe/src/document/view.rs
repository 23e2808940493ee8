//! One reading of a document: its text, and the line or page of each part.

use std::ops::Range;

use text::token::is_unspaced;

use crate::quotation::{BLOCK, MAYBE_SPACE};

#[derive(Debug, Default)]
pub(crate) struct View {
    pub(crate) text: String,
    pub(crate) encoding: Option<&'static str>,
    /// Where in `text` each line, page or paragraph begins, and its number.
    places: Vec<(usize, u64)>,
    /// Where in `text` an entity was replaced by its character.
    pub(super) entities: Vec<usize>,
    /// Markup is still in the text, so words may go on beyond it.
    pub(super) has_markup: bool,
}

impl View {
    /// Appends text that stands at the line, page or paragraph `place`.
    pub(super) fn push(&mut self, place: u64, text: &str) {
        if self.places.last().is_none_or(|&(_, last)| last != place) {
            self.places.push((self.text.len(), place));
        }
        self.text.push_str(text);
    }

    /// Keeps what follows from running into what came before.
    pub(super) fn end_block(&mut self) {
        self.text.truncate(self.text.trim_end_matches([' ', MAYBE_SPACE]).len());
        while self.places.pop_if(|(start, _)| *start > self.text.len()).is_some() {}
        if !self.text.is_empty() && !self.text.ends_with(BLOCK) {
            self.text.push(BLOCK);
        }
    }

    pub(super) fn in_encoding(self, encoding: &'static str) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    pub(crate) fn place(&self, offset: usize) -> u64 {
        self.places[..self.places.partition_point(|&(start, _)| start <= offset)]
            .last()
            .map_or(1, |&(_, place)| place)
    }

    pub(crate) fn has_entity(&self, range: Range<usize>) -> bool {
        self.entities
            .get(self.entities.partition_point(|&at| at < range.start))
            .is_some_and(|&at| at < range.end)
    }

    /// Among markup a match must run from space to space, or `safe` would be found in `**un**safe`.
    pub(crate) fn allows(&self, range: Range<usize>) -> bool {
        let goes_on = |c: &char| !c.is_whitespace() && !is_unspaced(*c) && *c != '|';
        let before = self.text[..range.start].chars().rev().take_while(goes_on);
        let after = self.text[range.end..].chars().take_while(goes_on);
        !self.has_markup || !before.chain(after).any(char::is_alphanumeric)
    }

    /// A part of the text, for people.
    pub(crate) fn shown(&self, range: Range<usize>) -> String {
        self.text[range].replace(BLOCK, "\n").replace(MAYBE_SPACE, "").trim().to_owned()
    }
}
